# The periods that a monitor keeps. Its `window` holds the latest that have edges: for each its
# `label`, `start`, `length` and `place`, its number of `cells` in each layer, and their `from`,
# `to` and `weight` as a network stores them. Its known `changes` go by place.
#
# Nodes and layers are positions among its `labels` of `from`, `to` and `layer`. Each is a list of
# vectors, so that new labels are added without a copy of the old.

fewest_window_periods <- 96

window_length <- function(seasons) {
  max(fewest_window_periods, fewest_cycles * seasons)
}

window_field <- function(watch, name) {
  vapply(watch$window, `[[`, 0, name)
}

no_labels <- list(from = list(), to = list(), layer = list())

# Each list as one vector, of the labels that are `kept`. Two sides that are the same stay one.
joined_labels <- function(labels, kept = NULL) {
  join <- function(field) {
    parts <- labels[[field]]
    own <- if (length(parts) == 1) parts[[1]] else unlist(parts)
    if (is.null(kept)) own else own[kept[[field]]]
  }
  from <- join("from")
  is_same <- identical(labels$from, labels$to) && identical(kept$from, kept$to)
  list(from = from, to = if (is_same) from else join("to"), layer = join("layer"))
}

# Labels for a network whose labels are never read. R makes such text only when it is.
nameless <- function(count) {
  as.character(seq_len(count))
}

nameless_labels <- function(labels) {
  lapply(labels, function(parts) nameless(sum(lengths(parts))))
}

# The `cells` of a network, coded against the `labels`, which come back with the new ones added.
# These go in order of time and then of text, which is the same however the events are cut.
code_cells <- function(network, labels) {
  cells <- stored_edges(network)[c("from", "to", "layer", "time")]
  own <- list(from = network$senders, to = network$receivers, layer = network$layers)
  groups <- c(if (network$bipartite) list("from", "to") else list(c("from", "to")), "layer")
  for (fields in groups) {
    texts <- own[[fields[1]]]
    known <- labels[[fields[1]]]
    used <- which(Reduce(`+`, lapply(cells[fields], tabulate, length(texts))) > 0)
    positions <- replace(integer(length(texts)), used, cpp_find_labels(texts[used], known))
    new <- used[positions[used] == 0]
    if (length(new) > 0) {
      first <- do.call(pmin, c(lapply(cells[fields], match, x = new), na.rm = TRUE))
      new <- new[order(cells$time[first], texts[new], method = "radix")]
      positions[new] <- sum(lengths(known)) + seq_along(new)
      labels[fields] <- list(c(known, list(texts[new])))
    }
    cells[fields] <- lapply(cells[fields], function(codes) positions[codes])
  }
  list(cells = c(cells, list(weight = cell_weights(network))), labels = labels)
}

# The network of what code_cells() returns, at the times of `like`. It is `named` if need be.
cells_network <- function(found, like, named = FALSE) {
  labels <- if (named) joined_labels(found$labels) else nameless_labels(found$labels)
  labels$layer <- unlist(found$labels$layer)
  events <- Map(coded, found$cells[names(labels)], labels)
  events$time <- c(coded(found$cells$time, like$times), list(calendar = like$calendar))
  events$weight <- found$cells$weight
  collect_network(events, directed = like$directed, bipartite = like$bipartite)
}

split_periods <- function(network, places) {
  cells <- cells_per_slice(network)
  layers <- seq_len(nrow(cells))
  lapply(seq_along(places), function(time) {
    edges <- cpp_keep_slices(network$edges, layers + nrow(cells) * (time - 1L))
    c(period_head(network, time), list(
      place = places[time], cells = cells[, time], from = edges$from, to = edges$to,
      weight = if (any(edges$weight != 1)) edges$weight
    ))
  })
}

kept_weights <- function(period) {
  cell_weights(list(edges = period))
}

window_network <- function(watch, labels = joined_labels(watch$labels)) {
  like <- watch$like
  cells <- vapply(watch$window, function(period) {
    c(period$cells, numeric(length(labels$layer) - length(period$cells)))
  }, numeric(length(labels$layer)))
  joined <- function(field) unlist(lapply(watch$window, `[[`, field))
  edges <- list(offsets = c(0, cumsum(cells)), from = joined("from"), to = joined("to"))
  is_weighted <- any(vapply(watch$window, function(period) !is.null(period$weight), NA))
  edges["weight"] <- list(if (is_weighted) unlist(lapply(watch$window, kept_weights)))
  new_network(
    edges, labels$from, labels$layer,
    as.character(seq_along(watch$window)), like$directed,
    receivers = if (like$bipartite) labels$to, transform = like$transform
  )
}

# For the `from`, `to` and `layer` of a network, whether each label has an edge.
used_labels <- function(network) {
  from <- tabulate(network$edges$from, length(network$senders)) > 0
  to <- tabulate(network$edges$to, length(network$receivers)) > 0
  if (!network$bipartite) from <- to <- from | to
  list(from = from, to = to, layer = rowSums(cells_per_slice(network)) > 0)
}

# Forgets the oldest periods, and the labels and changes that only they have.
trim_window <- function(watch) {
  if (length(watch$window) <= window_length(watch$seasons)) {
    return(watch)
  }
  watch$window <- utils::tail(watch$window, window_length(watch$seasons))
  watch$changes <- keep_changes(watch$changes, watch$changes$place > watch$window[[1]]$place)
  used <- used_labels(window_network(watch, nameless_labels(watch$labels)))
  positions <- lapply(used, cumsum)
  watch$labels <- lapply(joined_labels(watch$labels, used), list)
  watch$window <- lapply(watch$window, function(period) {
    period$from <- positions$from[period$from]
    period$to <- positions$to[period$to]
    period$cells <- period$cells[used$layer[seq_along(period$cells)]]
    period
  })
  watch
}

# The places of `periods` that follow those of the window.
later_places <- function(watch, periods) {
  starts <- c(window_field(watch, "start"), periods$start)
  lengths <- c(window_field(watch, "length"), periods$length)
  lapses <- vapply(length(watch$window) + seq_along(periods$start), function(at) {
    known <- starts[seq_len(at)]
    is_next <- starts[at] == starts[at - 1] + lengths[at - 1]
    if (anyNA(known) || is_next || is.unsorted(known, strictly = TRUE)) {
      return(1)
    }
    spacing <- even_spacing(known, watch$like$calendar)$place
    spacing[at] - spacing[at - 1]
  }, 0)
  Reduce(`+`, lapses, watch$window[[length(watch$window)]]$place, accumulate = TRUE)[-1]
}

# The axis of the window's last `count` periods.
window_axis <- function(watch, count = length(watch$window)) {
  lengths <- utils::tail(window_field(watch, "length"), count)
  list(
    places = utils::tail(window_field(watch, "place"), count), unit = watch$like$calendar$step,
    exposure = if (all(lengths > 0)) lengths else rep(1, count)
  )
}

# The known changes, and shifts at the places `also`, as they fall among some `places`.
known_changes <- function(watch, places, also = NULL) {
  at <- findInterval(c(watch$changes$place, also), places, left.open = TRUE) + 1L
  kind <- c(watch$changes$kind, rep("shift", length(also)))
  keep_changes(list(at = at, kind = kind), at > 1 & at <= length(places) & !duplicated(at))
}
