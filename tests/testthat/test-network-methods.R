test_that("t() reverses every edge", {
  net <- small_network()
  expect_equal(snapshot(t(net), "y", "2023-01"), Matrix::t(snapshot(net, "y", "2023-01")))
  expect_identical(t(t(net)), net)
  expect_identical(dim(t(as_multiplex(matrix(1, 2, 3)))), c(3L, 2L, 1L, 1L))
})

test_that("snapshots are picked by label, and the unfolding holds them in blocks", {
  net <- small_network()
  expect_s4_class(unfold(net), "dgCMatrix")
  expect_equal(as.matrix(unfold(net)[5:8, 5:8]), unname(as.matrix(snapshot(net, "y", "2023-01"))))
  expect_identical(sum(snapshot(net, "x", "2023-03")), 0)
  expect_refusal(snapshot(net, "x"), "`time` must be one label")
  expect_refusal(snapshot(net, 1, "2023-01"), "names no layer")
  net$edges$from[1] <- 99L
  expect_refusal(unfold(net), "edited")
})

test_that("subset() keeps what is named", {
  net <- small_network()
  part <- subset(net, nodes = c("c", "b"), layers = c("z", "y"), times = c("2023-02", "2023-01"))
  expect_identical(edge_text(part), c("b c y 2023-01 3", "c c z 2023-02 0.5"))
  expect_identical(dimnames(part)[c(1, 3)], list(from = c("c", "b"), layer = c("z", "y")))
  expect_identical(subset(net), net)
  expect_identical(subset(net, start = 2023, end = "2023-Q1")$times, paste0("2023-0", 1:3))
  expect_identical(subset(net, end = as.Date("2023-01-15"))$times, c("2022-12", "2023-01"))
  expect_identical(subset(network_at(c(1, 5, 10)), start = 2)$times, c("5", "10"))
  expect_identical(dim(subset(small_network(bipartite = TRUE), nodes = "d"))[1:2], c(1L, 3L))
  expect_refusal(subset(net, start = 2030), "No time is left")
  expect_refusal(subset(net, start = "soon"), "`start` names no time")
  expect_refusal(subset(net, nodes = "e"), "`nodes` names no node")
  states <- as_multiplex(data.frame(from = state.name, to = "Ohio"))
  expect_refusal(subset(states, nodes = "virginia"), ': "Virginia", "West Virginia"')
  expect_refusal(subset(net, begin = 1), "begin = 1")
})

test_that("most_active() ranks by absolute weight", {
  expect_identical(most_active(small_network(), 2)$senders, c("a", "d"))
  expect_identical(most_active(small_network(transform = "binary"), 2)$senders, c("a", "b"))
  expect_identical(most_active(small_network(), 99), small_network())
})

test_that("merge_layers() adds layers, however they are named", {
  net <- small_network()
  merged <- merge_layers(net, list(xy = c("x", "y")))
  expect_identical(merged$layers, c("xy", "z"))
  expect_identical(edge_text(merged)[1], "a b xy 2022-12 3")
  expect_identical(merge_layers(net, c(x = "xy", y = "xy")), merged)
  expect_identical(merge_layers(net, data.frame(c("y", "x", "x", "w"), "xy")), merged)
  expect_identical(merge_layers(net, "all")$layers, "all")
  expect_refusal(merge_layers(net, list(p = "x", q = "x")), "more than one")
  expect_refusal(merge_layers(net, list(p = "w")), "names no layer")
})

test_that("a network describes itself", {
  net <- small_network(directed = FALSE)
  expect_output(print(net), "undirected network: 4 nodes, 3 layers, 5 times, 5 edges")
  expect_identical(
    summary(net)$layers,
    data.frame(
      layer = c("x", "y", "z"), edges = c(2L, 2L, 1L), weight = c(-8, 5, 0.5), nodes = c(3L, 3L, 1L)
    )
  )
  expect_output(print(summary(net)), "2023-03 +0 +0.0 +0 +TRUE")
  expect_identical(tidy(net), as.data.frame(net))
  for (shown in list(net, subset(net, times = "2023-01"))) {
    expect_identical(sum(ggplot2::ggplot_build(autoplot(shown))$plot$data$edges), nrow(tidy(shown)))
  }
  net$format_version <- 99L
  expect_refusal(as_multiplex(net), "newer version")
})

test_that("the unfolding, the table and slices agree with the events, in any shape", {
  withr::local_seed(1)
  events <- random_events(2e5, 300, 3, 4)
  events$time <- c(1, 2, 5, 6)[events$time]
  events$to <- events$to %% 170 + 1
  for (column in list("weight", NULL)) {
    net <- as_multiplex(events, by = 1, weight = column, bipartite = TRUE)
    expected <- with(events, Matrix::sparseMatrix(
      from + 300 * (match(layer, letters) - 1), to + 170 * (time - 1),
      x = if (is.null(column)) 1 else weight
    ))
    # Weights that cancel leave a rounding error or nothing, by the order in which they are added.
    expect_lt(max(abs(unfold(net) - expected)), 1e-12)
    expect_true(all(unfold(net)@x != 0))
    reversed <- unname(as.matrix(snapshot(t(net), "b", 5)))
    expect_equal(reversed, t(as.matrix(unfold(net)[301:600, 681:850])))
    expect_identical(as_multiplex(as.data.frame(net)), net)
    part <- subset(net, layers = c("c", "a"), times = c(3, 5))
    expect_equal(unfold(part), unfold(net)[c(601:900, 1:300), c(341:510, 681:850)])
  }
  # Weights that are all 1 are held in one way only.
  expect_null(subset(small_network(), layers = "x", end = 2022)$edges$weight)
})

test_that("tables of a network and of its summary refuse unknown arguments", {
  net <- small_network()
  totals <- summary(net)
  expect_identical(as.data.frame(totals), totals$times)
  expect_identical(tidy(totals, over = "layer"), totals$layers)
  expect_identical(data.frame(net)$weight, as.data.frame(net)$weight)
  expect_identical(data.frame(totals), totals$times)
  expect_refusal(as.data.frame(net, foo = 1), "foo = 1")
  expect_refusal(tidy(totals, ovre = "layer"), "ovre = ")
})

test_that("dates and longer periods name times wherever times are picked", {
  net <- small_network()
  expect_identical(subset(net, times = 2023), subset(net, start = "2023-01"))
  expect_identical(subset(net, times = as.Date("2023-01-15"))$times, "2023-01")
  expect_identical(snapshot(net, "y", "2023-01-15"), snapshot(net, "y", "2023-01"))
  expect_refusal(snapshot(net, "y", 2023), "one label among \"2023-01\"")
  fit <- duase(net, d = 1)
  covariances <- function(at) suppressMessages(vcov(fit, at = at))
  expect_identical(covariances("2022-Q4"), covariances("2022-12"))
})

test_that("tables refuse unknown arguments, but not those of data.frame()", {
  net <- small_network()
  fit <- duase(net, d = 1)
  results <- list(
    fit, summary(fit), iso_mirror(fit), slice_distances(fit), trajectories(fit),
    movers(fit, "2023-01", "2023-02"), embed_new(fit, net), align_embedding(fit, fit),
    test_layers(net), test_layers(net, pairwise = TRUE)
  )
  for (result in results) {
    expect_refusal(tidy(result, sid = "sender"), "Unknown argument.*sid")
    table <- data.frame(result)
    expect_identical(table, data.frame(tidy(result)[seq_along(table)]))
    # Tests also have broom's columns.
    has_more <- inherits(result, c("htest", "pairwise.htest"))
    expect_identical(ncol(tidy(result)) > ncol(table), has_more)
  }
})
