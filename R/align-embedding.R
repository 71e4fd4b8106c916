#' Carry one embedding onto another
#'
#' A network fixes the dot products of its positions, and not the positions themselves.
#' `align_embedding()` finds the rotation or reflection \eqn{W} that minimises
#' \deqn{\|X W - X_0\|^2 + \|Y W - Y_0\|^2,}{|X W - X0|^2 + |Y W - Y0|^2,}
#' over the left and right positions together (orthogonal Procrustes). The slices of one fit need no
#' alignment with each other.
#'
#' A node that is absent from a slice of either end is left out there, and is `NA` in the result.
#'
#' Raw positions, such as [true_positions()], are first *balanced*: replaced by \eqn{U S^{1/2}} and
#' \eqn{V S^{1/2}} from the singular value decomposition \eqn{U S V^\top} of their own
#' \eqn{X Y^\top}, which is the form that a fit estimates. No rotation could undo a stretch of
#' \eqn{X} that is matched by a shrinking of \eqn{Y}. If the fit on the other end has fewer
#' dimensions, the leading ones are kept.
#'
#' Nodes, layers and times are matched by label, and those that both ends share determine \eqn{W}.
#' Rows without names are matched in order. Of two ends with different dimensions, the narrower is
#' padded with zeros.
#'
#' @param x What to move: a fit, a numeric nodes x d matrix, or raw positions, which are a list of
#'   `left` and `right` arrays or a simulated network.
#' @param target Where to move it, in any of the same forms. A matrix is compared with the left
#'   positions of the other end, which must then have one layer.
#' @inheritParams sample_dmprdpg
#' @return For a matrix `x`, the matrix \eqn{X W}, with the attributes `transform`, `error` and
#'   `max_error`. Otherwise a list of class `duase_alignment`:
#'
#'   * `left`, `right`: all positions of `x`, times \eqn{W}.
#'   * `transform`: \eqn{W}, with a row for each dimension of `x`.
#'   * `error`, `max_error`: the root mean square and the largest distance from a matched position
#'     to its target.
#'   * `target`: the `left` and `right` positions that were matched, balanced and padded.
#'   * `distances`: for each side, a nodes x slices matrix of the distances.
#'
#'   `as.data.frame()` lists the distances, and `autoplot()` shows how they are spread in each
#'   slice.
#' @inherit sample_dmprdpg references
#' @examples
#' set.seed(1)
#' net <- sample_dmpsbm(200, array(c(0.5, 0.1, 0.1, 0.4), c(2, 2, 2, 3)))
#' fit <- duase(net, d = 2)
#' align_embedding(fit, true_positions(net))
#'
#' # The other way round, the truth can be compared with the fit's own intervals.
#' truth <- align_embedding(true_positions(net), fit)
#' truth$right["7", , "1"]
#' confint(fit, 7, at = 1)
#' @export
align_embedding <- function(x, target, threads = getOption("duase.threads")) {
  local_threads(threads)
  core <- function(...) run_core(..., task = "Aligning")
  from <- alignment_end(x, "x")
  onto <- alignment_end(target, "target")
  check_matrix_partner(from, onto, "target")
  check_matrix_partner(onto, from, "x")
  shared <- shared_rows(from$sides, onto$sides)
  # At the origin, a row counts for nothing in balancing or in turning.
  absent <- absent_rows(list(from = from$sides, onto = onto$sides), shared)
  from$sides <- fill_rows(from$sides, absent$from, 0)
  onto$sides <- fill_rows(onto$sides, absent$onto, 0)
  if (from$kind == "raw") from$sides <- balanced_sides(from$sides, onto, core)
  if (onto$kind == "raw") onto$sides <- balanced_sides(onto$sides, from, core)

  matched <- function(sides, end) {
    Map(function(rows, side) take_rows(sides[[side]], rows[[end]]), shared, names(shared))
  }
  goal <- matched(onto$sides, "onto")
  rotation <- core(cpp_procrustes, matched(from$sides, "from"), goal)
  moved <- lapply(from$sides, transformed, rotation, core)
  if (ncol(goal[[1]]) != ncol(rotation)) {
    goal <- lapply(goal, transformed, diag(1, ncol(goal[[1]]), ncol(rotation)), core)
  }
  distances <- Map(function(here, there) {
    structure(core(cpp_row_distances, here, there), dimnames = dimnames(here)[-2])
  }, matched(moved, "from"), goal)
  for (side in intersect(names(absent$from), names(shared))) {
    rows <- shared[[side]]$from
    distances[[side]][absent$from[[side]][rows[[1]], rows[[2]]]] <- NA
  }
  moved <- fill_rows(moved, absent$from, NA)

  every <- stats::na.omit(unlist(distances, use.names = FALSE))
  outcome <- list(transform = rotation, error = sqrt(mean(every^2)), max_error = max(every))
  if (from$kind == "matrix") {
    result <- array(moved$left, dim(moved$left)[1:2], dimnames(moved$left)[1:2])
    return(rlang::exec(structure, result, !!!outcome))
  }
  structure(
    c(moved, outcome, list(target = goal, distances = distances)),
    class = c("duase_alignment", "duase_result")
  )
}

# The `sides` of an argument as arrays, and its `kind`: "matrix", "fit" or "raw".
alignment_end <- function(x, arg) {
  if (inherits(x, "duase_fit")) {
    x <- check_fit(x, arg)
    return(list(kind = "fit", sides = x[c("left", "right")]))
  }
  if (inherits(x, "duase_network")) x <- true_positions(x)
  if (!is.list(x) || is.data.frame(x)) {
    x <- check_array(x, 2, "matrix, a fit, or a list of `left` and `right` positions", arg)
    return(list(kind = "matrix", sides = list(left = check_array(x, 3))))
  }
  sides <- lapply(c(left = "left", right = "right"), function(side) {
    check_array(x[[side]], 3, "nodes x d x slices array", paste0(arg, "$", side))
  })
  if (ncol(sides$left) != ncol(sides$right)) {
    abort("`", arg, "$left` and `", arg, "$right` must have the same number of columns.")
  }
  list(kind = if (inherits(x, "duase_alignment")) "fit" else "raw", sides = sides)
}

# For both `ends`, a nodes x slices matrix for each side on which nodes are absent: whether the node
# is absent at this end, or in the matching row of the other.
absent_rows <- function(ends, shared) {
  absent <- list(from = list(), onto = list())
  for (side in c("left", "right")) {
    arrays <- Filter(Negate(is.null), lapply(ends, `[[`, side))
    if (!anyNA(arrays, recursive = TRUE)) next
    own <- lapply(arrays, function(x) matrix(is.na(x[, 1, ]), nrow(x)))
    rows <- shared[[side]]
    either <- Reduce(`|`, Map(function(end, at) own[[end]][at[[1]], at[[2]]], names(rows), rows))
    for (end in names(rows)) own[[end]][rows[[end]][[1]], rows[[end]][[2]]] <- either
    for (end in names(own)) absent[[end]][[side]] <- own[[end]]
  }
  absent
}

fill_rows <- function(sides, marked, value) {
  sides[names(marked)] <- Map(fill_positions, sides[names(marked)], marked, list(value))
  sides
}

check_matrix_partner <- function(end, partner, arg) {
  layers <- dim(partner$sides$left)[3]
  if (end$kind == "matrix" && layers > 1) {
    abort(
      "`", arg, "` has ", layers, " layers, and cannot be compared with one matrix. ",
      "Pick a slice, such as `", arg, "$left[, , 1]`, or give both sides at both ends."
    )
  }
}

balanced_sides <- function(sides, partner, core) {
  maps <- core(cpp_balance, sides$left, sides$right)
  most <- if (partner$kind == "raw") Inf else ncol(partner$sides$left)
  kept <- seq_len(min(ncol(maps$left), most))
  balanced <- Map(function(x, map) transformed(x, map[, kept, drop = FALSE], core), sides, maps)
  if (length(kept) < ncol(sides$left)) {
    return(balanced)
  }
  # Turned back towards the raw positions, so that any that were balanced already are unchanged.
  lapply(balanced, transformed, core(cpp_procrustes, balanced, sides), core)
}

transformed <- function(positions, map, core) {
  result <- core(cpp_transform, positions, map)
  dimnames(result) <- list(rownames(positions), NULL, dimnames(positions)[[3]])
  result
}

side_slices <- c(left = "layer", right = "time")

# For each side that the ends share, the nodes and slices of `from` and `onto` that correspond.
shared_rows <- function(from, onto) {
  sides <- intersect(names(from), names(onto))
  shared <- lapply(rlang::set_names(sides), function(side) {
    nodes <- shared_labels(from[[side]], onto[[side]], 1, "node")
    slices <- shared_labels(from[[side]], onto[[side]], 3, side_slices[[side]])
    if (nrow(nodes) > 0 && nrow(slices) > 0) {
      lapply(c(from = 1, onto = 2), function(end) list(nodes[, end], slices[, end]))
    }
  })
  shared <- Filter(Negate(is.null), shared)
  if (length(shared) == 0) {
    abort("`x` and `target` share no node in any layer or time. They are matched by label.")
  }
  shared
}

# A two-column matrix of the indices that correspond along one dimension of two arrays.
shared_labels <- function(from, onto, margin, what) {
  counts <- c(dim(from)[margin], dim(onto)[margin])
  names <- list(dimnames(from)[[margin]], dimnames(onto)[[margin]])
  if (all(lengths(names) > 0) && (margin == 1 || any(counts > 1))) {
    index <- match(
      labels_or_default(names[[1]], counts[1], what, "x"),
      labels_or_default(names[[2]], counts[2], what, "target")
    )
    return(cbind(seq_along(index), index, deparse.level = 0)[!is.na(index), , drop = FALSE])
  }
  if (counts[1] != counts[2]) {
    abort(
      "`x` has ", counted(counts[1], what), " and `target` has ", format_count(counts[2]),
      ". Give both dimnames, so that they can be matched by label."
    )
  }
  cbind(seq_len(counts[1]), seq_len(counts[1]))
}

take_rows <- function(positions, rows) {
  whole <- identical(rows, lapply(dim(positions)[-2], seq_len))
  if (whole) positions else positions[rows[[1]], , rows[[2]], drop = FALSE]
}

slice_names <- function(distances) {
  colnames(distances) %||% default_labels(ncol(distances))
}

#' @export
as.data.frame.duase_alignment <- function(x, ...) {
  check_table_dots(...)
  tables <- Map(function(distances, side) {
    data.frame(
      over = side_slices[[side]], slice = rep(slice_names(distances), each = nrow(distances)),
      node = rownames(distances) %||% default_labels(nrow(distances)), distance = c(distances)
    )
  }, x$distances, names(x$distances))
  list2DF(do.call(Map, c(c, unname(tables))))
}
