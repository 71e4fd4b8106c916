#' @export
print.duase_trajectories <- function(x, ...) {
  cat(
    "Trajectories of ", counted(nrow(x$curves), x$over), " in ", counted(ncol(x$curves), "mode"),
    normalised_note(x$distances), "\n",
    sep = ""
  )
  leaders <- apply(x$nodes, 2, function(shares) {
    listed(short_labels(rownames(x$nodes)[utils::head(order(-shares), 3)]))
  })
  table <- data.frame(mode = seq_along(leaders), share = x$share, leading_nodes = leaders)
  print_rows(table, 5)
  invisible(x)
}

#' @export
autoplot.duase_trajectories <- function(object, top = 4, ...) {
  check_dots_empty(...)
  points <- cbind(as.data.frame(object), slice_marks(object$axis, object$gaps))
  points <- points[points$mode <= check_count(top), ]
  titles <- sprintf("Mode %d (%.0f%%)", points$mode, 100 * points$share)
  points$title <- factor(titles, unique(titles))
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$value)) +
    list(if (object$over == "time") join_times(points, plot_colours[["blue"]], points$mode)) +
    slice_points(points) +
    ggplot2::facet_wrap("title", ncol = 1) +
    slice_axis(short_labels(rownames(object$curves)), object$axis$places) +
    ggplot2::labs(
      title = paste0("Trajectories over ", object$over, "s", normalised_note(object$distances)),
      x = NULL, y = NULL
    ) +
    plot_theme()
}
