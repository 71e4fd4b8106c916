#' Splits and merges of groups over time
#'
#' Counts the nodes that go from each group to each group between one time and the next, and says
#' which of those flows are splits and merges. Times with no edges are passed over.
#'
#' A group comes from the one in which three quarters of its members were, and goes to the one in
#' which three quarters of them will be. Nodes that become active in a group are taken to replace
#' those that fall silent in it, so that turnover alone splits and merges nothing. The `kind` of a
#' flow is the first of these that holds:
#' * `"enters"`, `"leaves"`: the nodes have no edges at the earlier, or at the later, time.
#' * `"splits"`: its later group is one of several that come from its earlier group.
#' * `"merges"`: its earlier group is one of several that go to its later group.
#' * `"continues"`: the label is the same, or the one group comes from the other and goes to it.
#' * `"moves"`: some nodes change group.
#'
#' Nodes that change group in the middle of a period lie between two groups in it. So a group that
#' splits from one at a time and merges with another at the very next is taken for a move.
#'
#' The flows describe the labels, and are no test. If the number of groups is not clear-cut, neither
#' are the splits and merges.
#'
#' @param groups The result of [cluster_nodes()] with `over = "time"`.
#' @param at A vector of labels of two or more times, each to be compared with the one before it.
#'   The default is all. Dates and longer periods work as in [movers()].
#' @return A data frame of class `duase_transitions`, with a row for each flow:
#' * `time`, and `before`, the time that it is compared with;
#' * `from` and `to`: the groups, `NA` for nodes that enter or leave;
#' * `nodes`: how many there are;
#' * `kind`: as above.
#'
#' The plot is alluvial: a bar for each group at each time, and a band for each flow between groups.
#' Splits and merges are darker, and their times are marked.
#' @examples
#' # A simulated network in which one of two groups splits at time 4.
#' set.seed(1)
#' truth <- matrix(rep(1:3, 40), 120, 6)
#' truth[, 1:3] <- pmin(truth[, 1:3], 2)
#' network <- sample_dmpsbm(120, array(0.05 + diag(0.4, 3), c(3, 3, 1, 6)), groups = truth)
#' flows <- transitions(cluster_nodes(duase(network), over = "time"))
#' flows
#' plot(flows)
#' @export
transitions <- function(groups, at = NULL) {
  if (!inherits(groups, "duase_clusters") || !identical(groups$over, "time")) {
    abort("`groups` must be groups over time, as cluster_nodes(fit, over = \"time\") returns.")
  }
  members <- member_rows(groups)
  axis <- groups$axis %||% plain_axis(members$slices, "time")
  times <- sort(chosen_slices(at, axis, "at"))
  times <- times[diff(members$offsets)[times] > 0]
  if (length(times) < 2) {
    abort(
      if (is.null(at)) "`groups`" else "`at`", " has ", counted(length(times), "time"),
      " with edges, and transitions need at least 2."
    )
  }
  count <- max(members$group)
  flows <- Map(count_flows, list(members), utils::head(times, -1), times[-1], count)
  links <- without_passages(lapply(flows, group_links), diff(times) == 1)
  steps <- Map(flows, links, f = function(flows, links) {
    cells <- which(t(flows) > 0, arr.ind = TRUE, useNames = FALSE)[, 2:1, drop = FALSE]
    list(from = cells[, 1], to = cells[, 2], nodes = flows[cells], kind = flow_kinds(links)[cells])
  })
  column <- function(name) unlist(lapply(steps, `[[`, name))
  step <- rep.int(seq_along(steps), lengths(lapply(steps, `[[`, "from")))
  structure(
    data.frame(
      time = axis$labels[times[step + 1]], before = axis$labels[times[step]],
      from = seq_len(count)[column("from")], to = seq_len(count)[column("to")],
      nodes = column("nodes"), kind = column("kind")
    ),
    times = stats::setNames(axis$places[times], axis$labels[times]),
    class = table_class("duase_transitions")
  )
}

# Groups `before` x groups `after`, with a last row and column for nodes that are inactive.
count_flows <- function(members, before, after, count) {
  earlier <- rows_in(members, before)
  later <- rows_in(members, after)
  nodes <- union(members$node[earlier], members$node[later])
  group_in <- function(rows) {
    c(members$group[rows], count + 1L)[match(nodes, members$node[rows], length(rows) + 1L)]
  }
  cells <- group_in(earlier) + (count + 1L) * (group_in(later) - 1L)
  matrix(tabulate(cells, (count + 1L)^2), count + 1L)
}

# The share of a group that must come from another, or go to it. It is halfway between a bare
# majority, which a large move gives too, and all, which one wrong label would spoil.
most_members <- 3 / 4

# For the groups of count_flows(), whether each later one `comes_from` each earlier one, and whether
# the earlier one `goes_to` it.
group_links <- function(flows) {
  inactive <- nrow(flows)
  stays <- flows[-inactive, -inactive, drop = FALSE]
  diag(stays) <- diag(stays) + pmin(flows[inactive, -inactive], flows[-inactive, inactive])
  list(
    comes_from = stays > 0 & stays >= most_members * colSums(stays)[col(stays)],
    goes_to = stays > 0 & stays >= most_members * rowSums(stays)[row(stays)]
  )
}

is_split <- function(links) {
  links$comes_from & rowSums(links$comes_from)[row(links$comes_from)] > 1
}

is_merge <- function(links) {
  links$goes_to & colSums(links$goes_to)[col(links$goes_to)] > 1
}

# Unlinks each group that splits off in one step and joins another in the next, if both of those
# steps are `single`.
without_passages <- function(links, single) {
  for (step in which(single[-1] & utils::head(single, -1))) {
    splits <- is_split(links[[step]])
    merges <- is_merge(links[[step + 1]])
    # One that meets its siblings again, or is most of the later group, has not gone anywhere.
    is_passing <- colSums(splits) > 0 & rowSums(merges & !links[[step + 1]]$comes_from) > 0 &
      rowSums(crossprod(splits) * tcrossprod(merges)) == 1
    links[[step]]$comes_from[, is_passing] <- FALSE
    links[[step + 1]]$goes_to[is_passing, ] <- FALSE
  }
  links
}

# The kind of each flow of count_flows().
flow_kinds <- function(links) {
  is_both <- links$comes_from & links$goes_to
  kinds <- ifelse(row(is_both) == col(is_both) | is_both, "continues", "moves")
  kinds[is_merge(links)] <- "merges"
  kinds[is_split(links)] <- "splits"
  cbind(rbind(kinds, "enters"), "leaves")
}
