# The "left" or "right" positions of a checked fit, as `Positions` in src/embedding/positions.h
# describes them. A node with no row in a slice is at the origin there.
# * `values`: a matrix with d columns, its rows sorted by slice and node;
# * `node`: each row's node, and `offsets`: how many rows come before each slice, and in all;
# * `nodes` and `slices`: the labels;
# * `present`: the runs of slices in which each node has a position, unless all always have one.
stored_rows <- function(fit, side) {
  labels <- side_labels(fit$network, fit$settings$unfolding)[[if (side == "left") 1 else 2]]
  rows <- c(fit$rows[[side]], list(nodes = labels[[1]], slices = labels[[3]]))
  rows$present <- slice_presence(fit$network, side, length(rows$slices))
  rows
}

# As presence_runs(), over the `count` slices of one side of a fit. Any slices but times hold the
# nodes that are ever present.
slice_presence <- function(network, side, count = dim(network)[[if (side == "left") 3 else 4]]) {
  runs <- presence_runs(network, side)
  if (is.null(runs) || (side == "right" && length(network$times) > 1)) {
    return(runs)
  }
  ever <- unique(runs$node)
  if (length(ever) < dim(network)[[if (side == "left") 1 else 2]]) {
    new_runs(ever, rep(1, length(ever)), rep(count, length(ever)))
  }
}

# Puts `value` in a `nodes` x d x `slices` array, wherever the `runs` have a node absent.
mark_absent <- function(positions, runs, value, nodes = seq_len(nrow(positions)),
                        slices = seq_len(dim(positions)[3])) {
  if (is.null(runs)) {
    return(positions)
  }
  fill_positions(positions, !runs_as_matrix(runs, nodes, slices), value)
}

# `marked` is a nodes x slices logical matrix.
fill_positions <- function(positions, marked, value) {
  for (slice in seq_len(ncol(marked))) positions[marked[, slice], , slice] <- value
  positions
}

# The rows that vary `over` "time" or "layer".
slice_rows <- function(fit, over) {
  stored_rows(fit, slice_side(fit, over))
}

# The slice of each row.
row_slices <- function(rows) {
  rep.int(seq_along(rows$slices), diff(rows$offsets))
}

# The numbers of the rows in some slices.
rows_in <- function(rows, slices) {
  sequence(diff(rows$offsets)[slices], rows$offsets[slices] + 1)
}

# With absent nodes, the `slices` must be increasing.
keep_row_slices <- function(rows, slices) {
  kept <- rows_in(rows, slices)
  part <- list(
    offsets = cumsum(c(0, diff(rows$offsets)[slices])), node = rows$node[kept],
    values = rows$values[kept, , drop = FALSE], nodes = rows$nodes, slices = rows$slices[slices]
  )
  part$present <- keep_run_times(rows$present, slices)
  part
}

# The row of each `node` in its `slice`, or NA.
find_rows <- function(rows, node, slice) {
  run_core(cpp_find_rows, rows, node, rep_len(slice, length(node)), task = "Finding positions")
}

# A matrix of the coordinates of the rows that find_rows() has `found`.
row_coordinates <- function(rows, found, dimensions = seq_len(ncol(rows$values))) {
  coordinates <- rows$values[found, dimensions, drop = FALSE]
  coordinates[is.na(found), ] <- 0
  coordinates
}

# The nodes x d x slices array. `what` names it if it is too large.
rows_as_array <- function(rows, what, nodes = seq_along(rows$nodes),
                          slices = seq_along(rows$slices)) {
  check_memory(8 * prod(length(nodes), ncol(rows$values), length(slices)), what)
  names <- list(rows$nodes[nodes], NULL, rows$slices[slices])
  positions <- run_core(cpp_position_array, rows, nodes, slices, names, threads = 1)
  mark_absent(positions, rows$present, NA, nodes, slices)
}

# The rows of an array that are not zero, and those whose number in stack_slices() is in `kept`.
array_as_rows <- function(positions, kept = NULL) {
  size <- dim(positions)
  stored <- matrix(FALSE, size[1], size[3])
  stored[kept] <- TRUE
  for (axis in seq_len(size[2])) stored <- stored | !positions[, axis, ] %in% 0
  cells <- which(stored, arr.ind = TRUE, useNames = FALSE)
  first <- cells[, 1] + prod(size[1:2]) * (cells[, 2] - 1)
  values <- vapply(seq_len(size[2]) - 1, function(axis) positions[first + size[1] * axis], first)
  dim(values) <- c(length(first), size[2])
  list(offsets = cumsum(c(0, colSums(stored))), node = cells[, 1], values = values)
}

# A nodes x d x slices array as a matrix with d columns, one slice under another.
stack_slices <- function(positions) {
  rows <- aperm(positions, c(1, 3, 2))
  dim(rows) <- c(length(rows) / ncol(positions), ncol(positions))
  rows
}

unstack_slices <- function(rows, nodes, slices) {
  dim(rows) <- c(length(nodes), length(slices), ncol(rows))
  positions <- aperm(rows, c(1, 3, 2))
  dimnames(positions) <- list(nodes, NULL, slices)
  positions
}

# A dimension beyond the network's rank has no direction, and gets no weight. The solver returns
# such a value as 0; the cutoff is for the eigenvalues of a small matrix, which it has not cleaned.
inverse_values <- function(values) {
  ifelse(values > 1e-12 * values[[1]], 1 / values, 0)
}
