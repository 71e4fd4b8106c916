# How much of each period a record covers, judged from the times at which it has events.

# A period is partial if less than this share of it is covered: too little to stand for the whole.
partial_share <- 0.5

# `at` are the times seen, and `bounds` those of consecutive periods, on the scale of `times`.
# Returns the time `covered` in each period, and its `share` of what a full record would cover.
# `summed` is FALSE if the times themselves stand for periods as long as these, or longer.
record_coverage <- function(at, bounds, times) {
  at <- sort(at, method = "radix")
  at <- at[c(TRUE, diff(at) > 0)]
  lengths <- diff(bounds)
  period <- findInterval(at, bounds)
  grain <- record_grain(at, bounds, times)
  if (is.null(grain)) {
    return(list(covered = lengths, share = rep(1, length(lengths)), summed = FALSE))
  }
  first <- which(c(TRUE, diff(period) > 0))
  last <- c(first[-1] - 1, length(at))
  seen <- period[first]
  full <- diff(grain$bounds)[seen]
  # The pauses of a record stand in for ordinary silences where no two periods adjoin.
  pause <- max(0, (grain$starts[-1] - grain$ends[-length(at)])[diff(period) == 0])
  before <- unrecorded(grain$starts[first] - grain$bounds[seen], !(seen - 1) %in% seen, 1, pause)
  after <- unrecorded(
    grain$bounds[seen + 1] - grain$ends[last], !(seen + 1) %in% seen, length(seen), pause
  )
  open <- full - before$usual - after$usual
  # A period with an event is covered for at least one usual step.
  least <- if (length(at) > 1) min(usual_value(some_steps(at)), lengths) else full
  own <- ifelse(open > 0, pmin(1, pmax(1 - (before$lost + after$lost) / open, least / open)), 1)
  list(
    covered = replace(lengths, seen, own * ifelse(full > 0, full, lengths[seen])),
    share = replace(rep(1, length(lengths)), seen, own), summed = TRUE
  )
}

# `silences` lie between one bound of each period and its nearest event. Those at the `edge` of a
# hole in the record are time `lost` if they are longer than any other, as chance makes holes too.
# The record surely stops at its `end`, where a silence need only pass the upper quartile, so that
# one holiday does not excuse it. The `usual` silence is no loss: an office's log starts at nine on
# every day, and not only on its first.
unrecorded <- function(silences, edge, end, pause) {
  silences <- pmax(silences, 0)
  ordinary <- if (all(edge)) c(0, pause) else silences[!edge]
  levels <- stats::quantile(ordinary, c(0.5, 0.75, 1), type = 1, names = FALSE)
  is_cut <- replace(edge & silences > levels[3], end, silences[end] > levels[2])
  list(usual = levels[1], lost = is_cut * (silences - levels[1]))
}

# A date stands for a day, and a weekly or monthly stamp for a week or a month, all of which goes
# to the stamp's period. Gives the `starts` and `ends` of what each of `at` stands for, and the
# `bounds` moved to match: a month holds four weekly stamps or five. NULL if the stamps are too
# coarse to tell anything.
record_grain <- function(at, bounds, times) {
  longest <- max(diff(bounds))
  is_coarse <- are_dates(at, times)
  if (is_coarse) {
    at <- to_clock(at, times$zone)
    bounds <- to_clock(bounds, times$zone)
    months <- if (length(at) > 1 || !is.null(times$unit)) month_numbers(at)
    if (!is.null(months)) {
      return(monthly_grain(at, bounds, months))
    }
  }
  step <- regular_step(at) %||% if (is_coarse) seconds_per_day else 0
  if (step > longest * (1 + 1e-6)) {
    return(NULL)
  }
  if (step > 0) {
    anchor <- usual_value(at)
    bounds <- anchor + step * ceiling(round((bounds - anchor) / step, 6))
  }
  list(starts = at, ends = at + step, bounds = bounds)
}

monthly_grain <- function(clock, bounds, months) {
  starts <- floor_clock(clock, "month")
  ends <- add_periods(starts, if (length(months) > 1) min(diff(months)) else 1, "month")
  # Months differ in length by less than a tenth.
  if (max(ends - starts) < 0.9 * max(diff(bounds))) {
    list(starts = starts, ends = ends, bounds = bounds)
  }
}

# Whether the times tell only the day. The first few spare looking up the zone for all the rest.
are_dates <- function(at, times) {
  times$dated && is_daily(to_clock(utils::head(at, 10), times$zone)) &&
    is_daily(to_clock(at, times$zone))
}

# The usual step of increasing times, if nearly all their steps are multiples of it. The rest allow
# for a few stamps that a holiday moved.
regular_step <- function(at) {
  if (length(at) < 3) {
    return(NULL)
  }
  steps <- some_steps(at)
  step <- usual_value(steps)
  if (mean(abs(steps / step - round(steps / step)) < 1e-6 & steps > step / 2) >= 0.9) step
}

# Enough of the steps between increasing times to tell the usual one, from all along the record.
some_steps <- function(at) {
  from <- round(seq(1, length(at) - 1, length.out = min(length(at) - 1, 1e4)))
  at[from + 1] - at[from]
}
