#' What a simulated network was drawn from
#'
#' Positions are defined only up to an invertible linear map, so compare them with a fit through
#' [align_embedding()]. For a block model they are computed on request, from the singular value
#' decomposition of the unfolded block means, with as many dimensions as that has rank.
#'
#' @param network A network from [sample_rdpg()], [sample_dmprdpg()] or [sample_dmpsbm()].
#' @return A list of `left`, for senders, and `right`, for receivers, with dimnames.
#'
#'   For `true_positions()` they are n x d x K and n x d x T arrays, whose dot products are the
#'   means of the edges.
#'
#'   For `true_groups()` they are n x K and n x T integer matrices that index the rows and columns
#'   of `B`. A side whose groups were given for every slice, or as senders' groups that change over
#'   time, is an n x K x T array.
#' @examples
#' set.seed(1)
#' net <- sample_dmpsbm(6, matrix(c(0.8, 0.1, 0.1, 0.6), 2))
#' true_groups(net)$left
#' truth <- true_positions(net)
#' truth$left[, , 1] %*% t(truth$right[, , 1])
#' @export
true_positions <- function(network) {
  truth <- network_truth(network)
  positions <- if (is.null(truth$blocks)) truth[c("left", "right")] else block_positions(truth)
  labels <- truth$labels
  dimnames(positions$left) <- list(labels$senders, NULL, labels$layers)
  dimnames(positions$right) <- list(labels$receivers %||% labels$senders, NULL, labels$times)
  positions
}

#' @rdname true_positions
#' @export
true_groups <- function(network) {
  truth <- network_truth(network)
  if (is.null(truth$blocks)) {
    abort("`network` was drawn from positions and has no groups. See true_positions().")
  }
  labels <- truth$labels
  expand <- function(side, column, slice_labels) {
    if (any(column != column[, 1])) {
      names <- unname(labels[c("senders", "layers", "times")])
      return(array(side$groups[, side$group_column], lengths(names), names))
    }
    structure(
      side$groups[, column[, 1], drop = FALSE],
      dimnames = list(labels$senders, slice_labels)
    )
  }
  sides <- truth$sides
  list(
    left = expand(sides$left, sides$left$group_column, labels$layers),
    right = expand(sides$right, t(sides$right$group_column), labels$times)
  )
}

network_truth <- function(network) {
  if (!inherits(network, "duase_network") || is.null(network$truth)) {
    abort(
      "`network` must be a simulated network, as sample_rdpg(), sample_dmprdpg() and ",
      "sample_dmpsbm() return it."
    )
  }
  if (!is_whole_truth(network$truth)) {
    abort("What `network` was drawn from was edited or cut short. Draw it again.")
  }
  network$truth
}

is_whole_truth <- function(truth) {
  is_labels <- function(x) is.null(x) || is.character(x)
  if (!is.list(truth) || !is.list(truth$labels) || !all(vapply(truth$labels, is_labels, NA))) {
    return(FALSE)
  }
  size <- unname(lengths(truth$labels[c("senders", "layers", "times")]))
  if (is.null(truth$blocks)) {
    receivers <- length(truth$labels$receivers %||% truth$labels$senders)
    return(
      is_finite_array(truth$left, c(size[1], NA, size[2])) &&
        is_finite_array(truth$right, c(receivers, ncol(truth$left), size[3]))
    )
  }
  is_whole_block_model(truth$blocks, truth$sides, size)
}

# `size` is the numbers of nodes, layers and times.
is_whole_block_model <- function(blocks, sides, size) {
  is_finite_array(blocks, c(NA, NA, size[2:3])) && is.list(sides) &&
    is_whole_side(sides$left, size, nrow(blocks)) && is_whole_side(sides$right, size, ncol(blocks))
}

is_whole_side <- function(side, size, groups) {
  is_index <- function(x, size, count) is_finite_array(x, size) && all(x %in% seq_len(count))
  is.list(side) && is_index(side$groups, c(size[1], NA), groups) &&
    is_index(side$group_column, size[2:3], ncol(side$groups)) &&
    is_finite_array(side$factors, c(size[1], NA)) &&
    is_index(side$factor_column, size[2:3], ncol(side$factors))
}

# An NA in `size` stands for any extent.
is_finite_array <- function(x, size) {
  is.numeric(x) && length(dim(x)) == length(size) && all(dim(x) == size, na.rm = TRUE) &&
    all(is.finite(x))
}

most_node_types <- 4000

# Nodes of one type have proportional rows in the unfolding, so one row for each type will do.
block_positions <- function(truth) {
  layers <- seq_along(truth$labels$layers)
  times <- seq_along(truth$labels$times)
  slices <- matrix(seq_len(length(layers) * length(times)), length(layers))
  left <- lapply(layers, function(layer) node_types(truth$sides$left, slices[layer, ]))
  right <- lapply(times, function(time) node_types(truth$sides$right, slices[, time]))
  counts <- lapply(list(left, right), vapply, function(types) nrow(types$groups), numeric(1))
  totals <- vapply(counts, sum, numeric(1))
  if (prod(totals) * min(totals) > most_node_types^3) {
    abort(
      "The true positions need the decomposition of a dense ", totals[1], " x ", totals[2],
      " matrix, which is too large. Use fewer groups, or groups that change less."
    )
  }
  means <- do.call(rbind, lapply(layers, function(k) {
    do.call(cbind, lapply(times, function(t) {
      truth$blocks[left[[k]]$groups[, t], right[[t]]$groups[, k], k, t] *
        outer(left[[k]]$factors[, t], right[[t]]$factors[, k])
    }))
  }))
  parts <- svd(means)
  kept <- seq_len(max(1, sum(parts$d > 1e-12 * parts$d[1])))
  root <- diag(sqrt(parts$d[kept]), length(kept))
  list(
    left = spread_types(parts$u[, kept, drop = FALSE] %*% root, left, counts[[1]]),
    right = spread_types(parts$v[, kept, drop = FALSE] %*% root, right, counts[[2]])
  )
}

# Sorts nodes by their history over `slices`. Gives each node's `type` and `scale`, and the `groups`
# and `factors` of each type, as types x slices matrices.
node_types <- function(side, slices) {
  group_columns <- side$group_column[slices]
  factor_columns <- side$factor_column[slices]
  steady <- all(factor_columns == factor_columns[1])
  history <- cbind(
    side$groups[, unique(group_columns), drop = FALSE],
    if (!steady) side$factors[, unique(factor_columns)]
  )
  type <- data.table::frankv(as.data.frame(history), ties.method = "dense")
  examples <- match(seq_len(max(type)), type)
  factors <- side$factors[examples, factor_columns, drop = FALSE]
  if (steady) factors[] <- 1
  list(
    type = type, scale = if (steady) side$factors[, factor_columns[1]] else 1,
    groups = side$groups[examples, group_columns, drop = FALSE], factors = factors
  )
}

spread_types <- function(positions, types, counts) {
  size <- c(length(types[[1]]$type), ncol(positions), length(types))
  check_memory(8 * prod(size), "The array of true positions")
  starts <- cumsum(counts) - counts
  spread <- array(0, size)
  for (slice in seq_along(types)) {
    spread[, , slice] <- types[[slice]]$scale * positions[starts[slice] + types[[slice]]$type, ]
  }
  spread
}
