#' The network of actors that share items
#'
#' Turns a table of who took part in what, such as the sponsors of bills, the authors of papers or
#' the votes of a parliament, into an undirected network of the actors.
#'
#' Without `choice`, the weight of a pair is the number of items that both took part in during a
#' period, and there are no loops. With it, the weight is the share of those items on which they
#' made the same choice. An actor then agrees with itself, in a loop of weight 1. Two actors with no
#' item in common have no such share. In a period in which most pairs have one, as in a parliament,
#' no edge would read as utter disagreement, so they get the mean of their two mean shares with the
#' others. In a sparser period they have no edge.
#'
#' An actor is present in the periods in which it took part in an item, and absent from the others:
#' see `present` in [as_multiplex()]. Repeated rows count once. Shares of a few items are mostly
#' noise, and look like moves: drop the rows of an actor in a period in which it had only a few.
#'
#' @param x A data frame with a row for each actor and item.
#' @param actor,item Strings: the columns that hold their labels.
#' @param choice The name of the column of what the actor chose, such as a vote, or `NULL`. A row
#'   whose choice is `NA` is left out, as that of an actor who did not take part.
#' @param time The name of the column of times, or `NULL` for a single period.
#' @inheritParams as_multiplex
#' @return A network with one layer.
#' @examples
#' votes <- data.frame(
#'   member = c("a", "b", "a", "b", "a", "b", "c"), bill = c(1, 1, 2, 2, 3, 3, 3),
#'   vote = c("yes", "yes", "yes", "no", "no", "no", "yes"), year = rep(2020:2021, c(4, 3))
#' )
#' agreement <- project_two_mode(votes, "member", "bill", "vote", time = "year")
#' agreement
#' snapshot(agreement, time = 2020)
#' @export
project_two_mode <- function(x, actor, item, choice = NULL, time = "time", by = NULL) {
  if (!is.data.frame(x)) abort("`x` must be a data frame, with a row for each actor and item.")
  wanted <- list(actor = actor, item = item, choice = choice, time = time)
  wanted <- wanted[lengths(wanted) > 0 | names(wanted) %in% c("actor", "item")]
  columns <- unlist(Map(find_role, wanted, names(wanted), MoreArgs = list(x = x)))
  if (anyDuplicated(columns[names(columns) != "time"])) {
    abort("`actor`, `item` and `choice` must name different columns.")
  }
  table <- list2DF(as.list(x)[unique(columns)])
  if (!is.null(choice) && anyNA(table[[3]])) table <- table[!is.na(table[[3]]), ]
  parts <- as_multiplex(
    table,
    from = actor, to = item, layer = choice, time = time, weight = NULL, by = by, bipartite = TRUE
  )
  cells <- edge_columns(parts)
  # Each actor and item of each period is a row or column of its own, so one product does all times.
  actors <- number_pairs(cells$time, cells$from)
  items <- number_pairs(cells$time, cells$to)
  check_projection_memory(actors, items)
  shared <- shared_counts(actors$codes, items$codes)
  if (!is.null(choice)) {
    check_one_choice(parts, cells, number_pairs(actors$codes, items$codes)$codes)
    agreed <- shared_counts(actors$codes, number_pairs(items$codes, cells$layer)$codes)
    shared <- fill_unmet_pairs(divide_cells(agreed, shared), actors$first)
  }
  events <- network_events(parts)
  network <- collect_network(
    list(
      from = coded(actors$second[shared$i], parts$senders),
      to = coded(actors$second[shared$j], parts$senders), layer = coded(NULL, "1"),
      time = replace(events$time, "codes", list(actors$first[shared$i])), weight = shared$x
    ),
    directed = FALSE, mirror = TRUE, loops = !is.null(choice)
  )
  # A share does not grow with the length of its period, and two of them cannot be added.
  if (!is.null(choice)) network$transform <- "unknown"
  set_presence(network, new_runs(actors$second, actors$first, actors$first))
}

# The `codes` that number the distinct pairs, and the `first` and `second` of each.
number_pairs <- function(first, second) {
  distinct <- distinct_values(list(as.double(first) * max(second) + second))[[1]]
  list(codes = distinct$codes, first = first[distinct$rows], second = second[distinct$rows])
}

# For the rows `i` <= `j` of an incidence matrix, the number `x` of columns that they share.
shared_counts <- function(rows, columns) {
  incidence <- Matrix::sparseMatrix(rows, columns, x = 1)
  Matrix::mat2triplet(Matrix::tcrossprod(incidence))
}

# The cells of `bottom`, with `top` divided by them. They include those of `top`, and both
# are sorted by column and row.
divide_cells <- function(top, bottom) {
  place <- function(cells) as.double(cells$j) * max(bottom$i) + cells$i
  found <- findInterval(place(top), place(bottom))
  bottom$x <- replace(numeric(length(bottom$x)), found, top$x / bottom$x[found])
  bottom
}

# Where most pairs share an item, no edge reads as utter disagreement. So there a pair that shares
# none gets the mean of its two actors' usual agreement. `times` has the period of each actor.
fill_unmet_pairs <- function(cells, times) {
  counts <- as.double(tabulate(times))
  pairs <- choose(counts, 2)
  met <- tabulate(times[cells$i], length(counts)) - counts
  holed <- which(met > pairs / 2 & met < pairs)
  groups <- function(of) split(seq_along(of), factor(match(of, holed), seq_along(holed)))
  added <- Map(groups(times), groups(times[cells$i]), f = function(actors, own) {
    ends <- cbind(match(cells$i[own], actors), match(cells$j[own], actors))
    shares <- matrix(NA_real_, length(actors), length(actors))
    shares[rbind(ends, ends[, 2:1])] <- cells$x[own]
    diag(shares) <- NA
    usual <- rowMeans(shares, na.rm = TRUE)
    usual[is.na(usual)] <- mean(shares, na.rm = TRUE)
    unmet <- which(is.na(shares) & upper.tri(shares), arr.ind = TRUE)
    i <- unmet[, 1]
    j <- unmet[, 2]
    list(i = actors[i], j = actors[j], x = (usual[i] + usual[j]) / 2)
  })
  data.table::rbindlist(c(list(cells), added))
}

# One item with very many actors joins them all.
check_projection_memory <- function(actors, items) {
  by_time <- function(values, time) as.vector(rowsum(values, time))
  pairs <- sum(pmin(
    by_time(as.double(tabulate(items$codes))^2, items$first),
    by_time(rep(1, length(actors$first)), actors$first)^2
  ))
  check_memory(48 * pairs, paste("A network of up to", counted(pairs / 2, "pair")))
}

check_one_choice <- function(parts, cells, pairs) {
  twice <- anyDuplicated(pairs)
  if (twice > 0) {
    abort(
      quoted(parts$senders[cells$from[twice]]), " has more than one choice on the item ",
      quoted(parts$receivers[cells$to[twice]]), " at time ", quoted(parts$times[cells$time[twice]]),
      ". Keep one row, or give the items distinct labels."
    )
  }
}
