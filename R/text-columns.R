# Which columns of a text file become numbers or dates, and which stay as typed.

read_text_table <- function(path, options, file) {
  layout <- find_layout(path, options$sep, options$quote, options$skip, length(options$columns))
  layout <- with_top_cells(layout)
  given <- options$columns
  layout <- if (is.null(given)) take_header(layout) else take_columns(layout, given)
  if (length(layout$title) > 0) {
    inform("Skipped the title of ", quoted(file), ": line ", listed(layout$title), ".")
  }
  names <- layout$names
  roles <- column_roles(names)
  # fread() would turn a time with an offset into UTC.
  iso <- "^([0-9]{4}(-[0-9]{2}){2}([ T][0-9:.]{8,}Z?)?)?$"
  may_be_time <- roles != "label" | is_named_like(names, "time")
  top <- top_cells(layout)
  has_points <- layout$sep != ";" && !identical(options$dec, ",")
  columns <- read_rows(path, layout, length(names), keeps = function(column, at) {
    switch(class(column)[1],
      integer = is_whole(column),
      numeric = roles[at] == "weight" && has_points,
      IDate = ,
      POSIXct = may_be_time[at] && all_match(iso, top[, at]) && !anyNA(unclass(column)),
      FALSE
    )
  })
  columns <- drop_repeated_headers(columns, names, file)
  columns <- Map(convert_column, columns, roles, MoreArgs = list(options$dec, layout$sep))
  # Spreadsheets leave columns with neither a name nor a value.
  void <- names == ""
  void[void] <- vapply(columns[void], function(column) all(as.character(column) %in% ""), NA)
  names(columns) <- ifelse(names == "", paste0("V", seq_along(names)), names)
  list2DF(columns[!void])
}

# "weight", "label" or "other". Unless the senders and receivers are named, they are likely to be in
# the first two columns, and the rest are "unknown".
column_roles <- function(names) {
  roles <- if (names_both_ends(names)) "other" else ifelse(seq_along(names) > 2, "unknown", "label")
  roles <- rep_len(roles, length(names))
  roles[is_named_like(names, "weight")] <- "weight"
  replace(roles, is_named_like(names, c("from", "to", "layer")), "label")
}

is_whole <- function(column) {
  is.integer(column) && !is.object(column) && !anyNA(column)
}

convert_column <- function(column, role, dec = NULL, sep = ",") {
  if (inherits(column, "IDate")) {
    # .Date() would copy them once more.
    return(`class<-`(as.double(column), "Date"))
  }
  if (is.integer(column) && role == "weight") column <- as.double(column)
  number_like <- "^([-+.,0-9]|\\xe2\\x88\\x92|$)"
  start <- utils::head(column, sample_lines)
  if (!is.character(column) || length(start) == 0 || !all_match(number_like, start)) {
    return(column)
  }
  map_distinct(column, function(text) convert_text(text, role, dec, sep) %||% read_iso_dates(text))
}

# Distinct texts as numbers, or NULL if that may lose something.
convert_text <- function(text, role, dec, sep) {
  if (role != "weight" && all_match("^(0|-?[1-9][0-9]{0,9})$", text)) {
    return(as_integers(as.numeric(text)))
  }
  numbers <- if (role != "label" && any(text != "")) parse_amounts(text, dec, sep)
  if (role == "weight" || keeps_labels(numbers, text, role == "other" | !is.null(dec))) numbers
}

# 0.5 reads back as it was typed. 0,5 and 1.000,5 cannot, and as `amounts` need only stay distinct.
keeps_labels <- function(numbers, text, amounts) {
  numbers <- numbers[text != ""]
  text <- text[text != ""]
  if (amounts && !is.null(numbers) && !identical(parse_numbers(text), numbers)) {
    return(!anyDuplicated(numbers))
  }
  length(numbers) > 0 && all(as_label(numbers) == text & abs(numbers) < 1e15)
}

# Numbers with either decimal mark and with grouped thousands, NA where the text is empty. NULL if
# one is no number, or if the column does not show which mark it uses.
parse_amounts <- function(text, dec = NULL, sep = ",") {
  marks <- if (is.null(dec)) c(".", ",") else dec
  readings <- lapply(marks, read_with_mark, text = text)
  readings <- unique(readings[lengths(readings) > 0])
  if (length(readings) < 2) {
    return(unlist(readings))
  }
  # What is left is 1.234 or 1,234. Semicolons suggest decimal commas, and all else points.
  pointed <- text[has_bytes("[.]", text)]
  if (sep == ";" && length(pointed) > 0) {
    abort(
      "The point in ", pointed[1], " may mark decimals or thousands. Say dec = \".\" for ",
      "decimals, or dec = \",\" for thousands."
    )
  }
  if (sep == ";") readings[[2]] else if (!any(has_bytes(",", text))) readings[[1]]
}

read_with_mark <- function(text, dec) {
  group <- if (dec == ".") "," else "."
  spaces <- "(?<=[0-9])([ ']|\\xc2\\xa0|\\xe2\\x80[\\xaf\\x99])(?=[0-9]{3}(?![0-9]))"
  digits <- replace_bytes(spaces, "", text)
  grouped <- sprintf("^[^0-9.,]*[1-9][0-9]{0,2}([%s][0-9]{3})+([%s]|$)", group, dec)
  grouped <- has_bytes(grouped, digits)
  digits[grouped] <- gsub(group, "", digits[grouped], fixed = TRUE)
  numbers <- parse_numbers(if (dec == ",") chartr(",.", ".,", digits) else digits)
  if (!anyNA(numbers[text != ""])) numbers
}

# The text itself, unless all of it is dates such as 2023-10-07.
read_iso_dates <- function(text) {
  dates <- if (all_match("^[12][0-9]{3}(-[0-9]{2}){2}$", text)) as.Date(text, "%Y-%m-%d") else NA
  if (anyNA(dates)) text else dates
}

# Joining files end to end leaves their headers among the rows.
drop_repeated_headers <- function(columns, names, file) {
  rows <- if (all(vapply(columns, is.character, NA))) which(columns[[1]] == names[1])
  for (at in seq_along(columns)) rows <- rows[as.character(columns[[at]][rows]) == names[at]]
  if (length(rows) == 0) {
    return(columns)
  }
  inform("Skipped the header of ", quoted(file), " where it is repeated: row ", listed(rows), ".")
  lapply(columns, `[`, -rows)
}
