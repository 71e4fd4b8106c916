# Labels that stand for an unknown sender or receiver.

unknown_words <- c(
  "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "none", "?",
  "Unknown", "unknown", "UNKNOWN", "Missing", "missing"
)
unknown_codes <- c(-9, -99, -999, -9999)

# `table`, from table_columns(), without the rows whose sender or receiver is among `missing`.
drop_unknown <- function(table, missing) {
  if (length(check_missing(missing)) == 0) {
    return(table)
  }
  ends <- table$values[c("from", "to")]
  unknown <- lapply(ends, map_distinct, function(values) is_unknown(values, missing))
  dropped <- unknown$from | unknown$to
  note_dropped(sum(dropped), length(dropped))
  table$rows <- which(!dropped)
  table$values <- lapply(table$values, `[`, table$rows)
  table$weights <- lapply(table$weights, `[`, table$rows)
  table$values[names(ends)] <- lapply(table$values[names(ends)], drop_unknown_levels, missing)
  table
}

check_missing <- function(missing) {
  if (!is.null(missing) && !is.atomic(missing)) {
    abort("`missing` must be a vector of labels, such as c(\"NA\", \"-9\").")
  }
  missing
}

is_unknown <- function(values, missing) {
  labels <- as_label(values)
  labels %in% as_label(missing) | (anyNA(missing) & labels %in% "")
}

drop_unknown_levels <- function(values, missing) {
  known <- levels(values)[!is_unknown(levels(values), missing)]
  if (is.factor(values)) factor(values, known) else values
}

note_dropped <- function(dropped, rows) {
  if (dropped == 0) {
    return(invisible())
  }
  if (dropped == rows) {
    abort("Every row has a sender or receiver among `missing`, so there is no network to build.")
  }
  inform(
    "Dropped ", counted(dropped, "row"), " of ", format_count(rows),
    ", whose sender or receiver is among `missing`."
  )
}

# `ends` holds the distinct values of the senders and of the receivers.
note_unknown <- function(ends) {
  found <- unique(unlist(lapply(ends, function(end) {
    values <- end$values
    if (!is.numeric(values)) values <- as.character(values)
    negative <- if (is.numeric(values)) values[values < 0] else values[startsWith(values, "-")]
    # Among other negative ids, -9 is an id.
    codes <- if (all(as_label(negative) %in% unknown_codes)) as_label(negative)
    c(if (is.character(values)) unknown_words[data.table::`%chin%`(unknown_words, values)], codes)
  })))
  if (length(found) > 0) {
    inform(
      "The nodes include ", quoted(found), ", which may mean \"unknown\". To drop those rows, say ",
      "missing = c(", quoted(found, Inf), "); missing = character() silences this note."
    )
  }
}
