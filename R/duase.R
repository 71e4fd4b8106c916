#' Embed a network
#'
#' `duase()` gives each node a position as a sender in every layer, and as a receiver at every
#' time, by doubly unfolded adjacency spectral embedding. `ase()` is the case of one graph, and
#' `uase()` that of one layer.
#'
#' The adjacency matrix of layer \eqn{k} at time \eqn{t} is block \eqn{(k, t)} of the
#' \eqn{nK \times nT} unfolding \eqn{A}. With its rank-\eqn{d} singular value decomposition
#' \eqn{A \approx U D V'}, the left positions are \eqn{U D^{1/2}} and the right positions
#' \eqn{V D^{1/2}}. Slices of one fit share their coordinates and need no alignment.
#'
#' @section Absent nodes:
#' If the network says who is `present` (see [as_multiplex()]), the cells of an absent node are
#' unobserved. They are filled from an alternating least squares fit to the other cells, and \eqn{A}
#' is the filled matrix, which is never formed. Where the senders of a time say little about some
#' direction, a receiver stays near its usual position in it. The sweeps stop when one moves the fit
#' by less than `sqrt(tol)` of its size, and a note says if 200 were not enough. This costs from
#' three to some tens of times as much as a fit with everyone present.
#'
#' Fewer cells say less: in simulations with nodes that join in waves, row errors grew as one over
#' the root of the share of node-times that were present (`inst/bench/waves-study.R`).
#'
#' An absent node's position is `NA`. The other unfoldings, `laplacian`, `augment`, [vcov()] and
#' [embed_new()] refuse absent nodes.
#'
#' @section Accuracy:
#' Every residual, \eqn{\|Av - su\|} and \eqn{\|A'u - sv\|}, is at most `tol` times the largest
#' singular value, or the call fails. Repeated singular values are all found. A value below
#' \eqn{10^{-11}} times the largest is 0, and so are its coordinates.
#'
#' In each dimension the left coordinate of largest size is positive; of several that are equal
#' to four digits, the first. R's random state is neither read nor moved.
#'
#' The processor's widest vector instructions are chosen at run time, so results can differ
#' between machines, within `tol`. Setting the environment variable `DUASE_VECTOR_WIDTH` to 2 before
#' R starts selects the portable code.
#'
#' @param x A network, or anything that [as_multiplex()] takes with its defaults.
#' @param d The number of dimensions, a whole number up to 1,000. `NULL` chooses it as
#'   [select_dimension()] does.
#' @param laplacian `TRUE` or `FALSE`. Whether to embed the regularised Laplacian
#'   \eqn{A_{rc} / \sqrt{(a_r + \bar a)(b_c + \bar b)}}, where \eqn{a} and \eqn{b} are the row and
#'   column sums of the unfolding. It keeps busy nodes from taking over the leading dimensions.
#' @param unfolding A string. `"double"` is DUASE. `"long"` stacks all \eqn{KT} slices above each
#'   other, which gives left positions for every slice and one set of right positions; `"wide"`
#'   puts them side by side, which gives the reverse.
#' @param tol A number from 1e-12 to 0.1: the residual allowed, against the largest singular value.
#' @param threads A whole number of threads. `NULL` uses [parallelly::availableCores()]. The result
#'   does not depend on it.
#' @param augment `TRUE` or `FALSE`. Whether to add \eqn{(out_i + in_i) / (2(n - 1))} to the
#'   diagonal of each slice, from the node's total weights there. It lessens the bias of an empty
#'   diagonal in small graphs.
#' @param ... Passed to `duase()`.
#' @return A `duase_fit`, a list with
#' * `left`: the \eqn{n \times d \times K} array of positions as a sender, by layer;
#' * `right`: the \eqn{n \times d \times T} array of positions as a receiver, by time;
#' * `values`: the \eqn{d} singular values, largest first;
#' * `signature`: for one undirected graph, how many of the eigenvalues are positive and negative;
#' * `network`: the network that was embedded;
#' * `selection`: how `d` was chosen, if it was not given.
#'
#' Only the positions of nodes with an edge in a slice are stored, in `rows`. `left` and `right` are
#' made each time that they are asked for, and [positions()] makes any part of them.
#' @references Baum, M., Sanna Passino, F. and Gandy, A. (2024). Doubly unfolded adjacency spectral
#'   embedding of dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}
#' @seealso [iso_mirror()] and [change_points()] for what to do with a fit.
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' fit <- duase(as_multiplex(events, by = "month"))
#' fit
#' head(as.data.frame(fit))
#' @export
duase <- function(x, d = NULL, laplacian = FALSE, unfolding = "double", tol = 1e-8,
                  threads = getOption("duase.threads"), augment = FALSE) {
  local_threads(threads)
  unfolding <- check_choice(unfolding, c("double", "long", "wide"))
  settings <- embedding_settings("duase", unfolding, laplacian, augment, tol)
  embed_network(as_multiplex(x), d, settings)
}

#' @rdname duase
#' @export
ase <- function(x, d = NULL, ...) {
  network <- as_multiplex(x)
  slices <- length(network$layers) * length(network$times)
  if (slices > 1) {
    abort(
      "ase() embeds one graph, and `x` has ", counted(slices, "slice"),
      ". Use duase(), or pick one with subset()."
    )
  }
  duase(network, d, ...)
}

#' @rdname duase
#' @export
uase <- function(x, d = NULL, ...) {
  network <- as_multiplex(x)
  if (length(network$layers) > 1) {
    abort(
      "uase() embeds one layer, and `x` has ", length(network$layers),
      ". Use duase(), or make one with subset() or merge_layers()."
    )
  }
  duase(network, d, ...)
}
