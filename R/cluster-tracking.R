# Follows groups through times or layers. A group is its members: its centre is found anew in each
# slice, so it keeps its label as it drifts or grows.

# The chance, before a slice is seen, that a node has changed group since the last.
switch_chance <- 0.02

# Below this many edges a node, points gather by their few partners, and not by their own groups.
fewest_edges_to_regroup <- 5

# A normal law overstates what a few edges say. Where a node is five times as likely to meet its own
# group, it gives one edge 1.5 to 2 times its true log odds, among 2 to 12 groups.
normal_excess <- 2

# Among groups that hardly mix, or with overdispersed counts, it overstates far more. So it takes at
# least three edges to outweigh `switch_chance`.
most_log_odds <- -log(switch_chance) / 3

# Centres this many standard errors apart speak for two groups, however much closer than usual. It
# is a little over the 4 at which one slice could never outweigh two switches.
distinct_errors <- 5

# The drop at which a slice is cut in two afresh. Every slice is a new chance of a false one, and
# one long cloud of 120 nodes passes `clear_drop` at two groups in about one slice of a hundred.
halving_drop <- 9

# For each slice of a tamed network that has edges, the active `nodes`, their `points`, the mean
# direction of their partners in the `view`, and `weights`, their effective edges.
read_slices <- function(network, view, over, degree_correct) {
  is_time <- over == "time"
  partners <- weighted_rows(view, if (is_time) "left" else "right")
  lengths <- row_lengths(partners$values)
  partners$values <- partners$values / pmax(lengths, origin_level * max(lengths))
  slices <- run_core(
    cpp_partner_means, network, is_time, partners, degree_correct,
    task = "Following groups"
  )
  Filter(function(slice) length(slice$nodes) > 0, slices)
}

as_indicators <- function(labels, count) {
  diag(count)[labels, , drop = FALSE]
}

# New labels for a slice whose nodes fall into clear groups that their `labels` do not describe, or
# NULL. `centres` are those of the slice before, if there is one.
regroup_slice <- function(slice, labels, centres, used, most) {
  if (stats::median(slice$weights) < fewest_edges_to_regroup) {
    return(NULL)
  }
  rows <- training_rows(length(labels), 300)
  points <- slice$points[rows, , drop = FALSE]
  weights <- slice$weights[rows]
  candidates <- seq_len(min(most, used + 3, max(1, length(rows) / 5)))
  fresh <- best_partition(points, weights, candidates, ncol(points))
  inherited <- cpp_group_spread(points, weights, labels[rows], used)
  least_drop <- if (nrow(fresh$centres) == 2) halving_drop else clear_drop
  if (fresh$drop < least_drop || fresh$scatter >= inherited$scatter / 2) {
    return(NULL)
  }
  nearest <- function(centres) max.col(-squared_distances(slice$points, centres), "first")
  found <- nearest(fresh$centres)
  # Where the members are all mixed up, the label stays with the place.
  claims <- as_indicators(labels, used)
  if (!is.null(centres)) claims <- claims + as_indicators(nearest(centres), used) / 2
  match_groups(crossprod(as_indicators(found, nrow(fresh$centres)), claims), most)[found]
}

# For each row of `overlaps`, the column that it shares most with, or else a new one up to `most`.
match_groups <- function(overlaps, most) {
  used <- ncol(overlaps)
  names <- rep(NA_integer_, nrow(overlaps))
  while (max(overlaps) > 0) {
    best <- arrayInd(which.max(overlaps), dim(overlaps))
    names[best[1]] <- best[2]
    overlaps[best[1], ] <- overlaps[, best[2]] <- 0
  }
  free <- setdiff(c(setdiff(seq_len(most), seq_len(used)), seq_len(used)), names)
  replace(names, is.na(names), free[seq_len(sum(is.na(names)))])
}

# Goes through the slices from the nodes' `beliefs` over all of them. For each slice it returns the
# active `nodes`, their `beliefs` with hindsight, and the groups' `centres` and the squared `errors`
# of those.
follow_groups <- function(slices, beliefs, most) {
  steps <- vector("list", length(slices))
  for (step in seq_along(slices)) {
    slice <- slices[[step]]
    own <- beliefs[slice$nodes, , drop = FALSE]
    centres <- if (step > 1) steps[[step - 1]]$centres
    labels <- regroup_slice(slice, max.col(own, "first"), centres, ncol(beliefs), most)
    if (!is.null(labels)) {
      beliefs <- pad_columns(beliefs, max(labels))
      own <- (as_indicators(labels, ncol(beliefs)) + pad_columns(own, ncol(beliefs)) / 2) / 1.5
    }
    seen <- cpp_update_beliefs(slice, own, switch_chance, normal_excess, most_log_odds)
    beliefs[slice$nodes, ] <- seen$beliefs
    steps[[step]] <- c(slice["nodes"], seen)
  }
  revised <- run_core(
    cpp_hindsight, steps, nrow(beliefs), ncol(beliefs), switch_chance,
    task = "Following groups"
  )
  Map(function(step, beliefs) replace(step, "beliefs", list(beliefs)), steps, revised)
}

pad_columns <- function(values, count) {
  cbind(values, matrix(0, nrow(values), max(0, count - ncol(values))))
}

# Pairs of groups x slices: whether the two are one there. A pair's centres either coincide or lie
# at least as far apart as they do on average, and the likeliest path between those states is taken.
# So a slice with few edges, in which nothing can be told apart, joins nothing.
coinciding_groups <- function(steps, pairs) {
  count <- max(pairs)
  by_step <- function(measure) matrix(vapply(steps, measure, numeric(nrow(pairs))), nrow(pairs))
  precisions <- by_step(function(step) {
    errors <- c(step$errors, rep(Inf, count))
    1 / (errors[pairs[, 1]] + errors[pairs[, 2]])
  })
  squares <- precisions * by_step(function(step) {
    centres <- t(pad_columns(t(step$centres), count))
    squared_distances(centres, centres)[pairs]
  })
  usual <- pmax(rowSums(squares - (precisions > 0)), 0) / pmax(rowSums(precisions), 1e-300)
  # Two that are never apart are held against a quarter of the widest distance.
  usual <- pmax(usual, max(usual) / 16)
  shortfalls <- pmax(sqrt(usual * precisions) - sqrt(squares), 0)
  cheapest_path((squares - pmin(shortfalls, distinct_errors)^2) / 2, -log(switch_chance))
}

# Viterbi's algorithm for each row, between a state that is free (FALSE) and one that has `costs`.
cheapest_path <- function(costs, switch_cost) {
  leads <- costs
  for (step in seq_len(ncol(costs))[-1]) {
    leads[, step] <- costs[, step] + pmin(pmax(leads[, step - 1], -switch_cost), switch_cost)
  }
  states <- leads < 0
  for (step in rev(seq_len(ncol(costs) - 1))) {
    states[, step] <- leads[, step] < ifelse(states[, step + 1], switch_cost, -switch_cost)
  }
  states
}

# Adds up the beliefs of groups that coincide, under the label of the one with most members.
join_coinciding <- function(steps) {
  count <- ncol(steps[[length(steps)]]$beliefs)
  if (count == 1) {
    return(steps)
  }
  pairs <- which(upper.tri(diag(count)), arr.ind = TRUE)
  together <- coinciding_groups(steps, pairs)
  ranking <- order(-group_sizes(steps))
  lapply(seq_along(steps), function(at) {
    step <- steps[[at]]
    is_known <- c(is.finite(step$errors), logical(count))
    is_joined <- diag(count) == 1
    is_joined[pairs] <- is_joined[pairs[, 2:1, drop = FALSE]] <- together[, at]
    into <- seq_len(count)
    for (group in ranking) {
      hosts <- ranking[into[ranking] == ranking & is_joined[ranking, group]]
      into[group] <- hosts[which.max(is_known[hosts])]
    }
    if (anyDuplicated(into)) step$beliefs <- step$beliefs %*% as_indicators(into[into], count)
    step
  })
}

# How many node-slices each group has.
group_sizes <- function(steps) {
  labels <- unlist(lapply(steps, function(step) max.col(step$beliefs, "first")))
  tabulate(labels, ncol(steps[[length(steps)]]$beliefs))
}
