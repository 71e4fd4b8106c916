#' Simulate networks from a fit
#'
#' Draws networks with independent edges whose means are the dot products of the fitted positions,
#' \eqn{\hat x_{ik}^\top \hat y_{jt}}{x_ik' y_jt}, clipped to \[0, 1\], or at 0 for counts. If the
#' fitted network is undirected, so are these, and an edge's mean is the average of the fitted means
#' in its two directions. Nodes are present when they were in the fitted network.
#'
#' @param object A fit from [duase()], [ase()] or [uase()], of the adjacency matrices themselves.
#' @param nsim The number of networks, a whole number.
#' @param seed `NULL` to continue R's random stream, or a number for [set.seed()], in which case
#'   the stream is left as it was.
#' @param family `"bernoulli"` or `"poisson"`. `NULL` takes the first if the fitted network's edges
#'   are 0 or 1, and the second if they are counts.
#' @param loops `TRUE` or `FALSE`. `NULL` allows loops if the fitted network has any.
#' @inheritParams sample_dmprdpg
#' @param ... Unused.
#' @return A list of `nsim` networks, with the labels and node table of the fitted one. Their
#'   [true_positions()] are the fit's positions. The list has the `seed` attribute that
#'   [stats::simulate()] describes.
#' @inherit sample_dmprdpg references
#' @examples
#' set.seed(1)
#' fit <- duase(sample_dmpsbm(100, array(c(0.5, 0.1, 0.1, 0.4), c(2, 2, 1, 3))), d = 2)
#'
#' # How much the singular values vary under the fitted model.
#' sapply(simulate(fit, nsim = 5), singular_values, k = 2)
#' @importFrom stats simulate
#' @export
simulate.duase_fit <- function(object, nsim = 1, seed = NULL, family = NULL, loops = NULL,
                               draws = 1, threads = getOption("duase.threads"), ...) {
  local_threads(threads)
  check_dots_empty(...)
  nsim <- check_count(nsim)
  object <- check_plain_fit(check_fit(object), "simulate()")
  network <- check_network(object$network)
  options <- sampling_options(
    network$directed, loops %||% has_loops(network),
    family %||% natural_family(network), draws,
    clip = TRUE
  )
  labels <- network[c("senders", "layers", "times", if (network$bipartite) "receivers")]
  truth <- list(
    left = drawn_positions(object, "left"), right = drawn_positions(object, "right"),
    labels = labels
  )
  check_memory(nsim * 8 * length(network$edges$from), paste("A list of", counted(nsim, "network")))
  if (!is.null(seed)) withr::local_seed(check_count(seed, min = -.Machine$integer.max))
  state <- if (is.null(seed)) random_state() else structure(seed, kind = as.list(RNGkind()))

  draw <- function(left, right) {
    draw_edges(cpp_sample_dot_product, left, right, options = options, labels = labels)
  }
  networks <- lapply(seq_len(nsim), function(index) {
    edges <- if (network$directed) draw(truth$left, truth$right) else draw_symmetrised(truth, draw)
    simulated <- simulated_network(edges, labels, options, truth)
    kept <- c("partial", "calendar", "transform", "node_data")
    simulated[kept] <- network[kept]
    if (!options$loops) simulated$loops <- network[["loops"]]
    without_absent_edges(simulated, network)
  })
  structure(networks, seed = state)
}

# An absent node is at the origin here.
drawn_positions <- function(fit, side) {
  rows <- stored_rows(fit, side)
  rows$present <- NULL
  rows_as_array(rows, "The array of positions to draw from")
}

# `simulated` with the presence of `network`, and none of the edges that this rules out.
without_absent_edges <- function(simulated, network) {
  if (is.null(network[["presence"]])) {
    return(simulated)
  }
  simulated$presence <- network$presence
  events <- network_events(simulated)
  time <- rep.int(events$time$codes, diff(simulated$edges$offsets))
  observed <- is_observed(network, events$from$codes, events$to$codes, time)
  events$weight <- cell_weights(simulated) * observed
  simulated$edges <- rebuild_network(simulated, events)$edges
  simulated
}

# R has no random state until something is drawn.
random_state <- function() {
  if (!exists(".Random.seed", globalenv(), inherits = FALSE)) stats::runif(1)
  get(".Random.seed", globalenv(), inherits = FALSE)
}

natural_family <- function(network) {
  if (!has_whole_weights(network)) {
    abort(
      "The fitted network's edges are neither 0 or 1 nor counts. Choose `family`, and `draws` if ",
      "they are averages."
    )
  }
  if (is_binary(network)) "bernoulli" else "poisson"
}

# (X Y' + Y X') / 2 is the product of [X Y] / 2 and [Y X], which differ in every slice.
draw_symmetrised <- function(truth, draw) {
  size <- c(nrow(truth$left), 2 * ncol(truth$left), 1)
  slices <- expand.grid(layer = seq_len(dim(truth$left)[3]), time = seq_len(dim(truth$right)[3]))
  parts <- Map(function(layer, time) {
    x <- truth$left[, , layer]
    y <- truth$right[, , time]
    draw(array(c(x, y) / 2, size), array(c(y, x), size))
  }, slices$layer, slices$time)
  bind_edges(parts)
}
