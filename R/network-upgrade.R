# A network saved in any earlier format, in today's.
upgrade_network <- function(network) {
  if (is_number(network$format_version) && network$format_version > network_format_version) {
    abort("This network was saved by a newer version of duase. Update the package to use it.")
  }
  if (!identical(network$format_version, 1L) || !is.character(network$times)) {
    return(network)
  }
  # Format 1 had only the labels of its times, and did not record its transform.
  calendar <- named_calendar(network$times)
  unit <- implied_unit(calendar)
  if (is.null(calendar$unit) && !is.null(unit) && identical(unit, calendar$step)) {
    calendar <- ungrouped_calendar(calendar$start, list(dated = TRUE, unit = unit))
  }
  new_network(
    network$edges, network$senders, network$layers, network$times, network$directed,
    receivers = if (isTRUE(network$bipartite)) network$receivers, partial = network$partial,
    node_data = network$node_data, truth = network$truth, calendar = calendar,
    transform = evident_transform(network)
  )
}
