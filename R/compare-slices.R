# What movers(), changed_layers() and changed_edges() compare.

# An event is compared with this many ordinary periods on either side: enough to average out their
# noise, and few enough to leave drift out.
surrounding_periods <- 6

# A list of comparisons: one for labels, and one for each row of a table of changes. Each has
# * `at` and `before`: the weights that average the slices of each side, and `text` for the two;
# * for a change, its label `change` and its `kind`. The list then has the attribute `by_change`.
compare_slices <- function(series, at, before) {
  if (!missing(at) && is.data.frame(at)) {
    return(compare_changes(series, at, before))
  }
  over <- series$over
  if (missing(at) || length(at) == 0) abort("`at` must name at least one ", over, ".")
  at <- chosen_slices(at, series$axis, "at")
  if (is.null(before)) {
    before <- utils::tail(which(!series$gaps[seq_len(min(at) - 1)]), 1)
    if (length(before) == 0) {
      abort(
        "No ", over, " with a full record comes before ", quoted(series$labels[min(at)]),
        ". Name one to compare with in `before`."
      )
    }
  } else {
    before <- chosen_slices(before, series$axis, "before")
  }
  if (any(at %in% before)) {
    abort("`at` and `before` both name ", quoted(series$labels[intersect(at, before)]), ".")
  }
  note_odd_slices(series, c(before, at))
  list(new_comparison(series, at, before))
}

note_odd_slices <- function(series, compared) {
  gaps <- intersect(compared, which(series$gaps))
  if (length(gaps) > 0) {
    inform(
      "Partial or empty: ", quoted(series$labels[gaps]), ". Missing records look like a change."
    )
  }
  uneven <- setdiff(intersect(compared, which(is_off_length(series$axis))), gaps)
  if (length(uneven) > 0 && !series$normalised) {
    inform(
      "Recorded for an unusual length of time: ", quoted(series$labels[uneven]),
      ". That can look like a change of activity, which `normalise = TRUE` leaves out."
    )
  }
}

new_comparison <- function(series, at, before) {
  average <- function(index) tabulate(index, length(series$labels)) / length(index)
  text <- paste0(
    slices_in_words(series, at), " against ", slices_in_words(series, before),
    if (series$normalised) ", normalised"
  )
  list(at = average(at), before = average(before), text = text)
}

# Lasting changes cut the times into segments, which leave out gaps and events.
compare_changes <- function(series, changes, before) {
  if (series$over != "time") abort("Changes are of times, so `over` must be \"time\".")
  if (!is.null(before)) abort("`before` must be NULL when `at` is a table of changes.")
  changes <- read_changes(changes, series$labels)
  is_event <- changes$kind == "event"
  ordinary <- setdiff(which(!series$gaps), changes$at[is_event])
  segment_of <- function(times) findInterval(times, sort(changes$at[!is_event]))
  comparisons <- Map(changes$at, changes$kind, f = function(start, kind) {
    at <- ordinary[segment_of(ordinary) == segment_of(start)]
    before <- ordinary[segment_of(ordinary) == segment_of(start) - 1]
    if (kind == "event") {
      before <- c(
        utils::tail(at[at < start], surrounding_periods),
        utils::head(at[at > start], surrounding_periods)
      )
      at <- start
    }
    label <- series$labels[start]
    if (length(at) == 0 || length(before) == 0) {
      abort("The change at ", quoted(label), " has no ordinary time on one side to compare with.")
    }
    c(new_comparison(series, at, before), change = label, kind = kind)
  })
  structure(comparisons, by_change = TRUE)
}

# Some rows of change_points() are a plain data frame, and those of older versions have neither
# `kind` nor `score`. Rows of anomalies() have only the latter.
read_changes <- function(changes, labels) {
  lasting <- if (identical(attr(changes, "type"), "slope")) "kink" else "shift"
  implied <- if (is.null(changes[["score"]])) lasting else "event"
  kind <- as.character(changes[["kind"]] %||% rep(implied, nrow(changes)))
  if (is.null(changes[["time"]]) || !all(kind %in% c("shift", "event", "kink"))) {
    abort("`at` must be labels, or the result of change_points(), or some of its rows.")
  }
  at <- if (nrow(changes) > 0) match_labels(changes[["time"]], labels, "time", "at")
  if (anyDuplicated(at)) abort("`at` has two changes at ", quoted(labels[at[duplicated(at)]]), ".")
  list(at = as.integer(at), kind = kind)
}

# One result of class `name` from the `tables` of the `comparisons`, with the column `change` if
# they are of changes. `empty` has the columns, in case there are none. `...` are its attributes.
stack_comparisons <- function(comparisons, tables, empty, name, ...) {
  table <- if (length(tables) == 0) empty else tables[[1]]
  if (length(tables) > 1) table <- do.call(rbind, c(tables, make.row.names = FALSE))
  text <- vapply(comparisons, `[[`, "", "text")
  if (isTRUE(attr(comparisons, "by_change"))) {
    names(text) <- vapply(comparisons, `[[`, "", "change")
    table$change <- rep(names(text), vapply(tables, nrow, 0L))
  }
  structure(
    table,
    row.names = seq_len(nrow(table)), comparison = text, ..., class = table_class(name)
  )
}

# Three or more times in a row are named by their ends.
slices_in_words <- function(series, index) {
  index <- sort(index)
  breaks <- diff(index) > 1 | crosses_hole(series$axis$places[index])
  runs <- split(short_labels(series$labels[index]), cumsum(c(1, breaks)))
  if (series$over == "time") {
    runs <- lapply(runs, function(run) {
      if (length(run) > 2) paste(run[1], "to", run[length(run)]) else run
    })
  }
  listed(unlist(runs), 3)
}
