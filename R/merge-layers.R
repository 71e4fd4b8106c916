#' Add layers together
#'
#' Each new layer holds the sum of the weights of the old layers that go into it.
#'
#' @param x A network, or anything that [as_multiplex()] takes.
#' @param into The new layers: a named list of old layers, `list(new = c("a", "b"))`; a vector named
#'   by old layer, `c(a = "new", b = "new")`; a data frame of old and new labels, such as
#'   `events[c("layer", "quad")]` from [read_polecat()]; or one label, for a single layer of
#'   everything. Layers that it does not mention stay as they are.
#' @return A network.
#' @seealso [merge_nodes()], and [subset.duase_network()] to drop layers.
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' merge_layers(as_multiplex(events, by = "month"), list(spoken = c("call", "meeting")))
#' @export
merge_layers <- function(x, into) {
  x <- as_multiplex(x)
  pairs <- merged_pairs(into, x$layers, "layer")
  renamed <- rename_labels(x$layers, pairs)
  events <- network_events(x)
  events$layer <- recode(events$layer, unique(c(pairs$new, renamed)), renamed)
  after_adding(rebuild_network(x, events), x)
}

#' Join renamed or duplicated nodes
#'
#' Each new node has the edges of the old nodes that go into it, with their weights added, and is
#' present whenever one of them was. It takes the place of the first. An edge between two of them
#' becomes a loop, unless the network was built with `loops = FALSE`.
#'
#' @inheritParams merge_layers
#' @param into The new nodes: a named list of old nodes, `list(new = c("a", "b"))`; a vector named
#'   by old node, `c(a = "new")`; or a data frame of old and new labels. Nodes that it does not
#'   mention stay as they are, and may be the new node of others.
#' @return A network. In its node table a new node keeps its own row if it had one, and otherwise
#'   takes that of its first old node.
#' @seealso [merge_layers()]
#' @examples
#' trade <- data.frame(from = c("Burma", "Myanmar"), to = "India", time = c(1988, 1989))
#' as.data.frame(merge_nodes(as_multiplex(trade, directed = TRUE), c(Burma = "Myanmar")))
#' @export
merge_nodes <- function(x, into) {
  x <- as_multiplex(x)
  pairs <- merged_pairs(into, union(x$senders, x$receivers), "node")
  events <- network_events(x)
  for (side in c("from", "to")) {
    renamed <- rename_labels(events[[side]]$labels, pairs)
    events[[side]] <- recode(events[[side]], unique(renamed), renamed)
  }
  # An undirected edge is held twice, and must count once if it becomes a loop.
  if (!x$directed) events$weight <- cell_weights(x) * (x$edges$from <= x$edges$to)
  merged <- rebuild_network(x, events, mirror = !x$directed)
  if (!is.null(x$node_data)) merged$node_data <- merge_node_data(x$node_data, pairs)
  after_adding(merged, x)
}

merge_node_data <- function(data, pairs) {
  renamed <- rename_labels(data$node, pairs)
  own_first <- order(renamed != data$node)
  kept <- sort(own_first[!duplicated(renamed[own_first])])
  data$node <- renamed
  `rownames<-`(data[kept, , drop = FALSE], NULL)
}

rename_labels <- function(labels, pairs) {
  found <- match(labels, pairs$old)
  replace(labels, !is.na(found), pairs$new[found[!is.na(found)]])
}

# `into` as checked pairs of `old` and `new` labels. `what` is "layer" or "node".
merged_pairs <- function(into, labels, what) {
  pairs <- unique(read_pairs(into, labels, what))
  if (anyNA(pairs$new) || any(pairs$new == "")) {
    abort("Every new ", what, " in `into` needs a name.")
  }
  twice <- anyDuplicated(pairs$old)
  if (twice > 0) abort("`into` puts ", quoted(pairs$old[twice]), " in more than one ", what, ".")
  match_labels(pairs$old, labels, what, "into")
  pairs
}

read_pairs <- function(into, labels, what) {
  if (is.data.frame(into)) {
    return(dictionary_pairs(into, labels, what))
  }
  if (rlang::is_string(into) && is.null(names(into))) {
    return(label_pairs(labels, into))
  }
  if (!rlang::is_named(into)) {
    abort("`into` must name the new ", what, "s, as in list(new = c(\"a\", \"b\")).")
  }
  if (!is.list(into)) {
    return(label_pairs(names(into), into))
  }
  label_pairs(unlist(lapply(into, as_label), use.names = FALSE), rep(names(into), lengths(into)))
}

label_pairs <- function(old, new) {
  data.frame(old = as_label(old), new = as_label(new))
}

# A table may know more labels than the network has. The network's order is kept.
dictionary_pairs <- function(table, labels, what) {
  if (length(table) != 2) abort("`into` must have two columns: the old ", what, "s and the new.")
  pairs <- label_pairs(table[[1]], table[[2]])
  pairs <- pairs[data.table::rowidv(pairs) == 1, ]
  known <- order(match(pairs$old, labels), na.last = NA)
  if (length(known) > 0) pairs[known, ] else pairs
}
