# One day's update of a monitor against a refit, on the simulated daily log, and whether updates
# slow down over 1,100 days of the same traffic, in CPU time on one thread. Usage, from the root:
# Rscript inst/bench/monitor-speed.R [days]

library(duase)
source("inst/bench/daily-designs.R")
options(duase.threads = 1, cli.progress_show_after = Inf)
days <- as.integer(c(commandArgs(trailingOnly = TRUE), 1100)[1])

set.seed(1)
log <- simulate_daily_log(days = 365)
network <- as_multiplex(log$events, by = "day")
cpu_seconds <- function(work) sum(system.time(work, gcFirst = FALSE)[1:2])
refit <- stats::median(replicate(3, cpu_seconds(change_points(duase(network)))))
cat(sprintf("Refit of a year, with its changes: %.2f s\n", refit))

# Later years repeat the first one's days before its change, in random order.
by_day <- split(log$events, log$events$time)[1:199]
watch <- monitor(subset(network, end = "2023-04-10"))
seconds <- vapply(101:days, function(day) {
  events <- by_day[[if (day <= 199) day else sample.int(199, 1)]]
  events$time <- as.Date("2022-12-31") + day
  cpu_seconds(watch <<- update(watch, events, complete = TRUE))
}, 0)
cat(sprintf(
  "Mean update: %.3f s in all, %.3f s in the first 96 days, %.3f s in the last 96\n",
  mean(seconds), mean(utils::head(seconds, 96)), mean(utils::tail(seconds, 96))
))
cat(sprintf("A refit takes %.0f times as long as an update.\n", refit / mean(seconds)))
