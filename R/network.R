network_format_version <- 2L

# `edges` holds the nonzero cells of every slice, as `NetworkView` in src/network/network.h
# describes: `offsets`, `from`, `to`, and `weight`, which is NULL when every weight is 1.
# Slice (layer k, time t) is number k + K (t - 1). Labels are character vectors.
# `partial` marks the times that the record covers only in part, and `truth` holds what a
# simulated network was drawn from. See calendar.R and transform.R for the fields of those names.
# Some networks also have `presence` (presence.R) or `loops` (cells.R).
# On a cluster the `edges` are as hold_parts() describes.
new_network <- function(edges, senders, layers, times, directed = TRUE, receivers = NULL,
                        partial = NULL, node_data = NULL, truth = NULL, calendar = NULL,
                        transform = "none") {
  structure(
    list(
      edges = edges, senders = senders, receivers = receivers %||% senders, layers = layers,
      times = times, directed = directed, bipartite = !is.null(receivers),
      partial = partial %||% logical(length(times)), calendar = calendar %||% named_calendar(times),
      transform = transform, node_data = node_data, truth = truth,
      format_version = network_format_version
    ),
    class = c("duase_network", "duase_result")
  )
}

# For R code that is about to index with a network's edges; C++ functions check for themselves.
# Both checks return the network in today's format.
check_network <- function(network) {
  network <- check_network_fields(network)
  run_core(cpp_check_network, network, task = "Checking the network")
  network
}

# The same for code that reads the edges only as workers-parts.R does. check_network() refuses a
# network on a cluster.
check_parts <- function(network) {
  if (is_on_cluster(network)) check_network_fields(network) else check_network(network)
}

# All but the edges' values, so in time that does not grow with the edges.
check_network_fields <- function(network) {
  if (is.list(network)) network <- upgrade_network(network)
  # The core has the words for a damaged network, and refuses an empty list with them.
  if (!is.list(network) || !has_network_fields(network)) run_core(cpp_check_network, list())
  network
}

has_network_fields <- function(network) {
  # Each `$` would otherwise look for a method.
  network <- unclass(network)
  count <- length(network$times)
  all(
    vapply(network[c("senders", "receivers", "layers", "times")], is.character, NA),
    rlang::is_bool(network$directed), rlang::is_bool(network$bipartite),
    isTRUE(network$bipartite) || length(network$senders) == length(network$receivers),
    rlang::is_logical(network$partial, count) && !anyNA(network$partial),
    has_edge_fields(network$edges, as.double(count) * length(network$layers)),
    is_whole_calendar(network$calendar, count),
    rlang::is_string(network$transform, c(transforms, "unknown")),
    is.null(network$node_data) || is.data.frame(network$node_data),
    is.null(network$truth) || is.list(network$truth)
  )
}

has_edge_fields <- function(edges, slices) {
  if (!is.list(edges) || !rlang::is_double(edges$offsets, slices + 1, finite = TRUE)) {
    return(FALSE)
  }
  if (inherits(edges, "duase_held_edges")) {
    return(edges$offsets[1] == 0 && !is.unsorted(edges$offsets) && has_held_fields(edges))
  }
  count <- length(edges$from)
  all(
    edges$offsets[c(1, slices + 1)] == c(0, count), !is.unsorted(edges$offsets),
    is.integer(edges$from), rlang::is_integer(edges$to, count),
    is.null(edges$weight) || rlang::is_double(edges$weight, count)
  )
}

# A layers x times matrix.
cells_per_slice <- function(network) {
  matrix(diff(network$edges$offsets), length(network$layers), length(network$times))
}

# Which times are partial or wholly empty.
gap_times <- function(network) {
  network$partial | colSums(cells_per_slice(network)) == 0
}

# An undirected edge is two cells.
count_cells <- function(network) {
  offsets <- network$edges$offsets
  offsets[length(offsets)]
}

# An undirected edge counts once.
count_edges <- function(network) {
  edges <- network$edges
  if (is_on_cluster(network)) {
    return(if (network$directed) count_cells(network) else edges$pairs)
  }
  if (network$directed) length(edges$from) else sum(edges$from <= edges$to)
}

cell_weights <- function(network) {
  network$edges$weight %||% rep.int(1, length(network$edges$from))
}

has_loops <- function(network) {
  sum_parts(network, count_loops) > 0
}

count_loops <- function(part) {
  as.double(sum(part$edges$from == part$edges$to))
}

is_binary <- function(network) {
  all(network$edges$weight == 1)
}

has_whole_weights <- function(network) {
  weights <- network$edges$weight %||% 1
  all(weights >= 0 & weights == round(weights))
}

# Appends the columns of the network's node table to a data frame that has a `node` column.
# A name that `table` already uses gets the prefix "node_".
with_node_data <- function(table, network) {
  data <- network$node_data
  if (is.null(data)) {
    return(table)
  }
  rows <- match(as_label(table$node), data$node)
  for (name in setdiff(names(data), "node")) {
    table[[if (name %in% names(table)) paste0("node_", name) else name]] <- data[[name]][rows]
  }
  table
}
