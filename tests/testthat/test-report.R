office <- function(...) {
  events <- read_events(system.file("extdata", "events.csv", package = "duase"))
  as_multiplex(events, by = "month", ...)
}

# The page as a parser sees it. tools/check-report.R opens one in a browser.
read_report <- function(fit, ..., stability = FALSE) {
  skip_if_not_installed("xml2")
  file <- withr::local_tempfile(fileext = ".html")
  expect_silent(path <- report(fit, file, ..., stability = stability))
  expect_identical(path, normalizePath(file))
  page <- xml2::read_html(file, encoding = "UTF-8")
  expect_identical(
    texts_at(page, "//section/@id"),
    c("data", "mirror", "changes", "groups", "stability", "methods")
  )
  page
}

texts_at <- function(page, path) {
  trimws(xml2::xml_text(xml2::xml_find_all(page, path)))
}

section_text <- function(page, id) {
  texts_at(page, sprintf("//section[@id='%s']", id))
}

test_that("a report names the planted change and its movers, and labels stay text", {
  labels <- c(Cedar = "<script>alert(1)</script>", Ash = "*a* &amp; {b} \u00e9")
  network <- merge_layers(merge_nodes(office(), labels), c(call = "<i>call</i>"))
  page <- withr::with_locale(
    c(LC_CTYPE = "C"), read_report(duase(network), title = "</title><b>", stability = TRUE)
  )
  expect_identical(texts_at(page, "//title | //h1"), rep("</title><b>", 2))
  expect_identical(texts_at(page, "//article/h3"), "2023-03: shift in pattern")
  expect_identical(texts_at(page, "//article/p"), "2023-03 to 2023-12 against 2022-01 to 2023-02.")
  expect_setequal(texts_at(page, "(//article//table)[1]//td[1]"), c(labels, "Hazel", "Rowan"))
  expect_setequal(
    texts_at(page, "(//article//table)[3]//td[1]"), c("<i>call</i>", "meeting", "message")
  )
  expect_identical(texts_at(page, "//section[@id='stability']//td[1]"), "2023-03")
  expect_identical(sum(as.integer(texts_at(page, "//section[@id='groups']//td[2]"))), 30L)
  expect_length(texts_at(page, "//script | //i | //b | //link"), 0)
  expect_length(texts_at(page, "//img"), 4)
  expect_match(texts_at(page, "//@src | //@srcset | //@href"), "^(data:image/png;base64,iVBOR|#)")
})

test_that("a report says when there is no change, or too few times to find one", {
  withr::local_seed(1)
  quiet <- read_report(duase(sample_dmpsbm(30, array(0.3, c(1, 1, 1, 12)))))
  expect_match(section_text(quiet, "data"), "1 layer.*No change was found")
  expect_match(section_text(quiet, "groups"), "do not fall into groups")
  expect_length(texts_at(quiet, "//article"), 0)

  short <- read_report(duase(subset(office(), times = c("2022-01", "2022-02"))), stability = TRUE)
  expect_match(section_text(short, "changes"), "2 full periods, too few")
  expect_no_match(section_text(short, "data"), "No change")

  single <- read_report(duase(matrix(stats::rbinom(400, 1, 0.3), 20)))
  expect_length(texts_at(single, "//img"), 0)
})

test_that("a report follows the kind of network, and says what a fit cannot give", {
  captions <- function(page) paste(texts_at(page, "//caption"), collapse = " ")
  undirected <- read_report(duase(merge_layers(office(directed = FALSE), "all")))
  expect_match(captions(undirected), "4 nodes moved")
  expect_no_match(captions(undirected), "sender|layers")

  bipartite <- read_report(duase(office(bipartite = TRUE), d = 3, laplacian = TRUE))
  expect_match(captions(bipartite), "receivers moved.*senders moved")
  expect_match(section_text(bipartite, "groups"), "senders fall into")
  expect_match(section_text(bipartite, "changes"), "Left out.*laplacian")
})

test_that("a report that fails leaves the earlier file, and nothing else", {
  folder <- withr::local_tempdir()
  file <- file.path(folder, "report.html")
  writeLines("earlier", file)
  fit <- duase(diag(3), d = 1)
  expect_refusal(report(fit), "`file`")
  expect_refusal(report(fit, file.path(folder, "events.csv")), "ends in .html")
  expect_refusal(report(fit, file.path(folder, "none", "a.html")), "does not exist")
  expect_refusal(report(fit, file, title = NA), "`title`")
  expect_refusal(report(fit, file, level = 2), "`level`")
  expect_refusal(report(fit, file, season = 7), "`season`")

  # As on a full disk, only the start arrives.
  cut_short <- write_whole
  environment(cut_short) <- rlang::env(
    environment(write_whole),
    writeBin = function(bytes, path) writeBin(bytes[1:2], path)
  )
  expect_refusal(cut_short("later", file), "Cannot write")
  expect_identical(readLines(file), "earlier")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "report.html")
})

test_that("a report replaces the file that a link points to, and keeps it private", {
  skip_on_os("windows")
  files <- file.path(withr::local_tempdir(), c("page.html", "link.html"))
  writeLines("earlier", files[1])
  Sys.chmod(files[1], "600")
  file.symlink(files[1], files[2])
  report(duase(diag(3), d = 1), files[2])
  expect_identical(readLines(files[1], 1), "<!DOCTYPE html>")
  expect_identical(Sys.readlink(files[2]), files[1])
  expect_identical(format(file.mode(files[1])), "600")
})
