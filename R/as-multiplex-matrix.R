#' @rdname as_multiplex
#' @export
as_multiplex.default <- function(x, ..., # nolint: object_name_linter.
                                 directed = NULL, loops = TRUE, transform = "none", nodes = NULL,
                                 bipartite = NULL, present = NULL, cluster = NULL,
                                 threads = getOption("duase.threads")) {
  local_threads(threads)
  if (is_edge_list(x)) {
    return(as_multiplex(
      as.data.frame(x), ...,
      directed = directed, loops = loops, transform = transform, nodes = nodes,
      bipartite = bipartite, present = present, cluster = cluster
    ))
  }
  grid <- if (is.array(x) && length(dim(x)) > 2) array_grid(x, ...) else list_grid(x, ...)
  nodes <- node_table(nodes)
  if (is.null(bipartite)) note_edge_list(x) else check_flag(bipartite)
  check_weights(grid)
  ends <- if (is_named(grid)) named_ends(grid, bipartite) else unnamed_ends(grid, bipartite, nodes)
  sizes <- vapply(grid$slices, function(slice) length(slice$from), 1)
  events <- list(
    from = ends$from, to = ends$to,
    layer = coded(grid$layer, grid$layers), time = coded(grid$time, grid$times),
    run_ends = cumsum(sizes),
    weight = gather_weights(grid$slices)
  )
  network <- collect_network(
    place_nodes(events, nodes, ends$bipartite),
    bipartite = ends$bipartite, loops = check_flag(loops),
    node_data = node_attributes(nodes) %||% gather_node_data(grid$slices)
  )
  if (is.null(directed) && any(unlist(lapply(grid$slices, `[[`, "directed")))) directed <- TRUE
  network <- transform_weights(settle_direction(network, directed), transform)
  to_cluster(with_presence(network, present), cluster)
}

# A matrix whose columns are named as a table's are. Words may be nodes too, `from` among them.
is_edge_list <- function(x) {
  names <- if (is.matrix(x) && !identical(rownames(x), colnames(x))) colnames(x)
  all_roles <- length(names) > 1 && all(is_named_like(names, names(column_synonyms)))
  identical(fold_name(as.character(names[1:2])), c("from", "to")) ||
    (all_roles && names_both_ends(names[nchar(names) > 1]))
}

note_edge_list <- function(x) {
  two_columns <- is.matrix(x) && ncol(x) == 2 && nrow(x) > 2
  if (two_columns && isTRUE(all(x >= 1 & x == round(x)) && max(x) > 2)) {
    inform(
      "`x` is read as a bipartite network with two receivers; `bipartite = TRUE` confirms that. ",
      "If it lists edges, give data.frame(from = x[, 1], to = x[, 2])."
    )
  }
}

check_weights <- function(grid) {
  for (at in seq_along(grid$slices)) {
    slice <- grid$slices[[at]]
    if (is.finite(sum(slice$weight)) || all(is.finite(slice$weight))) next
    cell <- which(!is.finite(slice$weight))[1]
    abort(
      "The weight in row ", slice$from[cell], ", column ", slice$to[cell], " of ",
      grid_place(grid, at), " is ", slice$weight[cell], ". Weights must be finite; 0 is no edge."
    )
  }
}

gather_weights <- function(slices) {
  if (!all(vapply(slices, function(slice) is.null(slice$weight), NA))) {
    unlist(lapply(slices, function(slice) slice$weight %||% rep.int(1, length(slice$from))))
  }
}

# The vertex attributes of graph objects; the first graph that has a node describes it.
gather_node_data <- function(slices) {
  tables <- lapply(slices, `[[`, "node_data")
  if (any(lengths(tables) > 0)) {
    all <- data.table::setDF(data.table::rbindlist(unique(tables), fill = TRUE))
    `rownames<-`(all[!duplicated(all$node), , drop = FALSE], NULL)
  }
}

is_named <- function(grid) {
  named <- vapply(grid$slices, function(slice) {
    names <- lengths(slice[c("senders", "receivers")]) > 0
    all(names) || (any(names) && slice$dim[1] == slice$dim[2])
  }, NA)
  if (any(named) && !all(named)) {
    abort(
      "The nodes of ", grid_place(grid, which(named)[1]), " have names, but those of ",
      grid_place(grid, which(!named)[1]), " do not. Name them everywhere, so they can be matched."
    )
  }
  all(named)
}

named_ends <- function(grid, bipartite) {
  senders <- name_runs(grid, "senders", "receivers")
  receivers <- name_runs(grid, "receivers", "senders")
  bipartite <- bipartite %||% !any(unlist(senders$sets) %in% unlist(receivers$sets))
  shared <- if (!bipartite) merge_labels(c(senders$sets, receivers$sets), sort_labels)
  code_end <- function(end, names) {
    labels <- shared %||% merge_labels(names$sets, sort_labels)
    positions <- lapply(names$sets, match, labels)[names$run]
    coded(unlist(Map(function(slice, own) own[slice[[end]]], grid$slices, positions)), labels)
  }
  list(from = code_end("from", senders), to = code_end("to", receivers), bipartite = bipartite)
}

# Slices mostly repeat the names of the one before, so each `run` of them shares one of the `sets`.
name_runs <- function(grid, side, fallback) {
  names <- lapply(grid$slices, function(slice) slice[[side]] %||% slice[[fallback]])
  fresh <- !unlist(Map(identical, names, c(list(NULL), names[-length(names)])))
  sets <- lapply(which(fresh), function(at) node_names(names[[at]], grid_place(grid, at)))
  list(sets = sets, run = cumsum(fresh))
}

node_names <- function(names, place) {
  check_labels(plain_integers(as_label(names)), paste("the node names of", place))
}

unnamed_ends <- function(grid, bipartite, nodes) {
  first <- grid$slices[[1]]
  size <- first$dim
  odd <- Position(function(slice) any(slice$dim != size), grid$slices)
  if (!is.na(odd)) {
    abort(
      "The size of ", grid_place(grid, odd), " differs from that of ", grid_place(grid, 1),
      ". Give the rows and columns names, so that nodes can be matched."
    )
  }
  if (isFALSE(bipartite) && size[1] != size[2]) {
    abort("A matrix without names must be square, unless it is bipartite.")
  }
  bipartite <- bipartite %||% (size[1] != size[2])
  check_size(max(size), "node")
  labels <- function(names, n) if (is.null(names)) default_labels(n) else node_names(names, "`x`")
  senders <- labels(first$senders, size[1])
  if (!bipartite && NROW(nodes) == size[1] && !all(nodes$node %in% senders)) senders <- nodes$node
  receivers <- if (bipartite) labels(first$receivers, size[2]) else senders
  gather <- function(end) unlist(lapply(grid$slices, `[[`, end))
  list(
    from = coded(gather("from"), senders), to = coded(gather("to"), receivers),
    bipartite = bipartite
  )
}

# `network` holds the matrices as they were given.
settle_direction <- function(network, directed) {
  if (check_directed(directed %||% network$bipartite, network$bipartite)) {
    return(network)
  }
  edges <- network$edges
  # Unequal sums rule out symmetry without sorting.
  reversed <- if (sum(edges$from - edges$to) == 0) t(network)$edges
  cells <- c("offsets", "from", "to")
  if (identical(edges[cells], reversed[cells]) && all_close(edges$weight, reversed$weight)) {
    if (!is.null(edges$weight)) network$edges$weight <- pmax(edges$weight, reversed$weight)
    network$directed <- FALSE
    return(network)
  }
  if (is.null(directed)) {
    return(network)
  }
  if (any(edges$from < edges$to) && any(edges$from > edges$to)) {
    abort(
      "`directed = FALSE` needs symmetric or triangular matrices. To add the two directions, ",
      "use as_multiplex(as_multiplex(x), directed = FALSE)."
    )
  }
  as_multiplex(network, directed = FALSE)
}

# Equal but for rounding, as the two triangles of a computed matrix may be.
all_close <- function(a, b) {
  identical(a, b) || all(abs(a - b) <= 100 * .Machine$double.eps * abs(a))
}
