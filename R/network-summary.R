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
      edges = as_counts(add_up(counts$edges)), weight = add_up(counts$weight),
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
  totals <- sum_core(network, "cpp_network_totals", network$directed, network$bipartite)
  if (is_on_cluster(network)) {
    # A sender may be active in several parts.
    for (over in c("layer", "time")) {
      found <- over_parts(network, list_active_nodes, over)
      totals[[over]] <- do.call(mapply, c(function(...) length(unique(c(...))), found))
    }
  }
  totals
}

# For each layer or time. The receivers of a bipartite network are numbered after its senders.
list_active_nodes <- function(part, over) {
  cells <- cells_per_slice(part)
  groups <- split(seq_along(cells), if (over == "layer") row(cells) else col(cells))
  lapply(unname(groups), function(slices) {
    at <- rows_in(part$edges, slices)
    unique(c(part$edges$from[at], part$bipartite * length(part$senders) + part$edges$to[at]))
  })
}

# Integers, unless they are too large for that.
as_counts <- function(x) {
  if (all(x <= .Machine$integer.max)) as.integer(x) else x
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
