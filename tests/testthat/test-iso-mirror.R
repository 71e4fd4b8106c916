test_that("both mirrors of FinDKG match the published ones", {
  fit <- duase(paper_findkg(), d = 9)
  expect_equal_up_to_sign(iso_mirror(fit)$curve, published_findkg("time_mirror"), 1e-5)
  layers <- published_findkg("layer_mirror")
  expect_equal_up_to_sign(iso_mirror(fit, "layer")$curve[names(layers)], layers, 1e-5)
})

test_that("the mirrors of design A match the paper's figures", {
  set.seed(1)
  fit <- duase(design_a(), d = 5)
  expect_equal_up_to_sign(iso_mirror(fit)$curve, c(-0.104, 0.208, -0.103), 0.01)
  expect_equal_up_to_sign(iso_mirror(fit, "layer")$curve, c(-0.074, -0.073, 0.147), 0.01)
})

test_that("the mirror is classical scaling of shortest paths, for short and long series", {
  set.seed(2)
  for (count in c(7, 30, 130)) {
    distances <- stats::dist(matrix(stats::rnorm(3 * count), count))
    plane <- as.matrix(stats::dist(stats::cmdscale(distances)))
    ranks <- apply(plane, 1, rank) - 1
    for (graph in c("mutual", "union")) {
      needed <- if (graph == "mutual") pmax(ranks, t(ranks)) else pmin(ranks, t(ranks))
      fewest <- max(stats::hclust(stats::as.dist(needed), "single")$height)
      paths <- ifelse(needed <= fewest, plane, Inf)
      for (via in seq_len(count)) paths <- pmin(paths, outer(paths[, via], paths[via, ], "+"))
      mirror <- iso_mirror(distances, graph = graph)
      expect_equal(mirror$neighbours, fewest)
      expect_equal_up_to_sign(mirror$curve, stats::cmdscale(paths, 1)[, 1], 1e-7)
    }
  }
})

test_that("a long cycle keeps both of its equal axes, and a long line has only one", {
  angles <- 2 * pi * seq_len(150) / 150
  circle <- iso_mirror(stats::dist(cbind(cos(angles), sin(angles))))
  expect_equal(unname(rowSums(circle$coordinates^2)), rep(1, 150))
  line <- iso_mirror(stats::dist(1:150))
  expect_equal(unname(line$curve), 1:150 - 75.5)
  expect_lt(max(abs(line$coordinates[, 2])), 1e-4)
})

test_that("identical slices get equal values", {
  set.seed(3)
  graphs <- replicate(3, matrix(stats::rbinom(400, 1, 0.3), 20), simplify = FALSE)
  kinds <- c(1, 1, 2, 1, 3, 2, 1, 1, 3)
  for (graph in c("mutual", "union")) {
    curve <- unname(iso_mirror(duase(graphs[kinds], d = 4), graph = graph)$curve)
    expect_equal(curve, curve[match(kinds, kinds)])
    expect_gt(min(stats::dist(curve[c(1, 3, 5)])), 0)
  }
  expect_equal(unname(iso_mirror(duase(graphs[c(1, 1, 1, 1)], d = 2))$curve), numeric(4))
})

test_that("too few neighbours is an error that gives the number needed", {
  points <- stats::dist(c(0, 1, 2, 100, 101, 102))
  for (graph in c("mutual", "union")) {
    expect_refusal(iso_mirror(points, neighbours = 1, graph = graph), "connects them is 3")
  }
  expect_equal(unname(iso_mirror(points, neighbours = 99)$curve), c(0, 1, 2, 100, 101, 102) - 51)
})

test_that("gaps do not bend the mirror of the others", {
  set.seed(4)
  graphs <- lapply(seq(0.2, 0.5, 0.05), function(p) matrix(stats::rbinom(900, 1, p), 30))
  with_gap <- iso_mirror(duase(append(graphs, list(matrix(0, 30, 30)), 3), d = 2))
  expect_equal(unname(with_gap$curve[-4]), unname(iso_mirror(duase(graphs, d = 2))$curve))
  expect_true(is.finite(with_gap$curve[4]))
  expect_identical(which(tidy(with_gap)$gap), 4L)
  expect_output(print(with_gap), "Gaps.*4")
})

test_that("one and two slices have a mirror, and every mirror has a table and plots", {
  fit <- duase(list(diag(3), 1 - diag(3)), d = 2)
  expect_equal(unname(iso_mirror(fit)$curve), c(-0.5, 0.5) * slice_distances(fit)[1])
  expect_message(lone <- iso_mirror(fit, "layer"), "only one layer. Use `over = \"time\"`")
  expect_equal(unname(lone$curve), 0)
  expect_match(autoplot(iso_mirror(fit, normalise = TRUE))$labels$title, "normalised")
  for (over in c("time", "layer")) {
    mirror <- suppressMessages(iso_mirror(fit, over))
    expect_named(tidy(mirror), c(over, "mirror", "mds1", "mds2", "gap"))
    expect_drawable(mirror)
    expect_drawable(mirror, type = "plane")
  }
  expect_drawable(iso_mirror(fit), changes = 2)
  expect_refusal(autoplot(iso_mirror(fit), changes = 9), "names no time")
  expect_refusal(iso_mirror(slice_distances(fit), norm = "trace"), "leave out")
  expect_refusal(iso_mirror(stats::dist(c(1, NA, 3))), "finite")
})

test_that("other embeddings of a series show the same change", {
  set.seed(5)
  network <- subset(shifted_series(rep(c(0, 0.3), each = 4), 300, directed = FALSE), layers = 1)
  fits <- list(
    omnibus(network, 2), multiple_ase(network, 2), duase(network, 2, unfolding = "long"),
    duase(network, 2, laplacian = TRUE)
  )
  for (fit in fits) {
    expect_equal(names(which.max(abs(diff(iso_mirror(fit)$curve)))), "5")
    expect_equal(change_points(fit)$time, "5")
    expect_equal(as.numeric(movers(fit, at = 5)$node[1:10]) %% 2, rep(1, 10))
    expect_s3_class(summary(fit), "duase_fit_summary")
  }
})

test_that("paths are shortest when a jump joins each point to half of the others", {
  set.seed(4)
  points <- matrix(stats::rnorm(300), 150) + cbind(rep(c(0, 20), each = 75), 0)
  plane <- unname(as.matrix(stats::dist(points)))
  ranks <- apply(plane, 1, rank) - 1
  found <- run_core(cpp_geodesics, points, 150L, 0L, TRUE, 1:150)
  paths <- ifelse(pmax(ranks, t(ranks)) <= found$neighbours, plane, Inf)
  for (via in 1:150) paths <- pmin(paths, outer(paths[, via], paths[via, ], "+"))
  expect_equal(found$lengths, paths, tolerance = 1e-12)
})

test_that("landmarks straighten a long, bent series, and place its gaps", {
  # Points on an arc, of which the mirror is the length along it.
  along <- sqrt(seq(0.1, 9, length.out = 2100))
  distances <- structure(stats::dist(cbind(cos(along), sin(along))), gaps = seq_along(along) == 50)
  expect_equal(unname(iso_mirror(distances)$curve), along - mean(along[-50]), tolerance = 1e-5)
})

test_that("a mirror of hundreds of layers names its outliers", {
  values <- stats::setNames(seq(0, 1, length.out = 300), paste("layer", 1:300))
  values[c(17, 140, 141, 262)] <- c(9, -4, -4.1, 5)
  mirror <- iso_mirror(stats::dist(values), over = "layer")
  labels <- ggplot2::layer_scales(autoplot(mirror))$y$get_labels()
  expect_length(labels, 20)
  expect_true(all(paste("layer", c(17, 140, 141, 262)) %in% labels))
})
