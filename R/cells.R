# Every kind of input becomes coded events, which the C++ core sorts into cells.

# Event i is at positions[codes[i]] among `labels`; position 0 leaves the event out.
# `codes` may be NULL when all are 1.
coded <- function(codes, labels, positions = seq_along(labels)) {
  list(codes = codes, labels = labels, positions = positions)
}

# The same events among other labels. Those whose label is not there are left out.
recode <- function(column, labels, renamed = column$labels) {
  moved <- c(0L, match(renamed, labels, nomatch = 0L))
  replace(column, c("labels", "positions"), list(labels, moved[column$positions + 1L]))
}

# `events` holds coded `from`, `to`, `layer` and `time`, and `weight`, which may be NULL. If they
# come in runs of one slice each, `run_ends` may number the last event of each run, and then `layer`
# and `time` have one code for each run.
# `time` may bring its `calendar` and which times are `partial`, and `from` and `to` the runs in
# which their codes are `present`.
# `mirror` counts each event in both directions. `...` goes to new_network().
collect_network <- function(events, ..., bipartite = FALSE, mirror = FALSE, loops = TRUE) {
  labels <- lapply(events[c("from", "to", "layer", "time")], `[[`, "labels")
  shape <- unname(lengths(labels))
  if (any(shape == 0)) abort("A network needs at least one node, one layer and one time.")
  check_shape(shape)
  edges <- run_core(
    cpp_collect_cells, events, shape, mirror, loops || bipartite,
    task = "Building the network"
  )
  network <- new_network(edges, labels$from, labels$layer, labels$time, ...,
    receivers = if (bipartite) labels$to,
    calendar = events$time$calendar, partial = events$time$partial
  )
  if (!loops && !bipartite) network$loops <- FALSE
  set_presence(network, recode_runs(events$from, events$time), recode_runs(events$to, events$time))
}

# The cells of a network as coded events.
network_events <- function(network) {
  network <- check_network(network)
  cells <- cells_per_slice(network)
  end <- function(side, labels) {
    c(coded(network$edges[[side]], labels), list(present = presence_runs(network, side)))
  }
  list(
    from = end("from", network$senders), to = end("to", network$receivers),
    layer = coded(row(cells), network$layers),
    time = c(coded(col(cells), network$times), unclass(network)[c("calendar", "partial")]),
    run_ends = network$edges$offsets[-1],
    weight = network$edges$weight
  )
}

# A network like `network`, from an edited copy of its events.
rebuild_network <- function(network, events, ..., loops = TRUE) {
  collect_network(
    events, ...,
    loops = loops && allows_loops(network),
    bipartite = network$bipartite, directed = network$directed, node_data = network$node_data,
    transform = upgrade_network(network)$transform
  )
}

# A network built with `loops = FALSE` has that field, so that later events lose theirs too.
allows_loops <- function(network) {
  !isFALSE(network[["loops"]])
}

# For each column: its distinct `values`, the first of the `rows` that holds each, and the `codes`
# that number them. Everything slow is then done once a value, and not once a row.
# `what` names each column's limit among `size_limits`, or is NA.
distinct_values <- function(columns, what = NA) {
  most <- rep_len(size_limits[as.character(what)], length(columns))
  found <- run_core(
    cpp_number_distinct, columns, as.integer(pmin(most, .Machine$integer.max, na.rm = TRUE)),
    task = "Matching labels"
  )
  Map(function(column, distinct, what) {
    if (!is.na(what)) check_size(length(distinct$rows), what)
    if (inherits(column, "integer64")) rlang::check_installed("bit64", "to read 64-bit integers.")
    c(distinct, list(values = unname(column[distinct$rows])))
  }, columns, found, what)
}

# unique() of all the vectors in a list, but faster. Text must come from as_label().
distinct_in <- function(parts) {
  distinct_values(list(unlist(parts, use.names = FALSE)))[[1]]$values
}

# Applies a vectorised function once to each distinct value.
map_distinct <- function(x, convert) {
  distinct <- distinct_values(list(x))[[1]]
  spread_values(convert(distinct$values), distinct$codes)
}

# values[codes], without the copies that the methods for dates make.
spread_values <- function(values, codes) {
  `attributes<-`(.subset(values, codes), attributes(unname(values)))
}
