# Installs what is missing and runs the tests: Rscript tools/test.R [part of a test file's name]
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))

# The packages of an engine take long to build, so only those that DUASE_ENGINES lists are wanted.
engines <- list(
  postgres = "RPostgreSQL", duckdb = "duckdb", arrow = "arrow", spark = c("arrow", "sparklyr"),
  mpi = "Rmpi", mirai = "mirai"
)
listed <- strsplit(Sys.getenv("DUASE_ENGINES"), ",", fixed = TRUE)[[1]]
unwanted <- c("irlba", "knitr", "rmarkdown", setdiff(unlist(engines), unlist(engines[listed])))

suggested <- declared_packages(root, "Suggests")
set_up(
  root, suggested[!names(suggested) %in% unwanted],
  # These can need system libraries or a newer R. Without them, the tests that use them skip.
  optional = c(
    "dbplyr", "haven", "igraph", "nanoparquet", "networkDynamic", "readxl", "RSQLite", "tidygraph",
    "xml2"
  )
)

Sys.setenv(NOT_CRAN = "true")
if (nzchar(Sys.getenv("DUASE_DATA"))) {
  Sys.setenv(DUASE_DATA = normalizePath(Sys.getenv("DUASE_DATA"), mustWork = TRUE))
}
# testthat writes beside the tests, and the checkout may be read-only.
stopifnot(file.copy(file.path(root, "tests", "testthat"), tempdir(), TRUE, TRUE, FALSE))
results <- as.data.frame(testthat::test_dir(
  file.path(tempdir(), "testthat"),
  filter = if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE)[1],
  package = "duase", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))
failed <- sum(results$failed, results$error, results$warning)
cat(sum(results$passed), "passed,", failed, "failed,", sum(results$skipped), "skipped\n")
quit(status = as.integer(failed > 0))
