source(system.file("bench", "change-designs.R", package = "duase"), local = TRUE)
source(system.file("bench", "scoreboard-designs.R", package = "duase"), local = TRUE)
source(system.file("bench", "movers-designs.R", package = "duase"), local = TRUE)

# The share of consecutive seeds at which `outcome` is TRUE.
share_of_seeds <- function(runs, outcome) {
  outcome <- rlang::enquo(outcome)
  mean(vapply(seq_len(runs), function(seed) withr::with_seed(seed, rlang::eval_tidy(outcome)), NA))
}

# A fit whose positions over time are exactly the given nodes x d x times array.
fit_with_positions <- function(positions) {
  size <- dim(positions)
  fit <- duase(array(1, size[c(1, 1, 3)]), d = 1)
  fit$right <- positions
  fit$left <- array(1, c(size[1:2], 1))
  fit$values <- rep(1, size[2])
  fit
}

# The expected adjacency matrices of a block model, with `each` nodes in every group.
noise_free <- function(blocks, each = 3) {
  groups <- rep(seq_len(nrow(blocks)), each = each)
  blocks[groups, groups, , , drop = FALSE]
}

# f(difference) for every two slices, in the order of a `dist`.
pairwise_by_hand <- function(positions, f) {
  pairs <- utils::combn(dim(positions)[3], 2)
  apply(pairs, 2, function(pair) {
    f(matrix(positions[, , pair[1]] - positions[, , pair[2]], nrow(positions)))
  })
}

expect_equal_up_to_sign <- function(actual, expected, within) {
  testthat::expect_lte(min(max(abs(actual - expected)), max(abs(actual + expected))), within)
}

expect_drawable <- function(result, ...) {
  testthat::expect_silent(ggplot2::ggplot_build(autoplot(result, ...)))
}
