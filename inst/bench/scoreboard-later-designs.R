later_quiet_designs <- list()
later_changing_designs <- list()
