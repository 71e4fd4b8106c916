# Block models of known rank, on which select_dimension() is tested.

dimension_kinds <- c("sparse", "dense", "undirected", "counts", "uneven")

# A network, and `signal`: its smallest nonzero singular value of P over the norm of A - P.
# `effort`, from 1 up, makes the signal stronger.
sample_of_rank <- function(rank, kind, effort) {
  shape <- list(c(1, 1), c(2, 3), c(1, 4), c(3, 1))[[sample(4, 1)]]
  n <- round(stats::runif(1, 60, 150) * sqrt(effort)) + 150 * (kind == "sparse")
  level <- switch(kind,
    sparse = min(1, stats::runif(1, 3, 12) * effort * rank^2 / n),
    dense = ,
    undirected = stats::runif(1, 0.5, 1),
    stats::runif(1, 0.3, 2) * effort
  )
  between <- matrix(stats::runif(rank^2, 0, 0.3 / effort), rank)
  pattern <- (between + t(between)) / 2 + diag(stats::runif(rank, 0.5, 0.7), rank)
  # One matrix, scaled by layer and time, keeps the rank of the unfolding.
  volumes <- outer(stats::runif(shape[1], 0.6, 1), stats::runif(shape[2], 0.6, 1))
  blocks <- level * outer(pattern, volumes)
  groups <- sample(rep_len(seq_len(rank), n))
  degrees <- if (kind == "uneven") stats::rlnorm(n, sdlog = 0.7) else rep(1, n)
  network <- duase::sample_dmpsbm(
    n, blocks,
    groups = groups, degrees = degrees, directed = kind != "undirected", loops = TRUE,
    family = if (kind %in% c("counts", "uneven")) "poisson" else "bernoulli"
  )
  means <- blocks[groups, groups, , , drop = FALSE] * c(outer(degrees, degrees))
  means <- matrix(aperm(means, c(1, 3, 2, 4)), n * shape[1])
  top <- function(matrix, k) RSpectra::svds(matrix, k, 0, 0, opts = list(tol = 1e-6))$d[k]
  noise <- top(as.matrix(duase::unfold(network)) - means, 1)
  list(network = network, signal = top(means, rank) / noise)
}

# Draws until the signal is at least 1.5 times the noise.
sample_detectable <- function(rank, kind) {
  effort <- 1
  while ((draw <- sample_of_rank(rank, kind, effort))$signal < 1.5) effort <- 1.3 * effort
  draw
}

# Independent events among nodes whose activity falls as a power of their rank, so of rank 1.
sample_hub_log <- function(n, layers, events, power, volumes, weight = 1) {
  pick <- function(shares) sample(length(shares), events, TRUE, shares)
  activity <- seq_len(n)^-power
  duase::as_multiplex(data.frame(
    from = pick(activity), to = pick(activity), layer = pick(rep(1, layers)), time = pick(volumes),
    weight = weight
  ))
}

# A `network` of events, 70% of them kept within `count` groups of which the busiest is twice as
# active as the quietest, and the nodes' `groups`.
sample_group_log <- function(n, count, events, layers, times) {
  groups <- sample(rep_len(seq_len(count), n))
  activity <- (0.2 + stats::rexp(n)) * seq(1, 2, length.out = count)[groups]
  from <- sample(n, events, TRUE, activity)
  to <- sample(n, events, TRUE, activity)
  is_within <- stats::runif(events) < 0.7
  for (group in seq_len(count)) {
    redrawn <- which(is_within & groups[from] == group)
    members <- which(groups == group)
    to[redrawn] <- sample(members, length(redrawn), TRUE, activity[members])
  }
  events <- data.frame(
    from, to,
    layer = sample(layers, events, TRUE), time = sample(times, events, TRUE)
  )
  list(network = duase::as_multiplex(events, nodes = seq_len(n)), groups = groups)
}

# An undirected block model in which a pair keeps its last value with probability `keep`.
sample_persistent <- function(n, blocks, times, keep) {
  groups <- rep_len(seq_len(nrow(blocks)), n)
  chances <- blocks[groups, groups] * upper.tri(diag(n))
  cells <- array(stats::rbinom(n^2 * times, 1, chances), c(n, n, times))
  for (time in seq_len(times)[-1]) {
    cells[, , time] <- ifelse(stats::runif(n^2) < keep, cells[, , time - 1], cells[, , time])
  }
  duase::as_multiplex(cells + aperm(cells, c(2, 1, 3)), directed = FALSE)
}
