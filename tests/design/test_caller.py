import contextlib
import functools
import pickle
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean  # noqa: F401 - a formula must not reach it

import numpy as np
import pandas as pd
import pytest

from rstyle import coef, data, formula, lm, predict, step, update
from rstyle.design import build_model, model_matrix
from rstyle.errors import FormulaError, InputError

POWER = 2


def hinge(x, at=0):
    return np.maximum(x - at, 0)


def test_locals_come_before_globals(d):
    np.testing.assert_array_equal(build_model("y ~ I(w^POWER)", d).x[:, 0], d["w"] ** 2)

    def cubed(POWER):
        return build_model("y ~ I(w^POWER)", d).x[:, 0]

    np.testing.assert_array_equal(cubed(3), d["w"] ** 3)


def test_outer_locals_are_seen_from_comprehensions_and_nested_functions(d):
    age_shift = 10

    def nested():
        return [build_model("y ~ I(w * k + age.shift)", d).x[1, 0] for k in (1, 2)]

    assert nested() == [age_shift + 1, age_shift + 2]


def test_locals_of_an_unrelated_caller_are_not_seen(d):
    def unrelated():
        return build_model("y ~ I(x + secret)", d)

    def outer(secret):
        return unrelated()

    with pytest.raises(FormulaError, match="secret"):
        outer(1)


def test_the_callers_own_function_is_called_and_replayed(d):
    model = build_model("y ~ hinge(x, at = 5)", d)
    np.testing.assert_array_equal(model.x[:, 0], hinge(d["x"], 5))
    assert pickle.loads(pickle.dumps(model.design)).encode({"x": [7]}).x.tolist() == [[2]]
    assert model.design.learnt == {"hinge(x, at = 5)"}


def test_a_decorated_function_counts_and_cannot_change_the_data(d):
    def doubled(x):
        x *= 2
        return x

    @functools.wraps(doubled)
    def wrapped(x):
        return doubled(x)

    before = d.copy()
    np.testing.assert_array_equal(build_model("y ~ wrapped(x)", d).x[:, 0], 2 * d["x"])
    pd.testing.assert_frame_equal(d, before)


@pytest.mark.parametrize(
    "term", ["fmean(x)", "len(x)", "eval('1')", "np.abs(x)", "x.mean()", "pd$read_csv", "`__builtins__`", "`__name__`"]
)
def test_no_builtin_import_or_attribute_is_reached(d, term):
    with pytest.raises(FormulaError):
        model_matrix(f"y ~ {term}", d)


def test_only_copies_of_what_was_used_are_kept(d):
    extra, unused = np.arange(24.0), np.zeros(100_000)
    model = build_model("y ~ extra", d)
    extra[:] = 0
    assert set(model.design.variables) == {"extra"}
    assert len(pickle.dumps(model)) < unused.nbytes / 100
    assert build_model("y ~ extra + x", d, variables=model.design.variables).x[-1, 0] == 23


def test_a_frame_is_a_matrix_variable_and_gives_its_labels(d):
    y, X = d["y"], d[["x", "w"]]
    model = build_model("y ~ X")
    assert model.column_names == ("Xx", "Xw")
    assert model.row_labels.equals(y.index)
    for new in (X[["w", "x"]], {"X": X[["w", "x"]]}, X.to_numpy()):
        np.testing.assert_array_equal(model.design.encode(new).x, model.x)


def test_series_with_other_labels_are_never_paired(d):
    shuffled = d["x"].sort_values()
    attempts = [
        lambda: build_model("y ~ shuffled", d),
        lambda: build_model("y ~ x", d, weights=shuffled),
        lambda: build_model("y ~ x", d, subset=shuffled > 3),
        lambda: build_model("y ~ x", {"y": d["y"], "x": shuffled}),
        lambda: build_model("y ~ x", d).align(shuffled, "foldid"),
    ]
    for attempt in attempts:
        with pytest.raises(InputError, match="labels"):
            attempt()


def test_default_labels_disagree_only_with_their_own_permutation(d):
    plain = pd.Series(np.arange(24.0))
    np.testing.assert_array_equal(build_model("y ~ plain", d).x[:, 0], plain)
    with pytest.raises(InputError, match="labels"):
        build_model("y ~ plain", d.reset_index(drop=True).sort_values("x"))


def test_a_matrix_with_no_columns_left_is_refused():
    M = np.ones((3, 2))  # noqa: F841 (the formula reads it)
    with pytest.raises(ValueError, match="no columns"):
        model_matrix("~ offset(is.na(M[, -(1:2)]))")


power = 1


def width_of(fit):
    return len(coef(fit))


def test_a_variable_of_a_finished_function_is_never_replaced_by_a_global():
    def make(power):
        return lambda rows: lm("mpg ~ poly(hp, power)", rows)

    with pytest.raises(ValueError, match=r"'power' is a variable of make\(\).*formula\("):
        make(3)(data("mtcars"))


def test_a_variable_of_another_thread_is_never_replaced_by_a_global():
    power = 3  # noqa: F841 (the formula names it)
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(ValueError, match="another thread"):
            pool.submit(lambda: lm("mpg ~ poly(hp, power)", data("mtcars"))).result()
        with pytest.raises(ValueError, match="no column 'self'"):
            pool.submit(lm, "mpg ~ self", data("mtcars")).result()
        carried = formula("mpg ~ poly(hp, power)", power=3)
        assert width_of(pool.submit(lm, carried, data("mtcars")).result()) == 4


def test_a_nested_function_still_finds_globals_and_running_functions():
    def make():
        return lambda: lm("mpg ~ poly(hp, power)", data("mtcars"))

    def running(power):
        return (lambda: lm("mpg ~ poly(hp, power)", data("mtcars")))()

    assert (width_of(make()()), width_of(running(3))) == (2, 4)


def test_carried_variables_serve_update_step_and_predict_but_stay_out_of_pickles():
    cars = data("mtcars")
    fit = lm(formula("mpg ~ poly(hp, power) + wt", power=3, unused="PRIVATE"), cars)
    assert width_of(update(fit, ". ~ . - wt")) == 4
    assert width_of(update(fit, formula(". ~ poly(hp, power)", power=2))) == 3
    assert width_of(update(fit, data=cars.head(20))) == 5
    assert width_of(step(lm("mpg ~ 1", cars), formula("~ poly(hp, power)", power=3), trace=0)) == 4
    assert np.allclose(predict(fit, cars), fit.fitted_values)
    assert b"PRIVATE" not in pickle.dumps(fit)


@pytest.mark.parametrize("call", ["print(wt)", "write.csv(wt, 'a.csv')", "options(digits = 3)", "ave(wt, FUN = 'cat')"])
def test_a_formula_cannot_print_write_or_set_options(call):
    with pytest.raises(ValueError, match=r"cannot call|could not find|FUN must"):
        lm(f"mpg ~ {call}", data("mtcars"))


def degree(fit):
    return len(coef(fit)) - 1


POWERS = "mpg ~ poly(hp, POWER)"


def test_a_formula_keeps_the_variables_of_the_function_that_made_it():
    def made(POWER):
        return formula(POWERS)

    def fitted(POWER):
        return lm(POWERS, data("mtcars"))

    assert degree(lm(made(4), data("mtcars"))) == 4
    assert degree(lm(update(made(4), ". ~ . + wt"), data("mtcars"))) == 5
    assert degree(lm(formula(fitted(3)), data("mtcars"))) == 3


def test_a_formula_sees_later_values_while_its_function_runs():
    POWER = 3
    made, of_fit = formula(POWERS), formula(lm(POWERS, data("mtcars")))
    POWER = 4
    assert degree(lm(made, data("mtcars"))) == degree(lm(of_fit, data("mtcars"))) == POWER


def fit_elsewhere(text):
    return lm(text, data("mtcars"))


def test_a_string_that_is_handed_down_does_not_take_the_global():
    POWER = 3
    with pytest.raises(InputError, match="both a global and a variable"):
        fit_elsewhere("mpg ~ poly(hp, POWER)")
    assert degree(fit_elsewhere(formula("mpg ~ poly(hp, POWER)"))) == POWER


def test_another_call_of_the_same_function_is_not_taken_for_the_closures():
    def nested(POWER, inner=None):
        return inner() if inner else nested(5, lambda: lm(POWERS, data("mtcars")))

    assert degree(nested(3)) == 3


@pytest.mark.parametrize("start", ["", "def f():\n    return "])
def test_the_variable_of_a_comprehension_is_found_or_refused(start):
    def run(code):
        scope = {"lm": lm, "d": data("mtcars"), "F": POWERS, "POWER": 2, "out": []}
        exec(f"{start}out.append({code})" + "\nf()" * bool(start), scope)
        return degree(scope["out"][0])

    assert run("[(lambda: lm(F, d))() for POWER in [3]][0]") == 3
    assert run("[next(lm(F, d) for _ in [0]) for POWER in [3]][0]") == 3
    with pytest.raises(InputError, match="let the formula carry it"):
        run("[lambda: lm(F, d) for POWER in [3]][0]()")


def test_a_later_call_of_the_same_function_does_not_lend_its_variable():
    def make_or_fit(POWER, made=None):
        return formula(POWERS) if made is None else degree(lm(made, data("mtcars")))

    # Which of the two happens depends on whether Python puts the second call where the first was.
    with contextlib.suppress(InputError):
        assert make_or_fit(5, make_or_fit(3)) == 3


def test_the_variables_of_pandas_are_not_taken_for_the_callers():
    with pytest.raises(InputError, match="no column 'target'"):
        data("mtcars").pipe((lm, "data"), "mpg ~ I(hp * (target == 'data'))")


def test_the_formula_of_a_fit_keeps_its_table_but_not_in_a_pickle():
    def fitted(cars):
        return lm("cars$mpg ~ cars$wt")

    made = formula(fitted(data("mtcars").assign(id="a secret")))
    assert degree(lm(made)) == 1
    assert b"a secret" not in pickle.dumps(made)
