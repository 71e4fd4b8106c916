withr::local_seed(1)
events <- changing_events(times = 6)

# Has a worker send a signal to a process as it starts the third product of a solve.
signal_in_solve <- function(worker, process, signal) {
  arm <- function(process, signal) {
    multiply <- utils::getFromNamespace("cpp_ask_part", "duase")
    products <- 0
    utils::assignInNamespace("cpp_ask_part", ns = "duase", function(...) {
      products <<- products + 1
      if (products == 3) {
        for (each in signal) {
          tools::pskill(process, each)
          Sys.sleep(0.5)
        }
      }
      multiply(...)
    })
  }
  parallel::clusterCall(worker, `environment<-`(arm, globalenv()), process, signal)
}

worker_ids <- function(cluster) unlist(parallel::clusterCall(cluster, Sys.getpid))

count_stores <- function(cluster) {
  unlist(parallel::clusterEvalQ(cluster, length(asNamespace("duase")$worker_state$stores)))
}

test_that("a worker that dies in mid-solve is named, then and afterwards", {
  cluster <- local_socket_cluster(3)
  network <- as_multiplex(events, cluster = cluster)
  signal_in_solve(cluster[2], worker_ids(cluster)[2], tools::SIGKILL)
  error <- expect_error(duase(network, 2), "lost worker 2 of 3", class = "duase_error")
  expect_equal(conditionCall(error), quote(duase(network, 2)))
  expect_error(duase(network, 2), "lost worker 2 of 3", class = "duase_error")
  expect_error(as_multiplex(events, cluster = cluster), "lost worker 2 of 3")
  # The third has a reply that nobody read.
  expect_error(as_multiplex(events, cluster = cluster[3]), "still answering an earlier call")
})

test_that("Ctrl-C in mid-solve leaves the cluster usable, and a second says that it did not", {
  skip_on_os("windows")
  cluster <- local_socket_cluster(2)
  network <- as_multiplex(events, cluster = cluster)
  ids <- worker_ids(cluster)
  groups <- parallel::clusterEvalQ(cluster, asNamespace("duase")$cpp_process_group())
  expect_false(cpp_process_group() %in% groups)
  interrupted <- function() tryCatch(duase(network, 2), interrupt = function(signal) "interrupted")

  signal_in_solve(cluster[1], Sys.getpid(), tools::SIGINT)
  expect_equal(interrupted(), "interrupted")
  expect_equal(worker_ids(cluster), ids)
  expect_equal(duase(network, 2)$values, duase(events, 2)$values)

  signal_in_solve(cluster[2], ids[2], tools::SIGINT)
  expect_error(duase(network, 2), "On worker 2 of 2 .*interrupted", class = "duase_error")
  expect_equal(duase(network, 2)$values, duase(events, 2)$values)

  signal_in_solve(cluster[1], Sys.getpid(), rep(tools::SIGINT, 2))
  expect_equal(interrupted(), "interrupted")
  expect_error(duase(network, 2), "out of step", class = "duase_error")
})

test_that("a saved fit keeps its positions, and a closed cluster is an error", {
  cluster <- local_socket_cluster(2)
  fit <- duase(as_multiplex(events, cluster = cluster), 2)
  expect_output(print(fit), "edges on 2 workers")
  saved <- unserialize(serialize(fit, NULL))
  expect_output(print(saved), "edges, left on a cluster")
  expect_identical(positions(saved), positions(fit))
  expect_identical(iso_mirror(saved), iso_mirror(fit))
  for (call in alist(change_points(saved), summary(saved), vcov(saved), subset(saved$network))) {
    expect_error(eval(call), "left on the cluster", class = "duase_error")
  }

  parallel::stopCluster(cluster)
  # This file takes the number of the first worker's connection.
  path <- withr::local_tempfile()
  file <- withr::local_connection(file(path, "wb"))
  expect_error(change_points(fit), "closed: there is no connection to worker 1 of 2")
  expect_error(as_multiplex(events, cluster = cluster), "closed", class = "duase_error")
  flush(file)
  expect_equal(file.size(path), 0)
  expect_identical(positions(saved), positions(fit))
})

test_that("each job finds its worker, even if the nodes change places, as those of mirai do", {
  cluster <- local_socket_cluster(3)
  network <- as_multiplex(events, cluster = cluster)
  team <- lease_team(network$edges$lease)
  team$cluster <- cluster[c(2, 3, 1)]
  expect_identical(subset(t(network)), subset(t(as_multiplex(events))))
  team$cluster <- cluster[c(1, 3, 1)]
  expect_error(duase(network, 2), "lost worker 2 of 3", class = "duase_error")
  expect_error(as_multiplex(events, cluster = team$cluster), "3 nodes, but 2 workers answered")
})

test_that("workers keep only what is in use, and need the package", {
  cluster <- local_socket_cluster(2)
  network <- as_multiplex(events, cluster = cluster)
  expect_identical(as_multiplex(network, cluster = cluster), network)
  anomalies(duase(network, 2))
  expect_error(deal_network(cluster, function(take) stop("The engine failed")), "engine failed")
  expect_gt(min(count_stores(cluster)), 1)
  gc()
  has_loops(network)
  expect_equal(count_stores(cluster), c(1, 1))

  expect_error(as_multiplex(events, cluster = 2), "must be NULL or a cluster")
  hide <- function() {
    unloadNamespace("duase")
    assign(".lib.loc", character(), environment(.libPaths))
  }
  parallel::clusterCall(cluster[2], `environment<-`(hide, globalenv()))
  expect_error(as_multiplex(events, cluster = cluster), "worker 2 of 2 .* has no duase")
})
