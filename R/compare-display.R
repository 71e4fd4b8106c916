# What the results of stack_comparisons() share in print and in plots.

# So many changes are printed or drawn.
most_shown_changes <- 9

# The rows of each comparison, as plain data frames without the column `change`.
comparison_tables <- function(x) {
  changes <- names(attr(x, "comparison"))
  table <- as.data.frame(x)
  if (is.null(changes)) {
    return(list(table))
  }
  split(table[names(table) != "change"], factor(table$change, changes))
}

# `show(table, most)` prints the first rows of one comparison.
print_comparisons <- function(x, title, show = print_rows) {
  text <- attr(x, "comparison")
  if (length(text) == 0) cat(title, ": there is no change to explain.\n", sep = "")
  tables <- comparison_tables(x)
  for (index in utils::head(seq_along(text), most_shown_changes)) {
    cat(if (index > 1) "\n", title, ": ", text[[index]], "\n", sep = "")
    show(tables[[index]], if (length(text) > 1) 5 else 10)
  }
  left <- length(text) - most_shown_changes
  if (left > 0) cat("\n... and ", counted(left, "more change"), "\n", sep = "")
  invisible(x)
}

# The first `top` rows of each comparison that is drawn.
leading_rows <- function(x, top) {
  table <- as.data.frame(x)
  if (is.null(names(attr(x, "comparison")))) {
    return(utils::head(table, top))
  }
  changes <- utils::head(names(attr(x, "comparison")), most_shown_changes)
  rows <- split(seq_len(nrow(table)), factor(table$change, changes))
  table[unlist(lapply(rows, utils::head, top)), ]
}

# The titles of the panels of those rows, or NULL if one panel will do.
comparison_panels <- function(x, rows) {
  if (length(attr(x, "comparison")) > 1 && nrow(rows) > 0) rows$change
}

comparison_subtitle <- function(x) {
  text <- attr(x, "comparison")
  if (length(text) == 0) {
    "There is no change to explain"
  } else if (length(text) == 1) {
    wrapped(text)
  } else if (length(text) > most_shown_changes) {
    paste("At each of the first", most_shown_changes, "changes of", length(text))
  } else {
    "At each change"
  }
}
