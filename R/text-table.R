# From lines to cells. fread() does all the splitting; we only see that each line fits the table.

# The columns at the positions `select`, as text or as whatever type `keeps(column, position)`
# accepts. A row must hold `needed` fields, and any beyond `width` must be empty.
read_rows <- function(path, layout, width, select = seq_len(width), needed = width,
                      keeps = function(column, at) FALSE) {
  skip <- line_numbers(layout$top)[layout$skip + 1] - 1
  # An open quote swallows the rest of the file, and must not do so in a column that is not read.
  unread <- if (layout$quote == "") setdiff(seq_len(min(width, layout$width)), select)
  columns <- split_file(path, layout, skip, drop = unread)
  fits <- fits_table(columns, layout$sep, width, needed) && !has_lone_returns(path)
  if (fits) columns <- keep_types(columns, select, keeps, path, layout, skip)
  if (!fits || !is.list(columns)) {
    lines <- replace(read_lines(path), seq_len(skip), "")
    if (layout$guessed) layout$quote <- choose_quote(lines, layout$sep)
    path <- write_rows(table_rows(lines, layout, width, needed), layout, width)
    on.exit(unlink(path))
    columns <- check_split(split_file(path, layout, NULL, drop = unread))
    columns <- check_split(keep_types(columns, select, keeps, path, layout, NULL))
  }
  unname(Map(clean_cells, columns, select, MoreArgs = list(layout = layout)))
}

# Reads again, as text, the columns that fread() may have altered.
keep_types <- function(columns, select, keeps, path, layout, skip) {
  columns <- columns[paste0("V", select)]
  kept <- unlist(Map(keeps, columns, select))
  whole <- kept & vapply(columns, is_whole, NA)
  if (any(whole) && has_padded_numbers(path, layout$sep)) kept[whole] <- FALSE
  again <- !kept & !vapply(columns, is.character, NA)
  text <- if (any(again)) split_file(path, layout, skip, select = list(character = select[again]))
  # A line of spaces is a row among text, and none among numbers.
  if (is.character(text) || any(lengths(text) != length(columns[[1]]))) {
    return("Check its blank lines and quotes.")
  }
  replace(columns, again, text)
}

# The columns V1, V2, ..., or fread()'s complaint. `skip` is NULL for a file of write_rows().
split_file <- function(path, layout, skip, ...) {
  complaint <- NULL
  complain <- function(condition) {
    complaint <<- conditionMessage(condition)
    # Leaving fread() at a warning would skip its clean-up.
    tryInvokeRestart("muffleWarning")
  }
  columns <- tryCatch(error = complain, withCallingHandlers(warning = complain, data.table::fread(
    file = path, sep = layout$sep, quote = layout$quote, dec = ".", skip = skip %||% 0,
    header = is.null(skip), fill = TRUE, blank.lines.skip = TRUE, na.strings = NULL, tz = "UTC",
    keepLeadingZeros = FALSE, logical01 = FALSE, integer64 = "character", encoding = "UTF-8",
    showProgress = FALSE, data.table = FALSE, ...
  )))
  complaint %||% as.list(columns)
}

check_split <- function(columns) {
  if (is.list(columns)) columns else abort("Its rows are malformed. ", columns)
}

# Whether the columns show no trace of a short or long line, a comment or an open quote.
fits_table <- function(columns, sep, width, needed) {
  if (!is.list(columns) || is.null(last <- columns[[paste0("V", needed)]])) {
    return(FALSE)
  }
  surplus <- columns[as.integer(substring(names(columns), 2)) > width]
  # Only among spaces can a comment pass for a row.
  first <- if (sep == " " && is.character(columns[[1]])) unique(columns[[1]])
  ends <- vapply(columns, function(column) as.character(column[length(column)])[1], "")
  !has_empty_cell(last) && all(is.na(unlist(surplus))) && !any(has_bytes("^\"", ends)) &&
    !any(has_bytes("^[#%]+$", first))
}

has_empty_cell <- function(column) {
  if (!is.character(column)) {
    return(anyNA(unclass(column)))
  }
  anyNA(column) || !all(nzchar(column))
}

# R and fread() count the lines of such a file differently.
has_lone_returns <- function(path) {
  length(grepRaw("\r[^\n]", readBin(path, "raw", 2^12))) > 0
}

has_padded_numbers <- function(path, sep) {
  run_core(cpp_has_padded_numbers, enc2native(path.expand(path)), sep, task = "Reading")
}

# A temporary file of these rows, under a header that tells fread() their greatest width.
write_rows <- function(rows, layout, width) {
  path <- tempfile()
  if (layout$sep == " ") rows <- replace_unquoted("\t", " ", rows, layout)
  header <- paste0("V", seq_len(max(width, 2)), collapse = layout$sep)
  writeLines(c(header, rows), path, useBytes = TRUE)
  path
}

# A matrix of the cells of a few rows, which may differ in length.
split_lines <- function(rows, layout) {
  counts <- count_fields(rows, layout)
  path <- write_rows(rows[counts > 0], layout, max(counts, 0))
  on.exit(unlink(path))
  columns <- check_split(split_file(path, layout, NULL, colClasses = "character"))
  cells <- matrix("", length(rows), length(columns))
  cells[counts > 0, ] <- clean_cells(unlist(columns, use.names = FALSE), NULL, layout)
  cells
}

# Text without padding or quoting. Other bytes than UTF-8 are refused if a `column` is given.
clean_cells <- function(cells, column, layout) {
  if (!is.character(cells) || length(unusual <- cpp_unusual_text(cells)) == 0) {
    return(cells)
  }
  faulty <- if (!is.null(column)) unusual[!validUTF8(cells[unusual])]
  if (length(faulty) > 0) refuse_encoding(paste("Row", faulty[1], "of column", column))
  replace(cells, unusual, map_distinct(cells[unusual], function(text) {
    text <- trim_text(replace_bytes("\r\n", "\n", replace(text, is.na(text), "")))
    # fread() leaves the quotes inside a field doubled, and those around it if it ignores quotes.
    wrapped <- layout$quote == "" & layout$guessed & has_bytes("^\"([^\"]|\"\")*+\"$", text)
    doubled <- wrapped | (layout$quote != "" & has_bytes("^([^\"]|\"\")*+$", text))
    text[wrapped] <- replace_bytes("^\"|\"$", "", text[wrapped])
    trim_text(replace(text, doubled, replace_bytes("\"\"", "\"", text[doubled])))
  }))
}
