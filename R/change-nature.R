# What a change is of: "pattern", "volume" or "turnover".

# A view that is asked about one given change is wrong this seldom.
nature_level <- 1e-4
# Turnover is counted over this many periods on either side, so that steady churn is not.
turnover_periods <- 6

# `found` is from search_changes(). `network` has the periods searched, with untamed weights.
change_natures <- function(found, movement, network, d) {
  sees <- function(views) {
    vapply(found$verdicts, function(verdict) {
      own <- verdict$log_p[names(verdict$log_p) %in% views]
      any(own <= max(log(nature_level), verdict$overall))
    }, NA)
  }
  pattern <- sees(setdiff(names(movement$views), "volume"))
  doubtful <- which(pattern & sees("volume"))
  if (length(doubtful) > 0 && is_weighted(network)) {
    pattern[doubtful] <- in_untamed_pattern(found, doubtful, movement, network, d)
  }
  turnover <- vapply(seq_along(pattern), function(index) {
    pattern[index] && is_turnover(network, found, index)
  }, NA)
  c("volume", "pattern", "turnover")[1 + pattern + turnover]
}

# Tamed weights grow more slowly at hubs, so more volume alone bends their pattern. That of the
# sums of the events stays as it is.
in_untamed_pattern <- function(found, doubtful, movement, network, d) {
  network <- change_parts(network, undo_logarithm)
  network <- change_parts(network, divide_weights, max(abs(weight_range(network))))
  changes <- found[names(no_changes)]
  views <- period_views(network, d)
  untamed <- learn_movement(views, movement$axis, FALSE, changes = changes)
  untamed[c("known", "seasons")] <- movement[c("known", "seasons")]
  search <- new_search(untamed, if ("kink" %in% changes$kind) "slope" else "level", 1, NULL)
  sees_pattern <- function(changes, index) {
    log_p <- judge_change(search, changes, index)$log_p
    min(log_p[names(log_p) != "volume"], 0) <= log(nature_level)
  }
  vapply(doubtful, function(index) {
    # Of a shift that starts late in its period, most is the step into the next.
    later <- changes$at[index] + 1L
    has_room <- changes$kind[index] == "shift" && !later %in% c(changes$at, search$count + 1)
    sees_pattern(changes, index) ||
      (has_room && sees_pattern(Map(c, changes, list(later, "shift")), length(changes$at) + 1))
  }, NA)
}

divide_weights <- function(part, unit) {
  part$edges$weight <- cell_weights(part) / unit
  part
}

# Whether most of the change in the nodes' numbers of edges is that of nodes seen on one side alone.
# Both are sums of squares, less their means if each edge fell on either side by chance.
is_turnover <- function(network, found, index) {
  at <- found$at[index]
  ordinary <- setdiff(seq_along(network$times), found$at[found$kind == "event"])
  stage <- findInterval(c(at - 1, at, ordinary), sort(found$at[found$kind != "event"]))
  before <- utils::tail(ordinary[ordinary < at & stage[-(1:2)] == stage[1]], turnover_periods)
  after <- utils::head(ordinary[ordinary >= at & stage[-(1:2)] == stage[2]], turnover_periods)
  sides <- if (found$kind[index] == "event") list(c(before, after), at) else list(before, after)
  if (any(lengths(sides) == 0)) {
    return(FALSE)
  }
  network <- transform_weights(network, "binary")
  counts <- lapply(sides, function(times) {
    totals <- sum_core(keep_slices(network, times = times), "cpp_node_totals")
    if (network$bipartite) c(totals$from, totals$to) else totals$from + network$directed * totals$to
  })
  # Those who are known to come or go were no part of the series.
  part <- keep_slices(network, times = sort(unlist(sides)))
  if (!is.null(part[["presence"]])) {
    kept <- c(
      always_present(part, "from"),
      if (part$bipartite) length(part$senders) + always_present(part, "to")
    )
    counts <- lapply(counts, `[`, kept)
  }
  edges <- counts[[1]] + counts[[2]]
  stayed <- counts[[1]] > 0 & counts[[2]] > 0
  if (!any(stayed)) {
    return(any(edges > 0))
  }
  chance <- sum(counts[[2]][stayed]) / sum(edges[stayed])
  squares <- (counts[[2]] - chance * edges)^2
  # A node's square if all its edges are later, or earlier, and the chance of that.
  extremes <- outer(edges, c(1 - chance, chance))^2
  chances <- cbind(chance^edges, (1 - chance)^edges)
  one_sided <- sum(squares[!stayed]) - sum(extremes * chances)
  by_chance <- chance * (1 - chance) * edges
  noise <- sqrt(sum(extremes^2 * chances) + sum(by_chance))
  one_sided > max(sum(squares - by_chance) / 2, stats::qnorm(1 - nature_level) * noise)
}
