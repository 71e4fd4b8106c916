wrapped <- function(text) {
  paste(strwrap(text, 60), collapse = "\n")
}

# Horizontal bars, the first label at the top, with one colour for each column of `shares`.
# Any `panels` name the panel of each label.
plot_shares <- function(labels, shares, position, panels = NULL) {
  bars <- data.frame(
    rank = seq_along(labels), share = unlist(shares, use.names = FALSE),
    part = factor(rep(names(shares), each = length(labels)), names(shares))
  )
  if (!is.null(panels)) bars$panel <- factor(panels, unique(panels))
  placing <- switch(position,
    stack = ggplot2::position_stack(reverse = TRUE),
    dodge = ggplot2::position_dodge2(padding = 0, reverse = TRUE)
  )
  ggplot2::ggplot(bars, ggplot2::aes(.data$share, .data$rank, fill = .data$part)) +
    ggplot2::geom_col(orientation = "y", position = placing, width = 0.8) +
    ggplot2::scale_y_reverse(
      breaks = seq_along(labels), labels = short_labels(labels),
      expand = ggplot2::expansion(add = 0.3)
    ) +
    list(if (!is.null(panels)) ggplot2::facet_wrap("panel", scales = "free_y")) +
    ggplot2::scale_x_continuous(labels = function(share) paste0(100 * share, "%")) +
    category_scale(length(shares), "fill") +
    ggplot2::labs(y = NULL, fill = NULL) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom", panel.grid.major.y = ggplot2::element_blank())
}
