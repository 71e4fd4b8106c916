# Classical multidimensional scaling of `count` points. The `members` alone fix the axes; every
# point is then placed on them by Gower's formula, which gives the members their usual coordinates.
# `times(x)` multiplies by the points x members matrix of squared distances, which may be too large
# to copy.
classical_scaling <- function(times, count, members, dimensions) {
  coordinates <- matrix(0, count, dimensions)
  means <- times(rep(1 / length(members), length(members)))[members]
  unit <- max(means)
  if (unit == 0) {
    return(coordinates)
  }
  centred <- function(x) x - mean(x)
  gram <- function(x) centred(times(centred(x))[members]) / (-2 * unit)
  axes <- leading_eigenpairs(gram, length(members), min(dimensions, length(members)))
  for (axis in which(axes$values > 4 * rounding_share^2 * length(members))) {
    vector <- centred(axes$vectors[, axis])
    divisor <- 2 * sqrt(unit * axes$values[axis])
    coordinates[, axis] <- (sum(means * vector) - times(vector)) / divisor
  }
  coordinates
}

# Of the symmetric matrix with `size` rows by which `gram(x)` multiplies.
leading_eigenpairs <- function(gram, size, count) {
  if (size <= 100) {
    all <- eigen(apply(diag(size), 2, gram), symmetric = TRUE)
    kept <- seq_len(count)
    return(list(values = all$values[kept], vectors = all$vectors[, kept, drop = FALSE]))
  }
  # One at a time, as Lanczos can skip a repeated eigenvalue, which any cyclic series has. Adding
  # the identity keeps the solver's relative tolerance within reach when nothing is left to find.
  pairs <- list(values = numeric(), vectors = matrix(0, size, 0))
  for (index in seq_len(count)) {
    start <- sin(index * seq_len(size)^2)
    deflated <- function(x, args) {
      x + gram(x) - pairs$vectors %*% (pairs$values * crossprod(pairs$vectors, x))
    }
    top <- RSpectra::eigs_sym(deflated, 1, "LA", n = size, opts = list(initvec = start))
    if (top$nconv < 1) abort("The scaling of the distances did not converge.")
    pairs$values <- c(pairs$values, top$values - 1)
    pairs$vectors <- cbind(pairs$vectors, top$vectors)
  }
  pairs
}

# An axis has no sign of its own. The first member that is clearly off centre is made negative.
orient_axes <- function(coordinates, members) {
  signs <- vapply(seq_len(ncol(coordinates)), function(column) {
    axis <- coordinates[members, column]
    if (axis[which.max(abs(axis) > 1e-6 * max(abs(axis)))] > 0) -1 else 1
  }, 0)
  scale_columns(coordinates, signs)
}

scale_columns <- function(x, factors) {
  x * rep(factors, each = nrow(x))
}

# The slices that shape a mirror: those that are not gaps, if there are any.
shaping_slices <- function(gaps) {
  which(!gaps | all(gaps))
}

# classical_scaling() of a `dist`.
scale_distances <- function(distances, members, dimensions) {
  count <- attr(distances, "Size")
  unit <- max(distances, .Machine$double.xmin)
  times <- function(x) {
    x <- replace(numeric(count), members, x)
    run_core(cpp_times_squared_distances, distances, unit, x, threads = 1)
  }
  orient_axes(unit * classical_scaling(times, count, members, dimensions), members)
}
