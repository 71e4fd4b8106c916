#' Groups of nodes
#'
#' Finds groups of nodes that have the same partners, and how many groups there are.
#'
#' A fit of raw counts spends dimensions on heavy pairs, hubs and single periods, so the groups are
#' found from the fit's network, and do not depend on its `d`. The slices are added up, weights
#' that are large for the activity of their nodes are put on a log scale, an empty diagonal is
#' filled with each node's mean, and the result is embedded in as many dimensions as
#' [select_dimension()] finds. Degree correction embeds its regularised Laplacian, unless some
#' weights are negative, and keeps only the directions of the positions. These are clustered by
#' k-means from Ward's clusters, with busy nodes counting more.
#'
#' Each number of groups has a *drop*: the scatter that the last group removed, over the most that
#' any further one removes. The sharpest drop is chosen, or a larger number, up to the dimension,
#' whose drop is clear. A clear drop is at least 6, more than comes of cutting up one long cloud.
#' Groups can also cancel in the sum. So if the network has more dimensions with its slices apart
#' than the sum has dimensions or groups, it is clustered that way too, and that answer is taken if
#' it has more groups and its drop is clear or the sharper. A finer answer is not taken if it sorts
#' nodes by when they are present.
#' Many nodes that changed sides together form a group of their own; `over = "time"` shows where
#' they went.
#'
#' The number of groups is an estimate. It is too low when groups are too small or faint to stand
#' out from the noise. Where nodes vary by degrees and form no groups, no drop is clear, and the
#' result says so. Give `groups` if you know it. Centres are fitted to at most 2,000 evenly spread
#' nodes, so a group with under about 0.5% of them can be missed. No random numbers are used.
#'
#' @section Groups over time or layers:
#' A group is its members. Its centre is found anew in each slice, so it keeps its label as it
#' drifts or grows. A node changes label where its edges, in that slice and those around it,
#' outweigh a 2% chance of having moved. Groups that coincide in a slice share the larger
#' one's label there, and take their own again when they part. A slice with enough edges that
#' falls into other groups altogether is clustered afresh, and labelled by shared members.
#' Groups that are apart for only a small part of the series, and then faintly, can be taken for one
#' throughout: give `groups`, or look at that part with [subset()].
#'
#' @param fit A fit, as [duase()] returns.
#' @param groups The number of groups, or a vector of numbers to choose from. `NULL` tries up to ten
#'   more than the dimension and at least 20, but at most 100 or half the number of nodes.
#' @param over `"all"` for one partition, `"time"` for groups of receivers at each time, or
#'   `"layer"` for groups of senders in each layer.
#' @param degree_correct A flag: whether to ignore how active each node is.
#' @param side For `over = "all"`, whose positions to use: `"both"`, `"sender"` or `"receiver"`.
#'   `NULL` is `"both"`, or `"sender"` for a bipartite network.
#' @inheritParams sample_dmprdpg
#' @return A list of class `duase_clusters`:
#' * `labels`: group numbers, 1 being the largest. A named vector for `over = "all"`, and otherwise
#'   a nodes x slices matrix. A node with no edges is `NA`, and so in a single partition is one that
#'   is cut off from all the groups.
#' * `probabilities`: membership probabilities, nodes x groups or nodes x groups x slices.
#'   Over slices, only active nodes are stored, and these two arrays are made each time you ask.
#' * `groups`: the number of groups found.
#' * `drops`: the drop of each number that was tried, over all slices together.
#' * `clear`: whether the chosen drop is clear. `NA` for one group, or if `groups` left no choice.
#' * `capped`: whether the network has more dimensions than the most groups that were tried.
#' * `axis`: for times or layers, their `labels` and `places`.
#'
#' [as.data.frame()] gives `node`, the slice, `group` and that group's `probability`. Its flag
#' `empty` says whether to list a node where it is inactive; by default it does, unless that makes
#' over 10 million rows.
#' @seealso [autoplot.duase_clusters()] for the plot, and [transitions()] for splits and merges.
#' @examples
#' set.seed(1)
#' blocks <- array(c(0.5, 0.1, 0.1, 0.5), c(2, 2, 2, 3))
#' fit <- duase(sample_dmpsbm(60, blocks), d = 2)
#' groups <- cluster_nodes(fit, groups = 1:4, over = "time")
#' groups
#' head(groups$labels)
#' plot(groups)
#' @export
cluster_nodes <- function(fit, groups = NULL, over = "all", degree_correct = TRUE, side = NULL,
                          threads = getOption("duase.threads")) {
  local_threads(threads)
  network <- check_network(check_fit(fit)$network)
  if (!is.null(groups)) groups <- check_candidates(groups)
  over <- check_choice(over, c("all", "time", "layer"))
  check_flag(degree_correct)
  side <- clustered_side(side, over, network)
  nodes <- network[[if (side == "receiver") "receivers" else "senders"]]

  tamed <- tame_by_activity(network)
  overall <- overall_groups(network, tamed, side, groups, degree_correct)
  memberships <- if (over == "all") {
    overall_memberships(overall, nodes)
  } else {
    slice_memberships(overall, nodes, tamed, over, groups, degree_correct)
  }
  has_choice <- length(overall$drops) > 1
  structure(
    c(memberships, list(
      drops = overall$drops,
      clear = if (has_choice && overall$drop > 0) overall$drop >= clear_drop else NA,
      capped = has_choice && overall$capped, over = over, side = side,
      degree_correct = degree_correct, node_data = network$node_data
    )),
    class = c("duase_clusters", "duase_result")
  )
}

check_candidates <- function(groups) {
  if (!is.numeric(groups) || length(groups) == 0 || !all(groups %in% seq_len(max_groups))) {
    abort("`groups` must be one or more whole numbers from 1 to ", max_groups, ".")
  }
  sort(unique(as.integer(groups)))
}

clustered_side <- function(side, over, network) {
  if (over != "all") {
    if (!is.null(side)) {
      abort("`side` is for `over = \"all\"`. To cluster senders over time, embed t(network).")
    }
    return(if (over == "time") "receiver" else "sender")
  }
  sides <- c(if (!network$bipartite) "both", "sender", "receiver")
  check_choice(side %||% sides, sides, "side")
}

# One partition for all slices, from their sum unless they show more groups when kept apart.
overall_groups <- function(network, tamed, side, groups, degree_correct) {
  sides <- c(if (side != "receiver") "left", if (side != "sender") "right")
  view <- summed_view(network, degree_correct, min(groups %||% 1))
  summed <- groups_in_view(view, sides, groups, degree_correct)
  if (length(summed$coarser) > 0) {
    coarse <- groups_in_view(view, sides, max(summed$coarser), degree_correct)
    if (splits_by_presence(summed, coarse, network, side)) {
      coarse[c("drops", "capped")] <- summed[c("drops", "capped")]
      summed <- coarse
    }
  }
  # Dimensions of the sum that gave no further group say nothing of what the slices hold.
  known <- min(view$selection$d %||% 0, if (is.null(groups)) nrow(summed$centres))
  view <- sliced_view(tamed, degree_correct, known)
  sliced <- groups_in_view(view, sides, groups, degree_correct)
  is_better <- is.null(summed$drop) ||
    (adds_groups(sliced, summed) && !splits_by_presence(sliced, summed, network, side))
  found <- if (is_better) sliced %||% summed else summed
  if (is.null(found$drop)) {
    abort("`groups` must be at most ", found$distinct, ", the number of distinct positions.")
  }
  found
}

adds_groups <- function(sliced, summed) {
  if (is.null(sliced$drop)) {
    return(FALSE)
  }
  more <- nrow(sliced$centres) - nrow(summed$centres)
  is_sharper <- summed$drop > 0 && sliced$drop > summed$drop
  (more > 0 && sliced$drop >= clear_drop) || (more >= 0 && is_sharper)
}

# Whether `fine` cuts a `coarse` group into nodes that are there at a time and nodes that are not.
splits_by_presence <- function(fine, coarse, network, side) {
  labels <- lapply(list(fine, coarse), function(found) {
    replace(rep(NA, length(found$active)), found$active, max.col(found$probabilities, "first"))
  })
  count <- nrow(fine$centres)
  parents <- max.col(table(factor(labels[[1]], seq_len(count)), labels[[2]]), "first")
  sizes <- pmax(tabulate(labels[[1]], count), 1)
  layers <- length(network$layers)
  ends <- network$edges[c(if (side != "receiver") "from", if (side != "sender") "to")]
  any(vapply(seq_along(network$times), function(time) {
    at <- rows_in(network$edges, layers * (time - 1) + seq_len(layers))
    present <- unique(unlist(lapply(ends, `[`, at)))
    shares <- tabulate(labels[[1]][present], count) / sizes
    any(parents[shares > 0.5] %in% parents[shares < 0.05])
  }, NA))
}

# best_partition() of the nodes that are `active`, with their `probabilities`, the `view`, and
# whether it was `capped`. If there is none, only how many positions are `distinct`.
groups_in_view <- function(view, sides, groups, degree_correct) {
  if (is.null(view)) {
    return(NULL)
  }
  points <- node_profiles(view, sides)
  lengths <- row_lengths(points)
  active <- lengths > origin_level * max(lengths)
  lengths <- lengths[active]
  points <- points[active, , drop = FALSE] / if (degree_correct) lengths else max(lengths)
  weights <- if (degree_correct) relative_weights(lengths) else rep(1, length(lengths))
  rank <- view$selection$d
  candidates <- candidate_counts(groups, view)
  rows <- training_rows(nrow(points))
  partition <- best_partition(points[rows, , drop = FALSE], weights[rows], candidates, rank)
  if (is.null(partition)) {
    return(list(distinct = count_distinct(points[rows, , drop = FALSE])))
  }
  c(partition, list(
    active = active, probabilities = group_probabilities(points, weights, partition, rows),
    view = view, capped = rank + view$selection$capped > max(candidates)
  ))
}

candidate_counts <- function(groups, view) {
  rank <- view$selection$d
  candidates <- groups %||% seq_len(min(max(20, rank + 10), max_groups))
  # In one dimension, all that is left of a direction is how much a node sends and receives.
  if (view$settings$laplacian && rank == 1 && 1 %in% candidates) 1L else candidates
}

# The groups that are some node's first choice, largest first.
largest_first <- function(sizes) {
  utils::head(order(-sizes), sum(sizes > 0))
}

keep_groups <- function(probabilities, kept) {
  probabilities <- probabilities[, kept, drop = FALSE]
  probabilities / rowSums(probabilities)
}

overall_memberships <- function(overall, nodes) {
  kept <- largest_first(tabulate(max.col(overall$probabilities, "first")))
  probabilities <- matrix(NA_real_, length(nodes), length(kept))
  probabilities[overall$active, ] <- keep_groups(overall$probabilities, kept)
  dimnames(probabilities) <- list(nodes, default_labels(length(kept)))
  labels <- stats::setNames(max.col(probabilities, "first"), nodes)
  list(labels = labels, probabilities = probabilities, groups = length(kept))
}

slice_memberships <- function(overall, nodes, network, over, groups, degree_correct) {
  axis <- axis_of(network, over)
  size <- c(length(nodes), ncol(overall$probabilities))
  rows <- min(length(network$edges$from), prod(size[1], length(axis$labels)))
  check_memory(32 * rows * size[2], paste0("Following groups by ", over))
  beliefs <- matrix(1 / size[2], size[1], size[2])
  # A node's usual group need not be its first.
  beliefs[overall$active, ] <- (overall$probabilities + 1 / size[2]) / 2
  occupied <- which(apply(cells_per_slice(network), if (over == "time") 2 else 1, sum) > 0)
  slices <- read_slices(network, overall$view, over, degree_correct)
  steps <- follow_groups(slices, beliefs, max(groups %||% max_groups))
  joined <- join_coinciding(steps)
  if (sum(group_sizes(joined) > 0) >= min(groups %||% 1)) steps <- joined

  kept <- largest_first(group_sizes(steps))
  active <- lapply(steps, `[[`, "nodes")
  values <- do.call(rbind, lapply(steps, function(step) keep_groups(step$beliefs, kept)))
  members <- list(
    offsets = cumsum(c(0, replace(numeric(length(axis$labels)), occupied, lengths(active)))),
    node = unlist(active), group = max.col(values, "first"), values = values, nodes = nodes,
    slices = axis$labels
  )
  list(members = members, axis = axis, groups = length(kept))
}
