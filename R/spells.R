# Tables whose rows last from an onset to a terminus.

# As find_columns(), but a second name in `wanted$time` is that of the `terminus`.
find_spell_columns <- function(x, wanted, optional) {
  if (!is.character(wanted$time) || length(wanted$time) != 2 || anyNA(wanted$time)) {
    return(find_columns(x, wanted, optional))
  }
  terminus <- find_column(wanted$time[2], "time", x)
  wanted$time <- wanted$time[1]
  others <- seq_along(x)[-terminus]
  rest <- structure(list2DF(as.list(x)[others]), network_traits = attr(x, "network_traits"))
  columns <- find_columns(rest, wanted, optional)
  c(lapply(columns, function(position) others[position]), list(terminus = terminus))
}

# An event for each period that each spell overlaps: its coded `time`, the spell's place among the
# `rows`, and the `shares` of the periods that they cover.
code_spells <- function(table, by, date_order) {
  if (is.null(by)) abort("Spells need `by`, the periods to cut them into, such as by = \"month\".")
  spells <- read_spells(table, by, date_order)
  periods <- spanning_periods(spells$distinct, spells$times, by)
  bounds <- periods$bounds
  onset <- pmax(spells$onset, bounds[1])
  period_of <- function(at, side) findInterval(nudge(at, spells$times, side), bounds)
  first <- period_of(onset, 1)
  last <- pmax(first, period_of(spells$terminus, -1))
  # A terminus on a period's start opens no period.
  count <- max(first, last[is.finite(spells$terminus)])
  terminus <- pmin(spells$terminus, bounds[count + 1])
  sizes <- pmin(last, count) - first + 1
  check_memory(80 * sum(sizes), paste("Cutting the spells into", counted(sum(sizes), "event")))
  rows <- rep.int(seq_along(sizes), sizes)
  period <- sequence(sizes, first)
  share_of <- function(from, to, period) {
    shares <- (pmin(to, bounds[period + 1]) - pmax(from, bounds[period])) / diff(bounds)[period]
    # Rounding in the bounds must not leave a whole period short of 1.
    replace(shares, shares > 1 - 1e-12, 1)
  }
  shares <- replace(share_of(onset[rows], terminus[rows], period), (onset == terminus)[rows], 1)

  kept <- seq_len(count)
  calendar <- keep_times(periods$calendar, kept)
  covered <- share_of(min(onset), max(terminus), kept)
  calendar$covered <- calendar$length * replace(covered, covered <= 0, 1)
  time <- c(
    coded(period, periods$labels[kept]),
    list(calendar = calendar, partial = count > 1 & covered < partial_share)
  )
  list(time = time, rows = rows, shares = shares)
}

# The `events` and `weights` of a table's rows, as those of the periods that its spells overlap.
cut_spells <- function(events, weights, table, by, date_order) {
  spells <- code_spells(table, by, date_order)
  events <- keep_events(events, spells$rows)
  events$time <- spells$time
  weights <- lapply(weights, function(weight) weight[spells$rows] * spells$shares)
  add_weights(events, if (length(weights) > 0) weights else list(spells$shares), table$names$weight)
}

# Each row's `onset` and `terminus`, infinite if open. The two columns are read as one, into
# `distinct` and `times`, so that they share a scale and an order of day and month.
read_spells <- function(table, by, date_order) {
  ends <- lapply(table$values[c("time", "terminus")], function(values) {
    if (is.factor(values)) as.character(values) else values
  })
  count <- length(ends$time)
  is_open <- c(
    unclass(ends$time) %in% -Inf, is.na(ends$terminus) | unclass(ends$terminus) %in% c(Inf, "")
  )
  if (all(is_open)) abort("No spell has an onset or a terminus, so there are no periods.")
  ends <- list(ends$time[!is_open[seq_len(count)]], ends$terminus[!is_open[-seq_len(count)]])
  ends <- ends[lengths(ends) > 0]
  kinds <- lapply(ends, function(values) c(oldClass(values), mode(values)))
  if (length(unique(kinds)) > 1) ends <- lapply(ends, as_label)
  values <- `attributes<-`(unlist(ends, use.names = FALSE), attributes(unname(ends[[1]])))
  table$rows <- rep(table$rows %||% seq_len(count), 2)[!is_open]
  table$counts <- rep(table$counts, 2)[!is_open]
  name <- paste(table$names[c("time", "terminus")], collapse = " or ")
  distinct <- table_distinct(table, list(values), name)[[1]]
  times <- check_dates(read_times(distinct, date_order, dated = is.character(by)), distinct)
  check_period_fits(distinct, times, by)
  note_strays(distinct, times)

  at <- replace(rep(c(-Inf, Inf), each = count), !is_open, times$at[distinct$codes])
  onset <- at[seq_len(count)]
  terminus <- at[-seq_len(count)]
  if (any(terminus < onset)) {
    row <- table$rows[cumsum(!is_open)[which(terminus < onset)[1]]]
    abort("The spell in ", row_name(row), " ends before it starts. Correct it or remove the row.")
  }
  if (times$dated && is.null(times$zone) && all(times$at %% seconds_per_day == 0)) {
    brief <- which(onset == terminus)
    if (length(brief) > 0) terminus[brief] <- add_periods(onset[brief], 1, times$unit %||% "day")
    times$at <- c(times$at, terminus[brief])
    distinct$rows <- c(distinct$rows, table$rows[cumsum(!is_open)[brief]])
  }
  list(onset = onset, terminus = terminus, distinct = distinct, times = times)
}
