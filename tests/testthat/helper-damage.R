# The path to every field of a nested list. A table counts as one field.
field_paths <- function(x, path = character()) {
  if (!is.list(x) || is.data.frame(x) || is.null(names(x))) {
    return(list())
  }
  unlist(recursive = FALSE, lapply(names(x), function(name) {
    c(list(c(path, name)), field_paths(x[[name]], c(path, name)))
  }))
}

set_one <- function(value) function(x) replace(x, sample.int(max(1, length(x)), 1), value)

damages <- list(
  removed = function(x) NULL,
  emptied = function(x) x[0],
  shortened = function(x) x[-1],
  doubled = function(x) c(x, x),
  reversed = function(x) replace(x, seq_along(x), rev(x)),
  flattened = function(x) unname(c(x)),
  sliced = function(x) if (length(dim(x)) == 3) x[-1, , , drop = FALSE] else x[1],
  turned = function(x) if (is.array(x)) aperm(x) else !x,
  as_text = function(x) `storage.mode<-`(x, "character"),
  as_integer = function(x) `storage.mode<-`(x, "integer"),
  as_double = function(x) `storage.mode<-`(x, "double"),
  as_list = as.list,
  zeroed = function(x) x * 0L,
  missing = set_one(NA),
  negative = set_one(-1L),
  huge = set_one(.Machine$integer.max),
  fractional = set_one(0.5),
  infinite = set_one(Inf),
  long = function(x) "long",
  wide = function(x) "wide",
  omnibus = function(x) "omnibus"
)

# NULL where that damage makes no sense for the field.
damaged <- function(object, path, damage) {
  fields <- unclass(object)
  tryCatch(
    {
      fields[[path]] <- suppressWarnings(damages[[damage]](fields[[path]]))
      structure(fields, class = class(object))
    },
    error = function(error) NULL
  )
}

# Each takes the damaged `x`, beside a whole `network` and `fit`.
result_calls <- alist(print(x), summary(x), as.data.frame(x), tidy(x), autoplot(x))

network_calls <- c(result_calls, alist(
  dim(x), dimnames(x), t(x), subset(x, nodes = 1:5), subset(x, layers = 1, start = 2),
  most_active(x, 4), merge_layers(x, c("1" = "a", "2" = "a")), snapshot(x, 1, 2), unfold(x),
  as_igraph(x, 1, 2), as_multiplex(x, transform = "log1p", loops = FALSE),
  as_multiplex(x, directed = FALSE), true_positions(x), true_groups(x), duase(x),
  duase(x, 2, laplacian = TRUE, unfolding = "long"), duase(x, 2, augment = TRUE),
  ase(subset(x, layers = 1, times = 1), 1), uase(subset(x, layers = 1), 1), omnibus(x, 2),
  multiple_ase(x, 2), singular_values(x, 2),
  select_dimension(x, "cv", max_d = 3), test_layers(x, 2), test_times(x, 2, pairwise = TRUE),
  test_times(x, 2, "bootstrap", replicates = 20), embed_new(fit, x), align_embedding(fit, x),
  align_embedding(x, fit), merge_nodes(x, c("1" = "2")), alarms(monitor(x, d = 2))
))

if (!nzchar(system.file(package = "igraph"))) {
  network_calls <- Filter(function(call) call[[1]] != "as_igraph", network_calls)
}

fit_calls <- c(result_calls, alist(
  glance(x), vcov(x), confint(x, over = "layer"), simulate(x), fitted(x, 1, 2),
  predict(x, data.frame(from = 1, to = 2, layer = 2, time = 5)), embed_new(x, network),
  align_embedding(x, fit), align_embedding(fit, x), slice_distances(x, debias = TRUE),
  slice_distances(x, "layer", "two_to_infinity", normalise = TRUE), iso_mirror(x),
  anomalies(x), change_points(x), change_points(x, type = "slope"),
  movers(x, 3), movers(x, 3, side = "sender"), node_changes(x),
  positions(x, nodes = 2:3, at = 1), x$left, transitions(cluster_nodes(x, 2, over = "time")),
  report(x, tempfile(fileext = ".html"), stability = FALSE),
  changed_edges(x, 3), stability(x, 1, "none"),
  changed_layers(x, 3), trajectories(x), cluster_nodes(x, 2), autoplot(x, ellipses = TRUE)
))

# A simulated network of counts, and its fit.
whole_objects <- function(...) {
  blocks <- array(c(2, 0.4, 0.4, 1.5), c(2, 2, 2, 12))
  network <- sample_dmpsbm(12, blocks, family = "poisson", ...)
  list(network = network, fit = duase(network, d = 2))
}

# "result", "refusal", or the words of any other error. A crash ends the process instead.
outcome <- function(call, x, whole) {
  tryCatch(
    {
      utils::capture.output(invisible(suppressWarnings(suppressMessages(
        eval(call, c(list(x = x), whole))
      ))))
      "result"
    },
    duase_error = function(error) "refusal",
    error = function(error) paste0(deparse1(call), ": ", conditionMessage(error))
  )
}

sound_outcomes <- c("result", "refusal")

# Every call meets `each` random damages, and the fields take turns.
damage_outcomes <- function(object, calls, whole, each) {
  calls <- rep(calls, each)
  paths <- rep_len(sample(field_paths(object)), length(calls))
  unlist(Map(calls, paths, f = function(call, path) {
    damage <- sample(names(damages), 1)
    x <- damaged(object, path, damage)
    if (is.null(x)) {
      return(NULL)
    }
    result <- outcome(call, x, whole)
    if (result %in% sound_outcomes) result else paste(toString(path), damage, result)
  }))
}
