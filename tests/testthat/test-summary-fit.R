checks_of <- function(x, d = 2) tidy(summary(duase(x, d)))$check

test_that("a well-behaved fit has no findings", {
  set.seed(1)
  report <- summary(duase(shifted_series(numeric(8)), d = 2))
  expect_equal(nrow(report$findings), 0)
  expect_output(print(report), "No node, layer")
  expect_drawable(report)
  expect_refusal(summary(duase(diag(2), 1), digits = 2), "Unknown argument")
})

test_that("a heavy self-loop is traced to its node, and the remedy works", {
  set.seed(2)
  graphs <- array(stats::rpois(2500 * 3, 0.3), c(50, 50, 3))
  graphs[7, 7, 2] <- 100
  report <- summary(duase(graphs, d = 2))
  expect_equal(report$dimensions$node[1], "7")
  expect_setequal(report$findings$check, c("node", "loops", "volume", "tails"))
  expect_output(print(report), "loops\\s+=\\s+FALSE")

  parts <- svd(matrix(graphs, 50), 1, 1)
  loops <- sum(parts$u[, 1] * apply(graphs, 3, diag) * matrix(parts$v, 50))
  expect_equal(report$dimensions$loop_share[1], loops / parts$d[1])
  expect_length(checks_of(as_multiplex(graphs, loops = FALSE)), 0)
})

test_that("a dominant layer and a mirror of volume are found", {
  set.seed(3)
  draw <- function(mean) matrix(stats::rpois(900, mean), 30)
  expect_equal(checks_of(list(busy = list(draw(20)), quiet = list(draw(1))), d = 1), "layer")
  expect_equal(checks_of(lapply(c(1, 4, 2, 0, 8, 5, 3), draw), d = 1), "volume")
  expect_equal(checks_of(lapply(rep(1:3, 40), draw), d = 1), "volume")
})

test_that("logarithms are advised only where they exist and would change something", {
  set.seed(1)
  counts <- array(stats::rpois(3600, 0.5), c(30, 30, 2, 2))
  counts[1, 2:9, 1, ] <- 500
  remedies <- function(cells) tidy(summary(duase(cells, 2)))$remedy
  expect_match(remedies(counts), "log1p")
  for (cells in list(replace(counts, 5, -2), counts / 1000)) {
    expect_length(remedies(cells), 3)
    expect_no_match(remedies(cells), "log1p|laplacian")
  }
})

test_that("any kind of fit has a summary", {
  set.seed(4)
  slices <- random_slices(8, 2, 6, 0.5, stats::runif)
  fits <- list(
    duase(slices, 2, laplacian = TRUE), duase(slices, 2, unfolding = "long"),
    duase(slices, 2, unfolding = "wide"), duase(matrix(1, 5, 5), 3),
    duase(as_multiplex(slices[1:5, , , ], bipartite = TRUE), 2)
  )
  for (fit in fits) expect_output(print(summary(fit)), "dimension")
})
