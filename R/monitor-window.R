# How a monitor judges a period. Its `window` holds the latest periods that have edges, each with
# its `place`. Its `tallies` are theirs under its `lens`, and its known `changes` go by place.

fewest_window_periods <- 96
# The lens is learnt again this often, without so many of the latest periods.
lens_life <- 32
lens_lag <- 12
most_watched_nodes <- 500
# A change is dated at most this far back.
lookback_periods <- 8
# The tries at those dates overlap, and are counted as two in each of the six views.
tries_per_period <- 12
# The periods in which `false_alarm` is the chance of any.
promised_periods <- 100
most_named_nodes <- 3

window_length <- function(seasons) {
  max(fewest_window_periods, fewest_cycles * seasons)
}

window_places <- function(watch) {
  vapply(watch$window, `[[`, 0, "place")
}

# The log p-value that is an alarm.
alarm_bar <- function(watch) {
  log(watch$false_alarm / (promised_periods * tries_per_period))
}

refresh_lens <- function(watch) {
  count <- length(watch$window)
  fitted <- seq_len(count - min(lens_lag, count %/% 3))
  old <- periods_network(watch$window[fitted], watch$like)
  # One more node and layer, with no edge here, stand for all that come later.
  labels <- lapply(dimnames(old)[1:3], function(own) c(own, ""))
  whole <- periods_network(watch$window, watch$like, labels)
  unit <- usual_weight(old)
  d <- min(watch$d, most_series_dimensions)
  lens <- learn_lens(
    tame_weights(keep_slices(whole, times = fitted), unit), d,
    most_watched_nodes * d * length(fitted)
  )
  watch$lens <- c(lens, list(
    labels = labels, unit = unit, last_fitted = watch$window[[max(fitted)]]$place, life = lens_life
  ))
  watch$tallies <- tally_watched(whole, watch$lens)
  if (watch$finds_season && length(watch$trace$time) > 0) {
    views <- Filter(length, tally_views(watch$tallies, watch$lens)[c("volume", "layers")])
    found <- learn_movement(views, window_axis(watch), changes = known_changes(watch))
    watch["seasons"] <- list(unique(c(watch$seasons, found$seasons)))
  }
  watch
}

# As tally_periods(), with the weight on the `newcomers`.
tally_watched <- function(network, lens) {
  network <- tame_weights(network, lens$unit)
  edges <- stored_edges(network)
  size <- dim(network)
  is_new <- edges$from == size[1] | edges$to == size[2] | edges$layer == size[3]
  totals <- tally_layers(network)
  # A newcomer has no direction, and would only be noise in its partner's position.
  tallies <- tally_periods(keep_edges(network, !is_new), lens)
  tallies$newcomers <- totals$observed - tallies$observed
  replace(tallies, names(totals), totals)
}

window_axis <- function(watch, periods = seq_along(watch$window)) {
  lengths <- vapply(watch$window[periods], `[[`, 0, "length")
  list(
    places = window_places(watch)[periods], unit = watch$like$calendar$step,
    exposure = if (all(lengths > 0)) lengths else rep(1, length(lengths))
  )
}

# The known changes, and shifts at the places `also`, as they fall among some `places`.
known_changes <- function(watch, places = window_places(watch), also = NULL) {
  at <- findInterval(c(watch$changes$place, also), places, left.open = TRUE) + 1L
  kind <- c(watch$changes$kind, rep("shift", length(also)))
  keep_changes(list(at = at, kind = kind), at > 1 & at <= length(places) & !duplicated(at))
}

judge_period <- function(watch, period) {
  period$place <- max(window_places(watch)) + periods_until(watch, period$start)
  new <- tally_watched(periods_network(list(period), watch$like, watch$lens$labels), watch$lens)
  kept <- utils::tail(seq_len(length(watch$window) + 1), window_length(watch$seasons))
  watch$window <- c(watch$window, list(period))[kept]
  watch$tallies <- Map(function(old, row) rbind(old, row)[kept, , drop = FALSE], watch$tallies, new)
  watch$changes <- keep_changes(watch$changes, watch$changes$place > watch$window[[1]]$place)
  studies <- study_window(watch)
  log_p <- do.call(cbind, lapply(studies, `[[`, "log_p"))
  watch <- record_verdict(watch, period, min(log_p))
  if (min(log_p) <= alarm_bar(watch)) watch <- raise_alarm(watch, studies, log_p)
  watch$lens$life <- watch$lens$life - 1
  if (watch$lens$life <= 0) refresh_lens(watch) else watch
}

# The views fall in three groups. The periods that the lens was fitted to look different through it,
# but not in their volume and layers; and they have no newcomers at all.
study_window <- function(watch) {
  views <- tally_views(watch$tallies, watch$lens)
  places <- window_places(watch)
  unfitted <- which(places > watch$lens$last_fitted)
  # Newcomers who raised an alarm are ordinary from then on, and so is their noise.
  since <- unfitted[places[unfitted] >= max(watch$changes$place, -Inf)]
  newcomers <- if (length(since) > fewest_lasting_periods) newcomer_view(watch, since)
  is_plain <- names(views) %in% c("volume", "layers")
  Filter(length, list(
    study_latest(watch, views[is_plain], seq_along(places), watch$seasons),
    study_latest(watch, views[!is_plain], seq_along(places), watch$seasons, places[unfitted[1]]),
    study_latest(watch, newcomers, since, NULL)
  ))
}

newcomer_view <- function(watch, periods) {
  volume <- watch$tallies$observed[periods]
  shares <- watch$tallies$newcomers[periods] / volume
  # Any period may have one new edge.
  view <- new_view(matrix(shares - mean(shares)), sum((watch$lens$heavy / volume)^2))
  view$squares <- sum(view$values^2)
  view$variances <- stats::median(volume) / volume
  list(newcomers = view)
}

# The `z`, the `log_p` and the `model`'s own log p-value of a shift at each of the last of the
# window's `periods`: latest first x views.
study_latest <- function(watch, views, periods, seasons, also = NULL) {
  if (length(views) == 0) {
    return(NULL)
  }
  axis <- window_axis(watch, periods)
  changes <- known_changes(watch, axis$places, also)
  movement <- learn_movement(views, axis, seasons %||% FALSE, changes = changes)
  search <- scan_plan(movement, "level")
  open <- open_places(search, changes)
  latest <- length(periods) + 1 - seq_len(lookback_periods)
  tried <- latest > max(changes$at, 1)
  # The last two periods, whose scores a new change raises most, do not set what is usual.
  earlier <- open & row(open) < length(periods) - 1
  shifts <- scored_as(search, "shift")
  verdicts <- lapply(scan_movement(movement, changes, search$kinds), function(scan) {
    judged <- judge_scan(scan, usual_scores(scan, earlier, robust = TRUE))
    least <- function(values) {
      own <- row_minima(values[latest[tried], shifts, drop = FALSE])
      replace(numeric(lookback_periods), tried, own)
    }
    list(z = -least(-judged$z), log_p = least(judged$log_p), model = least(model_log_p(scan)))
  })
  part <- function(name) vapply(verdicts, `[[`, numeric(lookback_periods), name)
  list(
    z = part("z"), log_p = part("log_p"), model = part("model"), movement = movement,
    changes = changes
  )
}

record_verdict <- function(watch, period, log_p) {
  row <- list(period$label, period$place, -log_p / log(10), log_p <= alarm_bar(watch))
  watch$trace <- Map(c, watch$trace, row)
  watch
}

# Silence is as likely as a Poisson count of 0, unless the window has some.
judge_silence <- function(watch, period) {
  places <- window_places(watch)
  period$place <- max(places) + periods_until(watch, period$start)
  if (any(crosses_hole(c(places, period$place)))) {
    return(watch)
  }
  edges <- vapply(watch$window, function(own) length(own$from), 1L) / (2 - watch$like$directed)
  watch <- record_verdict(watch, period, max(-min(edges), 2 * alarm_bar(watch)))
  if (-min(edges) <= alarm_bar(watch)) {
    watch$alarms <- Map(c, watch$alarms, list(period$label, period$label, "volume", NA, NA))
  }
  watch
}
