# What report() says, but for each change's own part.

report_sections <- function(fit, settings) {
  periods <- sum(!gap_times(fit$network))
  changes <- if (!is_refusal(attempt(check_room(periods, "level", NULL)))) {
    attempt(change_points(
      fit,
      normalise = settings$normalise, level = settings$level, season = settings$season
    ))
  }
  list(
    data = data_section(fit$network, changes),
    mirror = mirror_section(fit, changes, settings$normalise),
    changes = html_section("Changes", if (is.null(changes)) {
      html_text("The record has ", counted(periods, "full period"), ", too few to find a change.")
    } else {
      html_attempt(changes, show_changes, fit, settings$normalise)
    }),
    groups = groups_section(fit),
    stability = html_section("Stability", if (!is.data.frame(changes)) {
      html_text("No changes were looked for, so there are none to check.")
    } else if (!settings$stability) {
      html_text("Other settings were not tried.")
    } else {
      html_attempt(attempt(stability(
        fit,
        normalise = settings$normalise, level = settings$level, season = settings$season
      )), show_stability)
    }),
    methods = methods_section(fit, settings)
  )
}

data_section <- function(network, changes) {
  lines <- describe_network(network)
  found <- if (is.data.frame(changes)) {
    if (nrow(changes) == 0) {
      "No change was found."
    } else {
      paste0("It changed at ", listed(changes$time, most_explained_changes), ".")
    }
  }
  html_section(
    "The data",
    tags$p(class = "lead", paste0(lines[1], ". ", found)),
    html_text(
      "An edge is a tie between two nodes, in one layer (a kind of tie) and one period of time.",
      if (any(gap_times(network))) " Gaps are periods with little or no record, and are not judged."
    ),
    html_facts(sub(":.*", "", lines[-1]), trimws(sub("^[^:]*:", "", lines[-1]))),
    if (length(network$edges$offsets) > 2) {
      html_figure(
        autoplot(network), "The number of edges in each layer and period.",
        height = max(3, 1.5 + 0.14 * min(length(network$layers), 30))
      )
    }
  )
}

mirror_section <- function(fit, changes, normalise) {
  over <- if (length(fit$network$times) > 1) "time" else "layer"
  count <- length(fit$network[[paste0(over, "s")]])
  if (count == 1) {
    return(html_section("The mirror", html_text("One period and one layer have no mirror.")))
  }
  show <- function(mirror) {
    html_figure(
      autoplot(mirror, changes = if (is.data.frame(changes)) changes),
      if (over == "time") {
        paste(
          "The whole network as one curve, on which periods that are alike have similar values.",
          "Up and down mean nothing. Noise makes jumps too, so only those marked are changes."
        )
      } else {
        "The layers on one line. Layers that are alike have similar values."
      },
      height = if (over == "time") 3.2 else 1.5 + 0.15 * min(count, most_named_layers)
    )
  }
  mirror <- attempt(iso_mirror(fit, over, normalise = normalise))
  html_section("The mirror", html_attempt(mirror, show))
}

most_named_members <- 8
most_unfolded_groups <- 10

groups_section <- function(fit) {
  html_section("Groups", html_attempt(attempt(cluster_nodes(fit)), show_groups, fit$network))
}

show_groups <- function(groups, network) {
  who <- if (network$bipartite) "sender" else "node"
  if (groups$groups == 1) {
    return(html_text("The ", who, "s do not fall into groups with different partners."))
  }
  totals <- run_core(cpp_node_totals, network, task = "Counting")
  labels <- groups$labels[order(-totals$from - if (network$bipartite) 0 else totals$to)]
  members <- split(names(labels), labels)
  folded <- seq_along(members) > most_unfolded_groups
  tagList(
    html_text(
      "Over the whole record the ", who, "s fall into ", counted(groups$groups, "group"),
      ". Members of a group have the same partners, however active they are.",
      if (isFALSE(groups$clear)) " The number of groups is not clear-cut, so take them as a guide.",
      if (isTRUE(groups$capped)) " There may be more.",
      if (anyNA(labels)) {
        paste0(" Without ties to any group: ", counted(sum(is.na(labels)), who), ".")
      }
    ),
    group_table(members[!folded]),
    if (any(folded)) {
      heading <- counted(sum(folded), "smaller group")
      tags$details(tags$summary(heading), group_table(members[folded]))
    }
  )
}

group_table <- function(members) {
  leaders <- lapply(members, utils::head, most_named_members)
  html_table(
    Group = names(members), Size = format_count(lengths(members)),
    "The most active" = vapply(leaders, paste, "", collapse = "; ")
  )
}

show_stability <- function(stable) {
  count <- nrow(attr(stable, "settings"))
  tagList(
    html_text(
      "The search was repeated under ", counted(count, "setting"), " of the number of dimensions ",
      "(d), the treatment of the weights and the length of a period. ",
      if (nrow(stable) == 0) {
        "None finds a change."
      } else {
        "A change that few of them find rests on a choice that could have been made otherwise."
      }
    ),
    if (nrow(stable) > 0) {
      tagList(
        html_table(
          Period = lapply(stable$time, unbroken), Kind = stable$kind, In = stable$what,
          "Found by" = share_cells(stable$support)
        ),
        html_figure(autoplot(stable), "What each setting finds.", height = 2.4 + 0.17 * count)
      )
    }
  )
}

methods_section <- function(fit, settings) {
  facts <- c(
    Embedding = fit_title(fit),
    Dimensions = paste0(length(fit$values), " (", fit$selection$reason %||% "as given", ")"),
    Periods = if (!is.null(fit$network$calendar$unit)) paste("by", fit$network$calendar$unit),
    Transform = fit$network$transform,
    Level = format(settings$level),
    Season = if (is.null(settings$season)) {
      "found from the data"
    } else if (isFALSE(settings$season)) {
      "none"
    } else {
      counted(settings$season, "period")
    },
    "Changes of volume" = if (settings$normalise) "left out" else "included",
    Software = paste0("duase ", getNamespaceVersion("duase"), ", R ", getRversion())
  )
  html_section(
    "Methods",
    html_text(
      "A spectral embedding of all layers and periods together gives each node a position in a ",
      "few dimensions [1]. The mirror draws the distances between the periods' positions as a ",
      "curve [1, 2]. To find changes, the network's volume, layers, blocks and nodes are followed ",
      "as time series. A model of their noise, persistence, drift, trend and season is learnt ",
      "from the data, and each period is tested against it as a lasting shift and as a single ",
      "event [3]. The p-values allow for that search: a network that did not change shows a ",
      "change with a chance of about the level below. The intervals hold the dates that are ",
      "almost as likely as the best [4]. Nodes and ties are judged against their own usual ",
      "movement. Groups come from k-means on an embedding of the network summed over time. None ",
      "of this says why anything changed."
    ),
    html_facts(names(facts), facts),
    tags$h3("References"), tags$ol(class = "references", lapply(report_references, tags$li))
  )
}

report_references <- c(
  paste(
    "Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding of dynamic",
    "multiplex graphs. arXiv:2410.09810."
  ),
  paste(
    "Athreya, Lubberts, Park and Priebe (2025). Euclidean mirrors and dynamics in network time",
    "series. Journal of the American Statistical Association 120(550)."
  ),
  paste(
    "de Jong and Penzer (1998). Diagnosing shocks in time series. Journal of the American",
    "Statistical Association 93(442), 796-806."
  ),
  "Siegmund (1988). Confidence sets in change-point problems. International Statistical Review 56."
)
