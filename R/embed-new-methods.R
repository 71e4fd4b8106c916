#' @export
as.data.frame.duase_positions <- function(x, row.names = NULL, # nolint: object_name_linter.
                                          optional = FALSE, ...) {
  check_table_dots(...)
  sides <- c("sender", "receiver")[lengths(x[c("left", "right")]) > 0]
  fit <- positions_as_fit(x)
  table <- as.data.frame(fit, side = if (length(sides) == 2) "both" else sides, empty = TRUE)
  table$value <- c(x$left, x$right)
  table
}

# A fit of no edges that holds these positions, to borrow a fit's table and plot. One slice of the
# other side stands in for a side that was not placed.
positions_as_fit <- function(x) {
  left <- x$left %||% x$right[, , 1, drop = FALSE]
  right <- x$right %||% x$left[, , 1, drop = FALSE]
  layers <- dimnames(left)[[3]]
  times <- dimnames(right)[[3]]
  offsets <- numeric(length(layers) * length(times) + 1)
  edges <- list(offsets = offsets, from = integer(), to = integer())
  network <- new_network(edges, rownames(left), layers, times, receivers = rownames(right))
  placed <- function(positions) array_as_rows(replace(positions, is.na(positions), 0))
  new_fit(placed(left), placed(right), rep(1, ncol(left)), network, embedding_settings())
}
