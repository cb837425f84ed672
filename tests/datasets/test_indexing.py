import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp

from rstyle.datasets import na_omit, rows, which_max, which_min

MATRIX = np.array([[1.0, 2.0], [np.nan, 4.0], [5.0, 6.0]])
COLUMNS = {"a": MATRIX[:, 0], "b": MATRIX[:, 1]}
TABLES = [
    MATRIX,
    pd.DataFrame(MATRIX),
    sp.coo_array(MATRIX),
    sp.csc_matrix(MATRIX),
    pl.DataFrame(COLUMNS),
    pa.table(COLUMNS),
]
VECTORS = [["a", None, "c"], pd.Categorical(["a", None, "c"]), pd.Series(["a", None, "c"])]


def dense(x):
    return (x.toarray() if sp.issparse(x) else np.asarray(x)).tolist()


@pytest.mark.parametrize("x", TABLES + VECTORS, ids=lambda x: type(x).__name__)
def test_every_way_to_drop_the_second_row_agrees(x):
    expected = [dense(x)[0], dense(x)[2]]
    for picked in (rows(x, [1, 3]), rows(x, -2), rows(x, [True, False, True]), na_omit(x)):
        assert dense(picked) == expected
        assert type(picked) is type(x) or sp.issparse(picked) or isinstance(x, pd.Series)


def test_positions_are_not_labels():
    assert rows(pd.Series([10, 20, 30], [3, 2, 1]), [1, 1]).tolist() == [10, 10]


@pytest.mark.parametrize(("i", "words"), [([0, 1], "count from 1"), (4, "last is 3"), ([True], "3 are needed")])
def test_bad_positions_are_refused(i, words):
    with pytest.raises(ValueError, match=words):
        rows(MATRIX, i)


def test_extremes_take_nullable_values_and_refuse_the_rest():
    assert which_max(pd.array([1, None, 3, 3], dtype="Int64")) == 3
    with pytest.raises(ValueError, match="missing"):
        which_min([np.nan])
    with pytest.raises(TypeError, match="numbers"):
        which_min(["a"])


def test_labels_are_not_taken_for_positions():
    frame = pd.DataFrame({"x": [5, 6, 7]})
    with pytest.raises(ValueError, match="row labels"):
        rows(frame, frame.index[1:])
    with pytest.raises(ValueError, match="disagree"):
        rows(frame, (frame.x > 5).iloc[::-1])


def test_other_kinds_of_gaps():
    masked = np.ma.array([3, 1, 2], mask=[0, 1, 0])
    assert na_omit(masked).tolist() == [3, 2]
    assert which_min(masked) == 3
    frame = pl.DataFrame(
        {"day": np.array(["2020-01-01", "NaT", "2020-01-03"], "M8[D]"), "x": [1, 2, np.nan]}, strict=False
    )
    assert na_omit(frame)["x"].to_list() == [1]


@pytest.mark.parametrize("dtype", ["float64", "float32", "int64", "Int64", "bool", "str", "category"])
def test_a_series_picked_by_position_pairs_by_position(dtype):
    column = pd.Series([0, 1, 1, 0, 0], list("abcde")).astype(dtype)
    backwards = rows(column, [5, 4, 3, 2, 1])
    assert column.to_frame("x").assign(y=backwards)["y"].tolist() == column.tolist()[::-1]
    assert (column == backwards).tolist() == [True, False, True, False, True]
    assert pd.crosstab(backwards, column).to_numpy().tolist() == [[2, 1], [1, 1]]
