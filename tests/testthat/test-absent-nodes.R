# Three groups in two layers. Nodes join in four waves, and the last wave is mostly of one group.
waves <- function(n = 120, times = 12, moves = TRUE) {
  start <- rep(1 + 0:3 * times / 4, each = n / 4)
  group <- ifelse(start == max(start) & seq_len(n) %% 3 > 0, 3, sample(3, n, TRUE))
  blocks <- diag(0.5, 3) + 0.1
  left <- array(c(blocks[group, ], 0.8 * blocks[c(2, 3, 1)[group], ]), c(n, 3, 2))
  right <- array(diag(3)[group, ], c(n, 3, times))
  if (moves) right[group == 1, , -seq_len(times / 2)] <- rep(c(0.7, 0.3, 0), each = sum(group == 1))
  list(start = start, group = group, left = left, right = right, means = product_cells(left, right))
}

drawn <- function(means) {
  array(stats::rbinom(length(means), 1, means), dim(means))
}

# The root mean square error of the rows that are present: of the masked fit, of a fit that takes
# absence for zeros, and of least squares given the other side's true positions. Each is divided by
# that of a fit with everyone present. A model fixes its positions only up to a linear map.
wave_errors <- function(design, start) {
  cells <- drawn(design$means)
  masked <- masked_network(cells, start)
  expect_identical(select_dimension(masked)$d, 3L)
  present <- is_present(masked, "to")
  sides <- function(x) list(stack_positions(x$left), stack_positions(x$right)[present, ])
  truth <- sides(design)
  error <- function(rows) {
    sqrt(mean(unlist(Map(function(rows, truth) {
      map <- qr.solve(truth, rows)
      rows %*% solve(map) - truth
    }, rows, truth))^2))
  }
  dense <- as.matrix(unfold(masked))[, present]
  observed <- present[rep(seq_along(start), 2), col(present)[present]]
  regress <- function(cells, observed, known) {
    t(vapply(seq_len(nrow(cells)), function(row) {
      qr.solve(known[observed[row, ], ], cells[row, observed[row, ]])
    }, numeric(3)))
  }
  oracle <- list(regress(dense, observed, truth[[2]]), regress(t(dense), t(observed), truth[[1]]))
  c(
    masked = error(sides(duase(masked, 3))),
    zeros = error(sides(duase(as_multiplex(masked, present = "all"), 3))),
    oracle = error(oracle)
  ) / error(sides(duase(cells, 3)))
}

test_that("nodes that join in waves are placed almost as well as if all had always been there", {
  ratios <- vapply(1:10, function(seed) {
    withr::local_seed(seed)
    wave_errors(waves(), sample(rep(c(1, 4, 7, 10), c(60, 20, 20, 20))))
  }, numeric(3))
  expect_lt(max(ratios["masked", ]), 1.25)
  expect_true(all(ratios["zeros", ] > ratios["masked", ]))
})

test_that("where few are there at first, the fit loses no more than the missing cells must cost", {
  ratios <- vapply(1:5, function(seed) {
    withr::local_seed(seed)
    design <- waves()
    wave_errors(design, design$start)
  }, numeric(3))
  expect_lt(max(ratios["masked", ] / ratios["oracle", ]), 1.05)
})

test_that("a wholly new bloc that joins is neither a change nor a source of noise", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    group <- rep(1:3, each = 50)
    cells <- drawn(array((diag(0.4, 3) + 0.1)[group, group], c(150, 150, 1, 12)))
    masked <- duase(masked_network(cells, ifelse(group == 3, 7, 1)), 3)
    expect_lt(max(slice_distances(masked)), 1.5 * max(slice_distances(duase(cells, 3))))
  }
})

test_that("an alignment leaves out the rows that are absent", {
  withr::local_seed(1)
  design <- waves(40, 4, moves = FALSE)
  fit <- duase(masked_network(design$means, rep(c(1, 2, 1, 3), 10)), 3)
  truth <- design[c("left", "right")]
  for (aligned in list(align_embedding(fit, truth), align_embedding(truth, fit))) {
    expect_lt(aligned$error, 0.01)
    expect_identical(unname(is.na(aligned$right)), unname(is.na(fit$right)))
    expect_identical(unname(is.na(aligned$distances$right)), !is_present(fit$network, "to"))
    expect_drawable(aligned)
  }
})

test_that("groups are not waves", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    design <- waves(moves = FALSE)
    counts <- array(stats::rpois(length(design$means), 3 * design$means), dim(design$means))
    # The first and last waves never meet.
    fit <- duase(masked_network(counts, design$start, pmin(design$start + 7, 12)), 3)
    same <- function(labels) outer(labels, labels, "==")
    expect_identical(same(unname(cluster_nodes(fit)$labels)), same(design$group))
    labels <- unname(cluster_nodes(fit, over = "time")$labels)
    expect_identical(!is.na(labels), is_present(fit$network, "to"))
    seen <- !is.na(labels)
    expect_gt(mean(same(labels[seen]) == same(design$group[row(labels)[seen]])), 0.98)
  }
})

test_that("a constant network of low rank is recovered whole, at any scale", {
  withr::local_seed(1)
  left <- array(stats::runif(240), c(40, 3, 2))
  right <- array(stats::runif(120), c(40, 3, 8))
  cells <- product_cells(left, right)
  start <- rep(c(1, 1, 3, 5), 10)
  for (scale in c(1, 1e-150, 1e150)) {
    network <- masked_network(scale * cells, start, rep(c(8, 6), each = 20))
    fit <- duase(network, 3, tol = 1e-10)
    whole <- svd(tcrossprod(
      stack_positions(left), stack_positions(right)[is_present(network, "to"), ]
    ))
    expect_equal(fit$values / scale, whole$d[1:3], tolerance = 0.01)
    expect_equal(glance(fit)$explained, 1, tolerance = 1e-4)
  }
})

test_that("the fit is close to a dense iteration of filling in and svd()", {
  withr::local_seed(1)
  design <- waves(40, 4)
  network <- masked_network(design$means + stats::rnorm(12800, sd = 0.05), design$start)
  present <- is_present(network, "to")
  dense <- as.matrix(unfold(network))[, present]
  unobserved <- !present[rep(1:40, 2), col(present)[present]]
  for (round in 1:300) {
    parts <- svd(dense, 3, 3)
    low_rank <- parts$u %*% (parts$d[1:3] * t(parts$v))
    dense[unobserved] <- low_rank[unobserved]
  }
  fit <- duase(network, 3)
  expect_equal(fit$values, parts$d[1:3], tolerance = 0.01)
  products <- tcrossprod(stack_positions(fit$left), stack_positions(fit$right)[present, ])
  expect_equal(unname(products[!unobserved]), low_rank[!unobserved], tolerance = 0.01)
  observed <- dense[!unobserved]
  expect_equal(
    glance(fit)$explained, 1 - sum((observed - products[!unobserved])^2) / sum(observed^2)
  )
  expect_identical(duase(network, 3, threads = 2)$rows, duase(network, 3, threads = 1)$rows)
})

test_that("with no cell unobserved, the fit is the plain one", {
  withr::local_seed(1)
  network <- masked_network(drawn(waves(40, 4)$means), rep(c(1, 9), c(37, 3)), 9)
  fit <- duase(network)
  expect_identical(fit$rows, duase(as_multiplex(network, present = "all"))$rows)
  expect_identical(unname(which(is.na(fit$left[, 1, 2]))), 38:40)
})

test_that("an absent node has no position and no fitted edge", {
  withr::local_seed(1)
  design <- waves(40, 4)
  network <- masked_network(drawn(design$means), design$start)
  fit <- duase(network, 3)
  absent <- !is_present(network, "to")
  expect_identical(unname(is.na(fit$right[, 2, ])), absent)
  expect_identical(is.na(positions(fit, "time", c(40, 1), 2)[, 3, 1]), c(`40` = TRUE, `1` = FALSE))
  expect_identical(tidy(fit, side = "receiver")$value, as.vector(fit$right))
  expect_identical(unname(is.na(fitted(fit, 1, 2))), outer(absent[, 2], absent[, 2], "|"))
  cells <- data.frame(from = c(1, 40, 1), to = c(2, 1, 40), layer = 1, time = 2)
  expect_equal(predict(fit, cells, clip = TRUE), c(fitted(fit, 1, 2, 1, 2, clip = TRUE), NA, NA))
  copy <- fit
  copy$right <- fit$right
  expect_identical(positions(copy), positions(fit))
  expect_drawable(fit, nodes = c(1, 40))
  expect_s3_class(summary(fit), "duase_fit_summary")

  simulated <- simulate(fit, seed = 1)[[1]]
  expect_identical(as_multiplex(simulated, present = "active")$presence, network$presence)
  expect_identical(simulated$presence, network$presence)
  expect_equal(count_edges(simulated), count_edges(network), tolerance = 0.1)
})

test_that("times are compared on the nodes that are present at both", {
  withr::local_seed(1)
  cells <- array(stats::runif(70 * 70 * 5), c(70, 70, 1, 5))
  start <- sample(4, 70, TRUE)
  fit <- duase(masked_network(cells, start, start + sample(0:2, 70, TRUE)), 2, tol = 1e-4)
  right <- fit$right
  by_hand <- function(measure) {
    apply(utils::combn(5, 2), 2, function(pair) {
      moves <- stats::na.omit(right[, , pair[1]] - right[, , pair[2]])
      centres <- colMeans(right[, , pair], na.rm = TRUE)
      measure(if (nrow(moves) > 0) moves else rbind(centres[, 1] - centres[, 2]))
    })
  }
  distances <- function(norm) as.vector(slice_distances(fit, norm = norm))
  expect_equal(distances("spectral"), by_hand(function(x) svd(x)$d[1] / sqrt(nrow(x))))
  expect_equal(distances("frobenius"), by_hand(function(x) sqrt(mean(rowSums(x^2)))))
  expect_equal(distances("two_to_infinity"), by_hand(function(x) sqrt(max(rowSums(x^2)))))
  paths <- trajectories(fit)
  expect_equal(as.vector(paths$distances), distances("trace"))
  deviations <- sweep(right, 1:2, apply(right, 1:2, mean, na.rm = TRUE))
  spread <- crossprod(stats::na.omit(stack_positions(deviations)) %*% diag(sqrt(fit$values)))
  expect_equal(unname(paths$share), eigen(spread)$values / sum(diag(spread)))
})

test_that("small nodes that join a growing network do not change its pattern", {
  sizes <- rep(c(1, 0.2), each = 10)
  cells <- product_cells(array(sizes, c(20, 1, 1)), array(outer(sizes, 1:6), c(20, 1, 6)))
  network <- masked_network(cells, rep(c(1, 4), each = 10))
  expect_lt(max(slice_distances(duase(network, 1), normalise = TRUE)), 0.01)
  zeros <- duase(as_multiplex(network, present = "all"), 1)
  expect_gt(max(slice_distances(zeros, normalise = TRUE)), 0.1)
})

test_that("the tests of equality do not find nodes joining, but do find a change", {
  p_values <- vapply(1:20, function(seed) {
    withr::local_seed(seed)
    quiet <- waves(80, 4, moves = FALSE)
    quiet$means[, , 2, ] <- quiet$means[, , 1, ]
    network <- masked_network(drawn(quiet$means), quiet$start)
    moved <- masked_network(drawn(waves(160, 4)$means), rep(1:2, c(120, 40)))
    c(test_times(network)$p.value, test_layers(network)$p.value, test_times(moved)$p.value)
  }, numeric(3))
  expect_lte(max(rowSums(p_values[1:2, ] < 0.05)), 3)
  expect_lt(max(p_values[3, ]), 0.01)
  withr::local_seed(1)
  start <- rep(c(1, 3), each = 20)
  shifts <- masked_network(drawn(waves(40, 4)$means), start, start + 1)
  expect_refusal(test_times(shifts), "present at all of these times")
  expect_identical(sum(!is.na(test_times(shifts, pairwise = TRUE)$p.value)), 2L)
})

test_that("what cannot allow for absent nodes says so", {
  withr::local_seed(1)
  design <- waves(20, 4)
  network <- masked_network(drawn(design$means), design$start)
  fit <- duase(network, 2)
  plain <- duase(as_multiplex(network, present = "all"), 2)
  calls <- alist(
    duase(network, laplacian = TRUE), duase(network, augment = TRUE), omnibus(network),
    duase(network, unfolding = "long"), duase(network, unfolding = "wide"), multiple_ase(network),
    vcov(fit), confint(fit), slice_distances(fit, debias = TRUE),
    embed_new(fit, plain$network), embed_new(plain, network), select_dimension(network, "cv"),
    select_dimension(network, laplacian = TRUE), singular_values(network, 2, laplacian = TRUE)
  )
  for (call in calls) expect_refusal(eval(call), "cannot allow for absent nodes")
})

test_that("the United States and Russia are in different blocs of the UN from 1946 to 1959", {
  network <- project_two_mode(un_votes(), "country", "rcid", "vote", time = "year")
  blocs <- cluster_nodes(duase(network, 1), over = "time")$labels[, as.character(1946:1959)]
  expect_true(all(blocs["United States", ] != blocs["Russia", ]))
})
