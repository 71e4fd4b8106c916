# A file that holds these lines, as bytes, until the calling test ends.
local_text <- function(..., ext = ".csv", eol = "\n", frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ext, .local_envir = frame)
  writeBin(charToRaw(paste0(c(...), eol, collapse = "")), path)
  path
}

# A folder with a file for each named vector of lines.
local_folder <- function(..., frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  files <- list(...)
  for (name in names(files)) writeLines(files[[name]], file.path(folder, name), useBytes = TRUE)
  folder
}

# Each edge as "from to layer time weight".
edge_text <- function(x, ...) {
  do.call(paste, as.data.frame(as_multiplex(x, ...)))
}

# The network of one event at each time.
network_at <- function(time, ...) {
  as_multiplex(data.frame(from = "a", to = "b", time = time), ...)
}

random_events <- function(count, nodes, layers, times) {
  draw <- function(size) sample.int(size, count, replace = TRUE)
  data.frame(
    from = draw(nodes), to = draw(nodes), layer = letters[draw(layers)], time = draw(times),
    weight = sample(c(-1, 0, 0.1, 1, 1 / 3), count, replace = TRUE)
  )
}

small_network <- function(...) {
  as_multiplex(data.frame(
    from = c("a", "a", "b", "c", "d"), to = c("b", "b", "c", "c", "a"),
    layer = c("x", "y", "y", "z", "x"), weight = c(1, 2, 3, 0.5, -9),
    time = c("2022-12", "2022-12", "2023-01", "2023-02", "2023-04")
  ), by = "month", ...)
}

packers <- list(gz = gzfile, bz2 = bzfile, xz = xzfile, zip = NULL)

# As local_text(), in an archive of one of the `packers`' kinds, or else plain.
local_packed <- function(lines, kind, frame = parent.frame()) {
  plain <- local_text(lines, frame = frame)
  path <- withr::local_tempfile(fileext = paste0(".", kind), .local_envir = frame)
  if (kind == "zip") {
    zip::zipr(path, plain)
  } else {
    connection <- (packers[[kind]] %||% file)(path, "wb")
    writeBin(readBin(plain, "raw", file.size(plain)), connection)
    close(connection)
  }
  path
}
