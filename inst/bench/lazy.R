# From simulated events in Parquet files through DuckDB to a fit, beside DuckDB's bare count.
# Usage, from the package's root: Rscript inst/bench/lazy.R [events [folder for the files]]
# Needs Linux and the duckdb and dbplyr packages. 500M events take about 6 GB of disk.

arguments <- commandArgs(TRUE)
count <- as.numeric(c(arguments, 5e8)[1])
folder <- if (length(arguments) > 1) arguments[2] else tempfile()

# Runs `work` in a process of its own, where the files are the view `events`.
with_duckdb <- function(work, memory = "2500MB") {
  callr::r(function(work, folder, count, memory) {
    options(cli.progress_show_after = Inf)
    config <- list(memory_limit = memory, temp_directory = tempfile())
    connection <- DBI::dbConnect(duckdb::duckdb(config = config))
    files <- DBI::dbQuoteString(connection, file.path(folder, "*.parquet"))
    if (dir.exists(folder)) DBI::dbExecute(connection, paste("CREATE VIEW events AS FROM", files))
    timed <- function(code) {
      seconds <- system.time(code)
      c(wall = seconds[["elapsed"]], cpu = sum(seconds[1:2]))
    }
    result <- work(connection, timed, folder, count)
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    c(result, peak = as.numeric(gsub("\\D", "", peak)) / 2^20)
  }, list(work, folder, count, memory))
}

# A log of three years, in the order of its times. Each event is drawn from a pool of ties of uneven
# strength, in 3 layers, among 10 groups of nodes whose labels are text.
write_log <- function(connection, timed, folder, count) {
  dir.create(folder)
  run <- function(sql, ...) DBI::dbExecute(connection, DBI::sqlInterpolate(connection, sql, ...))
  nodes <- as.integer(count / 5000)
  ties <- as.integer(count / 600)
  run("CREATE TYPE label AS ENUM (SELECT 'user-' || range FROM range(?nodes))", nodes = nodes)
  run(nodes = nodes, ties = ties, "
    CREATE TABLE pool AS SELECT tie, CAST('user-' || sender AS label) AS \"from\",
      CAST('user-' || (hash(tie, 2) % ?nodes // 10 * 10 +
        if(hash(tie, 3) % 10 < 7, sender, hash(tie, 4)) % 10) AS label) AS \"to\",
      CAST(['call', 'mail', 'chat'][1 + tie % 3] AS ENUM('call', 'mail', 'chat')) AS layer
    FROM (SELECT range AS tie, hash(range, 1) % ?nodes AS sender FROM range(?ties))")
  bounds <- as.integer(seq(0, count, length.out = 21))
  for (part in 1:20) {
    run(
      "COPY (
        SELECT \"from\", \"to\", layer, time FROM (
          SELECT CAST(?ties * u * u AS BIGINT) AS tie,
            make_timestamp(1000000 * (1640995200 + range * 94694400 // ?count)) AS time
          FROM (SELECT range, hash(range) / 2 ^ 64 AS u FROM range(?first, ?last))
        ) JOIN pool USING (tie)
      ) TO ?file (ROW_GROUP_SIZE 1000000)",
      ties = ties - 1L, count = as.integer(count), first = bounds[part], last = bounds[part + 1],
      file = file.path(folder, sprintf("%02d.parquet", part))
    )
  }
  list()
}

# The cells stay in the engine, and only their number comes back.
count_alone <- function(connection, timed, ...) {
  seconds <- timed(totals <- DBI::dbGetQuery(connection, "
    SELECT count(*) AS cells, sum(n) AS events FROM (
      SELECT count(*) AS n FROM events GROUP BY \"from\", \"to\", layer, date_trunc('month', time)
    )"))
  list(count = seconds, totals = as.numeric(totals))
}

count_and_fit <- function(connection, timed, ...) {
  count <- timed(network <- duase::as_multiplex(dplyr::tbl(connection, "events"), by = "month"))
  fit <- timed(duase::duase(network, 10))
  list(count = count, fit = fit, totals = c(length(network$edges$from), sum(network$edges$weight)))
}

if (!dir.exists(folder)) invisible(with_duckdb(write_log))
ours <- with_duckdb(count_and_fit)
# In one query the count does not fit the memory that ours is allowed.
bare <- with_duckdb(count_alone, memory = "12GB")
stopifnot(ours$totals == bare$totals)

totals <- format(bare$totals, big.mark = ",", scientific = FALSE, trim = TRUE)
cat(totals[2], "events in", totals[1], "cells\n")
seconds <- rbind("bare count" = bare$count, "as_multiplex()" = ours$count, "duase()" = ours$fit)
ratio <- (ours$count + ours$fit) / (bare$count + ours$fit)
print(round(rbind(seconds, "ratio (at most 1.5)" = ratio), 2))
cat(sprintf("Peak memory: %.2f GiB (at most 4); the bare count's, %.2f\n", ours$peak, bare$peak))
