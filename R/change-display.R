#' @export
print.duase_change_points <- function(x, ...) {
  series <- attr(x, "series")
  cat(
    if (nrow(x) == 0) "No change" else counted(nrow(x), "change"), " of ", attr(x, "type"), " in ",
    counted(sum(!series$gaps), "time"), if (series$normalised) ", normalised", "\n",
    sep = ""
  )
  print_rows(as.data.frame(x), 20)
  if (nrow(x) == 0 && sum(!series$gaps) < fewest_telling_periods) {
    cat("So few times say little of what is ordinary. test_times() asks whether they differ.\n")
  }
  print_movement(attr(x, "ordinary"), series$labels[series$gaps])
  invisible(x)
}

print_movement <- function(ordinary, gaps) {
  last <- length(ordinary)
  if (last > 1) ordinary[last] <- paste("and", ordinary[last])
  if (last == 0) ordinary <- "noise alone"
  writeLines(strwrap(paste0("Ordinary movement: ", toString(ordinary), "."), exdent = 2))
  if (length(gaps) > 0) cat("Gaps, left out: ", listed(gaps), "\n", sep = "")
}

#' @export
autoplot.duase_change_points <- function(object, type = "series", ...) {
  check_dots_empty(...)
  series <- attr(object, "series")
  title <- paste0(
    "Changes of ", attr(object, "type"), if (series$normalised) ", normalised", ": ", nrow(object)
  )
  switch(check_choice(type, c("series", "mirror", "path")),
    series = plot_judged_series(object) + ggplot2::labs(title = title),
    mirror = autoplot(iso_mirror(series_distances(series, "frobenius")), changes = object$time) +
      ggplot2::labs(title = title, y = "Mirror (Frobenius norm)"),
    path = plot_change_path(attr(object, "path"))
  )
}

plot_judged_series <- function(changes) {
  series <- attr(changes, "series")
  judged <- attr(changes, "judged")
  if (series$normalised && ncol(judged) > 1) judged <- judged[, -1, drop = FALSE]
  places <- series$axis$places[!series$gaps]
  points <- data.frame(
    place = places, value = c(judged), run = cumsum(c(0, crosses_hole(places))),
    panel = factor(colnames(judged), colnames(judged))[col(judged)]
  )
  joined <- points[points$run %in% points$run[which(diff(points$run[seq_along(places)]) == 0)], ]
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$value)) +
    change_marks(changes, levels(points$panel)) +
    ggplot2::geom_path(ggplot2::aes(group = .data$run), joined, colour = plot_colours[["blue"]]) +
    period_points(length(places)) +
    ggplot2::facet_wrap("panel", ncol = 1, scales = "free_y") +
    slice_axis(short_labels(series$labels), series$axis$places) +
    ggplot2::labs(
      x = NULL, y = NULL, colour = NULL, linetype = NULL,
      caption = paste(
        "Season and exposure are taken out.",
        if (nrow(changes) > 0) "Shading is each date's 95% interval."
      )
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom")
}

period_points <- function(count) {
  ggplot2::geom_point(colour = plot_colours[["blue"]], size = if (count > 150) 0.4 else 1.2)
}

# A line through each event, and just before each other change, named in the first of the `panels`.
change_marks <- function(changes, panels) {
  if (nrow(changes) == 0) {
    return(NULL)
  }
  axis <- attr(changes, "series")$axis
  half <- min(diff(axis$places), 1) / 2
  marks <- lapply(stats::confint(changes), function(times) {
    axis$places[match(times, axis$labels)] - half * (changes$kind != "event")
  })
  marks <- data.frame(marks, kind = changes$kind, label = short_labels(changes$time))
  colours <- stats::setNames(plot_colours[c(2, 3, 2)], c("shift", "event", "kink"))
  list(
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$earliest - half, xmax = .data$latest + half), marks,
      ymin = -Inf, ymax = Inf, fill = "grey60", alpha = 0.3, inherit.aes = FALSE
    ),
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$time, colour = .data$kind, linetype = .data$kind), marks
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$time, Inf, label = .data$label, colour = .data$kind),
      cbind(marks, panel = factor(panels[1], panels)),
      size = 3, angle = 90, hjust = 1, vjust = -0.5, check_overlap = TRUE, show.legend = FALSE
    ),
    ggplot2::scale_colour_manual(values = colours),
    ggplot2::scale_linetype_manual(values = c(shift = "solid", event = "dashed", kink = "solid"))
  )
}

plot_change_path <- function(path) {
  ggplot2::ggplot(path, ggplot2::aes(.data$changes, .data$scatter)) +
    list(if (nrow(path) > 1) ggplot2::geom_line(colour = plot_colours[["blue"]])) +
    ggplot2::geom_point(colour = plot_colours[["blue"]]) +
    ggplot2::scale_x_continuous(breaks = unique(round(pretty(path$changes)))) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      title = "The positions' scatter as changes are added", x = "Changes", y = "Scatter left"
    ) +
    plot_theme()
}

#' @export
print.duase_anomalies <- function(x, ...) {
  cat("The most unusual of ", counted(sum(!is.na(x$score)), "time"), "\n", sep = "")
  print_rows(as.data.frame(x), 10)
  print_movement(attr(x, "ordinary"), x$time[is.na(x$score)])
  invisible(x)
}

#' @export
autoplot.duase_anomalies <- function(object, top = 5, ...) {
  check_dots_empty(...)
  axis <- attr(object, "axis")
  points <- as.data.frame(object)[!is.na(object$score), ]
  points$place <- axis$places[match(points$time, axis$labels)]
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$score)) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = 0, ymax = .data$score),
      colour = plot_colours[["sky"]]
    ) +
    period_points(nrow(points)) +
    ggplot2::geom_text(
      ggplot2::aes(label = short_labels(.data$time)),
      utils::head(points, check_count(top, min = 0)),
      size = 3, vjust = -0.7, hjust = "inward", check_overlap = TRUE
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.02, 0.1))) +
    slice_axis(short_labels(axis$labels), axis$places) +
    ggplot2::labs(title = "How unusual each period is", x = NULL, y = "Score") +
    plot_theme()
}
