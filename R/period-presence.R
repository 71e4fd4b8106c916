# The tallies of a network in which nodes come and go, as if all had been there throughout. They are
# chain-linked, as a price index is: each step is that of the cells observed at both of its ends.

# A link carries the noise of the cells that enter or leave into all later periods. Where they are
# many, that is a jump of known variance, which the model is told of; the rest add up to drift.
most_jumps <- 20
# A node's own series takes on all of a period's noise, and the others their share of it. A jump's
# variance is this many times that share, up to twice the whole: a node that is absent half of the
# time shows half of its noise.
jump_allowance <- 8

# As tally_periods(), with the `jumps`: a periods x jumps matrix of steps, in standard deviations.
tally_present <- function(network, lens) {
  if (network$calendar$summed) network <- whole_periods_only(network)
  tallies <- tally_periods(network, lens)
  entering <- tally_periods(keep_edges(network, is_at_turn(network, "first")), lens)
  leaving <- tally_periods(keep_edges(network, is_at_turn(network, "last")), lens)
  count <- length(network$times)
  later <- function(name) (tallies[[name]] - entering[[name]])[-1, , drop = FALSE]
  earlier <- function(name) (tallies[[name]] - leaving[[name]])[-count, , drop = FALSE]
  is_linked <- c(pmin(later("observed"), earlier("observed")) > 0)
  growth <- ifelse(is_linked, later("observed") / earlier("observed"), 1)
  volume <- exp(scale(cumsum(log(c(1, growth))), scale = FALSE))[, 1]
  for (name in setdiff(names(tallies), c("observed", "squares"))) {
    steps <- (later(name) / volume[-1] - earlier(name) / volume[-count]) * is_linked
    chain <- array(as.double(apply(rbind(0 * steps[1, ], steps), 2, cumsum)), dim(tallies[[name]]))
    level <- colMeans(tallies[[name]] / volume - chain)
    tallies[[name]] <- (chain + rep(level, each = count)) * volume
  }
  # What enters at t has that period's noise until t + 1, and what leaves after t has it from t.
  share <- function(part) (part$squares / tallies$squares)[-c(1, count)]
  turned <- c(0, 0, share(entering)) + c(0, share(leaving), 0)
  waves <- which(rank(-turned, ties.method = "first") <= most_jumps & turned > 1 / count)
  sizes <- sqrt(pmin(jump_allowance * turned[waves], 2))
  c(tallies, list(jumps = scale_columns(1 * outer(seq_len(count), waves, ">="), sizes)))
}

# A node may have come or gone in the middle of a period whose events were added up. So the ends of
# its stays are left out, unless that would empty a period.
whole_periods_only <- function(network) {
  count <- length(network$times)
  inner <- network
  inner$presence <- lapply(network$presence, function(runs) {
    new_runs(runs$node, runs$first + (runs$first > 1), runs$last - (runs$last < count))
  })
  edges <- stored_edges(network)
  inner <- keep_edges(inner, is_observed(inner, edges$from, edges$to, edges$time))
  if (any(gap_times(inner))) network else inner
}

# For each edge, whether its time is the "first" or the "last" of a stay of either end.
is_at_turn <- function(network, turn) {
  edges <- stored_edges(network)
  is_turn <- function(side) {
    runs <- presence_runs(network, side)
    runs[[turn]][find_runs(runs, edges[[side]], edges$time)] == edges$time
  }
  is_turn("from") | is_turn("to")
}

# As edge_columns(), with an undirected edge in both directions.
stored_edges <- function(network) {
  run_core(cpp_edge_table, network, TRUE, task = "Listing edges")
}

keep_edges <- function(network, kept) {
  edges <- network$edges
  network$edges <- list(
    offsets = c(0, cumsum(kept))[edges$offsets + 1], from = edges$from[kept], to = edges$to[kept],
    weight = edges$weight[kept]
  )
  network
}
