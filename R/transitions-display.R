#' @export
print.duase_transitions <- function(x, ...) {
  table <- as.data.frame(x)
  events <- group_events(table)
  cat(count_events(events), " over ", counted(length(attr(x, "times")), "time"), "\n", sep = "")
  print_rows(events, 10)
  moves <- sum(table$nodes[table$kind == "moves"])
  cat("Other moves of a node between groups: ", format_count(moves), "\n", sep = "")
  invisible(x)
}

# A row for each split or merge, with its groups as text.
group_events <- function(table) {
  table <- table[table$kind %in% c("splits", "merges"), ]
  event <- paste(table$time, table$kind, ifelse(table$kind == "splits", table$from, table$to))
  by_event <- function(values, summarise, type) {
    unname(vapply(split(values, factor(event, unique(event))), summarise, type))
  }
  groups <- function(values) by_event(values, function(part) toString(unique(part)), "")
  data.frame(
    time = table$time[!duplicated(event)], kind = table$kind[!duplicated(event)],
    from = groups(table$from), to = groups(table$to), nodes = by_event(table$nodes, sum, 1)
  )
}

count_events <- function(events) {
  if (nrow(events) == 0) {
    return("No group splits or merges")
  }
  splits <- sum(events$kind == "splits")
  paste(counted(splits, "split"), "and", counted(nrow(events) - splits, "merge"))
}

#' @rdname transitions
#' @param object A result of `transitions()`.
#' @param ... Must be empty.
#' @export
autoplot.duase_transitions <- function(object, ...) {
  check_dots_empty(...)
  table <- as.data.frame(object)
  places <- attr(object, "times")
  count <- max(table$from, table$to, na.rm = TRUE)
  layout <- alluvial_layout(table, places, count)
  events <- group_events(table)
  marks <- unique(data.frame(
    x = unname(places[events$time] + places[match(events$time, names(places)) - 1]) / 2,
    kind = factor(events$kind, c("splits", "merges"))
  ))
  ggplot2::ggplot() +
    ggplot2::geom_polygon(
      ggplot2::aes(.data$x, .data$y, fill = .data$group, group = .data$band, alpha = .data$opacity),
      layout$bands,
      show.legend = FALSE
    ) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$left, xmax = .data$right, ymin = .data$top, ymax = .data$bottom,
        fill = .data$group
      ),
      layout$bars
    ) +
    ggplot2::geom_point(
      ggplot2::aes(.data$x, -0.04 * max(layout$bars$bottom), shape = .data$kind), marks,
      size = 2.5
    ) +
    list(if (nrow(marks) > 0) ggplot2::scale_shape_manual(values = c(splits = 6, merges = 16))) +
    ggplot2::scale_alpha_identity() +
    ggplot2::scale_y_reverse(breaks = NULL) +
    slice_axis(short_labels(names(places)), unname(places)) +
    category_scale(count, "fill") +
    ggplot2::guides(fill = ggplot2::guide_legend(ncol = ceiling(count / 12), order = 1)) +
    ggplot2::labs(
      title = "Flows of nodes between groups", subtitle = count_events(events),
      caption = paste("The tallest bar has", counted(max(layout$bars$nodes), "node")),
      x = NULL, y = NULL, fill = "Group", shape = NULL
    ) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

# Groups that trade many nodes lie side by side, so that few bands cross.
stacking_order <- function(table, count) {
  if (count < 3) {
    return(seq_len(count))
  }
  flows <- tapply(table$nodes, lapply(table[c("from", "to")], factor, seq_len(count)), sum)
  flows[is.na(flows)] <- 0
  stats::hclust(stats::as.dist(-flows - t(flows)), "average")$order
}

# The `bars` of the groups at each time, and the outlines of the `bands` between them. Heights are
# in nodes, and run down from 0.
alluvial_layout <- function(table, places, count) {
  stacking <- stacking_order(table, count)
  ranks <- lapply(table[c("from", "to")], match, stacking)
  step <- match(table$before, names(places))
  sizes_of <- function(rank, time) {
    cells <- list(factor(rank, seq_len(count)), factor(time, seq_along(places)))
    unname(tapply(table$nodes, cells, sum, default = 0))
  }
  sizes <- pmax(sizes_of(ranks$from, step), sizes_of(ranks$to, step + 1))
  spaced <- sizes + (sizes > 0) * max(colSums(sizes)) / (5 * count)
  tops <- matrix(apply(spaced, 2, cumsum), count) - spaced
  # Bars that are thinner than a few pixels would shimmer, so in a long series they touch.
  spacing <- min(diff(places))
  half_width <- min(max(spacing / 4, diff(range(places)) / 250), spacing) / 2
  shown <- which(sizes > 0)
  centres <- unname(places[col(sizes)[shown]])
  bars <- data.frame(
    left = centres - half_width, right = centres + half_width, top = tops[shown],
    bottom = tops[shown] + sizes[shown], nodes = sizes[shown],
    group = factor(stacking[row(sizes)[shown]], seq_len(count))
  )

  # Within a bar, flows are in the order of the bars at their other ends.
  top_at <- function(own, other, time) {
    sorted <- order(time, own, other)
    bar <- (own + count * (time - 1))[sorted]
    above <- cumsum(as.double(table$nodes[sorted])) - table$nodes[sorted]
    (tops[bar] + above - above[match(bar, bar)])[order(sorted)]
  }
  starts <- top_at(ranks$from, ranks$to, step)
  ends <- top_at(ranks$to, ranks$from, step + 1)
  drawn <- which(!is.na(table$from + table$to))
  # Where times are many, a band is too short for its curve to show.
  points <- max(2, min(25, 600 %/% length(places)))
  band <- rep(drawn, each = 2 * points)
  along <- rep(c(seq(0, 1, length.out = points), seq(1, 0, length.out = points)), length(drawn))
  is_lower <- rep(rep(c(FALSE, TRUE), each = points), length(drawn))
  left <- unname(places[step[band]]) + half_width
  top <- starts[band] + (ends - starts)[band] * (1 - cospi(along)) / 2
  bands <- data.frame(
    band,
    x = left + along * (unname(places[step[band] + 1]) - half_width - left),
    y = top + is_lower * table$nodes[band],
    group = factor(ifelse(table$kind == "splits", table$to, table$from)[band], seq_len(count)),
    opacity = ifelse(table$kind[band] %in% c("splits", "merges"), 0.75, 0.35)
  )
  list(bars = bars, bands = bands)
}
