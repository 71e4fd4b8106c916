#' @export
print.duase_stability <- function(x, ...) {
  settings <- attr(x, "settings")
  cat(
    if (nrow(x) == 0) "No change" else counted(nrow(x), "change"), " in ",
    counted(nrow(settings), "setting"), "\n",
    sep = ""
  )
  tried <- vapply(setting_words(settings), function(words) toString(unique(words)), "")
  cat(paste(names(tried), tried, sep = ": ", collapse = "; "), "\n", sep = "")
  # If some must be left out, those are the least supported.
  shown <- rank(-x$support, ties.method = "first") <= 20
  print_rows(as.data.frame(x)[order(!shown), ], 20)
  invisible(x)
}

setting_words <- function(settings) {
  settings$by[is.na(settings$by)] <- "each time"
  settings
}

#' @export
autoplot.duase_stability <- function(object, ...) {
  check_dots_empty(...)
  axis <- attr(object, "axis")
  settings <- setting_words(attr(object, "settings"))
  words <- list(
    d = paste("d =", settings$d), transform = settings$transform, by = paste("by", settings$by)
  )
  varies <- vapply(words, function(each) length(unique(each)) > 1, NA)
  labels <- do.call(paste, c(rev(words[varies | c(!any(varies), FALSE, FALSE)]), sep = ", "))
  found <- attr(object, "findings")
  found[c("first", "last")] <- lapply(found[c("first", "last")], function(at) axis$places[at])
  natures <- c("pattern", "volume", "turnover")
  scales <- list(
    ggplot2::scale_colour_manual(values = stats::setNames(plot_colours[1:3], natures)),
    ggplot2::scale_shape_manual(values = c(shift = 16, event = 17, kink = 15))
  )
  ggplot2::ggplot(found, ggplot2::aes(.data$first, .data$setting, colour = .data$what)) +
    support_marks(object) +
    ggplot2::geom_segment(ggplot2::aes(xend = .data$last, yend = .data$setting), linewidth = 1) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$kind), size = 2.2) +
    # Newer versions of ggplot2 warn of a scale that nothing uses.
    scales[nrow(found) > 0] +
    ggplot2::expand_limits(x = range(axis$places), y = c(1, length(labels))) +
    slice_axis(short_labels(axis$labels), axis$places) +
    ggplot2::scale_y_reverse(
      breaks = seq_along(labels), labels = labels, expand = ggplot2::expansion(add = c(0.6, 1.2))
    ) +
    ggplot2::labs(
      title = "The changes that each setting finds",
      x = NULL, y = NULL, colour = NULL, shape = NULL,
      caption = if (nrow(object) > 0) "Each line is a change, with the share that find it."
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom", panel.grid.major.x = ggplot2::element_blank())
}

support_marks <- function(changes) {
  if (nrow(changes) == 0) {
    return(NULL)
  }
  axis <- attr(changes, "axis")
  # Of labels that overlap, the first is drawn.
  marks <- as.data.frame(changes)[order(-changes$support), ]
  marks$place <- axis$places[match(marks$time, axis$labels)]
  list(
    ggplot2::geom_segment(
      ggplot2::aes(.data$place, 0.6, xend = .data$place, yend = Inf), marks,
      colour = "grey70", inherit.aes = FALSE
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$place, 0.5, label = sprintf("%.0f%%", 100 * .data$support)), marks,
      size = 3, vjust = 0, check_overlap = TRUE, inherit.aes = FALSE
    )
  )
}
