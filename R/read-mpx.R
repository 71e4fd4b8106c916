# multinet's format: comma-separated lines under headings such as #LAYERS, #ACTORS and #EDGES.
read_mpx <- function(path) {
  section <- mpx_sections(read_lines(path))
  multilayer <- any(tolower(section("TYPE")) == "multilayer")
  edges <- mpx_edges(section("EDGES"), section("EDGE ATTRIBUTES"), multilayer)
  actors <- mpx_actors(section("ACTORS"), section("ACTOR ATTRIBUTES"))
  vertices <- c(section("VERTICES")[, 1], section("NODES")[, 1])
  nodes <- sort_labels(c(actors$node, vertices, edges$from, edges$to))
  declared <- section("LAYERS")
  flags <- toupper(declared[, -1, drop = FALSE])
  # Lines that name two different layers describe the edges between them.
  own <- !multilayer | declared[, 2] == declared[, 1] | flags[, 1] %in% c("", mpx_flags)
  layers <- c(declared[, 1], sort_labels(edges$layer))
  directed <- declared[own & rowSums(flags == "DIRECTED") > 0, 1]

  edges[c("from", "to")] <- lapply(edges[c("from", "to")], factor, nodes)
  edges$layer <- factor(edges$layer, unique(layers))
  reverse <- function(rows) replace(rows, c("from", "to"), rows[c("to", "from")])
  backward <- !edges$layer %in% directed & as.integer(edges$from) > as.integer(edges$to)
  edges[backward, ] <- reverse(edges[backward, ])
  edges <- edges[!duplicated(edges[c("from", "to", "layer")], fromLast = TRUE), ]
  if (length(directed) > 0) {
    edges <- rbind(edges, reverse(edges[!edges$layer %in% directed & edges$from != edges$to, ]))
  }
  traits <- list(directed = length(directed) > 0, node_data = node_attributes(actors))
  structure(`rownames<-`(edges, NULL), network_traits = traits)
}

mpx_flags <- c("DIRECTED", "UNDIRECTED", "LOOPS", "NO LOOPS")

# A function that gives the cells under a heading: a matrix of at least four columns, whose rows are
# named by line number.
mpx_sections <- function(lines) {
  if (!all(validUTF8(lines))) refuse_encoding(paste("Line", which(!validUTF8(lines))[1]))
  lines <- trim_text(as_utf8(lines))
  # An actor's name may start with # too.
  heading <- has_bytes("^#[^,]*,*$", lines)
  titles <- toupper(trimws(gsub("^#|,", "", lines[heading])))
  # The type may share the line of its heading.
  lines[heading] <- ifelse(startsWith(titles, "TYPE"), substring(titles, 5), "")
  under <- c("EDGES", sub("^TYPE.*", "TYPE", titles))[cumsum(heading) + 1]
  filled <- !is_blank(lines) & !startsWith(lines, "--")
  function(title) {
    rows <- which(filled & under == title)
    layout <- list(sep = ",", quote = "\"", unwraps = FALSE)
    open <- rows[is.na(count_fields(lines[rows], layout))]
    if (length(open) > 0) refuse_line(open[1], count = NA)
    cells <- split_lines(lines[rows], layout)
    `rownames<-`(cbind(cells, matrix("", length(rows), max(4 - ncol(cells), 0))), rows)
  }
}

mpx_values <- function(text, type) {
  numeric <- toupper(type) %in% c("NUMERIC", "DOUBLE", "INTEGER")
  if (numeric) parse_numbers(text) else replace(text, text %in% "NA", NA)
}

# The cell of each row at its `position`, or NA if there is none.
mpx_cells <- function(rows, position) {
  cells <- rows[cbind(seq_len(nrow(rows)), replace(position, position > ncol(rows), NA))]
  replace(cells, cells %in% "", NA)
}

mpx_actors <- function(rows, attributes) {
  rows <- rows[!duplicated(rows[, 1], fromLast = TRUE), , drop = FALSE]
  actors <- list(node = check_labels(unname(rows[, 1]), "#ACTORS"))
  for (at in seq_len(nrow(attributes))) {
    cells <- mpx_cells(rows, rep(at + 1, nrow(rows)))
    actors[[attributes[at, 1]]] <- mpx_values(cells, attributes[at, 2])
  }
  list2DF(actors)
}

mpx_edges <- function(rows, attributes, multilayer) {
  fixed <- if (multilayer) 4 else 3
  if (nrow(rows) == 0) abort("It has no #EDGES.")
  refuse <- function(lines, fault) if (any(lines)) abort("Line ", rownames(rows)[lines][1], fault)
  refuse(rowSums(rows[, 1:fixed, drop = FALSE] == "") > 0, " lacks an actor or layer. Complete it.")
  across <- multilayer & rows[, 2] != rows[, 4]
  refuse(across, " joins two layers, which a multiplex network cannot.")
  ends <- if (multilayer) c(from = 1, to = 3, layer = 2) else c(from = 1, to = 2, layer = 3)
  edges <- list2DF(lapply(ends, function(at) unname(rows[, at])))
  # An attribute is `layer,name,type` for one layer or `name,type` for all, which come last.
  local <- attributes[, 3] != ""
  taken <- rep(fixed, nrow(rows))
  for (at in order(!local)) {
    own <- !local[at] | edges$layer == attributes[at, 1]
    name <- attributes[at, 1 + local[at]]
    taken[own] <- taken[own] + 1
    values <- edges[[name]] %||% rep(if (name == "weight") 1 else NA, nrow(rows))
    cells <- mpx_cells(rows[own, , drop = FALSE], taken[own])
    edges[[name]] <- replace(values, own, mpx_values(cells, attributes[at, 2 + local[at]]))
  }
  edges
}
