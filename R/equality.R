#' Test whether layers or times differ
#'
#' `test_layers()` tests the null hypothesis that every layer has the same positions
#' \eqn{X^k}, and `test_times()` that every time has the same \eqn{Y^t}. A difference in volume
#' alone is a difference, and so is a trend or a season: [change_points()] looks past those.
#'
#' Different pairs of nodes are taken to be independent given the positions. One pair's edges may
#' persist from time to time in `test_times()`, and go together across layers in `test_layers()`.
#' The formulas below are for layers. For times, transpose the unfolding.
#'
#' # Which slices are compared
#' Partial and empty times are left out of `test_times()`, and empty layers out of `test_layers()`.
#'
#' If some nodes are absent (see `present` in [as_multiplex()]), times are compared on those that
#' are present at all of them, or at both of a pair. Layers are compared on all observed cells.
#'
#' Months differ in length, as do the days on which clocks change. For untransformed sums of events,
#' the moment test compares their rates. Otherwise each period is compared only with those as long
#' as itself, and is left out if there are none; a pair of unequal periods has the p-value `NA`.
#'
#' # The moment test
#' Let \eqn{A^k} be layer \eqn{k} with its times side by side, and \eqn{\bar A} their mean. Three
#' statistics share the significance level, by Sidak's rule, and the one shown gave the p-value.
#' * **Pattern** (78% of the level). Let \eqn{W} be the `d` leading right singular vectors of
#'   \eqn{\bar A}, with no row longer than the mean row. The statistic is
#'   \deqn{Q = \sum_k \| C (A^k - \bar A) W \|_F^2,}{Q = sum_k |C (A^k - mean A) W|^2,}
#'   where the diagonal matrix \eqn{C} evens out the noise of busy and quiet nodes.
#' * **Volume** (20%): the sum of squares of the layers' totals about their mean.
#' * **Opposite patterns** (2%), such as one layer within groups and another between them, which
#'   cancel in \eqn{\bar A}. This is \eqn{Q} on a fixed half of the nodes, with \eqn{W} from an
#'   embedding of the other half in `d + 2` dimensions.
#'
#' Shuffling each cell's values among the layers changes neither \eqn{W}, \eqn{C} nor the choice of
#' `d`. Each statistic's mean and variance under shuffling are computed exactly, for edges of any
#' distribution, with an upper bound on its skewness. Where a cell's values depend on each other,
#' the mean stands, and the other two grow by a factor that is estimated from all pairs of a node's
#' cells. The statistic is referred to the shifted and scaled chi-squared distribution that has
#' those three moments. With far under one edge a node, a p-value below 0.001 can be much too small.
#'
#' So that a few huge weights cannot hide the rest, a weight whose size \eqn{a} is above the upper
#' quartile \eqn{q} of the nonzero sizes first gets the size
#' \eqn{q (1 + \log(a / q))}{q (1 + log(a / q))}, unless rates are compared.
#'
#' The work grows in proportion to the edges, and no random numbers are used. The p-value is 1 for
#' identical layers, and `NA` if there are too few edges for shuffling to change any statistic.
#'
#' # Resampling
#' Both other methods use the statistic of Baum, Sanna Passino and Gandy,
#' \deqn{S = K^{-1} \sum_k \| \hat X^k - \bar X \|_F^2,}{S = mean_k |X^k - mean X|^2,}
#' embed each replicate again, and give the p-value
#' \eqn{(1 + \#\{S^* \ge S\}) / (B + 1)}{(1 + #(S* >= S)) / (B + 1)}.
#' * `"bootstrap"` shuffles each cell's values among the layers. That fits any weights, however
#'   sparse or overdispersed.
#' * `"parametric"` is the test as published, for binary edges and their averages. It draws every
#'   layer from \eqn{\bar X \hat Y^\top}, clipped to \[0, 1\], with self-loops if the network has
#'   any. It is only as good as that fit: on a sparse network, or with `d` above the true rank, it
#'   can reject most true nulls.
#'
#' Replicates have independent layers. If dependence raises the variance of the volume
#' statistic by over 5%, the p-value is at least that of the moment test.
#'
#' Replicates follow [set.seed()]. They run on `threads` threads or, once a parallel
#' `future::plan()` is set, on its workers, which need this package installed. The result is the
#' same either way.
#'
#' @param x A network, anything that [as_multiplex()] takes, or a fit, whose network is tested.
#' @param d The dimension, a whole number. `NULL` takes a fit's own, and for a network has
#'   [select_dimension()] choose it, anew for each pair.
#' @param method `"moment"`, `"bootstrap"` or `"parametric"`.
#' @param replicates The number of replicates, \eqn{B}.
#' @param pairwise A flag: whether to test each pair on its own two slices. At most 100 layers or
#'   times can be compared in pairs.
#' @param adjust How pairwise p-values are adjusted: one of [stats::p.adjust.methods].
#' @param draws For `"parametric"`, the number of networks that each slice is the average of.
#' @param threads The number of threads, or `NULL` for all that are available. With a `future` plan
#'   it is the number on each worker.
#' @return An `htest`, with the `d` used and the statistics of any `replicates`.
#'   With `pairwise = TRUE`, a `pairwise.htest`, whose `p.value` is the lower triangle of a matrix.
#'   Both list the slices that were `left_out`, and have [as.data.frame()] and [plot()] methods.
#'   [tidy()] and [glance()] add the columns that the broom package gives for these classes.
#' @references Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding of
#'   dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}. The parametric bootstrap follows
#'   their library, <https://github.com/mjbaum/dmprdpg>.
#' @seealso [change_points()] for when the times differ.
#' @examples
#' set.seed(1)
#' blocks <- array(c(0.4, 0.1, 0.1, 0.4), c(2, 2, 3, 2))
#' blocks[1, 1, 3, ] <- 0.6
#' network <- sample_dmpsbm(60, blocks)
#' test_layers(network)
#' test_layers(network, pairwise = TRUE)
#' test_times(network, d = 2, method = "bootstrap", replicates = 99, threads = 1)
#' @export
test_layers <- function(x, d = NULL, method = c("moment", "bootstrap", "parametric"),
                        replicates = 1000, pairwise = FALSE, adjust = "holm", draws = 1,
                        threads = getOption("duase.threads")) {
  local_threads(threads)
  name <- rlang::as_label(substitute(x))
  test_slices(x, "layer", name, d, method, replicates, pairwise, adjust, draws)
}

#' @rdname test_layers
#' @export
test_times <- function(x, d = NULL, method = c("moment", "bootstrap", "parametric"),
                       replicates = 1000, pairwise = FALSE, adjust = "holm", draws = 1,
                       threads = getOption("duase.threads")) {
  local_threads(threads)
  name <- rlang::as_label(substitute(x))
  test_slices(x, "time", name, d, method, replicates, pairwise, adjust, draws)
}

test_slices <- function(x, over, name, d, method, replicates, pairwise, adjust, draws) {
  method <- check_choice(method, names(test_titles))
  replicates <- check_count(replicates)
  check_flag(pairwise)
  adjust <- check_choice(adjust, stats::p.adjust.methods)
  draws <- check_count(draws)
  if (inherits(x, "duase_fit")) {
    fit <- check_fit(x)
    if (is_plain_fit(fit)) d <- d %||% length(fit$values)
    x <- fit$network
  }
  network <- check_network(as_multiplex(x))
  if (!is.null(d)) d <- check_dimensions(d, network, embedding_settings())
  if (method == "parametric") check_drawable(network, draws)
  axis <- axis_of(network, over)
  labels <- axis$labels
  sets <- comparable_sets(network, axis, by_rate = method == "moment" && axis$summed)
  compared <- labels[sort(unlist(sets))]

  test_set <- function(kept) {
    part <- comparable_cells(network, kept, over, pairwise)
    if (is.null(part)) {
      return(untestable)
    }
    switch(method,
      moment = moment_test(part, over, d, axis$exposure[kept] / axis$exposure[kept[[1]]]),
      bootstrap = bootstrap_test(part, over, d, replicates, draws = NULL),
      parametric = bootstrap_test(part, over, d, replicates, draws)
    )
  }
  test <- function(slices) {
    parts <- Filter(function(set) length(set) > 1, lapply(sets, intersect, match(slices, labels)))
    if (length(parts) == 0) untestable else strongest_test(lapply(parts, test_set), lengths(parts))
  }
  result <- if (pairwise) test_pairs(compared, over, test, adjust) else test(compared)
  if (length(sets) > 1) {
    inform("These periods differ in length, so each is compared only with those as long as itself.")
  }
  if (pairwise && method != "moment") report_resolution(length(compared), replicates, adjust)
  result$left_out <- setdiff(labels, compared)
  result$data.name <- paste0(
    name, if (length(result$left_out) > 0) paste(", without", listed(result$left_out))
  )
  result$over <- over
  as_test_result(result, method, pairwise)
}

# The `kept` slices without `presence`, and such that absence alone cannot make them differ. An
# absent node has no edge in any layer, but times can be compared only on the nodes present in all.
# NULL if that leaves nothing, in one of many `pairwise` tests.
comparable_cells <- function(network, kept, over, pairwise) {
  part <- if (over == "layer") keep_slices(network, kept) else keep_slices(network, times = kept)
  if (over == "layer" || is.null(part[["presence"]])) {
    return(with_presence(part, "all"))
  }
  events <- network_events(part)
  for (side in c("from", "to")) {
    events[[side]] <- recode(events[[side]], events[[side]]$labels[always_present(part, side)])
  }
  has_nodes <- length(events$from$labels) > 0 && length(events$to$labels) > 0
  part <- if (has_nodes) rebuild_network(part, events)
  if (length(part$edges$from) > 0) {
    return(part)
  }
  if (!pairwise) {
    abort(
      "No edge joins two nodes that are present at all of these times. Choose fewer times with ",
      "subset(), or use `pairwise = TRUE`."
    )
  }
  NULL
}

# The slices that would be alike under the null, as a list of their numbers. Periods of different
# lengths can be compared only `by_rate`.
comparable_sets <- function(network, axis, by_rate) {
  over <- axis$over
  whole <- which(!slice_gaps(list(network = network), over) & axis$exposure > 0)
  if (length(whole) < 2) {
    abort(
      "test_", over, "s() needs at least 2 ", over, "s that are not empty",
      if (over == "time") " or partial", ", and `x` has ", length(whole), "."
    )
  }
  sets <- if (by_rate) list(whole) else unname(split(whole, axis$exposure[whole]))
  if (all(lengths(sets) < 2)) {
    abort(
      "No two of these periods are equally long, which alone would make them differ. Use periods ",
      "of one length, such as weeks, or test untransformed counts with `method = \"moment\"`."
    )
  }
  sets[lengths(sets) > 1]
}

# The test with the smallest p-value, once each has paid for its share of the significance level by
# Sidak's rule. One that could not be made leaves its share to the others.
strongest_test <- function(tests, shares) {
  p_values <- vapply(tests, `[[`, numeric(1), "p.value")
  if (length(tests) == 1 || all(is.na(p_values))) {
    return(tests[[1]])
  }
  p_values <- -expm1(log1p(-p_values) * sum(shares[!is.na(p_values)]) / unname(shares))
  best <- which.min(p_values)
  replace(tests[[best]], "p.value", p_values[[best]])
}

# The result states d, and there may be a fit for every pair. A part or a mean of the network may
# have room for fewer dimensions than the whole.
quiet_fit <- function(network, d, ...) {
  if (!is.null(d)) d <- min(d, unfolded_size(network, "double"))
  suppressMessages(duase(network, d, ...), classes = "duase_message")
}

test_titles <- c(moment = "Moment", bootstrap = "Permutation", parametric = "Parametric bootstrap")

as_test_result <- function(result, method, pairwise) {
  if (pairwise) {
    result$method <- paste(method, "tests")
    return(structure(result, class = c("duase_pairwise_test", "duase_result", "pairwise.htest")))
  }
  result$method <- paste0(
    test_titles[[method]], " test of equal ", result$over, "s (d = ", result$d, ")"
  )
  result$alternative <- paste0("some ", result$over, "s differ")
  structure(result, class = c("duase_test", "duase_result", "htest"))
}

max_pairwise_slices <- 100

test_pairs <- function(labels, over, test, adjust) {
  count <- length(labels)
  if (count > max_pairwise_slices) {
    abort(
      "`pairwise = TRUE` takes at most ", max_pairwise_slices, " ", over, "s, and `x` has ",
      format_count(count), ". Choose some with subset(), or merge them."
    )
  }
  p_values <- matrix(NA_real_, count - 1, count - 1, dimnames = list(labels[-1], labels[-count]))
  pairs <- utils::combn(labels, 2, simplify = FALSE)
  tests <- lapply(cli::cli_progress_along(pairs, "Testing pairs"), function(i) test(pairs[[i]]))
  unadjusted <- vapply(tests, `[[`, numeric(1), "p.value")
  p_values[lower.tri(p_values, diag = TRUE)] <- stats::p.adjust(unadjusted, adjust)
  list(p.value = p_values, p.adjust.method = adjust)
}

report_resolution <- function(count, replicates, adjust) {
  pairs <- choose(count, 2)
  smallest <- min(stats::p.adjust(rep(1 / (replicates + 1), pairs), adjust))
  if (smallest > 0.05) {
    inform(
      "With ", counted(replicates, "replicate"), " and ", counted(pairs, "pair"), ", no adjusted ",
      "p-value can be below ", format(smallest, digits = 2), ". Raise `replicates`."
    )
  }
}
