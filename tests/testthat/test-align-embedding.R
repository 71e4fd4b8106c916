random_rotation <- function(d) qr.Q(qr(matrix(rnorm(d * d), d)))

mapped <- function(positions, map) {
  array(apply(positions, 3, `%*%`, map), dim(positions), dimnames(positions))
}

test_that("a matrix is carried by the solution of the Procrustes problem", {
  withr::local_seed(1)
  for (d in c(1, 2, 6)) {
    x <- matrix(rnorm(30 * d), 30)
    target <- x %*% random_rotation(d) + rnorm(30 * d, sd = 0.1)
    parts <- svd(crossprod(x, target))
    rotation <- tcrossprod(parts$u, parts$v)
    aligned <- align_embedding(x, target)
    expect_equal(attr(aligned, "transform"), rotation)
    expect_equal(aligned[, ], drop(x %*% rotation), ignore_attr = TRUE)
    expect_equal(attr(aligned, "error"), sqrt(sum((x %*% rotation - target)^2) / 30))
  }
  flat <- align_embedding(cbind(1:3, 0, 0), cbind(0, 1:3, 0))
  expect_equal(crossprod(attr(flat, "transform")), diag(3))
  expect_equal(attr(flat, "max_error"), 0)
})

test_that("raw positions are balanced, however they are stretched", {
  withr::local_seed(2)
  truth <- list(left = array(rnorm(120), c(20, 3, 2)), right = array(rnorm(240), c(20, 3, 4)))
  stretch <- random_rotation(3) %*% diag(c(100, 1, 0.01)) %*% random_rotation(3)
  raw <- list(left = mapped(truth$left, stretch), right = mapped(truth$right, t(solve(stretch))))
  for (d in 2:3) {
    fit <- duase(dense_means(truth), d = d, tol = 1e-10)
    expect_lt(align_embedding(fit, raw)$max_error, 1e-7)
    expect_equal(align_embedding(raw, fit)$right, fit$right, ignore_attr = TRUE, tolerance = 1e-7)
  }
})

test_that("positions that are balanced already keep their coordinates", {
  withr::local_seed(3)
  x <- matrix(runif(40), 20)
  fit <- ase(tcrossprod(x), d = 2)
  expect_equal(unname(align_embedding(fit, list(left = x, right = x))$left[, , 1]), x)
  expect_equal(unname(align_embedding(fit, x)$right[, , 1]), x)
})

test_that("fits are matched by label, with other nodes, times and dimensions", {
  withr::local_seed(4)
  fit <- duase(design_a(60), d = 3)
  rotation <- random_rotation(3)
  part <- lapply(fit[c("left", "right")], function(side) mapped(side, rotation)[40:11, , ])
  part$right <- part$right[, , 3:2]
  # An alignment's positions are taken as they stand, as a fit's are.
  class(part) <- "duase_alignment"
  aligned <- align_embedding(fit, part)
  expect_equal(aligned$transform, rotation)
  expect_equal(aligned$right, mapped(fit$right, rotation))
  expect_equal(nrow(as.data.frame(aligned)), 30 * 5)

  narrow <- duase(fit$network, d = 2)
  expect_equal(dense_means(align_embedding(narrow, part)), dense_means(narrow))
  third <- sqrt(2 * fit$values[3] / (60 * 6))
  expect_equal(align_embedding(narrow, fit)$error, third, tolerance = 1e-6)
  expect_equal(align_embedding(fit, narrow)$error, third, tolerance = 1e-6)
  expect_output(print(aligned), "150 matched positions")
  expect_s3_class(ggplot2::ggplot_build(autoplot(aligned))$data[[1]], "data.frame")
})

test_that("ends that cannot be matched are refused", {
  fit <- duase(array(1:18, c(3, 3, 1, 2)), d = 1)
  expect_refusal(align_embedding(diag(3), diag(4)), "3 nodes and `target` has 4")
  expect_refusal(align_embedding(c(a = 1), c(b = 1)), "share no node")
  expect_refusal(align_embedding(fit, list(left = diag(3))), "`target\\$right`")
  expect_refusal(align_embedding(c(1, NA), 1:2), "`x\\[2\\]` is NA")
  expect_refusal(align_embedding(duase(array(1:18, c(3, 3, 2, 1)), d = 1), diag(3)), "2 layers")
})

test_that("design A's largest error shrinks about as the square root of n", {
  withr::local_seed(5)
  sizes <- c(500, 2000)
  errors <- vapply(sizes, function(n) {
    network <- design_a(n)
    align_embedding(duase(network, d = 3), network)$max_error
  }, numeric(1))
  slope <- diff(log(errors)) / diff(log(sizes))
  expect_gt(slope, -0.6)
  expect_lt(slope, -0.35)
})
