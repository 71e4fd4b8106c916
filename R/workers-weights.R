# What is known of the weights of a network, wherever its parts are.

# The least and the greatest weight, or NULL if there are no weights but ones.
weight_range <- function(network) {
  if (is_on_cluster(network)) {
    return(network$edges$weights)
  }
  weights <- network$edges$weight
  # range() would copy them.
  if (length(weights) > 0) c(min(weights), max(weights))
}

is_weighted <- function(network) {
  length(if (is_on_cluster(network)) network$edges$weights else network$edges$weight) > 0
}

# As quantile() of the absolute weights, exactly.
size_quantiles <- function(network, probabilities) {
  if (!is_weighted(network)) {
    return(rep(1, length(probabilities)))
  }
  at <- 1 + (count_cells(network) - 1) * probabilities
  ends <- matrix(ranked_sizes(network, c(floor(at), ceiling(at))), ncol = 2)
  ends[, 1] + (at - floor(at)) * (ends[, 2] - ends[, 1])
}

# The absolute weights that have these `ranks`, from the smallest.
ranked_sizes <- function(network, ranks) {
  if (!is_on_cluster(network)) {
    return(run_core(cpp_ranked_sizes, network, ranks, task = "Counting"))
  }
  # Each lies above its `lower` bound, and at or below its `upper` one. A sample of what is between
  # them leaves about a thousandth of it for the next round.
  lower <- rep(-Inf, length(ranks))
  upper <- rep(Inf, length(ranks))
  repeat {
    pivots <- sort(unique(unlist(over_parts(network, sizes_between, lower, upper))))
    if (length(pivots) == 0) {
      return(upper)
    }
    below <- findInterval(ranks - 1, sum_parts(network, count_sizes_up_to, pivots))
    lower <- pmax(lower, c(-Inf, pivots)[below + 1])
    upper <- pmin(upper, c(pivots, Inf)[below + 1])
  }
}

sizes_between <- function(part, lower, upper) {
  sizes <- abs(cell_weights(part))
  lapply(which(!duplicated(lower)), function(at) {
    evenly_spaced(sizes[sizes > lower[at] & sizes < upper[at]], 1000)
  })
}

count_sizes_up_to <- function(part, pivots) {
  bins <- findInterval(abs(cell_weights(part)), pivots, left.open = TRUE) + 1L
  cumsum(as.double(tabulate(bins, length(pivots))))
}
