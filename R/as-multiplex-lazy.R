#' @rdname as_multiplex
#' @export
as_multiplex.tbl_lazy <- function(x, # nolint: object_name_linter.
                                  from = "from", to = "to", layer = "layer", time = "time",
                                  weight = "weight", by = NULL, directed = NULL, loops = TRUE,
                                  transform = "none", nodes = NULL, bipartite = NULL, ...,
                                  missing = NULL, date_order = NULL, present = NULL,
                                  cluster = NULL, threads = getOption("duase.threads")) {
  local_threads(threads)
  check_dots_empty(...)
  bipartite <- check_flag(bipartite %||% FALSE, "bipartite")
  assumed <- is.null(directed) && !bipartite
  directed <- check_directed(directed %||% TRUE, bipartite)
  loops <- check_flag(loops)
  transform <- check_choice(transform, transforms)
  by <- check_by(by)
  nodes <- node_table(nodes)
  if (!is.null(cluster)) check_cluster(cluster)
  code_ends <- function(distinct) {
    place_nodes(code_events(distinct, bipartite, is.null(missing)), nodes, bipartite)
  }
  with_lazy_notes({
    source <- open_lazy_table(
      x, list(from = from, to = to, layer = layer, time = time, weight = weight),
      optional = c("layer", "time", "weight")[c(missing(layer), missing(time), missing(weight))],
      by, missing
    )
    has_times <- !is.null(source$example$time) && is.null(source$example$terminus)
    periods <- if (has_times) lazy_periods(source, by, date_order)
    feed <- function(take) {
      take_first <- function(events) {
        if (assumed) note_one_way(events$from, events$to)
        assumed <<- FALSE
        take(events)
      }
      if (!is.null(cluster) && can_stream(source)) {
        return(stream_lazy_events(source, periods, code_ends, take_first))
      }
      take_first(gather_lazy_events(source, periods, code_ends, by, date_order))
    }
    network <- build_fed_network(
      cluster, feed,
      directed = directed, bipartite = bipartite, mirror = !directed, loops = loops,
      node_data = node_attributes(nodes), transform = transform
    )
  })
  with_presence(network, present)
}

# As deal_network(), or without a `cluster` on this machine, from a `feed` of one piece.
build_fed_network <- function(cluster, feed, ..., transform) {
  if (!is.null(cluster)) {
    return(deal_network(cluster, feed, ..., transform = transform))
  }
  transform_weights(feed(function(events) collect_network(events, ...)), transform)
}

#' @export
as_multiplex.Dataset <- as_multiplex.tbl_lazy # nolint: object_name_linter.

#' @export
as_multiplex.ArrowTabular <- as_multiplex.tbl_lazy # nolint: object_name_linter.

#' @export
as_multiplex.arrow_dplyr_query <- as_multiplex.tbl_lazy # nolint: object_name_linter.

# As lazy_source(), for the columns that `wanted` names, and without the rows that are `missing`.
open_lazy_table <- function(x, wanted, optional, by, missing) {
  example <- example_row(x)
  engine <- lazy_engine(x)
  # The example's own layers would be refused as those of row 1.
  columns <- find_spell_columns(example[0, , drop = FALSE], wanted, optional)
  check_lazy_layers(x, engine, example, columns)
  source <- lazy_source(x, engine, example, columns)
  check_table(lapply(source$example, as.vector), by)
  drop_lazy_unknown(source, missing)
}

# As with_one_note(). dbplyr warns that it drops the order of a table's rows, which no count needs.
with_lazy_notes <- function(code) {
  withCallingHandlers(with_one_note(code), warning = function(warning) {
    if (grepl("ORDER BY is ignored", conditionMessage(warning))) tryInvokeRestart("muffleWarning")
  })
}
