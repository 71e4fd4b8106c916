# `x` as a network whose events are treated as those of `network` were: in its periods, on its
# clock, with its transform, and without loops if it was built so.
as_network_like <- function(x, network) {
  network <- check_network_fields(network)
  calendar <- network$calendar
  # Points are periods only if they follow each other as periods do.
  unit <- calendar$unit %||% if (identical(implied_unit(calendar), calendar$step)) calendar$step
  new <- if (is.data.frame(x) || is_lazy(x)) table_like(x, network, unit) else as_multiplex(x)
  if (has_finer_times(new$calendar, calendar, unit)) {
    new <- regroup_times(new, unit, network$transform)
  }
  if (!allows_loops(network) && has_loops(new)) new <- as_multiplex(new, loops = FALSE)
  # One unlabelled layer can only be the network's one layer.
  if (length(network$layers) == 1 && identical(new$layers, "1")) new$layers <- network$layers
  transform_like(new, network, is_raw = !inherits(x, "duase_network"))
}

table_like <- function(x, network, unit) {
  by <- NULL
  rows <- if (is_lazy(x)) example_row(x) else x
  if (has_column(rows, "time") && is.null(attr(x, "network_traits")$calendar)) {
    column <- find_column("time", "time", rows)
    times <- rows[[column]]
    zone <- network$calendar$zone
    if (inherits(times, "POSIXt") && !is.null(zone)) x <- on_clock(x, column, zone)
    if (can_group(times[1], unit)) by <- unit
  }
  as_multiplex(x, by = by, directed = network$directed, bipartite = network$bipartite)
}

on_clock <- function(x, column, zone) {
  if (is_lazy(x)) {
    # A query, as Arrow's own objects would keep the attribute for their owner too.
    return(structure(dplyr::select(x, dplyr::everything()), duase_zone = zone))
  }
  x[[column]] <- lubridate::with_tz(x[[column]], zone)
  x
}

# New times may also be plain labels, such as "later".
can_group <- function(time, unit) {
  if (is.null(unit) || is.na(time)) {
    return(FALSE)
  }
  if (inherits(time, c("Date", "POSIXt"))) {
    return(is.character(unit))
  }
  # Any order of day and month shows whether it is a date.
  readings <- lapply(c("dmy", "mdy"), function(order) {
    read_time_names(as_label(time), is.character(unit), order)
  })
  identical((readings[[1]] %||% readings[[2]])$dated, is.character(unit))
}

has_finer_times <- function(new, old, unit) {
  if (is.null(unit) || anyNA(new$start) || new$dated != old$dated) {
    return(FALSE)
  }
  own <- implied_unit(new)
  if (!is.null(new$unit) && usual_length(own) > usual_length(unit)) {
    abort("`x` has periods of ", deparse(own), ", longer than the fit's, of ", deparse(unit), ".")
  }
  !identical(own, unit)
}

transform_like <- function(new, network, is_raw) {
  # Ones stay ones under every transform that leaves ones.
  if (is_binary(new) && is_binary(network)) {
    return(new)
  }
  # A network is trusted to match a transform that is not known, but raw events cannot be made to.
  if (network$transform == "unknown" && is_raw && new$transform == "none") {
    abort(
      "The fitted network has weights that ", describe_transform(network), ". Give `x` as a ",
      "network made in the same way, with as_multiplex(x, by = , transform = )."
    )
  }
  match_transform(new, network)
}

match_transform <- function(new, network) {
  wanted <- network$transform
  own <- new$transform
  if (wanted %in% c(own, "unknown") || (own == "unknown" && wanted == "none")) {
    return(new)
  }
  if (own != "none" && wanted != "binary") {
    abort(
      "`x` has weights that ", describe_transform(new), ", but the fitted network has ones that ",
      describe_transform(network), ". Give the events themselves."
    )
  }
  transform_weights(new, wanted)
}
