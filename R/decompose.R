# The one way from R to the solver.

max_dimensions <- 1000L

embedding_settings <- function(method = "duase", unfolding = "double", laplacian = FALSE,
                               augment = FALSE, tol = 1e-8) {
  if (!is_number(tol) || tol < 1e-12 || tol > 0.1) {
    abort("`tol` must be one number from 1e-12 to 0.1.")
  }
  list(
    method = check_choice(method, c("duase", "omnibus", "mase")), unfolding = unfolding,
    laplacian = check_flag(laplacian),
    augment = check_flag(augment), tol = tol
  )
}

# One label for each layer and time, in the order in which the slices are stored.
slice_labels <- function(network) {
  layers <- network$layers
  times <- network$times
  if (length(layers) == 1) {
    return(times)
  }
  if (length(times) == 1) layers else paste(layers, rep(times, each = length(layers)), sep = ": ")
}

# The dimnames of the left and right positions.
side_labels <- function(network, unfolding) {
  slices <- switch(unfolding,
    double = list(network$layers, network$times),
    long = list(slice_labels(network), "all"),
    wide = list("all", slice_labels(network)),
    omnibus = rep(list(slice_labels(network)), 2)
  )
  list(list(network$senders, NULL, slices[[1]]), list(network$receivers, NULL, slices[[2]]))
}

# The rows and columns of the matrix that is decomposed.
unfolded_size <- function(network, unfolding) {
  layers <- as.double(length(network$layers))
  times <- length(network$times)
  slices <- switch(unfolding,
    double = c(layers, times),
    long = c(layers * times, 1),
    wide = c(1, layers * times),
    omnibus = layers * times
  )
  slices * c(length(network$senders), length(network$receivers))
}

check_dimensions <- function(d, network, settings, arg = deparse(substitute(d))) {
  count <- check_count(d, arg = arg)
  size <- unfolded_size(network, settings$unfolding)
  if (count > min(size)) {
    abort(
      "`", arg, "` is ", count, ", but the unfolding is ",
      paste(format_count(size), collapse = " x "), ", so the largest `", arg, "` is ",
      format_count(min(size)), "."
    )
  }
  if (count > max_dimensions) {
    abort("`", arg, "` is ", count, ", and the limit is ", max_dimensions, ".")
  }
  count
}

# Finds `count` singular values, and positions in `keep` dimensions. `keep` may be a survey that
# chooses them, as cpp_decompose() describes. `left` and `right` are as in new_fit().
decompose_network <- function(network, settings, count, keep, max_iterations = 100000L) {
  if (settings$augment && network$bipartite) {
    abort("`augment = TRUE` needs a diagonal, which a bipartite network does not have.")
  }
  # A survey may keep nothing, so what it keeps is counted once it has chosen.
  check_embedding_memory(network, settings, count, if (is.list(keep)) 0 else keep)
  check_maskable(network, settings)
  products <- NULL
  if (is_on_cluster(network) && settings$method == "duase") {
    # The parts each add to the diagonal, which suits products, but not sums of squares.
    if (settings$augment && is.list(keep)) abort("On a cluster, `augment` needs a given `d`.")
    products <- worker_products(network, settings)
    network <- without_edges(network)
  }
  parts <- run_core(
    cpp_decompose, network, products, settings, count, keep, max_iterations,
    task = "Embedding"
  )
  if (parts$unsettled > 0) {
    inform(
      "The fit to the nodes that are present still moved by ", signif(parts$unsettled, 1),
      " of its size in its last sweep. Its weakest dimensions are uncertain: try a smaller `d`."
    )
  }
  parts
}

# Only the plain double unfolding has its unobserved cells filled.
check_maskable <- function(network, settings) {
  departures <- setting_departures(settings)
  if (length(departures) > 0 && length(network$times) > 1) {
    refuse_presence(network, departures[[1]])
  }
}

check_embedding_memory <- function(network, settings, count, kept) {
  edges <- count_cells(network)
  rows <- unfolded_size(network, settings$unfolding)
  # Only the rows and columns that have an edge take room, but in the omnibus matrix all have one.
  if (settings$method != "omnibus" && !settings$augment) rows <- pmin(rows, edges)
  operator <- if (is_on_cluster(network)) 0 else edges * if (is_weighted(network)) 12 else 4
  # The solver's basis is on the short side. Each row also has an id and a place in a few panels.
  doubles <- min(rows) * (4 * count + 20) + sum(rows) * (4 + kept)
  if (!is.null(network[["presence"]])) {
    # Old and new factors, and a few running totals of their products for each time.
    doubles <- doubles + 4 * (count + 3) * (sum(rows) + (count + 3) * length(network$times))
  }
  check_memory(operator + 8 * doubles, paste("An embedding in", counted(count, "dimension")))
}

# As decompose_network(), after a survey of the values. The result also has its `selection`, of
# which `keep` is a function that gives the number of dimensions to return.
decompose_and_choose <- function(network, settings, max_d = 20, keep = function(choice) choice$d,
                                 is_rough = TRUE) {
  size <- unfolded_size(network, settings$unfolding)
  count <- min(check_count(max_d) + 1, size)
  if (count > max_dimensions) abort("`max_d` must be below ", max_dimensions, ".")
  selection <- NULL
  persistence <- cell_persistence(network)
  choose <- function(values, norms) {
    selection <<- choose_dimension(values, norms, persistence, network, settings$unfolding, max_d)
    kept <- keep(selection)
    check_embedding_memory(network, settings, count, kept)
    kept
  }
  survey <- survey_settings(network, settings, count, is_rough)
  survey <- c(survey, choose = choose, found = function() selection$d)
  parts <- decompose_network(network, settings, count, survey)
  c(parts, list(selection = selection))
}

# The chance that a cell is carried over unchanged from one time to the next, and not drawn anew.
# If it is p, the cells that differ at a lag of l are in proportion to 1 - p^l whatever their
# means, so p is the ratio of those at lags 2 and 1, less one. It is 0 with fewer than three times.
cell_persistence <- function(network) {
  # A time without edges is a gap in the record, not a state that lasts.
  times <- which(colSums(cells_per_slice(network)) > 0)
  if (length(times) < 3) {
    return(0)
  }
  changes <- sum_core(network, "cpp_cell_changes", times)
  if (changes[1] == 0) 1 else min(max(changes[2] / changes[1] - 1, 0), 1)
}

embed_network <- function(network, d, settings) {
  if (is.null(d)) {
    parts <- decompose_and_choose(network, settings)
  } else {
    count <- check_dimensions(d, network, settings)
    parts <- decompose_network(network, settings, count, count)
  }
  kept <- seq_len(ncol(parts$left$values))
  signature <- if (length(parts$signs) > 0 && !network$bipartite) {
    signs <- parts$signs[kept]
    c(positive = sum(signs > 0, na.rm = TRUE), negative = sum(signs < 0, na.rm = TRUE))
  }
  new_fit(
    parts$left, parts$right, parts$values[kept], network, settings, signature, parts$selection
  )
}
