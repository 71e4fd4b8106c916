# What the plots of curves over slices share.

# Each slice's `place` on the axis, and its `kind`: "usual", "gap" or "uneven".
slice_marks <- function(axis, gaps) {
  data.frame(
    place = axis$places, kind = ifelse(gaps, "gap", ifelse(is_off_length(axis), "uneven", "usual"))
  )
}

# One point for each slice. `points` has the columns of slice_marks().
slice_points <- function(points) {
  notes <- c(
    gap = "Hollow points are gaps, which do not shape the rest.",
    uneven = "Triangles are periods recorded for an unusual length of time."
  )
  notes <- notes[names(notes) %in% points$kind]
  size <- if (length(unique(points$place)) > 150) 0.6 else 1.8
  by_kind <- function(scale, ...) scale(values = c(...), guide = "none")
  blue <- plot_colours[["blue"]]
  list(
    ggplot2::geom_point(ggplot2::aes(shape = .data$kind, size = .data$kind), colour = blue),
    by_kind(ggplot2::scale_shape_manual, usual = 16, gap = 1, uneven = 2),
    by_kind(ggplot2::scale_size_manual, usual = size, gap = size, uneven = 2.4),
    ggplot2::labs(caption = if (length(notes) > 0) paste(notes, collapse = "\n"))
  )
}

# The line through the times that are not gaps, for each `curve`.
join_times <- function(points, colour, curve = 1) {
  points$curve <- curve
  points <- points[points$kind != "gap", ]
  lines <- split_at_holes(points, points$curve, points$place, points$kind == "uneven")
  list(
    if (nrow(lines$solid) > 0) {
      ggplot2::geom_path(ggplot2::aes(group = .data$piece), lines$solid, colour = colour)
    },
    if (nrow(lines$dotted) > 0) {
      ggplot2::geom_path(
        ggplot2::aes(group = .data$piece), lines$dotted,
        colour = colour, linetype = "dotted"
      )
    }
  )
}

# Cuts lines into `solid` pieces, and `dotted` steps that cross a hole or touch a `doubtful` point.
# Each is the rows of `points` to draw, with their `piece`. The rows of one `line` are adjacent.
split_at_holes <- function(points, line, places, doubtful = logical(length(places))) {
  last <- nrow(points)
  joined <- line[-1] == line[-last]
  dotted <- joined & (crosses_hole(places) | doubtful[-1] | doubtful[-last])
  piece <- cumsum(c(TRUE, !joined | dotted))
  solid <- which(tabulate(piece)[piece] > 1)
  steps <- rep(which(dotted), each = 2)
  list(
    solid = cbind(points[solid, ], piece = piece[solid]),
    dotted = cbind(points[steps + rep_len(0:1, length(steps)), ], piece = steps)
  )
}
