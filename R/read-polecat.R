#' Read POLECAT events
#'
#' Reads POLECAT's weekly or yearly files, as downloaded or saved again as CSV, and gives their
#' country-to-country events. Only seven columns are read, and one file at a time.
#'
#' A row may name several actor and recipient countries, separated by `;`. Each pair of an actor's
#' and a recipient's country is an event, repeats included, unless either is `None` or both are the
#' same. Of the rows that share an `Event ID`, in one file or in several, the first is used. A row
#' whose date is `None` is dropped. A note says how many rows gave no event, and why.
#'
#' @param files Paths of files, plain or compressed, or of folders or `.zip` archives of `.txt`,
#'   `.tsv`, `.tab` or `.csv` files. Dataverse's `MANIFEST.TXT` is passed over.
#' @param ... Unused.
#' @inheritParams read_events
#' @inheritParams as_multiplex
#' @return A data frame with a row for each event: `from` and `to` (countries), `layer` (the event
#'   type), `quad` (its quad code), `intensity` and `time` (a `Date`).
#' @references Scarborough, Bagozzi, Beger, Berrie, Halterman, Schrodt and Spivey (2023). POLECAT
#'   Weekly Data. Harvard Dataverse. \doi{10.7910/DVN/AJGVIT}
#' @examples
#' # Two made-up rows.
#' file <- tempfile(fileext = ".csv")
#' writeLines(c(
#'   "Event ID,Event Date,Event Type,Event Intensity,Quad Code,Actor Country,Recipient Country",
#'   "1,2024-01-05,AID,10,MATERIAL COOPERATION,Norway; Sweden,Nepal",
#'   "2,2024-01-06,CONSULT,2.5,VERBAL COOPERATION,Peru,None"
#' ), file)
#' events <- read_polecat(file)
#' merge_layers(as_multiplex(events, by = "month"), events[c("layer", "quad")])
#' @export
read_polecat <- function(files, ..., date_order = NULL, encoding = "UTF-8") {
  check_dots_empty(...)
  files <- polecat_files(check_paths(files), withr::local_tempdir())
  parts <- vector("list", length(files))
  counts <- 0
  for (at in cli::cli_progress_along(files, "Reading POLECAT")) {
    rows <- with_text_file(files[at], encoding, function(path) polecat_rows(path, date_order))
    counts <- counts + c(nrow(rows), attr(rows, "dropped"))
    parts[[at]] <- country_pairs(rows)
  }
  events <- stack_tables(parts)
  # The events of one row are neighbours, and `first` marks where they start.
  ids <- events$id[events$first]
  repeated <- duplicated(ids, incomparables = c(NA, "", "None"))
  lost <- c(
    "joined no two different countries" = counts[[1]] - length(ids), counts[-1],
    "repeated an Event ID" = sum(repeated)
  )
  if (any(lost > 0)) {
    reasons <- paste(format_count(lost), names(lost))[lost > 0]
    inform("Of ", counted(sum(counts), "row"), ", ", paste(reasons, collapse = " and "), ".")
  }
  columns <- events[c("from", "to", "layer", "quad", "intensity", "time")]
  list2DF(lapply(columns, `[`, !repeated[cumsum(events$first)]))
}

# Archives are unpacked under `folder`.
polecat_files <- function(paths, folder) {
  extensions <- c("txt", "tsv", "tab", "csv")
  files <- unlist(lapply(expand_folders(paths, extensions), function(path) {
    inner <- naming_file(path, unzip_files(path, folder))
    inner[length(inner) == 1 | has_bytes(extension_pattern(extensions), inner)]
  }))
  files <- files[toupper(basename(files)) != "MANIFEST.TXT"]
  if (length(files) == 0) abort("There is no file of events in ", quoted(paths), ".")
  files
}

polecat_headers <- list(
  id = "Event ID", time = "Event Date", layer = "Event Type", quad = "Quad Code",
  intensity = c("Event Intensity", "Intensity"), from = "Actor Country", to = "Recipient Country"
)

polecat_rows <- function(path, date_order) {
  layout <- with_top_cells(find_layout(path))
  # In the native files a quotation mark is part of a name, and need not be closed.
  if (layout$sep == "\t") layout[c("quote", "guessed")] <- list("", FALSE)
  layout <- take_header(layout)
  # Saving again from R or a database turns "Event ID" into Event.ID or event_id.
  key <- function(names) gsub("[^a-z]", "", fold_name(names))
  positions <- vapply(polecat_headers, function(names) {
    which(key(layout$names) %in% key(names))[1]
  }, 1L)
  lacking <- intersect(names(which(is.na(positions))), c("time", "layer", "from", "to"))
  if (length(lacking) > 0) {
    abort(
      "It lacks POLECAT's column ", quoted(unlist(polecat_headers[lacking])), ". Its columns are ",
      quoted(layout$names), ". For other event files use read_events()."
    )
  }
  found <- sort(positions)
  rows <- read_rows(path, layout, max(layout$width, found), unname(found), needed = max(found))
  names(rows) <- names(found)
  rows[names(which(is.na(positions)))] <- list(rep(NA_character_, length(rows$from)))
  # Joining files end to end leaves their headers among the rows.
  header <- rows$time == layout$names[found[["time"]]]
  undated <- map_distinct(rows$time, is_none)
  kept <- which(!header & !undated)
  # Until the checks are over the row above stands in for each of these, so all keep their numbers.
  rows <- lapply(rows, `[`, kept[pmin(pmax(cumsum(!header & !undated), 1), length(kept))])
  check_countries(rows)
  rows$time <- polecat_dates(rows$time, date_order)
  rows$intensity <- polecat_intensities(rows$intensity)
  dropped <- c("had no date" = sum(undated), "repeated the header" = sum(header))
  structure(list2DF(lapply(rows, `[`, kept)), dropped = dropped)
}

is_none <- function(text) {
  is.na(text) | has_bytes("^(?i)(none|na|)$", text)
}

polecat_intensities <- function(text) {
  distinct <- c(distinct_values(list(text))[[1]], name = polecat_headers$intensity[1])
  numbers <- parse_numbers(chartr(",", ".", distinct$values))
  refuse_values(
    distinct, is.na(numbers) & !is_none(distinct$values), encodeString(distinct$values, 0, "\""),
    "Write a plain number, or None."
  )
  numbers[distinct$codes]
}

# Numbers where countries belong are the country codes of the next column.
check_countries <- function(rows) {
  for (side in c("from", "to")) {
    distinct <- c(distinct_values(rows[side])[[1]], name = polecat_headers[[side]])
    refuse_values(
      distinct, has_bytes("^[0-9]", distinct$values), "a number",
      "The header does not line up with the rows: remove the names of columns that they lack."
    )
  }
}

polecat_dates <- function(text, date_order) {
  dates <- as_dates(text, polecat_headers$time, date_order, dated = TRUE)
  if (!inherits(dates, c("Date", "POSIXct"))) {
    abort("Row 1 has ", quoted(text[1]), " in column \"Event Date\". Write it as 2024-05-26.")
  }
  as.Date(dates)
}

# Each distinct cell is split once, and the rows are then expanded by arithmetic.
country_pairs <- function(rows) {
  sides <- lapply(distinct_values(rows[c("from", "to")]), function(distinct) {
    countries <- lapply(strsplit(distinct$values, ";", fixed = TRUE), function(names) {
      names <- trim_text(names)
      names[!is_none(names)]
    })
    sizes <- lengths(countries)
    list(
      names = as.character(unlist(countries)), size = sizes[distinct$codes],
      start = (cumsum(sizes) - sizes + 1L)[distinct$codes]
    )
  })
  pairs <- sides$from$size * sides$to$size
  row <- rep.int(seq_along(pairs), pairs)
  pair <- sequence(pairs) - 1L
  from <- sides$from$names[sides$from$start[row] + pair %/% sides$to$size[row]]
  to <- sides$to$names[sides$to$start[row] + pair %% sides$to$size[row]]
  abroad <- from != to
  row <- row[abroad]
  c(
    list(from = from[abroad], to = to[abroad], first = !duplicated(row)),
    lapply(rows[c("id", "layer", "quad", "intensity", "time")], `[`, row)
  )
}
