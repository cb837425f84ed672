"""Fits on a Dask DataFrame, on a real cluster of processes on the loopback interface, against those in memory."""

import os
import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_worker
from numpy.testing import assert_allclose

import rstyle as r

N = 3000


def make_frame():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(N, 4)) + np.array([0, 5, 1e4, 0]), columns=["a", "b", "c", "T"])
    # Sorted, so that no partition sees every level.
    frame["g"] = np.sort(rng.choice(["pear", "Fig", "apple", "Zest"], N))
    frame["k"] = np.sort(rng.choice([2, 10, 1], N))[::-1]
    frame["o"] = pd.Categorical(rng.choice(["low", "top", "mid"], N), ["low", "mid", "unused", "top"])
    frame["w"] = rng.integers(0, 4, N).astype(float)
    frame["fold"] = np.arange(N) * 5 // N + 1
    frame["y"] = frame.a - frame.b / 4 + (frame.g == "pear") + frame.k / 9 + rng.normal(size=N)
    frame.loc[rng.choice(N, 60), "a"] = np.nan
    frame.loc[:299, "b"] = np.nan  # the whole first partition
    frame.loc[[5, 2500], "g"] = ["only in a dropped row", None]
    return frame


FRAME = make_frame()
FORMULA = "y ~ a + b + c + T + g + factor(k)"


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture
def parts(client):
    return dd.from_pandas(FRAME, npartitions=10)


def same(got, expected):
    assert list(getattr(got, "index", [])) == list(getattr(expected, "index", []))
    expected = np.asarray(expected, dtype=float)
    assert_allclose(np.asarray(got, dtype=float), expected, rtol=1e-9, atol=1e-12 * np.nanmax(np.abs(expected)))


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ a + b + c", {"weights": "w"}),
        ("y ~ . - fold", {}),
        ("y ~ g * a + o + relevel(factor(k), '10') + offset(b / 2)", {"subset": "T < 1 & g != 'Fig'"}),
        ("y ~ 0 + interaction(factor(k), a > 0) + poly(b, 2, raw = TRUE) + I(a * pi * scale)", {"offset": "w"}),
        ("y ~ factor(k, labels = c('x', 'y', 'z')) + cut(a, c(-9, 0, 1, 9)) + o", {"contrasts": {"o": "contr.sum"}}),
    ],
)
def test_lm(parts, formula, options):
    scale = 3  # noqa: F841 - the formula reads it
    fit, expected = r.lm(formula, parts, **options), r.lm(formula, FRAME, **options)
    same(fit.summary().coefficients, expected.summary().coefficients)
    same(r.glance(fit), r.glance(expected))
    same(r.anova(fit), r.anova(expected))
    new = FRAME.iloc[[400, 1500]].assign(g="pear")
    same(fit.predict(new, interval="confidence"), expected.predict(new, interval="confidence"))
    assert str(fit.summary()).partition("Coefficients")[2] == str(expected.summary()).partition("Coefficients")[2]
    same(pickle.loads(pickle.dumps(fit)).coef(), expected.coef())


def test_vif_subsets_and_step(parts):
    same(r.vif(FORMULA, parts), r.vif(FORMULA, FRAME))
    same(r.vif(r.lm(FORMULA, parts)), r.vif(FORMULA, FRAME))
    fit, expected = r.regsubsets(FORMULA, parts), r.regsubsets(FORMULA, FRAME)
    same(fit.summary().bic, expected.summary().bic)
    same(fit.coef(4), expected.coef(4))
    same(fit.refit(1).coef(), expected.refit(1).coef())
    chosen, expected = (r.step(r.lm(FORMULA, data), trace=0) for data in (parts, FRAME))
    same(chosen.coef(), expected.coef())


@pytest.mark.parametrize("foldid", ["fold", None])
def test_cross_validation(parts, foldid):
    def both(function, **options):
        for data in (parts, FRAME):
            r.set_seed(4)
            yield function(FORMULA, data, foldid=foldid, weights="w", **options)

    for cv, expected in (both(r.cv_regsubsets), both(r.cv_glmnet, alpha=0.5), both(r.cv_glmnet, relax=True)):
        same(cv.cvm, expected.cvm)
        same(cv.cvsd, expected.cvsd)
        same(cv.coef(), expected.coef())
        assert str(cv.summary()).count("\n") == str(expected.summary()).count("\n")


def test_glmnet(parts):
    fit, expected = (r.glmnet(FORMULA, data, offset="w") for data in (parts, FRAME))
    same(fit.coef(), expected.coef())
    same(fit.predict(newdata=FRAME.iloc[400:403]), expected.predict(newdata=FRAME.iloc[400:403]))


def test_categories_from_parquet_keep_their_order(parts, tmp_path):
    parts.to_parquet(tmp_path)
    same(r.lm("y ~ o + g", dd.read_parquet(tmp_path)).coef(), r.lm("y ~ o + g", FRAME).coef())


@pytest.mark.parametrize(
    "term",
    ["poly(a, 2)", "scale(a)", "ns(c, 3)", "cut(a, 3)", "I(a - mean(a))", "cumsum(w)", "I(a - a[1])", "I(k %in% w)"],
)
def test_what_learns_from_all_rows_is_refused_by_name(parts, term):
    with pytest.raises(ValueError, match="needs all the rows"):
        r.lm(f"y ~ {term}", parts.dropna())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda data: r.residuals(r.lm("y ~ a", data)), "residuals"),
        (lambda data: r.predict(r.lm("y ~ a", data)), "newdata"),
        (lambda data: r.predict(r.lm("y ~ a", data), data), "not a Dask DataFrame"),
        (lambda data: r.glm("y ~ a", data=data), "glm"),
        (lambda data: r.pcr("y ~ a + c", data=data), "pcr"),
        (lambda data: r.cv_glmnet("y ~ a + b", data, keep=True), "keep"),
        (lambda data: r.cv_glmnet("y ~ a + b", data, foldid="w"), "from 1"),
        (lambda data: r.lm("y ~ a", data, subset="1:100"), "positions"),
        (lambda data: r.lm("y ~ a", data, weights=np.ones(N)), "weights"),
        (lambda data: r.lm("y ~ a", data, na_action="na.fail"), "missing values in 'a'"),
        (lambda data: r.lm("y ~ a + fodl", data), "did you mean 'fold'"),
        (lambda data: r.lm("y ~ g + log(fodl)", data), "did you mean 'fold'"),
        (lambda data: r.lm("y ~ a", data, subset="a > 99"), "no rows"),
    ],
)
def test_refusals(parts, call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call(parts)


def test_a_worker_lost_midway_changes_nothing(client, parts, tmp_path):
    marker = tmp_path / "lost"

    def crash_once(partition, partition_info=None):
        if partition_info["number"] == 6 and not marker.exists():
            marker.write_text(get_worker().address)
            os._exit(1)
        return partition

    fit = r.lm("y ~ a + b + c", parts.map_partitions(crash_once, meta=parts))
    assert marker.read_text() not in client.scheduler_info()["workers"]
    same(fit.coef(), r.lm("y ~ a + b + c", FRAME).coef())
