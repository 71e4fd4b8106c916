# 2,000 events among 200,000 nodes at 400 times. Its whole array of positions would take 1.2 GiB.
sparse_log <- function() {
  events <- data.frame(
    from = sample.int(20, 2000, TRUE), to = sample.int(500, 2000, TRUE), time = rep(1:400, 5)
  )
  as_multiplex(events, nodes = seq_len(200000))
}

test_that("a fit stores a row for each node and slice with an edge, and positions() finds it", {
  withr::local_seed(1)
  for (density in c(0.0005, 0.005, 0.3)) {
    slices <- random_slices(60, 2, 7, density)
    fit <- duase(slices, d = 3)
    expect_svd_of(fit, dense_unfolding(slices))
    has_edge <- apply(slices != 0, c(2, 4), any)
    rows <- stored_rows(fit, "right")
    expect_equal(cbind(rows$node, row_slices(rows)), unname(which(has_edge, arr.ind = TRUE)))
    nodes <- sample.int(60, 9)
    expect_identical(positions(fit, "time", nodes, c(5, 2)), fit$right[nodes, , c(5, 2)])
    expect_identical(positions(fit, "layer"), fit$left)
  }
  expect_refusal(positions(fit, nodes = "z"), "`nodes` names no node")
  expect_refusal(positions(fit, at = 8), "`at` names no time")
  expect_refusal(positions(omnibus(slices, 2)), "only if there is one layer")
})

test_that("`left` and `right` can be read and replaced as fields", {
  fit <- duase(list(diag(3:1), diag(c(1, 0, 2))), d = 2)
  expect_identical(fit[c("right", "values")], list(right = fit[["right"]], values = fit$values))
  turned <- fit
  turned$left <- -fit$left
  turned[["right"]] <- -fit$right
  expect_identical(turned$right, -fit$right)
  expect_identical(fitted(turned, time = 2), fitted(fit, time = 2))
})

test_that("no analysis, table or plot forms the whole array", {
  withr::local_seed(2)
  network <- sparse_log()
  withr::local_options(duase.memory_limit = 2^26)
  fit <- duase(network, d = 2)
  expect_lt(object.size(fit$rows), 2^16)
  expect_refusal(fit$right, "positions\\(\\) gives any part, needs about 1.2 GiB")
  expect_equal(dim(positions(fit, nodes = 1:3)), c(3, 2, 400))
  expect_equal(select_dimension(network)$values[1:2], fit$values, tolerance = 1e-4)

  busy <- network$edges$to[1]
  calls <- alist(
    summary(fit), glance(fit), movers(fit, 9), changed_layers(fit, 9), vcov(fit, nodes = busy),
    confint(fit, busy), fitted(fit, time = 1, from = 1:5, to = 1:5), autoplot(fit),
    autoplot(fit, nodes = busy, ellipses = TRUE), embed_new(fit, subset(network, times = 1)),
    predict(fit, data.frame(from = 1, to = busy, time = 1)), iso_mirror(fit), trajectories(fit),
    node_changes(fit)
  )
  for (call in calls) expect_no_error(suppressMessages(eval(call)))

  expect_message(table <- tidy(fit, side = "receiver"), "`empty = TRUE` gives all 160,000,000 rows")
  expect_equal(nrow(table), 2 * nrow(unique(as.data.frame(network)[c("to", "time")])))
  expect_refusal(tidy(fit, empty = TRUE), "needs about")
})

test_that("a table without its empty rows is the rest of the whole table", {
  withr::local_seed(3)
  slices <- random_slices(12, 2, 3, 0.05)
  whole <- tidy(duase(slices, d = 2))
  sends <- apply(slices != 0, c(1, 3), any)
  receives <- apply(slices != 0, c(2, 4), any)
  active <- c(sends[, rep(1:2, each = 2)], receives[, rep(1:3, each = 2)])
  expect_equal(tidy(duase(slices, d = 2), empty = FALSE), whole[active, ], ignore_attr = TRUE)
})

test_that("the weekly fit of FinDKG takes under 25 MB", {
  expect_lt(object.size(duase(read_findkg(real_data("findkg")), d = 9)), 25e6)
})
