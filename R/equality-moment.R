# How the significance level is shared. The pattern sees every kind of difference, if more faintly,
# and so has most of it.
level_shares <- c(pattern = 0.78, volume = 0.2, hidden = 0.02)

# Any directions give a valid test, and those of noise are slow to converge.
direction_tolerance <- 1e-3

# A direction this small, against the largest, is the solver's rounding.
direction_rounding <- 1e-8

# Under the null each slice's means are in proportion to its `exposure`.
moment_test <- function(network, over, d, exposure) {
  # Compressed weights would not be in proportion to exposure.
  weights <- standard_weights(network, compress = all(exposure == exposure[[1]]))
  network$edges["weight"] <- list(weights)
  volume <- moment_p_value(volume_moments(network, over, exposure))
  cells <- run_core(cpp_index_cells, network, over == "time", task = "Sorting")
  on.exit(cpp_free_cells(cells))
  project <- function(fit, side, held_out) {
    run_core(
      cpp_pattern_moments, cells, exposure, directions_of(fit, side), network$directed, held_out,
      task = "Testing"
    )
  }

  pattern <- hidden <- untestable
  shared <- mean_slice_fit(network, cells, over, d)
  if (!is.null(shared)) {
    d <- length(shared$values)
    moments <- project(shared, "right", held_out = FALSE)
    pattern <- moment_p_value(moments)
    if (moments$mean == 0) pattern[c("statistic", "p.value")] <- list(c("X-squared" = 0), 1)
  }
  d <- d %||% 1L
  training <- training_fit(network, over, d + 2)
  if (!is.null(training)) {
    side <- if (over == "time") "left" else "right"
    hidden <- moment_p_value(project(training, side, held_out = TRUE))
  }
  c(strongest_test(list(pattern, volume, hidden), level_shares), list(d = d))
}

# A few huge weights would decide Q alone, and hide what the many others show.
standard_weights <- function(network, compress) {
  weights <- network$edges$weight
  if (length(weights) == 0) {
    return(weights)
  }
  weights <- weights / ranked_sizes(network, ceiling(0.75 * length(weights)))
  large <- if (compress) which(abs(weights) > 1)
  replace(weights, large, sign(weights[large]) * (1 + log(abs(weights[large]))))
}

volume_moments <- function(network, over, exposure) {
  run_core(cpp_volume_moments, network, over == "time", exposure, task = "Testing")
}

# Shuffling cells among the slices leaves their mean alone, and so its directions and its d.
mean_slice_fit <- function(network, cells, over, d) {
  edges <- run_core(cpp_mean_of_groups, cells, task = "Averaging")
  if (length(edges$from) == 0) {
    return(NULL)
  }
  pooled <- if (over == "time") {
    new_network(edges, network$receivers, "mean", network$layers, receivers = network$senders)
  } else {
    new_network(edges, network$senders, "mean", network$times, receivers = network$receivers)
  }
  quiet_fit(pooled, d, tol = direction_tolerance)
}

# Opposite patterns cancel in the mean. Directions that show them are learnt from half of the nodes
# and tested on the rest.
training_fit <- function(network, over, d) {
  network$edges <- run_core(cpp_training_half, network, over == "time")
  network$directed <- TRUE
  if (length(network$edges$from) > 0) quiet_fit(network, d, tol = direction_tolerance)
}

# The rows of the singular vectors, so that every dimension counts alike. Those of hubs are cut to
# the mean length.
directions_of <- function(fit, side) {
  rows <- stored_rows(fit, side)
  inverses <- inverse_values(fit$values)
  sizes <- sqrt(drop(rows$values^2 %*% inverses))
  kept <- sizes > direction_rounding * max(sizes)
  rows$values <- rows$values * tcrossprod(kept / pmax(sizes, mean(sizes[kept])), sqrt(inverses))
  rows
}

untestable <- list(
  statistic = c("X-squared" = NA_real_), parameter = c(df = NA_real_), p.value = NA_real_
)

# Edges that persist act as fewer, larger edges. An estimate below 1 is taken for chance.
variance_inflation <- function(moments) {
  if (moments$variance > 0) max(1, moments$seen_variance / moments$variance) else 1
}

# Refers Q to a chi-squared distribution, moved and scaled to Q's mean and variance.
moment_p_value <- function(moments) {
  if (moments$variance <= 0) {
    return(untestable)
  }
  inflation <- variance_inflation(moments)
  deviation <- sqrt(inflation * moments$variance)
  skewness <- max(2 * deviation / moments$mean, inflation^2 * moments$third_bound / deviation^3)
  df <- 8 / skewness^2
  statistic <- max(0, df + sqrt(2 * df) * moments$excess / deviation)
  list(
    statistic = c("X-squared" = statistic), parameter = c(df = df),
    p.value = stats::pchisq(statistic, df, lower.tail = FALSE)
  )
}
