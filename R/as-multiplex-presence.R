# The `present` argument of as_multiplex(). NULL leaves the network as it is, or gives it back what
# as.data.frame() left in the `traits` of its table.
with_presence <- function(network, present, traits = NULL) {
  if (is.null(present)) {
    return(restore_presence(network, traits$presence))
  }
  if (rlang::is_string(present, c("active", "all"))) {
    runs <- if (present == "active") lapply(presence_sides(network), active_runs, network = network)
    return(set_presence(network, runs[[1]], runs[[length(runs)]]))
  }
  stays <- read_stays(present, network)
  runs <- lapply(presence_sides(network), function(side) {
    labels <- dimnames(network)[[side]]
    node <- match(stays$node, labels, nomatch = 0)
    complete_runs(node, stays$first, stays$last, node, length(labels), length(network$times))
  })
  network <- set_presence(network, runs[[1]], runs[[length(runs)]])
  check_edges_present(network, "`present`")
}

presence_sides <- function(network) {
  if (network$bipartite) c("from", "to") else "from"
}

active_runs <- function(side, network) {
  seen <- run_core(
    cpp_sightings, network, side == "from", side == "to" || !network$bipartite,
    task = "Finding who was present"
  )
  new_runs(seen$node, seen$time, seen$time)
}

# `source` names what said who was present.
check_edges_present <- function(network, source) {
  runs <- network$presence
  edge <- if (is.null(runs)) 0 else run_core(cpp_absent_edge, network, runs$from, runs$to)
  if (edge > 0) {
    slice <- arrayInd(findInterval(edge - 1, network$edges$offsets), dim(network)[3:4])
    from <- network$edges$from[edge]
    ends <- c(network$senders[from], network$receivers[network$edges$to[edge]])
    abort(
      "There is an edge from ", quoted(ends[1]), " to ", quoted(ends[2]), " in ",
      slice_name(network$layers[slice[1]], network$times[slice[2]]), ", but ", source, " has ",
      quoted(ends[1 + in_runs(runs$from, from, slice[2])]), " absent then. Remove the edge, or ",
      "give a `present` that covers it."
    )
  }
  network
}

# The `node` label of each row of the user's table, and the `first` and `last` time that it touches.
read_stays <- function(table, network) {
  roles <- c(node = "node", start = "start", end = "end")
  if (!is.data.frame(table) || !all(roles %in% fold_name(names(table)))) {
    abort(
      "`present` must be \"active\", \"all\", or a data frame of `node`, `start` and `end`."
    )
  }
  columns <- lapply(roles, function(role) label_column(table, find_column(role, role, table)))
  node <- plain_integers(as_label(columns$node))
  if (anyNA(node)) abort("Row ", which(is.na(node))[1], " of `present` has no node.")
  unknown <- setdiff(node, c(network$senders, network$receivers))
  if (length(unknown) > 0) {
    signal <- if (all(node %in% unknown)) abort else inform
    signal("`present` names ", quoted(unknown), ", which the network does not have.")
  }
  axis <- axis_of(network, "time")
  start <- read_stay_bounds(columns$start, axis, "start")
  end <- read_stay_bounds(columns$end, axis, "end")
  backward <- which(start$at > end$at)
  if (length(backward) > 0) abort("Row ", backward[1], " of `present` ends before it starts.")
  list(node = node, first = start$time, last = end$time)
}

# For each "start", the first `time` of `axis` that is not over by then, and for each "end" the last
# that has begun. `at` is the bound itself, on the clock, or as a position among plain labels.
read_stay_bounds <- function(values, axis, side) {
  is_start <- side == "start"
  if (inherits(values, "POSIXct") && !is.null(axis$calendar$zone)) {
    values <- lubridate::with_tz(values, axis$calendar$zone)
  }
  is_open <- is.na(values) | is.infinite(unclass(values)) | as.vector(values) %in% ""
  bounds <- list(
    time = rep(if (is_start) 1 else length(axis$labels), length(values)),
    at = rep(if (is_start) -Inf else Inf, length(values))
  )
  if (all(is_open)) {
    return(bounds)
  }
  distinct <- distinct_values(list(values[!is_open]))[[1]]
  found <- place_stay_bounds(distinct$values, axis, side)
  Map(function(all, own) replace(all, !is_open, own[distinct$codes]), bounds, found)
}

place_stay_bounds <- function(values, axis, side) {
  text <- as_label(values)
  calendar <- if (anyNA(parse_numbers(text))) axis_calendar(axis) else axis$calendar
  if (anyNA(calendar$start) || is.unsorted(calendar$start)) {
    time <- match_labels(text, axis$labels, "time", paste0("present$", side))
    return(list(time = time, at = time))
  }
  times <- read_time_names(text, dated = calendar$dated)
  if (!identical(times$dated, calendar$dated)) {
    abort(
      "`present$", side, "` must hold times of one kind, such as the network's ",
      quoted(axis$labels[1]), ", and has ", quoted(text), "."
    )
  }
  times$at <- to_clock(times$at, times$zone)
  calendar$start <- cummax(to_clock(calendar$start, calendar$zone))
  calendar$zone <- NULL
  if (side == "start") {
    return(place_starts(times, calendar))
  }
  # A date or a month lasts to its end.
  is_days <- times$dated && !inherits(values, "POSIXct") && all(times$at %% seconds_per_day == 0)
  place_ends(times, calendar, times$unit %||% if (is_days) "day")
}

place_starts <- function(times, calendar) {
  unit <- implied_unit(calendar)
  starts <- calendar$start
  ends <- if (is.character(unit)) add_periods(starts, 1, unit) else starts + calendar$length
  over <- findInterval(nudge(times$at, times, if (is.null(unit)) -1 else 1), ends)
  list(time = over + 1, at = times$at)
}

place_ends <- function(times, calendar, unit) {
  at <- if (is.null(unit)) nudge(times$at, times) else add_periods(times$at, 1, unit) - 1e-3
  list(time = findInterval(at, calendar$start), at = at)
}

# Presence with its labels, for as.data.frame() to leave on a table that may then be edited.
labelled_presence <- function(network) {
  if (!is.null(network[["presence"]])) {
    ends <- lapply(c(from = "from", to = "to"), function(side) {
      c(coded(NULL, dimnames(network)[[side]]), list(present = presence_runs(network, side)))
    })
    c(ends, list(time = c(coded(NULL, network$times), network["calendar"])))
  }
}

restore_presence <- function(network, old) {
  if (is.null(old)) {
    return(network)
  }
  time <- match(old$time$labels, network$times)
  unit <- network$calendar$unit
  if (!is.null(unit) && !identical(unit, old$time$calendar$unit)) {
    time <- containing_periods(old$time$calendar, network$calendar)
  }
  kept <- which(!is.na(time))
  if (length(kept) == 0 || is.unsorted(time[kept])) {
    abort(
      "The table comes from a network with absent nodes, but its times have been renamed or ",
      "reordered. Say who was present, with `present`."
    )
  }
  # At a time that the old network did not have, nobody is known to be absent.
  added <- setdiff(seq_along(network$times), time[kept][1]:max(time[kept]))
  runs <- lapply(presence_sides(network), function(side) {
    end <- recode(old[[side]], dimnames(network)[[side]])
    end$present <- keep_run_times(end$present, kept)
    runs <- recode_runs(end, coded(NULL, network$times, time[kept]))
    extra <- rep(added, each = length(end$labels))
    node <- rep_len(seq_along(end$labels), length(extra))
    new_runs(c(runs$node, node), c(runs$first, extra), c(runs$last, extra))
  })
  network <- set_presence(network, runs[[1]], runs[[length(runs)]])
  check_edges_present(network, "the network that the table came from")
}

# The period of the calendar `new` in which each time of `old` starts, or NA.
containing_periods <- function(old, new) {
  if (new$dated && !old$dated) old$start <- dates_in_numbers(old)$at %||% NA * old$start
  at <- to_clock(old$start, old$zone)
  starts <- cummax(to_clock(new$start, new$zone))
  period <- findInterval(nudge(at, new), c(starts, utils::tail(starts + new$length, 1)))
  replace(period, !period %in% seq_along(starts), NA)
}
