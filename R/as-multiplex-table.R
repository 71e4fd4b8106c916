#' @rdname as_multiplex
#' @export
as_multiplex.data.frame <- function(x, # nolint: object_name_linter.
                                    from = "from", to = "to", layer = "layer", time = "time",
                                    weight = "weight", by = NULL, directed = NULL, loops = TRUE,
                                    transform = "none", nodes = NULL, bipartite = NULL, ...,
                                    missing = NULL, date_order = NULL, present = NULL,
                                    cluster = NULL, threads = getOption("duase.threads")) {
  local_threads(threads)
  check_dots_empty(...)
  traits <- attr(x, "network_traits")
  bipartite <- check_flag(bipartite %||% traits$bipartite %||% FALSE, "bipartite")
  assumed <- is.null(directed %||% traits$directed) && !bipartite
  directed <- check_directed(directed %||% traits$directed %||% TRUE, bipartite)
  nodes <- node_table(nodes)
  with_one_note({
    columns <- find_spell_columns(
      x, list(from = from, to = to, layer = layer, time = time, weight = weight),
      optional = c("layer", "time", "weight")[c(missing(layer), missing(time), missing(weight))]
    )
    table <- drop_unknown(table_columns(x, columns), missing)
    notes_unknown <- is.null(missing %||% traits)
    events <- table_events(table, check_by(by), date_order, bipartite, notes_unknown)
    if (assumed) note_one_way(events$from, events$to)
  })
  if (is.null(by)) events$time <- restore_calendar(events$time, traits)
  network <- collect_network(
    place_nodes(events, nodes, bipartite),
    directed = directed, bipartite = bipartite, mirror = !directed, loops = check_flag(loops),
    node_data = node_attributes(nodes) %||% traits$node_data
  )
  if (isFALSE(traits$loops) && !has_loops(network)) network$loops <- FALSE
  network <- transform_weights(restore_transform(network, traits), transform)
  to_cluster(with_presence(network, present, traits), cluster)
}

# as.data.frame() of a network leaves `traits` on its table, which may have been edited since.
restore_calendar <- function(time, traits) {
  kept <- match(time$labels, traits$times)
  time$partial <- time$labels %in% traits$partial
  if (!anyNA(kept) && !is.unsorted(kept)) time$calendar <- keep_times(traits$calendar, kept)
  time
}

restore_transform <- function(network, traits) {
  if (!is.null(traits$transform)) {
    is_same <- identical(weight_totals(network), traits$totals)
    network$transform <- if (is_same) traits$transform else evident_transform(network)
  }
  network
}

weight_totals <- function(network) {
  c(length(network$edges$from), sum(cell_weights(network)))
}

# The `values` and `names` of each role's column, whose position in `x` is in `columns`, and the
# list of `weights`. `rows` will number the rows, once some are dropped.
table_columns <- function(x, columns) {
  roles <- intersect(c("from", "to", "layer", "time", "terminus"), names(columns))
  list(
    values = Map(label_column, columns[roles], roles == "layer", MoreArgs = list(x = x)),
    names = lapply(columns, function(position) names(x)[position]),
    weights = lapply(columns$weight, label_column, x = x)
  )
}

# As distinct_values(), with what a message needs to point into the user's table.
table_distinct <- function(table, values, names, limits = NA) {
  Map(distinct_values(values, limits), names, f = function(distinct, name) {
    if (!is.null(table$rows)) distinct$rows <- table$rows[distinct$rows]
    c(distinct, list(name = name, counts = table$counts))
  })
}

table_events <- function(table, by, date_order, bipartite, notes_unknown) {
  values <- table$values
  check_table(values, by)
  is_spells <- !is.null(values$terminus)
  if (is_spells) values[c("time", "terminus")] <- NULL
  if (!is.null(by)) values$time <- coarsen_times(values$time, by)
  roles <- names(values)
  limits <- c(from = "node", to = "node", layer = "layer", time = if (is.null(by)) "time" else NA)
  distinct <- table_distinct(table, values, table$names[roles], limits[roles])
  events <- code_events(distinct, bipartite, notes_unknown)
  if ("time" %in% roles) events$time <- code_times(distinct$time, by, date_order)
  weights <- Map(weight_column, table$weights, table$names$weight, MoreArgs = list(table = table))
  if (is_spells) {
    return(cut_spells(events, weights, table, by, date_order))
  }
  add_weights(events, weights, table$names$weight)
}

# Events at one time, from the `distinct` values of their ends and, if they have one, their layer.
code_events <- function(distinct, bipartite, notes_unknown) {
  events <- if (bipartite) {
    c(code_labels(distinct["from"], "node"), code_labels(distinct["to"], "node"))
  } else {
    code_labels(distinct[c("from", "to")], "node")
  }
  events$layer <- coded(NULL, "1")
  events$time <- coded(NULL, "1")
  if (!is.null(distinct$layer)) events$layer <- code_labels(distinct["layer"], "layer")$layer
  if (notes_unknown) note_unknown(distinct[c("from", "to")])
  events
}

check_table <- function(values, by) {
  if (!is.null(by) && is.null(values$time)) {
    abort("`by` groups times, but there is no time column. Name it with `time = `.")
  }
  if (length(values$from) == 0 && (!is.null(by) || !all(vapply(values, is.factor, NA)))) {
    abort("The table has no rows, so there is no network to build.")
  }
}

# A table that lists each undirected pair once would otherwise be embedded as half a network.
note_one_way <- function(from, to) {
  if (run_core(cpp_lists_one_way, from, to, task = "Matching labels")) {
    inform(
      "The table seems to list each pair of nodes in one direction only. If its edges have no ",
      "direction, say directed = FALSE; directed = TRUE silences this note."
    )
  }
}

# `shows_labels` picks the labels of a column from SPSS, Stata or SAS, and not its codes.
label_column <- function(x, position, shows_labels = FALSE) {
  values <- x[[position]]
  if (inherits(values, "haven_labelled")) {
    rlang::check_installed("haven", "to read labelled columns.")
    values <- haven::zap_missing(values)
    values <- if (shows_labels) droplevels(haven::as_factor(values)) else haven::zap_labels(values)
  }
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  if (!typeof(values) %in% c("character", "double", "integer", "logical") || NCOL(values) > 1) {
    abort("Column ", quoted(names(x)[position]), " must hold one label, number or date in a row.")
  }
  values
}

weight_column <- function(values, name, table) {
  is_text <- is.character(values) || is.factor(values) || inherits(values, "integer64")
  if (!is_text && is.finite(sum(as.double(values)))) {
    return(as.double(values))
  }
  distinct <- table_distinct(table, list(values), name)[[1]]
  text <- as_label(distinct$values)
  numbers <- if (is_text) parse_amounts(text) %||% parse_numbers(text)
  numbers <- numbers %||% as.double(distinct$values)
  refuse_values(
    distinct, !is.finite(numbers),
    ifelse(is.na(text) | text == "", "no weight", paste("the weight", encodeString(text, 0, "\""))),
    paste0(
      "Weights must be finite numbers, without units or separators: correct it or remove the row.",
      if (any(has_bytes("[0-9],[0-9]", text))) " Or give read_events() the decimal mark, as `dec`."
    )
  )
  numbers[distinct$codes]
}

# Several columns of weights make a layer each, and their zeros are no events.
add_weights <- function(events, weights, names) {
  if (length(weights) <= 1) {
    return(c(events, list(weight = if (length(weights) == 1) weights[[1]])))
  }
  rows <- lapply(weights, function(weight) which(weight != 0))
  events <- keep_events(events, unlist(rows))
  events$weight <- unlist(Map(`[`, weights, rows))
  events$layer <- coded(rep.int(seq_along(rows), lengths(rows)), as_label(names))
  events
}

keep_events <- function(events, rows) {
  for (role in c("from", "to", "layer", "time")) {
    events[[role]]["codes"] <- list(events[[role]]$codes[rows])
  }
  events
}
