# Times that are neither dates nor numbers.

# Plain labels in time order, as far as their text tells it.
sort_time_labels <- function(labels) {
  labels <- sort_labels(labels)
  if (all_match(number_pattern, labels)) {
    return(labels)
  }
  ranks <- name_ranks(labels)
  if (!is.null(ranks)) {
    return(labels[order(ranks)])
  }
  # Padding every run of digits to one width puts t9 before t10.
  padded <- gsub("([0-9]+)", paste0(strrep("0", 20), "\\1"), year_first(labels))
  labels[order(gsub("0*([0-9]{20})(?![0-9])", "\\1", padded, perl = TRUE), method = "radix")]
}

# "Week 52 2022" as "2022 Week 52 ", if every label has one year.
year_first <- function(labels) {
  year <- "(?<![0-9])((?:19|20)[0-9]{2})(?![0-9])"
  if (!all_match(year, labels) || any(has_bytes(paste0(year, ".*", year), labels))) {
    return(labels)
  }
  sub(paste0("^(.*)", year), "\\2 \\1", labels, perl = TRUE)
}

# The numbers of months or of weekdays, if the labels are their English names.
name_ranks <- function(labels) {
  weekdays <- c("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
  ranks <- lapply(list(month.name, weekdays), function(names) {
    pmatch(fold_label(labels), tolower(names), duplicates.ok = TRUE)
  })
  if (all(nchar(labels) >= 3)) Find(Negate(anyNA), ranks)
}

# Words such as "before" and "after" do not tell their order, nor do two numbers, as in "4Q22".
note_time_order <- function(labels) {
  words <- unique(gsub("[0-9]+", "", labels))
  # After a leading year, and on a clock, numbers run from the longest unit to the shortest.
  ordered <- all_match("^\\D*([0-9]{4}\\D.*|[0-9:]+\\D*)$", labels) ||
    all_match("^[0-9]{4} \\D*[0-9]+\\D*$", year_first(labels))
  if (length(labels) > 1 && (length(words) > 1 || !ordered) && is.null(name_ranks(labels))) {
    inform(
      "The times are neither dates nor numbers, so they are sorted as text: ", quoted(labels),
      ". Make the column a factor to set their order."
    )
  }
}
