# The slices of a fit, with the factor by which each is scaled before they are compared.
slice_series <- function(fit, over, normalise) {
  over <- check_choice(over, c("time", "layer"))
  rows <- slice_rows(fit, over)
  gaps <- slice_gaps(fit, over)
  labels <- rows$slices
  series <- list(
    rows = rows, labels = labels, gaps = gaps, over = over,
    axis = axis_of(fit$network, over), scales = rep(1, length(labels)),
    normalised = check_flag(normalise)
  )
  if (normalise) {
    sizes <- series_sizes(series)
    series$scales <- ifelse(sizes > rounding_share * max(sizes), 1 / sizes, 0)
  }
  series
}

# Positions that differ by less than this share of their size differ by rounding alone.
rounding_share <- 1e-7

# The root mean square length of each slice's scaled positions.
series_sizes <- function(series) {
  rows <- series$rows
  sizes <- run_core(cpp_slice_sizes, rows, task = "Sizing slices")
  series$scales * if (is.null(rows$present)) sizes else sizes_if_all_present(rows, sizes^2)
}

# Small nodes that join must not shrink a slice. So a squared length is modelled as a node's effect
# times a slice's, which are fitted to the totals of both by iterative proportional fitting.
sizes_if_all_present <- function(rows, by_slice) {
  runs <- rows$present
  ever <- unique(runs$node)
  by_node <- rowSums(run_core(cpp_position_squares, rows, task = "Sizing slices")$nodes)
  ratio <- function(top, bottom) ifelse(top > 0 & bottom > 0, top / bottom, 0)
  squares <- rep(1, length(by_slice))
  for (round in seq_len(most_fitting_rounds)) {
    effects <- ratio(by_node, sum_over_stays(runs, length(by_node), squares))
    shares <- sum_over_present(runs, length(squares), effects) / sum(effects)
    last <- squares
    squares <- ratio(by_slice * length(by_node) / length(ever), shares)
    if (all(abs(squares - last) <= rounding_share * squares)) break
  }
  sqrt(squares)
}

most_fitting_rounds <- 200

# The nodes x d matrix that is the weighted sum of the scaled slices.
combine_slices <- function(series, weights) {
  run_core(cpp_combine_slices, series$rows, weights * series$scales, task = "Combining slices")
}

# What to say if there is one time and several layers, or the reverse. Otherwise NULL.
other_slices_hint <- function(fit, over) {
  counts <- c(time = length(fit$network$times), layer = length(fit$network$layers))
  other <- setdiff(names(counts), over)
  if (counts[[over]] == 1 && counts[[other]] > 1) {
    paste0(
      "The fit has only one ", over, ". Use `over = \"", other, "\"` to compare its ",
      counted(counts[[other]], other), "."
    )
  }
}

note_lone_slice <- function(fit, over) {
  hint <- other_slices_hint(fit, over)
  if (!is.null(hint)) inform(hint)
}

# The end of the edges that a fit's positions `over` time or layer describe.
described_side <- function(fit, over) {
  on_left <- switch(fit$settings$unfolding, double = over == "layer", long = TRUE, FALSE)
  if (on_left) "sender" else "receiver"
}

# For each step between `places`, whether it is nearer to two usual periods than to one, or longer.
crosses_hole <- function(places) {
  abs(diff(places)) > 1.5
}

# February is 8% shorter than the usual month, and a day that changes the clocks 4% off the usual.
most_ordinary_exposure <- 0.1

# Which slices the record covers for well more or less than the usual time.
is_off_length <- function(axis) {
  abs(axis$exposure - 1) > most_ordinary_exposure
}
