# Peak resident memory, each job in a process of its own. Needs Linux.
# Usage, from the package's root: Rscript inst/bench/memory.R [fit] [omnibus] [scale]
source("inst/bench/workloads.R")

# `prepare` makes the input, and `work` is measured from there: the peak includes the input.
measure <- function(name, prepare, work) {
  figures <- callr::r(function(prepare, work) {
    source("inst/bench/workloads.R")
    options(cli.progress_show_after = Inf)
    gibibytes <- function(field) {
      as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 2^20
    }
    set.seed(1)
    loadNamespace("duase")
    input <- prepare()
    gc()
    writeLines("5", "/proc/self/clear_refs") # forgets the peak so far
    before <- gibibytes("VmRSS")
    seconds <- system.time(work(input))[["elapsed"]]
    c(before, gibibytes("VmHWM"), seconds)
  }, list(prepare, work))
  cat(sprintf(
    "%-38s %.2f GiB before, %.2f GiB at the peak, %.1f s\n",
    name, figures[1], figures[2], figures[3]
  ))
}

jobs <- list(
  fit = function() {
    files <- c(tempfile(), tempfile())
    network <- withr::with_seed(1, large_network())
    saveRDS(network, files[1], compress = FALSE)
    saveRDS(duase::unfold(network), files[2], compress = FALSE)
    reader <- function(file) rlang::new_function(NULL, bquote(readRDS(.(file))), globalenv())
    measure("20M edges, duase()", reader(files[1]), function(x) duase::duase(x, 10))
    measure("20M edges, svds()", reader(files[2]), function(x) {
      RSpectra::svds(x, 10, opts = list(tol = 1e-8))
    })
  },
  omnibus = function() {
    graphs <- function() {
      blocks <- array((0.5 + diag(5, 10)) * 20 / 1e5, c(10, 10, 1, 10))
      duase::sample_dmpsbm(1e5, blocks, directed = FALSE)
    }
    measure("Omnibus, 10 graphs of 100,000 nodes", graphs, function(x) duase::omnibus(x, 10))
  },
  scale = function() {
    fit <- function(x) duase::duase(x, 10)
    measure("20M edges", function() large_network(1e5), fit)
    measure("200M edges", function() large_network(1e6), fit)
  }
)
if (length(commandArgs(TRUE)) > 0) jobs <- jobs[match.arg(commandArgs(TRUE), names(jobs), TRUE)]
for (job in jobs) job()
