random_votes <- function(share) {
  votes <- expand.grid(member = 1:12, bill = 1:30)
  votes$year <- 2000 + votes$bill %% 3
  votes$vote <- sample(c("yes", "no", "abstain"), nrow(votes), TRUE)
  votes[stats::runif(nrow(votes)) < share & votes$member > 2003 - 1 - votes$year, ]
}

test_that("pairs count their shared items, or the share on which they agree", {
  withr::local_seed(1)
  for (share in c(0.1, 0.15, 0.5, 0.9)) {
    votes <- random_votes(share)
    shared <- project_two_mode(rbind(votes, votes[1:3, ]), "member", "bill", time = "year")
    agreed <- project_two_mode(votes, "member", "bill", "vote", time = "year")
    for (year in 2000:2002) {
      own <- votes[votes$year == year, ]
      choices <- tapply(own$vote, list(factor(own$member, shared$senders), own$bill), identity)
      common <- tcrossprod(!is.na(choices))
      same <- apply(choices, 1, function(mine) colSums(t(choices) == mine, na.rm = TRUE))
      present <- diag(common) > 0
      expect_equal(as.matrix(snapshot(shared, time = year)), common - diag(diag(common)))
      expect_equal(is_present(agreed, "to", times = year - 1999)[, 1], unname(present))

      expected <- (same / common)[present, present]
      others <- replace(expected, diag(sum(present)) == 1, NA)
      usual <- rowMeans(others, na.rm = TRUE)
      usual[is.na(usual)] <- mean(others, na.rm = TRUE)
      is_dense <- mean(!is.na(others[upper.tri(others)])) > 0.5
      filled <- if (is_dense) outer(usual, usual, "+")[is.na(expected)] / 2 else 0
      expected[is.na(expected)] <- filled
      expect_equal(as.matrix(snapshot(agreed, time = year))[present, present], expected)
    }
  }
})

test_that("dates are grouped, and a missing choice is no part taken", {
  votes <- data.frame(
    who = c("a", "b", "a", "b"), bill = c(1, 1, 2, 2), vote = c("yes", "yes", "no", NA),
    time = as.Date(c("2020-01-05", "2020-01-05", "2020-03-01", "2020-03-01"))
  )
  network <- project_two_mode(votes, "who", "bill", "vote", by = "month")
  expect_identical(presence_text(network), c(a = "101", b = "100"))
  expect_refusal(as_multiplex(network, by = "year"), "would add up")
  expect_identical(snapshot(project_two_mode(votes, "who", "bill", time = NULL))["a", "b"], 2)
})

test_that("a table that cannot be projected is refused", {
  votes <- data.frame(who = "a", bill = 1, vote = c("yes", "no"), time = 1)
  expect_refusal(project_two_mode(votes, "who", "bill", "vote"), "more than one choice")
  expect_refusal(project_two_mode(votes, "name", "bill"), "`actor = `")
  expect_refusal(project_two_mode(votes, "who", "who"), "different columns")
  expect_refusal(project_two_mode(as.matrix(votes), "who", "bill"), "data frame")
  withr::local_options(duase.memory_limit = 2^30)
  crowd <- data.frame(who = 1:50000, bill = 1, time = 1)
  expect_refusal(project_two_mode(crowd, "who", "bill"), "of memory")
})

test_that("the mirror of the UN's votes does not measure its membership", {
  votes <- un_votes()
  network <- project_two_mode(votes, "country", "rcid", "vote", time = "year")
  expect_identical(dim(network), c(200L, 200L, 1L, 74L))
  unanimous <- project_two_mode(transform(votes, vote = "yes"), "country", "rcid", "vote", "year")
  for (d in list(NULL, 1, 5)) {
    expect_lt(diff(range(iso_mirror(duase(unanimous, d))$curve)), 1e-3)
  }
  expect_identical(nrow(change_points(duase(unanimous))), 0L)
  zeros <- iso_mirror(duase(as_multiplex(unanimous, present = "all"), 5))$curve
  expect_gt(abs(stats::cor(zeros, colSums(is_present(unanimous, "to")))), 0.95)
})

test_that("the default fit of the UN's votes moves as the pairs present in both years do", {
  network <- project_two_mode(un_votes(), "country", "rcid", "vote", time = "year")
  present <- is_present(network, "to")
  years <- setdiff(2:74, match(c("1964", "1965"), network$times))
  by_hand <- vapply(years, function(year) {
    both <- present[, year] & present[, year - 1]
    pair <- lapply(network$times[year - 0:1], function(time) snapshot(network, time = time))
    sqrt(mean(as.matrix(pair[[1]] - pair[[2]])[both, both]^2))
  }, 0)
  steps <- function(fit) {
    as.matrix(slice_distances(fit, norm = "frobenius"))[cbind(years, years - 1)]
  }
  expect_gt(stats::cor(steps(duase(network)), by_hand), 0.85)
  expect_lt(stats::cor(steps(duase(as_multiplex(network, present = "all"))), by_hand), 0.5)
})
