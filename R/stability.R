#' Which changes survive other settings?
#'
#' Runs [change_points()] for every combination of some dimensions, transforms and period lengths,
#' and says what share of them find each change.
#'
#' Two settings find the same change if their dates are at most one period apart, in the longer of
#' their periods. Each setting counts once for a change, and each of its changes counts once.
#'
#' The settings share their data, so support is no probability. It shows which conclusions rest on a
#' choice that could have been made otherwise. Longer periods are fewer, and blur a short event, so
#' they can miss a true change. The plot shows which settings miss it.
#'
#' @inheritParams change_points
#' @param d A vector of whole numbers. The default is the fit's and the two nearest of its halvings
#'   and doublings. [change_points()] uses at most 10 dimensions, so only one is 10 or more.
#' @param transform A vector of `"none"`, `"log1p"` and `"binary"`, as in [as_multiplex()]. A
#'   network's own `"log1p"` is undone first. The default is all that apply, with `"binary"` only if
#'   most cells are empty. By default, weights that are all 1, or that are not known to be sums of
#'   events, such as the shares of [project_two_mode()], stay as they are.
#' @param by A vector or list of period lengths, as in [as_multiplex()], with `NA` for the fit's
#'   own. The default is that and the next longer one, if the weights can be added up, no node is
#'   ever absent, and 16 periods are left: days after hours, weeks after days, quarters after
#'   months, years after quarters, and twice the width for numbers.
#' @param season As in [change_points()]. In longer periods a season is found anew, unless this is
#'   `FALSE`.
#' @return A data frame of class `duase_stability`, with a row for each change that any setting
#'   finds, in order of time:
#'   * `time`: its most common date in the shortest periods that find it, as a time of the fit.
#'   * `kind` and `what`: the most common of those that [change_points()] gives it.
#'   * `support`: the share of the settings that find it.
#'   * `score`: its median score in those.
#'
#'   Its attribute `settings` is a data frame of each one's `d`, `transform` and `by`. `findings`
#'   has what they found: the row of the `setting`, its own `time`, `kind`, `what` and `score`, the
#'   positions `first` and `last` of that period among the fit's times, and the row of the `change`.
#'   The plot has a line for each setting.
#' @examples
#' # Simulated counts, in which two groups start to mix at time 13.
#' set.seed(1)
#' blocks <- array(c(1, 0.2, 0.2, 1), c(2, 2, 1, 24))
#' blocks[, , , 13:24] <- c(0.8, 0.4, 0.4, 0.8)
#' fit <- duase(sample_dmpsbm(30, blocks, family = "poisson"))
#' stable <- stability(fit, d = 1:2, by = NA)
#' stable
#' plot(stable)
#' @export
stability <- function(fit, d = NULL, transform = NULL, by = NULL, type = "level",
                      normalise = FALSE, level = 0.01, season = NULL,
                      threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_fit(fit)
  network <- undo_logarithm(check_network(fit$network))
  d <- each_setting(d %||% nearby_dimensions(fit), "d", check_count)
  transform <- each_setting(
    transform %||% usual_transforms(network), "transform", check_transform, network
  )
  by <- each_setting(by %||% usual_periods(network), "by", check_period, network)
  runs <- unlist(recursive = FALSE, lapply(by, function(by) {
    own_season <- if (is.null(by) || isFALSE(season)) season
    run_settings(network, by, transform, d, function(fit) {
      change_points(fit, type = type, normalise = normalise, level = level, season = own_season)
    })
  }))
  findings <- do.call(rbind, Map(runs, seq_along(runs), f = function(run, setting) {
    cbind(setting = rep(setting, nrow(run$found)), run$found)
  }))
  matched <- match_findings(findings, lapply(runs, `[[`, "into"))
  findings$change <- matched$change
  structure(
    tabulate_support(findings, network$times[matched$at], length(runs)),
    settings = do.call(rbind, lapply(runs, `[[`, "setting")), findings = findings,
    axis = axis_of(network, "time"), class = table_class("duase_stability")
  )
}

# A setting's `d`, `transform` and `by`, what it `found`, and the period that each of the network's
# falls `into`: a list of those for one `by`.
run_settings <- function(network, by, transforms, dimensions, find_changes) {
  into <- if (is.null(by)) seq_along(network$times) else longer_periods(network, by)$positions
  if (!is.null(by)) network <- regroup_times(network, by, transforms[[1]])
  period <- as.character(by %||% network$calendar$unit %||% NA)
  unlist(recursive = FALSE, lapply(transforms, function(transform) {
    weighted <- transform_weights(network, transform)
    lapply(dimensions, function(d) {
      changes <- suppressMessages(
        find_changes(duase(weighted, d, tol = basis_tolerance)),
        classes = "duase_message"
      )
      found <- as.data.frame(changes)[c("time", "kind", "what", "score")]
      at <- match(found$time, network$times)
      found$first <- match(at, into)
      found$last <- length(into) + 1L - match(at, rev(into))
      list(setting = data.frame(d, transform, by = period), found = found, into = into)
    })
  }))
}

# Each finding's `change`, and the time that each change is `at`. Findings of one date start as one
# group. Those of shorter periods and more settings go first, and each later group joins the nearest
# that is close enough and has none of its settings. `periods` has each setting's `into`.
match_findings <- function(findings, periods) {
  counts <- vapply(periods, max, 0)[findings$setting]
  groups <- unname(split(seq_along(counts), paste(counts, findings$first, findings$last)))
  leader <- vapply(groups, `[`, 0L, 1)
  scores <- vapply(groups, function(rows) sum(findings$score[rows]), 0)
  change <- integer(length(counts))
  at <- integer()
  for (rows in groups[order(-counts[leader], -lengths(groups), -scores)]) {
    start <- findings$first[rows[1]]
    into <- periods[[findings$setting[rows[1]]]]
    distances <- abs(into[at] - into[start])
    distances[change[findings$setting %in% findings$setting[rows]]] <- Inf
    if (!any(distances <= 1)) at <- c(at, start)
    change[rows] <- if (any(distances <= 1)) order(distances, -tabulate(change))[1] else length(at)
  }
  list(change = rank(at, ties.method = "first")[change], at = sort(at))
}

tabulate_support <- function(findings, times, settings) {
  by_change <- function(column, summary, type) {
    unname(vapply(split(findings[[column]], findings$change), summary, type))
  }
  commonest <- function(values) values[which.max(tabulate(match(values, values)))]
  data.frame(
    time = times, kind = by_change("kind", commonest, ""), what = by_change("what", commonest, ""),
    support = by_change("setting", length, 0) / settings,
    score = by_change("score", stats::median, 0)
  )
}
