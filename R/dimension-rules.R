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

# An empty diagonal shifts the eigenvalues of undirected noise, so that the negative ones reach
# further. In a long directed series it adds a value for each busy node. Those are mixed with any
# real dimensions that they outrank, so they are discounted only after the last of these.
with_empty_diagonal <- function(thresholds, values, diagonal, directed) {
  raised <- thresholds + pmax(0, -diagonal)
  ifelse(directed & seq_along(values) < max(0, which(values > raised)), thresholds, raised)
}

# Each step uncovers patterns that the diagonal of stronger ones hid. Three sufficed for a pattern
# that was a twentieth of the mean.
most_factoring_steps <- 6

# How many patterns, up to `most`, the leading dimensions hold between them. This is principal axis
# factoring of the short side's Gram matrix: its diagonal is taken as noise, less what the patterns
# that are found explain of it. What else the `thresholds` allow for is the unit of the rest.
count_patterns <- function(values, thresholds, own_noise, norms, most) {
  unit <- values[[1]]
  vectors <- norms$short_vectors[, seq_along(values), drop = FALSE]
  totals <- noise <- (norms$short_norms / unit)^2
  scales <- 1 / sqrt(pmax((thresholds / unit)^2 - (own_noise / unit)^2, 1e-20))
  squares <- (values / unit)^2
  for (step in seq_len(most_factoring_steps)) {
    shared <- eigen((diag(squares) - crossprod(vectors * sqrt(noise))) * tcrossprod(scales), TRUE)
    count <- sum(shared$values > 1)
    if (count == 0 || count >= most) break
    axes <- scales * shared$vectors[, seq_len(count), drop = FALSE]
    loadings <- vectors %*% (squares * axes) - noise * (vectors %*% axes)
    earlier <- noise
    noise <- pmax(totals - as.vector(loadings^2 %*% (1 / shared$values[seq_len(count)])), 0)
    if (max(scales^2 * crossprod(vectors^2, abs(noise - earlier))) < 0.01) break
  }
  min(count, most)
}

# The dimensions that stand out and are needed. One that is mostly the noise of its own rows may
# only repeat the pattern of another, and is needed only if there are patterns enough.
needed_dimensions <- function(values, thresholds, norms) {
  # An exact rank far below the size leaves no room for noise.
  rank <- sum(values > 0)
  if (rank < length(values) && 2 * rank <= length(norms$short_norms)) {
    return(seq_len(rank))
  }
  standing <- which(values > thresholds)
  own_noise <- matrix(norms$local, 2)[norms$short_side, ]
  count <- max(1, which((own_noise / values)[standing]^2 < 1 / 2))
  if (count < length(standing)) {
    seen <- seq_len(ncol(norms$short_vectors))
    patterns <- count_patterns(
      values[seen], thresholds[seen], own_noise[seen], norms, length(standing)
    )
    count <- max(count, patterns)
  }
  utils::head(standing, count)
}

# At least as many dimensions as are `needed`. A hub's noise can outrank those, so more are taken
# where that brings in more of them than of noise.
covering_count <- function(needed) {
  counts <- length(needed):max(0, needed)
  counts[which.max(2 * findInterval(counts, needed) - counts)]
}

# The "auto" rule. Returns `d`, the `reason` for it and whether it is `capped`.
automatic_dimension <- function(values, thresholds, norms, max_d) {
  if (anyNA(thresholds)) {
    found <- min(max(1L, successive_splits(values, elbow_split, 2)), sum(values > 0))
    reason <- "the second elbow of the singular values"
  } else {
    needed <- needed_dimensions(values, thresholds, norms)
    found <- covering_count(needed)
    standing <- max(sum(values > thresholds), length(needed))
    reason <- paste0(
      if (standing == 0) "none" else standing, " of the top ", counted(length(values), "value"),
      if (standing > 1) " stand" else " stands", " out from the noise",
      if (standing > length(needed)) paste(", repeating", counted(length(needed), "pattern")),
      if (found > length(needed)) ", and some noise outranks them"
    )
  }
  capped <- found > max_d
  if (capped) {
    reason <- paste0(
      "the cap of ", max_d, " ended the count, not the data; raise `max_d` in select_dimension()"
    )
  }
  list(d = as.integer(min(max(found, 1), max_d)), reason = reason, capped = capped)
}
