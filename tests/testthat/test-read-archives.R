test_that("an archive that is cut or corrupted gives an error or the same table", {
  withr::local_seed(1)
  lines <- c("from,to", paste0(sample(5000), ",", sample(5000)))
  for (kind in names(packers)) {
    path <- local_packed(lines, kind)
    table <- read_events(path)
    expect_identical(paste0(table$from, ",", table$to), lines[-1])
    bytes <- readBin(path, "raw", file.size(path))
    size <- length(bytes)
    for (kept in c(8, sample(size - 1, 15), size - 1:9)) {
      writeBin(bytes[seq_len(kept)], path)
      expect_refusal(read_events(path), "damaged")
    }
    for (at in c(1:12, sample(size, 25), size - 0:9)) {
      writeBin(replace(bytes, at, xor(bytes[at], as.raw(2^sample(0:7, 1)))), path)
      outcome <- tryCatch(read_events(path), duase_error = conditionMessage)
      expect_true(identical(outcome, table) || grepl("damaged", outcome[1]), info = paste(kind, at))
    }
  }
})

test_that("archives that were joined end to end are read whole", {
  for (kind in c("gz", "bz2", "xz")) {
    path <- local_packed(c("from,to", "a,b"), kind)
    file.append(path, local_packed("c,d", kind))
    expect_identical(read_events(path)$from, c("a", "c"))
  }
})

test_that("a zip archive is read if it holds one table", {
  withr::local_dir(local_folder(a.csv = c("from,to", "x,007"), b.csv = "from,to", .hidden = "z"))
  suppressWarnings(zip::zip("one.zip", c("a.csv", ".hidden")))
  zip::zip("two.zip", c("a.csv", "b.csv"))
  expect_identical(read_events("one.zip"), data.frame(from = "x", to = "007"))
  expect_refusal(read_events("two.zip"), "holds 2 files")
  expect_refusal(read_events(local_text("from,to", ext = ".zip")), "damaged")
})
