#' A fit as a table
#'
#' @param x A fit, as [duase()] returns.
#' @param side A string: `"both"`, `"sender"` (the left positions) or `"receiver"` (the right).
#' @param empty `TRUE` or `FALSE`: whether to list a node in the slices where it has no edges, and
#'   so lies at the origin. `NULL` does so unless that makes over 10 million rows, and then says so.
#'   An absent node is listed like these, with the value `NA`.
#' @param row.names,optional Ignored.
#' @param ... Must be empty.
#' @return `as.data.frame()` and `tidy()` give one row for each coordinate: `node`, `side`, `layer`,
#'   `time`, `dimension` and `value`, then the columns of the node table, if there is one. `layer`
#'   or `time` is `NA` where the position holds for all of them. `glance()` gives one row: the
#'   network's size, `d`, the largest and smallest singular values, and `explained`, the share of
#'   the observed cells' sum of squares that the fit reproduces (`NA` if another matrix was
#'   embedded).
#' @examples
#' set.seed(1)
#' fit <- duase(sample_dmpsbm(50, array(0.1 + diag(0.5, 2), c(2, 2, 2, 3))), d = 2)
#' head(tidy(fit, side = "receiver"))
#' glance(fit)
#' @export
as.data.frame.duase_fit <- function(x, row.names = NULL, # nolint: object_name_linter.
                                    optional = FALSE, ..., side = "both", empty = NULL) {
  check_table_dots(...)
  x <- check_fit(x)
  side <- check_choice(side, c("both", "sender", "receiver"))
  sides <- c(sender = "left", receiver = "right")[if (side == "both") 1:2 else side]
  rows <- lapply(sides, stored_rows, fit = x)
  if (keeps_empty_rows(rows, empty)) rows <- lapply(rows, with_empty_rows)
  check_memory(96 * sum(lengths(lapply(rows, `[[`, "values"))), "The table of this fit")
  position_table(rows, x)
}

# A longer table takes over half a gigabyte.
most_table_rows <- 1e7

keeps_empty_rows <- function(sides, empty, and_so = "lie at the origin") {
  count <- function(size) sum(vapply(sides, size, 0)) * ncol(sides[[1]]$values)
  whole <- count(function(rows) prod(lengths(rows[c("nodes", "slices")])))
  if (is.null(empty)) {
    empty <- whole <= most_table_rows || whole == count(function(rows) length(rows$node))
    if (!empty) {
      inform(
        "Nodes are left out where they have no edges, and so ", and_so, ". ",
        "`empty = TRUE` gives all ", counted(whole, "row"), "."
      )
    }
  }
  if (check_flag(empty)) check_memory(96 * whole, "The table with every node in every slice")
  empty
}

with_empty_rows <- function(rows) {
  count <- length(rows$nodes)
  values <- matrix(0, count * length(rows$slices), ncol(rows$values))
  values[rows$node + count * (row_slices(rows) - 1), ] <- rows$values
  rows$values <- values
  rows$node <- rep.int(seq_len(count), length(rows$slices))
  rows$offsets <- count * (seq_along(rows$offsets) - 1)
  if (!is.null(rows$present)) {
    rows$values[!in_runs(rows$present, rows$node, row_slices(rows)), ] <- NA
  }
  rows
}

# By side, then slice, then dimension, then node. Long columns of text are slow to copy and to
# collect, so each is made once.
position_table <- function(sides, fit) {
  d <- length(fit$values)
  firsts <- cumsum(c(0L, lengths(lapply(sides, `[[`, "nodes"))))[seq_along(sides)]
  parts <- unname(Map(side_columns, sides, names(sides), firsts, list(fit)))
  joined <- if (length(parts) == 1) parts[[1]] else Map(c, parts[[1]], parts[[2]])
  table <- c(
    list(node = joined$labels[joined$node]),
    lapply(joined[c("side", "layer", "time")], rep.int, d * joined$sizes),
    list(
      dimension = rep.int(rep.int(seq_len(d), length(joined$sizes)), rep(joined$sizes, each = d)),
      value = joined$value
    )
  )
  # Nodes are looked up once, and not once for each row.
  once <- with_node_data(c(list(node = joined$labels), lapply(table[-1], `[`, 0)), fit$network)
  list2DF(c(table, lapply(once[-seq_along(table)], `[`, joined$node)))
}

# The `side`, `layer`, `time` and number of rows of each slice, and each coordinate's `value` and
# `node`, which counts on from `first`.
side_columns <- function(rows, side, first, fit) {
  network <- fit$network
  count <- length(rows$slices)
  d <- ncol(rows$values)
  slices <- list(side = side, layer = NA_character_, time = NA_character_)
  if (fit$settings$unfolding == "double") {
    slices[[if (side == "sender") "layer" else "time"]] <- rows$slices
  } else if (count > 1) {
    slices$layer <- network$layers
    slices$time <- rep(network$times, each = length(network$layers))
  }
  sizes <- diff(rows$offsets)
  starts <- outer(nrow(rows$values) * (seq_len(d) - 1), rows$offsets[-(count + 1)], "+") + 1
  c(lapply(slices, rep_len, count), list(
    sizes = sizes, labels = rows$nodes,
    node = (first + rows$node)[rows_in(rows, rep(seq_len(count), each = d))],
    value = rows$values[sequence(rep(sizes, each = d), starts)]
  ))
}

#' @rdname as.data.frame.duase_fit
#' @export
glance.duase_fit <- function(x, ...) {
  check_dots_empty(...)
  x <- check_fit(x)
  network <- x$network
  weights <- network$edges$weight
  top <- x$values[1]
  total <- if (is.null(weights)) length(network$edges$from) / top^2 else sum((weights / top)^2)
  data.frame(
    nodes = length(network$senders) + network$bipartite * length(network$receivers),
    layers = length(network$layers), times = length(network$times), d = length(x$values),
    largest = top, smallest = min(x$values),
    explained = if (is_plain_fit(x)) explained_squares(x) / total else NA_real_
  )
}

# What the fit takes off the sum of squares of the observed cells, in units of its largest value.
explained_squares <- function(fit) {
  top <- fit$values[1]
  runs <- presence_runs(fit$network, "from")
  if (is.null(runs)) {
    return(sum((fit$values / top)^2))
  }
  edges <- edge_columns(replace(fit$network, "directed", TRUE))
  products <- cell_products(fit, edges$from, edges$to, edges$layer, edges$time) / top
  left <- stored_rows(fit, "left")
  right <- stored_rows(fit, "right")
  squares <- vapply(seq_along(right$slices), function(time) {
    senders <- left$values[in_runs(runs, left$node, time), , drop = FALSE]
    receivers <- right$values[rows_in(right, time), , drop = FALSE]
    sum(crossprod(senders) / top * crossprod(receivers) / top)
  }, 0)
  2 * sum(edges$weight / top * products) - sum(squares)
}
