# Runs a script for `rstyle port --check`, and prints each statement's line, between two marks, before its output.
# The arguments are the script, the seed, the last line on which a statement may start, and the mark.
local({
  given <- commandArgs(trailingOnly = TRUE)
  mark <- given[4]

  # A port leaves these out, and they would open windows, install packages or leave the scratch folder.
  stand_ins <- new.env()
  for (name in c("View", "fix", "help", "?", "setwd", "install.packages", "update.packages", "install_github"))
    stand_ins[[name]] <- function(...) invisible()
  for (name in c("x11", "X11", "windows", "quartz", "dev.new"))
    stand_ins[[name]] <- function(...) grDevices::pdf(NULL)
  attach(stand_ins, name = "rstyle", warn.conflicts = FALSE)
  options(width = 80, useFancyQuotes = TRUE, device = stand_ins$dev.new)
  if (capabilities("ICU")) icuSetCollate(locale = "en_US")

  statements <- parse(given[1], keep.source = FALSE, encoding = "UTF-8")
  lines <- vapply(attr(parse(given[1], keep.source = TRUE, encoding = "UTF-8"), "srcref"), `[`, 0L, 1)
  set.seed(as.integer(given[2]))
  tryCatch(
    for (place in which(lines <= as.numeric(given[3]))) {
      if (sink.number() == 0) cat(mark, lines[place], mark, sep = "")
      source(exprs = statements[place], print.eval = TRUE, echo = FALSE)
    },
    error = function(error) {
      message(mark, conditionMessage(error))
      quit(status = 1)
    }
  )
})
