monitor_format_version <- 1L

# Fewer periods than this cannot be split into some that give the bases and some that try them.
fewest_history_periods <- 12

#' Watch a network as new periods arrive
#'
#' `monitor()` learns how a network ordinarily moves. `update()` gives it new events, and it judges
#' each period that they complete. `alarms()` lists the periods that were not ordinary.
#'
#' @section Periods:
#' New events are treated as the history was: grouped into the same periods, on the same clock, with
#' the same `transform`. The events of the latest period are held until a later one has an event, or
#' until you say that it is `complete`. So the alarms do not depend on how the events are cut into
#' updates. An event for a period that has been judged is an error, and changes nothing. A history
#' that ends within a period holds that period open too.
#'
#' @section Method:
#' The monitor keeps the edges of about the last 96 periods, or of three seasons if that is more,
#' and so an update costs the same however long it has run. After each period it asks whether a
#' shift began in one of the last 8, under the model of ordinary movement that [change_points()]
#' describes. It follows up to 500 of the busiest nodes on each side. A further view is the share of
#' the weight on nodes and layers that are new to it. An empty period is an alarm if no recent one
#' was empty.
#'
#' Among the 200 busiest nodes it also searches each layer for a circle: a few nodes that were tied
#' more often among themselves in the last 3 to 8 periods than in the rest of the last 48, beyond
#' what their own activity and the layer's explain. The p-value allows for every set that could have
#' been chosen, and the circle must stand out from the strongest ones of earlier periods.
#'
#' At least every 32 periods, and soon after an alarm, it learns its bases, its nodes and their
#' movement again, which takes the newcomers in. The bases are those of the busiest 5,000 nodes,
#' summed over time and scaled by their degrees. They leave out the last 12 periods, so that new
#' periods are compared with others that they were not fitted to. After an alarm it takes the next
#' period as the new state. Changes that [change_points()] finds in the history are allowed for, and
#' not reported.
#'
#' @section Accuracy:
#' On 18 simulated designs with persistence, seasons, trends, drift or sparse events, and a history
#' of 36 periods, at most one of the 50 runs of a design raised an alarm in 100 quiet periods.
#' Changes of group, of layers and of volume were found by the third changed period in 39 or all of
#' 40 runs, but never among edges that persist with probability 0.9. Ten of 100 nodes that only
#' linked more among themselves were found by the third in 42 of 100 runs, by the fourth in 82, and
#' by the sixth in 99.
#' The package's `bench/monitor-study.R` measures these.
#'
#' @inheritParams change_points
#' @param x The history: a network with at least 12 times that are not gaps, anything that
#'   [as_multiplex()] takes, or a fit. Three dozen times are better.
#' @param false_alarm The chance of any false alarm in the next 100 periods.
#' @param d The number of dimensions, or `NULL` for that of the fit, or as [duase()] chooses it.
#' @param object,watch A monitor.
#' @param events New events: a data frame with the columns `from`, `to`, `time` and perhaps `layer`
#'   and `weight`, a network, or anything else that [as_multiplex()] takes. `NULL` is no event.
#' @param complete `TRUE` if no more events will come for the latest period, or `FALSE`. By default
#'   more may come for a data frame, and for a network that covers only part of that period.
#' @param ... Must be empty.
#' @return `monitor()` and `update()` return a monitor: plain data of class `duase_monitor`, which
#'   [saveRDS()] keeps. Its plot and [as.data.frame()] give each judged `time`, its `evidence`
#'   (minus the base-10 logarithm of the smallest p-value), the `threshold`, and whether it is an
#'   `alarm`. Until a period is judged, the plot shows how those of the history score.
#'
#'   `alarms()` returns a data frame with a row for each alarm: the `time` that raised it, the time
#'   `since` which the network has differed, `what` and `score` as in [change_points()], and up to
#'   three leading `nodes` as one string. An empty period has no score.
#' @examples
#' # A simulated network whose two groups start to mix at time 45.
#' set.seed(1)
#' blocks <- array(c(0.3, 0.1, 0.1, 0.3), c(2, 2, 1, 48))
#' blocks[, , , 45:48] <- 0.2
#' network <- sample_dmpsbm(60, blocks)
#' watch <- monitor(subset(network, end = 36))
#' watch <- update(watch, subset(network, start = 37))
#' alarms(watch)
#' plot(watch)
#' @export
monitor <- function(x, false_alarm = 0.01, d = NULL, season = NULL,
                    threads = getOption("duase.threads")) {
  local_threads(threads)
  false_alarm <- check_between(false_alarm, 0, 1)
  if (inherits(x, "duase_fit")) {
    x <- check_fit(x)
    d <- d %||% length(x$values)
    x <- x$network
  }
  network <- check_network(as_multiplex(x))
  refuse_presence(network, "monitor()")
  last <- length(network$times)
  whole <- is_covered(network)
  kept <- which(whole & !gap_times(network))
  if (length(kept) < fewest_history_periods) {
    abort(
      "A monitor needs at least ", fewest_history_periods, " whole times that are not gaps to ",
      "learn from, and `x` has ", length(kept), ". Use a shorter `by` in as_multiplex()."
    )
  }
  history <- keep_slices(network, times = kept)
  study <- study_changes(duase(history, d), "level", formals(change_points)$level, season)
  seasons <- study$movement$seasons
  recent <- keep_slices(history, times = utils::tail(seq_along(kept), window_length(seasons)))
  found <- code_cells(recent, no_labels)
  watch <- list(
    like = like_network(history), false_alarm = false_alarm, d = study$d, seasons = seasons,
    finds_season = is.null(season), judged = network$times[seq_len(last - !whole[last])],
    last = period_head(network, last - !whole[last]),
    held = if (!whole[last]) hold_period(new_stretch(network, last, FALSE)),
    labels = found$labels,
    window = split_periods(cells_network(found, recent), recent$calendar$place),
    changes = list(place = history$calendar$place[study$found$at], kind = study$found$kind),
    trace = no_trace, alarms = no_alarms, format_version = monitor_format_version
  )
  structure(learn_window(watch), class = c("duase_monitor", "duase_result"))
}

no_trace <- list(time = character(), place = numeric(), evidence = numeric(), alarm = logical())

no_alarms <- list(
  time = character(), since = character(), what = character(), score = numeric(),
  nodes = character()
)

#' @rdname monitor
#' @importFrom stats update
#' @export
update.duase_monitor <- function(object, events = NULL, complete = NULL, ...,
                                 threads = getOption("duase.threads")) {
  local_threads(threads)
  check_dots_empty(...)
  watch <- check_monitor(object, "object")
  if (!is.null(complete)) check_flag(complete)
  is_table <- is.data.frame(events) || is_lazy(events)
  stretch <- NULL
  if (!is.null(events) && !(is_table && isTRUE(nrow(events) == 0))) {
    network <- as_network_like(events, watch$like)
    refuse_presence(network, "A monitor")
    check_same_times(network, watch)
    has_events <- colSums(cells_per_slice(network)) > 0
    # A table's factor levels are no record of a period, but a network's empty times are.
    times <- which(has_events | (!is_table & !network$times %in% watch$judged))
    stretch <- new_stretch(network, times, follows_on = is_table)
    complete <- complete %||% (!is_table && utils::tail(is_covered(network), 1))
  }
  stretches <- join_held(watch, stretch)
  watch["held"] <- list(NULL)
  open <- length(stretches)
  if (open > 0 && !isTRUE(complete)) {
    watch$held <- hold_period(stretches[[open]])
    stretches[[open]]$times <- utils::head(stretches[[open]]$times, -1)
  }
  Reduce(take_periods, stretches, watch)
}

#' @rdname monitor
#' @export
alarms <- function(watch) {
  structure(list2DF(check_monitor(watch, "watch")$alarms), class = c("duase_rows", "data.frame"))
}

check_monitor <- function(watch, arg) {
  if (!inherits(watch, "duase_monitor") || !is.list(watch)) {
    abort("`", arg, "` must be a monitor, as monitor() returns.")
  }
  if (is_number(watch$format_version) && watch$format_version > monitor_format_version) {
    abort("This monitor was saved by a newer version of duase. Update the package to use it.")
  }
  parts <- c(
    "like", "last", "labels", "window", "lens", "studies", "circles", "changes", "trace", "alarms"
  )
  if (!all(vapply(unclass(watch)[parts], is.list, NA)) || !is_number(watch$false_alarm)) {
    abort("This monitor's fields were edited. Make it again with monitor().")
  }
  watch
}
