#' @export
print.duase_positions <- function(x, ...) {
  describe <- function(field, who, what) {
    positions <- x[[field]]
    if (!is.null(positions)) {
      paste0(
        "$", field, ": ", counted(nrow(positions), who), " in ",
        counted(ncol(positions), "dimension"), ", by ", what, ": ", listed(dimnames(positions)[[3]])
      )
    }
  }
  writeLines(c(
    "Positions in the coordinates of a fit",
    describe("left", "sender", "layer"), describe("right", "receiver", "time")
  ))
  invisible(x)
}

#' @export
autoplot.duase_positions <- function(object, over = NULL, ...) {
  placed <- c("time", "layer")[lengths(object[c("right", "left")]) > 0]
  autoplot(positions_as_fit(object), check_choice(over %||% placed, placed, "over"), ...)
}
