#' How unusual is each period?
#'
#' Scores every period as a one-period event, under the model of ordinary movement that
#' [change_points()] describes. Shifts that last three periods or more are fitted first, so the
#' periods around them are judged against their own side.
#'
#' @inheritParams change_points
#' @param fit A fit, as [duase()] returns, with at least three times that are not gaps.
#' @return A data frame of class `duase_anomalies` with a row for each time, most unusual first:
#'   * `time`, and its `score`, as in [change_points()];
#'   * `p_value`, for that period alone: among 100 ordinary periods, about one is under 0.01;
#'   * the `node` and the `layer` whose series add most to the score, or `NA` if none adds any.
#'
#'   Gaps come last, with `NA`. The plot shows the scores over time, and names the `top` 5.
#' @examples
#' # A simulated network in which node 7 receives far more edges at time 12.
#' set.seed(1)
#' graphs <- replicate(20, matrix(rbinom(2500, 1, 0.2), 50), simplify = FALSE)
#' graphs[[12]][, 7] <- rbinom(50, 1, 0.9)
#' unusual <- anomalies(duase(graphs, d = 1))
#' head(unusual, 3)
#' plot(unusual)
#' @export
anomalies <- function(fit, season = NULL, threads = getOption("duase.threads")) {
  local_threads(threads)
  fit <- check_fit(fit)
  study <- study_changes(fit, "level", formals(change_points)$level, season)
  movement <- study$movement
  labels <- movement$axis$labels
  shifts <- lasting_shifts(study$found, length(labels))
  open <- matrix(TRUE, length(labels), dimnames = list(NULL, "event"))
  scans <- scan_movement(movement, shifts, "event")
  usual <- lapply(scans, usual_scores, open)
  first <- period_scores(scans, usual)
  aside <- utils::head(order(first$p_value), min(most_set_aside, sum(first$p_value <= aside_level)))
  events <- Map(c, shifts, list(aside, rep("event", length(aside))))
  table <- period_scores(scan_movement(movement, events, "event"), usual)
  table[aside, ] <- first[aside, ]
  leader <- function(owner) {
    parts <- score_parts(movement, shifts, "event", owner)
    if (is.null(parts)) {
      return(NA_character_)
    }
    best <- max.col(parts, "first")
    ifelse(parts[cbind(seq_along(best), best)] > 0, colnames(parts)[best], NA_character_)
  }
  table <- cbind(table, node = leader("node"), layer = leader("layer"))
  times <- fit$network$times
  table <- cbind(time = times, table[match(times, labels), ])
  structure(
    table[order(-table$score), ],
    row.names = seq_along(times), axis = axis_of(fit$network, "time"),
    ordinary = describe_movement(movement, study$found), class = table_class("duase_anomalies")
  )
}

# An unusual period makes its neighbours look like the way to it and back. So the clearest are set
# aside, and the rest scored again.
aside_level <- 0.1
most_set_aside <- 20

period_scores <- function(scans, usual) {
  verdicts <- Map(judge_scan, scans, usual)
  log_p <- do.call(pmin, unname(lapply(verdicts, `[[`, "log_p")))
  data.frame(
    score = c(overall_score(lapply(verdicts, `[[`, "z"))),
    p_value = pmin(1, length(scans) * exp(c(log_p)))
  )
}

# A state that lasts fewer periods is an anomaly itself.
fewest_lasting_periods <- 3

lasting_shifts <- function(changes, count) {
  at <- sort(changes$at[changes$kind == "shift"])
  lasts <- diff(c(1, at, count + 1)) >= fewest_lasting_periods
  at <- at[lasts[-1] & lasts[-length(lasts)]]
  list(at = at, kind = rep("shift", length(at)))
}
