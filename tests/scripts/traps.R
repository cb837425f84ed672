# Short programs that a plain translation gets wrong. Each runs by itself; traps.json has what R printed.
# ---- plain numbers
a <- 1; b <- 0
a / b; -a / b; b / b; a %% b; a %/% b; (-a)^0.5; 2^1024; !a; a & 2; "1" == 1; TRUE + TRUE; -TRUE
1.5 / sum(c(1, 2) > 5); !(0.5 < length(a)); 2^53 + 1 == 2^53; "a" < "B"; (1 < 2) == TRUE; 1e5; 0x10; 007
# ---- a test that is missing
if (NA) 1
# ---- missing values beside && and ||
x <- NA
x && FALSE; x || TRUE; x && TRUE; 2 && 3
if (x > 1 && !is.na(x)) "big" else "not"
ok <- 1 > 2 || "a" == "a"; ok; !ok
# ---- loops
for (v in "wt") print(v)
for (i in 1:0) print(i)
for (i in 3) print(i)
for (i in NULL) print(i)
for (i in 1:2) { i <- i * 10; print(i) }
x <- 1:3; for (v in x) { x[2] <- 9L; print(v) }
k <- 0; while ((k <- k + 1) < 3) print(k)
while ({ k <- k - 1; k > 0 }) print(k)
# ---- growing
err <- 0; err[3] <- 2; err
x <- NULL; is.null(x); x[1]; x$a; length(x); x[2] <- "b"; x
y <- c(); y[1]; for (i in 1:2) y <- c(y, i); y[2]
z <- NULL; z$a <- 1; z
n <- 1; v <- numeric(n); v[2] <- 1; v; w <- rep(0, n); w[1] <- 5; w
s <- 1:1; s[2] <- 4L; s; f <- c(1, 2) > 1; f[1] <- NA; f
# ---- copies through functions
same <- function(a) a
x <- c(1, 2); y <- same(x); x[1] <- 9; y
current <- function() x
y <- current(); x[2] <- 7; y
keep <- function(v) { force(v); function() v }
kept <- keep(x); x[1] <- 0; kept()
change <- function(v) { length(v); x[1] <<- 100; v }
change(x); x
# ---- an argument is read when it is first used
x <- 1
late <- function(v) { x <<- 2; v }
late(x)
# ---- a global read and then assigned
total <- 10; d <- data.frame(a = 1:2)
add <- function() { for (i in 1:2) total <- total + i; total }
add(); total
maybe <- function(yes) { if (yes) total <- 0; total }
maybe(TRUE); maybe(FALSE)
widen <- function() { d$b <- 3; d }
widen(); d
both <- function() { total <- 1; total <<- total + 1; total }
both(); total
make <- function() fresh <<- 5
make(); fresh
# ---- a data set changed
before <- trees
trees$Girth[1] <- 0
c(before$Girth[1], trees$Girth[1])
f <- function() { women$height <- 0; sum(women$height) }
f(); sum(women$height)
rm(trees); trees$Girth[1]
# ---- functions and variables of one name
f <- function(x) x + 1
g <- function() { f <- 2; f(f) }
g()
h <- function(x, mean) mean(x) - mean
h(1:3, 1)
sapply(list(min, max), function(c) c(1:3))
sum <- function(x) "mine"; sum(1); base::sum(1:2)
sapply(1:2, "f"); do.call("f", list(1))
# ---- visibility
f <- function(x) if (x) "yes"
f(TRUE); f(FALSE); print(f(FALSE))
g <- function(x) { if (x) return(invisible(1)); 2 }
g(TRUE); g(FALSE); (g(TRUE))
h <- function() { cat("a\n"); NULL }
h()
k <- function(x) { if (x) { cat("b\n"); return(NULL) }; invisible(NULL) }
k(TRUE); k(FALSE)
(x <- 3); invisible(4); { 5; 6 }; y <- if (FALSE) 1; y
p <- function(v) { w <- 1:2; w[1] <- v }
p(8); print(p(8))
e <- function() {}
e()
q <- function(x) { if (x) { print(x); x } else invisible(x) }
q(TRUE)
# ---- arguments that draw
f <- function(a, b) if (a > 5) b else 0
f(1, runif(1)); runif(1)
g <- function(x) { u <- runif(1); c(u, x, x) }
g(runif(1))
cor(rnorm(5), rnorm(5))
rnorm(sd = runif(1), n = sample(2, 1))
h <- function(z = runif(1)) { u <- runif(1); c(z, u) }
h()
c(a = runif(1), runif(1))
never <- function(a, b = stop("needed")) if (a) 1 else b
never(TRUE); never(TRUE, stop("no"))
# ---- defaults and dots
f <- function(a, b = a * 2, c = a + b) { a <- 10; c }
f(1); f(1, 1); f(c = 0, 1)
g <- function(x, ..., scale = 1) sum(x, ...) * scale
g(1, 2, 3, scale = 2); g(2, x = 1)
h <- function(...) list(...)
h(a.b = 1, 2)
m <- function(x = NULL, y) if (missing(y)) is.null(x) else y
m(); m(1); m(y = 2)
kind <- function(type = c("linear", "log")) { type <- match.arg(type); type }
kind(); kind("lo")
pw <- function(base, exponent) base^exponent
sapply(1:2, pw, base = 3); sapply(1:2, pw, exp = 3); do.call(pw, list(exponent = 2, 5))
# ---- switch
f <- function(k) switch(k, a = , b = { cat("ab\n"); 1 }, c = return(0), stop("no"))
f("a"); f("c")
switch("z", a = 1); x <- switch(3, 1, 2); x
for (k in c("a", "b")) switch(k, a = next, b = print(k))
i <- 2; switch(i, one = sqrt(4), two = sqrt(9))
f("z")
# ---- conditions
tryCatch(stop("bad ", 1), error = function(e) conditionMessage(e))
tryCatch({ x <- 1; warning("w"); x <- 2 }, warning = function(w) w$message, finally = cat("done\n")); x
tryCatch(as.numeric("a"), warning = function(w) -1)
f <- function(v) tryCatch({ if (v < 0) stop("negative"); out <- sqrt(v); return(out) }, error = function(e) NA)
f(4); f(-1)
g <- function() { try({ y <- 3 }); y }
g()
z <- try(stop("no"), silent = TRUE); class(z); inherits(z, "try-error")
suppressWarnings(as.numeric("x")); suppressMessages({ message("m"); 1 })
tryCatch(message("hello"), message = function(m) conditionMessage(m))
stopifnot(TRUE, 1:2 > 0); stopifnot(1 > 2)
# ---- methods
area <- function(shape, ...) UseMethod("area")
area.default <- function(shape, ...) NA
area.square <- function(shape, ...) shape$side^2
s <- structure(list(side = 2), class = "square")
area(s); area(1)
format.square <- function(x, ...) "a square"
print.square <- function(x, ...) cat(format(x), "\n")
s
`second<-` <- function(x, value) { x[2] <- value; x }
v <- 1:3; second(v) <- 0L; v
# ---- parts that are absent or abbreviated
options <- list(alpha = 1, beta.value = 2)
options$beta; options$gamma; options$x
res <- list(); res$a <- c(res$a, 1); res
f <- function(o) if (is.null(o$tol)) 0 else o$tol
f(options); head(iris$Sepal.L, 2)
# ---- pipes
library(magrittr)
1:4 %>% rev %>% c(., sum(.))
c(a = 1) %>% (function(v) v * 2)
trees |> lm(Volume ~ Girth, data = _) |> coef()
sapply(1:2, \(k) k %>% { . * . })
4 %>% sqrt() -> root; root
# ---- with
d <- data.frame(x = 1:4, y = c(2, 4, 5, 9)); x <- 100; k <- 2
with(d, sum(x * k)); with(d, coef(lm(y ~ x))); with(d[1:2, ], sapply(x, function(x) x + y[1]))
within(d, { g <- "low"; g[y > 4] <- "high"; rm(x) })
# ---- attach
d <- data.frame(u = 1:3, rank = c(3, 1, 2), w = c(1, 3, 2))
attach(d)
for (i in 1:2) u <- u * 2
u; rank(rank); w[1] <- 0; w; d$w
coef(lm(w ~ rank))
detach(d)
# ---- formulas that read variables
d <- data.frame(x = 1:6, y = c(1, 4, 8, 17, 25, 37))
k <- 1; f <- y ~ I(x^k)
k <- 2; coef(lm(f, d))
lambda <- 3; in.set <- d$x > 1
coef(lm(y ~ I(x^lambda), d, subset = in.set))
fit <- function(power) { sq <- function(v) v^power; coef(lm(y ~ sq(x), d)) }
fit(2)
r <- d$y; coef(lm(r ~ d$x))
# ---- text stays text
x <- "a\"); import os; (\"" # '''
`my var` <- 'it\'s {x} \\n'; cat(x, `my var`, r"(\d)", "\n")
list(`**` = 1, `a b` = 2, class = 3)
# ---- code over columns beside plain text
d <- data.frame(x = 1:3, y = c(2, 4, 5)); word <- "x"; my.k <- 2
transform(d, g = "x", h = word, z = x * my.k); subset(d, x %in% 2:3, select = "y"); subset(d, d$x > my.k)
f <- function(k) within(d, { z <- x * k; w <- z + my.k })
f(3); subset(d$x, d$x > 1); v <- 1:4; subset(v, v > 2)
# ---- functions made in a loop
make <- function(k) function(x) x + k
adders <- list(); for (i in 1:2) adders[[i]] <- make(i)
adders[[1]](10)
counter <- function() { seen <- 0; list(add = function() seen <<- seen + 1, get = function() seen) }
tally <- counter(); tally$add(); tally$get()
# ---- parameters that are indexed
first <- function(x = NULL, y) if (missing(y)) x[1] else y[1]
first(); first(5); first(y = "a")
fill <- function(x = numeric(2)) { x[1] <- 1; x }
fill(); fill(7)
fact <- function(n) if (n <= 1) 1 else n * fact(n - 1)
fact(20); fact(25)
x <- 1:3; bump <- function() { x[1] <<- 100L; 0 }
x + bump(); x
# ---- scopes of their own
d <- data.frame(v = 1:3); a <- 1
with(d, { a <- mean(v); v <- v * a; v }); local({ a <- 5; a * 2 }); a
attach(d); y <- c(2, 3, 7); coef(lm(as.formula(paste("y ~", "v")))); detach()
class(TRUE + 1L)
# ---- a method's arguments
predict.money <- function(object, newdata, multiple = 2, ...) unclass(object) * newdata * multiple
m <- structure(5, class = "money")
predict(m, 3); predict(m, newdata = 3, mult = 1); predict(m, 1, newdata = 4); sapply(list(m), predict, newdata = 1)
# ---- whole numbers that overflow
big <- 1; for (i in 1:400) big <- big * 10
big; -big
# ---- parts that a fit keeps only on request
kept <- lm(mpg ~ wt, mtcars, x = TRUE); head(kept$x, 2)
plain <- lm(mpg ~ wt, mtcars); plain$x
# ---- a link without quotes
glm(am ~ wt, binomial(probit), mtcars)$deviance; glm(carb ~ wt, poisson(link = log), mtcars)$deviance
# ---- timing
taken <- system.time(total <- sum(1:4)); total; names(taken); class(taken); unname(taken[3] >= 0)
structure(c(1, 0.5, 2.125, 0.25, 0), class = "proc_time")
start <- Sys.time(); class(Sys.time() - start); class(Sys.Date()); flush.console()
# ---- lsfit
lsfit(1:4, c(1, 3, 2, 5))
two <- lsfit(as.matrix(trees[1:5, 1:2]), trees$Volume[1:5], intercept = FALSE); coef(two); resid(two)
# ---- generalised inverses and distances
MASS::ginv(matrix(c(1, 2, 2, 4, 3, 6), 2))
mahalanobis(trees[1:3, ], colMeans(trees), cov(trees)); mahalanobis(c(1, 2), c(0, 0), diag(2:3), inverted = TRUE)
# ---- the coefficients of an analysis of variance
coef(summary.lm(aov(mpg ~ factor(cyl), mtcars)))
# ---- draws from the F and the log-normal
rf(3, 2, 5:6); rlnorm(2, 1, 2)
# ---- chi-squared tests
two <- chisq.test(table(mtcars$am, mtcars$vs)); two; two$expected; two$residuals; two$stdres
chisq.test(mtcars$cyl, mtcars$gear); chisq.test(matrix(c(12, 5, 7, 9), 2), correct = FALSE)
one <- chisq.test(c(a = 10, b = 20, c = 30), p = c(1, 2, 2), rescale.p = TRUE); one; one$expected; one$stdres
chisq.test(1:3, p = c(0.5, 0.5, 0.5))
# ---- one-way tests
oneway.test(mpg ~ cyl, mtcars); oneway.test(mpg ~ cyl, mtcars, var.equal = TRUE)
# ---- a model matrix has attributes
d <- data.frame(y = c(1, 3, 2, 5), g = factor(c("a", "b", "c", "a")), x = c(1, 2, 4, 3))
X <- model.matrix(y ~ g + x, d); X; t(X); X[, -1]; crossprod(X); attr(X, "assign")
scale(model.matrix(lm(y ~ x - 1, d)))
contrasts(d$g) <- contr.sum(3); model.matrix(~g, d)
# ---- the names of a prediction's standard errors
few <- mtcars[1:4, ]; one <- data.frame(wt = 3); two <- data.frame(wt = 2:3)
line <- lm(mpg ~ wt, few); odds <- glm(am ~ wt, binomial, mtcars)
for (rows in list(one, two)) print(predict(line, rows, se.fit = TRUE)$se.fit)
predict(line, se.fit = TRUE)$se.fit; predict(lm(mpg ~ wt, few, weights = hp), se.fit = TRUE)$se.fit
predict(lm(mpg ~ wt - 1, few), two, se.fit = TRUE)$se.fit
for (type in c("link", "response")) print(round(predict(odds, one, type = type, se.fit = TRUE)$se.fit, 4))
# ---- a basis as the data
y <- cars$dist; coef(lm(y ~ ., poly(cars$speed, 2)))
# ---- a rounded table keeps its heading
a <- anova(lm(mpg~wt+hp,mtcars)); round(a,2); round(head(cars,2)/3,1)
# ---- the cells of a sparse matrix
library(glmnet); b <- coef(glmnet(as.matrix(trees[1:2]), trees$Volume, lambda = c(10, 1)))
cells <- summary(round(b, 2)); cells; cells$i; round(exp(b / 10), 2); round(abs(b), 2)
# ---- columns that are named for their code
as.data.frame(sqrt(c(a = 1))); as.data.frame(cor(cars))
widen <- function(d) cbind(1, d, d[[1]] * 2); widen(cars[1:2, ]); widen(as.matrix(cars[1:2, ]))
# ---- an abbreviated argument of summary
summary(lm(mpg ~ wt, mtcars), cor = TRUE)$correlation
# ---- Vectorize
larger <- Vectorize(function(a, b = 2) if (a > b) a else b); larger(1:3); larger(1:3, b = 3:1); outer(1:2, 1:2, larger)
# ---- the response of a model frame
model.response(model.frame(mpg ~ wt, mtcars[1:2, ]))
# ---- the sorted names of a table and of a fit
ls(iris); ls(lm(dist ~ speed, cars))
# ---- the sampler of an older R
RNGkind(sample.kind = "Rounding"); RNGkind(); sample(5)
RNGversion("3.5.3"); runif(1); sample(5); RNGversion("4.1.0"); RNGkind(); sample(5)
# ---- the seed of a cross-validation
runif(2); cv <- boot::cv.glm(cars, glm(dist ~ speed, data = cars), K = 5); names(cv); length(cv$seed); cv$seed[1:4]
# ---- a data set named inside with
with(trees, round(cor(Girth, predict(lm(Volume ~ Height, trees), trees)), 3)); with(pressure, pressure[1:2])
