# What is compared from period to period. A network becomes a few `views`, each a list of
# * `values`: a periods x series matrix, centred, and its sums of `squares`, the largest first;
# * `floors`: for each series, the square of what one heavy edge moves it by. This is added to
#   its sum of squares, so that no single edge is a change;
# * `node` and `layer`: whom each series describes, as labels, or NA;
# * `variances`: the sampling variance of each period, against a usual one's.

# A series needs this many edges in all, and one for every two periods, to be near normal.
fewest_series_edges <- 20
# These bound the work. The busiest nodes are followed and the rest count in the blocks; of their
# series, those that vary most are kept, since a change adds to a series' variance.
most_series_dimensions <- 10
most_node_values <- 4e6
most_view_series <- 2000
# The network summed over time has less noise than its periods, and room for further dimensions.
spare_block_dimensions <- 2
# The quantile of the weights that stands for one heavy edge.
heavy_edge_quantile <- 0.99
# A basis need only span what changes.
basis_tolerance <- 1e-5

# `network` has only the periods to be compared.
period_views <- function(network, d) {
  sums <- run_core(cpp_slice_sums, network, task = "Counting")
  by_layer <- lapply(1:2, function(power) t(matrix(sums[, power], length(network$layers))))
  volume <- rowSums(by_layer[[1]])
  noise <- rowSums(by_layer[[2]]) / volume^2
  edges <- rowMeans(cells_per_slice(network))
  heavy <- stats::quantile(abs(network$edges$weight %||% 1), heavy_edge_quantile, names = FALSE)
  tally <- list(
    network = network, d = min(d, most_series_dimensions), volume = volume,
    # Each layer's weight in each period, and its edges in a mean period.
    by_layer = by_layer[[1]], edges = edges,
    least = ceiling(max(fewest_series_edges, length(volume) / 2)),
    # The squared share of a period that one heavy edge holds.
    grain = mean((heavy / volume)^2)
  )
  sides <- lapply(c("sender", if (network$directed) "receiver"), node_views, tally)
  views <- list(
    volume = new_view(matrix(log(volume)), tally$grain),
    layers = layer_view(tally), blocks = block_view(tally),
    activity = bind_views(lapply(sides, `[[`, "activity")),
    partners = bind_views(lapply(sides, `[[`, "partners"))
  )
  lapply(Filter(function(view) length(view$floors) > 0, views), function(view) {
    view$variances <- noise / stats::median(noise)
    view$values <- view$values - rep(colMeans(view$values), each = length(volume))
    view$squares <- colSums(view$values^2)
    keep_series(view, utils::head(order(-view$squares), most_view_series))
  })
}

new_view <- function(values, floors, node = NA_character_, layer = NA_character_) {
  count <- ncol(values)
  list(
    values = values, floors = rep_len(floors, count), node = rep_len(node, count),
    layer = rep_len(layer, count)
  )
}

bind_views <- function(views) {
  joined <- do.call(Map, c(list(c), views))
  dim(joined$values) <- c(nrow(views[[1]]$values), length(joined$floors))
  joined
}

keep_series <- function(view, kept) {
  fields <- intersect(c("floors", "squares", "node", "layer", "weights"), names(view))
  view[fields] <- lapply(view[fields], `[`, kept)
  view$values <- view$values[, kept, drop = FALSE]
  view
}

# A few huge weights would be all that there is to see. The unit of the weights cancels.
tame_weights <- function(network) {
  weights <- network$edges$weight
  if (length(weights) > 0) {
    network$edges$weight <- sign(weights) * log1p(abs(weights) / stats::median(abs(weights)))
  }
  network
}

# Each layer's share of the volume.
layer_view <- function(tally) {
  edges <- tally$edges
  layers <- which(edges * length(tally$volume) >= tally$least & edges < sum(edges))
  new_view(
    tally$by_layer[, layers, drop = FALSE] / tally$volume, tally$grain,
    layer = tally$network$layers[layers]
  )
}

# U' A V for each layer, as a share of the volume. The bases come from the network summed over
# time, so that no period's noise gets a dimension of its own.
block_view <- function(tally) {
  network <- tally$network
  events <- network_events(network)
  events$time <- coded(events$time$codes, "1", rep(1L, length(network$times)))
  pooled <- collect_network(events, bipartite = network$bipartite)
  d <- min(tally$d + spare_block_dimensions, dim(network)[1:2])
  # An empty diagonal would push weak dimensions under the noise.
  augment <- !network$bipartite && !has_loops(pooled)
  basis <- function(unfolding, side) {
    fit <- duase(pooled, d, unfolding = unfolding, augment = augment, tol = basis_tolerance)
    t(matrix(fit[[side]], ncol = d)) * sqrt(inverse_values(fit$values))
  }
  senders <- basis("wide", "left")
  receivers <- if (network$directed) basis("long", "right") else senders
  layers <- which(tally$edges * length(tally$volume) >= tally$least * tally$d)
  blocks <- run_core(cpp_block_weights, network, layers, senders, receivers, task = "Counting")
  reach <- outer(rowSums(senders^4), rowSums(receivers^4))
  kept <- rep((network$directed | upper.tri(reach, diag = TRUE)) & reach > 0, length(layers))
  owner <- rep(layers, each = d^2)[kept]
  new_view(
    blocks[, kept, drop = FALSE] / tally$volume,
    tally$grain * rep(reach, length(layers))[kept],
    layer = network$layers[owner]
  )
}

# For the nodes on one side, their `activity`, which is their share of the volume in each layer and
# in all, and their `partners`, which is their position but for what follows from their activity.
node_views <- function(side, tally) {
  network <- tally$network
  periods <- length(tally$volume)
  busy <- run_core(
    cpp_node_weights, network, side == "sender", tally$least,
    most_node_values / (periods * tally$d),
    task = "Counting"
  )
  labels <- network[[paste0(side, "s")]][busy$nodes]
  shares <- busy$weights / tally$volume
  whole <- which(busy$layers == 0)
  if (length(whole) == 0) {
    nothing <- new_view(shares, tally$grain)
    return(list(activity = nothing, partners = nothing))
  }
  # A fit's positions over time are those of receivers.
  if (side == "sender") network <- t(network)
  projected <- projections(network, busy$nodes[whole], tally$d)
  places <- projected$values / tally$volume
  own <- shares[, rep_len(whole, ncol(places)), drop = FALSE]
  usual <- matrix(colMeans(places), length(whole))
  level <- colMeans(shares[, whole, drop = FALSE])
  partners <- places - scale_columns(own, colSums(places) / colSums(own))
  list(
    activity = new_view(shares, tally$grain, labels, c(NA, network$layers)[busy$layers + 1]),
    partners = new_view(
      apart_from_blocks(partners, usual, level),
      tally$grain * projected$reach[col(usual)], labels[whole]
    )
  )
}

# The `values` of A' U for some receivers, a periods x (nodes x d) matrix, and each dimension's
# `reach`, the square of U where its weight lies. Dimensions beyond the network's rank are left out.
projections <- function(network, nodes, d) {
  fit <- duase(network, min(d, unfolded_size(network, "double")), tol = basis_tolerance)
  real <- which(fit$values > 0)
  places <- rows_as_array(slice_rows(fit, "time"), "The positions that are followed", nodes)
  places <- t(matrix(places[, real, , drop = FALSE], ncol = length(network$times)))
  senders <- stored_rows(fit, "left")$values
  list(
    values = scale_columns(places, rep(sqrt(fit$values[real]), each = length(nodes))),
    reach = (colSums(senders^4) / fit$values^2)[real]
  )
}

# What whole groups of nodes do together is in the blocks. Here it would be a small part of each of
# many series, which none could learn. So in each period and dimension, the nodes are regressed on
# their `usual` positions, with variances in proportion to their `level` of activity.
apart_from_blocks <- function(values, usual, level) {
  by_node <- matrix(t(values), nrow(usual)) / sqrt(level)
  t(matrix(qr.resid(qr(usual / sqrt(level)), by_node) * sqrt(level), ncol(values)))
}
