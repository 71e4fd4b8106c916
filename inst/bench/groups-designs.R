# Networks with known groups, on which cluster_nodes() is tested.

# `count` groups of a few dozen to a hundred nodes, in one to six slices. Each group has a density
# of its own, and so has each pair of groups. With `uneven`, degrees are log-normal.
sample_blocks <- function(count, uneven) {
  shape <- list(c(1, 1), c(2, 3), c(1, 4), c(3, 1))[[sample(4, 1)]]
  sizes <- round(stats::runif(1, 25, 80) * stats::runif(count, 0.75, 1.5))
  between <- matrix(stats::runif(count^2, 0.01, 0.08), count)
  pattern <- (between + t(between)) / 2 + diag(stats::runif(count, 0.2, 0.5), count)
  groups <- sample(rep(seq_len(count), sizes))
  network <- duase::sample_dmpsbm(
    length(groups), outer(pattern, matrix(stats::runif(prod(shape), 0.6, 1), shape[1])),
    groups = groups, degrees = if (uneven) stats::rlnorm(length(groups), -0.25, 0.7),
    directed = stats::runif(1) < 0.5, family = if (uneven) "poisson" else "bernoulli"
  )
  list(network = network, groups = groups)
}

# Groups that are not communities: every block of every slice has a density of its own.
sample_roles <- function(count, uneven) {
  groups <- sample(count, 60 * count, TRUE)
  network <- duase::sample_dmpsbm(
    length(groups), array(stats::runif(count^2 * 4, 0.02, 0.4), c(count, count, 2, 2)),
    groups = groups, degrees = if (uneven) stats::rlnorm(length(groups), -0.25, 0.7),
    family = if (uneven) "poisson" else "bernoulli"
  )
  list(network = network, groups = groups)
}

# Hourly counts among `count` classes of 30. Pairs differ lastingly, friends in circles of five meet
# far more than others, and classes of one year mix a little.
sample_school <- function(count, hours = 20) {
  n <- 30 * count
  groups <- rep(seq_len(count), each = 30)
  same <- function(labels) outer(labels, labels, "==")
  rates <- 0.001 + 0.004 * same((groups - 1) %/% 3) + 0.05 * same(groups) +
    0.4 * same((seq_len(n) - 1) %/% 5)
  rates <- rates * stats::rlnorm(n^2, sdlog = 1.2) * tcrossprod(stats::rlnorm(n, sdlog = 0.5))
  counts <- stats::rnbinom(n^2 * hours, size = 0.3, mu = rates * upper.tri(rates))
  dim(counts) <- c(n, n, hours)
  network <- duase::as_multiplex(counts + aperm(counts, c(2, 1, 3)), directed = FALSE)
  list(network = network, groups = groups)
}

# Overdispersed counts among groups of 20 to 200 nodes, from a few a node to several a pair. With
# `uneven`, degrees have a Pareto tail.
sample_unequal <- function(count, uneven) {
  groups <- sample(rep(seq_len(count), round(20 * 10^stats::runif(count))))
  n <- length(groups)
  degrees <- if (uneven) stats::runif(n)^(-1 / 2) / 2 else rep(1, n)
  pattern <- 1 + diag(stats::runif(count, 4, 10) * sqrt(n / tabulate(groups)), count)
  means <- pattern[groups, groups] * tcrossprod(degrees) * (1 - diag(n))
  means <- means / sum(means) * n * 10^stats::runif(1, 0.7, 2.3)
  counts <- array(stats::rnbinom(3 * n^2, size = 1, mu = means), c(n, n, 3))
  list(network = duase::as_multiplex(counts), groups = groups)
}

# A network whose `groups` are a nodes x times matrix. A node has about `degree` edges at each time,
# and is five times as likely to meet one of its own group. With `uneven`, degrees are log-normal.
sample_history <- function(groups, degree = 25, uneven = FALSE, directed = TRUE) {
  count <- max(groups)
  n <- nrow(groups)
  pattern <- 1 + diag(4, count)
  blocks <- array(pattern / mean(pattern) * degree / n, c(count, count, 1, ncol(groups)))
  duase::sample_dmpsbm(
    n, blocks,
    groups = groups, degrees = if (uneven) stats::rlnorm(n, -0.25, 0.7), directed = directed,
    family = if (uneven) "poisson" else "bernoulli"
  )
}

# The `groups` of each node at each time, and the times and kinds of the `events` in them. `...` is
# the group of each part in each era; the parts have `sizes`, and the eras `lengths`.
group_history <- function(events, sizes, lengths, ...) {
  groups <- cbind(...)[rep(seq_along(sizes), sizes), rep(seq_along(lengths), lengths)]
  list(groups = groups, events = sort(as.character(events)))
}

group_histories <- list(
  steady = group_history(NULL, rep(60, 3), 10, 1:3),
  "a few move" = group_history(NULL, c(60, 6, 60, 60), c(5, 5), c(1, 1:3), c(1, 2, 2, 3)),
  "a third move" = group_history(NULL, c(50, 25, 60, 60), c(5, 5), c(1, 1:3), c(1, 2, 2, 3)),
  split = group_history("6 splits", rep(50, 3), c(5, 5), c(1, 2, 2), 1:3),
  merge = group_history("6 merges", rep(50, 3), c(5, 5), 1:3, c(1, 2, 2)),
  "the only one splits" = group_history("5 splits", c(60, 60), c(4, 4), c(1, 1), 1:2),
  "all merge" = group_history("5 merges", c(60, 60), c(4, 4), 1:2, c(1, 1)),
  "split in three" = group_history("5 splits", rep(50, 4), c(4, 4), c(1, 2, 2, 2), 1:4),
  "late split" = group_history("19 splits", rep(50, 3), c(18, 2), c(1, 2, 2), 1:3),
  "early merge" = group_history("3 merges", rep(50, 3), c(2, 18), 1:3, c(1, 2, 2)),
  "small split" = group_history("6 splits", c(80, 70, 25), c(5, 5), c(1, 2, 2), 1:3),
  "split, then merge" = group_history(
    c("5 splits", "9 merges"), rep(50, 4), c(4, 4, 4), c(1, 1, 3, 4), 1:4, c(1:3, 3)
  ),
  "both at once" = group_history(
    c("6 splits", "6 merges"), rep(50, 4), c(5, 5), c(1, 1, 3, 4), c(1:3, 3)
  ),
  "split and return" = group_history(
    c("5 splits", "8 merges"), rep(50, 3), c(4, 3, 4), c(1, 2, 2), 1:3, c(1, 2, 2)
  ),
  "a part joins another" = group_history(
    c("5 splits", "9 merges"), rep(50, 4), c(4, 4, 4), c(1, 1, 3, 4), 1:4, c(1, 3, 3, 4)
  )
)

# The times and kinds of the splits and merges that are found with every default.
found_events <- function(network) {
  flows <- duase::transitions(duase::cluster_nodes(duase::duase(network), over = "time"))
  sort(unique(paste(flows$time, flows$kind)[flows$kind %in% c("splits", "merges")]))
}
