# Some results are data frames whose attributes describe the whole table.
table_class <- function(name) {
  c(name, "duase_table", "duase_result", "data.frame")
}

#' @export
as.data.frame.duase_table <- function(x, ...) {
  check_table_dots(...)
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0L), class = "data.frame")
  x
}

# A part of one is a plain data frame, since that description no longer fits it.
#' @export
`[.duase_table` <- function(x, ...) {
  as.data.frame(x)[...]
}

# The first rows are for reading, so they are rounded in print as the whole table is.
#' @importFrom utils head
#' @export
head.duase_table <- function(x, ...) {
  structure(utils::head(as.data.frame(x), ...), class = c("duase_rows", "data.frame"))
}

#' @export
print.duase_rows <- function(x, ...) {
  table <- as.data.frame(x)
  if (nrow(table) > 0 && ...length() == 0) print_rows(table, nrow(table)) else print(table, ...)
  invisible(x)
}

# The first rows of a table, rounded.
print_rows <- function(table, most) {
  shown <- utils::head(table, most)
  fractional <- vapply(shown, rlang::is_bare_double, TRUE)
  shares <- fractional & grepl("(^|_)share$|^(activity|direction|baseline)$", names(shown))
  p_values <- fractional & names(shown) %in% c("p_value", "p_adjusted")
  shown[shares] <- lapply(shown[shares], sprintf, fmt = "%.3f")
  shown[p_values] <- lapply(shown[p_values], format.pval, digits = 2, eps = 1e-10)
  if (nrow(table) > 0) print(shown, digits = 3, row.names = FALSE)
  if (nrow(table) > most) cat("... and ", counted(nrow(table) - most, "more row"), "\n", sep = "")
}
