# A simulated log of 60 days among 30 nodes. Nodes 1-8 send five times as much from 20 February.
daily_events <- function(count = 24000) {
  time <- as.POSIXct("2024-01-01", "Europe/Paris") + sort(stats::runif(count, 0, 60 * 86400))
  node <- function(weights = NULL) paste0("n", sample.int(30, count, TRUE, weights))
  louder <- time >= as.POSIXct("2024-02-20", "Europe/Paris")
  from <- ifelse(louder, node(rep(c(5, 1), c(8, 22))), node())
  data.frame(from, to = node(), layer = sample(c("a", "b"), count, TRUE), time)
}

day_of <- function(events) format(events$time, "%Y-%m-%d")

watch_from <- function(events, ...) {
  monitor(as_multiplex(events[day_of(events) <= "2024-02-09", ], by = "day", ...))
}

test_that("a change raises one alarm, which says when, what and who", {
  set.seed(1)
  events <- daily_events()
  watch <- update(watch_from(events), events[day_of(events) > "2024-02-09", ])
  raised <- alarms(watch)
  expect_equal(unlist(raised[1:3]), c(time = "2024-02-20", since = "2024-02-20", what = "pattern"))
  expect_true(all(strsplit(raised$nodes, ", ")[[1]] %in% paste0("n", 1:8)))
  trace <- tidy(watch)
  expect_equal(trace$time, format(as.Date("2024-02-10") + 0:18))
  expect_equal(trace$alarm, trace$evidence >= -log10(0.01 / 2400))
  expect_output(print(watch), "19 periods, up to 2024-02-28, with 1 alarm.*complete: 2024-02-29")
  expect_drawable(watch)
  # Before any update, the plot has the 40 days of the history but for the first 8.
  expect_equal(nrow(autoplot(watch_from(events))$data), 32)
  expect_equal(nrow(tidy(update(watch, complete = TRUE))), 20)
})

test_that("any way of cutting the events gives the same monitor, also in another process", {
  set.seed(2)
  events <- daily_events(12000)
  for (transform in c("none", "log1p", "binary")) {
    # The history ends in the middle of a day.
    first <- seq_len(8900)
    start <- monitor(as_multiplex(events[first, ], by = "day", transform = transform))
    later <- events[-first, ]
    whole <- update(start, later)
    expect_equal(tidy(whole)$time[1], day_of(events)[8900])
    pieces <- split(later, sort(sample.int(12, nrow(later), TRUE)))
    shuffled <- lapply(pieces, function(piece) piece[sample.int(nrow(piece)), ])
    cut <- Reduce(update, shuffled, start)
    expect_equal(tidy(cut), tidy(whole))
    expect_equal(alarms(cut), alarms(whole))
    # Every event is in exactly one cell.
    days <- as_multiplex(events, by = "day", transform = transform)
    expect_equal(
      vapply(update(cut, complete = TRUE)$window, function(period) sum(kept_weights(period)), 0),
      unname(c(period_sums(days)[, 1]))
    )
  }
  skip_if_not_installed("callr")
  file <- withr::local_tempfile()
  saveRDS(update(start, pieces[[1]]), file)
  elsewhere <- callr::r(function(file, events) {
    loadNamespace("duase")
    stats::update(readRDS(file), events)
  }, list(file, do.call(rbind, pieces[-1])))
  expect_equal(tidy(elsewhere), tidy(whole))
})

test_that("a network's periods are whole, and give what their events give", {
  set.seed(3)
  network <- moving_designs$`Q1 C`(TRUE, 80)
  start <- monitor(duase(subset(network, end = 36)))
  later <- subset(network, start = 37, end = 44)
  whole <- update(start, later)
  expect_equal(alarms(whole)$since, "41")
  one_by_one <- lapply(37:44, function(time) subset(network, times = time))
  expect_equal(tidy(Reduce(update, one_by_one, start)), tidy(whole))
  table <- as.data.frame(network)
  expect_equal(tidy(update(start, table[table$time %in% 37:44, ], complete = TRUE)), tidy(whole))
})

test_that("events for a period that was judged are refused", {
  set.seed(4)
  events <- daily_events(6000)
  day <- day_of(events)
  watch <- update(watch_from(events), events[day %in% c("2024-02-10", "2024-02-11"), ])
  expect_error(update(watch, events[day >= "2024-02-10", ]), "2024-02-10", class = "duase_error")
  expect_error(update(watch, events[1, ]), "2024-01-01.*from.*2024-02-11", class = "duase_error")
  expect_error(update(watch, transform(events, time = 5)), "same kind", class = "duase_error")
  expect_identical(update(watch, events[0, ]), watch)
  expect_error(monitor(as_multiplex(events, by = "week")), "at least 12", class = "duase_error")
  expect_error(alarms(events), "must be a monitor", class = "duase_error")
  watch$format_version <- 2L
  expect_error(update(watch, events), "newer version", class = "duase_error")
})

test_that("new nodes, a new layer and silence are alarms", {
  set.seed(5)
  events <- daily_events(12000)
  start <- watch_from(events)
  later <- events[day_of(events) > "2024-02-09" & day_of(events) < "2024-02-20", ]
  is_new <- day_of(later) >= "2024-02-13" & stats::runif(nrow(later)) < 0.15
  strangers <- alarms(update(start, transform(later, from = replace(from, is_new, "{new}"))))
  expect_equal(c(strangers$time, strangers$what), c("2024-02-13", "turnover"))
  expect_match(strangers$nodes, "^[{]new[}]")
  layered <- alarms(update(start, transform(later, layer = replace(layer, is_new, "c"))))
  expect_equal(layered$time, "2024-02-13")
  silent <- alarms(update(start, later[!day_of(later) %in% c("2024-02-13", "2024-02-14"), ]))
  expect_equal(c(silent$time, silent$what), c("2024-02-13", "volume"))
})

test_that("ordinary movement seldom raises an alarm, and the monitor stops growing", {
  watches <- lapply(moving_designs[c("Q4", "Q7")], function(draw) {
    network <- withr::with_seed(1, draw(FALSE, 136))
    update(monitor(subset(network, end = 36)), subset(network, start = 37))
  })
  expect_equal(sum(vapply(watches, function(watch) nrow(alarms(watch)), 0)), 0)
  expect_lt(length(watches$Q7$window), 96 + 32)
  expect_equal(watches$Q4$seasons, 7)
})

test_that("the scan of the latest periods is that of each series cut short there", {
  set.seed(6)
  places <- cumsum(sample(1:2, 40, TRUE))
  values <- t(autoregressions(70, 40, 0.6, 1)) + outer(1:40 >= 33, stats::rnorm(70))
  variances <- stats::runif(40, 0.5, 2)
  # The second effect begins among the periods that are judged.
  design <- cbind(1, 1:40 >= 36, stats::rnorm(40))
  scan <- function(cpp_function, end, motions, weights, ...) {
    kept <- seq_len(end)
    view <- list(values = values[kept, ], floors = rep(0.5, 70), weights = weights)
    movement <- list(
      axis = list(places = places[kept]), motions = motions, persistence = 0.5,
      trends = places[kept] / 50
    )
    view$variances <- variances[kept]
    signatures <- lapply(c("shift", "gradual"), change_signature, movement)
    run_motions(cpp_function, view, movement, design[kept, ], signatures, ...)
  }
  # So large a prior fixes the shares. The whole scan leaves out motions by a rule that looks at all
  # its periods, so with several they agree only roughly.
  motions <- ordinary_motions(50) * rep(c(1, 1, 1, 1, 1e9), each = nrow(ordinary_motions(50)))
  for (rows in list(3, 9, 14, seq_len(nrow(motions)))) {
    some <- motions[rows, , drop = FALSE]
    latest <- scan(cpp_scan_latest, 40, some, rep(1, 70), 10, 4, 0)
    whole <- vapply(31:40, function(end) {
      scores <- scan(cpp_scan_series, end, some, rep(1 / 70, 70), rep(1L, 70))$scores
      matrix(scores, end)[end - 0:3, ]
    }, matrix(0, 4, 2))
    tolerance <- if (length(rows) == 1) 1e-4 else 0.05
    expect_equal(latest$scores, c(aperm(whole, c(1, 3, 2))), tolerance = tolerance)
  }
  weights <- (colSums(stats::lm.wfit(design, values, 1 / variances)$residuals^2 / variances) +
    0.5 / exp(mean(log(variances))))^0.75
  latest <- scan(cpp_scan_latest, 40, motions, rep(1, 70), 1, 4, 0.75)
  expect_equal(c(latest$squares, latest$cubes), colSums(outer(weights / sum(weights), 2:3, "^")))
})

test_that("cuts do not matter as nodes and layers come and go, nor when it learns again", {
  set.seed(7)
  time <- rep(1:150, each = 150)
  node <- function() paste0("n", time %/% 3 + sample.int(25, length(time), TRUE))
  events <- data.frame(from = node(), to = node(), layer = 9 - time %/% 20, time)
  for (bipartite in c(TRUE, FALSE)) {
    history <- as_multiplex(events[time <= 30, ], directed = bipartite, bipartite = bipartite)
    start <- monitor(history)
    later <- events[time > 30, ]
    whole <- update(start, later, complete = TRUE)
    pieces <- split(later, sort(sample.int(9, nrow(later), TRUE)))
    cut <- update(Reduce(update, pieces, start), complete = TRUE)
    expect_equal(tidy(cut), tidy(whole), tolerance = 1e-6)
    expect_equal(alarms(cut), alarms(whole), tolerance = 1e-6)
    # The window has the events of its periods, and has forgotten the first layer.
    kept <- events[time > 150 - length(whole$window), ]
    cells <- as.data.frame(window_network(whole))
    expect_equal(rowsum(cells$weight, as.character(cells$layer))[, 1], c(table(kept$layer)))
    expect_setequal(as.character(c(cells$from, cells$to)), c(kept$from, kept$to))
    expect_false("9" %in% unlist(whole$labels$layer))
  }
})

test_that("a change among the many rare nodes of a sparse log is found", {
  set.seed(8)
  designs <- new.env()
  sys.source(system.file("bench", "daily-designs.R", package = "duase"), designs)
  log <- designs$simulate_daily_log(0.05, days = 66, change_day = 61)
  network <- as_multiplex(log$events, by = "day")
  watch <- monitor(subset(network, end = "2023-02-20"))
  expect_equal(alarms(update(watch, subset(network, start = "2023-02-21")))$since, "2023-03-02")
})

test_that("GDELT raises alarms for two wars, and flights for the pandemic", {
  network <- as_multiplex(utils::read.csv(real_data("gdelt", "monthly.csv.gz")), directed = FALSE)
  watch <- update(monitor(subset(network, end = "2021-06")), subset(network, start = "2021-07"))
  times <- alarms(watch)$time
  expect_lte(length(times), 6)
  expect_true(any(c("2022-02", "2022-03") %in% times) && any(c("2023-10", "2023-11") %in% times))
  flights <- as_multiplex(us_flights())
  watch <- monitor(subset(flights, end = "2019-06"))
  watch <- update(watch, subset(flights, start = "2019-07", end = "2020-04"))
  expect_true(alarms(watch)$time %in% c("2020-03", "2020-04"))
})
