test_that("the long and wide unfoldings match their dense matrices", {
  slices <- withr::with_seed(1, random_slices(30, 2, 3, 0.1))
  wide <- matrix(slices, 30)
  long <- t(matrix(aperm(slices, c(2, 1, 3, 4)), 30))
  expect_svd_of(duase(slices, 4, unfolding = "wide"), wide)
  fit <- duase(slices, 4, unfolding = "long")
  expect_svd_of(fit, long)
  expect_equal(dimnames(fit$left)[[3]][1:3], c("1: 1", "2: 1", "1: 2"))
})

test_that("the regularised Laplacian matches its formula", {
  withr::local_seed(2)
  for (density in c(0.01, 0.5)) {
    slices <- random_slices(50, 2, 3, density, stats::rexp)
    dense <- dense_unfolding(slices)
    regularised <- function(sums) sums + mean(sums)
    laplacian <- dense / sqrt(outer(regularised(rowSums(dense)), regularised(colSums(dense))))
    expect_svd_of(duase(slices, 5, laplacian = TRUE), laplacian)
  }
  expect_refusal(duase(-slices, 2, laplacian = TRUE), "negative")
})

test_that("the diagonal is augmented slice by slice, on top of any loops", {
  slices <- withr::with_seed(3, random_slices(25, 2, 2, 0.15, stats::rexp))
  augmented <- apply(slices, 3:4, function(graph) {
    graph + diag((rowSums(graph) + colSums(graph) - 2 * diag(graph)) / (2 * 24))
  })
  expect_svd_of(duase(slices, 4, augment = TRUE), dense_unfolding(array(augmented, dim(slices))))
})

test_that("ase() matches igraph, given the same diagonal", {
  skip_if_not_installed("igraph")
  network <- withr::with_seed(4, sample_dmpsbm(120, 0.05 + diag(c(0.5, 0.3)), directed = FALSE))
  adjacency <- as.matrix(snapshot(network))
  graph <- igraph::graph_from_adjacency_matrix(adjacency, "undirected")
  for (augment in c(FALSE, TRUE)) {
    theirs <- igraph::embed_adjacency_matrix(graph, 2, cvec = augment * rowSums(adjacency) / 119)
    fit <- ase(network, 2, augment = augment)
    expect_equal(fit$values, theirs$D)
    expect_equal(abs(stack_positions(fit$left)), abs(theirs$X), tolerance = 1e-6)
  }
})

test_that("a bipartite network has positions for each side", {
  counts <- withr::with_seed(5, matrix(stats::rpois(40 * 7, 1), 40))
  events <- data.frame(from = c(row(counts)), to = letters[col(counts)], weight = c(counts))
  network <- as_multiplex(events, bipartite = TRUE)
  expect_svd_of(duase(network, 7), counts)
  expect_refusal(duase(network, 2, augment = TRUE), "bipartite")
  expect_refusal(omnibus(network, 2), "same nodes")
  expect_equal(svd(multiple_ase(network, 2)$scores[, , 1])$d, svd(counts)$d[1:2])
})

test_that("an embedding larger than memory is refused before it is tried", {
  withr::local_options(duase.memory_limit = 1e6)
  expect_refusal(duase(cycle_graph(5000), d = 50), "50 dimensions needs about")
})

test_that("omnibus() matches the dense omnibus matrix", {
  withr::local_seed(6)
  for (prepare in list(identity, symmetrised)) {
    slices <- prepare(random_slices(30, 1, 4, 0.05))
    blocks <- array(0, c(30, 30, 4, 4))
    for (a in 1:4) blocks[, , a, ] <- (c(slices[, , 1, a]) + slices[, , 1, ]) / 2
    expect_svd_of(omnibus(slices, 6), dense_unfolding(blocks))
  }
})

test_that("multiple_ase() matches its dense definition", {
  withr::local_seed(7)
  for (directed in c(TRUE, FALSE)) {
    slices <- random_slices(40, 1, 4, 0.4)
    slices[, , , 3] <- 0
    if (!directed) slices <- symmetrised(slices)
    subspace <- function(side) {
      own <- lapply(c(1, 2, 4), function(time) svd(slices[, , 1, time])[[side]][, 1:3])
      tcrossprod(svd(do.call(cbind, own))$u[, 1:3])
    }
    fit <- multiple_ase(as_multiplex(slices, directed = directed), 3)
    for (time in 1:4) {
      expect_equal(
        tcrossprod(fit$left[, , 1], fit$right[, , time]),
        subspace("u") %*% slices[, , 1, time] %*% subspace("v"),
        tolerance = 1e-5, ignore_attr = TRUE
      )
    }
  }
})

test_that("the dimensions that a rough survey keeps are exact, repeated ones included", {
  withr::local_seed(8)
  block <- function(n) {
    matrix(stats::rpois(n^2, 0.6 + kronecker(diag(2), matrix(2, n / 2, n / 2))), n)
  }
  one <- block(400)
  narrow <- matrix(stats::rpois(24 * 8000, 1 + outer(1:24 %% 2, 1:8000 %% 3)), 24)
  for (dense in list(one, one + t(one), kronecker(diag(5), block(180)), narrow)) {
    network <- as_multiplex(dense)
    expect_gt(survey_settings(network, embedding_settings(), 21, TRUE)$slack, 0)
    expect_svd_of(duase(network), dense)
  }
})

test_that("a large network with absent nodes gets its true dimension and its hidden cells", {
  withr::local_seed(9)
  for (d in c(1, 2, 3, 5)) {
    own <- 0.2 + diag(d)[rep_len(seq_len(d), 150), , drop = FALSE]
    means <- product_cells(array(own, c(150, d, 1)), array(own, c(150, d, 12)))
    cells <- means + stats::rnorm(length(means), sd = 0.02)
    network <- masked_network(cells, sample(c(1, 1, 4, 8), 150, TRUE))
    expect_gt(survey_settings(network, embedding_settings(), 21, TRUE)$slack, 0)
    fit <- duase(network, threads = 2)
    expect_length(fit$values, d)
    errors <- tcrossprod(fit$left[, , 1], fit$right[, , 1]) - means[, , 1, 1]
    expect_lt(max(abs(errors), na.rm = TRUE), 0.03)
    expect_identical(duase(network, threads = 1), fit)
  }
})
