# The times or layers of a network, as analyses and plots need them:
# * `labels`, and `over`, which says what they label;
# * `places`: where each lies, in usual periods from the first, which is at 1;
# * `unit`: that usual period, if it is one of `period_units`, and otherwise NULL;
# * `exposure`: how much time the record covers in each, against a usual period;
# * `summed`: whether the weights are known to follow `exposure`, being untransformed sums of the
#   events in each period;
# * `calendar`, for match_times().
axis_of <- function(network, over) {
  axis <- plain_axis(network[[paste0(over, "s")]], over)
  if (over != "time") {
    return(axis)
  }
  network <- check_network_fields(network)
  calendar <- network$calendar
  axis$places <- calendar$place - calendar$place[1] + 1
  axis["unit"] <- list(calendar$step)
  if (!is.null(calendar$unit)) axis$exposure <- calendar$covered / usual_length(calendar$unit)
  axis$summed <- calendar$summed && network$transform == "none"
  axis$calendar <- c(calendar, list(labels = network$times))
  axis
}

# Evenly spaced, with nothing known but the labels.
plain_axis <- function(labels, over) {
  count <- length(labels)
  list(
    labels = labels, over = over, places = as.double(seq_len(count)), unit = NULL,
    exposure = rep(1, count), summed = FALSE
  )
}
