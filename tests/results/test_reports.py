"""One set of arguments for every table and summary, in Markdown, HTML and LaTeX."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest

from rstyle import (
    anova,
    aov,
    assess_glmnet,
    coef,
    confint,
    data,
    durbinWatsonTest,
    glance,
    glm,
    glmnet,
    lm,
    predict,
    r,
    set_seed,
    summary,
    survfit,
    t_test,
    tidy,
)

CARS = data("mtcars")
FIT = lm("mpg ~ wt + hp", CARS)
FORMATS = ["to_markdown", "to_html", "to_latex"]
TABLES = {
    "summary": lambda: summary(FIT),
    "summary of a glm": lambda: summary(glm("am ~ wt", "binomial", CARS)),
    "anova": lambda: anova(FIT),
    "rows of an anova": lambda: anova(FIT).iloc[:2],
    "rows of tidy": lambda: tidy(FIT).iloc[1:],
    "column of tidy": lambda: np.exp(tidy(FIT)["estimate"]),
    "row of tidy": lambda: tidy(FIT).iloc[1],
    "glance": lambda: glance(FIT),
    "limits": lambda: np.exp(confint(FIT).iloc[1:]),
    "coefficients": lambda: np.exp(coef(FIT)[1:]),
    "test": lambda: t_test(CARS["mpg"]),
    "predictions": lambda: np.exp(predict(FIT, {"wt": [8, 9], "hp": [90, 99]})),
    "intervals": lambda: np.exp(predict(FIT, {"wt": [3, 4], "hp": [90, 99]}, interval="confidence")),
    "r summary": lambda: r.summary(r.lm("mpg ~ wt", CARS)),
    "r anova": lambda: r.anova(FIT),
    "r aov": lambda: r.summary(aov("mpg ~ wt", CARS)),
    "r tidy": lambda: r.tidy(FIT).r[-1, :],
    "r columns": lambda: np.exp(r.tidy(FIT)[["estimate", "std.error"]]),
    "r limits": lambda: np.exp(r.confint(FIT).r[-1, :]),
    "r coefficients": lambda: r.exp(r.coef(FIT)),
    "r list": lambda: r.list(a=r.coef(FIT), b=FIT),
    "r array": lambda: r.prop_table(r.table(am=CARS["am"], vs=CARS["vs"], gear=CARS["gear"])),
}


def cells(markdown):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in html.unescape(markdown).splitlines()[2:]]


@pytest.mark.parametrize("method", FORMATS)
@pytest.mark.parametrize("name", TABLES)
def test_every_table_takes_every_argument(name, method, tmp_path):
    write = getattr(TABLES[name](), method)
    options = {"digits": 2, "caption": "Fuel use", "label": "tab:fuel_use", "index": True}
    text = write(**options)
    assert "Fuel use" in text
    assert "tab:fuel_use" in text
    assert text != write(**options | {"digits": 6})
    assert text != write(**options | {"index": False})
    stream = io.StringIO()
    assert write(tmp_path / "table", **options) is write(file=stream, **options) is None
    assert (tmp_path / "table").read_text(encoding="utf-8") == stream.getvalue() == text


def test_a_caption_changes_no_cell():
    table = anova(FIT)
    assert table.to_latex().removeprefix("\\noindent") in table.to_latex(caption="Terms")
    assert re.search(r"wt +& +1 & .* 4.488e-12 ", table.to_latex())


def test_digits_reach_the_lines_under_a_summary():
    assert "Residual standard error: 2.6 on 29" in summary(FIT).to_markdown(digits=2)


def test_no_p_value_is_zero():
    sure = tidy(lm("y ~ x", {"x": np.arange(500), "y": np.arange(500) + np.sin(np.arange(500))}))
    assert sure["p.value"].iloc[1] == 0
    assert re.fullmatch(r"< ?2(\.2)?e-16", cells(sure.to_markdown())[1][-1])
    assert re.fullmatch(r"< ?2(\.2)?e-16", cells(sure.set_index("term").T.to_markdown())[-1][-1])
    assert cells(tidy(FIT).to_markdown(digits=2))[0][-1] == "2.6e-20"


def test_a_p_value_that_was_rounded_to_zero_gets_a_true_bound():
    assert [row[-1] for row in cells(tidy(FIT).round(3).to_markdown())] == ["< 0.001", "< 0.001", "0.001"]
    assert [row[-1] for row in cells(tidy(FIT).round(2).to_markdown())] == ["< 0.01"] * 3


def test_a_simulated_p_value_of_zero_is_only_below_the_simulation_s_step():
    set_seed(1)
    test = durbinWatsonTest(lm("y ~ 1", {"y": np.arange(30.0)}), reps=100)
    assert "&lt; 0.02 " in test.to_markdown()
    assert "&lt; 0.02 " in tidy(test).to_markdown()


def test_exp_keeps_the_names_of_an_r_value():
    assert np.exp(r.confint(FIT)).to_markdown() == np.exp(confint(FIT)).to_markdown()
    assert type(np.exp(r.c(1, 2))) is type(np.sort(r.coef(FIT))) is np.ndarray


def test_captions_and_labels_stay_text():
    text = '<b>"5%" & $x_1$ }\\input{a}\n\n# [b](c)'
    table = coef(FIT)
    assert "<b>" not in table.to_html(caption=text, label=text) + table.to_markdown(caption=text, label=text)
    written = table.to_latex(caption=text, label=text)
    assert r"''5\%'' \& \$x\_1\$ \}\textbackslash{}input\{a\} \# {[}b{]}(c)}" in written
    assert re.search(r"^\\label\{[\w-]+\}$", written, re.MULTILINE)


def test_greek_letters_need_no_latex_package_and_html_no_encoding():
    assert r"\ensuremath{\lambda} \ensuremath{\geq} 1" in coef(FIT).to_latex(caption="λ ≥ 1")
    assert "&#955;" in coef(FIT).to_html(caption="λ")


@pytest.mark.parametrize("method", FORMATS)
@pytest.mark.parametrize(
    "options", [{"float_format": "%.2f"}, {"escape": False}, {"digits": 0}, {"caption": 1}, {"index": "no"}]
)
def test_a_bad_argument_is_named_and_leaves_the_file(method, options, tmp_path):
    path = tmp_path / "table"
    path.write_text("old")
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        getattr(tidy(FIT), method)(path, **options)
    assert path.read_text() == "old"


@pytest.mark.parametrize("head", ["p", "P", "P value", "p.value_x", "adj.p.value", "p adj", "Adjusted p", "pvalues"])
def test_a_p_value_under_another_name_is_not_zero(head):
    table = tidy(FIT).round(3).rename(columns={"p.value": head})
    assert cells(table.to_markdown())[0][-1] == "< 0.001"


@pytest.mark.parametrize("head", ["p", "step value", "top.value"])
def test_another_number_may_be_zero(head):
    assert cells(r.data_frame(**{"k": r.c(1, 2), head: r.c(0, 0.5)}).to_markdown())[0][-1] == "0.0"


def test_rows_picked_from_tidy_show_no_numbers():
    table = pd.concat([tidy(FIT).iloc[1:], tidy(FIT).iloc[2:]])
    assert [row[0] for row in cells(table.to_markdown())] == ["wt", "hp", "hp"]
    assert [row[0] for row in cells(table.to_markdown(index=True))] == ["1", "2", "2"]


def test_labels_of_several_levels_are_plain_text():
    table = pd.concat({"a": confint(FIT), "b": confint(FIT)}, axis=1).to_markdown()
    assert re.search(r"a, 2.5 % .* b, 97.5 %", table)


def test_whole_times_have_no_decimal_point():
    curves = survfit(glmnet("Surv(qsec, am) ~ wt + hp", CARS, family="cox"), s=0.05, data=CARS)
    table = summary(curves, times=[17, 18.5]).to_markdown().split("\n\n")[-1]
    assert [row[0] for row in cells(table)] == ["17", "18.5"]


def test_a_long_call_is_left_for_the_page_to_break():
    fit = lm("mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb + wt:hp", CARS)
    assert "\n" in str(fit.call)
    assert "carb + wt:hp, data = CARS)</p>" in fit.to_html().splitlines()[1]


def test_the_report_of_an_aov_counts_the_dropped_rows():
    assert "37 observations deleted" in summary(aov("Ozone ~ factor(Month)", data("airquality"))).to_latex()


def test_an_assessment_is_one_table():
    fit = glmnet("mpg ~ wt + hp", CARS, lambda_=[2, 1])
    for s in (1, None):
        measures = assess_glmnet(fit, newdata=CARS, s=s)
        written = [[float(cell) for cell in row[-2:]] for row in cells(measures.to_markdown(digits=8))]
        np.testing.assert_allclose(written, np.column_stack([measures["mse"], measures["mae"]]), rtol=1e-7)


def test_coefficients_by_class_have_a_report():
    by_class = coef(glmnet("Species ~ .", data("iris"), family="multinomial", lambda_=[0.1]))
    assert by_class.to_latex(caption="Species").count(r"\begin{tabular}") == 3
