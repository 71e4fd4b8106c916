# Seasons of ordinary movement: a mean for each place in the cycle, in every series.

# What the calendar makes likely, in periods. Other lengths pay for having been searched for.
natural_seasons <- list(hour = c(24, 168), day = 7, week = 52, month = 12, quarter = 4)
longest_searched_season <- 60
# Two repeats cannot tell a season from a change that reverts.
fewest_cycles <- 3
# A season that is not there costs little, but it is reported.
season_level <- 1e-3
# A season shows in the volume, or in the few series of layers and blocks that vary most.
most_season_series <- 20

check_season <- function(season, count) {
  if (is.null(season) || isFALSE(season)) {
    return(season)
  }
  if (!is_number(season) || season != round(season) || season < 2) {
    abort("`season` must be a whole number of periods, at least 2; FALSE for none; or NULL.")
  }
  if (2 * season > count) {
    abort(
      "A `season` of ", format_count(season), " needs at least ", format_count(2 * season),
      " times that are not gaps, and the fit has ", format_count(count), "."
    )
  }
  season
}

season_design <- function(movement) {
  do.call(cbind, lapply(movement$seasons, function(season) {
    phase <- round(movement$axis$places) %% season
    1 * outer(phase, unique(phase)[-1], "==")
  }))
}

# The length of the clearest season that `movement` lacks, or NULL. Each candidate gets an analysis
# of variance of the whitened series, with Bonferroni's correction.
find_season <- function(movement, changes) {
  places <- round(movement$axis$places)
  natural <- natural_seasons[[movement$axis$unit %||% "none"]]
  candidates <- setdiff(c(natural, 2:longest_searched_season), movement$seasons)
  # Nights and weekends may be gaps, so in the calendar's cycles only the places seen count.
  seen <- vapply(candidates, function(season) length(unique(places %% season)), 0)
  is_natural <- candidates %in% natural & seen > 1 & length(places) / seen > fewest_cycles - 0.5
  candidates <- candidates[is_natural | fewest_cycles * candidates <= length(places)]
  if (length(candidates) == 0) {
    return(NULL)
  }
  views <- movement$views[intersect(c("volume", "layers", "blocks"), names(movement$views))]
  white <- do.call(cbind, lapply(views, function(view) {
    leading <- utils::head(seq_along(view$weights), most_season_series)
    whiten_view(keep_series(view, leading), movement, changes)
  }))
  left <- length(places) - ncol(movement_design(movement, changes))
  # Errors that are skewed and cut do not average to zero, which every cycle would seem to explain.
  white <- scale(white, scale = FALSE)
  squares <- colSums(white^2)
  # Half of the level goes to the volume.
  tries <- 2 * c(1, rep(ncol(white), ncol(white) - 1))
  counted <- cbind(1, white)
  log_p <- vapply(candidates, function(season) {
    sums <- rowsum(counted, places %% season, reorder = FALSE)
    share <- colSums(sums[, -1, drop = FALSE]^2 / sums[, 1]) / squares
    df <- c(nrow(sums), max(left - nrow(sums), 1)) / 2
    own <- stats::pbeta(share, df[1], df[2], lower.tail = FALSE, log.p = TRUE)
    min(0, own + log(tries), na.rm = TRUE)
  }, 0)
  log_p <- log_p + log(ifelse(candidates %in% natural, 1, length(candidates)))
  if (min(log_p) < log(season_level)) candidates[which.min(log_p)]
}
