test_that("a fit's table holds each coordinate under its labels", {
  slices <- withr::with_seed(1, random_slices(5, 2, 3, 1))
  dimnames(slices) <- list(letters[1:5], letters[1:5], c("aid", "trade"), 2001:2003)
  fit <- duase(slices, 2)
  table <- tidy(fit)
  expect_equal(nrow(table), 5 * 2 * (2 + 3))
  expect_equal(
    table$value[table$node == "c" & table$time %in% "2002"], fit$right["c", , "2002"]
  )
  expect_equal(
    table$value[table$node == "e" & table$layer %in% "trade"], fit$left["e", , "trade"]
  )

  wide <- duase(slices, 2, unfolding = "wide")
  table <- tidy(wide, side = "receiver")
  expect_equal(
    table$value[table$node == "a" & table$layer == "aid" & table$time == "2003"],
    wide$right["a", , "aid: 2003"]
  )
  expect_refusal(tidy(fit, sides = "sender"), "sides")
})

test_that("glance() gives the share of squares explained", {
  expect_equal(glance(ase(diag(c(3, 4)), 1))$explained, 16 / 25)
  expect_equal(glance(ase(complete_graph(4), 1))$explained, 9 / 12)
})

test_that("a fit whose fields were cut is refused", {
  fit <- ase(complete_graph(4), 2)
  for (field in c("rows", "values", "network", "settings")) {
    damaged <- fit
    damaged[[field]] <- fit[[field]][1]
    expect_refusal(tidy(damaged), "edited")
    expect_refusal(predict(damaged, data.frame(from = 1, to = 2)), "edited")
  }
  expect_refusal(fit$left <- fit$left[-1, , , drop = FALSE], "4 nodes x d x 1 slice")
})

test_that("the node table's columns follow each row of a fit's table", {
  events <- data.frame(from = c("a", "b", "b"), to = c("x", "y", "z"), time = c(1, 1, 2))
  nodes <- data.frame(node = c("z", "y", "x", "b", "a"), value = factor(c("Z", "Y", "X", "B", "A")))
  fit <- duase(as_multiplex(events, nodes = nodes, bipartite = TRUE), d = 2)
  for (side in c("both", "receiver")) {
    table <- tidy(fit, side = side)
    expect_identical(table$node_value, factor(toupper(table$node), levels(nodes$value)))
  }
})
