# Writes the bundled tables. From the project's root: Rscript tests/datasets/export.R
# rstyle/datasets/bundled.py describes the format.
sources <- list(
  ISLR2 = setdiff(data(package = "ISLR2")$results[, "Item"], c("Khan", "NCI60", "Fund", "NYSE")),
  datasets = c("mtcars", "iris", "swiss", "longley", "warpbreaks", "airquality", "ToothGrowth", "trees"),
  carData = c("Duncan", "Prestige")
)

# The narrowest of numpy's types that holds the values exactly.
storage_of <- function(values) {
  if (anyNA(values) || any(values != round(values))) return("<f8")
  if (all(abs(values) < 2^7)) "<i1" else if (all(abs(values) < 2^15)) "<i2" else "<i4"
}

encode <- function(column) {
  if (is.character(column)) return(list(about = list(type = "character", values = I(column))))
  about <- list(type = if (is.factor(column)) "factor" else if (anyNA(column)) "double" else typeof(column))
  if (is.factor(column)) {
    about <- c(about, list(levels = I(levels(column)), ordered = is.ordered(column)))
    column <- ifelse(is.na(column), -1, as.integer(column) - 1)
  }
  about$storage <- storage_of(column)
  # R's NA is a signalling NaN, on which numpy would warn.
  values <- if (about$storage == "<f8") replace(as.double(column), is.na(column), NaN) else as.integer(column)
  list(about = about, bytes = writeBin(values, raw(), size = as.integer(substring(about$storage, 3)), endian = "little"))
}

for (package in names(sources)) for (name in sources[[package]]) {
  table <- getExportedValue(package, name)
  parts <- lapply(c(list(type.convert(rownames(table), as.is = TRUE)), table), encode)
  header <- list(rows = nrow(table), names = I(names(table)), columns = unname(lapply(parts, `[[`, "about")))
  file <- gzfile(file.path("rstyle/datasets/tables", paste0(name, ".gz")), "wb", compression = 9)
  writeLines(jsonlite::toJSON(header, auto_unbox = TRUE, na = "null"), file, useBytes = TRUE)
  writeBin(unlist(lapply(parts, `[[`, "bytes"), use.names = FALSE), file)
  close(file)
}
