# The networks and the calls of wide.R, and how they are timed.
source("inst/bench/workloads.R")
source("inst/bench/daily-designs.R")

# Simulated purchases: many buyers with a few each, few goods, and heavy-tailed amounts.
bipartite_network <- function(buyers = 1e5, goods = 3000, count = 2e6) {
  buyer <- sample.int(buyers, count, TRUE, stats::rlnorm(buyers))
  good <- sample.int(goods, count, TRUE, 1 / seq_len(goods)^0.8)
  # Most purchases are from the one of five ranges that the buyer favours.
  good <- ifelse(stats::runif(count) < 0.7, good - (good - 1) %% 5 + buyer %% 5, good)
  events <- data.frame(
    from = buyer, to = good, layer = sample(c("shop", "web", "phone"), count, TRUE, 3:1),
    time = sample.int(52, count, TRUE), weight = stats::rlnorm(count, 3, 1.2)
  )
  duase::as_multiplex(events, bipartite = TRUE)
}

# Simulated correlations: undirected, signed, and with no empty cell.
dense_network <- function(n = 300, times = 40) {
  loadings <- diag(3)[rep_len(1:3, n), ] - 0.2
  slices <- replicate(times, simplify = FALSE, {
    stats::cor(tcrossprod(matrix(stats::rnorm(180), 60), loadings) + stats::rnorm(60 * n)) - diag(n)
  })
  duase::as_multiplex(slices, directed = FALSE)
}

shapes <- list(
  tiny = list(make_network = function() uneven_network(20, 3, 8, 2000, 2), d = 2),
  findkg = list(make_network = findkg_network, d = 9),
  long = list(make_network = function() uneven_network(200, 2, 1000, 1e6, 4), d = 4),
  layers = list(make_network = function() uneven_network(500, 200, 10, 1e6, 4), d = 4),
  large = list(make_network = large_network, d = 10),
  daily = list(d = 4, make_network = function() {
    log <- simulate_daily_log()
    duase::as_multiplex(log$events, by = "day", nodes = log$nodes)
  }),
  bipartite = list(make_network = bipartite_network, d = 5),
  dense = list(make_network = dense_network, d = 3)
)

last <- function(x, margin) utils::tail(dimnames(x)[[margin]], 1)
some_nodes <- function(x) utils::head(intersect(dimnames(x)[[1]], dimnames(x)[[2]]), 1000)

# What the calls use. Each is made when it is first needed, unless a timed call has assigned it.
inputs <- alist(
  x = make_network(), edges = as.data.frame(x), fit = duase(x, d),
  time = last(x, 4), layer = last(x, 3), nodes = some_nodes(x),
  newest = subset(x, times = time), one = subset(newest, layers = layer),
  older = subset(x, times = setdiff(dimnames(x)[[4]], time)),
  changes = change_points(fit), groups = cluster_nodes(fit, over = "time"), watch = monitor(older),
  left = abs(fit$left) / d, right = abs(positions(fit, at = time))
)

# A call in `shown()` also has its result printed, tabulated and plotted. omnibus(), multiple_ase(),
# embed_new(), update() and the samplers are given the last time only. The readers are in input.R.
calls <- alist(
  shown(x), print(summary(x)), t(x), edges <- as.data.frame(x), as_multiplex(edges),
  as_multiplex(x, transform = "log1p"), subset(x, times = time), most_active(x, 10),
  merge_layers(x, "all"), unfold(x), snapshot(x, layer, time), as_igraph(one),
  merge_nodes(x, stats::setNames(nodes[1], nodes[2])),
  project_two_mode(utils::head(edges, 1e4), "from", "to"),
  shown(fit <- duase(x, d)), positions(fit, nodes = nodes), glance(fit),
  shown(summary(fit)), ase(one, d), uase(subset(x, layers = layer), d), singular_values(x, d),
  shown(select_dimension(x)), omnibus(newest, d), multiple_ase(newest, d),
  shown(slice_distances(fit)), shown(iso_mirror(fit)), shown(iso_mirror(fit, "layer")),
  shown(changes <- change_points(fit)), confint(changes), change_points(fit, type = "slope"),
  shown(anomalies(fit)), shown(movers(fit, time)), shown(node_changes(fit)),
  shown(changed_edges(fit, time)), shown(changed_layers(fit, time)), shown(trajectories(fit)),
  shown(cluster_nodes(fit)), shown(groups <- cluster_nodes(fit, over = "time")),
  shown(cluster_nodes(fit, over = "layer")), shown(transitions(groups)),
  watch <- monitor(older), shown(update(watch, newest)), alarms(watch),
  shown(test_layers(x, d)), test_times(x, d), vcov(fit), vcov(fit, at = time),
  confint(fit, nodes), predict(fit, utils::head(edges, 1e6)), fitted(fit, layer, time, nodes),
  shown(embed_new(fit, newest)), simulate(fit), true_groups(x), true_positions(x),
  shown(align_embedding(fit, fit)),
  sample_rdpg(right[, , 1] / sqrt(fit$values[1]), family = "poisson"),
  sample_dmprdpg(left, right, family = "poisson")
)
# These repeat the whole analysis, so they are timed only on request, and have no allowance.
slow_calls <- alist(shown(stability(fit)), report(fit, tempfile(fileext = ".html")))

# Whether the package does the `work`, and does not refuse it.
is_done <- function(work) {
  quietly <- function() utils::capture.output(invisible(suppressMessages(work)))
  !inherits(suppressWarnings(tryCatch(quietly(), duase_error = identity)), "error")
}

seconds <- function(work, flags) {
  start <- proc.time()
  if (is_done(work)) sum((proc.time() - start)[if (flags$cpu) 1:2 else 3]) else NA
}

# A row for each step of a `listed` call, or NULL if the `flags` leave it out.
time_call <- function(listed, state, flags) {
  is_shown <- identical(listed[[1]], quote(shown))
  call <- if (is_shown) listed[[2]] else listed
  used <- if (inherits(call, "<-")) call[[3]] else call
  text <- deparse1(used)
  if (!grepl(flags$calls, text) || grepl(flags$skip, text)) {
    return(NULL)
  }
  is_ready <- is_done(mget(intersect(all.vars(used), names(inputs)), state))
  taken <- c(call = if (is_ready) seconds(result <- eval(call, state), flags) else NA)
  methods <- if (is_shown && !is.na(taken)) list(print = print, tidy = duase::tidy, plot = plot)
  taken <- c(taken, vapply(methods, function(method) seconds(method(result), flags), 0))
  cat(sprintf("  %-44.44s", text), sub("NA", " -", sprintf("%6.2f", taken)), "\n")
  allowed <- if (list(listed) %in% slow_calls) Inf else max(2 * state$default_fit, 1)
  data.frame(call = strtrim(text, 40), step = names(taken), taken, allowed)
}

time_shape <- function(name, flags) {
  library(duase)
  options(cli.progress_show_after = Inf, duase.threads = if (flags$cpu) 1)
  # Some results are arrays of all nodes at all times, which for the daily log fill 20 GiB.
  options(duase.memory_limit = 2^32)
  grDevices::pdf(NULL)
  state <- list2env(shapes[[name]], parent = globalenv())
  for (input in names(inputs)) do.call(delayedAssign, list(input, inputs[[input]], state, state))
  # Loading other packages is paid for once in a session, and not by any one call.
  lapply(c("igraph", "Matrix", "RSpectra"), loadNamespace)
  plot(duase::duase(diag(3), 2))
  set.seed(1)
  force(state$x)
  state$default_fit <- min(replicate(2, seconds(duase::duase(state$x), flags)))
  cat(sprintf("\n%s: the default fit takes %.2f s\n", name, state$default_fit))
  rows <- lapply(c(calls, if (flags$all) slow_calls), time_call, state, flags)
  cbind(shape = name, do.call(rbind, rows))
}
