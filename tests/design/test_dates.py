import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rstyle import model_frame, model_matrix
from rstyle.design import build_model
from rstyle.errors import InputError

NEW_YEAR = pd.Series(pd.to_datetime(["2020-12-31 23:59", "2021-01-01 00:01"]).tz_localize("Asia/Tokyo"))


@pytest.mark.parametrize("column", [NEW_YEAR, NEW_YEAR.astype(object), pl.Series(NEW_YEAR), pa.array(NEW_YEAR)])
@pytest.mark.parametrize(
    ("term", "level"),
    [
        ("format(t, '%Y %H:%M')", "2021 00:01"),
        ("factor(as.Date(t))", "2021-01-01"),
        ("factor(t)", "2021-01-01 00:01:00"),
        ("weekdays(t)", "Thursday"),
        ("I(t >= '2021-01-01')", "TRUE"),
    ],
)
def test_times_are_read_in_their_own_zone(column, term, level):
    matrix = model_matrix(f"~ {term}", {"t": column})
    matrix = matrix if isinstance(matrix, pd.DataFrame) else matrix.to_pandas()
    assert matrix.columns[1].endswith(f"){level}")
    assert matrix.iloc[:, 1].sum() == 1


def test_new_dates_may_be_text_but_not_numbers():
    start = NEW_YEAR[0]  # noqa: F841 - read by the formula
    design = pickle.loads(pickle.dumps(build_model("~ I(t - start)", {"t": NEW_YEAR}).design))
    np.testing.assert_allclose(design.encode({"t": "2021-01-02 23:59"}).x, [[2 * 86400]])
    assert np.isnan(design.encode({"t": [None]}).x).all()
    with pytest.raises(InputError, match="was a date"):
        design.encode({"t": 2021})


@pytest.mark.parametrize("term", ["format(x, '%Y')", "I(x > '2020-01-01')"])
def test_numbers_are_not_taken_for_dates(term):
    with pytest.raises(InputError):
        model_frame(f"~ {term}", {"x": [2019, 2021]})
