# Rmpi collects R's garbage after every message, and these checks make over 2,000 rounds.
stop_collecting <- function() {
  send <- Rmpi::mpi.send.Robj
  environment(send) <- list2env(list(gc = function() NULL), parent = environment(send))
  utils::assignInNamespace("mpi.send.Robj", send, "Rmpi")
}

test_that("an MPI cluster gives the answers of one machine", {
  skip_if_not("mpi" %in% tested_engines(), "DUASE_ENGINES does not list mpi")
  cluster <- parallel::makeCluster(2, type = "MPI")
  # The workers end with this process: under Open MPI 4.1, stopCluster() does not return.
  stop_collecting()
  parallel::clusterCall(cluster, `environment<-`(stop_collecting, baseenv()))
  expect_cluster_agrees(cluster)
})

test_that("a cluster of mirai gives the answers of one machine", {
  skip_if_not("mirai" %in% tested_engines(), "DUASE_ENGINES does not list mirai")
  cluster <- mirai::make_cluster(2)
  withr::defer(mirai::stop_cluster(cluster))
  expect_cluster_agrees(cluster)
})
