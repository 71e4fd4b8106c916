# A path among the real data. The test is skipped only when DUASE_DATA is unset.
real_data <- function(...) {
  root <- Sys.getenv("DUASE_DATA")
  testthat::skip_if(root == "", "DUASE_DATA is unset")
  normalizePath(file.path(root, ...), mustWork = TRUE)
}

# FinDKG as the paper has it: weeks 0 to 259, in blocks of 13.
paper_findkg <- function() {
  events <- read_findkg(real_data("findkg"))
  events <- events[events$step < 260, ]
  events$time <- events$step %/% 13
  as_multiplex(events)
}

published_findkg <- function(quantity) {
  published <- utils::read.csv(real_data("findkg", "published.csv"))
  rows <- published[published$quantity == quantity, ]
  stats::setNames(rows$value, rows$label)
}

expect_refusal <- function(object, pattern) {
  testthat::expect_error(object, pattern, class = "duase_error")
}

# Monthly flights among 50 airports, from 2015 to mid-2022.
us_flights <- function() {
  data <- new.env()
  load(real_data("flights", "AT_data.RData"), data)
  flights <- aperm(data$data_month_product_tensor, c(2, 3, 4, 1))[, , , 1:90]
  months <- format(seq(as.Date("2015-01-01"), by = "month", length.out = 90), "%Y-%m")
  dimnames(flights) <- list(paste("from", 1:50), paste("to", 1:50), NULL, months)
  flights
}
