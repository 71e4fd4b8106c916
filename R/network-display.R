#' @rdname duase_network
#' @export
print.duase_network <- function(x, ...) {
  cat(describe_network(x), sep = "\n")
  invisible(x)
}

describe_network <- function(x) {
  x <- check_network_fields(x)
  nodes <- counted(length(x$senders), if (x$bipartite) "sender" else "node")
  if (x$bipartite) nodes <- paste0(nodes, ", ", counted(length(x$receivers), "receiver"))
  kind <- if (x$bipartite) "A bipartite" else if (x$directed) "A directed" else "An undirected"
  weights <- if (is_weighted(x)) {
    ends <- unique(as_label(signif(weight_range(x), 4)))
    paste0(paste(ends, collapse = " to "), if (x$transform == "log1p") " (log1p)")
  }
  times <- if (length(x$times) > 4) c(x$times[1:2], "...", x$times[length(x$times)]) else x$times
  gaps <- paste0(x$times, ifelse(x$partial, " (partial)", " (empty)"))[gap_times(x)]
  line <- function(name, labels) if (length(labels) > 0) paste(name, listed(labels))
  c(
    paste0(
      kind, " network: ", nodes, ", ", counted(length(x$layers), "layer"), ", ",
      counted(length(x$times), "time"), ", ", counted(count_edges(x), "edge"), describe_cluster(x)
    ),
    line("Layers: ", if (!identical(x$layers, "1")) x$layers),
    line("Times:  ", if (!identical(x$times, "1")) times),
    line("Gaps:   ", gaps),
    line("Present:", describe_presence(x)),
    line("Weights:", weights),
    line("Node data:", names(x$node_data)[-1])
  )
}

describe_cluster <- function(network) {
  if (!is_on_cluster(network)) {
    return(NULL)
  }
  workers <- length(lease_team(network$edges$lease)$cluster)
  if (workers == 0) ", left on a cluster" else paste(" on", counted(workers, "worker"))
}

# How many nodes there are at a time, if that is not always all of them.
describe_presence <- function(network) {
  if (is.null(network[["presence"]])) {
    return(NULL)
  }
  nouns <- if (network$bipartite) c("sender", "receiver") else "node"
  counts <- Map(presence_sides(network), nouns, f = function(side, noun) {
    ends <- range(sum_over_present(presence_runs(network, side), length(network$times)))
    paste0(if (ends[1] < ends[2]) paste(format_count(ends[1]), "to "), counted(ends[2], noun))
  })
  paste(paste(counts, collapse = " and "), "at a time")
}

#' @export
print.duase_network_summary <- function(x, ...) {
  most <- 25
  cat(attr(x, "heading"), "\n", sep = "")
  for (name in names(x)) {
    cat("\n")
    print(utils::head(x[[name]], most), row.names = FALSE)
    hidden <- nrow(x[[name]]) - most
    if (hidden > 0) cat("and ", format_count(hidden), " more in $", name, "\n", sep = "")
  }
  invisible(x)
}
