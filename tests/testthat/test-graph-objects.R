test_that("igraph objects keep their edges, direction and attributes", {
  skip_if_not_installed("igraph")
  events <- data.frame(from = c("b", "b", "a"), to = c("a", "a", "a"), layer = c("x", "x", "y"))
  nodes <- data.frame(name = c("b", "a", "c"), size = 1:3)
  for (directed in c(TRUE, FALSE)) {
    graph <- igraph::graph_from_data_frame(events, directed, nodes)
    net <- as_multiplex(graph)
    expect_identical(net, as_multiplex(events, directed = directed, nodes = nodes))
    graphs <- list(x = list(as_igraph(net, "x")), y = list(as_igraph(net, "y")))
    expect_identical(as_multiplex(graphs), net)
  }
  expect_identical(dim(as_multiplex(igraph::make_empty_graph(3))), c(3L, 3L, 1L, 1L))
  expect_true(as_multiplex(list(igraph::make_full_graph(3, directed = TRUE)))$directed)
  expect_refusal(as_multiplex(list(graph, graph)), "layers or times of its own")
  skip_if_not_installed("tidygraph")
  expect_identical(as_multiplex(tidygraph::as_tbl_graph(graph)), net)
})

test_that("two-mode graphs are bipartite", {
  skip_if_not_installed("igraph")
  net <- as_multiplex(matrix(c(1, 0, 2, 3, 0, 1), 2, dimnames = list(1:2, 1:3)), bipartite = TRUE)
  expect_identical(edge_text(as_igraph(net)), edge_text(net))
  graph <- igraph::make_bipartite_graph(c(TRUE, FALSE, FALSE), c(1, 2, 1, 3))
  expect_identical(dimnames(as_multiplex(graph))[1:2], list(from = c("2", "3"), to = "1"))
  expect_false(as_multiplex(graph, bipartite = FALSE)$directed)
})

test_that("network objects keep their edges, direction and attributes", {
  skip_if_not_installed("network")
  events <- data.frame(from = c("b", "a"), to = c("a", "c"), time = c(2, 1), weight = c(3, 4))
  nodes <- data.frame(name = c("b", "a", "c", "d"), size = 1:4)
  for (directed in c(TRUE, FALSE)) {
    graph <- network::as.network(events, directed = directed, vertices = nodes)
    expect_identical(as_multiplex(graph), as_multiplex(events, directed = directed, nodes = nodes))
  }
  modes <- network::network(matrix(c(1, 0, 1, 1, 0, 1), 2), bipartite = 2, directed = FALSE)
  expect_identical(dim(as_multiplex(list(modes, modes))), c(2L, 3L, 1L, 2L))
  expect_identical(dim(as_multiplex(network::network.initialize(3))), c(3L, 3L, 1L, 1L))
})

test_that("igraph's vertices are matched by id, and 0/1 types are modes", {
  skip_if_not_installed("igraph")
  keyed <- function(ends, id) igraph::set_vertex_attr(igraph::make_graph(ends, 3), "id", value = id)
  graphs <- list(keyed(1:2, c("a", "b", "c")), keyed(3:2, c("c", "b", "a")))
  expect_identical(edge_text(graphs), c("a b 1 1 1", "a b 1 2 1"))
  star <- igraph::set_vertex_attr(igraph::make_star(3, "undirected"), "type", value = c(1, 0, 0))
  expect_identical(dimnames(as_multiplex(star))[1:2], list(from = c("2", "3"), to = "1"))
})

test_that("the graphs of a list share their arguments, and one note", {
  skip_if_not_installed("igraph")
  arc <- igraph::set_edge_attr(igraph::make_graph(1:2), "colour", value = "red")
  expect_silent(as_multiplex(list(arc, arc)))
  graphs <- lapply(2:3, function(count) igraph::set_edge_attr(arc, "count", value = count))
  expect_length(capture_messages(as_multiplex(graphs)), 1)
  expect_identical(edge_text(graphs, weight = "count"), c("1 2 1 1 2", "1 2 1 2 3"))
  expect_refusal(as_multiplex(list(diag(2)), weight = "count"), "Unknown argument")
})

test_that("a statnet network.list has a time for each network", {
  skip_if_not_installed("network")
  graph <- network::as.network(data.frame(from = "a", to = "b"))
  graphs <- structure(list(graph, graph), class = "network.list")
  expect_identical(edge_text(graphs), c("a b 1 1 1", "a b 1 2 1"))
})

test_that("a matrix with a table's column names lists edges", {
  edges <- cbind(from = 1:4, to = c(2, 3, 4, 1), weight = 2)
  expect_identical(as_multiplex(edges), as_multiplex(as.data.frame(edges)))
  expect_length(edge_text(edges), 4)
  expect_length(edge_text(list(edges, edges)), 8)
  words <- c("from", "to")
  expect_identical(as_multiplex(matrix(1:4, 2, dimnames = list(words, words)))$senders, words)
})

test_that("the tail of an arc sends, and the head of a triple", {
  expect_refusal(as_multiplex(data.frame(tail = 1, head = 2)), "from = \"tail\"")
  expect_refusal(as_multiplex(data.frame(head = 1, tail = 2)), "from = \"tail\"")
  expect_refusal(as_multiplex(data.frame(head = 1, relation = 1, tail = 2)), "from = \"head\"")
})

test_that("a networkDynamic object is cut into periods", {
  skip_if_not_installed("networkDynamic")
  graph <- network::network.initialize(4, directed = FALSE)
  network::add.edges(graph, c(1, 1, 2), c(4, 2, 3))
  network::set.edge.attribute(graph, "weight", c(9, 2, 4))
  network::delete.edges(graph, 1)
  networkDynamic::activate.edges(graph, onset = c(0, 1), terminus = c(2, 4), e = 2:3)
  networkDynamic::activate.vertices(graph, onset = 0, terminus = 4)
  net <- expect_silent(as_multiplex(graph, by = 2))
  expect_identical(edge_text(net), c("1 2 1 0 2", "2 3 1 0 2", "2 3 1 2 4"))
  expect_identical(dim(as_multiplex(graph)), c(4L, 4L, 1L, 4L))
  expect_false(net$directed)
  networkDynamic::activate.edge.attribute(graph, "weight", 3, onset = 0, terminus = 1, e = 2)
  expect_refusal(as_multiplex(graph), "change over time")

  panels <- lapply(list(1:2, 2:3), function(ends) {
    network::add.edges(network::network.initialize(3), ends[1], ends[2])
  })
  dynamic <- networkDynamic::networkDynamic(network.list = panels, start = 1, verbose = FALSE)
  expect_identical(edge_text(dynamic), edge_text(panels))
})
