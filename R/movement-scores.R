# From the scores of scan_movement() to p-values. The model gives them a law, but real series are
# never quite as it says, so a score must also stand out from the series' scores at other times.

# The mean of 2 log(1 - s + s exp(q / 2)), for q chi-squared on 1 and s = `touched_share`. Its tail
# is that of a chi-squared with this many degrees of freedom.
mean_score <- 0.4
# The model's own variance counts as this many other times, so that short series can be judged.
model_periods <- 6
# Series that share a node, and motions chosen from the data, make the model's tail too light: on
# simulated networks that drift, this share of its log p-values is earned.
model_trust <- 0.87
# One period's scores in the views are so alike that two of them are about one try.
alike_views <- 2
# A long series shows the tail of its events' scores, in this share of its times, if that is ten.
tail_share <- 0.05
fewest_tail_periods <- 10

# Wilson and Hilferty's cube root makes a chi-squared score near normal.
normal_scores <- function(scan) {
  3 * (((scan$scores + 1) / (mean_score * scan$count + 1))^(1 / 3) - 1)
}

# Pearson's approximation to a weighted sum of chi-squareds, which matches three moments.
model_log_p <- function(scan) {
  freedom <- mean_score * scan$tail_count
  excess <- (scan$scores - mean_score * scan$count) * sqrt(scan$tail_count / scan$count)
  trust <- ifelse(scan$count > 1, model_trust, 1)
  log_p <- stats::pchisq(freedom + excess, freedom, lower.tail = FALSE, log.p = TRUE)
  replace(trust * log_p, scan$too_thin, 0)
}

# The `centre`, `spread` and its `df` for each kind of score, from the times that are `open`.
# Shifts must not hide each other, so until any is fitted theirs are `robust`. Spikes that recur are
# a series' noise, so only the largest event is left out.
usual_scores <- function(scan, open, robust = FALSE) {
  freedom <- mean_score * scan$count
  expected <- 2 * freedom / (freedom + 1.5)^2
  scores <- normal_scores(scan)
  usual <- vapply(colnames(scores), function(kind) {
    own <- scores[open[, kind], kind]
    # Neighbouring scores are alike, and the median deviation is half as precise as the variance.
    df <- max(length(own) - 1, 0) / 2
    centre <- stats::median(own)
    spread <- stats::sd(own[-which.max(own)])
    if (robust && kind != "event") spread <- stats::mad(own, centre)
    variance <- (df * spread^2 + model_periods * expected) / (df + model_periods)
    c(
      centre = max(centre, -expected / 3, na.rm = TRUE),
      spread = sqrt(max(variance, expected, na.rm = TRUE)), df = df + model_periods
    )
  }, c(centre = 0, spread = 0, df = 0))
  if ("event" %in% colnames(scores)) {
    attr(usual, "tail") <- usual_tail(scores[open[, "event"], "event"])
  }
  usual
}

# The `count` of the highest scores but one, the `floor` that they pass, and their total `excess`.
usual_tail <- function(scores) {
  count <- floor(tail_share * length(scores))
  if (count >= fewest_tail_periods) {
    top <- sort(scores, decreasing = TRUE)[1 + seq_len(count + 1)]
    list(count = count, floor = min(top), excess = sum(top - min(top)))
  }
}

# A few edges a period are far from normal, which thousands of tries find out. So an event must
# also be unlikely if the highest scores fall off exponentially, at the rate that they show.
tail_log_p <- function(scores, tail) {
  beyond <- pmax(scores - tail$floor, 0) / (tail$excess + .Machine$double.eps)
  ifelse(beyond > 0, log(tail_share) - tail$count * log1p(beyond), -Inf)
}

# How far each score of `scan` lies above the `usual`, in standard deviations.
standing <- function(scan, usual) {
  own <- usual[, colnames(scan$scores), drop = FALSE]
  z <- t((t(normal_scores(scan)) - own["centre", ]) / own["spread", ])
  if (!"event" %in% colnames(usual)) {
    return(z)
  }
  ends <- lone_shifts(scan)
  as_event <- (normal_scores(scan)[ends, ] - usual["centre", "event"]) / usual["spread", "event"]
  z[ends, ] <- pmin(z[ends, ], as_event)
  z
}

# The rows of a scan in which a shift rests on one period, and so has an event's tail.
lone_shifts <- function(scan) {
  scan$lone %||% c(2, nrow(scan$scores))
}

# For one view, the `z` and the `log_p` of one try at every period and kind.
judge_scan <- function(scan, usual) {
  z <- standing(scan, usual)
  df <- rep(usual["df", colnames(z)], each = nrow(z))
  among <- stats::pt(z, df, lower.tail = FALSE, log.p = TRUE)
  log_p <- pmax(model_log_p(scan), among - log(alike_views))
  if (!is.null(attr(usual, "tail"))) {
    is_lone <- colnames(z)[col(z)] == "event" | row(z) %in% lone_shifts(scan)
    log_p[is_lone] <- pmax(log_p, tail_log_p(normal_scores(scan), attr(usual, "tail")))[is_lone]
  }
  list(z = z, log_p = log_p)
}

# One number for all views: the length of the vector of their positive `z`, a list of alike arrays.
overall_score <- function(z) {
  sqrt(Reduce(`+`, lapply(z, function(own) pmax(own, 0)^2)))
}
