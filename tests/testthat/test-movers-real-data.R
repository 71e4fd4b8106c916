# FinDKG and GDELT are with their changes, in test-change-real-data.R.

test_that("on raw ICEWS counts Libya moves in 2011, and the busiest country does not", {
  data <- new.env()
  load(real_data("icews", "icews.rda"), data)
  fit <- duase(as_multiplex(
    data$icews,
    from = "i", to = "j", time = "year", weight = c("verbCoop", "matlCoop", "verbConf", "matlConf")
  ))
  moved <- movers(fit, at = 2011)
  expect_true("Libyan Arab Jamahiriya" %in% utils::head(named_nodes(moved), 5))
  expect_false("United States" %in% c(moved$node[1], named_nodes(moved)))
})

test_that("at the United Nations, Cuba moves around 1960 and Eastern Europe in 1990", {
  data <- new.env()
  for (file in list.files(real_data("unvotes"), "[.]rda$", full.names = TRUE)) load(file, data)
  votes <- data$un_votes
  votes$year <- 1945 + data$un_roll_calls$session[match(votes$rcid, data$un_roll_calls$rcid)]
  fit <- suppressMessages(duase(project_two_mode(votes, "country", "rcid", "vote", time = "year")))
  eastern <- c("Albania", "Bulgaria", "Czechoslovakia", "Hungary", "Poland", "Romania")
  expect_true(all(named_nodes(movers(fit, 1990))[1:3] %in% eastern))
  expect_true("Cuba" %in% utils::head(named_nodes(movers(fit, 1961:1963, 1956:1958)), 3))
  changes <- node_changes(fit, nodes = c("Cuba", "Romania"))
  expect_setequal(named_nodes(changes), c("Cuba", "Romania"))
  expect_true(changes$time[changes$node == "Cuba"] %in% 1959:1961)
  expect_true(changes$time[changes$node == "Romania"] %in% 1989:1990)
})
