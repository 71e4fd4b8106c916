# How a monitor takes in events. A *period* is a list of its `label`, `start` and `length`, and of
# the labels `from`, `to` and `layer` and the `weight` of its cells, as the network stores them.

# Chance leaves less than this share of a period without events at the end of a busy record.
uncovered_share <- 0.01

is_covered <- function(network) {
  calendar <- network$calendar
  ends <- seq_along(network$times) %in% c(1, length(network$times))
  !network$partial & !(ends & calendar$covered < (1 - uncovered_share) * calendar$length)
}

# As much of a network as as_network_like() needs.
like_network <- function(network) {
  last <- utils::tail(seq_along(network$times), fewest_history_periods)
  like <- keep_slices(network, times = last)
  like <- keep_edges(like, seq_along(like$edges$from) == which.max(cell_weights(like) != 1))
  like$edges$from <- like$edges$to <- 1L
  like$senders <- like$receivers <- "1"
  like["node_data"] <- list(NULL)
  like
}

period_cells <- function(network, time) {
  edges <- stored_edges(keep_slices(network, times = time))
  list(
    label = network$times[time], start = network$calendar$start[time],
    length = network$calendar$length[time], from = network$senders[edges$from],
    to = network$receivers[edges$to], layer = network$layers[edges$layer], weight = edges$weight
  )
}

# Periods whose weights are sums, so that more events can be added. Where one `follows_on`, any time
# since the period before it had no event; otherwise that time was not observed.
split_periods <- function(network, times, follows_on = FALSE) {
  network <- undo_logarithm(network)
  lapply(times, function(time) c(period_cells(network, time), follows_on = follows_on))
}

# The period that was held and the new `periods`, in order, each once.
join_held <- function(watch, periods) {
  held <- watch$held
  for (period in periods) check_unjudged(period, watch)
  if (is.null(held)) {
    return(periods)
  }
  same <- vapply(periods, `[[`, "", "label") == held$label
  if (any(same) && watch$like$transform == "unknown") {
    abort(
      "The period ", quoted(held$label), " came in parts, with weights that ",
      describe_transform(watch$like), ", so they cannot be added. Give each period whole."
    )
  }
  for (period in periods[same]) held[cell_fields] <- Map(c, held[cell_fields], period[cell_fields])
  c(list(held), periods[!same])
}

cell_fields <- c("from", "to", "layer", "weight")

check_same_times <- function(network, watch) {
  kind <- function(calendar) if (anyNA(calendar$start)) NA else calendar$dated
  wanted <- kind(watch$like$calendar)
  if (!is.na(wanted) && !identical(kind(network$calendar), wanted)) {
    abort(
      "`events` has times such as ", quoted(network$times[1]), ", and the monitor has ",
      quoted(watch$last$label), ". Give it a `time` column of the same kind."
    )
  }
}

check_unjudged <- function(period, watch) {
  last <- watch$last
  is_early <- !anyNA(watch$like$calendar$start) &&
    (period$start <= last$start || period$start < (watch$held$start %||% -Inf))
  if (is_early || period$label %in% watch$judged) {
    abort(
      "`events` has events for ", quoted(period$label), ", which is already judged. Nothing was ",
      "taken in. The monitor takes events ",
      if (is.null(watch$held)) "after " else "from ", quoted((watch$held %||% last)$label), "."
    )
  }
}

# The network of some `periods`, on the given `labels` or on those that they use. Labels that are
# not among the given ones count as the last.
periods_network <- function(periods, like, labels = NULL) {
  cells <- lapply(stats::setNames(nm = cell_fields), function(field) {
    unlist(lapply(periods, `[[`, field), use.names = FALSE)
  })
  used <- function(...) sort(distinct_in(list(...)), method = "radix")
  if (is.null(labels)) {
    labels <- lapply(cells[c("from", "to", "layer")], used)
    if (!like$bipartite) labels$from <- labels$to <- used(labels$from, labels$to)
  }
  events <- Map(cells[names(labels)], labels, f = function(own, known) {
    coded(data.table::chmatch(own, known, length(known)), known)
  })
  counts <- vapply(periods, function(period) length(period$from), 1L)
  events$time <- coded(rep.int(seq_along(periods), counts), as.character(seq_along(periods)))
  events$weight <- cells$weight
  collect_network(events, directed = like$directed, bipartite = like$bipartite)
}

# A whole period, with each cell once and the history's transform.
close_period <- function(period, like) {
  if (length(period$from) > 0) {
    network <- periods_network(list(period), like)
    if (like$transform != "unknown") network <- transform_weights(network, like$transform)
    period[cell_fields] <- period_cells(network, 1)[cell_fields]
  }
  period
}

# How many usual periods lie between the window's last and a later `start`.
periods_until <- function(watch, start) {
  starts <- c(vapply(watch$window, `[[`, 0, "start"), start)
  if (anyNA(starts) || is.unsorted(starts, strictly = TRUE)) {
    return(1)
  }
  diff(utils::tail(even_spacing(starts, watch$like$calendar)$place, 2))
}

take_period <- function(watch, period) {
  last <- watch$last
  calendar <- watch$like$calendar
  end <- last$start + last$length
  if (period$follows_on && last$length > 0 && period$start > end + last$length / 2) {
    silence <- list(label = format_times(end, calendar), start = end)
    watch <- judge_silence(watch, silence)
  }
  period <- close_period(period, watch$like)
  judge <- if (length(period$from) == 0) judge_silence else judge_period
  watch <- judge(watch, period)
  watch$last <- period[c("label", "start", "length")]
  watch$judged <- c(watch$judged, period$label)
  watch
}
