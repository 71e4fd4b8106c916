# Time and peak memory of each call on a long, sparse log, and of a long series' changes and mirror.
# Each size runs in a process of its own, whose peak includes all that came before. Needs Linux.
# Usage, from the package's root: Rscript inst/bench/daily-log.R [tenth] [full] [mirror]

daily_calls <- function(share) {
  c(bquote(log <- simulate_daily_log(.(share))), alist(
    net <- as_multiplex(log$events, by = "day", nodes = log$nodes),
    fit <- duase(net), plot(fit),
    mirror <- iso_mirror(fit), plot(mirror),
    moved <- movers(fit, at = log$change), plot(moved),
    checks <- summary(fit), plot(checks),
    changes <- change_points(fit), plot(changes),
    groups <- cluster_nodes(fit), plot(groups),
    groups <- cluster_nodes(fit, over = "time"), plot(groups),
    flows <- transitions(groups), plot(flows),
    test <- test_times(net), plot(test),
    ties <- changed_edges(fit, at = changes), plot(ties),
    merge_nodes(net, c("1" = "2")), project_two_mode(log$events, "from", "to", by = "day")
  ))
}

# Two groups of 100 nodes, one of which becomes denser halfway.
mirror_calls <- function(times) {
  c(bquote(blocks <- array(c(0.05, 0.0125, 0.0125, 0.04), c(2, 2, 1, .(times)))), alist(
    blocks[1, 1, 1, -seq_len(dim(blocks)[4] / 2)] <- 0.075,
    fit <- duase(sample_dmpsbm(200, blocks), d = 2),
    change_points(fit), iso_mirror(fit)
  ))
}

measure_calls <- function(calls) {
  library(duase)
  source("inst/bench/daily-designs.R")
  options(cli.progress_show_after = Inf)
  grDevices::pdf(NULL)
  # Loading a package is no part of any call's cost.
  for (package in c("Matrix", "RSpectra", "ggplot2")) loadNamespace(package)
  set.seed(1)
  results <- new.env()
  for (call in calls) {
    seconds <- system.time(suppressMessages(eval(call, results)))
    status <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    cat(sprintf(
      "%-46.46s %7.2f s %7.2f s of CPU %6.2f GiB at the peak so far\n", deparse(call)[1],
      seconds[[3]], seconds[[1]] + seconds[[2]], as.numeric(gsub("\\D", "", status)) / 2^20
    ))
  }
  cat("d =", length(results$fit$values), "\n\n")
}

jobs <- list(
  tenth = list(daily_calls(0.1)), full = list(daily_calls(1)),
  mirror = list(mirror_calls(1000), mirror_calls(10000))
)
chosen <- commandArgs(trailingOnly = TRUE)
for (job in jobs[if (length(chosen) > 0) chosen else TRUE]) {
  for (calls in job) callr::r(measure_calls, list(calls), show = TRUE)
}
