# Simulated events on every day from the first of 2021 to `last`, by month.
monthly_network <- function(last = "2021-12-31") {
  days <- rep(seq(as.Date("2021-01-01"), as.Date(last), "day"), each = 10)
  ends <- function() sample.int(10, length(days), TRUE)
  as_multiplex(data.frame(from = ends(), to = ends(), time = days), by = "month")
}

# The x of the points on each piece of a line.
line_pieces <- function(figure, dotted) {
  paths <- vapply(figure$layers, function(layer) inherits(layer$geom, "GeomPath"), TRUE)
  drawn <- ggplot2::ggplot_build(figure)$data[paths]
  drawn <- Filter(function(layer) (layer$linetype[1] == "dotted") == dotted, drawn)
  unname(unlist(lapply(drawn, function(layer) split(layer$x, layer$group)), recursive = FALSE))
}

test_that("times keep their spacing, and no solid line crosses a hole", {
  withr::local_seed(1)
  network <- monthly_network()
  kept <- c(1:3, 7, 11:12)
  fit <- duase(subset(network, times = network$times[kept]), d = 1)
  figures <- list(
    autoplot(iso_mirror(fit)), autoplot(trajectories(fit)), autoplot(fit, nodes = 1)
  )
  for (figure in figures) {
    expect_equal(line_pieces(figure, dotted = FALSE), list(1:3, 11:12))
    expect_equal(line_pieces(figure, dotted = TRUE), list(c(3, 7), c(7, 11)))
  }
  cells <- ggplot2::layer_data(autoplot(slice_distances(fit)))
  expect_equal(unique(cells$xmin), kept - 0.5)
  marked <- ggplot2::ggplot_build(autoplot(iso_mirror(fit), changes = "2021-07"))$data
  expect_equal(unlist(lapply(marked, `[[`, "xintercept")), 6.5)
  moved <- movers(fit, network$times[c(7, 11, 12)], network$times[1:3])
  expect_output(print(moved), "2021-07, 2021-11, 2021-12 against 2021-01 to 2021-03")
})

test_that("a month that ends early is marked, and February is not", {
  withr::local_seed(2)
  expect_null(autoplot(iso_mirror(duase(monthly_network(), d = 1)))$labels$caption)
  for (last in c("2021-06-18", "2021-06-25")) {
    fit <- duase(monthly_network(last), d = 1)
    mirror <- iso_mirror(fit)
    figure <- autoplot(mirror)
    expect_equal(line_pieces(figure, dotted = FALSE), list(1:5))
    expect_equal(figure$data$kind != "usual", 1:6 == 6)
    expect_match(figure$labels$caption, "gaps|unusual length")
    expect_output(print(mirror), "(Gaps|unusual length).*: 2021-06")
    expect_message(movers(fit, "2021-06"), "\"2021-06\"")
  }
})
