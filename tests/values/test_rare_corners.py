"""R's answers for missing levels, contrasts, survival times, terms, and lists and frames in odd places."""

import contextlib
import io

import pytest

import rstyle
from rstyle import r

CASES = {
    "r.factor(r.c(r.NA, 2, r.NaN))": "[1] <NA> 2    NaN \nLevels: 2 NaN",
    "r.tapply(r.seq(1, 3), r.c(1, r.NaN, r.NA), r.sum)": "  1 NaN \n  1   2",
    "r.names(r.table(r.c(1, r.NaN, r.NA), useNA='ifany'))": '[1] "1"   "NaN" NA',
    "g": "[1] a    <NA>\nLevels: a <NA>",
    "r.droplevels(g)": "[1] a    <NA>\nLevels: a <NA>",
    "r.factor(g)": "[1] a    <NA>\nLevels: a",
    "r.levels(g)": '[1] "a" NA',
    "r.as_character(g)": '[1] "a" NA',
    "r.summary(g)": "   a <NA> \n   1    1",
    "r.names(r.table(g))": '[1] "a" NA',
    "r.names(r.coef(r.lm('y ~ g', r.data_frame(y=r.c(1, 2), g=g))))": '[1] "(Intercept)" "gNA"',
    "r.set_contrasts(f, 'contr.sum')": '[1] a b\nattr(,"contrasts")\n[1] contr.sum\nLevels: a b',
    "r.set_contrasts(f, r.contr_sum)": '[1] a b\nattr(,"contrasts")\n  [,1]\na    1\nb   -1\nLevels: a b',
    "r.attr(r.set_contrasts(f, 'contr.sum'), 'contrasts')": '[1] "contr.sum"',
    "r.t(f)": "     [,1] [,2]\n[1,] a    b   \nLevels: a b",
    "s": "[1]  1.0   2.5+ 10.0",
    "s.r[1:2]": "[1] 1.0  2.5+",
    "s.r[1:2, :]": "[1] 1.0  2.5+",
    "r.length(s)": "[1] 3",
    "r.list(r.c(1, 2), 'a') == 'c(1, 2)'": "[1]  TRUE FALSE",
    "r.data_frame(a=r.c(1, 2)) == r.logical(0)": "      a\n[1,] NA\n[2,] NA",
    "r.dim(r.data_frame(a=r.c(1, 2)) + r.list(r.seq(1, 4)))": "[1] 4 1",
    "r.c(r.NaN, r.NA) ** r.c(r.NA, r.NaN)": "[1]  NA NaN",
}


@pytest.mark.parametrize("code", CASES)
def test_prints_as_in_r(code, capsys):
    values = {
        "g": r.addNA(r.factor(r.c("a", r.NA))),
        "f": r.factor(r.c("a", "b")),
        "s": r.Surv(r.c(1, 2.5, 10), r.c(1, 0, 1)),
    }
    r.print(eval(code, {"r": r, **values}))
    assert capsys.readouterr().out.rstrip() == CASES[code]


def test_a_model_with_a_missing_level_can_be_saved(tmp_path):
    d = r.data_frame(y=r.c(1, 2, 4), g=r.addNA(r.c("a", r.NA, r.NA)))
    rstyle.save_model(rstyle.lm("y ~ g", d), tmp_path / "model.json")
    assert rstyle.load_model(tmp_path / "model.json").predict(d).tolist() == pytest.approx([1, 3, 3])


@pytest.mark.parametrize("lm", [r.lm, rstyle.lm])
def test_terms_print_as_a_formula_with_attributes(lm):
    text = repr(lm("mpg ~ wt + wt:hp", rstyle.data("mtcars"))["terms"])
    assert text.startswith('mpg ~ wt + wt:hp\nattr(,"variables")\nlist(mpg, wt, hp)\nattr(,"factors")\n')
    assert "    wt wt:hp\nmpg  0     0\nwt   1     2\nhp   0     1\n" in text


@pytest.mark.parametrize("lm", [r.lm, rstyle.lm])
def test_a_call_prints_on_an_ascii_terminal(lm):
    call = lm("y ~ é", {"y": [1, 2, 4], "é": [1, 2, 3]}).call
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as terminal:
        print(call, flush=True)
    assert b"y ~ <U+00E9>" in terminal.buffer.getvalue()
