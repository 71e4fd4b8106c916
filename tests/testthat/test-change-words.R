# What the results of change_points() and its companions say, beyond their dates.

# Poisson counts over 20 times, whose 30 x 30 means are multiplied by `factors` from time 11.
counts_changing_by <- function(factors) {
  means <- array(tcrossprod(3 / sqrt(1:30)), c(30, 30, 20))
  means[, , 11:20] <- means[, , 11:20] * factors
  array(rpois(length(means), means), dim(means))
}

test_that("more of the same is a change of volume, also after log1p", {
  expect_gte(share_of_seeds(5, {
    changes <- change_points(duase(as_multiplex(counts_changing_by(3), transform = "log1p"), 1))
    identical(paste(changes$time, changes$what), "11 volume")
  }), 0.8)
})

test_that("a given number of changes can be normalised", {
  withr::local_seed(1)
  fit <- duase(counts_changing_by(rep(c(3, 1), c(5, 25))), 2)
  changes <- change_points(fit, changes = 1, normalise = TRUE)
  expect_equal(paste(changes$time, changes$what), "11 pattern")
  expect_output(print(changes), "1 change of level in 20 times, normalised")
  expect_drawable(changes)
  expect_equal(change_points(fit, changes = 1, type = "slope", normalise = TRUE)$kind, "kink")
})

test_that("no way of moving is claimed from a few times", {
  withr::local_seed(1)
  fit <- duase(counts_changing_by(1)[, , 1:4], 1)
  expect_output(print(change_points(fit)), "Ordinary movement: not known from so few times")
})

test_that("rows of anomalies() are explained as events", {
  withr::local_seed(1)
  counts <- counts_changing_by(1)
  counts[, 7, 12] <- counts[, 7, 12] + 10
  fit <- duase(counts, 1)
  moved <- movers(fit, at = head(anomalies(fit), 1))
  expect_equal(tidy(moved)$distance, tidy(movers(fit, 12, c(6:11, 13:18)))$distance)
  expect_equal(moved$node[1], "7")
})

test_that("where only receivers are judged, nothing is claimed of the senders", {
  withr::local_seed(1)
  fit <- duase(counts_changing_by(1)[, 1:20, ], 1)
  expect_output(print(movers(fit, 11)), "No receiver moved.*side = \"sender\"")
  expect_output(print(node_changes(fit)), "No receiver changed.*side = \"sender\"")
  expect_output(print(node_changes(fit, side = "sender")), "No sender changed.*\"receiver\"")
})

test_that("a regrouping late in a period is a change of pattern", {
  means <- function(groups) ifelse(outer(groups, groups, "=="), 40, 4) * tcrossprod(3 / sqrt(1:40))
  before <- means(rep(1:4, 10))
  after <- means(replace(rep(1:4, 10), 1:16, 1))
  shares <- c(rep(0, 9), 0.2, rep(1, 10))
  cells <- outer(before, 1 - shares) + outer(after * sum(before) / sum(after), shares)
  expect_equal(share_of_seeds(5, {
    counts <- array(rpois(length(cells), cells), dim(cells))
    identical(change_points(duase(counts, 4))$what, "pattern")
  }), 1)
})
