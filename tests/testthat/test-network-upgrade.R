# networks-1.rds was saved by the release that brought in format 1, from these events.
old_networks <- readRDS(test_path("fixtures", "networks-1.rds"))
old_events <- local({
  days <- seq(as.Date("2023-01-02"), as.Date("2023-06-08"), "day")
  index <- seq_along(days)
  data.frame(from = letters[1 + index %% 3], to = letters[1 + index %% 4], time = days)
})

test_that("format 1 gets its calendar from its labels", {
  for (by in c("month", "week")) {
    old <- old_networks[[paste0(by, "ly")]]
    expect_identical(old$format_version, 1L)
    new <- as_multiplex(old_events, by = by)
    fields <- c("labels", "places", "unit")
    expect_identical(axis_of(old, "time")[fields], axis_of(new, "time")[fields])
    expect_identical(edge_text(old), edge_text(new))
    expect_identical(as_network_like(old_events, old), new)
  }
  expect_identical(axis_of(old_networks$holed, "time")$places, c(1, 3, 4, 5, 6))
  expect_length(as_network_like(old_events, old_networks$holed)$times, 6)
  expect_identical(
    edge_text(old_networks$monthly, by = "quarter"), edge_text(old_events, by = "quarter")
  )
  weekly <- old_networks$weekly
  expect_refusal(as_multiplex(weekly, by = "month", transform = "binary"), "lies in two")
})

test_that("format 1 gets the transform that its weights prove, and no other", {
  expect_identical(
    vapply(old_networks, function(old) upgrade_network(old)$transform, ""),
    c(
      monthly = "none", holed = "none", weekly = "unknown", log1p = "log1p", binary = "unknown",
      measured = "unknown"
    )
  )
  fit <- duase(old_networks$log1p, 2)
  expect_equal(embed_new(fit, old_events)$right, fit$right)
  for (old in old_networks[c("binary", "measured")]) {
    expect_refusal(as_network_like(old_events, old), "does not record")
    expect_refusal(as_multiplex(old, by = "year"), "does not record")
    binary <- as_multiplex(old_events, by = "month", transform = "binary")
    expect_identical(as_network_like(binary, old), binary)
  }
})

test_that("every entrance takes format 1 as it takes its upgrade", {
  calls <- alist(
    utils::capture.output(print(x)), summary(x), as.data.frame(x), t(x), as_multiplex(x),
    subset(x, start = "2023-02-10"), most_active(x, 2), merge_layers(x, "all"), unfold(x),
    snapshot(x, time = as.Date("2023-03-15")), duase(x, 2), ggplot2::layer_data(autoplot(x), 2)
  )
  for (old in old_networks[c("holed", "log1p")]) {
    for (call in calls) {
      expect_identical(eval(call, list(x = old)), eval(call, list(x = upgrade_network(old))))
    }
  }
})
