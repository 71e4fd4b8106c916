# What a network knows of its times. For each one:
# * `start`: an instant if `dated`, otherwise a number, or NA for a plain label;
# * `length`, and how much time the record has `covered` in it, both 0 without a `unit`;
# * `place`: where it lies, in usual steps.
# For them all:
# * `unit`: one of `period_units` or a width, or NULL if the times are points;
# * `step`: which of `period_units` the usual step is, or NULL;
# * `zone`: the time zone, or NULL if the dates came without one;
# * `summed`: whether events from within each period were added up by `by`.
new_calendar <- function(start, place = seq_along(start), dated = FALSE, zone = NULL, unit = NULL,
                         step = NULL, length = 0, covered = length, summed = FALSE) {
  each <- function(values) rep_len(as.double(values), base::length(start))
  list(
    start = each(start), length = each(length), covered = each(covered), place = each(place),
    dated = dated, zone = zone, unit = unit, step = step, summed = summed
  )
}

calendar_columns <- c("start", "length", "covered", "place")

is_whole_calendar <- function(calendar, count) {
  if (!is.list(calendar)) {
    return(FALSE)
  }
  is_unit <- function(unit) is.null(unit) || rlang::is_string(unit, period_units)
  all(
    rlang::is_bool(calendar$dated), rlang::is_bool(calendar$summed),
    rlang::is_double(calendar$start, count),
    vapply(calendar[c("length", "covered", "place")], rlang::is_double, NA, count, finite = TRUE),
    is_spaced(calendar$place),
    is_unit(calendar$unit) || (is_number(calendar$unit) && calendar$unit > 0),
    is_unit(calendar$step), is.null(calendar$zone) || rlang::is_string(calendar$zone)
  )
}

# Times closer than this, against their span, could not be told apart.
is_spaced <- function(places) {
  is.numeric(places) && isTRUE(all(diff(places) > 1e-15 * max(abs(places), 0)))
}

keep_times <- function(calendar, kept) {
  calendar[calendar_columns] <- lapply(calendar[calendar_columns], `[`, kept)
  calendar
}

# For times that come as names or factor levels, whose order is the user's.
named_calendar <- function(labels) {
  numbers <- seq_along(labels)
  if (identical(labels, as.character(numbers))) {
    return(new_calendar(numbers))
  }
  times <- read_time_names(labels)
  if (is.null(times)) new_calendar(rep(NA, length(labels))) else ungrouped_calendar(times$at, times)
}

# Each of `at` is a time of its own. `times`, from read_times(), gives their scale.
ungrouped_calendar <- function(at, times) {
  spacing <- if (isFALSE(is.unsorted(at, strictly = TRUE))) even_spacing(at, times)
  ends <- if (is.null(times$unit)) at else add_periods(at, 1, times$unit)
  new_calendar(
    at, spacing$place %||% seq_along(at), times$dated, times$zone, times$unit, spacing$step,
    length = ends - at
  )
}

# The `place` of increasing times in their usual step, and the name of that `step` if it has one.
even_spacing <- function(at, times) {
  if (length(at) < 2) {
    return(list(step = times$unit))
  }
  # As numbers, 202312 and 202401 would lie 89 steps apart.
  dates <- if (at[1] > 1e5) dates_in_numbers(list(start = at, dated = times$dated))
  if (!is.null(dates)) {
    return(even_spacing(dates$at, dates))
  }
  lengths <- NULL
  if (times$dated) {
    clock <- to_clock(at, times$zone)
    months <- month_numbers(clock)
    lengths <- if (is.null(months)) period_seconds else period_months
    at <- months %||% if (is_daily(clock)) clock else at
  }
  step <- usual_value(diff(at))
  list(
    place = round((at - at[1]) / step, 6) + 1,
    step = if (step %in% lengths) names(lengths)[lengths == step]
  )
}

# As read_times(), if a calendar's numbers spell dates, as 2011 and 202312 do. Otherwise NULL.
dates_in_numbers <- function(calendar) {
  at <- calendar$start
  could_be <- !calendar$dated && is.null(calendar$unit) && isTRUE(all(at >= 1000 & at < 3e7))
  dates <- if (could_be) read_time_names(as_label(at), dated = TRUE)
  if (isTRUE(dates$dated)) dates
}

# The lower median, which is one of the values.
usual_value <- function(values) {
  stats::quantile(values, 0.5, type = 1, names = FALSE)
}

# Whether all are at one time of day.
is_daily <- function(clock) {
  all((clock - clock[1]) %% seconds_per_day == 0)
}

# Consecutive months have consecutive numbers. NULL unless the increasing clock times stand for
# months: each in its own, and in the same week of it, as its last day or first Monday is.
month_numbers <- function(clock) {
  if (any(diff(clock) < 3 * period_seconds[["week"]])) {
    return(NULL)
  }
  fields <- as.POSIXlt(utc(clock))
  if (diff(range(fields$mday)) < 7) 12 * fields$year + fields$mon
}

# The calendar's unit; or, for points, the longest of week, day and hour that they all start.
implied_unit <- function(calendar) {
  if (!is.null(calendar$unit) || !calendar$dated) {
    return(calendar$unit)
  }
  clock <- to_clock(calendar$start, calendar$zone)
  units <- if (length(clock) > 1) c("week", "day", "hour") else "day"
  Find(function(unit) all(floor_clock(clock, unit) == clock), units)
}
