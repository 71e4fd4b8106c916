test_that("a shift compares segments, and an event its surroundings, without gaps or events", {
  set.seed(1)
  slices <- random_slices(12, 2, 30, 0.4)
  slices[, , , 3] <- 0
  fit <- duase(slices, d = 2)
  changes <- data.frame(time = c("6", "14", "25"), kind = c("shift", "event", "shift"))
  middle <- setdiff(6:24, 14)
  sides <- list(
    "6" = list(middle, c(1, 2, 4, 5)), "14" = list(14, c(8:13, 15:20)), "25" = list(25:30, middle)
  )
  for (compare in list(movers, changed_layers)) {
    all <- compare(fit, at = changes)
    expect_equal(unique(all$change), changes$time)
    for (change in changes$time) {
      alone <- compare(fit, sides[[change]][[1]], sides[[change]][[2]])
      own <- all[all$change == change, ]
      expect_equal(own$share[order(own[[1]])], alone$share[order(alone[[1]])])
    }
    expect_output(print(all), "14 against 8 to 13, 15 to 20")
    expect_drawable(all)

    none <- compare(fit, at = changes[0, ])
    expect_equal(lapply(none, class), lapply(all, class))
    expect_output(print(none), "no change to explain")
    expect_drawable(none)
  }
  expect_refusal(movers(fit, changes, before = 1), "`before` must be NULL")
  expect_refusal(movers(fit, changes, over = "layer"), "`over` must be")
  expect_refusal(movers(fit, data.frame(when = 3)), "result of change_points")
  expect_refusal(movers(fit, data.frame(time = 31)), "`at` names no time")
  expect_refusal(movers(fit, data.frame(time = c(5, 5))), "two changes at")
  expect_refusal(movers(fit, data.frame(time = 1)), "no ordinary time")
})

test_that("a node that joins does not change a layer", {
  old <- 1 - diag(6)
  old[6, ] <- old[, 6] <- 0
  present <- data.frame(node = 6, start = 2, end = 2)
  layers <- list(a = list(old, 1 - diag(6)), b = list(old, 2 * old))
  fit <- suppressMessages(duase(as_multiplex(layers, present = present), d = 1))
  expect_equal(changed_layers(fit, at = 2)[c("layer", "share")], data.frame(
    layer = c("b", "a"), share = c(1, 0)
  ))
})
