import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp

from rstyle.design import matrix_model
from rstyle.errors import InputError


@pytest.mark.parametrize("order", "CF")
def test_a_float_array_or_frame_is_not_copied(order):
    x = np.ones((5, 3), order=order)
    assert np.shares_memory(matrix_model(x, np.ones(5)).x, x)
    assert np.shares_memory(matrix_model(pd.DataFrame(x, copy=False), np.ones(5)).x, x)


def test_names_come_from_the_frame_or_the_rule(d):
    x = d[["x", "w", "b"]]
    assert matrix_model(x, d["y"]).column_names == matrix_model(pl.from_pandas(x), d["y"]).column_names == tuple(x)
    assert matrix_model(x.to_numpy(), d["y"]).column_names == ("V1", "V2", "V3")
    assert (
        matrix_model(x.to_numpy(), d["y"], default_names=lambda p: tuple("abc"[:p])).design.formula == "y ~ a + b + c"
    )


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_values_that_are_not_finite_are_named_by_column(d, bad):
    d.loc["r4", "x"] = bad
    model, folds = matrix_model(d[["w", "x"]], d["y"]), np.arange(24) % 2 + 1
    for use in (model.check_finite, model.moments, model.triangle, lambda: model.fold_triangles(folds)):
        with pytest.raises(InputError, match="column 'x', row 5"):
            use()
    with pytest.raises(InputError, match="column 'V2', row 5"):
        matrix_model(sp.csr_matrix(d[["w", "x"]].to_numpy()), d["y"]).check_finite()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d: {"x": d}, "column 'g' of x is not numeric"),
        (lambda d: {"x": d.to_numpy()}, "'x' must be"),
        (lambda d: {"y": d["y"][1:]}, "y has 23 values"),
        (lambda d: {"y": d["y"].sort_values()}, "labels of y and x disagree"),
        (lambda d: {"y": d["s"].where(d["b"])}, "y has a missing value in row 2"),
        (lambda d: {"weights": -d["x"]}, "weights must not be negative"),
        (lambda d: {"weights": d["x"].where(d["b"])}, "weights has a missing value"),
        (lambda d: {"offset": [1.0, 2.0]}, "offset has 2 values"),
    ],
)
def test_bad_input_is_named(d, change, words):
    with pytest.raises(InputError, match=words):
        matrix_model(**{"x": d[["x", "w"]], "y": d["y"], **change(d)})


def test_responses_keep_their_kind(d):
    x = d[["x", "w"]]
    assert list(matrix_model(x, d["s"]).response.categories) == ["apple", "Fig", "pear"]
    assert matrix_model(x, d["b"]).response.dtype == bool
    assert matrix_model(x, d[["y"]]).y.shape == (24,)
    several = matrix_model(x, x, offset=np.ones((24, 2)))
    assert list(several.response) == ["x", "w"]
    assert several.offset.shape == (24, 2)


def test_newx_is_matched_by_name_when_both_have_names(d):
    x = d[["x", "w"]]
    design = matrix_model(x, d["y"]).design
    for new in (d, x.to_numpy(), pd.DataFrame(x.to_numpy()), dict(d), pl.from_pandas(d)):
        np.testing.assert_array_equal(design.encode(new).x, x)
    for row in (d.iloc[0], x.iloc[0].tolist()):
        np.testing.assert_array_equal(design.encode(row).x, x[:1])
    np.testing.assert_array_equal(matrix_model(x.to_numpy(), d["y"]).design.encode(x).x, x)
    with pytest.raises(InputError, match="lacks the model's column 'w'; did you mean 'W'"):
        design.encode(x.rename(columns={"w": "W"}))
    with pytest.raises(InputError, match="newx has 3 columns, but the model has 2"):
        design.encode(np.ones((4, 3)))
