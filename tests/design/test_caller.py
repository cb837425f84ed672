import functools
import pickle
from statistics import fmean  # noqa: F401 - a formula must not reach it

import numpy as np
import pandas as pd
import pytest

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
