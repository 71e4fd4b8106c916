# Groups over times or layers are kept only where a node is active, as a fit's positions are.

# As stored_rows(), with each row's `group`, and its probabilities as `values`. A single partition
# holds plain `labels` and `probabilities` instead, and so does a result saved by the first release.
member_rows <- function(clusters) {
  labels <- .subset2(clusters, "labels")
  if (is.null(labels)) {
    return(clusters$members)
  }
  labels <- as.matrix(labels)
  values <- clusters$probabilities
  if (clusters$over != "all") values <- stack_slices(values)
  active <- which(!is.na(labels))
  list(
    offsets = cumsum(c(0, colSums(!is.na(labels)))), node = row(labels)[active],
    group = labels[active], values = unname(values[active, , drop = FALSE]),
    nodes = rownames(labels), slices = colnames(labels) %||% "all"
  )
}

# The labels of some nodes, as a nodes x slices matrix.
member_labels <- function(members, nodes = seq_along(members$nodes)) {
  names <- list(members$nodes[nodes], members$slices)
  check_memory(4 * prod(lengths(names)), "The matrix of these groups' labels")
  labels <- array(NA_integer_, lengths(names), names)
  row <- match(members$node, nodes)
  at <- which(!is.na(row))
  labels[cbind(row[at], row_slices(members)[at])] <- members$group[at]
  labels
}

member_probabilities <- function(members) {
  names <- list(members$nodes, default_labels(ncol(members$values)), members$slices)
  check_memory(8 * prod(lengths(names)), "The array of these groups' probabilities")
  probabilities <- array(NA_real_, lengths(names), names)
  for (slice in seq_along(members$slices)) {
    at <- rows_in(members, slice)
    probabilities[members$node[at], , slice] <- members$values[at, ]
  }
  probabilities
}

# To the user, `labels` and `probabilities` are fields like the others.

#' @export
`[[.duase_clusters` <- function(x, i, ...) {
  .subset2(x, i, ...) %||% if (rlang::is_string(i)) {
    switch(i,
      labels = member_labels(.subset2(x, "members")),
      probabilities = member_probabilities(.subset2(x, "members"))
    )
  }
}

#' @export
`$.duase_clusters` <- function(x, name) {
  if (name == "labels" || name == "probabilities") x[[name]] else .subset2(x, name, exact = FALSE)
}

#' @export
`[.duase_clusters` <- function(x, i) {
  if (missing(i) || !is.character(i)) {
    return(NextMethod())
  }
  lapply(rlang::set_names(i), function(name) x[[name]])
}
