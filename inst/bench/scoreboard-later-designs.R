# Simulated series that the method was not tuned to. Designs N were written after its form was
# fixed, and designs P after its constants were too.
# P2 then led to sharper dates in long series, and P6 was written after that.
# They use the generators of scoreboard-designs.R.

# Negative binomial counts with the n x n x K `means(t)`; a smaller `size` is more overdispersed.
# Times are months from January 2010 if `monthly`.
overdispersed_series <- function(means, times, size, directed = TRUE, monthly = FALSE) {
  counts <- vapply(seq_len(times), function(time) {
    mean <- means(time)
    kept <- slice.index(mean, 1) < slice.index(mean, 2) |
      (directed & slice.index(mean, 1) > slice.index(mean, 2))
    array(stats::rnbinom(length(mean), size, mu = mean * kept), dim(mean))
  }, array(0, dim(means(1))))
  at <- which(counts > 0, arr.ind = TRUE)
  if (monthly) {
    months <- format(seq(as.Date("2010-01-01"), by = "month", length.out = times), "%Y-%m")
    events <- data.frame(
      from = at[, 1], to = at[, 2], layer = at[, 3], time = months[at[, 4]], weight = counts[at]
    )
    return(duase::as_multiplex(events, directed = directed))
  }
  event_network(at[, 1], at[, 2], at[, 3], at[, 4], nrow(counts), times, counts[at], directed)
}

# Block means, times the product of two nodes' log-normal activities.
uneven_means <- function(groups, activity, within, between, layers = 1) {
  block_means(groups, within, between, layers) * c(outer(activity, activity))
}

# Each takes whether it changes.
later_designs <- list(
  # Twelve periods of an undirected network. A quarter of the nodes change group at 7.
  "N1 short" = function(changed) {
    groups <- rep(1:3, each = 50)
    moved <- replace(groups, seq_len(38 * changed), 2)
    means <- lapply(list(groups, moved), block_means, 0.25, 0.08)
    binary_series(function(time) means[[1 + (time >= 7)]], 12, 0.2, directed = FALSE)
  },
  # 2,000 periods of a small network with a week. One block goes from 0.25 to 0.35 at 1,300.
  "N2 long" = function(changed) {
    before <- block_means(rep(1:2, each = 15), 0.25, 0.1)
    after <- before
    after[1:15, 1:15, ] <- 0.25 + 0.1 * changed
    binary_series(function(time) {
      (if (is_weekend(time)) 0.6 else 1) * if (time < 1300) before else after
    }, 2000)
  },
  # Overdispersed counts in three layers. One layer gains 40% at 25.
  "N3 overdispersed" = function(changed) {
    means <- uneven_means(rep(1:4, 20), stats::rlnorm(80, 0, 0.8), 1, 0.2, 3)
    overdispersed_series(function(time) {
      means * rep(c(1, 1, 1 + 0.4 * changed * (time >= 25)), each = 6400)
    }, 40, 0.5)
  },
  # Eight years by month, undirected, with growth and a season of each group's own. Eight nodes
  # change group in the 61st month.
  "N4 yearly" = function(changed) {
    groups <- rep(1:2, 35)
    activity <- stats::rlnorm(70, 0, 0.6)
    overdispersed_series(function(time) {
      now <- ifelse(seq_len(70) <= 8 * changed * (time >= 61), 3 - groups, groups)
      season <- exp(0.3 * sin(2 * pi * time / 12 + groups) + time / 300)
      uneven_means(now, activity * season, 0.8, 0.15)
    }, 96, 3, directed = FALSE, monthly = TRUE)
  },
  # A large sparse log whose volume wanders. Period 120 has twice the events.
  "N5 wandering log" = function(changed) {
    volume <- exp(c(autoregressions(1, 200, 1, 0.03)))
    volume[120] <- volume[120] * (1 + changed)
    event_log(5000, 4, 2e5, 0.8, volume, stats::rgeom(2e5, 0.3) + 1)
  },
  # Three years by week, with a yearly wave and wandering activity. Ten of 60 nodes leave at 100.
  "N6 weekly" = function(changed) {
    logs <- stats::rnorm(60, sd = 0.5) + autoregressions(60, 156, 0.9, 0.05)
    overdispersed_series(function(time) {
      there <- seq_len(60) > 10 * changed * (time >= 100)
      wave <- 1 + 0.3 * cos(2 * pi * time / 52)
      uneven_means(rep(1:3, 20), exp(logs[, time]) * there, 0.6 * wave, 0.1 * wave, 2)
    }, 156, 2)
  },
  # Fourteen periods of overdispersed counts. Ten of 90 nodes triple their sending at 9.
  "P1 short" = function(changed) {
    means <- uneven_means(rep(1:3, 30), stats::rlnorm(90, 0, 0.5), 1.5, 0.3, 2)
    louder <- rep(c(1 + 2 * changed, 1), c(10, 80))
    overdispersed_series(function(time) means * if (time >= 9) louder else 1, 14, 1)
  },
  # 2,000 periods of a small, undirected network whose edges persist. Six nodes regroup at 700.
  "P2 long" = function(changed) {
    groups <- rep(1:2, each = 20)
    moved <- replace(groups, seq_len(6 * changed), 2)
    means <- lapply(list(groups, moved), block_means, 0.3, 0.1)
    binary_series(function(time) means[[1 + (time >= 700)]], 2000, 0.4, directed = FALSE)
  },
  # Five years by month, with a quiet August and December, and decline. Volume halves in month 40.
  "P3 yearly" = function(changed) {
    means <- uneven_means(rep(1:4, 25), stats::rlnorm(100, 0, 1), 0.5, 0.1, 3)
    overdispersed_series(function(time) {
      holiday <- if (time %% 12 %in% c(8, 0)) 0.6 else 1
      means * holiday * exp(-time / 100) / (1 + changed * (time >= 40))
    }, 60, 1.5, monthly = TRUE)
  },
  # A large, sparse, undirected network in five blocks. Two blocks mix in period 30 alone.
  "P4 large" = function(changed) {
    blocks <- array(0.002 + diag(0.012, 5), c(5, 5, 1, 48))
    blocks[1, 2, 1, 30] <- blocks[2, 1, 1, 30] <- 0.002 + 0.003 * changed
    duase::sample_dmpsbm(1500, blocks, degrees = stats::runif(1500, 0.4, 1.6), directed = FALSE)
  },
  # Six layers with shares that wander, and heavy weights. Fifteen of 75 nodes join at 70.
  "P5 layers" = function(changed) {
    logs <- autoregressions(6, 120, 0.8, 0.1)
    activity <- stats::rlnorm(75, 0, 0.7)
    overdispersed_series(function(time) {
      there <- seq_len(75) > 15 * changed * (time < 70)
      means <- uneven_means(rep(1:3, 25), activity * there, 0.4, 0.05, 6)
      means * rep(exp(logs[, time]), each = 75^2)
    }, 120, 0.2)
  },
  # 1,500 periods of overdispersed counts. Five of 36 nodes change group at 400.
  "P6 long counts" = function(changed) {
    activity <- stats::rlnorm(36, 0, 0.4)
    means <- lapply(c(0, 5 * changed), function(moved) {
      uneven_means((1:36 + (1:36 <= moved)) %% 3, activity, 0.7, 0.15)
    })
    overdispersed_series(function(time) means[[1 + (time >= 400)]], 1500, 2)
  }
)

later_quiet_designs <- lapply(later_designs, function(draw) function() draw(FALSE))

later_changing_designs <- Map(
  function(draw, ...) changing(function() draw(TRUE), ...), later_designs,
  c(7, 1300, 25, 61, 120, 100, 9, 700, 40, 30, 70, 400),
  replace(rep("pattern", 12), c(5, 9, 6, 11), rep(c("volume", "turnover"), each = 2)),
  replace(rep("shift", 12), c(5, 10), "event")
)
names(later_changing_designs) <- paste(names(later_designs), "changed")
