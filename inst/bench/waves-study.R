# What it costs in accuracy that simulated nodes join late. Each figure is a root mean square error
# over the rows that are present, against that of a fit with everyone there from the start.
# * fit: duase() with `present`.
# * oracle: least squares on the observed cells, given the other side's true positions.
# * limit: what the counts of observed cells alone imply, as variance is inverse to them. It uses no
#   data, and is for receivers; the senders, whose rows are longer, lose more but weigh little.
# Usage, from the package's root: Rscript inst/bench/waves-study.R [runs per design]
library(duase)

n <- 240
times <- 16
# The shares of the nodes that join at evenly spaced times.
designs <- list(
  "a quarter late" = c(9, 1, 1, 1) / 12, "half late" = c(3, 1, 1, 1) / 6,
  "two equal waves" = c(1, 1) / 2, "four equal waves" = rep(1, 4) / 4,
  "eight equal waves" = rep(1, 8) / 8
)

# A model fixes its positions only up to a linear map.
squared_errors <- function(rows, truth) {
  (rows %*% solve(qr.solve(truth, rows)) - truth)^2
}

one_below_another <- function(positions) {
  do.call(rbind, asplit(positions, 3))
}

# Three groups of unevenly active nodes in two layers. Every receiver's position wanders.
wave_ratios <- function(shares) {
  start <- sample(rep(1 + (seq_along(shares) - 1) * times / length(shares), round(n * shares)))
  members <- diag(3)[sample(3, n, TRUE), ] * stats::runif(n, 0.6, 1)
  blocks <- 0.08 + diag(0.4, 3)
  left <- rbind(members %*% blocks, members %*% blocks[c(2, 3, 1), ])
  right <- members[rep(seq_len(n), times), ] + stats::runif(3 * n * times, 0, 0.2)
  cells <- matrix(stats::rbinom(2 * n^2 * times, 1, tcrossprod(left, right)), 2 * n)
  present <- outer(start, seq_len(times), "<=")
  observed <- present[rep(seq_len(n), 2), col(present)] & rep(present, each = 2 * n)
  slices <- function(cells) aperm(array(cells, c(n, 2, n, times)), c(1, 3, 2, 4))
  stays <- data.frame(node = seq_len(n), start = start, end = times)
  error <- function(senders, receivers) {
    sqrt(mean(c(
      squared_errors(senders, left), squared_errors(receivers[present, ], right[present, ])
    )))
  }
  fit_error <- function(fit) error(one_below_another(fit$left), one_below_another(fit$right))
  regress <- function(cells, observed, known) {
    t(vapply(seq_len(ncol(cells)), FUN.VALUE = numeric(3), function(at) {
      seen <- observed[, at]
      if (any(seen)) stats::.lm.fit(known[seen, ], cells[seen, at])$coefficients else numeric(3)
    }))
  }
  errors <- c(
    fit = fit_error(duase(as_multiplex(slices(cells * observed), present = stays), 3)),
    oracle = error(regress(t(cells), t(observed), right), regress(cells, observed, left))
  )
  c(errors / fit_error(duase(slices(cells), 3)), limit = sqrt(1 / mean(present)))
}

runs <- as.integer(c(commandArgs(TRUE), 10)[1])
print(round(t(vapply(designs, FUN.VALUE = numeric(3), function(shares) {
  rowMeans(vapply(seq_len(runs), FUN.VALUE = numeric(3), function(seed) {
    set.seed(seed)
    wave_ratios(shares)
  }))
})), 3))
