# Nodes 1, 2, ... that are present from their `start` to their `end`, in a network of these cells.
masked_network <- function(cells, start, end = dim(cells)[4], ...) {
  stays <- data.frame(node = seq_len(nrow(cells)), start = start, end = end)
  for (time in seq_len(dim(cells)[4])) {
    absent <- stays$start > time | stays$end < time
    cells[absent, , , time] <- 0
    cells[, absent, , time] <- 0
  }
  as_multiplex(cells, ..., present = stays)
}

# The n x n x K x T array of the dot products of two n x d x slices arrays.
product_cells <- function(left, right) {
  size <- c(nrow(left), dim(left)[3], nrow(right), dim(right)[3])
  aperm(array(tcrossprod(stack_positions(left), stack_positions(right)), size), c(1, 3, 2, 4))
}

# Each node's presence as text, such as "011".
presence_text <- function(network, side = "from") {
  text <- apply(is_present(network, side) + 0, 1, paste, collapse = "")
  stats::setNames(text, dimnames(network)[[side]])
}

un_votes <- function() {
  load(real_data("unvotes", "un_votes.rda"))
  load(real_data("unvotes", "un_roll_calls.rda"))
  votes <- as.data.frame(get("un_votes"))
  calls <- get("un_roll_calls")
  votes$year <- 1945 + calls$session[match(votes$rcid, calls$rcid)]
  votes
}
