#' Who changed?
#'
#' Finds the nodes that moved more than is usual for them between two times or periods, and splits
#' the change exactly among all nodes. Two layers can be compared too, without p-values.
#'
#' @section Distances:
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
#' @section P-values:
#' These come from the edges at all the times that are not gaps. Each weight is divided by its
#' cell's mean plus the median weight, and grows by its logarithm beyond three times that. On each
#' side, a node has series for its share of a period's weight; for where that weight goes among the
#' \eqn{d + 2} leading directions of the network summed over time (at most 12); and for its shares
#' of up to four busy layers. So `normalise` changes the distances alone, and a change of volume
#' that all share moves nobody. If half of the nodes grow, the other half's shares fall.
#'
#' Each series follows the model of ordinary movement of [change_points()], at a scale of its own
#' and with any season that the volume shows. It gets the p-value of the likelihood ratio for a
#' difference between `at` and `before`, which is raised if a few edges make the whole difference.
#' A side's p-value is the smallest of its series', by Bonferroni's rule. A node's is likewise the
#' smallest of its two sides' and of their combination by Fisher's rule, which allows for their
#' correlation. A pattern that reverses so exactly that it cancels in the sum over time is missed.
#'
#' A tie has two ends, so a mover's partners seem to move too. The strongest movers are therefore
#' set aside, twice over, and the rest judged again on their ties with each other.
#'
#' A node is judged on a side if it has 20 edges there and five times; about eight times are needed
#' to find any but the largest moves. Of a very large network only the busiest nodes are judged, up
#' to four million values of their series on each side.
#'
#' @section Absent nodes:
#' If the network says who is `present`, a node's means and series are over the times at which it
#' is present, and partners who come and go do not move it. A node that is absent from all of `at`
#' or all of `before` has no distance, p-value or share, and one absent from both has no row.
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
#'   out, and the column `change` holds each change's time. Rows of [anomalies()] are events.
#' @param side `"receiver"`, `"sender"` or `NULL`. With `NULL` the p-values see both sides, and the
#'   distances are of the side that the fit describes: receivers over time, and senders over layers.
#'   The two sides of a bipartite network are different nodes, so there only that side is seen.
#' @return A data frame of class `duase_movers` with the columns
#'   * `node`, `distance`, `share`, and `activity` and `direction`, which add up to `share`. If
#'     nothing changed, all shares are zero.
#'   * `p_value`, and `p_adjusted` by Benjamini and Hochberg's rule, or `NA` for a node that cannot
#'     be judged.
#'   * `status`: `"entered"` if the node is in `at` but not in `before`, `"left"` for the reverse,
#'     and otherwise `"stayed"`. Unless the network says who is `present`, a node is in a period if
#'     it has an edge there.
#'
#'   Any columns that describe the nodes follow. The nodes whose `p_adjusted` is 0.05 or less come
#'   first, and then the rest, each by distance. Printing and the plot show only the former, unless
#'   no node could be judged. The plot shows the `top` 15 by default.
#' @seealso [change_points()] finds the times to look at, [changed_layers()] the layers, and
#'   [node_changes()] each node's own time.
#' @examples
#' # A simulated network in which node 7 receives far more edges from time 9.
#' set.seed(1)
#' graphs <- replicate(16, matrix(rbinom(2500, 1, 0.2), 50), simplify = FALSE)
#' for (time in 9:16) graphs[[time]][, 7] <- rbinom(50, 1, 0.9)
#' fit <- duase(graphs, d = 1)
#' movers(fit, at = 9:16, before = 1:8)
#' movers(fit, at = 5)
#' plot(movers(fit, at = change_points(fit)))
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
  if (!is.null(side)) side <- check_choice(side, c("receiver", "sender"))
  network <- fit$network
  sides <- judged_sides(network, side %||% if (network$bipartite) described)
  if ((side %||% described) != described && network$directed) {
    series <- slice_series(reversed_fit(fit), over, normalise)
  }
  tests <- test_comparisons(fit, series, comparisons, sides)
  tables <- Map(comparisons, tests, f = function(comparison, test) {
    table <- node_shares(comparison, series)
    judged <- match(table$node, test$node)
    table[c("p_value", "p_adjusted")] <- lapply(test[-1], `[`, judged)
    table$status <- node_statuses(network, series, comparison, sides)
    rows <- order(!has_moved(table), -table$distance)
    list2DF(lapply(table, `[`, rows[!is.na(table$status)[rows]]))
  })
  empty <- data.frame(
    node = "", distance = 0, share = 0, activity = 0, direction = 0, p_value = 0, p_adjusted = 0,
    status = ""
  )
  table <- stack_comparisons(
    comparisons, tables, empty[0, ], "duase_movers",
    side = if (network$directed) side %||% described else "node",
    judged = judged_noun(network, sides),
    times = sum(!series$gaps)
  )
  with_node_data(table, network)
}

# What to call the nodes that are judged on these `sides`.
judged_noun <- function(network, sides) {
  if (network$directed && length(sides) == 1) sides else "node"
}

has_moved <- function(table) {
  !is.na(table$p_adjusted) & table$p_adjusted <= mover_level
}

# A node's means are over the slices in which it is present.
node_shares <- function(comparison, series) {
  runs <- series$rows$present
  mean_over <- function(weights) {
    sums <- combine_slices(series, weights)
    if (is.null(runs)) sums else sums / sum_over_stays(runs, nrow(sums), weights)
  }
  now <- mean_over(comparison$at)
  then <- mean_over(comparison$before)
  lengths <- sqrt(rowSums(now^2))
  distance <- sqrt(rowSums((now - then)^2))
  distance[is.nan(distance)] <- NA
  squared <- replace(distance^2, is.na(distance), 0)
  activity <- pmin((lengths - sqrt(rowSums(then^2)))^2, squared, na.rm = TRUE)
  total <- if (sum(squared) > rounding_share^2 * sum(lengths^2, na.rm = TRUE)) sum(squared) else Inf
  list2DF(list(
    node = series$rows$nodes, distance = distance, share = squared / total,
    activity = activity / total, direction = (squared - activity) / total
  ))
}

# NA for a node that is absent from both sides of the comparison.
node_statuses <- function(network, series, comparison, sides) {
  runs <- series$rows$present
  is_in <- function(weights) {
    if (!is.null(network[["presence"]]) && series$over == "time") {
      count <- length(series$rows$nodes)
      return(if (is.null(runs)) TRUE else sum_over_stays(runs, count, weights > 0) > 0)
    }
    chosen <- stats::setNames(list(which(weights > 0)), paste0(series$over, "s"))
    part <- do.call(keep_slices, c(list(network), chosen))
    totals <- sum_core(part, "cpp_node_totals")
    Reduce(`+`, totals[c(sender = "from", receiver = "to")[sides]]) > 0
  }
  neither <- if (is.null(runs) || series$over != "time") "stayed" else NA
  c(neither, "entered", "left", "stayed")[1 + is_in(comparison$at) + 2 * is_in(comparison$before)]
}

# For each comparison, the `node`, `p_value` and `p_adjusted` of the nodes that can be judged.
test_comparisons <- function(fit, series, comparisons, sides) {
  kept <- which(!series$gaps)
  untested <- data.frame(node = character(), p_value = numeric(), p_adjusted = numeric())
  if (series$over != "time" || length(kept) < fewest_node_periods || length(comparisons) == 0) {
    return(rep(list(untested), length(comparisons)))
  }
  at <- match(vapply(comparisons, function(own) own$change %||% "", ""), series$labels[kept])
  kinds <- vapply(comparisons, function(own) own$kind %||% "", "")
  changes <- list(at = at, kind = kinds)
  study <- study_nodes(fit, changes = keep_changes(changes, !is.na(at)))
  delayedAssign("followed", study_series(study))
  places <- study$movement$axis$places
  lapply(seq_along(comparisons), function(index) {
    now <- comparisons[[index]]$at[kept] > 0
    compared <- now | comparisons[[index]]$before[kept] > 0
    others <- keep_changes(changes, !is.na(at) & seq_along(at) != index)
    design <- movement_design(study$movement, others)
    if (kinds[index] == "kink" && !is.na(at[index])) {
      effect <- periods_since(at[index], places)
    } else {
      # The other times show how a node moves, but a change may outlast the compared ones.
      effect <- as.double(now)
      design <- cbind(design, compared, seq_along(kept) > max(which(compared), 0))
    }
    stayers <- without_turnover(study$network, list(now, compared & !now))
    own <- if (is.null(stayers)) study else replace(study, "network", list(stayers))
    own_series <- if (is.null(stayers)) followed else study_series(own)
    verdicts <- judge_effect(own, effect, design, own_series)
    found <- join_sides(verdicts, own_series, fit$network, sides)
    cbind(found[c("node", "p_value")], p_adjusted = stats::p.adjust(found$p_value, "BH"))
  })
}

reversed_fit <- function(fit) {
  check_plain_fit(fit, "The other `side`", allowed = c("laplacian", "augment"))
  network <- t(fit$network)
  d <- min(length(fit$values), unfolded_size(network, "double"))
  embed_network(network, d, fit$settings)
}
