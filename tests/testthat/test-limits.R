test_that("too many nodes, layers, times or slices are refused before any are made", {
  too_many <- 1e8 + 1
  events <- data.frame(from = 1, to = 2)
  for (x in list(events, diag(2), as_multiplex(events))) {
    expect_refusal(as_multiplex(x, nodes = seq_len(too_many)), "100,000,000 nodes")
  }
  withr::local_options(duase.memory_limit = Inf)
  expect_refusal(sample_dmpsbm(too_many, matrix(0)), "100,000,000 nodes")
  expect_refusal(sample_dmpsbm(2, array(0, c(1, 1, 1e5 + 1, 1))), "100,000 layers")
  expect_refusal(sample_dmpsbm(2, array(0, c(1, 1, 1, 1e5 + 1))), "100,000 times")
  positions <- array(0, c(2, 1, 4000))
  expect_refusal(sample_dmprdpg(positions, positions), "10,000,000 slices")
  expect_refusal(as_multiplex(network_at(c(0, 1e9)), by = 1), "100,000 times")
})

test_that("the memory limit is the least of the control groups'", {
  root <- withr::local_tempdir()
  put <- function(path, text) {
    dir.create(dirname(file.path(root, path)), showWarnings = FALSE, recursive = TRUE)
    writeLines(text, file.path(root, path))
  }
  limit <- function(...) cgroup_limit(local_text(...), root)
  expect_identical(cgroup_limit(file.path(root, "absent"), root), Inf)
  put("jobs/7/memory.max", "max")
  expect_identical(limit("0::/jobs/7"), Inf)
  put("jobs/memory.max", "4000000000")
  expect_identical(limit("0::/jobs/7"), 4e9)
  expect_identical(limit("0::/"), Inf)
  # In a container, the group named on the host is mounted as the root.
  put("memory/memory.limit_in_bytes", "2000000000")
  expect_identical(limit("5:cpu:/", "4:memory:/docker/abc", "0::/"), 2e9)
})

test_that("a job that fits the machine, but not what is free of it, is refused", {
  held <- numeric(2^25) + 1
  total <- ps::ps_system_memory()$total
  expect_refusal(check_memory(total - 4 * length(held), "This"), "This needs about")
  expect_null(check_memory(2^20, "This"))
})

test_that("errors carry the call that the user wrote", {
  call_of <- function(code) conditionCall(tryCatch(code, duase_error = identity))
  events <- data.frame(from = 1, to = NA)
  expect_identical(call_of(as_multiplex(events)), quote(as_multiplex(events)))
  expect_identical(call_of(duase(events, 1)), quote(duase(events, 1)))
  expect_identical(call_of(duase(as_multiplex(events))), quote(as_multiplex(events)))
  expect_identical(call_of(do.call("as_multiplex", list(events))), quote(as_multiplex()))
  network <- small_network()
  expect_identical(call_of(subset(network, time_ = 1)), quote(subset(network, time_ = 1)))
  expect_refusal(as_multiplex(network, transform = "log"), "`transform` must be one of")
})
