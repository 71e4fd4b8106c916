test_that("pairwise tests are the adjusted tests of each pair", {
  set.seed(1)
  network <- design_a(150)
  result <- test_layers(network, d = 3, pairwise = TRUE)
  expect_s3_class(result, "pairwise.htest")
  pairs <- as.data.frame(result)
  alone <- Map(function(first, second) {
    test_layers(subset(network, layers = c(first, second)), d = 3)$p.value
  }, pairs$first, pairs$second)
  expect_equal(pairs$p_value, p.adjust(unlist(alone, use.names = FALSE), "holm"))
  expect_equal(pairs$p_value < 0.01, pairs$second == "3")

  times <- test_times(network, pairwise = TRUE)$p.value
  expect_equal(times[cbind(c("2", "3", "3"), c("1", "1", "2"))] < 0.01, c(TRUE, FALSE, TRUE))
})

test_that("empty and partial times are no evidence of a difference", {
  set.seed(2)
  blocks <- array(0.2, c(1, 1, 2, 5))
  blocks[, , , 3] <- 0
  blocks[, , , 5] <- 0.02
  network <- sample_dmpsbm(50, blocks)
  network$partial[5] <- TRUE
  whole <- subset(network, times = c(1, 2, 4))
  for (method in c("moment", "bootstrap")) {
    test <- function(x) withr::with_seed(1, test_times(x, method = method, replicates = 50))
    expect_identical(test(network)$p.value, test(whole)$p.value)
  }
  expect_identical(test_times(network)$left_out, c("3", "5"))
  expect_output(print(test_times(network)), "network, without 3, 5")
  expect_identical(rownames(test_times(network, pairwise = TRUE)$p.value), c("2", "4"))
})

test_that("a month is not different for being shorter", {
  for (transform in c("none", "log1p")) {
    steady <- function() steady_months(20, 1e5, transform = transform)
    expect_gt(min(p_values_of(steady, 10)), 0.001 / 10)
  }
  set.seed(1)
  counts <- steady_months(20, 1e5)
  expect_length(test_times(counts)$left_out, 0)
  expect_lt(test_times(dense_slices(counts))$p.value, 1e-6)

  logs <- as_multiplex(counts, transform = "log1p")
  expect_message(result <- test_times(logs, pairwise = TRUE), "differ in length")
  expect_identical(result$left_out, "2023-02")
  expect_identical(unname(is.na(result$p.value[1:2, "2023-01"])), c(FALSE, TRUE))
  expect_refusal(test_times(subset(logs, end = "2023-02")), "equally long")
})

test_that("a February as busy as January has a higher rate", {
  set.seed(1)
  days <- c(rep(0:30, 2800), rep(31:58, 3100))
  node <- function() sample(20, length(days), TRUE)
  events <- data.frame(from = node(), to = node(), time = as.Date("2023-01-01") + days)
  expect_lt(test_times(as_multiplex(events, by = "month"))$p.value, 1e-6)
})

test_that("tidy() and glance() have the columns that broom gives", {
  set.seed(1)
  network <- design_b(20)
  result <- test_times(network)
  columns <- c("statistic", "p.value", "parameter", "method", "alternative")
  expect_equal(as.list(tidy(result)[columns]), lapply(result[columns], unname))
  expect_identical(glance(result), tidy(result))
  result <- test_times(network, pairwise = TRUE)
  pairs <- tidy(result)
  expect_identical(pairs$p.value, result$p.value[cbind(pairs$group1, pairs$group2)])
  expect_identical(glance(result)$pairs, 3L)
})

test_that("results print, tidy and plot", {
  set.seed(3)
  fit <- duase(design_b(20), 2)
  results <- list(
    test_times(fit), test_times(fit, method = "bootstrap", replicates = 20),
    test_times(fit, pairwise = TRUE)
  )
  expect_s3_class(results[[1]], "htest")
  for (result in results) {
    expect_output(print(result), "data: +fit")
    expect_equal(tidy(result)$p_value, as.vector(na.omit(c(result$p.value))))
    expect_s3_class(ggplot2::ggplot_build(autoplot(result))$data[[1]], "data.frame")
  }
})

test_that("bad input is refused", {
  set.seed(4)
  network <- design_b(10)
  expect_refusal(test_layers(subset(network, layers = 1)), "at least 2 layers")
  expect_refusal(test_times(network, d = 0), "`d`")
  expect_refusal(test_times(network, d = 31), "30")
  expect_refusal(test_times(network, method = "exact"), "`method`")
  expect_refusal(test_times(network, adjust = "x"), "`adjust`")
  expect_refusal(test_times(array(1, c(2, 2, 101)), pairwise = TRUE), "at most 100 times")
})
