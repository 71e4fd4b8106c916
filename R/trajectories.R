#' Trajectories, mode by mode
#'
#' Splits the way a network changes into modes, and draws one curve for each. A mirror shows the
#' largest movement only; here a trend and a cycle that involve different nodes get a curve each.
#'
#' The construction is our own, inspired by the abstract of Ezoe and Hisano's paper, and should not
#' be taken for their method. With \eqn{UDV'} the fit's decomposition, the positions on the other
#' side are made isotropic, \eqn{\tilde X = \sqrt{nK} U}, which leaves
#' \eqn{\tilde Y = VD / \sqrt{nK}}. For two times, let \eqn{M_{ts}} be the mean over nodes of
#' \eqn{gg'}, where \eqn{g} is a node's move in \eqn{\tilde Y}. Its trace is the mean squared change
#' in the expected edge values, the square of the trace distance. The modes \eqn{q} are the
#' eigenvectors of the sum of \eqn{M_{ts}} over all pairs, and the squared mode distances
#' \eqn{q' M_{ts} q} add up to that trace. Each curve is the one-dimensional classical scaling of
#' one mode's distances. Gaps shape neither the modes nor the curves.
#'
#' @inheritParams slice_distances
#' @return A list of class `duase_trajectories`:
#'   * `curves`: a slices x modes matrix.
#'   * `share`: each mode's share of the summed squared trace distances, largest first.
#'   * `modes`: the d x d matrix whose columns are the modes.
#'   * `nodes`: a nodes x modes matrix, each node's share of each mode's squared distances.
#'   * `distances`: the trace distances, and `mode_distances`: a list with those of each mode.
#'   * `gaps`, a logical vector, and `over`.
#'
#'   `as.data.frame()` has the columns `time` or `layer`, `mode`, `value`, `share` and `gap`. The
#'   plot shows the `top` modes, 4 by default.
#' @references Ezoe and Hisano (2026). Multiscale Euclidean network trajectories: second-moment
#'   geometry, attribution, and change points. \doi{10.48550/arXiv.2605.04589}
#' @examples
#' # A simulated network in which one group grows steadily and the other has a cycle.
#' set.seed(1)
#' graphs <- lapply(1:12, function(t) {
#'   blocks <- diag(c(0.3 + 0.04 * t, 0.5 + 0.1 * sin(t)))
#'   matrix(rbinom(6400, 1, kronecker(blocks, matrix(1, 40, 40))), 80)
#' })
#' paths <- trajectories(duase(graphs, d = 2))
#' paths
#' plot(paths)
#' @export
trajectories <- function(fit, over = "time", normalise = FALSE,
                         threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_fit(fit)
  series <- slice_series(fit, over, normalise)
  note_lone_slice(fit, series$over)
  basis <- isotropic_basis(fit, series$over)
  members <- shaping_slices(series$gaps)
  # The sum over pairs of slices is proportional to the sum of deviations from their mean.
  deviations <- function(cpp_function, ...) {
    run_core(cpp_function, series$rows, series$scales, members, ..., task = "Finding modes")
  }

  spread <- eigen(basis %*% deviations(cpp_deviation_scatter) %*% basis, symmetric = TRUE)
  names <- paste0("mode", seq_along(spread$values))
  modes <- orient_axes(spread$vectors, seq_along(names))
  axes <- basis %*% modes
  by_mode <- matrix(compare_pairs(series, "each_column", axes), ncol = length(names))
  distances <- new_distances(sqrt(rowSums(by_mode^2)), series, "trace")
  mode_distances <- lapply(seq_along(names), function(mode) {
    new_distances(by_mode[, mode], series, "trace")
  })
  nodes <- deviations(cpp_deviation_squares, axes)
  curves <- do.call(cbind, lapply(mode_distances, scale_distances, members, 1))
  proportion <- function(x) if (sum(x) > 0) x / sum(x) else x
  structure(
    list(
      curves = structure(curves, dimnames = list(series$labels, names)),
      share = stats::setNames(proportion(colSums(nodes)), names),
      modes = structure(modes, dimnames = list(NULL, names)),
      nodes = array(
        apply(nodes, 2, proportion), dim(nodes), list(series$rows$nodes, names)
      ),
      distances = distances, mode_distances = stats::setNames(mode_distances, names),
      gaps = !seq_along(series$labels) %in% members, over = series$over, axis = series$axis
    ),
    class = c("duase_trajectories", "duase_result")
  )
}

#' @export
as.data.frame.duase_trajectories <- function(x, ...) {
  check_table_dots(...)
  mode <- as.vector(col(x$curves))
  table <- data.frame(
    slice = rownames(x$curves), mode = mode, value = as.vector(x$curves),
    share = unname(x$share)[mode], gap = x$gaps
  )
  names(table)[1] <- x$over
  table
}
