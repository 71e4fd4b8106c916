# A `lens` says which sums over a period's edges are taken, and tally_periods() takes them. The sums
# are linear in the edges, and a lens serves for later periods of the same nodes and layers too.

# A series needs this many edges in all, and one for every two periods, to be near normal.
fewest_series_edges <- 20
# These bound the work. The busiest nodes are followed, and the rest count in the blocks.
most_series_dimensions <- 10
most_node_values <- 4e6
# The network summed over time has less noise than its periods, and room for further dimensions.
spare_block_dimensions <- 2
# The quantile of the weights that stands for one heavy edge.
heavy_edge_quantile <- 0.99
# A basis need only span what changes.
basis_tolerance <- 1e-5

# A list of the `layers`, those whose share is `shared` with others, one `heavy` edge's weight, the
# `blocks`, and the `sides` with at most `most_values` values of their nodes in these periods.
# `find_bases` is like series_bases().
learn_lens <- function(network, d, most_values = most_node_values, find_bases = series_bases) {
  d <- min(d, most_series_dimensions)
  periods <- length(network$times)
  least <- ceiling(max(fewest_series_edges, periods / 2))
  edges <- rowSums(cells_per_slice(network))
  bases <- find_bases(network, d)
  list(
    layers = network$layers, shared = which(edges >= least & edges < sum(edges)),
    heavy = heavy_edge(network), blocks = block_lens(bases, which(edges >= least * d), network),
    sides = lapply(names(bases$partners), function(name) {
      side <- side_lens(network, name, least, most_values / (periods * d))
      basis <- bases$partners[[name]]
      c(side, list(basis = basis, reach = colSums(basis$values^4)))
    })
  )
}

# As pooled_bases(), with the basis of each side's `partners`.
series_bases <- function(network, d) {
  sides <- stats::setNames(nm = c("sender", if (network$directed) "receiver"))
  partners <- lapply(sides, function(name) partner_basis(network, name, d))
  c(pooled_bases(network, d + spare_block_dimensions), list(partners = partners))
}

# How far one cell can stray: its whole weight, unless hardly any cell is empty or even half as
# heavy, as among similarities. Then it is the range of the weights.
heavy_edge <- function(network) {
  if (!is_weighted(network)) {
    return(1)
  }
  rare <- 1 - heavy_edge_quantile
  ends <- size_quantiles(network, c(rare, heavy_edge_quantile))
  cells <- prod(dim(network) - c(!network$bipartite, 0, 0, 0))
  is_level <- count_cells(network) >= heavy_edge_quantile * cells && ends[1] > ends[2] / 2
  if (is_level) max(diff(ends), rare * ends[2]) else ends[2]
}

# Orthonormal directions of the network summed over time, so that no period's noise gets one of its
# own: the d x nodes matrices `senders` and `receivers`.
pooled_bases <- function(network, d, tol = basis_tolerance) {
  network$presence <- NULL
  pooled <- change_parts(network, pool_times)
  d <- min(d, dim(network)[1:2])
  # An empty diagonal would push weak dimensions under the noise.
  augment <- !network$bipartite && !has_loops(pooled)
  embed <- function(unfolding) duase(pooled, d, unfolding = unfolding, augment = augment, tol = tol)
  dense <- function(fit, side) {
    rows <- stored_rows(fit, side)
    basis <- matrix(0, d, length(rows$nodes))
    basis[, rows$node] <- t(rows$values) * sqrt(inverse_values(fit$values))
    basis
  }
  wide <- embed("wide")
  long <- if (length(network$layers) > 1 && network$directed) embed("long") else wide
  senders <- dense(wide, "left")
  list(senders = senders, receivers = if (network$directed) dense(long, "right") else senders)
}

pool_times <- function(part) {
  events <- network_events(part)
  events$time <- coded(events$time$codes, "1", rep(1L, length(part$times)))
  collect_network(events, bipartite = part$bipartite)
}

# The directions in each layer of the partners of one side. They come from the periods side by side,
# as a pattern that reverses leaves no trace in their sum.
partner_basis <- function(network, name, d) {
  network$presence <- NULL
  if (name == "sender") network <- t(network)
  fit <- duase(network, min(d, unfolded_size(network, "double")), tol = basis_tolerance)
  basis <- directions(fit, "left")
  basis$values <- basis$values[, fit$values > 0, drop = FALSE]
  basis
}

# The singular vectors on one side of a fit, as stored_rows() gives its positions.
directions <- function(fit, side) {
  rows <- stored_rows(fit, side)
  rows$values <- scale_columns(rows$values, sqrt(inverse_values(fit$values)))
  rows
}

# Of the entries of U' A V in some `layers`, those that are `kept`, with the layer that is their
# `owner`, and their `reach`: the square of what an edge adds, where their weight lies.
block_lens <- function(bases, layers, network) {
  reach <- outer(rowSums(bases$senders^4), rowSums(bases$receivers^4))
  kept <- rep((network$directed | upper.tri(reach, diag = TRUE)) & reach > 0, length(layers))
  c(bases[c("senders", "receivers")], list(
    layers = layers, kept = kept, reach = rep(reach, length(layers))[kept],
    owner = network$layers[rep(layers, each = length(reach))[kept]]
  ))
}

# The nodes with `least` edges or more in one layer, or in all of them together, which is layer 0
# and comes last: their `nodes` and `layers`. Only the `most` with the most edges are kept.
busy_nodes <- function(network, as_sender, least, most) {
  is_split <- as_sender && is_on_cluster(network)
  fewest <- if (is_split) 1 else least
  busy <- join_parts(network, run_named_core, "cpp_busy_nodes", as_sender, fewest)
  if (is_split) {
    pairs <- number_pairs(busy$nodes, busy$layers + 1L)
    edges <- c(rowsum(busy$edges, pairs$codes))
    busy <- list(nodes = pairs$first, layers = pairs$second - 1L, edges = edges)
  }
  # Ties are left out together, so that the order of the nodes does not matter.
  spare <- length(busy$edges) - floor(most)
  if (spare > 0) least <- max(least, sort(busy$edges, partial = spare)[spare] + 1)
  kept <- which(busy$edges >= least)
  kept <- kept[order(busy$layers[kept] == 0, busy$layers[kept], busy$nodes[kept])]
  lapply(busy[c("nodes", "layers")], `[`, kept)
}

# The nodes that are followed, as busy_nodes() gives them, and their `labels`.
side_lens <- function(network, name, least, most) {
  busy <- busy_nodes(network, name == "sender", least, most)
  labels <- network[[paste0(name, "s")]]
  runs <- presence_runs(network, name)
  if (!is.null(runs)) {
    # A series is flat where its node is absent, which would pass for a lack of noise.
    periods <- length(network$times)
    stays <- sum_over_stays(runs, length(labels), rep(1, periods))
    busy <- lapply(busy, `[`, stays[busy$nodes] >= periods / 2)
  }
  c(busy, list(name = name, labels = labels[busy$nodes]))
}

# Matrices with a row for each period: the weights and places of each side's nodes, the `blocks`,
# and those of tally_layers().
tally_periods <- function(network, lens) {
  blocks <- lens$blocks
  products <- sum_core(
    network, "cpp_block_weights", blocks$layers, blocks$senders, blocks$receivers
  )
  sides <- lapply(lens$sides, function(side) {
    as_sender <- side$name == "sender"
    own <- sum_core(network, "cpp_node_tallies", as_sender, side[c("nodes", "layers")], side$basis)
    stats::setNames(own, paste0(side$name, "_", names(own)))
  })
  blocks <- list(blocks = products[, blocks$kept, drop = FALSE])
  c(unlist(sides, recursive = FALSE), blocks, tally_layers(network))
}

# The weight of all `layers`, and the sums of the weights `observed` and of their `squares`.
tally_layers <- function(network) {
  sums <- sum_core(network, "cpp_slice_sums")
  by_layer <- lapply(1:2, function(power) t(matrix(sums[, power], length(network$layers))))
  totals <- lapply(by_layer, function(own) matrix(rowSums(own)))
  list(layers = by_layer[[1]], observed = totals[[1]], squares = totals[[2]])
}
