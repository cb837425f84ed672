"""Survival times, as the matrix that is the response of a Cox model."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rstyle.base.cellwise import atomic
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError, listing
from rstyle.rtext.numbers import format_numbers
from rstyle.runtime.arguments import match_option
from rstyle.values import Factor, Matrix, Vector, character, matrix_of
from rstyle.values.cells import Style
from rstyle.values.printing import print_lines, printer, without_class
from rstyle.values.strictness import IN_FORMULA

LAYOUTS = (("time", "status"), ("start", "stop", "status"))
STRATA_LEVELS = "strata.levels"
"""The attribute with the names of strata that are not numbers."""
_KINDS = ("right", "counting")


def event_status(values: np.ndarray) -> np.ndarray:
    """1 for an event and 0 for censoring, from those or from R's other coding, 2 and 1."""
    gaps = np.isnan(values)
    for censored in (0, 1):
        if (gaps | (values == censored) | (values == censored + 1)).all():
            return values - censored
    seen = np.unique(values[~gaps])
    raise InputError(f"the status must be 0 or 1, or else 1 or 2, but it has the values {listing(seen)}")


def survival_columns(
    given: Mapping[str, np.ndarray], type: str | None = None, origin: float = 0
) -> dict[str, np.ndarray]:
    """The checked columns of one of the `LAYOUTS`, from those of time, time2 and event that were given."""
    columns = list(given.values())
    if len(set(map(len, columns))) > 1:
        raise InputError(f"{listing(given)} must be equally long, but their lengths are {list(map(len, columns))}")
    *times, status = columns if len(columns) > 1 else [*columns, np.ones(len(columns[0]))]
    if type is not None and match_option(type, _KINDS, "type") != _KINDS[len(times) - 1]:
        raise InputError(f'type={type!r} does not suit these arguments: "right" takes two, and "counting" three')
    values = [*(column - origin for column in times), event_status(status)]
    return dict(zip(LAYOUTS[len(times) - 1], values, strict=True))


def stratum_numbers(strata: Vector) -> tuple[np.ndarray, list[str] | None]:
    """A number for each row's stratum: its own if it is one, or else its place from 1 among the levels given too."""
    if strata.type in ("double", "integer") and not isinstance(strata, Factor):
        return strata.numbers(), None
    coded = atomic(strata).coded()
    groups = coded.with_levels(coded.used_levels())
    return groups.spread(np.arange(1.0, len(groups.levels) + 1), np.nan), list(groups.levels)


@r_function("Surv", reach="row")
def _surv(
    time: Numbers,
    time2: Numbers | None = None,
    event: Numbers | None = None,
    type: str | None = None,
    origin: float = 0,
) -> Matrix:
    given = {"time": time, "time2": time2, "event": event}
    columns = survival_columns({name: part for name, part in given.items() if part is not None}, type, origin)
    times = matrix_of(np.array(list(columns.values())).T, None, columns)
    return times if IN_FORMULA.get() else times.with_attributes({"class": character(["Surv"])})


def survival_cells(columns: Mapping[str, np.ndarray]) -> list[str]:
    """Each time as R writes it, with + where it is censored and ? where that is not known."""
    marks = np.select([columns["status"] == 1, columns["status"] == 0], ["", "+"], "?")
    if "time" in columns:
        return [time + (mark or " ") for time, mark in zip(format_numbers(columns["time"]), marks, strict=True)]
    parts = zip(format_numbers(columns["start"]), format_numbers(columns["stop"]), marks, strict=True)
    return [f"({start},{stop}{mark}]" for start, stop, mark in parts]


@printer("Surv")
def _surv_lines(x: Vector, style: Style) -> list[str]:
    names = x.labels(1) if isinstance(x, Matrix) else None
    if not isinstance(x, Matrix) or names is None or tuple(names[names != "strata"]) not in LAYOUTS:
        return print_lines(without_class(x, "Surv"), style)
    return print_lines(character(survival_cells(dict(zip(names, x.grid().T, strict=True)))), style.unquoted())


@r_function("stratifySurv", reach="row")
def _stratify_surv(y: Vector, strata: Vector) -> Matrix:
    numbers, levels = stratum_numbers(strata)
    names = y.labels(1) if isinstance(y, Matrix) else None
    if not isinstance(y, Matrix) or names is None or "status" not in names or len(numbers) != y.nrow:
        raise InputError("stratifySurv() needs a Surv(...) and a stratum for each of its rows")
    stratified = matrix_of(np.column_stack([y.grid(), numbers]), None, [*names, "strata"])
    kept = {"class": y.attributes.get("class"), STRATA_LEVELS: None if levels is None else character(levels)}
    return stratified.with_attributes(kept)
