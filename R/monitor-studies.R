# How a monitor judges periods. Now and then it learns its lens and its `studies` from its window.
# A study is the movement of some views, from learn_movement(). New periods join their values.

# It learns again when the window has grown by half, or after so many periods.
lens_life <- 32
# The latest periods are left out of the lens.
lens_lag <- 12
# A change is dated at most this far back.
lookback_periods <- 8
# A series with an edge or two a period has a heavy tail. So each has the noise of this many more in
# every period. With none, a fifth of simulated sparse logs raised a false alarm.
spare_edges <- 1 / 4

learn_window <- function(watch) {
  watch <- trim_window(watch)
  count <- length(watch$window)
  places <- window_field(watch, "place")
  fitted <- seq_len(count - min(lens_lag, count %/% 3))
  network <- window_network(watch)
  watch <- learn_circles(watch, network)
  unit <- usual_weight(keep_slices(network, times = fitted))
  network <- tame_watched(network, unit)
  lens <- watching_lens(keep_slices(network, times = fitted), watch$d, unit)
  tallies <- tally_watched(network, lens)
  lens$usual <- usual_tallies(tallies)
  # The state after a change is soon taken into the lens.
  is_recent <- any(watch$changes$place > places[max(fitted) - fewest_lasting_periods])
  lens$life <- min(count %/% 2, if (is_recent) lens_lag + fewest_lasting_periods else lens_life)
  watch$lens <- lens
  # Floors are in heavy edges.
  usual_edge <- min(mean(cell_weights(network)^2) / lens$heavy^2, 1)
  spare <- spare_edges * usual_edge * (count + lens$life / 2)
  views <- lapply(watched_views(tallies, lens), function(view) {
    centre_view(replace(view, "floors", list(view$floors * (1 + spare))))
  })
  plain <- views[names(views) %in% c("volume", "layers")]
  if (watch$finds_season && length(watch$trace$time) > 0) {
    found <- learn_movement(plain, window_axis(watch), changes = known_changes(watch, places))
    watch["seasons"] <- list(unique(c(watch$seasons, found$seasons)))
  }
  unfitted <- lapply(tallies[c("observed", "newcomers")], `[`, -fitted)
  # The fitted periods look different through the lens, but not in their volume and layers; and
  # they have no newcomers at all.
  watch$studies <- Filter(length, list(
    plain = learn_study(watch, plain, watch$seasons),
    lens = learn_study(watch, views[-seq_along(plain)], watch$seasons, places[-fitted][1]),
    newcomers = learn_study(watch, list(newcomers = centre_view(newcomer_view(unfitted, lens))))
  ))
  restart_newcomers(watch)
}

newcomer_view <- function(tallies, lens) {
  volume <- c(tallies$observed)
  # Any period may have one new edge.
  floor <- (lens_lag + lens$life) * mean((lens$heavy / volume)^2)
  c(new_view(matrix(tallies$newcomers / volume), floor), list(variances = 1 / volume))
}

# Newcomers who raised an alarm are ordinary from then on, and so is their noise.
restart_newcomers <- function(watch) {
  view <- watch$studies$newcomers$views$newcomers
  kept <- window_axis(watch, nrow(view$values))$places >= max(watch$changes$place, -Inf)
  view$values <- view$values[kept, , drop = FALSE]
  view$sampling <- view$sampling[kept]
  watch$studies$newcomers$views$newcomers <- view
  watch
}

# The `views` have the window's last periods, with a shift at the place `also`. Each gains its
# `usual` scores, the `shares` of its motions, and its `sampling` variances. Only where its
# `variances` differ from those does it keep them.
learn_study <- function(watch, views, seasons = NULL, also = NULL) {
  if (length(views) == 0) {
    return(NULL)
  }
  axis <- window_axis(watch, nrow(views[[1]]$values))
  changes <- known_changes(watch, axis$places, also)
  movement <- learn_movement(views, axis, seasons %||% FALSE, changes = changes)
  search <- scan_plan(movement, "level")
  open <- open_places(search, changes)
  # The last two periods, whose scores a new change raises most, do not set what is usual.
  earlier <- open & row(open) < search$count - 1
  scans <- scan_movement(movement, changes, search$kinds)
  movement$views <- Map(movement$views, views, scans, f = function(view, raw, scan) {
    shares <- movement$motions[, "prior"] + length(view$weights) * scan$shares
    if (isTRUE(all.equal(view$variances, raw$variances))) view$variances <- NULL
    c(view, list(
      sampling = raw$variances, shares = shares / sum(shares),
      usual = usual_scores(scan, earlier, robust = TRUE)
    ))
  })
  c(movement, list(also = also, kinds = scored_as(search, "shift")))
}

# The monitor with the periods of a `network` in its window and its studies.
extend_studies <- function(watch, network) {
  periods <- period_head(network, seq_along(network$times))
  found <- code_cells(network, watch$labels)
  network <- cells_network(found, network)
  if (watch$like$transform != "unknown") network <- transform_weights(network, watch$like$transform)
  watch$labels <- found$labels
  watch$window <- c(watch$window, split_periods(network, later_places(watch, periods)))
  lens <- watch$lens
  tallies <- tally_watched(tame_watched(network, lens$unit), lens)
  new <- c(watched_views(tallies, lens), list(newcomers = newcomer_view(tallies, lens)))
  watch$studies <- lapply(watch$studies, function(study) {
    study$views <- Map(extend_view, study$views, new[names(study$views)])
    study
  })
  watch$lens$life <- lens$life - length(network$times)
  mark_judged(extend_circles(watch, length(network$times)), periods)
}

extend_view <- function(view, new) {
  values <- new$values[, view$index, drop = FALSE]
  view$values <- rbind(view$values, values - rep(view$centre, each = nrow(values)))
  view$sampling <- c(view$sampling, new$variances / view$usual_variance)
  view$is_thin <- c(view$is_thin, new$is_thin)
  view
}

# Judges the periods of a `network`, up to the first alarm.
judge_periods <- function(watch, network) {
  count <- length(network$times)
  later <- extend_studies(watch, network)
  studies <- judge_latest(later, count)
  log_p <- least_log_p(studies)
  alarm <- match(TRUE, log_p <= alarm_bar(watch), 0)
  if (alarm %in% seq_len(count - 1)) {
    return(judge_periods(watch, keep_slices(network, times = seq_len(alarm))))
  }
  watch <- record_verdicts(later, network$times, window_axis(later, count)$places, log_p)
  if (alarm > 0) watch <- raise_alarm(watch, studies)
  if (watch$lens$life <= 0) learn_window(watch) else watch
}

# The trace that the window's periods would have left, but for the first few.
judge_history <- function(watch) {
  count <- min(length(watch$window) - fewest_telling_periods, fewest_window_periods)
  labels <- vapply(utils::tail(watch$window, count), `[[`, "", "label")
  log_p <- least_log_p(judge_latest(watch, count))
  record_verdicts(watch, labels, window_axis(watch, count)$places, log_p)
}

# For each period that judge_latest() judged.
least_log_p <- function(studies) {
  log_p <- row_minima(do.call(cbind, lapply(studies, `[[`, "log_p")))
  row_minima(t(matrix(log_p, lookback_periods)))
}

# Asks of each of the window's last `count` periods, as if none had followed, whether a shift began
# in it or shortly before. For each study, its `movement` and `changes` in the window, and the `z`,
# the `log_p` and the `model`'s own log p-value, as (periods back x periods) x views matrices.
# The `circles` come last, and have only those matrices.
judge_latest <- function(watch, count) {
  lengths <- vapply(watch$studies, function(study) nrow(study$views[[1]]$values), 1L)
  is_ready <- lengths >= max(count, fewest_lasting_periods + 1)
  judged <- lapply(watch$studies[is_ready], function(study) {
    movement <- current_movement(study, watch)
    changes <- known_changes(watch, movement$axis$places, study$also)
    design <- movement_design(movement, changes)
    signatures <- lapply(study$kinds, change_signature, movement)
    ends <- rep(nrow(design) - count + seq_len(count), each = lookback_periods)
    starts <- ends + 1 - seq_len(lookback_periods)
    walls <- sort(c(1, changes$at))
    tried <- starts > walls[findInterval(ends, walls)] & ends > fewest_lasting_periods
    verdicts <- lapply(movement$views, function(view) {
      movement$motions[, "prior"] <- view$shares
      sums <- run_motions(
        cpp_scan_latest, view, movement, design, signatures, count, lookback_periods, variance_power
      )
      scan <- series_counts(sums$squares, sums$cubes, view$overlap)
      scan <- lapply(scan, rep, each = lookback_periods)
      scan$scores <- scan$count * matrix(sums$scores, length(ends))
      colnames(scan$scores) <- study$kinds
      scan$lone <- which(starts == ends)
      scan$too_thin <- starts == ends & view$is_thin[ends] %||% FALSE
      judged <- judge_scan(scan, view$usual)
      least <- function(values) replace(row_minima(values), !tried, 0)
      list(z = -least(-judged$z), log_p = least(judged$log_p), model = least(model_log_p(scan)))
    })
    parts <- lapply(c(z = "z", log_p = "log_p", model = "model"), function(name) {
      vapply(verdicts, `[[`, numeric(length(ends)), name)
    })
    parts$log_p <- pool_pattern(parts$log_p)
    c(parts, list(movement = movement, changes = changes))
  })
  c(judged, list(circles = judge_circles(watch, count)))
}

# Nodes that change sides show in the blocks and in their partners, whose noise is kept apart. So
# both get the p-value of Fisher's method.
pool_pattern <- function(log_p) {
  pooled <- colnames(log_p) %in% c("blocks", "partners")
  if (any(pooled)) {
    total <- -rowSums(log_p[, pooled, drop = FALSE])
    log_p[, pooled] <- stats::pgamma(total, sum(pooled), lower.tail = FALSE, log.p = TRUE)
  }
  log_p
}

# A study's movement over all the periods that it now has. Their noise follows volume and season as
# that of the learnt ones does.
current_movement <- function(study, watch) {
  movement <- on_axis(study, window_axis(watch, nrow(study$views[[1]]$values)), study$axis)
  movement$views <- lapply(study$views, function(view) {
    learnt <- seq_along(view$variances)
    excess <- 0
    if (length(learnt) > 0) {
      terms <- cbind(1, log(view$sampling), season_design(movement))
      slopes <- qr.coef(qr(terms[learnt, ]), log(view$variances / view$sampling[learnt]))
      excess <- c(terms %*% replace(slopes, is.na(slopes), 0))
    }
    replace(view, "variances", list(view$sampling * exp(excess)))
  })
  movement
}
