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
#' layers alike has shares near the baselines.
#'
#' @inheritParams movers
#' @param fit A fit of the network itself, as [duase()] returns with its default `laplacian` and
#'   `unfolding`.
#' @param at,before Labels of times, one or several each, with none in common. `before` defaults
#'   to the last time before `at` that is not a gap. Dates and longer periods work as in [movers()].
#' @return A data frame of class `duase_changed_layers`, largest share first, with the columns
#'   `layer`, `distance`, `share` and `baseline`. If nothing changed, all shares are zero. The plot
#'   shows the `top` layers, 20 by default.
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
  comparison <- compare_slices(series, at, before)
  parts <- function(weights) {
    run_core(
      cpp_layer_parts, fit$network, stored_rows(fit, "left"), inverse_values(fit$values),
      weights * series$scales,
      task = "Comparing layers"
    )
  }
  change <- parts(comparison$at - comparison$before)
  level <- parts((comparison$at + comparison$before) / 2)
  shares <- function(x) x / if (sum(x) > rounding_share^2 * sum(level)) sum(x) else Inf
  table <- data.frame(
    layer = fit$network$layers, distance = sqrt(change / length(series$rows$nodes)),
    share = shares(change), baseline = shares(level)
  )
  structure(
    table[order(-change), ],
    row.names = seq_len(nrow(table)), comparison = comparison$text,
    class = table_class("duase_changed_layers")
  )
}
