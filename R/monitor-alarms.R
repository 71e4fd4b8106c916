# What a monitor says of an alarm, and what it learns from it.

# `studies` are from study_window(), and `log_p` is theirs side by side.
raise_alarm <- function(watch, studies, log_p) {
  sees <- apply(log_p, 2, min) <= alarm_bar(watch)
  side_by_side <- function(name) do.call(cbind, lapply(studies, `[[`, name))
  back <- which.min(rowSums(side_by_side("model")[, sees, drop = FALSE]))
  at <- length(watch$window) + 1 - back
  verdict <- list(log_p = log_p[back, ], overall = min(log_p[back, ]))
  network <- periods_network(watch$window, watch$like)
  found <- list(at = at, kind = "shift", verdicts = list(verdict))
  movement <- studies[[1]]$movement
  movement$views <- stats::setNames(nm = colnames(log_p))
  what <- change_natures(found, movement, network, watch$d)
  nodes <- if (what != "volume") leading_nodes(watch, studies, back, isTRUE(sees["newcomers"]))
  now <- watch$window[[length(watch$window)]]
  watch$alarms <- Map(c, watch$alarms, list(
    now$label, watch$window[[at]]$label, what, overall_score(side_by_side("z")[back, ]),
    if (length(nodes) > 0) toString(utils::head(nodes, most_named_nodes)) else NA
  ))
  # The next period may go on, or go back, and is the new state either way.
  starts <- c(watch$window[[at]]$place, now$place + rounding_share)
  watch$changes <- Map(c, watch$changes, list(starts, c("shift", "shift")))
  watch$lens$life <- min(watch$lens$life, lens_lag + fewest_lasting_periods)
  watch
}

# The busiest newcomers, if they raised the alarm, and then the nodes that add most to the score.
leading_nodes <- function(watch, studies, back, with_newcomers) {
  parts <- do.call(cbind, lapply(studies, function(study) {
    score_parts(study$movement, study$changes, "shift", "node")
  }))
  parts <- if (!is.null(parts)) stats::setNames(parts[nrow(parts) + 1 - back, ], colnames(parts))
  ends <- lapply(utils::tail(watch$window, back), function(period) {
    Map(function(own, known) own[!own %in% known], period[c("from", "to")], watch$lens$labels[1:2])
  })
  edges <- if (with_newcomers) table(unlist(ends, use.names = FALSE))
  c(names(sort(edges, decreasing = TRUE)), names(sort(parts[parts > 0], decreasing = TRUE)))
}
