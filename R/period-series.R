# What is compared from period to period. A network becomes a few `views`, each a list of
# * `values`: a periods x series matrix, centred, and its sums of `squares`, the largest first;
# * `floors`: for each series, the square of what one heavy edge moves it by. This is added to
#   its sum of squares, so that no single edge is a change;
# * `node` and `layer`: whom each series describes, as labels, or NA;
# * `variances`: the sampling variance of each period, against a usual one's;
# * `is_thin`: whether each period has too few edges to show a pattern by itself;
# * `jumps`, where nodes come and go: see tally_present().

# Those that vary most are kept, since a change adds to a series' variance.
most_view_series <- 2000

# `network` has only the periods to be compared.
period_views <- function(network, d) {
  lens <- learn_lens(network, d)
  is_whole <- is.null(network[["presence"]])
  tally_views(if (is_whole) tally_periods(network, lens) else tally_present(network, lens), lens)
}

# `tallies` are from tally_periods().
tally_views <- function(tallies, lens) {
  lapply(raw_views(tallies, lens), centre_view)
}

# So that later periods can join, the view keeps its `usual_variance`, and each series its `index`
# among the raw ones and its `centre`.
centre_view <- function(view) {
  view$usual_variance <- stats::median(view$variances)
  view$variances <- view$variances / view$usual_variance
  view$index <- seq_along(view$floors)
  view$centre <- colMeans(view$values)
  view$squares <- cpp_centred_squares(view$values, view$centre)
  view <- keep_series(view, utils::head(order(-view$squares), most_view_series))
  view$values <- view$values - rep(view$centre, each = nrow(view$values))
  view
}

# The mean of each tally, as a share of the volume.
usual_tallies <- function(tallies) {
  volume <- rowSums(tallies$layers)
  lapply(tallies, function(own) drop(crossprod(own, 1 / volume)) / length(volume))
}

# Given the `usual` tallies, a period's values depend on no other period.
raw_views <- function(tallies, lens, usual = usual_tallies(tallies)) {
  volume <- rowSums(tallies$layers)
  # The squared share of a period that one heavy edge holds.
  grain <- mean((lens$heavy / volume)^2)
  sides <- lapply(lens$sides, function(side) {
    names <- paste0(side$name, c("_weights", "_places"))
    own <- lapply(tallies[names], `/`, volume)
    node_views(side, own[[1]], own[[2]], usual[names], grain, lens)
  })
  blocks <- lens$blocks
  views <- list(
    volume = new_view(matrix(log(volume)), grain),
    layers = new_view(
      tallies$layers[, lens$shared, drop = FALSE] / volume, grain,
      layer = lens$layers[lens$shared]
    ),
    blocks = new_view(tallies$blocks / volume, grain * blocks$reach, layer = blocks$owner),
    activity = bind_views(lapply(sides, `[[`, "activity")),
    partners = bind_views(lapply(sides, `[[`, "partners"))
  )
  views <- lapply(Filter(function(view) length(view$floors) > 0, views), function(view) {
    view$variances <- c(tallies$squares / volume^2)
    view$jumps <- tallies$jumps
    view$is_thin <- c(tallies$observed^2 / tallies$squares < fewest_series_edges)
    view
  })
  views$volume$is_thin <- NULL
  views$volume$variances <- c(tallies$squares / tallies$observed^2)
  views
}

new_view <- function(values, floors, node = NA_character_, layer = NA_character_) {
  count <- ncol(values)
  list(
    values = values, floors = rep_len(floors, count), node = rep_len(node, count),
    layer = rep_len(layer, count)
  )
}

bind_views <- function(views) {
  joined <- do.call(Map, c(list(c), unname(views)))
  dim(joined$values) <- c(nrow(views[[1]]$values), length(joined$floors))
  joined
}

keep_series <- function(view, kept) {
  fields <- c("floors", "squares", "node", "layer", "weights", "index", "centre")
  fields <- intersect(fields, names(view))
  view[fields] <- lapply(view[fields], `[`, kept)
  view$values <- view$values[, kept, drop = FALSE]
  view
}

# A few huge weights would be all that there is to see. The unit of the weights cancels.
tame_weights <- function(network, unit = NULL) {
  if (is.null(unit) && !is_weighted(network)) {
    return(network)
  }
  change_parts(network, tame_part, unit %||% usual_weight(network))
}

tame_part <- function(part, unit) {
  weights <- cell_weights(part)
  if (length(weights) > 0) part$edges$weight <- sign(weights) * log1p(abs(weights) / unit)
  part
}

usual_weight <- function(network) {
  size_quantiles(network, 0.5)
}

# For the nodes on one `side` of a lens, their `activity`, which is their share of the volume in
# each layer and in all, and their `partners`, which is their position but for what follows from
# their activity. `means` are the usual `shares` and `places`.
node_views <- function(side, shares, places, means, grain, lens) {
  activity <- new_view(shares, grain, side$labels, c(NA, lens$layers)[side$layers + 1])
  whole <- which(side$layers == 0)
  level <- means[[1]][whole]
  if (!any(level > 0)) {
    return(list(activity = activity, partners = keep_series(activity, integer())))
  }
  whole <- whole[level > 0]
  columns <- seq_len(ncol(places))[level > 0]
  usual <- matrix(means[[2]][columns], length(whole))
  level <- level[level > 0]
  # What whole groups of nodes do together is in the blocks. Here it would be a small part of each
  # of many series, which none could learn, so it is taken out.
  nodes <- list(
    shares = whole, places = columns, usual = usual, levels = level,
    basis = orthonormal_basis(usual / sqrt(level))
  )
  partners <- run_core(cpp_partner_series, shares, places, nodes, task = "Counting")
  list(
    activity = activity,
    partners = new_view(partners, grain * side$reach[col(usual)], side$labels[whole])
  )
}

orthonormal_basis <- function(columns) {
  factors <- qr(columns)
  qr.Q(factors)[, seq_len(factors$rank), drop = FALSE]
}
