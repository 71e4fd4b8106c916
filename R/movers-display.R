movers_title <- function(x) {
  paste0("The ", attr(x, "side"), "s that moved most")
}

#' @export
print.duase_movers <- function(x, ...) {
  print_comparisons(x, movers_title(x))
}

#' @export
autoplot.duase_movers <- function(object, top = 15, ...) {
  check_dots_empty(...)
  shown <- leading_rows(object, check_count(top))
  parts <- c("activity", "direction")
  plot_shares(shown$node, shown[parts], "stack", comparison_panels(object, shown)) +
    ggplot2::labs(
      title = movers_title(object),
      subtitle = comparison_subtitle(object), x = "Share of the squared distance"
    )
}
