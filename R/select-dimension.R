#' Choose the number of dimensions
#'
#' Reads the embedding dimension off the largest singular values of a network's unfolding.
#' [duase()] does the same when `d` is `NULL`.
#'
#' The default, `"auto"`, holds each singular value against the most that noise could give on the
#' rows and columns where that dimension lies. Let \eqn{R} be the sum of squares that the earlier
#' dimensions leave in a row, divided by one minus the row's leverage and averaged with the squares
#' of the singular vector as weights, and let \eqn{C} be the same for columns. Independent noise
#' gives at most about \eqn{s^2 = R + C + 2 \sqrt{RC}}, and a dimension stands out if it passes that
#' with 2.2 for the 2. So the noise of a hub or of one heavy edge is not taken for structure, and
#' does not hide structure elsewhere. In a network without loops, what the empty diagonal adds to a
#' value is discounted; if it is directed, only after the last dimension that passes without it.
#'
#' `d` is the number that stand out, or 1 if none does. It is less where they repeat each other: in
#' a long series one pattern can lift many busy rows over the threshold, so if the last is mostly
#' its rows' own noise, the patterns are counted by factor analysis. It is more where a hub's noise
#' outranks real dimensions, if going on takes in more that stand out than that do not.
#'
#' Cells that are carried over unchanged from one time to the next repeat their noise. The chance
#' of that is estimated, and the threshold is raised to what such noise can reach. Other
#' ways in which single pairs differ lastingly, or alike in all layers, count as structure. Real
#' counts therefore often have no true rank: check that your conclusions hold for other `d`. The
#' result says so when `max_d` ended the count.
#'
#' The rule uses no random numbers, and does not depend on the unit of the weights or the order of
#' the nodes. When the cells times `max_d` pass two million it works from rough singular values:
#' those of noise can be a few percent low, and a dimension that lies among them can be missed.
#'
#' The other rules are:
#' * `"edge"`, the residual noise edge: the smallest \eqn{d} with
#'   \eqn{s_{d+1} \le \sqrt{\max R} + \sqrt{\max C}}, where \eqn{R} and \eqn{C} are the sums of
#'   squares that \eqn{d} dimensions leave in each row and column. It suits networks with
#'   independent edges and fails on heavy-tailed counts.
#' * `"elbow"`: Zhu and Ghodsi's split of the values into two groups with the least sum of squares
#'   within them. Later elbows split what is to the right of the one before.
#' * `"gap"`: the largest \eqn{s_d - s_{d+1}}. Later gaps lie to the right of the one before.
#' * `"cv"`, edge cross-validation: hide a random tenth of the cells, embed the rest, and take the
#'   \eqn{d} with the least squared error on the hidden ones, summed over three splits. It costs
#'   three more embeddings and follows [set.seed()].
#'
#' @inheritParams duase
#' @param method A string: `"auto"`, `"edge"`, `"elbow"`, `"gap"` or `"cv"`.
#' @param max_d A whole number: the largest dimension to consider. One more value is computed.
#'   Elbows and gaps depend on how many values they see.
#' @param nth A whole number from 1 to 4: which elbow or gap to take.
#' @return A `duase_dimension`, a list with
#' * `d`, and the `method` and `reason` for it;
#' * `capped`: whether `max_d`, and not the data, ended the count;
#' * `values`: the singular values;
#' * `thresholds` and `edges`: what `"auto"` and `"edge"` hold each value against;
#' * `persistence`: the estimated chance that a cell is carried over to the next time;
#' * `choices`: a named vector of what each rule chose.
#'
#' [as.data.frame()] gives each `dimension` with its `value`, `noise_edge`, whether it is `kept`,
#' its `threshold` and whether it `stands_out`. The plot is the scree plot.
#' @references Zhu, M. and Ghodsi, A. (2006). Automatic dimensionality selection from the scree plot
#'   via the use of profile likelihood. *Computational Statistics & Data Analysis*, 51, 918-930.
#'
#'   Li, T., Levina, E. and Zhu, J. (2020). Network cross-validation by edge sampling.
#'   *Biometrika*, 107, 257-276.
#' @examples
#' set.seed(1)
#' network <- sample_dmpsbm(300, 0.05 + diag(0.25, 3))
#' choice <- select_dimension(network)
#' choice
#' plot(choice)
#' @export
select_dimension <- function(x, method = "auto", max_d = 20, nth = 1, laplacian = FALSE,
                             threads = getOption("duase.threads")) {
  local_threads(threads)
  method <- check_choice(method, c("auto", "edge", "elbow", "gap", "cv"))
  nth <- check_count(nth)
  settings <- embedding_settings(laplacian = laplacian)
  if (method == "cv" && laplacian) abort("`method = \"cv\"` does not apply to the Laplacian.")
  network <- as_multiplex(x)
  selection <- inspect_values(network, settings, max_d, is_rough = method == "auto")
  if (method == "cv") {
    candidates <- min(max_d, length(selection$values))
    selection$choices[["cv"]] <- cross_validate(network, candidates)
  }
  if (method == "auto") selection else follow_rule(selection, method, nth)
}

inspect_values <- function(network, settings, max_d = 20, is_rough = TRUE) {
  decompose_and_choose(network, settings, max_d, function(choice) 0L, is_rough)$selection
}

# How cpp_decompose() is to look at the values. `slack` is the residual, against each value, at
# which it may stop: those of noise lie so close together that exact ones cost many times the
# embedding itself, which only small networks can afford.
survey_settings <- function(network, settings, count, is_rough) {
  list(
    slack = if (is_rough && count_cells(network) * count > 2e6) 0.05 else 0,
    lacks_diagonal = !network$bipartite && !settings$augment && !has_loops(network)
  )
}

# `norms` is a ResidualNorms (src/embedding/residual_norms.h), or NULL if the matrix has none.
choose_dimension <- function(values, norms, persistence, network, unfolding, max_d) {
  edges <- thresholds <- rep(NA_real_, length(values))
  if (!is.null(norms)) {
    edges <- colSums(matrix(norms$largest, 2))[seq_along(values)]
    # The long unfolding has its times down the rows.
    roots <- matrix(norms$local, 2)[if (unfolding == "long") 2:1 else 1:2, , drop = FALSE]
    thresholds <- noise_thresholds(roots, persistence, sum(colSums(cells_per_slice(network)) > 0))
    thresholds <- with_empty_diagonal(thresholds, values, norms$diagonal, network$directed)
  }
  automatic <- automatic_dimension(values, thresholds, norms, max_d)
  numbered <- function(name, found) stats::setNames(found, sprintf("%s %d", name, seq_along(found)))
  choices <- c(
    auto = automatic$d,
    edge = noise_edge_dimension(values, edges),
    numbered("elbow", successive_splits(values, elbow_split)),
    numbered("gap", successive_splits(values, gap_split))
  )
  structure(
    list(
      d = automatic$d, method = "auto", reason = automatic$reason, capped = automatic$capped,
      values = values, thresholds = thresholds, edges = edges, persistence = persistence,
      choices = choices
    ),
    class = c("duase_dimension", "duase_result")
  )
}

follow_rule <- function(selection, method, nth) {
  rule <- if (method %in% c("elbow", "gap")) paste(method, nth) else method
  d <- unname(selection$choices[rule])
  if (is.na(d)) {
    abort(
      "The rule ", quoted(rule), " has no answer among the top ",
      counted(length(selection$values), "singular value"),
      ". Raise `max_d`, or use another `method` or `nth`."
    )
  }
  reason <- switch(method,
    edge = "the next singular value is within the noise edge",
    cv = "the least error in edge cross-validation",
    rule
  )
  utils::modifyList(selection, list(d = d, method = method, reason = reason, capped = FALSE))
}

cross_validate <- function(network, max_d) {
  refuse_presence(network, "Cross-validation")
  check_embedding_memory(network, embedding_settings(), max_d, max_d)
  errors <- lapply(sample.int(.Machine$integer.max, 3), function(seed) {
    run_core(cpp_held_out_errors, network, max_d, seed, task = "Validating")
  })
  which.min(Reduce(`+`, errors))
}
