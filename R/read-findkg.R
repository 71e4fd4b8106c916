#' Read FinDKG, or any temporal knowledge graph in its layout
#'
#' The folder holds the events in `train.txt`, `valid.txt` and `test.txt` (any of them, plain or
#' compressed), with no header and the columns subject, relation, object and time; further columns
#' are ignored. ICEWS14, ICEWS18 and other benchmarks have this layout too.
#'
#' Three optional tables give names to ids: `entity2id.txt` and `relation2id.txt` (name, then id)
#' and `time2id.txt` (id and date, in either order). An id that its table lacks is an error. Ids
#' that share a name are kept apart, as `name (id)`.
#'
#' @param path The folder, for instance from [download_findkg()].
#' @param ... Unused.
#' @inheritParams read_events
#' @inheritParams as_multiplex
#' @return A data frame with a row for each event: `from`, `to` and `layer` (names), `time` (a
#'   `Date`, or the step when there is no table of dates) and `step` (the time in the file).
#' @references Li, X. V. and Sanna Passino, F. (2024). FinDKG: Dynamic knowledge graphs with large
#'   language models for detecting global trends in financial markets. *Proceedings of the 5th ACM
#'   International Conference on AI in Finance*, 573-581. \doi{10.1145/3677052.3698603}
#' @examples
#' folder <- tempfile()
#' dir.create(folder)
#' writeLines(c("0\t0\t1\t0", "1\t0\t2\t1"), file.path(folder, "train.txt"))
#' writeLines(c("Ash\t0", "Elm\t1", "Oak\t2"), file.path(folder, "entity2id.txt"))
#' writeLines("Supplies\t0", file.path(folder, "relation2id.txt"))
#' read_findkg(folder)
#' @export
read_findkg <- function(path, ..., date_order = NULL, encoding = "UTF-8") {
  check_dots_empty(...)
  if (!rlang::is_string(path) || !dir.exists(path)) {
    abort("`path` must be the folder that holds train.txt, but ", quoted(path), " is no folder.")
  }
  read <- function(name, reader) {
    pattern <- paste0("^", name, "([.](txt|tsv|csv))?([.](gz|bz2|xz))?$")
    files <- list.files(path, pattern, full.names = TRUE, ignore.case = TRUE)
    if (length(files) > 0) with_text_file(files[which.min(nchar(files))], encoding, reader)
  }
  tables <- with_one_note(list(
    entity = read("entity2id", read_id_names), relation = read("relation2id", read_id_names),
    time = read("time2id", function(file) read_id_dates(file, date_order))
  ))
  files <- c(train.txt = "train", valid.txt = "valid", test.txt = "test")
  parts <- lapply(files, read, function(file) read_quadruples(file, tables))
  parts <- parts[lengths(parts) > 0]
  if (length(parts) == 0) {
    abort("The folder ", quoted(path), " has no events in train.txt, valid.txt or test.txt.")
  }
  column <- function(role) lapply(parts, `[[`, role)
  named <- Map(function(role, what) {
    look_up(column(role), tables[[what]], what)
  }, names(id_kinds), id_kinds)
  list2DF(c(named[c("from", "to", "layer", "time")], list(step = stack_column(column("time")))))
}

id_kinds <- c(from = "entity", layer = "relation", to = "entity", time = "time")

read_quadruples <- function(path, tables) {
  if (all(is_blank(read_lines(path, sample_lines)))) {
    return(NULL)
  }
  layout <- find_layout(path)
  if (layout$width < 4) abort("It needs four columns: subject, relation, object and time.")
  layout <- skip_headings(layout, 4)
  listed <- !vapply(tables[id_kinds], is.null, NA) | id_kinds == "time"
  columns <- read_rows(path, layout, layout$width, 1:4, needed = 4, keeps = function(column, at) {
    listed[at] && is_whole(column)
  })
  columns[[4]] <- convert_column(columns[[4]], "label")
  stats::setNames(columns, names(id_kinds))
}

# Skips a title and header: rows without a number, above a row with at least `ids` of them.
skip_headings <- function(layout, ids) {
  whole_field <- sprintf("^([^\"]*[%1$s])?[0-9]+([%1$s]|$)", layout$sep)
  if (has_bytes(whole_field, layout$top[layout$skip + 1])) {
    return(layout)
  }
  cells <- with_top_cells(layout, layout$skip + 6)$cells
  numbers <- rowSums(array(has_bytes(number_pattern, cells), dim(cells)))
  first <- which(numbers > 0 & seq_along(numbers) > layout$skip)[1]
  if (isTRUE(numbers[first] >= ids)) layout$skip <- first - 1
  layout
}

# `parts` holds one column of each file, under the file's name.
look_up <- function(parts, table, what) {
  if (is.null(table)) {
    return(stack_column(parts))
  }
  # Ids nearly always count from 0, and then need no search.
  found <- if (identical(table$id, seq_along(table$id) - 1L)) cpp_values_at(table$value, parts)
  found %||% search_ids(stack_column(parts), table, what, lengths(parts))
}

# `sizes` are the numbers of rows in the files.
search_ids <- function(ids, table, what, sizes) {
  rows <- match(if (is.character(ids)) map_distinct(ids, parse_numbers) else ids, table$id)
  if (anyNA(rows)) {
    # Some graphs list their events by name, although they have a table of ids.
    if (!is.numeric(ids) && all(as_label(unique(ids)) %in% as_label(table$value))) {
      return(ids)
    }
    first <- which(is.na(rows))[1]
    abort(
      "Row ", sequence(sizes)[first], " of ", rep.int(names(sizes), sizes)[first], " has the ",
      what, " ", quoted(ids[first]), ", which ", what, "2id.txt does not list. Correct either file."
    )
  }
  spread_values(table$value, rows)
}

# Each `id` and its `value`. The ids are the second column, unless only the first can be.
read_id_table <- function(path) {
  top <- read_lines(path, 2)
  # Some tables start with their number of rows.
  counted <- length(top) == 2 && has_bytes("^[0-9]+\\s*$", top[1])
  tabbed <- any(has_bytes("\t", top))
  layout <- skip_headings(find_layout(path, if (tabbed) "\t", skip = as.integer(counted)), 1)
  keeps <- function(column, at) is_whole(column)
  columns <- read_rows(path, layout, layout$width, 1:2, needed = 2, keeps = keeps)
  as_numbers <- function(column) if (is.integer(column)) column else parse_numbers(column)
  misfits <- function(at) sum(is.na(as_numbers(columns[[at]])))
  key <- if (misfits(2) > 0 && misfits(1) < misfits(2)) 1 else 2
  ids <- as_numbers(columns[[key]])
  faulty <- which(is.na(ids) | duplicated(ids))
  if (length(faulty) > 0) {
    abort(
      "Row ", faulty[1], " has the id ", quoted(columns[[key]][faulty[1]]),
      ". Ids must be numbers, each used once."
    )
  }
  # Integers are matched several times faster.
  list(id = as_integers(ids) %||% ids, value = as.character(columns[[3 - key]]))
}

read_id_names <- function(path) {
  table <- read_id_table(path)
  repeated <- table$value[duplicated(table$value, incomparables = "")]
  if (length(repeated) > 0) {
    shared <- table$value %in% repeated
    inform("Several ids are called ", quoted(unique(table$value[shared])), ". Each shows its id.")
    table$value[shared] <- paste0(table$value[shared], " (", table$id[shared], ")")
  }
  table
}

read_id_dates <- function(path, date_order) {
  table <- read_id_table(path)
  # Where both columns are numbers, such as years, the ids are the smaller.
  other <- parse_numbers(table$value)
  if (isTRUE(mean(other) < mean(table$id))) table <- list(id = other, value = table$id)
  table$value <- as_dates(table$value, "date", date_order)
  table
}
