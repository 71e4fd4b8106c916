# Monthly counts from 2020 to 2024. Two groups start to mix in August 2021, if they do.
monthly_counts <- function(mixes = TRUE, ...) {
  blocks <- array(c(0.6, 0.1, 0.1, 0.6), c(2, 2, 1, 60))
  if (mixes) blocks[, , , 20:60] <- c(0.4, 0.3, 0.3, 0.4)
  events <- as.data.frame(sample_dmpsbm(30, blocks, family = "poisson"))
  months <- seq(as.Date("2020-01-01"), by = "month", length.out = 60)
  events$time <- months[as.integer(as.character(events$time))]
  as_multiplex(events, by = "month", ...)
}

test_that("a real change is one row with full support, and each setting is a call of its own", {
  withr::local_seed(1)
  network <- monthly_counts()
  stable <- stability(duase(network, 2))
  settings <- attr(stable, "settings")
  expect_identical(
    lapply(settings, unique),
    list(d = c(1L, 2L, 4L), transform = c("none", "log1p", "binary"), by = c("month", "quarter"))
  )
  expect_identical(stable$time[stable$support > 0.5], "2021-08")
  expect_identical(max(stable$support), 1)
  findings <- attr(stable, "findings")
  for (row in c(2, 9, 14, 18)) {
    own <- as_multiplex(network, by = settings$by[row], transform = settings$transform[row])
    changes <- change_points(duase(own, settings$d[row]))
    expect_identical(findings$time[findings$setting == row], changes$time)
    expect_equal(findings$score[findings$setting == row], changes$score, tolerance = 1e-3)
  }
  expect_identical(unique(findings$last[findings$time == "2021-Q3"]), 21L)
  expect_output(print(stable), "in 18 settings")
  expect_drawable(stable)
  expect_s3_class(changed_edges(duase(network, 2), stable), "duase_changed_edges")
})

test_that("a change in the weights alone does not survive the binary transform", {
  withr::local_seed(1)
  cells <- array(stats::rbinom(30 * 30 * 20, 1, 0.3), c(30, 30, 20))
  cells[1:10, , 11:20] <- 3 * cells[1:10, , 11:20]
  stable <- stability(duase(cells, 1), d = 1)
  expect_identical(stable$time, "11")
  expect_equal(stable$support, 2 / 3)
  expect_identical(attr(stable, "findings")$setting, 1:2)
  logged <- stability(duase(as_multiplex(cells, transform = "log1p"), 1), d = 1)
  expect_equal(tidy(logged), tidy(stable))
})

test_that("a quiet series gives an empty table that prints and draws", {
  withr::local_seed(1)
  stable <- stability(duase(monthly_counts(FALSE), 2), 2, "none", list(NA, "month", "quarter"))
  expect_named(stable, c("time", "kind", "what", "support", "score"))
  expect_output(print(stable), "No change in 2 settings")
  expect_drawable(stable)
})

test_that("near dates are one change, unless one setting finds both", {
  changes <- function(setting, first, last = first) {
    periods <- c(rep(list(1:24), 3), list(rep(1:8, each = 3)))
    matched <- match_findings(data.frame(setting, first, last, score = 5), periods)
    matched$at[matched$change]
  }
  expect_equal(changes(1:3, c(8, 9, 9)), c(9, 9, 9))
  expect_equal(changes(1:3, c(7, 9, 9)), c(7, 9, 9))
  expect_equal(changes(c(1, 1, 2, 3), c(8, 9, 9, 8)), c(8, 9, 9, 8))
  expect_equal(changes(c(1, 4, 4), c(9, 10, 19), c(9, 12, 21)), c(9, 9, 19))
  expect_equal(changes(c(1, 1, 4), c(9, 11, 10), c(9, 11, 12)), c(9, 11, 11))
})

test_that("the default settings are those that the network allows", {
  withr::local_seed(1)
  cells <- array(stats::rbinom(30 * 30 * 40, 1, 0.3), c(30, 30, 40))
  dimensions <- function(d, x = cells) nearby_dimensions(duase(x, d))
  expect_equal(lapply(c(1, 4, 7, 20), dimensions), list(
    c(1, 2, 4), c(2, 4, 8), c(4, 7, 10), c(3, 5, 20)
  ))
  expect_equal(dimensions(1, cells[1:2, 1:2, ]), 1:2)
  expect_identical(usual_transforms(as_multiplex(cells)), "none")
  expect_identical(usual_transforms(as_multiplex(cells + 1)), c("none", "log1p"))
  expect_identical(usual_transforms(as_multiplex(-2 * cells)), c("none", "binary"))
  expect_identical(usual_periods(as_multiplex(cells)), list(NA, 2))
  expect_identical(usual_periods(as_multiplex(cells[, , 1:24])), list(NA))
  joining <- masked_network(array(cells, c(30, 30, 1, 40)), rep(c(1, 21), 15))
  expect_identical(usual_periods(joining), list(NA))
  dimnames(cells) <- list(NULL, NULL, paste("wave", c(letters, LETTERS)[1:40]))
  expect_identical(usual_periods(as_multiplex(cells)), list(NA))
  binary <- duase(monthly_counts(transform = "binary"), 2)
  expect_identical(attr(stability(binary, d = 2), "settings")$by, c("month", "quarter"))
  expect_refusal(stability(binary, transform = "none"), "needs the weights")
})

test_that("bad settings are refused by name", {
  withr::local_seed(1)
  fit <- duase(monthly_counts(), 2)
  expect_refusal(stability(fit, d = c(1, 0)), "`d`")
  expect_refusal(stability(fit, d = integer()), "`d`")
  expect_refusal(stability(fit, transform = "root"), "`transform`")
  expect_refusal(stability(fit, by = "decade"), "`by`")
  expect_refusal(stability(fit, by = "week"), "cannot be shorter")
  expect_refusal(stability(fit, level = 2), "`level`")
  expect_refusal(stability(fit$network), "must be a fit")
})
