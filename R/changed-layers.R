#' Which layers changed?
#'
#' Says whether a change between two times or periods touched all layers or a few.
#'
#' The positions at a time are a sum of one term for each layer,
#' \eqn{\hat Y^t = \sum_k (A^{kt})' \hat X^k D^{-1}}, so the change that [movers()] splits among
#' nodes is also a sum over layers. A layer's `distance` is the Frobenius norm of its term in that
#' change, over \eqn{\sqrt n}, and its `share` is the square of that over the sum for all layers. A
#' layer whose edges stayed the same has a share of zero, whatever the dimension of the fit.
#'
#' Busy layers take a large share of any change. `baseline` is the layer's share, in the same
#' sense, of the positions themselves, averaged over `at` and `before`. A change that touches all
#' layers alike has shares near the baselines. If the network says who is `present`, only the edges
#' among the nodes that are present at all the compared times count.
#'
#' @inheritParams movers
#' @param fit A fit of the network itself, as [duase()] returns with its default `laplacian` and
#'   `unfolding`.
#' @param at,before Labels of times, one or several each, with none in common. `before` defaults
#'   to the last time before `at` that is not a gap. Dates, longer periods and the result of
#'   [change_points()] work as in [movers()].
#' @return A data frame of class `duase_changed_layers`, largest share first, with the columns
#'   `layer`, `distance`, `share` and `baseline`, and `change` if `at` is a table of changes. If
#'   nothing changed, all shares are zero. The plot shows the `top` layers, 20 by default.
#' @examples
#' # A simulated network in which only the layer "trade" becomes denser.
#' set.seed(1)
#' draw <- function(p) matrix(rbinom(2500, 1, p), 50)
#' layers <- list(trade = lapply(c(0.2, 0.5), draw), talks = lapply(c(0.3, 0.3), draw))
#' shares <- changed_layers(duase(layers, d = 2), at = 2)
#' shares
#' plot(shares)
#' @export
changed_layers <- function(fit, at, before = NULL, normalise = FALSE,
                           threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_plain_fit(check_fit(fit), "changed_layers()")
  series <- slice_series(fit, "time", normalise)
  comparisons <- compare_slices(series, at, before)
  empty <- data.frame(layer = "", distance = 0, share = 0, baseline = 0)[0, ]
  tables <- lapply(comparisons, layer_shares, fit, series)
  stack_comparisons(comparisons, tables, empty, "duase_changed_layers")
}

layer_shares <- function(comparison, fit, series) {
  network <- among_present(fit$network, which(comparison$at + comparison$before > 0))
  parts <- function(weights) {
    run_core(
      cpp_layer_parts, network, stored_rows(fit, "left"), inverse_values(fit$values),
      weights * series$scales,
      task = "Comparing layers"
    )
  }
  change <- parts(comparison$at - comparison$before)
  level <- parts((comparison$at + comparison$before) / 2)
  shares <- function(x) x / if (sum(x) > rounding_share^2 * sum(level)) sum(x) else Inf
  table <- data.frame(
    layer = network$layers, distance = sqrt(change / length(series$rows$nodes)),
    share = shares(change), baseline = shares(level)
  )
  table[order(-change), ]
}

# The network with only the edges among the nodes that are present at all of some `times`.
among_present <- function(network, times) {
  if (is.null(network[["presence"]])) {
    return(network)
  }
  events <- network_events(network)
  chosen <- tabulate(times, length(network$times))
  for (side in c("from", "to")) {
    stays <- sum_over_stays(events[[side]]$present, length(events[[side]]$labels), chosen)
    events[[side]]$positions[stays < length(times)] <- 0L
  }
  rebuild_network(network, events)
}
