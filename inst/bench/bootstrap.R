# 1000 bootstrap replicates of a simulated network of design B (n = 100), against an R loop.
# Usage, from the package's root: Rscript inst/bench/bootstrap.R [rounds]
library(duase)
source("inst/bench/timing.R")
source("inst/bench/designs.R")

rounds <- as.numeric(c(commandArgs(trailingOnly = TRUE), 1)[[1]])
replicates <- 1000
set.seed(1)
network <- design_b(100)

fit <- duase(network, d = 2)
node <- rep(1:100, 10)
means <- rowMeans(fit$left, dims = 2)[node, ] %*% t(do.call(rbind, asplit(fit$right, 3)))
means <- pmin(pmax(means, 0), 1)

r_loop <- function() {
  replicate(replicates, {
    unfolding <- matrix(as.double(stats::rbinom(length(means), 1, means)), nrow(means))
    parts <- RSpectra::svds(unfolding, 2, nv = 0)
    left <- parts$u %*% diag(sqrt(parts$d))
    sum((left - rowsum(left, node)[node, ] / 10)^2) / 10
  })
}

ours <- function(method = "parametric", ...) {
  function() test_layers(network, d = 2, method = method, replicates = replicates, ...)
}

seconds <- time_interleaved(
  list(
    duase = ours(), one_thread = ours(threads = 1), `rbinom and svds` = r_loop,
    shuffles = ours("bootstrap")
  ),
  rounds
)
report_ratio("Parametric bootstrap of design B, n = 100", seconds[c(1, 3)], floor = 10)
cat(sprintf("On one thread: %.2f s, %.2fx\n", seconds[[2]], seconds[[3]] / seconds[[2]]))
cat(sprintf("By shuffling: %.2f s, %.2fx\n", seconds[[4]], seconds[[3]] / seconds[[4]]))
