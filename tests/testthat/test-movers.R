test_that("shares split the squared Frobenius distance exactly", {
  set.seed(1)
  fit <- duase(random_slices(12, 3, 5, 0.4), d = 3)
  for (normalise in c(FALSE, TRUE)) {
    moved <- movers(fit, at = 3, normalise = normalise)
    whole <- as.matrix(slice_distances(fit, norm = "frobenius", normalise = normalise))[2, 3]
    expect_equal(moved$share, moved$distance^2 / (12 * whole^2))
    expect_equal(sum(moved$share), 1)
    expect_equal(moved$activity + moved$direction, moved$share)
    expect_false(is.unsorted(-moved$share))
  }
  expect_distances <- function(moved, difference) {
    expect_equal(moved$distance, unname(sqrt(rowSums(difference^2))[moved$node]))
  }
  mean_at <- function(times) rowMeans(fit$right[, , times], dims = 2)
  expect_distances(movers(fit, at = 4:5, before = 1:3), mean_at(4:5) - mean_at(1:3))
  expect_distances(movers(fit, 3, 1, over = "layer"), fit$left[, , 3] - fit$left[, , 1])
})

test_that("more of the same is activity, and new partners are direction", {
  before <- kronecker(diag(2), matrix(1, 4, 4))
  after <- before
  after[, 1] <- 3 * before[, 1]
  after[, 2] <- before[, 8]
  moved <- movers(duase(list(before, after), d = 2), at = 2)
  expect_equal(moved$node[1:2], c("1", "2"))
  expect_equal(moved$activity[1], moved$share[1])
  expect_gt(moved$direction[2], 0.95 * moved$share[2])
  expect_equal(movers(duase(list(before, before), d = 2), at = 2)$share, numeric(8))
})

test_that("senders are found on the reversed network, bipartite or not", {
  set.seed(2)
  graphs <- replicate(3, matrix(stats::rbinom(1200, 1, 0.2), 30), simplify = FALSE)
  graphs[[3]][5, ] <- 1
  fit <- duase(as_multiplex(graphs, bipartite = TRUE), d = 1)
  senders <- movers(fit, at = 3, side = "sender")
  expect_equal(senders$node[1], fit$network$senders[5])
  expect_equal(c(nrow(senders), nrow(movers(fit, at = 3))), c(30, 40))
  expect_output(print(senders), "senders that moved most: 3 against 2")
  expect_drawable(senders)
})

test_that("times are picked by label, and the default skips a gap", {
  graphs <- list("2010" = diag(3), "2011" = matrix(0, 3, 3), "2012" = 1 - diag(3))
  fit <- duase(graphs, d = 2)
  expect_identical(movers(fit, at = 2012), movers(fit, at = "2012", before = 2010))
  expect_message(movers(fit, at = 2011), "Partial or empty")
  expect_refusal(movers(fit, at = 3), "`at` names no time")
  expect_refusal(movers(fit), "`at` must name")
  expect_refusal(movers(fit, at = 2010), "comes before")
  expect_refusal(movers(fit, at = 2012, before = c(2010, 2012)), "both name")
  expect_refusal(movers(fit, at = 2012, side = "both"), "`side` must be")
})

test_that("a date names its period, and a longer period the times that start in it", {
  set.seed(3)
  events <- data.frame(
    from = sample(6, 2190, TRUE), to = sample(6, 2190, TRUE), time = as.Date("2022-01-01") + 0:729
  )
  fit_by <- function(by) duase(as_multiplex(events, by = by), d = 2)
  monthly <- fit_by("month")
  months <- monthly$network$times
  expect_identical(movers(monthly, 2023, 2022), movers(monthly, months[13:24], months[1:12]))
  expect_identical(movers(monthly, as.Date("2023-03-17")), movers(monthly, "2023-03"))
  expect_identical(changed_layers(monthly, "2023-Q2"), changed_layers(monthly, months[16:18]))
  expect_equal(unique(autoplot(monthly, at = "2022-Q4")$data$slice), 10:12)
  expect_drawable(iso_mirror(monthly), changes = 2023)
  expect_refusal(movers(monthly, 2024), "`at` names no time.*2024")
  expect_output(
    print(movers(monthly, 2023, c("2022-Q1", "2022-06"), normalise = TRUE)),
    "2023-01 to 2023-12 against 2022-01 to 2022-03, 2022-06, normalised"
  )

  named <- function(wanted, times) times[match_times(wanted, plain_axis(times, "time"), "at")]
  weeks <- fit_by("week")$network$times
  expect_equal(named(as.Date("2023-03-19"), weeks), "2023-03-13")
  expect_equal(named("2023-03", weeks), paste0("2023-03-", c("06", 13, 20, 27)))
  expect_equal(named(as.Date("2011-06-30"), c("2010", "2011")), "2011")
  hours <- c("2023-03-02 09:00", "2023-03-02 10:00")
  expect_equal(named("2023-03-02 10:45", hours), hours[2])
  expect_refusal(named("2023-03-03", c("2023-03-02", "2023-03-05")), "names no time")
})

test_that("the first rows keep their rounding in print, and their digits as data", {
  set.seed(4)
  moved <- movers(duase(random_slices(30, 1, 2, 0.4), d = 2), at = 2)
  expect_equal(capture.output(print(head(moved, 10))), capture.output(print(moved))[2:12])
  expect_length(capture.output(print(head(moved, 25))), 26)
  expect_identical(as.data.frame(head(moved, 3)), moved[1:3, ])
})
