# The one way to the workers of a cluster: a round of parallel::clusterApply(), one job each.

# The nodes of a mirai cluster are not tied to its processes, which take jobs in turn. So a job may
# reach the wrong worker, and is sent again. One that has not answered so many rounds is gone.
most_delivery_rounds <- 50

# Returns the cluster's `team`: an environment with the `cluster` and the process that is its
# `owner`; for each worker, its `ids` and how many are `sharing` its machine; for each node, the
# worker that its `route` last led to; and the `failure` that ended the team, if any has.
check_cluster <- function(cluster) {
  if (!inherits(cluster, "cluster") || length(cluster) == 0) {
    abort("`cluster` must be NULL or a cluster with workers, as parallel::makeCluster() returns.")
  }
  team <- rlang::new_environment(list(
    cluster = cluster, owner = Sys.getpid(), route = seq_along(cluster)
  ))
  found <- meet_workers(team)
  own <- introduce_worker(list())
  for (rank in seq_along(found)) {
    if (!identical(found[[rank]]$build, own$build)) {
      abort(
        "Every worker needs ", own$build, ", as here, but ", worker_name(team, rank), " has ",
        found[[rank]]$build, ". Install it there, in a library that R finds when it starts."
      )
    }
  }
  team$ids <- names(found)
  machines <- vapply(found, `[[`, "", "machine")
  team$sharing <- as.vector(table(machines)[machines])
  ask_workers(new_lease(team), leave_terminal, cpp_process_group())
  team
}

# What each worker says of itself, by id.
meet_workers <- function(team) {
  count <- length(team$cluster)
  # A worker without the package could not read a function of it.
  introduce <- `environment<-`(introduce_worker, baseenv())
  found <- list()
  for (round in seq_len(most_delivery_rounds)) {
    for (reply in run_round(team, introduce, rep(list(list()), count))) found[[reply$id]] <- reply
    if (length(found) == count) {
      return(found)
    }
  }
  abort(
    "The cluster has ", counted(count, "node"), ", but ", counted(length(found), "worker"),
    " answered. Each node must be a process of its own, and have started."
  )
}

# Some integers travel as bytes, so their order matters too.
introduce_worker <- function(job) {
  build <- "no duase"
  if (requireNamespace("duase", quietly = TRUE)) {
    build <- paste0("duase ", getNamespaceVersion("duase"), " (", .Platform$endian, "-endian)")
  }
  machine <- Sys.info()[["nodename"]]
  id <- paste(machine, Sys.getpid(), tempdir())
  list(ticket = job$ticket, id = id, machine = machine, build = build)
}

# A terminal sends Ctrl-C to a whole `group` of processes. A worker that is interrupted while it
# reads or writes drops half of a message, and its connection is of no use after that.
leave_terminal <- function(store, group) {
  if (group == cpp_process_group()) cpp_leave_process_group()
}

worker_name <- function(team, rank) {
  node <- team$cluster[[rank]]
  host <- if (is.list(node)) node[["host"]]
  paste0(
    "worker ", rank, " of ", length(team$cluster),
    if (rlang::is_string(host)) paste0(" (on ", quoted(host), ")")
  )
}

# What this process knows: the `tickets` that it has given out, its `leases`, and, if it is a
# worker, the `stores` that it keeps for those of another.
worker_state <- rlang::new_environment(list(tickets = 0, leases = list(), stores = list()))

# A lease is the right to one store on every worker, for as long as anything refers to it. It holds
# its team weakly, so that a saved one holds none.
new_lease <- function(team) {
  token <- new.env(parent = emptyenv())
  lease <- list(key = basename(tempfile("")), token = token, team = rlang::new_weakref(token, team))
  worker_state$leases[[lease$key]] <- lease$team
  lease
}

# NULL if the lease was saved and read back, or has passed to a forked process.
lease_team <- function(lease) {
  team <- if (is.list(lease) && rlang::is_weakref(lease$team)) rlang::wref_value(lease$team)
  if (identical(team$owner, Sys.getpid())) team
}

# Has the workers `empty` their stores now. Otherwise these go in the first round after the lease is
# collected. It runs as an error unwinds, and must not hide that with another.
end_lease <- function(lease, empty) {
  try(ask_workers(lease, empty), silent = TRUE)
  worker_state$leases[[lease$key]] <- NULL
}

# The list of task(store, each[[worker]], ...) from every worker, where `store` is an environment.
# `task` must be a function of a package, as any other would take its surroundings along.
ask_workers <- function(lease, task, ..., each = NULL) {
  team <- lease_team(lease)
  worker_state$leases <- Filter(function(own) !is.null(rlang::wref_key(own)), worker_state$leases)
  threads <- getOption("duase.threads")
  shared <- list(
    key = lease$key, kept = names(worker_state$leases), task = task,
    threads = if (!is.null(threads)) resolve_threads(threads)
  )
  jobs <- lapply(seq_along(team$cluster), function(rank) {
    arguments <- c(each[rank], list(...))
    c(shared, list(id = team$ids[rank], sharing = team$sharing[rank], arguments = arguments))
  })
  replies <- deliver_jobs(team, jobs)
  lapply(seq_along(replies), function(rank) {
    reply <- replies[[rank]]
    if (!is.null(reply$refusal)) abort(reply$refusal)
    if (!is.null(reply$error)) abort("On ", worker_name(team, rank), ": ", reply$error)
    reply$value
  })
}

# The reply of each worker to its own job.
deliver_jobs <- function(team, jobs) {
  replies <- vector("list", length(jobs))
  for (round in seq_len(most_delivery_rounds)) {
    for_nodes <- jobs[team$route]
    found <- run_round(team, do_job, for_nodes)
    ranks <- match(vapply(found, `[[`, "", "id"), team$ids)
    done <- which(ranks == team$route & lengths(for_nodes) > 0)
    replies[ranks[done]] <- found[done]
    jobs[ranks[done]] <- list(list())
    if (setequal(ranks, team$route)) team$route <- ranks
    if (all(lengths(jobs) == 0)) {
      return(replies)
    }
  }
  missing <- c(setdiff(team$route, ranks), which(lengths(jobs) > 0))
  team$failure <- lost_worker(team, missing[1], "it does not answer")
  check_team(team)
}

# On a worker. Whatever happens there is a reply, or the round would never end.
do_job <- function(job) {
  own <- introduce_worker(job)[c("ticket", "id")]
  reply <- tryCatch(
    if (identical(job$id, own$id)) list(value = run_task(job)),
    duase_error = function(error) list(refusal = conditionMessage(error)),
    error = function(error) list(error = conditionMessage(error)),
    interrupt = function(signal) list(error = "the work was interrupted.")
  )
  c(own, reply)
}

run_task <- function(job) {
  drop_stores(job$kept)
  store <- worker_state$stores[[job$key]] %||% new.env(parent = emptyenv())
  worker_state$stores[[job$key]] <- store
  local_threads(
    job$threads %||% getOption("duase.threads") %||% max(1, available_cores() %/% job$sharing)
  )
  do.call(job$task, c(list(store), job$arguments), quote = TRUE)
}

drop_stores <- function(kept) {
  is_kept <- names(worker_state$stores) %in% kept
  is_large <- vapply(worker_state$stores, function(store) isTRUE(store$is_large), NA)
  worker_state$stores <- worker_state$stores[is_kept]
  if (any(is_large & !is_kept)) gc()
}

# The replies of `answer` to the `jobs`. Each repeats its job's ticket, so that the reply to an
# earlier call is never taken for it.
run_round <- function(team, answer, jobs) {
  check_team(team)
  ticket <- worker_state$tickets <- worker_state$tickets + 1
  replies <- with_interrupt_deferred({
    team$failure <- "A call to the cluster was cut short, and left its workers out of step."
    replies <- try_workers(team$cluster, lapply(jobs, c, ticket = ticket), answer)
    team$failure <- find_failure(team, replies, ticket)
    replies
  })
  if (!is.null(team$failure)) check_team(team)
  replies
}

try_workers <- function(cluster, jobs, answer) {
  tryCatch(parallel::clusterApply(cluster, jobs, answer), error = identity)
}

check_team <- function(team) {
  # R gives the number of a closed connection to the next one, which may be a file.
  is_open <- function(node) {
    connection <- if (is.list(node)) node[["con"]]
    !inherits(connection, "connection") || parallelly::isConnectionValid(connection)
  }
  closed <- which(!vapply(team$cluster, is_open, NA))
  failure <- if (length(closed) > 0) {
    paste0("The cluster is closed: there is no connection to ", worker_name(team, closed[1]), ".")
  }
  failure <- failure %||% team$failure
  if (!is.null(failure)) {
    abort(failure, " Start a new cluster, and give it the edges with as_multiplex(cluster = ).")
  }
}

lost_worker <- function(team, rank, why) {
  name <- if (is.na(rank)) "a worker" else worker_name(team, rank)
  paste0("The cluster has lost ", name, ": ", why, ".")
}

# A sentence, or NULL if every worker has replied.
find_failure <- function(team, replies, ticket) {
  lost <- function(node, why) lost_worker(team, team$route[node], why)
  if (inherits(replies, "error")) {
    # The error does not say whose it is, and not every kind of cluster can call one node alone.
    is_silent <- function(node) {
      alone <- team$cluster[node]
      inherits(alone, "cluster") && inherits(try_workers(alone, 1, is.null), "error")
    }
    return(lost(Position(is_silent, seq_along(team$cluster)), conditionMessage(replies)))
  }
  is_stray <- function(reply) !is.list(reply) || !identical(reply[["ticket"]], ticket)
  node <- Position(is_stray, replies)
  if (!is.na(node)) lost(node, "it has stopped, or is still answering an earlier call")
}

# Ctrl-C takes effect once `code` has run, so that no reply is left unread. A second does not wait.
with_interrupt_deferred <- function(code) {
  is_pending <- FALSE
  result <- withCallingHandlers(code, interrupt = function(signal) {
    if (!is_pending) {
      is_pending <<- TRUE
      tryInvokeRestart("resume")
    }
  })
  if (is_pending) rlang::interrupt()
  result
}
