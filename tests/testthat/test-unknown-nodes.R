trade <- data.frame(
  from = c("FR", "NA", "DE", "FR"), to = c("DE", "FR", "-9", "IT"), time = c(1, 2, 3, 1),
  weight = 1:4
)

test_that("rows with an unknown node are dropped and counted", {
  expect_message(network <- as_multiplex(trade, missing = c("NA", -9)), "2 rows of 4")
  expect_identical(network, as_multiplex(trade[c(1, 4), ]))
  factors <- transform(trade, from = factor(from), to = factor(to))
  expect_identical(suppressMessages(as_multiplex(factors, missing = c("NA", -9))), network)
  trade$from[2:3] <- c(NA, "")
  expect_identical(suppressMessages(as_multiplex(trade, missing = NA)), network)
  expect_refusal(as_multiplex(trade[1, ], missing = "FR"), "Every row")
  expect_refusal(as_multiplex(trade, missing = list("FR")), "`missing` must be")
})

test_that("errors name the table's own rows after some are dropped", {
  trade$weight[c(2, 4)] <- NA
  expect_refusal(suppressMessages(as_multiplex(trade, missing = "NA")), "Row 4 has no weight")
})

test_that("labels that usually mean unknown are kept, with one note", {
  notes <- capture_messages(network <- as_multiplex(trade))
  expect_length(notes, 1)
  expect_match(notes, "missing = c(\"NA\", \"-9\")", fixed = TRUE)
  expect_length(network$senders, 5)
  expect_silent(as_multiplex(trade, missing = character()))
  expect_message(as_multiplex(data.frame(from = c(1, -9), to = 2:1)), "missing = ")
  expect_silent(as_multiplex(data.frame(from = c(-8, -9), to = c(-9, -8))))
})

test_that("labelled columns give their labels, and their missing codes are missing", {
  skip_if_not_installed("haven")
  survey <- data.frame(from = 1:3, to = c(2, 3, 1))
  survey$layer <- haven::labelled(c(2, 1, 2), c(kin = 1, friend = 2, refused = 9))
  survey$weight <- haven::labelled_spss(c(5, 6, 7), c(refused = 999), na_values = 999)
  expect_identical(edge_text(survey), c("2 3 kin 1 6", "1 2 friend 1 5", "3 1 friend 1 7"))
  survey$weight[2] <- 999
  expect_refusal(as_multiplex(survey), "Row 2 has no weight")
  survey$layer <- haven::labelled_spss(c(2, 1, 9), c(kin = 1, refused = 9), na_range = c(8, 9))
  expect_refusal(as_multiplex(survey[1:3]), "Row 3 has no layer")
})
