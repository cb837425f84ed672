"""Which points a plot labels: the argument ``id``."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import Observations
from rstyle.errors import InputError
from rstyle.runtime.argument_types import VectorLike
from rstyle.runtime.arguments import flag, match_option, refuse_unknown, whole_number
from rstyle.values.labels import positional_labels

IdLike: TypeAlias = bool | Mapping[str, int | str | VectorLike]
"""Whether to label points, or a dict of ``n``, ``method`` and ``labels`` that says which and how."""


@dataclass(frozen=True, eq=False)
class Identification:
    """The checked argument. Without a ``method``, each plot has its own measures of how extreme a point is."""

    count: int
    method: str | None = None
    labels: object = None

    @classmethod
    def of(cls, given: object) -> Identification:
        """From True, False, or a dict of ``n``, ``method`` and ``labels``."""
        if not isinstance(given, Mapping):
            return cls(2 if flag(given, "id") else 0)
        refuse_unknown("id", given, ("n", "method", "labels"))
        method = match_option(given["method"], ("x", "y", "r", "none"), "id's method") if "method" in given else None
        count = 0 if method == "none" else whole_number(given.get("n", 2), "id's n", 0)
        return cls(count, method, given.get("labels"))

    def chosen(self, x: np.ndarray, y: np.ndarray, usual: Sequence[np.ndarray]) -> np.ndarray:
        """The most extreme points by each of the plot's usual measures, or else by the method that was asked for."""
        if self.method in ("x", "y", "r"):
            usual = [{"x": from_mean(x), "y": from_mean(y), "r": np.abs(y)}[self.method]]
        picks = [np.argsort(-np.where(np.isnan(y), np.nan, size), kind="stable")[: self.count] for size in usual]
        places = pd.unique(np.concatenate(picks))
        return np.asarray(places[~np.isnan(y[places])])

    def row_labels(self, rows: Observations) -> pd.Index:
        if self.labels is None:
            return rows.labels
        return positional_labels(rows.fit.model_data.align(self.labels, "id's labels")[rows.used])

    def value_labels(self, own: pd.Index) -> pd.Index:
        if self.labels is None:
            return own
        labels = np.ravel(np.asarray(self.labels))
        if len(labels) != len(own):
            raise InputError(f"id has {len(labels)} labels, but there are {len(own)} values")
        return positional_labels(labels)


def from_mean(values: np.ndarray) -> np.ndarray:
    return np.abs(values - np.nanmean(values))
