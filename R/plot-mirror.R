#' @export
print.duase_mirror <- function(x, ...) {
  cat(
    "Iso-mirror of ", counted(length(x$curve), x$over), normalised_note(x$distances), " (",
    counted(x$neighbours, paste(x$graph, "neighbour")), ")\n",
    sep = ""
  )
  curve <- x$curve[!x$gaps]
  shown <- function(index) paste0(names(curve)[index], " (", signif(curve[index], 3), ")")
  cat("Lowest ", shown(which.min(curve)), ", highest ", shown(which.max(curve)), "\n", sep = "")
  if (x$over == "time" && any(diff(curve) != 0)) {
    step <- which.max(abs(diff(curve)))
    cat("Largest step: from ", shown(step), " to ", shown(step + 1), "\n", sep = "")
  }
  gaps <- names(x$curve)[x$gaps]
  if (length(gaps) > 0) cat("Gaps, which do not shape it: ", listed(gaps), "\n", sep = "")
  uneven <- names(x$curve)[is_off_length(x$axis) & !x$gaps]
  if (length(uneven) > 0) {
    cat("Recorded for an unusual length of time: ", listed(uneven), "\n", sep = "")
  }
  invisible(x)
}

#' @rdname iso_mirror
#' @param object A mirror.
#' @param type `"curve"` draws the mirror, and `"plane"` the points before they are straightened.
#' @param changes The result of [change_points()], or a vector of times, to mark on the curve.
#' @param ... Must be empty.
#' @export
autoplot.duase_mirror <- function(object, type = "curve", changes = NULL, ...) {
  check_dots_empty(...)
  type <- check_choice(type, c("curve", "plane"))
  if (!is.null(changes) && (type != "curve" || object$over != "time")) {
    abort("`changes` can be marked only on the curve of a mirror over time.")
  }
  points <- cbind(as.data.frame(object), slice_marks(object$axis, object$gaps))
  points$label <- short_labels(points[[1]])
  figure <- if (type == "plane") {
    plot_mirror_plane(points, object$over)
  } else if (object$over == "time") {
    plot_time_mirror(points, object$axis) + mark_changes(changes, object$axis)
  } else {
    plot_layer_mirror(points)
  }
  title <- paste0("Iso-mirror over ", object$over, "s", normalised_note(object$distances))
  figure + slice_points(points) + ggplot2::labs(title = title) + plot_theme()
}

plot_time_mirror <- function(points, axis) {
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$mirror)) +
    join_times(points, plot_colours[["blue"]]) +
    slice_axis(points$label, axis$places) +
    ggplot2::labs(x = NULL, y = "Mirror")
}

# Layers have no order of their own, so they are sorted, and not joined.
plot_layer_mirror <- function(points) {
  points <- points[order(points$mirror), ]
  points$index <- seq_len(nrow(points))
  named <- points
  title <- if (all_match(number_pattern, points$label)) "Layer"
  if (nrow(points) > most_named_layers) {
    # The layers farthest from the middle get a line each, and the rest share a third of the height.
    reach <- abs(points$mirror - stats::median(points$mirror[!points$gap]))
    is_named <- rank(-reach * !points$gap, ties.method = "first") <= most_outlying_layers
    heights <- ifelse(is_named, 1, most_outlying_layers / 2 / sum(!is_named))
    points$index <- cumsum(heights) - heights / 2
    named <- points[is_named, ]
    title <- paste0(counted(nrow(points), "layer"), ", the outermost named")
  }
  ggplot2::ggplot(points, ggplot2::aes(.data$mirror, .data$index)) +
    list(if (nrow(named) < nrow(points)) {
      ggplot2::geom_point(data = named[!named$gap, ], colour = plot_colours[["blue"]], size = 1.8)
    }) +
    ggplot2::scale_y_continuous(breaks = named$index, labels = named$label, minor_breaks = NULL) +
    ggplot2::labs(x = "Mirror", y = title)
}

# As many lines of text as a plot of the usual height holds.
most_named_layers <- 30
most_outlying_layers <- 20

plot_mirror_plane <- function(points, over) {
  # Of labels that overlap, the first is drawn.
  off_centre <- function(values) (values - stats::median(values))^2
  reach <- off_centre(points$mds1) + off_centre(points$mds2)
  named <- if (over == "layer") points[order(-reach), ] else points
  ggplot2::ggplot(points, ggplot2::aes(.data$mds1, .data$mds2)) +
    list(if (over == "time") join_times(points, "grey75")) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label), named,
      size = 3, hjust = "inward", vjust = -0.7, check_overlap = TRUE
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.05, 0.1))) +
    ggplot2::labs(x = "First axis", y = "Second axis")
}

# A line just before each time, which is named at the top of the panel.
mark_changes <- function(changes, axis) {
  if (is.data.frame(changes)) changes <- changes$time
  if (length(changes) == 0) {
    return(NULL)
  }
  # A longer period is marked where it starts.
  index <- vapply(as_label(changes), function(time) min(match_times(time, axis, "changes")), 0)
  steps <- pmin(diff(c(-Inf, axis$places)), 1)
  starts <- axis$places - steps / 2
  marks <- data.frame(at = starts[index], label = short_labels(axis$labels[index]))
  colour <- plot_colours[["vermillion"]]
  list(
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.05, 0.25))),
    ggplot2::geom_vline(xintercept = marks$at, colour = colour, linetype = "dashed"),
    ggplot2::geom_text(
      ggplot2::aes(.data$at, Inf, label = .data$label), marks,
      colour = colour, size = 3, angle = 90, hjust = 1, vjust = -0.5, check_overlap = TRUE
    )
  )
}
