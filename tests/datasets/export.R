# Writes the bundled data sets. From the project's root, with rstyle installed: Rscript tests/datasets/export.R
# Each package gets a folder like the one that install_packages makes, with a file for each name that data() takes.
packages <- c("datasets", "MASS", "ISLR", "ISLR2", "carData", "faraway")
most_bytes <- 100e3
# The book's chapters on classification cannot do without these two.
whatever_their_size <- c("Caravan", "Default")

for (package in packages) {
  folder <- file.path("rstyle/datasets/packages", package)
  unlink(folder, recursive = TRUE)
  dir.create(folder, recursive = TRUE)
  # An object that shares a file with others is listed as "state.abb (state)".
  topics <- unique(sub(".*\\((.*)\\)", "\\1", data(package = package)$results[, "Item"]))
  for (topic in topics) {
    objects <- new.env()
    data(list = topic, package = package, envir = objects)
    size <- length(memCompress(serialize(as.list(objects), NULL), "xz"))
    if (size >= most_bytes && !topic %in% whatever_their_size) next
    # A grouped table carries a function, and only data is bundled.
    for (name in ls(objects)) attr(objects[[name]], "FUN") <- NULL
    save(list = ls(objects), envir = objects, file = file.path(folder, paste0(topic, ".rda")), compression_level = 9)
  }
  indexing <- "import sys, pathlib, rstyle.datasets.contents as c; c.write_index(pathlib.Path(sys.argv[1]))"
  stopifnot(system2("python", c("-c", shQuote(indexing), folder)) == 0)
}
