# The circles of the whole of a network, for the last `lags` of its times.
circles_of <- function(network, lags) {
  found <- code_cells(network, no_labels)
  watch <- list(
    like = like_network(network), labels = found$labels,
    window = split_periods(cells_network(found, network), network$calendar$place),
    changes = list(place = numeric(), kind = character()), circles = list()
  )
  lapply(latest_circles(learn_circles(watch, window_network(watch))), `[`, lags)
}

test_that("a few nodes that link more among themselves raise an alarm, which names them", {
  raised <- lapply(1:10, function(seed) {
    network <- withr::with_seed(seed, changing_designs$S4$draw())
    alarms(update(monitor(subset(network, end = 36)), subset(network, start = 37, end = 50)))
  })
  expect_equal(vapply(raised, nrow, 1L), rep(1L, 10))
  raised <- do.call(rbind, raised)
  expect_gte(mean(raised$time %in% 43:48), 0.9)
  expect_true(all(raised$since %in% 42:44 & raised$what == "pattern"))
  expect_gte(mean(unlist(strsplit(raised$nodes, ", ")) %in% 1:10), 0.9)
})

test_that("a circle's gain is near the likelihood ratio of a logistic regression", {
  set.seed(1)
  usual <- array(0.15, c(150, 150, 1))
  after <- replace(usual, slice.index(usual, 1) <= 8 & slice.index(usual, 2) <= 8, 0.6)
  for (directed in c(TRUE, FALSE)) {
    means <- function(time) if (time > 34) after else usual
    network <- binary_series(means, 40, directed = directed)
    found <- circles_of(network, 6)
    expect_setequal(found$members[[1]], as.character(1:8))
    cells <- expand.grid(from = 1:8, to = 1:8, time = 1:40)
    cells <- cells[if (directed) cells$from != cells$to else cells$from < cells$to, ]
    cells$tied <- as.matrix(unfold(network))[cbind(cells$from, cells$to + 150 * (cells$time - 1))]
    fit <- stats::glm(tied ~ I(time > 34), stats::binomial, cells)
    ratio <- (fit$null.deviance - fit$deviance) / 2
    expect_equal(lchoose(150, 8) - found$log_p, ratio, tolerance = 0.15)
  }
})

test_that("a circle may have senders and receivers of two kinds", {
  cells <- expand.grid(from = 1:50, to = paste("item", 1:40), time = 1:30)
  members <- c(1:6, paste("item", 36:40))
  chance <- ifelse(cells$from %in% members & cells$to %in% members & cells$time > 26, 0.9, 0.1)
  for (seed in 1:10) {
    events <- cells[withr::with_seed(seed, stats::runif(nrow(cells))) < chance, ]
    found <- circles_of(as_multiplex(events, bipartite = TRUE), 4)
    expect_setequal(found$members[[1]], members)
    expect_lt(found$log_p, log(1e-10))
  }
})

test_that("busier nodes, more volume and ties that persist are no circle", {
  late <- rep(0:1, c(34, 6))
  designs <- list(
    function() design_c_series(times = 40, sent = outer(rep(c(0.7, 0), c(10, 50)), late)),
    function() design_c_series(times = 40, volume = 1 + late),
    function() design_c_series(times = 40, volume = 1 - late / 2),
    function() design_b_series(persistence = 0.7, times = 40)
  )
  for (draw in designs) {
    log_p <- vapply(1:5, function(seed) circles_of(withr::with_seed(seed, draw()), 6)$log_p, 0)
    expect_gt(min(log_p), log(1e-3))
  }
})

test_that("edited circles are an error, and never a crash", {
  set.seed(3)
  network <- design_c_series(times = 17)
  watch <- monitor(subset(network, end = 16))
  later <- subset(network, start = 17)
  edits <- list(
    list(count = 0L), list(count = 3L), list(pairs = -watch$circles$pairs),
    list(ties = lapply(watch$circles$ties, `+`, 1e6L))
  )
  for (edit in edits) {
    edited <- watch
    edited$circles[names(edit)] <- edit
    expect_error(update(edited, later), class = "duase_error")
  }
})
