#' Limits on the size of a network
#'
#' Input beyond these limits is refused before memory is spent on it.
#'
#' | What | At most |
#' |---|---|
#' | Rows of an event table | 2,147,483,647, as for any data frame |
#' | Nodes | 100,000,000 |
#' | Layers | 100,000 |
#' | Times, empty ones included | 100,000 (eleven years of hours) |
#' | Dates | The years 1 to 9998 |
#' | Slices (layers times times) | 10,000,000 |
#' | Dimensions of an embedding | 1,000 |
#' | Rows and columns of the matrix that is embedded | 2,147,483,647 each |
#' | Slices in [slice_distances()], [iso_mirror()] and [trajectories()] | 10,000 |
#' | Rows, columns and edges of [unfold()] and [snapshot()] | 2,147,483,647 each |
#'
#' The usual way to meet a limit is to give raw timestamps to [as_multiplex()] without `by`.
#'
#' A network takes 8 bytes for each edge (16 if weighted; twice that if undirected) and 8 for each
#' slice. Building it takes about 24 bytes more for each event. A fit holds its network, and 8 bytes
#' for each dimension, plus 4, for each node in each layer and time in which it has an edge.
#' [omnibus()] and [multiple_ase()] hold that for each node in each slice.
#'
#' An embedding, a sample or an array of positions that would need more memory than is free, on the
#' machine or within the limit that a container or a job scheduler sets through Linux's control
#' groups, is refused; `options(duase.memory_limit = )`, in bytes, sets another bound.
#'
#' @name duase_limits
NULL

size_limits <- c(node = 1e8, layer = 1e5, time = 1e5, slice = 1e7)

size_advice <- c(
  node = "Keep fewer of them.",
  layer = "Check that `layer` names the kind of event, and not an id or a measurement.",
  time = "Group the times into longer periods with `by`, such as by = \"month\".",
  slice = "Group the times into longer periods with `by`, or keep fewer layers."
)

# `cause` is a sentence, or nothing.
check_size <- function(count, what, cause = NULL) {
  if (count > size_limits[[what]]) {
    abort(
      "The network would have more than ", counted(size_limits[[what]], what),
      ", the limit (see ?duase_limits). ", cause, size_advice[[what]]
    )
  }
}

# `shape` counts the senders, receivers, layers and times.
check_shape <- function(shape) {
  Map(check_size, c(shape, prod(shape[3:4])), c("node", "node", "layer", "time", "slice"))
  invisible()
}

# `times` is what read_times() made of `distinct`.
check_dates <- function(times, distinct) {
  if (isTRUE(times$dated)) {
    limits <- wall_clock(as.Date(c("0001-01-01", "9999-01-01")))
    outside <- is.na(times$at) | times$at < limits[1] | times$at >= limits[2]
    refuse_values(distinct, outside, "a date outside the years 1 to 9998", "Correct or remove it.")
  }
  times
}
