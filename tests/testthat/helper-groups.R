source(system.file("bench", "dimension-designs.R", package = "duase"), local = TRUE)
source(system.file("bench", "groups-designs.R", package = "duase"), local = TRUE)

# Contacts in the Lyon school, counted in periods of `seconds`, with each person's `class`.
lyon_contacts <- function(seconds) {
  contacts <- utils::read.delim(real_data("lyon", "primaryschool.csv"), header = FALSE)
  people <- utils::read.delim(real_data("lyon", "metadata_primaryschool.txt"), header = FALSE)
  as_multiplex(
    data.frame(from = contacts$V2, to = contacts$V3, time = contacts$V1 %/% seconds),
    directed = FALSE, nodes = data.frame(node = people$V1, class = people$V2)
  )
}

with_log_weights <- function(network) {
  network$edges$weight <- log1p(cell_weights(network))
  network
}
