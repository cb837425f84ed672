"""Read saved files with rstyle and with real R, and compare every value, type, name and label.

    python -m tests.live.saved_files FILE...

The data folders of CRAN's packages are a good supply. Functions, calls and environments are not compared.
"""

import json
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from rstyle import load, readRDS


def texts(values):
    return [None if pd.isna(value) else str(value) for value in values]


def check_cells(ours, theirs):
    kind = theirs["kind"]
    if kind == "list":
        for item, expected in zip(ours, theirs["items"], strict=True):
            check(item, expected)
    elif kind in ("factor", "text"):
        assert texts(ours) == theirs["values"]
        if kind == "factor":
            assert (texts(ours.dtype.categories), ours.dtype.ordered) == (theirs["levels"], theirs["ordered"])
    elif kind != "other":
        expected = np.array([np.nan if value == "NA" else float(value) for value in theirs["values"]])
        if kind == "time":
            seconds = (
                pd.to_datetime(pd.Series(ours), utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
            ).dt.total_seconds()
            assert_allclose(seconds, expected, rtol=0, atol=1e-6)
            return
        assert_array_equal(pd.Series(ours).to_numpy(float, na_value=np.nan), expected)
        assert np.isnan(expected).any() or ours.dtype.kind == {"logical": "b", "integer": "i", "double": "f"}[kind]


def check(ours, theirs):
    kind = theirs["kind"]
    if kind == "frame":
        assert texts(ours.index) == theirs["rows"]
        assert list(ours) == [column["name"] for column in theirs["columns"]]
        for column in theirs["columns"]:
            check_cells(ours[column["name"]], column)
    elif kind == "list" and isinstance(ours, dict):
        assert list(ours) == [name or place for place, name in enumerate(theirs["names"], start=1)]
        check_cells(ours.values(), theirs)
    elif kind in ("list", "factor", "time", "other"):
        check_cells(ours, theirs)
    else:
        check_cells(np.ravel(ours, order="F"), theirs)
        assert not theirs["shape"] or list(np.shape(ours)) == theirs["shape"]
        if "times" in theirs:
            assert_allclose(ours.index, theirs["times"], rtol=1e-7)
        for axis, names in enumerate(theirs["axes"] if np.ndim(ours) < 3 else []):
            assert not names or ("times" in theirs and axis == 0) or texts(ours.axes[axis]) == names


def main(paths):
    with tempfile.TemporaryDirectory() as scratch:
        answer = Path(scratch, "answer.json")
        command = [os.environ.get("RSCRIPT", "Rscript"), Path(__file__).with_suffix(".R"), answer, *paths]
        subprocess.run(command, check=True)
        described = json.loads(answer.read_text(encoding="utf-8"))
    warnings.simplefilter("ignore", UserWarning)
    agreeing = 0
    for path, theirs in zip(paths, described, strict=True):
        try:
            check(readRDS(path) if path.lower().endswith(".rds") else load(path), theirs)
            agreeing += 1
        except (AssertionError, AttributeError, TypeError, ValueError) as error:
            print(f"{path}: {type(error).__name__} {str(error)[:300]}")
    print(f"{agreeing} of {len(paths)} files agree with R")
    return agreeing == len(paths)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
