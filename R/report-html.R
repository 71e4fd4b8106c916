# The parts of a page. htmltools escapes every string, so users' labels stay text.

#' @importFrom htmltools tags tagList
NULL

# `sections` is a list of html_section(), named by their ids.
html_page <- function(title, sections) {
  ids <- names(sections)
  style <- readLines(system.file("report", "style.css", package = "duase"))
  links <- lapply(ids, function(id) tags$a(href = paste0("#", id), sections[[id]]$heading))
  page <- tags$html(
    lang = "en",
    tags$head(
      tags$meta(charset = "utf-8"),
      tags$meta(name = "viewport", content = "width=device-width, initial-scale=1"),
      tags$title(title), tags$style(htmltools::HTML(paste(style, collapse = "\n")))
    ),
    tags$body(
      tags$header(tags$h1(title), tags$nav(links)),
      tags$main(lapply(ids, function(id) {
        tags$section(id = id, tags$h2(sections[[id]]$heading), sections[[id]]$content)
      }))
    )
  )
  paste0("<!DOCTYPE html>\n", htmltools::doRenderTags(page), "\n")
}

html_section <- function(heading, ...) {
  list(heading = heading, content = tagList(...))
}

html_text <- function(...) {
  tags$p(paste0(..., collapse = ""))
}

# The arguments are columns of text or of tags, named by their headings. NULL ones are left out.
html_table <- function(..., caption = NULL) {
  columns <- Filter(Negate(is.null), list(...))
  aligned <- lapply(columns, function(column) if (inherits(column, "AsIs")) "number")
  row <- function(index) {
    tags$tr(Map(tags$td, unname(lapply(columns, `[[`, index)), class = aligned, USE.NAMES = FALSE))
  }
  headings <- Map(tags$th, names(columns), class = aligned, scope = "col", USE.NAMES = FALSE)
  tags$div(class = "table", tags$table(
    if (!is.null(caption)) tags$caption(caption),
    tags$thead(tags$tr(headings)), tags$tbody(lapply(seq_along(columns[[1]]), row))
  ))
}

unbroken <- function(text) {
  tags$span(class = "unbroken", text)
}

# Columns of numbers, which html_table() sets flush right.
number_cells <- function(x) {
  I(trimws(formatC(x, digits = 2, format = "fg", big.mark = ",")))
}

least_shown_share <- 0.005

share_cells <- function(x) {
  I(ifelse(x > 0 & x < least_shown_share, "<1%", sprintf("%.0f%%", 100 * x)))
}

p_value_cells <- function(x) {
  I(ifelse(x < 1e-4, "<0.0001", formatC(x, digits = 2, format = "fg")))
}

html_facts <- function(names, values) {
  tags$dl(unname(Map(function(name, value) tagList(tags$dt(name), tags$dd(value)), names, values)))
}

# In inches. A figure is drawn twice, since text that is shrunk to fit a phone cannot be read.
figure_widths <- c(wide = 8, narrow = 4.2)
figure_dpi <- 160

# The plot's own words move to the caption, where they can wrap.
html_figure <- function(plot, caption, height = 3.2) {
  words <- gsub("\n", " ", paste(c(caption, plot$labels$caption), collapse = " "), fixed = TRUE)
  plot <- plot + ggplot2::labs(title = NULL, subtitle = NULL, caption = NULL)
  narrow <- plot + ggplot2::theme(
    text = ggplot2::element_text(size = 9), legend.position = "bottom", legend.box = "vertical",
    legend.key.width = ggplot2::unit(1.5, "lines"),
    axis.text.x.bottom = ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5)
  )
  tags$figure(
    tags$picture(
      tags$source(
        media = "screen and (max-width: 36rem)",
        srcset = png_address(narrow, figure_widths[["narrow"]], height)
      ),
      tags$img(src = png_address(plot, figure_widths[["wide"]], height), alt = caption)
    ),
    tags$figcaption(words)
  )
}

png_address <- function(plot, width, height) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  ggplot2::ggsave(file, plot, width = width, height = height, dpi = figure_dpi, bg = "white")
  base64enc::dataURI(file = file, mime = "image/png")
}

# The value of `analysis`, or its refusal, as from a fit whose settings it does not apply to.
attempt <- function(analysis) {
  tryCatch(analysis, duase_error = identity)
}

is_refusal <- function(result) {
  inherits(result, "duase_error")
}

# What `show` makes of a result of attempt(), or why there is none.
html_attempt <- function(result, show, ...) {
  if (is_refusal(result)) {
    return(tags$p(class = "note", paste("Left out.", conditionMessage(result))))
  }
  show(result, ...)
}
