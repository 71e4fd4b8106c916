#' Networks on a cluster
#'
#' With `cluster =`, [as_multiplex()] deals the edges to the workers of a cluster, where they stay.
#' Each worker holds all the edges of some receivers. From a lazy table they pass through this R
#' process a piece at a time, so no process ever holds them all.
#'
#' Any cluster of the parallel package will do: from [parallel::makeCluster()],
#' [parallelly::makeClusterPSOCK()] over SSH or Slurm, `mirai::make_cluster()`, or MPI through Rmpi.
#' Every worker needs the same version of duase. `vignette("engines")` shows how to start each.
#'
#' @section What works:
#' [duase()], [ase()], [uase()], [select_dimension()], [singular_values()], [change_points()],
#' [anomalies()], [movers()], [node_changes()], `summary()` and `t()` use the edges where they are.
#' Their results are those of the same network in memory, but for rounding and the solver's `tol`.
#' Functions that need only a fit's positions work as always: among them are [positions()],
#' [slice_distances()], [iso_mirror()] and [trajectories()].
#'
#' All others stop, and say that they need the network on one machine. So do `debias = TRUE`,
#' cross-validation and absent nodes; and `augment = TRUE` needs a given `d`. [subset()] collects:
#' `subset(network, times = 1:3)` is a network on this machine, and `subset(network)` is all of it.
#'
#' @section Memory and speed:
#' A worker holds 8 bytes an edge, or 16 with weights, and up to three times that while it builds or
#' embeds its part. The analyses of change make up to three more copies while they run. This process
#' holds the labels, the positions and the solver's basis, which grow with the nodes, layers and
#' times, and not with the edges. A worker frees its part at the first call to the cluster after the
#' network and its fits have been removed and collected as garbage.
#'
#' Each step of the solver sends two or four numbers for every sender and layer to each worker, and
#' gets as many back. With no more times than layers, it sends them for every receiver and time too.
#' So a cluster pays where each node has many edges. To follow senders, [change_points()],
#' [anomalies()], [movers()] and [node_changes()] pass the edges of a directed network from worker
#' to worker, through this process.
#'
#' A socket can hold each message back for 40 ms. Set `options(socketOptions = "no-delay")` before
#' you start a cluster. parallelly sets it on the workers too, and sends numbers without converting
#' them, which `parallel::makeCluster()` does only with `useXDR = FALSE`.
#'
#' `threads` is the number on each worker. With `NULL`, a worker follows its own option
#' `duase.threads`, or else shares its cores equally with the other workers on its machine.
#'
#' @section Failures and saving:
#' A closed cluster, or a worker that has died, is an error that names the worker. Its edges are
#' lost: start a new cluster, and build the network again. A machine that vanishes without closing
#' its socket is noticed only after the cluster's own `timeout`. mirai does not say which worker
#' died during a call, and waits for a new one if none is left.
#'
#' Ctrl-C takes effect when the workers have finished their current step, and leaves the cluster
#' usable. A second Ctrl-C does not wait, and does not. So that the terminal's signal cannot cut a
#' worker's message in two, local workers on Unix are moved to process groups of their own.
#'
#' A saved fit keeps its positions, and no link to the cluster. It prints that its edges were left
#' there, and any function that needs them says so.
#' @examplesIf interactive()
#' options(socketOptions = "no-delay")
#' cluster <- parallelly::makeClusterPSOCK(2)
#'
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' network <- as_multiplex(events, by = "month", cluster = cluster)
#' fit <- duase(network)
#' change_points(fit)
#' test_times(subset(network, times = 1:2), d = 2)
#'
#' parallel::stopCluster(cluster)
#' @name duase_cluster
NULL
