# The `before`, `after`, `change` and `variance` of one tie's weights `x`, with NA where unobserved.
tie_by_hand <- function(x, role) {
  roots <- sign(x) * sqrt(abs(x))
  means <- function(values) tapply(values, role, mean, na.rm = TRUE)[c("before", "after")]
  steps <- stats::na.omit(diff(roots)[role[-1] == role[-length(role)]])
  counts <- tapply(!is.na(x), role, sum)[c("before", "after")]
  variance <- sum(steps^2) / 2 / max(length(steps), 1) * sum(1 / counts)
  unname(c(means(x), diff(means(roots)), variance))
}

tie_names <- function(ties) paste(ties$from, ties$to, ties$layer)

test_that("each tie's change and variance are those of its own series, whoever is absent", {
  for (seed in 1:10) {
    withr::local_seed(seed)
    cells <- array(stats::rnorm(7 * 7 * 2 * 9) * stats::rbinom(882, 1, 0.4), c(7, 7, 2, 9))
    present <- matrix(stats::runif(63) < if (seed == 1) 1 else 0.8, 7)
    for (time in 1:9) cells[, , , time] <- cells[, , , time] * c(tcrossprod(present[, time]))
    stays <- which(present, arr.ind = TRUE)
    network <- as_multiplex(
      cells,
      present = data.frame(node = stays[, 1], start = stays[, 2], end = stays[, 2])
    )
    role <- sample(rep(c("before", "after", "other"), c(3, 4, 2)))
    all <- expand.grid(to = 1:7, from = 1:7, layer = 1:2)
    expected <- t(mapply(all$from, all$to, all$layer, FUN = function(i, j, k) {
      tie_by_hand(replace(cells[i, j, k, ], !present[i, ] | !present[j, ], NA), role)
    }))
    changed <- which(expected[, 3] != 0)
    series <- list(gaps = logical(9), scales = rep(1, 9))
    ties <- tie_changes(network, series, split(1:9, role)[c("before", "after")])
    expect_identical(tie_names(ties), tie_names(all)[changed])
    expect_equal(unname(do.call(cbind, ties[4:7])), expected[changed, ])
  }
})

test_that("ten nodes that draw together lead, though no one of their ties could be told alone", {
  found <- vapply(1:5, function(seed) {
    withr::local_seed(seed)
    ties <- changed_edges(duase(changing_designs$S4$draw()), 43:84, 1:42, top = 90)
    planted <- ties$layer == "2" & ties$from %in% 1:10 & ties$to %in% 1:10 & ties$score > 0
    c(all(planted[1:10]), mean(planted))
  }, numeric(2))
  expect_true(all(found[1, ] == 1))
  expect_gt(min(found[2, ]), 0.9)
})

test_that("a lone tie leads, and neither a busy tie's noise nor a rare heavy edge does", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    cells <- array(stats::rpois(40 * 40 * 20, 1), c(40, 40, 20))
    cells[1, 2, ] <- round(stats::rlnorm(20, 7, 0.5))
    cells[3, 4, ] <- replace(numeric(20), 15, 5000)
    cells[5, 6, 1:10] <- stats::rpois(10, 15)
    ties <- changed_edges(duase(cells, 1), 11:20, 1:10)
    expect_identical(tie_names(ties)[1], "5 6 1")
    expect_lt(ties$score[1], 0)
  }
})

test_that("the means are those of the cells and of predict(), in any unit and on any threads", {
  withr::local_seed(1)
  cells <- array(stats::rpois(30 * 30 * 2 * 6, 2), c(30, 30, 2, 6))
  cells <- cells + aperm(cells, c(2, 1, 3, 4))
  fit <- duase(masked_network(cells, rep(c(1, 2, 5), c(20, 7, 3))), 2, tol = 1e-4)
  ties <- changed_edges(fit, 4:6, 1:3, top = 1e4)
  at <- cbind(as.integer(ties$from), as.integer(ties$to), as.integer(ties$layer))
  expect_true(all(at[, 1] <= at[, 2] & at[, 2] <= 27))
  expect_false(is.unsorted(-abs(ties$score)))
  observed <- sapply(1:3, function(time) cells[cbind(at, time)])
  observed[at[, 2] > 20, 1] <- NA
  expect_equal(ties$before, rowMeans(observed, na.rm = TRUE))
  fitted <- sapply(1:6, function(time) predict(fit, cbind(tidy(ties), time)))
  expect_equal(ties$fitted_before, rowMeans(fitted[, 1:3], na.rm = TRUE))
  expect_equal(ties$fitted_after, rowMeans(fitted[, 4:6]))

  scores <- function(scale, ...) changed_edges(duase(scale * cells, 1), 4, ...)$score
  for (scale in c(1e-150, 1e150)) expect_equal(scores(scale), scores(1))
  large <- duase(event_log(3000, 1, 2e5, 0.5, rep(1, 4)), 1)
  expect_identical(changed_edges(large, 3, threads = 2), changed_edges(large, 3, threads = 1))
  counts <- lapply(2:3, function(time) snapshot(large$network, time = time))
  series <- slice_series(large, "time", FALSE)
  ties <- tie_changes(large$network, series, list(before = 2, after = 3))
  expect_length(ties$from, Matrix::nnzero(counts[[2]] - counts[[1]]))
})

test_that("more of everything is a change of every tie, unless it is normalised away", {
  cells <- outer(matrix(1:12, 3, 4), c(1, 1, 4))
  fit <- duase(cells, 1)
  expect_identical(nrow(changed_edges(fit, 3)), 12L)
  for (same in list(changed_edges(fit, 3, normalise = TRUE), changed_edges(fit, 2))) {
    expect_identical(nrow(same), 0L)
    expect_output(print(same), "No tie changed")
    expect_drawable(same)
  }
})

test_that("each change is explained segment against segment", {
  withr::local_seed(1)
  fit <- duase(array(stats::rpois(20 * 20 * 9, 1), c(20, 20, 9)), 1)
  ties <- changed_edges(fit, data.frame(time = c(4, 7)), top = 6)
  expect_identical(ties$change, rep(c("4", "7"), each = 6))
  expect_equal(ties[7:12, 1:8], tidy(changed_edges(fit, 7:9, 4:6, top = 6)), ignore_attr = TRUE)
  expect_output(print(ties), "7 to 9 against 4 to 6")
  expect_drawable(ties)
  expect_drawable(changed_edges(fit, 2), top = 3)
  none <- changed_edges(fit, data.frame(time = character()))
  expect_named(none, names(ties))
  expect_drawable(none)
  expect_refusal(changed_edges(fit, 2, top = 0), "`top`")
  expect_refusal(changed_edges(fit), "`at`")
  expect_refusal(changed_edges(duase(fit$network, 1, laplacian = TRUE), 2), "laplacian")
})

test_that("the ties that changed in real records are those that history names", {
  fit <- duase(project_two_mode(un_votes(), "country", "rcid", "vote", time = "year"), 1)
  ties <- changed_edges(fit, 1961:1963, 1956:1958, top = 10)
  expect_true(all(ties$from == "Cuba" | ties$to == "Cuba"))
  news <- duase(as_multiplex(read_findkg(real_data("findkg")), by = "quarter"), 2)
  expect_setequal(unlist(changed_edges(news, "2022-Q1", top = 3)[1:2]), c("Russia", "Ukraine"))
})
