# The network with its periods added up into longer ones. `transform` is what will follow.
regroup_times <- function(network, by, transform = "none") {
  if (identical(network$calendar$unit, by)) {
    return(network)
  }
  # Whether there was any event at all can still be told from ones and zeros.
  is_additive <- network$transform == "none" || (transform == "binary" && is_binary(network))
  if (!is_additive) {
    abort(
      "`by` would add up weights that ", describe_transform(network), ". Build the network again ",
      "from its events, with this `by`."
    )
  }
  periods <- longer_periods(network, by)
  events <- network_events(network)
  events$time[names(periods)[-1]] <- periods[-1]
  after_adding(rebuild_network(network, events), network)
}

# As code_periods(). Its `positions` say which new period each of the network's lies in.
longer_periods <- function(network, by) {
  old <- network$calendar
  times <- c(list(at = if (!anyNA(old$start)) old$start), old[c("dated", "zone", "unit")])
  if (is.character(by)) times <- dates_in_numbers(old) %||% times
  periods <- code_periods(list(values = network$times), times, by)
  if (is.null(old$unit)) periods else merge_periods(periods, network)
}

# `periods` has taken the starts of the network's periods for points. This allows for their extent.
merge_periods <- function(periods, network) {
  old <- network$calendar
  new <- periods$calendar
  into <- periods$positions
  overhang <- (old$start + old$length - (new$start + new$length)[into]) / old$length
  if (any(overhang > 1e-6)) {
    abort(
      "The period ", quoted(network$times[which.max(overhang)]), " lies in two of the new ones. ",
      "Build the network again from its events, with this `by`."
    )
  }
  # Periods that subset() removed stay out.
  kept <- sort(unique(into))
  total <- function(values) as.vector(rowsum(values, into))
  covered <- total(old$covered)
  seen <- colSums(cells_per_slice(network)) > 0
  # Empty periods are time lost only where they would be for the events themselves.
  if (any(seen) && !all(seen)) {
    bounds <- c(new$start, utils::tail(new$start + new$length, 1))
    recorded <- record_coverage(old$start[seen], bounds, old)$covered[kept] -
      total(seen * (old$length - old$covered))
    covered <- if (all(diff(old$place) == 1)) recorded else pmin(covered, recorded)
  }
  new <- keep_times(new, kept)
  new$covered <- covered
  new$summed <- TRUE
  c(
    coded(NULL, periods$labels[kept], match(into, kept)),
    list(calendar = new, partial = new$covered < partial_share * new$length)
  )
}
