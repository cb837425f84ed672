"""Every layout, compression and kind of object that R saves. saved_forms.R wrote the files."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rstyle.datasets import load, readRDS
from rstyle.datasets.saved.parser import parse
from rstyle.datasets.saved.tree import NA_INTEGER
from rstyle.values import is_na_real

FORMS = Path(__file__).with_name("forms")
LAYOUTS = ["xdr2", "xdr3", "ascii2", "ascii3", "native2", "native3", "hexadecimal", "gzip", "bzip2", "xz", "zstd"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_values(layout):
    values = readRDS(FORMS / f"{layout}.rds")
    assert values.pop("sorted").to_dict() == {"a": 1, "b": 2}
    expected = {
        "whole": [1, np.nan],
        "real": [0.1, np.nan, np.nan, -np.inf],
        "flag": [1, np.nan],
        "bytes": b"\0\xff",
        "wave": 1 - 2j,
        "text": ['a b\n\\?"\t', "", None, "NA", "é中", "€ café"],
        "down": [10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
        "steps": [3, 4, 5],
        "digits": ["0.3", "1e+05", "1e-04", "123456", None, "NaN"],
        "counts": ["100000", None],
    }
    np.testing.assert_equal(values, expected)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_tree_keeps_types_and_tells_na_from_nan(layout):
    root = parse((FORMS / f"{layout}.rds").read_bytes()).root
    parts = dict(zip(root.text_attribute("names"), root.items, strict=True))
    assert [parts[name].type for name in ("flag", "down", "steps")] == ["logical", "integer", "double"]
    assert parts["whole"].values.tolist() == [1, NA_INTEGER]
    assert is_na_real(parts["real"].values).tolist() == [False, True, False, False]
    assert parts["sorted"].text_attribute("names") == ["a", "b"]


def test_a_workspace_loads_around_what_python_cannot_hold():
    with pytest.warns(UserWarning, match="'twice' is not loaded.*share a name"):
        objects = load(FORMS / "workspace.RData")
    assert repr(objects["compiled"]) == "<R function, not loaded: it has no Python form>"
    assert objects["twice"].kind == "list"
    *placeholders, symbol, ring = objects["others"]
    kinds = ["function", "external pointer", "environment namespace:stats", "call", "expression"]
    assert [placeholder.kind for placeholder in placeholders] == kinds
    assert (symbol, ring["rate"]) == ("rate", 2)
    assert ring is ring["self"] is objects["ring"]
    assert (objects["box"].size, objects["box"].lid) == (2, None)
    assert (objects["called"]["used"], objects["called"]["unused"].kind) == (3, "promise")
    assert objects["fit"]["coefficients"].index.tolist() == ["(Intercept)", "wt"]
    # These names first appear inside the compiled function, and are only referred to here.
    assert objects["last"] == {"rate": 1, "each": 2}


def test_other_workspaces():
    assert load(FORMS / "long_formula.RData")["long"].kind == "formula"
    assert load(FORMS / "ascii.RData") == {"last": {"rate": 1, "each": 2}}
    assert load(FORMS / "empty.RData") == {}


def test_series_dates_and_nested_columns():
    with pytest.warns(UserWarning, match="1 such became missing"):
        objects = readRDS(FORMS / "classes.rds")
    frame = objects["frame"]
    assert list(frame) == ["gain", "until", "at", "inner.a", "inner.b"]
    moment = pd.Timestamp("1970-01-01 09:00:00.5+09:00")
    assert frame.loc[1].tolist() == [3, pd.Timestamp("9999-12-31"), moment, 1, "x"]
    assert frame.loc[1, "at"].hour == 9
    assert frame.loc[2, ["until", "at"]].isna().all()
    assert objects["yearly"].to_dict() == {1990: 5, 1991: 6}
    assert objects["monthly"].loc[1991].to_dict() == {"u": 3, "v": 6}
    assert objects["partly"] == {"a": 1, 2: 2, 3: 3}


def test_text_without_a_valid_encoding_is_read_as_latin1_with_a_warning():
    with pytest.warns(UserWarning, match="Latin-1, such as 'café'"):
        assert readRDS(FORMS / "unmarked.rds").tolist() == ["café", "ok"]


def test_unmarked_text_is_in_the_encoding_of_its_writer(tmp_path):
    (tmp_path / "t.rds").write_bytes(rb"A 3 1 1 6 CP1251 16 1 9 2 \344\340".replace(b" ", b"\r\n"))
    assert readRDS(tmp_path / "t.rds") == "да"


def test_numbers_become_text_under_the_options_that_were_saved():
    assert readRDS(FORMS / "options.rds").tolist() == ["100000", "1,5"]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    shutil.copy(FORMS / "ascii.RData", tmp_path)
    assert list(load("~/ascii.RData")) == ["last"]


@pytest.mark.parametrize(
    ("stored", "expected"),
    [("10 1 1", True), ("13 1 7", 7), ("14 1 7", 7.0), ("13 1 NA", np.nan), ("14 1 NA", np.nan), ("16 1 9 -1", None)],
)
def test_a_single_value_is_a_scalar_of_its_type(tmp_path, stored, expected):
    (tmp_path / "t.rds").write_text(f"A\n2 1 1 {stored}")
    assert repr(readRDS(tmp_path / "t.rds")) == repr(expected)
