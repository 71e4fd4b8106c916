# Messages are pasted, as by stop(), and never interpolated, so users' labels stay text.

abort <- function(..., class = NULL) {
  stop(errorCondition(paste0(...), class = c(class, "duase_error"), call = user_call()))
}

# The call by which the user entered the package. Following callers, and not the stack, finds
# as_multiplex(x) in duase(as_multiplex(x)), where it runs inside duase().
user_call <- function() {
  parents <- sys.parents()
  frame <- entry <- sys.nframe()
  while (frame > 0) {
    if (identical(environment(sys.function(frame)), topenv())) entry <- frame
    frame <- if (parents[frame] < frame) parents[frame] else 0
  }
  call <- sys.call(entry)
  generic <- get0(".Generic", sys.frame(entry), inherits = FALSE)
  if (!is.null(generic)) call[[1]] <- as.name(generic)
  # do.call() puts whole functions and data into a call.
  if (is.function(call[[1]])) {
    return(NULL)
  }
  is_written <- vapply(as.list(call), function(part) {
    is.language(part) || is.null(part) || rlang::is_scalar_atomic(part)
  }, NA)
  if (all(is_written)) as.call(as.list(call)) else call[1]
}

inform <- function(...) {
  text <- paste0(..., "\n")
  message(structure(list(message = text), class = c("duase_message", "message", "condition")))
}

# A short list for a message: a, b, c and 4 more.
listed <- function(x, most = 5) {
  shown <- paste(utils::head(x, most), collapse = ", ")
  if (length(x) > most) paste(shown, "and", format_count(length(x) - most), "more") else shown
}

quoted <- function(x, most = 5) {
  listed(encodeString(as.character(x), quote = "\""), most)
}

slice_name <- function(layer, time) {
  paste0("layer ", quoted(layer), " at time ", quoted(time))
}

format_count <- function(x) {
  formatC(x, format = "f", digits = 0, big.mark = ",")
}

# "1 node", "2,000 nodes".
counted <- function(count, noun) {
  paste0(format_count(count), " ", noun, if (count != 1) "s")
}
