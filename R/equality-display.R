#' @export
as.data.frame.duase_test <- function(x, row.names = NULL, # nolint: object_name_linter.
                                     optional = FALSE, ...) {
  check_table_dots(...)
  data.frame(
    statistic = unname(x$statistic), as.list(x$parameter), p_value = x$p.value, d = x$d
  )
}

#' @export
as.data.frame.duase_pairwise_test <- function(x, row.names = NULL, # nolint: object_name_linter.
                                              optional = FALSE, ...) {
  check_table_dots(...)
  p_values <- x$p.value
  tested <- lower.tri(p_values, diag = TRUE)
  data.frame(
    first = colnames(p_values)[col(p_values)[tested]],
    second = rownames(p_values)[row(p_values)[tested]], p_value = p_values[tested]
  )
}

#' @export
tidy.duase_test <- function(x, ...) {
  data.frame(
    as.data.frame(x, ...),
    p.value = x$p.value, parameter = unname(x$parameter), method = x$method,
    alternative = x$alternative
  )
}

#' @export
glance.duase_test <- tidy.duase_test

#' @export
tidy.duase_pairwise_test <- function(x, ...) {
  pairs <- as.data.frame(x, ...)
  data.frame(pairs, group1 = pairs$second, group2 = pairs$first, p.value = pairs$p_value)
}

#' @export
glance.duase_pairwise_test <- function(x, ...) {
  check_dots_empty(...)
  data.frame(method = x$method, p.adjust.method = x$p.adjust.method, pairs = nrow(as.data.frame(x)))
}

#' @export
autoplot.duase_test <- function(object, ...) {
  check_dots_empty(...)
  null <- if (is.null(object$replicates)) {
    null_density(object$parameter[["df"]])
  } else {
    ggplot2::geom_histogram(
      ggplot2::aes(.data$value), data.frame(value = object$replicates),
      bins = 40, fill = plot_colours[["sky"]]
    )
  }
  ggplot2::ggplot() +
    null +
    ggplot2::geom_vline(xintercept = object$statistic, colour = plot_colours[["vermillion"]]) +
    ggplot2::labs(
      title = object$method, x = names(object$statistic),
      y = if (is.null(object$replicates)) "Density" else "Replicates",
      subtitle = paste0(
        "The observed statistic (line) against the null; p-value ", format.pval(object$p.value, 2)
      )
    ) +
    plot_theme()
}

null_density <- function(df) {
  if (is.na(df)) abort("Shuffling cannot change this statistic, so there is no null to draw.")
  value <- seq(stats::qchisq(1e-4, df), stats::qchisq(1 - 1e-4, df), length.out = 200)
  ggplot2::geom_area(
    ggplot2::aes(.data$value, .data$density), data.frame(value, density = stats::dchisq(value, df)),
    fill = plot_colours[["sky"]], colour = plot_colours[["blue"]]
  )
}

#' @export
autoplot.duase_pairwise_test <- function(object, ...) {
  check_dots_empty(...)
  firsts <- colnames(object$p.value)
  seconds <- rownames(object$p.value)
  pairs <- as.data.frame(object)
  bands <- c("up to 0.001", "up to 0.01", "up to 0.05", "above 0.05")
  pairs$band <- cut(pairs$p_value, c(-Inf, 0.001, 0.01, 0.05, 1), bands)
  named <- seq(1, length(seconds), by = ceiling(length(seconds) / 25))
  ggplot2::ggplot(pairs, ggplot2::aes(match(.data$first, firsts), match(.data$second, seconds))) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$band), width = 0.95, height = 0.95) +
    slice_axis(short_labels(firsts)) +
    ggplot2::scale_y_reverse(breaks = named, labels = short_labels(seconds[named])) +
    ggplot2::scale_fill_manual(
      values = stats::setNames(c("#08306B", "#2171B5", "#6BAED6", "grey88"), bands)
    ) +
    ggplot2::labs(
      title = paste0("Which ", object$over, "s differ"), x = NULL, y = NULL,
      fill = paste0("p-value (", object$p.adjust.method, ")")
    ) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}
