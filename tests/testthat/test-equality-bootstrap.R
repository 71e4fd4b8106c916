bootstrap <- function(x, seed = 1, test = test_layers, replicates = 40, method = "bootstrap", ...) {
  set.seed(seed)
  test(x, d = 2, method = method, replicates = replicates, ...)
}

test_that("the statistic is the paper's, and the p-value its rank", {
  set.seed(1)
  network <- design_b(30)
  parts <- svd(as.matrix(unfold(network)), 2, 2)
  scatter <- function(vectors, slices) {
    positions <- vectors %*% diag(sqrt(parts$d[1:2]))
    node <- rep(1:30, slices)
    sum((positions - rowsum(positions, node)[node, ] / slices)^2) / slices
  }
  result <- bootstrap(network)
  expect_equal(result$statistic, c(S = scatter(parts$u, 10)), tolerance = 1e-6)
  expect_equal(result$p.value, (1 + sum(result$replicates >= result$statistic)) / 41)
  times <- bootstrap(network, test = test_times)
  expect_equal(times$statistic, c(S = scatter(parts$v, 3)), tolerance = 1e-6)
})

test_that("parametric replicates are distributed as in a plain R bootstrap", {
  set.seed(2)
  network <- design_b(20)
  fit <- duase(network, 2)
  means <- rowMeans(fit$left, dims = 2)[rep(1:20, 10), ] %*% t(stack_slices(fit$right))
  plain <- replicate(300, {
    parts <- svd(matrix(rbinom(length(means), 1, pmin(pmax(means, 0), 1)), 200), 2, 0)
    positions <- array(parts$u %*% diag(sqrt(parts$d[1:2])), c(20, 10, 2))
    sum(apply(positions, c(1, 3), var)) * 9 / 10
  })
  drawn <- bootstrap(network, replicates = 300, method = "parametric")$replicates
  expect_gt(ks.test(drawn, plain)$p.value, 0.001)
})

test_that("shuffled replicates are distributed as shuffles in plain R", {
  for (directed in c(TRUE, FALSE)) {
    set.seed(1)
    cells <- two_groups(8, 2, 4, overdispersed_cells)
    mirror <- function(x) if (directed) x else symmetrised(x * c(upper.tri(diag(8))))
    network <- as_multiplex(mirror(cells), directed = directed)
    plain <- replicate(300, {
      shuffled <- mirror(aperm(apply(cells, 1:3, sample), c(2, 3, 4, 1)))
      parts <- svd(matrix(aperm(shuffled, c(1, 3, 2, 4)), 16), 0, 2)
      positions <- array(parts$v %*% diag(sqrt(parts$d[1:2])), c(8, 4, 2))
      sum(apply(positions, c(1, 3), var)) * 3 / 4
    })
    drawn <- bootstrap(network, test = test_times, replicates = 300)$replicates
    expect_gt(ks.test(drawn, plain)$p.value, 0.001)
  }
})

test_that("shuffling holds its level on sparse, overdispersed and persistent networks", {
  chosen <- c("0.2 edges a node, 2 times", "overdispersed counts", "edges kept at 0.5")
  for (design in null_designs[chosen]) {
    p_values <- p_values_of(design, 40, d = 2, method = "bootstrap", replicates = 19)
    expect_lte(sum(p_values <= 0.05), qbinom(0.999, 40, 0.05))
  }
})

test_that("it holds its level and finds a difference, for each kind of edge", {
  kinds <- list(list(), list(directed = FALSE), list(draws = 4), list(family = "poisson"))
  for (kind in kinds) {
    method <- if (is.null(kind$family)) "parametric" else "bootstrap"
    p_value <- function(seed, eta) {
      set.seed(seed)
      network <- do.call(design_b, c(list(40, eta), kind))
      bootstrap(network, seed, test_layers, 19, method, draws = kind$draws %||% 1)$p.value
    }
    expect_lte(sum(vapply(1:20, p_value, 1, eta = 0) <= 0.05), qbinom(0.999, 20, 0.05))
    expect_equal(p_value(1, eta = 0.05), 0.05)
  }
})

test_that("a seed gives one result on any number of threads", {
  set.seed(3)
  network <- design_b(30)
  result <- bootstrap(network, threads = 1)
  expect_identical(bootstrap(network, threads = 2), result)
  expect_false(any(bootstrap(network, seed = 2)$replicates %in% result$replicates))
})

test_that("replicates run on a future cluster, with the same result", {
  skip_if_not_installed("future")
  skip_on_cran()
  set.seed(4)
  network <- design_b(30)
  result <- bootstrap(network, replicates = 41, threads = 1)
  state <- .Random.seed

  workers <- parallelly::makeClusterPSOCK(2, master = "127.0.0.1", rscript_libs = .libPaths())
  withr::defer(parallel::stopCluster(workers))
  previous <- future::plan(future::cluster, workers = workers)
  withr::defer(future::plan(previous))
  expect_identical(bootstrap(network, replicates = 41, threads = 1), result)
  expect_identical(.Random.seed, state)
  expect_true(all(unlist(parallel::clusterCall(workers, isNamespaceLoaded, "duase"))))
})

test_that("weights that cannot be drawn are refused, and too few replicates pointed out", {
  set.seed(5)
  counts <- design_b(20, family = "poisson")
  for (network in list(counts, as_multiplex(counts, transform = "log1p"))) {
    expect_refusal(bootstrap(network, method = "parametric"), "Use another `method`")
  }
  expect_message(
    bootstrap(design_b(10), replicates = 5, pairwise = TRUE), "Raise `replicates`",
    class = "duase_message"
  )
})

test_that("a replicate with no edges is no error", {
  arcs <- data.frame(from = "a", to = c("b", "c"), layer = 1:2)
  expect_true(any(bootstrap(arcs, replicates = 200, method = "parametric")$replicates == 0))
})
