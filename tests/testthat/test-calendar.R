time_axis <- function(...) axis_of(network_at(...), "time")
days <- function(from, to) seq(as.Date(from), as.Date(to), "day")
instant <- function(text, zone = "Europe/London") as.POSIXct(text, zone)

# Pearson's test that the counts are proportional to the exposures, as a standard normal score.
# Each period is also looked at alone, as one odd period among thousands would hide in the sum.
expect_proportional <- function(times, by) {
  network <- network_at(times, by = by)
  axis <- axis_of(network, "time")
  expect_true(axis$summed)
  expect_identical(axis$places, as.double(seq_along(axis$labels)))
  expected <- length(times) * axis$exposure / sum(axis$exposure)
  scores <- (summary(network)$times$weight - expected) / sqrt(expected)
  expect_lt(max(abs(scores)), 5.5)
  expect_lt((sum(scores^2) - length(scores)) / sqrt(2 * length(scores)), 5)
}

test_that("the counts of a steady log are proportional to the exposure", {
  withr::local_seed(1)
  steady <- function(from, to) {
    instant(from) + stats::runif(1e5) * (as.numeric(instant(to)) - as.numeric(instant(from)))
  }
  dates <- function(from, to) sample(days(from, to), 1e5, replace = TRUE)
  expect_proportional(dates("2022-01-01", "2023-06-18"), "month")
  expect_proportional(dates("2023-01-04", "2023-06-15"), "week")
  expect_proportional(steady("2022-01-09 13:00", "2023-06-18 09:00"), "month")
  expect_proportional(steady("2023-01-02", "2023-06-15 12:00"), "week")
  for (by in c("day", "hour")) {
    expect_proportional(steady("2023-03-24 10:40", "2023-03-28 17:20"), by)
    expect_proportional(steady("2023-10-27 10:40", "2023-10-31 17:20"), by)
  }
})

test_that("exposure is the time covered, against a usual period", {
  month <- 365.25 / 12
  expect_equal(
    time_axis(days("2023-01-01", "2023-03-18"), by = "month")$exposure, c(31, 28, 18) / month
  )
  to_thursday <- days("2023-01-02", "2023-01-19")
  expect_equal(time_axis(to_thursday, by = "week")$exposure, c(1, 1, 4 / 7))
  weekdays <- to_thursday[as.POSIXlt(to_thursday)$wday %in% 1:5]
  expect_equal(time_axis(weekdays, by = "week")$exposure, c(1, 1, 4 / 5))
  with_holiday <- setdiff(days("2023-01-02", "2023-02-09"), as.Date("2023-01-13"))
  with_holiday <- .Date(with_holiday[as.POSIXlt(.Date(with_holiday))$wday %in% 1:5])
  expect_equal(time_axis(with_holiday, by = "week")$exposure[6], 4 / 5)
  hourly <- instant("2023-10-28") + 3600 * 0:72
  expect_equal(time_axis(hourly, by = "day")$exposure, c(24, 25, 24) / 24)
  sundays <- as.Date("2023-01-01") + 7 * 0:17
  expect_equal(time_axis(sundays, by = "month")$exposure, 7 * c(5, 4, 4, 5) / month)
  office <- .POSIXct(c(outer(3600 * 9:16, 86400 * c(4:8, 11:15), `+`)), "UTC")
  expect_equal(time_axis(office, by = "day")$exposure, rep(1, 12))
  expect_equal(time_axis(0:24, by = 10)$exposure, c(1, 1, 0.5))
})

test_that("only our own untransformed sums are known to follow exposure", {
  dates <- days("2023-01-01", "2023-04-30")
  expect_false(time_axis(dates)$summed)
  expect_false(time_axis(dates, by = "month", transform = "log1p")$summed)
  expect_false(time_axis(c("2023-01", "2023-02"), by = "month")$summed)
  expect_true(time_axis(dates, by = "day")$summed)
})

test_that("a repeated hour is two periods, and a skipped one is none", {
  autumn <- instant("2023-10-29 00:30") + 3600 * 0:3
  network <- network_at(autumn, by = "hour")
  expect_identical(
    network$times, paste("2023-10-29", c("00:00", "01:00", "01:00 (repeated)", "02:00"))
  )
  expect_identical(subset(network, times = autumn[3])$times, network$times[3])
  expect_length(network_at(autumn)$times, 4)
  written <- network_at(format(autumn, "%Y-%m-%dT%H:%M:%S%z"), by = "hour")
  expect_identical(written$times, network$times)
  spring <- instant("2023-03-26 00:30") + 3600 * 0:1
  expect_identical(network_at(spring, by = "hour")$times, paste("2023-03-26", c("00:00", "02:00")))
})

test_that("events fall in the period that their own clock shows, in any zone", {
  seconds <- 1.3e9 + seq(0, 400 * 86400, by = 9777)
  zones <- c("Europe/London", "Australia/Lord_Howe", "Pacific/Apia", "America/Sao_Paulo", "UTC+3")
  for (zone in c(zones, "Asia/Kathmandu", "America/Havana")) {
    times <- .POSIXct(seconds, zone)
    for (by in c("hour", "day", "month")) {
      edges <- as.data.frame(network_at(times, by = by))
      form <- c(hour = "%Y-%m-%d %H:00", day = "%Y-%m-%d", month = "%Y-%m")[[by]]
      labels <- sub(" (repeated)", "", rep(edges$time, edges$weight), fixed = TRUE)
      expect_identical(labels, format(times, form))
    }
  }
})

test_that("uneven times keep their spacing", {
  expect_equal(time_axis(c(2000, 2002, 2004, 2010))$places, c(1, 2, 3, 6))
  expect_identical(time_axis(c(0.1, 0.2, 0.3, 0.4))$places, c(1, 2, 3, 4))
  expect_identical(time_axis(c(202211, 202212, 202301))$places, c(1, 2, 3))
  month_ends <- time_axis(as.Date(c("2023-01-31", "2023-02-28", "2023-03-31", "2023-06-30")))
  expect_identical(month_ends[c("places", "unit")], list(places = c(1, 2, 3, 6), unit = "month"))
  noons <- time_axis(instant(paste(days("2023-10-27", "2023-10-31"), "12:00")))
  expect_identical(noons[c("places", "unit")], list(places = c(1, 2, 3, 4, 5), unit = "day"))
  plain <- subset(network_at(paste0("t", 1:6)), times = c("t2", "t3", "t6"))
  expect_identical(axis_of(plain, "time")$places, c(1, 2, 5))
})

test_that("lists and arrays named by dates or numbers have a calendar", {
  named <- function(names) {
    axis_of(as_multiplex(array(1, c(2, 2, 3), list(NULL, NULL, names))), "time")
  }
  expect_identical(named(c("2023-01", "2023-02", "2023-05"))$places, c(1, 2, 5))
  expect_identical(named(c("2023-01", "2023-02", "2023-05"))$unit, "month")
  expect_identical(named(c("10", "20", "50"))$places, c(1, 2, 5))
  expect_identical(named(c("50", "10", "20"))$places, c(1, 2, 3))
  expect_identical(named(c("2023-01-01", "2023-02-30", "x1"))$places, c(1, 2, 3))
})

test_that("the calendar and the transform survive whatever keeps the times", {
  events <- read_events(system.file("extdata", "events.csv", package = "duase"))
  whole <- as_multiplex(events, by = "month", transform = "log1p")
  network <- subset(whole, times = whole$times[-3])
  axis <- axis_of(network, "time")
  expect_equal(axis$places, seq_along(whole$times)[-3])
  expect_identical(axis$exposure, axis_of(whole, "time")$exposure[-3])
  for (other in list(t(network), most_active(network, 5), subset(network, nodes = whole$senders))) {
    expect_identical(axis_of(other, "time"), axis)
    expect_identical(other$transform, "log1p")
  }
  expect_identical(as_multiplex(as.data.frame(network)), network)
  merged <- merge_layers(network, "all")
  expect_identical(axis_of(merged, "time"), axis)
  expect_identical(merged$transform, "unknown")
  edited <- as.data.frame(network)
  edited$weight <- round(expm1(edited$weight))
  expect_identical(as_multiplex(edited)$transform, "none")
})

test_that("regrouping a network is grouping its events", {
  withr::local_seed(2)
  events <- random_events(3000, 5, 2, 1)
  events$weight <- NULL
  events$time <- sample(days("2022-02-10", "2023-08-18"), 3000, replace = TRUE)
  direct <- as_multiplex(events, by = "quarter")
  for (by in list(NULL, "day", "month")) {
    network <- suppressMessages(as_multiplex(events, by = by))
    expect_equal(as_multiplex(network, by = "quarter"), direct)
  }
  binary <- as_multiplex(events, by = "month", transform = "binary")
  expect_identical(
    edge_text(binary, by = "year", transform = "binary"),
    edge_text(events, by = "year", transform = "binary")
  )
  expect_equal(as_multiplex(network_at(0:24, by = 5), by = 10), network_at(0:24, by = 10))
  expect_identical(as_multiplex(network_at(2020:2021), by = "year")$times, c("2020", "2021"))
  sundays <- as.Date("2023-01-08") + 7 * 0:12
  expect_equal(
    as_multiplex(network_at(sundays, by = "day"), by = "month"), network_at(sundays, by = "month")
  )
})

test_that("regrouping allows for periods that were removed", {
  network <- network_at(days("2023-01-01", "2023-12-31"), by = "month")
  holed <- subset(network, times = network$times[-(2:6)])
  axis <- axis_of(as_multiplex(holed, by = "quarter"), "time")
  expect_identical(axis$places, c(1, 3, 4))
  expect_equal(axis$exposure, c(31, 92, 92) / (365.25 / 4))
})

test_that("regrouping is refused where the sums would be wrong", {
  dates <- days("2023-01-01", "2023-06-30")
  regroup <- function(from, to, ...) as_multiplex(network_at(dates, by = from, ...), by = to)
  expect_refusal(regroup("month", "quarter", transform = "log1p"), "log1p")
  expect_refusal(regroup("month", "quarter", transform = "binary"), "binary")
  expect_refusal(regroup("week", "month"), "lies in two")
  expect_refusal(regroup("month", "day"), "shorter than")
  expect_refusal(as_multiplex(network_at(c("t1", "t2")), by = "year"), "not dates")
})
