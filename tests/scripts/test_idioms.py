"""Lines that are common in people's scripts, each with what R prints for it."""

import pytest

from rstyle import r
from rstyle.errors import ArgumentError, RWarning
from tests.scripts.running import printed_by_port

FITS = """
line <- lm(mpg ~ wt, mtcars)
odds <- glm(am ~ wt, binomial, mtcars)
"""
FORWARD = "search <- regsubsets(mpg ~ ., mtcars[1:6], method = 'forward', nvmax = 3)\n"


@pytest.mark.parametrize(
    ("source", "in_r"),
    [
        ("names(line)[6:8]", '[1] "assign" "qr" "df.residual"'),
        ("names(odds)[c(4:7, 28:30)]", '[1] "effects" "R" "rank" "qr" "method" "contrasts" [7] "xlevels"'),
        ("round(line$qr$qraux, 2); line$qr$rank", "[1] 1.18 1.05 [1] 2"),
        ("line$terms[[2]]", "mpg"),
        (FORWARD + "length(search); round(search$rss)", "[1] 28 [1] 1126 278 191 177 170 167"),
        (FORWARD + "summary(summary(search))['obj', ]", 'Length Class Mode "28" "regsubsets" "list"'),
        ("summary(glmnet(as.matrix(trees[1:2]), trees$Volume))['beta', 'Mode']", '[1] "S4"'),
        ("step(line, list(lower = line$terms, upper = ~ . + hp), trace = 0)$rank", "[1] 3"),
        ("round(unname(influence(odds)$pear.res[1:2]), 2)", "[1] 0.47 0.79"),
        ("round(predict.lm(line, data.frame(wt = 3)), 2)", "1 21.25"),
        ("ilogit(0); boot::inv.logit(-Inf)", "[1] 0.5 [1] 0"),
        ("cbind.data.frame(1:2, b = c('x', 'y'))", "1:2 b 1 1 x 2 2 y"),
        ("a <- 1; b <- 2; rm(list = c('a', 'b')); exists('b')", "[1] FALSE"),
        ("show(1:2)", "[1] 1 2"),
        ("plot(1:2, col = ifelse(c(FALSE, FALSE), 'red', 'blue')); identify(1:2, 1:2)", "integer(0)"),
        ("plot(1:2, ylab = expression({R^2}[adj])); 1", "[1] 1"),
        ("attach(cars); speed <- 2 * speed; round(coef(lm(reformulate('speed', 'dist')))[[2]], 2)", "[1] 1.97"),
        ("add <- function(x, y = 2) x + y; add", "function (x, y = 2) x + y"),
        ("1 / -0", "[1] -Inf"),
        ("barplot(1:2, plot = FALSE); palette()[1]", '[,1] [1,] 0.7 [2,] 1.9 [1] "black"'),
        ("plot(mpg ~ wt, mtcars, subset = cyl == 4); curve(sqrt); 1", "[1] 1"),
        ("plot(cars); lines(smooth.spline(cars$speed, cars$dist)); 1", "[1] 1"),
        ("scatter.smooth(cars$speed, cars$dist); abline(h = 0); 1", "[1] 1"),
        ("x <- 1:2; x[1] <- { x <- 5:7; 3 }; x", "[1] 3 6 7"),
        ("acf(resid(line)); abline(lsfit(cars$speed, cars$dist)); 1", "[1] 1"),
        ("plot(list(1, 2), 3:4); 1", "[1] 1"),
        ("plot(cars); text(cars, pos = 2.04); 1", "[1] 1"),
        ("plot(1:2); legend(2, c('a', 'b'), lty = 1); 1", "[1] 1"),
        ("draw <- function(x, y, ...) plot(x, y, ...); draw(1:2, 3:4, xlab = 'a'); 1", "[1] 1"),
        ("pacman::p_load(MASS); dim(Boston)", "[1] 506 14"),
    ],
)
def test_a_line_prints_as_in_r(source, in_r):
    assert printed_by_port(FITS + source).split() == in_r.split()


def test_the_options_reach_the_tables_of_other_packages():
    source = "options(digits = 5, show.signif.stars = FALSE); faraway::sumary(line); car::residualPlots(line)"
    lines = [" ".join(line.split()) for line in printed_by_port(FITS + source).splitlines()]
    assert "wt -5.344 0.559 -9.56 1.3e-10" in lines
    assert "wt 3.26 0.0029" in lines


@pytest.mark.parametrize(
    "source",
    [
        FORWARD + "search$rbar",
        "lm(cbind(mpg, hp) ~ wt, mtcars)",
        "predict.lm(odds)",
        "terms(line)",
        "str(line)",
        "lm(cars)",
        "acf(resid(line), plot = FALSE)",
        "lags <- acf(resid(line))",
        "options(contrasts = c('contr.sum', 'contr.poly'))",
    ],
)
def test_what_rstyle_lacks_stops_the_port(source):
    with pytest.raises(r.NotPorted):
        printed_by_port(FITS + source)


def test_a_folder_is_made_once(tmp_path):
    assert r.dir_create(str(tmp_path / "plots"))
    assert not r.dir_create(str(tmp_path / "plots"), showWarnings=False)


def test_the_files_of_a_folder_are_listed_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more").mkdir()
    for name in ("B.csv", "a.txt", ".hidden", "more/c.csv"):
        (tmp_path / name).touch()
    assert r.getwd() == tmp_path.as_posix()
    assert r.list_files().tolist() == ["a.txt", "B.csv", "more"]
    assert r.list_files(pattern="csv$", full_names=True, recursive=True).tolist() == ["./B.csv", "./more/c.csv"]
    assert r.list_files("absent").tolist() == []


def test_an_unknown_graphical_parameter_gets_only_a_warning():
    with pytest.warns(RWarning, match="abline.. ignores 'lw'.*lwd"):
        assert printed_by_port("plot(cars); abline(h = 1, lw = 2); 1") == "[1] 1\n"


def test_a_table_in_the_place_of_a_formula_is_refused_by_name():
    with pytest.raises(ArgumentError, match="formula must be a string"):
        r.lm(r.data("cars"))
