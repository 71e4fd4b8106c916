#' @rdname duase_network
#' @export
autoplot.duase_network <- function(object, ...) {
  check_dots_empty(...)
  places <- axis_of(object, "time")$places
  slices <- expand.grid(layer = factor(object$layers, object$layers), time = places)
  layers <- length(object$layers)
  slices$edges <- as_counts(network_totals(object)$edges)
  gaps <- places[gap_times(object)]
  few <- layers <= length(plot_colours) - 2 && length(object$times) > 1
  (if (few) plot_slice_lines(slices, gaps) else plot_slice_tiles(slices, gaps)) +
    slice_axis(object$times, places) +
    plot_theme() +
    ggplot2::labs(
      title = "Edges in each layer and time", x = NULL,
      caption = if (length(gaps) > 0) "Grey marks partial or empty periods."
    )
}

gap_shading <- function(gaps) {
  if (length(gaps) > 0) {
    ggplot2::annotate(
      "rect",
      xmin = gaps - 0.5, xmax = gaps + 0.5, ymin = -Inf, ymax = Inf, fill = "grey80", alpha = 0.7
    )
  }
}

plot_slice_lines <- function(slices, gaps) {
  levels(slices$layer) <- make.unique(short_labels(levels(slices$layer)))
  ggplot2::ggplot(slices, ggplot2::aes(.data$time, .data$edges, colour = .data$layer)) +
    gap_shading(gaps) +
    ggplot2::geom_line(show.legend = nlevels(slices$layer) > 1) +
    category_scale(nlevels(slices$layer)) +
    ggplot2::scale_y_continuous(limits = c(0, NA)) +
    ggplot2::labs(y = "Edges", colour = "Layer")
}

plot_slice_tiles <- function(slices, gaps) {
  layers <- levels(slices$layer)
  steps <- diff(unique(slices$time))
  fill <- ggplot2::aes(fill = .data$edges)
  # A raster draws far faster, but only on an even grid.
  tiles <- if (all(steps == 1)) {
    ggplot2::geom_raster(fill)
  } else {
    ggplot2::geom_tile(fill, width = min(steps, 1))
  }
  shown <- layers[seq(1, length(layers), by = ceiling(length(layers) / 30))]
  ggplot2::ggplot(slices, ggplot2::aes(.data$time, .data$layer)) +
    tiles +
    gap_shading(gaps) +
    ggplot2::scale_fill_viridis_c(limits = c(0, NA)) +
    ggplot2::scale_y_discrete(limits = rev(layers), breaks = shown, labels = short_labels) +
    ggplot2::labs(y = NULL, fill = "Edges")
}
