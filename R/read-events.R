#' Read events from files
#'
#' Reads delimited text (CSV, TSV, muxViz's `.edges`, ...), plain or compressed with gzip, bzip2 or
#' xz, or alone in a `.zip` archive; Excel, Parquet and `.rds` tables; Matrix Market; and multinet's
#' `.mpx`. A damaged archive is an error.
#'
#' @section Text:
#' Labels stay as typed: `NA` is text, `007` keeps its zeros and a long id its digits. Each column
#' is judged by itself, and becomes numbers or dates only where that loses nothing (plain whole
#' numbers, ISO dates, and decimals that are not labels); [as_multiplex()] reads the rest from text.
#'
#' A byte-order mark, any line ending, padding and empty rows make no difference. Nor do comments:
#' lines that start with `#` or `%` and stand above the table or cannot be a row of it. Where spaces
#' separate the fields, a line that starts with `#` and a space is always a comment. A title above
#' the header, or a repeat of the header, is skipped with a note. Any other line that does not fit
#' is an error that names it. So is a first row with a number or date in it, unless it also names
#' the sender and the receiver: give `columns` then.
#'
#' For muxViz, give `columns = c("layer", "from", "to", "weight")`, or for its extended format
#' `c("from", "layer", "to", "to_layer", "weight")` and keep the rows in which both layers agree.
#' [as_multiplex()] refuses the others.
#'
#' @section Other formats:
#' The first sheet of an `.xlsx` or `.xls` file is read like text, and needs the package readxl. A
#' `.parquet` file needs nanoparquet, and an `.rds` file must hold a data frame; their columns come
#' as they were saved.
#'
#' A Matrix Market file in coordinate format gives `from`, `to` and any `weight`. It is undirected
#' if it says `symmetric`, and bipartite if it is not square.
#'
#' An `.mpx` file gives `from`, `to`, `layer` and its edge attributes. As in multinet, a repeated
#' edge counts once, with its last values. If only some layers are directed, the edges of the others
#' are listed in both directions. An attribute written `NA` is missing.
#'
#' The tables of these two formats remember their direction and the actors' attributes, for
#' [as_multiplex()]. `events[rows, ]` keeps what the table remembers; after [subset()] or
#' [transform()], give `directed` yourself.
#'
#' @param files Paths of files with the same columns, or of folders of `.csv`, `.tsv`, `.txt`,
#'   `.edges` or `.parquet` files.
#' @param columns A character vector that names the columns of text or sheets with no header.
#' @param ... Unused.
#' @param sep The separator, one character; `" "` is any run of spaces and tabs. `NULL` finds it
#'   among tab, `;`, `,`, `|` and space.
#' @param dec The decimal mark, `"."` or `","`. `NULL` finds it for each column, and stops at a
#'   number such as `1.234` in a semicolon-separated file if nothing else in its column settles it.
#' @param quote `"\""`, or `""` if quotation marks are ordinary characters. `NULL` means `"\""`,
#'   except in tab-separated files that split evenly without it.
#' @param skip The number of lines to ignore at the top of each file.
#' @param encoding The files' encoding, as [iconv()] names it.
#' @return A data frame of the files' columns.
#' @seealso [read_findkg()], [read_polecat()]
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' head(events)
#'
#' file <- tempfile(fileext = ".edges")
#' writeLines(c("1 1 2 1", "1 2 3 1", "2 1 3 2.5"), file)
#' read_events(file, columns = c("layer", "from", "to", "weight"))
#' @export
read_events <- function(files, columns = NULL, ..., sep = NULL, dec = NULL, quote = NULL, skip = 0,
                        encoding = "UTF-8") {
  check_dots_empty(...)
  files <- expand_folders(check_paths(files), c("csv", "tsv", "txt", "edges", "parquet"))
  check_text_options(columns, sep, dec, quote)
  options <- list(
    columns = columns, sep = sep, dec = dec, quote = quote, skip = check_count(skip, min = 0),
    encoding = encoding
  )
  tables <- with_one_note(lapply(files, read_file, options))
  if (length(tables) == 1) {
    return(tables[[1]])
  }
  whole <- !vapply(tables, function(table) is.null(attr(table, "network_traits")), NA)
  if (any(whole)) abort(quoted(files[whole][1]), " is a whole network. Read one at a time.")
  stack_tables(Map(match_columns, tables, files, MoreArgs = list(names = names(tables[[1]]))))
}

check_text_options <- function(columns, sep, dec, quote) {
  if (!is.null(columns)) {
    if (!is.character(columns)) abort("`columns` must be the names of the columns, as text.")
    check_labels(columns, "`columns`")
  }
  if (!is.null(sep) && !(rlang::is_string(sep) && grepl("^[\t !#$%&*/:;,@|~]$", sep))) {
    abort("`sep` must be one separator, such as \",\" or \"\\t\".")
  }
  if (!is.null(dec)) check_choice(dec, c(".", ","))
  if (!is.null(quote)) check_choice(quote, c("\"", ""))
}

match_columns <- function(table, file, names) {
  if (identical(names(table), names)) {
    return(table)
  }
  order <- match(fold_name(names), fold_name(names(table)))
  if (anyNA(order) || anyDuplicated(order) || length(table) != length(names)) {
    abort(
      quoted(file), " has the columns ", quoted(names(table), 12), ", but the first file has ",
      quoted(names, 12), ". Read them separately."
    )
  }
  stats::setNames(table[order], names)
}

# Stacks tables that have the same columns.
stack_tables <- function(tables) {
  columns <- lapply(seq_along(tables[[1]]), function(at) stack_column(lapply(tables, `[[`, at)))
  list2DF(stats::setNames(columns, names(tables[[1]])))
}

# Where the types of the parts differ, text holds them all.
stack_column <- function(parts) {
  filled <- parts[lengths(parts) > 0]
  if (length(filled) <= 1) {
    return(c(filled, parts)[[1]])
  }
  kinds <- lapply(filled, function(part) list(mode(part), attributes(part)))
  if (length(unique(kinds)) > 1) filled <- lapply(filled, map_distinct, as_label)
  `attributes<-`(unlist(filled, use.names = FALSE), attributes(filled[[1]]))
}
