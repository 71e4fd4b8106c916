fit_design <- function(draw, seed) {
  withr::with_seed(seed, suppressMessages(duase(draw())))
}

test_that("ordinary movement names nobody in at most a tenth of runs", {
  chosen <- c("Q1 C", "Q2 0.9", "Q4", "Q6", "Q7", "Q8", "Q11 sparse", "Q11 weights", "Q12 months")
  named <- sapply(quiet_designs[chosen], function(draw) {
    rowMeans(sapply(1:3, function(seed) names_anyone(fit_design(draw, seed))))
  })
  expect_lte(max(rowMeans(named)), 0.1)
})

test_that("nodes that change group are found on either side, and their partners are not", {
  for (name in c("S1 Q1 B", "S1 Q4", "S1 Q7", "S3")) {
    design <- changing_designs[[name]]
    means <- rowMeans(sapply(1:3, function(seed) {
      judge_movers(fit_design(design$draw, seed), design$times, planted_movers(name))
    }))
    expect_gte(min(means[c("movers.found", "node_changes.found", "dated")]), 0.9)
    expect_lte(max(means[c("movers.false", "node_changes.false")]), 0.1)
  }
})

test_that("a side sees only its own movers", {
  fit <- fit_design(changing_designs$S3$draw, 1)
  changes <- change_points(fit)
  senders <- as.character(planted_movers("S3"))
  expect_setequal(movers(fit, changes)$node[1:10], senders)
  expect_setequal(movers(fit, changes, side = "sender")$node[1:10], senders)
  expect_length(named_nodes(movers(fit, changes, side = "receiver")), 0)
  expect_length(named_nodes(node_changes(fit, side = "receiver")), 0)
})

test_that("more of the same moves nobody, and the result says so", {
  fit <- fit_design(function() design_c_series(volume = rep(c(2, 10), each = 30)), 1)
  moved <- movers(fit, 31:60, 1:30)
  expect_length(named_nodes(moved), 0)
  expect_output(print(moved), "1 to 30\nNo node moved more than usual, of 60 judged.$")
  expect_equal(nrow(autoplot(moved)$data), 0)
  expect_drawable(moved)
  expect_output(print(node_changes(fit)), "^No node changed, of 60 judged over 60 times$")
})

test_that("newcomers have entered, and do not move those whom they join", {
  moved <- movers(fit_design(changing_designs$S9$draw, 1), 43:84, 1:42)
  expect_setequal(moved$node[moved$status == "entered"], as.character(101:120))
  expect_lte(discoveries(moved, 101:120)[["false"]], 0.1)
  expect_output(print(moved), "20 nodes entered and 0 left, with \\d+% of the squared distance")
})

test_that("an absent node's periods are unobserved, for it and for its partners", {
  # Most of the second group joins at time 13, nodes 1 and 2 turn to it at 19, and node 3 leaves.
  stays <- data.frame(node = 1:40, start = rep(c(1, 13, 27), c(26, 13, 1)), end = 30)
  stays$end[3] <- 12
  fit <- fit_design(seed = 1, function() {
    network <- binary_series(times = 30, function(time) {
      groups <- replace(rep(1:2, each = 20), 1:2, 1 + (time >= 19))
      present <- stays$start <= time & time <= stays$end
      block_means(groups, 0.7, 0.1, 2) * c(outer(present, present))
    })
    as_multiplex(network, present = stays)
  })
  joined <- movers(fit, 13:18, 1:12)
  expect_length(named_nodes(joined), 0)
  joined <- joined[order(as.integer(joined$node)), ]
  expect_equal(joined$status, replace(rep(c("stayed", "entered"), c(26, 13)), 3, "left"))
  expect_equal(is.na(joined$distance), joined$status != "stayed")
  expect_equal(is.na(joined$p_value), joined$status != "stayed")

  turned <- movers(fit, 19:30, 1:18)
  expect_setequal(named_nodes(turned), c("1", "2"))
  mean_at <- function(times) rowMeans(positions(fit, nodes = 30, at = times)[1, , ])
  expect_equal(turned$distance[turned$node == "30"], sqrt(sum((mean_at(19:30) - mean_at(13:18))^2)))
  changes <- node_changes(fit)
  expect_setequal(named_nodes(changes), c("1", "2"))
  expect_equal(changes$time[1:2], c("19", "19"))
  expect_drawable(changes, nodes = c(1, 3, 30))
})

test_that("p-values do not depend on the unit of weight, the order of nodes or the threads", {
  set.seed(1)
  counts <- array(stats::rpois(20 * 20 * 12, 2), c(20, 20, 12), list(letters[1:20], letters[1:20]))
  p_values <- function(counts, ...) {
    moved <- movers(duase(counts, 1), 7:12, 1:6, ...)
    moved$p_value[order(moved$node)]
  }
  expected <- p_values(counts, threads = 1)
  expect_identical(p_values(counts, threads = 2), expected)
  expect_equal(p_values(counts * 1e6), expected, tolerance = 1e-3)
  expect_equal(p_values(counts[20:1, 20:1, ]), expected, tolerance = 0.02)
})

test_that("a node's series are its edges less each cell's mean while both ends are present", {
  for (seed in 1:3) {
    set.seed(seed)
    stays <- data.frame(node = 1:7, start = sample(3, 7, TRUE), end = 5 + sample(3, 7, TRUE))
    present <- outer(stays$start, 1:8, "<=") & outer(stays$end, 1:8, ">=")
    slices <- array(stats::rpois(7 * 7 * 2 * 8, 2), c(7, 7, 2, 8))
    for (time in 1:8) slices[, , , time] <- slices[, , , time] * c(tcrossprod(present[, time]))
    network <- as_multiplex(slices, present = stays)
    side <- list(name = "sender", nodes = 4L, basis = matrix(stats::rnorm(7), 1))
    scales <- stats::runif(8, 1, 2)
    values <- tally_ties(network, side, 2L, scales)$values

    both <- present * rep(present[4, ], each = 7)
    usual <- rowSums(slices[4, , , ], dims = 2) / c(both %*% scales)
    features <- function(cells) c(sum(cells), sum(cells * c(side$basis)), sum(cells[, 2]))
    for (time in which(present[4, ])) {
      seen <- features(slices[4, , , time]) / scales[time]
      due <- features(usual * both[, time])
      expect_equal(values[time, ], seen - due * c(1, seen[1] / due[1], seen[1] / due[1]))
    }
  }
})

test_that("with too few times or edges there are no p-values, and distances rank the nodes", {
  set.seed(1)
  moved <- movers(duase(random_slices(30, 1, 4, 0.5), d = 1), 4)
  expect_true(all(is.na(moved$p_value)))
  expect_output(print(moved), "receivers that moved most")
  sparse <- duase(lapply(1:8, function(time) diag(time, 5)), d = 1)
  expect_true(all(is.na(movers(sparse, 8)$p_value)))
  expect_output(print(node_changes(sparse)), "needs 20 edges")
})

test_that("two sides that are the same say no more than one", {
  one <- data.frame(p_value = 10^-(1:9), tries = 1, at = 0)
  expect_true(all(joint_p_values(one, one, alike = 1) >= one$p_value))
  expect_equal(joint_p_values(one, one, alike = 0), one$p_value^2 * (1 - 2 * log(one$p_value)))
})
