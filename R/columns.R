# Which column of a table plays which role.

# What other tools and people call the columns. A match is suggested, and never assumed.
column_synonyms <- c(
  from = "^(source|src|sender|actor|origin|tail|subject|ego|i|u|node.?1)$",
  to = "^(target|dst|receiver|recipient|destination|head|object|alter|j|v|node.?2)$",
  layer = "(^|[^a-z])(layers?|type|relation(ship)?|kind|category|channel|mode|quad)($|[^a-z])",
  time = paste0(
    "(^|[^a-z])(times?|dates?|datetime|timestamp|year|quarter|month|week|day|period|wave|step",
    "|snapshot)($|[^a-z])|^ts?$"
  ),
  weight = "^(weights?|w|wt|n|counts?|freq|frequency|value|amount|total)$"
)

# Whether each name is that of one of the `roles`, or a synonym.
is_named_like <- function(names, roles) {
  words <- fold_name(gsub("([a-z])([A-Z])", "\\1 \\2", names, useBytes = TRUE))
  # An arc runs from its tail to its head, but a knowledge graph lists head, relation and tail.
  triple <- match(c("head", "relation", "tail"), words)
  if (isTRUE(triple[1] < triple[3] && !anyNA(triple))) words[triple] <- words[rev(triple)]
  words %in% roles | has_bytes(paste(column_synonyms[roles], collapse = "|"), words)
}

names_both_ends <- function(names) {
  any(is_named_like(names, "from")) && any(is_named_like(names, "to"))
}

# The positions of the columns that `wanted` names, by role. The `optional` roles were left at
# their defaults, so their columns may be absent.
find_columns <- function(x, wanted, optional) {
  absent <- Filter(function(role) !has_column(x, wanted[[role]]), optional)
  roles <- setdiff(names(wanted), absent)
  roles <- roles[roles %in% c("from", "to") | lengths(wanted[roles]) > 0]
  columns <- Map(find_role, wanted[roles], roles, MoreArgs = list(x = x))
  if (length(columns$weight) > 1 && !is.null(columns$layer)) {
    abort("Several `weight` columns make a layer each. Give one, or set `layer = NULL`.")
  }
  if (length(columns$weight) > 1) absent <- setdiff(absent, "layer")
  if (columns$from == columns$to) abort("`from` and `to` must name different columns.")
  unused <- setdiff(seq_along(x), unlist(columns))
  if (!is.null(columns$layer)) unused <- setdiff(unused, second_layers(x, columns$layer, unused))
  check_unused_columns(x, unused, absent)
  columns
}

# Tables of multilayer networks give each end of an edge a layer of its own. The positions of such
# columns, which must agree with `layer`.
second_layers <- function(x, layer, unused) {
  others <- unused[names_second_layer(names(x)[unused])]
  for (other in others) check_same_layers(as.list(x)[c(layer, other)], seq_len(nrow(x)))
  others
}

names_second_layer <- function(names) {
  has_bytes("^((from|to|source|target).?layer|layer.?(from|to|1|2))$", fold_name(names))
}

check_same_layers <- function(pair, rows) {
  across <- which(map_distinct(pair[[1]], as_label) != map_distinct(pair[[2]], as_label))
  if (length(across) > 0) {
    abort(
      row_name(rows[across[1]], start = TRUE), " joins two layers, which a multiplex network ",
      "cannot. Keep the rows in which ", quoted(names(pair)[1]), " and ", quoted(names(pair)[2]),
      " agree."
    )
  }
}

has_column <- function(x, name) {
  is.character(name) && any(fold_name(name) %in% fold_name(names(x)))
}

find_role <- function(wanted, role, x) {
  most <- if (role == "weight") length(x) else 1
  if (!is.character(wanted) || anyNA(wanted) || !length(wanted) %in% seq_len(most)) {
    abort("`", role, "` must be the name of a column, as a string.")
  }
  unique(vapply(wanted, find_column, 1L, role = role, x = x, USE.NAMES = FALSE))
}

find_column <- function(name, role, x) {
  found <- which(as_utf8(names(x)) == as_utf8(name))
  if (length(found) == 0) found <- which(fold_name(names(x)) == fold_name(name))
  if (length(found) > 1) {
    abort("Columns ", listed(found), " are all called ", quoted(name), ". Rename all but one.")
  }
  if (length(found) == 0) {
    likely <- names(x)[looks_like(x, role)]
    abort(
      "There is no column ", quoted(name), " among ", quoted(names(x), 12), ". Name the right ",
      "one with `", role, " = ", if (length(likely) > 0) quoted(likely[1]), "`",
      if (length(likely) == 0) "; or see `columns` and `skip` in ?read_events", "."
    )
  }
  found
}

looks_like <- function(x, role) {
  dated <- vapply(x, inherits, NA, what = c("Date", "POSIXt"))
  is_named_like(names(x), role) | (role == "time" & dated)
}

# Keeps a time, layer or weight under another name from being lost unnoticed.
check_unused_columns <- function(x, unused, absent) {
  if (length(unused) == 0) {
    return(invisible())
  }
  for (role in absent) {
    likely <- names(x)[intersect(unused, which(looks_like(x, role)))]
    if (length(likely) == 0) next
    signal <- if (role == "weight") inform else abort
    signal(
      "There is no column \"", role, "\", but ", quoted(likely[1]), " looks like one. Say `", role,
      " = ", quoted(likely[1]), "` to use it, or `", role, " = NULL` to ignore it."
    )
  }
  pooled <- setdiff(absent, "weight")
  # The edges of a graph often have colours, ids and the like.
  if (length(pooled) > 0 && !isTRUE(attr(x, "network_traits")$graph)) {
    inform(
      "The network has one ", paste(pooled, collapse = " and one "), ", and does not use ",
      quoted(names(x)[unused]), ". To use a column, name it with ",
      paste0("`", pooled, " = `", collapse = " or "), "; NULL there silences this note."
    )
  }
}
