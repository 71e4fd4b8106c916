fit_format_version <- 2L

# `left` and `right` are the `offsets`, `node` and `values` of stored_rows().
# `settings` records how the network was embedded: `method` ("duase", "omnibus" or "mase"),
# `unfolding`, `laplacian`, `augment` and `tol`. `selection` is how d was chosen, if it was.
new_fit <- function(left, right, values, network, settings, signature = NULL, selection = NULL) {
  structure(
    list(
      rows = list(left = left, right = right), values = values, signature = signature,
      network = network, settings = settings, selection = selection,
      format_version = fit_format_version
    ),
    class = c("duase_fit", "duase_result")
  )
}

# Returns the fit in today's format, which is the one to go on with.
check_fit <- function(fit, arg = deparse(substitute(fit))) {
  force(arg)
  if (!inherits(fit, "duase_fit")) {
    abort("`", arg, "` must be a fit, as duase() returns.")
  }
  if (is_number(fit$format_version) && fit$format_version > fit_format_version) {
    abort("This fit was saved by a newer version of duase. Update the package to use it.")
  }
  if (!has_whole_fields(fit)) refuse_edited_fit(arg)
  fit <- upgrade_fit(fit)
  fit$network <- check_network_fields(fit$network)
  for (side in c("left", "right")) {
    rows <- if (is.list(fit$rows) && is.list(fit$rows[[side]])) stored_rows(fit, side)
    if (!identical(ncol(rows$values), length(fit$values))) refuse_edited_fit(arg)
    if (!run_core(cpp_check_rows, rows, task = "Checking the fit", threads = 1)) {
      abort("The fit's positions must all be finite.")
    }
  }
  fit
}

refuse_edited_fit <- function(arg) {
  abort("The fields of `", arg, "` were edited or cut short. Embed the network again.")
}

# All but the positions and the network's own fields.
has_whole_fields <- function(fit) {
  inherits(fit$network, "duase_network") && has_whole_settings(fit$settings) &&
    are_singular_values(fit$values) && has_whole_extras(fit)
}

are_singular_values <- function(values) {
  is.double(values) && length(values) > 0 && all(is.finite(values) & values >= 0)
}

has_whole_extras <- function(fit) {
  (is.null(fit$signature) || rlang::is_integer(fit$signature, 2)) &&
    (is.null(fit$selection) || is.list(fit$selection))
}

has_whole_settings <- function(settings) {
  is.list(settings) && identical(names(settings), names(formals(embedding_settings))) &&
    rlang::is_string(settings$unfolding, c("double", "long", "wide", "omnibus")) &&
    is.list(do.call(embedding_settings, settings))
}

# Format 1 held `left` and `right` as whole arrays.
upgrade_fit <- function(fit) {
  if (!identical(fit$format_version, 1L)) {
    return(fit)
  }
  fields <- unclass(fit)
  fields$network <- check_network(fields$network)
  sides <- c(left = "left", right = "right")
  rows <- lapply(sides, function(side) fitted_rows(fields[[side]], fields, side))
  fields[sides] <- NULL
  fields$format_version <- fit_format_version
  structure(c(list(rows = rows), fields), class = class(fit))
}

# The rows to store for a whole array. One that has an edge is kept even if it is zero.
fitted_rows <- function(positions, fit, side) {
  network <- fit$network
  is_left <- side == "left"
  size <- lengths(side_labels(network, fit$settings$unfolding)[[2 - is_left]])[-2]
  if (!is.numeric(positions) || !identical(dim(positions)[-2], size)) {
    abort(
      "A fit's `", side, "` must be an array of ", counted(size[1], "node"), " x d x ",
      counted(size[2], "slice"), ". This one was edited or cut short."
    )
  }
  if (fit$settings$unfolding != "double") {
    return(array_as_rows(positions))
  }
  positions <- mark_absent(positions, slice_presence(network, side), 0)
  cells <- cells_per_slice(network)
  slice <- rep.int(if (is_left) row(cells) else col(cells), cells)
  array_as_rows(positions, network$edges[[if (is_left) "from" else "to"]] + size[1] * (slice - 1))
}

# Whether the fit is the SVD of the double unfolding itself, which the model's theory is about.
is_plain_fit <- function(fit) {
  is_double_unfolding(fit) && !fit$settings$laplacian && !fit$settings$augment
}

is_double_unfolding <- function(fit) {
  fit$settings$method == "duase" && fit$settings$unfolding == "double"
}

# The settings that are not the defaults, as the user wrote them.
setting_departures <- function(settings) {
  c(
    method = switch(settings$method, omnibus = "omnibus()", mase = "multiple_ase()"),
    unfolding = if (settings$unfolding != "double") {
      paste0("`unfolding = \"", settings$unfolding, "\"`")
    },
    laplacian = if (settings$laplacian) "`laplacian = TRUE`",
    augment = if (settings$augment) "`augment = TRUE`"
  )
}

# Refuses a fit made with any setting but the defaults and those `allowed`. `what` needs it.
check_plain_fit <- function(fit, what, allowed = character()) {
  departures <- setting_departures(fit$settings)
  refused <- departures[!names(departures) %in% allowed]
  if (length(refused) > 0) {
    abort(
      what, " cannot use a fit made with ", refused[[1]],
      ". Embed the network again, with the default settings of duase()."
    )
  }
  fit
}

# The side, "left" or "right", whose positions vary `over` "time" or "layer".
slice_side <- function(fit, over) {
  if (fit$settings$unfolding == "double") {
    return(if (over == "time") "right" else "left")
  }
  other <- setdiff(c("layer", "time"), over)
  if (length(fit$network[[paste0(other, "s")]]) > 1) {
    abort(
      "This fit has positions for each slice, which can be compared over ", over, "s only if ",
      "there is one ", other, ". Pick one with subset() before embedding, or use duase()."
    )
  }
  side_by_slice(fit)
}

# For any unfolding but the double one, the side with a block for each layer and time.
side_by_slice <- function(fit) {
  if (fit$settings$unfolding == "long") "left" else "right"
}

# Which slices of slice_rows() are gaps.
slice_gaps <- function(fit, over) {
  if (over == "time") gap_times(fit$network) else rowSums(cells_per_slice(fit$network)) == 0
}
