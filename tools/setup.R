# What tools/run.R and tools/test.R share: installing this checkout and whatever it lacks.
# It uses base R alone, because nothing else may be there yet.

# The packages that DESCRIPTION names in `fields`, as a named vector of least versions.
declared_packages <- function(root, fields) {
  entries <- read.dcf(file.path(root, "DESCRIPTION"), fields)
  entries <- trimws(unlist(strsplit(entries[!is.na(entries)], ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=\\s*|[)]", "", entries), "0.0")
  stats::setNames(versions, sub("\\s*[(].*", "", entries))
}

missing_packages <- function(wanted) {
  is_present <- function(name, version) {
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= version
  }
  unique(names(wanted)[!mapply(is_present, names(wanted), wanted)])
}

# The first library on the search path if it can be written to, and otherwise the user's own.
writable_library <- function() {
  if (file.access(.libPaths()[1], 2) != 0) {
    own <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep, fixed = TRUE)[[1]][1]
    dir.create(own, recursive = TRUE, showWarnings = FALSE)
    if (file.access(own, 2) != 0) stop("Set R_LIBS_USER to a folder that you can write to.")
    .libPaths(c(own, .libPaths()))
  }
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  .libPaths()[1]
}

# Debian's packages come built, which saves many minutes.
install_from_debian <- function(packages) {
  usable <- Sys.info()[["effective_user"]] == "root" && R.home() == "/usr/lib/R" &&
    nzchar(Sys.which("apt-get"))
  if (usable && length(packages) > 0) {
    system2("apt-get", c("update", "-qq"))
    # One name that Debian lacks would stop them all.
    known <- system2("apt-cache", c("pkgnames", "r-cran-"), stdout = TRUE)
    built <- intersect(paste0("r-cran-", tolower(packages)), known)
    system2(
      "apt-get", c("install", "-qq", "--no-install-recommends", built),
      stdout = FALSE, env = "DEBIAN_FRONTEND=noninteractive"
    )
  }
}

install_from_cran <- function(packages) {
  # testthat needs fs, which otherwise asks for a system library.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  repos <- getOption("repos")
  repos[repos == "@CRAN@"] <- "https://cloud.r-project.org"
  if (length(packages) > 0) {
    utils::install.packages(packages, writable_library(), repos = repos, Ncpus = core_count())
  }
}

core_count <- function() {
  min(8, max(1, parallel::detectCores(), na.rm = TRUE))
}

# Packages named in `optional` may fail to install.
install_missing <- function(wanted, optional) {
  writable_library()
  install_from_debian(missing_packages(wanted))
  install_from_cran(missing_packages(wanted))
  left <- setdiff(missing_packages(wanted), optional)
  if (length(left) > 0) stop("Could not install: ", toString(left), call. = FALSE)
}

# Builds in a copy, so that the checkout stays clean, and only if the sources have changed.
install_checkout <- function(root) {
  parts <- file.path(root, c("DESCRIPTION", "NAMESPACE", "R", "src", "man", "inst"))
  files <- c(parts[1:2], list.files(parts, recursive = TRUE, full.names = TRUE))
  sums <- unname(tools::md5sum(files[!grepl("[.](o|so|dll)$", files)]))
  stamp <- file.path(writable_library(), "duase", "sources.md5")
  if (file.exists(stamp) && identical(readLines(stamp), sums)) {
    return(invisible())
  }
  copy <- file.path(tempfile(), "duase")
  dir.create(copy, recursive = TRUE)
  file.copy(parts, copy, recursive = TRUE, copy.mode = FALSE)
  unlink(list.files(copy, "[.](o|so|dll)$", recursive = TRUE, full.names = TRUE))
  if (Sys.getenv("MAKEFLAGS") == "") Sys.setenv(MAKEFLAGS = paste0("-j", core_count()))
  message("Compiling duase, which takes a minute or two.")
  log <- tempfile()
  arguments <- c("CMD", "INSTALL", "-l", shQuote(c(writable_library(), copy)))
  if (system2(file.path(R.home("bin"), "R"), arguments, stdout = log, stderr = log) != 0) {
    writeLines(readLines(log), stderr())
    stop("duase did not compile.", call. = FALSE)
  }
  writeLines(sums, stamp)
}

set_up <- function(root, also = NULL, optional = NULL) {
  install_missing(c(declared_packages(root, c("Imports", "LinkingTo")), also), optional)
  install_checkout(root)
}
