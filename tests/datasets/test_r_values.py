"""Saved files as R values. saved_forms.R and saved_objects.R wrote the files."""

from pathlib import Path

import pytest

from rstyle import r, readRDS

HERE = Path(__file__).parent
FORMS = HERE / "forms"


@pytest.fixture(scope="module")
def kinds():
    return r.readRDS(FORMS / "kinds.rds")


@pytest.mark.parametrize("layout", ["xdr3", "ascii2", "native3"])
def test_types_are_kept_and_na_is_not_nan(layout):
    saved = r.readRDS(FORMS / f"{layout}.rds")
    types = [r.typeof(saved[name]) for name in ("whole", "flag", "steps", "text")]
    assert types == ["integer", "logical", "double", "character"]
    assert repr(saved["real"]) == "[1]  0.1   NA  NaN -Inf"
    assert r.is_na(saved["text"]).tolist() == [False, False, True, False, False, False]
    assert (saved["wave"].kind, saved["bytes"].kind) == ("complex", "raw")


def test_attributes_and_classes_are_kept(kinds):
    assert repr(kinds["noted"]) == 'a \n1 \nattr(,"unit")\n[1] "kg"\nattr(,"class")\n[1] "weight"'
    assert repr(kinds["counts"]) == "size\nl s \n1 2 "
    assert repr(kinds["wait"]) == "Time differences in mins\n[1] 90 NA"
    assert repr(kinds["when"]) == '[1] "2020-01-31 09:00:00 JST"'
    assert r.attr(kinds["deep"]["gain"], "tsp").tolist() == [2, 3, 1]


def test_a_level_that_is_na_is_no_missing_value(kinds):
    assert r.as_integer(kinds["open"]).tolist() == [1, 2]


def test_contrasts_are_kept(kinds):
    assert r.contrasts(kinds["helmert"]).tolist() == [[-1], [1], [0]]
    assert r.contrasts(r.readRDS(HERE / "stored_forms.rds")["coded"]).tolist() == [[1], [-1]]


@pytest.mark.filterwarnings("ignore:.*saved contrasts")
def test_columns_may_be_matrices_arrays_and_frames(kinds):
    mixed = r.load(HERE / "objects.RData")["mixed"]
    assert r.colnames(mixed["x"]).tolist() == ["a", "b"]
    assert kinds["deep"]["inner"]["b"].tolist() == ["x", "y"]
    assert readRDS(FORMS / "kinds.rds")["deep"]["cube"].shape == (2, 2, 2)


def test_repeated_names_are_kept():
    assert r.names(r.readRDS(HERE / "repeated.rds")).tolist() == ["a", "a"]


def test_a_workspace_loads_around_what_has_no_r_value():
    objects = r.load(FORMS / "workspace.RData")
    assert [objects[name].kind for name in ("compiled", "ring", "box")] == ["function", "environment", "Box"]
    assert r.names(objects["fit"]["coefficients"]).tolist() == ["(Intercept)", "wt"]
    assert r.length(r.load(FORMS / "empty.RData")) == 0
