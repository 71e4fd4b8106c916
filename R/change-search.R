# The search for changes under a model of ordinary movement.

# Changes hide each other, as several steps look like a random walk. So the search takes any that
# would come up with less than this chance, until so many in a row have failed and grow no stronger.
search_chance <- 0.2
search_patience <- 3
# A change moves at most this far once the others are known.
nudge_periods <- 3
# The knee blurred dates in simulated series of 2,000 periods, and not in those of 150.
fewest_long_periods <- 200

# Returns `at` and `kind`, and for each change its `p_value`, its `verdicts` (the `z` and `log_p` in
# each view) and its `profiles` (twice the log likelihood that each other period gives up);
# and the `shares` of the motions in each view.
# `wanted` is the number of changes, or NULL for those that are significant at `level`.
search_changes <- function(movement, type, level, wanted = NULL) {
  search <- new_search(movement, type, level, wanted)
  changes <- add_changes(search, wanted)
  repeat {
    changes <- join_events(settle_changes(search, changes))
    each <- seq_along(changes$at)
    verdicts <- lapply(each, judge_change, search = search, changes = changes)
    log_p <- vapply(verdicts, `[[`, 0, "overall")
    p_value <- pmin(1, search$tries * exp(log_p))
    if (!is.null(wanted) || all(p_value <= level)) break
    # Two rows for one change fail together, and one may pass without the other.
    failed <- which(p_value > level)
    changes <- keep_changes(changes, -failed[log_p[failed] >= stats::median(log_p[failed])])
  }
  shares <- vapply(search$scan(changes), `[[`, movement$motions[, 1], "shares")
  found <- c(changes, list(p_value = p_value, verdicts = verdicts))
  found$at <- sharpen_dates(movement, type, changes, wanted)
  if (is.null(wanted)) found <- join_shifts(found)
  changes <- found[names(changes)]
  profiles <- lapply(seq_along(found$at), date_profile, search = search, changes = changes)
  c(found, list(profiles = profiles, shares = shares))
}

# In a long series a shift's likelihood ratios lie so far past the knee that they hardly tell one
# period from the next. So there it is dated once more, with no knee.
sharpen_dates <- function(movement, type, changes, wanted) {
  if (length(movement$axis$places) < fewest_long_periods || !"shift" %in% changes$kind) {
    return(changes$at)
  }
  settled <- settle_changes(new_search(c(movement, knee = Inf), type, 1, wanted), changes)
  same <- changes$kind == "shift" & settled$kind == "shift"
  at <- ifelse(same, settled$at, changes$at)
  if (anyDuplicated(at)) changes$at else at
}

# A shift that starts within a period is a step into that period and another out of it. Shifts in a
# row are one change, with the date of the first and the verdict of the strongest.
join_shifts <- function(found) {
  found <- keep_changes(found, order(found$at))
  is_shift <- found$kind == "shift"
  run <- cumsum(!(is_shift & (found$at - 1) %in% found$at[is_shift]))
  found$at <- found$at[match(run, run)]
  strongest <- order(run, vapply(found$verdicts, `[[`, 0, "overall"))
  keep_changes(found, strongest[!duplicated(run[strongest])])
}

keep_changes <- function(changes, which) {
  lapply(changes, `[`, which)
}

# The `count` of periods, the `kinds` of change that are scored, and what open_places() needs.
scan_plan <- function(movement, type, wanted = NULL) {
  count <- length(movement$axis$places)
  kinds <- c("shift", "event", if (movement$persistence > 0) "gradual")
  list(
    count = count, kinds = if (type == "slope") "kink" else kinds,
    # An event takes up two places, which may leave too few for a number that was asked for.
    events = 2 * max(wanted, 0) < count, settles = movement$persistence > 0 && is.null(wanted)
  )
}

new_search <- function(movement, type, level, wanted) {
  search <- scan_plan(movement, type, wanted)
  # A gradual shift is much the same try as a sudden one.
  places <- if (type == "slope") search$count - 2 else 2 * search$count - 3
  search$tries <- places * length(movement$views)
  search$bar <- log(level / search$tries)
  scans <- list()
  search$scan <- function(changes) {
    key <- paste(c("with", sort(paste(changes$at, changes$kind))), collapse = " ")
    if (is.null(scans[[key]])) scans[[key]] <<- scan_movement(movement, changes, search$kinds)
    scans[[key]]
  }
  # Fitting a change lowers the noise that others are measured in, which can hide one that stood
  # out `at_first`.
  search$at_first <- further_log_p(search, no_changes)
  search
}

# For each view, the log p-value of one more change at every period and of every kind.
further_log_p <- function(search, changes) {
  open <- open_places(search, changes)
  lapply(search$scan(changes), function(scan) {
    judge_scan(scan, usual_scores(scan, open, robust = TRUE))$log_p
  })
}

# Periods x kinds: where a further change would be a new one. An event in the first or last period
# cannot be told from a shift, and is one.
open_places <- function(search, changes) {
  kinds <- search$kinds
  open <- matrix(TRUE, search$count, length(kinds), dimnames = list(NULL, kinds))
  open[c(1, changes$at), ] <- FALSE
  open[changes$at[changes$kind == "event"] + 1, kinds != "event"] <- FALSE
  open[changes$at[changes$kind == "shift"] - 1, kinds == "event"] <- FALSE
  if (search$settles) open[pmin(changes$at[changes$kind == "shift"] + 1, search$count), ] <- FALSE
  open[search$count, kinds %in% c("event", "gradual")] <- FALSE
  open[2, kinds == "kink"] <- FALSE
  open[, kinds == "event" & !search$events] <- FALSE
  open
}

# Adds the strongest change, again and again, and keeps those up to the last that is significant.
add_changes <- function(search, wanted, changes = no_changes) {
  failed <- numeric()
  bar <- if (is.null(wanted)) trying_bar(search) else 0
  while (length(changes$at) < (wanted %||% Inf)) {
    new <- strongest_change(search, changes, bar)
    if (is.null(new)) break
    changes <- with_change(search, changes, new)
    log_p <- last_log_p(search, changes)
    failed <- if (is.null(wanted) && log_p > search$bar) c(failed, log_p)
    if (length(failed) >= search_patience && log_p > min(failed)) break
  }
  changes <- keep_changes(changes, seq_len(length(changes$at) - length(failed)))
  if (length(failed) < search_patience) changes else try_once_more(search, changes)
}

# Failures can use up the search's patience, so each view's best by its p-value gets a last try.
try_once_more <- function(search, changes) {
  open <- open_places(search, changes)
  log_p <- lapply(further_log_p(search, changes), function(own) ifelse(open, own, Inf))
  likely <- Filter(function(own) min(own) <= search$bar / 2, log_p[order(vapply(log_p, min, 0))])
  for (new in unique(lapply(likely, function(own) best_change(search, -own)))) {
    more <- with_change(search, changes, new)
    if (last_log_p(search, more) <= search$bar) {
      return(add_changes(search, NULL, more))
    }
  }
  changes
}

with_change <- function(search, changes, new) {
  Map(c, changes, place_change(search, changes, new)[names(changes)])
}

last_log_p <- function(search, changes) {
  judge_change(search, changes, length(changes$at))$overall
}

# One of several steps in a short series explains little of it, so there more are tried.
trying_bar <- function(search) {
  max(log(search_chance / search$tries), log(min((5 / search$count)^3, 0.2)), search$bar)
}

# Of the further changes to which the model gives a log p-value under `bar`, the one that stands out
# most; or NULL.
strongest_change <- function(search, changes, bar) {
  scans <- search$scan(changes)
  # What is ordinary is learnt from the periods that are left.
  if (bar < 0 && scans[[1]]$freedom <= max(1, length(changes$at))) {
    return(NULL)
  }
  open <- open_places(search, changes)
  strength <- Reduce(pmax, lapply(scans, function(scan) {
    unlikely <- open & model_log_p(scan) <= bar
    if (!any(unlikely)) {
      return(array(-Inf, dim(open)))
    }
    # A shift raises the scores of all shifts, so the calmest kind says what is usual.
    usual <- apply(usual_scores(scan, open, robust = TRUE), 1, min)
    ifelse(unlikely, (normal_scores(scan) - usual[["centre"]]) / usual[["spread"]], -Inf)
  }))
  if (max(strength) > -Inf) best_change(search, strength)
}

# The period and kind at which a periods x kinds matrix is largest.
best_change <- function(search, values) {
  best <- arrayInd(which.max(values), dim(values))
  kind <- search$kinds[best[2]]
  list(at = best[1], kind = if (kind == "gradual") "shift" else kind)
}

scored_as <- function(search, kind) {
  intersect(c(kind, if (kind == "shift") "gradual"), search$kinds)
}

row_minima <- function(x) {
  do.call(pmin, lapply(seq_len(ncol(x)), function(column) x[, column]))
}

# The likeliest period and kind for a `change`, near where it is and given the `others`, and the
# `evidence` for every period: minus twice the model's log p-values in the views that see it.
place_change <- function(search, others, change) {
  log_p <- lapply(search$scan(others), model_log_p)
  here <- vapply(log_p, function(own) min(own[change$at, scored_as(search, change$kind)]), 0)
  evidence <- -2 * Reduce(`+`, log_p[here <= max(search$bar, min(here))])
  evidence[!open_places(search, others) & row(evidence) != change$at] <- -Inf
  evidence[c(1, search$count), search$kinds %in% c("event", "gradual")] <- -Inf
  close <- replace(evidence, abs(row(evidence) - change$at) > nudge_periods, -Inf)
  c(best_change(search, close), list(evidence = -row_minima(-evidence)))
}

# The `z` and `log_p` in each view of one of the `changes`, against the scores that they all leave,
# and its `overall` log p-value.
judge_change <- function(search, changes, index) {
  open <- open_places(search, changes)
  own <- function(values) values[changes$at[index], scored_as(search, changes$kind[index])]
  verdicts <- mapply(function(without, with, at_first) {
    judged <- judge_scan(without, usual_scores(with, open))
    still <- pmax(own(at_first), own(model_log_p(without)))
    c(z = max(own(judged$z)), log_p = min(own(judged$log_p), still))
  }, search$scan(keep_changes(changes, -index)), search$scan(changes), search$at_first)
  c(lapply(asplit(verdicts, 1), c), overall = min(verdicts["log_p", ]))
}

# Moves each change to its best place given the others.
settle_changes <- function(search, changes) {
  for (index in seq_along(changes$at)) {
    change <- keep_changes(changes, index)
    new <- place_change(search, keep_changes(changes, -index), change)
    # A shift that overshoots can score as an event, which would not explain what lasts.
    if (search$settles && new$kind == "event" && change$kind == "shift") next
    changes$at[index] <- new$at
    changes$kind[index] <- new$kind
  }
  changes
}

# After the first of two events in a row the network does not return: they are a shift, and a shift
# back.
join_events <- function(changes) {
  for (first in order(changes$at)) {
    second <- match(changes$at[first] + 1, changes$at)
    is_pair <- all(changes$kind[c(first, second)] %in% "event")
    if (is_pair && !(changes$at[first] + 2) %in% changes$at) {
      changes$kind[c(first, second)] <- "shift"
      changes$at[second] <- changes$at[second] + 1L
    }
  }
  changes
}

# A change's date is sought between the lasting changes on either side of it.
date_profile <- function(search, changes, index) {
  at <- changes$at[index]
  others <- keep_changes(changes, -index)
  evidence <- place_change(search, others, keep_changes(changes, index))$evidence
  walls <- c(1, others$at[others$kind != "event"], search$count + 1)
  periods <- (max(walls[walls < at]) + 1):(min(walls[walls > at]) - 1)
  list(period = periods, deficit = evidence[at] - evidence[periods])
}
