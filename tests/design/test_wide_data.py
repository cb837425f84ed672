"""Columns that share an array are read as blocks; every result must equal that from separate columns."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle import model_frame, model_matrix
from rstyle.design import build_model
from rstyle.errors import InputError

FORMULAS = [
    "y ~ .",
    "x20 ~ . - x41",
    "y ~ x50 + log(y) + . + g:x3 + offset(x0)",
    "y ~ (. - g)^2",
    "y ~ . * g - 1",
    "y ~ x1:x2:.",
    "y ~ " + " + ".join(f"x{j}" for j in range(59, 0, -1)),
]


def wide(order="C", dtype=np.float64):
    rng = np.random.default_rng(0)
    cells = np.array(rng.normal(size=(30, 60)) * 10, dtype, order=order)
    if cells.dtype.kind == "f":
        cells[3, 0] = cells[7, 33] = cells[9, 59] = np.nan
    frame = pd.DataFrame(cells, copy=False).add_prefix("x").assign(y=rng.uniform(1, 2, 30))
    frame.insert(25, "g", list("abc") * 10)
    return frame


def apart(frame):
    return {name: column.to_numpy(copy=True) for name, column in frame.items()}


@pytest.mark.parametrize("formula", FORMULAS, ids=range(len(FORMULAS)))
@pytest.mark.parametrize("frame", [wide(), wide("F"), wide(dtype=np.float32), wide(dtype=np.int8)], ids=range(4))
@pytest.mark.parametrize("subset", [None, [30, 2, 2, 8, 1, 12]])
def test_blocks_give_what_separate_columns_give(formula, frame, subset):
    got, want = (build_model(formula, data, subset=subset) for data in (frame, apart(frame)))
    assert got.column_names == want.column_names
    np.testing.assert_array_equal(got.x, want.x)
    np.testing.assert_array_equal(got.design.encode(frame).x, want.design.encode(apart(frame)).x)
    np.testing.assert_array_equal(got.design.encode(frame.iloc[:, ::-1]).x, got.design.encode(frame).x)
    kept, whole = pickle.loads(pickle.dumps(got)).frame(), model_frame(formula, frame, subset)
    terms = got.design.terms
    whole = whole if isinstance(whole, pd.DataFrame) else whole.to_pandas()
    whole = whole.drop(columns=[terms.frame_names[i] for i in terms.unused if i >= terms.has_response])
    assert list(kept) == list(whole)
    np.testing.assert_array_equal(kept.select_dtypes("number"), whole.select_dtypes("number"))


def test_products_in_runs_equal_those_made_one_by_one():
    sparse, dense = model_matrix("y ~ .^2", wide(), sparse=True), model_matrix("y ~ .^2", wide())
    assert list(sparse.columns) == list(dense.columns)
    np.testing.assert_array_equal(sparse.toarray(), dense)


def test_an_infinite_value_in_a_block_is_named():
    frame = wide()
    frame.loc[5, "x44"] = np.inf
    with pytest.raises(InputError, match="'x44' has an infinite value"):
        build_model("y ~ .", frame)


def test_the_matrix_is_a_copy():
    frame = wide("F").drop(columns="g").fillna(0)
    assert not np.shares_memory(build_model("y ~ .", frame).x, frame["x5"].to_numpy())
