# Calls a C++ function whose last argument is `runner`. It gets threads and a progress bar named
# `task`, and its exceptions become errors of our class.
run_core <- function(cpp_function, ..., task = "Working", threads = getOption("duase.threads")) {
  frame <- environment()
  runner <- list(threads = resolve_threads(threads), report = progress_reporter(task, frame))
  tryCatch(
    cpp_function(..., runner),
    # An R function that the core has called cannot see the user's call.
    duase_error = function(error) stop(replace(error, "call", list(user_call()))),
    "std::bad_alloc" = function(error) abort(task, " needs more memory than is free."),
    "C++Error" = function(error) abort(conditionMessage(error))
  )
}

# A public function's `threads` is the default until it returns, so that it reaches every step.
local_threads <- function(threads, frame = parent.frame()) {
  if (!identical(threads, getOption("duase.threads"))) {
    withr::local_options(list(duase.threads = threads), .local_envir = frame)
  }
}

max_threads <- 256L

resolve_threads <- function(threads = getOption("duase.threads")) {
  min(check_count(threads %||% available_cores(), arg = "threads"), max_threads)
}

# Asking takes longer than embedding a small network, so the answer is kept for as long as the
# process and the settings that cap it stay the same.
available_cores <- local({
  known <- NULL
  function() {
    context <- list(Sys.getpid(), getOption("mc.cores"), Sys.getenv("_R_CHECK_LIMIT_CORES_"))
    if (!identical(known$context, context)) {
      known <<- list(context = context, cores = unname(parallelly::availableCores()))
    }
    known$cores
  }
})

# The bar is made at the first report, so that short calls pay nothing, and ends with `frame`.
progress_reporter <- function(task, frame) {
  bar <- NULL
  function(fraction) {
    bar <<- bar %||% cli::cli_progress_bar(task, total = 100, .envir = frame)
    cli::cli_progress_update(set = min(99, floor(100 * fraction)), id = bar, .envir = frame)
  }
}
