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
