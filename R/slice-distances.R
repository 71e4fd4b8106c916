#' Distances between times or layers
#'
#' Compares the positions of all nodes between every two times, or every two layers, of one fit.
#' The slices of a fit share their coordinates, so no alignment is needed.
#'
#' With \eqn{\Delta} the \eqn{n \times d} difference between the positions of two slices, the
#' norms are:
#'
#' * `"spectral"`: the largest singular value of \eqn{\Delta}, over \eqn{\sqrt n}. This is the
#'   change along its strongest direction, and the least affected by noise.
#' * `"frobenius"`: \eqn{\|\Delta\|_F / \sqrt n}, the root mean square move of a node.
#' * `"two_to_infinity"`: the longest row of \eqn{\Delta}, the largest move of any node.
#' * `"trace"`: the root mean square change in the expected edge values. It is the Frobenius
#'   distance after the isotropic normalisation of [trajectories()].
#'
#' If the network has absent nodes (see `present` in [as_multiplex()]), two slices are compared on
#' the \eqn{n} nodes that are present in both, or by their mean positions if there are none.
#'
#' Noise keeps even identically distributed slices apart. `debias = TRUE` subtracts
#' \eqn{S_t + S_s} from \eqn{\Delta'\Delta / n} before taking the norm, where \eqn{S_t} is the mean
#' over nodes of the covariances that [vcov()] estimates, and truncates the result at zero. It
#' removes nearly all of that floor in dimensions that stand clear of the noise, and about half in
#' those that do not.
#'
#' @param fit A fit, as [duase()] returns, with at most 10,000 slices to compare.
#' @param over `"time"` or `"layer"`: which slices to compare.
#' @param norm `"spectral"`, `"frobenius"`, `"two_to_infinity"` or `"trace"`.
#' @param normalise `TRUE` scales each slice's positions to a root mean square length of 1, to
#'   compare pattern and not volume. An empty slice stays at zero.
#' @param debias `TRUE` removes the noise floor. Not for the `"two_to_infinity"` norm.
#' @inheritParams duase
#' @return A [dist][stats::dist] labelled by time or layer, of class `duase_distances`.
#'   `as.data.frame()` gives one row for each pair, with columns `first`, `second` and `distance`,
#'   and the plot is a heat map, in which runs of slices are averaged if there are over 400.
#' @references Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding
#'   of dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}
#' @seealso [iso_mirror()] draws these distances as a curve.
#' @examples
#' # A simulated network that is denser at the last two of five times.
#' set.seed(1)
#' graphs <- lapply(c(0.2, 0.2, 0.2, 0.4, 0.4), function(p) matrix(rbinom(2500, 1, p), 50))
#' fit <- duase(graphs, d = 1)
#' slice_distances(fit)
#' slice_distances(fit, normalise = TRUE)
#' plot(slice_distances(fit, norm = "frobenius"))
#' @export
slice_distances <- function(fit, over = "time", norm = "spectral", normalise = FALSE,
                            debias = FALSE, threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_fit(fit)
  series <- slice_series(fit, over, normalise)
  norm <- check_choice(norm, c("spectral", "frobenius", "two_to_infinity", "trace"))
  basis <- if (norm == "trace") isotropic_basis(fit, series$over)
  noise <- if (check_flag(debias)) noise_floors(fit, series, norm, basis)
  note_lone_slice(fit, series$over)
  series_distances(series, norm, basis, noise)
}

# Distances take memory, and a mirror takes time, in the square of the number of slices.
max_slices <- 10000L

series_distances <- function(series, norm, basis = NULL, noise = NULL) {
  values <- compare_pairs(series, if (norm == "trace") "frobenius" else norm, basis, noise)
  new_distances(values, series, norm)
}

# The `norm` "each_column" gives the Frobenius distances of each column of `basis` in turn.
compare_pairs <- function(series, norm, basis, noise = NULL) {
  count <- length(series$labels)
  if (count > max_slices) {
    abort(
      "The fit has ", counted(count, series$over), ", and at most ", format_count(max_slices),
      " can be compared. Use a longer `by` in as_multiplex(), or subset() the network."
    )
  }
  sets <- if (norm == "each_column") ncol(basis) else 1
  check_memory(8 * sets * choose(count, 2), paste("Comparing", counted(count, series$over)))
  run_core(
    cpp_slice_distances, series$rows, norm, series$scales, as.double(basis), as.double(noise),
    task = "Comparing slices"
  )
}

new_distances <- function(values, series, norm) {
  structure(
    values,
    Size = length(series$labels), Labels = series$labels, Diag = FALSE, Upper = FALSE,
    method = norm, over = series$over, gaps = series$gaps, normalised = series$normalised,
    axis = series$axis, class = c("duase_distances", "duase_result", "dist")
  )
}

# With X = U D^(1/2) on the other side, Y D^(1/2) / sqrt(rows of X) pairs with an isotropic X.
isotropic_basis <- function(fit, over) {
  check_plain_fit(fit, "The trace norm", allowed = c("laplacian", "augment"))
  anchors <- unfolded_size(fit$network, "double")[[if (over == "time") 1 else 2]]
  diag(sqrt(fit$values / anchors), length(fit$values))
}

# Each slice's mean covariance, in the coordinates in which the slices are compared.
noise_floors <- function(fit, series, norm, basis) {
  if (norm == "two_to_infinity") {
    abort("`debias = TRUE` needs the \"spectral\", \"frobenius\" or \"trace\" norm.")
  }
  covariances <- mean_covariances(fit, series$over)
  stretch <- if (is.null(basis)) rep(1, nrow(covariances)) else diag(basis)
  covariances * outer(outer(stretch, stretch), series$scales^2)
}

# as.matrix() on a `dist` builds several index matrices of the same size.
square_distances <- function(distances) {
  run_core(cpp_square_distances, distances, attr(distances, "Size"), threads = 1)
}

#' @export
as.data.frame.duase_distances <- function(x, ...) {
  check_table_dots(...)
  labels <- attr(x, "Labels")
  firsts <- seq_len(length(labels) - 1)
  data.frame(
    first = rep(labels[firsts], rev(firsts)),
    second = labels[sequence(rev(firsts), from = firsts + 1)],
    distance = as.vector(x)
  )
}
