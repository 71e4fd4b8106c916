test_that("every norm matches its definition, over shapes and shares of zero rows", {
  set.seed(1)
  for (run in 1:40) {
    n <- sample(c(2, 63, 64, 65, 200), 1)
    d <- sample(c(1:14, 25), 1)
    positions <- array(stats::rnorm(n * d * 5), c(n, d, 5)) * 10^sample(c(-9, 0, 9), 1)
    active <- matrix(stats::runif(n * 5) < stats::runif(1), n)
    positions <- sweep(positions, c(1, 3), active, "*")
    fit <- fit_with_positions(positions)
    definitions <- list(
      spectral = function(x) svd(x)$d[1] / sqrt(n),
      frobenius = function(x) sqrt(sum(x^2) / n),
      two_to_infinity = function(x) sqrt(max(rowSums(x^2)))
    )
    for (norm in names(definitions)) {
      expected <- pairwise_by_hand(positions, definitions[[norm]])
      actual <- as.vector(slice_distances(fit, norm = norm))
      expect_lte(max(abs(actual - expected)), 1e-11 * max(expected))
    }
  }
})

test_that("slices that share few nodes have exact distances too, even if they are nearly equal", {
  for (seed in 1:6) {
    set.seed(seed)
    d <- c(1, 4, 7)[seed %% 3 + 1]
    active <- matrix(stats::runif(200 * 8) < 0.03, 200)
    positions <- sweep(array(stats::rnorm(200 * d * 8), c(200, d, 8)), c(1, 3), active, "*")
    positions[, , 2] <- positions[, , 1] * (1 + 1e-7)
    fit <- fit_with_positions(positions)
    for (norm in c("spectral", "frobenius")) {
      size <- function(x) norm(as.matrix(x), if (norm == "spectral") "2" else "F") / sqrt(200)
      ratios <- as.vector(slice_distances(fit, norm = norm)) / pairwise_by_hand(positions, size)
      expect_lt(max(abs(ratios - 1)), 1e-7)
    }
  }
})

test_that("the spectral norm is exact for tied singular values and for nearly equal slices", {
  set.seed(2)
  base <- matrix(stats::rnorm(300), 50)
  frame <- qr.Q(qr(matrix(stats::rnorm(300), 50)))
  for (values in list(rep(1, 6), c(2, 2, 1, 1, 0, 0), c(1, 1 - 1e-9, 0.5, 0, 0, 0))) {
    for (size in c(1, 1e-7)) {
      moved <- base + size * frame %*% diag(values)
      distances <- slice_distances(fit_with_positions(array(c(base, moved, base), c(50, 6, 3))))
      expect_equal(distances[1] / size, values[1] / sqrt(50), tolerance = 1e-8)
      expect_identical(distances[2], 0)
    }
  }
})

test_that("noise-free design A has its known distances", {
  fit <- duase(noise_free(design_a_blocks()), d = 5)
  at <- function(over, norm) round(as.vector(slice_distances(fit, over, norm)), 5)
  expect_equal(at("time", "spectral"), c(0.30993, 0, 0.30993))
  expect_equal(at("time", "frobenius"), c(0.37237, 0, 0.37237))
  expect_equal(at("layer", "spectral"), c(0, 0.21990, 0.21990))
  expect_equal(at("layer", "frobenius"), c(0, 0.36600, 0.36600))
})

test_that("the trace distance is the root mean square change in expected edges", {
  expected <- noise_free(design_a_blocks())
  fit <- duase(expected, d = 5)
  expect_equal(
    slice_distances(fit, norm = "trace")[1], sqrt(mean((expected[, , , 1] - expected[, , , 2])^2))
  )
  expect_equal(
    slice_distances(fit, "layer", "trace")[2],
    sqrt(mean((expected[, , 1, ] - expected[, , 3, ])^2))
  )
})

test_that("normalising compares pattern and not volume, and leaves an empty slice at zero", {
  set.seed(3)
  graph <- matrix(stats::rpois(400, 2), 20)
  fit <- duase(list(graph, 5 * graph, 0 * graph), d = 3)
  expect_equal(as.vector(slice_distances(fit, norm = "frobenius", normalise = TRUE)), c(0, 1, 1))
})

test_that("debiasing removes the floor between alike times and keeps a real distance", {
  blocks <- array(c(0.3, 0.1, 0.1, 0.3), c(2, 2, 2, 3))
  blocks[1, 1, , 3] <- 0.4
  truth <- duase(noise_free(blocks), d = 2)
  norms <- c("spectral", "frobenius", "trace")
  kept <- matrix(0, 10, 3, dimnames = list(NULL, norms))
  for (seed in 1:10) {
    fit <- duase(withr::with_seed(seed, shifted_series(c(0, 0, 0.1), n = 400)), d = 2)
    for (norm in norms) {
      debiased <- slice_distances(fit, norm = norm, debias = TRUE)^2
      expect_lt(debiased[1], 0.2 * slice_distances(fit, norm = norm)[1]^2)
      kept[seed, norm] <- debiased[2] / slice_distances(truth, norm = norm)[2]^2
    }
    scaled <- function(debias) slice_distances(fit, "layer", "frobenius", TRUE, debias)[1]^2
    expect_lt(scaled(TRUE), 0.2 * scaled(FALSE))
  }
  # One run's standard deviation is 0.05.
  expect_lt(max(abs(colMeans(kept) - 1)), 0.05)
  expect_lt(max(abs(kept - 1)), 0.2)
  expect_refusal(slice_distances(fit, norm = "two_to_infinity", debias = TRUE), "needs the")
})

test_that("distances are a labelled dist, the same on any number of threads", {
  set.seed(5)
  fit <- fit_with_positions(array(stats::rnorm(100 * 8 * 120), c(100, 8, 120)))
  distances <- slice_distances(fit, threads = 1)
  expect_identical(distances, slice_distances(fit, threads = 2))
  expect_equal(
    as.vector(slice_distances(fit, norm = "frobenius")),
    as.vector(stats::dist(t(matrix(fit$right, ncol = 120)))) / 10
  )
  table <- tidy(distances)
  expect_equal(table$distance, as.matrix(distances)[cbind(table$first, table$second)])
  expect_s3_class(stats::hclust(distances), "hclust")
  expect_output(print(distances), "120 times, spectral.*Nearest")
  expect_drawable(distances)
})

test_that("one slice has no pairs, and bad input is refused", {
  fit <- duase(list(diag(3), 1 - diag(3)), d = 2)
  expect_message(lone <- slice_distances(fit, "layer"), "only one layer")
  expect_length(lone, 0)
  expect_equal(nrow(tidy(lone)), 0)
  expect_output(print(slice_distances(fit)), "2 times")
  expect_refusal(slice_distances(fit$right), "must be a fit")
  expect_refusal(slice_distances(fit, "node"), "`over` must be")
  expect_refusal(slice_distances(fit, norm = "max"), "`norm` must be")
  expect_refusal(slice_distances(omnibus(fit$network, 1), norm = "trace"), "omnibus")
  expect_refusal(slice_distances(duase(array(1, c(1, 1, 10001)), 1)), "at most 10,000")
  fit$right[1] <- NA
  for (norm in c("spectral", "frobenius", "two_to_infinity")) {
    expect_refusal(slice_distances(fit, norm = norm), "finite")
  }
})

test_that("the nearest and farthest pairs of a long series are named", {
  fit <- fit_with_positions(array(c(5, 20, 1, 9, 14, 25, 30, 34, 40, 40.5), c(1, 1, 10)))
  expect_output(print(slice_distances(fit)), "Nearest:  9 and 10, 0.5\nFarthest: 3 and 10, 39.5")
})

test_that("the heat map of a long series averages runs of slices", {
  square <- unname(as.matrix(stats::dist(seq_len(801))))
  cells <- heat_map_cells(square, 1:801)
  expect_identical(nrow(cells), 267L * 267L)
  expect_equal(cells$distance[cells$x == 2 & cells$y == 800], mean(square[1:3, 799:801]))
  expect_equal(heat_map_cells(square[1:5, 1:5], 1:5)$distance, c(square[1:5, 1:5]))
})
