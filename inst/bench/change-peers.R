# Accuracy and time, from network to changes, beside two methods of the CRAN package changepoints.
# Usage, from the root: Rscript inst/bench/change-peers.R [runs] [random intervals]
# The peers start from a ready matrix, with the layers added up. Their settings are those of their
# help pages, but for the number of intervals, which is the same for both.

library(duase)
source("inst/bench/scoreboard-designs.R")
source("inst/bench/timing.R")
if (!requireNamespace("changepoints", quietly = TRUE)) stop("Install changepoints from CRAN.")

arguments <- as.integer(c(commandArgs(trailingOnly = TRUE), NA, NA))
runs <- if (is.na(arguments[1])) 10 else arguments[1]
intervals <- if (is.na(arguments[2])) 30 else arguments[2]

# A column for each time, holding the mean adjacency matrix of the layers.
as_columns <- function(network) {
  edges <- as.data.frame(network)
  size <- dim(network)
  cell <- as.integer(edges$from) + size[1] * (as.integer(edges$to) - 1)
  columns <- as.matrix(Matrix::sparseMatrix(
    cell, as.integer(edges$time),
    x = 1 / size[3], dims = c(size[1]^2, size[4])
  ))
  if (network$directed) columns else columns + columns[c(t(matrix(seq_len(size[1]^2), size[1]))), ]
}

network_wbs <- function(columns) {
  half <- ncol(columns) %/% 2
  spans <- changepoints::WBS.intervals(intervals, 1, half)
  tree <- changepoints::WBS.network(
    columns[, 2 * seq_len(half) - 1], columns[, 2 * seq_len(half)], 1, half,
    spans$Alpha, spans$Beta, 5
  )
  density <- stats::quantile(rowMeans(columns), 0.95)
  threshold <- sqrt(nrow(columns)) * density * log(ncol(columns))^2 / 20
  if (length(tree$S) > 0) 2 * unlist(changepoints::thresholdBS(tree, threshold)$cpt_hat[, 1]) + 1
}

nonparametric_wbs <- function(columns) {
  spans <- changepoints::WBS.intervals(intervals, 1, ncol(columns))
  tree <- changepoints::WBS.nonpar.RDPG(columns, FALSE, 10, spans$Alpha, spans$Beta, 5)
  changepoints::tuneBSnonparRDPG(tree, columns, FALSE, 10) + 1
}

# `WBS.network` halves the series, so all are allowed two periods.
try_design <- function(seed, draw, truth) {
  set.seed(seed)
  network <- draw()
  columns <- as_columns(network)
  methods <- list(
    duase = function() as.numeric(change_points(duase(network))$time),
    WBS.network = function() network_wbs(columns),
    WBS.nonpar.RDPG = function() nonparametric_wbs(columns)
  )
  vapply(methods, function(method) {
    found <- NULL
    seconds <- time_once(function() found <<- method())
    hits <- sum(vapply(truth, function(time) any(abs(found - time) <= 2), NA))
    c(seconds = seconds, found = hits / length(truth), false = max(length(found) - hits, 0))
  }, numeric(3))
}

designs <- c(
  lapply(quiet_designs[c("Q2 0.3", "Q2 0.5", "Q2 0.9", "Q3")], function(draw) list(draw = draw)),
  changing_designs[c("S2", "S6 0.5", "S6 0.9")]
)
# Loading packages is no part of any method's time.
invisible(try_design(0, designs[[1]]$draw, NULL))
for (name in names(designs)) {
  design <- designs[[name]]
  results <- simplify2array(lapply(seq_len(runs), try_design, design$draw, design$times))
  means <- apply(results, 1:2, mean)
  seconds <- apply(results["seconds", , , drop = FALSE], 2, stats::median)
  report_ratio(name, seconds, 10)
  found <- if (!is.null(design$times)) sprintf(", %3.0f%% found", 100 * means["found", ]) else ""
  cat(sprintf("  %-16s %5.2f false a run%s\n", colnames(means), means["false", ], found), sep = "")
}
