# Simulated series on which change_points() must be right by default, shared with the tests.
# A quiet design is a function that draws a network. A changing one also has the `times` of its
# changes, their `kinds`, and `what` they may be called.

# Binary edges with the n x n x K `means(t)`. A cell keeps its last value with probability
# `persistence`, but not at the times in `redrawn`. An undirected network reads the upper triangle.
binary_series <- function(means, times, persistence = 0, redrawn = integer(), directed = TRUE) {
  size <- dim(means(1))
  free <- which(if (directed) {
    slice.index(means(1), 1) != slice.index(means(1), 2)
  } else {
    slice.index(means(1), 1) < slice.index(means(1), 2)
  })
  state <- logical(length(free))
  cells <- lapply(seq_len(times), function(time) {
    fresh <- if (time %in% c(1, redrawn)) 1 else 1 - persistence
    # One uniform draw says both whether a cell is drawn again and, if so, its value.
    draw <- stats::runif(length(free)) / fresh
    state <<- draw < means(time)[free] | (state & draw >= 1)
    free[state]
  })
  at <- arrayInd(unlist(cells), size)
  event_network(
    at[, 1], at[, 2], at[, 3], rep(seq_len(times), lengths(cells)), size[1], times,
    directed = directed
  )
}

event_network <- function(from, to, layer, time, n, times, weight = 1, directed = TRUE) {
  coded <- function(x, count) {
    structure(as.integer(x), levels = as.character(seq_len(count)), class = "factor")
  }
  events <- data.frame(
    from = coded(from, n), to = coded(to, n), layer = layer, time = coded(time, times), weight
  )
  duase::as_multiplex(events, directed = directed)
}

block_means <- function(groups, within, between, layers = 1) {
  array(ifelse(outer(groups, groups, "=="), within, between), c(rep(length(groups), 2), layers))
}

is_weekend <- function(times) times %% 7 %in% c(6, 0)

two_blocks <- block_means(rep(1:2, each = 50), 0.2, 0.1, 2)

# Design B: two blocks of 50 in two layers, which become `after` at time 43.
design_b_series <- function(after = two_blocks, volume = function(time) 1, persistence = 0,
                            before = two_blocks, times = 84) {
  binary_series(function(time) volume(time) * if (time < 43) before else after, times, persistence)
}

# Design C: Poisson counts among three groups of uneven activity. `sent` and `received` give the
# nodes x times logarithms of further factors, and `moved` nodes change group halfway.
design_c_series <- function(moved = 0, times = 60, volume = rep(1, times),
                            sent = matrix(0, 60, times), received = sent) {
  activity <- stats::rlnorm(60, 0, 0.5)
  groups <- matrix(sample.int(3, 60, replace = TRUE), 60, times)
  movers <- seq_len(moved)
  groups[movers, seq_len(times) > times / 2] <- groups[movers, 1] %% 3 + 1
  blocks <- array(outer(c(0.1 + diag(0.4, 3)), rep(volume, each = 2)), c(3, 3, 2, times))
  by_slice <- function(logs) {
    array((activity * exp(logs))[, rep(seq_len(times), each = 2)], c(60, 2, times))
  }
  duase::sample_dmpsbm(
    60, blocks, groups,
    degrees = list(left = by_slice(sent), right = by_slice(received)), family = "poisson"
  )
}

# Design L: independent events among nodes whose activity follows Zipf's law.
event_log <- function(n, layers, events, exponent, volume, weight = 1) {
  node <- function() sample.int(n, events, replace = TRUE, prob = seq_len(n)^-exponent)
  time <- sample.int(length(volume), events, replace = TRUE, prob = volume)
  event_network(
    node(), node(), sample.int(layers, events, replace = TRUE), time, n, length(volume), weight
  )
}

# Events at a steady rate between two instants, grouped `by` a calendar unit.
dated_log <- function(events, start, end, by) {
  ends <- as.POSIXct(c(start, end), tz = "Europe/London")
  node <- function() sample.int(200, events, replace = TRUE, prob = seq_len(200)^-0.5)
  time <- ends[1] + stats::runif(events) * diff(as.numeric(ends))
  duase::as_multiplex(data.frame(from = node(), to = node(), time), by = by, directed = TRUE)
}

# Series in rows, each an autoregression that starts in its stationary law, or a walk from 0.
autoregressions <- function(count, times, coefficient, sd) {
  steps <- matrix(stats::rnorm(count * times, sd = sd), times)
  if (coefficient < 1) steps[1, ] <- steps[1, ] / sqrt(1 - coefficient^2)
  t(matrix(stats::filter(steps, coefficient, "recursive"), times))
}

regrouped <- function(moved) {
  block_means(replace(rep(1:2, each = 50), seq_len(moved), 2), 0.2, 0.1, 2)
}

# Each takes whether some nodes change group, and perhaps another number of times.
moving_designs <- local({
  b <- function(...) {
    function(changed, times = 84) design_b_series(regrouped(10 * changed), ..., times = times)
  }
  # The arguments of design_c_series() are drawn as it comes to use them, for its `times`.
  c_with <- function(...) {
    arguments <- eval(substitute(alist(...)))
    function(changed, times = 60) do.call(design_c_series, c(9 * changed, times, arguments))
  }
  list(
    "Q1 B" = b(),
    "Q1 C" = c_with(),
    "Q2 0.3" = b(persistence = 0.3),
    "Q2 0.5" = b(persistence = 0.5),
    "Q2 0.9" = b(persistence = 0.9),
    "Q3" = b(volume = function(time) if (is_weekend(time)) 0.5 else 1),
    "Q4" = c_with(
      ifelse(is_weekend(1:times), 0.3, 1), outer(stats::rnorm(60, sd = 0.3), is_weekend(1:times))
    ),
    "Q5 B" = b(volume = function(time) 1 + (time - 1) / 83),
    "Q5 C" = c_with(exp(1.2 * 1:times / 60)),
    "Q6" = c_with(sent = outer(stats::rnorm(60, sd = 0.6), (1:times - 1) / 59)),
    "Q7" = c_with(
      sent = autoregressions(60, times, 1, 0.05), received = autoregressions(60, times, 1, 0.05)
    ),
    "Q8" = c_with(
      sent = autoregressions(60, times, 0.7, 0.15), received = autoregressions(60, times, 0.7, 0.15)
    ),
    "Q9" = c_with(exp(c(autoregressions(1, times, 0.6, 0.2))))
  )
})

heavy_weights <- function(count) stats::rlnorm(count, 0, 2)

quiet_designs <- c(lapply(moving_designs, function(draw) function() draw(FALSE)), list(
  "Q10" = function() event_log(500, 3, 50000, 0.7, rep(1, 365)),
  "Q11 sparse" = function() event_log(100, 1, 500, 1, rep(1, 24)),
  "Q11 weights" = function() event_log(1000, 3, 20000, 1, rep(1, 24), heavy_weights(20000)),
  "Q12 months" = function() dated_log(1e5, "2021-01-01", "2023-06-19", "month"),
  "Q12 months, 1M" = function() dated_log(1e6, "2021-01-01", "2023-06-19", "month"),
  "Q12 weeks" = function() dated_log(1e5, "2023-01-02", "2023-11-10", "week"),
  "Q12 weeks, 1M" = function() dated_log(1e6, "2023-01-02", "2023-11-10", "week"),
  "Q12 hours" = function() dated_log(1e5, "2023-03-20", "2023-11-05", "hour"),
  "Q12 hours, 1M" = function() dated_log(1e6, "2023-03-20", "2023-11-05", "hour"),
  "Q13" = structure(type = "slope", function() {
    rising <- binary_series(function(time) two_blocks * (1 + time / 20), 30)
    subset(rising, times = c(1:10, 21:30))
  })
))

changing <- function(draw, times, what, kinds = "shift", within = 1) {
  list(draw = draw, times = times, what = what, kinds = kinds, within = within)
}

either <- c("pattern", "volume")

persistent_blocks <- function(persistence) {
  groups <- rep(1:4, each = 25)
  means <- list(block_means(groups, 0.5, 0.3), block_means(groups, 0.45, 0.2))
  binary_series(function(time) means[[1 + time %in% 51:100]], 150, persistence, c(51, 101), FALSE)
}

changing_designs <- c(
  stats::setNames(Map(function(draw, name) {
    time <- if (grepl("B|Q2|Q3", name)) 43 else 31
    changing(function() draw(TRUE), time, "pattern", within = 1 + (name == "Q2 0.9"))
  }, moving_designs, names(moving_designs)), paste("S1", names(moving_designs))),
  list(
    "S2" = changing(
      function() design_b_series(two_blocks * rep(c(1.2, 0.8), each = 1e4)), 43, either
    ),
    "S3" = changing(function() {
      design_b_series(two_blocks[c(51:55, 6:50, 1:5, 56:100), , ])
    }, 43, "pattern"),
    "S4" = changing(function() {
      after <- two_blocks
      after[1:10, 1:10, 2] <- 0.45
      design_b_series(after)
    }, 43, "pattern"),
    "S5" = changing(function() event_log(1000, 3, 20000, 1, rep(2:1, each = 12)), 13, "volume"),
    "S5 weights" = changing(function() {
      event_log(1000, 3, 20000, 1, rep(2:1, each = 12), heavy_weights(20000))
    }, 13, "volume"),
    "S6 0.5" = changing(function() persistent_blocks(0.5), c(51, 101), "pattern"),
    "S6 0.9" = changing(function() persistent_blocks(0.9), c(51, 101), "pattern"),
    "S7" = changing(function() {
      counts <- rep(c(4, 10, 2, 4), c(31, 45, 30, 45))
      between <- replace(rep(0.005, 151), c(17, 62, 92, 137), 0.015)
      blocks <- array(outer(c(1 - diag(10)), between) + c(diag(0.03, 10)), c(10, 10, 1, 151))
      duase::sample_dmpsbm(1000, blocks, ceiling(outer(1:1000, counts) / 1000), directed = FALSE)
    }, c(17, 32, 62, 77, 92, 107, 137), either, c("event", "shift")),
    "S8" = changing(function() {
      density <- seq(0.01, 0.2, length.out = 100) + 0.2 * (1:100 == 50)
      duase::sample_dmpsbm(100, array(density, c(1, 1, 1, 100)), directed = FALSE)
    }, 50, "volume", "event"),
    "S9" = changing(function() {
      after <- block_means(c(rep(1:2, each = 50), rep(1:2, 10)), 0.2, 0.1, 2)
      design_b_series(after, before = after * c(outer(1:120 <= 100, 1:120 <= 100)))
    }, 43, "turnover")
  )
)

# For one run: whether every change was `found`, and also named `right`; the `false` changes; and
# how many intervals `covered` the date, of those `checked`.
judge_changes <- function(changes, design) {
  number <- function(labels) match(labels, attr(changes, "series")$labels)
  times <- number(changes$time)
  nearest <- vapply(design$times, function(time) c(which.min(abs(times - time)), NA)[1], 0)
  hit <- (abs(times[nearest] - design$times) <= design$within) %in% TRUE
  named <- changes$kind[nearest] == rep_len(design$kinds, length(hit)) &
    changes$what[nearest] %in% design$what
  intervals <- stats::confint(changes)[nearest, ]
  covered <- number(intervals$earliest) <= design$times &
    design$times <= number(intervals$latest)
  c(
    found = all(hit), right = all(hit & named),
    false = length(times) - length(unique(nearest[hit])),
    covered = sum(covered, na.rm = TRUE), checked = sum(!is.na(covered))
  )
}
