#' When did each node change?
#'
#' Finds the time of each node's clearest lasting change, and says whether it stands out from that
#' node's ordinary movement. A node can change while the network as a whole does not.
#'
#' The series, the model and the second look at a mover's partners are those of [movers()]. Every
#' period from a node's third is tried as the start of a shift, and its `time` is the one with the
#' largest likelihood ratio, summed over its series on one side. Its p-value is adjusted for all
#' those periods by Bonferroni's rule.
#'
#' A node has one row: to find its other changes, use [subset()] to keep the times on one side of
#' this one. A change that is soon undone can pass for drift: test it with [movers()], or see
#' [anomalies()].
#'
#' A node's *displacement* in a period is how far it lies from its mean before the change, in the
#' direction of the change. The unit is the standard deviation of its noise, from the steps between
#' its periods. It is measured on the side on which the change is clearest.
#'
#' @inheritParams movers
#' @param fit A fit, as [duase()] returns, with at least five times that are not gaps.
#' @param nodes Labels of the nodes to judge, or `NULL` for all that have enough edges. The p-values
#'   are adjusted among these alone.
#' @param side `"receiver"`, `"sender"`, or `NULL` for both. In a bipartite network `NULL` means the
#'   receivers.
#' @return A data frame of class `duase_node_changes`, strongest first, with a row for each node:
#'   * `node`, and `time`, the first period after its change, as text;
#'   * `size`: its mean displacement from then on;
#'   * `p_value`, and `p_adjusted` by Benjamini and Hochberg's rule. Only a node whose `p_adjusted`
#'     is 0.05 or less is said to have changed, and the `time` of any other means little.
#'
#'   Any columns that describe the nodes follow. One of `nodes` that has too few edges or periods
#'   has `NA`. The plot shows displacement against time, for the labels in its own argument `nodes`,
#'   or else for the `top` nodes, 6 by default, of those that were asked for or that changed.
#' @seealso [change_points()] for the network as a whole.
#' @examples
#' # A simulated network in which node 7 joins the other group at time 16.
#' set.seed(1)
#' graphs <- lapply(1:30, function(time) {
#'   groups <- replace(rep(1:2, each = 25), 7, if (time < 16) 1 else 2)
#'   matrix(rbinom(2500, 1, ifelse(outer(groups, groups, "=="), 0.4, 0.1)), 50)
#' })
#' changes <- node_changes(duase(graphs, d = 2))
#' changes
#' plot(changes, nodes = 6:7)
#' @export
node_changes <- function(fit, nodes = NULL, side = NULL, threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_fit(fit)
  network <- check_parts(fit$network)
  if (!is.null(side)) side <- check_choice(side, c("receiver", "sender"))
  sides <- judged_sides(network, side)
  labels <- side_nodes(network, sides[1])
  chosen <- if (!is.null(nodes)) labels[chosen_labels(nodes, labels, "node")]
  count <- sum(!gap_times(network))
  if (count < fewest_node_periods) {
    abort(
      "Dating a node's change needs at least ", fewest_node_periods, " times that are not gaps, ",
      "and the fit has ", count, ". Use a shorter `by` in as_multiplex(), or compare two times ",
      "with movers()."
    )
  }
  study <- study_nodes(fit, chosen)
  series <- study_series(study)
  verdicts <- judge_nodes(study, function(own, side) judge_shifts(own, side, study), series)
  found <- join_sides(verdicts, series, network, sides)
  named <- if (is.null(chosen)) found$node else union(intersect(found$node, chosen), chosen)
  found <- found[match(named, found$node), ]
  table <- data.frame(
    node = named, time = study$network$times[found$at], size = found$size,
    p_value = found$p_value, p_adjusted = stats::p.adjust(found$p_value, "BH")
  )
  paths <- matrix(NA_real_, length(network$times), nrow(table), dimnames = list(NULL, table$node))
  paths[study$kept, !is.na(found$at)] <- as.double(unlist(found$path))
  structure(
    with_node_data(table, network),
    displacement = paths, axis = axis_of(network, "time"), times = count, chosen = !is.null(chosen),
    judged = judged_noun(network, sides), class = table_class("duase_node_changes")
  )
}

# A node's first period often holds only a part of its record, and cannot show alone what it was.
fewest_periods_before <- 2

# The verdicts on the likeliest shift of each node of one side: also the period `at` which it
# starts, its `size`, and the `path` of the node's displacement, a list.
judge_shifts <- function(series, side, study) {
  whole <- movement_design(study$movement, no_changes)
  verdicts <- by_presence(series, side, study, whole, function(part, movement, design, periods) {
    count <- length(periods)
    starts <- c(fewest_periods_before + 1, count)
    found <- likeliest_changes(part, movement, design, change_signature("shift", movement), starts)
    distinct <- unique(found$at)
    contrasts <- vapply(distinct, FUN.VALUE = double(count), function(at) {
      rep(c(-1 / (at - 1), 1 / (count + 1 - at)), c(at - 1, count + 1 - at))
    })
    steps <- function(design) node_contrasts(contrasts, match(found$at, distinct), design)
    own <- node_verdicts(part, found$ratios, steps(matrix(1, count)))
    own$tries <- count - fewest_periods_before
    own$p_value <- own$tries * own$p_value
    moves <- run_core(cpp_displacements, part, part$owner, steps(design), task = "Following nodes")
    own$at <- periods[found$at]
    own$size <- moves$sizes
    paths <- matrix(NA_real_, nrow(whole), nrow(own))
    paths[periods, ] <- moves$paths
    own$path <- lapply(seq_len(nrow(own)), function(node) paths[, node])
    own
  })
  verdicts %||% list2DF(c(no_verdicts, list(size = numeric(), path = list())))
}
