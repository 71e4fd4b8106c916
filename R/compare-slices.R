# The weights that average the slices of `at` and of `before`, and words for the two.
compare_slices <- function(series, at, before) {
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
  gaps <- intersect(c(before, at), which(series$gaps))
  if (length(gaps) > 0) {
    inform(
      "Partial or empty: ", quoted(series$labels[gaps]), ". Missing records look like a change."
    )
  }
  uneven <- setdiff(intersect(c(before, at), which(is_off_length(series$axis))), gaps)
  if (length(uneven) > 0 && !series$normalised) {
    inform(
      "Recorded for an unusual length of time: ", quoted(series$labels[uneven]),
      ". That can look like a change of activity, which `normalise = TRUE` leaves out."
    )
  }
  average <- function(index) tabulate(index, length(series$labels)) / length(index)
  text <- paste0(
    slices_in_words(series, at), " against ", slices_in_words(series, before),
    if (series$normalised) ", normalised"
  )
  list(at = average(at), before = average(before), text = text)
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
