# How movers() and node_changes() are judged on the simulated designs of scoreboard-designs.R.
# Shared with the tests.

named_nodes <- function(result) {
  result$node[which(result$p_adjusted <= 0.05)]
}

# Whether any node is named: halfway against the period before, the second half against the first,
# and at any time.
names_anyone <- function(fit) {
  times <- fit$network$times
  early <- seq_len(length(times) %/% 2)
  results <- suppressMessages(list(
    period = duase::movers(fit, times[-early][1]),
    halves = duase::movers(fit, times[-early], times[early]),
    node_changes = duase::node_changes(fit)
  ))
  lengths(lapply(results, named_nodes)) > 0
}

# The nodes that change in the design of that `name`.
planted_movers <- function(name) {
  if (name == "S3") {
    return(c(1:5, 51:55))
  }
  if (grepl("B|Q2|Q3", name)) 1:10 else 1:9
}

# The share of the `planted` nodes that are `found`, and of those named that are `false`.
discoveries <- function(result, planted) {
  named <- named_nodes(result)
  c(found = mean(planted %in% named), false = sum(!named %in% planted) / max(length(named), 1))
}

# The discoveries of movers() at the true `time` and of node_changes(), and the share of the planted
# nodes that the latter has `dated` within one period.
judge_movers <- function(fit, time, planted) {
  changes <- duase::node_changes(fit)
  c(
    movers = discoveries(duase::movers(fit, data.frame(time)), planted),
    node_changes = discoveries(changes, planted),
    dated = mean(abs(as.numeric(changes$time[match(planted, changes$node)]) - time) <= 1)
  )
}
