# Answers r_side.py: one JSON request a line on standard input, one JSON reply a line on standard output.
suppressMessages({
  for (package in c("MASS", "boot", "splines", "survival", "leaps", "glmnet", "car", "pls", "broom", "ISLR2"))
    library(package, character.only = TRUE)
})
options(warn = -1)
pdf(NULL)
folder <- commandArgs(trailingOnly = TRUE)[1]

receive <- function(item) {
  if (item$kind == "string") return(item$text)
  if (item$kind == "frame") return(list2DF(lapply(item$columns, receive)))
  if (item$kind == "sparse") return(do.call(Matrix::sparseMatrix, lapply(item$columns, receive)))
  shape <- unlist(item$shape)
  values <- readBin(item$path, "double", prod(shape))
  unlink(item$path)
  values[is.nan(values)] <- NA
  if (length(shape) > 1) dim(values) <- shape
  switch(item$kind,
    factor = structure(as.integer(values), levels = unlist(item$levels), class = "factor"),
    text = unlist(item$levels)[values],
    logical = values > 0,
    values
  )
}

# The same rule as timing.py: the least of repeated runs, within a budget of time.
measure <- function(request) {
  scope <- list2env(lapply(request$data, receive), parent = globalenv())
  eval(parse(text = request$setup), scope)
  work <- parse(text = request$work)
  clock <- if (request$cpu) function() sum(proc.time()[1:2]) else function() as.numeric(Sys.time())
  times <- numeric()
  invisible(gc())
  repeat {
    start <- clock()
    runs <- 0
    repeat {
      scope$result <- eval(work, scope)
      runs <- runs + 1
      if (!request$cpu || clock() - start >= 0.02) break
    }
    times <- c(times, (clock() - start) / runs)
    spent <- sum(times * runs) / request$patience
    if (spent > 3 || (spent > 0.3 && length(times) >= 3) || length(times) >= 200) break
  }
  answer <- eval(parse(text = request$answer), scope)
  writeBin(as.double(unlist(if (isS4(answer)) as.matrix(answer) else answer)), file.path(folder, "answer"))
  list(seconds = min(times))
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  sink(nullfile())
  reply <- tryCatch(suppressMessages(measure(jsonlite::parse_json(line))), error = function(e) list(error = conditionMessage(e)))
  sink()
  cat(jsonlite::toJSON(reply, auto_unbox = TRUE, digits = NA), "\n", sep = "")
  flush(stdout())
}
