test_that("cells hold the sums that Matrix finds, whatever the row order and threads", {
  withr::local_seed(1)
  for (count in c(1, 7, 60, 900, 5000, 150000)) {
    size <- c(sample(c(2, 40, 3000), 1), sample(3, 2, replace = TRUE))
    events <- random_events(count, size[1], size[2], size[3])
    if (count == 900) events$weight <- NULL
    net <- as_multiplex(events, threads = 1)
    block <- function(node, slice, labels) {
      match(node, net$senders) + length(net$senders) * (match(slice, labels) - 1)
    }
    expected <- Matrix::sparseMatrix(
      block(events$from, events$layer, net$layers), block(events$to, events$time, net$times),
      x = events$weight %||% 1, dims = dim(net)[1:2] * dim(net)[3:4]
    )
    expect_lt(max(abs(unfold(net) - expected)), 1e-8)
    expect_false(any(net$edges$weight == 0))
    expect_identical(as_multiplex(events[sample(count), ], threads = 3), net)
  }
})

test_that("a round trip through a data frame changes nothing", {
  withr::local_seed(2)
  options <- list(
    list(), list(directed = FALSE), list(bipartite = TRUE), list(by = 4), list(loops = FALSE),
    list(nodes = data.frame(node = 30:1, size = 1:30)), list(transform = "binary")
  )
  for (option in rep(options, 4)) {
    net <- do.call(as_multiplex, c(list(random_events(sample(80, 1), 25, 3, 18)), option))
    expect_identical(as_multiplex(as.data.frame(net)), net)
  }
})

test_that("undirected events add up, and a loop counts once", {
  events <- data.frame(from = c("a", "b", "a"), to = c("b", "a", "a"))
  dense <- function(...) unname(as.matrix(snapshot(as_multiplex(events, ...))))
  expect_equal(dense(directed = FALSE), matrix(c(1, 2, 2, 0), 2))
  expect_equal(dense(loops = FALSE), matrix(c(0, 1, 1, 0), 2))
  expect_equal(dense(directed = FALSE, transform = "log1p"), log1p(matrix(c(1, 2, 2, 0), 2)))
  expect_equal(dense(directed = FALSE, transform = "binary"), matrix(c(1, 1, 1, 0), 2))
  net <- as_multiplex(events)
  expect_identical(as_multiplex(net), net)
  expect_identical(as_multiplex(net, directed = FALSE), as_multiplex(events, directed = FALSE))
  expect_refusal(as_multiplex(cbind(events, weight = -2), transform = "log1p"), "above -1")
})

test_that("a node is one node whatever the type of its column", {
  for (to in list(100000L, 1e5, "100000", "1e+05", factor(1e5))) {
    net <- as_multiplex(data.frame(from = c(100000L, 9L), to = to))
    expect_identical(net$senders, c("9", "100000"))
  }
  events <- data.frame(from = c("007", "NA"), to = c("7", "b"))
  expect_message(net <- as_multiplex(events), "may mean \"unknown\"")
  expect_identical(net$senders, c("007", "7", "NA", "b"))
  expect_refusal(as_multiplex(data.frame(from = 1234567890123456789, to = 1)), "as text")
  skip_if_not_installed("bit64")
  ids <- c("1234567890123456788", "1234567890123456789")
  long <- data.frame(from = bit64::as.integer64(ids), to = ids[1])
  expect_identical(as_multiplex(long)$senders, ids)
})

test_that("accents survive any encoding and locale", {
  name <- "C\u00f4te"
  spellings <- c(name, iconv(name, "UTF-8", "latin1"), "Co\u0302te", rawToChar(charToRaw(name)))
  events <- data.frame(from = spellings, to = "\u65e5\u672c")
  withr::local_locale(LC_CTYPE = "C", LC_COLLATE = "C")
  expect_identical(as_multiplex(events)$senders, c(name, "\u65e5\u672c"))
  expect_refusal(as_multiplex(data.frame(from = c("a", "C\xf4te"), to = "b")), "Row 2.*UTF-8")
})

test_that("factors keep their levels, and `nodes` sets the order", {
  layer <- factor("low", c("low", "high"))
  events <- data.frame(from = "a", to = "b", layer = layer, time = factor("z", c("z", "y")))
  net <- as_multiplex(events, nodes = c("c", "b", "a"))
  expect_identical(
    dimnames(net),
    list(from = c("c", "b", "a"), to = c("c", "b", "a"), layer = levels(layer), time = c("z", "y"))
  )
  expect_identical(edge_text(net), "a b low z 1")
  expect_refusal(as_multiplex(events, nodes = "a"), "lacks \"b\"")
  expect_refusal(as_multiplex(events, nodes = c("a", "b", "a")), "twice")
})

test_that("a node table follows the nodes into tables", {
  nodes <- data.frame(team = c("x", "y"), Name = c(2, 1e5), size = 1:2)
  net <- subset(as_multiplex(data.frame(from = 2, to = 1e5), nodes = nodes), nodes = 1e5)
  expect_identical(
    with_node_data(data.frame(node = "100000", size = 0), net),
    data.frame(node = "100000", size = 0, team = "y", node_size = 2L)
  )
})

test_that("wide tables make a layer of each column, and bipartite ones two sets of nodes", {
  wide <- data.frame(from = c("a", "b"), to = c("b", "c"), y = c(2, 0), x = c(1, 3))
  expect_identical(edge_text(wide, weight = c("y", "x")), c("a b y 1 2", "a b x 1 1", "b c x 1 3"))
  expect_refusal(as_multiplex(cbind(wide, layer = 1), weight = c("y", "x")), "layer = NULL")
  net <- as_multiplex(wide[1:2], bipartite = TRUE, loops = FALSE)
  expect_identical(dimnames(net)[1:2], list(from = c("a", "b"), to = c("b", "c")))
  expect_length(net$edges$from, 2)
  expect_refusal(as_multiplex(wide[1:2], bipartite = TRUE, directed = FALSE), "bipartite")
})

test_that("columns match loosely, and none is lost unnoticed", {
  events <- data.frame(" From" = "a", "TO " = "b", Time = 1, check.names = FALSE)
  expect_identical(edge_text(events), "a b 1 1 1")
  ends <- data.frame(from = "a", to = "b")
  expect_refusal(as_multiplex(cbind(ends, eventDate = "2020")), "time = \"eventDate\"")
  expect_refusal(as_multiplex(cbind(ends, when = as.Date("2020-01-01"))), "time = \"when\"")
  expect_refusal(as_multiplex(cbind(ends, relation = "x")), "layer = \"relation\"")
  expect_message(as_multiplex(cbind(ends, jahr = 2020)), "does not use \"jahr\"")
  expect_message(as_multiplex(cbind(ends, layer = 1, time = 1, n = 2)), "weight = \"n\"")
  expect_silent(as_multiplex(cbind(ends, year = 2020), time = NULL, layer = NULL))
  expect_refusal(as_multiplex(data.frame(source = 1, target = 2)), "from = \"source\"")
  expect_refusal(as_multiplex(ends, time = "time"), "no column \"time\"")
  expect_refusal(as_multiplex(ends, by = "month"), "no time column")
  expect_refusal(as_multiplex(ends, direted = FALSE), "direted = FALSE")
})

test_that("a faulty row is named", {
  events <- data.frame(from = c("a", "b", "c"), to = "d", layer = "x", time = 1, weight = 1)
  with_cell <- function(column, value) {
    events[[column]][2] <- value
    as_multiplex(events)
  }
  for (column in names(events)) expect_refusal(with_cell(column, NA), paste0("Row 2 .*", column))
  expect_refusal(with_cell("to", " "), "Row 2 has no node")
  expect_refusal(with_cell("weight", Inf), "Row 2 .*Inf")
  expect_refusal(with_cell("weight", "1,500"), "Row 2 .*1,500.*`dec`")
  expect_warning(with_cell("from", "A"), "\"A\" \\(row 2\\) and \"a\" \\(row 1\\)")
  expect_warning(with_cell("from", "a."), "\"a[.]\" \\(row 2\\) differ only in .*full stop")
  expect_refusal(as_multiplex(events[0, ]), "no rows")
  expect_refusal(as_multiplex(data.frame(from = 1, to = 2, weight = c(1e308, 1e308))), "add up")
})

test_that("input past a limit is refused", {
  expect_refusal(network_at(.POSIXct(1:200000, "UTC")), "100,000 times.*`by`")
  expect_refusal(network_at(c(0, 1e12), by = 1), "from 0 \\(row 1\\) to 1000000000000")
  events <- data.frame(from = 1, to = 2, layer = 1:4000, time = 1:4000)
  expect_refusal(suppressMessages(as_multiplex(events)), "10,000,000 slices")
})

test_that("the real data sets have the sizes that their makers give", {
  expect_identical(dim(paper_findkg()), c(13637L, 13637L, 15L, 20L))
  expect_identical(sum(paper_findkg()$edges$weight), 241948)
  icews <- get(load(real_data("icews", "icews.rda")))
  quads <- c("verbCoop", "matlCoop", "verbConf", "matlConf")
  net <- as_multiplex(icews, "i", "j", time = "year", weight = quads)
  expect_identical(dim(net), c(152L, 152L, 4L, 13L))
  expect_equal(summary(net)$layers$weight, unname(colSums(icews[quads])))
  net <- as_multiplex(read_events(real_data("gdelt", "monthly.csv.gz")), directed = FALSE)
  expect_identical(dim(net), c(199L, 199L, 2L, 74L))
})

test_that("a table that lists each pair once is pointed out, unless its direction is given", {
  pairs <- stats::setNames(as.data.frame(t(utils::combn(200, 2))), c("from", "to"))
  expect_message(as_multiplex(pairs), "one direction only")
  for (directed in c(TRUE, FALSE)) expect_silent(as_multiplex(pairs, directed = directed))
  expect_silent(as_multiplex(rbind(pairs, data.frame(from = pairs$to, to = pairs$from))))
  expect_silent(as_multiplex(expand.grid(from = 1:50, to = 51:100)))
  expect_silent(as_multiplex(data.frame(from = 1:500, to = 2:501)))
})

test_that("a table given for labels is refused", {
  events <- data.frame(from = 1, to = 2, time = 3)
  expect_refusal(subset(as_multiplex(events), times = events), "not a table.*[$]time")
})

test_that("numbers give the same network as their text", {
  withr::local_seed(1)
  ids <- c(-7, 0, 9, 10, 1e5, 2^31 - 1, sample.int(1e9, 5e4))
  for (pool in list(ids, as.integer(ids), c(ids, 2^31))) {
    numbers <- data.frame(from = pool, to = rev(pool))
    text <- list2DF(lapply(numbers, format, scientific = FALSE, trim = TRUE))
    expect_identical(as_multiplex(numbers), as_multiplex(text))
  }
})

test_that("ids are the same nodes when only one column writes them as decimals", {
  events <- read_events(local_text("from,to", "1,2.0", "2,10.0"))
  expect_identical(edge_text(events), c("1 2 1 1 1", "2 10 1 1 1"))
  expect_identical(as_multiplex(data.frame(from = "1.0", to = "2.0"))$senders, c("1.0", "2.0"))
})

test_that("a small table of ordered pairs is taken to list them one way", {
  pairs <- stats::setNames(as.data.frame(t(utils::combn(8, 2))), c("from", "to"))
  expect_message(as_multiplex(pairs), "one direction only")
  expect_silent(as_multiplex(data.frame(from = 1:50, to = 2:51)))
})
