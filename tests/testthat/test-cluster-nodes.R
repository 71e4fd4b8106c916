skip_if_not_installed("mclust")

# The adjusted Rand index over the nodes that both label.
agreement <- function(found, truth) {
  known <- !is.na(found) & !is.na(truth)
  mclust::adjustedRandIndex(found[known], truth[known])
}

# For each seed, the number of groups found in what `draw` gives, and their agreement with its own.
scores_over_seeds <- function(seeds, draw, ...) {
  scores <- vapply(seeds, function(seed) {
    case <- withr::with_seed(seed, draw())
    found <- cluster_nodes(duase(case$network), ...)
    c(found$groups, agreement(found$labels, rep_len(case$groups, length(found$labels))))
  }, numeric(2))
  list(groups = scores[1, ], agreement = scores[2, ])
}

expect_found <- function(draw, count, ..., seeds = 1:3, least = 0.95) {
  scores <- scores_over_seeds(seeds, draw, ...)
  expect_equal(scores$groups, rep(count, length(seeds)))
  expect_gte(min(scores$agreement), least)
}

planted <- function(groups, blocks, ...) {
  list(network = sample_dmpsbm(NROW(groups), blocks, groups = groups, ...), groups = groups)
}

steady_blocks <- function(count, times, within = 0.4, between = 0.08) {
  array(between + diag(within - between, count), c(count, count, 1, times))
}

test_that("weighted k-means is k-means of repeated points", {
  withr::local_seed(1)
  for (run in 1:5) {
    points <- matrix(rnorm(120) + 3 * sample(3, 60, TRUE), 60)
    weights <- sample(3, 60, TRUE)
    repeated <- points[rep(1:60, weights), ]
    ward <- cutree(hclust(dist(repeated), "ward.D2"), 4)
    expected <- kmeans(repeated, rowsum(repeated, ward) / tabulate(ward), 50, algorithm = "Lloyd")
    expect_equal(nested_partitions(points, weights, 4)[[4]]$scatter, expected$tot.withinss)
  }
})

test_that("a long cloud has no clear drop", {
  along <- ppoints(500)
  for (cloud in list(list(qnorm(along), 3.7), list(along, 5.4))) {
    partition <- best_partition(cbind(cloud[[1]]), rep(1, 500), 1:10, rank = 1)
    expect_equal(partition$drops[["2"]], cloud[[2]], tolerance = 0.1)
    expect_equal(nrow(partition$centres), 1)
  }
})

test_that("the cheapest path is the cheapest of all paths", {
  withr::local_seed(1)
  costs <- matrix(rnorm(120, sd = 3), 20)
  paths <- unname(as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 6))))
  totals <- paths %*% t(costs) + 2 * rowSums(paths[, -1] != paths[, -6])
  expect_equal(cheapest_path(costs, 2), paths[apply(totals, 2, which.min), ])
})

test_that("the number of groups is right in nine block models of ten", {
  withr::local_seed(1)
  designs <- expand.grid(count = 1:12, uneven = c(FALSE, TRUE))
  found <- mapply(function(count, uneven) {
    cluster_nodes(duase(sample_blocks(count, uneven)$network))$groups
  }, designs$count, designs$uneven)
  expect_gte(mean(found == designs$count), 0.9)
  expect_gte(mean((found == designs$count)[designs$count >= 8]), 0.8)
})

test_that("the classes of the Lyon school are found, raw and log1p, by hour and by day", {
  for (seconds in c(3600, 86400)) {
    counts <- lyon_contacts(seconds)
    for (network in list(counts, with_log_weights(counts))) {
      table <- tidy(cluster_nodes(duase(network)))
      pupils <- table[table$class != "Teachers", ]
      expect_equal(max(table$group), 10)
      expect_gte(agreement(pupils$group, pupils$class), 0.9)
    }
  }
})

test_that("ten groups are found in a million events among uneven nodes", {
  expect_found(function() sample_group_log(5000, 10, 1e6, 5, 20), 10, seeds = 1)
})

test_that("circles of friends do not break up classes", {
  expect_found(function() sample_school(5), 5)
})

test_that("groups are found when degrees vary eighty-fold", {
  for (count in c(2, 10)) {
    expect_found(function() {
      degrees <- exp(runif(600, log(0.05), log(4)))
      blocks <- steady_blocks(count, 4, 0.42, 0.02)
      planted(sample(count, 600, TRUE), blocks, degrees = degrees, family = "poisson")
    }, count, least = 0.9)
  }
})

test_that("groups that cancel in the sum, or come in families, are found", {
  opposed <- array(c(0.3, 0.1, 0.1, 0.3, 0.1, 0.3, 0.3, 0.1), c(2, 2, 2, 1))
  expect_found(function() planted(rep(1:2, 60), opposed), 2)
  families <- 0.02 + 0.15 * kronecker(diag(3), matrix(1, 2, 2)) + diag(0.15, 6)
  expect_found(function() planted(rep(1:6, 50), array(families, c(6, 6, 1, 3))), 6)
})

test_that("the count goes past 20, and says when `groups` ended it", {
  case <- withr::with_seed(1, planted(rep(1:26, 20), 0.01 + diag(0.7, 26)))
  fit <- duase(case$network)
  found <- cluster_nodes(fit)
  expect_equal(agreement(found$labels, case$groups), 1)
  expect_false(found$capped)
  expect_output(print(cluster_nodes(fit, 1:10)), "may be more groups")
})

test_that("a network without groups has one, whatever its hubs", {
  flat <- function() planted(rep(1, 200), array(0.2, c(1, 1, 2, 2)))
  hubs <- function() list(network = sample_hub_log(500, 3, 50000, 0.7, rep(1, 30)), groups = 1)
  expect_equal(scores_over_seeds(1:5, flat)$groups, rep(1, 5))
  expect_equal(scores_over_seeds(1:5, flat, degree_correct = FALSE)$groups, rep(1, 5))
  expect_equal(scores_over_seeds(1:5, hubs)$groups, rep(1, 5))
})

test_that("a few huge weights neither make groups nor hide them", {
  weighted <- function(draw_weights) {
    case <- planted(rep(1:4, 20), steady_blocks(4, 15))
    events <- as.data.frame(case$network)
    events$weight <- draw_weights(nrow(events))
    replace(case, "network", list(as_multiplex(events)))
  }
  expect_found(function() weighted(function(count) replace(rep(1, count), 500 * 1:5, 1e4)), 4)
  expect_found(function() weighted(function(count) rlnorm(count, 0, 3)), 4)
})

test_that("an empty diagonal hides no groups in a small, dense network", {
  groups <- rep(1:3, 8)
  draw <- function(edit = identity, present = NULL) {
    means <- ifelse(outer(groups, groups, "=="), 0.8, 0.6) * (1 - diag(24))
    cells <- array(rbinom(576 * 60, 1, means), c(24, 24, 60))
    list(network = as_multiplex(edit(cells), present = present), groups = groups)
  }
  expect_found(draw, 3)
  stray_loops <- function(cells) replace(cells, cbind(1:5, 1:5, 1), 100)
  expect_found(function() draw(stray_loops), 3)
  late_joiner <- function(cells) {
    cells[1, , 1:5] <- cells[, 1, 1:5] <- 0
    cells
  }
  expect_found(function() draw(late_joiner, "active"), 3)
})

test_that("Zachary's karate club has two groups, one around each of its leaders", {
  skip_if_not_installed("igraph")
  found <- cluster_nodes(duase(igraph::make_graph("Zachary")))
  expect_equal(found$groups, 2)
  expect_true(found$labels[[1]] != found$labels[[34]])
})

test_that("groups depend on neither the unit nor the sign of the weights", {
  network <- withr::with_seed(1, sample_school(3))$network
  labels_at <- function(unit) {
    network$edges$weight <- unit * network$edges$weight
    lapply(c("all", "time"), function(over) cluster_nodes(duase(network), over = over)$labels)
  }
  expected <- labels_at(1)
  expect_gt(max(expected[[1]]), 1)
  for (unit in c(1e-200, -1, 1e200)) expect_equal(labels_at(unit), expected)
})

test_that("friends and foes are told apart", {
  expect_found(function() {
    groups <- rep(1:3, 30)
    list(network = rnorm(8100) + ifelse(outer(groups, groups, "=="), 1, -1), groups = groups)
  }, 3)
})

test_that("the example's teams are found, and those who changed team show over time", {
  events <- read_events(system.file("extdata", "events.csv", package = "duase"))
  fit <- duase(as_multiplex(events, by = "month"))
  labels <- cluster_nodes(fit)$labels
  moved <- names(labels) %in% c("Ash", "Cedar", "Hazel", "Rowan")
  expect_equal(agreement(labels[!moved], rep(1:3, each = 10)[!moved]), 1)
  by_time <- cluster_nodes(fit, over = "time")$labels
  expect_equal(usual_groups(by_time[, 1:12]) != usual_groups(by_time[, 16:24]), moved)
})

test_that("design A's groups merge at time 2 and return under the same labels", {
  for (seed in 1:3) {
    network <- withr::with_seed(seed, design_a(600))
    truth <- true_groups(network)$right[, 1]
    labels <- cluster_nodes(duase(network, 4), over = "time", degree_correct = FALSE)$labels
    expect_gte(agreement(labels[, c(1, 3)], c(truth, truth)), 0.99)
    expect_gte(agreement(labels[, 2], pmax(truth, 2)), 0.99)
  }
})

test_that("a group keeps its label as it drifts, grows busier or gains members", {
  drifting <- steady_blocks(3, 10) * rep(seq(0.4, 1.5, length.out = 10), each = 9)
  drifting[1, 2, 1, ] <- drifting[2, 1, 1, ] <- 0.025 * 1:10
  for (correct in c(TRUE, FALSE)) {
    draw <- function() planted(rep(1:3, 50), drifting)
    expect_found(draw, 3, over = "time", degree_correct = correct)
  }
  late <- replace(matrix(1, 150, 10), cbind(1:40, rep(1:5, each = 40)), 0)
  joining <- function() planted(rep(1:3, c(70, 40, 40)), steady_blocks(3, 10), degrees = late)
  for (over in c("all", "time")) expect_found(joining, 3, over = over)
})

test_that("a group that splits gets a second label from then on", {
  groups <- matrix(rep(1:3, 50), 150, 8)
  groups[, 1:4] <- pmin(groups[, 1:4], 2)
  expect_found(function() planted(groups, steady_blocks(3, 8)), 3, over = "time")
})

test_that("nodes that change group are followed among many groups, and strays are not", {
  groups <- matrix(rep(1:12, 50), 600, 10)
  groups[1:10, 6:10] <- groups[1:10, 6:10] + 1
  switches <- function(network) {
    labels <- cluster_nodes(duase(network), over = "time")$labels
    rowSums(labels != usual_groups(labels), na.rm = TRUE) > 0
  }
  shares <- vapply(1:3, function(seed) {
    switched <- switches(withr::with_seed(seed, sample_history(groups, 15)))
    in_school <- switches(withr::with_seed(seed, sample_school(6))$network)
    c(mean(switched[1:10]), mean(switched[-(1:10)]), mean(in_school))
  }, numeric(3))
  expect_gte(mean(shares[1, ]), 0.8)
  expect_lte(max(rowMeans(shares[-1, ])), 0.02)
})

test_that("groups over time take room only where nodes are active", {
  withr::local_seed(1)
  case <- sample_group_log(11000, 2, 150000, 1, 1000)
  fit <- duase(case$network, 1)
  withr::local_options(duase.memory_limit = 2^26)
  found <- cluster_nodes(fit, over = "time")
  expect_lt(object.size(found), 2^23)
  expect_refusal(found$probabilities, "memory")
  expect_message(table <- tidy(found), "empty = TRUE", class = "duase_message")
  edges <- as.data.frame(case$network)
  expect_setequal(paste(table$node, table$time), paste(edges$to, edges$time))
  expect_gte(agreement(table$group, case$groups[as.integer(table$node)]), 0.95)
  expect_drawable(fit, colour = found)
})

test_that("groups that hold plain arrays, as those of the first release do, give the same", {
  network <- withr::with_seed(1, sample_history(group_histories$split$groups, 8, uneven = TRUE))
  fit <- duase(network)
  found <- cluster_nodes(fit, over = "time")
  expect_true(anyNA(found$labels))
  fields <- c("labels", "probabilities", "groups", "over", "side", "degree_correct")
  plain <- structure(found[fields], class = class(found))
  expect_equal(tidy(plain), tidy(found))
  expect_equal(tidy(found)$group, c(found$labels))
  expect_equal(tidy(found, empty = FALSE), stats::na.omit(tidy(found)), ignore_attr = TRUE)
  expect_equal(transitions(plain), transitions(found))
  drawn <- function(colour) ggplot2::ggplot_build(autoplot(fit, colour = colour))$data
  expect_equal(drawn(found), drawn(found$labels))
})

test_that("layers may have unrelated groups", {
  expect_found(function() {
    groups <- list(left = matrix(sample(3, 600, TRUE), 200), right = sample(3, 200, TRUE))
    blocks <- array(steady_blocks(3, 1), c(3, 3, 3, 2))
    list(network = sample_dmpsbm(200, blocks, groups = groups), groups = groups$left)
  }, 3, over = "layer")
})

test_that("slices with an edge or two a node neither join groups nor move nodes", {
  expect_found(function() {
    blocks <- steady_blocks(4, 50, 0.012, 0.001)
    planted(rep(1:4, 100), blocks, degrees = rlnorm(400, 0, 0.6), family = "poisson")
  }, 4, over = "time")
})

test_that("uneven times keep their spacing", {
  case <- withr::with_seed(1, planted(rep(1:2, 20), steady_blocks(2, 4, 0.7)))
  events <- as.data.frame(case$network)
  events$time <- c(1, 2, 3, 9)[as.integer(events$time)]
  found <- cluster_nodes(duase(events), over = "time")
  expect_equal(found$axis$places, c(1, 2, 3, 9))
  expect_setequal(ggplot2::layer_data(autoplot(found))$x, c(1, 2, 3, 9))
})

test_that("a switch of group shows, and inactive nodes have no group", {
  set.seed(3)
  groups <- matrix(rep(1:2, c(50, 30)), 80, 3)
  groups[1, 3] <- 2
  degrees <- replace(matrix(1, 80, 3), cbind(2, 2), 0)
  blocks <- array(c(0.6, 0.05, 0.05, 0.6), c(2, 2, 2, 3))
  network <- sample_dmpsbm(80, blocks, groups = groups, degrees = degrees)
  fit <- duase(as_multiplex(network, nodes = data.frame(node = 1:80, age = 80:1)), 2)
  state <- .Random.seed
  clusters <- cluster_nodes(fit, over = "time")
  expect_identical(.Random.seed, state)
  expect_equal(unname(clusters$labels), replace(groups, degrees == 0, NA))
  expect_equal(unname(apply(clusters$probabilities, c(1, 3), sum)), ifelse(degrees == 0, NA, 1))
  expect_output(print(clusters), "more than one group: 1 node")
  expect_named(tidy(clusters), c("node", "time", "group", "probability", "age"))
  expect_equal(nrow(ggplot2::layer_data(autoplot(clusters))), 240)
  expect_equal(nrow(ggplot2::layer_data(autoplot(clusters, nodes = 1))), 3)
  expect_equal(ggplot2::layer_data(autoplot(cluster_nodes(fit, 2)))$y, c(50, 30))
})

test_that("exact blocks, bipartite networks and tiny weights work", {
  cells <- kronecker(diag(3) + 0.1, matrix(1e-9, 5, 4))
  fit <- duase(cells, 3)
  for (correct in c(TRUE, FALSE)) {
    senders <- cluster_nodes(fit, degree_correct = correct)
    expect_equal(agreement(senders$labels, rep(1:3, each = 5)), 1)
  }
  expect_equal(agreement(cluster_nodes(fit, side = "receiver")$labels, rep(1:3, each = 4)), 1)
  expect_refusal(cluster_nodes(fit, groups = 4), "at most 3")
  expect_refusal(cluster_nodes(fit, groups = 1.5), "`groups`")
  expect_refusal(cluster_nodes(fit, side = "both"), "`side`")
  expect_refusal(cluster_nodes(fit, over = "time", side = "sender"), "`side`")
})

test_that("any small network gets labels that agree with its probabilities", {
  withr::local_seed(1)
  for (run in 1:60) {
    size <- c(sample(c(1:4, 12), 2, TRUE), sample(3, 2, TRUE))
    if (run %% 3 > 0) size[2] <- size[1]
    weights <- sample(c(if (run %% 4 == 0) -1, 1, 2, 50), prod(size), TRUE)
    cells <- array(weights * rbinom(prod(size), 1, runif(1)), size)
    cells[1] <- 1
    found <- cluster_nodes(
      duase(cells),
      over = sample(c("all", "time", "layer"), 1), degree_correct = run %% 5 > 0
    )
    table <- tidy(found)
    expect_setequal(stats::na.omit(table$group), seq_len(found$groups))
    expect_equal(is.na(table$probability), is.na(table$group))
    expect_gte(min(table$probability, na.rm = TRUE), 1 / found$groups)
  }
})
