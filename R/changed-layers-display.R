#' @export
print.duase_changed_layers <- function(x, ...) {
  print_comparisons(x, "Each layer's share of the change")
}

#' @export
autoplot.duase_changed_layers <- function(object, top = 20, ...) {
  check_dots_empty(...)
  shown <- leading_rows(object, check_count(top))
  shares <- list("of the change" = shown$share, "of the positions (baseline)" = shown$baseline)
  plot_shares(shown$layer, shares, "dodge", comparison_panels(object, shown)) +
    ggplot2::labs(
      title = "The layers that changed most", subtitle = comparison_subtitle(object), x = "Share"
    )
}
