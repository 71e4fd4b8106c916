# How often transitions() gives just the splits and merges of simulated histories, at their times.
# Usage, from the package's root: Rscript inst/bench/transitions-study.R [runs per design]
source("inst/bench/groups-designs.R")

runs <- as.integer(c(commandArgs(TRUE), 10)[1])
networks <- list(
  "degree 25" = list(25), "uneven counts" = list(25, uneven = TRUE),
  "undirected, 40" = list(40, directed = FALSE), "degree 12" = list(12)
)
shares <- vapply(networks, function(settings) {
  vapply(group_histories, function(history) {
    mean(vapply(seq_len(runs), function(seed) {
      set.seed(seed)
      network <- do.call(sample_history, c(list(history$groups), settings))
      identical(found_events(network), history$events)
    }, NA))
  }, 1)
}, numeric(length(group_histories)))
print(round(rbind(shares, all = colMeans(shares)), 2))
