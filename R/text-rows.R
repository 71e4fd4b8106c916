# Which lines are rows, and how many fields each has, so that one that does not fit can be named.

# The rows among these lines, without comments and empty rows. A line that does not fit is named.
table_rows <- function(lines, layout, width, needed) {
  rows <- join_lines(lines, layout)
  counts <- count_fields(rows, layout)
  remark <- has_bytes("^[#%]+( |$)", rows) & (layout$sep == " " | !counts %in% width)
  skipped <- counts %in% 0 | remark | (counts %in% 1 & has_bytes("^[#%]", rows))
  long <- which(counts > width)
  surplus <- trim_row(rows[long], layout)
  counts[long] <- ifelse(count_fields(surplus, layout) > width, counts[long], width)
  faulty <- which(!skipped & !counts %in% needed:width)[1]
  if (!is.na(faulty)) refuse_line(line_numbers(rows)[faulty], rows[faulty], counts[faulty], width)
  replace(rows, long, surplus)[!skipped]
}

# Without the empty fields at their ends.
trim_row <- function(rows, layout) {
  replace_bytes(sprintf("(?:[%s] *+(?:\"\")?)++(*SKIP)$", layout$sep), "", rows)
}

refuse_line <- function(line, text, count, width) {
  if (is.na(count)) {
    abort(
      "Line ", line, " has a field that starts with a quotation mark and does not end with one. ",
      "Correct it, or say quote = \"\" if the file does not quote its fields."
    )
  }
  abort(
    "Line ", line, " has ", counted(count, "field"), ", where ", width, " are expected: ",
    quoted(strtrim(iconv(text, "UTF-8", "UTF-8", "?"), 60)), ". ",
    if (count > width) "Quote any field that holds the separator" else "Complete it",
    ", or remove the line."
  )
}

# Replaces `pattern` outside quoted fields.
replace_unquoted <- function(pattern, replacement, text, layout) {
  if (layout$quote != "") pattern <- paste0(quoted_field(layout), "(*SKIP)(*FAIL)|", pattern)
  replace_bytes(pattern, replacement, text)
}

quoted_field <- function(layout, rest = "(?:[^\"]++|\"\")*+\" *(?![^%1$s\n])") {
  sprintf(paste0("(?<![^%1$s\n]) *\"", rest), sub(" ", " \t", layout$sep))
}

# Rows are lines, unless a quoted field runs over several.
join_lines <- function(lines, layout) {
  if (layout$quote == "" || !anyNA(count_fields(lines[has_bytes("\"", lines)], layout))) {
    return(lines)
  }
  text <- replace_unquoted("\n", "\r", paste0(lines, "\n", collapse = ""), layout)
  strsplit(text, "\r", fixed = TRUE, useBytes = TRUE)[[1]]
}

# The line on which each row starts, and the line after the last.
line_numbers <- function(rows) {
  cumsum(c(1, 1 + nchar(replace_bytes("[^\n]+", "", rows), "bytes")))
}

# The fields in each row: 0 if it is blank, NA if it leaves a quote open.
count_fields <- function(rows, layout) {
  if (layout$quote != "") {
    # An empty field in quotes becomes white space, and any other the letter q.
    rows <- replace_bytes(quoted_field(layout, "\"(?![^%1$s])"), "\f", rows)
    rows <- replace_bytes(quoted_field(layout), "q", rows)
    rows[has_bytes(quoted_field(layout, ""), rows)] <- NA
  }
  if (layout$sep == " ") rows <- replace_bytes("[ \t]+", " ", trim_text(rows))
  counts <- nchar(replace_bytes(sprintf("[^%s]+", layout$sep), "", rows), "bytes") + 1L
  replace(replace(counts, is_blank(rows, layout$sep), 0L), is.na(rows), NA)
}
