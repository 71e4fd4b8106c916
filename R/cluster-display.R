#' @export
print.duase_clusters <- function(x, ...) {
  members <- member_rows(x)
  who <- counted(length(members$nodes), if (x$side == "both") "node" else x$side)
  where <- if (x$over != "all") paste(" over", counted(length(members$slices), x$over))
  cat(counted(x$groups, "group"), " among ", who, where, sep = "")
  cat(if (x$degree_correct) ", corrected for degree", "\n", sep = "")
  unit <- if (x$over == "all") "" else paste0(" in node-", x$over, "s")
  sizes <- tabulate(members$group, x$groups)
  cat("Sizes", unit, ": ", listed(format_count(sizes), 10), "\n", sep = "")
  if (isFALSE(x$clear)) cat("The number of groups is not clear-cut; see `$drops`\n")
  if (isTRUE(x$capped)) cat("There may be more groups than the most that were tried\n")
  inactive <- prod(lengths(members[c("nodes", "slices")])) - length(members$node)
  if (inactive > 0) cat("Inactive: ", format_count(inactive), "\n", sep = "")
  if (x$over != "all") {
    last <- replace(integer(length(members$nodes)), members$node, members$group)
    switched <- unique(members$node[members$group != last[members$node]])
    cat("In more than one group: ", counted(length(switched), "node"), "\n", sep = "")
  }
  invisible(x)
}

# Each node's most frequent label.
usual_groups <- function(labels) {
  groups <- seq_len(max(labels, 1, na.rm = TRUE))
  counts <- vapply(groups, function(g) rowSums(labels == g, na.rm = TRUE), numeric(nrow(labels)))
  max.col(matrix(counts, nrow(labels)), "first")
}

#' @export
as.data.frame.duase_clusters <- function(x, row.names = NULL, # nolint: object_name_linter.
                                         optional = FALSE, ..., empty = NULL) {
  check_table_dots(...)
  members <- member_rows(x)
  members$values <- cbind(members$values[cbind(seq_along(members$group), members$group)])
  node <- members$node
  slice <- row_slices(members)
  row <- seq_along(node)
  if (keeps_empty_rows(list(members), empty, "have no group")) {
    count <- length(members$nodes)
    row <- rep(NA_integer_, count * length(members$slices))
    row[node + count * (slice - 1)] <- seq_along(node)
    node <- rep_len(seq_len(count), length(row))
    slice <- rep(seq_along(members$slices), each = count)
  }
  table <- data.frame(node = members$nodes[node])
  if (x$over != "all") table[[x$over]] <- members$slices[slice]
  table$group <- members$group[row]
  table$probability <- members$values[row]
  with_node_data(table, x)
}

#' Plot groups of nodes
#'
#' Groups over time or layers are drawn with a row for each node and a column for each slice, so
#' that a switch of group is a change of colour along a row. A single partition is drawn as the
#' sizes of its groups.
#'
#' @param object The result of [cluster_nodes()].
#' @param nodes The labels of the nodes to draw. By default a chart over slices has the 300 nodes
#'   that are active in most slices, evenly spread when there are ties. Up to 50
#'   nodes are named on the axis.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' blocks <- array(c(0.5, 0.1, 0.1, 0.5), c(2, 2, 2, 3))
#' groups <- cluster_nodes(duase(sample_dmpsbm(60, blocks), d = 2), groups = 2, over = "time")
#' autoplot(groups, nodes = 1:10)
#' @export
autoplot.duase_clusters <- function(object, nodes = NULL, ...) {
  check_dots_empty(...)
  members <- member_rows(object)
  total <- length(members$nodes)
  is_chosen <- !is.null(nodes) || object$over == "all"
  nodes <- if (is_chosen) chosen_labels(nodes, members$nodes, "node") else most_present(members)
  labels <- member_labels(members, nodes)
  if (object$over == "all") {
    return(plot_group_sizes(labels, object$groups))
  }
  labels <- labels[membership_order(labels), , drop = FALSE]
  plot_membership(labels, object$groups, object$axis$places %||% seq_len(ncol(labels))) +
    ggplot2::labs(
      title = paste("Group membership by", object$over), x = NULL, y = NULL, fill = "Group",
      subtitle = paste0(
        if (nrow(labels) < total) paste(format_count(nrow(labels)), "of "), counted(total, "node"),
        if (anyNA(labels)) "; grey where inactive"
      )
    )
}

# Nodes with the same history end up side by side.
membership_order <- function(labels) {
  do.call(order, c(list(usual_groups(labels)), unname(asplit(labels, 2))))
}

most_present <- function(members, most = 300) {
  presence <- tabulate(members$node, length(members$nodes))
  sort(utils::head(order(-presence, spread_keys(length(presence))), min(most, sum(presence > 0))))
}

plot_membership <- function(labels, groups, places) {
  cells <- data.frame(
    slice = places[col(labels)], row = as.vector(row(labels)),
    group = factor(labels, seq_len(groups))
  )
  named <- if (nrow(labels) <= 50) seq_len(nrow(labels)) else integer()
  ggplot2::ggplot(cells, ggplot2::aes(.data$slice, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$group), width = min(diff(places), 1), height = 1) +
    slice_axis(short_labels(colnames(labels)), places) +
    ggplot2::scale_y_reverse(
      breaks = named, labels = short_labels(rownames(labels)[named]), expand = c(0, 0),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    category_scale(groups, "fill") +
    ggplot2::guides(fill = ggplot2::guide_legend(ncol = ceiling(groups / 12))) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

plot_group_sizes <- function(labels, groups) {
  sizes <- data.frame(group = seq_len(groups), size = tabulate(labels, groups))
  ggplot2::ggplot(sizes, ggplot2::aes(.data$group, .data$size)) +
    ggplot2::geom_col(fill = plot_colours[["blue"]]) +
    slice_axis(default_labels(groups)) +
    ggplot2::labs(title = "Sizes of the groups", x = "Group", y = "Nodes") +
    plot_theme()
}
