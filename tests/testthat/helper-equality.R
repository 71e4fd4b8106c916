source(system.file("bench", "tests-designs.R", package = "duase"), local = TRUE)
