#' Plot the positions of a fit
#'
#' Draws the nodes in two dimensions of the embedding, with a panel for each time or layer. Given
#' `nodes`, it draws their paths from one slice to the next instead, dotted across missing periods.
#'
#' Nodes with no edges in a slice lie at the origin and are left out of its panel. A large fit is
#' thinned, and the caption says how: to 20 evenly spaced slices, unless `at` is given, and to
#' `max_nodes` in each panel, always with those farthest from the origin.
#'
#' @param object A fit.
#' @param over `"time"` for positions as receivers, or `"layer"` for positions as senders. `NULL`
#'   takes time, unless there is one time and several layers. A fit with positions for every
#'   layer and time, such as [omnibus()] gives, gets a panel for each.
#' @param at A vector of labels of the times or layers to draw. Dates and longer periods work as
#'   in [movers()].
#' @param dimensions One or two dimensions, as whole numbers. One is drawn against the nodes' order,
#'   or, for paths, against the slices.
#' @param colour What to colour by: the name of a column of the node table, a result of
#'   [cluster_nodes()], a vector with a value for each node, or a nodes x slices matrix. Names are
#'   matched to the nodes. `NULL` colours paths by node, and a simulated block model by its
#'   [true_groups()].
#' @param nodes A vector of labels of the only nodes to draw.
#' @param paths `TRUE` or `FALSE`: whether to join each of `nodes` across the slices, in one panel.
#' @param ellipses `TRUE` for confidence regions from [vcov.duase_fit()] around `nodes`, or around
#'   a dozen in each panel; or a vector of the labels of the nodes that get one. Paths are drawn
#'   over them, and in two dimensions have them at up to six slices each.
#' @param level The confidence level of the ellipses, a number between 0 and 1.
#' @param truth `TRUE` marks the true positions of a simulated network with crosses, after
#'   [align_embedding()].
#' @param label How many of the nodes farthest from the origin to name in each panel, a whole
#'   number. `NULL` names up to three (one in small panels), unless the nodes are merely numbered.
#' @param max_nodes The most nodes in one panel, a whole number.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' apart <- c(0.5, 0.1, 0.1, 0.4)
#' net <- sample_dmpsbm(200, array(c(apart, apart, rep(0.25, 4)), c(2, 2, 1, 3)))
#' fit <- duase(net, d = 2)
#' plot(fit, ellipses = TRUE, truth = TRUE)
#' plot(fit, nodes = 1:4)
#' @export
autoplot.duase_fit <- function(object, over = NULL, at = NULL, dimensions = NULL, colour = NULL,
                               nodes = NULL, paths = !is.null(nodes), ellipses = FALSE,
                               level = 0.95, truth = FALSE, label = NULL, max_nodes = 2000, ...) {
  check_dots_empty(...)
  object <- check_fit(object)
  view <- fit_view(object, over, at, dimensions, nodes, check_flag(paths))
  if (!rlang::is_bool(ellipses)) {
    ellipses <- chosen_labels(ellipses, view$rows$nodes, "node")
  }
  shown <- shown_positions(view, check_count(max_nodes), kept = if (!is.logical(ellipses)) ellipses)
  points <- cbind(shown, view_coordinates(view, shown_coordinates(view, shown), shown))
  colouring <- point_colours(colour, object, view, shown)
  points$colour <- colouring$values
  regions <- if (!isFALSE(ellipses)) ellipse_layer(object, view, points, ellipses, level)

  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    (if (view$paths) regions) +
    position_layers(points, view) +
    colouring$scale +
    (if (check_flag(truth)) truth_layer(object, view, shown)) +
    (if (!view$paths) regions) +
    (if (view$paths) path_end_labels(points, view) else outlier_labels(points, view, label)) +
    view_labels(view, shown, colouring$title, if (!is.null(regions)) level, truth) +
    plot_theme() +
    view_layout(view)
}

most_panels <- 20
most_ellipses <- 12
most_path_ellipses <- 6

# What is to be drawn, checked, with nodes and slices as indices into the labels of `rows`.
fit_view <- function(fit, over, at, dimensions, nodes, paths) {
  over <- if (is.null(over)) usual_panels(fit) else check_choice(over, c("time", "layer"))
  rows <- stored_rows(fit, if (over == "slice") side_by_slice(fit) else slice_side(fit, over))
  if (paths && is.null(nodes)) abort("Choose whose paths to draw with `nodes`.")
  axis <- if (over == "slice") {
    plain_axis(rows$slices, over)
  } else {
    axis_of(fit$network, over)
  }
  slices <- chosen_slices(at, axis, "at")
  if (is.null(at)) {
    gaps <- if (over == "slice") cells_per_slice(fit$network) == 0 else slice_gaps(fit, over)
    if (!all(gaps)) slices <- which(!gaps)
    if (!paths) slices <- evenly_spaced(slices, most_panels)
  }
  list(
    role = if (fit$settings$unfolding == "double" && fit$network$directed) {
      paste0(" as ", described_side(fit, over), "s")
    },
    over = over, rows = rows, places = axis$places, slices = slices, paths = paths,
    nodes = chosen_labels(nodes, rows$nodes, "node"), picked = !is.null(nodes),
    dimensions = check_plot_dimensions(dimensions, length(fit$values))
  )
}

usual_panels <- function(fit) {
  several <- lengths(fit$network[c("layers", "times")]) > 1
  if (all(several) && fit$settings$unfolding != "double") {
    return("slice")
  }
  if (several[["layers"]] && !several[["times"]]) "layer" else "time"
}

check_plot_dimensions <- function(dimensions, d) {
  dimensions <- dimensions %||% seq_len(min(2, d))
  valid <- is.numeric(dimensions) && length(dimensions) %in% 1:2 && all(dimensions %in% seq_len(d))
  if (!valid || anyDuplicated(dimensions)) {
    abort("`dimensions` must be one or two different whole numbers from 1 to ", d, ".")
  }
  dimensions
}

evenly_spaced <- function(x, most) {
  x[round(seq(1, length(x), length.out = min(length(x), most)))]
}

# A row for each point: its `node`, `slice` and `panel`. The attribute `thinned` is the most nodes
# in a panel, if some are left out.
shown_positions <- function(view, max_nodes, kept) {
  thinned <- NULL
  nodes <- lapply(view$slices, function(slice) {
    if (view$picked) {
      runs <- view$rows$present
      return(if (is.null(runs)) view$nodes else view$nodes[in_runs(runs, view$nodes, slice)])
    }
    stored <- rows_in(view$rows, slice)
    active <- stored[rowSums(view$rows$values[stored, , drop = FALSE] != 0) > 0]
    if (length(active) > max_nodes) {
      thinned <<- max_nodes
      reach <- rowSums(view$rows$values[active, view$dimensions, drop = FALSE]^2)
      far <- order(-reach)[seq_len(ceiling(max_nodes / 10))]
      active <- c(active[far], evenly_spaced(active[-far], max_nodes - length(far)))
    }
    sort(union(view$rows$node[active], kept))
  })
  slice <- rep(view$slices, lengths(nodes))
  if (length(slice) == 0) abort("No node has an edge in these ", view$over, "s. Change `at`.")
  shown <- data.frame(node = unlist(nodes), slice = slice, panel = factor(slice, view$slices))
  structure(shown, thinned = thinned)
}

shown_coordinates <- function(view, shown) {
  row_coordinates(view$rows, find_rows(view$rows, shown$node, shown$slice), view$dimensions)
}

# `coordinates` has a column for each dimension drawn.
view_coordinates <- function(view, coordinates, shown) {
  if (length(view$dimensions) == 2) {
    return(data.frame(x = coordinates[, 1], y = coordinates[, 2]))
  }
  data.frame(x = if (view$paths) view$places[shown$slice] else shown$node, y = coordinates[, 1])
}

view_layout <- function(view) {
  labels <- view$rows$slices
  if (view$paths) {
    return(if (length(view$dimensions) == 1) slice_axis(short_labels(labels), view$places))
  }
  if (length(labels) > 1) {
    titles <- stats::setNames(short_labels(labels), seq_along(labels))
    list(
      ggplot2::facet_wrap("panel", labeller = ggplot2::as_labeller(titles), drop = FALSE),
      ggplot2::scale_x_continuous(n.breaks = 4, guide = ggplot2::guide_axis(check.overlap = TRUE)),
      ggplot2::theme(
        panel.border = ggplot2::element_rect(fill = NA, colour = "grey80"),
        panel.spacing = ggplot2::unit(0.8, "lines")
      )
    )
  }
}

view_labels <- function(view, shown, legend, level, truth) {
  axes <- paste("Dimension", view$dimensions)
  slices <- length(view$rows$slices)
  thinned <- attr(shown, "thinned")
  notes <- c(
    if (length(view$slices) < slices) {
      paste(format_count(length(view$slices)), "of", counted(slices, view$over))
    },
    if (!is.null(thinned)) paste("at most", counted(thinned, "node"), "in a panel"),
    if (!is.null(level)) paste0(100 * level, "% confidence regions"),
    if (truth) "crosses mark the truth"
  )
  ggplot2::labs(
    title = paste0(
      if (view$paths) "Paths" else "Positions", view$role,
      if (slices > 1) paste(", by", view$over)
    ),
    caption = if (length(notes) > 0) paste(notes, collapse = "; "),
    x = if (length(axes) == 2) axes[1] else if (!view$paths) "Node",
    y = axes[length(axes)], colour = legend
  )
}
