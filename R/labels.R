# The text by which a value is matched: 100000 is "100000" whatever its type.
as_label <- function(x) {
  if (inherits(x, "integer64")) {
    rlang::check_installed("bit64", "to read 64-bit integers.")
    return(bit64::as.character.integer64(x))
  }
  if (inherits(x, "POSIXt")) {
    return(format_instants(wall_clock(x)))
  }
  if (!is.numeric(x)) {
    return(as_utf8(as.character(x)))
  }
  integers <- as_integers(x)
  if (!is.null(integers)) {
    return(as.character(integers))
  }
  # Adding 0 turns -0 into 0.
  x <- as.double(x) + 0
  labels <- sprintf(c("%.15g", "%.0f")[1 + (is.finite(x) & x == round(x))], x)
  replace(labels, is.na(x), NA)
}

# Plain numbers as integers if that changes none of them, and otherwise NULL.
as_integers <- function(x) {
  if (!is.numeric(x) || is.object(x) || anyNA(x)) {
    return(NULL)
  }
  if (is.integer(x) || all(abs(x) <= .Machine$integer.max & x == trunc(x))) as.integer(x)
}

# Text as UTF-8, in which an accented letter has one spelling (NFC). Outside Latin-1 locales, text
# of undeclared encoding is taken for UTF-8: enc2utf8() alone would garble it in the C locale.
# Bytes that are not text stay, for the caller to refuse.
as_utf8 <- function(text) {
  foreign <- which_unusual("[^\\x01-\\x7f]", text)
  if (length(foreign) == 0) {
    return(text)
  }
  own <- text[foreign]
  latin <- Encoding(own) == "latin1" | (Encoding(own) == "unknown" & l10n_info()[["Latin-1"]])
  own[latin] <- enc2utf8(own[latin])
  Encoding(own) <- "UTF-8"
  own[validUTF8(own)] <- utf8::utf8_normalize(own[validUTF8(own)])
  replace(text, foreign, own)
}

# Distinct labels, by value if all are numbers and otherwise by code point, in any locale.
sort_labels <- function(labels) {
  sort_distinct_labels(unique(labels))
}

sort_distinct_labels <- function(labels) {
  labels <- sort(labels, method = "radix")
  if (!all_match(number_pattern, labels)) {
    return(labels)
  }
  labels[order(as.numeric(labels), method = "radix")]
}

number_pattern <- "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"

# NA where the text is not a plain number.
parse_numbers <- function(text) {
  odd <- which(!has_bytes(number_pattern, text))
  # Padding, and the typographic minus sign.
  plain <- replace_bytes("^\\xe2\\x88\\x92", "-", replace_bytes("^ +| +$", "", text[odd]))
  as.numeric(replace(text, odd, replace(plain, !has_bytes(number_pattern, plain), NA)))
}

check_labels <- function(labels, where) {
  if (!all(validUTF8(labels))) {
    abort("Label ", which(!validUTF8(labels))[1], " of ", where, " is not UTF-8. See ?iconv.")
  }
  blank <- is.na(labels) | labels == ""
  if (any(blank)) abort("Label ", which(blank)[1], " of ", where, " is missing. Fill it in.")
  if (anyDuplicated(labels)) {
    abort(quoted(labels[anyDuplicated(labels)]), " is in ", where, " twice. Labels must differ.")
  }
  labels
}

# R writes the number 100000 as 1e+05, in files and in dimnames. Among whole numbers it is undone.
plain_integers <- function(labels) {
  if (!all_match("^-?([0-9]+|[1-9]([.][0-9]+)?e[+](0[5-9]|1[0-4]))$", labels)) {
    return(labels)
  }
  short <- grepl("e", labels, fixed = TRUE)
  replace(labels, short, as_label(as.numeric(labels[short])))
}

# Names are compared without case, padding or a byte-order mark.
fold_name <- function(names) {
  fold_label(iconv(as_utf8(names), "UTF-8", "UTF-8", "?"))
}

# What is left of UTF-8 text without case, padding and typographic variants, in any locale.
fold_label <- function(labels) {
  odd <- which_unusual("^\\s|\\s$|[^\\x01-\\x7f]", labels)
  if (length(odd) > 0) {
    labels[odd] <- trimws(utf8::utf8_normalize(
      labels[odd],
      map_case = TRUE, map_compat = TRUE, map_quote = TRUE, remove_ignorable = TRUE
    ))
  }
  # Making strings is slow, and many ids have no capital.
  capital <- has_bytes("[A-Z]", labels)
  replace(labels, capital, chartr("A-Z", "a-z", labels[capital]))
}

short_labels <- function(labels) {
  ifelse(nchar(labels) > 30, paste0(substr(labels, 1, 27), "..."), labels)
}

# R makes these strings only when they are first read.
default_labels <- function(count) {
  as.character(seq_len(count))
}

# The names along one dimension of an argument, or 1, 2, ... if it has none.
labels_or_default <- function(names, count, what, arg) {
  if (anyNA(names) || anyDuplicated(names)) {
    abort(
      "The ", what, " names of `", arg, "` must be distinct and not missing: ",
      quoted(unique(names[is.na(names) | duplicated(names)])), "."
    )
  }
  names %||% default_labels(count)
}

# The positions of `wanted` among `labels`. `what` is "node", "layer" or "time".
match_labels <- function(wanted, labels, what, arg = deparse(substitute(wanted))) {
  force(arg)
  if (is.data.frame(wanted) && length(wanted) > 1) {
    abort("`", arg, "` must be labels, not a table. Give one column, such as its `$", what, "`.")
  }
  find <- function(values) match(as_label(values), labels)
  # Making text is the slow part, so a long column has it done once for each distinct value.
  repeats <- length(wanted) > length(labels) && mode(wanted) %in% c("numeric", "character")
  index <- if (repeats) map_distinct(wanted, find) else find(wanted)
  if (anyNA(index)) {
    unknown <- unique(as_label(wanted)[is.na(index)])
    abort(
      "`", arg, "` names no ", what, " of this network: ", quoted(unknown),
      ". The ", what, "s are ", quoted(labels), ".", suggest_labels(unknown[1], labels)
    )
  }
  index
}

# A sentence that names the shortest of many labels that contain `unknown` in any case, or NULL.
suggest_labels <- function(unknown, labels) {
  if (length(labels) <= 5 || is.na(unknown)) {
    return(NULL)
  }
  folded <- fold_name(unknown)
  near <- labels[nzchar(folded) & grepl(folded, fold_name(labels), fixed = TRUE)]
  if (length(near) > 0) {
    paste0(" Similar to ", quoted(unknown), ": ", quoted(near[order(nchar(near))], 4), ".")
  }
}

# The distinct positions of `wanted` among `labels`, or all of them for NULL.
chosen_labels <- function(wanted, labels, what, arg = deparse(substitute(wanted))) {
  if (is.null(wanted)) {
    return(seq_along(labels))
  }
  if (length(wanted) == 0) abort("`", arg, "` must name at least one ", what, ".")
  unique(match_labels(wanted, labels, what, arg))
}
