# The products of an unfolding whose edges are on a cluster. The solver runs here, and reaches them
# through these callbacks, which src/r_workers.cpp describes. They last until `frame` ends.
worker_products <- function(network, settings, frame = parent.frame()) {
  source <- network_lease(network)
  lease <- lease_beside(network)
  withr::defer(end_lease(lease, close_part), frame)
  list(
    outline = function() ask_workers(lease, hold_part, source$key, bare_network(network), settings),
    open = function(...) ask_workers(lease, open_part, ...),
    ask = function(request, questions) ask_workers(lease, ask_part, request, each = questions)
  )
}

hold_part <- function(store, key, bare, settings) {
  part <- stored_part(worker_state$stores[[key]], bare)
  found <- run_core(cpp_hold_part, part, settings, task = "Embedding")
  store$held <- found$held
  found$outline
}

open_part <- function(store, ...) {
  run_core(cpp_open_part, store$held, ..., task = "Embedding")
}

ask_part <- function(store, question, request) {
  run_core(cpp_ask_part, store$held, request, question, task = "Embedding")
}

# R does not know how much memory lies behind the pointer, and would be slow to collect it.
close_part <- function(store) {
  if (!is.null(store$held)) cpp_close_part(store$held)
}
