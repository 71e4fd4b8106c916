#' @export
print.duase_changed_edges <- function(x, ...) {
  print_comparisons(x, "The ties that changed most", function(table, most) {
    if (nrow(table) == 0) cat("No tie changed.\n")
    print_rows(table, most)
  })
}

#' @export
autoplot.duase_changed_edges <- function(object, top = NULL, ...) {
  check_dots_empty(...)
  top <- top %||% (20 %/% min(max(length(attr(object, "comparison")), 1), most_shown_changes))
  shown <- leading_rows(object, check_count(top))
  shown$rank <- seq_len(nrow(shown))
  panels <- comparison_panels(object, shown)
  if (!is.null(panels)) shown$panel <- factor(panels, unique(panels))
  link <- if (attr(object, "directed")) "to" else "and"
  labels <- sprintf("%s %s %s", short_labels(shown$from), link, short_labels(shown$to))
  if (length(unique(object$layer)) > 1) {
    labels <- sprintf("%s (%s)", labels, short_labels(shown$layer))
  }
  ggplot2::ggplot(shown, ggplot2::aes(y = .data$rank)) +
    ggplot2::geom_segment(
      ggplot2::aes(x = .data$before, xend = .data$after, yend = .data$rank),
      colour = "grey60"
    ) +
    ggplot2::geom_point(ggplot2::aes(.data$before, colour = "before"), size = 2) +
    ggplot2::geom_point(ggplot2::aes(.data$after, colour = "after"), size = 2) +
    ggplot2::scale_colour_manual(
      limits = c("before", "after"), values = unname(plot_colours[c("sky", "vermillion")])
    ) +
    ggplot2::scale_y_reverse(
      breaks = shown$rank, labels = labels, expand = ggplot2::expansion(add = 0.6)
    ) +
    list(if (!is.null(panels)) ggplot2::facet_grid(panel ~ ., scales = "free_y")) +
    ggplot2::labs(
      title = "The ties that changed most", subtitle = comparison_subtitle(object),
      x = "Mean weight", y = NULL, colour = NULL
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom", strip.text.y = ggplot2::element_text(angle = 0))
}
