"""Running a case's Python, and holding what it gives against R's recorded answer."""

import ast
import contextlib
import functools
import gzip
import io
import json
import re
import tomllib
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

PRELUDE = """
import numpy as np
import pandas as pd
import scipy.sparse as sp
from rstyle import *
set_seed(0, sample_kind="Rejection")
"""
DEFAULT_RTOL = 1e-7
Recorded = dict[str, Any]


class Mismatch(AssertionError):
    """The Python result is not R's."""


def require(holds: bool, message: str) -> None:
    if not holds:
        raise Mismatch(message)


def cells(column: Recorded) -> np.ndarray:
    if column["type"] == "text":
        return np.array(column["values"], dtype=object)
    return np.array([np.nan if cell == "NA" else float(cell) for cell in column["values"]])


def decode_column(column: Recorded) -> Any:
    values = cells(column)
    if column.get("levels"):
        return pd.Categorical(values, column["levels"], ordered=column.get("ordered", False))
    if column["type"] == "logical":
        return pd.array(values, dtype="boolean") if np.isnan(values).any() else values.astype(bool)
    if column["type"] == "integer" and not np.isnan(values).any():
        return values.astype(int)
    return values


def decode(value: Recorded) -> Any:
    """The Python form of an object that a suite's R set-up shares."""
    if value["form"] == "vector":
        return decode_column(value)
    columns = [decode_column(column) for column in value["columns"]]
    if value["names"] is None:
        return np.column_stack(columns)
    frame = pd.DataFrame(dict(zip(value["names"], columns, strict=True)))
    return frame.set_axis(value["rows"] or pd.RangeIndex(1, len(frame) + 1))


def numbered(labels: list[str], of_subsets: bool) -> list[str]:
    """R's labels for the steps of a path (`s0`) or for subsets (`1  ( 1 )`, or their sizes), as numbers from 1."""
    if all(re.fullmatch(r"s\d+", label) for label in labels):
        return [str(int(label[1:]) + 1) for label in labels]
    if all(re.fullmatch(r"\d+" if of_subsets else r"\d+ +\( *\d+ \)", label) for label in labels):
        return [str(number) for number in range(1, len(labels) + 1)]
    return labels


def compare_labels(got: Iterable[Any] | None, want: list[str] | None, what: str, of_subsets: bool = False) -> None:
    if want is not None:
        labels = None if got is None else [str(label) for label in got]
        require(labels in (want, numbered(want, of_subsets)), f"{what}: {labels and labels[:12]}, in R {want[:12]}")


def compare_cells(got: Any, column: Recorded, rtol: float, floor: float, where: str = "") -> None:
    want, got = cells(column), pd.Series(np.asarray(got, dtype=object).ravel(order="F"))
    require(len(got) == len(want), f"{where}{len(got)} values, in R {len(want)}")
    if column["type"] == "text":
        same = np.array([pd.isna(a) if b is None else str(a) == b for a, b in zip(got, want, strict=True)], bool)
    else:
        numbers = got.where(got.notna(), np.nan).to_numpy(float)
        rtol = rtol if column["type"] == "double" else 0.0
        same = np.isclose(numbers, want, rtol=rtol, atol=rtol * floor, equal_nan=True)
    if not same.all():
        first = int(np.argmin(same))
        raise Mismatch(
            f"{where}{(~same).sum()} of {len(want)} differ; at {first + 1}: {got[first]}, in R {want[first]}"
        )


def noise_floor(columns: list[Recorded]) -> float:
    """Values under a thousandth of the largest are held to an absolute tolerance, not a relative one."""
    numbers = np.concatenate([np.zeros(1)] + [cells(column) for column in columns if column["type"] != "text"])
    return 1e-3 * float(np.abs(numbers[np.isfinite(numbers)]).max())


def compare(got: Any, want: Recorded, rtol: float) -> None:
    form = want["form"]
    got = got.toarray() if hasattr(got, "toarray") else got
    got = got.to_pandas() if hasattr(got, "to_pandas") else got
    if form == "null":
        require(got is None, f"{got!r}, in R NULL")
    elif form == "list":
        if isinstance(got, dict):
            compare_labels(got, want["names"], "keys")
        items = list(got.values() if isinstance(got, dict) else got)
        require(len(items) == len(want["items"]), f"{len(items)} items, in R {len(want['items'])}")
        for number, (item, wanted) in enumerate(zip(items, want["items"], strict=True), 1):
            try:
                compare(item, wanted, rtol)
            except Mismatch as mismatch:
                raise Mismatch(f"item {number}: {mismatch}") from None
    elif form in ("vector", "array"):
        if form == "array":
            require(list(np.shape(got)) == want["shape"], f"shape {np.shape(got)}, in R {want['shape']}")
        elif np.ndim(got) > 0:
            compare_labels(got.index if isinstance(got, pd.Series) else None, want["names"], "names")
            if want["levels"]:
                compare_labels(pd.Categorical(got).categories, want["levels"], "levels")
        compare_cells(got, want, rtol, noise_floor([want]))
    else:
        if np.ndim(got) != 1:  # a prediction at one lambda is a vector, where R has one column
            compare_labels(getattr(got, "columns", None), want["names"], "columns")
        is_which = all(column["type"] == "logical" for column in want["columns"])
        compare_labels(getattr(got, "index", None), want["rows"], "rows", of_subsets=is_which)
        table = pd.DataFrame(got)
        require(table.shape[1] == len(want["columns"]), f"{table.shape[1]} columns, in R {len(want['columns'])}")
        whole = noise_floor(want["columns"])
        for j, column in enumerate(want["columns"]):
            floor = max(noise_floor([column]), 1e-3 * whole)
            compare_cells(table.iloc[:, j], column, rtol, floor, f"column {j + 1}: ")


def without_calls(lines: Iterable[str]) -> list[str]:
    """Printed lines, less trailing blanks and the echoed call, which differs between the languages."""
    kept, in_call, depth = [], False, 0
    for line in lines:
        if in_call or line.startswith(("Call:", "CALL :")):
            depth += line.count("(") - line.count(")")
            in_call = depth > 0 or ")" not in line
        else:
            kept.append(line.rstrip())
    return "\n".join(kept).strip("\n").split("\n")


def compare_text(printed: str, want: Recorded) -> None:
    got, wanted = without_calls(printed.splitlines()), without_calls(want["lines"])
    for number, (line, wanted_line) in enumerate(zip(got, wanted, strict=False), 1):
        require(line == wanted_line, f"line {number}: {line!r}, in R {wanted_line!r}")
    require(len(got) == len(wanted), f"{len(got)} lines, in R {len(wanted)}")


def evaluate(code: str, namespace: dict[str, Any]) -> tuple[Any, str]:
    """Run a snippet; give its last expression's value and what it printed."""
    module = ast.parse(code)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(compile(module, "<case>", "exec"), namespace)
        value = eval(compile(ast.Expression(last.value), "<case>", "eval"), namespace) if last else None
    return value, printed.getvalue()


def mentions(message: str, word: str) -> bool:
    """Whether the message has the word; one as short as `x` must stand alone."""
    pattern = rf"\b{word}\b" if len(word) <= 2 and word.isalnum() else re.escape(word)
    return re.search(pattern, message, re.IGNORECASE) is not None


def check_case(case: Recorded, namespace: dict[str, Any], recorded: Recorded) -> None:
    kind = case.get("kind", "value")
    if kind == "error":
        try:
            evaluate(case["py"], namespace)
        except (ValueError, TypeError) as error:
            require("got an unexpected keyword" not in str(error), f"Python's own error, not rstyle's: {error}")
            missing = [word for word in case["words"] if not mentions(str(error), word)]
            require(not missing, f"the message lacks {missing}: {error}")
            return
        raise Mismatch("no error was raised")
    try:
        value, printed = evaluate(case["py"], namespace)
    except (ValueError, TypeError, LookupError):
        if case.get("may_refuse"):
            return
        raise
    if kind == "text":
        compare_text(printed, recorded[case["id"]])
    else:
        compare(value, recorded[case["id"]], case.get("rtol", DEFAULT_RTOL))


@functools.cache
def load_suite(path: Path) -> tuple[Recorded, Recorded]:
    """A suite's cases, and what R gave for them."""
    recording = path.parent.parent / "recorded" / f"{path.stem}.json.gz"
    return tomllib.loads(path.read_text(encoding="utf-8")), json.loads(gzip.decompress(recording.read_bytes()))


def run_case(path: Path, case: Recorded) -> None:
    suite, recorded = load_suite(path)
    namespace = {name: decode(value) for name, value in dict(recorded["shared"]).items()}
    evaluate(PRELUDE + suite.get("py_setup", ""), namespace)
    check_case(case, namespace, recorded["results"])
