# Times duase() beside RSpectra::svds(), irlba and PRIMME (if it is installed), at equal residual.
# Each row also times the default call beside the call that is given the d which it chooses.
# Usage, from the package's root: DUASE_DATA=folder Rscript inst/bench/embedding.R [rows]
library(duase)
source("inst/bench/timing.R")
source("inst/bench/peers.R")
source("inst/bench/workloads.R")
options(cli.progress_show_after = Inf)

# The peers work without the empty rows and columns, as we do.
compacted_peers <- function(matrix, values, vectors) {
  rows <- which(Matrix::rowSums(matrix != 0) > 0)
  columns <- which(Matrix::colSums(matrix != 0) > 0)
  tuned_peers(matrix[rows, columns], values, vectors)
}

compare <- function(work, network, d, floor, rounds, vectors = TRUE, compact_floor = NULL) {
  matrix <- unfold(network)
  fit <- duase(network, d)
  stopifnot(relative_residual(matrix, fit_as_svd(fit)) <= target_residual)
  values <- fit$values
  rm(fit)

  ours <- if (vectors) duase else singular_values
  solvers <- tuned_peers(matrix, values, vectors)
  contenders <- c(
    list(duase = function() ours(network, d), serial = function() ours(network, d, threads = 1)),
    solvers,
    compact = if (!is.null(compact_floor)) compacted_peers(matrix, values, vectors)
  )
  seconds <- time_interleaved(contenders, rounds)
  ratio <- report_ratio(work, seconds[c("duase", names(solvers))], floor)
  report_ratio("  one thread", c(duase = seconds[["serial"]], seconds[names(solvers)]), 2)
  if (!is.null(compact_floor)) {
    report_ratio("  compacted peers", seconds[grep("duase|compact", names(seconds))], compact_floor)
  }
  if (vectors) compare_default(network, rounds)
  ratio
}

compare_default <- function(network, rounds) {
  d <- length(duase(network)$values)
  seconds <- time_interleaved(list(function() duase(network), function() duase(network, d)), rounds)
  cat(sprintf(
    "%-34s default %.4f s, d given %.4f s | %.2f times as long\n",
    paste("  d chosen as", d), seconds[1], seconds[2], seconds[1] / seconds[2]
  ))
}

rows <- list(
  findkg = function() compare("FinDKG, d = 9", findkg_network(), 9, 15, 9, compact_floor = 1.5),
  values = function() compare("FinDKG, 100 values", findkg_network(), 100, 30, 3, FALSE, 2),
  design = function() compare("Design A, n = 3000, d = 5", design_a(3000), 5, 12, 3),
  large = function() compare("20M edges, d = 10", large_network(), 10, 5.5, 3),
  gdelt = function() compare("GDELT, d = 5", gdelt_network(), 5, 4, 15),
  counts = function() compare("POLECAT-sized counts, d = 4", polecat_sized_network(), 4, 3, 15),
  layers = function() compare("40 layers, 2M events, d = 7", many_layers_network(), 7, 4, 9),
  graph = function() compare("One graph, 3M events, d = 20", one_graph_network(), 20, 3.5, 5),
  times = function() compare("500 times, 2M events, d = 4", many_times_network(), 4, 5, 9),
  files = function() source("inst/bench/end-to-end.R")$value
)
if (length(commandArgs(TRUE)) > 0) rows <- rows[match.arg(commandArgs(TRUE), names(rows), TRUE)]
ratios <- vapply(rows, function(row) withr::with_seed(1, row()), numeric(1))
cat(sprintf("Geometric mean of %d rows: %.1fx\n", length(ratios), exp(mean(log(ratios)))))
