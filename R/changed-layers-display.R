#' @export
print.duase_changed_layers <- function(x, ...) {
  cat("Each layer's share of the change: ", attr(x, "comparison"), "\n", sep = "")
  print_rows(as.data.frame(x), 10)
  invisible(x)
}

#' @export
autoplot.duase_changed_layers <- function(object, top = 20, ...) {
  check_dots_empty(...)
  shown <- utils::head(object, check_count(top))
  shares <- list("of the change" = shown$share, "of the positions (baseline)" = shown$baseline)
  plot_shares(shown$layer, shares, "dodge") +
    ggplot2::labs(
      title = "The layers that changed most", subtitle = wrapped(attr(object, "comparison")),
      x = "Share"
    )
}
