polecat_lines <- chartr("|", "\t", c(
  paste0(
    "Event ID|Event Date|Event Type|Event Intensity|Quad Code|Actor Name|Actor Country|",
    "Recipient Country|Source"
  ),
  "e1|2024-05-26|AID|10.00|MATERIAL COOPERATION|\"Al|Peru; None; Peru|Chad; Peru|O'Neil",
  "e2|2024-06-02|ACCUSE|-3.00|VERBAL CONFLICT|Bo\"|Fiji|Chad|None"
))
polecat_table <- data.frame(
  from = c("Peru", "Peru", "Fiji"), to = "Chad", layer = c("AID", "AID", "ACCUSE"),
  quad = rep(c("MATERIAL COOPERATION", "VERBAL CONFLICT"), 2:1), intensity = c(10, 10, -3),
  time = as.Date(c("2024-05-26", "2024-05-26", "2024-06-02"))
)

test_that("the known quirks of POLECAT's files change nothing", {
  header <- polecat_lines[1]
  rows <- polecat_lines[-1]
  variants <- list(
    polecat_lines, c(paste0(header, "\tVersion\tText"), rows), c(header, paste0(rows, "\t\t\t")),
    c(header, rows[1], paste0(rows[2], "\t\t")),
    c(sub("Event Intensity", "Intensity", header), rows),
    c(tolower(chartr(" ", "_", header)), rows), sub("; ", "\u00a0;\u00a0", polecat_lines),
    c(header, rows[1], paste0(rows[2], "\xe9")), chartr("\t\"", ",'", polecat_lines)
  )
  for (lines in variants) expect_identical(read_polecat(local_text(lines)), polecat_table)
})

test_that("an event that arrives twice counts once", {
  folder <- local_folder(a.txt = polecat_lines[1:2], c.txt = polecat_lines[1], notes.md = "")
  connection <- gzfile(file.path(folder, "b.txt.gz"), "w")
  writeLines(c(polecat_lines, sub("e2(.*)Fiji", "e3\\1None", polecat_lines[3])), connection)
  close(connection)
  expect_message(events <- read_polecat(folder), "Of 4 rows, 1 joined no .* and 1 repeated")
  expect_identical(events, polecat_table)
})

test_that("a Dataverse download is read, and rows without a date are counted", {
  undated <- sub("e2\t2024-06-02", "e3\tNone", polecat_lines[3])
  folder <- local_folder(
    a.txt = c(polecat_lines[1], undated, polecat_lines[2]), b.txt = polecat_lines[c(1, 3, 1)],
    MANIFEST.TXT = "a.txt (text/plain) 300 bytes."
  )
  archive <- withr::local_tempfile(fileext = ".zip")
  zip::zip(archive, list.files(folder), root = folder)
  for (path in c(folder, archive)) {
    expect_message(events <- read_polecat(path), "Of 4 rows, 1 had no date and 1 repeated the head")
    expect_identical(events, polecat_table)
  }
  expect_message(none <- read_polecat(local_text(polecat_lines[1], undated)), "1 had no date")
  expect_identical(nrow(none), 0L)
  late <- local_text(polecat_lines[1], undated, sub("Fiji", "950", polecat_lines[3]))
  expect_refusal(read_polecat(late), "line up")
})

test_that("broken files are refused", {
  read <- function(...) read_polecat(local_text(...))
  expect_refusal(read(polecat_lines, "e3\t2024-06-02\tAID"), "Line 4 has 3 fields")
  expect_refusal(read(sub("Actor Country", "Actor", polecat_lines)), "\"Actor Country\"")
  expect_refusal(read(sub("Fiji", "950", polecat_lines)), "Row 2 .*line up")
  expect_refusal(read(sub("2024-06-02", "soon", polecat_lines)), "Row 2 .*Event Date")
  expect_refusal(read(sub("-3.00", "high", polecat_lines)), "Row 2 .*Intensity")
})

test_that("the real samples give 28 and 122 events", {
  count <- function(file) nrow(suppressMessages(read_polecat(real_data("polecat", file))))
  expect_identical(count("events_99.txt"), 28L)
  expect_identical(count("events_resaved.csv"), 122L)
})
