saved_table <- data.frame(
  from = c("007", "7"), to = c("NA", "1,10"), time = as.Date(c("2023-01-15", "2023-02-03")),
  weight = c(1.25, 1250)
)

test_that("Matrix Market files keep their size and symmetry", {
  read <- function(kind, ...) {
    banner <- paste("%%MatrixMarket matrix coordinate", kind)
    as_multiplex(read_events(local_text(banner, "% made up", ..., ext = ".mtx")))
  }
  net <- expect_silent(read("real general", "4 4 3", "1 2 1", "2 3 2", "3 4 3"))
  expect_identical(edge_text(net), c("1 2 1 1 1", "2 3 1 1 2", "3 4 1 1 3"))
  net <- read("pattern symmetric", "5 5 2", "2 1", "3 3")
  expect_output(print(net), "undirected network: 5 nodes, 1 layer, 1 time, 2 edges")
  expect_true(read("integer general", "2 3 1", "1 3 4")$bipartite)
  expect_refusal(read("real general", "4 4 3", "1 2 1"), "Cannot read")
  expect_refusal(read("real general", "4 4 1", "1 2 1", "2 3 1"), "more entries")
})

test_that("RDS files are read, and other formats are named", {
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(saved_table, path)
  expect_identical(read_events(path), saved_table)
  cut <- readBin(path, "raw", file.size(path) - 6)
  writeBin(cut, path)
  expect_refusal(read_events(path), "damaged")
  saveRDS(diag(2), path)
  expect_refusal(read_events(path), "RDS file .*readRDS")
  expect_refusal(read_events(local_text("from,to", ext = ".rds")), "RDS format")
  expect_refusal(read_events(local_text("", ext = ".dta")), "Stata .*read_dta")
})

test_that("factors of several files keep their labels", {
  paths <- file.path(withr::local_tempdir(), c("a.rds", "b.rds"))
  for (at in 1:2) saveRDS(data.frame(from = factor(letters[at]), to = at / 2), paths[at])
  expect_identical(read_events(paths), data.frame(from = c("a", "b"), to = c(0.5, 1)))
})

test_that("Parquet files are read", {
  skip_if_not_installed("nanoparquet")
  path <- withr::local_tempfile(fileext = ".parquet")
  nanoparquet::write_parquet(saved_table, path)
  expect_equal(read_events(path), saved_table)
  expect_refusal(read_events(local_text("from,to", ext = ".parquet")), "Parquet format")
})

test_that("Excel sheets are read with their titles and dates", {
  skip_if_not_installed("readxl")
  text <- function(value) sprintf("<c t='inlineStr'><is><t>%s</t></is></c>", value)
  number <- function(value, style = 0) sprintf("<c s='%d'><v>%s</v></c>", style, value)
  rows <- c(
    text("Trade"), paste(text(names(saved_table)), collapse = ""),
    paste0(text("007"), text("NA"), number(44941, style = 1), number(1.25)),
    paste0(number(7), text("1,10"), number(44960, style = 1), number(1250))
  )
  link <- "<Relationship Id='%1$s' Type='/%1$s' Target='%2$s'/>"
  links <- function(...) c("<Relationships>", sprintf(link, ...), "</Relationships>")
  parts <- list(
    "_rels/.rels" = links("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels" = links(c("worksheet", "styles"), c("sheet.xml", "styles.xml")),
    "xl/workbook.xml" = "<workbook><sheets><sheet name='a' id='worksheet'/></sheets></workbook>",
    "xl/styles.xml" = "<styleSheet><cellXfs><xf/><xf numFmtId='14'/></cellXfs></styleSheet>",
    "xl/sheet.xml" = c(
      "<worksheet><sheetData>", paste0("<row>", rows, "</row>"), "</sheetData></worksheet>"
    )
  )
  withr::local_dir(withr::local_tempdir())
  for (name in names(parts)) {
    dir.create(dirname(name), recursive = TRUE, showWarnings = FALSE)
    writeLines(parts[[name]], name)
  }
  zip::zip("a.xlsx", names(parts))
  expect_message(events <- read_events("a.xlsx"), "title")
  expect_identical(events, saved_table)
  expect_refusal(read_events(local_text("from,to", ext = ".xlsx")), "Excel format")
})

mpx_events <- function(...) read_events(local_text(..., ext = ".mpx"))

test_that("multinet files are read", {
  net <- as_multiplex(mpx_events(
    "#TYPE multiplex", "#LAYERS", "work,UNDIRECTED", "likes,DIRECTED", "#ACTOR ATTRIBUTES",
    "age,NUMERIC", "#EDGE ATTRIBUTES", "likes,weight,NUMERIC", "#ACTORS", "a,30", "z,41",
    "-- a comment", "#EDGES", "a,b,work", "b,a,work", "b,a,likes,2"
  ))
  expect_identical(edge_text(net), c("a b work 1 1", "b a work 1 1", "b a likes 1 2"))
  expect_identical(net$senders, c("a", "b", "z"))
  expect_identical(net$node_data$age, c(30, 41))
  expect_refusal(mpx_events("#TYPE", "multilayer", "#EDGES", "a,x,b,x", "a,x,b,y"), "Line 5 joins")
  expect_refusal(mpx_events("a,b,x", "a,b"), "Line 2 lacks")
  expect_identical(nrow(mpx_events("#EDGES", "#a,b,x", "b,c,x")), 2L)
})

test_that("a layer's flags come in any order", {
  for (layer in c("L1,L1,DIRECTED", "L1,L1,LOOPS,DIRECTED", "L1,L1,directed,NO LOOPS")) {
    events <- mpx_events("#TYPE multilayer", "#LAYERS", layer, "#EDGES", "a,L1,b,L1", "b,L1,a,L1")
    expect_identical(edge_text(events), c("a b L1 1 1", "b a L1 1 1"))
  }
  between <- mpx_events("#TYPE multilayer", "#LAYERS", "x,y,DIRECTED", "#EDGES", "a,x,b,x")
  expect_false(as_multiplex(between)$directed)
})

test_that("a layer's own attributes come first, and a repeated edge keeps its last values", {
  events <- mpx_events(
    "#LAYERS", "x,DIRECTED", "#EDGE ATTRIBUTES", "cost,NUMERIC", "x,weight,NUMERIC", "#EDGES",
    "a,b,x,1,2", "a,b,x,3,4"
  )
  expect_identical(c(events$weight, events$cost), c(3, 4))
  events <- mpx_events("#EDGE ATTRIBUTES", "weight,NUMERIC", "#EDGES", "a,b,x,1", "b,a,x,5")
  expect_identical(edge_text(events), "a b x 1 5")
})

test_that("the AUCS network has its published size", {
  net <- as_multiplex(read_events(real_data("formats", "aucs.mpx")))
  expect_output(print(net), "undirected network: 61 nodes, 5 layers, 1 time, 620 edges")
  expect_null(net$edges$weight)
  expect_true(anyNA(net$node_data$group))
})
