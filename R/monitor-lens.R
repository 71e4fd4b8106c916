# A monitor's lens, which must serve for periods that it has not seen. Beside the fields of
# learn_lens() it has the `unit` of the weights, and which labels are `known`: TRUE or NA.

most_watched_nodes <- 500
# This bounds the work of finding the bases. Rarer nodes would bring more noise than direction.
most_basis_nodes <- 5000
# So that no one edge moves a block far, a node counts at most this many times as much as usual. A
# group with a ninth of the weight is left as it is.
most_basis_deviations <- 3

# `network` has the periods that the lens is fitted to, with weights tamed in that `unit`.
watching_lens <- function(network, d, unit) {
  d <- min(max(d, 2), most_series_dimensions)
  known <- lapply(used_labels(network), function(used) replace(used, !used, NA))
  most_values <- most_watched_nodes * d * length(network$times)
  lens <- learn_lens(network, d, most_values, lasting_bases)
  # The first direction is nearly the same for every partner, and only repeats a node's activity.
  for (side in seq_along(lens$sides)) lens$sides[[side]]$reach[1] <- 0
  c(lens, list(unit = unit, known = known))
}

# As raw_views(), without the series that have no reach.
watched_views <- function(tallies, lens) {
  views <- raw_views(tallies, lens, lens$usual)
  views <- lapply(views, function(view) keep_series(view, view$floors > 0))
  Filter(function(view) length(view$floors) > 0, views)
}

# As tame_weights(), but the `unit` stays 1, so that a network with no weights needs none.
tame_watched <- function(network, unit) {
  if (unit != 1 || !is.null(network$edges$weight)) {
    network$edges$weight <- tame_weights(network, unit)$edges$weight / log(2)
  }
  network
}

# As series_bases(). Those of a sparse network follow the very edges of a few hubs, which later
# periods do not repeat. These come from the busy nodes, summed over time, with each edge divided by
# the roots of its ends' degrees, as in the regularised Laplacian.
lasting_bases <- function(network, d) {
  sizes <- c(from = length(network$senders), to = length(network$receivers))
  core <- busy_core(network, most_basis_nodes)
  events <- network_events(network)
  for (side in names(core)) {
    nodes <- core[[side]]
    positions <- replace(integer(sizes[[side]]), nodes, seq_along(nodes))
    events[[side]] <- coded(events[[side]]$codes, events[[side]]$labels[nodes], positions)
  }
  events$time <- coded(events$time$codes, "1", rep(1L, length(network$times)))
  pooled <- collect_network(events, directed = network$directed, bipartite = network$bipartite)
  degrees <- run_core(cpp_node_totals, pooled, task = "Counting")
  scales <- lapply(degrees, function(own) 1 / sqrt(own + mean(own) + .Machine$double.xmin))
  edges <- pooled$edges
  pooled$edges$weight <- cell_weights(pooled) * scales$from[edges$from] * scales$to[edges$to]
  bases <- series_bases(pooled, d)
  for (side in names(core)) {
    name <- c(from = "senders", to = "receivers")[[side]]
    own <- t(bases[[name]]) * scales[[side]]
    most <- most_basis_deviations * sqrt(colSums(own^2 * degrees[[side]]) / sum(degrees[[side]]))
    most <- rep(most, each = nrow(own))
    own <- t(unit_columns(pmax(pmin(own, most), -most)))
    bases[[name]] <- matrix(0, nrow(own), sizes[[side]])
    bases[[name]][, core[[side]]] <- own
  }
  others <- c(sender = "to", receiver = "from")[names(bases$partners)]
  bases$partners <- Map(bases$partners, others, f = function(basis, side) {
    basis$values <- unit_columns(basis$values * scales[[side]][basis$node])
    replace(basis, c("node", "nodes"), list(core[[side]][basis$node], nameless(sizes[[side]])))
  })
  bases
}

unit_columns <- function(values) {
  scale_columns(values, 1 / sqrt(colSums(values^2) + .Machine$double.xmin))
}

# The `most` nodes of `from` and `to` with most edges, or more until they have one among themselves.
busy_core <- function(network, most) {
  edges <- network$edges
  degrees <- list(
    from = tabulate(edges$from, length(network$senders)),
    to = tabulate(edges$to, length(network$receivers))
  )
  if (!network$bipartite) degrees$from <- degrees$to <- degrees$from + degrees$to
  linked <- max(pmin(degrees$from[edges$from], degrees$to[edges$to]))
  lapply(degrees, function(own) {
    at_least <- rev(cumsum(rev(tabulate(own))))
    which(own >= min(which(at_least <= most), linked))
  })
}

# As tally_periods(), with the weight on the `newcomers`. `network` is tamed, and has the labels of
# the lens, and perhaps more after them.
tally_watched <- function(network, lens) {
  totals <- tally_layers(network)
  known <- lens$known
  if (any(lengths(known) < dim(network)[1:3]) || anyNA(known, recursive = TRUE)) {
    cells <- cells_per_slice(network)
    in_layer <- rep.int(known$layer[row(cells)], cells)
    is_new <- is.na(known$from[network$edges$from] + known$to[network$edges$to] + in_layer)
    # A newcomer has no direction, and would only be noise in its partner's position.
    network <- keep_edges(network, !is_new)
  }
  network <- keep_slices(network, seq_along(known$layer))
  network$senders <- nameless(length(known$from))
  network$receivers <- nameless(length(known$to))
  tallies <- tally_periods(network, lens)
  tallies$newcomers <- totals$observed - tallies$observed
  replace(tallies, names(totals), totals)
}
