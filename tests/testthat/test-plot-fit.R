drawn <- function(fit, ...) {
  suppressMessages(ggplot2::ggplot_build(autoplot(fit, ...)))$data
}

two_group_fit <- function(n = 120, times = 3, d = 2) {
  blocks <- array(c(0.6, 0.2, 0.2, 0.5), c(2, 2, 2, times))
  duase(withr::with_seed(1, sample_dmpsbm(n, blocks)), d = d)
}

test_that("the panels hold the positions, coloured by true group", {
  fit <- two_group_fit()
  points <- drawn(fit, over = "layer", dimensions = 2:1)[[1]]
  expect_equal(points$x, c(fit$left[, 2, ]))
  expect_equal(points$y, c(fit$left[, 1, ]))
  expect_equal(points$colour, unname(plot_colours[true_groups(fit$network)$left]))
})

test_that("ellipses are the confidence regions, and crosses the aligned truth", {
  fit <- two_group_fit()
  layers <- drawn(fit, at = 2, ellipses = 7, level = 0.8, truth = TRUE)
  covariance <- suppressMessages(vcov(fit, nodes = 7, at = 2))[, , 1, 1]
  distances <- mahalanobis(layers[[3]][c("x", "y")], fit$right[7, , 2], covariance)
  expect_equal(range(distances), rep(qchisq(0.8, 2), 2))
  truth <- align_embedding(fit$network, fit)$right[, 2, 2]
  expect_equal(sort(layers[[2]]$y), range(truth), tolerance = 1e-5)
})

test_that("paths join a node's positions in order of time", {
  fit <- two_group_fit(times = 5)
  path <- drawn(fit, nodes = c(8, 3))[[1]]
  expect_equal(path$y[path$group == 2], unname(fit$right[8, 2, ]))
  line <- drawn(fit, nodes = 8, dimensions = 1, ellipses = TRUE)
  expect_equal(line[[2]]$x, 1:5)
  intervals <- suppressMessages(confint(fit, 8, at = 1))
  expect_equal(max(line[[1]]$y[line[[1]]$x == 1]), intervals$upper[1])
})

test_that("a large fit is thinned, and keeps its farthest nodes", {
  fit <- two_group_fit(n = 60, times = 40, d = 1)
  figure <- autoplot(fit, max_nodes = 20)
  expect_equal(nrow(figure$data), 20 * 20)
  expect_match(figure$labels$caption, "20 of 40 times; at most 20 nodes")
  expect_equal(max(figure$data$y[figure$data$slice == 1]), max(fit$right[, 1, 1]))
})

test_that("colours come from the node table or a named vector, and inactive nodes are left out", {
  events <- data.frame(from = c("a", "b", "c"), to = c("b", "c", "b"), weight = 1:3)
  nodes <- data.frame(node = c("a", "b", "c"), kind = c("u", "v", "w"))
  fit <- duase(as_multiplex(events, nodes = nodes), d = 2)
  expect_equal(as.character(autoplot(fit, colour = "kind")$data$colour), c("v", "w"))
  expect_equal(autoplot(fit, colour = c(c = 0.5, b = 1.5))$data$colour, c(1.5, 0.5))
  expect_setequal(trimws(drawn(fit)[[2]]$label), c("b", "c"))
  expect_refusal(autoplot(fit, colour = "size"), "Its columns are")
  expect_refusal(autoplot(fit, colour = 1:2), "each of the 3 nodes")
  expect_refusal(autoplot(fit, dimensions = 3), "from 1 to 2")
  expect_refusal(autoplot(fit, truth = TRUE), "simulated")
  expect_refusal(autoplot(fit, paths = TRUE), "`nodes`")
})

test_that("fits with positions for every layer and time get a panel for each", {
  network <- two_group_fit()$network
  fit <- duase(network, d = 2, unfolding = "long")
  expect_equal(drawn(fit)[[1]]$y, c(fit$left[, 2, ]))
  expect_equal(nlevels(drawn(omnibus(network, 2))[[1]]$PANEL), 6)
})

test_that("many categories differ in shape too, and the pooled ones are grey", {
  fit <- two_group_fit()
  points <- drawn(fit, colour = rep(letters[1:12], 10))[[1]]
  expect_equal(lengths(lapply(points[c("colour", "shape")], unique)), c(colour = 12, shape = 3))
  points <- drawn(fit, colour = rep(letters[1:20], 6), at = 1)[[1]]
  expect_equal(sum(points$colour == "grey70"), 13 * 6)
})

test_that("regions are named only if some are drawn, and lie under the paths", {
  fit <- two_group_fit(times = 30)
  figure <- suppressMessages(autoplot(fit, nodes = 1:2, ellipses = TRUE))
  expect_match(figure$labels$caption, "95% confidence regions")
  expect_length(unique(figure$layers[[1]]$data$ellipse), 12)
  # One edge has each dimension to itself, so no covariance is known.
  unknown <- duase(list(diag(3:1), diag(3:1)), d = 2)
  for (nodes in list(NULL, 1:2)) {
    expect_null(suppressMessages(autoplot(unknown, nodes = nodes, ellipses = TRUE))$labels$caption)
  }
})
