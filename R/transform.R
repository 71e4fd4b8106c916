# A network's `transform` says how its weights follow from the sums of its events: "none", "log1p",
# "binary", or "unknown" if none of those is known to give them.

transforms <- c("none", "log1p", "binary")

transform_weights <- function(network, transform) {
  transform <- check_choice(transform, transforms)
  if (transform == "none") {
    return(network)
  }
  if (is_on_cluster(network)) {
    return(change_parts(network, transform_weights, transform))
  }
  weight <- if (transform == "log1p") cell_weights(network)
  if (length(weight) > 0 && min(weight) <= -1) {
    cell <- which.min(weight)
    slice <- arrayInd(findInterval(cell - 1, network$edges$offsets), dim(network)[3:4])
    abort(
      "transform = \"log1p\" needs weights above -1, but ",
      slice_name(network$layers[slice[1]], network$times[slice[2]]), " has ",
      weight[cell], ". Put negative events in a layer of their own, with positive weights."
    )
  }
  network$edges["weight"] <- list(if (!is.null(weight)) log1p(weight))
  is_known <- network$transform == "none" || transform == "binary"
  network$transform <- if (is_known) transform else "unknown"
  network
}

undo_logarithm <- function(network) {
  if (network$transform == "log1p") {
    network$edges$weight <- expm1(cell_weights(network))
    network$transform <- "none"
  }
  network
}

# `network` was made by adding cells of `old`. A sum of logarithms is not the logarithm of the sum.
after_adding <- function(network, old) {
  if (old$transform != "none" && count_edges(network) < count_edges(old)) {
    network$transform <- "unknown"
  }
  network
}

# Ends a sentence about "weights that".
describe_transform <- function(network) {
  if (network$transform == "unknown") {
    return("may have been transformed, in a way that the network does not record")
  }
  paste0("were made with transform = \"", network$transform, "\"")
}

# The transform that the weights prove. Ones may be single events or "binary", and other fractions
# may be measurements or their logarithms.
evident_transform <- function(network) {
  weights <- network$edges$weight
  if (is_binary(network)) {
    return("unknown")
  }
  if (all(weights == round(weights)) || max(weights) > log(.Machine$double.xmax)) {
    return("none")
  }
  # Above this, neighbouring counts have logarithms too close to tell from any other number.
  counts <- expm1(weights[weights < 15])
  is_count <- round(counts) >= 1 & abs(counts - round(counts)) < 1e-13 * counts
  if (length(counts) > 0 && all(is_count)) "log1p" else "unknown"
}
