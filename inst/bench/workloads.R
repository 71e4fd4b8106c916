# The networks that the benchmarks share. Each is made when it is called.
source("inst/bench/designs.R")

real_data <- function(...) {
  root <- Sys.getenv("DUASE_DATA")
  if (root == "") stop("Set DUASE_DATA to the folder that holds findkg/ and gdelt/.")
  file.path(root, ...)
}

# Weeks 0 to 259 in blocks of 13, as in the paper.
findkg_network <- function() {
  events <- duase::read_findkg(real_data("findkg"))
  events <- events[events$step < 260, ]
  events$time <- events$step %/% 13
  duase::as_multiplex(events)
}

gdelt_network <- function() {
  duase::as_multiplex(duase::read_events(real_data("gdelt", "monthly.csv.gz")), directed = FALSE)
}

# A block model whose matrices vary by layer and time, with log-normal degree factors.
uneven_network <- function(n, layers, times, edges, groups, family = "poisson") {
  blocks <- array(stats::runif(groups^2 * layers * times), c(groups, groups, layers, times))
  blocks <- blocks + c(diag(stats::runif(groups, 0.5, 1) * groups))
  degrees <- pmin(stats::rlnorm(n), 30)
  duase::sample_dmpsbm(
    n, blocks / mean(blocks) * edges / (n^2 * layers * times),
    degrees = degrees / mean(degrees), family = family
  )
}

large_network <- function(n = 1e5) {
  uneven_network(n, layers = 5, times = 20, edges = 200 * n, groups = 10, family = "bernoulli")
}

polecat_sized_network <- function() {
  uneven_network(104, layers = 16, times = 16, edges = 6e5, groups = 4)
}

# Three shapes unlike those above. Their nodes are in random order, as in real data.
shuffled_network <- function(n, ...) {
  events <- as.data.frame(uneven_network(n, ...))
  new_place <- sample.int(n)
  for (end in c("from", "to")) events[[end]] <- new_place[as.integer(events[[end]])]
  duase::as_multiplex(events)
}

many_layers_network <- function() shuffled_network(1500, layers = 40, times = 6, 2e6, groups = 7)

one_graph_network <- function() shuffled_network(70000, layers = 1, times = 1, 3e6, groups = 20)

many_times_network <- function() shuffled_network(400, layers = 2, times = 500, 2e6, groups = 4)
