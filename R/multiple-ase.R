#' Multiple adjacency spectral embedding
#'
#' Finds one subspace for all slices of a network, and describes each slice by a small matrix of
#' scores: \eqn{A_a \approx U R_a V'}. \eqn{U} holds the \eqn{d} leading left singular vectors of
#' the matrix that binds each slice's own \eqn{d} leading left singular vectors side by side.
#' \eqn{V} is found likewise from the right ones, and equals \eqn{U} if the network is undirected.
#' The scores are \eqn{R_a = U' A_a V}.
#'
#' @inheritParams duase
#' @param d The number of dimensions, a whole number. `NULL` chooses it for the wide unfolding, by
#'   the default rule of [select_dimension()].
#' @return A fit, as from [duase()], with `basis`, a list of \eqn{U} (`left`) and \eqn{V} (`right`),
#'   and `scores`, a \eqn{d \times d \times m} array for the \eqn{m} slices. Its `left` is \eqn{U}
#'   and its `right` holds \eqn{V R_a'} for each slice, so that distances between slices are
#'   distances between scores. `values` are those of the bound left vectors. Analyses over time
#'   accept it if the network has one layer, and those over layers if it has one time.
#' @references Arroyo, J., Athreya, A., Cape, J., Chen, G., Priebe, C. E. and Vogelstein, J. T.
#'   (2021). Inference for multiple heterogeneous networks with a common invariant subspace.
#'   *Journal of Machine Learning Research*, 22(142), 1-49.
#' @examples
#' set.seed(1)
#' network <- sample_dmpsbm(60, array(0.1 + diag(0.5, 2), c(2, 2, 1, 4)), directed = FALSE)
#' multiple_ase(network, d = 2)$scores
#' @export
multiple_ase <- function(x, d = NULL, tol = 1e-8, threads = getOption("duase.threads"),
                         augment = FALSE) {
  local_threads(threads)
  settings <- embedding_settings("mase", "wide", augment = augment, tol = tol)
  network <- check_network(as_multiplex(x))
  check_maskable(network, settings)
  selection <- if (is.null(d)) inspect_values(network, settings)
  occupied <- which(cells_per_slice(network) > 0)
  # The core refuses a slice with no edges.
  if (length(occupied) == 0) occupied <- 1
  places <- arrayInd(occupied, dim(network)[3:4])
  graphs <- Map(function(layer, time) keep_slices(network, layer, time), places[, 1], places[, 2])
  d <- check_dimensions(d %||% selection$d, keep_slices(network, 1, 1), settings, arg = "d")
  labels <- side_labels(network, "wide")
  receivers <- which(tabulate(network$edges$to, length(network$receivers)) > 0 | augment)
  check_memory(16 * d * prod(length(receivers), length(occupied)), "This embedding")

  own <- lapply(graphs, function(graph) {
    lapply(singular_vectors(graph, d, settings)[c("left", "right")], vectors_as_cells)
  })
  common <- function(side, nodes) common_subspace(lapply(own, `[[`, side), nodes, d, tol)
  left <- common("left", network$senders)
  right <- if (network$directed || network$bipartite) common("right", network$receivers) else left

  scores <- array(0, c(d, d, length(labels[[2]][[3]])), list(NULL, NULL, labels[[2]][[3]]))
  scores[, , occupied] <- vapply(graphs, function(graph) {
    as.vector(crossprod(left$vectors, as.matrix(snapshot(graph) %*% right$vectors)))
  }, numeric(d^2))
  # V R' has a row for every node that receives anywhere, in every slice that has an edge.
  by_slice <- vapply(seq_len(d), function(axis) {
    right$vectors[receivers, , drop = FALSE] %*% matrix(scores[axis, , occupied], d)
  }, numeric(length(receivers) * length(occupied)))
  dim(by_slice) <- c(length(by_slice) / d, d)
  offsets <- length(receivers) * cumsum(c(0, cells_per_slice(network) > 0))
  fit <- new_fit(
    array_as_rows(array(left$vectors, c(dim(left$vectors), 1))),
    list(offsets = offsets, node = rep(receivers, length(occupied)), values = by_slice),
    left$values, network, settings,
    selection = selection
  )
  fit$basis <- list(left = left$vectors, right = right$vectors)
  fit$scores <- scores
  fit
}

# U and V as stored rows. The vectors of zero values are zero.
singular_vectors <- function(network, d, settings) {
  parts <- decompose_network(network, settings, d, d)
  for (side in c("left", "right")) {
    parts[[side]]$values <- scale_columns(parts[[side]]$values, sqrt(inverse_values(parts$values)))
  }
  parts
}

# The edges of a graph from dimensions to nodes.
vectors_as_cells <- function(rows) {
  cells <- which(rows$values != 0, arr.ind = TRUE, useNames = FALSE)
  list(from = cells[, 2], to = rows$node[cells[, 1]], weight = rows$values[cells])
}

# Each slice's vectors are a layer of a bipartite network, whose right vectors are the subspace.
common_subspace <- function(cells, nodes, d, tol) {
  counts <- vapply(cells, function(slice) length(slice$from), numeric(1))
  edges <- c(list(offsets = cumsum(c(0, counts))), data.table::rbindlist(cells))
  bound <- new_network(
    edges, default_labels(d), default_labels(length(cells)), "1",
    receivers = nodes
  )
  subspace <- singular_vectors(bound, d, embedding_settings(tol = tol))
  vectors <- matrix(0, length(nodes), d, dimnames = list(nodes, NULL))
  vectors[subspace$right$node, ] <- subspace$right$values
  list(values = subspace$values, vectors = vectors)
}
