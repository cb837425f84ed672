"""What the porter writes, and what it reports."""

import ast
import subprocess
from pathlib import Path

import pytest
from ruff import find_ruff_bin

from rstyle import port, r
from rstyle.porter import Chunk, port_chunks, port_script
from tests.scripts.running import fresh_session, printed_by_port, run

LANGUAGE = Path(__file__).parents[1] / "scripts" / "language"


def body(source):
    return port(source).removeprefix("from rstyle import r\n").lstrip("\n")


def test_a_cross_validation_loop_reads_as_python():
    source = """library(ISLR2); library(leaps)
Hitters <- na.omit(Hitters)
folds <- sample(rep(1:10, length = nrow(Hitters)))
cv.errors <- matrix(NA, 10, 19)

for (j in 1:10) {  # hold out one fold
  best.fit <- regsubsets(Salary ~ ., data = Hitters[folds != j, ], nvmax = 19)
  # every size
  for (i in 1:19) {
    pred <- predict(best.fit, Hitters[folds == j, ], id = i)
    cv.errors[j, i] <- mean((Hitters$Salary[folds == j] - pred)^2)
  }
}
which.min(apply(cv.errors, 2, mean))
"""
    expected = """Hitters = r.data("Hitters", package="ISLR2")
Hitters = r.na_omit(Hitters)
folds = r.sample(r.rep(r.seq(1, 10), length_out=r.nrow(Hitters)))
cv_errors = r.matrix(r.NA, 10, 19)

for j in r.seq(1, 10):  # hold out one fold
    best_fit = r.regsubsets("Salary ~ .", data=Hitters.r[folds != j, :], nvmax=19)
    # every size
    for i in r.seq(1, 19):
        pred = r.predict(best_fit, Hitters.r[folds == j, :], id=i)
        cv_errors.r[j, i] = r.mean((Hitters["Salary"].r[folds == j] - pred) ** 2)
r.print(r.which_min(r.apply(cv_errors, 2, r.mean)))
"""
    assert body(source) == expected


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("k <- 0; k <- k + 1", "k += 1"),
        ("a <- 9 / (71 + 9)", "a = 9 / (71 + 9)"),
        ("b <- 0; a <- 1 / b", "a = r.value(1) / b"),
        ("x <- c(1, 2); y <- x", "y = x"),
        ("x <- c(1, 2); y <- x; x[1] <- 0", "y = r.copy(x)"),
        ("fit <- lm(mpg ~ wt, mtcars); b <- fit$coef", 'b = fit["coefficients"]'),
        ("s <- sample(5, rep = T)", "s = r.sample(5, replace=True)"),
        ("a <- 1:2; b <- 3:4; m <- cbind(a, b)", "m = r.cbind(a=a, b=b)"),
        ("m <- with(mtcars, mean(hp))", 'm = r.mean(mtcars["hp"])'),
        ('for (v in c("a", "b")) cat(v)', 'for v in ("a", "b"):'),
        ("y <- d[d$x > 1, ]", 'y = d.r[r.dollar(d, "x") > 1, :]'),
        ("p <- powerTransform(trees$Girth)", 'p = r.powerTransform(trees["Girth"], label="trees$Girth")'),
        ('setwd("C:/work")', '# Not needed in Python: setwd("C:/work")'),
        ("library(ISLR2); library(MASS); b <- Boston", 'Boston = r.data("Boston", package="MASS")'),
        ("library(MASS); library(ISLR2); b <- Boston", 'Boston = r.data("Boston", package="ISLR2")'),
    ],
)
def test_a_line_of_the_port(source, line):
    assert line in [written.partition("  # noqa")[0] for written in port(source).splitlines()]


def test_the_ports_pass_ruff(tmp_path):
    for number, script in enumerate(sorted(LANGUAGE.glob("*-2.R"))):
        (tmp_path / f"port_{number}.py").write_text(port(script.read_text(encoding="utf-8")), encoding="utf-8")
    done = subprocess.run(
        [find_ruff_bin(), "check", "--isolated", "--no-cache", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_what_is_not_ported_is_reported_and_stops_the_port():
    ported = port_script("1\nf <- function() {\n  cat('in\\n')\n  randomForest(y ~ x)\n}\nf()\n2\n")
    [finding] = ported.findings
    assert (finding.line, finding.statement, finding.library) == (4, "randomForest(y ~ x)", "scikit-learn")
    with fresh_session() as printed, pytest.raises(r.NotPorted, match="randomForest"):
        run(ported.code)
    assert printed.getvalue() == "[1] 1\nin\n"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("eval(quote(1))", "own code"),
        ("nchar('a', colour = 2)", "no argument 'colour'"),
        ("nowhere + 1", "not assigned"),
        ("library(MASS); library(dplyr); select(mtcars, mpg)", "no select"),
        ("lm(mpg ~ s(wt), mtcars)", "no s()"),
        ("a.k <- 1; f <- mpg ~ I(wt^a.k); a.k <- 2", "assigned again"),
        ("f <- function() break", "inside a loop"),
        ("1" + " + 1" * 500, "nested"),
        ("for (i in 1) " * 25 + "1", "nest"),
    ],
)
def test_it_never_guesses(source, reason):
    ported = port_script(source)
    assert [reason in finding.reason for finding in ported.findings] == [True]
    compile(ported.code, "<port>", "exec")


def test_a_plot_that_picks_nothing_out_prints_nothing():
    assert printed_by_port("car::qqPlot(trees$Girth, id = FALSE)") == ""


def test_try_does_not_hide_what_is_not_ported():
    with pytest.raises(r.NotPorted):
        printed_by_port("tryCatch(loess(1), error = function(e) 0)")


def test_a_plot_from_another_package_is_skipped(capsys):
    source = "p <- ggplot(mtcars, aes(wt, mpg)) + geom_point()\np + theme_bw()\nprint(p)\np <- 1\np"
    assert printed_by_port(source) == "[1] 1\n"
    assert [(finding.line, finding.is_skipped) for finding in port_script(source).findings] == [(1, True), (2, True)]
    assert "Not drawn: p <- ggplot" in capsys.readouterr().err


def test_chunks_share_their_variables_and_know_their_lines():
    ported = port_chunks([Chunk("# only words", 3), Chunk("x <- trees\n\ny <- x", 10), Chunk("x[1, 1] <- 0", 20)])
    assert ported.chunks[0].code == "# only words\n"
    assert "y = r.copy(x)" in ported.chunks[1].code
    lines = ported.chunks[1].code.splitlines()
    found = [(lines[origin.python_line - 1].split()[0], origin.r_line) for origin in ported.chunks[1].origins]
    assert found == [("trees", 10), ("x", 10), ("y", 12)]
    assert ported.chunks[2].code == "x.r[1, 1] = 0\n"


def test_a_sourced_file_becomes_part_of_the_port(tmp_path):
    (tmp_path / "tools.R").write_text("# doubles\ntwice <- function(x) 2 * x\n5\nif (FALSE) source('tools.R')\n")
    assert printed_by_port("source('tools.R')\ntwice(4)", tmp_path) == "[1] 8\n"
    assert "not_ported" in port("source('tools.R')")


def test_text_stays_text():
    source = '# coding: utf-7\n`a); exit(`  <- \'"""\\n); exit()\' # \x0c exit()\nlist(`b=exit()` = `a); exit(`)\n'
    code = port(source)
    calls = [node.func for node in ast.walk(ast.parse(code.encode())) if isinstance(node, ast.Call)]
    assert {ast.unparse(call) for call in calls} == {"r.print", "r.list"}
    assert "coding:" not in code


def test_a_missing_variable_is_marked_once_and_its_uses_are_ported():
    ported = port_script("1\nmean(sales.2020$units)\nsales.2020$units[1] <- 0\nnrow(sales.2020)")
    assert [finding.line for finding in ported.findings] == [2]
    assert "sales_2020 = r.not_ported(" in ported.code
    assert "r.print(r.nrow(sales_2020))" in ported.code
    with fresh_session() as printed, pytest.raises(r.NotPorted, match="sales"):
        run(ported.code)
    assert printed.getvalue() == "[1] 1\n"


def test_a_missing_variable_that_is_never_reached_does_not_stop_the_port():
    assert printed_by_port("if (FALSE) nowhere\nf <- function() elsewhere\n2") == "[1] 2\n"


@pytest.mark.parametrize(
    ("source", "without"),
    [
        ("step(fit, data = trees, trace = 0)$rank", "step(fit, trace = 0)$rank"),
        ("dim(model.matrix(~., trees, nvmax = 2))", "dim(model.matrix(~., trees))"),
        ("lm(Volume ~ Girth, trees, family = binomial)$rank", "lm(Volume ~ Girth, trees)$rank"),
        ("length(predict(fit, trees[1:2, ], alpha = 0.1))", "length(predict(fit, trees[1:2, ]))"),
        ("predict(glm(Volume ~ ., data = trees), interval = 'c')", "predict(glm(Volume ~ ., data = trees))"),
        ("length(predict(fit, data = trees[1:2, ]))", "length(predict(fit))"),
    ],
)
def test_an_argument_that_r_ignores_is_left_out_with_a_note(source, without):
    fit = "fit <- lm(Volume ~ ., trees)\n"
    [note] = port_script(fit + source).notes
    assert note.line == 2
    assert "R ignores the argument" in note.text
    assert printed_by_port(fit + source) == printed_by_port(fit + without)


@pytest.mark.parametrize(
    "source",
    [
        "regsubsets(mpg ~ ., mtcars, method = 'seqrep')",
        "glmnet(as.matrix(trees[1:2]), trees$Volume, family = poisson())",
        "MSEP(plsr(mpg ~ ., data = mtcars, validation = 'CV'))",
        "regsubsets(mpg ~ . - 1, mtcars)",
        "system.time(1)",
        "data()",
        "fit <- pcr(mpg ~ ., data = mtcars); summary(fit); kept <- summary(fit)",
        "broom::tidy(lm(mpg ~ wt, mtcars))",
        "fit <- lm(cars$dist ~ cars$speed); predict(fit, cars[1:2, ])",
        "x <- 1:3; fit <- lm(c(1, 3, 2) ~ x); predict(fit, list(x = 4)); new <- data.frame(z = 4); predict(fit, new)",
        "glmnet(as.matrix(trees[1:2]), trees$Volume, lambda = 0)",
        "fit <- lm(mpg ~ wt, mtcars, weights = hp); smaller <- step(fit); bptest(smaller)",
        "fit <- lm(mpg ~ wt, mtcars, weights = hp); boxcox(fit); fit <- lm(mpg ~ wt, mtcars); boxcox(fit)",
        "fit <- glm(am ~ wt + hp, binomial, mtcars); car::vif(fit); faraway::vif(fit)",
        "fit <- lm(mpg ~ I(wt - mean(wt)), mtcars); predict(fit); predict(fit, mtcars[1:2, ])",
    ],
)
def test_a_difference_that_is_meant_is_noted(source):
    ported = port_script(source)
    assert ["on purpose" in note.text for note in ported.notes] == [True]
    assert "# Note: " in ported.code


@pytest.mark.parametrize(
    "source",
    [
        "plot(cars, main = bquote(beta == .(2)))",
        "barplot(1:3, col = terrain.colors(3))",
        "avPlots(lm(Volume ~ ., trees), id.n = 2)",
    ],
)
def test_a_plot_is_drawn_without_a_look_that_rstyle_lacks(source):
    ported = port_script(source)
    assert (len(ported.findings), len(ported.notes)) == (0, 1)
    assert printed_by_port(source) == ""
