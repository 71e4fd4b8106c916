#' A report on one page
#'
#' Writes the whole analysis of a fit as one HTML file, for a reader who does not use R. The page
#' holds its own figures, has no scripts, and needs no network connection.
#'
#' It has the data in brief, the mirror ([iso_mirror()]), the changes with their intervals
#' ([change_points()]), the groups ([cluster_nodes()]), the changes that other settings find
#' ([stability()]), and the methods, settings and references. Each of the ten strongest changes has
#' its leading nodes, ties and layers ([movers()], [changed_edges()], [changed_layers()]). Where an
#' analysis does not apply to the fit, the page says why.
#'
#' Most of the time goes to [stability()], which embeds the network again for each setting.
#'
#' @inheritParams change_points
#' @param fit A fit, as [duase()] returns.
#' @param file A string: the path to write, ending in `.html` or `.htm`. An existing file is
#'   replaced only once the new one is complete.
#' @param title A string: the page's heading.
#' @param normalise,level,season As in [change_points()].
#' @param stability A flag: `FALSE` skips [stability()].
#' @return The file's full path, invisibly.
#' @examples
#' events <- read_events(system.file("extdata", "events.csv", package = "duase"))
#' fit <- duase(as_multiplex(events, by = "month"))
#' \donttest{
#' # Drawing the figures takes a few seconds.
#' page <- report(fit, tempfile(fileext = ".html"), "A simulated office", stability = FALSE)
#' if (interactive()) browseURL(page)
#' }
#' @export
report <- function(fit, file, title = "How the network changed", normalise = FALSE, level = 0.01,
                   season = NULL, stability = TRUE, threads = getOption("duase.threads")) {
  local_threads(threads)
  resolve_threads()
  fit <- check_fit(fit)
  fit$network <- check_network(fit$network)
  path <- check_page_path(if (!missing(file)) file)
  if (!rlang::is_string(title)) abort("`title` must be one string.")
  check_season(season, sum(!gap_times(fit$network)))
  settings <- list(
    normalise = check_flag(normalise), level = check_between(level, 0, 1), season = season,
    stability = check_flag(stability)
  )
  sections <- suppressMessages(report_sections(fit, settings), classes = "duase_message")
  write_whole(html_page(as_utf8(title), sections), path)
  invisible(path)
}

# The ending keeps a slip of the hand from replacing the data.
check_page_path <- function(file) {
  if (!rlang::is_string(file) || !grepl("[.]html?$", file, ignore.case = TRUE)) {
    abort("`file` must be one path that ends in .html, such as \"report.html\".")
  }
  if (!dir.exists(dirname(file))) {
    abort("The folder of `file`, ", quoted(dirname(file)), ", does not exist. Create it first.")
  }
  if (dir.exists(file)) abort("`file` is a folder: ", quoted(file), ". Give the path of a file.")
  # A link is followed, so that it still points to the page.
  path <- normalizePath(file.path(normalizePath(dirname(file)), basename(file)), mustWork = FALSE)
  if (any(file.access(c(dirname(path), path[file.exists(path)]), 2) != 0)) {
    abort("You may not write ", quoted(path), ". Give another `file`.")
  }
  path
}

# Writes beside `path`, so that one rename completes it and a failure leaves what was there.
write_whole <- function(text, path) {
  bytes <- charToRaw(enc2utf8(text))
  staging <- tempfile(".incomplete-", dirname(path))
  on.exit(unlink(staging))
  failure <- tryCatch(
    {
      writeBin(bytes, staging)
      if (file.size(staging) != length(bytes)) stop("the disk is full")
      if (file.exists(path)) Sys.chmod(staging, file.mode(path), use_umask = FALSE)
      file.rename(staging, path)
      NULL
    },
    error = conditionMessage, warning = conditionMessage
  )
  if (!is.null(failure)) {
    abort("Cannot write ", quoted(path), ": ", failure, ". Any earlier file is as it was.")
  }
}
