#' @export
print.duase_changed_edges <- function(x, ...) {
  heading <- if (nrow(x) == 0) "No tie changed: " else "The ties that changed most: "
  cat(heading, attr(x, "comparison"), "\n", sep = "")
  print_rows(as.data.frame(x), 10)
  invisible(x)
}

#' @export
autoplot.duase_changed_edges <- function(object, top = 20, ...) {
  check_dots_empty(...)
  shown <- as.data.frame(utils::head(object, check_count(top)))
  shown$rank <- seq_len(nrow(shown))
  labels <- paste(
    short_labels(shown$from), if (attr(object, "directed")) "to" else "and", short_labels(shown$to)
  )
  if (length(unique(object$layer)) > 1) labels <- paste0(labels, ": ", short_labels(shown$layer))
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
    ggplot2::scale_y_reverse(breaks = shown$rank, labels = labels) +
    ggplot2::labs(
      title = "The ties that changed most", subtitle = wrapped(attr(object, "comparison")),
      x = "Mean weight", y = NULL, colour = NULL
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom")
}
