"""Predictions from subsets of a model's columns."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, NewRows
from rstyle.design.lazy_matrix import DenseOrSparse
from rstyle.errors import ArgumentError, InputError
from rstyle.results.by_row import ByRow, ByRows, by_row, matrix_by_row
from rstyle.runtime.argument_types import MatrixLike, SelectionLike
from rstyle.runtime.arguments import positions
from rstyle.values import Vector
from rstyle.values.tables import is_table


def chosen_positions(id: SelectionLike | None, count: int, only_one: str = "") -> np.ndarray:
    """The positions, from 0, of the subsets that ``id`` names. A method that takes one gives its name as `only_one`."""
    places = positions([] if id is None else id, count, "id")
    if len(places) == 0:
        raise ArgumentError(f"id must say which subset: a row of the summary, from 1 to {count}")
    if only_one and len(places) != 1:
        raise InputError(f"{only_one} takes one id, not {len(places)}")
    return places


def given_rows(newdata: MatrixLike | None, newx: MatrixLike | None) -> MatrixLike | None:
    if newdata is not None and newx is not None:
        raise ArgumentError("give the new rows as newdata or as newx, not both")
    return newx if newdata is None else newdata


def predictions(
    rows: ModelData | NewRows, fits: Sequence[tuple[Sequence[int], np.ndarray]], intercept: bool
) -> np.ndarray:
    """A column of predictions for each fit, which is a subset's columns and its coefficients."""
    values = np.empty((rows.x.shape[0], len(fits)), order="F")
    for place, (columns, estimates) in enumerate(fits):
        values[:, place] = _combination(rows.x, list(columns), estimates[int(intercept) :])
        if intercept:
            values[:, place] += estimates[0]
    if rows.offset is not None:
        values += rows.offset[:, None]
    return values


def labelled(values: np.ndarray, labels: pd.Index, given: object, places: np.ndarray) -> ByRow | ByRows:
    """The predictions under the rows' labels, unless the rows were `given` as a bare array."""
    is_bare = given is not None and not is_table(given) and not isinstance(given, Vector)
    names = None if is_bare else labels
    return matrix_by_row(values, names, pd.Index(places + 1)) if len(places) > 1 else by_row(values[:, 0], names)


def subset_source(design: Design, columns: Sequence[int], estimates: np.ndarray, intercept: bool) -> str:
    """The source of an R function that gives a subset's predictions."""
    from rstyle.rsource import Score, function_source

    spread = np.zeros((1 + len(design.column_names), 1))
    spread[[0] * intercept + [1 + column for column in columns], 0] = estimates
    return function_source(design, Score(spread, "identity"))


def _combination(x: DenseOrSparse, columns: list[int], slopes: np.ndarray) -> np.ndarray:
    """The value of ``x[:, columns] @ slopes``.

    Gathering columns is slow, so all of x is multiplied, with zeros for the other columns. A missing value in one of
    those would spoil its row, and so the rows that come out as NaN are done again the slow way.
    """
    spread = np.zeros(x.shape[1])
    spread[columns] = slopes
    with np.errstate(invalid="ignore"):
        values = np.asarray(x @ spread)
        gaps = np.flatnonzero(np.isnan(values))
        values[gaps] = x[gaps][:, columns] @ slopes
    return values
