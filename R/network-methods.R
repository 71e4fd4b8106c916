#' Look at a network
#'
#' Methods for the networks that [as_multiplex()] returns. An *edge* is a nonzero cell of one
#' slice, that is of one layer at one time. An undirected edge counts once.
#'
#' @param x,object A network, or its summary.
#' @param over For a summary, the table to give: `"time"` or `"layer"`.
#' @param ... Unused.
#' @return
#' * `dim()`: the numbers of senders, receivers, layers and times. `dimnames()`: their labels.
#' * `t()`: the network with every edge reversed.
#' * `as.data.frame()`: a row for each edge, with factors `from`, `to`, `layer` and `time`, and
#'   `weight`. [as_multiplex()] turns it back into the same network.
#' * `summary()`: a list of two data frames, `layers` and `times`, with the `edges`, total `weight`
#'   and active `nodes` of each. Its `as.data.frame()` and `tidy()` give one of them.
#' * `autoplot()` and `plot()`: a ggplot of the edges in each slice, with gaps shaded.
#' @seealso [subset.duase_network()], [snapshot()]
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' net <- as_multiplex(events, by = "quarter")
#' dim(net)
#' summary(net)
#' tidy(summary(net), over = "layer")
#' head(as.data.frame(net))
#' plot(net)
#' @name duase_network
NULL

#' @rdname duase_network
#' @export
dim.duase_network <- function(x) {
  unname(lengths(dimnames(x)))
}

#' @rdname duase_network
#' @export
dimnames.duase_network <- function(x) {
  list(from = x$senders, to = x$receivers, layer = x$layers, time = x$times)
}

#' @rdname duase_network
#' @export
t.duase_network <- function(x) {
  x <- check_network_fields(x)
  if (!x$directed) {
    return(x)
  }
  if (is_on_cluster(x)) {
    return(reverse_parts(x))
  }
  events <- network_events(x)
  events[c("from", "to")] <- events[c("to", "from")]
  rebuild_network(x, events)
}

#' @rdname duase_network
#' @export
as.data.frame.duase_network <- function(x, ...) {
  check_table_dots(...)
  x <- check_network_fields(x)
  columns <- edge_columns(x)
  # Unlike assignment, structure() does not copy a column that the network shares.
  columns[1:4] <- Map(structure, columns[1:4], levels = dimnames(x), class = "factor")
  # What the rows cannot say, for as_multiplex() to read back.
  traits <- list(
    directed = if (!x$directed) FALSE, bipartite = if (x$bipartite) TRUE,
    times = x$times, calendar = x$calendar, partial = x$times[x$partial], node_data = x$node_data,
    loops = x[["loops"]], presence = labelled_presence(x)
  )
  if (x$transform != "none") traits <- c(traits, x["transform"], list(totals = weight_totals(x)))
  structure(list2DF(columns), network_traits = traits[lengths(traits) > 0])
}

# The `from`, `to`, `layer` and `time` of each edge, as positions, and its `weight`.
edge_columns <- function(network) {
  run_core(cpp_edge_table, check_network_fields(network), network$directed, task = "Listing edges")
}
