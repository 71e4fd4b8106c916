#' Uncertainty of the positions
#'
#' `vcov()` gives the covariance of each node's estimated position, and `confint()` an interval for
#' each coordinate. They describe the distance to the true position after [align_embedding()], for
#' independent edges. The 95% region of a position is the ellipsoid where
#' `mahalanobis(y, estimate, covariance) <= qchisq(0.95, d)`.
#'
#' By the central limit theorem for the embedding, the position \eqn{y} of a node at one time has
#' covariance
#' \deqn{D^{-1} \left(\sum_r v_r x_r x_r^\top\right) D^{-1},}{D^-1 (sum_r v_r x_r x_r') D^-1,}
#' where \eqn{D} holds the singular values, \eqn{x_r} runs over all senders in all layers, and
#' \eqn{v_r} is the variance of that edge. Layers are treated likewise. No n x n matrix is formed:
#' the time is of order \eqn{n (K + T) d^4} plus \eqn{d^2} for each edge, and d can be at most 100.
#' A few positions take \eqn{n (K + T) d^2} each, and agree with the whole up to rounding.
#'
#' @section Where the theorem does not yet apply:
#' The formula is too narrow for a position that rests on few edges, or a dimension that is close to
#' the noise. With `widen = TRUE` a second covariance is computed, which
#'
#' * adds d + 2 edges like the node's own and d + 2 typical ones, as Agresti and Coull (1998) do for
#'   a proportion,
#' * allows for the extra variance and the bias of a weak singular vector (Benaych-Georges and
#'   Nadakuditi, 2012), and
#' * allows, in a network without loops, for the bias that comes from its empty diagonal.
#'
#' It replaces the first wherever it is over 25% larger in some direction. In both, the variances of
#' a row or column with leverage \eqn{h > 0.05} are divided by \eqn{(1 - h)^2} (MacKinnon and White,
#' 1985). Widened regions are cautious: with few edges they cover more often than asked.
#'
#' @section What is `NA`, and what to do:
#' One message says which of these apply. The other dimensions and positions can be used as they
#' are.
#'
#' * A node in a slice where it has no edges.
#' * A dimension whose noise is estimated at over 0.9 of its singular value. That includes one that
#'   rests on a few heavy edges or on a few hubs. Lower `d`. Against heavy edges,
#'   `as_multiplex(transform = "log1p")` also helps.
#' * In a network without loops, a dimension in which a hub has a part, if the hub's leverage over
#'   all slices and dimensions is above 0.75. The hub is then fitted as a star, which estimates
#'   nothing in the model. Use the smaller `d` that the message gives, even out the weights, or
#'   leave the hub out with [subset()]. With very heavy tails that is common: it left no dimension
#'   in 10 of 22 simulated networks whose degrees followed a Pareto law of index 1.5.
#' * In a network without loops, every dimension of a hub whose leverage in the dimensions that are
#'   `NA` (in all, if there is a star) is over 0.05 and ten times the mean: the data do not show how
#'   far out it lies.
#'
#' @param object A fit from [duase()], [ase()] or [uase()], of the adjacency matrices themselves.
#' @param over `"time"` for positions as receivers, or `"layer"` for positions as senders.
#' @param nodes,parm A vector of node labels. The default is all nodes.
#' @param at A vector of labels of times, or of layers. The default is all. Dates and longer
#'   periods work as in [movers()].
#' @param type The variance of an edge with value \eqn{A} and fitted mean \eqn{p}: `"robust"` is
#'   \eqn{(A - p)^2} and suits any weights, `"bernoulli"` is \eqn{p (1 - p)}, and `"poisson"` is
#'   \eqn{p}. Where fitted means are so far out of range that the last two give no valid covariance,
#'   the robust one is used.
#' @param widen `TRUE` or `FALSE`. `FALSE` gives the formula as it stands, even where it is too
#'   narrow.
#' @param level The confidence level, a number between 0 and 1.
#' @inheritParams sample_dmprdpg
#' @param ... For `confint()`, passed to `vcov()`. Otherwise unused.
#' @return `vcov()` returns a d x d x nodes x slices array, with dimnames.
#'
#'   `confint()` returns a data frame with a row for each coordinate: `node`, `time` or `layer`,
#'   `dimension`, `estimate`, `std_error`, `lower` and `upper`.
#' @references Baum, Sanna Passino and Gandy (2024). Doubly unfolded adjacency spectral embedding of
#'   dynamic multiplex graphs. \doi{10.48550/arXiv.2410.09810}
#'
#'   Agresti and Coull (1998). Approximate is better than "exact" for interval estimation of
#'   binomial proportions. *The American Statistician* 52(2), 119-126.
#'   \doi{10.1080/00031305.1998.10480550}
#'
#'   Benaych-Georges and Nadakuditi (2012). The singular values and vectors of low rank
#'   perturbations of large rectangular random matrices. *Journal of Multivariate Analysis* 111,
#'   120-135.
#'
#'   MacKinnon and White (1985). Some heteroskedasticity-consistent covariance matrix estimators
#'   with improved finite sample properties. *Journal of Econometrics* 29(3), 305-325.
#'   \doi{10.1016/0304-4076(85)90158-7}
#' @examples
#' set.seed(1)
#' blocks <- array(c(0.5, 0.1, 0.1, 0.4), c(2, 2, 2, 3))
#' fit <- duase(sample_dmpsbm(200, blocks), d = 2)
#' vcov(fit, nodes = 7, at = 2)
#' confint(fit, parm = 7)
#' @importFrom stats vcov
#' @export
vcov.duase_fit <- function(object, over = c("time", "layer"), nodes = NULL, at = NULL,
                           type = c("robust", "bernoulli", "poisson"), widen = TRUE,
                           threads = getOption("duase.threads"), ...) {
  local_threads(threads)
  check_dots_empty(...)
  object <- check_has_covariances(check_fit(object))
  over <- check_choice(over, c("time", "layer"))
  type <- check_choice(type, c("robust", "bernoulli", "poisson"))
  check_variance_type(type, object$network)
  rows <- slice_rows(object, over)
  nodes <- chosen_labels(nodes, rows$nodes, "node")
  at <- chosen_slices(at, axis_of(object$network, over), "at")
  count <- as.double(length(nodes)) * length(at)
  check_memory(8 * length(object$values)^2 * count, "The array of covariances for these `nodes`")
  result <- run_core(
    cpp_covariances, fitted_network(object), over == "layer", nodes, at, type, check_flag(widen),
    list(NULL, NULL, rows$nodes[nodes], rows$slices[at]),
    task = "Estimating covariances"
  )
  explain_covariances(result, object, count)
  result$covariances
}

#' @rdname vcov.duase_fit
#' @importFrom stats confint
#' @export
confint.duase_fit <- function(object, parm = NULL, level = 0.95, over = c("time", "layer"),
                              nodes = parm, ...) {
  object <- check_has_covariances(check_fit(object))
  multiplier <- stats::qnorm((1 + check_between(level, 0, 1)) / 2)
  over <- check_choice(over, c("time", "layer"))
  rows <- slice_rows(object, over)
  if (!is.null(parm)) match_labels(parm, rows$nodes, "node")
  covariances <- vcov(object, over = over, nodes = nodes, ...)
  nodes <- dimnames(covariances)[[3]]
  slices <- dimnames(covariances)[[4]]
  d <- nrow(covariances)
  starts <- d^2 * (seq_len(length(covariances) / d^2) - 1)
  error <- sqrt(covariances[rep(starts, each = d) + seq(1, d^2, by = d + 1)])
  chosen <- rows_as_array(rows, "The table", match(nodes, rows$nodes), match(slices, rows$slices))
  estimate <- as.vector(aperm(chosen, c(2, 1, 3)))
  intervals <- data.frame(
    node = rep(nodes, each = d), slice = rep(slices, each = d * length(nodes)),
    dimension = seq_len(d), estimate = estimate, std_error = error,
    lower = estimate - multiplier * error, upper = estimate + multiplier * error
  )
  names(intervals)[2] <- over
  intervals
}

# The d x d x slices array of the mean robust covariance over all nodes, never widened or missing.
mean_covariances <- function(fit, over) {
  check_has_covariances(fit)
  run_core(
    cpp_mean_covariances, fitted_network(fit), over == "layer",
    task = "Estimating covariances"
  )
}

# A fit as the core reads it.
fitted_network <- function(fit) {
  list(
    network = fit$network, left = stored_rows(fit, "left"), right = stored_rows(fit, "right"),
    inverse_values = inverse_values(fit$values)
  )
}

most_covariance_dimensions <- 100

check_has_covariances <- function(fit) {
  check_plain_fit(fit, "The formula for covariances")
  refuse_presence(fit$network, "The formula for covariances")
  if (length(fit$values) > most_covariance_dimensions) {
    abort("Covariances need a fit with `d` at most ", most_covariance_dimensions, ".")
  }
  fit
}

check_variance_type <- function(type, network) {
  if (type == "bernoulli" && !is_binary(network)) {
    abort("`type = \"bernoulli\"` is for edges that are 0 or 1. Use `type = \"robust\"`.")
  }
  if (type == "poisson" && !has_whole_weights(network)) {
    abort("`type = \"poisson\"` is for edges that are counts. Use `type = \"robust\"`.")
  }
}
