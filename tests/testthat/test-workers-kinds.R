test_that("an MPI cluster gives the answers of one machine", {
  skip_if_not("mpi" %in% tested_engines(), "DUASE_ENGINES does not list mpi")
  cluster <- parallel::makeCluster(2, type = "MPI")
  withr::defer(parallel::stopCluster(cluster))
  expect_cluster_agrees(cluster)
})

test_that("a cluster of mirai gives the answers of one machine", {
  skip_if_not("mirai" %in% tested_engines(), "DUASE_ENGINES does not list mirai")
  cluster <- mirai::make_cluster(2)
  withr::defer(mirai::stop_cluster(cluster))
  expect_cluster_agrees(cluster)
})
