for (engine in intersect(tested_engines(), names(engine_openers))) {
  on_engine <- function(what) paste0(engine, ": ", what)

  test_that(on_engine("names and labels with quotes and semicolons stay text"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    events <- events_at(sample(4, 300, replace = TRUE), awkward_labels)
    events$layer <- sample(awkward_labels[1:3], 300, replace = TRUE)
    events$weight <- sample(c(-1, 0, 0.5, 2), 300, replace = TRUE)
    names(events) <- c("it's", "say \"to\"", "a; DROP TABLE b; --", "select", "w'; --")
    roles <- stats::setNames(as.list(names(events)), c("from", "to", "layer", "time", "weight"))
    table <- store(events)
    network <- do.call(expect_as_collected, c(list(table), roles))
    expect_identical(network, suppressMessages(do.call(as_multiplex, c(list(events), roles))))
    roles$missing <- awkward_labels[-2:-1]
    known <- do.call(expect_as_collected, c(list(table), roles))
    expect_identical(known$senders, awkward_labels[1:2])
    expect_identical(nrow(dplyr::collect(table)), 300L)
  })

  test_that(on_engine("the arguments mean what they do for a data frame"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    events <- random_events(400, 6, 2, 5)
    events <- cbind(events, other = 0:3, flag = c(TRUE, FALSE), text = c("1", "2.5"))
    table <- store(events)
    expect_as_collected(table, weight = NULL, directed = FALSE, loops = FALSE, transform = "log1p")
    expect_as_collected(table, weight = "other", nodes = data.frame(node = 7:1, size = 1:7))
    expect_as_collected(table, weight = "text", bipartite = TRUE, present = "active", by = 2)
    expect_as_collected(table, weight = c("other", "flag"), layer = NULL, time = NULL)
    expect_as_collected(table, weight = "flag", missing = 3, transform = "binary")
    expect_as_collected(table, nodes = 1:3, error = "lacks")
    expect_as_collected(table, from = "sender", error = "no column")
    expect_as_collected(table, time = NULL, by = 2, error = "no time column")
    expect_as_collected(table, by = "day", error = "not dates")
    expect_as_collected(table, missing = 1:6, error = "Every row")
    expect_as_collected(dplyr::filter(table, other > 9), error = "no rows")

    edited <- dplyr::mutate(dplyr::filter(table, other > 0), weight = other * 2)
    expect_as_collected(dplyr::arrange(dplyr::group_by(edited, layer), other))
    counts <- dplyr::count(table, from, to, layer, time, name = "weight")
    expect_identical(as_multiplex(counts), as_multiplex(events, weight = NULL))
    expect_equal(duase(counts, 2)$values, duase(as_multiplex(events, weight = NULL), 2)$values)
  })

  test_that(on_engine("faulty rows get the errors of a data frame"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    events <- cbind(events_at(random_instants(40, "2023-01-01", 60, "UTC")), weight = 1.5)
    with_fault <- function(column, value, rows = c(1, 30)) {
      events[[column]][rows] <- value
      store(events)
    }
    expect_as_collected(with_fault("layer", ""), by = "month", error = "no layer.*1 more row")
    expect_as_collected(with_fault("time", NA), by = "month", error = "A row has no time")
    expect_as_collected(with_fault("weight", NA), by = "month", error = "no weight.*1 more row")
    expect_as_collected(with_fault("weight", NaN), by = "month", error = "no weight")
    expect_as_collected(with_fault("weight", -Inf), by = "month", error = "the weight \"-Inf\"")
    unknown <- with_fault("to", NA, 1:25)
    expect_as_collected(unknown, by = "month", error = "A row has no node in column \"to\"")
    expect_as_collected(unknown, by = "month", missing = "a", error = "no node")
    expect_length(expect_as_collected(unknown, by = "week", missing = NA)$times, 4)
    events$to_layer <- events$layer
    expect_as_collected(store(events), by = "month")
    expect_as_collected(with_fault("to_layer", "z"), by = "month", error = "A row joins two layers")
  })

  test_that(on_engine("periods follow the clock through summer time, and only cells come back"), {
    withr::local_seed(1)
    store <- local_engine(engine, "Europe/Berlin")
    year <- store(events_at(random_instants(3000, "2023-01-27 15:00", 400, "Europe/Berlin"), "a"))
    for (by in c("day", "week", "quarter")) {
      pieces <- cell_pieces(network <- expect_as_collected(year, by = by))
      expect_equal(sum(pieces), length(network$edges$from))
    }
    # The night in which summer time ends, in a record with more events than quarter hours.
    night <- store(events_at(random_instants(600, "2023-10-28 18:40", 2.5, "Europe/Berlin")))
    hours <- expect_as_collected(night, by = "hour")
    expect_identical("2023-10-29 02:00 (repeated)" %in% hours$times, engine != "sqlite")
    expect_identical(expect_as_collected(night, by = "day")$partial, c(TRUE, FALSE, FALSE, TRUE))
    # Here the clocks go back by half an hour.
    store <- local_engine(engine, "Australia/Lord_Howe")
    night <- store(events_at(random_instants(600, "2023-04-01 18:40", 1, "Australia/Lord_Howe")))
    expect_as_collected(night, by = "hour")
  })

  test_that(on_engine("dates, text and numbers are grouped as in a data frame"), {
    store <- local_engine(engine, "America/New_York")
    withr::local_seed(1)
    instants <- random_instants(500, "1969-10-25", 150, "America/New_York")
    dates <- as.Date(format(instants))
    cases <- list(
      list(dates, "week"), list(dates, "month"), list(format(dates), "week"),
      list(format(instants, "%Y-%m-%dT%H:%M:%S%z"), "month"),
      list(format(dates[dates < "1969-12-05"], "%d/%m/%Y"), "month"),
      list(as.integer(format(dates, "%Y%m%d")), "month"), list(as.numeric(instants), 7 * 86400),
      list(sample(-12:12, 500, replace = TRUE) / 10, 0.3)
    )
    for (case in cases) {
      table <- store(events_at(case[[1]], "a"))
      pieces <- cell_pieces(network <- expect_as_collected(table, by = case[[2]]))
      expect_equal(sum(pieces), length(network$edges$from))
    }
    expect_as_collected(store(events_at(dates)))
    expect_as_collected(store(events_at(instants[1:20])))
    expect_as_collected(store(events_at(rep(c("t9", "t10"), 5))))
    expect_as_collected(store(events_at(rep("01/02/2024", 5))), error = "order of day and month")
    expect_as_collected(store(events_at(c(dates, as.Date("2069-01-01")))), by = "year")
    ties <- cbind(events_at(dates[1:50]), end = c(NA, dates[2:50] + 40))
    ties$end <- .Date(ties$end)
    expect_as_collected(store(rbind(ties, ties)), time = c("time", "end"), by = "month")
  })

  test_that(on_engine("new events are read as the fitted ones were"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    draw <- function(first) events_at(random_instants(300, first, 5, "Asia/Kolkata"), letters[1:5])
    fit <- duase(as_multiplex(draw("2023-01-01"), by = "day", directed = FALSE), 2)
    later <- draw("2023-01-06")
    expect_equal(embed_new(fit, store(later)), embed_new(fit, later))
  })

  test_that(on_engine("the pieces go straight to the workers of a cluster"), {
    store <- local_engine(engine)
    cluster <- local_socket_cluster(2)
    withr::local_seed(1)
    local_internal("rows_per_piece", 20)
    events <- events_at(as.Date("2023-01-20") + sample(90, 400, replace = TRUE), awkward_labels)
    events$weight <- sample(0:2, 400, replace = TRUE)
    build <- function(x, ...) {
      as_multiplex(x, by = "month", directed = FALSE, transform = "log1p", missing = "?", ...)
    }
    expect_message(held <- build(store(events), cluster = cluster), "Dropped")
    expect_true(is_on_cluster(held))
    expect_identical(subset(held), subset(suppressMessages(build(events))))
    events$weight[400] <- NA
    expect_error(
      suppressMessages(build(store(events), cluster = cluster)), "A row has no weight",
      class = "duase_error"
    )
  })

  test_that(on_engine("a large table comes in pieces, and without each of its times"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    local_internal("rows_per_piece", 50)
    local_internal("duckdb_cells_per_query", 50)
    local_internal("most_listed_times", 100)
    instants <- random_instants(5000, "2023-03-01 05:50", 0.3, "UTC")
    for (time in list(instants, format(instants), as.numeric(instants))) {
      events <- events_at(time, letters[1:4])
      by <- if (is.numeric(time)) 3600 else "hour"
      pieces <- cell_pieces(network <- as_multiplex(store(events), by = by))
      expected <- as_multiplex(events, by = by)
      expect_equal(sum(pieces), length(expected$edges$from))
      if (engine != "spark") expect_lte(max(pieces), 50)
      # A minute's pause inside a stamp is the most that can go unseen.
      expect_lt(max(abs(network$calendar$covered - expected$calendar$covered)), 60)
      network$calendar$covered <- expected$calendar$covered
      expect_identical(network, expected)
    }
  })
}

for (engine in intersect(tested_engines(), c("sqlite", "postgres", "duckdb"))) {
  test_that(paste0(engine, ": labels that a collation would merge stay apart"), {
    store <- local_engine(engine)
    type <- "TEXT COLLATE NOCASE"
    if (engine == "postgres") {
      connection <- dbplyr::remote_con(store(data.frame(a = 1)))
      DBI::dbExecute(connection, "SET default_transaction_read_only = off")
      DBI::dbExecute(connection, paste(
        "CREATE COLLATION IF NOT EXISTS nocase",
        "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
      ))
    }
    table <- store(data.frame(from = c("a", "A", "a"), to = "b"), c(from = type))
    expect_identical(expect_as_collected(table)$senders, c("A", "a", "b"))
    expect_identical(expect_as_collected(table, missing = "A")$senders, c("a", "b"))
  })

  test_that(paste0(engine, ": a table that changes between two queries is refused"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    events <- events_at(as.Date("2023-01-01") + 0:99)
    roles <- as.list(stats::setNames(nm = names(events)))
    source <- open_lazy_table(store(events), roles, NULL, "month", NULL)
    periods <- lazy_periods(source, "month", NULL)
    source <- filter_source(source, quote(from != "a"))
    expect_error(each_cell_piece(source, periods, c), "different rows", class = "duase_error")
  })
}

if ("sqlite" %in% tested_engines()) {
  test_that("sqlite: a column's values need not have its type", {
    store <- local_engine("sqlite")
    withr::local_seed(1)
    events <- events_at(format(random_instants(200, "2023-01-20", 60, "UTC")))
    expect_as_collected(store(events, c(time = "TIMESTAMP")), by = "month")
    events$weight <- c("1", "n/a")
    expect_error(
      as_multiplex(store(events, c(weight = "REAL")), by = "month"), "no weight.*99 more rows",
      class = "duase_error"
    )
  })

  test_that("sqlite: ids of 64 bits may first appear in a later piece", {
    store <- local_engine("sqlite")
    local_internal("rows_per_piece", 2)
    events <- data.frame(from = c("1", "2", "3", "9007199254740993"), to = "2")
    network <- expect_as_collected(store(events, c(from = "INTEGER", to = "INTEGER")))
    expect_identical(network$senders, events$from)
  })

  test_that("an engine that is not known groups by each distinct time", {
    store <- local_engine("sqlite")
    withr::local_seed(1)
    local_internal("database_engine", function(connection) list())
    events <- cbind(events_at(random_instants(200, "2023-01-20", 60, "UTC")), weight = 1:2)
    expect_as_collected(store(events), by = "week")
  })
}

if ("postgres" %in% tested_engines()) {
  test_that("postgres: its types are read as its driver reads them", {
    store <- local_engine("postgres", "Europe/Berlin")
    withr::local_seed(1)
    events <- events_at(random_instants(300, "2023-10-20", 20, "Europe/Berlin"))
    events$weight <- 0.1
    types <- c(from = "CHAR(3)", to = "CHAR(3)", time = "TIMESTAMP", weight = "REAL")
    expect_as_collected(store(events, types), by = "day")
  })
}

for (engine in intersect(tested_engines(), c("duckdb", "arrow"))) {
  test_that(paste0(engine, ": factors keep their levels"), {
    store <- local_engine(engine)
    withr::local_seed(1)
    events <- events_at(factor(rep(c("late", "early"), 20), c("late", "never", "early")))
    events[c("from", "to")] <- lapply(events[c("from", "to")], factor, c("d", "c", "b", "a"))
    ids <- "ENUM('d', 'c', 'b', 'a')"
    table <- store(events, c(from = ids, to = ids, time = "ENUM('late', 'never', 'early')"))
    expect_identical(expect_as_collected(table), as_multiplex(events))
    expect_as_collected(table, missing = "c")
  })
}

if ("arrow" %in% tested_engines()) {
  test_that("arrow: a table is read, and a stream that would lose rows is refused", {
    events <- data.frame(from = c("a", "b", "a"), to = c("b", "a", "b"))
    expect_identical(as_multiplex(arrow::arrow_table(events)), as_multiplex(events))
    stream <- dplyr::filter(arrow::as_record_batch_reader(events), from != "c")
    expect_error(as_multiplex(stream), "only once", class = "duase_error")
  })
}
