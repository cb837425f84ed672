from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rstyle.datasets import data, load, readRDS, rows

HERE = Path(__file__).parent


def test_frames_come_out_as_the_bundled_ones_do():
    pd.testing.assert_frame_equal(readRDS(HERE / "iris.rds"), rows(data("iris"), [5, 60]))
    pd.testing.assert_frame_equal(load(HERE / "objects.RData")["mtcars"], data("mtcars"))


def test_columns_keep_their_kind_and_their_gaps():
    mixed = load(HERE / "objects.RData")["mixed"]
    assert mixed["x"].shape == (2, 2)
    mixed = mixed.to_pandas().set_axis([1, 2])
    assert list(mixed) == ["count", "whole", "flag", "text", "day", "grade", "x.a", "x.b"]
    assert mixed.loc[1].tolist() == [1, 1, True, "é", pd.Timestamp(2020, 1, 2), "low", 1.5, 3.5]
    assert mixed.loc[2].isna().tolist() == [True, False, True, True, True, False, False, False]
    assert mixed["grade"].dtype == pd.CategoricalDtype(["low", "mid", "high"], ordered=True)


def test_other_objects():
    objects = load(str(HERE / "objects.RData"))
    assert objects["block"].loc[2, "a"] == 2.5
    assert objects["named"].to_dict() == {"a": 1, "b": 2}
    np.testing.assert_equal(objects["nested"], {"one": 3.0, "parts": ["x", np.array([1, 2])]})
    assert objects["sparse"].toarray().tolist() == [[0, 3], [4, 0]]


@pytest.mark.parametrize(
    ("reader", "name", "words"),
    [
        (load, "iris.rds", "with readRDS"),
        (readRDS, "objects.RData", "with load"),
        (load, "export.R", "cannot be read"),
        (readRDS, "repeated.rds", "share a name"),
        (readRDS, "repeated_in_list.rds", "share a name: 'a'"),
    ],
)
def test_the_wrong_kind_of_file_is_named(reader, name, words):
    with pytest.raises(ValueError, match=words):
        reader(HERE / name)


def test_columns_that_r_stores_in_another_form():
    with pytest.warns(UserWarning, match="loses its saved contrasts"):
        frame = readRDS(HERE / "stored_forms.rds")
    assert frame.loc[1].tolist() == ["a", pd.Timestamp(2020, 1, 31, 13, 14, 15), 3, 1.5]
    assert frame.loc[2].isna().tolist() == [False, True, True, False]


def test_text_and_tables_keep_their_shape_and_names():
    shapes = readRDS(HERE / "shapes.rds")
    assert shapes["cells"].loc[1].to_dict() == {"u": "a", "v": "c"}
    assert shapes["bare"].tolist() == [["a", "c"], [None, "d"]]
    assert shapes["named"].to_dict() == {"a": "x", "b": "y"}
    assert shapes["counts"].loc["8"].to_dict() == {"0": 12, "1": 2}
    assert shapes["frame"].to_pandas().loc[0].to_dict() == {"g": "p", "m.u": "a", "m.v": "c"}
