# The solver's copy of a network has several layouts. These networks are large enough to be cut
# into parts and tiles, and to get more than two lanes.

# Uneven densities, with some nodes absent from some slices.
uneven_slices <- function(size, density, weights) {
  activity <- function(count) stats::runif(count)^2 * (stats::runif(count) > 0.1)
  chance <- outer(activity(size[1] * size[3]), activity(size[2] * size[4]))
  is_edge <- stats::runif(length(chance)) < chance / mean(chance) * density
  cells <- weights(length(chance)) * is_edge
  aperm(array(cells, size[c(1, 3, 2, 4)]), c(1, 3, 2, 4))
}

test_that("dense networks of every shape agree with svd(), on any number of threads", {
  withr::local_seed(1)
  # Senders, receivers, layers and times.
  sizes <- list(
    many_times = c(40, 40, 2, 450), many_layers = c(40, 40, 450, 2),
    times_wider_than_a_tile = c(30, 5000, 3, 3), one_wide_slice = c(70, 20000, 1, 1),
    one_tall_slice = c(20000, 70, 1, 1)
  )
  for (size in sizes) {
    for (weights in list(stats::rexp, function(n) rep(1, n))) {
      slices <- uneven_slices(size, 0.25, weights)
      dense <- dense_unfolding(slices)
      network <- as_multiplex(slices)
      fit <- duase(network, d = 5, threads = 2)
      expect_svd_of(fit, dense)
      expect_true(all(stack_positions(fit$left)[rowSums(dense) == 0, ] == 0))
      expect_true(all(stack_positions(fit$right)[colSums(dense) == 0, ] == 0))
      expect_identical(duase(network, d = 5, threads = 1), fit)
    }
  }
})

test_that("rows cut by tiles and parts give the values that svds() gives", {
  withr::local_seed(2)
  for (size in list(c(1300, 1100, 2, 2), c(1100, 1300, 2, 2))) {
    network <- as_multiplex(uneven_slices(size, 0.08, stats::rexp))
    expect_equal(singular_values(network, 3), RSpectra::svds(unfold(network), 3, 0, 0)$d)
  }
})

test_that("a long, very sparse network has its closed form", {
  # Stars that share no node: one for each sender, whose value is the root of its size.
  withr::local_seed(5)
  sizes <- c(900, 400, 100, rep(1, 6e5))
  stars <- Matrix::sparseMatrix(rep(sample(length(sizes)), sizes), sample(sum(sizes)), x = 1)
  expect_equal(singular_values(stars, 3), c(30, 20, 10))
})

test_that("a dense network's Laplacian and noise edges agree with their dense forms", {
  withr::local_seed(3)
  slices <- uneven_slices(c(50, 50, 2, 150), 0.3, stats::rexp)
  dense <- dense_unfolding(slices)
  regularised <- function(sums) sqrt(sums + mean(sums))
  laplacian <- dense / outer(regularised(rowSums(dense)), regularised(colSums(dense)))
  expect_svd_of(duase(slices, d = 6, laplacian = TRUE), laplacian)

  parts <- svd(dense, 5, 5)
  rest <- (dense - parts$u %*% (parts$d[1:5] * t(parts$v)))^2
  edge <- sqrt(max(rowSums(rest))) + sqrt(max(colSums(rest)))
  expect_equal(select_dimension(slices, "edge")$edges[6], edge, tolerance = 1e-6)
})

test_that("a dense network's repeated, tiny and zero values are all found", {
  withr::local_seed(4)
  component <- matrix(stats::rexp(130^2), 130)
  top <- svd(component)$d
  expect_equal(singular_values(kronecker(diag(9), component), 11), top[rep(1:2, c(9, 2))])

  basis <- qr.Q(qr(matrix(stats::rnorm(400 * 9), 400)))
  graph <- basis %*% ((-10)^-(0:8) * t(basis))
  expect_svd_of(ase(graph + t(graph), d = 12), graph + t(graph))
  expect_svd_of(ase(graph[, 400:1], d = 12), graph[, 400:1])
})

test_that("cells that are alone in their row or column count in full, at any scale", {
  withr::local_seed(6)
  for (size in list(c(60, 900, 1, 8), c(900, 60, 8, 1))) {
    for (weights in list(stats::rnorm, function(n) rep(1, n))) {
      slices <- uneven_slices(size, 0.006, weights)
      dense <- dense_unfolding(slices)
      cells <- if (size[1] < size[2]) colSums(dense != 0) else rowSums(dense != 0)
      expect_gt(sum(cells == 1), sum(cells > 1))
      fit <- duase(slices, 5, threads = 2)
      expect_svd_of(fit, dense)
      expect_identical(duase(slices, 5, threads = 1), fit)
      for (unit in c(1e-200, 1e200)) {
        expect_equal(singular_values(unit * slices, 5) / unit, fit$values)
      }
    }
  }
})

test_that("sparse networks agree with svd(), whether or not their counts are held as repeats", {
  withr::local_seed(7)
  counts <- function(n) 1 + stats::rpois(n, 0.1)
  laws <- list(
    counts = counts, large_counts = function(n) 1 + stats::rpois(n, 2),
    a_few_halves = function(n) counts(n) + (stats::runif(n) < 0.001) / 2,
    a_few_negative = function(n) counts(n) * ifelse(stats::runif(n) < 0.001, -1, 1)
  )
  # The last two have several parts and four lanes, and the last has several tasks in one layer.
  for (size in list(c(100, 100, 1, 250), c(100, 100, 250, 1), c(25000, 100, 1, 1))) {
    for (weights in laws) {
      slices <- uneven_slices(size, if (size[4] > 1) 0.02 else 0.07, weights)
      fit <- duase(slices, d = 4, threads = 2)
      expect_svd_of(fit, dense_unfolding(slices))
      expect_identical(duase(slices, d = 4, threads = 1), fit)
    }
  }
})

test_that("persistence is the ratio of the cells that differ at lags 2 and 1, less one", {
  withr::local_seed(8)
  for (density in c(0.005, 0.1, 0.9)) {
    for (weights in list(function(n) rep(1, n), function(n) 1 + stats::rpois(n, 0.5))) {
      slices <- random_slices(40, 2, 6, density, weights)
      for (time in 2:6) {
        is_kept <- stats::runif(2 * 40^2) < 0.6
        slices[, , , time] <- ifelse(is_kept, slices[, , , time - 1], slices[, , , time])
      }
      differing <- function(times, lag) sum(slices[, , , times] != slices[, , , times + lag])
      expected <- 2 * differing(1:4, 2) / (differing(1:4, 1) + differing(2:5, 1)) - 1
      expect_equal(select_dimension(slices)$persistence, expected)
    }
  }
})

test_that("a sparse network's Laplacian agrees with its dense form, whatever its weights", {
  withr::local_seed(9)
  regularised <- function(sums) sqrt(sums + mean(sums))
  laws <- list(function(n) rep(1, n), function(n) 1 + stats::rpois(n, 0.1), stats::rexp)
  for (size in list(c(60, 900, 1, 8), c(900, 60, 8, 1))) {
    for (weights in laws) {
      slices <- uneven_slices(size, 0.01, weights)
      dense <- dense_unfolding(slices)
      laplacian <- dense / outer(regularised(rowSums(dense)), regularised(colSums(dense)))
      for (unit in c(1, 1e-200)) {
        expect_svd_of(duase(unit * slices, d = 4, laplacian = TRUE), laplacian)
      }
    }
  }
})

test_that("a graph so large that it is cut into tiles has true singular vectors", {
  withr::local_seed(10)
  nodes <- 140000
  busy <- function(count) sample.int(nodes, count, TRUE, seq_len(nodes)^-0.4)
  everyone <- sample.int(nodes)
  events <- data.frame(
    from = everyone[c(seq_len(nodes), busy(1.1e6))], to = c(everyone, busy(1.1e6)),
    weight = stats::runif(nodes + 1.1e6)
  )
  network <- as_multiplex(events, directed = TRUE)
  plain <- unfold(network)
  scales <- function(sums) Matrix::Diagonal(x = 1 / sqrt(sums + mean(sums)))
  scaled <- scales(Matrix::rowSums(plain)) %*% plain %*% scales(Matrix::colSums(plain))
  for (laplacian in c(FALSE, TRUE)) {
    matrix <- if (laplacian) scaled else plain
    fit <- ase(network, 1, laplacian = laplacian)
    left <- c(fit$left)
    right <- c(fit$right)
    # Only the first singular vectors of a connected, positive matrix have one sign.
    expect_gt(min(left, right), -1e-6)
    expect_equal(as.vector(matrix %*% right), fit$values * left, tolerance = 1e-6)
    expect_equal(as.vector(left %*% matrix), fit$values * right, tolerance = 1e-6)
  }
})

test_that("tiles that cross layers and times give the singular triplets of the unfolding", {
  withr::local_seed(11)
  nodes <- 70000
  # Half of the nodes receive nothing, so that columns and nodes are numbered apart.
  events <- data.frame(
    from = sample.int(nodes, 9e5, TRUE, seq_len(nodes)^-0.5),
    to = 2L * sample.int(nodes / 2, 9e5, TRUE, seq_len(nodes / 2)^-0.5),
    layer = sample.int(3, 9e5, TRUE), time = sample.int(6, 9e5, TRUE)
  )
  network <- as_multiplex(unique(events), directed = TRUE)
  fit <- duase(network, 2)
  expect_gt(min(vapply(fit$rows, function(side) length(side$node), 0)), 2^17)
  matrix <- unfold(network)
  expect_equal(fit$values, RSpectra::svds(matrix, 2, 0, 0)$d)
  stack <- function(side) matrix(aperm(side, c(1, 3, 2)), ncol = 2)
  image <- as.matrix(matrix %*% stack(fit$right))
  expect_equal(image, stack(fit$left) %*% diag(fit$values), tolerance = 1e-6, ignore_attr = TRUE)
  expect_identical(duase(network, 2, threads = 1)$rows, duase(network, 2, threads = 2)$rows)
})
