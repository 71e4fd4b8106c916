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
  if (inherits(wanted, "POSIXct")) wanted <- containing_times(wanted, axis)
  text <- if (!is.data.frame(wanted)) as_label(wanted)
  calendar <- if (!all(text %in% axis$labels)) axis_calendar(axis)
  if (isTRUE(calendar$dated)) {
    clock <- to_clock(calendar$start, calendar$zone)
    unit <- implied_unit(calendar)
    wanted <- unlist(lapply(text, function(label) {
      date <- if (!label %in% axis$labels) read_date(label)
      found <- if (!is.null(date)) calendar$labels[same_period(clock, date$at, c(unit, date$unit))]
      if (length(found) > 0) found else label
    }))
  }
  match_labels(wanted, axis$labels, "time", arg)
}

# For matching dates, so numbers such as 2011 are read as years.
axis_calendar <- function(axis) {
  calendar <- axis$calendar %||% c(named_calendar(axis$labels), axis["labels"])
  dates <- dates_in_numbers(calendar)
  if (is.null(dates)) calendar else c(ungrouped_calendar(dates$at, dates), calendar["labels"])
}

# The clock time `at` which a date that the user wrote starts, and its `unit`. NULL if it is none.
read_date <- function(text) {
  date <- read_time_names(text, dated = TRUE)
  if (isTRUE(date$dated)) {
    list(at = date$at, unit = date$unit %||% if (date$at %% seconds_per_day == 0) "day")
  }
}

# Whether clock times agree in the longest of `units`.
same_period <- function(a, b, units) {
  if (length(units) == 0) {
    return(a == b)
  }
  unit <- period_units[max(match(units, period_units))]
  floor_clock(a, unit) == floor_clock(b, unit)
}

# A column of dates as the labels of the periods that they fall in. Anything else stays as it is.
# Timestamps are read on their own clock.
containing_times <- function(dates, axis) {
  calendar <- if (inherits(dates, c("Date", "POSIXct")) && !anyNA(dates)) axis_calendar(axis)
  unit <- if (isTRUE(calendar$dated)) implied_unit(calendar)
  if (is.null(unit) || (unit == "hour" && inherits(dates, "Date"))) {
    return(dates)
  }
  map_distinct(dates, function(dates) {
    clock <- wall_clock(dates)
    starts <- floor_clock(clock, unit)
    # Only the instant tells the two readings of a repeated hour apart.
    is_exact <- unit == "hour" && !is.null(calendar$zone) &&
      identical(zone_of(dates), calendar$zone)
    found <- if (is_exact) match(as.numeric(dates) - (clock - starts), calendar$start) else NA
    on_clock <- match(starts, floor_clock(to_clock(calendar$start, calendar$zone), unit))
    labels <- calendar$labels[pmax(found, on_clock, na.rm = TRUE)]
    replace(labels, is.na(labels), as_label(dates[is.na(labels)]))
  })
}

# Which times of `axis` lie on the kept side of the "start" or "end" `bound`.
within_bound <- function(axis, bound, side) {
  if (is.null(bound)) {
    return(TRUE)
  }
  if (length(bound) != 1 || is.na(bound)) abort("`", side, "` must be one time.")
  label <- as_label(bound)
  calendar <- if (is.na(parse_numbers(label))) axis_calendar(axis) else axis$calendar
  at <- to_clock(calendar$start, calendar$zone)
  limit <- if (!label %in% axis$labels && !anyNA(at)) {
    if (calendar$dated) read_date(label) else list(at = parse_numbers(label))
  }
  if (is.null(limit) || is.na(limit$at)) {
    at <- seq_along(at)
    limit <- list(at = match_labels(label, axis$labels, "time", side))
  }
  if (side == "start") at >= limit$at else at <= limit$at | same_period(at, limit$at, limit$unit)
}
