# Patterns here are ASCII, so they can run on bytes, whatever the encoding and the locale.
has_bytes <- function(pattern, text) {
  grepl(pattern, text, perl = TRUE, useBytes = TRUE)
}

# Looking at the first alone usually settles it.
all_match <- function(pattern, text) {
  all(has_bytes(pattern, utils::head(text, 1))) && all(has_bytes(pattern, text))
}

# which(has_bytes()), but much faster, for a pattern that matches only empty text, padding,
# quotation marks or bytes outside printable ASCII.
which_unusual <- function(pattern, text) {
  unusual <- cpp_unusual_text(text)
  if (length(unusual) == 0) unusual else unusual[has_bytes(pattern, text[unusual])]
}

replace_bytes <- function(pattern, replacement, text) {
  gsub(pattern, replacement, text, perl = TRUE, useBytes = TRUE)
}

# Without padding, no-break spaces included.
trim_text <- function(text) {
  padding <- "(?:[ \t\r]|\\xc2\\xa0)"
  `Encoding<-`(replace_bytes(sprintf("^%1$s+|%1$s+$", padding), "", text), "UTF-8")
}
