#' Expected edge values
#'
#' The fitted value of the edge from node \eqn{i} to node \eqn{j} in layer \eqn{k} at time \eqn{t}
#' is \eqn{\hat x_{ik}^\top \hat y_{jt}}{x_ik' y_jt}: a probability for a binary network, and a mean
#' weight otherwise. For an undirected network it is the average of the two directions. It is `NA`
#' if either node is absent at that time: see `present` in [as_multiplex()].
#'
#' @param object A fit of [duase()], [uase()] or [ase()] to the adjacency matrices themselves.
#' @param newdata A data frame with columns `from`, `to`, `layer` and `time`, which hold labels.
#'   `layer` or `time` can be left out when the network has only one. A `Date` or `POSIXct` names
#'   the period that it falls in.
#' @param layer,time The labels of one slice. Either can be left out when the network has only one.
#' @param from,to The labels of the rows and columns wanted, by default all of them. The result is
#'   dense, so at most 100 million cells are returned.
#' @param clip A flag. A fit of low rank can give values below 0, or above 1 for a binary network.
#'   `TRUE` moves them to the nearest value that the network's edges could have as their mean.
#' @param ... Must be empty.
#' @return `predict()` returns a numeric vector with one value for each row of `newdata`.
#'   `fitted()` returns a matrix with senders in rows and receivers in columns.
#' @inherit sample_dmprdpg references
#' @seealso [embed_new()] for times, layers and nodes that the fit has not seen.
#' @examples
#' set.seed(1)
#' blocks <- array(c(0.5, 0.1, 0.1, 0.5), c(2, 2, 2, 3))
#' fit <- duase(sample_dmpsbm(60, blocks), d = 2)
#' predict(fit, data.frame(from = 1, to = 2:4, layer = 1, time = 3))
#' fitted(fit, layer = 1, time = 3, from = 1:2, to = 2:4)
#' @export
predict.duase_fit <- function(object, newdata, clip = FALSE, ...) {
  check_dots_empty(...)
  object <- check_plain_fit(check_fit(object), "predict()")
  if (missing(newdata) || !is.data.frame(newdata) || !all(c("from", "to") %in% names(newdata))) {
    abort("`newdata` must be a data frame with columns `from`, `to`, `layer` and `time`.")
  }
  network <- object$network
  from <- match_labels(newdata[["from"]], network$senders, "node", "newdata$from")
  to <- match_labels(newdata[["to"]], network$receivers, "node", "newdata$to")
  layer <- match_slices(newdata, axis_of(network, "layer"))
  time <- match_slices(newdata, axis_of(network, "time"))

  values <- fitted_cells(object, from, to, layer, time)
  if (check_flag(clip)) clip_to_edges(values, network) else values
}

# For cells that are given by their positions.
fitted_cells <- function(fit, from, to, layer, time) {
  if (length(from) == 0) {
    return(numeric())
  }
  values <- cell_products(fit, from, to, layer, time)
  if (!fit$network$directed) values <- (values + cell_products(fit, to, from, layer, time)) / 2
  values[!is_observed(fit$network, from, to, time)] <- NA
  values
}

# The dot product of the two positions of each cell.
cell_products <- function(fit, from, to, layer, time) {
  left <- stored_rows(fit, "left")
  right <- stored_rows(fit, "right")
  from <- find_rows(left, from, layer)
  to <- find_rows(right, to, time)
  total <- numeric(length(from))
  for (axis in seq_along(fit$values)) {
    total <- total + left$values[from, axis] * right$values[to, axis]
  }
  replace(total, is.na(from) | is.na(to), 0)
}

max_fitted_cells <- 1e8

#' @rdname predict.duase_fit
#' @export
fitted.duase_fit <- function(object, layer = NULL, time = NULL, from = NULL, to = NULL,
                             clip = FALSE, ...) {
  check_dots_empty(...)
  object <- check_plain_fit(check_fit(object), "fitted()")
  network <- object$network
  layer <- pick_slice(layer, axis_of(network, "layer"))
  time <- pick_slice(time, axis_of(network, "time"))
  from <- match_labels(from %||% network$senders, network$senders, "node", "from")
  to <- match_labels(to %||% network$receivers, network$receivers, "node", "to")
  if (prod(length(from), length(to)) > max_fitted_cells) {
    abort(
      "A slice of ", format_count(length(from)), " by ", format_count(length(to)), " is more than ",
      "the ", format_count(max_fitted_cells), " cells that fitted() returns. ",
      "Choose nodes with `from` and `to`, or use predict()."
    )
  }

  in_slice <- function(rows, slice) {
    function(nodes) row_coordinates(rows, find_rows(rows, nodes, slice))
  }
  left <- in_slice(stored_rows(object, "left"), layer)
  right <- in_slice(stored_rows(object, "right"), time)
  # A tuned BLAS rounds by the product's shape, so a cell would depend on which others were chosen.
  withr::local_options(matprod = "internal")
  values <- tcrossprod(left(from), right(to))
  if (!network$directed) values <- (values + tcrossprod(right(from), left(to))) / 2
  if (!is.null(network[["presence"]])) {
    values[!is_present(network, "from", from, time), ] <- NA
    values[, !is_present(network, "to", to, time)] <- NA
  }
  dimnames(values) <- list(network$senders[from], network$receivers[to])
  if (check_flag(clip)) clip_to_edges(values, network) else values
}

# As match_labels(), but the only layer or time need not be named.
match_slices <- function(newdata, axis) {
  labels <- axis$labels
  what <- axis$over
  if (is.null(newdata[[what]]) && length(labels) > 1) {
    abort("`newdata` needs a column `", what, "` with labels among ", quoted(labels), ".")
  }
  wanted <- newdata[[what]] %||% labels
  if (what == "time") wanted <- containing_times(wanted, axis)
  match_labels(wanted, labels, what, paste0("newdata$", what))
}

clip_to_edges <- function(values, network) {
  weights <- network$edges$weight
  if (is.null(weights)) {
    return(pmin(pmax(values, 0), 1))
  }
  if (min(weights) >= 0) pmax(values, 0) else values
}
