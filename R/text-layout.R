# Where the table in a text file starts. fread() can guess that too, but it skips lines that do not
# fit without saying so, and here no row may go missing.

sample_lines <- 200

# A layout holds `sep`, `quote`, whether the quote was `guessed`, the `width` of most rows, the
# `top` rows of the file with their `cells`, and the number of those to `skip` as comments.
find_layout <- function(path, sep = NULL, quote = NULL, skip = 0, width = NULL) {
  lines <- read_lines(path, skip + sample_lines)
  lines[seq_along(lines) <= skip] <- ""
  if (all(is_blank(lines))) abort("It is empty.")
  filled <- lines[!is_blank(lines)]
  body <- filled[!has_bytes("^([#%]|sep=.$)", filled)]
  if (length(body) == 0) body <- filled
  layout <- list(sep = sep %||% choose_separator(body, width), guessed = is.null(quote))
  layout$quote <- quote %||% choose_quote(lines, layout$sep)
  layout$width <- usual_width(count_fields(join_lines(body, layout), layout))
  if (layout$width < 2) abort("It has no columns between commas, semicolons, tabs or spaces.")

  layout$top <- join_lines(lines, layout)
  counts <- count_fields(layout$top, layout)
  # A label may start with # too.
  is_row <- counts %in% layout$width & !has_bytes("^[#%]+(\\s|$)", layout$top)
  is_comment <- has_bytes("^([#%]|sep=.$)", layout$top) & !is_row
  layout$skip <- sum(cumsum(!is_comment & !counts %in% 0) == 0)
  headings <- replace_bytes("^[#%] *(?=[A-Za-z])", "", layout$top)
  layout$cells <- split_lines(replace(headings, is.na(counts), ""), layout)
  layout
}

is_blank <- function(lines, sep = ",;|") {
  !has_bytes(paste0("[^\\s\"", sep, "]"), lines)
}

# The most common number of fields above 1; the first, on a tie.
usual_width <- function(counts) {
  counts <- counts[which(counts > 1)]
  if (length(counts) == 0) 1 else counts[which.max(tabulate(match(counts, counts)))]
}

# The separator that splits most lines into the same number of fields: the `width`, if one does.
choose_separator <- function(lines, width) {
  separators <- c("\t", ";", ",", "|", " ")
  counts <- lapply(separators, function(sep) {
    layout <- list(sep = sep, quote = choose_quote(lines, sep))
    count_fields(join_lines(lines, layout), layout)
  })
  usual <- vapply(counts, usual_width, 1)
  agreement <- mapply(function(own, usual) mean(own %in% usual) * (usual > 1), counts, usual)
  # Labels, titles and padding have spaces too, so these must fit every line or do much better.
  is_plain <- !has_bytes("[\t;,|]", lines[1]) && !any(has_bytes("[;,|] ", lines))
  if (agreement[5] < 1 || !is_plain) agreement[5] <- agreement[5] / 3
  separators[which.max(agreement * ifelse(usual %in% width, 4, 1))]
}

# Tab-separated files seldom quote, and then a field may well start with a quotation mark. So
# quotes count there only if they are closed, and make the lines more even.
choose_quote <- function(lines, sep) {
  widths <- function(quote) {
    layout <- list(sep = sep, quote = quote)
    setdiff(count_fields(join_lines(lines, layout), layout), 0)
  }
  if (sep != "\t") {
    return("\"")
  }
  quoted <- if (any(has_bytes("\"", lines))) widths("\"") else NA
  if (!anyNA(quoted) && length(quoted) < length(widths(""))) "\"" else ""
}

# Adds the header's `names`, and skips it. It is the first row that fills most columns, unless one
# that names the sender and receiver comes before any full row. What is above is a title.
take_header <- function(layout) {
  cells <- layout$cells
  filled <- rowSums(cells != "") * (seq_len(nrow(cells)) > layout$skip)
  full <- filled >= layout$width & c(filled[-1] > 0, TRUE)
  reach <- seq_len(min(which(full), nrow(cells)))
  fits <- rowSums(cells != "") <= layout$width
  named <- Position(function(row) fits[row] && names_both_ends(cells[row, ]), reach)
  header <- c(stats::na.omit(named), which(filled > layout$width / 2), which.max(filled))[1]
  title <- which(filled > 0 & seq_along(filled) < header)
  layout$title <- line_numbers(layout$top)[title[!has_bytes("^[#%]", layout$top[title])]]
  names <- cells[header, ]
  if (!all(validUTF8(names))) refuse_encoding(paste("Line", line_numbers(layout$top)[header]))
  if (any(has_bytes("^[-+]?[0-9][-+0-9.,/: TZe]*$", names)) && !names_both_ends(names)) {
    abort("Its first row holds numbers, not names. Name the columns with `columns = `.")
  }
  layout$names <- as_utf8(names[seq_len(max(which(names != ""), 1))])
  layout$skip <- header
  layout
}

# Adds the user's `names`, and skips a header that only repeats them.
take_columns <- function(layout, names) {
  first <- first_cells(layout)
  repeats <- identical(fold_name(first[first != ""]), fold_name(names))
  utils::modifyList(layout, list(names = names, skip = layout$skip + repeats))
}

# The cells of the first row that is not skipped.
first_cells <- function(layout) {
  rows <- which(rowSums(layout$cells != "") > 0)
  c(layout$cells[utils::head(rows[rows > layout$skip], 1), ])
}
