#' @export
print.duase_change_points <- function(x, ...) {
  series <- attr(x, "series")
  cat(
    count_changes(x), " in ", counted(sum(!series$gaps), "time"),
    if (series$normalised) ", normalised", "\n",
    sep = ""
  )
  print_rows(as.data.frame(x), 20)
  if (nrow(x) == 0 && sum(!series$gaps) < fewest_telling_periods) {
    cat("So few times say little of what is ordinary. test_times() asks whether they differ.\n")
  }
  print_movement(attr(x, "ordinary"), series$labels[series$gaps])
  invisible(x)
}

count_changes <- function(changes) {
  count <- if (nrow(changes) == 0) "No change" else counted(nrow(changes), "change")
  paste(count, "of", attr(changes, "type"))
}

print_movement <- function(ordinary, gaps) {
  last <- length(ordinary)
  if (last > 1) ordinary[last] <- paste("and", ordinary[last])
  if (last == 0) ordinary <- "noise alone"
  ordinary <- paste(ordinary, collapse = if (last > 2) ", " else " ")
  writeLines(strwrap(paste0("Ordinary movement: ", ordinary, "."), exdent = 2))
  if (length(gaps) > 0) cat("Gaps, left out: ", listed(gaps), "\n", sep = "")
}

#' @export
autoplot.duase_change_points <- function(object, type = "series", ...) {
  check_dots_empty(...)
  series <- attr(object, "series")
  title <- paste0(count_changes(object), if (series$normalised) ", normalised")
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
  marks <- change_places(changes)
  removed <- c(
    if (any(grepl("season", attr(changes, "ordinary")))) "the season",
    if (stats::var(series$axis$exposure[!series$gaps]) > 0) "the periods' lengths"
  )
  caption <- c(
    if (length(removed) > 0) paste0("Adjusted for ", paste(removed, collapse = " and "), "."),
    if (nrow(changes) > 0) "Shading is each date's 95% interval."
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$value)) +
    change_marks(marks) +
    ggplot2::geom_path(ggplot2::aes(group = .data$run), joined, colour = plot_colours[["blue"]]) +
    period_points(length(places)) +
    ggplot2::facet_wrap("panel", ncol = 1, scales = "free_y") +
    time_axis(series$axis, above = marks) +
    ggplot2::scale_y_continuous(n.breaks = 4) +
    ggplot2::labs(
      x = NULL, y = NULL, colour = NULL, linetype = NULL,
      caption = if (length(caption) > 0) paste(caption, collapse = " ")
    ) +
    plot_theme()
}

# Few enough labels to lie flat, and those of the changes `above` the plot.
time_axis <- function(axis, above = NULL) {
  labels <- short_labels(axis$labels)
  scale <- slice_axis(labels, axis$places, max(2, 60 %/% (max(nchar(labels, "width")) + 3)))
  if (NROW(above) > 0) {
    scale$secondary.axis <- ggplot2::dup_axis(
      breaks = above$time, labels = above$label, name = NULL,
      guide = ggplot2::guide_axis(check.overlap = TRUE, n.dodge = min(nrow(above), 2))
    )
  }
  scale
}

period_points <- function(count) {
  ggplot2::geom_point(colour = plot_colours[["blue"]], size = if (count > 150) 0.4 else 1.2)
}

# Where each change is drawn: through an event, and just before any other.
change_places <- function(changes) {
  axis <- attr(changes, "series")$axis
  half <- min(diff(axis$places), 1) / 2
  marks <- lapply(stats::confint(changes), function(times) {
    axis$places[match(times, axis$labels)] - half * (changes$kind != "event")
  })
  data.frame(
    time = marks$time, earliest = marks$earliest - half, latest = marks$latest + half,
    kind = changes$kind, label = short_labels(changes$time)
  )
}

change_marks <- function(marks) {
  if (nrow(marks) == 0) {
    return(NULL)
  }
  colours <- stats::setNames(plot_colours[c(2, 3, 2)], c("shift", "event", "kink"))
  list(
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$earliest, xmax = .data$latest), marks,
      ymin = -Inf, ymax = Inf, fill = "grey60", alpha = 0.3, inherit.aes = FALSE
    ),
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$time, colour = .data$kind, linetype = .data$kind), marks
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
  unusual <- points[stats::p.adjust(points$p_value, "BH") <= 0.05, ]
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$score)) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = 0, ymax = .data$score),
      colour = plot_colours[["sky"]]
    ) +
    period_points(nrow(points)) +
    ggplot2::geom_point(data = unusual, colour = plot_colours[["vermillion"]], size = 2) +
    ggplot2::geom_text(
      ggplot2::aes(label = short_labels(.data$time)),
      utils::head(points, check_count(top, min = 0)),
      size = 3, vjust = -0.7, hjust = "inward", check_overlap = TRUE
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.02, 0.1))) +
    time_axis(axis) +
    ggplot2::labs(
      title = "How unusual each period is", x = NULL, y = "Score",
      caption = paste(
        if (nrow(unusual) > 0) "Red points stand" else "No period stands",
        "out at a false discovery rate of 5%."
      )
    ) +
    plot_theme()
}
