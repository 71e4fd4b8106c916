# A crash would end the whole run, so reaching an expectation is most of each test.

test_that("the calls work on whole objects, and leave out no export that takes one", {
  skip_if_not_installed("igraph")
  withr::local_seed(1)
  whole <- whole_objects()
  for (call in network_calls) expect_equal(outcome(call, whole$network, whole), "result")
  for (call in fit_calls) expect_equal(outcome(call, whole$fit, whole), "result")

  called <- unlist(lapply(c(network_calls, fit_calls), all.names))
  left_out <- setdiff(getNamespaceExports("duase"), called)
  expect_match(left_out, "^(read|download|sample|project)_")
})

test_that("a damaged network or fit gives a result or a refusal", {
  withr::local_seed(2)
  for (directed in c(TRUE, FALSE)) {
    whole <- whole_objects(directed = directed)
    expect_setequal(damage_outcomes(whole$network, network_calls, whole, each = 4), sound_outcomes)
    expect_setequal(damage_outcomes(whole$fit, fit_calls, whole, each = 4), sound_outcomes)
  }
})

test_that("edges that point outside the network are refused before they are read", {
  withr::local_seed(3)
  whole <- whole_objects()
  readers <- alist(
    duase(x, 2), omnibus(x, 2), multiple_ase(x, 2), unfold(x), t(x), as.data.frame(x),
    subset(x, nodes = 1:5), test_layers(x, 2), embed_new(fit, x)
  )
  for (field in c("offsets", "from", "to")) {
    for (damage in c("removed", "shortened", "missing", "negative", "huge", "as_text")) {
      x <- damaged(whole$network, c("edges", field), damage)
      outcomes <- vapply(readers, outcome, character(1), x = x, whole = whole)
      expect_equal(unique(outcomes), "refusal", info = paste(field, damage))
    }
  }
})
