#' Keep part of a network
#'
#' `subset()` keeps some nodes, layers or times. `most_active()` keeps the nodes with the largest
#' total absolute weight, sent and received.
#'
#' @param x A network. `most_active()` takes anything that [as_multiplex()] takes.
#' @param nodes,layers,times Labels to keep, or `NULL` for all. Nodes and layers come in the order
#'   given, and times stay in time order. A side of a bipartite network of which no node is named
#'   is kept whole. Where times are dates or periods, a date names the period that it falls in, and
#'   a longer period, such as `2023` or `"2023-Q1"`, names all the times that start in it.
#' @param start,end The first and last time to keep. Each is a label, or any date or number on the
#'   same scale: `start = 2023` keeps the months from January 2023, and `end = 2023` those up to
#'   December. A period is kept if it begins in that span.
#' @param ... Unused.
#' @param n How many nodes to keep; of a bipartite network, how many on each side. Ties go to the
#'   earlier node.
#' @return A network.
#' @seealso [merge_layers()]
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' net <- as_multiplex(events, by = "month")
#' subset(net, layers = "message", start = "2023-01", end = "2023-06")
#' subset(net, times = "2023-Q2")
#' most_active(net, 10)
#' @export
subset.duase_network <- function(x, nodes = NULL, layers = NULL, times = NULL, start = NULL,
                                 end = NULL, ...) {
  check_dots_empty(...)
  x <- check_parts(x)
  layers <- chosen_labels(layers, x$layers, "layer")
  axis <- axis_of(x, "time")
  kept <- seq_along(x$times) %in% chosen_slices(times, axis, "times") &
    within_bound(axis, start, "start") & within_bound(axis, end, "end")
  if (!any(kept)) {
    abort("No time is left. The times run from ", x$times[1], " to ", utils::tail(x$times, 1), ".")
  }
  x <- keep_slices(x, layers, which(kept))
  if (is.null(nodes)) {
    return(collect_parts(x))
  }
  labels <- union(x$senders, x$receivers)
  nodes <- labels[chosen_labels(nodes, labels, "node")]
  ends <- lapply(dimnames(x)[c("from", "to")], function(own) {
    if (any(nodes %in% own)) intersect(nodes, own) else own
  })
  if (is_on_cluster(x)) {
    dropped <- Map(function(own, kept) which(!own %in% kept), dimnames(x)[names(ends)], ends)
    x <- collect_parts(change_parts(x, drop_ends, dropped))
  }
  events <- network_events(x)
  events[names(ends)] <- Map(recode, events[names(ends)], ends)
  rebuild_network(x, events)
}

# Without the edges of some nodes. `dropped` has their positions as `from` and as `to`.
drop_ends <- function(network, dropped) {
  events <- network_events(network)
  for (end in c("from", "to")) events[[end]]$positions[dropped[[end]]] <- 0L
  rebuild_network(network, events)
}

# The `layers` and increasing `times`, as positions, of a network that has passed check_network().
# It reads only the edges that it keeps, so it can be called for every slice or pair.
keep_slices <- function(network, layers = seq_along(network$layers),
                        times = seq_along(network$times)) {
  if (is_on_cluster(network)) {
    return(change_parts(network, keep_slices, layers, times))
  }
  network <- upgrade_network(network)
  edges <- network$edges
  slices <- as.integer(layers + length(network$layers) * rep(times - 1, each = length(layers)))
  is_whole <- identical(slices, seq_len(length(edges$offsets) - 1))
  if (!is_whole) edges <- cpp_keep_slices(edges, slices)
  part <- new_network(
    edges, network$senders, network$layers[layers], network$times[times], network$directed,
    receivers = if (network$bipartite) network$receivers,
    partial = network$partial[times], node_data = network$node_data,
    calendar = keep_times(network$calendar, times), transform = network$transform
  )
  part$loops <- network[["loops"]]
  runs <- function(side) keep_run_times(presence_runs(network, side), times)
  set_presence(part, runs("from"), runs("to"))
}

#' @rdname subset.duase_network
#' @export
most_active <- function(x, n) {
  x <- as_multiplex(x)
  n <- check_count(n)
  events <- network_events(x)
  activity <- run_core(cpp_node_totals, x, task = "Counting")
  if (!x$bipartite) activity$from <- activity$to <- activity$from + activity$to
  for (side in c("from", "to")) {
    top <- sort(utils::head(order(-activity[[side]]), n))
    events[[side]] <- recode(events[[side]], events[[side]]$labels[top])
  }
  rebuild_network(x, events)
}
