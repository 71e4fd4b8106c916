#' What to check before trusting a fit
#'
#' Lists each dimension of a fit with what it rests on, and runs the checks that a careful analyst
#' would. Each finding comes with the argument that deals with it.
#'
#' * `"node"`: one node holds over half of a dimension's sum of squares, as sender or receiver.
#' * `"layer"`: one of several layers holds over 90% of a dimension's sum of squares.
#' * `"loops"`: self-loops give over a quarter of a singular value.
#' * `"volume"`: among three or more times, or layers, the Frobenius distances correlate above 0.9
#'   with the differences in the size of their positions, which are over half as large.
#' * `"tails"`: the largest 1% of the weights hold over half of their sum of squares.
#'
#' A finding is not an error. It says that the dimension, or the mirror, describes that one thing
#' more than it describes the network.
#'
#' @param object A fit, as [duase()] returns.
#' @param ... Must be empty.
#' @return A list of class `duase_fit_summary`:
#'   * `dimensions`: a data frame with each `dimension`, its singular `value`, the `node` and the
#'     `layer` that hold most of it, with `node_share` and `layer_share`, and its `loop_share`
#'     (`NA` unless the network itself was embedded).
#'   * `findings`: a data frame with the `check`, the `finding` and the `remedy`. It has no rows if
#'     nothing was found, and is what `as.data.frame()` returns.
#'
#'   The plot shows the three shares of each dimension.
#' @examples
#' # A simulated network of counts in which one node has a heavy self-loop.
#' set.seed(1)
#' graphs <- replicate(3, matrix(rpois(2500, 0.3), 50), simplify = FALSE)
#' graphs[[2]][7, 7] <- 100
#' summary(duase(graphs, d = 2))
#' @export
summary.duase_fit <- function(object, ...) {
  check_dots_empty(...)
  object <- check_fit(object)
  check_parts(object$network)
  dimensions <- dimension_owners(object)
  findings <- rbind(
    finding(character(), character(), character()),
    owner_findings(dimensions, object), volume_finding(object, "time"),
    volume_finding(object, "layer"), tail_finding(object$network)
  )
  structure(
    list(
      heading = utils::capture.output(print(object)), dimensions = dimensions, findings = findings
    ),
    class = c("duase_fit_summary", "duase_result")
  )
}

finding <- function(check, finding, remedy) {
  data.frame(check = check, finding = finding, remedy = remedy)
}

# A `remedy`, after that of logarithms if they can help.
after_damping <- function(network, remedy) {
  if (is.null(log_weights(network))) {
    return(sub("^(.)", "\\U\\1", remedy, perl = TRUE))
  }
  paste("Damp heavy edges with as_multiplex(transform = \"log1p\"), or", remedy)
}

dimension_owners <- function(fit) {
  owner <- function(sums, dimension) {
    shares <- sums[, dimension] / max(sum(sums[, dimension]), .Machine$double.xmin)
    list(name = rownames(sums)[which.max(shares)], share = max(shares))
  }
  squares <- function(side) {
    rows <- stored_rows(fit, side)
    sums <- run_core(cpp_position_squares, rows, task = "Summarising")
    Map(`rownames<-`, sums, rows[c("nodes", "slices")])
  }
  sent <- squares("left")
  received <- squares("right")
  owners <- lapply(seq_along(fit$values), function(dimension) {
    sender <- owner(sent$nodes, dimension)
    receiver <- owner(received$nodes, dimension)
    node <- if (sender$share > receiver$share) sender else receiver
    layer <- owner(sent$slices, dimension)
    data.frame(
      node = node$name, node_share = node$share, layer = layer$name, layer_share = layer$share
    )
  })
  data.frame(
    dimension = seq_along(fit$values), value = fit$values, do.call(rbind, owners),
    loop_share = loop_shares(fit)
  )
}

# A singular value is u'Av, a sum over cells. This is the self-loops' part of it.
loop_shares <- function(fit) {
  network <- fit$network
  if (!is_plain_fit(fit) || network$bipartite) {
    return(NA_real_)
  }
  loops <- join_parts(network, list_loops)
  slice <- arrayInd(loops$slice, dim(cells_per_slice(network)))
  ends <- Map(function(side, slice) {
    rows <- stored_rows(fit, side)
    row_coordinates(rows, find_rows(rows, loops$node, slice))
  }, c("left", "right"), list(slice[, 1], slice[, 2]))
  colSums(loops$weight * ends$left * ends$right) * inverse_values(fit$values)^2
}

list_loops <- function(part) {
  edges <- part$edges
  loops <- which(edges$from == edges$to)
  list(
    node = edges$from[loops], slice = findInterval(loops - 1, edges$offsets),
    weight = edges$weight[loops] %||% rep(1, length(loops))
  )
}

in_dimensions <- function(dimensions) {
  paste0("dimension", if (length(dimensions) > 1) "s", " ", listed(dimensions, 8))
}

owner_findings <- function(dimensions, fit) {
  owned <- function(names, shares, threshold) {
    chosen <- which(shares > threshold)
    by_owner <- split(chosen, factor(names[chosen], unique(names[chosen])))
    owners <- vapply(names(by_owner), quoted, "")
    listed(paste0(owners, " (", vapply(by_owner, in_dimensions, ""), ")"), 4)
  }
  looped <- which(dimensions$loop_share > 0.25)
  several_layers <- length(stored_rows(fit, "left")$slices) > 1 &&
    all(dimensions$layer %in% fit$network$layers)
  rbind(
    if (any(dimensions$node_share > 0.5)) {
      finding(
        "node",
        paste0(
          "One node holds most of a dimension, and so of any change in it: ",
          owned(dimensions$node, dimensions$node_share, 0.5), "."
        ),
        after_damping(fit$network, "leave such nodes out with subset(nodes = ).")
      )
    },
    if (several_layers && any(dimensions$layer_share > 0.9)) {
      finding(
        "layer",
        paste0(
          "One layer holds nearly all of a dimension: ",
          owned(dimensions$layer, dimensions$layer_share, 0.9), "."
        ),
        after_damping(fit$network, "study the layers apart with subset(layers = ).")
      )
    },
    if (length(looped) > 0) {
      finding(
        "loops", paste0("Self-loops give over a quarter of ", in_dimensions(looped), "."),
        "Drop them with as_multiplex(loops = FALSE)."
      )
    }
  )
}

# The check looks at no more slices than this, evenly spread, as its cost is their square.
most_checked_slices <- 100

volume_finding <- function(fit, over) {
  gaps <- slice_gaps(fit, over)
  if (fit$settings$unfolding != "double" || sum(!gaps) < 3) {
    return(NULL)
  }
  series <- slice_series(fit, over, FALSE)
  kept <- evenly_spaced(which(!gaps), most_checked_slices)
  if (length(kept) < length(gaps)) {
    series$rows <- keep_row_slices(series$rows, kept)
    series[c("labels", "scales")] <- lapply(series[c("labels", "scales")], `[`, kept)
  }
  distances <- as.vector(series_distances(series, "frobenius"))
  sizes <- series_sizes(series)
  differences <- as.vector(stats::dist(sizes))
  varies <- min(stats::sd(distances), stats::sd(differences)) > rounding_share * max(sizes)
  correlation <- if (varies) stats::cor(distances, differences) else 0
  # Among a few slices a high correlation can be chance, so the sizes must differ by enough too.
  if (correlation > 0.9 && sum(differences) > sum(distances) / 2) {
    finding(
      "volume",
      sprintf("The mirror over %ss mostly follows volume (correlation %.3f).", over, correlation),
      "Compare patterns with `normalise = TRUE`, as in iso_mirror() and movers()."
    )
  }
}

tail_finding <- function(network) {
  top <- count_cells(network) %/% 100
  if (top == 0 || !is_weighted(network)) {
    return(NULL)
  }
  unit <- max(abs(weight_range(network)))
  cut <- ranked_sizes(network, count_cells(network) - top)
  sums <- sum_parts(network, squares_above, cut, unit)
  # Weights that tie with the cut make up the number.
  share <- (sums$above + (top - sums$count) * (cut / unit)^2) / sums$all
  if (share > 0.5) {
    finding(
      "tails",
      paste0(
        "The weights are heavy-tailed: the largest 1% hold ", floor(100 * share),
        "% of their sum of squares, so the busiest pairs decide the fit."
      ),
      after_damping(network, "drop the weights with as_multiplex(transform = \"binary\").")
    )
  }
}

squares_above <- function(part, cut, unit) {
  sizes <- abs(cell_weights(part))
  heavy <- sizes[sizes > cut] / unit
  list(count = as.double(length(heavy)), above = sum(heavy^2), all = sum((sizes / unit)^2))
}

#' @export
as.data.frame.duase_fit_summary <- function(x, ...) {
  check_table_dots(...)
  x$findings
}
