"""Properties of car's tests and plots that need no reference, and their refusals."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rstyle as rs
from rstyle import r

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")


@pytest.fixture(autouse=True)
def no_open_plots():
    yield
    r.graphics_off()
    plt.close("all")


def frame(seed=0, n=60):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame({"a": rng.normal(size=n), "b": rng.uniform(1, 9, n), "w": rng.integers(1, 4, n)})
    d["g"] = rng.permutation(np.resize(["p", "q", "r"], n))
    return d.assign(y=np.exp(1 + 0.3 * d["a"] + rng.normal(0, 0.3, n)), count=rng.poisson(3 + d["b"]))


@pytest.mark.parametrize("seed", range(3))
def test_a_type_two_test_is_the_last_step_of_a_sequential_table(seed):
    d = frame(seed)
    table = rs.Anova(rs.lm("y ~ a * g + b", d, weights="w"))
    for term, formula in {"a": "y ~ b + g + a", "g": "y ~ a + b + g", "b": "y ~ a * g + b"}.items():
        larger = rs.lm(formula, d, weights="w")
        assert_allclose(table.loc[term, "Sum Sq"], rs.update(larger, f"~ . - {term}").deviance - larger.deviance)


def test_a_hypothesis_gives_the_restricted_fit_whatever_the_units():
    d = frame().assign(b=lambda d: d["b"] * 1e9)
    table = rs.linearHypothesis(rs.lm("y ~ a + b + g", d), ["gq = gr", "b = 1e-10"])
    assert_allclose(table["RSS"].iloc[0], rs.lm("y ~ a + I(g == 'p') + offset(1e-10 * b)", d).deviance)
    assert list(rs.tidy(table)["term"]) == ["gq - gr", "b"]


def test_labelled_matrices_are_matched_by_name():
    fit = rs.lm("y ~ a + b", frame())
    shuffled = pd.DataFrame({"b": [1.0], "(Intercept)": 0.0, "a": -2.0})
    found = rs.linearHypothesis(fit, shuffled, vcov_=rs.vcov(fit).iloc[::-1, ::-1])
    assert_allclose(found["F"].iloc[1], rs.linearHypothesis(fit, "b = 2 a")["F"].iloc[1])


MEASURES = {
    "Anova": lambda fit: rs.Anova(fit, white_adjust="hc1"),
    "ncvTest": lambda fit: rs.tidy(rs.ncvTest(fit, "~ b")).iloc[:, :3],
    "outlierTest": lambda fit: rs.tidy(rs.outlierTest(fit, cutoff=np.inf)),
    "durbinWatsonTest": lambda fit: rs.durbinWatsonTest(fit, simulate=False).dw,
    "powerTransform": lambda fit: rs.powerTransform(fit).lambda_,
    "residualPlots": lambda fit: rs.residualPlots(fit, tests=False),
    "influencePlot": rs.influencePlot,
    "crPlot": lambda fit: np.asarray(r.as_matrix(r.crPlot(fit, "a"))),
}


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_row_of_weight_zero_is_no_observation(measure):
    d = frame()
    d.loc[[3, 20], "w"] = 0
    found, expected = (measure(rs.lm("y ~ a + g", rows, weights="w")) for rows in (d, d[d["w"] > 0]))
    assert_allclose(np.asarray(found, dtype=float), np.asarray(expected, dtype=float), rtol=1e-5)


@pytest.mark.parametrize("name", sorted(MEASURES.keys() - {"durbinWatsonTest"}))
def test_excluded_rows_change_nothing(name):
    d = frame()
    d.loc[[3, 20], "a"], d.loc[7, "w"] = np.nan, 0
    fits = [rs.lm("y ~ a + g", d, weights="w", na_action=action) for action in ("na.omit", "na.exclude")]
    assert_allclose(*(np.asarray(MEASURES[name](fit), dtype=float) for fit in fits))


def test_curvature_is_the_test_of_the_added_square():
    d = frame()
    fit = rs.lm("y ~ a + b", d, weights="w")
    found = rs.residualPlots(fit, plot=False, tests=False)
    assert_allclose(found.loc["b"], rs.coef(rs.summary(rs.update(fit, "~ . + I(b^2)"))).iloc[-1, 2:])
    fit = rs.glm("y ~ a + b", rs.Gamma, d)
    gain = fit.deviance - rs.update(fit, "~ . + I(a^2)").deviance
    assert_allclose(rs.residualPlot(fit, "a", plot=False)["Test"], gain / fit.dispersion, rtol=1e-5)


def test_the_square_of_an_indicator_has_no_test():
    fit = rs.lm("y ~ a + w", frame().assign(w=lambda d: d["w"] % 2))
    assert rs.residualPlot(fit, "w", plot=False).isna().all()


def test_an_added_variable_plot_has_the_coefficient_for_its_slope():
    fit = rs.lm("y ~ a + b + g", frame(), weights="w")
    for ax, estimate in zip(rs.avPlots(fit, intercept=True), rs.coef(fit), strict=True):
        (left, low), (right, high) = ax.lines[1].get_xydata()
        assert_allclose((high - low) / (right - left), estimate)


def test_a_glms_prior_weights_count_as_repeated_rows():
    d = frame()
    repeated = d.loc[d.index.repeat(d["w"])].reset_index()
    weighted = np.asarray(r.avPlot(rs.glm("count ~ a + b", rs.poisson, d, weights="w"), "a"))
    expected = np.asarray(r.avPlot(rs.glm("count ~ a + b", rs.poisson, repeated), "a"))
    assert_allclose(np.repeat(weighted[:, 0], d["w"]), expected[:, 0], atol=1e-5)


def test_the_power_does_not_depend_on_the_units():
    y = frame()["y"] ** -0.5
    assert_allclose(rs.powerTransform(y * 1e12).lambda_, rs.powerTransform(y).lambda_, atol=1e-6)


def test_a_transformation_keeps_the_rows_labels():
    y = frame()["y"].iloc[::-2]
    assert_allclose((rs.bcPower(y, 0) - np.log(y.sort_index())).to_numpy(), 0, atol=1e-15)


PLOTS = {
    "avPlots": (rs.avPlots, 3),
    "crPlots": (rs.crPlots, 2),
    "residualPlots": (rs.residualPlots, 3),
    "influencePlot": (rs.influencePlot, 1),
    "qqPlot": (rs.qqPlot, 1),
}


@pytest.mark.parametrize(("plot", "count"), PLOTS.values(), ids=PLOTS)
def test_plots_use_the_given_axes_and_keep_text_as_text(plot, count):
    d = frame().rename(columns={"a": r"$\x$"}).replace({"g": {"p": r"$\p$"}}).rename(index=lambda i: rf"$\r{i}$")
    figure, axes = plt.subplots(1, count)
    plot(rs.lm(r"y ~ `$\\x$` + g", d), ax=axes, id=True, main=r"$\m$", xlim=[-9, 9])
    figure.canvas.draw()
    assert all(ax.has_data() and ax.get_xlim()[0] <= -9 for ax in np.ravel(axes))
    assert plt.get_fignums() == [figure.number]


def test_through_r_several_panels_take_a_page_and_one_takes_the_next_panel(tmp_path):
    fit = r.lm("y ~ a + b", frame())
    r.png(str(tmp_path / "page%d.png"))
    r.par(mfrow=[1, 2])
    r.qqPlot(fit)
    r.avPlot(fit, "a")
    r.residualPlots(fit)
    r.crPlots(fit, layout=r.NA)
    r.dev_off()
    assert len(list(tmp_path.iterdir())) == 3


REFUSALS = {
    "type must be": lambda fit: rs.Anova(fit, type=1),
    "takes a fit": lambda fit: rs.Anova(frame()),
    "aliased": lambda fit: rs.Anova(rs.update(fit, "~ . + I(2 * a)"), type=3),
    "degrees of freedom": lambda fit: rs.Anova(rs.update(fit, subset=[1, 2, 3])),
    "not well formed at 'a2'": lambda fit: rs.linearHypothesis(fit, "a2"),
    "not well formed at '= 1'": lambda fit: rs.linearHypothesis(fit, "a = b = 1"),
    "not well formed at its end": lambda fit: rs.linearHypothesis(fit, "a ="),
    "follows from the others": lambda fit: rs.linearHypothesis(fit, ["a = b", "2 b = 2 a"]),
    "has 2 columns": lambda fit: rs.linearHypothesis(fit, [0, 1]),
    "3 x 3": lambda fit: rs.linearHypothesis(fit, "a", vcov_=np.eye(2)),
    "not available for a glm": lambda fit: rs.ncvTest(rs.glm("count ~ a", rs.poisson, frame())),
    "missing in some rows": lambda fit: rs.ncvTest(fit, "~ ifelse(a > 0, a, NA)"),
    "max_lag": lambda fit: rs.durbinWatsonTest(fit, 60),
    "strictly positive": lambda fit: rs.powerTransform(frame()["a"]),
    "constant": lambda fit: rs.powerTransform(np.ones(9)),
    "offset": lambda fit: rs.powerTransform(rs.update(fit, "~ . + offset(a)")),
    "of numbers": lambda fit: rs.bcPower(frame()["g"], 1),
    "interactions": lambda fit: rs.crPlots(rs.update(fit, "~ . + a:b")),
    "no term 'g'": lambda fit: rs.avPlots(fit, "~ g"),
    "distribution must": lambda fit: rs.qqPlot([1, 2, 4], "r"),
}


@pytest.mark.parametrize(("words", "call"), REFUSALS.items(), ids=REFUSALS)
def test_bad_input_is_refused_by_its_cause(words, call):
    with pytest.raises((ValueError, TypeError), match=words):
        call(rs.lm("y ~ a + b", frame()))
