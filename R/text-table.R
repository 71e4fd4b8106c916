# From lines to cells. fread() does all the splitting; we only see that each line fits the table.

# The columns at the positions `select`, as text or as whatever type `keeps(column, position)`
# accepts. A row must hold `needed` fields, and any beyond `width` must be empty.
read_rows <- function(path, layout, width, select = seq_len(width), needed = width,
                      keeps = function(column, at) FALSE) {
  skip <- line_numbers(layout$top)[layout$skip + 1] - 1
  # An open quote swallows the rest of the file, and must not do so in a column that is not read.
  unread <- if (layout$quote == "") setdiff(seq_len(min(width, layout$width)), select)
  columns <- if (starts_evenly(path, layout, needed)) split_file(path, layout, skip, drop = unread)
  fits <- is.list(columns) && fits_table(columns, layout$sep, width)
  if (fits) columns <- keep_types(columns, select, keeps, path, layout, skip)
  if (!fits || !is.list(columns)) {
    lines <- replace(read_lines(path), seq_len(skip), "")
    if (layout$guessed) layout$quote <- choose_quote(lines, layout$sep)
    path <- write_rows(table_rows(lines, layout, width, needed), layout, width)
    on.exit(unlink(path))
    columns <- check_split(split_file(path, layout, NULL, drop = unread))
    columns <- check_split(keep_types(columns, select, keeps, path, layout, NULL))
  }
  drop_empty_rows(unname(Map(clean_cells, columns, select, MoreArgs = list(layout = layout))))
}

# fread() chooses where to start, and how quotes work, from 100 lines. It complains of a line that
# does not fit only below them. It also counts lone carriage returns in its own way.
starts_evenly <- function(path, layout, needed) {
  rows <- layout$top[seq_along(layout$top) > layout$skip]
  counts <- unique(count_fields(rows[rows != ""], layout))
  length(rows) >= 100 && length(counts) == 1 && isTRUE(counts >= needed) &&
    !any(has_bytes(if (layout$sep == " ") "[\t\n]" else "\n", rows)) &&
    length(grepRaw("\r[^\n]", readBin(path, "raw", 2^12))) == 0
}

drop_empty_rows <- function(columns) {
  rows <- if (is.character(columns[[1]])) which(!nzchar(columns[[1]]))
  for (column in columns) rows <- rows[is.na(column[rows]) | as.character(column[rows]) == ""]
  if (length(rows) == 0) columns else lapply(columns, `[`, -rows)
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

# The columns V1, V2, ..., or fread()'s complaint. `skip` is NULL for a file of write_rows(). Only
# those are filled, for `fill` may crash R at a stray quotation mark.
split_file <- function(path, layout, skip, ...) {
  complaint <- NULL
  complain <- function(condition) {
    complaint <<- conditionMessage(condition)
    # Leaving fread() at a warning would skip its clean-up.
    tryInvokeRestart("muffleWarning")
  }
  columns <- tryCatch(error = complain, withCallingHandlers(warning = complain, data.table::fread(
    file = path, sep = layout$sep, quote = layout$quote, dec = ".", skip = skip %||% 0,
    header = is.null(skip), fill = is.null(skip), blank.lines.skip = TRUE, na.strings = NULL,
    keepLeadingZeros = FALSE, logical01 = FALSE, integer64 = "character", encoding = "UTF-8",
    tz = "UTC", showProgress = FALSE, data.table = FALSE, ...
  )))
  complaint %||% as.list(columns)
}

check_split <- function(columns) {
  if (is.list(columns)) columns else abort("Its rows are malformed. ", columns)
}

# Whether the columns show no trace of a long line, a comment or an open quote.
fits_table <- function(columns, sep, width) {
  surplus <- columns[as.integer(substring(names(columns), 2)) > width]
  # Only among spaces can a comment pass for a row.
  first <- if (sep == " " && is.character(columns[[1]])) unique(columns[[1]])
  ends <- vapply(columns, function(column) as.character(column[length(column)])[1], "")
  all(is.na(unlist(surplus))) && !any(has_bytes("^\"", ends), has_bytes("^[#%]+$", first))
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
    wrapped <- layout$quote == "" & layout$unwraps & has_bytes("^\"([^\"]|\"\")*+\"$", text)
    doubled <- wrapped | (layout$quote != "" & has_bytes("^([^\"]|\"\")*+$", text))
    text[wrapped] <- replace_bytes("^\"|\"$", "", text[wrapped])
    trim_text(replace(text, doubled, replace_bytes("\"\"", "\"", text[doubled])))
  }))
}
