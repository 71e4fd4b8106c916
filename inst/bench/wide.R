# Times every exported function and method, once each, on networks of very different shapes, and
# lists those that take more than twice the default fit and more than a second.
# Usage, from the package's root: DUASE_DATA=folder Rscript inst/bench/wide.R [flags] [shapes]
# * `--calls=PATTERN` keeps the calls whose text matches, and `--skip=PATTERN` leaves them out.
# * `--cpu` gives processor time on one thread, which is steadier on a busy machine.
# * `--all` adds stability() and report().

# Runs in a process of its own, as R's heap remembers the last network.
time_shape <- function(name, flags) {
  library(duase)
  options(cli.progress_show_after = Inf, duase.threads = if (flags$cpu) 1)
  # Some results are arrays of all nodes at all times, which for the daily log fill 20 GiB.
  options(duase.memory_limit = 2^32)
  grDevices::pdf(NULL)
  known <- new.env()
  source("inst/bench/wide-calls.R", local = known)
  state <- list2env(known$shapes[[name]], parent = known)
  for (input in names(known$inputs)) {
    do.call(delayedAssign, list(input, known$inputs[[input]], state, state))
  }
  quietly <- function(work) {
    work_once <- function() utils::capture.output(invisible(suppressMessages(work)))
    !inherits(suppressWarnings(tryCatch(work_once(), duase_error = identity)), "error")
  }
  # NA if the package refuses.
  seconds <- function(work) {
    start <- proc.time()
    if (quietly(work)) sum((proc.time() - start)[if (flags$cpu) 1:2 else 3]) else NA
  }
  # Loading other packages is paid for once in a session, and not by any one call.
  lapply(c("igraph", "Matrix", "RSpectra"), loadNamespace)
  plot(duase(diag(3), 2))
  set.seed(1)
  force(state$x)
  fit <- min(replicate(2, seconds(duase(state$x))))
  cat(sprintf("\n%s: the default fit takes %.2f s\n", name, fit))
  rows <- lapply(c(known$calls, if (flags$all) known$slow_calls), function(listed) {
    is_shown <- identical(listed[[1]], quote(shown))
    call <- if (is_shown) listed[[2]] else listed
    used <- if (inherits(call, "<-")) call[[3]] else call
    text <- deparse1(used)
    if (!grepl(flags$calls, text) || grepl(flags$skip, text)) {
      return(NULL)
    }
    is_ready <- quietly(mget(intersect(all.vars(used), names(known$inputs)), state))
    taken <- c(call = if (is_ready) seconds(result <- eval(call, state)) else NA)
    methods <- if (is_shown && !is.na(taken)) list(print = print, tidy = tidy, plot = plot)
    taken <- c(taken, vapply(methods, function(method) seconds(method(result)), 0))
    cat(sprintf("  %-44.44s", text), sub("NA", " -", sprintf("%6.2f", taken)), "\n")
    allowed <- if (list(listed) %in% known$slow_calls) Inf else max(2 * fit, 1)
    data.frame(shape = name, call = strtrim(text, 40), step = names(taken), taken, allowed)
  })
  do.call(rbind, rows)
}

source("inst/bench/wide-calls.R")
arguments <- commandArgs(TRUE)
flag_value <- function(name, default) {
  given <- grep(paste0("^--", name, "="), arguments, value = TRUE)
  c(sub("^[^=]*=", "", given), default)[[1]]
}
flags <- list(
  cpu = "--cpu" %in% arguments, all = "--all" %in% arguments,
  calls = flag_value("calls", "."), skip = flag_value("skip", "^$")
)
chosen <- grep("^--", arguments, value = TRUE, invert = TRUE)
chosen <- match.arg(if (length(chosen) > 0) chosen else names(shapes), names(shapes), TRUE)
cat("Seconds for the call, and for print(), tidy() and plot(). A dash is a refusal.\n")
timings <- do.call(rbind, lapply(chosen, function(name) {
  callr::r(time_shape, list(name, flags), show = TRUE)
}))
gaps <- timings[which(timings$taken > timings$allowed), ]
cat("\n", nrow(gaps), " of ", sum(!is.na(timings$taken)), " are over their allowance.\n", sep = "")
if (nrow(gaps) > 0) print(gaps[order(gaps$allowed / gaps$taken), ], digits = 2, row.names = FALSE)
