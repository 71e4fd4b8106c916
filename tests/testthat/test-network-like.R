example_events <- function() read_events(system.file("extdata", "events.csv", package = "duase"))

test_that("raw events get the fit's transform, and get it once", {
  events <- example_events()
  for (transform in transforms) {
    network <- as_multiplex(events, by = "month", transform = transform)
    fit <- duase(network, 2)
    forms <- list(
      events, network, as.data.frame(network), as_multiplex(events, by = "month"),
      as_multiplex(events, by = "day")
    )
    for (x in forms) expect_equal(embed_new(fit, x)$right, fit$right, tolerance = 1e-6)
  }
})

test_that("events are grouped by month when the fit lacks a month", {
  events <- example_events()
  network <- as_multiplex(events, by = "month")
  fit <- duase(subset(network, times = network$times[-5]), 2)
  placed <- embed_new(fit, events)$right
  expect_identical(dimnames(placed)[[3]], network$times)
  expect_equal(placed[, , -5], fit$right, tolerance = 1e-6)
})

test_that("new timestamps are read on the fit's clock, and new numbers in its bins", {
  evening <- as.POSIXct("2023-06-30 23:00", "America/New_York")
  new <- data.frame(from = "a", to = "b", time = .POSIXct(evening, "UTC"))
  expect_identical(as_network_like(new, network_at(evening, by = "month"))$times, "2023-06")
  new$time <- 37
  expect_identical(as_network_like(new, network_at(1:20, by = 10))$times, "30")
  new$time <- "later"
  expect_identical(as_network_like(new, network_at(evening, by = "month"))$times, "later")
})

test_that("data that cannot be made like the fit's are refused", {
  events <- example_events()
  monthly <- function(...) as_multiplex(events, by = "month", ...)
  expect_refusal(as_network_like(monthly(transform = "log1p"), monthly()), "log1p")
  expect_refusal(as_network_like(as_multiplex(events, by = "year"), monthly()), "longer than")
  merged <- merge_layers(monthly(transform = "log1p"), "all")
  expect_refusal(as_network_like(events, merged), "does not record")
  expect_identical(as_network_like(merged, merged), merged)
})
