# The layers of autoplot.duase_fit(). `view` is from fit_view(), and `points` has a row for each
# position drawn.

position_layers <- function(points, view) {
  coloured <- function(geom, mapping = ggplot2::aes(), ...) {
    if (is.null(points$colour)) {
      return(geom(mapping, ..., colour = plot_colours[["blue"]]))
    }
    geom(utils::modifyList(mapping, ggplot2::aes(colour = .data$colour)), ...)
  }
  crowded <- nrow(points) > 1000 || nrow(points) > 500 * nlevels(points$panel)
  shapes <- ggplot2::aes(shape = .data$colour)
  dots <- coloured(
    ggplot2::geom_point, if (has_shapes(points$colour)) shapes else ggplot2::aes(),
    size = if (crowded) 0.7 else 1.4, alpha = if (crowded) 0.5 else 0.8
  )
  if (!view$paths || length(view$slices) == 1) {
    return(dots)
  }
  arrow <- if (length(view$dimensions) == 2) {
    ggplot2::arrow(length = ggplot2::unit(0.6, "lines"), type = "closed", angle = 20)
  }
  points <- points[order(points$node), ]
  lines <- split_at_holes(points, points$node, view$places[points$slice])
  path <- function(pieces, ...) {
    if (nrow(pieces) > 0) {
      coloured(ggplot2::geom_path, ggplot2::aes(group = .data$piece), pieces, alpha = 0.7, ...)
    }
  }
  list(
    path(lines$solid, arrow = arrow),
    path(lines$dotted, linetype = "dotted", arrow = if (nrow(lines$solid) == 0) arrow), dots
  )
}

# The `values` to colour the points by, with their `scale` and `title`; NULL for one colour.
point_colours <- function(colour, fit, view, shown) {
  nodes <- view$rows$nodes
  title <- if (rlang::is_string(colour)) colour else "Group"
  if (is.null(colour) && view$paths) {
    colour <- factor(nodes, nodes[view$nodes])
    title <- "Node"
  }
  colour <- colour_source(colour, fit, view)
  if (is.null(colour)) {
    return(NULL)
  }
  values <- values_at(colour, view$rows, shown)
  is_measure <- is.numeric(values) &&
    (length(unique(values)) > most_categories || any(values != round(values), na.rm = TRUE))
  if (is_measure) {
    scale <- ggplot2::scale_colour_viridis_c(na.value = "grey80")
    return(list(values = values, scale = scale, title = if (title != "Group") title))
  }
  values <- common_categories(values)
  legend <- ggplot2::guide_legend(override.aes = list(size = 2, alpha = 1))
  shapes <- rep_len(c(16, 17, 15), nlevels(values))
  scale <- list(
    category_scale(nlevels(values), pooled = which(levels(values) == pooled_category)),
    ggplot2::guides(colour = legend),
    if (has_shapes(values)) ggplot2::scale_shape_manual(title, values = shapes, na.value = 16)
  )
  list(values = values, scale = scale, title = title)
}

# `colour` as a vector over the nodes, a nodes x slices matrix or clusters, or NULL.
colour_source <- function(colour, fit, view) {
  network <- fit$network
  if (rlang::is_string(colour)) {
    data <- network$node_data
    if (!colour %in% names(data)) {
      abort(
        "`colour` names no column of the node table: ", quoted(colour), ". ",
        if (is.null(data)) "Add a table with as_multiplex(nodes = )" else "Its columns are ",
        quoted(names(data)), "."
      )
    }
    return(stats::setNames(data[[colour]], data$node))
  }
  if (is.null(colour) && !is.null(network$truth$blocks) && fit$settings$unfolding == "double") {
    groups <- true_groups(network)[[if (view$over == "time") "right" else "left"]]
    if (all(dim(groups) == lengths(view$rows[c("nodes", "slices")]))) colour <- groups
  }
  colour
}

values_at <- function(values, rows, shown) {
  index <- function(names, count, wanted, what) {
    if (is.null(names) && count == length(wanted)) {
      return(seq_len(count))
    }
    found <- match(wanted, names)
    if (all(is.na(found))) {
      abort(
        "`colour` must have a value for each of the ", counted(length(wanted), what),
        ", or be named by them."
      )
    }
    found
  }
  if (inherits(values, "duase_clusters") && values$over == "all") values <- values$labels
  if (inherits(values, "duase_clusters")) {
    members <- member_rows(values)
    node <- index(members$nodes, 0, rows$nodes, "node")[shown$node]
    slice <- index(members$slices, 0, rows$slices, "slice")[shown$slice]
    known <- which(!is.na(node + slice))
    found <- find_rows(members, node[known], slice[known])
    return(replace(rep(NA_integer_, length(node)), known, members$group[found]))
  }
  if (!is.atomic(values)) abort("`colour` must be a name, a vector, a matrix or clusters.")
  if (!is.matrix(values)) {
    return(unname(values[index(names(values), length(values), rows$nodes, "node")[shown$node]]))
  }
  values[cbind(
    index(rownames(values), nrow(values), rows$nodes, "node")[shown$node],
    index(colnames(values), ncol(values), rows$slices, "slice")[shown$slice]
  )]
}

most_categories <- 12
pooled_category <- "(other)"

# Small points of many colours are hard to match with a legend, so their shapes differ too.
has_shapes <- function(values) {
  nlevels(values) > length(plot_colours)
}

# A factor with a legend that fits: rare categories are pooled, and long names cut.
common_categories <- function(values) {
  values <- droplevels(as.factor(values))
  labels <- make.unique(short_labels(levels(values)))
  if (length(labels) > most_categories) {
    rare <- rank(-tabulate(values), ties.method = "first") >= length(plot_colours)
    labels[rare] <- pooled_category
    return(factor(labels[values], union(labels[!rare], pooled_category)))
  }
  factor(labels[values], labels)
}

truth_layer <- function(fit, view, shown) {
  if (is.null(fit$network$truth) || !is_plain_fit(fit)) {
    abort("`truth = TRUE` needs a simulated network, fitted with the default settings of duase().")
  }
  truth <- align_embedding(fit$network, fit)[[if (view$over == "time") "right" else "left"]]
  truth <- do.call(cbind, lapply(view$dimensions, function(axis) {
    truth[cbind(shown$node, axis, shown$slice)]
  }))
  marks <- unique(cbind(shown["panel"], signif(view_coordinates(view, truth, shown), 6)))
  ggplot2::geom_point(data = marks, shape = 4, size = if (nrow(marks) > 200) 0.8 else 2.5)
}

# `ellipses` is TRUE, or the indices of the nodes that get one. NULL if none has a covariance.
ellipse_layer <- function(fit, view, points, ellipses, level) {
  radius <- sqrt(stats::qchisq(check_between(level, 0, 1), length(view$dimensions)))
  if (!isTRUE(ellipses)) {
    points <- points[points$node %in% ellipses, ]
    if (nrow(points) == 0) abort("`ellipses` must name some of the `nodes` that are drawn.")
  } else if (!view$picked) {
    rows <- lapply(split(seq_len(nrow(points)), points$panel), evenly_spaced, most_ellipses)
    points <- points[unlist(rows), ]
  }
  # In one dimension the regions are bars side by side, and hide nothing.
  overlapping <- view$paths && length(view$dimensions) == 2
  if (overlapping) {
    # Only a position with an edge has a region.
    stored <- which(!is.na(find_rows(view$rows, points$node, points$slice)))
    points <- points[unlist(lapply(
      split(stored, points$node[stored]), evenly_spaced, most_path_ellipses
    )), ]
    if (nrow(points) == 0) {
      return(NULL)
    }
  }
  nodes <- unique(points$node)
  slices <- unique(points$slice)
  covariances <- vcov(fit, view$over, view$rows$nodes[nodes], view$rows$slices[slices])
  entry <- function(row, column) {
    covariances[cbind(row, column, match(points$node, nodes), match(points$slice, slices))]
  }
  first <- view$dimensions[1]
  second <- view$dimensions[length(view$dimensions)]
  outlines <- ellipse_outlines(
    points, radius,
    xx = if (first == second) 0 else entry(first, first),
    xy = if (first == second) 0 else entry(first, second), yy = entry(second, second)
  )
  outlines <- outlines[!is.na(outlines$x + outlines$y), ]
  if (nrow(outlines) > 0) {
    ggplot2::geom_path(
      ggplot2::aes(group = .data$ellipse), outlines,
      colour = if (overlapping) "grey70" else "grey20", linewidth = 0.3
    )
  }
}

# The image of a circle under the Cholesky factor of each point's covariance.
ellipse_outlines <- function(points, radius, xx, xy, yy) {
  angles <- rep(seq(0, 2 * pi, length.out = 61), each = nrow(points))
  slant <- ifelse(xx > 0, xy / sqrt(xx), 0)
  data.frame(
    panel = points$panel, ellipse = seq_len(nrow(points)),
    x = points$x + radius * sqrt(xx) * cos(angles),
    y = points$y + radius * (slant * cos(angles) + sqrt(pmax(yy - slant^2, 0)) * sin(angles))
  )
}

outlier_labels <- function(points, view, count) {
  nodes <- view$rows$nodes
  numbered <- identical(nodes, default_labels(length(nodes)))
  count <- count %||% if (numbered) 0 else if (length(view$slices) > 9) 1 else 3
  check_count(count, min = 0, arg = "label")
  reach <- points$y^2 + if (length(view$dimensions) == 2) points$x^2 else 0
  farthest <- order(-reach)
  named <- points[unlist(lapply(split(farthest, points$panel[farthest]), utils::head, count)), ]
  text_layer(named, nodes[named$node], points, ceiling(sqrt(length(view$slices))))
}

path_end_labels <- function(points, view) {
  if (length(view$dimensions) == 2 && length(view$slices) > 1 && length(view$nodes) <= 6) {
    ends <- points[points$slice %in% view$slices[c(1, length(view$slices))], ]
    text_layer(ends, view$rows$slices[ends$slice], points)
  }
}

# Text leans towards the middle of all `points`, and is cut to fit one of `columns` panels side by
# side, so that none is clipped.
text_layer <- function(named, text, points, columns = 1) {
  if (nrow(named) == 0) {
    return(NULL)
  }
  place <- function(axis) {
    ends <- range(points[[axis]])
    if (diff(ends) > 0) (named[[axis]] - ends[1]) / diff(ends) else 0.5
  }
  named$text <- as.character(cli::ansi_strtrim(text, min(30, 80 %/% columns), "..."))
  named$hjust <- place("x")
  named$vjust <- ifelse(place("y") > 0.5, 1.6, -0.6)
  ggplot2::geom_text(
    ggplot2::aes(label = .data$text, hjust = .data$hjust, vjust = .data$vjust), named,
    size = 2.6, check_overlap = TRUE, colour = "grey10"
  )
}
