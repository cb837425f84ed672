# Describes the objects of saved files as JSON, for saved_files.py: Rscript saved_files.R OUTPUT FILE...
cells <- function(x) {
  if (is.factor(x)) return(list(kind = "factor", values = I(as.character(x)), levels = I(unique(na.omit(levels(x)))), ordered = is.ordered(x)))
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(format(x, "%F %H:%M:%OS6"), tz = "UTC")
  if (inherits(x, "Date")) return(list(kind = "time", values = I(sprintf("%.17g", 86400 * as.numeric(x)))))
  if (inherits(x, "POSIXct")) return(list(kind = "time", values = I(sprintf("%.17g", as.numeric(x)))))
  if (is.list(x)) return(list(kind = "list", items = lapply(unname(unclass(x)), describe)))
  attributes(x) <- NULL
  if (is.character(x)) return(list(kind = "text", values = I(ifelse(validEnc(x), x, iconv(x, "CP1252", "UTF-8")))))
  if (is.complex(x) || is.raw(x)) return(list(kind = "other"))
  list(kind = typeof(x), values = I(sprintf("%.17g", as.numeric(x))))
}

flat_columns <- function(x, name) {
  if (is.data.frame(x)) return(do.call(c, unname(Map(flat_columns, x, paste0(name, if (nzchar(name)) ".", names(x))))))
  if (NCOL(x) == 1) return(list(c(cells(x), name = name)))
  parts <- if (is.null(colnames(x))) seq_len(ncol(x)) else colnames(x)
  lapply(seq_along(parts), function(j) c(cells(unclass(x)[, j]), name = paste0(name, ".", parts[j])))
}

describe <- function(x) {
  if (is.data.frame(x)) return(list(kind = "frame", rows = I(rownames(x)), columns = flat_columns(x, "")))
  if (is.null(x) || !(is.atomic(x) || is.list(x))) return(list(kind = "other"))
  about <- cells(x)
  if (about$kind == "list") return(c(about, list(names = I(as.character(attr(x, "names"))))))
  if (about$kind %in% c("factor", "time")) return(about)
  axes <- if (is.null(dim(x))) list(attr(x, "names")) else dimnames(x)
  if (is.ts(x)) about$times <- I(as.numeric(time(x)))
  c(about, list(shape = I(as.integer(dim(x))), axes = lapply(unname(axes), function(names) I(as.character(names)))))
}

arguments <- commandArgs(TRUE)
described <- lapply(arguments[-1], function(path) {
  if (grepl("[.]rds$", path, ignore.case = TRUE)) return(describe(readRDS(path)))
  workspace <- new.env()
  describe(mget(load(path, workspace), workspace))
})
jsonlite::write_json(described, arguments[1], auto_unbox = TRUE, digits = NA, na = "null")
