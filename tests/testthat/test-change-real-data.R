# The dimension that duase() chooses, and the ends of the range that a user might.
dimensions_to_try <- list(NULL, 4, 20)

test_that("FinDKG changes with the pandemic and with the invasion of Ukraine", {
  network <- as_multiplex(read_findkg(real_data("findkg")), by = "quarter")
  for (d in dimensions_to_try) {
    fit <- suppressMessages(duase(network, d))
    times <- change_points(fit)$time
    expect_lte(length(times), 5)
    expect_true("2022-Q1" %in% times)
    expect_true("2020-Q1" %in% times)
    expect_false("2023-Q1" %in% times)
    expect_true(all(c("Ukraine", "Russia") %in% movers(fit, at = "2022-Q1")$node[1:5]))
  }
  times <- change_points(duase(as_multiplex(network, transform = "log1p")))$time
  expect_lte(length(times), 5)
  expect_true(all(c("2020-Q1", "2022-Q1") %in% times))
})

test_that("GDELT changes with the pandemic and two wars", {
  network <- as_multiplex(utils::read.csv(real_data("gdelt", "monthly.csv.gz")), directed = FALSE)
  for (d in dimensions_to_try) {
    fit <- suppressMessages(duase(network, d))
    times <- change_points(fit)$time
    expect_lte(length(times), 8)
    expect_true(any(c("2020-03", "2020-04") %in% times))
    expect_true(all(c("2022-02", "2023-10") %in% times))
    expect_setequal(movers(fit, at = "2023-10")$node[1:2], c("PSE", "ISR"))
  }
})

test_that("ICEWS counts are heavy-tailed, and once they are tamed Libya moves in 2011", {
  data <- new.env()
  load(real_data("icews", "icews.rda"), data)
  network <- as_multiplex(
    data$icews,
    from = "i", to = "j", time = "year", weight = c("verbCoop", "matlCoop", "verbConf", "matlConf")
  )
  expect_true(all(c("tails", "volume") %in% summary(duase(network, 4))$findings$check))
  for (d in dimensions_to_try) {
    fit <- suppressMessages(duase(as_multiplex(network, transform = "log1p"), d))
    expect_true("Libyan Arab Jamahiriya" %in% movers(fit, at = 2011)$node[1:3])
    if (is.null(d)) expect_equal(setdiff(change_points(fit)$time, "2011"), character())
  }
})

test_that("the strongest change in US flights is the pandemic", {
  changes <- change_points(duase(us_flights()))
  expect_true(changes$time[which.max(changes$score)] %in% c("2020-03", "2020-04"))
})

test_that("daily ICEWS has a week, which is not a change", {
  changes <- change_points(duase(read_findkg(real_data("icews14"))))
  expect_output(print(changes), "a season of 7 ")
  # At most two changes on any one day of the week.
  expect_lte(max(tabulate(as.numeric(changes$time) %% 7 + 1, 7)), 2)
})

test_that("lunch is what is unusual in a school's day", {
  contacts <- utils::read.delim(real_data("lyon", "primaryschool.csv"), header = FALSE)
  contacts <- data.frame(from = contacts$V2, to = contacts$V3, time = contacts$V1 %/% 3600)
  fit <- duase(as_multiplex(contacts, directed = FALSE, transform = "log1p"))
  expect_setequal(anomalies(fit)$time[1:4], c("12", "13", "36", "37"))
})
