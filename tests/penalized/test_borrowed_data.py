"""A large x is read where it lies, a block at a time, and must fit as its float64 matrix does."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle import cv_glmnet, glmnet, model_matrix
from rstyle.design import build_model
from rstyle.design.lazy_matrix import MOST_EAGER_CELLS, LazyMatrix
from rstyle.errors import InputError

N, P = 15_000, 20
FOLDS = np.arange(N) % 4 + 1


@pytest.fixture
def frame():
    assert N * P > MOST_EAGER_CELLS
    rng = np.random.default_rng(5)
    x = rng.integers(0, 9, (N, P)).astype(float)
    return pd.DataFrame(np.asfortranarray(x)).add_prefix("x").assign(y=x[:, :3].sum(axis=1) + 4 * rng.normal(size=N))


def assert_same_fit(one, other):
    np.testing.assert_allclose(one.cvm, other.cvm, rtol=1e-10)
    ours, theirs = (fit.glmnet_fit.solved_path.coefficients for fit in (one, other))
    np.testing.assert_allclose(ours, theirs, rtol=1e-8, atol=1e-12)


LAYOUTS = {
    "frame": lambda x: x,
    "mixed frame": lambda x: x.astype({"x1": np.int8, "x7": np.float32}),
    "float32": lambda x: x.to_numpy(np.float32),
    "integers": lambda x: np.ascontiguousarray(x, np.uint8),
    "strided": lambda x: x.to_numpy().repeat(2, axis=1)[:, ::2],
}
WORK = {
    "moments": lambda y: {"y": y},
    "held-out rows": lambda y: {"y": y, "type_measure": "mae", "weights": np.arange(N) % 3},
    "responses": lambda y: {"y": np.column_stack([y, y[::-1]]), "family": "mgaussian"},
    "rows": lambda y: {"y": y > 12, "family": "binomial", "nlambda": 8},
    "screened": lambda y: {"y": y, "exclude": lambda x: [int(np.asarray(x).mean(axis=0).argmax()) + 1]},
}


@pytest.mark.parametrize("work", WORK)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_fits_as_the_matrix(frame, layout, work):
    x, arguments = frame.iloc[:, :P], WORK[work](frame["y"].to_numpy())
    given = LAYOUTS[layout](x)
    assert_same_fit(cv_glmnet(given, foldid=FOLDS, **arguments), cv_glmnet(x.to_numpy(), foldid=FOLDS, **arguments))
    np.testing.assert_array_equal(given, x)


@pytest.mark.parametrize("measure", ["mse", "mae"])
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("formula", ["y ~ .", "y ~ . - x4", "y ~ . + factor(x2 %% 3):x5 + poly(x6, 2) + x0:(x8 + x9)"])
def test_a_formula_fits_as_its_model_matrix(frame, formula, gaps, measure):
    if gaps:
        frame.iloc[::50, 11] = np.nan
    x = model_matrix(formula, frame).iloc[:, 1:]
    by_matrix = cv_glmnet(x.to_numpy(), frame["y"][x.index].to_numpy(), foldid=FOLDS[x.index], type_measure=measure)
    assert_same_fit(cv_glmnet(formula, frame, foldid=FOLDS, type_measure=measure), by_matrix)


def test_a_formula_copies_no_columns(frame):
    assert np.shares_memory(build_model("y ~ .", frame, borrow=True).stored_x, frame["x3"].to_numpy())
    assert isinstance(build_model("y ~ . + log1p(x0)", frame, borrow=True).stored_x, LazyMatrix)


@pytest.mark.parametrize("fit", [glmnet, cv_glmnet])
def test_a_fit_keeps_none_of_it(frame, fit):
    assert len(pickle.dumps(fit("y ~ . + log1p(x0)", frame))) < 8 * N


@pytest.mark.parametrize("work", ["moments", "responses", "rows"])
@pytest.mark.parametrize("fit", [glmnet, cv_glmnet])
def test_a_gap_is_named(frame, fit, work):
    frame.iloc[9000, 4] = np.inf
    with pytest.raises(InputError, match="infinite value in column 'x4', row 9001"):
        fit(frame.iloc[:, :P], **WORK[work](frame["y"].to_numpy()))
