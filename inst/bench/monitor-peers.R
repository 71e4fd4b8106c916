# False alarms, delay and time of monitor(), beside online.network() of the package changepoints.
# Usage, from the root: Rscript inst/bench/monitor-peers.R [runs] [permutations]
# The networks are simulated: undirected, with two blocks of 50 in one layer. Both methods learn
# from 36 periods and watch 100, and are asked for a false alarm in 5% of runs. The peer starts from
# a ready matrix and takes the periods in pairs. It sees no change in the first few, so here ten
# nodes change group in the 31st.

library(duase)
source("inst/bench/scoreboard-designs.R")
source("inst/bench/timing.R")
if (!requireNamespace("changepoints", quietly = TRUE)) stop("Install changepoints from CRAN.")
options(duase.threads = 1, cli.progress_show_after = Inf)

arguments <- as.integer(c(commandArgs(trailingOnly = TRUE), NA, NA))
runs <- if (is.na(arguments[1])) 10 else arguments[1]
permutations <- if (is.na(arguments[2])) 100 else arguments[2]

draw <- function(moved = 0, persistence = 0, volume = function(time) 1) {
  means <- lapply(c(0, moved), function(count) regrouped(count)[, , 1, drop = FALSE])
  binary_series(function(time) volume(time) * means[[1 + (time > 66)]], 136, persistence,
    directed = FALSE
  )
}

designs <- list(
  "steady" = list(),
  "persistent" = list(persistence = 0.5),
  "growing" = list(volume = function(time) 1 + (time - 1) / 83),
  "changed" = list(moved = 10)
)

# A column for each time, holding the lower triangle.
as_triangles <- function(network) {
  edges <- as.data.frame(network)
  ends <- lapply(edges[c("from", "to")], as.integer)
  cells <- array(0, c(100, 100, 136))
  cells[cbind(do.call(pmax, ends), do.call(pmin, ends), as.integer(edges$time))] <- 1
  matrix(cells, ncol = 136)[lower.tri(diag(100)), ]
}

# Each gives the first of the watched periods that raises an alarm, or Inf.
watch_by_duase <- function(network) {
  watch <- update(monitor(subset(network, end = 36), 0.05), subset(network, start = 37))
  min(as.numeric(alarms(watch)$time) - 36, Inf)
}

watch_by_peer <- function(columns) {
  watch <- function() {
    changepoints::online.network(
      columns[, seq(37, 136, 2)], columns[, seq(38, 136, 2)],
      self = FALSE, train_mat = columns[, 1:36], alpha = 0.05, permu_num = permutations
    )$cpt
  }
  # With no alarm it reads one past its last threshold, and stops there.
  past_end <- function(error) {
    if (any(grepl("b_vec[t]", deparse(conditionCall(error)), fixed = TRUE))) Inf else stop(error)
  }
  utils::capture.output(pair <- tryCatch(watch(), error = past_end))
  2 * pair
}

try_design <- function(seed, design) {
  set.seed(seed)
  network <- do.call(draw, design)
  columns <- as_triangles(network)
  methods <- list(
    duase = function() watch_by_duase(network), online.network = function() watch_by_peer(columns)
  )
  vapply(methods, function(method) {
    first <- NULL
    seconds <- time_once(function() first <<- method())
    c(seconds = seconds, first = first)
  }, numeric(2))
}

for (name in names(designs)) {
  results <- simplify2array(lapply(seq_len(runs), try_design, designs[[name]]))
  report_ratio(name, apply(results["seconds", , , drop = FALSE], 2, stats::median), 1)
  quiet <- if (name == "changed") 30 else 100
  for (method in colnames(results)) {
    first <- results["first", method, ]
    delays <- if (quiet < 100) paste("; alarms after", toString(sort(first[first > quiet]) - quiet))
    cat(sprintf("  %-16s a false alarm in %d of %d", method, sum(first <= quiet), runs))
    cat(delays, "\n", sep = "")
  }
}
