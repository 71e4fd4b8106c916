#' @rdname duase_network
#' @export
summary.duase_network <- function(object, ...) {
  check_dots_empty(...)
  object <- check_network_fields(object)
  counts <- network_totals(object)
  totals <- function(over) {
    add_up <- function(slices) {
      (if (over == "layer") rowSums else colSums)(matrix(slices, length(object$layers)))
    }
    table <- data.frame(
      object[[paste0(over, "s")]],
      edges = as.integer(add_up(counts$edges)), weight = add_up(counts$weight),
      nodes = counts[[over]]
    )
    stats::setNames(table, c(over, names(table)[-1]))
  }
  structure(
    list(layers = totals("layer"), times = cbind(totals("time"), gap = gap_times(object))),
    heading = describe_network(object)[1], class = "duase_network_summary"
  )
}

# The `edges` and `weight` of each slice, and the active nodes of each `layer` and `time`.
network_totals <- function(network) {
  run_core(cpp_network_totals, network, network$directed, network$bipartite, task = "Counting")
}

#' @rdname duase_network
#' @export
as.data.frame.duase_network_summary <- function(x, ..., over = c("time", "layer")) {
  check_table_dots(...)
  x[[paste0(check_choice(over, c("time", "layer")), "s")]]
}

#' @export
tidy.duase_network_summary <- function(x, ...) {
  as.data.frame(x, ...)
}
