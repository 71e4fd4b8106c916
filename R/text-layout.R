# Where the table in a text file starts. fread() can guess that too, but it skips lines that do not
# fit without saying so, and here no row may go missing.

sample_lines <- 200

# A layout holds `sep`, `quote`, the `width` of most rows, the `top` rows of the file, and the
# number of those to `skip`. Unless the user gave the quote, it is `guessed` and may be revised, and
# a field that is wholly in quotes is unwrapped in any case (`unwraps`).
find_layout <- function(path, sep = NULL, quote = NULL, skip = 0, width = NULL) {
  lines <- read_lines(path, skip + sample_lines)
  lines[seq_along(lines) <= skip] <- ""
  if (all(is_blank(lines))) abort("It is empty.")
  filled <- lines[!is_blank(lines)]
  body <- filled[!has_bytes("^([#%]|sep=.$)", filled)]
  if (length(body) == 0) body <- filled
  layout <- list(sep = sep %||% choose_separator(body, width))
  layout[c("guessed", "unwraps")] <- is.null(quote)
  layout$quote <- quote %||% choose_quote(lines, layout$sep)
  layout$width <- usual_width(count_fields(join_lines(body, layout), layout))
  if (layout$width < 2) abort("It has no columns between commas, semicolons, tabs or spaces.")

  layout$top <- join_lines(lines, layout)
  counts <- count_fields(layout$top, layout)
  # A label may start with # too.
  is_row <- counts %in% layout$width & !has_bytes("^([#%]+(\\s|$)|sep=.$)", layout$top)
  is_comment <- has_bytes("^([#%]|sep=.$)", layout$top) & !is_row
  layout$skip <- sum(cumsum(!is_comment & !counts %in% 0) == 0)
  layout
}

# Adds the `cells` of the first `count` rows.
with_top_cells <- function(layout, count = length(layout$top)) {
  rows <- utils::head(layout$top, count)
  headings <- replace_bytes("^[#%] *(?=[A-Za-z])", "", rows)
  layout$cells <- split_lines(replace(headings, is.na(count_fields(rows, layout)), ""), layout)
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

# The separator that splits most lines into the same number of fields. One that gives the
# expected `width`, or a header that names the sender and receiver, counts double.
choose_separator <- function(lines, width) {
  separators <- c("\t", ";", ",", "|", " ")
  occurs <- vapply(separators, function(sep) {
    any(grepl(sep, lines, fixed = TRUE, useBytes = TRUE))
  }, NA)
  if (sum(occurs) == 1) {
    return(separators[occurs])
  }
  counts <- rep(list(1L), length(separators))
  counts[occurs] <- lapply(separators[occurs], function(sep) {
    layout <- list(sep = sep, quote = choose_quote(lines, sep))
    count_fields(join_lines(lines, layout), layout)
  })
  usual <- vapply(counts, usual_width, 1)
  agreement <- mapply(function(own, usual) mean(own %in% usual) * (usual > 1), counts, usual)
  # Labels, titles and padding have spaces too, so these must fit every line or do much better.
  is_plain <- has_bytes("^[^;,|]* [^;,|]*$", lines[1]) && !any(has_bytes("[;,|] ", lines))
  first <- replace_bytes("\"", "", lines[1])
  cells <- strsplit(rep(first, 5), separators, fixed = TRUE, useBytes = TRUE)
  headed <- vapply(cells, names_both_ends, NA) & lengths(cells) == usual
  if (!is_plain || (agreement[5] < 1 && !headed[5])) agreement[5] <- agreement[5] / 3
  separators[which.max(agreement * ifelse(usual %in% width | headed, 2, 1))]
}

# Tab-separated files seldom quote, and then a field may well start with a quotation mark. So
# quotes count there only if they are closed, and leave fewer lines too short or too long.
choose_quote <- function(lines, sep) {
  misfits <- function(quote) {
    layout <- list(sep = sep, quote = quote)
    rows <- join_lines(lines, layout)
    counts <- count_fields(rows, layout)
    width <- usual_width(counts)
    sum(counts > 0 & (counts < width | count_fields(trim_row(rows, layout), layout) > width))
  }
  quotes <- sep != "\t" || (any(has_bytes("\"", lines)) && isTRUE(misfits("\"") < misfits("")))
  if (quotes) "\"" else ""
}

# Adds the header's `names`, and skips it. It is the first row that fills most columns, unless one
# that names the sender and receiver comes before any full row, or has no number and comes right
# after the first. What is above it is a title.
take_header <- function(layout) {
  cells <- layout$cells
  filled <- rowSums(cells != "") * (seq_len(nrow(cells)) > layout$skip)
  full <- filled >= layout$width & c(filled[-1] > 0, TRUE)
  numbered <- rowSums(array(has_bytes("^[-+]?[0-9][-+0-9.,/: TZe]*$", cells), dim(cells))) > 0
  reach <- seq_len(min(which(full) + !c(numbered[-1], TRUE)[full], nrow(cells)))
  # A remark may have the words "from" and "to" in it.
  fits <- layout$sep != " " | rowSums(cells != "") <= layout$width
  named <- Position(function(row) fits[row] && names_both_ends(cells[row, ]), reach)
  header <- c(stats::na.omit(named), which(filled > layout$width / 2), which.max(filled))[1]
  title <- which(filled > 0 & seq_along(filled) < header)
  layout$title <- line_numbers(layout$top)[title[!has_bytes("^[#%]", layout$top[title])]]
  names <- cells[header, ]
  if (!all(validUTF8(names))) refuse_encoding(paste("Line", line_numbers(layout$top)[header]))
  if (numbered[header] && !names_both_ends(names)) {
    abort("Its first row holds numbers, not names. Name the columns with `columns = `.")
  }
  layout$names <- as_utf8(names[seq_len(max(which(names != ""), 1))])
  layout$skip <- header
  layout
}

# Adds the user's `names`, and skips a header that only repeats them.
take_columns <- function(layout, names) {
  first <- c(utils::head(top_cells(layout), 1))
  repeats <- identical(fold_name(first[first != ""]), fold_name(names))
  utils::modifyList(layout, list(names = names, skip = layout$skip + repeats))
}

# The cells of the rows at the top that are neither skipped nor blank.
top_cells <- function(layout) {
  cells <- layout$cells
  cells[rowSums(cells != "") > 0 & seq_len(nrow(cells)) > layout$skip, , drop = FALSE]
}
