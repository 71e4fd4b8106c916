test_that("auto finds the rank of block models", {
  withr::local_seed(1)
  designs <- expand.grid(rank = 1:6, kind = dimension_kinds, stringsAsFactors = FALSE)
  found <- mapply(function(rank, kind) {
    select_dimension(sample_detectable(rank, kind)$network)$d
  }, designs$rank, designs$kind)
  expect_gte(mean(found == designs$rank), 0.95)
})

chosen_over_seeds <- function(seeds, draw, ...) {
  vapply(seeds, function(seed) select_dimension(withr::with_seed(seed, draw()), ...)$d, 1L)
}

test_that("the noise of a few busy columns is not taken for dimensions", {
  means <- array(0.2, c(100, 100, 12))
  means[, 1, 7:12] <- 6
  draw <- function() array(stats::rpois(length(means), means), dim(means))
  expect_gte(mean(chosen_over_seeds(1:40, draw) == 1), 0.9)
})

test_that("logs with hubs and nothing else have one dimension", {
  halved <- rep(2:1, each = 12)
  draws <- list(
    function() sample_hub_log(500, 3, 50000, 0.7, rep(1, 365)),
    function() sample_hub_log(1000, 3, 20000, 1, halved),
    function() sample_hub_log(1000, 3, 20000, 1, halved, weight = stats::rlnorm(20000, 0, 2))
  )
  for (draw in draws) expect_equal(chosen_over_seeds(1:5, draw), rep(1, 5))
})

test_that("in a long series, a pattern that lifts many busy rows counts once", {
  draw <- function() sample_hub_log(100, 1, 3e5, 0.5, rep(1, 1000))
  choice <- select_dimension(withr::with_seed(1, draw()))
  expect_gt(sum(tidy(choice)$stands_out), 3)
  expect_output(print(choice), "repeating")
  expect_equal(chosen_over_seeds(1:5, draw), rep(1, 5))
  draw <- function() sample_group_log(100, 3, 2e5, 1, 1000)$network
  # The third pattern is faint, and in one run of fifteen a busy row's noise outranks it.
  chosen <- chosen_over_seeds(1:10, draw)
  expect_gte(mean(chosen == 3), 0.7)
  expect_equal(setdiff(chosen, 3:4), integer())
})

test_that("edges that persist add no dimensions", {
  for (keep in c(0.5, 0.9, 1)) {
    draw <- function() sample_persistent(100, 0.1 + diag(0.4, 3), 12, keep)
    expect_equal(chosen_over_seeds(1:5, draw), rep(3, 5))
    expect_equal(chosen_over_seeds(1:2, draw, laplacian = TRUE), rep(3, 2))
    expect_lt(abs(select_dimension(withr::with_seed(1, draw()))$persistence - keep), 0.05)
  }
})

test_that("an empty diagonal adds no dimensions", {
  draw <- function() sample_dmpsbm(100, 0.05 + diag(0.85, 4), directed = FALSE)
  expect_equal(chosen_over_seeds(1:10, draw), rep(4, 10))
  draw <- function() sample_dmpsbm(40, array(0.5 + diag(0.4, 2), c(2, 2, 3, 50)))
  expect_equal(chosen_over_seeds(1:10, draw), rep(2, 10))
  blocks <- array(0.1 + diag(0.4, 3), c(3, 3, 2, 60))
  draw <- function() sample_dmpsbm(60, blocks, degrees = rlnorm(60, 0, 0.5), family = "poisson")
  expect_gte(mean(chosen_over_seeds(1:20, draw) == 3), 0.85)
})

test_that("a faint pattern in large counts is found", {
  draw <- function() sample_dmpsbm(60, 1000 + diag(50, 3), family = "poisson", loops = TRUE)
  expect_equal(chosen_over_seeds(1:5, draw), rep(3, 5))
})

test_that("a large network gets its dimension from a rough survey, and an exact fit", {
  draw <- function() sample_group_log(5000, 10, 1e6, layers = 5, times = 20)$network
  expect_gte(mean(abs(chosen_over_seeds(1:10, draw) - 10) <= 1), 0.8)
  network <- withr::with_seed(1, draw())
  fit <- duase(network)
  # The fit goes on from the survey, so it meets `tol` by another path than a fit with d given.
  given <- duase(network, fit$selection$d)
  expect_equal(fit$values, given$values, tolerance = 1e-12)
  expect_equal(fit$rows, given$rows, tolerance = 1e-5)
  u <- sweep(stack_positions(fit$left), 2, sqrt(fit$values), "/")
  v <- sweep(stack_positions(fit$right), 2, sqrt(fit$values), "/")
  residuals <- rbind(
    as.matrix(unfold(network) %*% v) - sweep(u, 2, fit$values, "*"),
    as.matrix(Matrix::crossprod(unfold(network), u)) - sweep(v, 2, fit$values, "*")
  )
  expect_lte(sqrt(max(colSums(residuals^2))), 1e-8 * fit$values[1])
  expect_equal(fit$selection, select_dimension(network))
})

test_that("noise is let in only for the sake of more dimensions that stand out", {
  expect_equal(covering_count(integer()), 0)
  expect_equal(covering_count(1:4), 4)
  expect_equal(covering_count(c(1:9, 19)), 10)
  expect_equal(covering_count(c(1, 4:8, 20)), 8)
})

test_that("thresholds match their definition on the dense matrix", {
  withr::local_seed(3)
  slices <- random_slices(40, 3, 2, 0.3)
  dense <- dense_unfolding(slices)
  exact <- svd(dense)
  expected <- vapply(1:6, function(j) {
    u <- exact$u[, seq_len(j - 1), drop = FALSE]
    v <- exact$v[, seq_len(j - 1), drop = FALSE]
    rest <- (dense - dense %*% tcrossprod(v))^2
    rows <- sum(exact$u[, j]^2 * rowSums(rest) / (1 - rowSums(u^2)))
    columns <- sum(exact$v[, j]^2 * colSums(rest) / (1 - rowSums(v^2)))
    sqrt(rows + columns + 2.2 * sqrt(rows * columns))
  }, numeric(1))
  expect_equal(select_dimension(slices, max_d = 5)$thresholds, expected, tolerance = 1e-6)
})

test_that("the choice depends on neither unit, node order nor seed", {
  withr::local_seed(1)
  for (run in 1:5) {
    means <- outer(0.3 + diag(3)[rep(1:3, 20), rep(1:3, 20)], matrix(stats::runif(8), 2))
    cells <- array(stats::rpois(length(means), means), dim(means))
    state <- .Random.seed
    choice <- select_dimension(cells)
    expect_identical(.Random.seed, state)
    shuffled <- sample(60)
    unit <- 10^stats::runif(1, -200, 200)
    other <- select_dimension(unit * cells[shuffled, shuffled, , ])
    expect_equal(other$d, choice$d)
    expect_equal(other$thresholds / unit, choice$thresholds, tolerance = 1e-5)
  }
})

test_that("the result says when the cap ended the count", {
  network <- withr::with_seed(1, sample_dmpsbm(600, 0.01 + diag(0.8, 24)))
  fit <- duase(network)
  expect_true(fit$selection$capped)
  expect_output(print(fit), "20 dimensions.*the cap of 20")
  wider <- select_dimension(network, max_d = 24)
  expect_equal(wider[c("d", "capped")], list(d = 24, capped = FALSE))
})

test_that("auto is useful on real counts", {
  icews <- get(load(real_data("icews", "icews.rda")))
  counts <- c("verbCoop", "matlCoop", "verbConf", "matlConf")
  findkg <- paper_findkg()
  icews <- as_multiplex(icews, from = "i", to = "j", time = "year", weight = counts)
  gdelt <- as_multiplex(read_events(real_data("gdelt", "monthly.csv.gz")), directed = FALSE)
  for (network in list(findkg, icews, gdelt)) {
    choice <- select_dimension(network)
    expect_gte(choice$d, 4)
    expect_false(choice$capped)
  }
  expect_equal(select_dimension(findkg, "gap", nth = 4)$d, 9)
  expect_gte(select_dimension(lyon_contacts(3600))$d, 8)
})

test_that("hubs do not hide the dimensions of ICEWS14", {
  events <- read_findkg(real_data("icews14"))
  for (days in c(1, 7)) {
    events$time <- (events$step - 1) %/% days
    network <- as_multiplex(events)
    expect_gte(select_dimension(network)$d, 5)
    expect_gte(select_dimension(with_log_weights(network))$d, 5)
  }
})

test_that("elbows maximise the profile likelihood, and gaps can be the first", {
  withr::local_seed(2)
  for (run in 1:30) {
    values <- sort(stats::rexp(12), decreasing = TRUE)
    likelihood <- vapply(1:11, function(size) {
      residuals <- values - stats::ave(values, seq_along(values) <= size)
      sum(stats::dnorm(residuals, sd = sqrt(mean(residuals^2)), log = TRUE))
    }, numeric(1))
    expect_equal(elbow_split(values), which.max(likelihood))
  }
  expect_equal(successive_splits(c(20, 10, 9, 5, 4.5, 3), gap_split), c(1, 3, 5))
})

test_that("noise edges match the dense residuals", {
  withr::local_seed(3)
  for (layers in c(1, 3)) {
    slices <- random_slices(40, layers, 2, 0.3)
    dense <- dense_unfolding(slices)
    exact <- svd(dense)
    edges <- vapply(0:5, function(d) {
      kept <- exact$v[, seq_len(d), drop = FALSE]
      rest <- (dense - dense %*% tcrossprod(kept))^2
      sqrt(max(rowSums(rest))) + sqrt(max(colSums(rest)))
    }, numeric(1))
    expect_equal(select_dimension(slices, max_d = 5)$edges, edges, tolerance = 1e-6)
  }
})

test_that("cross-validation finds a clear rank, directed or not", {
  withr::local_seed(4)
  for (directed in c(TRUE, FALSE)) {
    network <- sample_dmpsbm(200, 0.1 + diag(0.5, 3), directed = directed)
    expect_equal(select_dimension(network, "cv", max_d = 8)$d, 3)
  }
})

test_that("a fit with d chosen is the fit with that d", {
  network <- withr::with_seed(5, sample_dmpsbm(150, array(0.1 + diag(0.4, 3), c(3, 3, 2, 2))))
  fit <- duase(network)
  expect_equal(fit$selection, select_dimension(network))
  expect_equal(fit$right, duase(network, d = 3)$right, tolerance = 1e-6)
  expect_output(print(fit), "3 dimensions.*d was chosen")
})

test_that("tiny and noiseless networks get their rank", {
  expect_equal(select_dimension(matrix(2))$d, 1)
  expect_equal(select_dimension(data.frame(from = 1, to = 2))$d, 1)
  expect_equal(select_dimension(kronecker(diag(3), matrix(1, 10, 10)))$d, 3)
  draw <- function() matrix(rlnorm(120), 30) %*% (3^-(0:3) * matrix(rlnorm(120), 4))
  expect_equal(chosen_over_seeds(1:5, draw), rep(4, 5))
  expect_refusal(select_dimension(matrix(2), "gap"), "no answer")
})

test_that("the choice prints, tabulates and plots", {
  choice <- select_dimension(kronecker(diag(2:1), matrix(1, 10, 10)), max_d = 3)
  expect_output(print(choice), "Dimension 2.*20, 10, 0, 0")
  expect_equal(tidy(choice)$kept, c(TRUE, TRUE, FALSE, FALSE))
  expect_equal(tidy(choice)$stands_out, c(TRUE, TRUE, FALSE, FALSE))
  expect_equal(ggplot2::layer_data(autoplot(choice), 1)$y, choice$thresholds)
  expect_equal(ggplot2::layer_data(autoplot(choice), 2)$y, c(20, 10, 0, 0))
})

test_that("the choice in a fit of format 1 still prints, tabulates and plots", {
  choice <- readRDS(test_path("fixtures", "fit-1.rds"))$selection
  expect_output(print(choice), paste("Dimension", choice$d))
  expect_equal(tidy(choice)$noise_edge, choice$edges)
  expect_equal(ggplot2::layer_data(autoplot(choice), 1)$y, choice$edges)
})
