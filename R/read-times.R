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
  if (is_date) {
    if (is.null(zone)) at <- wall_clock(values)
    outside <- is.na(at) | at < date_limits[1] | at >= date_limits[2]
    refuse_values(distinct, outside, "a date outside the years 1 to 9998", "Correct or remove it.")
  }
  list(at = at, dated = is_date, zone = zone)
}

date_limits <- as.numeric(as.POSIXct(c("0001-01-01", "9999-01-01"), "UTC"))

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
  text <- trimws(labels, whitespace = "[\\h\\v]")
  numbers <- parse_numbers(text)
  if (!anyNA(numbers) && !spells_dates(text, dated)) {
    return(list(at = numbers, dated = FALSE))
  }
  times <- parse_dates(text, date_order, distinct)
  unread <- is.na(times$at)
  if (all(unread & is.na(numbers)) && !any(grepl("^[0-9]+([-/.])[0-9]+\\1[0-9]+$", text))) {
    return(list(labels = labels))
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

clock_pattern <- paste0(
  "(?i)(?:[ ,]+|T)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:[.][0-9]+)?))?",
  " *(?<half>[ap]m)? *(?:Z|UTC|(?<zone>[a-z]{2,4}t))?",
  "(?:(?<zone_hours>[-+][0-9]{2}):?(?<zone_minutes>[0-9]{2})?)?$"
)

# `at` is NA where the text is no date.
parse_dates <- function(text, date_order, distinct) {
  days <- sub(clock_pattern, "", text, perl = TRUE)
  spelt <- unique(days)
  each <- match(days, spelt)
  periods <- parse_periods(spelt)
  open <- is.na(periods$at)
  if (any(open)) {
    rows <- distinct$rows[match(spelt[open], days)]
    periods$at[open] <- parse_days(spelt[open], date_order, rows, distinct$name)
    periods$unit[open & !is.na(periods$at)] <- "day"
  }
  units <- periods$unit[each]
  usual <- names(which.max(table(units)))
  if (!is.null(usual)) periods$at[periods$unit != usual] <- NA
  at <- periods$at[each]
  clocked <- days != text
  if (any(clocked)) at[clocked] <- at[clocked] + parse_clocks(text[clocked])
  list(at = at, dated = TRUE, unit = if (!identical(usual, "day")) usual)
}

# Whole years, quarters and months.
parse_periods <- function(text) {
  year <- "(?<year>[12][0-9]{3})"
  month <- "(?<part>[0-9]{1,2}|[a-z]{3,9})[.,]?"
  spellings <- c(
    year = paste0(year, "(?<part>)"),
    quarter = paste0(year, "[-/ .]?q(?<part>[1-4])"),
    quarter = paste0("q(?<part>[1-4])[-/ .]?", year),
    month = paste0(year, "[-/ .m]", month),
    month = paste0(year, "(?<part>[01][0-9])"),
    month = paste0(month, "[-/ .]", year)
  )
  # Spreadsheets show months as Jan-23.
  short <- has_bytes("^[A-Za-z]{3}-[0-9]{2}$", text)
  years <- format(strptime(substring(text[short], 5), "%y", "UTC"), "%Y")
  text[short] <- paste(substring(text[short], 1, 3), years)
  at <- rep(NA_real_, length(text))
  units <- rep(NA_character_, length(text))
  for (index in seq_along(spellings)) {
    fields <- captures(paste0("^", spellings[[index]], "$"), tolower(text))
    unit <- names(spellings)[index]
    part <- if (unit == "year") 1 else month_number(fields[, "part"])
    number <- as.numeric(fields[, "year"]) * 12 / period_months[[unit]] + part - 1
    found <- !is.na(number) & part %in% 1:12
    if (!any(found)) next
    at[found] <- add_periods(0, number[found] - 1970 * 12 / period_months[[unit]], unit)
    units[found] <- unit
  }
  list(at = at, unit = units)
}

month_number <- function(text) {
  named <- pmatch(text, tolower(month.name), duplicates.ok = TRUE)
  ifelse(is.na(named), parse_numbers(text), named)
}

# A matrix with a column for each group of `pattern`, "" where nothing matched.
captures <- function(pattern, text) {
  found <- regexpr(pattern, text, perl = TRUE)
  start <- attr(found, "capture.start")
  fields <- substring(text, start, start + attr(found, "capture.length") - 1)
  matrix(fields, length(text), dimnames = list(NULL, attr(found, "capture.names")))
}

# Dates that start with the year or name the month say their own order. The others share one,
# which `date_order` gives or the column must settle.
parse_days <- function(text, date_order, rows, column) {
  fields <- day_fields(text)
  readings <- lapply(list(dmy = 3:1, mdy = c(3, 1, 2), ymd = 1:3), function(order) {
    calendar_day(fields[, order[1]], fields[, order[2]], fields[, order[3]])
  })
  starts_with_year <- nchar(fields[, 1]) == 4
  named <- grepl("[a-z]", paste(fields[, 1], fields[, 2]))
  year_last <- ifelse(is.na(readings$dmy), readings$mdy, readings$dmy)
  at <- ifelse(starts_with_year, readings$ymd, year_last)
  plain <- starts_with_year | (named & (is.null(date_order) | nchar(fields[, 3]) == 4))
  open <- fields[, 1] != "" & !plain
  if (any(open)) {
    readings <- lapply(readings, `[`, open)
    # A two-digit year comes first only with hyphens.
    if (is.null(date_order) && !any(grepl("-", text[open], fixed = TRUE))) readings$ymd <- NULL
    at[open] <- readings[[date_order %||% settle_order(readings, text[open], rows[open], column)]]
  }
  at
}

# The three parts of each date, as written.
day_fields <- function(text) {
  trimmings <- "^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+|(?<=[0-9])(st|nd|rd|th)\\b"
  text <- gsub(trimmings, "", tolower(text), perl = TRUE)
  text <- sub("^([12][0-9]{3})([0-9]{2})([0-9]{2})$", "\\1-\\2-\\3", text)
  text <- sub("^([0-9]{1,2})([a-z]{3})([0-9]{2,4})$", "\\1-\\2-\\3", text)
  captures("^([0-9]+|[a-z]{3,9})[-/., ]+([0-9]+|[a-z]{3,9})[-/., ]+([0-9]+)[.]?$", text)
}

# Month names are English in every locale, and two-digit years run from 1969 to 2068.
calendar_day <- function(year, month, day) {
  text <- paste(year, month_number(month), day)
  format <- c("%y %m %d", "%Y %m %d")[1 + (nchar(year) == 4)]
  at <- wall_clock(as.Date(strptime(text, format, "UTC")))
  replace(at, !nchar(year) %in% c(2, 4) | nchar(day) > 2, NA)
}

settle_order <- function(readings, text, rows, column) {
  misses <- vapply(readings, function(at) sum(is.na(at)), 1)
  best <- readings[misses == min(misses)]
  differs <- Reduce(`|`, lapply(best, function(at) at != best[[1]]))
  if (min(misses) == 0 && any(differs)) {
    first <- which(differs)[1]
    abort(
      "Column ", quoted(column), " does not settle the order of day and month: row ", rows[first],
      " has ", quoted(text[first]), ". Say ",
      paste0("date_order = \"", names(best), "\"", collapse = " or "), "."
    )
  }
  names(best)[1]
}

# Seconds into the day.
parse_clocks <- function(text) {
  fields <- captures(clock_pattern, text)
  number <- function(name) data.table::nafill(as.numeric(fields[, name]), fill = 0)
  hour <- number("hour")
  minute <- number("minute")
  second <- number("second")
  half <- tolower(fields[, "half"])
  valid <- hour <= ifelse(half == "", 24, 12) & minute < 60 & second < 61
  # A zone's name does not give its offset, so all must name one zone, in its summer or winter.
  zone <- sub("[SD]?T$", "", sub("BST", "GMT", toupper(fields[, "zone"])))
  zone[zone == "GM" | fields[, "zone_hours"] != ""] <- ""
  valid <- valid & zone == zone[1]
  hour <- ifelse(half == "", hour, hour %% 12 + 12 * (half == "pm"))
  sign <- ifelse(startsWith(fields[, "zone_hours"], "-"), -1, 1)
  offset <- 3600 * number("zone_hours") + 60 * sign * number("zone_minutes")
  # Offsets within an hour of each other are one zone's summer and winter.
  if (diff(range(offset)) <= 3600) offset <- 0
  ifelse(valid, 3600 * hour + 60 * minute + second - offset, NA)
}

# Text as Date, or as POSIXct if it has times of day. Numbers and plain labels stay what they are.
as_dates <- function(text, name, date_order, dated = FALSE) {
  if (length(text) == 0) {
    return(.Date(numeric()))
  }
  distinct <- c(distinct_values(list(text))[[1]], name = name)
  if (is.character(text)) distinct$values <- read_iso_dates(distinct$values)
  times <- read_times(distinct, date_order, dated)
  at <- times$at %||% times$labels
  if (isTRUE(times$dated)) {
    at <- to_clock(at, times$zone)
    at <- if (all(at %% seconds_per_day == 0)) .Date(at / seconds_per_day) else .POSIXct(at, "UTC")
  }
  spread_values(at, distinct$codes)
}
