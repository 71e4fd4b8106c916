# Opens a report in headless Chromium, wide and narrow, and runs the checks of check-report.html.
# Usage, from the package's root, with duase installed and chromium on the PATH:
#   Rscript tools/check-report.R
library(duase)

browser <- Sys.which("chromium")
if (!nzchar(browser)) stop("Install Chromium, so that `chromium` is on the PATH.")
folder <- tempfile()
dir.create(folder)
stopifnot(file.copy("tools/check-report.html", folder))

# Cedar is one of the four who move in the simulated log.
label <- "</title><script>x</script> *a* <b>&amp; \"C\u00f4te\""
events <- read_events(system.file("extdata", "events.csv", package = "duase"))
network <- merge_nodes(as_multiplex(events, by = "month"), c(Cedar = label))
report(duase(network), file.path(folder, "report.html"), title = label)

flags <- c(
  "headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
  "disable-component-update", "disable-sync", "allow-file-access-from-files", "dump-dom",
  paste0("user-data-dir=", file.path(folder, "profile")),
  # Chromium does not start as root without this.
  if (Sys.info()[["effective_user"]] == "root") "no-sandbox"
)
address <- paste0(
  "file://", folder, "/check-report.html?label=", utils::URLencode(label, reserved = TRUE)
)
log <- file.path(folder, "log")
page <- system2(browser, shQuote(c(paste0("--", flags), address)), TRUE, log, timeout = 120)
verdict <- sub(".*\"verdict\">(.*)</pre>.*", "\\1", grep("id=\"verdict\"", page, value = TRUE))
if (length(verdict) == 0) stop("Chromium showed no page:\n", paste(readLines(log), collapse = "\n"))
if (verdict != "all passed") stop("The report failed these checks: ", verdict)
cat("The report passed its checks in Chromium.\n")
