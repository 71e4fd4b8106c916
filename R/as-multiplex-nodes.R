# The `nodes` argument as a data frame whose first column, `node`, holds labels.
node_table <- function(nodes) {
  if (is.null(nodes)) {
    return(NULL)
  }
  check_size(NROW(nodes), "node")
  if (is.atomic(nodes)) nodes <- list2DF(list(node = nodes))
  if (!is.data.frame(nodes) || length(nodes) == 0) {
    abort("`nodes` must be a vector of labels, or a data frame with a column of them.")
  }
  key <- c(stats::na.omit(match(c("node", "name", "id", "label"), fold_name(names(nodes)))), 1)[1]
  labels <- plain_integers(as_label(nodes[[key]]))
  check_labels(labels, "`nodes`")
  list2DF(c(list(node = labels), as.list(nodes)[-key]))
}

node_attributes <- function(nodes) {
  if (length(nodes) > 1) nodes
}

# Puts the events' ends in the order of a node table, which must list them all.
place_nodes <- function(events, nodes, bipartite) {
  if (is.null(nodes)) {
    return(events)
  }
  for (end in c("from", "to")) {
    column <- events[[end]]
    used <- column$positions[tabulate(column$codes, length(column$positions)) > 0]
    unlisted <- setdiff(column$labels[sort(used)], nodes$node)
    if (length(unlisted) > 0 && !bipartite) {
      abort(
        "`nodes` lacks ", quoted(unlisted), ". List every node that has an edge; ",
        "subset(network, nodes = ) drops nodes afterwards."
      )
    }
    if (!bipartite) events[[end]] <- recode(column, nodes$node)
  }
  if (bipartite && !any(nodes$node %in% c(events$from$labels, events$to$labels))) {
    abort("`nodes` names none of the senders or receivers. Put their labels in a column `node`.")
  }
  events
}
