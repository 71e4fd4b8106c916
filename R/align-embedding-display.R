#' @export
print.duase_alignment <- function(x, ...) {
  matched <- counted(sum(!is.na(unlist(x$distances))), "matched position")
  cat(
    "<duase_alignment> ", counted(ncol(x$transform), "dimension"), ", ", matched, "\n",
    "Distance left to the target: ", format(x$error, digits = 3), " (root mean square), ",
    format(x$max_error, digits = 3), " (largest)\n",
    sep = ""
  )
  invisible(x)
}

#' @export
autoplot.duase_alignment <- function(object, ...) {
  check_dots_empty(...)
  quantiles <- function(distances) {
    t(apply(distances, 2, stats::quantile, c(0.05, 0.5, 0.95), na.rm = TRUE))
  }
  spread <- unname(do.call(rbind, lapply(object$distances, quantiles)))
  labels <- unlist(Map(function(distances, side) {
    paste(side_slices[[side]], slice_names(distances))
  }, object$distances, names(object$distances)), use.names = FALSE)
  bands <- data.frame(
    at = seq_len(nrow(spread)), low = spread[, 1], median = spread[, 2], high = spread[, 3]
  )
  ggplot2::ggplot(stats::na.omit(bands), ggplot2::aes(.data$at, .data$median)) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      colour = plot_colours[["sky"]]
    ) +
    ggplot2::geom_point(colour = plot_colours[["blue"]]) +
    slice_axis(short_labels(labels)) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      title = "Distance left after alignment", subtitle = "Median and middle 90% of the nodes",
      x = NULL, y = "Distance to the target"
    ) +
    plot_theme()
}
