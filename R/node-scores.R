# Judges each node's series (R/node-series.R) under the model of ordinary movement.

# The false discovery rate at which a node is said to have moved.
mover_level <- 0.05
# A series with less freedom than this cannot show its own scale.
least_node_freedom <- 3
# So a node needs this many periods, with one for its mean and one for its change.
fewest_node_periods <- least_node_freedom + 2
# A move echoes in the mover's partners, with its strength times the share of their ties that it
# holds, at most. So up to a third of a node's ties may be to movers, and it is not taken for one.
echo_strength <- 1 / 3
# Each round costs as much as the first, and the echoes that two leave are faint.
most_echo_rounds <- 2

# For each side, the verdicts on the nodes that can be judged, with the columns of `no_verdicts`.
# `judge(series, side)` gives them from one side's `series`.
# A tie has two ends, so when a node moves its partners seem to as well. The strongest movers are
# therefore set aside, and the rest judged again on their ties with each other.
judge_nodes <- function(study, judge, series) {
  verdicts <- Map(judge, series, names(series))
  aside <- lapply(verdicts, function(own) integer())
  for (round in seq_len(most_echo_rounds)) {
    moved <- Map(verdicts, aside, f = function(own, known) {
      own[stats::p.adjust(own$p_value, "BH") <= mover_level & !own$node %in% known, ]
    })
    strongest <- max(unlist(lapply(moved, `[[`, "strength")), 0)
    if (strongest == 0) break
    aside <- Map(aside, moved, f = function(known, own) {
      c(known, own$node[own$strength >= echo_strength * strongest])
    })
    dropped <- list(from = aside$sender %||% aside$receiver, to = aside$receiver)
    study$network <- without_edges_of(study$network, dropped)
    if (is.null(study$network)) break
    again <- Map(study$sides, aside, f = function(side, known) {
      side$nodes <- setdiff(side$nodes, known)
      judge(node_series(study$network, side, study$layers), side$name)
    })
    verdicts <- Map(verdicts, again, aside, f = function(old, new, known) {
      # A node whose ties are all with those movers shows nothing of its own.
      old$p_value[!old$node %in% known] <- Inf
      rbind(new, old[!old$node %in% new$node, ])
    })
  }
  verdicts
}

study_series <- function(study) {
  lapply(study$sides, node_series, network = study$network, layers = study$layers)
}

# For the nodes of both sides, by position: how far the steps of their two activities agree.
reciprocities <- function(series, count) {
  # The activities are the first series.
  nodes <- lapply(series, function(own) own$node[own$is_activity])
  both <- intersect(nodes[[1]], nodes[[2]])
  cosines <- cpp_step_cosines(
    series[[1]]$values, match(both, nodes[[1]]), series[[2]]$values, match(both, nodes[[2]])
  )
  replace(rep(1, count), both, pmin(abs(cosines), 1, na.rm = TRUE))
}

# One row for each node, strongest first, from the side on which it stands out most. `node` becomes
# its label. `series` are those of the study.
join_sides <- function(verdicts, series, network, sides) {
  labels <- side_nodes(network, sides[1])
  table <- do.call(rbind, unname(verdicts[sides]))
  table <- table[order(table$p_value), ]
  other <- table[duplicated(table$node), ]
  table <- table[!duplicated(table$node), ]
  if (nrow(other) > 0) {
    rows <- match(other$node, table$node)
    alike <- reciprocities(series, length(labels))[other$node]
    joint <- joint_p_values(table[rows, ], other, alike)
    table$p_value[rows] <- 3 * pmin(table$p_value[rows], joint)
  }
  table <- table[order(table$p_value, -table$strength), ]
  table$p_value <- pmin(table$p_value, 1)
  table$node <- labels[table$node]
  table
}

# A node that changes on both sides at once is a third try, by Fisher's rule. Sides that are wholly
# `alike` count as one. Their periods may be one apart, which triples the pairs of periods.
joint_p_values <- function(one, other, alike) {
  log_p <- function(own) log(pmin(own$p_value / own$tries, 1))
  joint <- stats::pchisq(-2 * (log_p(one) + log_p(other)) / (1 + alike), 4, lower.tail = FALSE)
  ifelse(abs(one$at - other$at) <= 1, (3 * one$tries - 2) * joint, Inf)
}

# The sides whose series count. Those of a bipartite network are different nodes.
judged_sides <- function(network, side) {
  if (!network$directed) {
    return("receiver")
  }
  side %||% c("receiver", if (!network$bipartite) "sender")
}

# `node` is a position. Its `p_value` is already multiplied by the periods that were its `tries`,
# and may pass 1. If there was more than one, the best is `at`.
no_verdicts <- data.frame(node = 0L, p_value = 0, strength = 0, tries = 0, at = 0L)[0, ]

# Calls `judge(part, movement, design, periods)` on the series of the nodes that are present in the
# same `periods`, and binds the data frames that it returns; NULL if there are none. A part also
# numbers the `owner` of each series. The motions that it has `learnt` are more likely in the next.
by_presence <- function(series, side, study, design, judge) {
  runs <- presence_runs(study$network, side)
  stays <- if (!is.null(runs)) split(paste(runs$first, runs$last), runs$node)
  pattern <- if (is.null(runs)) "" else vapply(stays, toString, "")[as.character(series$node)]
  groups <- split(seq_along(series$node), rep_len(pattern, length(series$node)))
  learnt <- list2env(list(followers = matrix(0, nrow(study$movement$motions), 2)))
  parts <- lapply(unname(groups[order(-lengths(groups))]), function(columns) {
    periods <- seq_along(series$variances)
    part <- series
    if (!is.null(runs)) {
      periods <- which(runs_as_matrix(runs, series$node[columns[1]], periods))
      part <- keep_node_series(series, columns, periods)
      part$variances <- part$variances[periods]
    }
    movement <- study$movement
    movement$axis$places <- movement$axis$places[periods]
    movement$trends <- movement$trends[periods, , drop = FALSE]
    design <- design[periods, , drop = FALSE]
    if (length(periods) - qr(design)$rank > least_node_freedom) {
      part$owner <- match(part$node, unique(part$node))
      judge(c(part, learnt = learnt), movement, design, periods)
    }
  })
  do.call(rbind, parts)
}

# Of the periods from `starts[1]` to `starts[2]`, the one `at` which each node is likeliest to have
# a change with the `signature`; and there, twice the log likelihood `ratios` of its series.
likeliest_changes <- function(part, movement, design, signature, starts) {
  # A node's series are judged one by one, so nothing is pooled or damped.
  scan <- function(view, periods, model, ...) {
    cpp_likeliest_changes(view, periods, replace(model, c("touched", "knee"), list(1, Inf)), ...)
  }
  known <- part$learnt$followers
  found <- run_motions(scan, part, movement, design, part$owner, known, signature, starts)
  part$learnt$followers <- found$followers
  found
}

# As `NodeContrasts` in src/series/node_moves.h, beside the effects of a `design`.
node_contrasts <- function(contrasts, which, design) {
  list(contrasts = as.matrix(contrasts), which = which, basis = orthonormal_basis(design))
}

# Each node's `p_value` and `strength`, from its series' likelihood `ratios` for one change, which
# the node_contrasts() in `changes` measure.
node_verdicts <- function(series, ratios, changes) {
  moves <- run_core(cpp_series_moves, series, series$owner, changes, task = "Following nodes")
  # A few edges are far from normal, so a move must also stand out from the edges that make it.
  # Steady weights vary less than that says.
  usual <- colMeans(series$sampling)
  steadiness <- pmin(1, moves$noises / usual)
  noise <- steadiness * (moves$variances + .Machine$double.xmin)
  squares <- pmin(with_lumps(ratios, series$lumps), moves$sizes^2 / noise)
  p_value <- stats::pchisq(squares, 1, lower.tail = FALSE)
  largest <- function(values) {
    rows <- order(series$owner, -values)
    values[rows[!duplicated(series$owner[rows])]]
  }
  data.frame(
    node = unique(series$node), p_value = pmin(1, -tabulate(series$owner) * largest(-p_value)),
    strength = largest(moves$sizes^2 / usual), tries = 1, at = 0L
  )
}

# Where edges last, a series moves by a few of them at a time, and its steps have the tail of a
# difference of Poisson counts. This is the squared z that is as rare, by Chernoff's exponent, as
# `squares` is among steps whose excess kurtosis is `lumps`.
with_lumps <- function(squares, lumps) {
  u <- pmax(sqrt(pmax(squares, 0) * lumps), rounding_share)
  2 * squares * (asinh(u) / u - 1 / (1 + sqrt(1 + u^2)))
}

# The verdicts on one comparison: `effect` is its trace over the study's periods, and `design` has
# the other effects.
judge_effect <- function(study, effect, design, series) {
  judge_nodes(study, series = series, function(series, side) {
    by_presence(series, side, study, design, function(part, movement, design, periods) {
      effect <- effect[periods]
      contrast <- qr.resid(qr(design), effect)
      if (sum(contrast^2) <= rounding_share * sum(effect^2)) {
        return(NULL)
      }
      # At the first period, this signature is the effect itself.
      signature <- list(start = effect, carry = 0 * effect, push = effect)
      found <- likeliest_changes(part, movement, design, signature, c(1, 1))
      changes <- node_contrasts(contrast / sum(contrast^2), found$at, design)
      node_verdicts(part, found$ratios, changes)
    }) %||% no_verdicts
  })
}
