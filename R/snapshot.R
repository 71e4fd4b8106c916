#' A network's matrices
#'
#' `snapshot()` gives the adjacency matrix \eqn{A^{kt}} of one layer at one time. `unfold()` gives
#' the \eqn{nK \times nT} matrix that has \eqn{A^{kt}} in block \eqn{(k, t)}, whose singular
#' vectors are the embedding.
#'
#' @param x A network, or anything [as_multiplex()] takes.
#' @param layer,time One label each. Either may be left out if the network has only one. A date
#'   names the period that it falls in.
#' @return A `dgCMatrix` with senders in rows and receivers in columns. A snapshot has the node
#'   labels as dimnames; the unfolding has none.
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' net <- as_multiplex(events, by = "month")
#' snapshot(net, "message", "2023-03")[1:4, 1:4]
#' dim(unfold(net))
#' @export
snapshot <- function(x, layer = NULL, time = NULL) {
  slice <- one_slice(as_multiplex(x), layer, time)
  `dimnames<-`(unfold(slice), list(slice$senders, slice$receivers))
}

one_slice <- function(network, layer, time) {
  keep_slices(
    check_network(network),
    pick_slice(layer, axis_of(network, "layer")), pick_slice(time, axis_of(network, "time"))
  )
}

#' @rdname snapshot
#' @export
unfold <- function(x) {
  slots <- run_core(cpp_unfold, as_multiplex(x), task = "Unfolding")
  class <- methods::getClass("dgCMatrix", where = loadNamespace("Matrix"))
  methods::new(class, i = slots$i, p = slots$p, x = slots$x, Dim = slots$Dim)
}
