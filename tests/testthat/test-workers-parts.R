cluster <- local_socket_cluster(3, environment())

on_both <- function(x, ...) {
  list(held = as_multiplex(x, ..., cluster = cluster), whole = as_multiplex(x, ...))
}

test_that("every unfolding and setting embeds as in memory, with more layers or more times", {
  withr::local_seed(1)
  calls <- alist(
    duase(x, 2, laplacian = TRUE), duase(x, laplacian = TRUE), duase(x, 2, augment = TRUE),
    duase(x, unfolding = "long"), duase(x, 2, unfolding = "wide"), duase(t(x), 2)
  )
  for (shape in list(c(4, 2), c(1, 3))) {
    networks <- on_both(changing_events(shape[1], shape[2]))
    expect_same_results(calls, networks$held, networks$whole)
    expect_equal(singular_values(networks$held, 3), svd(unfold(networks$whole))$d[1:3])
  }
  expect_error(duase(networks$held, augment = TRUE), "needs a given `d`", class = "duase_error")
  expect_error(duase(as_multiplex(-diag(3), cluster = cluster), 1, TRUE), "not negative")
})

test_that("one graph has a signature if it is symmetric, whatever it says of its direction", {
  withr::local_seed(2)
  graph <- matrix(stats::rnorm(400), 20)
  for (directed in c(TRUE, FALSE)) {
    networks <- on_both(graph + t(graph), directed = directed)
    expect_equal(sum(ase(networks$held, 4)$signature), 4)
    expect_same_results(alist(ase(x, 4)), networks$held, networks$whole)
  }
  nearly <- replace(graph + t(graph), 2, 0.5)
  expect_null(ase(as_multiplex(nearly, cluster = cluster), 2)$signature)
})

test_that("a worker may have no edges, or no weights but ones", {
  withr::local_seed(3)
  events <- changing_events()
  events <- events[events$to %% 3 != 0, ]
  events$weight[events$to %% 3 == 1] <- 1
  networks <- on_both(events, nodes = 1:60)
  expect_equal(sum(unlist(over_parts(networks$held, count_cells)) == 0), 1)
  expect_equal(capture.output(networks$held)[-1], capture.output(networks$whole)[-1])
  expect_same_analyses(networks$held, networks$whole)
  expect_error(duase(as_multiplex(matrix(0, 3, 3), cluster = cluster)), "no edges")
})

test_that("pieces in any order, with repeated cells, add up to the network of them all", {
  withr::local_seed(4)
  draw <- function(count) coded(sample.int(count, 300, TRUE), as.character(seq_len(count)))
  events <- list(from = draw(7), to = draw(7), layer = draw(2), time = draw(3))
  events$weight <- sample(c(-1, 1, 2), 300, TRUE)
  feed <- function(take) {
    for (rows in list(201:300, integer(), 1:150, 151:200)) {
      take(replace(keep_events(events, rows), "weight", list(events$weight[rows])))
    }
  }
  held <- deal_network(cluster, feed, directed = FALSE, mirror = TRUE, loops = FALSE)
  whole <- collect_network(events, directed = FALSE, mirror = TRUE, loops = FALSE)
  expect_identical(subset(held), subset(whole))
  expect_equal(count_edges(held), count_edges(whole))
  expect_error(deal_network(cluster, feed, transform = "log1p"), "weights above -1")
})

test_that("a network of several pieces and bands is dealt, reversed and collected whole", {
  withr::local_seed(5)
  whole <- sample_dmpsbm(800, array(0.6, c(1, 1, 2, 3)))
  expect_gt(count_cells(whole), piece_edges)
  held <- as_multiplex(whole, cluster = cluster)
  expect_true(identical(subset(t(held))$edges, t(whole)$edges))
})

test_that("quantiles of the weights are exact, with ties or without", {
  withr::local_seed(6)
  for (weights in list(stats::rcauchy(1e4), 1 + stats::rpois(1e4, 2))) {
    probabilities <- c(0, 0.01, 0.5, 0.99, 1)
    expected <- stats::quantile(abs(weights), probabilities, names = FALSE)
    networks <- on_both(matrix(weights, 100))
    for (network in networks) expect_equal(size_quantiles(network, probabilities), expected)
    expect_equal(tail_finding(networks$held), tail_finding(networks$whole))
  }
})

test_that("subset() collects a part", {
  withr::local_seed(7)
  networks <- on_both(changing_events(), nodes = data.frame(node = 1:60, size = 60:1))
  part <- function(x) subset(x, nodes = c(9, 2:5), layers = 2, start = 3, end = 5)
  expect_identical(part(networks$held), part(networks$whole))
  withr::local_options(duase.memory_limit = 1e4)
  expect_error(subset(networks$held), "Collecting .* edges from the cluster needs about")
})

test_that("every export gives what it does in memory, or says how to collect the network", {
  withr::local_seed(8)
  whole <- whole_objects()
  network <- as_multiplex(whole$network, cluster = cluster)
  held <- list(network = network, fit = duase(network, 2))
  result <- function(call, objects, x) {
    quietly <- function(code) withr::with_output_sink(nullfile(), suppressMessages(code))
    quietly(plain_result(eval(call, c(objects, list(x = objects[[x]])))))
  }
  is_refused <- function(call, x) {
    found <- tryCatch(result(call, held, x), duase_error = identity)
    if (inherits(found, "duase_error")) {
      expect_match(conditionMessage(found), "on one machine.*subset\\(", info = deparse1(call))
    } else {
      expect_equal(found, result(call, whole, x), tolerance = 1e-6, info = deparse1(call))
    }
    inherits(found, "duase_error")
  }
  refused <- c(
    Filter(function(call) is_refused(call, "network"), network_calls),
    Filter(function(call) is_refused(call, "fit"), fit_calls)
  )
  names <- vapply(refused, function(call) deparse(call[[1]]), "")
  expect_true(all(c("omnibus", "test_times", "vcov", "cluster_nodes", "report") %in% names))

  expect_error(as_multiplex(network, present = "active"), "on one machine")
  events <- data.frame(from = 1:2, to = 2:3, time = 1:2)
  expect_error(as_multiplex(events, present = "active", cluster = cluster), "absent nodes")
})
