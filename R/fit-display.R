#' @export
print.duase_fit <- function(x, ...) {
  x <- check_fit(x)
  cat(
    paste(fit_title(x), "in", counted(length(x$values), "dimension")),
    describe_network(x$network)[1],
    paste("Singular values:", listed(signif(x$values, 4), 10)),
    if (!is.null(x$selection)) paste0("d was chosen: ", x$selection$reason),
    if (!is.null(x$signature)) {
      sprintf("Eigenvalues: %d positive, %d negative", x$signature[[1]], x$signature[[2]])
    },
    sep = "\n"
  )
  invisible(x)
}

fit_title <- function(fit) {
  settings <- fit$settings
  name <- switch(settings$method,
    omnibus = "Omnibus embedding",
    mase = "Multiple adjacency spectral embedding",
    "Spectral embedding"
  )
  notes <- c(
    if (settings$method == "duase" && length(fit$network$edges$offsets) > 2) {
      paste(settings$unfolding, "unfolding")
    },
    if (settings$laplacian) "regularised Laplacian",
    if (settings$augment) "augmented diagonal"
  )
  if (length(notes) > 0) paste0(name, " (", paste(notes, collapse = ", "), ")") else name
}
