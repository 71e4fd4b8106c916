#' @export
print.duase_node_changes <- function(x, ...) {
  table <- as.data.frame(x)
  changed <- has_moved(table)
  cat(
    count_judged(x, sum(changed)), " changed, of ",
    format_count(sum(!is.na(table$p_value))), " judged over ", counted(attr(x, "times"), "time"),
    "\n",
    sep = ""
  )
  print_rows(table[changed | attr(x, "chosen"), ], 10)
  if (anyNA(table$p_value) || nrow(table) == 0) {
    cat("A node needs", fewest_series_edges, "edges and", fewest_node_periods, "times.\n")
  }
  if (!any(changed)) {
    note_few_times(attr(x, "times"))
    note_other_side(x)
  }
  invisible(x)
}

#' @export
autoplot.duase_node_changes <- function(object, nodes = NULL, top = 6, ...) {
  check_dots_empty(...)
  table <- as.data.frame(object)
  axis <- attr(object, "axis")
  named <- which(has_moved(table) | (attr(object, "chosen") & !is.na(table$p_value)))
  shown <- utils::head(named, check_count(top))
  if (!is.null(nodes)) shown <- match(unique(as_label(nodes)), table$node)
  unjudged <- is.na(table$p_value[shown])
  if (any(unjudged)) {
    abort(
      "These `nodes` were not judged: ", quoted(unique(as_label(nodes))[unjudged]),
      ". Name them in `nodes` of node_changes() to see why."
    )
  }
  figure <- ggplot2::ggplot()
  title <- paste(count_judged(object, 0), "changed")
  if (length(shown) > 0) {
    title <- paste("When each", attr(object, "judged"), "changed")
    figure <- plot_displacements(table[shown, ], attr(object, "displacement")[, shown], axis)
  }
  figure +
    slice_axis(short_labels(axis$labels), axis$places, most = if (length(shown) > 3) 8 else 20) +
    ggplot2::labs(title = title, x = NULL, y = "Displacement (own SDs)") +
    plot_theme()
}

# A panel for each row of `table`, whose displacements are the columns of `paths`.
plot_displacements <- function(table, paths, axis) {
  changed <- has_moved(table)
  titles <- paste0(short_labels(table$node), ": ", ifelse(changed, table$time, "no change"))
  panel <- factor(seq_along(titles), labels = make.unique(titles))
  points <- data.frame(
    place = axis$places, value = c(paths), panel = rep(panel, each = length(axis$places))
  )
  points <- points[!is.na(points$value), ]
  lines <- split_at_holes(points, points$panel, points$place)$solid
  start <- axis$places[match(table$time, axis$labels)] - min(diff(axis$places), 1) / 2
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$value)) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey60") +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$start), data.frame(start, panel)[changed, ],
      colour = plot_colours[["vermillion"]]
    ) +
    ggplot2::geom_path(ggplot2::aes(group = .data$piece), lines, colour = plot_colours[["sky"]]) +
    period_points(length(axis$places) * length(panel) / 2) +
    ggplot2::facet_wrap("panel", ncol = if (length(panel) > 3) 2 else 1, scales = "free_y")
}
