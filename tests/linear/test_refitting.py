"""What a fit keeps of its data, and what later fits see of it."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle import anova, augment, binomial, coef, cv_glm, data, glm, lm, names, step, update


@pytest.fixture
def cars():
    return data("mtcars")


def restored(fit):
    return pickle.loads(pickle.dumps(fit))


def as_kind(frame, kind):
    if kind in ("polars", "pyarrow"):
        library = pytest.importorskip(kind)
        return (library.DataFrame if kind == "polars" else library.table)(frame.to_dict("list"))
    return {"pandas": frame, "dict": dict(frame), "records": frame.to_records(index=False)}[kind]


@pytest.mark.parametrize("kind", ["pandas", "dict", "records", "polars", "pyarrow"])
@pytest.mark.parametrize("function", [lm, glm])
def test_a_pickle_has_only_the_columns_in_use(cars, kind, function):
    given = as_kind(cars.assign(private=1234.5678), kind)
    fit = function("mpg ~ log(wt) + hp + offset(am)", data=given, weights="1 / carb", subset="cyl > 4")
    assert np.float64(1234.5678).tobytes() not in pickle.dumps(fit)
    again = restored(restored(fit))
    np.testing.assert_array_equal(coef(update(again, "~ . - hp")), coef(update(fit, "~ . - hp")))
    np.testing.assert_array_equal(coef(step(again, trace=0)), coef(step(fit, trace=0)))


def test_an_unpickled_fit_asks_for_a_column_that_it_lost(cars):
    fit = restored(lm("mpg ~ wt", cars))
    qsec = np.arange(32.0)  # noqa: F841 (it must not stand in for the column)
    for refit in (lambda: update(fit, "~ . + qsec"), lambda: step(fit, "~ . + qsec", trace=0)):
        with pytest.raises(ValueError, match=r"lacks 'qsec'.*data="):
            refit()
    pd.testing.assert_series_equal(coef(update(fit, "~ . + qsec", data=cars)), coef(lm("mpg ~ wt + qsec", cars)))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_keeps_every_column(cars, duplicate):
    assert "qsec" in coef(update(duplicate(step(lm("mpg ~ wt", cars), trace=0)), "~ . + qsec"))


def test_a_column_added_after_the_fit_needs_the_data_again(cars):
    fit = lm("mpg ~ wt", cars)
    cars["ratio"] = cars.hp / cars.wt
    with pytest.raises(ValueError, match=r"(?s)no column 'ratio'.*added since.*data="):
        update(fit, "~ . + ratio")


def test_update_renews_only_the_variables_that_it_mentions(cars):
    extra, least = cars.qsec.to_numpy(), 4
    fit = lm("mpg ~ wt + extra", cars, subset="cyl > least")
    extra, least = extra * 0, 6  # noqa: F841 (read by the expressions)
    assert coef(update(fit, subset="cyl > least")).tolist() == coef(lm("mpg ~ wt + qsec", cars, "cyl > 6")).tolist()


def test_editing_a_component_leaves_the_fit_alone(cars):
    fit = glm("am ~ wt", binomial, cars)
    frame = fit.data
    frame["wt"] = 0.0
    pd.testing.assert_series_equal(coef(update(fit)), coef(fit))


def test_the_model_frame_may_be_left_out_of_the_components(cars):
    assert "model" in names(lm("mpg ~ wt", cars))
    assert "model" not in names(lm("mpg ~ wt", cars, model=False))


def test_anova_refuses_other_rows_but_not_another_order(cars):
    with pytest.raises(ValueError, match="same rows"):
        anova(lm("mpg ~ wt", cars.head(16)), lm("mpg ~ wt + hp", cars.tail(16)))
    assert anova(lm("mpg ~ wt", cars), lm("mpg ~ wt + hp", cars[::-1])).shape == (2, 6)


def test_augment_refuses_rows_in_another_order(cars):
    with pytest.raises(ValueError, match="row labels"):
        augment(lm("mpg ~ wt", cars), data=cars[::-1])


def test_cv_glm_takes_the_data_in_any_form(cars):
    fit = glm("mpg ~ ns(wt, 2)", data=cars)
    assert cv_glm(dict(cars), fit).delta.tolist() == pytest.approx(cv_glm(cars, fit).delta.tolist())
    fit = glm("mpg ~ .", data=cars)
    assert cv_glm(cars.assign(later=1), fit).delta.tolist() == pytest.approx(cv_glm(cars, fit).delta.tolist())


@pytest.mark.parametrize(
    ("formula", "words"), [("mpg ~ ns(outside, 2)", "'outside' in data="), ("mpg ~ cut(wt, 3)", "breaks")]
)
def test_cv_glm_says_why_a_basis_cannot_be_learnt_again(cars, formula, words):
    outside = cars.wt.to_numpy()  # noqa: F841 (read by the formula)
    with pytest.raises(ValueError, match=words):
        cv_glm(cars, glm(formula, data=cars))


def test_later_edits_to_a_polars_frame_are_not_seen(cars):
    given = as_kind(cars, "polars")
    fit = lm("mpg ~ wt", given)
    given[0, "wt"] = 100.0
    pd.testing.assert_series_equal(coef(update(fit, "~ . + hp")), coef(lm("mpg ~ wt + hp", cars)))


def test_an_unpickled_dot_keeps_its_terms(cars):
    fit = lm("mpg ~ . - hp", cars, weights="carb")
    pd.testing.assert_series_equal(coef(update(restored(fit), weights=None)), coef(lm("mpg ~ . - hp", cars)))


@pytest.mark.parametrize("name", ["offset", "weights", "pred_var"])
def test_values_for_new_rows_are_not_paired_against_their_labels(cars, name):
    fit = lm("mpg ~ wt", cars, offset=cars.qsec)
    given = {"offset": cars.qsec, name: cars.qsec}
    assert fit.predict(cars, interval="prediction", **given).notna().all(axis=None)
    with pytest.raises(ValueError, match=f"row labels of {name}"):
        fit.predict(cars, interval="prediction", **given | {name: cars.qsec[::-1]})
