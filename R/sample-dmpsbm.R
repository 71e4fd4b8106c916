#' Simulate a dynamic multiplex stochastic block model
#'
#' Node \eqn{i} belongs to group \eqn{g_{ik}} as a sender in layer \eqn{k}, and to group
#' \eqn{h_{it}} as a receiver at time \eqn{t}. With degree factors \eqn{a} and \eqn{b}, edges are
#' independent, with
#' \deqn{E A^{kt}_{ij} = a_{ik} b_{jt} B_{g_{ik} h_{jt} k t}.}{
#'   E A[i, j, k, t] = a_ik b_jt B[g_ik, h_jt, k, t].}
#'
#' The draws are exact and take time proportional to the nodes and edges. A probability above 1 is
#' always found, and is an error that names the pair.
#'
#' `groups`, `proportions` and `degrees` each take one value for both ends of an edge, or
#' `list(left = , right = )` to tell senders from receivers. In such a list, `groups` and `degrees`
#' may vary: `left` can be an n x K matrix and `right` an n x T matrix. An undirected network takes
#' no such list.
#'
#' @param n The number of nodes, or a character vector of their labels.
#' @param B Block probabilities, or Poisson means: a numeric array of sender groups x receiver
#'   groups x layers x times. A matrix is one layer and one time. Its dimnames label the groups,
#'   layers and times.
#' @param groups Each node's group, as a number from 1 or as a name in `dimnames(B)`: a vector of
#'   length n, an n x T matrix of groups that change over time, an n x K x T array, or a list of two
#'   sides. `NULL` draws the groups.
#' @param proportions The relative sizes of the groups that are drawn: a numeric vector, or a list
#'   of two sides. `NULL` makes them equally likely. A node's two groups are drawn independently if
#'   this is a list or `B` is not square, and are otherwise the same.
#' @param degrees Degree factors, none negative, in any of the shapes that `groups` takes. `NULL`
#'   makes them all 1.
#' @inheritParams sample_dmprdpg
#' @return A network, of class `duase_network`, that remembers its [true_groups()] and
#'   [true_positions()].
#' @inherit sample_dmprdpg references
#' @examples
#' set.seed(1)
#' apart <- matrix(c(0.3, 0.05, 0.05, 0.3), 2)
#' merged <- matrix(0.15, 2, 2)
#' net <- sample_dmpsbm(100, array(c(apart, apart, merged), c(2, 2, 1, 3)))
#' table(true_groups(net)$right[, 1])
#'
#' # Uneven degrees, and given groups.
#' sample_dmpsbm(100, apart, groups = rep(1:2, 50), degrees = runif(100, 0.2, 1.5))
#' @export
sample_dmpsbm <- function(n, B, # nolint: object_name_linter. The paper's name.
                          groups = NULL, proportions = NULL, degrees = NULL, directed = TRUE,
                          loops = FALSE, family = c("bernoulli", "poisson"), draws = 1,
                          threads = getOption("duase.threads")) {
  local_threads(threads)
  options <- sampling_options(directed, loops, family, draws)
  blocks <- check_array(B, 4, "groups x groups x layers x times array")
  labels <- block_labels(n, blocks)
  n <- length(labels$senders)
  check_blocks(blocks, labels, directed)
  if (!is.null(groups) && !is.null(proportions)) {
    abort("Give `groups` or `proportions`, not both.")
  }
  groups <- groups %||% draw_groups(n, blocks, proportions)
  if (!directed && (is.list(groups) || is.list(degrees))) {
    abort(
      "An undirected network has no senders and receivers to tell apart. Give `groups`, ",
      "`proportions` and `degrees` once for both, not as lists."
    )
  }
  degrees <- degrees %||% rep(1, n)
  sides <- block_sides(groups, degrees, blocks, n)
  edges <- draw_edges(
    cpp_sample_blocks, n, blocks, sides$left, sides$right,
    options = options, labels = labels
  )
  simulated_network(edges, labels, options, list(blocks = blocks, sides = sides, labels = labels))
}

block_labels <- function(n, blocks) {
  names <- if (is.character(n) && length(n) > 0) n
  count <- if (is.null(names)) check_count(n) else length(names)
  check_shape(c(count, count, dim(blocks)[3:4]))
  check_memory(150 * count, paste("A network of", counted(count, "node")))
  list(
    senders = labels_or_default(names, count, "node", "n"),
    layers = labels_or_default(dimnames(blocks)[[3]], dim(blocks)[3], "layer", "B"),
    times = labels_or_default(dimnames(blocks)[[4]], dim(blocks)[4], "time", "B")
  )
}

check_blocks <- function(blocks, labels, directed) {
  first <- function(faulty) arrayInd(which(faulty)[1], dim(blocks))
  if (any(blocks < 0)) {
    at <- first(blocks < 0)
    abort("`B[", toString(at), "]` is ", blocks[at], ". No block's mean can be negative.")
  }
  if (directed) {
    return(invisible())
  }
  if (nrow(blocks) != ncol(blocks)) {
    abort("An undirected network needs as many rows as columns in `B`.")
  }
  asymmetric <- abs(blocks - aperm(blocks, c(2, 1, 3, 4))) > 1e-10 * max(blocks)
  if (any(asymmetric)) {
    at <- first(asymmetric)
    refuse_asymmetry("`B` gives", labels, at[3], at[4])
  }
}

draw_groups <- function(n, blocks, proportions) {
  draw <- function(side, count) {
    shares <- one_side(proportions, side, "proportions") %||% rep(1, count)
    valid <- is.numeric(shares) && length(shares) == count && all(is.finite(shares) & shares >= 0)
    if (!valid || sum(shares) == 0) {
      abort("`proportions` must be ", counted(count, "number"), ", none negative and not all 0.")
    }
    sample.int(count, n, replace = TRUE, prob = shares)
  }
  if (!is.list(proportions) && nrow(blocks) == ncol(blocks)) {
    return(draw("left", nrow(blocks)))
  }
  list(left = draw("left", nrow(blocks)), right = draw("right", ncol(blocks)))
}

one_side <- function(x, side, arg) {
  if (!is.list(x)) {
    return(x)
  }
  if (!identical(sort(names(x)), c("left", "right"))) {
    abort("A list of `", arg, "` must have two elements, named `left` and `right`.")
  }
  x[[side]]
}

block_sides <- function(groups, degrees, blocks, n) {
  left <- block_side("left", groups, degrees, blocks, n)
  alike <- !is.list(groups) && !is.list(degrees) && nrow(blocks) == ncol(blocks) &&
    identical(rownames(blocks), colnames(blocks))
  list(left = left, right = if (alike) left else block_side("right", groups, degrees, blocks, n))
}

# One side of the model, as `BlockSide` in src/sampling/block_model.h describes.
block_side <- function(side, groups, degrees, blocks, n) {
  margin <- if (side == "left") 1 else 2
  labelling <- columns_by_slice(groups, side, n, dim(blocks)[3:4], "groups")
  weighting <- columns_by_slice(degrees, side, n, dim(blocks)[3:4], "degrees")
  factors <- weighting$values
  if (!is.numeric(factors) || !isTRUE(min(factors) >= 0 && max(factors) < Inf)) {
    abort("`degrees` must be finite numbers, none negative.")
  }
  list(
    groups = matrix(group_numbers(labelling$values, blocks, margin), n),
    group_column = labelling$column,
    factors = matrix(as.double(factors), n),
    factor_column = weighting$column
  )
}

# The `values` of one side, and a layers x times matrix of which `column` of them each slice uses.
columns_by_slice <- function(x, side, n, slices, arg) {
  values <- one_side(x, side, arg)
  index <- matrix(seq_len(prod(slices)), slices[1], slices[2])
  by_layer <- is.list(x) && side == "left"
  columns <- if (by_layer) slices[1] else slices[2]
  size <- as.double(dim(values) %||% length(values))
  column <- if (NROW(values) == n && length(values) == n) {
    array(1L, slices)
  } else if (identical(size, as.double(c(n, columns)))) {
    if (by_layer) row(index) else col(index)
  } else if (identical(size, as.double(c(n, slices)))) {
    index
  } else {
    abort(
      "`", arg, if (is.list(x)) paste0("$", side), "` must have one value for each of the ",
      counted(n, "node"), ", or be a ", n, " x ", columns, " matrix with a column for each ",
      if (by_layer) "layer" else "time", ". Its size is ", paste(size, collapse = " x "), "."
    )
  }
  list(values = values, column = column)
}

group_numbers <- function(groups, blocks, margin) {
  names <- dimnames(blocks)[[margin]]
  count <- dim(blocks)[margin]
  known <- if (is.numeric(groups)) seq_len(count) else names %||% default_labels(count)
  numbers <- match(groups, known)
  if (anyNA(numbers)) {
    abort(
      "`groups` holds ", quoted(unique(groups[is.na(numbers)])), ", but the ",
      c("rows", "columns")[margin], " of `B` are groups ", quoted(known), "."
    )
  }
  numbers
}
