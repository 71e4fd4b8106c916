# Level and power of test_times() and test_layers() at 0.05, on simulated networks.
# Usage, from the package's root:
#   Rscript inst/bench/tests-study.R [moment runs] [bootstrap runs] [parametric runs] [replicates]
# A method with 0 runs is skipped. With 19 replicates a resampling test has the level 0.05, and less
# power than with more.
library(duase)
source("inst/bench/designs.R")
source("inst/bench/tests-designs.R")

size <- c(moment = 1000, bootstrap = 1000, parametric = 0, replicates = 19)
given <- as.numeric(commandArgs(trailingOnly = TRUE))
size[seq_along(given)] <- given
methods <- names(which(size[1:3] > 0))
options(duase.threads = 1, cli.progress_show_after = Inf)

# Prints each method's share of runs that reject.
report <- function(label, network, ..., used = methods) {
  rates <- vapply(used, function(method) {
    p_values <- p_values_of(
      network, size[[method]], ...,
      method = method, replicates = size[["replicates"]]
    )
    sum(p_values <= 0.05, na.rm = TRUE) / length(p_values)
  }, numeric(1))
  cat(sprintf("%-44s", label), sprintf("%s %.3f ", used, rates), "\n")
}

# The rates are those stored with the library of Baum, Sanna Passino and Gandy, for the parametric
# bootstrap in 1000 runs of 1000 replicates.
published <- data.frame(
  n = rep(c(50, 100), each = 3), eta = c(0, 0.005, 0.01),
  rate = c(0.031, 0.117, 0.580, 0.053, 0.425, 0.999)
)
cat("Layers of design B\n")
for (row in split(published, seq_len(nrow(published)))) {
  label <- sprintf("n = %d, eta = %g (published %.3f)", row$n, row$eta, row$rate)
  report(label, function() design_b(row$n, row$eta), test = test_layers, d = 2)
}

# Testing layers is testing the times of the transposed unfolding, so these serve for both.
designs <- list(
  "Equal times" = null_designs, "Equal times, later designs" = later_null_designs,
  "Times that differ" = changed_designs
)
for (kind in names(designs)) {
  cat(kind, "\n", sep = "")
  for (name in names(designs[[kind]])) {
    report(name, designs[[kind]][[name]], used = setdiff(methods, "parametric"))
  }
}
cat(sprintf("%.0f CPU seconds\n", sum(proc.time()[1:2])))
