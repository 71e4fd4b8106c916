#' Which ties changed?
#'
#' Ranks the ties, each a pair of nodes in a layer, by how far they changed between two times or
#' periods. It finds both a lone tie that changed greatly and a group that changed a little each.
#'
#' A tie's change is that of the mean of its weights' square roots, with their signs. It is divided
#' by \eqn{\sqrt{v + s}}{sqrt(v + s)}, where \eqn{v} is the variance that its own steps from period
#' to period would give it, and \eqn{s} is the mean square of all ties' changes. So neither a busy
#' tie nor a rare one leads by its noise alone. The steps are those within `at`, within `before`,
#' and within the nearest other periods, up to 12 in all.
#'
#' These ratios form a sparse matrix, which is embedded in at most 10 dimensions. A tie's `score` is
#' its part in those that stand out from the noise (see [select_dimension()]), plus a share of its
#' residual: a tenth, but rising to all of it beyond what the largest of so many normal residuals
#' would reach. Scores rank the ties and are not a test. Something comes first even if nothing
#' changed, so ask [change_points()] or [test_times()] about that.
#'
#' A tie is followed over the times at which both its nodes are present (see [as_multiplex()]), and
#' is left out if `at` or `before` has none. So is one whose own change is zero, or opposite to its
#' score. Time and memory follow the edges of the periods used.
#'
#' @inheritParams changed_layers
#' @param top A whole number: the most ties to return, for each change.
#' @return A data frame of class `duase_changed_edges`, the largest score in size first, with the
#'   columns
#'   * `from`, `to` and `layer`. An undirected tie appears once.
#'   * `before` and `after`: the tie's mean weight over `before` and over `at`. For a binary network
#'     that is the share of the periods with an edge.
#'   * `fitted_before` and `fitted_after`: the same means of [predict()]. Where they differ less,
#'     the fit's dimensions do not hold the change.
#'   * `score`: positive for a tie that grew, and negative for one that weakened.
#'   * `change`, if `at` is a table of changes.
#'
#'   The plot shows the means of the `top` ties of each change, by default 20 in all.
#' @seealso [movers()] and [changed_layers()] say which nodes and layers changed.
#' @examples
#' # A simulated network in which nodes 1 to 6 draw together from time 11.
#' set.seed(1)
#' means <- array(0.1, c(40, 40, 20))
#' means[1:6, 1:6, 11:20] <- 0.7
#' fit <- duase(array(rbinom(length(means), 1, means), dim(means)))
#' ties <- changed_edges(fit, at = 11:20, before = 1:10)
#' ties
#' plot(ties)
#' @export
changed_edges <- function(fit, at, before = NULL, top = 100, normalise = FALSE,
                          threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_plain_fit(check_fit(fit), "changed_edges()")
  fit$network <- check_network(fit$network)
  top <- check_count(top)
  series <- slice_series(fit, "time", normalise)
  comparisons <- compare_slices(series, at, before)
  empty <- data.frame(
    from = "", to = "", layer = "", before = 0, after = 0, fitted_before = 0, fitted_after = 0,
    score = 0
  )[0, ]
  stack_comparisons(
    comparisons, lapply(comparisons, leading_ties, fit, series, top), empty, "duase_changed_edges",
    directed = fit$network$directed
  )
}

# A year of months: enough steps for a variance, and near enough to be of the same level.
fewest_tie_periods <- 12
# This bounds the work, as it does for the series of change points.
most_tie_dimensions <- 10
# Enough to order the ties that share no pattern, and too little for their noise to outrank one.
least_residual_share <- 0.1

leading_ties <- function(comparison, fit, series, top) {
  network <- fit$network
  sides <- list(before = which(comparison$before > 0), after = which(comparison$at > 0))
  ties <- tie_changes(network, series, sides)
  score <- score_ties(ties, network)
  listed <- which(score * ties$change > 0 & (network$directed | ties$from <= ties$to))
  shown <- listed[utils::head(order(-abs(score[listed])), top)]
  ties <- lapply(ties, `[`, shown)
  data.frame(
    from = network$senders[ties$from], to = network$receivers[ties$to],
    layer = network$layers[ties$layer], before = ties$before, after = ties$after,
    fitted_before = mean_fitted(fit, ties, sides$before),
    fitted_after = mean_fitted(fit, ties, sides$after), score = score[shown]
  )
}

# The fields of `TieChange` in src/change/tie_changes.h, for the times on the two `sides`.
tie_changes <- function(network, series, sides) {
  compared <- sort(unlist(sides))
  others <- setdiff(which(!series$gaps), compared)
  if (length(compared) < fewest_tie_periods) {
    distances <- vapply(others, function(time) min(abs(time - compared)), 0)
    others <- others[order(distances)]
  }
  times <- sort(c(compared, utils::head(others, max(0, fewest_tie_periods - length(compared)))))
  roles <- ifelse(times %in% sides$before, 1L, ifelse(times %in% sides$after, 2L, 3L))
  network <- keep_slices(network, times = times)
  run_core(
    cpp_tie_changes, network, roles, series$scales[times], all_runs(network, "from"),
    all_runs(network, "to"),
    task = "Comparing ties"
  )
}

score_ties <- function(ties, network) {
  if (length(ties$change) == 0) {
    return(numeric())
  }
  unit <- max(abs(ties$change))
  change <- ties$change / unit
  ratios <- change / sqrt(ties$variance / unit / unit + mean(change^2))
  shared <- shared_change(ties, ratios, network)
  residuals <- ratios - shared
  # Breiman's garrote, at the universal threshold.
  reach <- 2 * log(length(ratios) + 1) * mean(residuals^2)
  shared + residuals * pmax(1 - reach / residuals^2, least_residual_share, na.rm = TRUE)
}

# The part of each tie's ratio that lies in the dimensions that stand out from the noise. Each is
# shrunk as is best for a square matrix, to the root of its square less that of the noise.
shared_change <- function(ties, ratios, network) {
  offsets <- cumsum(c(0, tabulate(ties$layer, length(network$layers))))
  changes <- new_network(
    list(offsets = offsets, from = ties$from, to = ties$to, weight = ratios),
    network$senders, network$layers, "change", network$directed,
    receivers = if (network$bipartite) network$receivers
  )
  settings <- embedding_settings(tol = basis_tolerance)
  parts <- decompose_and_choose(changes, settings, most_tie_dimensions, function(choice) {
    if (any(choice$values > choice$thresholds)) choice$d else 0L
  })
  kept <- seq_len(ncol(parts$left$values))
  if (length(kept) == 0) {
    return(numeric(length(ratios)))
  }
  noise <- parts$selection$thresholds[kept] / parts$selection$values[kept]
  parts$left$values <- scale_columns(parts$left$values, sqrt(pmax(1 - noise^2, 0, na.rm = TRUE)))
  fit <- new_fit(parts$left, parts$right, parts$values[kept], changes, settings)
  fitted_cells(fit, ties$from, ties$to, ties$layer, 1L)
}

# Over those of the `times` at which each tie is observed.
mean_fitted <- function(fit, ties, times) {
  sums <- counts <- numeric(length(ties$from))
  # A million cells at once, at most.
  for (part in split(times, ceiling(seq_along(times) * length(sums) / 1e6))) {
    cells <- lapply(ties[c("from", "to", "layer")], rep.int, length(part))
    values <- fitted_cells(fit, cells$from, cells$to, cells$layer, rep(part, each = length(sums)))
    dim(values) <- c(length(sums), length(part))
    sums <- sums + rowSums(values, na.rm = TRUE)
    counts <- counts + rowSums(!is.na(values))
  }
  sums / counts
}
