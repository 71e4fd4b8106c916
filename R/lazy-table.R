# The rows of a lazy table, and the one question that is ever asked of them: a grouped count.

is_lazy <- function(x) {
  inherits(x, c("tbl_lazy", "Dataset", "ArrowTabular", "arrow_dplyr_query"))
}

# The first row, from which the columns' names, types and time zones are read.
example_row <- function(x) {
  packages <- c("dplyr", if (inherits(x, "tbl_lazy")) c("DBI", "dbplyr") else "arrow")
  rlang::check_installed(packages, "to count the rows of a lazy table.")
  stream <- x
  while (inherits(stream, "arrow_dplyr_query")) stream <- stream$.data
  if (inherits(stream, "RecordBatchReader")) {
    abort("A stream of Arrow batches can be read only once. Store it with dplyr::compute() first.")
  }
  row <- as.data.frame(dplyr::collect(utils::head(dplyr::ungroup(x), 1)))
  # See on_clock().
  zone <- attr(x, "duase_zone")
  if (is.null(zone)) row else lubridate::with_tz(row, zone)
}

# A `query` of the `columns` of `x` under the names of their roles, with weights as weight1, ...
# and an `example` of each. `summed` names the weights that the engine can add up: not text.
lazy_source <- function(x, engine, example, columns) {
  table <- table_columns(example, columns)
  weights <- sprintf("weight%d", seq_along(table$weights))
  values <- c(table$values, stats::setNames(table$weights, weights))
  own <- c(unlist(table$names[names(table$values)]), table$names$weight)
  is_number <- function(value) is.numeric(value) || is.logical(value)
  summed <- weights[vapply(table$weights, is_number, NA)]
  calls <- Map(function(role, value) {
    column <- as.name(role)
    if (role %in% summed) {
      if (is.logical(value)) column <- bquote(if_else(.(column) == TRUE, 1, 0))
      return(engine$number(column, value))
    }
    is_text <- is.character(value) || (is.factor(value) && isTRUE(engine$spells_factors))
    if (is_text) engine$text(column) else column
  }, names(values), values)
  query <- dplyr::select(dplyr::ungroup(x), !!!stats::setNames(as.list(own), names(values)))
  list(
    query = dplyr::mutate(query, !!!calls), engine = engine, example = values,
    names = table$names, weights = weights, summed = summed
  )
}

filter_source <- function(source, ...) {
  source$query <- dplyr::filter(source$query, !!!list(...))
  source
}

# Adds columns, in turn. Arrow would otherwise work one out again wherever the next one uses it.
extend_source <- function(source, calls) {
  for (name in names(calls)) {
    source$query <- dplyr::mutate(source$query, !!!calls[name])
    if (!inherits(source$query, "tbl_lazy")) source$query <- dplyr::collapse(source$query)
  }
  source
}

# Hands `take` pieces of the distinct `groups`, each with its number of `rows` and other `totals`.
# Only the groups that are `coded` may be factors, with other levels in each piece.
count_groups <- function(source, groups, take, totals = list(), most = NULL, coded = NULL) {
  query <- dplyr::group_by(source$query, !!!lapply(groups, as.name))
  query <- dplyr::summarise(query, !!!c(list(rows = quote(n())), totals), .groups = "drop")
  if (!is.null(most)) query <- utils::head(query, most)
  take_piece <- function(piece) {
    piece <- as.list(piece)
    plain <- !names(piece) %in% coded
    piece[plain] <- lapply(piece[plain], without_levels)
    piece$rows <- as.double(piece$rows)
    take(piece)
  }
  engine <- source$engine
  texts <- names(Filter(is.character, source$example[coded]))
  if (length(texts) > 0 && !is.null(engine$fetch_coded)) {
    return(engine$fetch_coded(query, take_piece, texts))
  }
  engine$fetch(query, take_piece)
}

without_levels <- function(values) {
  if (is.factor(values)) as.character(values) else values
}

# As count_groups(), as one list of columns.
all_groups <- function(source, groups, ...) {
  pieces <- list()
  count_groups(source, groups, function(piece) pieces[[length(pieces) + 1]] <<- piece, ...)
  join_columns(pieces)
}

join_columns <- function(pieces) {
  columns <- if (length(pieces) > 0) names(pieces[[1]])
  sapply(columns, function(name) join_values(lapply(pieces, `[[`, name)), simplify = FALSE)
}

# A driver may choose a column's type anew in each piece: logical where all is missing, and 64 bits
# only where they are needed.
join_values <- function(parts) {
  is_blank <- vapply(parts, function(part) is.logical(part) && all(is.na(part)), NA)
  typed <- parts[[which.min(is_blank)]]
  parts[is_blank] <- lapply(parts[is_blank], function(part) typed[as.integer(part)])
  if (length(unique(lapply(parts, function(part) c(oldClass(part), mode(part))))) > 1) {
    return(unlist(lapply(parts, as_label)))
  }
  `attributes<-`(unlist(parts, use.names = FALSE), attributes(unname(typed)))
}

# The position of each of `values` among the distinct `known` ones, which an earlier query gave.
locate_values <- function(values, known) {
  codes <- distinct_values(list(join_values(list(known, values))))[[1]]$codes
  codes <- codes[length(known) + seq_along(values)]
  if (any(codes > length(known))) refuse_changed_table()
  codes
}

refuse_changed_table <- function() {
  abort(
    "The table gave different rows to two queries. If it is being written to, filter it to ",
    "times that are complete; if it is drawn at random, store it first with dplyr::compute()."
  )
}

# As table_distinct() gives it, from the distinct_values() of a `role` whose rows have `counts`.
lazy_distinct <- function(distinct, role, source, counts) {
  example <- source$example[[role]]
  if (is.factor(example)) {
    more <- setdiff(distinct$values, c(levels(example), NA))
    distinct$values <- factor(distinct$values, c(levels(example), sort_labels(more)))
  }
  distinct$rows[] <- NA
  c(distinct, list(name = source$names[[role]], counts = counts))
}

# As drop_unknown(). R says which of the labels that are there count as unknown.
drop_lazy_unknown <- function(source, missing) {
  if (length(check_missing(missing)) == 0) {
    return(source)
  }
  kept <- source
  for (end in c("from", "to")) {
    seen <- all_groups(source, end)
    unknown <- seen[[end]][is_unknown(seen[[end]], missing)]
    if (length(unknown) > 0) {
      kept <- filter_source(kept, is_none_of(as.name(end), unknown, source$engine))
    }
    kept$example[[end]] <- drop_unknown_levels(source$example[[end]], missing)
  }
  rows <- sum(seen$rows)
  note_dropped(rows - all_groups(kept, NULL)$rows, rows)
  kept
}

# In SQL, NULL is neither among any values nor outside them.
is_none_of <- function(column, values, engine) {
  given <- values[!is.na(values)]
  if (is.character(given)) given <- engine$literal(given)
  outside <- Reduce(
    function(all, at) bquote(.(all) & .(column) != .(given[at])), seq_along(given),
    bquote(!is.na(.(column)))
  )
  if (anyNA(values)) outside else bquote(is.na(.(column)) | (.(outside)))
}

# As second_layers(), on the distinct pairs of layers.
check_lazy_layers <- function(x, engine, example, columns) {
  others <- setdiff(which(names_second_layer(names(example))), unlist(columns))
  for (other in if (!is.null(columns$layer)) others) {
    source <- lazy_source(x, engine, example, list(from = columns$layer, to = other))
    pairs <- all_groups(source, c("from", "to"))[c("from", "to")]
    check_same_layers(stats::setNames(pairs, unlist(source$names)), NA)
  }
}
