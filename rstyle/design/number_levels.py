"""Factors whose levels were made from numbers, and which still compare equal to those numbers."""

from __future__ import annotations

import re
from numbers import Real

import numpy as np
import pandas as pd

from rstyle.values.coded import label_of

_NUMBER_OR_LOGICAL = re.compile(r"-?\d|TRUE|FALSE")


class NumberFactor(pd.Categorical):
    """A Categorical whose levels are text, but for which ``factor(am) == 1`` finds the level "1".

    R turns the number into text for the comparison, whereas pandas would find no row. A column keeps this class through
    copies and selections of rows.
    """

    def __eq__(self, other: object) -> np.ndarray:  # type: ignore[override]
        return super().__eq__(_as_labels(other))  # type: ignore[return-value]

    def __ne__(self, other: object) -> np.ndarray:  # type: ignore[override]
        return super().__ne__(_as_labels(other))  # type: ignore[return-value]

    def isin(self, values: object) -> np.ndarray:
        return super().isin(_as_labels(np.asarray(values)))  # type: ignore[arg-type]

    __hash__ = None  # type: ignore[assignment]


def _as_labels(other: object) -> object:
    if isinstance(other, Real | np.bool_):
        return label_of(other)
    # pandas unpacks its own containers, and then asks again.
    if isinstance(other, pd.Series | pd.DataFrame | pd.Index | pd.Categorical) or np.ndim(other) != 1:  # type: ignore[arg-type]
        return other
    values = np.asarray(pd.Series(np.asarray(other)).infer_objects())
    if values.dtype.kind not in "biuf":
        return other
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([label_of(value) for value in distinct], object)[places]


def comparable(factor: pd.Categorical) -> pd.Categorical:
    """The factor as a `NumberFactor`, if any of its levels could equal a number or a logical value."""
    if not any(map(_NUMBER_OR_LOGICAL.match, factor.categories.tolist())):
        return factor
    return NumberFactor.from_codes(factor.codes.copy(), dtype=factor.dtype, validate=False)  # type: ignore[call-arg]
