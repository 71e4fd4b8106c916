#' Simulate a random dot product graph
#'
#' `sample_dmprdpg()` draws a dynamic multiplex random dot product graph. Node \eqn{i} has a
#' position \eqn{x_{ik}} as a sender in each layer \eqn{k}, and a position \eqn{y_{it}} as a
#' receiver at each time \eqn{t}. Edges are independent, with
#' \deqn{E A^{kt}_{ij} = x_{ik}^\top y_{jt}.}{E A[i, j, k, t] = x_ik' y_jt.}
#' `sample_rdpg()` is the case of one layer and one time.
#'
#' The draws are exact, and no n x n matrix is formed: nodes are sorted into classes of nearby
#' positions, cells are proposed by geometric skips under a bound for each pair of classes, and the
#' proposals are thinned. The result follows [set.seed()] and does not depend on `threads`.
#'
#' Coordinates may be negative, but a probability outside \[0, 1\] or a negative mean is an error
#' that names the pair. Every pair is checked when there are at most 25 million cells in all slices
#' together; beyond that, the pairs proposed and a few from each class are.
#'
#' A network that would not fit in the machine's memory is refused. `options(duase.memory_limit = )`
#' sets another limit, in bytes.
#'
#' @param left Positions as senders: a numeric n x d matrix for `sample_rdpg()`, an n x d x K array
#'   for `sample_dmprdpg()`. Its dimnames label the nodes and layers.
#' @param right Positions as receivers: an n x d matrix, or an n x d x T array whose dimnames label
#'   the nodes and times. Rows are matched to those of `left` by name, if both have names. Other
#'   nodes than those of `left` make the network bipartite.
#' @param directed `TRUE` or `FALSE`. An undirected network needs symmetric means.
#' @param loops `TRUE` or `FALSE`: whether a node can have an edge to itself.
#' @param family `"bernoulli"` for edges that are 0 or 1, or `"poisson"` for counts.
#' @param draws A whole number. Above 1, the result is the average of that many independent
#'   networks.
#' @inheritParams duase
#' @return A network, of class `duase_network`, that remembers its [true_positions()].
#' @references Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding of
#'   dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}
#' @seealso [sample_dmpsbm()] for block models.
#' @examples
#' set.seed(1)
#' positions <- matrix(runif(200, 0.1, 0.6), 100, 2)
#' sample_rdpg(positions, directed = FALSE)
#'
#' # Two layers and three times.
#' left <- array(runif(400, 0.1, 0.6), c(100, 2, 2))
#' right <- array(runif(600, 0.1, 0.6), c(100, 2, 3))
#' sample_dmprdpg(left, right, family = "poisson")
#' @export
sample_dmprdpg <- function(left, right, directed = TRUE, loops = FALSE,
                           family = c("bernoulli", "poisson"), draws = 1,
                           threads = getOption("duase.threads")) {
  local_threads(threads)
  options <- sampling_options(directed, loops, family, draws)
  left <- check_array(left, 3, "nodes x d x layers array")
  right <- check_array(right, 3, "nodes x d x times array")
  if (ncol(left) != ncol(right)) {
    abort(
      "`left` has ", counted(ncol(left), "column"), " and `right` has ", ncol(right),
      ". Give both the same number of dimensions."
    )
  }
  labels <- position_labels(left, right)
  if (is.null(labels$receivers) && !is.null(rownames(right))) {
    right <- right[match(labels$senders, rownames(right)), , , drop = FALSE]
  }
  if (!directed) check_symmetric_means(left, right, labels)
  edges <- draw_edges(cpp_sample_dot_product, left, right, options = options, labels = labels)
  simulated_network(edges, labels, options, list(left = left, right = right, labels = labels))
}

#' @rdname sample_dmprdpg
#' @export
sample_rdpg <- function(left, right = left, directed = TRUE, loops = FALSE,
                        family = c("bernoulli", "poisson"), draws = 1,
                        threads = getOption("duase.threads")) {
  local_threads(threads)
  shape <- "nodes x d matrix; sample_dmprdpg() takes arrays"
  sample_dmprdpg(
    check_array(left, 2, shape), check_array(right, 2, shape),
    directed = directed, loops = loops, family = family, draws = draws
  )
}

position_labels <- function(left, right) {
  check_shape(c(nrow(left), nrow(right), dim(left)[3], dim(right)[3]))
  same_size <- nrow(left) == nrow(right)
  names_of <- function(x, other) rownames(x) %||% if (same_size) rownames(other)
  senders <- labels_or_default(names_of(left, right), nrow(left), "node", "left")
  receivers <- labels_or_default(names_of(right, left), nrow(right), "node", "right")
  list(
    senders = senders,
    receivers = if (!identical(senders, receivers) && !setequal(senders, receivers)) receivers,
    layers = labels_or_default(dimnames(left)[[3]], dim(left)[3], "layer", "left"),
    times = labels_or_default(dimnames(right)[[3]], dim(right)[3], "time", "right")
  )
}

# X Y' is symmetric when it and its transpose agree on a vector in general position.
check_symmetric_means <- function(left, right, labels) {
  if (!is.null(labels$receivers)) {
    abort("An undirected network needs the same nodes in `left` and `right`.")
  }
  n <- nrow(left)
  probe <- sin(seq_len(n))
  for (time in seq_along(labels$times)) {
    y <- matrix(right[, , time], n)
    for (layer in seq_along(labels$layers)) {
      x <- matrix(left[, , layer], n)
      gap <- x %*% crossprod(y, probe) - y %*% crossprod(x, probe)
      if (max(abs(gap)) > 1e-8 * max(abs(x)) * max(abs(y)) * sqrt(n)) {
        refuse_asymmetry("`left` and `right` give", labels, layer, time)
      }
    }
  }
}

refuse_asymmetry <- function(cause, labels, layer, time) {
  abort(
    cause, " means that are not symmetric in ",
    slice_name(labels$layers[layer], labels$times[time]),
    ". Make them symmetric, or use `directed = TRUE`."
  )
}
