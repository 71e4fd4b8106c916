# As chosen_labels(), for the times or layers of an `axis` from axis_of().
chosen_slices <- function(wanted, axis, arg) {
  if (axis$over == "time" && length(wanted) > 0) {
    wanted <- axis$labels[match_times(wanted, axis, arg)]
  }
  chosen_labels(wanted, axis$labels, axis$over, arg)
}

# The position of one time or layer. The only one need not be named.
pick_slice <- function(wanted, axis) {
  labels <- axis$labels
  what <- axis$over
  if (is.null(wanted) && length(labels) == 1) {
    return(1L)
  }
  if (length(wanted) != 1) abort("`", what, "` must be one label among ", quoted(labels), ".")
  found <- chosen_slices(wanted, axis, what)
  if (length(found) > 1) abort("`", what, "` must be one label among ", quoted(labels[found]), ".")
  found
}

# As match_labels(), but on a calendar a date names the period that it falls in, and a longer
# period, such as a year, names all the times that start in it.
match_times <- function(wanted, axis, arg) {
  times <- axis$labels
  text <- if (!is.data.frame(wanted)) as_label(wanted)
  calendar <- if (!all(text %in% times)) read_calendar(times)
  if (!is.null(calendar)) {
    wanted <- unlist(lapply(text, function(label) {
      found <- if (!label %in% times) times[overlapping(calendar, read_calendar(label))]
      if (length(found) > 0) found else label
    }))
  }
  match_labels(wanted, times, "time", arg)
}

# A column of dates as the labels of the periods that they fall in. Anything else stays as it is.
containing_times <- function(dates, axis) {
  times <- axis$labels
  calendar <- if (inherits(dates, c("Date", "POSIXct")) && !anyNA(dates)) read_calendar(times)
  if (is.null(calendar$unit) || (calendar$unit == "hour" && inherits(dates, "Date"))) {
    return(dates)
  }
  map_distinct(dates, function(dates) {
    number <- function(at) period_number(at, calendar$unit)
    labels <- times[match(number(wall_clock(dates)), number(calendar$at))]
    replace(labels, is.na(labels), as_label(dates[is.na(labels)]))
  })
}

# The instants `at` which labels start, and the `unit` that they last, if any. NULL if not dates.
read_calendar <- function(labels) {
  dates <- tryCatch(parse_dates(labels, NULL, list()), duase_error = function(error) list(at = NA))
  at <- dates$at
  if (anyNA(at)) {
    return(NULL)
  }
  # A week is labelled by its first day, so only a run of them can be told from days.
  units <- c(if (length(at) > 1) "week", "day", if (length(at) > 1) "hour")
  starts_each <- function(unit) all(period_start(period_number(at, unit), unit) == at)
  list(at = at, unit = dates$unit %||% Find(starts_each, units))
}

# Which periods of `calendar` the `date` stands for: they agree on the longer of the two units.
overlapping <- function(calendar, date) {
  if (is.null(date)) {
    return(FALSE)
  }
  units <- period_units[period_units %in% c(calendar$unit, date$unit)]
  number <- function(at) if (length(units) == 0) at else period_number(at, units[length(units)])
  number(calendar$at) == number(date$at)
}

# Which of `times` lie on the kept side of the "start" or "end" `bound`.
within_bound <- function(times, bound, side) {
  if (is.null(bound)) {
    return(TRUE)
  }
  if (length(bound) != 1 || is.na(bound)) abort("`", side, "` must be one time.")
  label <- as_label(bound)
  scale <- if (!label %in% times) common_scale(times, label)
  scale <- scale %||% list(at = seq_along(times), bound = match_labels(label, times, "time", side))
  if (side == "start") {
    return(scale$at >= scale$bound)
  }
  if (is.null(scale$unit)) {
    return(scale$at <= scale$bound)
  }
  period_number(scale$at, scale$unit) <= period_number(scale$bound, scale$unit)
}

# Labels and a bound as numbers, or as instants with the `unit` of the bound; otherwise NULL.
common_scale <- function(times, bound) {
  if (all_match(number_pattern, c(times, bound))) {
    return(list(at = as.numeric(times), bound = as.numeric(bound)))
  }
  calendar <- read_calendar(times)
  date <- read_calendar(bound)
  if (!is.null(calendar) && !is.null(date)) {
    list(at = calendar$at, bound = date$at, unit = date$unit)
  }
}
