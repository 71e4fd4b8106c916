# What a monitor says of an alarm, and what it learns from it.

# The tries at the dates of a change overlap. On steady simulated networks all of them, in all the
# views, amount to about 12 a period. That is doubled for the heavier tails of drifting ones.
tries_per_period <- 24
# The periods in which `false_alarm` is the chance of any.
promised_periods <- 100
most_named_nodes <- 3

# `studies` are from judge_latest(), and the last period that they judged is the alarm.
raise_alarm <- function(watch, studies) {
  circle <- latest_circles(watch)
  studies$circles$model <- matrix(circle$log_p)
  side_by_side <- function(name) {
    latest <- lapply(unname(studies), function(study) utils::tail(study[[name]], lookback_periods))
    do.call(cbind, latest)
  }
  log_p <- side_by_side("log_p")
  sees <- apply(log_p, 2, min) <= alarm_bar(watch)
  back <- which.min(rowSums(side_by_side("model")[, sees, drop = FALSE]))
  at <- length(watch$window) + 1 - back
  verdict <- list(log_p = log_p[back, ], overall = min(log_p[back, ]))
  network <- window_network(watch)
  found <- list(at = at, kind = "shift", verdicts = list(verdict))
  movement <- studies[[1]]$movement
  movement$views <- stats::setNames(nm = colnames(log_p))
  what <- change_natures(found, movement, network, watch$d)
  nodes <- if (what != "volume") leading_nodes(watch, studies, back, isTRUE(sees["newcomers"]))
  if (identical(names(which(sees)), "circles")) nodes <- circle$members[[back]]
  now <- watch$window[[length(watch$window)]]
  watch$alarms <- Map(c, watch$alarms, list(
    now$label, watch$window[[at]]$label, what, overall_score(side_by_side("z")[back, ]),
    if (length(nodes) > 0) toString(utils::head(nodes, most_named_nodes)) else NA
  ))
  # The next period may go on, or go back, and is the new state either way.
  starts <- c(watch$window[[at]]$place, now$place + rounding_share)
  watch$changes <- Map(c, watch$changes, list(starts, c("shift", "shift")))
  watch$lens$life <- min(watch$lens$life, lens_lag + fewest_lasting_periods)
  restart_newcomers(watch)
}

# The busiest newcomers, if they raised the alarm, and then the nodes that add most to the score.
leading_nodes <- function(watch, studies, back, with_newcomers) {
  parts <- do.call(cbind, lapply(unname(studies[names(studies) != "circles"]), function(study) {
    study$movement$views <- lapply(study$movement$views, function(view) {
      replace(view, "squares", list(colSums(view$values^2)))
    })
    score_parts(study$movement, study$changes, "shift", "node")
  }))
  parts <- if (!is.null(parts)) stats::setNames(parts[nrow(parts) + 1 - back, ], colnames(parts))
  labels <- joined_labels(watch$labels)
  ends <- lapply(utils::tail(watch$window, back), function(period) {
    lapply(c("from", "to"), function(side) {
      labels[[side]][period[[side]][is.na(watch$lens$known[[side]][period[[side]]])]]
    })
  })
  edges <- if (with_newcomers) table(unlist(ends, use.names = FALSE))
  c(names(sort(edges, decreasing = TRUE)), names(sort(parts[parts > 0], decreasing = TRUE)))
}

# The log p-value that is an alarm.
alarm_bar <- function(watch) {
  log(watch$false_alarm / (promised_periods * tries_per_period))
}

record_verdicts <- function(watch, labels, places, log_p) {
  rows <- list(labels, places, -log_p / log(10), log_p <= alarm_bar(watch))
  watch$trace <- Map(c, watch$trace, rows)
  watch
}

# Silence is as likely as a Poisson count of 0, unless the window has some.
judge_silence <- function(watch, period) {
  place <- later_places(watch, period)
  if (any(crosses_hole(c(window_field(watch, "place"), place)))) {
    return(watch)
  }
  edges <- vapply(watch$window, function(own) length(own$from), 1L) / (2 - watch$like$directed)
  watch <- record_verdicts(watch, period$label, place, max(-min(edges), 2 * alarm_bar(watch)))
  if (-min(edges) <= alarm_bar(watch)) {
    watch$alarms <- Map(c, watch$alarms, list(period$label, period$label, "volume", NA, NA))
  }
  watch
}
