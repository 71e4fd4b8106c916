# Who exists when. A network has the field `presence` only if some node is absent at some time. It
# holds the runs of the senders, `from`, and of the receivers, `to`, which are the same unless the
# network is bipartite. Runs are a list of integer vectors: the `node` is present from its `first`
# time to its `last`. They are sorted, and those of one node neither overlap nor touch.

# Runs from stretches in any order. Those that end before they start are dropped.
new_runs <- function(node, first, last) {
  sorted <- order(node, first, method = "radix")
  sorted <- sorted[(node > 0 & first <= last)[sorted]]
  # On one line, with room between the nodes, a run ends where nothing before it reaches further.
  origin <- (max(last, 0) + 2) * as.double(node[sorted])
  reach <- cummax(origin + last[sorted])
  opens <- which(origin + first[sorted] > c(-Inf, utils::head(reach, -1)) + 1)
  closes <- c(opens[-1] - 1, length(sorted))[seq_along(opens)]
  list(
    node = as.integer(node[sorted[opens]]), first = as.integer(first[sorted[opens]]),
    last = as.integer(reach[closes] - origin[closes])
  )
}

# Nodes of which nothing is `known` are present throughout.
complete_runs <- function(node, first, last, known, nodes, times) {
  others <- which(tabulate(known, nodes) == 0)
  always <- rep.int(1L, length(others))
  new_runs(c(node, others), c(first, always), c(last, times * always))
}

# The number of nodes present, summed over the times.
count_present <- function(runs) {
  sum(runs$last - runs$first + 1)
}

# For each of the `times`, the sum of the `values` of the nodes that are present, or their number.
sum_over_present <- function(runs, times, values = NULL) {
  if (is.null(values)) {
    return(cumsum(as.double(tabulate(runs$first, times) - tabulate(runs$last + 1L, times))))
  }
  values <- values[runs$node]
  steps <- rowsum(c(values, -values, numeric(times)), c(runs$first, runs$last + 1L, seq_len(times)))
  cumsum(steps[seq_len(times)])
}

# For each of the `nodes`, the sum of the `values` of the times at which it is present.
sum_over_stays <- function(runs, nodes, values) {
  before <- c(0, cumsum(values))
  sums <- rowsum(before[runs$last + 1] - before[runs$first], runs$node)
  replace(numeric(nodes), unique(runs$node), sums)
}

set_presence <- function(network, from, to = from) {
  cells <- as.double(length(network$times)) * sum(lengths(network[c("senders", "receivers")]))
  is_whole <- is.null(from) || count_present(from) + count_present(to) == cells
  network$presence <- if (!is_whole) list(from = from, to = to)
  network
}

# The checked runs of one `side`, or NULL if everyone is always present. Senders are "from",
# "sender" or "left", and receivers "to", "receiver" or "right".
presence_runs <- function(network, side) {
  presence <- network[["presence"]]
  if (is.null(presence)) {
    return(NULL)
  }
  sends <- side %in% c("from", "sender", "left")
  runs <- if (is.list(presence)) presence[[if (sends) "from" else "to"]]
  nodes <- length(if (sends) network$senders else network$receivers)
  run_core(cpp_check_runs, runs, nodes, length(network$times), threads = 1)
  stats::setNames(runs, c("node", "first", "last"))
}

# The runs of the side "from" or "to", even if everyone is always present.
all_runs <- function(network, side) {
  count <- length(dimnames(network)[[side]])
  always <- rep.int(1L, count)
  presence_runs(network, side) %||%
    list(node = seq_len(count), first = always, last = length(network$times) * always)
}

# A `nodes` x `times` logical matrix, for their positions. NULL if everyone is always present.
is_present <- function(network, side, nodes = NULL, times = NULL) {
  runs <- presence_runs(network, side)
  if (is.null(runs)) {
    return(NULL)
  }
  labels <- if (side %in% c("from", "sender", "left")) network$senders else network$receivers
  runs_as_matrix(runs, nodes %||% seq_along(labels), times %||% seq_along(network$times))
}

runs_as_matrix <- function(runs, nodes, times) {
  present <- in_runs(runs, rep.int(nodes, length(times)), rep(times, each = length(nodes)))
  matrix(present, length(nodes), length(times))
}

# The run that holds each `node` at its `time`, or 0 if it is absent then.
find_runs <- function(runs, node, time) {
  span <- max(runs$last, time, 0) + 1
  place <- span * node + time
  run <- findInterval(place, span * runs$node + runs$first)
  run * (place <= c(0, span * runs$node + runs$last)[run + 1])
}

in_runs <- function(runs, node, time) {
  find_runs(runs, node, time) > 0
}

# Whether both ends of each cell are present.
is_observed <- function(network, from, to, time) {
  if (is.null(network[["presence"]])) {
    return(TRUE)
  }
  in_runs(presence_runs(network, "from"), from, time) &
    in_runs(presence_runs(network, "to"), to, time)
}

# The runs among the increasing times `kept`.
keep_run_times <- function(runs, kept) {
  if (!is.null(runs)) {
    new_runs(runs$node, findInterval(runs$first - 1, kept) + 1, findInterval(runs$last, kept))
  }
}

# The runs that a coded `end` of network_events() carries, among its new labels and those of
# `time`. What is merged is present wherever any of its parts was.
recode_runs <- function(end, time) {
  runs <- end$present
  if (!is.null(runs)) {
    complete_runs(
      end$positions[runs$node], time$positions[runs$first], time$positions[runs$last],
      end$positions, length(end$labels), length(time$labels)
    )
  }
}

# The positions of the nodes of one side that are present at every time.
always_present <- function(network, side) {
  runs <- presence_runs(network, side)
  runs$node[runs$first == 1 & runs$last == length(network$times)]
}

# `what` starts the sentence.
refuse_presence <- function(network, what) {
  if (!is.null(network[["presence"]])) {
    abort(
      what, " cannot allow for absent nodes. Use subset() to keep a part with no absence, ",
      "or as_multiplex(network, present = \"all\") to take an absent node for one without edges."
    )
  }
}
