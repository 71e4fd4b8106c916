#' @export
print.duase_fit_summary <- function(x, ...) {
  cat(x$heading, "", sep = "\n")
  table <- x$dimensions
  table[c("node", "layer")] <- lapply(table[c("node", "layer")], short_labels)
  if (!any(table$loop_share > 0.05, na.rm = TRUE)) table$loop_share <- NULL
  print_rows(table, 10)
  cat("\n")
  if (nrow(x$findings) == 0) {
    cat("No node, layer, self-loop, volume or heavy tail dominates the fit.\n")
  } else {
    lines <- paste("*", x$findings$finding, x$findings$remedy)
    cat(strwrap(lines, getOption("width"), exdent = 2), sep = "\n")
  }
  invisible(x)
}

#' @export
autoplot.duase_fit_summary <- function(object, ...) {
  check_dots_empty(...)
  shown <- utils::head(object$dimensions, 20)
  shares <- list(
    "largest node" = shown$node_share, "largest layer" = shown$layer_share,
    "self-loops" = shown$loop_share
  )
  plot_shares(as.character(shown$dimension), Filter(Negate(anyNA), shares), "dodge") +
    ggplot2::labs(title = "What each dimension rests on", x = "Share", y = "Dimension")
}
