# The sandwich formula for one position, from the dense unfolding.
dense_covariance <- function(fit, over, node, slice, type = "robust") {
  unfolding <- as.matrix(unfold(fit$network))
  own <- if (over == "time") fit$right else fit$left
  other <- if (over == "time") fit$left else fit$right
  if (over == "layer") unfolding <- t(unfolding)
  x <- matrix(aperm(other, c(1, 3, 2)), ncol = ncol(other))
  p <- drop(x %*% own[node, , slice])
  variance <- switch(type,
    robust = (unfolding[, node + nrow(own) * (slice - 1)] - p)^2,
    bernoulli = p * (1 - p),
    poisson = p
  )
  crossprod(x, variance * x) / outer(fit$values, fit$values)
}

test_that("covariances equal the dense formula", {
  withr::local_seed(1)
  left <- array(runif(40 * 2 * 2, 0.2, 0.7), c(40, 2, 2))
  right <- array(runif(30 * 2 * 5, 0.2, 0.7), c(30, 2, 5))
  for (type in c("robust", "bernoulli", "poisson")) {
    family <- if (type == "bernoulli") "bernoulli" else "poisson"
    for (d in c(1, 3)) {
      fit <- duase(sample_dmprdpg(left, right, family = family), d = d)
      for (over in c("time", "layer")) {
        covariances <- vcov(fit, over, type = type, widen = FALSE)
        expect_equal(c(covariances[, , 30, 2]), c(dense_covariance(fit, over, 30, 2, type)))
      }
    }
  }
})

test_that("the mean covariance is the mean over all nodes", {
  withr::local_seed(2)
  network <- design_a(40, family = "poisson", degrees = c(0, runif(39, 1, 4)))
  fit <- duase(network, d = 3)
  for (over in c("time", "layer")) {
    each <- lapply(1:40, dense_covariance, fit = fit, over = over, slice = 3)
    expect_equal(mean_covariances(fit, over)[, , 3], Reduce(`+`, each) / 40)
  }
})

test_that("a few positions have the covariances that they have among all", {
  withr::local_seed(3)
  fit <- duase(design_a(60), d = 6)
  for (type in c("robust", "bernoulli", "poisson")) {
    for (widen in c(TRUE, FALSE)) {
      covariances <- function(...) suppressMessages(vcov(fit, type = type, widen = widen, ...))
      expect_equal(covariances(nodes = 9:8, at = 2), covariances()[, , 9:8, 2, drop = FALSE])
    }
  }
})

test_that("the model's covariance stands unless it is indefinite, and then the robust one does", {
  indefinite <- unlist(lapply(1:5, function(seed) {
    fit <- duase(withr::with_seed(seed, design_a(40)), d = 5)
    dense <- function(type) {
      lapply(1:40, dense_covariance, fit = fit, over = "time", slice = 1, type = type)
    }
    model <- dense("bernoulli")
    indefinite <- vapply(model, function(x) min(eigen(x)$values) < 0, logical(1))
    expect_equal(
      c(vcov(fit, at = 1, type = "bernoulli", widen = FALSE)),
      unlist(ifelse(indefinite, dense("robust"), model))
    )
    indefinite
  }))
  expect_setequal(indefinite, c(TRUE, FALSE))
})

test_that("design A's ellipses cover 92 to 97% at n = 2000, for overdispersed counts too", {
  withr::local_seed(4)
  network <- design_a(2000)
  truth <- true_positions(network)
  counts <- overdispersed(network)
  for (fit in list(duase(network, d = 3), duase(counts, d = 3))) {
    for (over in c("time", "layer")) {
      coverage <- mean(covered(fit, truth, over))
      expect_gt(coverage, 0.92)
      expect_lt(coverage, 0.97)
    }
  }
})

test_that("with very uneven degrees, every band of degrees is covered", {
  withr::local_seed(5)
  network <- design_a(1200, degrees = pmin(rlnorm(1200, -1, 1.3), 2.2))
  fit <- duase(network, d = 3)
  band <- cut(Matrix::colSums(unfold(network)), c(0, 2, 8, 29, 59, 99, 299, Inf))
  expect_gt(min(tapply(covered(fit, network), band, mean)), 0.85)
  expect_lt(min(tapply(covered(fit, network, widen = FALSE), band, mean)), 0.5)
})

test_that("a dimension of noise is NA, the others are covered, and one message says so", {
  for (seed in 1:5) {
    network <- withr::with_seed(seed, design_a(400))
    fit <- duase(network, d = 6)
    messages <- capture_messages(covariances <- vcov(fit, nodes = 1:3))
    expect_length(messages, 1)
    expect_match(messages, "6: too close to the noise.*smaller `d`.*Widened for")
    missing <- is.na(diag(covariances[, , 1, 1]))
    expect_equal(missing[c(1:3, 6)], c(FALSE, FALSE, FALSE, TRUE))
    expect_equal(is.na(covariances[, , 1, 1]), outer(missing, missing, "|"))
    expect_gt(mean(covered(fit, network)), 0.9)
  }
})

test_that("the empty diagonal of a network without loops is allowed for", {
  withr::local_seed(10)
  precise <- design_a(100, loops = FALSE, draws = 10000)
  expect_gt(mean(covered(duase(precise, d = 5), precise)), 0.9)

  degrees <- c(200, rep(1, 299))
  for (run in 1:5) {
    hub <- sample_dmpsbm(300, array(0.2, c(1, 1, 2, 2)), degrees = degrees, family = "poisson")
    expect_message(vcov(duase(hub, d = 1)), "NA in dimension 1: .*\"1\"")
  }
})

test_that("the `d` that the message offers against a hub is the largest without a star", {
  blocks <- array(0.1 + diag(3), c(3, 3, 2, 2))
  degrees <- c(9, rep(1, 149))
  for (seed in 1:10) {
    withr::local_seed(seed)
    network <- sample_dmpsbm(150, blocks, rep(1:3, 50), degrees = degrees, family = "poisson")
    note <- function(d) paste(capture_messages(vcov(duase(network, d), nodes = 2)), collapse = "")
    offered <- as.numeric(sub(".*`d = ([0-9]+)`.*", "\\1", note(6)))
    expect_no_match(note(offered), "no loops")
    expect_match(note(offered + 1), "no loops")
  }
})

test_that("with Pareto degrees, regions cover where they are given, and NA replaces a failure", {
  blocks <- array(0.1 + 0.9 * diag(3), c(3, 3, 2, 3)) / 500
  answered <- vapply(1:12, function(seed) {
    withr::local_seed(seed)
    degrees <- runif(1500)^(-2 / 3)
    network <- sample_dmpsbm(1500, blocks, degrees = degrees, family = "poisson")
    fit <- duase(network, d = 3)
    edges <- Matrix::colSums(unfold(network) != 0)
    coverage <- covered(fit, network)
    if (all(is.na(coverage))) {
      expect_message(vcov(fit, nodes = 1), "NA in dimensions 1, 2, 3: the network has no loops")
      expect_lt(mean(covered(fit, network, widen = FALSE)[edges >= 100]), 0.6)
      return(FALSE)
    }
    expect_gt(mean(!is.na(coverage[edges > 0])), 0.98)
    expect_gt(mean(coverage, na.rm = TRUE), 0.9)
    expect_gt(mean(coverage[edges >= 100], na.rm = TRUE), 0.9)
    expect_lt(mean(is.na(coverage[edges >= 100])), 0.6)
    TRUE
  }, TRUE)
  # About half of these networks have a hub that leaves no dimension an estimate of the model's.
  expect_gte(mean(answered), 1 / 3)
})

test_that("FinDKG's positions have covariances exactly where they have edges", {
  fit <- duase(paper_findkg(), d = 9)
  expect_message(covariances <- vcov(fit, at = 16), "with no edges")
  active <- Matrix::colSums(unfold(subset(fit$network, times = 16))) > 0
  expect_equal(unname(!is.na(covariances[1, 1, , 1])), unname(active))
  expect_true(all(covariances[1, 1, active, 1] > 0))
})

test_that("the formula stands, without a word, where the theorem applies", {
  withr::local_seed(7)
  fit <- duase(sample_dmpsbm(300, array(c(0.6, 0.2, 0.2, 0.5), c(2, 2, 2, 2))), d = 2)
  expect_silent(covariances <- vcov(fit, threads = 2))
  expect_identical(covariances, vcov(fit, widen = FALSE, threads = 1))
  expect_identical(vcov(fit, nodes = c(9, 4), at = "2"), covariances[, , c(9, 4), 2, drop = FALSE])

  intervals <- confint(fit, c(9, 4), level = 0.9, at = 2)
  expect_equal(intervals$node, c("9", "9", "4", "4"))
  expect_equal(intervals$estimate, c(t(fit$right[c(9, 4), , 2])))
  variances <- c(diag(covariances[, , 9, 2]), diag(covariances[, , 4, 2]))
  expect_equal(intervals$upper - intervals$estimate, qnorm(0.95) * sqrt(variances))
  expect_named(confint(fit, 1, over = "layer")[1:3], c("node", "layer", "dimension"))
})

test_that("inactive nodes, and dimensions that one edge owns or that are zero, are NA", {
  withr::local_seed(8)
  graph <- as.matrix(Matrix::bdiag(matrix(rbinom(2500, 1, 0.5), 50), 12, 0))
  expect_message(covariances <- vcov(ase(graph, d = 2)), "2: .*\"51\".*NA for 1 with no edges")
  expect_true(all(is.na(covariances[, , 52, 1])) && all(is.na(covariances[2, 2, , 1])))
  expect_true(all(covariances[1, 1, 1:50, 1] > 0))
  expect_message(exact <- confint(ase(matrix(1, 30, 30), d = 2), 1), "dimension 2")
  expect_equal(exact$std_error, c(0, NA), tolerance = 1e-6)
})

test_that("covariances do not depend on the unit of the weights", {
  withr::local_seed(9)
  slices <- dense_slices(design_a(150, family = "poisson", degrees = runif(150, 0.2, 3)))
  covariances <- function(unit) suppressMessages(vcov(duase(slices * unit, d = 2))) / unit
  expect_equal(covariances(1e-9), covariances(1), tolerance = 1e-5)
  expect_equal(covariances(1e9), covariances(1), tolerance = 1e-5)
})

test_that("requests without an answer are refused", {
  graph <- matrix(c(0, 2.5, 1, 0), 2)
  fit <- ase(graph, d = 1)
  expect_refusal(vcov(ase(graph, d = 1, laplacian = TRUE)), "default settings")
  expect_refusal(vcov(fit, type = "bernoulli"), "0 or 1")
  expect_refusal(vcov(fit, type = "poisson"), "counts")
  expect_refusal(vcov(fit, nodes = "z"), "`nodes` names no node")
  expect_refusal(confint(fit, "z"), "`parm` names no node")
  expect_refusal(confint(fit, level = 95), "`level`")
  expect_refusal(confint(fit, layers = 1), "layers")
  fit$values <- c(1, 1)
  expect_refusal(vcov(fit), "edited")
})
