# The times or layers of a network, as analyses and plots need them:
# * `labels`, and `over`, which says what they label;
# * `places`: where each lies, in usual periods from the first, which is at 1;
# * `exposure`: how much time the record covers in each, against a usual period.
axis_of <- function(network, over) {
  plain_axis(network[[paste0(over, "s")]], over)
}

# Evenly spaced, with nothing known but the labels.
plain_axis <- function(labels, over) {
  count <- length(labels)
  list(labels = labels, over = over, places = as.double(seq_len(count)), exposure = rep(1, count))
}
