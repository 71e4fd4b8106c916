# What is asked of each saved fit `x`. The fixture holds the answers of the release that saved it,
# or NULL where that refused the call.
saved_calls <- alist(
  left = x$left, right = x[["right"]], table = tidy(x), glance = glance(x),
  dimensions = summary(x)$dimensions, distances = c(slice_distances(x)),
  debiased = c(slice_distances(x, norm = "trace", debias = TRUE)), mirror = iso_mirror(x)$curve,
  movers = with(movers(x, "2021-04"), distance[order(node)]),
  layers = changed_layers(x, "2021-04")$distance, curves = trajectories(x)$curves,
  covariances = vcov(x, at = "2021-02"), senders = vcov(x, "layer", nodes = 3, type = "poisson"),
  intervals = confint(x, 2), fitted = fitted(x, 1, "2021-03"),
  predicted = predict(x, data.frame(from = 1:3, to = 14:12, layer = 1, time = "2021-05")),
  placed = unclass(embed_new(x, x$network)), aligned = align_embedding(x, x)$right
)

# The same for each saved network, and for each monitor, which has `later` events to go on with.
saved_network_calls <- alist(
  edges = as.data.frame(x), size = dim(x), values = singular_values(x, 2),
  regrouped = as.data.frame(as_multiplex(x, by = "year"))
)

saved_monitor_calls <- alist(
  trace = tidy(x), raised = alarms(x),
  going_on = alarms(update(x, later))[c("time", "since", "what")]
)

saved_answers <- function(calls, x, later = NULL) {
  suppressMessages(lapply(calls, eval, environment()))
}
