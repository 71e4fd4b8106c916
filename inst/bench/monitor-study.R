# False alarms and delays of monitor(), which learns from 36 periods of the scoreboard's designs.
# Usage, from the root: Rscript inst/bench/monitor-study.R [quiet runs] [other runs] [pattern]
# Run i of every design has the seed i. A quiet run takes about a second.

library(duase)
source("inst/bench/scoreboard-designs.R")

arguments <- c(commandArgs(trailingOnly = TRUE), NA, NA, NA)
runs <- ifelse(is.na(arguments[1:2]), c(200, 100), as.integer(arguments[1:2]))
pattern <- if (is.na(arguments[3])) "" else arguments[3]
chosen <- function(designs) designs[grep(pattern, names(designs))]
options(duase.threads = 1, cli.progress_show_after = Inf)

# The numbers of the periods that raise an alarm, up to period `last`.
alarm_periods <- function(seed, draw, last) {
  set.seed(seed)
  network <- draw()
  part <- function(periods) subset(network, times = network$times[periods])
  watch <- update(monitor(part(1:36)), part(37:last))
  match(alarms(watch)$time, network$times)
}

quiet <- c(lapply(moving_designs, function(draw) function() draw(FALSE, 136)), list(
  "Q10" = quiet_designs$Q10,
  "Q11 sparse" = function() event_log(100, 1, 2833, 1, rep(1, 136)),
  "Q11 weights" = function() event_log(1000, 3, 113333, 1, rep(1, 136), heavy_weights(113333)),
  "Q12 months" = function() dated_log(4.5e5, "2012-03-01", "2023-07-19", "month"),
  # The clocks go forward in the 74th hour.
  "Q12 hours" = function() dated_log(25000, "2023-03-23", "2023-03-29", "hour")
))

# Each changes at time 43.
halving <- function(weighted) {
  function() event_log(1000, 3, 5e4, 1, rep(2:1, c(42, 6)), if (weighted) heavy_weights(5e4) else 1)
}
changed <- c(
  stats::setNames(
    lapply(moving_designs, function(draw) function() draw(TRUE, 84)),
    paste("S1", names(moving_designs))
  ),
  lapply(changing_designs[c("S2", "S3", "S4", "S9")], `[[`, "draw"),
  list("S5" = halving(FALSE), "S5 weights" = halving(TRUE))
)

if (runs[1] > 0) cat("Runs with an alarm in 100 quiet periods, of", runs[1], "\n")
for (name in names(chosen(quiet))[runs[1] > 0]) {
  raised <- lapply(seq_len(runs[1]), alarm_periods, quiet[[name]], 136)
  cat(sprintf("  %-14s %5.1f%%\n", name, 100 * mean(lengths(raised) > 0)))
}
if (runs[2] > 0) cat("Runs with an alarm by the 1st to 6th changed period, of", runs[2], "\n")
for (name in names(chosen(changed))[runs[2] > 0]) {
  raised <- lapply(seq_len(runs[2]), alarm_periods, changed[[name]], 48)
  first <- vapply(raised, function(periods) min(periods[periods >= 43], Inf) - 42, 0)
  shares <- colMeans(outer(first, 1:6, "<="))
  cat(sprintf("  %-14s", name), sprintf("%4.0f%%", 100 * shares), "\n")
}
