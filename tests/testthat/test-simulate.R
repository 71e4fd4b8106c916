test_that("simulated edges follow the fitted means, clipped and symmetrised", {
  withr::local_seed(1)
  for (directed in c(TRUE, FALSE)) {
    blocks <- array(c(0.95, 0.02, 0.02, 0.5, 0.3, 0.6, 0.6, 0.1), c(2, 2, 1, 2))
    fit <- duase(sample_dmpsbm(20, blocks, directed = directed), d = 3)
    means <- dense_means(fit)
    if (!directed) means <- symmetrised(means) / 2
    expect_true(min(means) < 0 && max(means) > 1)
    means <- pmin(pmax(means, 0), 1) * c(1 - diag(20))
    average <- dense_slices(simulate(fit, draws = 1e6)[[1]])
    expect_lt(max(abs(average - means)), 0.0025)
  }
})

test_that("dense binary draws have the fitted frequencies, cell by cell", {
  withr::local_seed(3)
  for (directed in c(TRUE, FALSE)) {
    for (loops in c(TRUE, FALSE)) {
      fit <- duase(sample_dmpsbm(12, 0.1 + diag(c(0.85, 0.5)), directed = directed), d = 2)
      means <- pmin(pmax(dense_means(fit), 0), 1) * c(1 - diag(as.numeric(!loops), 12))
      counts <- Reduce(`+`, lapply(simulate(fit, 300, loops = loops), dense_slices))
      tails <- pmin(stats::pbinom(counts, 300, means), 1 - stats::pbinom(counts - 1, 300, means))
      expect_gt(min(tails), 1e-3 / length(tails))
    }
  }
})

test_that("simulated networks are of the fitted one's kind, and follow the seed", {
  withr::local_seed(2)
  events <- data.frame(from = c("a", "b", "c"), to = c("b", "c", "c"), weight = c(9, 20, 30))
  nodes <- data.frame(node = c("a", "b", "c"), size = 1:3)
  fit <- duase(as_multiplex(events, nodes = nodes), d = 2)
  stream <- .Random.seed
  networks <- simulate(fit, nsim = 2, seed = 7)
  expect_identical(.Random.seed, stream)
  expect_identical(networks, simulate(fit, nsim = 2, seed = 7))
  expect_false(identical(networks[[1]], networks[[2]]))
  expect_equal(dimnames(networks[[1]]), dimnames(fit$network))
  expect_equal(networks[[1]]$node_data, fit$network$node_data)
  expect_gt(snapshot(networks[[1]])["c", "c"], 1)
})

test_that("the `seed` attribute is that of a linear model's simulations, and repeats them", {
  withr::local_seed(4)
  fit <- duase(design_b(10), d = 2)
  model <- stats::lm(dist ~ speed, datasets::cars)
  expect_identical(attr(simulate(fit, seed = 7), "seed"), attr(simulate(model, seed = 7), "seed"))
  networks <- simulate(fit)
  assign(".Random.seed", attr(networks, "seed"), globalenv())
  expect_identical(simulate(fit), networks)
})

test_that("fits that give no model are refused", {
  weighted <- matrix(c(0, 0.5, 0.2, 0), 2)
  expect_refusal(simulate(duase(weighted, d = 1)), "Choose `family`")
  expect_refusal(simulate(duase(weighted, d = 1, laplacian = TRUE)), "laplacian = TRUE")
  fit <- duase(diag(2), d = 1)
  expect_refusal(simulate(fit, nsims = 2), "nsims")
  fit$rows$left$node <- 9L
  expect_refusal(simulate(fit), "edited")
})
