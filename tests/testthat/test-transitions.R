# Groups over time with just these nodes x times `labels`.
labelled_groups <- function(labels) {
  dimnames(labels) <- list(seq_len(nrow(labels)), 2000 + seq_len(ncol(labels)))
  probabilities <- array(1, c(nrow(labels), 1, ncol(labels)))
  structure(
    list(labels = labels, probabilities = probabilities, over = "time"),
    class = c("duase_clusters", "duase_result")
  )
}

# The kinds of flows of `nodes` from each group in `from` to that in `to`, in their order.
kinds_of <- function(from, to, nodes) {
  flows <- transitions(labelled_groups(cbind(rep(from, nodes), rep(to, nodes))))
  flows$kind[match(paste(from, to), paste(flows$from, flows$to))]
}

test_that("flows are the cross-tables of the labels, and bands fill their bars", {
  withr::local_seed(1)
  for (run in 1:10) {
    labels <- matrix(sample(c(NA, seq_len(run %% 5 + 1)), 160, TRUE), 40)
    flows <- transitions(labelled_groups(labels))
    pairs <- paste(2001 + col(labels[, -1]), labels[, -4], labels[, -1])
    expected <- c(table(pairs[!endsWith(pairs, "NA NA")]))
    found <- stats::setNames(flows$nodes, paste(flows$time, flows$from, flows$to))
    expect_mapequal(found, expected)
    expect_equal(flows$kind == "enters", is.na(flows$from))
    expect_equal(flows$kind == "leaves", is.na(flows$to))

    bars <- ggplot2::layer_data(autoplot(flows), 2)
    sizes <- apply(labels, 2, tabulate, 5)
    expect_equal(sort(abs(bars$ymax - bars$ymin)), sort(sizes[sizes > 0]))
    bands <- ggplot2::layer_data(autoplot(flows), 1)
    ends <- bands[bands$x %in% c(bars$xmin, bars$xmax), ]
    expect_gte(nrow(ends), 2 * sum(!is.na(flows$from + flows$to)))
    expect_true(all(mapply(function(x, y) {
      any(x >= bars$xmin & x <= bars$xmax & (y - bars$ymin) * (y - bars$ymax) < 1e-9)
    }, ends$x, ends$y)))
  }
})

test_that("kinds follow the members, not the labels", {
  expect_equal(kinds_of(c(1, 1, 2), c(1, 3, 2), c(30, 10, 20)), c("splits", "splits", "continues"))
  expect_equal(kinds_of(1:3, c(1, 1, 3), c(30, 10, 20)), c("merges", "merges", "continues"))
  expect_equal(kinds_of(1:2, 2:1, c(30, 10)), c("continues", "continues"))
  expect_equal(kinds_of(c(1, 1, 2), c(1, 2, 2), c(20, 30, 20))[1:2], c("continues", "moves"))
  expect_equal(
    kinds_of(c(1, 1, 2, 2), c(1, 3, 2, 3), c(30, 10, 20, 1)),
    c("splits", "splits", "continues", "moves")
  )
})

test_that("one stray in a group whose members all turn over is neither a split nor a merge", {
  expect_equal(
    kinds_of(c(1, 1, 2, NA), c(1, 2, NA, 2), c(30, 1, 20, 20)),
    c("continues", "moves", "leaves", "enters")
  )
  expect_equal(kinds_of(c(1, 2, 2, NA), c(1, 1, NA, 2), c(30, 1, 20, 20))[2], "moves")
})

test_that("planted splits and merges come out as such, and nothing else does", {
  for (name in names(group_histories)) {
    for (seed in 1:3) {
      network <- withr::with_seed(seed, sample_history(group_histories[[name]]$groups))
      expect_equal(found_events(network), group_histories[[name]]$events, info = paste(name, seed))
    }
  }
})

test_that("a split or merge is found once where most nodes are silent at each time", {
  split <- group_history(NULL, rep(300, 3), c(30, 30), c(1, 2, 2), 1:3)$groups
  for (seed in 1:3) {
    found <- function(groups) found_events(withr::with_seed(seed, sample_history(groups, 1, TRUE)))
    expect_equal(found(split), "31 splits")
    expect_equal(found(split[, 60:1]), "31 merges")
  }
})

test_that("the classes of the Lyon school merge at noon and part after lunch", {
  flows <- transitions(cluster_nodes(duase(lyon_contacts(3600)), over = "time"))
  leading <- function(kind) {
    names(sort(-tapply(flows$nodes * (flows$kind == kind), flows$time, sum)))[1:2]
  }
  expect_setequal(leading("merges"), c("12", "36"))
  expect_setequal(leading("splits"), c("14", "38"))
})

test_that("times can be chosen, and empty ones are passed over", {
  labels <- cbind(rep(1, 20), NA, 1, rep(1:2, 10))
  groups <- labelled_groups(labels)
  expect_equal(unique(transitions(groups)$before), c("2001", "2003"))
  expect_equal(
    tidy(transitions(groups, at = c(2004, 2001))),
    data.frame(time = "2004", before = "2001", from = 1L, to = 1:2, nodes = 10L, kind = "splits")
  )
  expect_output(print(transitions(groups)), "1 split and 0 merges.*2004 +splits +1 +1, 2 +20")
  steady <- transitions(groups, at = c(2001, 2003))
  expect_output(print(steady), "No group splits or merges over 2 times")
  expect_drawable(steady)
  expect_drawable(transitions(labelled_groups(cbind(c(1, NA), c(NA, 1)))))
  expect_refusal(transitions(groups, at = 2001:2002), "`at` has 1 time with edges")
  expect_refusal(transitions(groups, at = 1999), "1999")
})

test_that("only groups over time are taken", {
  fit <- duase(withr::with_seed(1, sample_dmpsbm(40, array(0.1 + diag(0.5, 2), c(2, 2, 2, 1)))))
  for (wrong in list(fit, cluster_nodes(fit), cluster_nodes(fit, over = "layer"), NULL)) {
    expect_refusal(transitions(wrong), "over = \"time\"")
  }
  expect_refusal(transitions(cluster_nodes(fit, over = "time")), "at least 2")
})

test_that("groups that are apart only at first are found in an undirected network", {
  history <- group_histories[["early merge"]]
  for (seed in 1:3) {
    network <- withr::with_seed(seed, sample_history(history$groups, 40, directed = FALSE))
    expect_identical(found_events(network), history$events)
  }
})

test_that("nodes that change group in the middle of a period move, and split nothing", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    groups <- matrix(rep(1:3, each = 60), 180, 16)
    groups[1:20, 8:16] <- 2
    halves <- as.data.frame(sample_history(groups, degree = 15))
    halves$time <- (as.integer(halves$time) + 1) %/% 2
    flows <- transitions(cluster_nodes(duase(as_multiplex(halves)), over = "time"))
    expect_false(any(flows$kind %in% c("splits", "merges")))
    expect_gte(sum(flows$nodes[flows$kind == "moves" & flows$time %in% 4:5]), 18)
  }
})

test_that("a group that is apart for one time and returns has split and merged", {
  withr::local_seed(1)
  history <- group_history(NULL, rep(50, 3), c(3, 1, 3), c(1, 2, 2), 1:3, c(1, 2, 2))
  expect_identical(found_events(sample_history(history$groups, 50)), c("4 splits", "5 merges"))
})
