# How often cluster_nodes() finds the number of groups in simulated block models.
# Usage, from the package's root: Rscript inst/bench/groups-study.R [runs per design]
source("inst/bench/groups-designs.R")

runs <- as.integer(c(commandArgs(TRUE), 10)[1])
samplers <- list(blocks = sample_blocks, roles = sample_roles, unequal = sample_unequal)
set.seed(2)
study <- expand.grid(
  run = seq_len(runs), count = 1:12, uneven = c(FALSE, TRUE), design = names(samplers),
  stringsAsFactors = FALSE
)
study$right <- mapply(function(design, count, uneven) {
  network <- samplers[[design]](count, uneven)$network
  duase::cluster_nodes(duase::duase(network))$groups == count
}, study$design, study$count, study$uneven)

cat("Share of runs with the right number of groups\n")
print(round(tapply(study$right, study[c("design", "uneven")], mean), 3))
cat("With 8 groups or more\n")
many <- study[study$count >= 8, ]
print(round(tapply(many$right, many[c("design", "uneven")], mean), 3))
