# A simulated daily log: at `share = 1`, 2 million events among 500,000 nodes over 365 days.
# Activity is log-normal, so that most nodes have a few events and some have thousands. Four in five
# events stay within one of four groups, until group 1 turns to group 2 on `change_day`.
simulate_daily_log <- function(share = 1, days = 365, change_day = 200) {
  nodes <- 500000 * share
  count <- 2000000 * share
  group <- rep_len(1:4, nodes)
  activity <- stats::rlnorm(nodes, sdlog = 1.5)
  day <- sample.int(days, count, replace = TRUE)
  from <- sample.int(nodes, count, replace = TRUE, prob = activity)
  favoured <- ifelse(group[from] == 1 & day >= change_day, 2L, group[from])
  target <- ifelse(stats::runif(count) < 0.8, favoured, sample.int(4, count, replace = TRUE))
  to <- integer(count)
  for (each in 1:4) {
    members <- which(group == each)
    to[target == each] <- sample(members, sum(target == each), TRUE, activity[members])
  }
  list(
    events = data.frame(from = from, to = to, time = as.Date("2023-01-01") + day - 1),
    nodes = data.frame(node = seq_len(nodes), group = group),
    change = as.Date("2023-01-01") + change_day - 1
  )
}
