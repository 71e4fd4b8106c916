# The engines that DUASE_ENGINES lists, with commas, are tested and must work. Without it, SQLite
# is tested if it is installed. PostgreSQL is the server that tools/with-postgres.sh starts.
tested_engines <- function() {
  listed <- strsplit(Sys.getenv("DUASE_ENGINES"), ",", fixed = TRUE)[[1]]
  stopifnot(listed %in% c(names(engine_openers), "mpi", "mirai"))
  if (length(listed) == 0 && rlang::is_installed(c("dbplyr", "RSQLite"))) "sqlite" else listed
}

# A function that stores a data frame on a `connection` and gives it as a lazy table. In between,
# the connection is held to reading, where the engine has a statement `read_only` for that.
table_writer <- function(connection, frame, read_only = NULL) {
  withr::defer(DBI::dbDisconnect(connection), frame)
  allow <- function(state) {
    if (!is.null(read_only)) DBI::dbExecute(connection, paste(read_only, state))
  }
  function(events, types = NULL) {
    allow("off")
    name <- basename(tempfile("events"))
    all <- vapply(events, function(column) DBI::dbDataType(connection, column), "")
    if (inherits(connection, "SQLiteConnection")) {
      all[vapply(events, inherits, NA, "Date")] <- "DATE"
      all[vapply(events, inherits, NA, "POSIXct")] <- "TIMESTAMP"
    }
    all[names(types)] <- types
    columns <- paste(DBI::dbQuoteIdentifier(connection, names(events)), all, collapse = ", ")
    DBI::dbExecute(connection, paste0("CREATE TABLE ", name, " (", columns, ")"))
    if (inherits(connection, "PostgreSQLConnection") && inherits(events$time, "POSIXct")) {
      events$time <- format(events$time, "%Y-%m-%d %H:%M:%S%z")
    }
    DBI::dbWriteTable(connection, name, events, append = TRUE, row.names = FALSE)
    allow("on")
    # dbplyr warns, once, that RPostgreSQL is of an older kind.
    suppressWarnings(dplyr::tbl(connection, name))
  }
}

# A folder of two Parquet files.
parquet_folder <- function(events, frame) {
  folder <- withr::local_tempdir(.local_envir = frame)
  for (half in 0:1) {
    rows <- events[(seq_len(nrow(events)) > nrow(events) / 2) == half, , drop = FALSE]
    arrow::write_parquet(rows, file.path(folder, paste0(half, ".parquet")))
  }
  folder
}

# Each gives a function like table_writer()'s, which lasts as long as `frame`. The drivers hand
# over time stamps in `zone`, but for SQLite's; the servers' own sessions are in another.
engine_openers <- list(
  sqlite = function(zone, frame) {
    connection <- DBI::dbConnect(RSQLite::SQLite(), extended_types = TRUE)
    table_writer(connection, frame, "PRAGMA query_only =")
  },
  postgres = function(zone, frame) {
    port <- as.integer(Sys.getenv("DUASE_POSTGRES_PORT"))
    if (is.na(port)) stop("Run the tests through tools/with-postgres.sh.")
    connection <- DBI::dbConnect(
      RPostgreSQL::PostgreSQL(),
      host = "127.0.0.1", port = port, dbname = "postgres", user = "duase",
      password = Sys.getenv("DUASE_POSTGRES_PASSWORD")
    )
    DBI::dbExecute(connection, "SET TIME ZONE 'Asia/Tokyo'")
    table_writer(connection, frame, "SET default_transaction_read_only =")
  },
  duckdb = function(zone, frame) {
    driver <- duckdb::duckdb(config = list(autoinstall_known_extensions = "false"))
    table_writer(DBI::dbConnect(driver, timezone_out = zone), frame)
  },
  arrow = function(zone, frame) {
    function(events, types = NULL) arrow::open_dataset(parquet_folder(events, frame))
  },
  spark = function(zone, frame) {
    function(events, types = NULL) {
      files <- paste0("SELECT * FROM parquet.`", parquet_folder(events, frame), "`")
      dplyr::tbl(local_spark(), dplyr::sql(files))
    }
  }
)

# One Spark, from SPARK_HOME and on loopback, for all the tests.
local_spark <- local({
  connection <- NULL
  function() {
    if (is.null(connection)) {
      withr::local_envvar(SPARK_LOCAL_IP = "127.0.0.1")
      withr::local_dir(tempdir())
      config <- list(
        sparklyr.gateway.address = "127.0.0.1", sparklyr.connect.enablehivesupport = FALSE,
        sparklyr.connect.timeout = 300, spark.ui.enabled = "false",
        spark.sql.shuffle.partitions = "2", spark.sql.session.timeZone = "Asia/Tokyo",
        # On tables this small, compiling is most of the work.
        spark.sql.codegen.wholeStage = "false", spark.sql.adaptive.enabled = "false",
        `sparklyr.shell.driver-java-options` = "-XX:TieredStopAtLevel=1"
      )
      # It warns that there is no web page.
      connection <<- suppressWarnings(
        sparklyr::spark_connect("local[1]", Sys.getenv("SPARK_HOME"), config = config)
      )
      withr::defer(sparklyr::spark_disconnect(connection), testthat::teardown_env())
    }
    connection
  }
})

local_engine <- function(engine, zone = "UTC", frame = parent.frame()) {
  # dbplyr takes up to a second to write each query.
  testthat::skip_on_cran()
  withr::local_timezone(zone, .local_envir = frame)
  engine_openers[[engine]](zone, frame)
}

# Sets one of the package's constants or functions until the calling test ends.
local_internal <- function(name, value, frame = parent.frame()) {
  old <- get(name, asNamespace("duase"))
  utils::assignInNamespace(name, value, "duase")
  withr::defer(utils::assignInNamespace(name, old, "duase"), frame)
}

# The network or the error, and the notes and warnings, without the numbers of rows.
unnumbered_outcome <- function(code) {
  said <- character()
  hear <- function(condition) {
    text <- gsub(" [(]row \\d+[)]", "", conditionMessage(condition))
    said <<- c(said, gsub("row \\d+", "a row", gsub("Row \\d+", "A row", text)))
    tryInvokeRestart("muffleMessage")
    tryInvokeRestart("muffleWarning")
    NULL
  }
  network <- tryCatch(
    withCallingHandlers(code, duase_message = hear, duase_warning = hear),
    duase_error = hear
  )
  list(network = network, said = sort(unlist(strsplit(said, "\n"))))
}

# The lazy `table` must give what its rows give as a data frame: a network, or else this `error`.
expect_as_collected <- function(table, ..., error = NULL) {
  rows <- as.data.frame(suppressWarnings(dplyr::collect(table)))
  expected <- unnumbered_outcome(as_multiplex(rows, ...))
  outcome <- unnumbered_outcome(as_multiplex(table, ...))
  testthat::expect_equal(outcome, expected, tolerance = 1e-12)
  testthat::expect_identical(is.null(outcome$network), !is.null(error))
  if (!is.null(error)) testthat::expect_match(outcome$said, error, all = FALSE)
  invisible(outcome$network)
}

# The sizes of the pieces in which `code` fetched cells.
cell_pieces <- function(code) {
  sizes <- NULL
  count <- get("count_groups", asNamespace("duase"))
  local_internal("count_groups", function(source, groups, take, ...) {
    count(source, groups, ..., take = function(piece) {
      if ("key" %in% groups) sizes <<- c(sizes, length(piece$rows))
      take(piece)
    })
  })
  force(code)
  sizes
}

awkward_labels <- c("O'Hara", "a\"b", "x'); DROP TABLE t; --", "back\\'slash\\", "Zo\u00eb", "?")

events_at <- function(time, nodes = c("a", "b", "c")) {
  draw <- function(values) sample(values, length(time), replace = TRUE)
  data.frame(from = draw(nodes), to = draw(nodes), layer = draw(c("x", "y")), time = time)
}

random_instants <- function(count, first, days, zone) {
  as.POSIXct(first, zone) + sort(round(stats::runif(count, 0, days * 86400)))
}
