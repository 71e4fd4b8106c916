# Times every exported function and method, once each, on networks of very different shapes, and
# lists those that take more than twice the default fit and more than a second.
# Usage, from the package's root: DUASE_DATA=folder Rscript inst/bench/wide.R [flags] [shapes]
# * `--calls=PATTERN` keeps the calls whose text matches, and `--skip=PATTERN` leaves them out.
# * `--cpu` gives processor time on one thread, which is steadier on a busy machine.
# * `--all` adds stability() and report().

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
  # In a process of its own, as R's heap remembers the last network.
  callr::r(args = list(name, flags), show = TRUE, function(name, flags) {
    source("inst/bench/wide-calls.R")
    time_shape(name, flags)
  })
}))
gaps <- timings[which(timings$taken > timings$allowed), ]
cat("\n", nrow(gaps), " of ", sum(!is.na(timings$taken)), " are over their allowance.\n", sep = "")
if (nrow(gaps) > 0) print(gaps[order(gaps$allowed / gaps$taken), ], digits = 2, row.names = FALSE)
