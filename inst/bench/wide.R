# Times every exported function and method, once each, on networks of very different shapes.
# Usage, from the package's root: DUASE_DATA=folder Rscript inst/bench/wide.R [flags] [networks]
# `--cpu` gives processor time, which is steadier on a busy machine. `--all` adds stability() and
# report(). The readers are in input.R.
library(duase)
source("inst/bench/workloads.R")
source("inst/bench/daily-designs.R")
options(cli.progress_show_after = Inf)
grDevices::pdf(NULL)

daily_network <- function() {
  log <- simulate_daily_log()
  as_multiplex(log$events, by = "day", nodes = log$nodes)
}

workloads <- list(
  tiny = list(make_network = function() uneven_network(20, 3, 8, 2000, 2), d = 2),
  findkg = list(make_network = findkg_network, d = 9),
  long = list(make_network = function() uneven_network(200, 2, 1000, 1e6, 4), d = 4),
  layers = list(make_network = function() uneven_network(500, 200, 10, 1e6, 4), d = 4),
  large = list(make_network = large_network, d = 10),
  daily = list(make_network = daily_network, d = 4)
)

last <- function(x, margin) utils::tail(dimnames(x)[[margin]], 1)
some_nodes <- function(x) utils::head(dimnames(x)[[1]], 1000)

# Later calls use what earlier ones assign. A call in `shown()` also has its result printed,
# tabulated and plotted.
calls <- alist(
  shown(x <- make_network()), summary(x), t(x), edges <- as.data.frame(x), as_multiplex(edges),
  as_multiplex(x, transform = "log1p"), newest <- subset(x, times = last(x, 4)),
  most_active(x, 10), merge_layers(x, "all"), unfold(x),
  one <- subset(newest, layers = last(x, 3)), snapshot(x, last(x, 3), last(x, 4)), as_igraph(one),
  merge_nodes(x, stats::setNames(some_nodes(x)[1], some_nodes(x)[2])),
  project_two_mode(utils::head(edges, 1e5), "from", "to"),
  duase(x), shown(fit <- duase(x, d)), positions(fit, nodes = some_nodes(x)),
  glance(fit), shown(summary(fit)), ase(one, d),
  uase(subset(x, layers = last(x, 3)), d), singular_values(x, d), shown(select_dimension(x)),
  omnibus(newest, d), multiple_ase(newest, d),
  shown(slice_distances(fit)), shown(iso_mirror(fit)), shown(iso_mirror(fit, "layer")),
  shown(change_points(fit)), change_points(fit, type = "slope"), shown(anomalies(fit)),
  shown(movers(fit, last(x, 4))), shown(node_changes(fit)), shown(changed_edges(fit, last(x, 4))),
  shown(changed_layers(fit, last(x, 4))), shown(trajectories(fit)),
  shown(cluster_nodes(fit)), shown(groups <- cluster_nodes(fit, over = "time")),
  shown(transitions(groups)), shown(watch <- monitor(x)), alarms(watch),
  shown(test_layers(x, d)), test_times(x, d), vcov(fit), confint(fit, some_nodes(x)),
  predict(fit, utils::head(edges, 1e6)),
  fitted(fit, last(x, 3), last(x, 4), some_nodes(x)), shown(embed_new(fit, newest)),
  simulate(fit), true_groups(x), true_positions(x), shown(align_embedding(fit, fit)),
  sample_rdpg(abs(fit$right[, , 1]) / sqrt(fit$values[1]), family = "poisson"),
  sample_dmprdpg(abs(fit$left) / d, abs(fit$right), family = "poisson")
)
# These repeat the whole analysis, so they are timed only on request.
slow_calls <- alist(shown(stability(fit)), report(fit, tempfile(fileext = ".html")))

arguments <- commandArgs(TRUE)
if ("--all" %in% arguments) calls <- c(calls, slow_calls)
clocks <- if ("--cpu" %in% arguments) c("user.self", "sys.self") else "elapsed"

# Seconds as text, or "-" if the package refuses the call.
seconds <- function(call) {
  start <- proc.time()
  outcome <- tryCatch(
    utils::capture.output(invisible(suppressMessages(call))),
    duase_error = identity
  )
  if (inherits(outcome, "error")) "-" else sprintf("%.2f", sum((proc.time() - start)[clocks]))
}

is_shown <- function(call) identical(call[[1]], quote(shown))

time_call <- function(call, inputs) {
  own <- seconds(result <- eval(if (is_shown(call)) call[[2]] else call, inputs))
  methods <- if (is_shown(call) && own != "-") list(print, tidy, plot)
  paste(c(own, vapply(methods, function(method) seconds(method(result)), "")), collapse = " / ")
}

time_workload <- function(workload, timed_calls = calls) {
  set.seed(1)
  # What a refused call leaves unset makes the calls that need it refuse too.
  vapply(timed_calls, time_call, "", inputs = list2env(c(workload, groups = NA, watch = NA)))
}

call_label <- function(call) {
  while (is_shown(call) || identical(call[[1]], quote(`<-`))) call <- call[[length(call)]]
  details <- switch(format(call[[1]]),
    summary = format(call[[2]]),
    duase = toString(call[-1]),
    subset = names(call)[3],
    Filter(is.character, as.list(call))
  )
  paste0("`", call[[1]], "(", toString(details), ")`")
}

chosen <- setdiff(arguments, c("--cpu", "--all"))
if (length(chosen) == 0) chosen <- names(workloads)
chosen <- match.arg(chosen, names(workloads), several.ok = TRUE)
# Loading other packages is paid for once in a session, and not by any one call.
invisible(lapply(c("igraph", "Matrix", "RSpectra"), loadNamespace))
invisible(time_workload(workloads$tiny, calls[1]))
table <- cbind(Call = vapply(calls, call_label, ""), sapply(workloads[chosen], time_workload))
cat(
  "Seconds for the call, or for call / print() / tidy() / plot(). A dash is a refusal.",
  "make_network() is sample_dmpsbm(), or read_findkg() and as_multiplex(), and gives x.",
  "omnibus(), multiple_ase() and embed_new() are given the last time only.", "",
  sep = "\n"
)
writeLines(paste("|", apply(rbind(colnames(table), "---", table), 1, paste, collapse = " | "), "|"))
