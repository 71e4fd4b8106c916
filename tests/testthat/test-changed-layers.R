test_that("each layer's distance is the norm of its term in the change", {
  set.seed(1)
  slices <- random_slices(10, 3, 4, 0.5)
  fit <- duase(slices, d = 3)
  change <- (slices[, , , 3] + slices[, , , 4]) / 2 - slices[, , , 1]
  inverse <- diag(1 / fit$values)
  terms <- lapply(1:3, function(k) crossprod(change[, , k], fit$left[, , k]) %*% inverse)
  moves <- (fit$right[, , 3] + fit$right[, , 4]) / 2 - fit$right[, , 1]
  expect_equal(Reduce(`+`, terms), moves, ignore_attr = TRUE, tolerance = 1e-6)

  layers <- changed_layers(fit, at = 3:4, before = 1)
  squares <- vapply(terms, function(term) sum(term^2), 0)[as.integer(layers$layer)]
  expect_equal(layers$distance, sqrt(squares / 10))
  expect_equal(layers$share, squares / sum(squares))
  expect_equal(sum(layers$baseline), 1)
  expect_output(print(layers), "3, 4 against 1")
  expect_drawable(layers)
})

test_that("a change in one layer is told from a change in all, even with d = 1", {
  graph <- 1 - diag(6)
  layer <- function(growth) list(graph, growth * graph)
  one <- duase(list(a = layer(1), b = layer(2), c = layer(1)), d = 1)
  expect_equal(changed_layers(one, at = 2)$layer[1], "b")
  expect_equal(changed_layers(one, at = 2)$share, c(1, 0, 0))
  every <- duase(list(a = layer(2), b = layer(2), c = layer(2)), d = 1)
  expect_equal(changed_layers(every, at = 2)$share, rep(1 / 3, 3))
  expect_equal(changed_layers(every, at = 2, normalise = TRUE)$share, numeric(3))
  expect_refusal(changed_layers(duase(one$network, 1, laplacian = TRUE), 2), "laplacian")
})
