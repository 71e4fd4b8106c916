# A monitor's search for a *circle*: a few nodes that link more among themselves. No basis has its
# direction in advance, so it is no series of a view. It is judged as they are, though: it must be
# unlikely under its model, and stand out from the strongest circles of earlier periods.
#
# The monitor's `circles` have the `nodes` that are searched, as `from` and `to`, and their `count`;
# the `pairs` among them, as numbers; for each period of the window its `ties`, as positions among
# the pairs; and for the latest periods the `strength` and model `log_p` of their circle.

# This bounds the work.
most_circle_nodes <- 200
# The latest periods that are compared with those before them, of which so many count in all.
circle_lags <- c(3, 4, 6, 8)
circle_span <- 48
# Chance gives about this strength, and this spread of its logarithm, in simulated block models.
chance_strength <- 0.6
chance_spread <- 0.07

# `network` is that of the window.
learn_circles <- function(watch, network) {
  nodes <- busy_core(network, most_circle_nodes)
  known <- watch$circles
  watch$circles <- list(
    nodes = nodes, count = length(nodes$from) + network$bipartite * length(nodes$to),
    pairs = numeric(), ties = list(),
    strength = utils::tail(known$strength, length(watch$window)),
    log_p = utils::tail(known$log_p, length(watch$window))
  )
  extend_circles(watch, if (is.null(known)) min(length(watch$window), circle_span) else 0)
}

# Takes in the window's new periods, and searches its last `count`.
extend_circles <- function(watch, count) {
  circles <- watch$circles
  is_new <- seq_along(watch$window) > length(circles$ties)
  keys <- lapply(watch$window[is_new], pair_keys, circles, watch$like)
  pairs <- distinct_values(list(c(circles$pairs, unlist(keys))))[[1]]
  before <- length(circles$pairs) + cumsum(lengths(keys)) - lengths(keys)
  ties <- Map(function(skip, size) pairs$codes[skip + seq_len(size)], before, lengths(keys))
  watch$circles[c("pairs", "ties")] <- list(pairs$values, c(circles$ties, ties))
  ends <- length(watch$window) - count + seq_len(count)
  found <- find_circles(watch, rep(ends, length(circle_lags)), rep(circle_lags, each = count))
  by_end <- function(values) row_minima(matrix(values, count, length(circle_lags)))
  watch$circles$strength <- c(circles$strength, -by_end(-found$strength))
  watch$circles$log_p <- c(circles$log_p, by_end(found$log_p))
  watch
}

# A number for the two ends and the layer of each of a period's ties among the nodes searched.
pair_keys <- function(period, circles, like) {
  from <- match(period$from, circles$nodes$from) - 1
  to <- match(period$to, circles$nodes$to) - 1 + like$bipartite * length(circles$nodes$from)
  kept <- which(if (like$directed) from != to else from < to)
  layer <- findInterval(kept - 1, cumsum(period$cells))
  pmin(from[kept], to[kept]) + circles$count * (pmax(from[kept], to[kept]) + circles$count * layer)
}

# For the `lags` periods up to each of the `ends`: the circle's `strength`, `log_p` and `members`.
# They are compared with at least as many before them, since the last known change.
find_circles <- function(watch, ends, lags) {
  walls <- sort(c(1, known_changes(watch, window_field(watch, "place"))$at))
  firsts <- pmax(walls[findInterval(ends, walls)], ends - circle_span + 1)
  tried <- which(ends - firsts + 1 >= 2 * lags)
  used <- seq_along(watch$window) >= min(firsts, Inf)
  circles <- c(replace(watch$circles, "ties", list(watch$circles$ties[used])), list(
    layers = sum(lengths(watch$labels$layer)),
    directions = 1 + (watch$like$directed && !watch$like$bipartite)
  ))
  found <- run_core(
    cpp_find_circles, circles, firsts[tried] - sum(!used), ends[tried] - sum(!used), lags[tried],
    task = "Searching for circles"
  )
  # Bonferroni's bound, over the circles of that size.
  log_p <- pmin(found$choices + stats::pnorm(-sqrt(2 * found$gain), log.p = TRUE), 0)
  spread <- function(values, none) replace(rep(none, length(ends)), tried, values)
  list(
    strength = spread(found$strength, 0), log_p = spread(log_p, 0),
    members = spread(found$members, list(NULL))
  )
}

# As a study of judge_latest(). When a circle began is left to latest_circles().
judge_circles <- function(watch, count) {
  circles <- watch$circles
  levels <- log(pmax(circles$strength, chance_strength))
  verdicts <- vapply(length(levels) - count + seq_len(count), function(end) {
    # A circle must not hide itself as it forms.
    earlier <- levels[seq_along(levels) <= end - lookback_periods & circles$strength > 0]
    if (length(earlier) < fewest_telling_periods) {
      return(c(z = 0, log_p = 0))
    }
    # Neighbouring periods share most of their comparisons.
    df <- (length(earlier) - 1) / 2 + model_periods
    z <- (levels[end] - mean(earlier)) / max(stats::sd(earlier), chance_spread)
    among <- stats::pt(z, df, lower.tail = FALSE, log.p = TRUE)
    c(z = z, log_p = max(circles$log_p[end], among - log(alike_views)))
  }, c(z = 0, log_p = 0))
  lapply(c(z = "z", log_p = "log_p"), function(name) {
    cbind(circles = rep(verdicts[name, ], each = lookback_periods))
  })
}

# As find_circles(), for each start that an alarm may be given, and with the members' labels.
latest_circles <- function(watch) {
  lags <- seq_len(lookback_periods)
  found <- find_circles(watch, rep(length(watch$window), lookback_periods), lags)
  labels <- joined_labels(watch$labels, watch$circles$nodes)
  found$members <- lapply(found$members, function(members) c(labels$from, labels$to)[members + 1])
  found
}
