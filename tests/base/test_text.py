"""What R's functions of text do beyond their recorded printouts: files, refusals, terminals and round trips."""

import io
import sys

import numpy as np
import pytest

import rstyle
from rstyle import r
from rstyle.base.registry import METHODS, find_function
from rstyle.values.printing import PRINTERS


def test_print_gives_its_argument_back_unseen(capsys):
    r.show(r.print(r.c(1, 2)))
    assert capsys.readouterr().out == "[1] 1 2\n"


def test_an_object_with_a_printout_gets_the_options(capsys):
    class Fit:
        def print_text(self, digits=7):
            return f"{digits:g} digits"

    r.print(Fit(), digits=3)
    assert capsys.readouterr().out == "3 digits\n"


def test_own_print_method_serves_the_items_of_a_list(capsys):
    r.method("print", "score")(lambda x: r.cat("score:", x["value"], "\n"))
    try:
        r.print(r.list(best=r.set_class(r.list(value=2), "score")))
    finally:
        del METHODS["print"]["score"], PRINTERS["score"]
    assert capsys.readouterr().out == "$best\nscore: 2 \n\n"


def test_output_survives_an_ascii_terminal(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    r.print(r.c("中", "a"))
    r.cat(r.sQuote("é"), "\n")
    terminal.seek(0)
    assert terminal.read() == '[1] "<U+4E2D>" "a"       \n\'<U+00E9>\' \n'


@pytest.mark.parametrize(
    "option",
    [
        {"contrasts": ["contr.sum", "contr.poly"]},
        {"na_action": "na.fail"},
        {"stringsAsFactors": True},
        {"OutDec": ","},
        {"width": 5},
    ],
)
def test_an_option_that_is_not_honoured_is_refused_and_changes_nothing(option):
    with pytest.raises(ValueError, match=next(iter(option)).replace("_", ".")):
        r.options(digits=3, **option)
    assert r.getOption("digits") == 7


def test_old_options_can_be_set_again():
    old = r.options(digits=3, warn=-1, contrasts=["contr.treatment", "contr.poly"])
    assert r.format(r.pi) == "3.14"
    r.options(old)
    assert r.format(r.pi) == "3.141593"
    assert r.getOption("warn") == 0


def test_options_leave_the_names_of_coefficients_alone():
    cars = rstyle.data("mtcars")
    formula = "mpg ~ cut(wt, 3) + I(hp * 1.23456) + factor(gear / 7)"
    usual = rstyle.lm(formula, cars).coef()
    r.options(digits=2)
    assert rstyle.lm(formula, cars).coef().equals(usual)


@pytest.mark.parametrize(
    "name", ["print", "cat", "writeLines", "options", "str", "write.csv", "write.table", "readLines", "file.exists"]
)
def test_a_formula_cannot_reach_the_console_files_or_options(name):
    assert find_function(name).reach is None


@pytest.mark.parametrize("seed", range(3))
def test_a_written_table_reads_back(tmp_path, seed):
    generator = np.random.default_rng(seed)
    numbers = generator.normal(size=30) * 10.0 ** generator.integers(-9, 9, 30)
    words = ["x" + "".join(generator.choice(list('ab ,"é\t'), 5)) for _ in numbers]
    frame = r.data_frame(number=numbers, word=words)
    r.write_csv(frame, tmp_path / "t.csv", row_names=False)
    r.write_table(frame, tmp_path / "t.tsv", sep="\t", row_names=False, qmethod="double")
    for back in (rstyle.read_csv(tmp_path / "t.csv"), rstyle.read_delim(tmp_path / "t.tsv")):
        np.testing.assert_allclose(back["number"], numbers, rtol=1e-14)
        assert back["word"].tolist() == words


def test_lines_are_written_appended_and_read(tmp_path):
    path = tmp_path / "notes.txt"
    assert not r.file_exists(str(path))
    r.writeLines(["é", "b"], path)
    r.cat("c", 1, file=str(path), append=True)
    assert r.file_exists(str(path))
    assert list(r.readLines(path)) == ["é", "b", "c 1"]
    assert r.readLines(path, 1) == "é"


@pytest.mark.parametrize("seed", range(3))
def test_paste_recycles_and_strsplit_undoes_it(seed):
    generator = np.random.default_rng(seed)
    parts = [generator.choice(["a", "bb", "c"], size).tolist() for size in (24, 5, 1, 8)]
    pieces = r.strsplit(r.paste(*parts, sep="."), ".", fixed=True)
    assert [list(row) for row in r.each(pieces)] == [[part[i % len(part)] for part in parts] for i in range(24)]


def test_kable_escapes_its_text():
    frame = r.data_frame(a="<b>&_")
    assert "<b>" not in repr(r.kable(frame, "html", caption="<b>"))
    assert r"\&\_" in repr(r.kable(frame, "latex"))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.sprintf("%d", 1.5), "not whole"),
        (lambda: r.sprintf("%f", "a"), "use %s"),
        (lambda: r.sprintf("%s %s", "a"), "too few"),
        (lambda: r.sprintf("%999999999d", 1), "at most"),
        (lambda: r.gsub("(", "", "a"), "invalid regular expression"),
        (lambda: r.strrep("abc", 2e9 - np.arange(999)), "memory"),
        (lambda: r.format(1, digits=99), "digits"),
        (lambda: r.cat(r.list(r.c(1, 2))), "list"),
        (lambda: r.write_table(r.data_frame(a=[1, 2]), row_names=["x", "y", "z"]), "row.names"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_text_in_a_formula_gives_a_row_the_same_value_in_new_data():
    cars = rstyle.data("mtcars")
    fit = rstyle.lm('mpg ~ sprintf("%02d", cyl) + substr(paste(am, "x"), 1, 1) + nchar(formatC(hp))', cars)
    np.testing.assert_allclose(fit.predict(cars.iloc[:2]), fit.fitted().iloc[:2])


@pytest.mark.parametrize("term", ["format(wt)", 'paste(cyl, collapse = "")'])
def test_a_formula_refuses_text_that_depends_on_other_rows(term):
    with pytest.raises(ValueError, match=r"dates are needed|collapse"):
        rstyle.lm(f"mpg ~ {term}", rstyle.data("mtcars"))
