# The passes over the edges that prepare a network for its movers and groups, against dense arrays.
random_cells <- function(n, layers, times, share) {
  count <- n * n * layers * times
  weights <- sample(c(-1, 1, 1), count, TRUE) * stats::rlnorm(count, sdlog = 2)
  array(weights * (stats::runif(count) < share), c(n, n, layers, times))
}

cells_of <- function(network) {
  size <- dim(network)
  unname(aperm(array(as.matrix(unfold(network)), size[c(1, 3, 2, 4)]), c(1, 3, 2, 4)))
}

test_that("each cell is evened out by its own mean, however the senders are shared out", {
  for (n in c(5, 150)) {
    withr::local_seed(n)
    cells <- random_cells(n, 2, 4, 0.6)
    sizes <- abs(cells) / stats::median(abs(cells[cells != 0]))
    means <- c(rowMeans(sizes, dims = 3))
    volumes <- apply(sizes, 4, sum)
    heavy <- heavy_cell_ratio * (1 + c(outer(means, volumes / mean(volumes))))
    sizes <- ifelse(sizes > heavy, heavy * (1 + log(sizes / heavy)), sizes)
    expect_equal(cells_of(even_out_cells(as_multiplex(cells))), sign(cells) * sizes / (1 + means))
  }
})

test_that("ranked sizes are those of a full sort, with ties and repeated ranks", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    network <- as_multiplex(round(random_cells(6, 1, 3, 0.7)))
    sizes <- sort(abs(network$edges$weight))
    ranks <- c(length(sizes), 1, 2, 2, sample.int(length(sizes), 4))
    expect_identical(ranked_sizes(network, ranks), sizes[ranks])
  }
})

test_that("an empty diagonal is filled with each node's mean cell in each slice", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    cells <- 1 * (random_cells(9, 2, 3, 0.3) != 0) * c(1 - diag(9))
    cells[9, 9, 1, 2] <- 5
    expected <- apply(cells, 3:4, function(slice) {
      diag(slice) <- 0
      slice + diag((rowSums(slice) + colSums(slice)) / 2 / 8)
    })
    expect_equal(c(cells_of(check_network(fill_diagonal(as_multiplex(cells))))), c(expected))
  }
})

test_that("a slice's points are the mean directions of its nodes' partners", {
  withr::local_seed(1)
  cells <- random_cells(70, 2, 3, 0.02)
  fit <- duase(cells, 3)
  partners <- stack_positions(fit$left) %*% diag(sqrt(fit$values))
  lengths <- sqrt(rowSums(partners^2))
  partners <- partners / pmax(lengths, origin_level * max(lengths))
  slices <- read_slices(fit$network, fit, "time", degree_correct = TRUE)
  for (time in 1:3) {
    edges <- rbind(cells[, , 1, time], cells[, , 2, time])
    active <- which(colSums(edges != 0) > 0)
    edges <- edges[, active]
    expect_identical(slices[[time]]$nodes, active)
    expect_equal(slices[[time]]$points, crossprod(edges, partners) / colSums(abs(edges)))
    expect_equal(slices[[time]]$weights, colSums(abs(edges))^2 / colSums(edges^2))
  }
})
