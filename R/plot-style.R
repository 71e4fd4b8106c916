# Okabe and Ito's colours, which colour-blind readers can tell apart.
plot_colours <- c(
  blue = "#0072B2", vermillion = "#D55E00", green = "#009E73", orange = "#E69F00",
  purple = "#CC79A7", sky = "#56B4E9", yellow = "#F0E442", black = "#000000"
)

plot_theme <- function() {
  ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid.minor = ggplot2::element_blank(), plot.title.position = "plot")
}

# Each is the colour farthest, by CIEDE2000, from all before it, in normal vision and in the three
# kinds of colour blindness.
extra_colours <- c(
  "#880055", "#554400", "#0011CC", "#66EE99", "#8877FF", "#446644", "#BB0033", "#AAAA66",
  "#775577", "#004488", "#997755", "#CC11BB"
)

# A scale for `count` categories. The one at place `pooled`, if any, is grey.
category_scale <- function(count, aesthetics = "colour", pooled = NULL) {
  colours <- c(unname(plot_colours), extra_colours)
  if (count > length(colours)) {
    return(ggplot2::scale_colour_viridis_d(aesthetics = aesthetics, na.value = "grey80"))
  }
  ggplot2::scale_colour_manual(
    values = replace(colours, pooled, "grey70"), aesthetics = aesthetics, na.value = "grey80"
  )
}

# An x axis for slices drawn at `places`, with no more labels than can be read.
slice_axis <- function(labels, places = seq_along(labels), most = 20) {
  shown <- which(!duplicated((places - places[1]) %/% ceiling((diff(range(places)) + 1) / most)))
  crowded <- sum(nchar(labels[shown], "width") + 2) > 60
  ggplot2::scale_x_continuous(
    breaks = places[shown], labels = labels[shown],
    guide = ggplot2::guide_axis(angle = if (crowded) 90 else 0)
  )
}
