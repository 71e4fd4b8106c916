bootstrap_test <- function(network, over, d, replicates, draws) {
  fit <- quiet_fit(network, d)
  positions <- slice_positions(fit, over)
  observed <- cpp_slice_scatter(positions, dim(positions)[[3]])
  # A replicate holds its edges twice while it is drawn and again in the solver, and its positions.
  bytes <- 60 * length(network$edges$from) + 16 * (length(fit$left) + length(fit$right))
  workers <- min(resolve_threads(), replicates)
  check_memory(workers * bytes, paste("The bootstrap on", counted(workers, "thread")))
  scatters <- run_replicates(null_model(fit, over, draws), replicates)
  list(
    statistic = c(S = observed), parameter = c(replicates = replicates), d = length(fit$values),
    p.value = (1 + sum(scatters >= observed)) / (replicates + 1), replicates = scatters,
    dispersion = count_dispersion(fit, draws)
  )
}

# The fit with every compared slice at the slices' mean.
null_model <- function(fit, over, draws) {
  network <- fit$network
  side <- if (over == "time") "right" else "left"
  fit[[side]][] <- rowMeans(fit[[side]], dims = 2)
  list(
    left = fit$left, right = fit$right, over_times = over == "time", counts = has_counts(network),
    directed = network$directed, draws = draws,
    loops = network$bipartite || has_loops(network)
  )
}

has_counts <- function(network) {
  max(network$edges$weight, 1) > 1
}

check_drawable <- function(network, draws) {
  sums <- draws * network$edges$weight
  faulty <- sums < 0 | abs(sums - round(sums)) > 1e-6
  if (any(faulty)) {
    abort(
      "The bootstrap draws binary edges or counts, and this network has the weight ",
      format(network$edges$weight[faulty][[1]]), ". Use `method = \"moment\"`, or give `draws` ",
      "if each slice is an average of that many networks."
    )
  }
}

# The residual sum of squares over what Poisson counts would give.
count_dispersion <- function(fit, draws) {
  weights <- fit$network$edges$weight
  if (has_counts(fit$network)) draws * (sum(weights^2) - sum(fit$values^2)) / sum(weights)
}

report_dispersion <- function(dispersions) {
  if (any(dispersions > 1.2)) {
    inform(
      "These counts vary ", format(max(dispersions), digits = 2), " times as much as the Poisson ",
      "counts that the bootstrap draws, so its p-values are too small. Use `method = \"moment\"`."
    )
  }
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
  run_core(cpp_bootstrap_scatter, null, first_seed, count, task = "Resampling", threads = threads)
}
