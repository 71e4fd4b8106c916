# The changes in report(), each with its nodes, ties and layers.

most_explained_changes <- 10
most_listed_rows <- 8
most_listed_layers <- 4

show_changes <- function(changes, fit, normalise) {
  ordinary <- attr(changes, "ordinary")
  periods <- sum(!gap_times(fit$network))
  if (periods >= fewest_telling_periods) {
    ordinary <- if (length(ordinary) == 0) "noise alone" else c("noise", ordinary)
  }
  tagList(
    html_text(
      "A change is reported if it stands out from how this network ordinarily moves (",
      toString(ordinary), "). ",
      if (nrow(changes) == 0) "No change does.",
      if (periods < fewest_telling_periods) {
        paste0(" With only ", periods, " periods, none but a very large one can.")
      }
    ),
    if (nrow(changes) > 0) change_table(changes),
    html_figure(
      autoplot(changes), "The network's volume, and the two main ways in which its pattern varies.",
      height = 5
    ),
    if (nrow(changes) > 0) explain_changes(changes, fit, normalise)
  )
}

change_table <- function(changes) {
  bounds <- stats::confint(changes)
  intervals <- Map(bounds$earliest, bounds$latest, f = function(earliest, latest) {
    tagList(unbroken(earliest), if (latest != earliest) tagList("to", unbroken(latest)))
  })
  tagList(
    html_table(
      Period = lapply(changes$time, unbroken), "95% interval" = intervals,
      Kind = changes$kind, In = changes$what, Score = I(sprintf("%.1f", changes$score)),
      p = p_value_cells(changes$p_value)
    ),
    tags$p(class = "note", paste(
      "A shift lasts, and an event is over after one period. A change is in the pattern (who deals",
      "with whom), in the volume alone, or in turnover (nodes entering or leaving). The score is",
      "how far it stands out, in standard deviations."
    ))
  )
}

explain_changes <- function(changes, fit, normalise) {
  explain <- function(analysis, ...) attempt(analysis(fit, changes, normalise = normalise, ...))
  moved <- list(explain(movers))
  if (fit$network$bipartite) moved$senders <- explain(movers, side = "sender")
  ties <- explain(changed_edges, top = most_listed_rows)
  has_layers <- length(fit$network$layers) > 1
  layers <- if (has_layers) explain(changed_layers)
  strongest <- sort(utils::head(order(-changes$score), most_explained_changes))
  tagList(
    if (length(strongest) < nrow(changes)) {
      html_text("The ", length(strongest), " strongest are set out below.")
    },
    html_text(
      "Below, a node's share is its part in how far all nodes moved",
      if (fit$network$directed && !fit$network$bipartite) " as receivers",
      ". It moved in activity if it has more or fewer edges, and in partners if it has other ones."
    ),
    lapply(strongest, function(row) {
      time <- changes$time[row]
      tags$article(
        tags$h3(paste0(time, ": ", changes$kind[row], " in ", changes$what[row])),
        if (!is_refusal(moved[[1]])) html_text(attr(moved[[1]], "comparison")[[row]], "."),
        lapply(unname(moved), html_attempt, show_movers, time),
        html_attempt(ties, show_ties, time, fit$network),
        if (has_layers) html_attempt(layers, show_layers, time)
      )
    })
  )
}

show_movers <- function(moved, time) {
  side <- attr(moved, "judged")
  moved <- moved[moved$change == time, ]
  if (!is_judged(moved)) {
    return(html_text("There are too few edges or periods to say which ", side, "s moved."))
  }
  moved <- moved[has_moved(moved), ]
  if (nrow(moved) == 0) {
    return(html_text("No single ", side, " moved more than is usual for it."))
  }
  shown <- utils::head(moved, most_listed_rows)
  how <- ifelse(shown$activity > shown$direction, "activity", "partners")
  # Such a node moved on the other side, or outside the fit's dimensions.
  how[shown$share < least_shown_share] <- ""
  html_table(
    Node = shown$node, How = ifelse(shown$status == "stayed", how, shown$status),
    Share = share_cells(shown$share), "Adjusted p" = p_value_cells(shown$p_adjusted),
    caption = paste0(
      counted(nrow(moved), side), " moved more than usual",
      if (nrow(shown) < nrow(moved)) paste0("; the first ", nrow(shown))
    )
  )
}

show_ties <- function(ties, time, network) {
  ties <- ties[ties$change == time, ]
  if (nrow(ties) == 0) {
    return(html_text("No tie changed."))
  }
  html_table(
    Tie = paste(ties$from, if (network$directed) "\u2192" else "\u2194", ties$to),
    Layer = if (length(network$layers) > 1) ties$layer,
    Before = number_cells(ties$before), After = number_cells(ties$after),
    caption = "The ties that changed most, with their mean weight in a period"
  )
}

show_layers <- function(layers, time) {
  layers <- utils::head(layers[layers$change == time, ], most_listed_layers)
  html_table(
    Layer = layers$layer, "Share of the change" = share_cells(layers$share),
    "Usual share" = share_cells(layers$baseline), caption = "The layers that carry the change"
  )
}
