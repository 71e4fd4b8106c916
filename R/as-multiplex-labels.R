# From the distinct values of a table's columns to labels.

# The rows of a lazy table have no numbers, so its `rows` are NA, and each of its codes stands for
# `counts` rows.
count_rows <- function(distinct, marked = rep(TRUE, length(distinct$values))) {
  marked <- marked[distinct$codes]
  if (is.null(distinct$counts)) sum(marked) else sum(distinct$counts[marked])
}

row_name <- function(row, start = FALSE) {
  if (is.na(row)) paste(if (start) "A" else "a", "row") else paste(if (start) "Row" else "row", row)
}

row_asides <- function(rows) {
  ifelse(is.na(rows), "", paste0(" (row ", rows, ")"))
}

# Names the first row that holds one of the `faulty` distinct values.
refuse_values <- function(distinct, faulty, fault, advice) {
  if (!any(faulty)) {
    return(invisible())
  }
  first <- which(faulty)[1]
  others <- count_rows(distinct, faulty) - 1
  abort(
    row_name(distinct$rows[first], start = TRUE), " has ", rep_len(fault, length(faulty))[first],
    " in column ", quoted(distinct$name),
    if (others > 0) paste0(" (", counted(others, "more row"), " alike)"), ". ", advice
  )
}

# The label of each distinct value.
value_labels <- function(distinct, what) {
  values <- distinct$values
  labels <- as_label(values)
  unusual <- cpp_unusual_text(labels)
  among_unusual <- function(faulty) replace(logical(length(labels)), unusual, faulty)
  refuse_values(
    distinct, among_unusual(!validUTF8(labels[unusual])), "text that is not UTF-8",
    "Read the file again with its encoding, as in read_events(file, encoding = \"latin1\")."
  )
  refuse_values(
    distinct, among_unusual(!has_bytes("[^ \t]", labels[unusual])), paste("no", what),
    paste0(
      "Fill it in or remove the row.",
      if (anyNA(labels) && is.character(values)) " If NA is a label, read_events() keeps it."
    )
  )
  if (is.double(values) && !is.object(values) && what != "time") {
    refuse_values(
      distinct, abs(values) >= 2^53, "a number too long to be held exactly",
      "Read the column as text, as read_events() does."
    )
  }
  labels
}

# Codes one or two columns against one set of labels.
code_labels <- function(columns, what) {
  ids <- lapply(columns, function(column) as_integers(column$values))
  if (!any(vapply(ids, is.null, NA))) {
    return(code_ids(columns, ids))
  }
  labels <- lapply(columns, function(column) plain_integers(value_labels(column, what)))
  is_pair <- length(columns) == 2 && !any(vapply(columns, function(x) is.factor(x$values), NA))
  if (is_pair) labels <- Map(drop_points, labels, rev(labels))
  levels <- lapply(columns, function(column) {
    setdiff(plain_integers(as_label(levels(column$values))), c(NA, ""))
  })
  used <- distinct_in(c(levels, labels))
  # Two factors settle an order only when the levels of one include the other's.
  widest <- levels[[which.max(lengths(levels))]]
  sorted <- if (length(widest) == length(used)) widest else sort_distinct_labels(used)
  note_lookalikes(sorted, labels, lapply(columns, `[[`, "rows"), what)
  Map(function(column, own) {
    coded(column$codes, sorted, data.table::chmatch(own, sorted))
  }, columns, labels)
}

# Software that holds one column of ids as decimals writes 12.0 there, and 12 in the `other`.
drop_points <- function(labels, other) {
  is_float <- all_match("^-?[0-9]+[.]0$", labels) && all_match("^-?[0-9]+$", other)
  if (is_float) replace_bytes("[.]0$", "", labels) else labels
}

# Integers are sorted and matched before they become text, which is far faster.
code_ids <- function(columns, ids) {
  sorted <- sort(distinct_in(ids), method = "radix")
  labels <- as_label(sorted)
  Map(function(column, own) coded(column$codes, labels, match(own, sorted)), columns, ids)
}

# Making strings is slow, so plain labels are first compared by a hash.
may_look_alike <- function(labels) {
  unusual <- cpp_unusual_text(labels)
  if (length(unusual) > 0) labels[unusual] <- fold_label(labels[unusual])
  hashes <- cpp_caseless_hashes(labels)
  which(hashes %in% hashes[duplicated(hashes)])
}

# `seen` are the labels found in `rows`. Both may be lists of parts.
note_lookalikes <- function(labels, seen, rows, what) {
  labels <- labels[may_look_alike(labels)]
  if (length(labels) == 0) {
    return(invisible())
  }
  folded <- fold_label(labels)
  stopped <- endsWith(folded, ".")
  folded[stopped] <- sub("[.]$", "", folded[stopped])
  twin <- anyDuplicated(folded)
  if (twin == 0) {
    return(invisible())
  }
  pair <- labels[c(match(folded[twin], folded), twin)]
  where <- vapply(pair, function(label) {
    own <- unlist(rows)[unlist(seen) == label]
    if (length(own) > 0) row_asides(min(own)) else ""
  }, "")
  others <- sum(duplicated(folded)) - 1
  warning(warningCondition(class = "duase_warning", paste0(
    "The ", what, "s ", quoted(pair[1]), where[1], " and ", quoted(pair[2]), where[2],
    " differ only in case, spacing or a final full stop",
    if (others > 0) paste0(" (", counted(others, "more pair"), " alike)"),
    ". They are kept apart; respell one if they are the same."
  )))
}
