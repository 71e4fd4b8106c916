# How often movers() and node_changes() are right by default on simulated networks, and what they
# cost on the daily log. Run i of every design has the seed i.
# Usage, from the root: Rscript inst/bench/movers-study.R [runs] [pattern]
# The pattern picks among the designs and "daily". The designs by hour or with a million events
# are slow to draw and fit, and get a tenth of the runs. The default of 50 takes about ten minutes.
# The real networks are in tests/testthat/test-movers-real-data.R.

library(duase)
source("inst/bench/scoreboard-designs.R")
source("inst/bench/movers-designs.R")
source("inst/bench/daily-designs.R")

arguments <- c(commandArgs(trailingOnly = TRUE), NA, NA)
runs <- if (is.na(arguments[1])) 50 else as.integer(arguments[1])
pattern <- if (is.na(arguments[2])) "" else arguments[2]
options(duase.threads = 1, cli.progress_show_after = Inf)

report_means <- function(name, draw, judge) {
  count <- if (grepl("hours|1M", name)) ceiling(runs / 10) else runs
  outcomes <- sapply(seq_len(count), function(seed) {
    set.seed(seed)
    judge(suppressMessages(duase(draw())))
  })
  cat(sprintf("  %-16s %3d runs", name, count), sprintf("%5.1f%%", 100 * rowMeans(outcomes)), "\n")
}

# It comes first, as the peak of memory includes all that came before. Needs Linux.
if (grepl(pattern, "daily")) {
  set.seed(1)
  log <- simulate_daily_log()
  net <- as_multiplex(log$events, by = "day", nodes = log$nodes)
  change <- data.frame(time = log$change)
  calls <- alist(
    fit <- duase(net), movers(fit, log$change), movers(fit, change),
    movers(fit, change, side = "sender"), node_changes(fit), changed_layers(fit, change)
  )
  cat("The daily log\n")
  for (call in calls) {
    seconds <- sum(system.time(suppressMessages(eval(call)))[1:2])
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    cat(sprintf(
      "  %-38s %5.1f s of CPU %5.2f GiB at the peak so far\n", deparse(call), seconds,
      as.numeric(gsub("\\D", "", peak)) / 2^20
    ))
  }
}

cat("Quiet runs that name any node: movers() of one period, of two halves; node_changes()\n")
for (name in grep(pattern, names(quiet_designs), value = TRUE)) {
  report_means(name, quiet_designs[[name]], names_anyone)
}

cat("Found and false by movers(); found, false and dated within one period by node_changes()\n")
for (name in grep(pattern, grep("^S[13]", names(changing_designs), value = TRUE), value = TRUE)) {
  design <- changing_designs[[name]]
  report_means(name, design$draw, function(fit) {
    judge_movers(fit, design$times, planted_movers(name))
  })
}
