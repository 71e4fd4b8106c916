# What change_points() keeps of the model, to print and to draw.

# A way of moving is named if this share of a view's series, by weight, follow it.
notable_share <- 0.5
# The pattern's axes come from this many series of each view, those that vary most.
most_drawn_series <- 25

# Phrases such as "a season of 7 days" and "steady growth". `changes` is from search_changes().
describe_movement <- function(movement, changes) {
  if (length(movement$axis$places) < fewest_telling_periods) {
    return("not known from so few times")
  }
  motions <- movement$motions
  is_common <- function(motion) colSums(changes$shares[motion, , drop = FALSE]) > notable_share
  trend <- is_common(motions[, "trend"] > 0)
  # A search with `normalise` may have left the volume out.
  is_volume <- names(trend) == "volume"
  volume <- stats::lm.fit(
    cbind(movement$axis$places, movement_design(movement, changes)), movement$views$volume$values
  )
  unit <- movement$axis$unit %||% "period"
  c(
    vapply(movement$seasons, function(season) paste("a season of", counted(season, unit)), ""),
    if (any(trend[is_volume])) {
      if (volume$coefficients[[1]] > 0) "steady growth" else "steady decline"
    },
    if (any(trend[!is_volume])) "a steady trend in the pattern",
    if (any(is_common(motions[, "persistence"] == 1 & motions[, "trend"] == 0))) "drift",
    if (movement$persistence > 0 || any(is_common(motions[, "wander"] > 0 & motions[, 1] < 1))) {
      "persistence from one period to the next"
    }
  )
}

# A periods x series matrix of the volume and of the pattern's two leading axes, less the effects of
# season and exposure.
judged_series <- function(movement, changes) {
  places <- movement$axis$places
  nuisance <- cbind(movement$known[, -1, drop = FALSE], season_design(movement))
  design <- qr(cbind(nuisance, 1, places, change_design(changes, places)))
  adjusted <- lapply(movement$views, function(view) {
    view <- keep_series(view, utils::head(seq_along(view$weights), most_drawn_series))
    is_line <- apply(nuisance, 2, identical, places)
    effects <- qr.coef(design, view$values)[seq_len(ncol(nuisance)), , drop = FALSE]
    effects[is.na(effects) | is_line] <- 0
    values <- scale(view$values - nuisance %*% effects, scale = FALSE)
    # In units of the steps between periods, so that what lasts stands out.
    list(values = values, unit = sqrt(mean(diff(values)^2) + mean(view$floors)))
  })
  pattern <- do.call(cbind, lapply(adjusted[-1], function(view) view$values / view$unit))
  if (!is.null(pattern)) {
    axes <- svd(pattern, nu = min(2, ncol(pattern)), nv = 0)
    pattern <- orient_axes(scale_columns(axes$u, axes$d[seq_len(ncol(axes$u))]), seq_along(places))
    colnames(pattern) <- paste("Pattern, axis", seq_len(ncol(pattern)))
  }
  cbind("Volume, against its mean" = exp(c(adjusted$volume$values)), pattern)
}
