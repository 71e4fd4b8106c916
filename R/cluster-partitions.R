# Weighted k-means, and the choice of k. A point's noise has a variance inverse to its weight.

# Centres are fitted to at most this many points, and then classify all of them.
max_training_rows <- 2000

# Cutting a cloud in two removes 3.7 times the scatter that a third part does if it is a normal
# one along a line, and 5.4 times if it is even. A sharper drop than those takes real groups.
clear_drop <- 6

# Sorting by these keys spreads items evenly and without a period, with no use of R's random state.
spread_keys <- function(count) {
  golden_ratio <- (1 + sqrt(5)) / 2
  (seq_len(count) * golden_ratio) %% 1
}

training_rows <- function(count, most = max_training_rows) {
  sort(utils::head(order(spread_keys(count)), most))
}

# Weights with mean 1. The extremes are pulled in: a hub's error is mostly bias, which its edges do
# not average out, and no direction can be off by more than a half turn.
relative_weights <- function(precision) {
  limits <- stats::quantile(precision, c(0.05, 0.95), names = FALSE)
  weights <- pmin(pmax(precision, limits[[1]]), limits[[2]])
  weights / mean(weights)
}

# Points x centres.
squared_distances <- function(points, centres) {
  distances <- tcrossprod(cbind(points, 1), cbind(-2 * centres, rowSums(centres^2)))
  pmax(distances + rowSums(points^2), 0)
}

# Partitions into 1, ..., `most` groups, each settled by Lloyd's algorithm from Ward's clusters: the
# `labels`, the `centres` and the `scatter` about them.
nested_partitions <- function(points, weights, most) {
  run_core(cpp_nested_partitions, points, weights, most, task = "Clustering")
}

# For each number of groups, the scatter that the last one removed over the most that any further
# one removes. `scatter` is for 1, 2, ... groups.
scatter_drops <- function(scatter) {
  gains <- pmax(c(-diff(scatter), 0), 1e-10 * scatter[[1]])
  c(NA, utils::head(gains, -1) / rev(cummax(rev(gains)))[-1])
}

# The sharpest drop, or a finer clear one: groups may come in families. The `rank` of the network
# vouches for that many groups, whereas later drops can come from nodes with the same few edges.
choose_count <- function(drops, candidates, rank) {
  several <- candidates[candidates > 1]
  # Without groups, the gains of cutting fall about as one over the number of parts.
  sharpest <- several[which.max(drops[several] * several / (several + 1))]
  if (length(several) == 0 || (1 %in% candidates && rank == 1 && drops[sharpest] < clear_drop)) {
    return(1L)
  }
  max(sharpest, several[several <= rank & drops[several] >= clear_drop])
}

count_distinct <- function(points) {
  data.table::uniqueN(as.data.frame(round(points / max(abs(points), .Machine$double.xmin), 5)))
}

# The partition of `points` into one of the `candidates` numbers of groups, with its `drop`, every
# candidate's `drops`, and the `coarser` ones that are clear. NULL if the points are too few.
best_partition <- function(points, weights, candidates, rank) {
  distinct <- count_distinct(points)
  # With hardly more points than groups, each point would get its own.
  candidates <- candidates[candidates <= min(distinct, max(nrow(points) / 2, min(candidates)))]
  if (length(candidates) == 0) {
    return(NULL)
  }
  partitions <- nested_partitions(points, weights, min(distinct, max(candidates) + 3))
  drops <- scatter_drops(vapply(partitions, `[[`, 1, "scatter"))
  count <- choose_count(drops, candidates, rank)
  c(partitions[[count]], list(
    drop = if (count > 1) drops[[count]] else 0,
    coarser = candidates[which(candidates < count & drops[candidates] >= clear_drop)],
    drops = stats::setNames(drops[candidates], candidates)
  ))
}

# Rows that sum to 1, in proportion to the exponentials of `scores`.
as_probabilities <- function(scores) {
  odds <- exp(scores - scores[cbind(seq_len(nrow(scores)), max.col(scores, "first"))])
  odds / rowSums(odds)
}

# Each point's chance of each group, if the groups are round normal clouds of one size. `fitted`
# are the points that the partition was made of.
group_probabilities <- function(points, weights, partition, fitted) {
  variance <- cpp_group_spread(
    points[fitted, , drop = FALSE], weights[fitted], partition$labels, nrow(partition$centres)
  )$variance
  as_probabilities(-weights / (2 * variance) * squared_distances(points, partition$centres))
}
