#' When did the network change?
#'
#' Learns how a network ordinarily moves from period to period, and reports the changes that stand
#' out from that. Persistent edges, drift, steady growth, seasons, hubs, a few huge weights and
#' periods of uneven length are ordinary.
#'
#' @section The series:
#' Gaps (partial or empty periods) are left out. Each weight \eqn{w} becomes
#' \eqn{\log(1 + w / m)}{log(1 + w / m)}, with \eqn{m} the median weight. Five *views* of each
#' period are then taken from the edges, in the fit's number of dimensions \eqn{d}, but at most 10.
#' All but the first are divided by the period's total.
#'
#' * *Volume*: the logarithm of that total.
#' * *Layers*: each layer's total.
#' * *Blocks*: \eqn{U'AV} for each layer's matrix \eqn{A}, where \eqn{U} and \eqn{V} are the
#'   \eqn{d + 2} leading sender and receiver directions of the network summed over time.
#' * *Activity*: each node's total as a sender and as a receiver, in each layer and in all.
#' * *Partners*: each node's position as a receiver, and in the reversed network as a sender, less
#'   what its activity explains.
#'
#' The last are the residuals of a regression, in each period, on the nodes' mean positions.
#' A series needs 20 edges, and one for every two periods. A view keeps the 2,000 that vary most.
#' The square of one heavy edge's effect is added to each sum of squares.
#'
#' If the network knows who was present (see [as_multiplex()]), the series are chain-linked: each
#' step is that of the cells observed at both of its ends. The noise that this carries over from the
#' 20 largest waves of entries and exits is modelled as a step of random size. Where events were
#' grouped with `by`, a node's first and last period may be only part of one, and are left out.
#'
#' @section Ordinary movement:
#' Each series is a mean, an effect of the period's exposure (quadratic in its logarithm), a mean
#' for each place in any season, and one of about 17 *motions* at a scale of its own. A motion is
#' a sum of white noise, whose variance follows the period's volume and season, an AR(1) or a random
#' walk, and a line and a slight parabola of random sizes (for kinks, the line is given).
#' The Kalman filter gives each one's restricted likelihood, and
#' EM the share of a view's series that follow it. A season is taken if an analysis of variance
#' of the one-step errors finds it at 0.001, among those of the calendar and 2 to 60 periods, that
#' repeat three times; for the calendar's, two and a half.
#'
#' @section Changes:
#' A *shift* is a step, an *event* is one period, and a *kink* is a change of slope. Where edges
#' persist, a shift may also set in at their pace. Shifts in adjacent periods are reported as one,
#' which started within the first. A period of under 20 edges is no event, but for its volume. For
#' each series, period and kind, \eqn{L} is the likelihood ratio by generalised least squares,
#' averaged over the motions. A view's score is the weighted sum of \eqn{2 \log(0.75 + 0.25 L)}{2
#' log(0.75 + 0.25 L)}, with weights that follow the series' variances to the power 3/4, and with
#' \eqn{\log L}{log L} damped above 8.
#'
#' A score gets the larger of two p-values. One is from the chi-squared law of the model, for the
#' number of independent series that the view amounts to, raised to the power 0.87 if that is more
#' than one. That number comes from the variance of the products of the one-step errors in two
#' periods, or in two of 15 stretches if that gives fewer. The other is a t-test of its cube root
#' against the view's scores at all other times: their median, and their median deviation, or for
#' events their standard deviation, so that spikes that recur are noise. The model's variance counts
#' as 6 of those times, and this p-value is halved, as the views are alike. With 200 times or more,
#' an event must also be unlikely under an exponential tail fitted to the top 5% of scores. The
#' smallest p-value over the views is adjusted for all periods, kinds and views by Bonferroni's
#' rule, so a series with no change shows one with a chance of about `level`. Changes are added one
#' at a time, and then each is placed and judged again given the others. No random numbers are used.
#' The work is linear in the periods, for each change.
#'
#' With fewer than about eight times, only a very large change can be told from ordinary movement.
#' A graph that only accumulates edges settles quickly at first, which can pass for shifts: give
#' each period's new edges instead.
#' With 200 times or more, shifts are dated once more without the damping of \eqn{\log L}{log L}.
#' The dates in `confint()` are those whose likelihood is within Siegmund's bound of the best.
#'
#' @inheritParams slice_distances
#' @param fit A fit, as [duase()] returns, with at least three times that are not gaps (four for
#'   slopes). [test_times()] compares two.
#' @param changes The number of changes, or `NULL` to choose it.
#' @param type `"level"` finds shifts and events, and `"slope"` finds kinks.
#' @param normalise `TRUE` leaves out changes of volume alone.
#' @param level The largest p-value of a change, when their number is chosen. For `confint()`, the
#'   confidence level.
#' @param season The length of a cycle as a whole number of periods, `FALSE` for none, or `NULL` to
#'   find any.
#' @return A data frame of class `duase_change_points`, with one row for each change:
#'   * `time`: its first period, as text. For a kink, the first period off the old line.
#'   * `size`: the Frobenius distance (see [slice_distances()]) between the fit's mean positions
#'     before and after, or between their slopes per period.
#'   * `p_value`.
#'   * `kind`: `"shift"`, `"event"` or `"kink"`. A change in the first or last period is a shift.
#'   * `what`: `"volume"` if only that changed; `"turnover"` if most of the change in activity is
#'     that of nodes which entered or left; and otherwise `"pattern"`.
#'   * `score`: how far it stands out from the other times, in standard deviations, as the root sum
#'     of squares over the views. The p-value is that of one view, so the two can rank differently.
#'
#'   Its attribute `path` is a data frame with a row for no change and for each one more, strongest
#'   first: the number of `changes`, the `scatter` that they leave in the positions, and their
#'   `times` (a list).
#'
#'   `confint()` gives each change's `time`, and the `earliest` and `latest` that it could be.
#'
#'   The plot shows the volume and the leading axes of the pattern, less season and exposure. With
#'   `type = "mirror"` it marks the changes on the Frobenius mirror, and with `type = "path"` it
#'   shows the scatter against their number.
#' @references de Jong and Penzer (1998). Diagnosing shocks in time series. *Journal of the American
#'   Statistical Association* 93(442), 796-806.
#'
#'   Siegmund (1988). Confidence sets in change-point problems. *International Statistical Review*
#'   56(1), 31-48.
#' @seealso [anomalies()] scores every period. [movers()] and [changed_layers()] say who and what
#'   changed.
#' @examples
#' # A simulated network with quiet weekends, which is denser from day 30.
#' set.seed(1)
#' density <- rep(c(0.2, 0.26), c(29, 27)) * ifelse(1:56 %% 7 %in% c(6, 0), 0.5, 1)
#' fit <- duase(lapply(density, function(p) matrix(rbinom(2500, 1, p), 50)), d = 1)
#' changes <- change_points(fit)
#' changes
#' confint(changes)
#' plot(changes)
#' @export
change_points <- function(fit, changes = NULL, type = "level", normalise = FALSE, level = 0.01,
                          threads = getOption("duase.threads"), season = NULL) {
  local_threads(threads)
  fit <- check_fit(fit)
  series <- slice_series(fit, "time", normalise)
  type <- check_choice(type, c("level", "slope"))
  level <- check_between(level, 0, 1)
  if (!is.null(changes)) changes <- check_count(changes, min = 0)
  study <- study_changes(fit, type, level, season, changes, normalise)
  found <- study$found
  what <- change_natures(found, study$movement, study$network, study$d)
  score <- vapply(found$verdicts, function(verdict) overall_score(verdict$z), 0)
  shown <- order(found$at)
  if (normalise && is.null(changes)) shown <- shown[what[shown] != "volume"]

  labels <- study$movement$axis$labels
  sizes <- change_sizes(series, keep_changes(found[names(no_changes)], order(-score)), type)
  table <- data.frame(
    time = labels[found$at], size = sizes$size[rank(-score, ties.method = "first")],
    p_value = found$p_value, kind = found$kind, what = what, score = score
  )
  structure(
    table[shown, ],
    row.names = seq_along(shown), path = sizes$path, type = type, series = series,
    profiles = found$profiles[shown], ordinary = describe_movement(study$movement, found),
    judged = judged_series(study$movement, found), class = table_class("duase_change_points")
  )
}

# The `network` of the times that are not gaps, its `movement`, and the changes `found` in it.
study_changes <- function(fit, type, level, season, wanted = NULL, normalise = FALSE) {
  kept <- which(!gap_times(check_parts(fit$network)))
  check_room(length(kept), type, wanted)
  season <- check_season(season, length(kept))
  network <- keep_slices(fit$network, times = kept)
  d <- length(fit$values)
  views <- period_views(tame_weights(network), d)
  learn <- function(changes) {
    learn_movement(views, axis_of(network, "time"), season, type == "slope", changes)
  }
  search <- function(movement) {
    if (normalise && !is.null(wanted) && length(views) > 1) movement$views$volume <- NULL
    search_changes(movement, type, level, wanted)
  }
  movement <- learn(no_changes)
  found <- search(movement)
  # Large changes can hide a season.
  if (is.null(season) && length(found$at) > 0 && !is.null(find_season(movement, found))) {
    movement <- learn(found)
    found <- search(movement)
  }
  list(network = network, d = d, movement = movement, found = found)
}

check_room <- function(periods, type, changes) {
  fewest <- c(level = 3, slope = 4)[[type]]
  if (periods < fewest) {
    abort(
      "Finding a change of ", type, " needs at least ", fewest, " times that are not gaps, and ",
      "the fit has ", periods, ". Use a shorter `by` in as_multiplex(), or compare two times ",
      "with test_times()."
    )
  }
  possible <- periods - c(level = 1, slope = 3)[[type]]
  if (isTRUE(changes > possible)) {
    abort("`changes` must be at most ", possible, " for ", periods, " times that are not gaps.")
  }
}

# Each change's `size` in the least squares fit of all to the positions, and the `path` of fits.
change_sizes <- function(series, changes, type) {
  kept <- which(!series$gaps)
  places <- series$axis$places[kept]
  design <- qr(cbind(1, if (type == "slope") places, change_design(changes, places)), tol = 0)
  fixed <- seq_len(1 + (type == "slope"))
  squares <- function(contrasts) {
    apply(contrasts, 2, function(weights) {
      moves <- combine_slices(series, replace(numeric(length(series$gaps)), kept, weights))
      sum(moves^2) / nrow(moves)
    })
  }
  scatter <- sum(series_sizes(series)[kept]^2) - cumsum(squares(qr.Q(design)))
  path <- data.frame(changes = 0:length(changes$at))
  path$scatter <- pmax(utils::tail(scatter, nrow(path)), 0)
  path$times <- lapply(path$changes, function(k) series$labels[kept[sort(changes$at[seq_len(k)])]])
  coefficients <- t(backsolve(qr.R(design), t(qr.Q(design))))
  list(size = sqrt(squares(coefficients)[-fixed]), path = path)
}

#' @rdname change_points
#' @param object The result of `change_points()`.
#' @param parm The rows of the changes, as whole numbers. The default is all.
#' @param ... Must be empty.
#' @export
confint.duase_change_points <- function(object, parm = seq_len(nrow(object)), level = 0.95, ...) {
  check_dots_empty(...)
  if (!is.numeric(parm) || !all(parm %in% seq_len(nrow(object)))) {
    abort("`parm` must be numbers of rows, of which there are ", nrow(object), ".")
  }
  bound <- -2 * log(1 - sqrt(check_between(level, 0, 1)))
  series <- attr(object, "series")
  labels <- series$labels[!series$gaps]
  ends <- vapply(attr(object, "profiles")[parm], function(profile) {
    range(profile$period[profile$deficit <= bound])
  }, numeric(2))
  data.frame(time = object$time[parm], earliest = labels[ends[1, ]], latest = labels[ends[2, ]])
}
