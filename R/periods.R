# From a column of times to a network's periods.

check_by <- function(by) {
  if (is.null(by) || (rlang::is_string(by) && by %in% period_units)) {
    return(by)
  }
  if (is_number(by) && by > 0) {
    return(as.double(by))
  }
  abort("`by` must be one of ", quoted(period_units, Inf), ", or a positive width.")
}

# No period is shorter than an hour, and this leaves far fewer distinct values to look at. In a
# log with more events than quarter hours, those tell well enough how much of a day is covered.
coarsen_times <- function(times, by, count = length(times)) {
  if (!inherits(times, "POSIXct")) {
    return(times)
  }
  seconds <- unclass(times)
  step <- coarse_step(seconds, by, count)
  .POSIXct(floor(seconds / step) * step, attr(times, "tzone"))
}

# `seconds` include the first and the last of `count` events.
coarse_step <- function(seconds, by, count) {
  first <- min(seconds)
  is_busy <- first >= quarter_hour_zones && max(seconds) - first < 900 * count
  if (isTRUE(is_busy) && by != "hour") 900 else 60
}

# Since 1980 every zone has been a whole number of quarter hours from UTC.
quarter_hour_zones <- 3652 * seconds_per_day

# The time column as coded() gives it, and its `calendar` and `partial` where it has them.
# `distinct` is from distinct_values().
code_times <- function(distinct, by, date_order) {
  if (is.factor(distinct$values) && is.null(by)) {
    return(code_labels(list(distinct), "time")[[1]])
  }
  times <- check_dates(read_times(distinct, date_order, dated = is.character(by)), distinct)
  if (is.null(by)) {
    return(code_each_time(distinct, times))
  }
  periods <- code_periods(distinct, times, by)
  note_strays(distinct, times)
  periods
}

code_each_time <- function(distinct, times) {
  if (is.null(times$at)) {
    own <- times$labels
    labels <- sort_time_labels(own)
    note_lookalikes(labels, own, distinct$rows, "time")
    note_time_order(labels)
    calendar <- new_calendar(rep(NA, length(labels)))
  } else {
    own <- format_times(times$at, times)
    labels <- unique(own[order(times$at)])
    if (times$dated) note_strays(distinct, times)
    calendar <- ungrouped_calendar(times$at[match(labels, own)], times)
  }
  if (length(labels) > 1000 && length(labels) > count_rows(distinct) / 10) {
    inform(
      "The ", counted(count_rows(distinct), "event"), " fall at ",
      counted(length(labels), "time"), ", each a slice of its own. ", size_advice[["time"]]
    )
  }
  c(coded(distinct$codes, labels, match(own, labels)), list(calendar = calendar))
}

code_periods <- function(distinct, times, by) {
  periods <- spanning_periods(distinct, times, by)
  at <- nudge(times$at, times)
  coverage <- record_coverage(at, periods$bounds, times)
  periods$calendar[c("covered", "summed")] <- coverage[c("covered", "summed")]
  c(
    coded(distinct$codes, periods$labels, findInterval(at, periods$bounds)),
    list(calendar = periods$calendar, partial = coverage$share < partial_share)
  )
}

# Moves numbers past their rounding error, which keeps 0.3 in the bin that starts at 3 * 0.1.
# A `side` of -1 moves any time to just before itself.
nudge <- function(at, times, side = 1) {
  if (times$dated && side > 0) {
    return(at)
  }
  at * (1 + side * sign(at) * 4 * .Machine$double.eps) - (side < 0) * .Machine$double.xmin
}

# The `bounds`, `labels` and `calendar` of the periods from the first of `times` to the last.
spanning_periods <- function(distinct, times, by) {
  check_period_fits(distinct, times, by)
  ends <- c(which.min(times$at), which.max(times$at))
  limits <- times$at[ends]
  span <- paste0(format_times(limits, times), row_asides(distinct$rows[ends]))
  cause <- paste0("The times run from ", span[1], " to ", span[2], ". ")
  check_size(diff(limits) / usual_length(by), "time", cause)
  bounds <- if (times$dated) period_bounds(limits, by, times$zone) else bin_bounds(limits, by)
  starts <- bounds[-length(bounds)]
  check_size(length(starts), "time", cause)
  labels <- format_times(starts, times, by)
  if (anyDuplicated(labels) || any(diff(bounds) <= 0)) {
    abort("`by` is too small a width for times as large as ", span[2], ".")
  }
  calendar <- new_calendar(
    starts,
    dated = times$dated, zone = times$zone, unit = by, step = if (times$dated) by,
    length = if (times$dated) diff(bounds) else by
  )
  list(bounds = bounds, labels = labels, calendar = calendar)
}

bin_bounds <- function(limits, width) {
  numbers <- floor(limits / width + 4 * .Machine$double.eps * abs(limits / width))
  (numbers[1] + 0:(diff(numbers) + 1)) * width
}

# The instants that bound the periods. An hour that the clocks skip is no period, and one that they
# repeat is two.
period_bounds <- function(limits, unit, zone) {
  ends <- floor_clock(to_clock(limits, zone), unit)
  clock <- add_periods(ends[1], -1:(round(diff(ends) / usual_length(unit)) + 3), unit)
  bounds <- c(to_instants(clock, zone), if (unit == "hour") to_instants(clock, zone, "post"))
  bounds <- sort(unique(bounds))
  ends <- findInterval(limits, bounds)
  bounds[ends[1]:(ends[2] + 1)]
}

check_period_fits <- function(distinct, times, by) {
  holder <- if (is.null(distinct$name)) "The network" else paste("Column", quoted(distinct$name))
  holds <- paste0(holder, " has times such as ", quoted(as_label(distinct$values[1])))
  if (is.null(times$at) || (is.character(by) && !times$dated)) {
    abort(
      holds, ", which are not dates, so `by` cannot group them. Give a width for numbers, or ",
      "convert them, as .POSIXct(time, \"UTC\") does for seconds since 1970 and ",
      "as.Date(time, origin = \"1899-12-30\") for Excel's day numbers."
    )
  }
  if (is.numeric(by) && times$dated) {
    abort(holds, ", so `by` must be one of ", quoted(period_units, Inf), ".")
  }
  if (!is.null(times$unit) && usual_length(by) < usual_length(times$unit)) {
    abort(holds, ", so `by` cannot be shorter than ", deparse(times$unit), ".")
  }
}

# A mistyped year, or a placeholder such as 1970-01-01, stretches the record with empty periods.
# Strays are a few times beyond a silence three times as long as the bulk of the record.
note_strays <- function(distinct, times) {
  at <- times$at
  sorted <- sort(at, method = "radix")
  bulk <- stats::quantile(sorted, c(0.2, 0.8), type = 1, names = FALSE)
  breaks <- which(diff(sorted) > 3 * diff(bulk))
  stretch <- function(at) findInterval(at, sorted[breaks + 1])
  stray <- stretch(at) != stretch(bulk[1])
  if (length(at) < 6 || !any(stray) || count_rows(distinct, stray) > 0.1 * count_rows(distinct)) {
    return(invisible())
  }
  rest <- format_times(range(at[!stray]), times)
  inform(
    "Some times lie far from the rest, which run from ", rest[1], " to ", rest[2], ": ",
    listed(paste0(format_times(at[stray], times), row_asides(distinct$rows[stray]))),
    ". They are kept; correct or remove those rows if they are mistakes."
  )
}
