#' Add layers together
#'
#' Each new layer holds the sum of the weights of the old layers that go into it.
#'
#' @param x A network, or anything that [as_multiplex()] takes.
#' @param into The new layers: a named list of old layers, `list(new = c("a", "b"))`; a vector named
#'   by old layer, `c(a = "new", b = "new")`; a data frame of old and new labels, such as
#'   `events[c("layer", "quad")]` from [read_polecat()]; or one label, for a single layer of
#'   everything. Layers that it does not mention stay as they are.
#' @return A network.
#' @seealso [subset.duase_network()] to drop layers.
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' merge_layers(as_multiplex(events, by = "month"), list(spoken = c("call", "meeting")))
#' @export
merge_layers <- function(x, into) {
  x <- as_multiplex(x)
  pairs <- unique(layer_pairs(into, x$layers))
  if (anyNA(pairs$new) || any(pairs$new == "")) abort("Every new layer in `into` needs a name.")
  if (anyDuplicated(pairs$old)) {
    abort("`into` puts ", quoted(pairs$old[anyDuplicated(pairs$old)]), " in more than one layer.")
  }
  renamed <- replace(x$layers, match_labels(pairs$old, x$layers, "layer", "into"), pairs$new)
  events <- network_events(x)
  events$layer <- recode(events$layer, unique(c(pairs$new, renamed)), renamed)
  after_adding(rebuild_network(x, events), x)
}

layer_pairs <- function(into, layers) {
  if (is.data.frame(into)) {
    return(dictionary_pairs(into, layers))
  }
  if (rlang::is_string(into) && is.null(names(into))) {
    return(label_pairs(layers, into))
  }
  if (!rlang::is_named(into)) {
    abort("`into` must name the new layers, as in list(new = c(\"a\", \"b\")).")
  }
  if (!is.list(into)) {
    return(label_pairs(names(into), into))
  }
  label_pairs(unlist(lapply(into, as_label), use.names = FALSE), rep(names(into), lengths(into)))
}

label_pairs <- function(old, new) {
  data.frame(old = as_label(old), new = as_label(new))
}

# A table may know more layers than the network has. The network's order is kept.
dictionary_pairs <- function(table, layers) {
  if (length(table) != 2) abort("`into` must have two columns: the old layers and the new.")
  pairs <- label_pairs(table[[1]], table[[2]])
  pairs <- pairs[data.table::rowidv(pairs) == 1, ]
  known <- order(match(pairs$old, layers), na.last = NA)
  if (length(known) > 0) pairs[known, ] else pairs
}
