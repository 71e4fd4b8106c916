# Simulated networks for the level and power of test_times() and test_layers(). Each design is a
# function of no arguments.

# `events` independent events. A node's chance is its rank to the power -`skew`, and a time's is in
# proportion to `volumes`. `weights` draws that many weights.
hub_log <- function(n, layers, events, skew, volumes, weights = function(count) 1, ...) {
  node <- function() factor(sample.int(n, events, TRUE, seq_len(n)^-skew), seq_len(n))
  duase::as_multiplex(data.frame(
    from = node(), to = node(), layer = sample.int(layers, events, TRUE),
    time = sample.int(length(volumes), events, TRUE, volumes), weight = weights(events)
  ), ...)
}

flat_network <- function(n, degree, layers, times, ...) {
  duase::sample_dmpsbm(n, array(degree / n, c(1, 1, layers, times)), ...)
}

# Two groups, with each cell drawn by `draw(cells, means)`.
two_groups <- function(n, layers, times, draw) {
  groups <- rep_len(1:2, n)
  means <- array(0.1 + 0.1 * outer(groups, groups, "=="), c(n, n, layers, times))
  array(draw(length(means), means), dim(means))
}

# Each cell keeps its last value with probability `keep`, which is recycled over the senders.
persisting <- function(cells, keep) {
  for (time in seq_len(dim(cells)[4])[-1]) {
    kept <- array(stats::runif(prod(dim(cells)[1:3])) < keep, dim(cells)[1:3])
    cells[, , , time] <- ifelse(kept, cells[, , , time - 1], cells[, , , time])
  }
  cells
}

binary_cells <- function(cells, means) stats::rbinom(cells, 1, means)
overdispersed_cells <- function(cells, means) stats::rnbinom(cells, size = 0.2, mu = 4 * means)

# Events at random moments of 2023, by month.
steady_months <- function(n, events, ...) {
  node <- function() sample.int(n, events, TRUE, seq_len(n)^-0.7)
  time <- as.Date("2023-01-01") + c(0, 364, sample.int(365, events - 2, TRUE) - 1)
  duase::as_multiplex(data.frame(from = node(), to = node(), time), by = "month", ...)
}

# Networks whose times do not differ.
null_designs <- list(
  "0.2 edges a node" = function() flat_network(100, 0.2, 1, 12),
  "0.2 edges a node, 2 times" = function() flat_network(200, 0.2, 2, 2),
  "1 edge a node, undirected" = function() flat_network(60, 1, 3, 4, directed = FALSE),
  "3 edges a node" = function() flat_network(50, 3, 3, 3),
  "dense" = function() flat_network(20, 16, 3, 4),
  "hubs" = function() hub_log(100, 1, 500, 1, rep(1, 24)),
  "hubs, log-normal weights" = function() {
    hub_log(100, 3, 1500, 1, rep(1, 6), function(count) stats::rlnorm(count, 0, 2))
  },
  "overdispersed counts" = function() two_groups(25, 3, 4, overdispersed_cells),
  "Pareto weights" = function() {
    two_groups(25, 3, 4, function(cells, means) binary_cells(cells, means) / stats::runif(cells))
  },
  "edges kept at 0.5" = function() persisting(two_groups(25, 1, 12, binary_cells), 0.5),
  "edges kept at 0.9" = function() persisting(two_groups(25, 1, 40, binary_cells), 0.9),
  "counts kept at 0 or 0.9" = function() {
    persisting(two_groups(24, 2, 12, overdispersed_cells), c(0, 0, 0.9, 0.9))
  }
)

# Each cell is a stationary count that keeps each of its events with probability `keep`.
thinned_counts <- function(means, times, keep) {
  cells <- array(stats::rpois(length(means), means), c(dim(means), 1, times))
  for (time in seq_len(times)[-1]) {
    cells[, , 1, time] <- stats::rbinom(length(means), cells[, , 1, time - 1], keep) +
      stats::rpois(length(means), (1 - keep) * means)
  }
  cells
}

# These were written once the tests were fixed, and changed nothing in them.
later_null_designs <- list(
  "0.5 edges a node, 60 times" = function() flat_network(40, 0.5, 1, 60),
  "8 nodes" = function() flat_network(8, 3, 2, 5, directed = FALSE),
  "steep hubs, undirected" = function() hub_log(200, 2, 3000, 1.5, rep(1, 5), directed = FALSE),
  "signed t weights, bipartite" = function() {
    array(stats::rbinom(2400, 1, 0.2) * stats::rt(2400, 2), c(10, 40, 2, 3))
  },
  "rare bursts" = function() {
    hub_log(60, 2, 800, 0.5, rep(1, 8), function(count) 1 + 200 * stats::rbinom(count, 1, 0.02))
  },
  "persistent hubs" = function() thinned_counts(20 / outer(1:40, 1:40), 10, 0.8),
  "sparse, kept at 0.95" = function() thinned_counts(matrix(0.01, 80, 80), 8, 0.95),
  "weekly habits" = function() {
    week <- two_groups(20, 1, 7, binary_cells)[, , , rep(1:7, 3), drop = FALSE]
    kept <- array(stats::runif(length(week)) < 0.7, dim(week))
    ifelse(kept, week, two_groups(20, 1, 21, binary_cells))
  },
  "months" = function() steady_months(20, 5000),
  "months, log1p" = function() steady_months(20, 5000, transform = "log1p")
)

# Networks whose times differ.
changed_designs <- list(
  "sparse, volume triples" = function() hub_log(100, 1, 300, 0, rep(c(1, 3), each = 6)),
  "hubs and weights, volume halves" = function() {
    hub_log(300, 3, 2000, 1, rep(2:1, each = 6), function(count) stats::rlnorm(count, 0, 2))
  },
  "overdispersed, six nodes change group" = function() {
    cells <- two_groups(80, 2, 8, function(cells, means) overdispersed_cells(cells, 30 * means^3))
    cells[, 1:6, , 5:8] <- cells[, c(2, 1, 4, 3, 6, 5), , 5:8]
    cells
  },
  "edges kept at 0.7, volume doubles" = function() {
    thinned_counts(matrix(0.1, 30, 30), 12, 0.7) + c(numeric(5400), stats::rpois(5400, 0.1))
  }
)

# The p-values of `test` on a design, `network`, drawn with the seeds 1 to `runs`.
p_values_of <- function(network, runs, test = duase::test_times, ...) {
  vapply(seq_len(runs), function(seed) {
    set.seed(seed)
    suppressMessages(test(network(), ...))$p.value
  }, numeric(1))
}
