#' The iso-mirror: one number for each time or layer
#'
#' Draws the slices of a fit as a curve, on which similar slices have similar values. A jump is a
#' sudden change in the network, and a slope is drift.
#'
#' The distances of [slice_distances()] are placed in a plane by classical multidimensional
#' scaling. ISOMAP then straightens the points: each is joined to its nearest neighbours, and the
#' lengths of the shortest paths are scaled to one dimension. Points at equal distances are chosen
#' together, so identical slices get equal values. The curve's sign is arbitrary, and is fixed so
#' that it starts below zero. With over 2,000 slices, only the paths from evenly spaced landmarks
#' are found (de Silva and Tenenbaum, 2003); all slices still shape the plane and the graph.
#'
#' Gaps (partial or empty periods, and empty layers) take no part in this. They are placed
#' afterwards, on the curve of the others, and are drawn as hollow points. A period that the record
#' covers for a tenth more or less than the usual time, such as a month that ends on the 18th, is
#' drawn as a triangle. Times keep their spacing, and the line is dotted where it crosses missing
#' periods or meets such a triangle.
#'
#' @inheritParams slice_distances
#' @param fit A fit, as [duase()] returns. A [dist][stats::dist] is used as it is, in which case
#'   `norm`, `normalise` and `debias` must be left out.
#' @param neighbours How many nearest neighbours each point chooses. `NULL` takes the fewest that
#'   connect all points.
#' @param graph `"mutual"` joins two points when each chooses the other, and `"union"` when either
#'   does. Mutual neighbours keep jumps sharper.
#' @return A list of class `duase_mirror`:
#'   * `curve`: a named vector, the mirror.
#'   * `coordinates`: the slices x 2 matrix of points in the plane.
#'   * `distances`: the `dist` that they stand for.
#'   * `gaps`: a logical vector, and `neighbours`, `graph` and `over` as they were used.
#'
#'   `as.data.frame()` has the columns `time` or `layer`, `mirror`, `mds1`, `mds2` and `gap`.
#' @references Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding
#'   of dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}
#'
#'   Athreya, Lubberts, Park and Priebe (2025). Euclidean mirrors and dynamics in network time
#'   series. *Journal of the American Statistical Association* 120(550).
#'
#'   de Silva and Tenenbaum (2003). Global versus local methods in nonlinear dimensionality
#'   reduction. *Advances in Neural Information Processing Systems* 15.
#'
#'   Tenenbaum, de Silva and Langford (2000). A global geometric framework for nonlinear
#'   dimensionality reduction. *Science* 290(5500), 2319-2323. \doi{10.1126/science.290.5500.2319}
#' @examples
#' # A simulated network that is denser from the sixth of ten times.
#' set.seed(1)
#' graphs <- lapply(rep(c(0.2, 0.3), each = 5), function(p) matrix(rbinom(2500, 1, p), 50))
#' mirror <- iso_mirror(duase(graphs, d = 1))
#' mirror
#' plot(mirror)
#' plot(mirror, type = "plane")
#' @export
iso_mirror <- function(fit, over = "time", norm = "spectral", neighbours = NULL, graph = "mutual",
                       normalise = FALSE, debias = FALSE, threads = getOption("duase.threads")) {
  local_threads(threads)
  graph <- check_choice(graph, c("mutual", "union"))
  if (!is.null(neighbours)) neighbours <- check_count(neighbours)
  if (inherits(fit, "dist")) {
    if (!missing(norm) || !missing(normalise) || !missing(debias)) {
      abort("`fit` already holds distances, so leave out `norm`, `normalise` and `debias`.")
    }
    distances <- check_distances(fit)
  } else {
    distances <- slice_distances(fit, over, norm, normalise, debias)
  }
  labels <- attr(distances, "Labels") %||% default_labels(attr(distances, "Size"))
  axis <- attr(distances, "axis") %||% plain_axis(labels, check_choice(over, c("time", "layer")))
  members <- shaping_slices(attr(distances, "gaps") %||% logical(length(labels)))
  coordinates <- scale_distances(distances, members, 2)
  dimnames(coordinates) <- list(labels, c("mds1", "mds2"))
  line <- straighten(coordinates, members, neighbours, graph)
  structure(
    list(
      curve = stats::setNames(line$curve, labels), coordinates = coordinates, distances = distances,
      gaps = !seq_along(labels) %in% members, neighbours = line$neighbours, graph = graph,
      over = axis$over, axis = axis
    ),
    class = c("duase_mirror", "duase_result")
  )
}

check_distances <- function(distances) {
  if (!is.numeric(distances) || !is.finite(max(distances, 0)) || min(distances, 0) < 0) {
    abort("The distances in `fit` must be finite and not negative.")
  }
  if (!isTRUE(attr(distances, "Size") %in% seq_len(max_slices))) {
    abort("`fit` must hold the distances between 1 to ", format_count(max_slices), " points.")
  }
  distances
}

# All paths among 2,000 points. Finding all of them takes nearly cubic time, so a longer series uses
# those from evenly spaced landmarks, of which a curve in one dimension needs few.
most_paths <- 2000^2

# ISOMAP to one dimension.
straighten <- function(coordinates, members, neighbours, graph) {
  members_first <- union(members, seq_len(nrow(coordinates)))
  sources <- evenly_spaced(seq_along(members), most_paths %/% length(members))
  paths <- run_core(
    cpp_geodesics, coordinates[members_first, , drop = FALSE], length(members), neighbours %||% 0L,
    graph == "mutual", sources,
    task = "Finding shortest paths"
  )
  unit <- max(paths$lengths, .Machine$double.xmin)
  squared <- (paths$lengths / unit)^2
  curve <- unit * classical_scaling(function(x) drop(squared %*% x), nrow(squared), sources, 1)
  curve <- curve[order(members_first), , drop = FALSE]
  list(
    curve = orient_axes(curve - mean(curve[members]), members)[, 1], neighbours = paths$neighbours
  )
}

#' @export
as.data.frame.duase_mirror <- function(x, ...) {
  check_table_dots(...)
  table <- data.frame(
    slice = names(x$curve), mirror = x$curve, x$coordinates, gap = x$gaps, row.names = NULL
  )
  names(table)[1] <- x$over
  table
}
