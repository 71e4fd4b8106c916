spells <- function(onset, terminus, by, ...) {
  table <- data.frame(from = "a", to = letters[1 + seq_along(onset)], onset, terminus, ...)
  as_multiplex(table, time = c("onset", "terminus"), by = by, directed = TRUE)
}

test_that("a spell weighs the share of each period that it covers", {
  network <- spells(c(5, 0), c(25, 30), 10, weight = c(2, 1))
  expect_identical(network$times, c("0", "10", "20"))
  expect_setequal(
    edge_text(network),
    c("a b 1 0 1", "a b 1 10 2", "a b 1 20 1", "a c 1 0 1", "a c 1 10 1", "a c 1 20 1")
  )
  for (form in list(identity, as.Date, factor)) {
    network <- spells(form("2023-01-17"), form("2023-03-01"), "month")
    expect_equal(as.data.frame(network)$weight, c(15 / 31, 1))
  }
  expect_true(is_binary(spells(0.3, 0.9, 0.1)))
  expect_length(spells(0.3, 0.9, 0.1)$times, 6)
})

test_that("random spells agree with a count of the moments that they cover", {
  withr::local_seed(1)
  for (run in 1:10) {
    onset <- sample(-20:40, 12)
    terminus <- onset + sample(30, 12)
    edges <- as.data.frame(spells(onset, terminus, 7))
    expected <- unlist(Map(letters[2:13], onset, terminus, f = function(to, first, last) {
      counts <- table(7 * (first:(last - 1) %/% 7))
      paste(to, names(counts), counts)
    }))
    expect_setequal(paste(edges$to, edges$time, round(7 * edges$weight, 9)), expected)
  }
})

test_that("open and momentary spells are kept", {
  expect_setequal(
    edge_text(spells(c(-Inf, 15, 12, 0), c(10, NA, 12, 20), 10)),
    c("a b 1 0 1", "a c 1 10 0.5", "a d 1 10 1", "a e 1 0 1", "a e 1 10 1")
  )
  day <- as.Date("2023-01-31")
  expect_equal(as.data.frame(spells(day, day, "month"))$weight, 1 / 31)
  expect_equal(as.data.frame(spells(day, NA, "month"))$weight, 1 / 31)
})

test_that("faulty spells are refused by row", {
  expect_refusal(spells(c(1, 5), c(2, 4), 1), "row 2 ends before")
  expect_refusal(spells(c(1, NA), c(2, 4), 1), "Row 2 has no time")
  expect_refusal(spells(c("2023-01-01", "2023-01-02"), c("2023-02-01", "soon"), "day"), "Row 2")
  expect_refusal(spells(1, 2, NULL), "need `by`")
  expect_refusal(spells(0, 1e9, 1), "limit")
  withr::local_options(duase.memory_limit = 1e4)
  expect_refusal(spells(0, 1e4, 1), "memory")
})
