# The one model of how a network's series move when nothing changes; ?change_points explains it.
#
# * learn_movement() fits it to the views of R/period-series.R.
# * scan_movement() scores every possible change against it, given some `changes`.
# * judge_scan() (R/movement-scores.R) turns scores into p-values.
#
# `changes` is a list of the periods `at` which they start, and their `kind`.

no_changes <- list(at = integer(), kind = character())

# A change is expected to touch this share of a view's series. The scores hardly depend on it.
touched_share <- 0.25
# Past this log likelihood ratio, a z of 4, one series among many counts by its logarithm: a rare
# node's few edges are not normal.
ratio_knee <- 8
# A series counts by this power of its variance. With 0, thousands of quiet nodes drown the known
# events of news networks, and with 1 a few hubs are all that is seen.
variance_power <- 0.75
# Edges that persist less than this are taken not to: the estimate's error is about half as large.
least_persistence <- 0.15
# A trend bends by about this share of its rise, as steady growth to three times the start does.
trend_bend <- 0.14
# So many stretches of a series give about 100 pairs, and their overlap to within 15%.
overlap_stretches <- 15
# Fewer periods than this cannot show how a series moves.
fewest_telling_periods <- 8

# The ways in which a series may move, as `Motion` in src/series/whitener.h describes them, with
# the `prior` count of each. They are spaced so that neighbours are hard to tell apart.
ordinary_motions <- function(span) {
  walks <- 8^-(floor(log(max(span^2 / 5, 1), 8)):0)
  motions <- rbind(
    cbind(0, 0, 1, c(0, 2, 100), c(3, 0.5, 0.5)),
    cbind(c(0.3, 0.5, 0.7, 0.87), 1, 0, 0, 0.5),
    cbind(c(0.7, 0.7, 0.9), c(0.2, 0.8, 0.2), 1, 0, 0.5),
    cbind(0.6, 1, 0, 100, 0.5),
    cbind(1, walks, 1, 0, 1.5 / length(walks)),
    cbind(1, 1, 0, c(0, span^2), 0.5)
  )
  colnames(motions) <- c("persistence", "wander", "noise", "trend", "prior")
  motions
}

# `axis` is from axis_of(), for the periods of the `views`. `season` is as in change_points(), and
# `sloped` makes a straight line part of every series. `changes` are those that are already known.
learn_movement <- function(views, axis, season = NULL, sloped = FALSE, changes = no_changes) {
  movement <- list(
    views = lapply(views, function(view) {
      c(view, list(weights = rep(1, length(view$floors)), overlap = 1))
    }),
    motions = ordinary_motions(diff(range(axis$places))),
    seasons = if (is.numeric(season)) season, persistence = 0
  )
  movement <- on_axis(movement, axis, sloped = sloped)
  while (is.null(season) && !is.null(found <- find_season(movement, changes))) {
    movement$seasons <- c(movement$seasons, found)
  }
  design <- movement_design(movement, changes)
  if (!is.null(views$partners)) {
    movement$persistence <- edge_persistence(qr.resid(qr(design), views$partners$values))
  }
  movement$views <- lapply(movement$views, function(view) {
    learn_noise(weigh_series(view, design), movement, changes)
  })
  movement
}

# Sets the `axis` of a movement, and the effects that follow from it: those that are `known`, and
# the `trends`. They are in the units of the `usual` axis.
on_axis <- function(movement, axis, usual = axis, sloped = FALSE) {
  exposure <- function(axis) pmax(axis$exposure, .Machine$double.eps)
  strain <- log(exposure(axis) / stats::median(exposure(usual)))
  ramp <- (axis$places - usual$places[1]) / diff(range(usual$places))
  # Tamed weights and 0/1 edges are not proportional to exposure, so its effect is estimated.
  known <- cbind(outer(strain, if (any(strain != 0)) 0:2 else 0, "^"), if (sloped) axis$places)
  trends <- cbind(ramp, trend_bend * (2 * ramp - 1)^2)
  replace(movement, c("axis", "known", "trends"), list(axis, known, trends))
}

# Adds the series' `weights`, from what the `design` leaves of them, and their series_counts().
weigh_series <- function(view, design) {
  factors <- qr(design)
  explained <- crossprod(qr.Q(factors)[, seq_len(factors$rank), drop = FALSE], view$values)
  weights <- (pmax(view$squares - colSums(explained^2), 0) + view$floors)^variance_power
  view$weights <- weights / sum(weights)
  counts <- series_counts(sum(view$weights^2), sum(view$weights^3), view$overlap)
  view[names(counts)] <- counts
  view
}

# From the sums of the `squares` and `cubes` of weights that add up to 1: the `count` of independent
# series that they amount to, and the `tail_count` of equal series whose sum would be as skewed.
series_counts <- function(squares, cubes, overlap) {
  lapply(list(count = 1 / (overlap * squares), tail_count = squares^3 / cubes^2 / overlap), pmax, 1)
}

# Periods two apart differ by 1 + rho times as much as neighbours do. Medians ignore changes.
edge_persistence <- function(values) {
  if (nrow(values) < fewest_telling_periods) {
    return(0)
  }
  distance <- function(lag) stats::median(rowSums(diff(values, lag)^2))
  persistence <- distance(2) / distance(1) - 1
  if (isTRUE(persistence > least_persistence)) min(persistence, 0.9) else 0
}

# Adds the `overlap`, the factor by which correlations among a view's series raise the variance of
# its score, and corrects its `variances`.
learn_noise <- function(view, movement, changes) {
  if (length(view$weights) == 1) {
    return(view)
  }
  white <- whiten_view(view, movement, changes)
  errors <- scale_columns(white[-1, , drop = FALSE], sqrt(view$weights))
  # Series can drift together and yet have separate noise, which shows only over stretches of time.
  stretches <- rowsum(errors, ceiling(overlap_stretches * seq_len(nrow(errors)) / nrow(errors)))
  # A few dozen periods are enough.
  some <- errors[evenly_spaced(seq_len(nrow(errors)), 64), , drop = FALSE]
  overlaps <- c(mean_square_cosine(some), mean_square_cosine(stretches)) / sum(view$weights^2)
  view$overlap <- max(1, overlaps, na.rm = TRUE)
  if (ncol(white) >= 10) view$variances <- refit_variances(view$variances, white, movement, changes)
  view
}

# The products of two periods' errors have the variance of the sum of w w' rho^2 over all pairs of
# series.
mean_square_cosine <- function(errors) {
  products <- tcrossprod(errors)
  squares <- (products[lower.tri(products)] - mean(products[lower.tri(products)]))^2
  # The few periods of a change are alike, which says nothing of the rest.
  mean(pmin(squares, stats::quantile(squares, 0.98, names = FALSE))) / mean(diag(products))^2
}

# Noise follows volume and season, though not quite as that of Poisson counts does.
refit_variances <- function(variances, white, movement, changes) {
  # Periods that share an effect with few others keep only a part of their noise.
  left <- 1 - stats::hat(movement_design(movement, changes) / sqrt(variances), FALSE)
  excess <- log(pmax(rowMeans(white^2) / pmax(left, rounding_share), .Machine$double.eps))
  excess[left < rounding_share] <- stats::median(excess)
  # An event must not set the noise of its own period.
  excess <- pmin(pmax(excess - stats::median(excess), -1), 1)
  line <- stats::lm.fit(cbind(1, log(variances), season_design(movement)), excess)
  explained <- line$fitted.values - mean(excess)
  by_chance <- (line$rank - 1) * sum(line$residuals^2) / line$df.residual
  # James and Stein's shrinkage, tripled so that chance alone seldom moves the variances.
  trust <- max(0, 1 - 3 * by_chance / sum(explained^2), na.rm = TRUE)
  variances <- variances * exp(trust * explained)
  variances / stats::median(variances)
}

# The effects whose sizes are estimated in every series.
movement_design <- function(movement, changes) {
  places <- movement$axis$places
  # Edges that persist take time to follow a shift, so it may settle by any amount. Its first
  # period may also hold only a part of it.
  settling <- if (movement$persistence > 0) changes$at[changes$kind == "shift"]
  cbind(
    movement$known, season_design(movement), change_design(changes, places),
    vapply(settling, function(at) movement$persistence^periods_since(at, places), places),
    outer(seq_along(places), as.integer(settling), "==")
  )
}

change_design <- function(changes, places) {
  vapply(seq_along(changes$at), function(index) {
    since <- periods_since(changes$at[index], places)
    switch(changes$kind[index],
      event = as.double(seq_along(places) == changes$at[index]),
      shift = as.double(since > 0),
      kink = since
    )
  }, places)
}

periods_since <- function(at, places) {
  pmax(places - places[at - 1], 0)
}

# The same traces for every period at once, as `Signature` in src/series/whitener.h describes them.
change_signature <- function(kind, movement) {
  lapse <- c(1, diff(movement$axis$places))
  left <- movement$persistence^lapse
  signature <- switch(kind,
    event = list(start = 1, carry = 0, push = 0),
    shift = list(start = 1, carry = 1, push = 0),
    gradual = list(start = 1 - left, carry = left, push = 1 - left),
    kink = list(start = lapse, carry = 1, push = lapse)
  )
  lapply(signature, rep_len, length(lapse))
}

# Calls C++ that takes a view, its periods and the motions.
run_motions <- function(cpp_function, view, movement, design, ...) {
  periods <- list(
    places = movement$axis$places, variances = view$variances, trends = movement$trends,
    design = design, jumps = as.double(view$jumps)
  )
  knee <- if (length(view$weights) > 1) movement$knee %||% ratio_knee else Inf
  model <- list(motions = movement$motions, touched = touched_share, knee = knee)
  run_core(cpp_function, view, periods, model, ..., task = "Scanning the series")
}

# Each series' one-step errors, in standard deviations. They are cut at 4, so that what is learnt
# from them does not rest on a change.
whiten_view <- function(view, movement, changes) {
  white <- run_motions(cpp_whiten_series, view, movement, movement_design(movement, changes))
  pmin(pmax(white, -4), 4)
}

# For each view, a list of
# * `scores`: periods x `kinds`, near chi-squared with `mean_score * count` degrees of freedom;
# * `count` and `tail_count`, as in series_counts();
# * which scores are `too_thin` to be judged, as they rest on one period of a few edges;
# * the `freedom` that the design leaves; and the `shares` of the motions.
scan_movement <- function(movement, changes, kinds) {
  design <- movement_design(movement, changes)
  signatures <- lapply(kinds, change_signature, movement)
  lapply(movement$views, function(view) {
    view <- weigh_series(view, design)
    together <- rep(1L, length(view$weights))
    scan <- run_motions(cpp_scan_series, view, movement, design, signatures, together)
    scan$scores <- matrix(view$count * scan$scores, nrow(design), dimnames = list(NULL, kinds))
    scan$too_thin <- rests_on(view$is_thin %||% logical(nrow(design)), kinds)
    c(scan, view[c("count", "tail_count")])
  })
}

# Periods x `kinds`: whether a change rests on one of the `marked` periods alone.
rests_on <- function(marked, kinds) {
  count <- length(marked)
  at_ends <- replace(logical(count), c(2, count), marked[c(1, count)])
  vapply(kinds, function(kind) if (kind == "event") marked else at_ends, marked)
}

# What the series of each `owner` ("node" or "layer") add to the scores of one `kind`: a periods x
# owners matrix, or NULL if no series has one.
score_parts <- function(movement, changes, kind, owner) {
  design <- movement_design(movement, changes)
  signature <- list(change_signature(kind, movement))
  parts <- lapply(unname(movement$views), function(view) {
    if (all(is.na(view[[owner]]))) {
      return(NULL)
    }
    view <- weigh_series(view, design)
    scan <- run_motions(cpp_scan_series, view, movement, design, signature, seq_along(view$weights))
    excess <- t(matrix(scan$scores, nrow(design))) - mean_score * view$weights
    `rownames<-`(excess * sqrt(view$count), view[[owner]])[!is.na(view[[owner]]), , drop = FALSE]
  })
  parts <- do.call(rbind, parts)
  if (!is.null(parts)) t(rowsum(parts, rownames(parts)))
}
