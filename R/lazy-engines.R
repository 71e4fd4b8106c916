# What differs between the engines behind lazy tables. Each builds dplyr calls on a `column`:
# * `text`: the column compared byte by byte, as R compares it, whatever its collation;
# * `number`: the column as a double, given an `example` of its values;
# * `seconds` and `days`: a time stamp and a date as numbers. Their origin and zone do not matter;
# * `trim`: text without the `characters` that start it.
# `literal` prepares text for dbplyr to quote, and `fetch` hands a query's rows to `take` in pieces.
# `fetch_coded`, if there is one, does so with some columns of text as factors.
# An engine that is not known here has no `seconds`, and groups by each distinct time.
lazy_engine <- function(x) {
  is_sql <- inherits(x, "tbl_lazy")
  common <- list(
    text = identity, literal = identity, fetch = fetch_from_database,
    number = function(column, example) bquote(.(column) * 1),
    trim = function(column, characters) call("ltrim", column, characters)
  )
  utils::modifyList(common, if (is_sql) database_engine(dbplyr::remote_con(x)) else arrow_engine())
}

database_engine <- function(connection) {
  is <- function(...) inherits(connection, c(...))
  if (is("SQLiteConnection")) {
    sqlite_engine()
  } else if (is("PqConnection", "PostgreSQLConnection") && !is("RedshiftConnection")) {
    postgres_engine()
  } else if (is("duckdb_connection")) {
    duckdb_engine()
  } else if (is("spark_connection")) {
    spark_engine()
  } else {
    list()
  }
}

sql_cast <- function(column, type) {
  call("CAST", call("%AS%", column, dbplyr::sql(type)))
}

sql_collate <- function(column, collation) {
  call("%COLLATE%", column, dbplyr::sql(collation))
}

# Any column of SQLite may hold any type. RSQLite reads dates, as numbers or as text, only from a
# column that is declared to hold them, and so not from its minimum.
sqlite_engine <- function() {
  number <- function(column, example) {
    bquote(case_when(TYPEOF(.(column)) %in% c("integer", "real") ~ .(sql_cast(column, "REAL"))))
  }
  since_1970 <- function(unit) {
    function(column) {
      written <- bquote(.(sql_cast(call("STRFTIME", "%s", column), "REAL")) / .(unit))
      bquote(coalesce(.(number(column)), .(written)))
    }
  }
  list(
    text = function(column) sql_collate(column, "BINARY"), number = number,
    seconds = since_1970(1), days = since_1970(seconds_per_day), loses_dates = TRUE
  )
}

postgres_engine <- function() {
  seconds <- function(column) call("DATE_PART", "epoch", column)
  list(
    # CONCAT() writes any type as the driver gets it, where a cast would strip the padding.
    text = function(column) {
      bquote(case_when(!is.na(.(column)) ~ .(sql_collate(call("CONCAT", column), "\"C\""))))
    },
    # The driver reads a REAL from its text, as 0.1 and not as 0.100000001.
    number = function(column, example) {
      sql_cast(if (is.double(example)) sql_cast(column, "TEXT") else column, "DOUBLE PRECISION")
    },
    seconds = seconds, days = function(column) bquote(.(seconds(column)) / .(seconds_per_day))
  )
}

duckdb_engine <- function() {
  seconds <- function(column) bquote(EPOCH_US(.(column)) / 1e6)
  list(
    text = function(column) sql_collate(sql_cast(column, "VARCHAR"), "\"binary\""),
    number = function(column, example) sql_cast(column, "DOUBLE"),
    seconds = seconds, days = function(column) bquote(EPOCH(.(column)) / .(seconds_per_day)),
    # Its driver holds a whole result twice in the R process before it hands over the first row.
    cells_per_query = duckdb_cells_per_query, fetch_coded = fetch_coded_from_duckdb
  )
}

# With their copies in the driver and in R, these take under 1 GiB.
duckdb_cells_per_query <- 5e6

spark_engine <- function() {
  number <- function(column, example) sql_cast(column, "DOUBLE")
  list(
    text = function(column) sql_cast(column, "STRING"), number = number, seconds = number,
    days = function(column) number(call("UNIX_DATE", column)),
    trim = function(column, characters) call("LTRIM", characters, column),
    # dbplyr doubles a quote, which Spark reads as two strings, and Spark unescapes backslashes.
    literal = function(text) {
      gsub("'", "\\u0027", gsub("\\", "\\\\", text, fixed = TRUE), fixed = TRUE)
    },
    fetch = function(query, take) sparklyr::sdf_collect(query, callback = take)
  )
}

arrow_engine <- function() {
  cast <- function(column, type) bquote(cast(.(column), .(type), safe = FALSE))
  seconds <- function(column) {
    ticks <- cast(cast(column, arrow::timestamp("us", "UTC")), arrow::int64())
    bquote(.(cast(ticks, arrow::float64())) / 1e6)
  }
  list(
    # Arrow cannot group by factors whose levels differ between files.
    text = function(column) cast(column, arrow::utf8()), spells_factors = TRUE,
    number = function(column, example) cast(column, arrow::float64()),
    seconds = seconds,
    days = function(column) cast(cast(column, arrow::int32()), arrow::float64()),
    trim = function(column, characters) {
      bquote(arrow_utf8_ltrim(.(column), options = list(characters = .(characters))))
    },
    fetch = fetch_from_arrow
  )
}

# Enough that the work on a piece's distinct labels is small beside that on its rows.
rows_per_piece <- 2e6

fetch_from_database <- function(query, take) {
  connection <- dbplyr::remote_con(query)
  # A pool of connections cannot leave a result open.
  if (!inherits(connection, "DBIConnection")) {
    return(take(dplyr::collect(query)))
  }
  result <- DBI::dbSendQuery(connection, dbplyr::sql_render(query))
  on.exit(DBI::dbClearResult(result))
  while (nrow(piece <- DBI::dbFetch(result, rows_per_piece)) > 0) take(piece)
}

# The driver makes strings on one thread, which takes about a second for each million cells. So the
# cells come with numbers in these `columns`, and each label once, in a further row.
fetch_coded_from_duckdb <- function(query, take, columns) {
  connection <- dbplyr::remote_con(query)
  names <- DBI::dbQuoteIdentifier(connection, columns)
  each <- function(pattern, between) paste(sprintf(pattern, names), collapse = between)
  rows <- DBI::dbGetQuery(connection, paste(
    "WITH duase_cells AS MATERIALIZED (", dbplyr::sql_render(query), "),",
    "duase_labels AS MATERIALIZED (",
    "SELECT label, CAST(row_number() OVER () AS INTEGER) AS code FROM (",
    each('SELECT %s COLLATE "binary" AS label FROM duase_cells', " UNION ALL "),
    ") WHERE label IS NOT NULL GROUP BY label)",
    "SELECT duase_cells.* REPLACE (", each("%1$s.code AS %1$s", ", "), ") FROM duase_cells",
    each('LEFT JOIN duase_labels AS %1$s ON duase_cells.%1$s COLLATE "binary" = %1$s.label', " "),
    "UNION ALL BY NAME FROM duase_labels"
  ))
  is_cell <- is.na(rows$code)
  labels <- rows$label[!is_cell][order(rows$code[!is_cell])]
  cells <- lapply(rows[setdiff(names(rows), c("label", "code"))], `[`, which(is_cell))
  cells[columns] <- lapply(cells[columns], structure, levels = labels, class = "factor")
  if (any(is_cell)) take(cells)
}

fetch_from_arrow <- function(query, take) {
  rows <- dplyr::compute(query)
  for (start in seq(0, by = rows_per_piece, length.out = ceiling(nrow(rows) / rows_per_piece))) {
    take(as.data.frame(rows$Slice(start, min(rows_per_piece, nrow(rows) - start))))
  }
}
