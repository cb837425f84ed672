"""Each ordinary line of pandas or numpy pairs a result's values with their own rows or steps, or is refused."""

import functools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rstyle as rs
from rstyle.results import Result
from rstyle.values import Vector
from rstyle.values.labels import are_identities

ROWS = 23
FORMULA = "y ~ a + b + c"
FOLDS = np.arange(ROWS) % 3 + 1
REFUSALS = (ValueError, TypeError, LookupError)

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")

_rng = np.random.default_rng(7)
COLUMNS = {name: _rng.uniform(1, 2, ROWS) for name in "abcw"}
COLUMNS["y"] = COLUMNS["a"] + COLUMNS["b"] + _rng.uniform(size=ROWS)
INDEXES = {
    "from 0": pd.RangeIndex(ROWS),
    "from 1": pd.RangeIndex(1, ROWS + 1),
    "shuffled": pd.Index(_rng.permutation(ROWS)),
    "names": pd.Index([f"row {number}" for number in _rng.permutation(ROWS)]),
}
FORMS = [*INDEXES, "dict", "array", "polars", "R"]


def inputs(form):
    """The data in that form, and the indexes of the user's frames that its results may meet."""
    if form in INDEXES:
        return pd.DataFrame(COLUMNS, INDEXES[form]), [INDEXES[form]]
    make = {"polars": pl.DataFrame, "R": lambda columns: rs.r.data_frame(**columns)}.get(form, dict)
    return make(COLUMNS), list(INDEXES.values())


@functools.cache
def results(form):
    """Every kind of result, and what its generics give, by name."""
    data = inputs(form)[0]
    x = np.column_stack([COLUMNS[name] for name in "abc"])
    first, second, new = (x, COLUMNS["y"], x) if form == "array" else (FORMULA, data, data)
    source = {"x": first, "y": second} if form == "array" else {"formula": FORMULA, "data": data}
    newx = {"newx" if form == "array" else "newdata": new}
    lm = rs.lm(FORMULA, data, weights=COLUMNS["w"], offset=COLUMNS["w"] / 9, x=True, y=True)
    glm = rs.glm(FORMULA, rs.Gamma, data, weights=COLUMNS["w"])
    found = {
        "lm": lm,
        "glm": glm,
        "step": rs.step(glm, trace=0),
        "subsets": rs.regsubsets(first, second, nbest=2),
        "cv subsets": rs.cv_regsubsets(first, second, foldid=FOLDS),
        "path": rs.glmnet(**source, nlambda=9),
        "cv": rs.cv_glmnet(**source, nlambda=9, foldid=FOLDS, keep=True),
        "relaxed": rs.cv_glmnet(**source, nlambda=9, foldid=FOLDS, keep=True, relax=True, gamma=[0.5, 1]),
        "pls": rs.plsr(FORMULA, data=data, validation="LOO"),
        "model matrix": rs.model_matrix(FORMULA, data),
        "model frame": rs.model_frame(FORMULA, data),
        "makeX": rs.makeX(data),
    }
    for name, fit in (("lm", lm), ("glm", glm)):
        for generic in ("summary", "fitted", "residuals", "hatvalues", "rstandard", "rstudent", "cooks_distance"):
            found[f"{generic} {name}"] = getattr(rs, generic)(fit)
        found[f"augment {name}"] = rs.augment(fit)
        found[f"terms {name}"] = rs.predict(fit, type="terms")
    return found | {
        "intervals": rs.predict(rs.lm(FORMULA, data), data, interval="confidence", se_fit=True),
        "means": rs.predict(glm, data, type="response", se_fit=True),
        "criteria": rs.summary(found["subsets"]),
        "one subset": rs.predict(found["subsets"], new, 2),
        "two subsets": rs.predict(found["subsets"], new, [1, 3]),
        "refit": found["subsets"].refit(2),
        "one lambda": rs.predict(found["cv"], **newx),
        "all lambdas": rs.predict(found["path"], **newx),
        "assessment": rs.assess_glmnet(found["path"], newy=COLUMNS["y"], **newx),
        "two components": rs.predict(found["pls"], data, ncomp=2),
        "scores": rs.predict(found["pls"], data, type="scores"),
    }


def leaves(name, value):
    """Every component, however deep."""
    if isinstance(value, Result | dict):
        for key in value.keys():  # noqa: SIM118 (a result is not iterable)
            if key not in ("data", "obj"):
                yield from leaves(f"{name}${key}", value[key])
    else:
        yield name, value


def vectors(name, value):
    """A component's vectors of numbers: itself, or a column of it."""
    if np.ndim(value) == 1:
        yield name, value
    elif isinstance(value, pd.DataFrame):
        yield f"{name}[last]", value.iloc[:, -1]
    elif isinstance(value, Vector):
        yield f"{name}[last]", value.r[:, value.shape[1]]
    else:
        yield name, value[:, 0, -1]


def assigned(frame, v):
    return frame.assign(new=v)["new"]


def subtracted_in_place(frame, v):
    column = frame["u"].copy()
    column -= v
    return column


LINES = {
    "assignment": (assigned, lambda u, v: v),
    "u - v": (lambda frame, v: frame["u"] - v, lambda u, v: u - v),
    "v - u": (lambda frame, v: v - frame["u"], lambda u, v: v - u),
    "-=": (subtracted_in_place, lambda u, v: u - v),
    "sub": (lambda frame, v: frame["u"].sub(v), lambda u, v: u - v),
    "maximum": (lambda frame, v: np.maximum(frame["u"], v), np.maximum),
    "mask": (lambda frame, v: frame[v > np.median(v)]["u"], lambda u, v: u[v > np.median(v)]),
    "groupby": (
        lambda frame, v: frame["u"].groupby(v > np.median(v)).sum(),
        lambda u, v: pd.Series(u).groupby(v > np.median(v)).sum(),
    ),
}


def check_lines(name, vector, index):
    """How many of the lines were not refused. Those must give what pairing by position does."""
    plain = np.asarray(vector, float)
    own = np.median(plain) + np.cos(np.arange(len(plain)))
    answered = 0
    for line, (run, expected) in LINES.items():
        try:
            got = run(pd.DataFrame({"u": own}, index), vector)
        except REFUSALS:
            continue
        assert_allclose(np.asarray(got, float), expected(own, plain), err_msg=f"{name}: {line}")
        answered += 1
    return answered


@pytest.mark.parametrize("form", FORMS)
def test_values_for_rows_meet_their_own_rows(form):
    parts = [leaf for item in results(form).items() for leaf in leaves(*item)]
    by_row = [(name, value) for name, value in parts if getattr(value, "shape", ())[:1] == (ROWS,)]
    assert len(by_row) >= 70
    for name, value in by_row:
        if isinstance(value, pd.Series | pd.DataFrame):
            assert are_identities(value.index), name
            assert form in INDEXES, name
        for label, vector in vectors(name, value):
            for index in inputs(form)[1]:
                assert check_lines(label, vector, index) == len(LINES), label


@pytest.mark.parametrize("form", ["shuffled", "array"])
@pytest.mark.parametrize(
    ("kind", "leader"), [("path", "lambda"), ("cv", "lambda"), ("relaxed", "lambda"), ("criteria", "cp")]
)
def test_values_for_steps_share_one_index(form, kind, leader):
    result = results(form)[kind]
    index = result[leader].index
    assert index.tolist() == list(range(1, len(index) + 1))
    parts = dict(leaves(kind, result)) | (dict(leaves("", results(form)["assessment"])) if kind == "path" else {})
    shared = 0
    for name, value in parts.items():
        if isinstance(value, pd.DataFrame) and len(index) in value.shape and "outmat" not in name:
            value = value.iloc[:, -1] if len(value) == len(index) else value.iloc[0]
        if isinstance(value, pd.Series) and len(value) == len(index):
            assert check_lines(name, value.astype(float), index) == len(LINES), name
            shared += 1
    assert shared >= 6


def test_positions_and_argmin_are_right_in_our_results():
    cv, subsets = results("from 0")["cv"], results("from 0")["subsets"]
    beta, criteria = cv.glmnet_fit.beta, rs.summary(subsets)
    best, subset = np.argmin(cv.cvm.to_numpy()), np.argmin(criteria.bic.to_numpy())
    for key in (rs.which_min(cv.cvm), np.argmin(cv.cvm), cv.cvm.idxmin()):
        assert cv.lambda_[key] == cv.lambda_.loc[key] == cv.lambda_min
        assert_array_equal(beta.loc[:, key], beta.iloc[:, best])
        assert_array_equal(beta[key], beta[f"s{best}"])
    for key in (rs.which_min(criteria.bic), np.argmin(criteria.bic), criteria.bic.idxmin()):
        assert_array_equal(criteria.which.loc[key], criteria.which.iloc[subset])
        assert_array_equal(rs.coef(subsets, key), rs.coef(subsets, [1, 2, 3, 4, 5])[subset])
    assert cv.lambda_.iloc[np.argmin(cv.cvm)] == cv.lambda_min


def test_pythons_brackets_refuse_positions_until_one_is_subtracted():
    frame, array = inputs("from 0")[0], COLUMNS["a"]
    nonzero = rs.predict(results("array")["path"], type="nonzero", s=0.01)[1]
    for key in (rs.sample(ROWS - 1, 5), rs.which_min(array), nonzero):
        for pick in (frame["a"].iloc.__getitem__, array.__getitem__):
            with pytest.raises(REFUSALS):
                pick(key)
            assert_array_equal(np.ravel(pick(key - 1)), rs.rows(array, key))


def test_steps_and_subsets_print_under_rs_names_in_any_slice():
    path, criteria = results("from 0")["path"], pickle.loads(pickle.dumps(results("from 0")["criteria"].outmat))
    assert repr(path.a0.iloc[[3, 1]]).split()[:2] == ["s3", "s1"]
    assert repr(path.beta.T.iloc[2:3]).split("\n")[-1].startswith("s2")
    assert repr(criteria.iloc[3:4]).split("\n")[1].startswith("2  ( 2 )")
    assert "s7" in path.beta.to_markdown()


def test_a_response_runs_down_a_square_matrix_of_predictions():
    x, y = np.column_stack([COLUMNS["a"], COLUMNS["b"]]), COLUMNS["y"]
    fit = rs.glmnet(x, y, lambda_=np.geomspace(1, 0.01, ROWS))
    for new in (x, pd.DataFrame(x)):
        predicted = rs.predict(fit, new)
        assert_allclose(predicted - y, np.asarray(predicted) - y[:, None])
        assert_allclose(y - predicted, y[:, None] - np.asarray(predicted))


def test_a_factor_of_numbers_equals_them_through_selections():
    frame = pd.DataFrame({"n": [0, 1, 1, 2.5]}).assign(f=lambda d: rs.factor(d["n"]))
    for part in (frame, frame.copy(), frame.iloc[::-1], frame[frame["n"] > 0], pickle.loads(pickle.dumps(frame))):
        assert (part["f"] == 1).sum() == (part["f"] == "1").sum() == part["f"].isin([1]).sum() == 2
        assert (part["f"] == part["n"]).all()
        assert (part["n"] == part["f"]).all()
        assert not (part["n"].to_numpy() != part["f"]).any()
    assert (rs.sample(frame["f"]) == 2.5).sum() == 1
