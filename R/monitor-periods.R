# How a monitor takes in events. They come as a *stretch*: some `times` of a `network` whose weights
# are sums, so that more events can be added. If it `follows_on`, any time that it skips had no
# event; otherwise that time was not observed.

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

new_stretch <- function(network, times, follows_on) {
  list(network = undo_logarithm(network), times = times, follows_on = follows_on)
}

period_head <- function(network, time) {
  calendar <- network$calendar
  list(label = network$times[time], start = calendar$start[time], length = calendar$length[time])
}

# The last period of a stretch, as a stretch.
hold_period <- function(stretch) {
  network <- keep_slices(stretch$network, times = utils::tail(stretch$times, 1))
  network["node_data"] <- list(NULL)
  new_stretch(network, 1L, stretch$follows_on)
}

# The period that was held and the new `stretch`: a list of stretches that have each period once.
join_held <- function(watch, stretch) {
  held <- watch$held
  if (!is.null(stretch)) check_unjudged(period_head(stretch$network, stretch$times), watch)
  same <- stretch$network$times[stretch$times] %in% held$network$times
  if (any(same)) {
    if (watch$like$transform == "unknown") {
      abort(
        "The period ", quoted(held$network$times), " came in parts, with weights that ",
        describe_transform(watch$like), ", so they cannot be added. Give each period whole."
      )
    }
    labels <- stats::setNames(lapply(dimnames(held$network)[1:3], list), names(no_labels))
    old <- code_cells(held$network, labels)
    both <- code_cells(keep_slices(stretch$network, times = stretch$times[same]), old$labels)
    both$cells <- Map(c, old$cells, both$cells)
    held$network <- cells_network(both, held$network, named = TRUE)
    stretch$times <- stretch$times[!same]
  }
  Filter(function(own) length(own$times) > 0, list(held, stretch))
}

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

check_unjudged <- function(periods, watch) {
  last <- watch$last
  held <- watch$held$network
  is_early <- !anyNA(watch$like$calendar$start) &
    (periods$start <= last$start | periods$start < (held$calendar$start %||% -Inf))
  judged <- periods$label[is_early | periods$label %in% watch$judged]
  if (length(judged) > 0) {
    abort(
      "`events` has events for ", quoted(judged[1]), ", which is already judged. Nothing was ",
      "taken in. The monitor takes events ", if (is.null(held)) "after " else "from ",
      quoted(held$times %||% last$label), "."
    )
  }
}

# Judges the periods of a stretch, as many at once as have no silence between them.
take_periods <- function(watch, stretch) {
  network <- stretch$network
  times <- stretch$times
  is_empty <- colSums(cells_per_slice(network)) == 0
  while (length(times) > 0) {
    periods <- period_head(network, times)
    before <- Map(function(last, own) c(last, utils::head(own, -1)), watch$last, periods)
    ends <- before$start + before$length
    skips <- stretch$follows_on & before$length > 0 & periods$start > ends + before$length / 2
    if (skips[1]) {
      label <- format_times(ends[1], watch$like$calendar)
      watch <- judge_silence(watch, list(label = label, start = ends[1]))
    }
    judged <- length(watch$judged)
    if (is_empty[times[1]]) {
      period <- period_head(network, times[1])
      watch <- mark_judged(judge_silence(watch, period), period)
    } else {
      count <- min(which((skips | is_empty[times])[-1]), length(times), watch$lens$life)
      watch <- judge_periods(watch, keep_slices(network, times = times[seq_len(count)]))
    }
    times <- times[-seq_len(length(watch$judged) - judged)]
  }
  watch
}

mark_judged <- function(watch, periods) {
  watch$last <- lapply(periods, utils::tail, 1)
  watch$judged <- c(watch$judged, periods$label)
  watch
}
