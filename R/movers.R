#' Who changed?
#'
#' Splits the change between two times, two periods or two layers exactly among the nodes.
#'
#' Let \eqn{a} and \eqn{b} be a node's mean positions over `at` and over `before`. Its `distance`
#' is \eqn{\|a - b\|}, and its `share` is the square of that over the sum for all nodes, which is
#' \eqn{n} times the squared Frobenius distance of [slice_distances()]. The share splits in two by
#' \deqn{\|a - b\|^2 = (\|a\| - \|b\|)^2 + 2 \|a\| \|b\| (1 - \cos\theta).}
#' The first term is activity: the node has more or fewer edges of the same kind. The second is
#' direction: it has different partners.
#'
#' A fit's positions over time describe nodes as receivers, and those over layers describe them as
#' senders. For the other side, the reversed network is embedded with the same settings, which
#' takes as long as the fit did. In an undirected network the two sides are the same.
#'
#' @inheritParams slice_distances
#' @param fit A fit, as [duase()] returns.
#' @param at,before Labels of times (or layers), one or several each, with none in common. `before`
#'   defaults to the last one before `at` that is not a gap. Where times are dates or periods, a
#'   date names the period that it falls in, and a longer period, such as `2023` or `"2023-Q1"`,
#'   names all the times that start in it.
#'
#'   `at` may also be the result of [change_points()], or some of its rows. A shift or kink then
#'   compares the segment after it with the one before, each up to the next such change. An event is
#'   compared with the six periods on either side in its segment. Gaps and other events are left
#'   out, and the column `change` holds each change's time.
#' @param side `"receiver"` or `"sender"`. The default is the side that the fit describes:
#'   receivers over time, and senders over layers.
#' @return A data frame of class `duase_movers`, largest mover first, with the columns `node`,
#'   `distance`, `share`, and `activity` and `direction`, which add up to `share`. Any columns that
#'   describe the nodes follow. If nothing changed, all shares are zero. The plot shows the `top`
#'   movers, 15 by default.
#' @seealso [change_points()] finds the times to look at, and [changed_layers()] the layers.
#' @examples
#' # A simulated network in which node 7 receives far more edges at time 3.
#' set.seed(1)
#' graphs <- replicate(3, matrix(rbinom(2500, 1, 0.2), 50), simplify = FALSE)
#' graphs[[3]][, 7] <- rbinom(50, 1, 0.9)
#' fit <- duase(graphs, d = 1)
#' movers(fit, at = 3)
#' plot(movers(fit, at = 3, before = 1:2), top = 5)
#' @export
movers <- function(fit, at, before = NULL, side = NULL, over = "time", normalise = FALSE,
                   threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_fit(fit)
  series <- slice_series(fit, over, normalise)
  hint <- other_slices_hint(fit, series$over)
  if (!is.null(hint)) abort(hint)
  comparisons <- compare_slices(series, at, before)
  described <- described_side(fit, series$over)
  side <- check_choice(side %||% described, c("receiver", "sender"), arg = "side")
  if (side != described && fit$network$directed) {
    series <- slice_series(reversed_fit(fit), over, normalise)
  }
  empty <- data.frame(node = "", distance = 0, share = 0, activity = 0, direction = 0)[0, ]
  table <- stack_comparisons(
    comparisons, lapply(comparisons, node_shares, series), empty, "duase_movers",
    side = if (fit$network$directed) side else "node"
  )
  with_node_data(table, fit$network)
}

node_shares <- function(comparison, series) {
  now <- combine_slices(series, comparison$at)
  then <- combine_slices(series, comparison$before)
  squared <- rowSums((now - then)^2)
  activity <- pmin((sqrt(rowSums(now^2)) - sqrt(rowSums(then^2)))^2, squared)
  total <- if (sum(squared) > rounding_share^2 * sum(now^2)) sum(squared) else Inf
  table <- data.frame(
    node = series$rows$nodes, distance = sqrt(squared), share = squared / total,
    activity = activity / total, direction = (squared - activity) / total
  )
  table[order(-squared), ]
}

reversed_fit <- function(fit) {
  check_plain_fit(fit, "The other `side`", allowed = c("laplacian", "augment"))
  network <- t(fit$network)
  d <- min(length(fit$values), unfolded_size(network, "double"))
  embed_network(network, d, fit$settings)
}
