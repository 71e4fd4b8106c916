# The embeddings in which groups are sought. A fit of raw counts spends dimensions on heavy pairs,
# hubs and single periods, so these go back to the edges.

max_groups <- 100L

# Positions shorter than this, against the longest, are the solver's error about the origin.
origin_level <- 1e-5

# Each weight w becomes log(1 + w / median), with its sign, so that a few heavy pairs count for
# less. That alone would shrink the edges between busy nodes most, and make a group of those nodes.
# So it is multiplied by what it takes from the weight that their activity leads one to expect.
tame_by_activity <- function(network) {
  if (is.null(network$edges$weight)) {
    return(network)
  }
  expected <- run_core(cpp_modest_activity, network, most_cell_share, task = "Counting")
  total <- sum(expected$slices)
  layers <- length(network$layers)
  shares <- colSums(matrix(expected$slices, layers)) / total
  expected$slices <- expected$slices / total^2
  # A node's share of all the weight becomes its share at a time when it is present.
  for (side in if (!is.null(network[["presence"]])) c("from", "to")) {
    runs <- presence_runs(network, side)
    counts <- pmax(sum_over_present(runs, length(shares)), 1)
    usual <- sum_over_stays(runs, length(expected[[side]]), shares / counts)
    expected[[side]] <- expected[[side]] / usual
    expected$slices <- expected$slices / rep(counts, each = layers)
  }
  network$edges$weight <- run_core(cpp_tame_by_activity, network, expected, task = "Counting")
  network
}

# One cell adds at most this much to its nodes' activity, against the rest of the quieter one's.
most_cell_share <- 0.25

sum_of_slices <- function(network) {
  events <- network_events(network)
  events$layer <- events$time <- coded(NULL, "all")
  events$run_ends <- NULL
  rebuild_network(network, events)
}

# A loop lighter than this share of the median edge would only take room.
least_loop_share <- 0.01

# An empty diagonal takes a usual cell's weight from every eigenvalue, and in a small or dense
# network that is more than the contrast between its groups. So unless most nodes have loops, each
# gets one in each slice, as heavy as its mean cell with the others who are present.
fill_diagonal <- function(network) {
  to <- network$edges$to
  count_nodes <- function(nodes) sum(tabulate(nodes, length(network$receivers)) > 0)
  if (network$bipartite || 2 * count_nodes(to[network$edges$from == to]) >= count_nodes(to)) {
    return(network)
  }
  others <- pmax(sum_over_present(all_runs(network, "to"), length(network$times)) - 1, 1)
  network$edges <- run_core(cpp_with_mean_loops, network, others, least_loop_share)
  network$loops <- NULL
  network
}

# A fit of a tamed network in `keep(d)` dimensions, where d of them stand out from the noise.
# NULL if that is none.
embed_view <- function(network, degree_correct, max_d, keep) {
  laplacian <- degree_correct && all(network$edges$weight > 0) && is.null(network[["presence"]])
  settings <- embedding_settings(laplacian = laplacian, tol = origin_level / 10)
  parts <- decompose_and_choose(network, settings, max_d, keep)
  kept <- seq_len(ncol(parts$left$values))
  if (length(kept) > 0) {
    new_fit(parts$left, parts$right, parts$values[kept], network, settings, NULL, parts$selection)
  }
}

# The view of all slices added up, which has the least noise, in at least `fewest` dimensions.
# A sum would tell who was present with whom, so with absent nodes the slices are fitted apart, and
# the positions are averaged afterwards.
summed_view <- function(network, degree_correct, fewest) {
  is_masked <- !is.null(network[["presence"]])
  summed <- if (is_masked) network else sum_of_slices(network)
  if (length(summed$edges$from) == 0) {
    return(NULL)
  }
  summed <- fill_diagonal(tame_by_activity(summed))
  fewest <- min(fewest, unfolded_size(summed, "double"))
  limits <- unique(pmax(if (is_masked) 20 else c(20, 50, max_groups), fewest))
  for (max_d in limits) {
    view <- embed_view(summed, degree_correct, max_d, function(choice) {
      if (choice$capped && max_d < max(limits)) 0L else max(choice$d, fewest)
    })
    if (!is.null(view)) break
  }
  view
}

# The view of a tamed network with its slices apart, if it has more dimensions than are `known`.
sliced_view <- function(network, degree_correct, known, max_d = 20) {
  if (length(network$edges$offsets) > 2 && known < max_d && is.null(network[["presence"]])) {
    embed_view(network, degree_correct, max_d, function(choice) {
      if (choice$d > known) choice$d else 0L
    })
  }
}

# Positions whose distances are those between rows of the fitted matrix, up to a factor.
weighted_rows <- function(view, side) {
  rows <- stored_rows(view, side)
  scales <- sqrt(view$values) / view$values[[1]]
  rows$values <- rows$values * rep(scales, each = nrow(rows$values))
  rows
}

# A row for each node: its positions on the `sides`, in all slices, end to end. If there are many,
# they are reduced to their leading singular directions.
node_profiles <- function(view, sides) {
  rows <- lapply(lapply(sides, weighted_rows, view = view), mean_when_present)
  d <- length(view$values)
  widths <- d * vapply(rows, function(side) length(side$slices), 1)
  count <- 2 * d
  axes <- if (sum(widths) > count) profile_axes(rows, widths, count) else diag(sum(widths))
  profiles <- matrix(0, length(rows[[1]]$nodes), ncol(axes))
  done <- 0
  for (side in rows) {
    for (slice in seq_along(side$slices)) {
      at <- rows_in(side, slice)
      part <- side$values[at, , drop = FALSE] %*% axes[done + seq_len(d), , drop = FALSE]
      profiles[side$node[at], ] <- profiles[side$node[at], ] + part
      done <- done + d
    }
  }
  profiles
}

# If nodes are absent from some slices, one slice of their mean positions in the others, with the
# weight of the slices that it stands for.
mean_when_present <- function(rows) {
  if (is.null(rows$present)) {
    return(rows)
  }
  node <- sort(unique(rows$node))
  counts <- sum_over_stays(rows$present, length(rows$nodes), rep(1, length(rows$slices)))[node]
  list(
    offsets = c(0, length(node)), node = node, nodes = rows$nodes, slices = "mean",
    values = unname(rowsum(rows$values, rows$node)) / counts * sqrt(mean(counts))
  )
}

profile_axes <- function(rows, widths, count) {
  present <- sort(unique(unlist(lapply(rows, `[[`, "node"))))
  training <- present[training_rows(length(present))]
  parts <- Map(function(side, width) {
    node <- match(side$node, training)
    at <- which(!is.na(node))
    d <- ncol(side$values)
    Matrix::sparseMatrix(
      rep(node[at], d), d * (row_slices(side)[at] - 1) + rep(seq_len(d), each = length(at)),
      x = as.vector(side$values[at, ]), dims = c(length(training), width)
    )
  }, rows, widths)
  profiles <- as_multiplex(do.call(cbind, parts), bipartite = TRUE)
  axes <- duase(profiles, min(count, length(training)))
  stack_slices(positions(axes)) * rep(sqrt(inverse_values(axes$values)), each = sum(widths))
}

row_lengths <- function(points) {
  sqrt(rowSums(points^2))
}
