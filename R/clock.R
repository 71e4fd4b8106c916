# Dates are held as seconds since 1970. An *instant* counts them in UTC, and a *clock* time counts
# them as a wall clock shows them. Where there is no zone, the two are the same.

seconds_per_day <- 86400
period_seconds <- c(hour = 3600, day = seconds_per_day, week = 7 * seconds_per_day)
period_months <- c(month = 1, quarter = 3, year = 12)
period_units <- c(names(period_seconds), names(period_months))

# Where TZ is unset, lubridate asks the system for its zone as it loads, which warns in containers.
.onLoad <- function(libname, pkgname) {
  withr::with_envvar(c(TZ = "UTC"), loadNamespace("lubridate"))
}

# In seconds. A numeric `unit` is its own length.
usual_length <- function(unit) {
  lengths <- c(period_seconds, period_months * 365.25 / 12 * seconds_per_day)
  if (is.numeric(unit)) unit else lengths[[unit]]
}

utc <- function(seconds) {
  .POSIXct(seconds, "UTC")
}

wall_clock <- function(x) {
  if (inherits(x, "Date")) {
    return(floor(as.numeric(x)) * seconds_per_day)
  }
  fields <- as.POSIXlt(x)
  as.numeric(as.Date(fields)) * seconds_per_day + fields$hour * 3600 + fields$min * 60 + fields$sec
}

# The name of a POSIXct's zone. NULL for anything else, and for rules such as "UTC+3", which
# lubridate cannot look up.
zone_of <- function(x) {
  if (!inherits(x, "POSIXt")) {
    return(NULL)
  }
  zone <- lubridate::tz(x)
  if (zone == "") zone <- suppressWarnings(Sys.timezone())
  if (zone %in% c("UTC", "GMT") || zone %in% OlsonNames()) zone
}

to_clock <- function(instants, zone) {
  if (is.null(zone) || zone == "UTC") instants else wall_clock(.POSIXct(instants, zone))
}

# A time that the clocks skip becomes the moment of the change. Of one that they show twice,
# `repeated` picks the "pre" or the "post".
to_instants <- function(clock, zone, repeated = "pre") {
  if (is.null(zone) || zone == "UTC") {
    return(clock)
  }
  as.numeric(lubridate::force_tz(utc(clock), zone, roll_dst = c("boundary", repeated)))
}

# The clock time at which the period of each clock time starts. Weeks start on Monday.
floor_clock <- function(clock, unit) {
  as.numeric(lubridate::floor_date(utc(clock), unit, week_start = 1))
}

# `clock`, which starts a period, moved on by `count` periods.
add_periods <- function(clock, count, unit) {
  if (unit %in% names(period_seconds)) {
    return(clock + count * period_seconds[[unit]])
  }
  as.numeric(utc(clock) + lubridate::period(month = count * period_months[[unit]]))
}

# With no `unit`, as precisely as the clock times need.
format_instants <- function(clock, unit = NULL) {
  fields <- as.POSIXlt(utc(clock))
  if (identical(unit, "quarter")) {
    return(sprintf("%d-Q%d", fields$year + 1900L, fields$mon %/% 3L + 1L))
  }
  whole <- function(seconds) all(clock %% seconds == 0, na.rm = TRUE)
  unit <- unit %||% if (whole(seconds_per_day)) "day" else if (whole(60)) "minute" else "second"
  text <- format(fields, switch(unit,
    year = "%Y",
    month = "%Y-%m",
    week = ,
    day = "%Y-%m-%d",
    hour = ,
    minute = "%Y-%m-%d %H:%M",
    second = "%Y-%m-%d %H:%M:%S"
  ))
  if (whole(1)) text else paste0(text, gsub("^.|[.]?0*$", "", sprintf("%.6f", clock %% 1)))
}

# Labels for `at`, on the scale of `times`, which is a calendar or comes from read_times().
format_times <- function(at, times, unit = times$unit) {
  if (!times$dated) {
    return(as_label(at))
  }
  clock <- to_clock(at, times$zone)
  labels <- format_instants(clock, unit)
  again <- at - to_instants(clock, times$zone) > 1
  replace(labels, again, paste(labels[again], "(repeated)"))
}
