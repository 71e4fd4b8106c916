# From a path to lines of text.

check_paths <- function(paths, arg = deparse(substitute(paths))) {
  if (!is.character(paths) || length(paths) == 0 || anyNA(paths)) {
    abort("`", arg, "` must be one or more paths, as text.")
  }
  absent <- !file.exists(paths)
  if (any(absent)) abort("There is no file ", quoted(paths[absent]), ". Check the path.")
  paths
}

# A pattern for file names that end in one of `extensions`, compressed or not.
extension_pattern <- function(extensions) {
  paste0("(?i)[.](", paste(extensions, collapse = "|"), ")([.](gz|bz2|xz))?$")
}

# Replaces each folder by its files that have one of `extensions`.
expand_folders <- function(paths, extensions) {
  unlist(lapply(paths, function(path) {
    if (!dir.exists(path)) {
      return(path)
    }
    files <- sort(list.files(path, full.names = TRUE), method = "radix")
    files <- files[grepl(extension_pattern(extensions), files, perl = TRUE)]
    if (length(files) == 0) {
      abort("The folder ", quoted(path), " has no file ending in ", listed(extensions), ".")
    }
    files
  }))
}

# The value of `reading`, with the file's name in any complaint that a library or we make.
naming_file <- function(file, reading) {
  outcome <- tryCatch(reading, error = identity, warning = identity)
  if (!inherits(outcome, "condition")) {
    return(outcome)
  }
  abort("Cannot read ", quoted(file), ". ", conditionMessage(outcome))
}

# Calls read(path) on the file as uncompressed UTF-8.
with_text_file <- function(file, encoding, read) {
  if (!rlang::is_string(encoding)) abort("`encoding` must be one name, such as \"latin1\".")
  frame <- environment()
  # Most files need none, and making one takes as long as reading a small file.
  delayedAssign("folder", withr::local_tempdir(.local_envir = frame))
  naming_file(file, {
    path <- unzip_files(file, folder)
    if (length(path) != 1) {
      abort(
        "It holds ", counted(length(path), "file"), ", and not one table. ",
        "Unpack it with unzip(), and give the files or their folder."
      )
    }
    read(decode_file(decompress_file(path, folder), encoding, folder))
  })
}

refuse_damage <- function(...) {
  abort("It is damaged or cut short. Download or copy it again.")
}

# The files of a zip archive, put under `folder`; any other path as it is. The package zip checks
# their CRCs, which utils::unzip() does not.
unzip_files <- function(path, folder) {
  if (!has_bytes("(?i)[.]zip$", path)) {
    return(path)
  }
  names <- tryCatch(zip::zip_list(path)$filename, error = refuse_damage)
  # Folders, and the hidden files that macOS adds.
  unlist(lapply(names[!has_bytes("/$|(^|/)[.][^/]*$", names)], function(name) {
    own <- tempfile(tmpdir = folder)
    tryCatch(zip::unzip(path, name, junkpaths = TRUE, exdir = own), error = refuse_damage)
    list.files(own, full.names = TRUE)
  }))
}

# R reads gzip, bzip2 and xz, but may stop at damage without a word. So a copy of the file gets one
# more member, which comes out only if all before it were sound.
decompress_file <- function(path, folder) {
  probe <- file(path, "rt")
  kind <- summary(probe)$class
  close(probe)
  if (kind == "file") {
    # Newer versions of R take a bzip2 file for text unless its first ten bytes are sound.
    is_bzip2 <- identical(readBin(path, "raw", 3), charToRaw("BZh"))
    return(if (is_bzip2 && has_bytes("(?i)[.]bz2$", path)) refuse_damage() else path)
  }
  copies <- file.path(folder, c(".packed", ".plain"))
  end <- charToRaw("The end of a sound archive.")
  stopifnot(file.copy(path, copies[1], copy.mode = FALSE))
  last <- getExportedValue("base", kind)(copies[1], "ab")
  writeBin(end, last)
  close(last)
  input <- withr::local_connection(gzfile(copies[1], "rb"))
  output <- withr::local_connection(file(copies[2], "wb"))
  held <- raw()
  while (length(bytes <- tryCatch(readBin(input, "raw", 2^22), condition = refuse_damage)) > 0) {
    bytes <- c(held, bytes)
    held <- utils::tail(bytes, length(end))
    writeBin(`length<-`(bytes, length(bytes) - length(held)), output)
  }
  if (identical(held, end)) copies[2] else refuse_damage()
}

decode_file <- function(path, encoding, folder) {
  if (toupper(encoding) %in% c("UTF-8", "UTF8")) {
    return(path)
  }
  text <- iconv(list(readBin(path, "raw", file.size(path))), encoding, "UTF-8")
  if (is.na(text)) abort("It is not ", encoding, " text. Give its true `encoding`.")
  writeLines(text, file.path(folder, ".decoded"), sep = "", useBytes = TRUE)
  file.path(folder, ".decoded")
}

refuse_encoding <- function(where) {
  abort(
    where, " is not UTF-8 text. Unless the file is damaged, save it as UTF-8 CSV, or give its ",
    "`encoding`, such as \"windows-1252\" or \"UTF-16\"."
  )
}

read_lines <- function(path, count = -1) {
  start <- readBin(path, "raw", 2^12)
  nul <- match(TRUE, start == 0)
  if (!is.na(nul)) refuse_encoding(paste("Line", 1 + sum(start[seq_len(nul)] == 10)))
  lines <- readLines(path, count, warn = FALSE, skipNul = TRUE)
  if (length(lines) > 0) lines[1] <- replace_bytes("^\\xef\\xbb\\xbf", "", lines[1])
  lines
}
