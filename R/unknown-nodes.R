# Labels that stand for an unknown sender or receiver.

unknown_words <- c(
  "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "none", "?",
  "Unknown", "unknown", "UNKNOWN", "Missing", "missing"
)
unknown_codes <- c(-9, -99, -999, -9999)

# `table`, from table_columns(), without the rows whose sender or receiver is among `missing`.
drop_unknown <- function(table, missing) {
  if (!is.null(missing) && !is.atomic(missing)) {
    abort("`missing` must be a vector of labels, such as c(\"NA\", \"-9\").")
  }
  if (length(missing) == 0) {
    return(table)
  }
  is_unknown <- function(values) {
    labels <- as_label(values)
    labels %in% as_label(missing) | (anyNA(missing) & labels %in% "")
  }
  ends <- table$values[c("from", "to")]
  dropped <- map_distinct(ends$from, is_unknown) | map_distinct(ends$to, is_unknown)
  if (length(dropped) > 0 && all(dropped)) {
    abort("Every row has a sender or receiver among `missing`, so there is no network to build.")
  }
  if (any(dropped)) {
    inform(
      "Dropped ", counted(sum(dropped), "row"), " of ", format_count(length(dropped)),
      ", whose sender or receiver is among `missing`."
    )
  }
  table$rows <- which(!dropped)
  table$values <- lapply(table$values, `[`, table$rows)
  table$weights <- lapply(table$weights, `[`, table$rows)
  table$values[c("from", "to")] <- lapply(table$values[c("from", "to")], function(values) {
    if (is.factor(values)) factor(values, levels(values)[!is_unknown(levels(values))]) else values
  })
  table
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
