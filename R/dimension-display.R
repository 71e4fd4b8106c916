#' @rdname select_dimension
#' @param object A result of `select_dimension()`.
#' @param row.names,optional Ignored.
#' @param ... Must be empty.
#' @export
autoplot.duase_dimension <- function(object, ...) {
  check_dots_empty(...)
  table <- as.data.frame(object)
  is_local <- object$method == "auto" && !is.null(object$thresholds)
  table$noise <- if (is_local) table$threshold else table$noise_edge
  noise_name <- if (is_local) "reach of noise" else "noise edge"
  ggplot2::ggplot(table, ggplot2::aes(.data$dimension, .data$value)) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$noise, linetype = noise_name),
      colour = "grey45", na.rm = TRUE
    ) +
    ggplot2::geom_point(ggplot2::aes(colour = factor(.data$kept, c(TRUE, FALSE))), size = 2) +
    ggplot2::scale_colour_manual(
      values = c("TRUE" = plot_colours[["blue"]], "FALSE" = "grey65"),
      labels = c("TRUE" = "kept", "FALSE" = "left out")
    ) +
    ggplot2::scale_linetype_manual(values = "dashed") +
    ggplot2::scale_x_continuous(breaks = function(limits) unique(ceiling(pretty(limits)))) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      title = "Scree plot",
      subtitle = paste(strwrap(paste0("d = ", object$d, ": ", object$reason), 75), collapse = "\n"),
      x = "Dimension", y = "Singular value", colour = NULL, linetype = NULL
    ) +
    plot_theme()
}

#' @rdname select_dimension
#' @export
as.data.frame.duase_dimension <- function(x, row.names = NULL, # nolint: object_name_linter.
                                          optional = FALSE, ...) {
  check_table_dots(...)
  dimension <- seq_along(x$values)
  # The selection in a fit of format 1 has no thresholds.
  threshold <- x$thresholds %||% NA_real_
  data.frame(
    dimension,
    value = x$values, noise_edge = x$edges, kept = dimension <= x$d, threshold,
    stands_out = x$values > threshold
  )
}

#' @export
print.duase_dimension <- function(x, ...) {
  rules <- sub(" .*", "", names(x$choices))
  answers <- tapply(x$choices, factor(rules, unique(rules)), paste, collapse = ", ")
  cat(
    paste0("Dimension ", x$d, ": ", x$reason),
    paste("Singular values:", listed(signif(x$values, 4), 8)),
    if (!is.null(x$thresholds) && !anyNA(x$thresholds)) {
      paste("Reach of noise: ", listed(signif(x$thresholds, 4), 8))
    },
    paste("Rules:", paste(names(answers), sub("^NA$", "none", answers), collapse = "; ")),
    sep = "\n"
  )
  invisible(x)
}
