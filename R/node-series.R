# The series by which each node is judged, and the study that holds what they share.

# The shares of so many layers are followed, the busiest. R/period-lens.R has the other bounds.
most_followed_layers <- 4
# Any basis gives valid tests, so it need not be exact.
followed_basis_tolerance <- 1e-3

# A list of the tamed `network` of the times that are not gaps, which are `kept`; its `movement`;
# the `layers` that are followed; and for each of its `sides`, the `nodes` that are followed and the
# `basis` of their partners. `chosen` are labels of nodes to follow however many others there are.
# `changes` are known ones, among the kept times.
study_nodes <- function(fit, chosen = NULL, changes = no_changes) {
  kept <- which(!gap_times(fit$network))
  network <- even_out_cells(keep_slices(fit$network, times = kept))
  d <- min(length(fit$values), most_series_dimensions) + spare_block_dimensions
  pooled <- pooled_bases(network, d, followed_basis_tolerance)
  bases <- c(list(receiver = pooled$senders), if (network$directed) list(sender = pooled$receivers))
  edges <- rowSums(cells_per_slice(network))
  layers <- utils::head(order(-edges), min(most_followed_layers, sum(edges > 0) - 1))
  sides <- Map(names(bases), bases, f = function(side, basis) {
    most <- most_node_values / (length(kept) * (1 + nrow(basis) + length(layers)))
    list(name = side, basis = basis, nodes = followed_nodes(network, side, most, chosen))
  })
  movement <- learn_movement(
    list(volume = volume_series(network)), axis_of(network, "time"),
    sloped = "kink" %in% changes$kind, changes = changes
  )
  list(network = network, kept = kept, movement = movement, layers = layers, sides = sides)
}

# A Poisson count is hardly ever more than this many times its mean plus one.
heavy_cell_ratio <- 3

# A few huge weights would be all that there is to see, but their logarithms do not grow in
# proportion to the volume, so that more of the same would move every hub. Each cell is therefore
# divided by its own mean plus the median weight, and only what is heavy for it is cut down.
even_out_cells <- function(network) {
  if (!is_weighted(network)) {
    return(network)
  }
  volumes <- period_sums(network)[, 1]
  change_parts(network, even_out_part, usual_weight(network), volumes / mean(volumes))
}

even_out_part <- function(part, unit, volumes) {
  part$edges$weight <- run_core(
    cpp_even_out_cells, part, unit, volumes, heavy_cell_ratio,
    task = "Following nodes"
  )
  part
}

side_nodes <- function(network, side) {
  network[[paste0(side, "s")]]
}

other_side <- function(side) {
  if (side == "sender") "receiver" else "sender"
}

# Ties are left out together, so that the order of the nodes does not matter.
followed_nodes <- function(network, side, most, chosen) {
  labels <- side_nodes(network, side)
  edges <- sum_parts(network, count_node_edges, side)
  busy <- which(edges >= fewest_series_edges)
  busy[rank(-edges[busy], ties.method = "max") <= most | labels[busy] %in% chosen]
}

count_node_edges <- function(part, side) {
  tabulate(part$edges[[if (side == "sender") "from" else "to"]], length(side_nodes(part, side)))
}

# Each period's total weight, and that of the squared weights.
period_sums <- function(network) {
  totals <- tally_layers(network)
  cbind(totals$observed, totals$squares)
}

# The view from which the season is learnt.
volume_series <- function(network) {
  sums <- period_sums(network)
  noise <- sums[, 2] / sums[, 1]^2
  values <- log(sums[, 1]) - mean(log(sums[, 1]))
  view <- new_view(matrix(values), mean(noise^2))
  c(view, list(squares = sum(values^2), variances = noise / stats::median(noise)))
}

# What src/series/node_ties.h describes, for one `side` of a study.
tally_ties <- function(network, side, layers, scales) {
  if (side$name == "sender" && is_on_cluster(network)) {
    # All of a node's edges must lie in one part. It is zero in the others.
    others <- list(from = setdiff(seq_along(network$senders), side$nodes))
    network <- t(change_parts(network, drop_ends, others))
    side$name <- "receiver"
  }
  sum_core(
    network, "cpp_tally_ties", side$name == "sender", side$nodes, side$basis, layers, scales,
    presence_runs(network, side$name), presence_runs(network, other_side(side$name))
  )
}

# The series of one `side`: the fields of tally_ties(); for each series its `node`, a position,
# whether it `is_activity`, and the `weights` by which it counts when motions are learnt; and the
# periods' sampling `variances`.
node_series <- function(network, side, layers) {
  sums <- period_sums(network)
  runs <- presence_runs(network, side$name)
  scales <- if (is.null(runs)) sums[, 1] else scales_among_present(network, side)
  series <- tally_ties(network, side, layers, scales)
  series$node <- c(side$nodes, rep(side$nodes, each = nrow(side$basis) + length(layers)))
  series$is_activity <- seq_along(series$node) <= length(side$nodes)
  if (!all(series$floors > 0)) series <- keep_node_series(series, which(series$floors > 0))
  # By their own variances, the series that moved would teach the model that a step is ordinary.
  series$weights <- colMeans(series$sampling)^variance_power
  noise <- sums[, 2] / scales^2 / if (is.null(runs)) 1 else sum_over_present(runs, nrow(sums))
  c(series, list(variances = noise / stats::median(noise)))
}

keep_node_series <- function(series, kept, periods = TRUE) {
  for (name in c("values", "sampling")) {
    series[[name]] <- series[[name]][periods, kept, drop = FALSE]
  }
  by_series <- intersect(c("floors", "lumps", "node", "is_activity", "weights"), names(series))
  series[by_series] <- lapply(series[by_series], `[`, kept)
  series
}

# Where nodes come and go, a period's scale is its weight against the usual weight of the cells that
# it has. Each depends on the other, and these rounds of proportional fitting settle them.
scale_rounds <- 3

scales_among_present <- function(network, side) {
  side$basis <- side$basis[0, , drop = FALSE]
  totals <- period_weights(network, side)
  scales <- rep(1, length(totals))
  for (round in seq_len(scale_rounds)) {
    usual <- totals / scales - rowSums(tally_ties(network, side, integer(), scales)$values)
    scales <- ifelse(totals > 0 & usual > 0, totals / usual, scales)
  }
  scales
}

period_weights <- function(network, side) {
  ends <- network$edges[[if (side$name == "sender") "from" else "to"]]
  is_followed <- tabulate(side$nodes, length(side_nodes(network, side$name))) > 0
  running <- c(0, cumsum(abs(cell_weights(network)) * is_followed[ends]))
  diff(running[1 + c(0, cumsum(colSums(cells_per_slice(network))))])
}

# The network without the edges of some nodes, or NULL if that empties a period. `dropped` has the
# positions of `from` and of `to`.
without_edges_of <- function(network, dropped) {
  part <- change_parts(network, drop_ends, dropped)
  part$presence <- if (!is.null(network[["presence"]])) {
    lapply(c(from = "from", to = "to"), function(end) {
      runs <- presence_runs(network, end)
      lapply(runs, `[`, !runs$node %in% dropped[[end]])
    })
  }
  if (!any(gap_times(part))) part
}

# The network among the nodes that are present on both `sides` of a comparison, each a logical
# vector over the times. NULL if that is everyone, or too few. A tie that one side alone could show
# says nothing of who moved between them.
without_turnover <- function(network, sides) {
  if (is.null(network[["presence"]])) {
    return(NULL)
  }
  dropped <- lapply(c(from = "sender", to = "receiver"), function(side) {
    count <- length(side_nodes(network, side))
    stays <- lapply(sides, sum_over_stays, runs = presence_runs(network, side), nodes = count)
    which(do.call(pmin, stays) == 0)
  })
  if (any(lengths(dropped) > 0)) without_edges_of(network, dropped)
}
