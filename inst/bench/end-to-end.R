# FinDKG from its files to both mirrors, choosing d, beside the same job done with fread(),
# sparseMatrix(), svds() and plain R. It is a row of embedding.R.

with_duase <- function() {
  fit <- duase::duase(findkg_network())
  list(duase::iso_mirror(fit)$curve, duase::iso_mirror(fit, over = "layer")$curve)
}

# The plain version finds 21 values to choose from, but is told our choice, so that both agree.
chosen_d <- length(duase::duase(findkg_network())$values)

plain_mirror <- function(positions, nodes) {
  count <- nrow(positions) / nodes
  blocks <- lapply(seq_len(count) - 1, function(block) positions[block * nodes + seq_len(nodes), ])
  squared <- utils::combn(blocks, 2, function(pair) {
    eigen(crossprod(pair[[1]] - pair[[2]]), symmetric = TRUE, only.values = TRUE)$values[1]
  })
  distances <- structure(sqrt(squared / nodes), Size = count, class = "dist")
  gaps <- as.matrix(stats::dist(stats::cmdscale(distances, 2)))
  ranks <- apply(gaps, 1, rank) - 1
  for (neighbours in seq_len(count - 1)) {
    paths <- ifelse(pmax(ranks, t(ranks)) <= neighbours, gaps, Inf)
    for (via in seq_len(count)) paths <- pmin(paths, outer(paths[, via], paths[via, ], "+"))
    if (all(is.finite(paths))) break
  }
  stats::cmdscale(paths, 1)[, 1]
}

with_plain_r <- function() {
  files <- real_data("findkg", c("train.txt", "valid.txt", "test.txt"))
  events <- data.table::rbindlist(lapply(files, data.table::fread))
  events <- events[events$V4 < 260, ]
  ids <- unique(c(events$V1, events$V3))
  nodes <- length(ids)
  matrix <- Matrix::sparseMatrix(
    match(events$V1, ids) + nodes * events$V2, match(events$V3, ids) + nodes * (events$V4 %/% 13),
    x = 1, dims = nodes * c(15, 20)
  )
  parts <- peers$svds(matrix, 21, 1e-7)
  kept <- seq_len(chosen_d)
  lapply(list(parts$v, parts$u), function(vectors) {
    plain_mirror(vectors[, kept] %*% diag(sqrt(parts$d[kept])), nodes)
  })
}

sizes <- function(curves) unlist(lapply(curves, function(curve) sort(abs(unname(curve)))))
stopifnot(max(abs(sizes(with_duase()) - sizes(with_plain_r()))) < 1e-6)
report_ratio(
  "FinDKG, files to mirrors", time_interleaved(list(duase = with_duase, plain = with_plain_r)), 18
)
