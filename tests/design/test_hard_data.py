import math
from fractions import Fraction

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from rstyle import binomial, coef, fitted, glm, lm, model_matrix, predict
from rstyle.values import memory

HOURS = np.r_[0, 24, 48, 72, 77:93]
TIMES = pd.DataFrame({"t": pd.Timestamp("2024-03-01") + pd.to_timedelta(HOURS, "h"), "y": HOURS * 3600.0})
RISING = pd.DataFrame({"x": np.arange(10.0, 110), "y": np.sin(np.arange(100))})


def column(term, data):
    return model_matrix(f"~ I({term})", data).to_numpy()[:, 1]


def since(x):
    return x - x.min()


def test_a_bad_cell_in_a_short_response_is_named():
    with pytest.raises(ValueError, match="oops"):
        lm("y ~ x", {"y": ["1.5", "oops", "2", "4"], "x": [1, 2, 3, 4]})
    with pytest.raises(ValueError, match="N/A"):
        glm("y ~ x", binomial, {"y": ["1", "N/A", "0", "1"], "x": [1, 2, 3, 4]})


@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas, lambda frame: dd.from_pandas(frame, npartitions=5)])
def test_times_count_seconds_even_where_some_rows_are_all_at_midnight(form):
    fit = lm("y ~ t", form(TIMES))
    assert_allclose(coef(fit)["t"], 1)
    assert_allclose(predict(fit, TIMES[1:3]), TIMES["y"][1:3])


def test_dates_count_days_even_for_new_times():
    fit = lm("y ~ t", TIMES[:4])
    assert_allclose(coef(fit)["t"], 86400)
    assert_allclose(predict(fit, TIMES[4:]), TIMES["y"][4:])


def test_a_time_with_a_zone_counts_seconds_at_midnight_too():
    assert column("t", {"t": pd.to_datetime(["1970-01-02", "1970-01-03"], utc=True)}).tolist() == [86400, 172800]


def test_days_and_seconds_meet_in_one_unit():
    data = TIMES.assign(day=TIMES["t"].dt.floor("D"), wait=pd.Timedelta(hours=6))
    assert_allclose(column("t - day", data), HOURS % 24 * 3600)
    assert_allclose(column("t + wait - t", data), 6 * 3600)
    assert_allclose(column("t > '2024-03-02'", data), HOURS > 24)


def test_unsigned_integers_stay_positive():
    assert column("x", {"x": pd.array([2**63 + 2**62, 1], "UInt64")})[0] == 1.5 * 2**63


def test_a_level_spelt_na_is_never_merged_with_missing_values():
    with pytest.raises(ValueError, match="spelt 'NA'"):
        lm("y ~ addNA(g)", {"g": ["NA", "EU", None] * 2, "y": range(6)})
    fit = lm("y ~ factor(g, exclude = NULL)", {"g": ["AS", "EU", None] * 2, "y": range(6)})
    with pytest.raises(ValueError, match="spelt 'NA'"):
        predict(fit, {"g": ["NA"]})


@pytest.mark.parametrize(
    "term", ["since(x)", "cumsum(x)", "rev(x)", "cummin(x)", "duplicated(x %/% 3)", "seq_along(x)"]
)
def test_a_prediction_never_depends_on_its_company(term):
    fit = lm(f"y ~ 0 + {term}", RISING)
    assert_allclose(predict(fit, RISING), fitted(fit), atol=1e-12)
    with pytest.raises(ValueError, match="depends on the other rows"):
        predict(fit, RISING.tail(2))


@pytest.mark.parametrize("seed", range(10))
def test_sums_and_means_are_rounded_once(seed):
    x = np.random.default_rng(seed).normal(size=200).round(1)
    assert column("0 * x + mean(x)", {"x": x})[0] == float(sum(map(Fraction, x)) / len(x))
    assert column("0 * x + sum(x)", {"x": x})[0] == math.fsum(x)
    assert column("cumsum(x)", {"x": x}).tolist() == [math.fsum(x[: i + 1]) for i in range(len(x))]


def test_a_vast_polynomial_is_refused():
    with pytest.raises(ValueError, match="over 100,000 columns"):
        lm("y ~ poly(x, x, x, x, x, x, x, x, degree = 20)", RISING)


@pytest.mark.parametrize(
    ("line", "limit", "use"),
    [
        ("0::/pod/job", "pod/memory.max", "pod/memory.current"),
        ("4:memory:/docker/a", "memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"),
    ],
)
def test_the_memory_guard_sees_a_container(tmp_path, monkeypatch, line, limit, use):
    (tmp_path / limit).parent.mkdir()
    for name, text in {"own": line, limit: "300000000", use: "200000000"}.items():
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "own")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    with pytest.raises(ValueError, match=r"0\.1 GB is free"):
        lm("y ~ I(x + length(seq_len(2e7)))", RISING)
