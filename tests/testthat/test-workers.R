cluster <- local_socket_cluster(2, environment())

test_that("a socket cluster gives the answers that one process gives", {
  expect_cluster_agrees(cluster)
})
