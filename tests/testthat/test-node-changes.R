# Node 7 joins the other group at time 16, and node 30 doubles its edges at time 9.
two_late_movers <- function() {
  withr::local_seed(1)
  lapply(1:30, function(time) {
    groups <- replace(rep(1:2, each = 25), 7, 1 + (time >= 16))
    means <- ifelse(outer(groups, groups, "=="), 0.45, 0.1)
    means[, 30] <- means[, 30] * (1 + (time >= 9))
    matrix(stats::rbinom(2500, 1, means), 50)
  })
}

test_that("each node gets its own time, and its displacement steps by its size", {
  graphs <- two_late_movers()
  graphs[[12]][] <- 0
  changes <- node_changes(duase(graphs, d = 2))
  expect_named(changes, c("node", "time", "size", "p_value", "p_adjusted"))
  expect_equal(nrow(changes), 50)
  expect_false(is.unsorted(changes$p_value))
  expect_setequal(named_nodes(changes), c("7", "30"))
  expect_equal(changes$time[match(c(7, 30), changes$node)], c("16", "9"))
  expect_output(print(changes), "2 nodes changed, of 50 judged over 29 times")

  drawn <- autoplot(changes, nodes = 7)$data
  expect_equal(drawn$place, setdiff(1:30, 12))
  expect_equal(
    as.vector(tapply(drawn$value, drawn$place >= 16, mean)), c(0, changes$size[changes$node == 7])
  )
  expect_equal(stats::sd(drawn$value[drawn$place >= 16]), 1, tolerance = 0.5)
  expect_drawable(changes)
})

test_that("chosen nodes are adjusted among themselves, and kept if they cannot be judged", {
  graphs <- lapply(two_late_movers(), function(graph) graph * outer(1:50 != 2, 1:50 != 2))
  fit <- duase(graphs, d = 2)
  all <- node_changes(fit)
  some <- node_changes(fit, nodes = c(2, 3, 7))
  expect_equal(some$node, c("7", "3", "2"))
  expect_equal(some$p_value, all$p_value[match(some$node, all$node)])
  expect_equal(some$p_adjusted[1], 2 * some$p_value[1])
  expect_output(print(some), "needs 20 edges")
  expect_drawable(some)
  expect_refusal(autoplot(all, nodes = 2), "not judged: \"2\"")
  expect_refusal(node_changes(fit, nodes = 51), "`nodes` names no node")
  expect_refusal(node_changes(fit, side = "both"), "`side` must be")
  expect_refusal(node_changes(duase(graphs[1:4], 2)), "at least 5 times")
})

test_that("a season is no part of a displacement", {
  changes <- withr::with_seed(1, node_changes(duase(changing_designs[["S1 Q4"]]$draw(), 3)))
  paths <- attr(changes, "displacement")[1:28, 1:9]
  weekend <- colMeans(paths[is_weekend(1:28), ]) - colMeans(paths[!is_weekend(1:28), ])
  expect_lt(max(abs(weekend)), 1.5)
})

test_that("the sides of a bipartite network are different nodes", {
  fit <- duase(as_multiplex(lapply(two_late_movers(), `[`, 1:28, ), bipartite = TRUE), d = 2)
  expect_equal(nrow(node_changes(fit)), 50)
  senders <- node_changes(fit, side = "sender")
  expect_setequal(senders$node, fit$network$senders)
  expect_equal(named_nodes(senders), fit$network$senders[7])
})

test_that("a network without noise changes only where it does", {
  before <- kronecker(diag(2), matrix(1, 5, 5))
  after <- cbind(before[, 10], before[, -1])
  steady <- node_changes(duase(lapply(1:12, `*`, before), d = 2))
  expect_equal(steady$p_value, rep(1, 10))
  expect_drawable(steady)
  fit <- duase(rep(list(before, after), each = 6), d = 2)
  expect_equal(named_nodes(node_changes(fit)), "1")
  expect_equal(named_nodes(movers(fit, 7)), "1")
})

test_that("in the example log, the four people who change team come first", {
  events <- read_events(system.file("extdata", "events.csv", package = "duase"))
  changes <- node_changes(duase(as_multiplex(events, by = "month")))
  expect_setequal(changes$node[1:4], c("Ash", "Cedar", "Hazel", "Rowan"))
  expect_true(length(named_nodes(changes)) %in% 1:4)
  expect_true(all(changes$time[1:4] %in% c("2023-02", "2023-03", "2023-04")))
})
