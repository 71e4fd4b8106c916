# Refuses work that cannot fit, before any of it is tried. `what` starts the sentence.
check_memory <- function(bytes, what) {
  limit <- getOption("duase.memory_limit") %||% min(system_memory(), free_memory(bytes))
  if (!is.numeric(limit) || length(limit) != 1 || is.na(limit)) {
    abort("The option `duase.memory_limit` must be one number of bytes.")
  }
  if (bytes > limit) {
    abort(
      what, " needs about ", format_bytes(bytes), " of memory, and the limit is ",
      format_bytes(limit), ". Ask for less, or raise `options(duase.memory_limit = )`, in bytes."
    )
  }
  invisible()
}

# What this and other processes hold cannot be had. That is worth asking only for a large job, and
# R's garbage is collected only if it stands in the way.
free_memory <- function(wanted) {
  ask <- function() ps::ps_system_memory()$avail
  if (wanted < 2^30) {
    return(Inf)
  }
  if (wanted > ask()) gc()
  ask()
}

# Asking the system takes longer than a small job, so each process asks once.
system_memory <- local({
  known <- NULL
  function() {
    if (!identical(known$process, Sys.getpid())) {
      bytes <- min(ps::ps_system_memory()$total, cgroup_limit())
      known <<- list(process = Sys.getpid(), bytes = bytes)
    }
    known$bytes
  }
})

# The least memory limit of the process's control groups and their ancestors, or Inf. Containers
# and job schedulers set these, and end a process that passes one.
cgroup_limit <- function(membership = "/proc/self/cgroup", root = "/sys/fs/cgroup") {
  read <- function(path) if (file.access(path, 4) == 0) readLines(path, warn = FALSE)
  lines <- read(membership)
  limits <- function(pattern, mount, file) {
    groups <- strsplit(sub(pattern, "", grep(pattern, lines, value = TRUE)), "/", fixed = TRUE)
    folders <- Reduce(file.path, unlist(groups), mount, accumulate = TRUE)
    unlist(lapply(file.path(folders, file), read))
  }
  found <- c(
    limits("^0::/", root, "memory.max"),
    limits("^[0-9]+:([^:]*,)?memory(,[^:]*)?:/", file.path(root, "memory"), "memory.limit_in_bytes")
  )
  min(Inf, as.numeric(grep("^[0-9]+$", found, value = TRUE)))
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "IEC")
}
