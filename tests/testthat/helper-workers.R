# A socket cluster on this machine, whose workers find the libraries that the tests use.
local_socket_cluster <- function(workers, frame = parent.frame()) {
  skip_on_cran()
  withr::local_options(socketOptions = "no-delay")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  cluster <- parallel::makeCluster(
    workers,
    methods = FALSE, rscript_args = c("-e", shQuote("options(socketOptions='no-delay')"))
  )
  withr::defer(envir = frame, for (rank in seq_len(workers)) {
    connection <- cluster[[rank]]$con
    if (parallelly::isConnectionValid(connection)) {
      tryCatch(parallel::stopCluster(cluster[rank]), error = function(error) close(connection))
    }
  })
  cluster
}

# Simulated counts among 60 nodes, in which volume and pattern change at time 8, and two nodes move.
changing_events <- function(layers = 2, times = 14) {
  cells <- expand.grid(from = 1:60, to = 1:60, layer = seq_len(layers), time = seq_len(times))
  is_later <- cells$time >= 8
  group <- function(node, mover) (node > 30) != (is_later & node == mover)
  is_within <- group(cells$from, 3) == group(cells$to, 40)
  means <- ifelse(is_within, 0.9, 0.15 + 0.15 * is_later) * (1 + is_later) / sqrt(cells$layer)
  cells$weight <- stats::rpois(nrow(cells), means)
  cells[cells$weight > 0, ]
}

# A result with its networks collected, and without the heading that says where they were.
plain_result <- function(result) {
  if (inherits(result, "duase_network")) {
    return(subset(result))
  }
  if (inherits(result, "ggplot")) {
    return(result$data)
  }
  if (!is.list(result) || is.data.frame(result)) {
    return(result)
  }
  lapply(unclass(result)[rlang::names2(result) != "heading"], plain_result)
}

# Each call must give the same with `x` as the network `held` on a cluster and as that in memory.
expect_same_results <- function(calls, held, whole) {
  for (call in calls) {
    expect_equal(
      plain_result(eval(call, list(x = held))), plain_result(eval(call, list(x = whole))),
      tolerance = 1e-6, info = deparse1(call)
    )
  }
}

embedding_calls <- alist(duase(x), duase(x, 3), summary(x))

analysis_calls <- alist(
  summary(x), positions(x, nodes = 2:4, at = 2), iso_mirror(x), change_points(x), anomalies(x),
  movers(x, 8:14, 1:7), movers(x, 8, side = "sender"), node_changes(x)
)

expect_same_analyses <- function(held, whole) {
  expect_identical(subset(held), subset(whole))
  expect_same_results(embedding_calls, held, whole)
  expect_same_results(analysis_calls, duase(held, 2), duase(whole, 2))
}

# Checks any cluster against the answers in memory.
expect_cluster_agrees <- function(cluster) {
  withr::local_seed(1)
  events <- changing_events()
  both <- function(...) {
    list(held = as_multiplex(events, ..., cluster = cluster), whole = as_multiplex(events, ...))
  }
  networks <- both()
  expect_true(is_on_cluster(networks$held))
  # The comparison would be idle if nothing were found.
  expect_true("8" %in% change_points(duase(networks$whole, 2))$time)
  do.call(expect_same_analyses, networks)
  do.call(expect_same_analyses, both(directed = FALSE, loops = FALSE, transform = "log1p"))
  do.call(expect_same_analyses, both(bipartite = TRUE, transform = "binary"))
}
