#' Convert graphs of other packages
#'
#' [as_multiplex()] takes igraph, tidygraph and network objects. Their edge attributes are read like
#' the columns of a table, so they may give the layer, time and weight. Vertex attributes become
#' node data. igraph's vertices are labelled by their `name`, or else by their `id`, as in GraphML.
#' A two-mode graph (for igraph, one with a logical or 0/1 `type` that every edge crosses) becomes a
#' bipartite network from the first mode to the second, unless a directed edge runs the other way.
#'
#' A networkDynamic object is read as a table of its edges' spells, within its observation period.
#' `by` is its time increment unless you give one, or 1 if it has none and its times are whole
#' numbers. The spells of vertices, and attributes that change, are not read.
#'
#' `as_igraph()` turns one slice of a network back into a graph.
#'
#' @param x For `as_multiplex()`, a graph object. For `as_igraph()`, a network or anything that
#'   [as_multiplex()] takes.
#' @param ... The arguments of [as_multiplex()] for data frames, such as `layer`, `time` and `by`.
#' @param bipartite `FALSE` keeps the two modes of a two-mode graph in one set of nodes.
#' @inheritParams snapshot
#' @return `as_multiplex()` returns a network. `as_igraph()` returns an igraph graph with every
#'   node, its node data, and the edge attribute `weight`.
#' @examplesIf requireNamespace("igraph", quietly = TRUE)
#' ring <- igraph::make_ring(6)
#' igraph::E(ring)$layer <- rep(c("work", "home"), 3)
#' net <- as_multiplex(ring)
#' net
#' as_igraph(net, layer = "work")
#' @name graph_objects
NULL

#' @rdname graph_objects
#' @export
as_multiplex.igraph <- function(x, ..., bipartite = NULL) { # nolint: object_name_linter.
  rlang::check_installed("igraph", "to read igraph objects.")
  vertices <- igraph::vertex_attr(x)
  id <- vertices[["id"]]
  if (!is.atomic(id) || anyNA(id) || anyDuplicated(id) || "" %in% id) id <- NULL
  type <- vertices[["type"]]
  graph <- list(
    ends = igraph::as_edgelist(x, names = FALSE), edge_data = igraph::edge_attr(x),
    labels = vertices[["name"]] %||% id %||% seq_len(igraph::vcount(x)),
    node_data = vertices[names(vertices) != "name"], directed = igraph::is_directed(x),
    second_mode = if (mode(type) %in% c("logical", "numeric") && all(type %in% 0:1)) type == 1
  )
  graph_network(graph, bipartite, ...)
}

#' @rdname graph_objects
#' @export
as_multiplex.network <- function(x, ..., bipartite = NULL) { # nolint: object_name_linter.
  rlang::check_installed("network", "to read network objects.")
  graph <- statnet_vertices(x)
  network::network.vertex.names(x) <- seq_along(graph$labels)
  edges <- as.data.frame(x, unit = "edges")
  graph$ends <- cbind(edges[[1]], edges[[2]])
  graph$edge_data <- as.list(edges)[-(1:2)]
  graph_network(graph, bipartite, ...)
}

#' @rdname graph_objects
#' @param by The width of the periods, one number.
#' @export
as_multiplex.networkDynamic <- function(x, ..., by = NULL, # nolint: object_name_linter.
                                        bipartite = NULL) {
  rlang::check_installed("networkDynamic", "to read networkDynamic objects.")
  loadNamespace("networkDynamic")
  graph <- statnet_vertices(x)
  spells <- as.data.frame(x)
  names <- setdiff(network::list.edge.attributes(x), c("na", "active", "onset", "terminus"))
  if ("weight.active" %in% names && !"weight" %in% ...names()) {
    abort(
      "The weights of `x` change over time. Give a table with a row for each spell of a weight, ",
      "or say `weight = NULL` to ignore them."
    )
  }
  graph$ends <- cbind(spells$tail, spells$head)
  graph$edge_data <- lapply(rlang::set_names(names[!endsWith(names, ".active")]), function(name) {
    values <- network::get.edge.attribute(x, name, unlist = FALSE, null.na = TRUE)
    values <- values[spells$edge.id]
    if (all(lengths(values) == 1)) unlist(values) else values
  })
  graph$edge_data[c("onset", "terminus")] <- spells[c("onset", "terminus")]
  ends <- c(spells$onset, spells$terminus)
  step <- network::get.network.attribute(x, "net.obs.period")$time.increment
  by <- by %||% (if (is_number(step)) step else if (all(ends == round(ends))) 1)
  graph_network(graph, bipartite, ..., time = c("onset", "terminus"), by = by)
}

# All of a graph but its edges.
statnet_vertices <- function(x) {
  if (network::is.hyper(x)) abort("Hyperedges are not events. Give a data frame of pairs.")
  if (network::network.naedgecount(x) > 0) {
    abort("Some edges of `x` are marked as missing. Delete them, or mark them as present.")
  }
  labels <- network::network.vertex.names(x)
  first_mode <- network::get.network.attribute(x, "bipartite")
  attributes <- as.list(as.data.frame(`class<-`(x, "network"), unit = "vertices"))[-1]
  is_spells <- inherits(x, "networkDynamic") & has_bytes("(^|[.])active$", names(attributes))
  list(
    labels = labels, node_data = attributes[!is_spells], directed = network::is.directed(x),
    second_mode = if (is.numeric(first_mode)) seq_along(labels) > first_mode
  )
}

# `graph$ends` has a row of two vertex numbers for each edge.
graph_network <- function(graph, bipartite, ...) {
  labels <- as_label(graph$labels)
  ends <- if (!isFALSE(bipartite)) two_mode_ends(graph)
  two_mode <- !is.null(ends)
  ends <- ends %||% graph$ends
  side <- function(at, members) {
    levels <- check_labels(labels[members], "the vertex names")
    structure(match(ends[, at], which(members)), levels = levels, class = "factor")
  }
  second <- if (two_mode) graph$second_mode else rep(TRUE, length(labels))
  events <- list(from = side(1, if (two_mode) !second else second), to = side(2, second))
  events <- list2DF(c(events, graph$edge_data[!names(graph$edge_data) %in% names(events)]))
  bipartite <- bipartite %||% two_mode
  node_data <- graph$node_data[names(graph$node_data) != "node"]
  attr(events, "network_traits") <- list(
    graph = TRUE, directed = graph$directed || isTRUE(bipartite),
    node_data = node_attributes(list2DF(c(list(node = labels), node_data)))
  )
  as_multiplex(events, ..., bipartite = bipartite)
}

# The ends with the first mode first, or NULL if the graph is not one from mode to mode.
two_mode_ends <- function(graph) {
  second <- graph$second_mode
  if (anyNA(second) || all(second) || !any(second)) {
    return(NULL)
  }
  ends <- graph$ends
  backward <- second[ends[, 1]]
  if (any(backward == second[ends[, 2]]) || (graph$directed && any(backward))) {
    return(NULL)
  }
  ends[backward, ] <- ends[backward, 2:1]
  ends
}

#' @rdname graph_objects
#' @export
as_igraph <- function(x, layer = NULL, time = NULL) {
  rlang::check_installed("igraph", "to make igraph objects.")
  x <- as_multiplex(x)
  cells <- edge_columns(one_slice(x, layer, time))
  vertices <- with_node_data(list(node = c(x$senders, if (x$bipartite) x$receivers)), x)
  names(vertices) <- make.unique(c("name", names(vertices)[-1]))
  if (x$bipartite) {
    vertices$type <- seq_along(vertices$name) > length(x$senders)
    cells$to <- cells$to + length(x$senders)
  }
  graph <- igraph::make_empty_graph(length(vertices$name), directed = x$directed)
  igraph::vertex_attr(graph) <- vertices
  igraph::add_edges(graph, c(rbind(cells$from, cells$to)), attr = list(weight = cells$weight))
}
