# Each node's deviations from the mean layer, as a list of layers x cells matrices.
dense_deviations <- function(cells, exposure = rep(1, dim(cells)[3])) {
  lapply(seq_len(nrow(cells)), function(node) {
    values <- matrix(aperm(cells[node, , , , drop = FALSE], c(3, 1, 2, 4)), dim(cells)[3])
    values - outer(exposure, colSums(values) / sum(exposure))
  })
}

# Q by its definition, for an n x n x K x T array and directions that are n x d x T.
dense_statistic <- function(cells, directions) {
  w <- stack_slices(directions)
  deviations <- dense_deviations(cells)
  noise <- vapply(deviations, function(z) sum(colSums(z^2) * rowSums(w^2)), 1)
  sum(vapply(deviations, function(z) sum((z %*% w)^2), 1) / (noise + mean(noise[noise > 0])))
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
    directions <- array(rnorm(12), c(3, 2, 2))
    index <- run_core(cpp_index_cells, as_multiplex(cells), FALSE)
    rows <- c(array_as_rows(directions), list(nodes = letters[1:3], slices = c("1", "2")))
    moments <- run_core(cpp_pattern_moments, index, rep(1, 3), rows, directed, FALSE)
    shuffled <- all_shuffles(cells, at, directions, directed)
    expect_equal(moments$mean + moments$excess, dense_statistic(cells, directions))
    expect_equal(moments$mean, mean(shuffled))
    expect_equal(moments$variance, mean((shuffled - mean(shuffled))^2))
    if (directed) expect_gte(moments$third_bound, mean((shuffled - mean(shuffled))^3))
  }
})

test_that("the volume statistic and its seen variance are their dense sums, at any exposure", {
  for (seed in 1:10) {
    set.seed(seed)
    layers <- sample(3:20, 1)
    exposure <- if (seed > 5) runif(layers, 0.5, 2) else rep(1, layers)
    cells <- array(rpois(8 * 9 * layers, 2^(seed %% 5 - 3)), c(8, 9, layers, 1))
    cells[, , 2, ] <- 0
    z <- do.call(cbind, dense_deviations(cells, exposure))
    products <- crossprod(z)
    moments <- volume_moments(as_multiplex(cells), "layer", exposure)
    expect_equal(moments$mean + moments$excess, sum(rowSums(z)^2))
    expect_equal(moments$seen_variance, 2 * (sum(products^2) - sum(diag(products)^2)))
  }
})

test_that("a sample of many times gives the variance that persistence adds", {
  for (seed in 1:5) {
    set.seed(seed)
    cells <- persisting(two_groups(30, 1, 150, binary_cells), 0.8)[, -1, , , drop = FALSE]
    products <- crossprod(do.call(cbind, dense_deviations(aperm(cells, c(1, 2, 4, 3)))))
    seen <- volume_moments(as_multiplex(cells), "time", rep(1, 150))$seen_variance
    expect_equal(seen, 2 * (sum(products^2) - sum(diag(products)^2)), tolerance = 0.1)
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

test_that("the level holds on sparse, skewed and persistent networks", {
  p_values <- vapply(null_designs, p_values_of, numeric(30), runs = 30)
  expect_lte(max(colSums(p_values <= 0.05, na.rm = TRUE)), qbinom(0.9999, 30, 0.05))
  expect_lte(sum(p_values <= 0.05, na.rm = TRUE), qbinom(0.999, length(p_values), 0.05))
  expect_gte(sum(p_values <= 0.05, na.rm = TRUE), qbinom(0.001, length(p_values), 0.03))
})

test_that("a network of isolated edges gives no tiny p-values", {
  p_values <- c(
    p_values_of(function() flat_network(100, 0.2, 1, 12), 100),
    p_values_of(function() flat_network(100, 0.2, 12, 1), 100, test_layers)
  )
  expect_lte(sum(p_values <= 0.05), qbinom(0.999, 200, 0.05))
  # With so few edges the far tail is rough: one run in a thousand gives 1e-6 to 1e-9.
  expect_lte(sum(p_values < 0.001), qbinom(0.999, 200, 0.001))
  expect_gt(min(p_values), 1e-12)
})

test_that("a slice that has lost most of its events differs, whatever d is", {
  set.seed(1)
  network <- hub_log(100, 1, 1e6, 0.5, c(rep(1, 23), 0.1))
  as_layers <- aperm(dense_slices(network), c(1, 2, 4, 3))
  for (d in list(NULL, 5)) {
    expect_lt(test_times(network, d)$p.value, 1e-10)
    expect_lt(test_layers(as_layers, d)$p.value, 1e-10)
  }
})

test_that("it has power on design B, and on sparse, skewed and persistent networks", {
  p_values <- p_values_of(function() design_b(50, 0.01), 50, test_layers, d = 2)
  expect_gte(mean(p_values <= 0.05), 0.6)
  for (design in changed_designs) expect_gte(mean(p_values_of(design, 10) <= 0.05), 0.7)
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
