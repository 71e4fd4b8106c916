is_judged <- function(table) {
  !all(is.na(table$p_value))
}

movers_title <- function(x) {
  if (is_judged(x)) {
    paste0("The ", attr(x, "judged"), "s that moved more than usual")
  } else {
    paste0("The ", attr(x, "side"), "s that moved most")
  }
}

# Such as "3 senders" or "No node", for the side that the result `x` judged.
count_judged <- function(x, count) {
  if (count > 0) counted(count, attr(x, "judged")) else paste("No", attr(x, "judged"))
}

note_other_side <- function(x) {
  other <- switch(attr(x, "judged"), receiver = "sender", sender = "receiver")
  if (!is.null(other)) cat("The ", other, "s need `side = \"", other, "\"`.\n", sep = "")
}

note_few_times <- function(count) {
  if (count < fewest_telling_periods) cat("So few times say little of what is ordinary.\n")
}

#' @export
print.duase_movers <- function(x, ...) {
  print_comparisons(x, movers_title(x), function(table, most) {
    if (!is_judged(table)) {
      print_rows(table, most)
    } else {
      moved <- has_moved(table)
      print_rows(table[moved, ], most)
      cat(
        count_judged(x, sum(moved)), " moved more than usual, of ",
        format_count(sum(!is.na(table$p_value))), " judged.\n",
        sep = ""
      )
      if (!any(moved)) {
        note_few_times(attr(x, "times"))
        note_other_side(x)
      }
    }
    print_turnover(table)
  })
}

print_turnover <- function(table) {
  turned <- table$status != "stayed"
  if (any(turned)) {
    share <- sum(table$share[turned])
    cat(
      counted(sum(table$status == "entered"), "node"), " entered and ",
      format_count(sum(table$status == "left")), " left",
      if (share > 0) sprintf(", with %.0f%% of the squared distance", 100 * share), ".\n",
      sep = ""
    )
  }
}

#' @export
autoplot.duase_movers <- function(object, top = 15, ...) {
  check_dots_empty(...)
  shown <- leading_rows(object, check_count(top))
  if (is_judged(object)) shown <- shown[has_moved(shown), ]
  title <- movers_title(object)
  if (is_judged(object) && nrow(shown) == 0) {
    title <- paste(count_judged(object, 0), "moved more than usual")
  }
  side <- attr(object, "side")
  parts <- c("activity", "direction")
  plot_shares(shown$node, shown[parts], "stack", comparison_panels(object, shown)) +
    ggplot2::labs(
      title = title, subtitle = comparison_subtitle(object),
      x = paste0("Share of the squared distance", if (side != "node") paste0(", as ", side, "s"))
    )
}
