# Dates written as text. lubridate skips whatever it cannot read, and would take "Week 1 2023" for
# January, so each text must first have the shape of a date.

# The shapes, in lower case, and lubridate's names for their orders. "open" ones have a year of two
# digits or a month in figures before the year, and so do not say their own order.
date_spellings <- local({
  month <- paste0("(", paste(tolower(c(month.name, month.abb, "sept")), collapse = "|"), ")")
  spellings <- matrix(ncol = 3, byrow = TRUE, dimnames = list(NULL, c("unit", "order", "shape")), c(
    "day", "Ymd", "\\d{4}_(#|M)_#[.]?|Y\\d{4}",
    "day", "dmY", "#(_M_|M)\\d{4}[.]?",
    "day", "mdY", "M_#_\\d{4}[.]?",
    "day", "open", "((#|M)_(#|M)_|#M)(\\d\\d){1,2}[.]?",
    "month", "Ym", "Y([-/ .](#|M[.,]?)|\\d\\d)",
    "month", "mY", "(#|M)[.,]?[-/ .]Y",
    "month", "my", "(?=...-)M-\\d\\d",
    "quarter", "Yq", "Y[-/ .]?q[1-4]",
    "quarter", "qY", "q[1-4][-/ .]?Y",
    "year", "Y", "Y"
  ))
  parts <- c(Y = "[12]\\d{3}", `#` = "\\d\\d?", `_` = "[-/., ]+", M = month)
  for (part in names(parts)) {
    spellings[, "shape"] <- gsub(part, parts[[part]], spellings[, "shape"], fixed = TRUE)
  }
  as.data.frame(spellings)
})

# As read_times(), but `at` is NA where the text is no date, or not of the column's usual unit.
parse_dates <- function(text, date_order, distinct) {
  split <- regexpr("([ ,]+|[Tt])\\d\\d?:\\d\\d", text, perl = TRUE)
  clocked <- which(split > 0)
  days <- replace(text, clocked, substr(text[clocked], 1, split[clocked] - 1))
  days <- distinct_values(list(days))[[1]]
  dates <- parse_days(days$values, date_order, distinct$rows[days$rows], distinct$name)
  unit <- names(which.max(table(replace(dates$unit, is.na(dates$at), NA)[days$codes])))
  at <- replace(dates$at, !dates$unit %in% unit, NA)[days$codes]
  times <- list(at = at, dated = TRUE, unit = if (!identical(unit, "day")) unit)
  if (length(clocked) == 0) {
    return(times)
  }
  clocks <- parse_clocks(substring(text[clocked], split[clocked]))
  times$at[clocked] <- at[clocked] + clocks$seconds
  allow_for_offsets(times, clocked, clocks$offsets)
}

# `times` holds clock times as they were written, of which the `clocked` have `offsets` from UTC.
allow_for_offsets <- function(times, clocked, offsets) {
  spread <- diff(range(offsets))
  # Offsets within an hour of each other are one zone's summer and winter.
  if (spread > 0 && spread <= 3600 && length(clocked) == length(times$at) && !anyNA(times$at)) {
    times$zone <- zone_with(times$at - offsets, offsets)
  }
  if (spread > 3600 || !is.null(times$zone)) times$at[clocked] <- times$at[clocked] - offsets
  times
}

# The clock time `at` which each date starts, and its `unit`. `rows` and `column` are for messages.
parse_days <- function(written, date_order, rows, column) {
  trimmings <- "^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+|(?<=\\d)(st|nd|rd|th)\\b"
  text <- gsub(trimmings, "", tolower(written), perl = TRUE)
  text <- sub("^(\\d{4})m(?=\\d)", "\\1-", text, perl = TRUE)
  at <- rep(NA_real_, length(text))
  units <- rep(NA_character_, length(text))
  for (index in seq_len(nrow(date_spellings))) {
    left <- which(is.na(units))
    if (length(left) == 0) break
    own <- left[grepl(paste0("^(", date_spellings$shape[index], ")$"), text[left], perl = TRUE)]
    if (length(own) == 0) next
    order <- date_spellings$order[index]
    units[own] <- date_spellings$unit[index]
    at[own] <- if (order == "open") {
      parse_open_days(text[own], date_order, rows[own], column)
    } else {
      parse_in_order(text[own], order)
    }
  }
  list(at = at, unit = units)
}

# Records are mostly of the past, so a year of two digits is at most ten years ahead.
parse_in_order <- function(text, orders) {
  cutoff <- (as.POSIXlt(Sys.Date())$year + 10) %% 100
  as.numeric(lubridate::parse_date_time2(text, orders, cutoff_2000 = cutoff))
}

# These share one order, which `date_order` gives or the column must settle.
parse_open_days <- function(text, date_order, rows, column) {
  orders <- list(dmy = c("dmY", "dmy"), mdy = c("mdY", "mdy"), ymd = "ymd")
  # A year of two digits comes first only with hyphens, and with the month in figures.
  if (!any(grepl("^\\d+-\\d", text))) orders$ymd <- if (identical(date_order, "ymd")) "ymd"
  readings <- lapply(orders[date_order %||% names(orders)], parse_in_order, text = text)
  misses <- vapply(readings, function(at) sum(is.na(at)), 1)
  best <- readings[misses == min(misses)]
  differs <- Reduce(`|`, lapply(best, function(at) at != best[[1]]))
  if (min(misses) == 0 && any(differs)) {
    first <- which(differs)[1]
    abort(
      "Column ", quoted(column), " does not settle the order of day and month: ",
      row_name(rows[first]), " has ", quoted(text[first]), ". Say ",
      paste0("date_order = \"", names(best), "\"", collapse = " or "), "."
    )
  }
  best[[1]]
}

# The `seconds` into the day, NA if unreadable, and the `offsets` from UTC, 0 if there are none.
parse_clocks <- function(text) {
  distinct <- distinct_values(list(text))[[1]]
  text <- toupper(distinct$values)
  shape <- paste0(
    "^[ ,T]+(\\d+:\\d\\d)(:\\d\\d(?:[.]\\d+)?)? *([AP]M)? *(?:Z|UTC|([A-Z]{2,4}T))?",
    "([-+]\\d\\d(?::?\\d\\d)?)?$"
  )
  part <- function(groups) sub(shape, groups, text, perl = TRUE)
  clock <- sub("(^\\d+:\\d\\d) ", "\\1:00 ", part("\\1\\2 \\3"), perl = TRUE)
  read <- function(order) parse_in_order(paste("1970-01-01", clock), order)
  seconds <- ifelse(endsWith(clock, "M"), read("YmdIMOSp"), read("YmdHMOS"))
  offset <- part("\\5")
  offsets <- -map_distinct(paste("1970-01-01 00:00", offset), function(text) {
    parse_in_order(text, c("YmdHMz", "YmdHM"))
  })
  # A zone's name does not give its offset, so all must name one zone, in its summer or winter.
  zone <- sub("^GM$", "", sub("[SD]?T$", "", sub("BST", "GMT", part("\\4"))))
  zone[offset != ""] <- ""
  faulty <- !grepl(shape, text, perl = TRUE) | zone != zone[1] | is.na(offsets)
  list(
    seconds = replace(seconds, faulty, NA)[distinct$codes],
    offsets = replace(offsets, faulty, 0)[distinct$codes]
  )
}

# A zone that has these `offsets` at these `instants`, or NULL. It tells when the clocks changed.
zone_with <- function(instants, offsets) {
  in_order <- order(instants)
  changes <- which(diff(offsets[in_order]) != 0)
  fits <- function(zone, at) all(abs(to_clock(instants[at], zone) - instants[at] - offsets[at]) < 1)
  probes <- in_order[utils::head(c(rbind(changes, changes + 1)), 20)]
  Find(function(zone) fits(zone, probes) && fits(zone, in_order), OlsonNames())
}
