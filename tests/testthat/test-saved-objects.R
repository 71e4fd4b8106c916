# The fixtures were saved by the release that brought in their format, and are never made again:
# every later release must open them. Their events are below.
saved_events <- data.frame(
  from = c("ash", "ash", "elm", "fir", "fir", "oak", "oak", "elm", "ash", "fir"),
  to = c("elm", "fir", "oak", "ash", "elm", "ash", "fir", "ash", "oak", "oak"),
  layer = rep(c("call", "visit"), 5),
  time = rep(2020:2023, c(3, 2, 3, 2)),
  weight = 1:10
)

test_that("a network saved in format 1 opens whole", {
  network <- readRDS(test_path("fixtures", "network-1.rds"))
  expect_equal(dim(network), c(4, 4, 2, 4), ignore_attr = TRUE)
  edges <- as.data.frame(network)
  expect_equal(
    lapply(edges[order(edges$weight), ], as.character), lapply(saved_events, as.character)
  )
  expect_svd_of(duase(network, 2), as.matrix(unfold(network)))
})

test_that("a fit saved in format 1 opens whole", {
  fit <- readRDS(test_path("fixtures", "fit-1.rds"))
  expect_svd_of(fit, as.matrix(unfold(as_multiplex(saved_events))))
  fresh <- duase(saved_events, length(fit$values))
  expect_equal(tidy(fit), tidy(fresh), tolerance = 1e-6)
  expect_equal(iso_mirror(fit)$curve, iso_mirror(fresh)$curve, tolerance = 1e-6)
  moves <- tidy(movers(fit, 2022))
  expected <- tidy(movers(fresh, 2022))
  expect_equal(moves$distance, expected$distance, tolerance = 1e-6)
  # Three of the nodes do not move, so only rounding ranks them.
  by_node <- function(moves) as.list(moves[order(moves$node), ])
  expect_equal(by_node(moves), by_node(expected), tolerance = 1e-6)
  expect_output(print(fit), "4 nodes, 2 layers, 4 times")
  expect_output(print(fit$selection), "Dimension")
})

test_that("every kind of fit saved in format 1 gives the answers that it gave then", {
  for (saved in readRDS(test_path("fixtures", "analyses-1.rds"))) {
    x <- saved$fit
    expect_identical(x$format_version, 1L)
    answers <- Filter(Negate(is.null), saved$answers)
    expect_equal(saved_answers(saved_calls[names(answers)], x), answers)
    expect_identical(positions(x), saved$answers[[slice_side(x, "time")]])
    expect_identical(check_fit(x)$network$format_version, network_format_version)
    expect_drawable(x)
  }
})

test_that("every function that takes a fit opens one saved in format 1", {
  old <- readRDS(test_path("fixtures", "analyses-1.rds"))$directed$fit
  calls <- alist(
    tidy(change_points(x)), cluster_nodes(x, 2)$labels, cluster_nodes(x, 2, over = "time")$labels,
    unfold(simulate(x)[[1]]), tidy(movers(x, "2021-04", side = "sender")), capture.output(print(x))
  )
  for (call in calls) {
    answer <- function(x) withr::with_seed(1, suppressMessages(eval(call)))
    expect_identical(answer(old), answer(check_fit(old)))
  }
})

test_that("networks, fits and monitors saved with format 2 give the answers that they gave then", {
  saved <- readRDS(test_path("fixtures", "objects-2.rds"))
  calls <- list(networks = saved_network_calls, fits = saved_calls, monitors = saved_monitor_calls)
  expect_identical(lengths(saved), c(networks = 5L, fits = 8L, monitors = 1L))
  for (kind in names(calls)) {
    for (item in saved[[kind]]) {
      today <- saved_answers(calls[[kind]][names(item$answers)], item$object, item$later)
      expect_equal(today, item$answers)
      expect_output(print(item$object))
    }
  }
  expect_refusal(change_points(saved$fits$cluster$object), "left on the cluster")
})

test_that("objects in a later format are refused by name", {
  fit <- duase(saved_events, 2)
  network <- fit$network
  fit$format_version <- network$format_version <- 99L
  expect_refusal(iso_mirror(fit), "newer version")
  expect_refusal(duase(network, 2), "newer version")
})
