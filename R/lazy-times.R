# The periods of a lazy table. No engine is trusted with a calendar. It first reduces each time to a
# *stamp*, such as the number of its quarter hour, and gives the first and last time of every stamp.
# R makes periods of those times as it would of a column, and works out a *key*: arithmetic on the
# stamps that tells the periods apart. The engine then adds up by that key.

# The coded `time`, the `rows` in each period, the `calls` that add the column `key`, the `period`
# of each of the `keys`, and the times `seen`. A `survey` is what survey_times() gives.
lazy_periods <- function(source, by, date_order, survey = survey_times(source, by)) {
  count <- length(survey$rows)
  times <- join_values(survey[c("first", "last")])
  if (!is.null(by)) times <- coarsen_times(times, by, sum(survey$rows))
  distinct <- distinct_values(list(times), if (is.null(by)) "time" else NA)[[1]]
  distinct <- lazy_distinct(distinct, "time", source, c(survey$rows, numeric(count)))
  time <- code_times(distinct, by, date_order)
  period <- time$positions[time$codes[seq_len(count)]]
  is_straddled <- any(period != time$positions[time$codes[-seq_len(count)]])
  if (is_straddled || !settles(survey$stamp, period)) {
    return(lazy_periods(source, by, date_order, survey_stamps(source)))
  }
  key <- period_key(survey, period, by, source)
  keys <- distinct_values(list(key$values))[[1]]
  list(
    time = replace(time, c("codes", "positions"), list(NULL, seq_along(time$labels))),
    rows = period_rows(survey$rows, period, time), calls = c(survey$calls, key$calls),
    keys = keys$values, period = period[keys$rows],
    seen = list(first = survey$first, rows = survey$rows, period = period)
  )
}

period_rows <- function(rows, period, time) {
  all <- seq_along(time$labels)
  as.vector(rowsum(c(rows, 0 * all), c(period, all)))
}

# Whether equal `keys` always have one `period`.
settles <- function(keys, period) {
  keys <- distinct_values(list(keys))[[1]]
  all(period == period[keys$rows][keys$codes])
}

# Up to this many rows, each distinct number or text comes back. Beyond it, only the first and last
# of each minute, or of each of so many parts of a bin, from which coverage is then judged.
most_listed_times <- 1e6
stamps_per_bin <- 256

# The `stamp`s that the table has, with the `first` and `last` time and the number of `rows` of
# each, and the `calls` that make them. `step` is a stamp's length, where it is a known one.
survey_times <- function(source, by) {
  example <- source$example$time
  if (is.null(by) || is.null(source$engine$seconds)) {
    survey_stamps(source, most = if (is.null(by)) size_limits[["time"]] + 1)
  } else if (inherits(example, c("Date", "POSIXct")) && is.character(by)) {
    survey_dates(source, by)
  } else if (is.numeric(example) && is.numeric(by)) {
    survey_numbers(source, by)
  } else if (is.character(example) && starts_with_minute(example)) {
    survey_text(source)
  } else {
    survey_stamps(source)
  }
}

# `ends` is the call whose least and greatest value are wanted. NULL lists every time instead.
survey_stamps <- function(source, stamp = quote(time), ends = NULL, step = NULL, most = NULL) {
  calls <- list(stamp = stamp)
  source <- extend_source(source, calls)
  if (is.null(ends)) {
    survey <- all_groups(source, c("stamp", "time"), most = most)
    survey$first <- survey$last <- survey$time
  } else {
    survey <- all_groups(source, "stamp", most = most, totals = list(
      first = bquote(min(.(ends), na.rm = TRUE)), last = bquote(max(.(ends), na.rm = TRUE))
    ))
  }
  if (length(survey$rows) == 0) refuse_changed_table()
  if (inherits(source$example$time, c("Date", "POSIXct"))) {
    survey[c("first", "last")] <- lapply(survey[c("first", "last")], function(at) {
      `attributes<-`(as.double(at), attributes(source$example$time))
    })
  }
  if (!is.null(step)) survey$stamp <- as.double(survey$stamp)
  # Engines give groups in any order, and messages name the first value.
  sorted <- order(if (is.null(step)) as_sortable(survey$first) else survey$stamp, method = "radix")
  survey <- lapply(survey[c("stamp", "first", "last", "rows")], `[`, sorted)
  c(survey, list(calls = calls, step = step))
}

as_sortable <- function(values) {
  if (is.character(values)) as_utf8(values) else as.double(values)
}

survey_dates <- function(source, by) {
  engine <- source$engine
  example <- source$example$time
  is_days <- inherits(example, "Date")
  number <- if (is_days) engine$days(quote(time)) else engine$seconds(quote(time))
  survey_at <- function(step) {
    stamp <- if (is_days) call("floor", number) else bquote(floor((.(number)) / .(step)))
    survey_stamps(source, stamp, if (isTRUE(engine$loses_dates)) number else quote(time), step)
  }
  if (is_days) {
    return(survey_at(seconds_per_day))
  }
  # The step of a busy record, until this one turns out not to be.
  survey <- survey_at(coarse_step(quarter_hour_zones, by, 1))
  step <- coarse_step(as.double(c(survey$first, survey$last)), by, sum(survey$rows))
  if (step == survey$step) survey else survey_at(step)
}

# The stamps follow nudge(). More than `most` of them span more periods than a network may have.
survey_numbers <- function(source, by) {
  number <- source$engine$number(quote(time), source$example$time)
  nudged <- bquote(.(number) + abs(.(number)) / .(0.25 / .Machine$double.eps))
  stamp <- bquote(floor((.(nudged)) / .(by) * .(stamps_per_bin)))
  step <- by / stamps_per_bin
  most <- stamps_per_bin * size_limits[["time"]] + 1
  survey <- survey_stamps(source, stamp, quote(time), step, most)
  if (is_listable(survey)) survey_stamps(source, stamp, step = step) else survey
}

is_listable <- function(survey) {
  sum(survey$rows) <= most_listed_times && !identical(survey$first, survey$last)
}

starts_with_minute <- function(text) {
  has_bytes("^\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d", text)
}

# The stamp is the text without its seconds.
survey_text <- function(source) {
  rest <- source$engine$trim(quote(substr(time, 17L, 1000L)), ":.0123456789")
  survey <- survey_stamps(source, bquote(paste0(substr(time, 1L, 16L), .(rest))), quote(time))
  is_other <- !starts_with_minute(survey$first) & survey$first != survey$last
  if (is_listable(survey) || any(is_other, na.rm = TRUE)) survey_stamps(source) else survey
}

# A lookup with more steps than this would make a query that is slow to write and to parse.
most_steps <- 600

# The `calls` that make a key of the stamps, and its `values` for those of the `survey`.
period_key <- function(survey, period, by, source) {
  key <- list(call = quote(stamp), values = survey$stamp)
  if (is.null(by) || is.null(source$engine$seconds) || is.factor(source$example$time)) {
    return(list(calls = list(key = key$call), values = key$values))
  }
  shorter <- if (is.null(survey$step)) prefix_key(survey, period) else grid_key(survey, by)
  if (!is.null(shorter) && settles(shorter$values, period)) key <- shorter
  is_finer <- !settles(period, distinct_values(list(key$values))[[1]]$codes)
  lookup <- if (is_finer) step_call(quote(part), key$values, as.double(period))
  if (is.null(lookup)) {
    return(list(calls = list(key = key$call), values = key$values))
  }
  list(calls = list(part = key$call, key = lookup), values = period)
}

# Periods of one length are a division away, once the stamps are moved to the wall clock.
grid_key <- function(survey, by) {
  if (is.character(by) && !by %in% names(period_seconds)) {
    return(NULL)
  }
  width <- max(1, round(usual_length(by) / survey$step))
  shift <- numeric(length(survey$stamp))
  if (is.character(by)) {
    clock <- wall_clock(survey$first) - floor_clock(0, by)
    # Whole periods are left in, so that an hour which the clocks repeat has two keys.
    shift <- (survey$stamp - floor(clock / survey$step))
    if (by == "hour") shift <- shift %% width
  }
  moved <- step_call(quote(stamp), survey$stamp, shift)
  if (!is.null(moved)) {
    list(
      call = bquote(floor((stamp - (.(moved))) / .(width))),
      values = floor((survey$stamp - shift) / width)
    )
  }
}

# The fewest characters of a text that tell its period.
prefix_key <- function(survey, period) {
  if (!is_plain_text(survey$stamp)) {
    return(NULL)
  }
  prefix <- function(size) substr(survey$stamp, 1, size)
  size <- Find(function(size) settles(prefix(size), period), seq_len(max(nchar(survey$stamp))))
  list(call = bquote(substr(stamp, 1L, .(size))), values = prefix(size))
}

is_plain_text <- function(values) {
  is.character(values) && all_match("^[0-9A-Za-z :.,/+-]+$", values)
}

# A call that gives the `values` of a `column` that is one of `at`, by comparisons. NULL if it would
# be too long, or if `at` cannot be written exactly.
step_call <- function(column, at, values) {
  if (!is_plain_text(at) && (!is.numeric(at) || any(abs(at) >= 1e15 | at != round(at)))) {
    return(NULL)
  }
  at <- as_sortable(at)
  sorted <- order(at, method = "radix")
  steps <- sorted[c(TRUE, diff(values[sorted]) != 0)]
  # Four ways at each level keep both the comparisons and the nesting few.
  branch <- function(steps) {
    if (length(steps) == 1) {
      return(values[steps])
    }
    parts <- unname(split(steps, ceiling(4 * seq_along(steps) / length(steps))))
    tests <- c(lapply(parts[-1], function(part) call("<", column, at[part[1]])), TRUE)
    cases <- Map(function(test, part) call("~", test, branch(part)), tests, parts)
    as.call(c(quote(case_when), cases))
  }
  if (length(steps) <= most_steps) branch(steps)
}
