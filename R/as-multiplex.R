#' Make a dynamic multiplex network
#'
#' Builds a network of \eqn{n} nodes, \eqn{K} layers and \eqn{T} times from a table of events,
#' from matrices or from graph objects. Only the nonzero cells are stored. Every function that
#' takes a network also takes anything that `as_multiplex()` takes with its defaults.
#'
#' @section Tables:
#' Each row is an event, and repeated events add up. Column names match whatever their case and
#' padding. The layer, time and weight columns may be absent; but if another column looks like the
#' time or the layer, you must name it, or say `time = NULL` or `layer = NULL` to pool over it.
#' A row with a missing value is an error that names the row, as is one whose second layer, in a
#' column such as `to_layer`, differs from its first.
#'
#' Labels are text, and stay as typed. Factors keep their levels, used or not, in level order.
#' Other nodes and layers are sorted, by value if all are numbers and otherwise by code point.
#' A layer that the haven package has labelled takes its labels; declared missing codes are missing.
#' If `from` writes all its ids as `12.0` and `to` as `12`, or the reverse, they are the same nodes.
#'
#' @section Times:
#' Times may be numbers, `Date`s, `POSIXct` (read on the clock of its own zone), or text such as
#' `2023-10-07`, `2023-10-07 14:30`, `7 Oct 2023`, `10/7/2023`, `2023-10`, `Oct 2023` or
#' `2022-Q1`. A year of two digits is the latest that is at most ten years ahead. Text with offsets
#' from UTC is read as written, or in UTC if the offsets span more than an hour. Text that names one
#' zone, such as `EST` and `EDT`, is read as written. Other text is a plain label, sorted by its
#' year if it has one, and so that `t9` comes before `t10`. A note says when that order is a guess.
#' Numbers and dates keep their spacing in analyses and plots, also where they name the elements of
#' a list or an array.
#'
#' With `by`, periods without events stay, as empty slices. Weeks start on Monday and are labelled
#' by that date. The hour that is repeated when summer time ends is two periods, the second labelled
#' `(repeated)`; the hour that is skipped is none.
#'
#' The network records how much of each period the events cover. A period that lies next to an end
#' of the record, or to an empty period, is cut short if its events start later or stop sooner than
#' those of the others. It is *partial* when less than half is left. Partial and empty periods are
#' *gaps*: they are embedded, but never reported as changes.
#'
#' Given a network, `by` adds its periods up into longer ones. That is refused after a `transform`,
#' and where a period would lie in two new ones, as weeks do in months.
#'
#' @section Spells:
#' With `time = c("onset", "terminus")` and `by`, a row is a tie that lasts from its onset up to,
#' but not including, its terminus. It counts in every period that it overlaps, with its weight
#' multiplied by the share of the period that it covers. A missing or infinite terminus lasts to the
#' end of the last period, and an onset of `-Inf` starts with the first. A spell that starts and
#' ends on one date lasts that day; any other without length counts as one event.
#'
#' @section Absent nodes:
#' A state before it was founded, or an employee after leaving, is not a node without ties: it has
#' no cells at all. `present` says who existed when. Fits, distances, groups and tests then leave
#' the cells of an absent node out, where they would otherwise read them as zeros.
#'
#' In a table of `node`, `start` and `end`, a node is present in every period that one of its rows
#' touches, both ends included. Bounds are times like the network's own, and a year or a month lasts
#' to its end. `NA` leaves an end open, and a node without a row is always present. An edge of an
#' absent node is an error. `"active"` suits records in which everyone who exists has an edge in
#' every period: in a sparse log it would hide the silences, which are data.
#'
#' @section Lazy tables:
#' `x` may be a table of dbplyr (DuckDB, PostgreSQL, SQLite, Spark and others), or a dataset, table
#' or query of Arrow. The engine adds the events up, and only the cells come back. The network is
#' that of `dplyr::collect(x)`, whose driver says which columns are dates and in which zone. Nothing
#' is written to the engine, and the rows must not change between its queries. Errors cannot number
#' the rows. `vignette("engines")` shows each engine, and the few differences from a data frame.
#'
#' @section Matrices:
#' `x` may be a matrix or any `Matrix`; a list of them, one for each time; a list of such lists,
#' `x[[layer]][[time]]`; or an \eqn{n \times n \times T} or \eqn{n \times n \times K \times T}
#' array. Rows send and columns receive. Nodes are matched by name where there are names, and so
#' are the times of different layers. igraph, tidygraph and network objects may stand in lists
#' like matrices, or carry the layer and time as edge attributes. A statnet `network.list` is a
#' list. A matrix whose columns are named `from`, `to`, ... is a table of events.
#'
#' @param x A data frame, lazy table, matrix, array, graph object, list or network.
#' @param from,to,layer,time Strings: the columns that hold each event's sender, receiver, layer
#'   and time. `layer` and `time` may be `NULL`, and `time` may name two columns, for spells.
#' @param weight The name of the column of weights, or `NULL` to count the rows. Several names make
#'   one layer each.
#' @param by `"hour"`, `"day"`, `"week"`, `"month"`, `"quarter"` or `"year"`; or, for numeric
#'   times, a width, whose multiples start the bins and label them. `NULL` keeps each distinct time.
#' @param directed `TRUE`, `FALSE`, or `NULL` to follow the input: a table is directed (unless it is
#'   `as.data.frame()` of an undirected network), matrices are undirected when all are symmetric,
#'   and graph objects say what they are. With `FALSE`, the events from a to b and from b to a add
#'   up, and a loop counts once; matrices must be symmetric or triangular.
#' @param loops `FALSE` drops the edges from a node to itself.
#' @param transform `"none"`, `"log1p"` or `"binary"` (1 wherever the sum is not 0), applied after
#'   repeated events are added up.
#' @param nodes A vector of all the node labels, in the order wanted, which may add isolated nodes.
#'   Or a data frame with the labels in a column `node` (or `name`, `id`, `label`, or else its
#'   first), whose other columns follow the nodes into tidy results and plots. A bipartite network
#'   takes only such columns from it. To drop nodes, see [subset.duase_network()].
#' @param bipartite `TRUE` if senders and receivers are separate sets. `NULL` follows the input:
#'   matrices are bipartite if their row and column names have nothing in common, or if they are
#'   unnamed and not square.
#' @param missing A vector of the node labels that mean "unknown", such as `"NA"`, `-9` or `NA`
#'   itself. Rows with such a sender or receiver are dropped, and counted in a note. With `NULL`, a
#'   note points out labels that usually mean this; `character()` says that there are none.
#' @param present Who existed when: a data frame of `node`, `start` and `end`; `"active"` for the
#'   periods in which a node has an edge; or `"all"`. `NULL` keeps what a network already knows.
#' @param date_order `"dmy"`, `"mdy"` or `"ymd"`, for dates such as `01/02/2024` whose column does
#'   not settle the order.
#' @param cluster `NULL`, or a cluster of the parallel package, whose workers are to hold the edges:
#'   see [duase_cluster].
#' @inheritParams duase
#' @param ... For arrays and lists, the arguments of the default method; the names of columns, such
#'   as `weight`, and `missing` apply to each table or graph in a list. Otherwise unused.
#' @return A `duase_network`: see [duase_network] for its methods and [duase_limits] for its limits.
#' @seealso [read_events()], [read_findkg()]
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' monthly <- as_multiplex(events, by = "month")
#' as_multiplex(monthly, by = "quarter")
#'
#' ties <- data.frame(from = c("a", "b"), to = c("b", "c"), onset = c(0, 5), terminus = c(25, 30))
#' as.data.frame(as_multiplex(ties, time = c("onset", "terminus"), by = 10))
#'
#' ring <- matrix(c(0, 1, 0, 0, 0, 1, 1, 0, 0), 3)
#' as_multiplex(list(before = ring, after = t(ring)))
#' @export
as_multiplex <- function(x, ...) {
  UseMethod("as_multiplex")
}

#' @rdname as_multiplex
#' @export
as_multiplex.duase_network <- function(x, ..., by = NULL, directed = NULL, loops = TRUE,
                                       transform = "none", nodes = NULL, present = NULL,
                                       cluster = NULL, threads = getOption("duase.threads")) {
  local_threads(threads)
  check_dots_empty(...)
  x <- check_network_fields(x)
  transform <- check_choice(transform, transforms)
  directed <- check_directed(directed %||% x$directed, x$bipartite)
  if (!is.null(by)) x <- regroup_times(x, check_by(by), transform)
  old <- x
  mirror <- x$directed && !directed
  x$directed <- directed
  if (!check_flag(loops) || mirror || !is.null(nodes)) {
    nodes <- node_table(nodes)
    events <- place_nodes(network_events(x), nodes, x$bipartite)
    x$node_data <- node_attributes(nodes) %||% x$node_data
    x <- rebuild_network(x, events, mirror = mirror, loops = loops)
    if (mirror) x <- after_adding(x, old)
  }
  to_cluster(with_presence(transform_weights(x, transform), present), cluster)
}

check_directed <- function(directed, bipartite) {
  if (!check_flag(directed) && bipartite) {
    abort("A bipartite network runs from senders to receivers, so leave `directed` out.")
  }
  directed
}
