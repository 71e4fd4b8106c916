# The value of `code`, whose notes are given as one, each once.
with_one_note <- function(code) {
  notes <- character()
  on.exit(if (length(notes) > 0) {
    more <- if (length(notes) > 6) paste0("And ", counted(length(notes) - 6, "more note"), ".")
    inform(paste(c(utils::head(notes, 6), more), collapse = "\n"))
  })
  withCallingHandlers(code, duase_message = function(note) {
    notes <<- union(notes, trimws(conditionMessage(note)))
    tryInvokeRestart("muffleMessage")
  })
}
