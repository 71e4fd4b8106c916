test_that("periods have their usual labels, and empty ones stay", {
  days <- as.Date(c("2023-12-31", "2024-01-01", "2024-03-01"))
  times <- function(by) network_at(days, by = by)$times
  expect_identical(times("year"), c("2023", "2024"))
  expect_identical(times("quarter"), c("2023-Q4", "2024-Q1"))
  expect_identical(times("month"), c("2023-12", "2024-01", "2024-02", "2024-03"))
  expect_identical(times("week"), levels(cut(days, "week")))
  expect_identical(times("day"), format(seq(days[1], days[3], "day")))
  expect_identical(times(NULL), format(days))
  expect_identical(network_at(c(-1, 9, 25), by = 10)$times, c("-10", "0", "10", "20"))
  expect_identical(network_at(c(0.1, 0.3), by = 0.1)$times, c("0.1", "0.2", "0.3"))
  expect_refusal(network_at(days, by = "monthly"), "`by` must be")
  expect_refusal(network_at(days, by = 7), "`by` must be")
  expect_refusal(network_at(1.7e9, by = "day"), "not dates")
  expect_refusal(network_at("2023-10", by = "day"), "shorter than \"month\"")
})

test_that("timestamps are read on their own clock", {
  late <- as.POSIXct("2023-12-31 23:30:10", "America/New_York")
  expect_identical(network_at(late, by = "year")$times, "2023")
  expect_identical(
    network_at(late + c(0, 3600), by = "hour")$times, c("2023-12-31 23:00", "2024-01-01 00:00")
  )
  expect_identical(
    network_at(late + c(0, 0.5))$times, c("2023-12-31 23:30:10", "2023-12-31 23:30:10.5")
  )
  expect_identical(edge_text(subset(network_at(late), times = late)), edge_text(network_at(late)))
})

test_that("the usual spellings of a date agree", {
  spellings <- c(
    "2023-10-27", "2023/10/27", "27.10.2023", "10/27/2023", "27/10/23", "27 Oct 2023", "27-Oct-23",
    "October 27th, 2023", "Fri, 27 Oct 2023", "27OCT2023", "20231027", "2023-10-27 14:30",
    "2023-10-27T23:59:59.5Z", "2023-10-27T00:10:00+02:00", "10/27/2023 2:30 PM"
  )
  for (text in spellings) expect_identical(network_at(text, by = "day")$times, "2023-10-27")
  for (text in c("2023-10", "2023/10", "Oct 2023", "10/2023", "2023M10", "2023.10")) {
    expect_identical(network_at(text)$times, "2023-10")
  }
  quarters <- network_at(c("Q1 2022", "2021Q4", "2022-Q2"))
  expect_identical(quarters$times[1:2], c("2021-Q4", "2022-Q1"))
  expect_identical(network_at(c(2021, 2023), by = "year")$times, c("2021", "2022", "2023"))
  expect_identical(network_at("2023-10-27 12:05 am", by = "hour")$times, "2023-10-27 00:00")
  zones <- c("2023-10-27T23:00:00-05:00", "2023-10-28T06:00:00+02:00")
  expect_identical(network_at(zones)$times, "2023-10-28 04:00")
})

test_that("day and month are never guessed", {
  expect_refusal(network_at(c("01/01/2024", "01/02/2024")), "row 2 .*date_order")
  expect_identical(network_at("01/02/2024", date_order = "dmy")$times, "2024-02-01")
  expect_identical(network_at("01/02/2024", date_order = "mdy")$times, "2024-01-02")
  expect_identical(network_at(c("01/02/2024", "13/02/2024"))$times[1], "2024-02-01")
  expect_refusal(network_at(c("13/02/2024", "02/14/2024")), "Row 2 .*unreadable")
  expect_refusal(network_at(c("2023-02-28", "2023-02-30")), "Row 2 .*unreadable")
  expect_refusal(network_at(c("2023-02-28", "unknown")), "Row 2 .*unreadable")
  expect_refusal(network_at(c("1", "2", "n/a")), "Row 3 .*unreadable")
})

test_that("other times come in time order", {
  expect_identical(network_at(c("10", "9"))$times, c("9", "10"))
  expect_identical(network_at(c("wave 10", "wave 9"))$times, c("wave 9", "wave 10"))
  expect_identical(network_at(c("Mar", "Jan", "Feb"))$times, c("Jan", "Feb", "Mar"))
  expect_identical(network_at(c("Jan-23", "Dec-22"))$times, c("2022-12", "2023-01"))
  expect_message(network_at(c("before", "after")), "sorted as text")
  for (day in c(2932896, 1e15)) expect_refusal(network_at(.Date(c(0, day))), "Row 2 .*outside")
})

test_that("thinly covered periods at an end or a gap are partial", {
  days <- function(from, to) seq(as.Date(from), as.Date(to), "day")
  gaps <- function(time, by) with(list(net = network_at(time, by = by)), net$times[gap_times(net)])
  expect_identical(gaps(days("2023-01-20", "2023-06-20"), "month"), "2023-01")
  broken <- c(days("2023-01-01", "2023-03-04"), days("2023-05-10", "2023-08-31"))
  expect_identical(gaps(broken, "month"), c("2023-03", "2023-04"))
  expect_output(
    print(network_at(broken, by = "month")), "2023-03 \\(partial\\), 2023-04 \\(empty\\)"
  )
  thin <- c(days("2023-01-01", "2023-02-02"), days("2023-03-01", "2023-03-31"))
  expect_length(gaps(thin, "month"), 0)
  monthly <- seq(as.Date("2023-01-01"), by = "month", length.out = 7)
  expect_length(gaps(monthly, "month"), 0)
  expect_identical(gaps(monthly, "quarter"), "2023-Q3")
  expect_identical(gaps(0:26, 13), "26")
  office <- outer(3600 * 9:16, 86400 * c(4:8, 11:15), `+`)
  expect_identical(gaps(.POSIXct(c(office), "UTC"), "day"), c("1970-01-10", "1970-01-11"))
})

test_that("stray dates and ungrouped timestamps are pointed out", {
  days <- as.Date("2023-01-01") + 0:99
  expect_message(network_at(c(days, as.Date("1970-01-01")), by = "month"), "1970-01-01 \\(row 101")
  expect_silent(network_at(days, by = "month"))
  expect_message(network_at(.POSIXct(1:2000, "UTC")), "2,000 times")
})

test_that("FinDKG's last quarter is partial", {
  net <- as_multiplex(read_findkg(real_data("findkg")), by = "quarter")
  expect_identical(net$times[gap_times(net)], "2023-Q1")
})

test_that("clock times are right on the days when the clocks change", {
  seconds <- 1.3e9 + seq(0, 400 * 86400, by = 1777)
  for (zone in c("Europe/London", "Australia/Lord_Howe", "Pacific/Apia", "America/Sao_Paulo")) {
    times <- .POSIXct(seconds, zone)
    expect_identical(as_label(times), format(times, "%Y-%m-%d %H:%M:%S"))
  }
})

test_that("plain labels are sorted by their year, and a guessed order is pointed out", {
  sorted <- list(
    c("Week 52 2022", "Week 1 2023", "Week 10 2023"), c("H2 2022", "H1 2023"), c("9:00", "10:30"),
    c("2022-W52", "2023-W01"), c("2022/23", "2023/24"), c("t9", "t10"), c("id 999", "id 2000")
  )
  for (times in sorted) expect_identical(expect_silent(network_at(rev(times)))$times, times)
  guessed <- list(c("4Q22", "1Q23"), c("12/22", "1/23"), c("13/01/2023 10h30", "02/02/2023 11h00"))
  for (times in guessed) expect_message(network_at(times), "sorted as text")
})

test_that("times that name one zone are read as written", {
  net <- network_at(c("07/13/2023 10:00 CEST", "12/14/2022 9:00 PM CET"))
  expect_identical(net$times, c("2022-12-14 21:00", "2023-07-13 10:00"))
  expect_length(network_at(c("2023-01-05 10:00 GMT", "2023-07-05 10:00 BST"))$times, 2)
  expect_refusal(network_at(c("2023-01-05 10:00 EST", "2023-01-05 11:00 JST")), "Row 2")
})

test_that("a year of two digits is not far in the future", {
  expect_identical(network_at(c("15-03-65", "20-06-72"))$times, c("1965-03-15", "1972-06-20"))
  expect_identical(network_at(c("31/12/99", "13/01/00"))$times, c("1999-12-31", "2000-01-13"))
  expect_identical(network_at("23-10-27", date_order = "ymd")$times, "2023-10-27")
})

test_that("times that thin out are not strays", {
  expect_silent(network_at(c(seq(0, 10, 0.01), 11:60), by = 7))
})

test_that("any day, in any spelling, is read back", {
  withr::local_seed(1)
  withr::local_locale(c(LC_TIME = "C"))
  times <- sort(.POSIXct(60 * sample(3e7, 200), "UTC"))
  days <- c("%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%m/%d/%y", "%e %B %Y", "%a, %b %d, %Y", "%d%b%Y")
  for (form in outer(days, c(" %H:%M", "T%H:%M:%SZ", ", %I:%M %p", " %H:%M:%S +0530"), paste0)) {
    expect_equal(as_dates(format(times, form), "time", NULL), times, info = form)
  }
})

test_that("text that only resembles a date is not read as one", {
  for (text in c("Week 1 2023", "2023-W01", "2023 H1", "Marketing 2023", "t2023-10-27")) {
    expect_identical(suppressMessages(network_at(text))$times, text)
  }
  for (clock in c("25:00", "13:00 pm", "10:61", "10:30 sharp")) {
    expect_refusal(network_at(paste("2023-10-27", c("10:00", clock))), "Row 2 .*unreadable")
  }
  expect_refusal(network_at(c("2023-01-01", "9999-12-31")), "Row 2 .*outside")
})
