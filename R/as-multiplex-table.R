#' @rdname as_multiplex
#' @export
as_multiplex.data.frame <- function(x, # nolint: object_name_linter.
                                    from = "from", to = "to", layer = "layer", time = "time",
                                    weight = "weight", by = NULL, directed = NULL, loops = TRUE,
                                    transform = "none", nodes = NULL, bipartite = NULL, ...,
                                    date_order = NULL, threads = getOption("duase.threads")) {
  local_threads(threads)
  check_dots_empty(...)
  traits <- attr(x, "network_traits")
  bipartite <- check_flag(bipartite %||% traits$bipartite %||% FALSE, "bipartite")
  assumed <- is.null(directed %||% traits$directed) && !bipartite
  directed <- check_directed(directed %||% traits$directed %||% TRUE, bipartite)
  nodes <- node_table(nodes)
  columns <- find_columns(
    x, list(from = from, to = to, layer = layer, time = time, weight = weight),
    optional = c("layer", "time", "weight")[c(missing(layer), missing(time), missing(weight))]
  )
  events <- table_events(x, columns, check_by(by), date_order, bipartite)
  if (assumed) note_one_way(events$from, events$to)
  if (is.null(by)) events$time <- restore_calendar(events$time, traits)
  network <- collect_network(
    place_nodes(events, nodes, bipartite),
    directed = directed, bipartite = bipartite, mirror = !directed, loops = check_flag(loops),
    node_data = node_attributes(nodes) %||% traits$node_data
  )
  transform_weights(restore_transform(network, traits), transform)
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

# `columns` holds the position in `x` of each role's column.
table_events <- function(x, columns, by, date_order, bipartite) {
  if (!is.null(by) && is.null(columns$time)) {
    abort("`by` groups times, but there is no time column. Name it with `time = `.")
  }
  roles <- intersect(c("from", "to", "layer", "time"), names(columns))
  values <- lapply(columns[roles], label_column, x = x)
  if (nrow(x) == 0 && !all(vapply(values, is.factor, NA))) {
    abort("The table has no rows, so there is no network to build.")
  }
  if (!is.null(by)) values$time <- coarsen_times(values$time)
  limits <- c(from = "node", to = "node", layer = "layer", time = if (is.null(by)) "time" else NA)
  distinct <- distinct_values(values, limits[roles])
  for (role in roles) distinct[[role]]$name <- names(x)[columns[[role]]]

  events <- if (bipartite) {
    c(code_labels(distinct["from"], "node"), code_labels(distinct["to"], "node"))
  } else {
    code_labels(distinct[c("from", "to")], "node")
  }
  events$layer <- coded(NULL, "1")
  events$time <- coded(NULL, "1")
  if ("layer" %in% roles) events$layer <- code_labels(distinct["layer"], "layer")$layer
  if ("time" %in% roles) events$time <- code_times(distinct$time, by, date_order)
  add_weights(events, lapply(columns$weight, weight_column, x = x), names(x)[columns$weight])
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

label_column <- function(x, position) {
  values <- x[[position]]
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  if (!typeof(values) %in% c("character", "double", "integer", "logical") || NCOL(values) > 1) {
    abort("Column ", quoted(names(x)[position]), " must hold one label, number or date in a row.")
  }
  values
}

weight_column <- function(x, position) {
  values <- label_column(x, position)
  is_text <- is.character(values) || is.factor(values) || inherits(values, "integer64")
  if (!is_text && is.finite(sum(as.double(values)))) {
    return(as.double(values))
  }
  distinct <- c(distinct_values(list(values))[[1]], name = names(x)[position])
  text <- as_label(distinct$values)
  numbers <- if (is_text) parse_numbers(text) else as.double(distinct$values)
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
  events$weight <- unlist(Map(`[`, weights, rows))
  events$layer <- coded(rep.int(seq_along(rows), lengths(rows)), as_label(names))
  rows <- unlist(rows)
  for (role in c("from", "to", "time")) events[[role]]["codes"] <- list(events[[role]]$codes[rows])
  events
}
