# One library call for each format. `options` are the arguments of read_events().

read_file <- function(file, options) {
  extension <- tolower(tools::file_ext(sub("(?i)[.](gz|bz2|xz|zip)$", "", file, perl = TRUE)))
  if (extension %in% names(other_readers)) {
    abort(
      quoted(file), " is ", other_readers[[extension]][1], ". Read it with ",
      other_readers[[extension]][2], "(), and give the result to as_multiplex()."
    )
  }
  switch(extension,
    xlsx = ,
    xlsm = ,
    xls = {
      rlang::check_installed("readxl", "to read Excel files.")
      naming_file(file, read_sheet(file, options))
    },
    parquet = {
      rlang::check_installed("nanoparquet", "to read Parquet files.")
      naming_file(file, as.data.frame(read_as("Parquet", nanoparquet::read_parquet(file))))
    },
    rds = with_text_file(file, "UTF-8", read_saved_table),
    mpx = with_text_file(file, options$encoding, read_mpx),
    with_text_file(file, options$encoding, function(path) {
      is_matrix <- any(has_bytes("^%%MatrixMarket", read_lines(path, 1)))
      if (is_matrix) read_matrix_market(path) else read_text_table(path, options, file)
    })
  )
}

other_readers <- list(
  dta = c("a Stata file", "haven::read_dta"), sav = c("an SPSS file", "haven::read_sav"),
  sas7bdat = c("a SAS file", "haven::read_sas"),
  feather = c("an Arrow file", "arrow::read_feather"),
  rda = c("an R workspace", "load"), rdata = c("an R workspace", "load"),
  ods = c("an OpenDocument spreadsheet", "readODS::read_ods"),
  json = c("a JSON file", "jsonlite::fromJSON"), gml = c("a GML file", "igraph::read_graph"),
  graphml = c("a GraphML file", "igraph::read_graph")
)

read_as <- function(format, reading) {
  tryCatch(reading, error = function(fault) {
    abort("It is damaged, or is not in ", format, " format: ", conditionMessage(fault))
  })
}

read_saved_table <- function(path) {
  x <- read_as("RDS", readRDS(path))
  if (!is.data.frame(x)) {
    abort(
      "This RDS file holds an object of class ", quoted(class(x)[1]), ", and no table. ",
      "Read it with readRDS(), and give the result to as_multiplex()."
    )
  }
  as.data.frame(x)
}

# A sheet has the titles, empty rows and mixed columns of a text file, so it is read as one.
read_sheet <- function(file, options) {
  sheets <- read_as("Excel", readxl::excel_sheets(file))
  if (length(sheets) > 1) {
    inform("Read the first sheet of ", quoted(file), ", and not ", quoted(sheets[-1]), ".")
  }
  folder <- withr::local_tempdir()
  # A workbook is a zip archive, whose CRCs readxl does not check.
  if (readxl::excel_format(file) == "xlsx") {
    read_as("Excel", zip::unzip(file, junkpaths = TRUE, exdir = folder))
  }
  cells <- read_as("Excel", readxl::read_excel(
    file,
    range = readxl::cell_rows(c(1, NA)), col_names = FALSE, col_types = "list",
    .name_repair = "minimal", progress = FALSE
  ))
  if (length(cells) == 0) abort("It is empty.")
  path <- tempfile(tmpdir = folder)
  data.table::fwrite(lapply(cells, cell_text), path, col.names = FALSE)
  options[c("sep", "quote")] <- c(",", "\"")
  read_text_table(path, options, file)
}

# Each cell of a sheet has a type of its own.
cell_text <- function(cells) {
  types <- vapply(cells, function(cell) class(cell)[1], "")
  text <- character(length(cells))
  for (type in unique(types)) {
    values <- unlist(cells[types == type])
    if (type == "POSIXct") {
      values <- format(.POSIXct(values, "UTC"), if (any(values %% 86400 != 0)) "%F %T" else "%F")
    }
    text[types == type] <- as_label(values)
  }
  text
}

read_matrix_market <- function(path) {
  input <- withr::local_connection(file(path, "r"))
  cells <- Matrix::readMM(input)
  if (!all(is_blank(readLines(input, warn = FALSE)))) abort("It has more entries than it declares.")
  check_size(max(dim(cells)), "node")
  side <- function(at, size) structure(at + 1L, levels = default_labels(size), class = "factor")
  events <- list2DF(list(from = side(cells@i, nrow(cells)), to = side(cells@j, ncol(cells))))
  if (methods::.hasSlot(cells, "x")) events$weight <- as.double(cells@x)
  structure(events, network_traits = list(
    directed = !methods::is(cells, "symmetricMatrix"), bipartite = nrow(cells) != ncol(cells)
  ))
}
