# How often change_points() is right by default on the simulated designs of scoreboard-designs.R.
# Usage, from the root: Rscript inst/bench/scoreboard.R [quiet runs] [other runs] [pattern]
# Run i of every design has the seed i. The defaults take about half an hour on two cores.
# The real series are in tests/testthat/test-change-real-data.R.

library(duase)
source("inst/bench/scoreboard-designs.R")
source("inst/bench/scoreboard-later-designs.R")

arguments <- c(commandArgs(trailingOnly = TRUE), NA, NA, NA)
runs <- ifelse(is.na(arguments[1:2]), c(200, 100), as.integer(arguments[1:2]))
pattern <- if (is.na(arguments[3])) "" else arguments[3]
chosen <- function(designs) designs[grep(pattern, names(designs))]
options(duase.threads = 1, cli.progress_show_after = Inf)

over_seeds <- function(count, run) {
  cores <- if (.Platform$OS.type == "unix") parallelly::availableCores() else 1
  simplify2array(parallel::mclapply(seq_len(count), mc.cores = cores, function(seed) {
    set.seed(seed)
    run()
  }))
}

report_quiet <- function(designs) {
  alarms <- vapply(names(designs), function(name) {
    draw <- designs[[name]]
    type <- c(attr(draw, "type"), "level")[1]
    has_change <- function() nrow(change_points(duase(draw()), type = type)) > 0
    share <- mean(over_seeds(runs[1], has_change))
    cat(sprintf("  %-34s %5.1f%%\n", name, 100 * share))
    share
  }, 0)
  if (length(alarms) > 0) cat(sprintf("  %-34s %5.1f%%\n", "All", 100 * mean(alarms)))
}

report_changing <- function(designs) {
  for (name in names(designs)) {
    design <- designs[[name]]
    means <- rowMeans(over_seeds(runs[2], function() {
      judge_changes(change_points(duase(design$draw())), design)
    }))
    cat(sprintf(
      "  %-34s found %3.0f%%, and named %3.0f%%; %.2f false a run; intervals cover %3.0f%%\n", name,
      100 * means[["found"]], 100 * means[["right"]], means[["false"]],
      100 * means[["covered"]] / means[["checked"]]
    ))
  }
}

if (runs[1] > 0) {
  cat("Runs with a change, of", runs[1], "with none\n")
  report_quiet(chosen(quiet_designs))
  report_quiet(chosen(later_quiet_designs))
}
if (runs[2] > 0) {
  cat("Planted changes, in", runs[2], "runs\n")
  report_changing(chosen(c(changing_designs, later_changing_designs)))
}
