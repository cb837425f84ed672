"""The samples that a test is given, as vectors or by a formula, and the words that name them."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rstyle.design import model_frame
from rstyle.errors import ArgumentError, InputError
from rstyle.results import Call
from rstyle.runtime.argument_types import RowsLike
from rstyle.values import DataFrame, as_value
from rstyle.values.labels import common_labels, labels_of
from rstyle.values.numeric_input import numeric_vector
from rstyle.values.tables import read_table


@dataclass(frozen=True)
class DataName:
    """R's ``data.name``: given words, or else those of the caller's source, which is read only if they are wanted."""

    words: str | Call
    parameters: tuple[str, ...] = ()

    @classmethod
    def of(cls, function: Callable[..., object], **samples: object) -> DataName:
        defaults = {name: part.default for name, part in inspect.signature(function).parameters.items()}
        given = tuple(name for name, sample in samples.items() if sample is not None)
        return cls(Call.capture(function, defaults | samples), given)

    def __str__(self) -> str:
        if isinstance(self.words, str):
            return self.words
        return " and ".join(self.words.arguments[name] for name in self.parameters)


def formula_variables(
    x: object, y: object, formula: str | None, data: object, subset: RowsLike | None
) -> DataFrame | None:
    """The complete rows of the formula's variables, or None if the test was given vectors.

    As in R, a formula and its data may stand in the places of x and y.
    """
    unnamed = [value for value in (formula, x, y, data) if value is not None]
    if not unnamed:
        raise ArgumentError("the test needs a sample x, or a formula")
    if not isinstance(unnamed[0], str):
        if data is not None or subset is not None:
            raise ArgumentError("data and subset go with a formula, not with the vectors x and y")
        return None
    if len(unnamed) > 2:
        raise ArgumentError("a formula takes one table of data, and no x or y")
    table = unnamed[1] if len(unnamed) > 1 else None
    frame = as_value(model_frame(unnamed[0], None if table is None else read_table(table, "data"), subset))
    assert isinstance(frame, DataFrame)
    return frame


def observed(x: object, name: str) -> np.ndarray:
    """The values that are not missing."""
    values = numeric_vector(x, name)
    return values[~np.isnan(values)]


def complete_pairs(x: object, y: object) -> tuple[np.ndarray, np.ndarray]:
    first, second = numeric_vector(x, "x"), numeric_vector(y, "y")
    if len(first) != len(second):
        raise InputError(f"x and y must have the same length, not {len(first)} and {len(second)}")
    common_labels({name: labels for name, side in (("x", x), ("y", y)) if (labels := labels_of(side)) is not None})
    complete = ~(np.isnan(first) | np.isnan(second))
    return first[complete], second[complete]
