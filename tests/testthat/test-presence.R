staff_events <- data.frame(
  from = c("a", "a", "b", "c", "a"), to = c("b", "b", "c", "d", "d"),
  layer = c("x", "y", "x", "x", "y"),
  time = as.Date(c("2020-01-20", "2020-02-03", "2020-03-09", "2020-05-01", "2020-06-30"))
)
staff_stays <- data.frame(
  node = c("a", "a", "b", "d"), start = as.Date(c(NA, "2020-06-30", "2019-01-01", "2020-04-30")),
  end = as.Date(c("2020-02-03", NA, "2020-03-31", NA))
)
staff <- function(present = staff_stays, ...) {
  as_multiplex(staff_events, by = "month", directed = TRUE, present = present, ...)
}

test_that("a node is present in every period that one of its rows touches", {
  expected <- c(a = "110001", b = "111000", c = "111111", d = "000111")
  expect_identical(presence_text(staff()), expected)
  expect_identical(is_present(staff(), "to", c(4, 1), c(6, 1)), rbind(c(TRUE, FALSE), TRUE))
  expect_identical(as_multiplex(staff(NULL), present = staff_stays), staff())
  expect_output(print(staff()), "Present: 2 to 3 nodes at a time")
  by_label <- function(start, end) {
    presence_text(staff(data.frame(node = "b", start = start, end = end)))[["b"]]
  }
  expect_identical(by_label("2020-01", "2020-04"), "111100")
  expect_identical(by_label(2020, "2020-Q1"), "111000")
  expect_identical(by_label(-Inf, as.POSIXct("2020-04-01", "UTC")), "111100")
})

test_that("bounds may fall between numbered times, or name plain labels", {
  stay <- function(time, start, end, ...) {
    events <- data.frame(from = "a", to = "b", time = time)
    present <- data.frame(node = "c", start = start, end = end)
    network <- as_multiplex(events, ..., directed = TRUE, nodes = letters[1:3], present = present)
    presence_text(network)[["c"]]
  }
  expect_identical(stay(c(1, 2, 5, 9), 2, 8), "0110")
  expect_identical(stay(c(0, 35), 19, 20, by = 10), "0110")
  expect_identical(stay(c(0, 0.45), 0.3, 0.3, by = 0.1), "00010")
  expect_identical(stay(2001:2004, as.Date("2002-12-31"), as.Date("2003-01-01")), "0110")
  expect_identical(stay(factor(c("low", "mid", "high"), c("low", "mid", "high")), "mid", NA), "011")
  expect_identical(stay(1:3, 7, 9), "000")
})

test_that("\"active\" follows the edges, and \"all\" leaves no trace", {
  expect_identical(
    presence_text(staff("active")), c(a = "110001", b = "111000", c = "001010", d = "000011")
  )
  two_sided <- staff("active", bipartite = TRUE)
  expect_identical(presence_text(two_sided), c(a = "110001", b = "001000", c = "000010"))
  expect_identical(presence_text(t(two_sided)), c(b = "110000", c = "001000", d = "000011"))
  expect_identical(as_multiplex(staff(), present = "all"), staff(NULL))
  expect_identical(staff(data.frame(node = "a", start = 2020, end = 2020)), staff(NULL))
  expect_null(is_present(staff(NULL), "from"))
})

test_that("runs agree with the matrix that they stand for", {
  withr::local_seed(1)
  for (run in 1:50) {
    stays <- matrix(sample(9, 3 * sample(0:12, 1), TRUE), ncol = 3)
    expected <- matrix(FALSE, 9, 9)
    for (row in which(stays[, 2] <= stays[, 3])) {
      expected[stays[row, 1], stays[row, 2]:stays[row, 3]] <- TRUE
    }
    runs <- new_runs(stays[, 1], stays[, 2], stays[, 3])
    expect_identical(runs_as_matrix(runs, 1:9, 1:9), expected)
    expect_length(runs$node, sum(expected & !cbind(FALSE, expected[, -9])))
    expect_equal(sum_over_present(runs, 9, 1:9), colSums(expected * 1:9))
    kept <- sort(sample(9, 4))
    expect_identical(runs_as_matrix(keep_run_times(runs, kept), 1:9, 1:4), expected[, kept])
  }
})

test_that("presence follows a network through every change", {
  network <- staff()
  whole <- presence_text(network)
  part <- subset(network, nodes = c("d", "a"), times = c("2020-01", "2020-03", "2020-06"))
  expect_identical(presence_text(part), c(d = "001", a = "101"))
  expect_identical(presence_text(merge_layers(network, "all")), whole)
  expect_identical(presence_text(t(network), "to"), whole)
  expect_identical(presence_text(as_multiplex(network, directed = FALSE)), whole)
  expect_identical(presence_text(most_active(network, 2)), whole[1:2])
  expect_identical(
    presence_text(as_multiplex(network, nodes = c("e", names(whole)))), c(e = "111111", whole)
  )
  quarters <- c(a = "11", b = "10", c = "11", d = "01")
  expect_identical(presence_text(as_multiplex(network, by = "quarter")), quarters)

  table <- as.data.frame(network)
  expect_identical(as_multiplex(table), network)
  expect_identical(presence_text(as_multiplex(table, by = "quarter")), quarters)
  expect_identical(presence_text(as_multiplex(table[table$layer == "x", ])), whole)
  levels(table$time) <- letters[1:6]
  expect_refusal(as_multiplex(table), "Say who was present")
})

test_that("a wrong `present` is refused by name", {
  stay <- function(node, start, end) staff(data.frame(node = node, start = start, end = end))
  expect_refusal(stay("d", "2020-06", NA), "from \"c\" to \"d\" .* \"2020-05\".* has \"d\" absent")
  expect_refusal(stay("a", "2020-02", NA), "has \"a\" absent")
  expect_refusal(stay(c("a", "b"), 2020, 2020:2019), "Row 2 of `present` ends before")
  expect_refusal(stay("z", 2020, 2020), "names \"z\"")
  expect_message(stay(c("a", "z"), 2020, 2020), "names \"z\"")
  expect_refusal(stay(NA, 2020, 2020), "no node")
  expect_refusal(stay("a", "soon", NA), "present\\$start")
  expect_refusal(staff("some"), "`present` must be")
  expect_refusal(staff(staff_stays[1:2]), "`present` must be")
  for (edit in list(0L, 99L, NA_integer_, 1.5)) {
    network <- staff()
    network$presence$from$last[1] <- edit
    expect_refusal(duase(network, 1), "was edited")
    expect_refusal(print(network), "was edited")
  }
})

test_that("merged nodes add their edges and their presence", {
  people <- data.frame(node = letters[1:4], age = 1:4)
  merged <- merge_nodes(staff(nodes = people), c(b = "d"))
  expect_identical(presence_text(merged), c(a = "110001", d = "111111", c = "111111"))
  expect_identical(merged$node_data, data.frame(node = c("a", "c", "d"), age = c(1L, 3L, 4L)))
  renamed <- transform(staff_events, from = sub("b", "d", from), to = sub("b", "d", to))
  expect_identical(
    merged$edges, as_multiplex(renamed, by = "month", nodes = c("a", "d", "c"))$edges
  )
  ties <- data.frame(from = c("a", "a", "b"), to = c("b", "c", "c"), weight = c(1, 2, 4))
  joined <- function(...) {
    network <- as_multiplex(ties, directed = FALSE, ...)
    unname(as.matrix(snapshot(merge_nodes(network, list(ab = c("a", "b"))))))
  }
  expect_identical(joined(), rbind(c(1, 6), c(6, 0)))
  expect_identical(joined(loops = FALSE), rbind(c(0, 6), c(6, 0)))
  expect_refusal(merge_nodes(staff(), c(z = "a")), "no node")
  expect_refusal(merge_nodes(staff(), list(x = "a", y = "a")), "more than one node")
})

test_that("new events lose their loops if the fitted ones did", {
  withr::local_seed(1)
  events <- data.frame(from = sample(8, 300, TRUE), to = sample(8, 300, TRUE), time = 1:3)
  for (loops in c(TRUE, FALSE)) {
    fit <- duase(subset(as_multiplex(events, loops = loops), times = 2:3), 2)
    expect_equal(embed_new(fit, events[events$time == 3, ])$right, positions(fit, at = 3))
  }
})

test_that("a busy log falls in the periods of its own clock", {
  withr::local_seed(1)
  for (zone in c("Asia/Kathmandu", "America/St_Johns", "Africa/Monrovia")) {
    for (start in c("1971-03-10", "2009-03-05")) {
      time <- as.POSIXct(start, zone) + stats::runif(5000, 0, 6 * 86400)
      # A zone that is off the whole minute is read to the minute.
      time <- time[as.POSIXlt(time)$min > 0]
      network <- network_at(time, by = "day")
      expect_equal(summary(network)$times$weight, as.vector(table(format(time, "%F"))))
    }
  }
})
