# The one message that says which covariances are missing or widened, why, and what to do.
explain_covariances <- function(result, fit, count) {
  noisy <- setdiff(seq_along(fit$values), c(result$clear, result$stars))
  any_clear <- length(result$clear) > 0
  notes <- c(
    if (length(result$stars) > 0) star_note(result, fit$network),
    if (length(noisy) > 0) noise_note(noisy, fit),
    if (result$inactive > 0) paste0("NA for ", format_count(result$inactive), " with no edges."),
    if (any_clear && result$unplaced > 0) {
      paste(
        "NA for", format_count(result$unplaced),
        "of hubs, which cannot be placed without their loops."
      )
    },
    if (result$widened > 0) {
      paste0(
        "Widened for ", format_count(result$widened),
        ", to allow for few edges or a weak dimension."
      )
    },
    if (!any_clear) {
      "`widen = FALSE` gives the plain formula, which is too narrow here."
    } else if (length(result$clear) < length(fit$values)) {
      "The other dimensions can be used as they are."
    }
  )
  if (length(notes) > 0) {
    bullets <- paste0("\n- ", notes, collapse = "")
    inform("Uncertainty of ", counted(count, "position"), " (see ?vcov.duase_fit):", bullets)
  }
}

star_note <- function(result, network) {
  missing_dimensions(
    result$stars,
    paste0(
      "the network has no loops, and the hub ", quoted(network$senders[result$hub]),
      " has nearly a whole dimension to itself"
    ),
    c(
      if (result$first_star > 1) paste0("`d = ", result$first_star - 1, "`"),
      log_weights(network), "leaving out the hub with subset()"
    )
  )
}

# A node with this much leverage over all its slices is a cause of the dimensions, more than a part.
deciding_leverage <- 0.25

noise_note <- function(noisy, fit) {
  weights <- inverse_values(fit$values)
  tops <- vapply(unname(fit$rows), function(rows) {
    leverages <- rows$values[, noisy, drop = FALSE]^2 %*% weights[noisy]
    totals <- rowsum(leverages, rows$node)
    top <- which.max(totals)
    c(leverage = totals[[top]], node = sort(unique(rows$node))[[top]], row = max(leverages))
  }, numeric(3))
  deciding <- tops["leverage", ] > deciding_leverage
  side <- which.max(tops["leverage", ])
  node <- fit$network[[c("senders", "receivers")[side]]][tops["node", side]]
  cause <- if (any(deciding)) {
    paste0("resting on too few nodes to measure the noise, above all ", quoted(node))
  } else {
    "too close to the noise"
  }
  # Evening out the weights helps against heavy edges, and only adds to a hub of many light ones.
  missing_dimensions(noisy, cause, c(
    if (length(fit$values) > 1) "a smaller `d`",
    if (all(tops["row", ] > 2 * deciding_leverage)) log_weights(fit$network),
    if (any(deciding)) "leaving out such nodes with subset()"
  ))
}

missing_dimensions <- function(dimensions, cause, remedies) {
  paste0(
    "NA in dimension", if (length(dimensions) > 1) "s", " ", listed(dimensions, 20), ": ",
    cause, ".", if (length(remedies) > 0) paste0(" Try ", paste(remedies, collapse = ", or "), ".")
  )
}

# Logarithms would hardly change weights that are already small, and those of -1 or less have none.
log_weights <- function(network) {
  extremes <- range(weight_range(network), 0)
  if (extremes[1] > -1 && extremes[2] > 20) "`as_multiplex(transform = \"log1p\")`"
}
