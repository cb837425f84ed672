"""Properties of the search, its result and its refusals."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle import add1, anova, binomial, coef, data, drop1, extractAIC, formula, glm, lm, names, step, stepAIC, update
from rstyle.design import ModelData, terms_of
from rstyle.stepwise.rules import ByTest, Move, Options
from rstyle.stepwise.scopes import each_term


@pytest.fixture
def cars():
    return data("mtcars")


def noise(seed, n=80, p=8):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, p)) + rng.normal(size=(n, 1)), columns=[f"x{j}" for j in range(p)])
    return frame.assign(g=rng.choice(list("abc"), n), y=frame["x0"] - 0.4 * frame["x1"] + rng.normal(size=n))


@pytest.mark.parametrize("seed", range(4))
def test_no_refitted_neighbour_is_better(seed):
    full = lm("y ~ .", noise(seed))
    chosen = step(full, direction="both", trace=0)
    best = extractAIC(chosen).iloc[1]
    assert chosen.anova["AIC"].iloc[-1] == pytest.approx(best)
    for label in full.terms.labels:
        sign = "-" if label in chosen.terms.labels else "+"
        assert extractAIC(update(chosen, f"~ . {sign} {label}")).iloc[1] > best


def test_main_effects_take_one_pass_besides_the_final_fit(monkeypatch):
    full, passes, triangle = lm("y ~ .", noise(1)), [], ModelData.triangle
    empty = update(full, "~ 1")
    monkeypatch.setattr(ModelData, "triangle", lambda model: passes.append(model) or triangle(model))
    assert len(step(full, trace=0).anova) > 3
    assert len(passes) == 1
    assert len(step(empty, full, trace=0).anova) > 2
    assert len(passes) == 3


def test_ill_conditioned_columns_agree_with_refitting():
    fit = lm("Employed ~ .", data("longley"))
    refitted = [update(fit, f"~ . - {label}").deviance for label in fit.terms.labels]
    np.testing.assert_allclose(drop1(fit)["RSS"].iloc[1:], refitted, rtol=1e-10)


def test_forward_with_more_columns_than_rows():
    frame = noise(0, n=12, p=30)
    with pytest.warns(UserWarning, match="perfect fit"):
        chosen = step(lm("y ~ 1", frame), lm("y ~ .", frame), trace=0)
    assert chosen.df_residual == 0


def test_the_result_is_a_fit_with_a_path(cars):
    chosen = stepAIC(lm("mpg ~ .", cars), trace=False)
    assert str(chosen.call) == "lm(formula = mpg ~ wt + qsec + am, data = cars)"
    assert names(chosen)[-1] == "anova"
    assert list(anova(chosen).index) == ["wt", "qsec", "am", "Residuals"]
    for twin in (pickle.loads(pickle.dumps(chosen)), copy.deepcopy(chosen)):
        assert repr(twin["anova"]) == repr(chosen.anova)
        assert repr(twin) == repr(chosen)
    assert "anova" not in names(update(chosen, "~ . + hp"))
    assert formula(step(chosen, trace=0)) == formula(chosen)
    assert "Final Model" in chosen.anova.to_markdown()


def test_later_edits_to_the_data_do_not_reach_the_search(cars):
    fit, expected = lm("mpg ~ 1", cars), coef(lm("mpg ~ wt + hp", cars))
    cars.loc[:, "wt"] = 0.0
    pd.testing.assert_series_equal(coef(step(fit, "~ wt + hp", trace=0)), expected)


def test_scope_may_use_the_callers_variables_and_awkward_terms(cars):
    load = cars["wt"].to_numpy()  # noqa: F841 (the formula reads it)
    frame = cars.rename(columns={"qsec": "quarter mile"})
    chosen = step(lm("mpg ~ 1", frame), "~ load + `quarter mile` + (hp > 100)", trace=0)
    assert set(chosen.terms.labels) == {"load", "`quarter mile`", "hp > 100"}


def test_keep_holds_whole_objects(cars):
    kept = step(lm("mpg ~ wt + drat + hp", cars), trace=0, keep=lambda fit, aic: {"b": coef(fit), "fit": fit}).keep
    assert kept.shape == (2, 2)
    assert list(kept.loc["b", 1].index) == ["(Intercept)", "wt", "hp"]
    assert formula(kept.loc["fit", 0]) == "mpg ~ wt + drat + hp"


def test_starting_values_are_not_carried_to_other_columns(cars):
    chosen = step(glm("vs ~ drat + hp", binomial, cars, start=[0, 0, 0]), trace=0)
    assert formula(chosen) == "vs ~ hp"
    assert "start" not in str(chosen.call)


@pytest.mark.parametrize("seed", range(4))
def test_selection_by_tests_ends_where_both_thresholds_hold(seed):
    full = lm("y ~ .", noise(seed))
    chosen = step(update(full, "~ x5 + x6 + g"), full, p_enter=0.1, p_remove=0.15, trace=0)
    assert drop1(chosen, test="F")["Pr(>F)"].max() <= 0.15
    assert add1(chosen, full, test="F")["Pr(>F)"].min() >= 0.1


@pytest.mark.parametrize(("family", "test"), [("quasipoisson", "F"), ("poisson", "LRT")])
def test_a_glm_is_selected_by_its_own_test(cars, family, test, capsys):
    chosen = step(glm("carb ~ hp + wt + drat + qsec", family, cars), p_remove=0.05)
    assert drop1(chosen, test=test).iloc[:, -1].max() <= 0.05
    assert len(chosen.anova) > 1
    assert test in capsys.readouterr().out


def test_selection_by_tests_never_returns_to_a_model():
    small, large = terms_of("y ~ 1"), terms_of("y ~ a")
    (term,), rule = each_term(large), ByTest(0.05, 0.05)

    def options(move, p_value):
        return Options([None, move], {"RSS": np.ones(2), "Pr(>F)": np.array([np.nan, p_value])})

    assert rule.choose(options(Move(term, True), 0.01), small) == Move(term, True)
    assert rule.choose(options(Move(term, False), 0.9), large) is None


def test_the_strongest_enters_first_when_p_values_underflow():
    frame = noise(0, n=20_000, p=3)
    frame["y"] += 5 * frame["x2"]
    assert step(lm("y ~ 1", frame), "~ x0 + x1 + x2", p_enter=0.05, trace=0).anova["Step"].iloc[1] == "+ x2"


@pytest.mark.parametrize("fitter", [lm, glm])
def test_dropping_an_incomplete_column_is_refused_by_name(cars, fitter):
    cars.loc[cars.index[:2], "drat"] = np.nan
    with pytest.raises(ValueError, match=r"from 30 to 32.* in 'drat';"):
        step(fitter("mpg ~ wt + hp + drat + qsec", data=cars), k=5, trace=0)


def test_add1_says_when_it_uses_fewer_rows():
    with pytest.warns(UserWarning, match="116/153 rows"):
        table = add1(glm("Temp ~ Wind", data=data("airquality")), "Ozone")
    assert table.loc["<none>", "Deviance"] == pytest.approx(7644.4, abs=0.05)


def test_aliased_columns_stand_in_only_if_asked(cars):
    fit = lm("mpg ~ wt + hp + I(2 * wt)", cars)
    assert drop1(fit).loc["wt", "Df"] == 0
    assert drop1(fit, all_cols=False).loc["wt", "RSS"] == pytest.approx(lm("mpg ~ hp", cars).deviance)


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        (step, {"scope": "~ hp"}, "upper scope lacks.*'wt'"),
        (step, {"scope": {"lower": "~ hp"}}, "lower scope has 'hp'"),
        (step, {"scope": {"uper": "~ hp"}}, "'upper'"),
        (step, {"scope": ["hp"]}, "scope must be a formula"),
        (step, {"scope": "~ . + horse"}, "horse"),
        (step, {"direction": "sideways"}, "direction"),
        (step, {"keep": ["wt"]}, "keep must be a function"),
        (step, {"k": np.nan}, "k must"),
        (step, {"scale": -1}, "scale"),
        (step, {"p_enter": 0.2, "p_remove": 0.1}, "p_enter .* p_remove"),
        (step, {"p_enter": 0.05, "direction": "backward"}, "needs p_remove"),
        (step, {"p_remove": 0.05, "direction": "forward"}, "needs p_enter"),
        (step, {"p_remove": 5}, "p_remove"),
        (stepAIC, {"directon": "both"}, "'direction'"),
        (add1, {}, "no terms in scope"),
        (add1, {"scope": "~ ."}, "no terms in scope"),
        (add1, {"scope": "hp + qsec"}, "not one term"),
        (drop1, {"scope": ["drats"]}, "did you mean 'drat'"),
        (drop1, {"scope": 3}, "list of terms"),
        (drop1, {"test": "Rao"}, "for a glm"),
    ],
)
def test_bad_arguments_are_named(cars, function, arguments, words):
    with pytest.raises((ValueError, TypeError), match=words):
        function(lm("mpg ~ wt + drat", cars), **arguments)


def test_models_without_a_criterion_are_refused(cars):
    with pytest.raises(ValueError, match="AIC is not defined"):
        step(glm("carb ~ wt + hp", "quasipoisson", cars))
    with pytest.raises(ValueError, match="-infinity"):
        step(lm("mpg ~ wt + drat", cars.iloc[:3]))
    with pytest.raises(TypeError, match="lm or glm"):
        step("mpg ~ wt")
