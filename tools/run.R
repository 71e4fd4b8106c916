# Installs what is missing, then goes from an event file to printed results, a plot and a report:
# Rscript tools/run.R [event file or FinDKG folder [period, such as month]]
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))
set_up(root)
library(duase)

arguments <- commandArgs(TRUE)
path <- arguments[1]
if (is.na(path)) {
  message("Using the simulated event log that comes with the package.")
  path <- system.file("extdata", "events.csv", package = "duase")
}
events <- if (dir.exists(path)) read_findkg(path) else read_events(path)

# Unless told otherwise, a long record of dates is read by month.
period <- if (!is.na(arguments[2])) utils::type.convert(arguments[2], as.is = TRUE)
times <- unique(unlist(lapply(events[tolower(trimws(names(events))) == "time"], as.character)))
if (is.null(period) && length(times) > 100 && anyNA(suppressWarnings(as.numeric(times)))) {
  period <- "month"
}

fit <- duase(as_multiplex(events, by = period))
print(fit)
shown <- fit
if (length(fit$network$times) > 1) {
  print(shown <- iso_mirror(fit))
  # A record can be too short to look for changes in.
  changes <- tryCatch(change_points(fit), duase_error = function(e) message(conditionMessage(e)))
  if (!is.null(changes)) print(shown <- changes)
  if (NROW(changes) > 0) print(movers(fit, at = changes))
} else if (length(fit$network$layers) > 1) {
  print(shown <- iso_mirror(fit, over = "layer"))
}
file <- "duase-mirror.png"
ggplot2::ggsave(file, autoplot(shown), width = 8, height = 5, dpi = 100, bg = "white")
cat("Saved the plot as ", normalizePath(file), "\n", sep = "")
title <- if (is.na(arguments[1])) "A simulated event log" else basename(path)
cat("Saved the report as ", report(fit, "duase-report.html", title), "\n", sep = "")
