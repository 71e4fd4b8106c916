# How much of each period a record covers, judged from the times at which it has events.

# A period is partial if less than this share of it is covered: too little to stand for the whole.
partial_share <- 0.5

# `at` are the times seen, and `bounds` those of consecutive periods, on the scale of `times`.
# Returns the time `covered` in each period, and its `share` of what a full record would cover.
# `summed` is FALSE if the times themselves stand for periods as long as these, or longer.
record_coverage <- function(at, bounds, times) {
  at <- sort(unique(at), method = "radix")
  lengths <- diff(bounds)
  period <- findInterval(at, bounds)
  grain <- record_grain(at, bounds, times)
  if (is.null(grain)) {
    return(list(covered = lengths, share = rep(1, length(lengths)), summed = FALSE))
  }
  first <- which(!duplicated(period))
  last <- c(first[-1] - 1, length(at))
  seen <- period[first]
  full <- diff(grain$bounds)[seen]
  # The pauses of a record stand in for ordinary silences where no two periods adjoin.
  pause <- max(0, (grain$starts[-1] - grain$ends[-length(at)])[diff(period) == 0])
  before <- unrecorded(grain$starts[first] - grain$bounds[seen], !(seen - 1) %in% seen, pause)
  after <- unrecorded(grain$bounds[seen + 1] - grain$ends[last], !(seen + 1) %in% seen, pause)
  open <- full - before$usual - after$usual
  # A period with an event is covered for at least one usual step.
  least <- if (length(at) > 1) min(usual_value(diff(at)), lengths) else full
  own <- ifelse(open > 0, pmin(1, pmax(1 - (before$lost + after$lost) / open, least / open)), 1)
  list(
    covered = replace(lengths, seen, own * ifelse(full > 0, full, lengths[seen])),
    share = replace(rep(1, length(lengths)), seen, own), summed = TRUE
  )
}

# `silences` lie between one bound of each period and its nearest event. Those at an `edge` of the
# record, or of a hole in it, are time `lost` if they are longer than any other. The `usual` one is
# no loss: an office's log starts at nine on every day, and not only on its first.
unrecorded <- function(silences, edge, pause) {
  silences <- pmax(silences, 0)
  ordinary <- silences[!edge]
  usual <- if (length(ordinary) > 0) usual_value(ordinary) else 0
  longest <- if (length(ordinary) > 0) max(ordinary) else pause
  list(usual = usual, lost = ifelse(edge & silences > longest, silences - usual, 0))
}

# A date stands for a day, and a weekly or monthly stamp for a week or a month, all of which goes
# to the stamp's period. Gives the `starts` and `ends` of what each of `at` stands for, and the
# `bounds` moved to match: a month holds four weekly stamps or five. NULL if the stamps are too
# coarse to tell anything.
record_grain <- function(at, bounds, times) {
  longest <- max(diff(bounds))
  is_coarse <- times$dated && is_daily(to_clock(utils::head(at, 100), times$zone))
  if (is_coarse) {
    at <- to_clock(at, times$zone)
    bounds <- to_clock(bounds, times$zone)
    months <- if (length(at) > 1 || !is.null(times$unit)) month_numbers(at)
    if (!is.null(months)) {
      starts <- floor_clock(at, "month")
      ends <- add_periods(starts, if (length(at) > 1) min(diff(months)) else 1, "month")
      is_finer <- max(ends - starts) < 0.9 * longest
      return(if (is_finer) list(starts = starts, ends = ends, bounds = bounds))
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

# The usual step of increasing times, if nearly all their steps are multiples of it. The rest allow
# for a few stamps that a holiday moved.
regular_step <- function(at) {
  if (length(at) < 3) {
    return(NULL)
  }
  steps <- diff(at)
  step <- usual_value(steps)
  if (mean(abs(steps / step - round(steps / step)) < 1e-6 & steps > step / 2) >= 0.9) step
}
