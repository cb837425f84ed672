import datetime
import decimal
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rstyle.design import build_model, factor, model_frame, model_matrix, relevel
from rstyle.errors import ArgumentError, InputError, RWarning

FORMS = {
    "dict": lambda d: {name: column.tolist() if name != "g" else column.array for name, column in d.items()},
    "nullable": lambda d: d.convert_dtypes(),
    "arrow-backed": lambda d: pa.Table.from_pandas(d).to_pandas(types_mapper=pd.ArrowDtype),
    "objects": lambda d: d.astype(dict.fromkeys(["y", "x", "w", "b", "s"], object)),
    "sparse": lambda d: d.astype({"x": pd.SparseDtype(float), "w": pd.SparseDtype(int, 0)}),
    "pyarrow": lambda d: pa.Table.from_pandas(d, preserve_index=False),
    "polars": lambda d: pl.from_pandas(d).with_columns(pl.col("g").cast(pl.String).cast(pl.Enum(list("bca")))),
    "polars-categorical": lambda d: FORMS["polars"](d).with_columns(pl.col("s").cast(pl.Categorical)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_data_gives_one_matrix(d, form):
    d = d.astype({"b": "boolean"})
    for row, name in enumerate(["x", "g", "s", "b"]):
        d.iloc[row, d.columns.get_loc(name)] = None
    text = "y ~ x * g + s + b + factor(w)"
    want, got = build_model(text, d), build_model(text, FORMS[form](d))
    assert (got.column_names, got.omitted.tolist()) == (want.column_names, [0, 1, 2, 3])
    np.testing.assert_array_equal(got.x, want.x)
    np.testing.assert_array_equal(want.design.encode(FORMS[form](d)).x[4:], want.x)


DAYS = pd.to_datetime(["1970-01-02", None, "1970-01-04"])


@pytest.mark.parametrize(
    "column",
    [
        DAYS,
        DAYS.to_period("D"),
        DAYS - pd.Timestamp("1970-01-01"),
        [datetime.date(1970, 1, 2), None, datetime.date(1970, 1, 4)],
        [decimal.Decimal(1), None, decimal.Decimal(3)],
        pl.Series([datetime.date(1970, 1, 2), None, datetime.date(1970, 1, 4)]),
        pa.array([decimal.Decimal(1), None, decimal.Decimal(3)]),
        np.ma.array([1, 2, 3], mask=[0, 1, 0]),
        np.array([1, np.nan, 3], np.float16),
    ],
    ids=range(9),
)
def test_dates_count_days_and_gaps_are_missing(column):
    assert build_model("~ v", {"v": column}).x.ravel().tolist() == [1, 3]
    assert build_model("~ v", {"v": column}, subset="v > 1").x.ravel().tolist() == [3]


def test_categories_are_named_as_in_r():
    frame = pd.DataFrame({"n": pd.Categorical([0.5, 2.0, 1e5]), "t": pd.Categorical([True, False, True])})
    assert build_model("~ n + t", frame).column_names == ("n2", "n1e+05", "tTRUE")


@pytest.mark.parametrize(
    ("pattern", "shown"),
    [("{}", "'?'"), ("{},5", "'10,5'"), ("{},000", "'10,000'"), ("${}", "'$10'"), ("{}%", "'10%'")],
)
def test_numbers_gone_wrong_are_refused_unless_meant_as_levels(pattern, shown):
    frame = pd.DataFrame({"v": [*(pattern.format(i) for i in range(10, 40)), "?"]})
    with pytest.raises(InputError, match="'v' is text") as caught:
        model_matrix("~ v", frame)
    assert shown in str(caught.value)
    assert model_matrix("~ factor(v)", frame).shape == model_matrix("~ v", frame.astype("category")).shape == (31, 31)


@pytest.mark.parametrize("pattern", ["{}", "0{}00", "{}-{}", "id{}"])
def test_codes_and_short_counts_pass_as_levels(pattern):
    assert model_matrix("~ v", {"v": [pattern.format(i, i) for i in range(24)]}).shape == (24, 24)


@pytest.mark.parametrize("column", [[1j, 2j], [[1], [2, 3]], pd.Series([[1], [2]]), np.zeros((2, 2, 2))], ids=range(4))
def test_unusable_columns_are_named(column):
    with pytest.raises(InputError, match="'odd'"):
        model_matrix("~ odd", {"odd": column})


def test_data_that_is_no_frame_is_refused():
    for data in (np.zeros((3, 2)), "Auto", pl.LazyFrame({"x": [1]})):
        with pytest.raises(ArgumentError, match="data must be"):
            model_matrix("~ x", data)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("gaps", [False, True])
def test_tall_data_is_copied_once(order, gaps):
    values = np.asarray(np.random.default_rng(0).normal(size=(20_000, 41)), order=order)
    values[::1000, 7] = np.nan if gaps else 0
    frame = pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(40))], copy=False)
    tracemalloc.start()
    model = build_model("y ~ .", frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * values.nbytes
    assert model.x.flags.f_contiguous
    np.testing.assert_array_equal(model.x, frame.dropna().to_numpy()[:, 1:])


def test_later_edits_of_the_data_change_nothing():
    columns = {"y": np.arange(6.0), "x": np.arange(1.0, 7), "w": np.ones(6), "g": pd.Categorical(list("ababab"))}
    model = build_model("y ~ x + x:g + I(w) + offset(w)", columns, weights="w")
    before = pickle.dumps(model)
    for name in "yxw":
        columns[name][:] = -1
    columns["g"][:] = "a"
    assert pickle.dumps(model) == before


def test_na_actions(d):
    d.loc["r3", "x"] = np.nan
    model = build_model("y ~ x", d, na_action="exclude", subset=-np.array([1]))
    assert model.omitted.tolist() == [2]
    assert model.positions[:3].tolist() == [1, 2, 4]
    padded = pd.Series(model.pad(model.x[:, 0]), model.padded_labels, name="x")
    pd.testing.assert_series_equal(padded, d["x"].iloc[1:])
    assert len(model_frame("y ~ x", d, na_action="na.pass")) == 24
    with pytest.raises(InputError, match="missing values in 'x'"):
        build_model("y ~ x + w", d, na_action="na.fail")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"weights": "w - 1"}, "weights must not be negative"),
        ({"weights": "0 * w"}, "all zero"),
        ({"weights": "1 / w"}, "weights.*infinite"),
        ({"weights": [1, 2]}, "weights has 2 values"),
        ({"offset": "s"}, "offset must be"),
        ({"subset": "x > 100"}, "subset chooses none"),
        ({"subset": [True, False]}, "subset has 2"),
        ({"subset": [25]}, "subset holds position 25"),
        ({"na_action": "drop"}, "na_action"),
        ({"contrasts": {"g": "contr.summ"}}, "did you mean 'contr.sum'"),
        ({"contrasts": {"g": np.eye(4)}}, "4 rows"),
    ],
)
def test_bad_arguments_are_named(d, options, words):
    with pytest.raises(InputError, match=words):
        build_model("y ~ x + g", d, **options)


def test_infinity_matters_only_in_kept_rows_of_used_variables(d):
    with pytest.raises(InputError, match=r"'log\(w\)' has an infinite value, first in row 'r0'"):
        build_model("y ~ log(w)", d)
    assert build_model("y ~ log(w)", d, subset="w > 0").n_rows == 19
    assert build_model("y ~ x - log(w)", d).n_rows == 24


def test_r_warnings(d):
    with pytest.warns(RWarning, match="NaNs produced"):
        model_matrix("~ sqrt(y)", d)
    with pytest.warns(RWarning, match="'G' is not a factor.*did you mean 'g'"):
        model_matrix("~ g", d, {"G": "contr.sum"})


def test_take_and_align(d):
    model = build_model("g ~ x + s", d, subset="w > 0", weights="w")
    part = model.take(np.array([2, 0]))
    assert part.row_labels.tolist() == ["r3", "r1"]
    assert list(part.response) == ["b", "c"]
    assert part.frame()["x"].tolist() == d["x"].iloc[[3, 1]].tolist()
    assert part.weights.tolist() == part.align("w", "foldid").tolist() == [3, 1]
    with pytest.raises(InputError, match="foldid has 3 values"):
        model.align([1, 2, 3], "foldid")
    with pytest.raises(InputError, match="'g' is a factor"):
        _ = model.y


def test_sparse_output_is_built_from_codes_and_keeps_names():
    levels = pd.Categorical.from_codes(np.arange(60_000), [f"l{i}" for i in range(60_000)])
    x = model_matrix("~ g", {"g": levels}, sparse=True)
    assert (x.shape, x.nnz) == ((60_000, 60_000), 119_999)
    assert x[:, 1:][[0, 5]].columns[:2] == ("gl1", "gl2")


def test_factor_and_relevel_keep_a_series_labels(d):
    moved = relevel(factor(d["w"]), "3")
    assert moved.index.equals(d.index)
    assert list(moved.cat.categories) == list("30124")
    with pytest.raises(InputError, match="'z' must be an existing level"):
        relevel(d["g"], "z")
