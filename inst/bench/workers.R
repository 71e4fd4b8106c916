# A network on a cluster of local workers, against one process. The networks are simulated.
# Usage, from the package's root: Rscript inst/bench/workers.R [time] [bytes] [memory]
# `memory` needs Linux, 7 GiB and some minutes.
source("inst/bench/timing.R")
source("inst/bench/workloads.R")
options(cli.progress_show_after = Inf, socketOptions = "no-delay")

start_workers <- function(count) {
  parallel::makeCluster(
    count,
    useXDR = FALSE, rscript_args = c("-e", shQuote("options(socketOptions='no-delay')"))
  )
}

compare_times <- function() {
  network <- withr::with_seed(1, large_network())
  cluster <- start_workers(2)
  on.exit(parallel::stopCluster(cluster))
  parallel::clusterEvalQ(cluster, options(duase.threads = 1))
  dealing <- system.time(held <- duase::as_multiplex(network, cluster = cluster))[["elapsed"]]
  cat(sprintf("20M edges dealt to two workers in %.1f s\n", dealing))
  for (d in list(10, NULL)) {
    seconds <- time_interleaved(rounds = 3, list(
      threads = function() duase::duase(network, d, threads = 2),
      workers = function() duase::duase(held, d)
    ))
    cat(sprintf(
      "d %s: two threads %.2f s, two one-thread workers %.2f s | %.2f times as long\n",
      if (is.null(d)) "chosen" else "given", seconds[1], seconds[2], seconds[2] / seconds[1]
    ))
  }
}

# The rounds that `code` makes, by kind, with the serialised size of their jobs and replies.
count_traffic <- function(code) {
  rounds <- list()
  note <- function(jobs, replies) {
    size <- function(items) sum(vapply(items, function(item) length(serialize(item, NULL)), 0))
    is_task <- function(name) identical(jobs[[1]]$task, utils::getFromNamespace(name, "duase"))
    step <- if (is_task("ask_part")) {
      c("to the senders", "to the receivers", "Gram product", "sums of squares")[
        jobs[[1]]$arguments[[2]] + 1
      ]
    } else if (is_task("hold_part")) {
      "listing the rows"
    } else if (is_task("store_pieces")) {
      "dealing"
    } else {
      "other"
    }
    rounds[[length(rounds) + 1]] <<- data.frame(step, rounds = 1, MB = size(c(jobs, replies)) / 1e6)
  }
  package <- asNamespace("duase")
  tracer <- bquote(.(note)(jobs, returnValue()))
  suppressMessages(trace("try_workers", exit = tracer, print = FALSE, where = package))
  on.exit(suppressMessages(untrace("try_workers", where = package)))
  force(code)
  table <- stats::aggregate(. ~ step, do.call(rbind, rounds), sum)
  cbind(table, MB_a_round = table$MB / table$rounds)
}

measure_bytes <- function(workers = 4, d = 10) {
  network <- withr::with_seed(1, large_network())
  cluster <- start_workers(workers)
  on.exit(parallel::stopCluster(cluster))
  held <- fit <- NULL
  steps <- list(
    "as_multiplex()" = count_traffic(held <- duase::as_multiplex(network, cluster = cluster)),
    "duase(d = 10)" = count_traffic(fit <- duase::duase(held, d)),
    "duase()" = count_traffic(duase::duase(held))
  )
  cat("Moved to and from", workers, "workers, for 20M edges:\n")
  print(steps, digits = 3)

  estimate_bytes(steps, network, fit, workers)
}

# Dealing grows with the edges, and a Gram product with the workers times the senders' rows that
# each has. The estimate takes every worker to have every row, and the lanes that were measured.
estimate_bytes <- function(steps, network, fit, workers) {
  dealt <- steps[["as_multiplex()"]]
  solved <- steps[["duase(d = 10)"]]
  gram <- solved[solved$step == "Gram product", ]
  rows <- vapply(fit$rows, function(side) length(side$node), 0)
  parts <- duase:::split_edges(network, workers)
  own_rows <- vapply(parts, function(edges) {
    layer <- rep(rep_len(seq_along(network$layers), length(edges$offsets) - 1), diff(edges$offsets))
    length(unique(edges$from + length(network$senders) * layer))
  }, 0)
  rates <- 1e6 * c(
    edge = sum(dealt$MB) / length(network$edges$from), sender = gram$MB_a_round / sum(own_rows),
    receiver = sum(solved$MB[solved$step == "to the receivers"]) / rows[["right"]]
  )
  cat("Bytes for each edge dealt, sender's row in a product, and receiver's row in a fit:\n")
  print(round(rates, 1))
  for (nodes in c(1e5, 1e6)) {
    product <- rates[["sender"]] * 32 * 5 * nodes
    cat(sprintf(
      "ESTIMATE, 10 billion edges, 32 machines, %s nodes, 5 layers, 20 times: %s\n",
      format(nodes, big.mark = ",", scientific = FALSE),
      sprintf(
        "dealing %.0f GB, a product %.2f GB, %d products %.0f GB", rates[["edge"]] * 10,
        product / 1e9, gram$rounds, gram$rounds * product / 1e9
      )
    ))
  }
}

# Calls take(slice, layer, time) with each slice of a block model in turn, the same ones every time.
draw_slices <- function(take, n = 2e5, layers = 5, times = 20, edges = 3e8, groups = 10) {
  set.seed(1)
  blocks <- array(stats::runif(groups^2 * layers * times), c(groups, groups, layers, times))
  blocks <- blocks + c(diag(stats::runif(groups, 0.5, 1) * groups))
  blocks <- blocks / mean(blocks) * edges / (n^2 * layers * times)
  degrees <- pmin(stats::rlnorm(n), 30)
  members <- sample.int(groups, n, replace = TRUE)
  lapply(seq_len(layers * times), function(slice) {
    at <- arrayInd(slice, c(layers, times))
    drawn <- duase::sample_dmpsbm(
      n, blocks[, , at[1], at[2]],
      groups = members, degrees = degrees / mean(degrees)
    )
    take(drawn, at[1], at[2])
  })
}

peak_gibibytes <- function() {
  as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) / 2^20
}

# One process is given its network for nothing: its peak is that of the embedding alone.
embed_alone <- function() {
  labels <- NULL
  slices <- draw_slices(function(slice, ...) {
    labels <<- slice$senders
    slice$edges
  })
  network <- duase:::new_network(duase:::bind_edges(slices), labels, paste(1:5), paste(1:20))
  rm(slices)
  gc()
  writeLines("5", "/proc/self/clear_refs") # forgets the peak so far
  seconds <- system.time(fit <- duase::duase(network, 10))[["elapsed"]]
  list(
    values = fit$values, edges = length(network$edges$from), peaks = peak_gibibytes(),
    seconds = seconds
  )
}

# The slices are dealt as the pieces of a lazy table are, and the peaks include that.
embed_on_workers <- function() {
  cluster <- start_workers(4)
  on.exit(parallel::stopCluster(cluster))
  network <- duase:::deal_network(cluster, function(deal) {
    draw_slices(function(slice, layer, time) {
      events <- duase:::network_events(slice)
      events$layer <- duase:::coded(layer, paste(1:5))
      events$time <- duase:::coded(time, paste(1:20))
      deal(events)
      NULL
    })
  })
  seconds <- system.time(fit <- duase::duase(network, 10))[["elapsed"]]
  peaks <- c(peak_gibibytes(), unlist(parallel::clusterCall(cluster, peak_gibibytes)))
  list(values = fit$values, edges = duase:::count_edges(network), peaks = peaks, seconds = seconds)
}

compare_memory <- function() {
  runs <- lapply(c("embed_alone", "embed_on_workers"), function(name) {
    callr::r(args = list(name), function(name) {
      source("inst/bench/workers.R")
      get(name)()
    })
  })
  alone <- runs[[1]]
  held <- runs[[2]]
  stopifnot(alone$edges == held$edges)
  cat(sprintf(
    "%.0fM edges in one process: %.2f GiB, %.0f s\n", alone$edges / 1e6, alone$peaks, alone$seconds
  ))
  cat(sprintf(
    "%-8s %.2f GiB, %.0f%% of that\n", c("solver", paste("worker", 1:4)), held$peaks,
    100 * held$peaks / alone$peaks
  ), sep = "")
  cat(sprintf(
    "On the workers: %.0f s. The singular values differ by %.1g of the largest\n",
    held$seconds, max(abs(held$values - alone$values)) / alone$values[1]
  ))
}

jobs <- list(time = compare_times, bytes = measure_bytes, memory = compare_memory)
if (sys.nframe() == 0) {
  if (length(commandArgs(TRUE)) > 0) jobs <- jobs[match.arg(commandArgs(TRUE), names(jobs), TRUE)]
  for (job in jobs) job()
}
