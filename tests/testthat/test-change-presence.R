# Nodes 61-80 join at time 21, nodes 81-100 at time 41, and nodes 1-10 leave after time 64.
in_waves <- function(network) {
  stays <- data.frame(
    node = c(1:10, 61:100), start = rep(c(1, 21, 41), c(10, 20, 20)),
    end = rep(c(64, 84), c(10, 40))
  )
  edges <- as.data.frame(network)
  time <- as.integer(edges$time)
  there <- function(node) {
    row <- match(as.integer(node), stays$node)
    is.na(row) | (time >= stays$start[row] & time <= stays$end[row])
  }
  as_multiplex(edges[there(edges$from) & there(edges$to), ], present = stays)
}

test_that("nodes that are known to come and go are no change", {
  for (design in quiet_designs[c("Q1 B", "Q2 0.5", "Q5 B")]) {
    expect_lte(share_of_seeds(5, nrow(change_points(duase(in_waves(design()), 2))) > 0), 0.2)
  }
  set.seed(1)
  unknown <- as_multiplex(in_waves(quiet_designs$`Q1 B`()), present = "all")
  changes <- change_points(duase(unknown, 2))
  expect_equal(changes$time, c("21", "41", "65"))
  expect_equal(unique(changes$what), "turnover")
})

test_that("a node that joins in the middle of a period is no change", {
  regrouped <- function() as_multiplex(in_waves(quiet_designs$`Q1 B`()), by = 2)
  expect_lte(share_of_seeds(5, nrow(change_points(duase(regrouped(), 2))) > 0), 0.2)
})

test_that("a change among those who are present is found", {
  expect_equal(share_of_seeds(3, {
    changes <- change_points(duase(in_waves(changing_designs$`S1 Q1 B`$draw()), 2))
    identical(paste(changes$time, changes$what), "43 pattern") && changes$size > 0
  }), 1)
})

test_that("cells that never vary give series that never vary, whoever is absent", {
  set.seed(2)
  cells <- array(stats::rnorm(64), c(8, 8, 1, 12)) * rep(2^(1:12), each = 64)
  stays <- data.frame(node = c(1, 2, 2, 3), start = c(4, 1, 9, 1), end = c(12, 5, 12, 10))
  cells[1, , , 1:3] <- cells[, 1, , 1:3] <- cells[2, , , 6:8] <- cells[, 2, , 6:8] <- 0
  cells[3, , , 11:12] <- cells[, 3, , 11:12] <- 0
  views <- period_views(as_multiplex(cells, present = stays), 2)
  expect_equal(diff(c(views$volume$values)), rep(log(2), 11), tolerance = 1e-5)
  for (view in views[-1]) expect_lt(max(abs(view$values)), 1e-5)
})

test_that("two periods that share a short length are no change", {
  halved <- function() as_multiplex(quiet_designs$`Q1 B`(), by = 2)
  expect_lte(share_of_seeds(5, nrow(change_points(duase(halved(), 2))) > 0), 0.2)
})
