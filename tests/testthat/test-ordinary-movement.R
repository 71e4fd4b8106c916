test_that("a scan is generalised least squares under the motion's covariance", {
  set.seed(1)
  for (motion in list(c(0, 0, 1, 0), c(0.7, 0.5, 1, 3), c(1, 0.2, 1, 0), c(1, 1, 0, 50))) {
    places <- cumsum(sample(1:3, 25, replace = TRUE))
    view <- list(
      values = matrix(cumsum(stats::rnorm(25))), floors = 0.1, weights = 1,
      variances = if (motion[3] > 0) stats::runif(25, 0.5, 2) else rep(1, 25)
    )
    lapse <- abs(outer(places, places, "-"))
    wander <- motion[1]^lapse / (1 - motion[1]^2)
    if (motion[1] == 1) wander <- outer(places, places, pmin) - places[1] + 1
    covariance <- motion[2] * wander + motion[3] * diag(view$variances)
    unit <- exp(c(determinant(covariance)$modulus) / 25)
    view$jumps <- outer(1:25, c(6, 15), ">=") * rep(c(1, 0.5), each = 25)
    one_period <- motion[3] + motion[2] * wander[1, 1]
    covariance <- covariance + one_period * tcrossprod(view$jumps)
    root <- t(chol(covariance + motion[4] * tcrossprod(places) / diff(range(places))^2))
    design <- cbind(1, stats::rnorm(25))
    squares <- function(column) {
      whitened <- forwardsolve(root, cbind(view$values, design, column))
      sum(stats::lm.fit(whitened[, -1], whitened[, 1])$residuals^2) + view$floors / unit
    }
    movement <- list(axis = list(places = places), motions = t(c(motion, 1)), persistence = 0.6)
    movement$trends <- places / diff(range(places))
    for (kind in c("event", "shift", "gradual", "kink")) {
      expected <- vapply(2:25, function(at) {
        since <- pmax(places - places[at - 1], 0)
        columns <- list(event = 1:25 == at, shift = since > 0, gradual = 1 - 0.6^since)
        columns$kink <- since
        2 * log(0.75 + 0.25 * (squares(NULL) / squares(columns[[kind]]))^((23 - 1.5) / 2))
      }, 0)
      signature <- list(change_signature(kind, movement))
      scan <- run_motions(cpp_scan_series, view, movement, design, signature, 1L)
      expect_equal(scan$scores[-1], expected, tolerance = 1e-4)
    }
  }
})

test_that("the motions' shares are learnt, and the scores have the mean that is assumed", {
  set.seed(2)
  values <- t(rbind(autoregressions(300, 200, 0, 1), autoregressions(100, 200, 1, 1)))
  values <- scale(values)
  view <- list(values = values, floors = rep(1e-9, 400), squares = colSums(values^2))
  view$variances <- rep(1, 200)
  movement <- learn_movement(list(any = view), plain_axis(1:200, "time"), season = FALSE)
  scan <- scan_movement(movement, no_changes, "event")$any
  expect_equal(sum(scan$shares[movement$motions[, "wander"] == 0]), 0.75, tolerance = 0.1)
  expect_equal(mean(scan$scores) / scan$count, mean_score, tolerance = 0.05)
  term <- function(z) 2 * log(1 - touched_share + touched_share * exp(z^2 / 2)) * stats::dnorm(z)
  expect_equal(stats::integrate(term, -20, 20)$value, mean_score, tolerance = 0.05)
})

test_that("the sums over edges are those of the dense array", {
  set.seed(3)
  cells <- array(stats::rnorm(6 * 5 * 2 * 4) * stats::rbinom(240, 1, 0.6), c(6, 5, 2, 4))
  network <- as_multiplex(cells)
  expect_equal(
    run_core(cpp_slice_sums, network),
    cbind(c(apply(abs(cells), 3:4, sum)), c(apply(cells^2, 3:4, sum)))
  )
  for (side in 1:2) {
    busy <- busy_nodes(network, side == 1, 12, 100)
    partners <- dim(cells)[3 - side]
    # Some partners have no row in a layer.
    basis <- array(stats::rnorm(partners * 6), c(partners, 3, 2))
    basis[2, , 1] <- basis[4, , 2] <- 0
    rows <- c(array_as_rows(basis), list(nodes = letters[seq_len(partners)], slices = c("a", "b")))
    tallies <- run_core(cpp_node_tallies, network, side == 1, busy, rows)
    places <- apply(aperm(cells, c(side, 3 - side, 3, 4)), 4, function(slices) {
      (slices[, , 1] %*% basis[, , 1] + slices[, , 2] %*% basis[, , 2])[busy$nodes[!busy$layers], ]
    })
    expect_equal(tallies$places, t(places))
    weights <- apply(abs(cells), c(4, side, 3), sum)
    edges <- apply(cells != 0, c(side, 3), sum)
    expect_length(busy$nodes, sum(edges >= 12) + sum(rowSums(edges) >= 12))
    expected <- mapply(busy$nodes, busy$layers, FUN = function(node, layer) {
      rowSums(weights[, node, if (layer == 0) 1:2 else layer, drop = FALSE])
    })
    expect_equal(tallies$weights, expected)
    few <- busy_nodes(network, side == 1, 1, 3)
    totals <- sort(c(edges, rowSums(edges)), decreasing = TRUE)
    counts <- cbind(rowSums(edges), edges)[cbind(few$nodes, few$layers + 1)]
    expect_equal(sort(counts, decreasing = TRUE), totals[totals > totals[4]])
  }
  u <- matrix(stats::rnorm(12), 2)
  v <- matrix(stats::rnorm(10), 2)
  expect_equal(
    run_core(cpp_block_weights, network, 2L, u, v),
    t(apply(cells[, , 2, ], 3, function(slice) u %*% slice %*% t(v)))
  )
})

test_that("the ordinary movement is named", {
  says <- function(design, words) {
    share_of_seeds(3, any(grepl(words, attr(change_points(duase(design())), "ordinary"))))
  }
  expect_equal(says(quiet_designs$Q4, "a season of 7 periods"), 1)
  expect_equal(says(quiet_designs$`Q5 C`, "steady growth"), 1)
  expect_equal(says(quiet_designs$Q8, "persistence"), 1)
  expect_equal(says(quiet_designs$`Q1 C`, "season"), 0)
})

test_that("a season may be given or ruled out", {
  set.seed(4)
  fit <- duase(quiet_designs$Q4(), d = 3)
  expect_output(print(change_points(fit, season = 14)), "No change.*a season of 14 periods")
  expect_false(any(grepl("season", attr(change_points(fit, season = FALSE), "ordinary"))))
  expect_refusal(change_points(fit, season = 31), "needs at least 62 times")
  for (season in list(TRUE, 1, 2.5, "week")) expect_refusal(anomalies(fit, season), "`season` must")
})
