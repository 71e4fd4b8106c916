# The share of the significance level that goes to the differences which the mean slice hides.
hidden_share <- 0.02

# Any directions give a valid test, and those of noise are slow to converge.
direction_tolerance <- 1e-3

# Each projection is a list of `statistic`, `df`, `p_value` and `d`.
moment_test <- function(network, over, d) {
  network$edges["weight"] <- list(compress_weights(network$edges$weight))
  cells <- run_core(cpp_index_cells, network, over == "time", task = "Sorting")
  on.exit(cpp_free_cells(cells))
  shared <- shared_projection(network, cells, over, d)
  hidden <- hidden_projection(network, cells, over, shared$d)
  shared$p_value <- shared$p_value / (1 - hidden_share)
  hidden$p_value <- hidden$p_value / hidden_share
  best <- if (isTRUE(hidden$p_value < min(shared$p_value, 1, na.rm = TRUE))) hidden else shared
  list(
    statistic = c("X-squared" = best$statistic), parameter = c(df = best$df),
    p.value = min(best$p_value, 1), d = shared$d
  )
}

# A few huge weights would decide Q alone, and no chi-squared distribution would then fit it.
compress_weights <- function(weights) {
  if (length(weights) == 0) {
    return(weights)
  }
  knee <- stats::quantile(abs(weights), 0.75, names = FALSE, type = 1)
  weights <- weights / knee
  large <- which(abs(weights) > 1)
  replace(weights, large, sign(weights[large]) * (1 + log(abs(weights[large]))))
}

# Shuffling cells among the slices leaves their mean alone, and so its directions and its d.
shared_projection <- function(network, cells, over, d) {
  edges <- run_core(cpp_mean_of_groups, cells, task = "Averaging")
  if (length(edges$from) == 0) {
    return(list(statistic = NA_real_, df = NA_real_, p_value = NA_real_, d = d %||% 1L))
  }
  pooled <- if (over == "time") {
    new_network(edges, network$receivers, "mean", network$layers, receivers = network$senders)
  } else {
    new_network(edges, network$senders, "mean", network$times, receivers = network$receivers)
  }
  fit <- quiet_fit(pooled, d, tol = direction_tolerance)
  projection_test(cells, fit$right, fit$values, network$directed, held_out = FALSE)
}

# Opposite patterns cancel in the mean. Directions that show them are learnt from half of the nodes
# and tested on the rest.
hidden_projection <- function(network, cells, over, d) {
  training <- network
  training$edges <- run_core(cpp_training_half, network, over == "time")
  training$directed <- TRUE
  if (length(training$edges$from) == 0) {
    return(list(p_value = NA_real_))
  }
  fit <- quiet_fit(training, d + 2, tol = direction_tolerance)
  anchors <- if (over == "time") fit$left else fit$right
  projection_test(cells, anchors, fit$values, network$directed, held_out = TRUE)
}

# Refers Q to a chi-squared distribution, moved and scaled to Q's mean and variance.
projection_test <- function(cells, anchors, values, directed, held_out) {
  d <- length(values)
  moments <- run_core(
    cpp_shuffle_moments, cells, anchors, inverse_values(values), directed, held_out,
    task = "Testing"
  )
  if (moments$variance <= 0) {
    p_value <- if (moments$statistic == 0) 1 else NA_real_
    return(list(statistic = 0 * p_value, df = NA_real_, p_value = p_value, d = d))
  }
  deviation <- sqrt(moments$variance)
  skewness <- max(2 * deviation / moments$mean, moments$third_bound / deviation^3)
  df <- 8 / skewness^2
  statistic <- max(0, df + sqrt(2 * df) * (moments$statistic - moments$mean) / deviation)
  p_value <- stats::pchisq(statistic, df, lower.tail = FALSE)
  list(statistic = statistic, df = df, p_value = p_value, d = d)
}
