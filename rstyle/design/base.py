"""What every design offers to a fit, whether it came from a formula or from a matrix."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design.frames import CapturedVariables
from rstyle.design.inputs.arguments import ModelResponse
from rstyle.design.lazy_matrix import DenseOrSparse
from rstyle.design.numeric_matrices import columns_by_name
from rstyle.runtime.argument_types import MatrixLike

if TYPE_CHECKING:
    from rstyle.formulas.terms import Terms

INTERCEPT = "(Intercept)"


@dataclass(frozen=True, eq=False)
class NewRows:
    """New data, encoded as the training data was. Incomplete rows stay, with NaN in the columns affected."""

    x: DenseOrSparse
    """The float64 columns (n, p), without the intercept. They are sparse if the new data or the formula's fit was."""
    offset: np.ndarray | None
    """The sum of the formula's offsets and any ``offset=`` that was an R expression. See `Design.needs_offset`."""
    row_labels: pd.Index
    response: ModelResponse | None = None
    """The new rows' response, if it was asked for."""


class Design(ABC):
    """The frozen recipe for a model's columns. It pickles, and holds none of the data's rows."""

    from_formula: bool
    """False for the (x, y) form, in which each column counts as a term."""
    column_names: tuple[str, ...]
    """R's names for the columns of x, which has no intercept's column. Two of the names may be equal."""
    intercept: bool
    needs_offset: bool
    """Whether training had an offset given as numbers, which `encode` cannot work out for new rows."""
    terms: Terms
    assign: np.ndarray
    """R's ``assign`` without the intercept's 0: each column's term, counted from 1."""
    levels: Mapping[str, tuple[str, ...]]
    """R's ``xlevels``."""
    contrasts: Mapping[str, str | np.ndarray]
    """For each factor, a name such as ``"contr.treatment"`` or a matrix."""
    learnt: frozenset[str]
    """The variables whose values depend on other rows: ``poly(x, 2)``, ``I(x - mean(x))``, the caller's functions.

    Plain factors are not among them, since parts of the data can find their levels apart and then pool them.
    """
    variables: CapturedVariables
    """Copies of the caller's variables that were used; give them to `build_model` when refitting."""

    @property
    def formula(self) -> str:
        """The formula as R deparses it, with ``.`` expanded."""
        return self.terms.formula

    @property
    def coefficient_names(self) -> tuple[str, ...]:
        """The column names, after the intercept's if there is one."""
        return (INTERCEPT, *self.column_names) if self.intercept else self.column_names

    def term_columns(self) -> list[np.ndarray]:
        """For each term, the positions (from 0) of its columns in x."""
        bounds = np.searchsorted(self.assign, np.arange(1, len(self.terms.labels) + 2))
        return [np.arange(start, stop) for start, stop in pairwise(bounds)]

    def encode_columns(self, newx: MatrixLike, *, name: str = "newx") -> NewRows:
        """Read new rows that already hold the model's columns. Labelled columns are matched by name."""
        x, labels = columns_by_name(newx, self.column_names, name)
        return NewRows(x, None, labels)

    @abstractmethod
    def encode(self, newdata: MatrixLike, *, name: str = "newdata", response: bool = False) -> NewRows:
        """Encode new rows with what training learnt.

        `name` is the argument's name, for messages. With `response`, a formula's response is evaluated too.
        """
