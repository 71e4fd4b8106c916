#' Test whether layers or times differ
#'
#' `test_layers()` tests the null hypothesis that every layer has the same positions
#' \eqn{X^k}, and `test_times()` that every time has the same \eqn{Y^t}. Edges are taken to be
#' independent given the positions. A difference in volume alone is a difference.
#'
#' Partial and empty times are left out of `test_times()`, and empty layers out of `test_layers()`.
#' The formulas below are for layers. For times, transpose the unfolding.
#'
#' # The moment test
#' Let \eqn{A^k} be layer \eqn{k} with its times side by side, \eqn{\bar A \approx U D V^\top} the
#' rank `d` SVD of their mean, and \eqn{W = V D^{-1/2}}. The statistic is
#' \deqn{Q = \sum_k \| (A^k - \bar A) W \|_F^2.}{Q = sum_k |(A^k - mean A) W|^2.}
#' Under the null, each cell's values can be shuffled among the layers, which changes neither
#' \eqn{W} nor the choice of `d`. The mean and variance of \eqn{Q} under shuffling are computed
#' exactly, for edges of any distribution, with an upper bound on its skewness, and \eqn{Q} is
#' referred to the shifted and scaled chi-squared distribution that has those three. So that a few
#' huge weights cannot decide the test, a weight whose size \eqn{a} is above the upper quartile
#' \eqn{q} of the nonzero sizes first gets the size \eqn{q (1 + \log(a / q))}{q (1 + log(a / q))}.
#' The work grows in proportion to the edges, and no random numbers are used.
#'
#' Opposite patterns, such as one layer within groups and another between them, cancel in
#' \eqn{\bar A}. So the test is made again on a fixed half of the nodes, with \eqn{W} from an
#' embedding of the other half in `d + 2` dimensions. The p-value is the smaller of
#' \eqn{p_1 / 0.98} and \eqn{p_2 / 0.02}, and the statistic shown is the one that gave it. It is 1
#' for identical layers, and `NA` if there are too few edges for shuffling to change \eqn{Q}.
#'
#' # The bootstrap
#' This is the test of Baum, Sanna Passino and Gandy. The statistic is
#' \deqn{S = K^{-1} \sum_k \| \hat X^k - \bar X \|_F^2.}{S = mean_k |X^k - mean X|^2.}
#' Each replicate draws every layer from \eqn{\bar X \hat Y^\top}, clipped to the valid range, and
#' is embedded again. The p-value is \eqn{(1 + \#\{S^* \ge S\}) / (B + 1)}{(1 + #(S* >= S)) / (B +
#' 1)}. Edges are drawn as Bernoulli, or as Poisson if any weight is above 1, with self-loops if the
#' network has any. Other weights are refused, and overdispersed counts are pointed out.
#'
#' Replicates follow [set.seed()]. They run on `threads` threads or, once a parallel
#' `future::plan()` is set, on its workers, which need this package installed. The result is the
#' same either way.
#'
#' @param x A network, anything that [as_multiplex()] takes, or a fit, whose network is tested.
#' @param d The dimension, a whole number. `NULL` takes a fit's own, and for a network has
#'   [select_dimension()] choose it, anew for each pair.
#' @param method `"moment"` or `"bootstrap"`.
#' @param replicates The number of bootstrap replicates, \eqn{B}.
#' @param pairwise A flag: whether to test each pair on its own two slices. At most 100 layers or
#'   times can be compared in pairs.
#' @param adjust How pairwise p-values are adjusted: one of [stats::p.adjust.methods].
#' @param draws For the bootstrap, the number of networks that each slice is the average of.
#' @param threads The number of threads, or `NULL` for all that are available. With a `future` plan
#'   it is the number on each worker.
#' @return An `htest`, with the `d` used and, for the bootstrap, the statistics of its `replicates`.
#'   With `pairwise = TRUE`, a `pairwise.htest`, whose `p.value` is the lower triangle of a matrix.
#'   Both list the slices that were `left_out`, and have [as.data.frame()] and [plot()] methods.
#' @references Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding of
#'   dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}. The bootstrap follows their library,
#'   <https://github.com/mjbaum/dmprdpg>.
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
test_layers <- function(x, d = NULL, method = c("moment", "bootstrap"), replicates = 1000,
                        pairwise = FALSE, adjust = "holm", draws = 1,
                        threads = getOption("duase.threads")) {
  local_threads(threads)
  name <- rlang::as_label(substitute(x))
  test_slices(x, "layer", name, d, method, replicates, pairwise, adjust, draws)
}

#' @rdname test_layers
#' @export
test_times <- function(x, d = NULL, method = c("moment", "bootstrap"), replicates = 1000,
                       pairwise = FALSE, adjust = "holm", draws = 1,
                       threads = getOption("duase.threads")) {
  local_threads(threads)
  name <- rlang::as_label(substitute(x))
  test_slices(x, "time", name, d, method, replicates, pairwise, adjust, draws)
}

test_slices <- function(x, over, name, d, method, replicates, pairwise, adjust, draws) {
  method <- check_choice(method, c("moment", "bootstrap"))
  replicates <- check_count(replicates)
  check_flag(pairwise)
  adjust <- check_choice(adjust, stats::p.adjust.methods)
  draws <- check_count(draws)
  network <- check_network(if (inherits(x, "duase_fit")) x$network else as_multiplex(x))
  if (inherits(x, "duase_fit") && is_plain_fit(check_fit(x))) d <- d %||% length(x$values)
  if (!is.null(d)) d <- check_dimensions(d, network, embedding_settings())
  if (method == "bootstrap") check_drawable(network, draws)
  labels <- network[[paste0(over, "s")]]
  compared <- compared_slices(network, labels, over)

  test <- function(slices) {
    kept <- which(labels %in% slices)
    part <- if (over == "layer") keep_slices(network, kept) else keep_slices(network, times = kept)
    switch(method,
      moment = moment_test(part, over, d),
      bootstrap = bootstrap_test(part, over, d, replicates, draws)
    )
  }
  result <- if (pairwise) test_pairs(compared, over, test, adjust) else test(compared)
  report_dispersion(result$dispersion)
  if (pairwise && method == "bootstrap") report_resolution(length(compared), replicates, adjust)
  result$left_out <- setdiff(labels, compared)
  result$data.name <- paste0(
    name, if (length(result$left_out) > 0) paste(", without", listed(result$left_out))
  )
  result$over <- over
  as_test_result(result, method, pairwise)
}

compared_slices <- function(network, labels, over) {
  compared <- labels[!slice_gaps(list(network = network), over)]
  if (length(compared) < 2) {
    abort(
      "test_", over, "s() needs at least 2 ", over, "s that are not empty",
      if (over == "time") " or partial", ", and `x` has ", length(compared), "."
    )
  }
  compared
}

# The result states d, and there may be a fit for every pair. A part or a mean of the network may
# have room for fewer dimensions than the whole.
quiet_fit <- function(network, d, ...) {
  if (!is.null(d)) d <- min(d, unfolded_size(network, "double"))
  suppressMessages(duase(network, d, ...), classes = "duase_message")
}

as_test_result <- function(result, method, pairwise) {
  if (pairwise) {
    result$method <- paste(method, "tests")
    return(structure(result, class = c("duase_pairwise_test", "duase_result", "pairwise.htest")))
  }
  title <- c(moment = "Moment", bootstrap = "Parametric bootstrap")[[method]]
  result$method <- paste0(title, " test of equal ", result$over, "s (d = ", result$d, ")")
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
  list(
    p.value = p_values, p.adjust.method = adjust,
    dispersion = unlist(lapply(tests, `[[`, "dispersion"))
  )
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
