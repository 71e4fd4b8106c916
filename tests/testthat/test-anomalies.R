test_that("an anomaly comes first, with its node and layer, and gaps last", {
  expect_equal(share_of_seeds(5, {
    counts <- array(stats::rpois(1600 * 2 * 20, 1), c(40, 40, 2, 20))
    counts[, 7, 2, 12] <- stats::rpois(40, 6)
    counts[, , , 3] <- 0
    unusual <- anomalies(duase(counts, d = 1))
    paste(unusual$time, unusual$node, unusual$layer)[1] == "12 7 2" &&
      unusual$time[20] == "3" && is.na(unusual$score[20]) && unusual$p_value[1] < 1e-4
  }), 1)
})

test_that("ordinary periods have honest p-values, on either side of a shift too", {
  p_values <- unlist(lapply(1:5, function(seed) {
    set.seed(seed)
    anomalies(duase(moving_designs$Q8(TRUE), d = 3))$p_value
  }))
  expect_lte(mean(p_values <= 0.05), 0.08)
  expect_gte(mean(p_values <= 0.5), 0.2)
})

test_that("anomalies print, tidy and plot", {
  set.seed(1)
  unusual <- anomalies(duase(shifted_series(c(0, 0, 0.2, 0, 0, 0)), d = 2))
  expect_named(tidy(unusual), c("time", "score", "p_value", "node", "layer"))
  expect_output(print(unusual), "The most unusual of 6 times")
  expect_drawable(unusual)
  expect_refusal(anomalies(duase(list(diag(2), diag(2)), 1)), "at least 3 times")
})
