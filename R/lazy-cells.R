# The cells of a lazy table, as its engine adds them up, and from them coded events.

# Hands `take` pieces of cells: their labels, their number of `rows`, their weights, and the
# position of their period as `time`. Spells, and weights in text, come as they are. Labels may be
# factors.
each_cell_piece <- function(source, periods, take) {
  groups <- setdiff(names(source$example), source$summed)
  if (!is.null(periods)) groups[groups == "time"] <- "key"
  totals <- weight_calls(source$summed)
  roles <- label_roles(source)
  rows <- pieces <- 0
  count_part <- function(part) {
    cells <- 0
    part <- extend_source(part, periods$calls)
    count_groups(part, groups, totals = totals, coded = roles, function(piece) {
      if (any(piece$lacking > 0) || !all(is.finite(unlist(lapply(piece[source$summed], range))))) {
        abort(class = "duase_faulty_weights")
      }
      if (!is.null(periods)) {
        piece$time <- periods$period[locate_keys(piece$key, periods$keys)]
        rows <<- rows + period_rows(piece$rows, piece$time, periods$time)
      }
      pieces <<- pieces + 1
      cells <<- cells + length(piece$rows)
      take(piece[c(names(source$example), "rows")])
    })
    cells
  }
  # A connection has one result open at a time, so the faulty weights are looked up afterwards.
  tryCatch(
    in_stretches(source, periods$seen, count_part),
    duase_faulty_weights = function(error) refuse_lazy_weights(source)
  )
  if (pieces == 0 || any(rows != periods$rows)) refuse_changed_table()
}

# A key that is worked out comes back as whatever kind of number the engine likes.
locate_keys <- function(values, keys) {
  map_distinct(values, function(values) {
    is_plain <- is.numeric(keys) && !is.object(keys)
    locate_values(if (is_plain) as.double(values) + 0 else values, if (is_plain) keys + 0 else keys)
  })
}

# Calls `count_part` on all of `source`. Where an engine must be kept to so many cells in a query,
# it does so on stretches of whole periods, each as long as the one before suggests. However an
# engine reads the times that part them, every row is in one stretch.
in_stretches <- function(source, seen, count_part) {
  most <- source$engine$cells_per_query
  if (is.null(most) || !sorts_alike(seen$first, source$example$time)) {
    return(count_part(source))
  }
  starts <- which(c(TRUE, diff(seen$period) != 0))
  before <- c(0, cumsum(seen$rows))[c(starts, length(seen$rows) + 1)]
  first <- 1
  rows_per_cell <- 1
  while (first <= length(starts)) {
    after <- max(first + 1, findInterval(before[first] + most * rows_per_cell, before))
    part <- source
    if (first > 1) part <- filter_source(part, call(">=", quote(time), seen$first[starts[first]]))
    if (after <= length(starts)) {
      part <- filter_source(part, call("<", quote(time), seen$first[starts[after]]))
    }
    rows_per_cell <- (before[after] - before[first]) / max(1, count_part(part))
    first <- after
  }
}

# Whether there are `times` that the engine puts in the same order as R.
sorts_alike <- function(times, example) {
  !is.null(times) && !is.factor(example) && (!is.character(times) || is_plain_text(times))
}

# The sum of each weight, and the number of rows that lack one, which a sum passes over.
weight_calls <- function(weights) {
  if (length(weights) == 0) {
    return(list())
  }
  total <- function(call) bquote(sum(.(call), na.rm = TRUE))
  columns <- lapply(stats::setNames(nm = weights), as.name)
  lacks <- Reduce(function(a, b) call("|", a, b), lapply(columns, function(x) call("is.na", x)))
  c(list(lacking = total(bquote(if_else(.(lacks), 1, 0)))), lapply(columns, total))
}

refuse_lazy_weights <- function(source) {
  for (weight in source$summed) {
    # Only finite numbers give 0, whatever an engine makes of NaN. It is a column of its own, as
    # Arrow would skip files by their least and greatest weight, which leave NaN out.
    faulty <- extend_source(source, list(zero = call("*", as.name(weight), 0)))
    faulty <- filter_source(faulty, quote(is.na(zero) | zero != 0))
    faults <- all_groups(faulty, weight)
    name <- source$names$weight[source$weights == weight]
    weight_column(as.double(faults[[weight]]), name, unnumbered_table(faults, source))
  }
  abort("The weights of one edge add up to more than a number can hold. Scale them down.")
}

# `cells` as table_columns() would give them.
unnumbered_table <- function(cells, source) {
  list(
    values = cells, names = source$names, rows = rep(NA, length(cells$rows)), counts = cells$rows
  )
}

label_limits <- c(from = "node", to = "node", layer = "layer")

label_roles <- function(source) {
  intersect(names(label_limits), names(source$example))
}

# Hands `take` the events, in pieces that share their labels. `code_ends` is as code_events().
# The labels must be known before the first piece, which costs a query for each of their columns.
stream_lazy_events <- function(source, periods, code_ends, take) {
  roles <- label_roles(source)
  seen <- Map(function(role) all_groups(source, role), roles)
  known <- Map(function(role, seen) {
    distinct_values(seen[role], label_limits[[role]])[[1]]
  }, roles, seen)
  ends <- code_ends(Map(function(role, known, seen) {
    lazy_distinct(known, role, source, seen$rows)
  }, roles, known, seen))
  each_cell_piece(source, periods, function(piece) {
    events <- ends
    for (role in roles) {
      events[[role]]$codes <- map_distinct(piece[[role]], function(values) {
        locate_values(without_levels(values), known[[role]]$values)
      })
    }
    take(weigh_cells(events, piece, source, periods))
  })
}

# Spells, and weights in text, are read as a whole column.
can_stream <- function(source) {
  is.null(source$example$terminus) && all(source$weights %in% source$summed)
}

# All the events at once, with their labels from the cells themselves.
gather_lazy_events <- function(source, periods, code_ends, by, date_order) {
  roles <- label_roles(source)
  labels <- cells <- list()
  each_cell_piece(source, periods, function(piece) {
    labels[[length(labels) + 1]] <<- distinct_values(piece[roles])
    cells[[length(cells) + 1]] <<- piece[setdiff(names(piece), roles)]
  })
  cells <- join_columns(cells)
  labels <- Map(function(role) {
    merged <- merge_distinct(lapply(labels, `[[`, role), label_limits[[role]])
    lazy_distinct(merged, role, source, cells$rows)
  }, roles)
  weigh_cells(code_ends(labels), cells, source, periods, by, date_order)
}

# The distinct_values() of a column, from those of its `parts`.
merge_distinct <- function(parts, limit) {
  values <- lapply(parts, function(part) without_levels(part$values))
  merged <- distinct_values(list(join_values(values)), limit)[[1]]
  before <- cumsum(lengths(values)) - lengths(values)
  merged$codes <- unlist(Map(function(part, skip) merged$codes[skip + part$codes], parts, before))
  merged
}

# Gives `events`, which have the labels of these `cells`, their times and weights.
weigh_cells <- function(events, cells, source, periods, by = NULL, date_order = NULL) {
  if (!is.null(periods)) events$time <- replace(periods$time, "codes", list(cells$time))
  weights <- unname(Map(function(weight, name) {
    if (weight %in% source$summed) {
      return(as.double(cells[[weight]]))
    }
    cells$rows * weight_column(cells[[weight]], name, unnumbered_table(cells, source))
  }, source$weights, source$names$weight))
  if (length(weights) == 0) weights <- list(cells$rows)
  if (!is.null(cells$terminus)) {
    return(cut_spells(events, weights, unnumbered_table(cells, source), by, date_order))
  }
  add_weights(events, weights, source$names$weight)
}
