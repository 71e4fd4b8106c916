clean_lines <- c(
  "from,to,layer,time,weight", "NA,007,trade,2023-01-15,1.5", "C\u00f4te d'Or,NA,aid,2023-02-03,2",
  "7,New York,trade,2023-02-20,1250.25"
)
clean_table <- data.frame(
  from = c("NA", "C\u00f4te d'Or", "7"), to = c("007", "NA", "New York"),
  layer = c("trade", "aid", "trade"), time = as.Date(c("2023-01-15", "2023-02-03", "2023-02-20")),
  weight = c(1.5, 2, 1250.25)
)

test_that("ways of saving a table do not change it", {
  variants <- list(
    clean_lines, chartr(",.", ";,", clean_lines), chartr(",", "\t", clean_lines),
    chartr(",", "|", clean_lines), gsub(",", " , ", clean_lines), paste0(clean_lines, ",,"),
    paste0("\"", gsub(",", "\",\"", clean_lines), "\""), c("# made up", "", clean_lines),
    c(paste0("\ufeff", clean_lines[1]), clean_lines[-1]), c("sep=,", clean_lines),
    c(paste0("#", clean_lines[1]), clean_lines[-1]),
    c(clean_lines[1], "", clean_lines[2], ",,,,", " ", clean_lines[3:4], ",,", ""),
    c(clean_lines[1], paste0(clean_lines[-1], ",")), sub("1250.25", "\"1,250.25\"", clean_lines),
    sub("1250,25", "1.250,25", chartr(",.", ";,", clean_lines))
  )
  for (lines in variants) {
    for (eol in c("\n", "\r\n")) {
      expect_identical(read_events(local_text(lines, eol = eol)), clean_table)
    }
  }
  for (title in c("Trade, aid and more", "Events,,,,")) {
    expect_message(table <- read_events(local_text(title, "", clean_lines)), "title.*line 1")
    expect_identical(table, clean_table)
  }
  expect_identical(read_events(local_text(clean_lines[-1]), names(clean_table)), clean_table)
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(read_events(local_text(variants[[9]])), clean_table)
})

test_that("compressed and re-encoded files are read", {
  path <- withr::local_tempfile()
  for (open in list(gzfile, bzfile, xzfile)) {
    connection <- open(path, "wb")
    writeLines(clean_lines, connection, useBytes = TRUE)
    close(connection)
    expect_identical(read_events(path), clean_table)
  }
  for (encoding in c("latin1", "UTF-16")) {
    writeBin(iconv(paste(clean_lines, collapse = "\n"), "UTF-8", encoding, toRaw = TRUE)[[1]], path)
    expect_refusal(read_events(path), "(Row 2|Line 1) .*`encoding`")
    expect_identical(read_events(path, encoding = encoding), clean_table)
  }
})

test_that("labels stay as typed, however far down they are", {
  labels <- c("007", "1234567890123456789", "NA", "1.10", "1e5", "TRUE", "+1", "-0", "a \"\"b")
  for (label in labels) {
    typed <- if (grepl("\"", label)) paste0("\"", label, "\"") else label
    for (above in c(0, 3000)) {
      lines <- c("from,to", rep("1,2", above), paste0(typed, ",2"), rep("1,2", above))
      expect_identical(read_events(local_text(lines))$from[above + 1], sub("\"\"", "\"", label))
    }
  }
  stamped <- read_events(local_text("from,time,to", "1,2023-01-05 08:00:00,2"))
  expect_identical(stamped, data.frame(from = 1L, time = .POSIXct(1672905600, "UTC"), to = 2L))
  expect_identical(read_events(local_text("a\tb", "\"Al\" Y\t5\" disk"))$a, "\"Al\" Y")
  expect_identical(read_events(local_text("a,b", "\"x, y,\nz\",#1", "#2,z"))$a, c("x, y,\nz", "#2"))
})

test_that("quoted fields may run over several lines", {
  for (note in c("x\n1,2,3\n4,5,6", "x\n\n\"y\", z", "C\u00f4te\nd'Or")) {
    for (above in c(0, 198, 3000)) {
      table <- data.frame(from = "a", to = "b", note = c(rep("c", above), note, "d", note))
      rows <- paste0("a,b,\"", gsub("\"", "\"\"", table$note), "\"")
      expect_identical(read_events(local_text("from,to,note", rows)), table)
      expect_identical(read_events(local_text("from,to,note", paste0(rows, ","))), table)
    }
  }
  wrapped <- read_events(local_text("from,to,\"long", "note\"", "a,b,c"))
  expect_identical(as.list(wrapped), list(from = "a", to = "b", "long\nnote" = "c"))
  expect_refusal(read_events(local_text("a,b", "1,\"x", "y\"", "1,2", "3")), "Line 5 has 1 field")
})

test_that("ids keep their zeros beside timestamps", {
  stamp <- "2023-01-05T08:00:00Z"
  for (sep in c(",", " ", "\t")) {
    row <- function(...) paste(..., sep = sep)
    plain <- rep(row(10, stamp, 20), 1000)
    expect_false(has_padded_numbers(local_text(plain), sep))
    read <- function(line) read_events(local_text(row("from", "time", "to"), plain, line, plain))
    expect_identical(read(row("007", stamp, 2))$from[1001], "007")
    expect_identical(read(row(1, stamp, "02"))$to[1001], "02")
    expect_identical(read(row(0, stamp, 2))[1001, "time"], .POSIXct(1672905600, "UTC"))
  }
})

test_that("leading zeros are seen at the ends of a file and of the pieces it is read in", {
  for (before in c(0, 60:66, 2^18 + -4:2)) {
    text <- paste0(strrep("1", before), if (before > 0) ",")
    expect_true(has_padded_numbers(local_text(paste0(text, "01"), eol = ""), ","))
    expect_false(has_padded_numbers(local_text(paste0(text, "101,0"), eol = ""), ","))
  }
})

test_that("a broken line is named, wherever it is", {
  faults <- c("a,b" = "has 2 fields", "a,b,c,d" = "has 4 fields", "\"a,b,c" = "has a field")
  for (line in names(faults)) {
    for (rows in list(c(0, 5), c(5, 0), c(3000, 0), c(3000, 3000))) {
      path <- local_text("from,to,layer", rep("a,b,c", rows[1]), line, rep("a,b,c", rows[2]))
      expect_refusal(read_events(path), paste("Line", rows[1] + 2, faults[[line]]))
    }
  }
  expect_refusal(as_multiplex(read_events(local_text("from,to", "a,b", "c,"))), "Row 2 has no node")
  expect_refusal(read_events(local_text("")), "empty")
  expect_refusal(read_events("no-such-file.csv"), "no file")
  expect_refusal(read_events(local_text("1 2", "3 4")), "`columns = `")
  expect_identical(dim(read_events(local_text("from,to"))), c(0L, 2L))
})

test_that("a point among semicolons is not guessed at", {
  path <- local_text("from;to;weight", "a;b;1.234", "b;c;5")
  expect_refusal(read_events(path), "1.234 may mark")
  expect_identical(read_events(path, dec = ".")$weight, c(1.234, 5))
  expect_identical(read_events(path, dec = ",")$weight, c(1234, 5))
})

test_that("several files are stacked by column name", {
  folder <- local_folder(a.csv = c("from,to", "100000,2"), b.csv = c("To;From", "3;x"))
  expect_identical(read_events(folder), data.frame(from = c("100000", "x"), to = 2:3))
  expect_refusal(read_events(c(folder, local_text("from,target", "1,2"))), "first file has")
  expect_message(read_events(local_text("from,to", "a,b", "from,to", "c,d")), "repeated: row 2")
})

test_that("muxViz files are read", {
  path <- local_text("1 1 2 1", "2  1 3 2.5 ", ext = ".edges")
  events <- read_events(path, c("layer", "from", "to", "weight"))
  expect_identical(edge_text(events), c("1 2 1 1 1", "1 3 2 1 2.5"))
  expect_refusal(read_events(path, c("from", "to")), "Line 1 has 4 fields")

  extended <- c("from", "layer", "to", "to_layer", "weight")
  events <- read_events(local_text("1 1 2 1 1", "1 1 3 2 5"), extended)
  expect_refusal(as_multiplex(events), "Row 2 joins two layers")
  expect_identical(edge_text(events[events$layer == events$to_layer, ]), "1 2 1 1 1")
})

test_that("what the first rows do not show is still read rightly", {
  late <- function(header, first, last) {
    unique(read_events(local_text(header, rep(first, 300), last))[[3]])
  }
  expect_identical(late("from,to,when", "a,b,2023.1", "a,b,2023.10"), c("2023.1", "2023.10"))
  expect_identical(late("from,to,score", "a,b,0.5", c("a,b,2", "a,b,")), c(0.5, 2, NA))
  expect_identical(late("from,to,weight", "a,b,1", "a,b,\"1,25\""), c(1, 1.25))
  expect_identical(late("from;to;weight", "a;b;1", "a;b;1.250,5"), c(1, 1250.5))
  expect_refusal(late("from;to;weight", "a;b;1", "a;b;1.250"), "decimals or thousands")
})

test_that("ids that look like decimals stay apart", {
  for (lines in list(
    c("from\tto", "1,1\t1,10"), c("from,to", "\"1,1\",\"1,10\""), c("from;to", "1,1;1,10"),
    c("a;b", "1,1;1,10")
  )) {
    expect_identical(unname(unlist(read_events(local_text(lines)))), c("1,1", "1,10"))
  }
})

test_that("each column has its own decimal mark", {
  events <- read_events(local_text("from\tto\tweight\tscore", "a\tb\t1.250\t3,7"))
  expect_identical(events[3:4], data.frame(weight = 1.25, score = 3.7))
  weights <- function(...) read_events(local_text("a\tb\tweight", paste0("a\tb\t", c(...))))[[3]]
  expect_identical(weights("1,250", "2.5"), c(1250, 2.5))
  expect_identical(weights("1.250", "2,5", "1 000"), c(1250, 2.5, 1000))
  expect_identical(weights("1,250", "2"), c("1,250", "2"))
  events <- read_events(local_text("a;b;score", "1,1;1,10;1,50"))
  expect_identical(edge_text(events, "a", "b", weight = "score"), "1,1 1,10 1 1 1.5")
})

test_that("no row is taken for a header", {
  words <- c("word1,word2,n", "of,the,9", "from,to,3", "to,be,2")
  expect_identical(expect_silent(read_events(local_text(words)))$word1, c("of", "from", "to"))
  expect_identical(read_events(local_text(words[-2]))$word1, c("from", "to"))
  expect_message(events <- read_events(local_text("Trade, aid", "from,to", "a,b")), "title")
  expect_identical(events, data.frame(from = "a", to = "b"))
  contacts <- local_text("20\t101\t102\tA\tB", "40\t101\t103\tA\tA")
  expect_refusal(read_events(contacts), "`columns = `")
  expect_identical(read_events(contacts, c("time", "from", "to", "x", "y"))$time, c(20L, 40L))
  expect_refusal(read_events(local_text("a,b,2023-01-05", "b,c,2023-01-06")), "`columns = `")
  expect_named(read_events(local_text("from,to,2019", "a,b,1")), c("from", "to", "2019"))
})

test_that("comments may stand anywhere, and labels may start like one", {
  for (above in c(1, 3000)) {
    for (sep in c(" ", ",", "\t")) {
      for (comment in c("# part2", "#part2", "% the second part, of two, or more")) {
        rows <- paste(c(rep("1", above), "#x", "2"), "3", sep = sep)
        events <- read_events(local_text(append(rows, comment, above)), c("from", "to"))
        expect_identical(events$from, c(rep("1", above), "#x", "2"))
      }
    }
  }
})

test_that("a line of spaces is no row, whatever the columns hold", {
  events <- read_events(local_text("from,to", "1,2.5", "   ", "3,4.5"))
  expect_identical(events, data.frame(from = c(1L, 3L), to = c("2.5", "4.5")))
})

test_that("spaces and tabs may be mixed", {
  events <- read_events(local_text("% sym", "1 2\t1 100"), c("from", "to", "weight", "time"))
  expect_identical(events, data.frame(from = 1L, to = 2L, weight = 1, time = 100L))
})

test_that("many files give one note", {
  folder <- do.call(local_folder, stats::setNames(
    rep(list(c("Trade", "from,to,layer", "a,b,x")), 6), paste0(1:6, ".csv")
  ))
  expect_length(capture_messages(read_events(folder)), 1)
})

test_that("tables of awkward labels are read back whole", {
  withr::local_seed(1)
  awkward <- c(
    "1", "01", "+1", "1.0", "1,1", "1,10", "1.1", "1.10", "1e3", "1000", "-0", "0", "NA", "TRUE",
    "2023-01-05", "2023-1-5", "12345678901234567890", "a,b", "a;b", "a|b", "a\tb", "a b", "a\nb",
    "5\" disk", "\"x", "x\"\"y", "\"", "it's", "a\\", "\\\"", "#tag", "%", "from", "to",
    "\u6771\u4eac", "\u0645\u0635\u0631", "\u00e9"
  )
  ways <- expand.grid(
    sep = c(",", ";", "\t", "|", " "), quote = c(TRUE, FALSE), packing = c(names(packers), "plain"),
    stringsAsFactors = FALSE
  )
  for (way in rep(seq_len(nrow(ways)), 2)) {
    sep <- ways$sep[way]
    labels <- sample(awkward[seq_len(sample(c(3, 12, length(awkward)), 1, prob = c(1, 1, 4)))], 3)
    count <- sample(c(2, 300), 1)
    # The rarest label may first come below the rows that settle the layout.
    draw <- function() c(sample(labels[1:2], count, replace = TRUE), labels[3])
    table <- data.frame(from = draw(), to = rev(draw()), weight = seq_len(count + 1) / 4)
    fields <- lapply(table[1:2], function(text) {
      quoted <- ways$quote[way] | grepl(paste0("[", sep, "\t\n\"]|^%"), text)
      ifelse(quoted, paste0("\"", gsub("\"", "\"\"", text), "\""), text)
    })
    lines <- paste(c("from", fields$from), c("to", fields$to), c("weight", table$weight), sep = sep)
    events <- read_events(local_packed(lines, ways$packing[way]))
    events[1:2] <- lapply(events[1:2], as.character)
    expect_identical(events, table, info = paste(encodeString(c(sep, labels)), collapse = " "))
  }
})

test_that("a quote that is left open far down is named", {
  rows <- rep("a,b,c", 3000)
  for (later in c("a,b,d", "a,b,\"d\"")) {
    path <- local_text("from,to,note", rows, "a,b,\"c", rows, later, rows)
    expect_refusal(read_events(path), "Line 3002 has a field that starts with a quotation mark")
  }
})

test_that("stray quotes in a tab-separated file join no rows", {
  events <- read_events(local_text("from\tto", "\"a\tb", "c\"\td\t\t"))
  expect_identical(events$from, c("\"a", "c\""))
})
