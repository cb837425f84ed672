# Writes the files that test_saved_objects.py reads. From the project's root: Rscript tests/datasets/saved_objects.R
block <- matrix(1:4 + 0.5, 2, dimnames = list(NULL, c("a", "b")))
mixed <- data.frame(
  count = c(1L, NA), whole = 1:2, flag = c(TRUE, NA), text = c("\u00e9", NA), day = as.Date(c("2020-01-02", NA)),
  grade = ordered(c("low", "high"), c("low", "mid", "high")), x = I(block)
)
named <- c(a = 1, b = 2)
nested <- list(one = 3, parts = list("x", 1:2))
sparse <- Matrix::sparseMatrix(1:2, 2:1, x = c(3, 4))
save(block, mixed, named, nested, sparse, mtcars, file = "tests/datasets/objects.RData")
saveRDS(data.frame(a = 1:2, a = 3:4, check.names = FALSE), "tests/datasets/repeated.rds")
saveRDS(list(inner = list(a = 1, a = 2)), "tests/datasets/repeated_in_list.rds")
saveRDS(iris[c(5, 60), ], "tests/datasets/iris.rds")

forms <- data.frame(coded = C(factor(c("a", "b")), sum))
forms$clock <- strptime(c("2020-01-31 13:14:15", NA), "%F %T", tz = "UTC")
forms$long <- structure(c(3 * 2^-1074, -0), class = "integer64")  # The bits of 3 and of NA.
forms$listed <- list(u = 1.5, v = 2.5)
saveRDS(forms, "tests/datasets/stored_forms.rds")

cells <- matrix(c("a", NA, "c", "d"), 2, dimnames = list(NULL, c("u", "v")))
shapes <- list(cells = cells, bare = unname(cells), named = c(a = "x", b = "y"), counts = table(mtcars$cyl, mtcars$am))
shapes$frame <- data.frame(g = structure(1:2, levels = c(one = "p", two = "q"), class = "factor"), m = I(cells))
saveRDS(shapes, "tests/datasets/shapes.rds")
