threaded_network <- function() {
  withr::with_seed(1, as_multiplex(random_slices(300, 2, 3, 0.3)))
}

test_that("a fit depends on neither the seed nor the threads, and leaves the seed alone", {
  network <- threaded_network()
  withr::local_seed(1)
  state <- .Random.seed
  fit <- duase(network, d = 4, threads = 1)
  expect_identical(.Random.seed, state)
  set.seed(2)
  expect_identical(duase(network, d = 4, threads = 2), fit)
})

test_that("threads survive a fork", {
  skip_on_os("windows")
  network <- threaded_network()
  embed <- function(...) duase(network, d = 3, threads = 2)
  fit <- embed()
  expect_identical(parallel::mclapply(1:2, embed, mc.cores = 2), list(fit, fit))
})

test_that("the portable code and each vector width give the right fit", {
  networks <- withr::with_seed(2, list(
    sparse = random_slices(150, 2, 2, 0.02), dense = random_slices(150, 2, 2, 0.3),
    more_lanes = random_slices(100, 1, 30, 0.6)
  ))
  for (width in c("2", "4")) {
    fits <- callr::r(function(networks) lapply(networks, duase::duase, d = 6), list(networks),
      env = c(callr::rcmd_safe_env(), DUASE_VECTOR_WIDTH = width)
    )
    Map(expect_svd_of, fits, lapply(networks, dense_unfolding))
  }
})

test_that("a long call shows progress, stops at an interrupt, and leaves R usable", {
  skip_on_os("windows")
  hears_interrupts <- callr::r(function() {
    tryCatch(tools::pskill(Sys.getpid(), tools::SIGINT) && !is.null(Sys.sleep(1)),
      interrupt = function(condition) TRUE
    )
  })
  skip_if_not(hears_interrupts, "This is a background job, in which R ignores interrupts")
  outcome <- callr::r(function(network) {
    options(cli.progress_show_after = 0, cli.progress_handlers_only = "cli")
    shown <- FALSE
    interrupt_on_progress <- function(message) {
      if (!shown) tools::pskill(Sys.getpid(), tools::SIGINT)
      shown <<- TRUE
    }
    stopped <- tryCatch(
      withCallingHandlers(duase::ase(network, d = 5, threads = 2), message = interrupt_on_progress),
      interrupt = function(condition) "interrupted"
    )
    list(shown, stopped, duase::singular_values(diag(3), 1))
  }, list(cycle_graph(200001)), timeout = 120)
  expect_equal(outcome, list(TRUE, "interrupted", 1))
})

test_that("a call that is given `threads` never falls back on the default", {
  set.seed(1)
  whole <- whole_objects()
  whole$events <- as.data.frame(whole$network)
  whole$blocks <- matrix(c(0.5, 0.1, 0.1, 0.5), 2)
  calls <- alist(
    as_multiplex(events), as_multiplex(blocks), duase(events), duase(network, 2, laplacian = TRUE),
    omnibus(network), multiple_ase(network), singular_values(events, 2),
    select_dimension(network, "cv", max_d = 3), test_layers(events), test_times(network, 2),
    test_times(network, 2, "bootstrap", replicates = 20), vcov(fit), confint(fit), simulate(fit),
    align_embedding(fit, network), slice_distances(fit, debias = TRUE), iso_mirror(fit),
    change_points(fit), movers(fit, 3), changed_layers(fit, 3), trajectories(fit),
    cluster_nodes(fit, 2), sample_dmpsbm(12, blocks), sample_rdpg(blocks)
  )
  # Any use of this default is refused.
  withr::local_options(duase.threads = 0)
  for (call in calls) {
    expect_equal(outcome(call, NULL, whole), "refusal", label = deparse(call))
    call$threads <- 1
    expect_equal(outcome(call, NULL, whole), "result", label = deparse(call))
  }
  expect_identical(getOption("duase.threads"), 0)
})
