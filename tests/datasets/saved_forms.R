# Writes the files that test_saved_format.py reads. From the project's root: Rscript tests/datasets/saved_forms.R
folder <- "tests/datasets/forms"
dir.create(folder, showWarnings = FALSE)
path <- function(name) file.path(folder, name)

price <- "\x80 caf\xe9"
Encoding(price) <- "latin1"
plain <- list(
  whole = c(1L, NA), real = c(0.1, NA, NaN, -Inf), flag = c(TRUE, NA), bytes = as.raw(c(0, 255)), wave = 1 - 2i,
  text = c("a b\n\\?\"\t", "", NA, "NA", "\u00e9\u4e2d", price), down = 10:1, steps = as.numeric(3:5),
  sorted = sort(c(b = 2, a = 1)), digits = as.character(c(0.1 + 0.2, 1e5, 1e-4, 123456, NA, NaN)),
  counts = as.character(c(100000L, NA))
)
for (version in 2:3) {
  saveRDS(plain, path(sprintf("xdr%d.rds", version)), version = version, compress = FALSE)
  saveRDS(plain, path(sprintf("ascii%d.rds", version)), version = version, ascii = TRUE, compress = FALSE)
  writeBin(serialize(plain, NULL, xdr = FALSE, version = version), path(sprintf("native%d.rds", version)))
}
writeBin(serialize(plain, NULL, ascii = NA), path("hexadecimal.rds"))
for (method in c("gzip", "bzip2", "xz", "zstd")) saveRDS(plain, path(paste0(method, ".rds")), compress = method)

setClass("Box", representation(size = "numeric", lid = "ANY"))
box <- new("Box", size = 2, lid = NULL)
compiled <- compiler::cmpfun(function(x, rate = 1) sapply(x, function(each) each * rate))
ring <- new.env()
ring$self <- ring
ring$rate <- 2
called <- (function(used, unused, ...) { used; environment() })(1 + 2, stop(), 5)
fit <- lm(mpg ~ wt, mtcars[1:4, ])
long <- reformulate(rep("x", 3000))
others <- list(sum, new("externalptr"), asNamespace("stats"), quote(f(x)), expression(1), quote(rate), ring)
twice <- list(a = 1, a = 2)
last <- pairlist(rate = 1, each = 2)
save(box, compiled, ring, called, fit, others, twice, last, file = path("workspace.RData"))
save(long, last, file = path("long_formula.RData"))
save(last, file = path("ascii.RData"), ascii = TRUE)
save(list = character(), file = path("empty.RData"))

frame <- data.frame(gain = 1:2, until = as.Date(c(2932896, Inf)), at = as.POSIXct(c(0.5, NA), tz = "Asia/Tokyo"))
frame$gain <- ts(c(3, 4), start = 2)
frame$inner <- data.frame(a = 1:2, b = c("x", "y"))
monthly <- ts(cbind(u = 1:3, v = 4:6), start = c(1990, 11), frequency = 12)
classes <- list(frame = frame, yearly = ts(c(5, 6), start = 1990), monthly = monthly, partly = list(a = 1, 2, 3))
saveRDS(classes, path("classes.rds"))
deep <- frame[c("gain", "inner")]
deep$cube <- array(1:8, c(2, 2, 2))
kinds <- list(
  deep = deep, wait = as.difftime(c(90, NA), units = "mins"), open = addNA(factor(c("a", NA))),
  helmert = C(factor(1:3), contr.helmert, 1), noted = structure(c(a = 1L), unit = "kg", class = "weight"),
  counts = table(size = c("s", "s", "l")), when = as.POSIXct("2020-01-31 09:00", tz = "Asia/Tokyo")
)
saveRDS(kinds, path("kinds.rds"))
saveRDS(c("caf\xe9", "ok"), path("unmarked.rds"), version = 2)
options(scipen = 100, OutDec = ",")
saveRDS(as.character(c(1e5, 1.5)), path("options.rds"))
