#' Embed new times, layers or nodes without refitting
#'
#' Places new data in the coordinates of an existing fit. With \eqn{D} the singular values, the
#' receivers' positions at a time whose layers are stacked in \eqn{A} are
#' \eqn{A^\top \hat X D^{-1}}{A' X / D}, and the senders' positions in a layer whose times lie side
#' by side in \eqn{A} are \eqn{A \hat Y D^{-1}}{A Y / D}. For the data that were fitted, these are
#' the fitted positions. New data come out shrunken along weak dimensions, whose directions follow
#' the noise of the fitted data.
#'
#' What is placed depends on what `x` shares with the fit, matched by label:
#' * **New times:** `x` has the fit's layers, and `right` is returned.
#' * **New layers:** `x` has the fit's times, and `left` is returned.
#' * **New nodes:** they get a row in either. When `x` has both the fit's layers and its times, both
#'   are returned. A node is placed by its edges in `x` with the fit's nodes; edges between two new
#'   nodes are not used.
#'
#' @param fit A fit of [duase()], [uase()] or [ase()] to the adjacency matrices themselves.
#' @param x A network, or anything that [as_multiplex()] takes. Its events are treated as the fitted
#'   network's were: grouped into the same kind of period, on the same clock, without loops if it
#'   was built so, and given the same `transform` unless they have it already.
#'   A data frame is read as undirected or bipartite when
#'   the fitted network is.
#' @param absent What it means when a node, layer or time of the fit is not in `x`: that it has no
#'   edges (`"empty"`), as in an event log, or that it was `"unobserved"`. Positions are then least
#'   squares fits to the observed cells, and unobserved nodes are `NA`.
#' @return A list of class `duase_positions` with `left` (nodes x d x layers of `x`) and `right`
#'   (nodes x d x times of `x`), one of which may be `NULL`. Rows are the fit's nodes and then the
#'   new ones. [as.data.frame()] and [plot()] work as they do for a fit.
#' @references Levin, Roosta, Mahoney and Priebe (2018). Out-of-sample extension of graph adjacency
#'   spectral embedding. *Proceedings of Machine Learning Research* 80, 2975-2984.
#' @examples
#' set.seed(1)
#' blocks <- array(c(0.5, 0.1, 0.1, 0.5), c(2, 2, 2, 4))
#' network <- sample_dmpsbm(60, blocks)
#' fit <- duase(subset(network, times = 1:3), d = 2)
#' latest <- embed_new(fit, subset(network, times = 4))
#' latest
#' head(latest$right[, , "4"])
#' @export
embed_new <- function(fit, x, absent = "empty") {
  fit <- check_plain_fit(check_fit(fit), "embed_new()")
  absent <- check_choice(absent, c("empty", "unobserved"))
  old <- fit$network
  refuse_presence(old, "embed_new()")
  new <- as_network_like(x, old)
  refuse_presence(new, "embed_new()")
  sides <- placeable_sides(new, old, absent)
  place <- function(unfolding, anchors, partners, strata, old_nodes, nodes, slices) {
    all_nodes <- union(old_nodes, nodes)
    # The product, its scaled copy, the copy in the array's order, and the array.
    check_memory(32 * prod(lengths(list(all_nodes, fit$values, slices))), "Placing all of `x`")
    rows <- project_onto(unfolding, anchors, partners, strata, fit$values, absent)
    positions <- array(
      if (absent == "empty") 0 else NA_real_, c(length(all_nodes), ncol(rows), length(slices)),
      list(all_nodes, NULL, slices)
    )
    positions[match(nodes, all_nodes), , ] <- unstack_slices(rows, nodes, slices)
    positions
  }
  unfolding <- unfold(new)
  left <- if (sides[["left"]]) {
    place(
      unfolding, stored_rows(fit, "right"), new$receivers, new$times, old$senders, new$senders,
      new$layers
    )
  }
  right <- if (sides[["right"]]) {
    place(
      Matrix::t(unfolding), stored_rows(fit, "left"), new$senders, new$layers, old$receivers,
      new$receivers, new$times
    )
  }
  structure(list(left = left, right = right), class = c("duase_positions", "duase_result"))
}

# Receivers are placed against the fit's layers, and senders against its times.
placeable_sides <- function(new, old, absent) {
  among <- c(left = all(new$times %in% old$times), right = all(new$layers %in% old$layers))
  same <- among & c(setequal(new$times, old$times), setequal(new$layers, old$layers))
  if (any(same)) {
    return(same)
  }
  if (!any(among)) {
    abort(
      "`x` must keep to the fit's layers or to its times, but has both new layers (",
      quoted(setdiff(new$layers, old$layers)), ") and new times (",
      quoted(setdiff(new$times, old$times)), ")."
    )
  }
  if (absent == "empty") {
    if (all(among)) {
      abort(
        "`x` has only some of the fit's layers and some of its times. ",
        "Give all of one or the other, or use `absent = \"unobserved\"`."
      )
    }
    shared <- if (among[["left"]]) "times" else "layers"
    inform(
      "`x` lacks ", quoted(setdiff(old[[shared]], new[[shared]])), ", taken to have no edges. ",
      "Use `absent = \"unobserved\"` if that is not so."
    )
  }
  among
}

# Regresses each row of `unfolding`, whose columns are partners within strata, on the anchors.
project_onto <- function(unfolding, anchors, partners, strata, values, absent) {
  known <- match(partners, anchors$nodes)
  if (all(is.na(known))) {
    abort(
      "`x` shares no node with the fit on the side that places it. It has ", quoted(partners),
      ", and the fit has ", quoted(anchors$nodes), "."
    )
  }
  anchors <- keep_row_slices(anchors, match(strata, anchors$slices))
  columns <- match(anchors$node, known) + length(partners) * (row_slices(anchors) - 1)
  design <- anchors$values[!is.na(columns), , drop = FALSE]
  products <- as.matrix(unfolding[, columns[!is.na(columns)], drop = FALSE] %*% design)
  if (absent == "empty") {
    return(sweep(products, 2, inverse_values(values), "*"))
  }
  gram <- eigen(crossprod(design), symmetric = TRUE)
  products %*% gram$vectors %*% (inverse_values(gram$values) * t(gram$vectors))
}
