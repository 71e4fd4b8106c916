#' The positions of some nodes and slices
#'
#' A fit stores a position only where a node has an edge; everywhere else the node is at the origin.
#' `positions()` makes the array of the nodes and slices that you ask for. `fit$left` and
#' `fit$right` make the whole arrays, anew each time, and are refused if they would not fit in
#' memory.
#'
#' @param fit A fit, as [duase()] returns.
#' @param over `"time"` for positions as receivers, or `"layer"` for positions as senders. A fit
#'   with positions for every layer and time, such as [omnibus()] gives, must have only one of the
#'   other kind.
#' @param nodes A vector of node labels. The default is all nodes.
#' @param at A vector of labels of times, or of layers. The default is all. Dates and longer
#'   periods work as in [movers()].
#' @return A nodes x d x slices array, with dimnames. A node is `NA` where it is absent: see
#'   `present` in [as_multiplex()].
#' @seealso [as.data.frame.duase_fit()] for a table, and [vcov.duase_fit()] for the uncertainty.
#' @examples
#' set.seed(1)
#' fit <- duase(sample_dmpsbm(50, array(0.1 + diag(0.5, 2), c(2, 2, 2, 3))), d = 2)
#' positions(fit, nodes = 1:3, at = 2)
#' positions(fit, over = "layer", nodes = 7)
#' @export
positions <- function(fit, over = "time", nodes = NULL, at = NULL) {
  fit <- check_fit(fit)
  over <- check_choice(over, c("time", "layer"))
  rows <- slice_rows(fit, over)
  rows_as_array(
    rows, "The array of positions for these `nodes` and `at`",
    chosen_labels(nodes, rows$nodes, "node"), chosen_slices(at, axis_of(fit$network, over), "at")
  )
}

# To the user, `left` and `right` are fields like the others.

is_side_name <- function(name) {
  rlang::is_string(name, c("left", "right"))
}

#' @export
`[[.duase_fit` <- function(x, i, ...) {
  if (!is_side_name(i)) {
    return(.subset2(x, i, ...))
  }
  what <- paste0("`fit$", i, "`, of which positions() gives any part,")
  rows_as_array(stored_rows(check_fit(x, "fit"), i), what)
}

#' @export
`$.duase_fit` <- function(x, name) {
  if (name == "left" || name == "right") x[[name]] else .subset2(x, name, exact = FALSE)
}

# Groups have fields that are made on use too, and both pick them through `[[`.
#' @export
`[.duase_fit` <- `[.duase_clusters`

#' @export
`[[<-.duase_fit` <- function(x, i, value) {
  if (!is_side_name(i)) {
    return(NextMethod())
  }
  x <- upgrade_fit(x)
  x$rows[[i]] <- fitted_rows(value, x, i)
  x
}

#' @export
`$<-.duase_fit` <- function(x, name, value) { # nolint: object_name_linter.
  x[[name]] <- value
  x
}
