# Each change as its time and kind, such as "9 shift".
found <- function(network, d = 2, ...) {
  changes <- change_points(duase(network, d), ...)
  paste(changes$time, changes$kind)
}

# The network is drawn anew for each of ten consecutive seeds.
expect_mostly_found <- function(network, expected, ...) {
  network <- rlang::enquo(network)
  share <- share_of_seeds(10, identical(found(rlang::eval_tidy(network), ...), expected))
  expect_gte(share, 0.8, label = paste("The share of runs that find", toString(expected)))
}

test_that("sizes and the path are those of least squares on the positions", {
  set.seed(1)
  fit <- duase(shifted_series(rep(c(0, 0.2, 0, 0.1), c(4, 1, 5, 6))), d = 2)
  periods <- t(matrix(fit$right, ncol = 16))
  changes <- change_points(fit, changes = 2)
  expect_equal(changes$time, c("5", "11"))
  line <- stats::lm.fit(cbind(1, 1:16 == 5, 1:16 >= 11), periods)
  expect_equal(changes$size, sqrt(rowSums(line$coefficients[2:3, ]^2) / 100), ignore_attr = TRUE)
  path <- attr(changes, "path")
  scatter <- c(sum(scale(periods, scale = FALSE)^2), sum(line$residuals^2)) / 100
  expect_equal(path$scatter[c(1, 3)], scatter)
  expect_equal(path$times[[3]], changes$time)
})

test_that("false alarms are rare, and the best change's p-value is not too small", {
  p_values <- vapply(null_series, function(draw) {
    vapply(1:15, function(seed) {
      set.seed(seed)
      change_points(duase(draw(12), d = 2), changes = 1)$p_value
    }, 0)
  }, numeric(15))
  expect_lte(sum(p_values <= 0.01), 3)
  expect_lte(mean(p_values <= 0.05), 0.08)
  expect_gte(mean(p_values < 1), 0.2)
})

test_that("several changes, episodes, the last period and very short series are within reach", {
  expect_mostly_found(planted_series(), paste(planted_times, "shift"))
  expect_mostly_found(shifted_series(rep(c(0, 0.1, 0), c(8, 3, 9))), c("9 shift", "12 shift"))
  expect_mostly_found(shifted_series(rep(c(0, 0.2, 0), c(8, 1, 9))), "9 event")
  expect_mostly_found(shifted_series(rep(c(0, 0.15), c(19, 1))), "20 shift")
  expect_mostly_found(shifted_series(rep(c(0, 0.2), c(2, 3))), "3 shift")
  expect_output(print(change_points(duase(design_a(100), 4))), "So few times")
})

test_that("a large change neither hides a small one nor makes its extra noise look like more", {
  expect_mostly_found(shifted_series(rep(c(0, 0.6, 0.5), each = 10)), c("11 shift", "21 shift"))
  density <- array(rep(c(0.01, 0.1, 0.01), c(8, 2, 8)), c(1, 1, 1, 18))
  expect_mostly_found(sample_dmpsbm(300, density), c("9 shift", "11 shift"), d = 1)
})

test_that("a pattern that cancels over time or over layers is seen", {
  flipped <- function(layers) {
    blocks <- array(c(0.3, 0.1, 0.1, 0.3), c(2, 2, 2, 12))
    blocks[, , layers[1], 1:6] <- blocks[, , layers[2], 7:12] <- c(0.1, 0.3, 0.3, 0.1)
    sample_dmpsbm(60, blocks, groups = rep(1:2, 30))
  }
  expect_mostly_found(flipped(1:2), "7 shift")
})

# Poisson counts in which node 7 receives at the rate `burst` at some `times`.
with_burst <- function(times, burst, means = rep(2, 20)) {
  means <- rep(means, each = 2500)
  counts <- array(stats::rpois(length(means), means), c(50, 50, length(means) / 2500))
  counts[, 7, times] <- stats::rpois(50 * length(times), burst)
  counts
}

test_that("one node's lone burst of counts is a change wherever it falls, and hides no other", {
  expect_mostly_found(with_burst(1, 10), "2 shift", d = 1)
  expect_mostly_found(with_burst(5, 10), "5 event")
  expect_mostly_found(with_burst(20, 10), "20 shift", d = 1)
  expect_mostly_found(with_burst(5, 25, rep(2:3, c(12, 8))), c("5 event", "13 shift"), d = 1)
})

test_that("a long tail of weights is noise", {
  pareto <- function() array(stats::runif(9000)^(-1 / 1.5), c(30, 30, 10))
  expect_lte(share_of_seeds(40, length(found(pareto())) > 0), 0.05)
})

test_that("a lasting change in one node's counts is found, even in a short series", {
  expect_mostly_found(with_burst(29:30, 10, rep(0.5, 30)), "29 shift", d = NULL)
  expect_mostly_found(with_burst(7:12, 10, rep(0.5, 12)), "7 shift", d = NULL)
  expect_mostly_found(with_burst(4:6, 10, rep(0.5, 6)), "4 shift", d = NULL)
})

test_that("noise-free series give exact answers at any scale", {
  graph <- noise_free(design_a_blocks(), each = 15)[, , 1, ]
  for (scale in c(1e-9, 1, 1e9)) {
    expect_equal(found(scale * graph[, , c(1, 1, 1, 2, 2, 1, 1)], d = 4), c("4 shift", "6 shift"))
    expect_equal(found(scale * graph[, , rep(1, 6)]), character())
  }
  same <- duase(graph[, , rep(1, 6)], 2)
  expect_equal(change_points(same, changes = 2)$p_value, c(1, 1))
  expect_equal(nrow(change_points(same, changes = 5)), 5)
  expect_equal(nrow(change_points(same, type = "slope")), 0)
})

test_that("the answer does not depend on units, the nodes' order or names, direction or threads", {
  for (seed in 1:3) {
    set.seed(seed)
    network <- moving_designs$Q7(TRUE)
    answer <- function(x, ...) tidy(change_points(duase(x, 3), ...))[-2]
    expected <- answer(network)
    expect_true("31" %in% expected$time)
    events <- as.data.frame(network)
    expect_equal(answer(transform(events, weight = weight * 1e-6)), expected, tolerance = 1e-3)
    names <- paste0("n", sample(60))
    renamed <- transform(events, from = names[from], to = names[to])
    expect_equal(answer(renamed), expected, tolerance = 1e-3)
    expect_equal(answer(t(network)), expected, tolerance = 1e-3)
    expect_identical(answer(network, threads = 1), answer(network, threads = 2))
  }
})

test_that("gaps are never changes, and normalising ignores volume", {
  set.seed(6)
  draw <- function(mean) matrix(stats::rpois(1600, mean), 40)
  changes <- change_points(duase(lapply(c(2, 2, 0, 2, 2, 0, 4, 4, 4, 0), draw), d = 1))
  expect_equal(unlist(changes[, c("time", "what")]), c(time = "7", what = "volume"))
  expect_output(print(changes), "1 change of level in 7 times.*Gaps, left out: 3, 6, 10")
  scaled <- function() lapply(rep(c(1, 3), each = 5), function(factor) factor * draw(2))
  expect_mostly_found(scaled(), "6 shift", d = 1)
  expect_mostly_found(scaled(), character(), d = 1, normalise = TRUE)
})

test_that("kinks are found, with the size that least squares gives, and steady drift has none", {
  set.seed(7)
  fit <- duase(shifted_series(0.03 * pmax(1:20 - 10, 0)), d = 2)
  kink <- change_points(fit, type = "slope")
  expect_equal(kink$time, "11")
  line <- stats::lm.fit(cbind(1, 1:20, pmax(1:20 - 10, 0)), t(matrix(fit$right, ncol = 20)))
  expect_equal(attr(kink, "path")$scatter[2], sum(line$residuals^2) / 100)
  expect_equal(kink$size, sqrt(sum(line$coefficients[3, ]^2) / 100))

  twice <- 0.04 * pmax(1:30 - 10, 0) - 0.07 * pmax(1:30 - 20, 0)
  expect_gte(share_of_seeds(10, {
    times <- as.numeric(change_points(duase(shifted_series(twice), 2), type = "slope")$time)
    length(times) == 2 && all(abs(times - c(11, 21)) <= 1)
  }), 0.9)
  drift <- seq(0, 0.6, length.out = 20)
  expect_mostly_found(shifted_series(drift), character(), type = "slope")
  expect_mostly_found(shifted_series(drift), character())
})

test_that("a weak change has a wide interval, which widens with the level", {
  widths <- vapply(1:5, function(seed) {
    set.seed(seed)
    changes <- change_points(duase(shifted_series(rep(c(0, 0.01), each = 30)), d = 2), changes = 1)
    vapply(c(0.5, 0.99), function(level) {
      ends <- as.numeric(unlist(confint(changes, level = level)))
      expect_true(ends[2] <= ends[1] && ends[1] <= ends[3])
      ends[3] - ends[2]
    }, 0)
  }, numeric(2))
  expect_gt(mean(widths[2, ]), mean(widths[1, ]) + 2)
})

test_that("the result is a data frame with plots, and leaves the random state alone", {
  set.seed(8)
  fit <- duase(shifted_series(c(0, 0, 0, 0.2, 0.2)), d = 2)
  seed <- .Random.seed
  changes <- change_points(fit)
  expect_identical(.Random.seed, seed)
  expect_identical(class(changes[1, ]), "data.frame")
  expect_named(tidy(changes), c("time", "size", "p_value", "kind", "what", "score"))
  expect_equal(confint(changes), data.frame(time = "4", earliest = "4", latest = "4"))
  none <- change_points(fit, changes = 0)
  expect_output(print(none), "No change")
  expect_equal(nrow(confint(none)), 0)
  for (type in c("series", "mirror", "path")) {
    expect_drawable(changes, type = type)
    expect_drawable(none, type = type)
  }
  expect_refusal(confint(changes, 2), "`parm` must")
  expect_refusal(change_points(fit, changes = 5), "at most 4")
  expect_refusal(change_points(fit, type = "kink"), "`type` must be")
  expect_refusal(change_points(duase(list(diag(2), diag(2)), 1)), "at least 3 times")
})

# A simulated log of 600 days from 2019-03-14 in four groups. From day `at`, 30 of the 80 nodes are
# in the next group.
regrouping_log <- function(count, at = Inf, rate = rep(1, 600)) {
  day <- sample.int(length(rate), count, TRUE, rate)
  from <- sample.int(80, count, TRUE, (1:80)^-0.5)
  group <- (from + (day >= at & from <= 30)) %% 4
  to <- sample.int(80, count, TRUE, (1:80)^-0.5)
  within <- stats::runif(count) < 0.7
  to[within] <- 4 * ((to[within] - 1) %/% 4) + group[within] + 1
  data.frame(from, to, time = as.Date("2019-03-13") + day)
}

test_that("a shift in the middle of a period is one change", {
  for (day in c(206, 217, 228)) {
    expect_equal(share_of_seeds(3, {
      changes <- change_points(duase(as_multiplex(regrouping_log(2e5, day), by = "month")))
      identical(changes$kind, "shift") && changes$time == "2019-10"
    }), 1)
  }
})

test_that("a weekend of a few edges is no event", {
  rate <- ifelse(1:120 %% 7 %in% 3:4, 0.03, 1)
  expect_lte(share_of_seeds(10, {
    nrow(change_points(duase(as_multiplex(regrouping_log(1e4, rate = rate), by = "day")))) > 0
  }), 0.1)
})

test_that("a small change among similarities that are all far from zero is found", {
  similarities <- function(moved) {
    lapply(1:20, function(time) {
      groups <- (1:60 + (time >= 11 & 1:60 <= moved)) %% 3
      noise <- matrix(stats::rnorm(3600, sd = 0.02), 60)
      2 + 0.1 * outer(groups, groups, "==") + noise + t(noise)
    })
  }
  expect_equal(share_of_seeds(4, identical(change_points(duase(similarities(6)))$time, "11")), 1)
  expect_lte(share_of_seeds(8, nrow(change_points(duase(similarities(0)))) > 0), 1 / 8)
})
