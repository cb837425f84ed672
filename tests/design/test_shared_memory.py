"""A large frame is not copied, so a refit must notice any edit through an array that the frame shares."""

import numpy as np
import pandas as pd
import pytest

from rstyle import lm, update
from rstyle.errors import InputError


def shared(order, width, library):
    cells = np.asarray(np.random.default_rng(1).normal(size=(50_001, width)), order=order)
    names = [f"v{j}" for j in range(width)]
    if library == "pandas":
        return cells, pd.DataFrame(cells, columns=names, copy=False)
    module = pytest.importorskip(library)
    return cells, (module.DataFrame if library == "polars" else module.table)(dict(zip(names, cells.T, strict=True)))


def set_one(column):
    column[12_345] = 9


def swap_two(column):
    column[[7, 8]] = column[[8, 7]]


def negate_two(column):
    column[[7, 50_000 - 1]] *= -1


@pytest.mark.skipif(pd.__version__.startswith("2."), reason="the frame is copied")
@pytest.mark.parametrize("edit", [set_one, swap_two, negate_two])
@pytest.mark.parametrize("place", [1, 2, 3])
@pytest.mark.parametrize(
    "layout", [("C", 4, "pandas"), ("C", 24, "pandas"), ("F", 24, "pandas"), ("F", 4, "polars"), ("F", 4, "pyarrow")]
)
def test_an_edit_of_any_column_is_noticed(layout, place, edit):
    cells, frame = shared(*layout)
    fit = update(lm("v0 ~ v1 + exp(v2)", frame), ". ~ 1")
    edit(cells[:, place])
    with pytest.raises(InputError, match="has been edited"):
        update(fit, ". ~ v1 + v2 + v3")


def test_columns_of_every_kind_are_no_false_alarm():
    _, frame = shared("C", 4, "pandas")
    count = np.arange(len(frame))
    frame = frame.assign(
        text=count.astype(str),
        objects=pd.Series(count, dtype=object),
        group=pd.Categorical(count % 3),
        gaps=pd.array(count, "Int64").shift(),
        flag=count > 5,
        time=pd.to_datetime(count),
        zoned=pd.to_datetime(count, utc=True),
        interval=pd.arrays.IntervalArray.from_arrays(count, count + 1),
    )
    assert len(update(lm("v0 ~ v1", frame, subset="flag"), ". ~ . + gaps + group").coefficients) == 5
