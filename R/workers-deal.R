# Moving edges to, between and from the workers of a cluster, a piece at a time.

# A piece of this many edges takes some tens of megabytes, and far longer to send than to ask for.
piece_edges <- 2^21

# As collect_network() followed by transform_weights(), for events that come in pieces with the same
# labels. `feed(take)` must call `take(events)` for each of them, and at least once.
deal_network <- function(cluster, feed, ..., transform = "none") {
  transform <- check_choice(transform, transforms)
  lease <- new_lease(check_cluster(cluster))
  network <- fill_lease(lease, function() {
    piece <- NULL
    feed(function(events) {
      piece <<- collect_network(events, ...)
      deal_piece(lease, piece)
    })
    piece
  })
  transform_weights(network, transform)
}

# The same network with its edges on the `cluster`, unless that is NULL.
to_cluster <- function(network, cluster) {
  if (is.null(cluster)) {
    return(network)
  }
  if (is_on_cluster(network) && identical(lease_team(network_lease(network))$cluster, cluster)) {
    return(network)
  }
  network <- check_network(network)
  refuse_presence(network, "A cluster")
  lease <- new_lease(check_cluster(cluster))
  fill_lease(lease, function() {
    for (index in seq_len(ceiling(count_cells(network) / piece_edges))) {
      deal_piece(lease, nth_piece(network, index, piece_edges))
    }
    network
  })
}

# `fill()` deals the pieces, and returns any network with the right labels.
fill_lease <- function(lease, fill) {
  held <- NULL
  on.exit(if (is.null(held)) end_lease(lease, drop_pieces))
  network <- fill()
  held <- ask_workers(lease, join_stored_pieces, dim(network))
  hold_parts(network, lease, held)
}

deal_piece <- function(lease, piece) {
  shares <- split_edges(piece, length(lease_team(lease)$cluster))
  ask_workers(lease, store_pieces, each = lapply(shares, list))
}

# A list of `edges`, one for each worker.
split_edges <- function(network, workers) {
  run_core(cpp_split_edges, network, workers, task = "Dealing the edges")
}

# The network with only the stretch of `size` edges that is number `index`.
nth_piece <- function(network, index, size) {
  edges <- network$edges
  offsets <- pmin(pmax(edges$offsets - (index - 1) * size, 0), size)
  kept <- (index - 1) * size + seq_len(max(offsets))
  network$edges <- list(
    offsets = offsets, from = edges$from[kept], to = edges$to[kept], weight = edges$weight[kept]
  )
  network
}

# t() of a network on a cluster. Its senders become receivers, so the edges change workers.
reverse_parts <- function(network) {
  lease <- lease_beside(network)
  workers <- length(lease_team(lease)$cluster)
  size <- ceiling(piece_edges / workers)
  fill_lease(lease, function() {
    largest <- max(unlist(over_parts(network, count_cells)))
    for (index in seq_len(ceiling(largest / size))) {
      shares <- over_parts(network, reversed_shares, index, size, workers)
      by_worker <- lapply(seq_len(workers), function(rank) lapply(shares, `[[`, rank))
      ask_workers(lease, store_pieces, each = by_worker)
    }
    t(without_edges(network))
  })
}

reversed_shares <- function(part, index, size, workers) {
  split_edges(t(nth_piece(part, index, size)), workers)
}

# The same network on this machine.
collect_parts <- function(network) {
  if (!is_on_cluster(network)) {
    return(network)
  }
  cells <- count_cells(network)
  bytes <- 2 * cells * if (is_weighted(network)) 16 else 8
  check_memory(bytes, paste("Collecting", counted(cells, "edge"), "from the cluster"))
  store <- rlang::new_environment(list(pieces = over_parts(network, getElement, "edges")))
  network$edges <- join_pieces(store, dim(network))
  network
}

store_pieces <- function(store, pieces) {
  store$pieces <- c(store$pieces, Filter(function(piece) length(piece$from) > 0, pieces))
  store$is_large <- length(store$pieces) > 10
  NULL
}

drop_pieces <- function(store) {
  store$pieces <- NULL
}

join_stored_pieces <- function(store, shape) {
  keep_part(store, join_pieces(store, shape))
}

# The sum of the `pieces` in a store, which gives them up. They are added a band of slices at a
# time, so that no more than two copies of the edges exist at once.
join_pieces <- function(store, shape) {
  sizes <- Reduce(function(sizes, piece) sizes + diff(piece$offsets), store$pieces, 0)
  sizes <- rep_len(sizes, prod(shape[3:4]))
  tidy_up <- function(full = TRUE) if (sum(sizes) > many_edges) gc(full = full)
  bands <- lapply(unname(split(seq_along(sizes), cumsum(sizes) %/% piece_edges)), function(band) {
    tidy_up(full = FALSE)
    joined <- bind_edges(lapply(store$pieces, cpp_keep_slices, band))
    events <- list(
      from = coded(joined$from, NULL, seq_len(shape[1])),
      to = coded(joined$to, NULL, seq_len(shape[2])), layer = coded(NULL, "1"),
      time = coded(rep(seq_along(band), length(store$pieces)), band),
      run_ends = joined$offsets[-1], weight = joined$weight
    )
    band_shape <- c(shape[1:2], 1L, length(band))
    run_core(cpp_collect_cells, events, band_shape, FALSE, TRUE, task = "Building the network")
  })
  store$pieces <- NULL
  tidy_up()
  edges <- bind_edges(bands)
  rm(bands)
  tidy_up()
  edges
}

# The `edges` whose slices are those of several, one after another.
bind_edges <- function(parts) {
  joined <- function(read) unlist(lapply(parts, read))
  has_weights <- any(joined(function(part) !is.null(part$weight)))
  list(
    offsets = cumsum(c(0, joined(function(part) diff(part$offsets)))),
    from = as.integer(joined(function(part) part$from)),
    to = as.integer(joined(function(part) part$to)),
    weight = if (has_weights) joined(function(part) cell_weights(list(edges = part)))
  )
}
