# The settings that stability() tries.

# Fewer periods would miss changes for that reason alone. In simulations, a blatant shift in the
# middle of a period was missed in a quarter of series of 12 periods, and in none of 16.
fewest_default_periods <- 16

# Weeks fit into no longer period.
next_periods <- c(hour = "day", day = "week", month = "quarter", quarter = "year")

# A list of the distinct `values`, as `check` returns them.
each_setting <- function(values, arg, check, ...) {
  if (!is.vector(values) || length(values) == 0) {
    abort("`", arg, "` must be a vector of one setting or more, or NULL for the default.")
  }
  unique(lapply(unname(values), check, arg = arg, ...))
}

nearby_dimensions <- function(fit) {
  own <- length(fit$values)
  most <- min(most_series_dimensions, unfolded_size(fit$network, "double"))
  near <- unique(pmin(ceiling(min(own, most) * 2^c(0, -1, 1, -2, 2)), most))
  sort(c(if (most < most_series_dimensions) near[1] else own, utils::head(near[-1], 2)))
}

usual_transforms <- function(network) {
  if (network$transform != "none" || is_binary(network)) {
    return(if (network$transform == "binary") "binary" else "none")
  }
  weights <- cell_weights(network)
  counts <- lapply(c("from", "to"), function(side) {
    sum_over_present(all_runs(network, side), length(network$times))
  })
  cells <- length(network$layers) * sum(counts[[1]] * counts[[2]])
  transforms[c(TRUE, all(weights > -1), length(weights) < cells / 2)]
}

check_transform <- function(transform, arg, network) {
  transform <- check_choice(transform, transforms, arg)
  if (network$transform == "binary" && transform != "binary") {
    abort(
      "`transform = \"", transform, "\"` needs the weights, which ", describe_transform(network),
      ". Build the network again from its events, with no transform."
    )
  }
  transform
}

usual_periods <- function(network) {
  calendar <- network$calendar
  unit <- calendar$unit %||% calendar$step
  steps <- diff(calendar$start)
  # A node that is there for part of a longer period would seem to be less active in it.
  can_add <- network$transform != "unknown" && is.null(network[["presence"]])
  longer <- if (!can_add || anyNA(calendar$start)) {
    NULL
  } else if (is.numeric(unit)) {
    2 * unit
  } else if (isTRUE(unit %in% names(next_periods))) {
    next_periods[[unit]]
  } else if (!calendar$dated && length(steps) > 0 && all(steps > 0)) {
    2 * usual_value(steps)
  }
  recorded <- if (!is.null(longer)) longer_periods(network, longer)$positions[!gap_times(network)]
  c(list(NA), if (length(unique(recorded)) >= fewest_default_periods) longer)
}

# NULL for the network's own periods.
check_period <- function(by, arg, network) {
  by <- if (!(rlang::is_scalar_atomic(by) && is.na(by))) check_by(by)
  if (!identical(by, network$calendar$unit)) by
}
