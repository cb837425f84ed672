"""Readers and row picking."""

import functools

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload


def table(n):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.standard_normal((n, 10)).round(6)).add_prefix("x")
    frame.loc[::50, "x3"] = np.nan
    return {"d": frame.assign(count=rng.integers(1000, size=n), group=rng.choice(["low", "mid", "high"], n))}


def text_table():
    rng = np.random.default_rng(1)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyzé "))
    notes = ["".join(rng.choice(letters, size)) for size in rng.integers(5, 40, 60_000)]
    keys = [f"id{number:07}" for number in rng.permutation(60_000)]
    return {"d": pd.DataFrame({"key": keys, "note": notes, "group": rng.choice(["low", "mid", "high"], 60_000)})}


SIZES = {"400": functools.partial(table, 400), "200,000": functools.partial(table, 200_000)}
FORMATS = [("csv", ",", "."), ("csv2", ";", ","), ("table", " ", ".")]
TEMPORARY = "import tempfile; folder = tempfile.TemporaryDirectory(); path = folder.name + '/table'\n"
SAVED = TEMPORARY + (
    "import gzip, pathlib; from tests.datasets.saved_writing import data_frame, rds\n"
    "def save(table): pathlib.Path(path).write_bytes(gzip.compress(rds(data_frame(table)), 6))\n"
)
ANSWERS = {"r_answer": "c(nrow(result), sum(result$x1))", "py_answer": "[len(result), result['x1'].sum()]"}

WORKLOADS = [
    Workload(
        f"read_{name}, {size} x 12",
        data,
        f"read.{name}(path, header = TRUE, stringsAsFactors = TRUE)",
        f"read_{name}(path, header=True, stringsAsFactors=True)",
        r_setup=f"path <- tempfile(); write.table(d, path, quote=FALSE, sep='{sep}', dec='{dec}', row.names=FALSE)",
        py_setup=TEMPORARY + f"d.to_csv(path, sep='{sep}', decimal='{dec}', na_rep='NA', index=False)",
        **ANSWERS,
    )
    for size, data in SIZES.items()
    for name, sep, dec in FORMATS
] + [
    Workload(
        "readRDS, 200,000 x 12",
        SIZES["200,000"],
        "readRDS(path)",
        "readRDS(path)",
        r_setup="path <- tempfile(); d$group <- factor(d$group); saveRDS(d, path)",
        py_setup=SAVED + "save(d.astype({'group': 'category'}))",
        **ANSWERS,
    ),
    Workload(
        "readRDS, 60,000 x 3 of text",
        text_table,
        "readRDS(path)",
        "readRDS(path)",
        r_answer="c(nrow(result), sum(nchar(result$note)))",
        py_answer="[len(result), result['note'].str.len().sum()]",
        r_setup="path <- tempfile(); saveRDS(d, path)",
        py_setup=SAVED + "save(d)",
        goal=0.5,
    ),
    Workload("na_omit, 200,000 x 12", SIZES["200,000"], "na.omit(d)", "na_omit(d)", **ANSWERS),
    Workload("rows, 200,000 x 12", SIZES["200,000"], "d[-(1:1000), ]", "rows(d, -np.arange(1, 1001))", **ANSWERS),
    Workload("which_min, 200,000", SIZES["200,000"], "which.min(d$x3)", "which_min(d['x3'])"),
]
