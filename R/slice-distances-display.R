# For the heading of a result that has the attribute `normalised`.
normalised_note <- function(x) {
  if (isTRUE(attr(x, "normalised"))) ", normalised"
}

#' @export
print.duase_distances <- function(x, digits = 3, ...) {
  count <- attr(x, "Size")
  cat(
    "Distances between ", counted(count, attr(x, "over")), ", ", attr(x, "method"), " norm",
    normalised_note(x), "\n",
    sep = ""
  )
  if (count > 8) {
    # The table of all pairs can be far larger than the distances.
    index <- c(which.min(x), which.max(x))
    before <- cumsum(c(0, seq(count - 1, 2)))
    first <- findInterval(index - 1, before)
    labels <- attr(x, "Labels")
    cat(paste0(
      c("Nearest:  ", "Farthest: "), labels[first], " and ", labels[first + index - before[first]],
      ", ", signif(x[index], digits), "\n"
    ), "as.matrix() gives them all.\n", sep = "")
  } else if (count > 1) {
    print(stats::as.dist(as.matrix(x)), digits = digits, ...)
  }
  invisible(x)
}

#' @export
autoplot.duase_distances <- function(object, ...) {
  check_dots_empty(...)
  labels <- short_labels(attr(object, "Labels"))
  places <- attr(object, "axis")$places %||% seq_along(labels)
  cells <- heat_map_cells(square_distances(object), places)
  axis <- slice_axis(labels, places)
  # A raster is quicker to draw, but needs even steps.
  is_even <- all(diff(places) == 1)
  sizes <- ggplot2::aes(width = .data$width, height = .data$height)
  ggplot2::ggplot(cells, ggplot2::aes(.data$x, .data$y, fill = .data$distance)) +
    (if (is_even) ggplot2::geom_raster() else ggplot2::geom_tile(sizes)) +
    axis +
    ggplot2::scale_y_reverse(breaks = axis$breaks, labels = axis$labels) +
    ggplot2::scale_fill_viridis_c() +
    ggplot2::coord_fixed(expand = FALSE) +
    ggplot2::labs(
      title = paste0("Distances between ", attr(object, "over"), "s", normalised_note(object)),
      x = NULL, y = NULL, fill = attr(object, "method")
    ) +
    plot_theme()
}

# A plot has too few pixels for more.
most_heat_map_rows <- 400

# Each slice has a cell at its place, or if there are too many, each stretch of the axis has one.
heat_map_cells <- function(square, places) {
  centres <- places
  widths <- pmin(1, diff(c(-Inf, places)), diff(c(places, Inf)))
  if (length(places) > most_heat_map_rows) {
    width <- ceiling(max(places) / most_heat_map_rows)
    run <- ceiling(places / width)
    average <- function(x) t(rowsum(x, run) / rle(run)$lengths)
    square <- average(average(square))
    centres <- unique(run) * width - (width - 1) / 2
    widths <- rep(width, length(centres))
  }
  cbind(
    expand.grid(x = centres, y = centres), expand.grid(width = widths, height = widths),
    distance = as.vector(square)
  )
}
