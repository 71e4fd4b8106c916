# One p-value for each change of a segmentation, against the hypothesis that the periods around it
# differ by noise alone. The scatter that the change removes, over the noise, is compared with an F
# distribution whose degrees of freedom are multiplied by the effective number of coordinates.
# The residuals' estimate of that number sees noise that nodes share, and the change's own sees a
# change that rests on a few heavy-tailed nodes. The smaller is used.
# Once any p-value is sure to exceed `give_up`, the dearer steps are skipped, and all that the
# result says is that one does.
change_p_values <- function(model, starts, series, give_up = 1) {
  contrasts <- model$contrasts(starts)
  # Two single periods borrow their noise, scaled up if they have more volume than the rest.
  volume <- (series$sizes[starts - 1]^2 + series$sizes[starts]^2) / (2 * series$typical_square)
  noise <- contrasts$noise * pmax(1, contrasts$borrowed * volume, na.rm = TRUE)
  ratio <- (contrasts$gain > series$rounding) * contrasts$gain / pmax(noise, series$rounding)
  as_burst <- burst_p_values(series, starts)
  limits <- ifelse(as_burst <= give_up, 1, give_up)
  p_values <- function(freedom, least = 0) {
    single <- stats::pf(ratio, freedom, freedom * contrasts$df, lower.tail = FALSE)
    pmin(allow_for_search(pmax(single, least), model$neighbour_correlations, limits), as_burst)
  }
  hopeless <- function(freedom) any(p_values(freedom) > give_up)

  coordinates <- prod(length(series$rows$nodes), ncol(series$rows$values))
  if (hopeless(coordinates) || hopeless(freedom <- pmin(model$freedom(starts), coordinates))) {
    return(rep(1, length(starts)))
  }
  own <- vapply(seq_along(starts), function(change) {
    weights <- replace(numeric(length(series$gaps)), !series$gaps, contrasts$weights(change))
    moves <- combine_slices(series, weights)
    squares <- (moves / max(abs(moves)))^2
    # Satterthwaite's degrees of freedom: a normal entry's fourth moment is 3 squared variances.
    c(coordinates = 3 * effective_count(squares), nodes = effective_count(rowSums(squares)))
  }, c(coordinates = 0, nodes = 0))
  # With long tails, each node that carries the excess over noise is taken to be no rarer than one
  # ordering of its own periods. Without noise there is no tail.
  carriers <- pmax(1, own["nodes", ] * pmax(1 - 1 / ratio, 0)^2)
  bounded <- series$long_tailed & noise > series$rounding
  p_values(pmin(freedom, own["coordinates", ]), bounded * exp(-carriers * contrasts$orderings))
}

# How many equal terms would be as concentrated as these.
effective_count <- function(terms) {
  max(1, sum(terms)^2 / sum(terms^2), na.rm = TRUE)
}

# The effective number of independent coordinates in noise with covariance S. In general that is
# tr(S)^2 / tr(S^2), which Wishart's moments give from the trace and the sum of squares of the
# residuals' Gram matrix. A change in a direction u where the noise is strong, as when volume
# fluctuates, has a longer tail, and gets tr(S) / u'Su. `along` is the residuals' scatter along u.
residual_freedom <- function(trace, squares, along, df) {
  if (df < 2) {
    return(rep(Inf, length(along)))
  }
  spread <- df * squares - trace^2
  overall <- if (spread > 0) ((df + 1) * trace^2 - 2 * squares) / spread else Inf
  pmax(1, pmin(overall, trace / along, na.rm = TRUE))
}

# A change was put at the best of many places. The number of tries that this amounts to is the
# expected number of separate runs of exceedances (Hunter's bound). Among several changes, the
# other end of its segment was searched for too, which multiplies the tries by the places.
allow_for_search <- function(single, correlations, give_up) {
  other_ends <- if (length(single) > 1) max(length(correlations), 1) else 1
  after <- function(tries) -expm1(tries * log1p(-single))
  if (any(after(other_ends) > give_up)) {
    return(after(other_ends))
  }
  # Sums of squares of contrasts with correlation r have correlation r^2.
  steps <- sqrt(pmax(1 - correlations^2, 0) / (1 + correlations^2))
  heights <- pmin(pmax(stats::qnorm(single, lower.tail = FALSE), 1), 40)
  runs <- vapply(heights, function(z) 1 + sum(2 * stats::pnorm(z * steps) - 1), 0)
  after(runs * other_ends)
}

# Whether periods two apart are farther from each other than neighbours are, away from `starts`.
# Noise and level shifts do not do that; drift does.
is_drifting <- function(squared, starts, rounding) {
  first <- seq_len(nrow(squared) - 2)
  first <- first[!(first + 1) %in% starts & !(first + 2) %in% starts]
  outer <- squared[cbind(first, first + 2)]
  inner <- (squared[cbind(first, first + 1)] + squared[cbind(first + 1, first + 2)]) / 2
  excess <- ifelse(outer + inner > rounding, (outer - inner) / (outer + inner), 0)
  count <- length(excess)
  count >= 3 && mean(excess) * sqrt(count) > stats::qt(0.95, count - 1) * stats::sd(excess)
}

# The fit of least penalised scatter among those whose changes are all significant.
# The whole path is searched, as an episode needs two changes before either pays.
best_significant <- function(model, series, penalty, level) {
  for (starts in model$path[order(model$scatter + penalty * seq_along(model$scatter))]) {
    if (length(starts) == 0 || all(change_p_values(model, starts, series, level) <= level)) {
      return(starts)
    }
  }
}

# Without drift a change need only be significant. With drift every cut is, so a change must also
# remove the median squared distance between two periods: Mallows' penalty, twice the variance,
# with drift counted as part of the variance.
choose_changes <- function(model, series, level) {
  starts <- best_significant(model, series, series$rounding, level)
  penalty <- max(stats::median(model$steady[lower.tri(model$steady)]), series$rounding)
  large <- model$path[[which.min(model$scatter + penalty * seq_along(model$scatter))]]
  # Many cuts would leave too few periods in a row to see drift in, so then only large ones count.
  few <- max(3, nrow(model$steady) / 5)
  drift <- is_drifting(model$steady, if (length(starts) <= few) starts else large, series$rounding)
  if (drift) starts <- best_significant(model, series, penalty, level)
  # Bursts can be large and yet not significant. Every best fit then cuts them out first,
  # which must not hide the changes that are.
  lone <- sum(diff(c(1, large, nrow(model$steady) + 1)) == 1)
  if (length(large) > length(starts) && max(lone, length(large) - lone) <= few) {
    # Among many cuts, one is more likely to pass by chance.
    strict <- if (length(large) > few) level / length(large) else level
    if (sum(change_p_values(model, large, series) <= strict) > length(starts)) starts <- large
  }
  list(starts = starts, drift = drift)
}
