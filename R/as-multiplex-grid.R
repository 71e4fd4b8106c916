# Matrices, arrays and lists as a grid of slices.

# A grid holds `slices`, the position of each one's `layer` and `time`, and those labels.
# A slice holds `from`, `to`, `weight` (or NULL), `dim`, and `senders` and `receivers` (or NULL).
# `...` names the columns of tables and the edge attributes of graphs.
list_grid <- function(x, ...) {
  if (!is_plain_list(x)) x <- list(x)
  nested <- vapply(x, is_plain_list, NA)
  if (any(nested) && !all(nested)) {
    abort("`x` mixes lists and single graphs. Give x[[time]], or x[[layer]][[time]] throughout.")
  }
  if (!any(nested)) x <- list(x)
  if (any(lengths(x) == 0)) abort("`x` is or holds an empty list. Each layer needs a matrix.")
  check_shape(c(1, 1, length(x), max(lengths(x))))

  own_times <- lapply(x, function(layer) axis_labels(names(layer), length(layer), "the times"))
  named <- !vapply(x, function(layer) is.null(names(layer)), NA)
  if (!all(named) && length(unique(own_times)) > 1) {
    abort("The layers of `x` differ in their times. Name the times in every layer, to match them.")
  }
  times <- merge_labels(own_times, sort_time_labels)
  grid <- list(
    layer = rep.int(seq_along(x), lengths(x)), time = match(unlist(own_times), times),
    layers = axis_labels(names(x), length(x), "the layers"), times = times
  )
  items <- unlist(x, recursive = FALSE, use.names = FALSE)
  known <- rlang::names2(list(...)) %in% c(names(column_synonyms), "missing")
  do.call(check_dots_empty, list(...)[!known])
  grid$slices <- with_one_note(lapply(seq_along(items), function(at) {
    as_slice(items[[at]], grid_place(grid, at), ...)
  }))
  grid
}

is_plain_list <- function(x) {
  is.list(x) && length(dim(x)) < 2 && (!is.object(x) || inherits(x, c("list", "network.list")))
}

array_grid <- function(x, ...) {
  check_dots_empty(...)
  size <- dim(x)
  if (length(size) > 4 || any(size == 0)) {
    abort("An array must be n x n x T or n x n x K x T, not ", paste(size, collapse = " x "), ".")
  }
  last <- length(size)
  check_shape(c(size[1:2], if (last == 4) size[3] else 1, size[last]))
  names <- dimnames(x)
  layers <- if (last == 4) axis_labels(names[[3]], size[3], "the layers") else "1"
  times <- axis_labels(names[[last]], size[last], "the times")
  cells <- prod(size[1:2])
  slices <- lapply(seq_len(length(x) / cells), function(at) {
    values <- x[seq.int((at - 1) * cells + 1, at * cells)]
    as_slice(matrix(values, size[1], size[2], dimnames = names[1:2]), "`x`")
  })
  list(
    slices = slices, layers = layers, times = times,
    layer = rep(seq_along(layers), length(times)),
    time = rep(seq_along(times), each = length(layers))
  )
}

axis_labels <- function(names, count, what) {
  if (is.null(names)) default_labels(count) else check_labels(as_label(names), what)
}

# The first set that includes all the others gives the order.
merge_labels <- function(sets, sort) {
  sets <- unique(sets)
  all <- unique(unlist(sets))
  complete <- sets[lengths(sets) == length(all)]
  if (length(complete) > 0) complete[[1]] else sort(all)
}

grid_place <- function(grid, at) {
  if (length(grid$layer) == 1) {
    return("`x`")
  }
  slice_name(grid$layers[grid$layer[at]], grid$times[grid$time[at]])
}

as_slice <- function(x, place, ...) {
  if (inherits(x, c("igraph", "network", "duase_network", "data.frame")) || is_edge_list(x)) {
    return(network_slice(as_multiplex(x, ...), place))
  }
  check_dots_empty(...)
  check_size(max(0, dim(x)), "node")
  slice <- if (inherits(x, "Matrix")) {
    sparse_cells(x)
  } else if (is.matrix(x) && (is.numeric(x) || is.logical(x))) {
    cells <- which(x != 0 | is.na(x))
    at <- arrayInd(cells, dim(x))
    list(from = at[, 1], to = at[, 2], weight = as.double(x[cells]))
  } else {
    abort(
      "Cannot make a network from ", place, ", of class ", quoted(class(x)[1]), " and type ",
      quoted(typeof(x)), ". Give a data frame of events, numeric matrices or graph objects.",
      if (is.character(x) && !is.matrix(x)) " To read a file, use read_events()."
    )
  }
  c(slice, list(dim = dim(x), senders = rownames(x), receivers = column_labels(x)))
}

# A square matrix that has been a data frame has columns called V1, V2, ... or X2020 for 2020.
column_labels <- function(x) {
  names <- colnames(x)
  if (nrow(x) != ncol(x) || is.null(rownames(x)) || identical(names, rownames(x))) {
    return(names)
  }
  made_up <- list(make.names(rownames(x)), paste0("V", seq_len(ncol(x))))
  if (!any(vapply(made_up, identical, NA, names))) names
}

network_slice <- function(network, place) {
  if (any(dim(network)[3:4] > 1)) {
    abort("In a list, each graph is one slice, but ", place, " has layers or times of its own.")
  }
  fields <- c("senders", "receivers", "directed", "node_data")
  c(check_network(network)$edges, unclass(network)[fields], list(dim = dim(network)[1:2]))
}

# Matrix spells out unit diagonals, both triangles and repeated triplets.
sparse_cells <- function(x) {
  loadNamespace("Matrix")
  x <- methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix")
  list(
    from = x@i + 1L, to = rep.int(seq_len(ncol(x)), diff(x@p)),
    weight = if (methods::.hasSlot(x, "x")) as.double(x@x)
  )
}
