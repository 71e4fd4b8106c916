# Replicates are shuffles of the network or, given `draws`, come from its fit.
bootstrap_test <- function(network, over, d, replicates, draws) {
  fit <- quiet_fit(network, d)
  d <- length(fit$values)
  # A replicate holds its edges twice while it is drawn and again in the solver, and its positions.
  bytes <- 60 * length(network$edges$from) + 16 * sum(lengths(lapply(fit$rows, `[[`, "values")))
  workers <- min(resolve_threads(), replicates)
  check_memory(workers * bytes, paste("The bootstrap on", counted(workers, "thread")))
  rows <- slice_rows(fit, over)
  observed <- cpp_slice_scatter(rows)
  null <- if (is.null(draws)) shuffled_model(fit, over) else fitted_model(fit, over, draws)
  scatters <- run_replicates(null, replicates)
  p_value <- (1 + sum(scatters >= observed * (1 - replicate_rounding))) / (replicates + 1)
  exposure <- rep(1, length(rows$slices))
  if (variance_inflation(volume_moments(network, over, exposure)) > tolerable_inflation) {
    p_value <- max(p_value, moment_test(network, over, d, exposure)$p.value, na.rm = TRUE)
  }
  list(
    statistic = c(S = observed), parameter = c(replicates = replicates), d = d, p.value = p_value,
    replicates = scatters
  )
}

# A replicate is embedded to four digits, and one that ties with the data counts against them.
replicate_rounding <- 1e-4

# Replicates have independent slices. This much more variance takes a level of 0.05 to 0.054.
tolerable_inflation <- 1.05

check_drawable <- function(network, draws) {
  sums <- draws * network$edges$weight
  faulty <- sums < 0 | sums > draws + 1e-6 | abs(sums - round(sums)) > 1e-6
  if (any(faulty)) {
    abort(
      "The parametric bootstrap draws binary edges, and this network has the weight ",
      format(network$edges$weight[faulty][[1]]), ". Use another `method`, or give `draws` if each ",
      "slice is an average of that many binary networks."
    )
  }
}

# The fit with every compared slice at the slices' mean.
fitted_model <- function(fit, over, draws) {
  network <- fit$network
  null <- list(
    left = positions(fit, "layer"), right = positions(fit, "time"), over_times = over == "time",
    directed = network$directed, draws = draws, loops = network$bipartite || has_loops(network)
  )
  side <- slice_side(fit, over)
  null[[side]][] <- rowMeans(null[[side]], dims = 2)
  null
}

shuffled_model <- function(fit, over) {
  list(network = fit$network, over_times = over == "time", d = length(fit$values))
}

# Each replicate has its own seed, so the result does not depend on how they are shared out.
run_replicates <- function(null, replicates) {
  seed <- sample.int(2^51, 1)
  if (!has_future_plan()) {
    return(replicate_scatters(null, seed, replicates))
  }
  workers <- min(future::nbrOfWorkers(), replicates, max_future_batches)
  ends <- round(seq(0, replicates, length.out = workers + 1))
  batches <- Map(function(first, count) {
    job <- as.call(list(replicate_scatters, null, seed + first, count, getOption("duase.threads")))
    future::future(job, substitute = FALSE, globals = FALSE, packages = "duase")
  }, utils::head(ends, -1), diff(ends))
  unlist(future::value(batches))
}

# A batch scheduler reports infinitely many workers.
max_future_batches <- 100

has_future_plan <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

# A future's worker does not share our options, so it is handed `threads`.
replicate_scatters <- function(null, first_seed, count, threads = getOption("duase.threads")) {
  scatters <- if (is.null(null$network)) cpp_fitted_scatter else cpp_shuffled_scatter
  run_core(scatters, null, first_seed, count, task = "Resampling", threads = threads)
}
