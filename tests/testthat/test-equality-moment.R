# Q by its definition, for an n x n x K x T array and directions that are d x n x T.
dense_statistic <- function(cells, directions) {
  w <- t(matrix(directions, nrow(directions)))
  layers <- lapply(seq_len(dim(cells)[3]), function(k) matrix(cells[, , k, ], nrow(cells)) %*% w)
  mean <- Reduce(`+`, layers) / length(layers)
  sum(vapply(layers, function(layer) sum((layer - mean)^2), 1))
}

# Q under every way to shuffle the cells whose (row, column, time) are the rows of `at`.
all_shuffles <- function(cells, at, directions, directed) {
  orders <- list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
  choices <- expand.grid(c(1, rep(list(1:6), nrow(at) - 1)))
  apply(choices, 1, function(choice) {
    for (cell in seq_len(nrow(at))) {
      values <- cells[at[cell, 1], at[cell, 2], orders[[choice[cell]]], at[cell, 3]]
      cells[at[cell, 1], at[cell, 2], , at[cell, 3]] <- values
      if (!directed) cells[at[cell, 2], at[cell, 1], , at[cell, 3]] <- values
    }
    dense_statistic(cells, directions)
  })
}

null_p_values <- function(runs, sampler, test = test_layers, d = NULL) {
  replicate(runs, test(sampler(), d, threads = 1)$p.value)
}

test_that("the moments are those of all shuffles, directed or not", {
  at <- rbind(c(1, 2, 1), c(1, 2, 2), c(1, 3, 1), c(1, 1, 2), c(2, 3, 2))
  for (directed in c(TRUE, FALSE)) {
    set.seed(1)
    cells <- array(0, c(3, 3, 3, 2))
    for (cell in seq_len(nrow(at))) {
      values <- rexp(3) * (1:3 <= cell)
      cells[at[cell, 1], at[cell, 2], , at[cell, 3]] <- values
      if (!directed) cells[at[cell, 2], at[cell, 1], , at[cell, 3]] <- values
    }
    directions <- array(rnorm(12), c(2, 3, 2))
    index <- run_core(cpp_index_cells, as_multiplex(cells), FALSE)
    positions <- aperm(directions, c(2, 1, 3))
    moments <- run_core(cpp_shuffle_moments, index, positions, c(1, 1), directed, FALSE)
    shuffled <- all_shuffles(cells, at, directions, directed)
    expect_equal(moments$statistic, dense_statistic(cells, directions))
    expect_equal(moments$mean, mean(shuffled))
    expect_equal(moments$variance, mean((shuffled - mean(shuffled))^2))
    if (directed) expect_gte(moments$third_bound, mean((shuffled - mean(shuffled))^3))
  }
})

test_that("testing times is testing the layers of the transposed unfolding", {
  set.seed(2)
  cells <- array(rpois(20 * 30 * 3 * 4, 0.5), c(20, 30, 3, 4))
  shown <- c("statistic", "parameter", "p.value")
  expect_equal(
    test_times(cells, d = 2)[shown], test_layers(aperm(cells, c(2, 1, 4, 3)), d = 2)[shown],
    tolerance = 1e-5
  )
})

test_that("the level holds on design B, and on skewed, sparse and undirected variants", {
  set.seed(3)
  reweighted <- function(draw_weights, ...) {
    function() {
      network <- design_b(30, threads = 1, ...)
      network$edges$weight <- draw_weights(length(network$edges$from))
      network
    }
  }
  p_values <- cbind(
    null_p_values(100, function() design_b(30, threads = 1), d = 2),
    null_p_values(100, function() design_b(30, directed = FALSE, threads = 1)),
    null_p_values(100, reweighted(function(m) 1 + rnbinom(m, size = 0.1, mu = 3))),
    null_p_values(100, reweighted(function(m) 1 / runif(m)), d = 2),
    null_p_values(100, function() t(sample_dmpsbm(30, array(0.005, c(1, 1, 1, 30)))), test_times)
  )
  # The 99.9% binomial limits at a level of 0.05.
  expect_true(all(colSums(p_values < 0.05) <= qbinom(0.999, 100, 0.05)))
  expect_gte(sum(p_values < 0.05), qbinom(0.001, 500, 0.05))
  expect_lte(sum(p_values < 0.05), qbinom(0.999, 500, 0.05))
})

test_that("it has the bootstrap's published power on design B", {
  set.seed(4)
  p_values <- null_p_values(100, function() design_b(50, 0.01, threads = 1), d = 2)
  expect_gte(sum(p_values < 0.05), qbinom(0.001, 100, 0.58))
})

test_that("layers whose patterns cancel in their mean are told apart", {
  set.seed(5)
  blocks <- array(c(0.3, 0.1, 0.1, 0.3, 0.1, 0.3, 0.3, 0.1), c(2, 2, 2, 1))
  for (directed in c(TRUE, FALSE)) {
    network <- sample_dmpsbm(200, blocks, groups = rep(1:2, 100), directed = directed)
    expect_lt(test_layers(network)$p.value, 1e-6)
  }
  faint <- 3 * blocks[rep(1:2, 100), rep(1:2, 100), , , drop = FALSE] + rnorm(80000, 100)
  expect_lt(test_layers(faint)$p.value, 1e-6)
})

test_that("the result does not depend on threads, the weights' unit or the random state", {
  set.seed(6)
  network <- design_b(150, family = "poisson")
  state <- .Random.seed
  result <- test_layers(network, d = 2, threads = 1)
  expect_identical(.Random.seed, state)
  expect_identical(test_layers(network, d = 2, threads = 2), result)
  network$edges$weight <- network$edges$weight * 1e-9
  expect_equal(test_layers(network, d = 2), result, tolerance = 1e-5)
})

test_that("identical layers give 1, and too few edges give NA", {
  set.seed(7)
  expect_identical(test_layers(array(runif(100), c(10, 10, 3, 1)))$p.value, 1)
  apart <- data.frame(from = c("a", "b"), to = c("b", "a"), layer = 1:2)
  expect_identical(test_layers(apart)$p.value, NA_real_)
})

test_that("FinDKG's layers differ, and so do its quarters", {
  network <- paper_findkg()
  expect_lt(test_layers(network, d = 9)$p.value, 1e-6)
  expect_lt(test_times(network, d = 9)$p.value, 1e-6)
})
