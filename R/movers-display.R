movers_title <- function(x) {
  paste0("The ", attr(x, "side"), "s that moved most")
}

#' @export
print.duase_movers <- function(x, ...) {
  cat(movers_title(x), ": ", attr(x, "comparison"), "\n", sep = "")
  print_rows(as.data.frame(x), 10)
  invisible(x)
}

#' @export
autoplot.duase_movers <- function(object, top = 15, ...) {
  check_dots_empty(...)
  shown <- utils::head(object, check_count(top))
  parts <- c("activity", "direction")
  plot_shares(shown$node, shown[parts], "stack") +
    ggplot2::labs(
      title = movers_title(object),
      subtitle = wrapped(attr(object, "comparison")), x = "Share of the squared distance"
    )
}
