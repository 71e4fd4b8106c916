# Each check returns the value, and names the argument as the caller wrote it.

check_flag <- function(x, arg = deparse(substitute(x))) {
  if (!rlang::is_bool(x)) abort("`", arg, "` must be TRUE or FALSE.")
  x
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && is.finite(x)
}

check_count <- function(x, min = 1, arg = deparse(substitute(x))) {
  if (!is_number(x) || x != round(x) || x < min) {
    abort("`", arg, "` must be one whole number, at least ", min, ".")
  }
  if (x > .Machine$integer.max) {
    abort("`", arg, "` must be at most ", format_count(.Machine$integer.max), ".")
  }
  as.integer(x)
}

# The ends are excluded.
check_between <- function(x, lower, upper, arg = deparse(substitute(x))) {
  if (!is_number(x) || x <= lower || x >= upper) {
    abort("`", arg, "` must be one number above ", lower, " and below ", upper, ".")
  }
  as.double(x)
}

check_choice <- function(x, choices, arg = deparse(substitute(x))) {
  # Naming the argument and catching errors would be a twentieth of a small embedding's time.
  if (rlang::is_string(x, choices)) {
    return(unname(x))
  }
  force(arg)
  # arg_match0() lists the choices only for a string.
  given <- if (identical(x, choices) || rlang::is_string(x)) x else paste0("<", class(x)[1], ">")
  with_our_errors(rlang::arg_match0(given, choices, arg))
}

check_dots_empty <- function(...) {
  if (...length() > 0) with_our_errors(rlang::check_dots_empty(), "Unknown argument. ")
  invisible()
}

# Gives the error of one of rlang's checks our class, and the user's call.
with_our_errors <- function(check, heading = NULL) {
  tryCatch(check, rlang_error = function(error) abort(heading, conditionMessage(error)))
}

# For as.data.frame() methods, which data.frame() and others call with these arguments.
check_table_dots <- function(..., row.names, optional, # nolint: object_name_linter.
                             stringsAsFactors, check.names) { # nolint: object_name_linter.
  check_dots_empty(...)
}

# `x` as a finite array of doubles with `rank` dimensions. The trailing ones may be left out.
check_array <- function(x, rank, shape, arg = deparse(substitute(x))) {
  force(arg)
  if (is.data.frame(x) || inherits(x, "Matrix")) x <- as.matrix(x)
  if (!is.numeric(x) || length(x) == 0 || length(dim(x)) > rank) {
    abort("`", arg, "` must be a numeric ", shape, ".")
  }
  x <- as.array(x)
  # range(x) would copy it.
  if (!all(is.finite(c(min(x), max(x))))) {
    at <- arrayInd(which(!is.finite(x))[1], dim(x))
    abort("`", arg, "[", toString(at), "]` is ", x[at], ". Every value must be finite.")
  }
  if (is.double(x) && length(dim(x)) == rank) {
    return(x)
  }
  array(as.double(x), c(dim(x), rep(1, rank - length(dim(x)))), dimnames(x))
}
