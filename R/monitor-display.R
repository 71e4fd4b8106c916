#' @export
print.duase_monitor <- function(x, ...) {
  raised <- alarms(x)
  cat(
    "A monitor that has judged ", counted(length(x$trace$time), "period"), ", up to ", x$last$label,
    ", with ", if (nrow(raised) == 0) "no alarm" else counted(nrow(raised), "alarm"), "\n",
    sep = ""
  )
  if (nrow(raised) > 10) cat("The last 10:\n")
  print_rows(utils::tail(as.data.frame(raised), 10), 10)
  if (!is.null(x$held)) cat("Held until it is complete: ", x$held$network$times, "\n", sep = "")
  invisible(x)
}

#' @export
as.data.frame.duase_monitor <- function(x, ...) {
  check_table_dots(...)
  trace <- check_monitor(x, "x")$trace
  threshold <- rep(-alarm_bar(x) / log(10), length(trace$time))
  data.frame(time = trace$time, evidence = trace$evidence, threshold, alarm = trace$alarm)
}

#' @export
autoplot.duase_monitor <- function(object, ...) {
  check_dots_empty(...)
  watch <- check_monitor(object, "object")
  is_new <- length(watch$trace$time) == 0
  if (is_new) watch <- judge_history(watch)
  points <- cbind(as.data.frame(watch), place = watch$trace$place)
  # No alarm was raised for the history.
  points$alarm <- points$alarm & !is_new
  raised <- points[points$alarm, ]
  ggplot2::ggplot(points, ggplot2::aes(.data$place, .data$evidence)) +
    ggplot2::geom_hline(yintercept = points$threshold[1], linetype = "dashed") +
    list(if (nrow(points) > 1) ggplot2::geom_line(colour = plot_colours[["blue"]])) +
    period_points(nrow(points)) +
    ggplot2::geom_point(data = raised, colour = plot_colours[["vermillion"]], size = 2.5) +
    ggplot2::expand_limits(y = 0) +
    time_axis(
      list(labels = points$time, places = points$place),
      above = data.frame(time = raised$place, label = short_labels(raised$time))
    ) +
    ggplot2::labs(
      title = if (nrow(raised) == 0) "No alarm" else counted(nrow(raised), "alarm"),
      subtitle = if (is_new) "Nothing is judged yet. This is the history, its known changes aside.",
      x = NULL, y = "Evidence of a change (-log10 p)", caption = "The dashed line is the threshold."
    ) +
    plot_theme()
}
