# A network is a sum of parts, each with all the edges of some receivers. One in memory is a single
# part, and one on a cluster has a part on each worker. Code that reads the edges only through the
# functions here serves both. Their `f` must be a function of the package. It must accept a part
# without edges, and leave the labels of the nodes alone, which workers do not have.

# The list of f(part, ...).
over_parts <- function(network, f, ...) {
  if (!is_on_cluster(network)) {
    return(list(f(network, ...)))
  }
  ask_workers(network_lease(network), read_part, bare_network(network), f, list(...))
}

# Their sum. A list is added up field by field.
sum_parts <- function(network, f, ...) {
  add <- function(one, other) if (is.list(one)) Map(add, one, other) else one + other
  Reduce(add, over_parts(network, f, ...))
}

# Their lists of columns, each joined end to end.
join_parts <- function(network, f, ...) {
  do.call(Map, c(list(c), over_parts(network, f, ...)))
}

# sum_parts() of a C++ function whose first argument is the network.
sum_core <- function(network, name, ...) {
  sum_parts(network, run_named_core, name, ...)
}

run_named_core <- function(network, name, ...) {
  run_core(get(name, topenv()), network, ..., task = "Counting")
}

# The network whose parts are f(part, ...). Each edge must keep its receiver.
change_parts <- function(network, f, ...) {
  if (!is_on_cluster(network)) {
    return(f(network, ...))
  }
  source <- network_lease(network)
  changed <- f(without_edges(network), ...)
  lease <- lease_beside(network)
  held <- ask_workers(lease, change_part, source$key, bare_network(network), f, list(...))
  hold_parts(changed, lease, held)
}

# Above this many edges, freeing a copy is worth the time that collecting garbage takes.
many_edges <- 4e6

# For another network on the same cluster. This process cannot feel what its garbage holds there.
lease_beside <- function(network) {
  if (count_cells(network) > many_edges) gc()
  new_lease(lease_team(network_lease(network)))
}

without_edges <- function(network) {
  offsets <- numeric(1 + length(network$layers) * length(network$times))
  network$edges <- list(offsets = offsets, from = integer(), to = integer(), weight = NULL)
  network
}

# All that a worker needs to make a network of its edges, in little room.
bare_network <- function(network) {
  sides <- c("senders", "receivers")
  network[sides] <- lapply(network[sides], length)
  replace(network, c("edges", "node_data", "truth"), list(NULL))
}

# What the workers do.

stored_part <- function(store, bare) {
  if (is.null(store$edges)) stop("its part of the network is gone.")
  sides <- c("senders", "receivers")
  # R makes such text only when it is read.
  bare[sides] <- lapply(bare[sides], function(count) as.character(seq_len(count)))
  replace(bare, "edges", list(store$edges))
}

read_part <- function(store, bare, f, arguments) {
  do.call(f, c(list(stored_part(store, bare)), arguments), quote = TRUE)
}

change_part <- function(store, key, bare, f, arguments) {
  keep_part(store, read_part(worker_state$stores[[key]], bare, f, arguments)$edges)
}

# Returns what hold_parts() needs to know.
keep_part <- function(store, edges) {
  store$edges <- edges
  store$is_large <- length(edges$from) > many_edges / 4
  part <- list(edges = edges, directed = FALSE)
  list(offsets = edges$offsets, pairs = count_edges(part), weights = weight_range(part))
}

spell_out_weights <- function(store) {
  store$edges$weight <- cell_weights(store)
  NULL
}

# The `edges` of a network on a cluster have the `offsets` of the whole, the `pairs` that
# count_edges() gives if it is undirected, its weight_range() as `weights`, and the `lease`.
hold_parts <- function(network, lease, parts) {
  field <- function(name) lapply(parts, `[[`, name)
  weights <- unlist(field("weights"))
  is_plain <- lengths(field("weights")) == 0 & vapply(field("offsets"), max, 0) > 0
  # Either all parts have weights or none has, so that all are treated alike.
  if (length(weights) > 0 && any(is_plain)) {
    ask_workers(lease, spell_out_weights)
    weights <- c(weights, 1)
  }
  network$edges <- structure(
    list(
      offsets = Reduce(`+`, field("offsets")), pairs = sum(as.double(field("pairs"))),
      weights = if (length(weights) > 0) range(weights), lease = lease
    ),
    class = "duase_held_edges"
  )
  network
}

is_on_cluster <- function(network) {
  is.list(network) && inherits(.subset2(network, "edges"), "duase_held_edges")
}

has_held_fields <- function(edges) {
  is_number(edges$pairs) && (is.null(edges$weights) || rlang::is_double(edges$weights, 2, TRUE))
}

network_lease <- function(network) {
  if (is.null(lease_team(network$edges$lease))) refuse_held_edges(network$edges)
  network$edges$lease
}

# Any other way to the edges ends here, from R through the methods below, and from C++ through
# view_network(). So no function can take a network on a cluster for an empty one.
refuse_held_edges <- function(edges) {
  if (is.null(lease_team(edges$lease))) {
    abort(
      "This needs the network's edges, which were left on the cluster when it was saved or sent ",
      "to this process. A fit keeps its positions. For anything else, build the network again ",
      "with as_multiplex()."
    )
  }
  abort(
    "This needs the network on one machine, and its edges are on a cluster. Collect a part with ",
    "subset(network, nodes = , layers = , times = ), and use or embed that. ",
    "?duase_cluster lists what works on a cluster."
  )
}

guard_held_edges <- function(x, i) {
  if (any(i %in% c("from", "to", "weight"))) refuse_held_edges(unclass(x))
}

#' @export
`[[.duase_held_edges` <- function(x, i, ...) {
  guard_held_edges(x, i)
  NextMethod()
}

#' @export
`[.duase_held_edges` <- `[[.duase_held_edges`

#' @export
`$.duase_held_edges` <- function(x, name) {
  x[[name]]
}

#' @export
`[[<-.duase_held_edges` <- function(x, i, value) {
  guard_held_edges(x, i)
  NextMethod()
}

#' @export
`[<-.duase_held_edges` <- `[[<-.duase_held_edges`

#' @export
`$<-.duase_held_edges` <- function(x, name, value) { # nolint: object_name_linter.
  x[[name]] <- value
  x
}
