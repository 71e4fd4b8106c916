test_that("slices of the training data get their fitted positions", {
  set.seed(1)
  networks <- list(
    design_b(30), design_b(30, directed = FALSE, family = "poisson"),
    as_multiplex(array(rnorm(360), c(6, 10, 2, 3)))
  )
  for (network in networks) {
    for (d in c(1, 3)) {
      fit <- duase(network, d, tol = 1e-10)
      time <- embed_new(fit, subset(network, times = 2))
      expect_equal(time$right, fit$right[, , 2, drop = FALSE])
      expect_null(time$left)
      layer <- embed_new(fit, subset(network, layers = 2))
      expect_equal(layer$left, fit$left[, , 2, drop = FALSE])
      expect_equal(unclass(embed_new(fit, network)), fit[c("left", "right")])
    }
  }
})

test_that("events are matched by label, and a new node that copies an old one lands on it", {
  set.seed(2)
  network <- design_b(20)
  fit <- duase(network, 2, tol = 1e-10)
  events <- as.data.frame(network)
  events[] <- lapply(events, function(x) if (is.factor(x)) as.character(x) else x)
  copies <- rbind(
    transform(events[events$from == "7", ], from = "twin"),
    transform(events[events$to == "7", ], to = "twin")
  )
  events <- rbind(events, copies)[sample(nrow(events) + nrow(copies)), ]
  placed <- embed_new(fit, events)
  expect_identical(rownames(placed$left), c(rownames(fit$left), "twin"))
  expect_equal(placed$left["twin", , ], fit$left["7", , ])
  expect_equal(placed$right["twin", , ], fit$right["7", , ])

  later <- transform(events[events$time == "3", ], time = "later")
  expect_equal(embed_new(fit, later)$right[1:20, , "later"], fit$right[, , "3"])
  expect_message(embed_new(fit, later[later$layer != "4", ]), "lacks \"4\"")
  expect_output(print(placed), "21 senders")
  expect_equal(nrow(tidy(placed)), 21 * 13 * 2)
  expect_s3_class(ggplot2::ggplot_build(autoplot(placed))$data[[1]], "data.frame")
})

test_that("a partly observed slice of an exact low-rank network is placed exactly", {
  set.seed(3)
  means <- matrix(runif(40), 20) %*% matrix(runif(60), 2)
  network <- as_multiplex(aperm(array(means, c(10, 2, 10, 3)), c(1, 3, 2, 4)))
  fit <- duase(network, 2)
  part <- subset(network, nodes = 1:6, layers = 1, times = 3)
  placed <- embed_new(fit, part, absent = "unobserved")
  expect_equal(placed$right[1:6, , 1], fit$right[1:6, , 3])
  expect_true(all(is.na(placed$right[7:10, , ])))
  expect_refusal(embed_new(fit, part), "unobserved")
  expect_equal(embed_new(duase(network, 3), network)$left[, 3, ], 0 * fit$left[, 1, ])
})

test_that("data with nothing to place them by are refused", {
  set.seed(4)
  fit <- duase(design_b(10), 2)
  expect_refusal(embed_new(fit, data.frame(from = 1, to = 2, layer = "x", time = 9)), "both new")
  strangers <- data.frame(from = "a", to = "b", layer = 1:10, time = 9)
  expect_refusal(embed_new(fit, strangers), "shares no node")
  expect_refusal(embed_new(fit$network, strangers), "must be a fit")
})

test_that("a table's dates are grouped into the fit's periods", {
  events <- read_events(system.file("extdata", "events.csv", package = "duase"))
  for (by in c("day", "week", "month", "quarter", "year")) {
    fit <- duase(as_multiplex(events, by = by), 2)
    expect_equal(embed_new(fit, events)$right, fit$right, tolerance = 1e-6)
  }
})

test_that("dates are grouped as the fit's times are, however they are written", {
  events <- read_events(system.file("extdata", "events.csv", package = "duase"))
  fit <- duase(as_multiplex(events, by = "quarter"), d = 2)
  for (form in c("%d.%m.%Y", "%Y-%m")) {
    written <- data.frame(events[names(events) != "time"], Time = format(events$time, form))
    expect_equal(embed_new(fit, written)$right, fit$right, tolerance = 1e-6)
  }
})
