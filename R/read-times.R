# What the distinct values of a time column mean: `at`, numbers or (if `dated`) instants, their
# `zone` if they have one, and `unit` if they are whole months, quarters or years. Plain labels
# have `labels` alone.
# `dated` says that dates are expected, which makes 2023 a year and 20231007 a day.
read_times <- function(distinct, date_order = NULL, dated = FALSE) {
  if (!is.null(date_order)) check_choice(date_order, c("dmy", "mdy", "ymd"))
  values <- distinct$values
  is_date <- inherits(values, c("Date", "POSIXt"))
  if (!is_date && (!is.numeric(values) || is.object(values) || dated)) {
    return(read_text_times(distinct, date_order, dated))
  }
  at <- as.double(values)
  refuse_values(distinct, !is.finite(at), "no time", "Fill it in or remove the row.")
  zone <- zone_of(values)
  list(at = if (is_date && is.null(zone)) wall_clock(values) else at, dated = is_date, zone = zone)
}

# As read_times(), for names that need not be times at all: NULL unless all are.
read_time_names <- function(names, dated = FALSE, date_order = NULL) {
  if (length(names) == 0 || !all_match("[0-9]", names)) {
    return(NULL)
  }
  distinct <- list(values = names, rows = seq_along(names), codes = seq_along(names), name = "")
  times <- tryCatch(read_times(distinct, date_order, dated), duase_error = function(error) NULL)
  if (!is.null(times$at)) times
}

read_text_times <- function(distinct, date_order, dated) {
  labels <- value_labels(distinct, "time")
  padded <- which(grepl("^[\\h\\v]|[\\h\\v]$", labels, perl = TRUE))
  text <- replace(labels, padded, trimws(labels[padded], whitespace = "[\\h\\v]"))
  numbers <- parse_numbers(text)
  if (!anyNA(numbers) && !spells_dates(text, dated)) {
    return(list(at = numbers, dated = FALSE))
  }
  times <- parse_dates(text, date_order, distinct)
  unread <- is.na(times$at)
  if (all(unread & is.na(numbers)) && !any(grepl("^[0-9]+([-/.])[0-9]+\\1[0-9]+$", text))) {
    return(list(labels = labels))
  }
  if (!any(unread)) {
    return(times)
  }
  if (sum(!is.na(numbers)) > sum(!unread & is.na(numbers))) unread <- is.na(numbers)
  refuse_values(
    distinct, unread, paste("the unreadable time", encodeString(text, 0, "\"")),
    "Correct it, or make the column a factor to take its values as plain labels."
  )
  times
}

# Whether numbers stand for dates. As numbers, 2023.1 and 2023.10 would be one time.
spells_dates <- function(text, dated) {
  if (all_match("^[12][0-9]{3}[.](0?[1-9]|1[0-2])$", text)) {
    return(dated || any(endsWith(text, ".10")))
  }
  dated && all_match("^[12][0-9]{3}([01][0-9]([0-3][0-9])?)?$", text)
}

# Text as Date, or as POSIXct if it has times of day. Numbers and plain labels stay what they are.
as_dates <- function(text, name, date_order, dated = FALSE) {
  if (length(text) == 0) {
    return(.Date(numeric()))
  }
  distinct <- c(distinct_values(list(text))[[1]], name = name)
  times <- read_times(distinct, date_order, dated)
  at <- times$at %||% times$labels
  if (isTRUE(times$dated)) {
    at <- to_clock(at, times$zone)
    at <- if (all(at %% seconds_per_day == 0)) .Date(at / seconds_per_day) else .POSIXct(at, "UTC")
  }
  spread_values(at, distinct$codes)
}
