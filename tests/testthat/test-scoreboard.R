# A quick part of inst/bench/scoreboard.R, on consecutive seeds.

test_that("series that only persist, grow, drift or have weekends seldom show a change", {
  designs <- quiet_designs[!grepl("Q10|1M|hours", names(quiet_designs))]
  alarms <- vapply(designs, function(draw) {
    type <- c(attr(draw, "type"), "level")[1]
    3 * share_of_seeds(3, nrow(change_points(duase(draw()), type = type)) > 0)
  }, 0)
  expect_lte(max(alarms), 1)
  expect_lte(sum(alarms), 3)
})

test_that("planted changes are found, named and dated", {
  designs <- changing_designs[!grepl("S7|Q2 0.9", names(changing_designs))]
  outcomes <- do.call(rbind, lapply(designs, function(design) {
    t(vapply(1:2, function(seed) {
      judge_changes(change_points(duase(withr::with_seed(seed, design$draw()))), design)
    }, numeric(5)))
  }))
  expect_gte(mean(outcomes[, "right"]), 0.9)
  expect_lte(mean(outcomes[, "false"]), 0.1)
  expect_gte(sum(outcomes[, "covered"]) / sum(outcomes[, "checked"]), 0.9)
})

test_that("shifts and events in one series are told apart", {
  set.seed(1)
  design <- changing_designs$S7
  expect_equal(judge_changes(change_points(duase(design$draw(), 4)), design)[["right"]], 1)
})
