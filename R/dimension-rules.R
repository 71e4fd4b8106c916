# Rules that read a number of dimensions off singular values, largest first.

# The first `count` answers of a rule, each found to the right of the one before.
successive_splits <- function(values, split, count = 4) {
  found <- integer()
  start <- 0L
  while (length(found) < count && length(values) - start >= 2) {
    start <- start + split(values[(start + 1):length(values)])
    found <- c(found, start)
  }
  found
}

# Zhu and Ghodsi's profile likelihood is highest at the split that leaves the least within-group
# sum of squares, and so the most between the groups.
elbow_split <- function(values) {
  count <- length(values)
  sizes <- seq_len(count - 1)
  centred <- (values - mean(values)) / max(values[1], .Machine$double.xmin)
  which.max(cumsum(centred)[sizes]^2 / (sizes * (count - sizes)))
}

gap_split <- function(values) {
  which.max(-diff(values))
}

# The smallest d whose next value noise could explain, or NA. `edges[d + 1]` is the edge after d.
noise_edge_dimension <- function(values, edges) {
  which(values[-1] <= edges[seq_along(values)][-1])[1]
}

# The largest value of noise exceeds its limit by 1.26 TW / m^(2/3) in the term that this
# multiplies, for m rows and a Tracy-Widom variable TW. That is 0.1 in one run in a hundred at
# m = 125. Below that size a dimension's own share of the residuals is the greater margin.
noise_margin <- 1.1

# What each singular value must exceed to count. Independent noise whose rows and columns have
# sums of squares R and C reaches sqrt(R) + sqrt(C), and the two rows of `roots` hold those for the
# place where each dimension lies. If cells are carried over with probability `persistence`, the
# columns' noise is correlated over `times`. The term in C then grows with the largest eigenvalue of
# that correlation, and the cross term with the root mean square of them all.
noise_thresholds <- function(roots, persistence, times) {
  unit <- max(roots, .Machine$double.xmin)
  rows <- roots[1, ] / unit
  columns <- roots[2, ] / unit
  cross <- 2 * rows * columns * sqrt(mean_row_sum(persistence^2, times))
  unit * sqrt(rows^2 + columns^2 * mean_row_sum(persistence, times) + noise_margin * cross)
}

# Of the matrix whose entries are `ratio` to the power of their distance from the diagonal.
mean_row_sum <- function(ratio, size) {
  lags <- seq_len(size - 1)
  1 + 2 * sum((1 - lags / size) * ratio^lags)
}

# The "auto" rule. A hub's noise can outrank a real dimension, so the count runs to the last value
# that stands out, not to the first that fails. Returns `d`, its `reason`, and if `capped`.
automatic_dimension <- function(values, thresholds, max_d) {
  if (anyNA(thresholds)) {
    found <- min(max(1L, successive_splits(values, elbow_split, 2)), sum(values > 0))
    reason <- "the second elbow of the singular values"
  } else {
    found <- max(0L, which(values > thresholds))
    reason <- if (found == 0) {
      paste0("none of the top ", counted(length(values), "value"), " stands out from the noise")
    } else {
      "the last dimension that stands out from the noise of its own nodes"
    }
  }
  capped <- found > max_d
  if (capped) {
    reason <- paste0(
      "the cap of ", max_d, " ended the count, not the data; raise `max_d` in select_dimension()"
    )
  }
  list(d = as.integer(min(max(found, 1), max_d)), reason = reason, capped = capped)
}
