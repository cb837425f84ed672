"""The rows that a model is fitted to, with the design that made their columns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rstyle.design.base import Design
from rstyle.design.frames import frame_table
from rstyle.design.inputs.arguments import ModelResponse
from rstyle.design.inputs.numbers_as_text import not_numbers
from rstyle.design.lazy_matrix import DenseOrSparse, LazyMatrix, ModelMatrix
from rstyle.design.selection import Selection
from rstyle.errors import InputError, listing
from rstyle.numerics.moments import Moments, fold_moments, moments_of
from rstyle.numerics.triangle import Triangle, fold_triangles, triangle_of
from rstyle.runtime.arguments import fold_numbers
from rstyle.values.columns import (
    Column,
    compacted,
    take,
)
from rstyle.values.labels import require_same_labels
from rstyle.values.tables import Table

Folds: TypeAlias = np.ndarray | str
"""Each kept row's fold, from 1. If the rows are not in memory, it may be the name of the column that holds them."""
RowSummary = TypeVar("RowSummary", Moments, Triangle)

_MOST_NAMED_FOLDS = 1000
"""The most folds that a column may give, when the rows are in partitions and their number is not yet known."""


class InMatrix(NamedTuple):
    """Variables of the model frame that are neighbouring columns of x."""

    names: tuple[str, ...]
    start: int


@dataclass(frozen=True, eq=False)
class ModelData:
    """A model's columns, response, weights and offset, on the rows that were kept.

    The response, weights and offset are finite and are copies. Weights are not negative.
    """

    in_memory: ClassVar[bool] = True

    design: Design
    stored_x: ModelMatrix
    """The float64 columns (n, p), without the intercept. Never write to them. Most code reads them through `x`.

    From a formula they are a finite Fortran-ordered array of our own, or a CSC matrix with ``sparse=True``. In the
    (x, y) form they are the caller's own array or CSC matrix where possible, and are unchecked: see `check_finite`.

    A fit that keeps no rows may ask to `borrow` the data. Large columns are then the caller's array of any real dtype
    and layout, or a `LazyMatrix`. Both give their moments without a copy.
    """
    response: ModelResponse | None
    """None for a formula such as ``~ x``."""
    response_name: str
    weights: np.ndarray | None
    offset: np.ndarray | None
    """The sum of the formula's offsets and the ``offset=`` argument."""
    selection: Selection
    pads: bool = False
    """Whether ``na_action`` was ``"na.exclude"``."""
    evaluated: Mapping[str, Column | InMatrix] = field(default_factory=dict)
    """The columns of the model frame. A run of them that x holds is one `InMatrix`, under the name of the first."""
    source: Table | None = None
    """The caller's data, in which `align` looks up a column's name. It is not pickled."""
    omitted_earlier: int = 0
    """How many more rows were dropped as incomplete by the search that chose these columns."""

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out the other rows' labels, unused levels, and variables that the formula subtracts."""
        state = {name: getattr(self, name) for name in self.__dataclass_fields__}
        taken_away = set()
        if self.evaluated:
            terms = self.design.terms
            taken_away = {terms.frame_names[i] for i in terms.unused if i > 0 or not terms.has_response}
        evaluated = {
            name: kept if isinstance(kept, InMatrix) else compacted(kept)
            for name, kept in self.evaluated.items()
            if name not in taken_away
        }
        return state | {"source": None, "evaluated": evaluated}

    def __deepcopy__(self, memo: dict[int, object]) -> ModelData:
        """Model data never changes, so it can be shared. A copy made through `__getstate__` would be incomplete."""
        return self

    @property
    def x(self) -> DenseOrSparse:
        """The columns as an array or a CSC matrix. A lazy matrix is computed in full each time."""
        stored = self.stored_x
        return stored[:] if isinstance(stored, LazyMatrix) else stored

    @property
    def n_rows(self) -> int:
        """The number of kept rows, those of weight zero among them."""
        return int(self.stored_x.shape[0])

    @property
    def intercept(self) -> bool:
        return self.design.intercept

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.design.column_names

    @property
    def row_labels(self) -> pd.Index:
        return self.selection.kept_labels

    @property
    def positions(self) -> np.ndarray:
        """Where the kept rows are in the data, from 0."""
        kept = self.selection.kept
        return np.arange(self.n_rows) if kept is None else kept

    def as_subset(self) -> np.ndarray | str:
        """A ``subset=`` that gives a formula with fewer variables these same rows."""
        return self.positions + 1

    @property
    def omitted(self) -> np.ndarray:
        """The rows dropped as incomplete: positions from 0 among those that ``subset`` chose."""
        return self.selection.omitted

    @property
    def n_omitted(self) -> int:
        return len(self.omitted) + self.omitted_earlier

    @property
    def padded_labels(self) -> pd.Index:
        """The labels that go with `pad`."""
        return self.selection.chosen_labels if self.pads else self.row_labels

    def pad(self, values: np.ndarray, fill: float = np.nan) -> np.ndarray:
        """Put the incomplete rows back along the first axis, under ``na.exclude``; else give `values` unchanged."""
        if not (self.pads and len(self.omitted)):
            return values
        padded = np.full((self.n_rows + len(self.omitted), *values.shape[1:]), fill)
        padded[np.delete(np.arange(len(padded)), self.omitted)] = values
        return padded

    @cached_property
    def y(self) -> np.ndarray:
        """The response as a float vector; any other kind of response is refused by name."""
        name = self.response_name
        if self.response is None:
            raise InputError(f"the formula {self.design.formula!r} has no response; name one on the left of ~")
        if isinstance(self.response, pd.Categorical):
            strays = not_numbers(list(self.response.categories))
            held = f" (it holds {listing(strays, 3)})" if strays else ""
            raise InputError(
                f"the response {name!r} is a factor or text{held}, but this model needs numbers; "
                "convert it, or use a binomial or multinomial model"
            )
        if self.response.ndim > 1:
            raise InputError(f"the response {name!r} has {self.response.shape[1]} columns, but this model takes one")
        return np.asarray(self.response, dtype=np.float64)

    @property
    def y_less_offset(self) -> np.ndarray:
        return self.y if self.offset is None else self.y - self.offset

    def log_weight_sum(self) -> float:
        """The sum of the logarithms of the positive weights, which is a term of the Gaussian log-likelihood."""
        return 0.0 if self.weights is None else float(np.log(self.weights[self.weights > 0]).sum())

    def moments(self) -> Moments:
        """The weighted moments of [x, y - offset]."""
        with np.errstate(invalid="ignore"):
            return self.checked(moments_of(self.stored_x, self.y_less_offset, self.weights))

    def triangle(self) -> Triangle:
        """The weighted triangular factor of [x, y - offset]."""
        with np.errstate(invalid="ignore"):
            return self.checked(triangle_of(self.stored_x, self.y_less_offset, self.weights))

    def predictor_triangle(self) -> Triangle:
        """The weighted triangular factor of [x, 0], for work that takes any response or none."""
        return self.checked(triangle_of(self.stored_x, np.zeros(self.n_rows), self.weights))

    def fold_sizes(self, folds: Folds) -> np.ndarray:
        """The number of rows in each fold."""
        return np.bincount(self._fold_numbers(folds))[1:]

    def fold_moments(self, folds: Folds) -> list[Moments]:
        """The moments of each fold's own rows."""
        with np.errstate(invalid="ignore"):
            parts = fold_moments(self.stored_x, self.y_less_offset, self.weights, self._fold_numbers(folds))
            return [self.checked(part) for part in parts]

    def fold_triangles(self, folds: Folds) -> list[Triangle]:
        """The triangular factor of each fold's own rows."""
        with np.errstate(invalid="ignore"):
            parts = fold_triangles(self.stored_x, self.y_less_offset, self.weights, self._fold_numbers(folds))
            return [self.checked(part) for part in parts]

    def _fold_numbers(self, folds: Folds) -> np.ndarray:
        return fold_numbers(self.align(folds, "foldid"), _MOST_NAMED_FOLDS) if isinstance(folds, str) else folds

    def checked(self, summary: RowSummary) -> RowSummary:
        """Pass on the moments or triangle of x. If x has NaN or infinity, so has their mean, and x is then refused."""
        if not np.isfinite(summary.mean).all():
            self.check_finite()
        return summary

    def check_finite(self) -> None:
        """Refuse NaN or infinity in x, naming the column."""
        if self.design.from_formula:
            return
        x = self.x
        with np.errstate(invalid="ignore", over="ignore"):
            totals = np.ones(self.n_rows) @ x
        for j in np.flatnonzero(~np.isfinite(totals)):
            column = x[:, j] if isinstance(x, np.ndarray) else x[:, [j]].toarray().ravel()
            bad_rows = np.flatnonzero(~np.isfinite(column))
            if len(bad_rows):  # A total may also overflow.
                i = bad_rows[0]
                what = "a missing value" if np.isnan(column[i]) else "an infinite value"
                raise InputError(
                    f"x has {what} in column {self.column_names[j]!r}, row {i + 1}; drop such rows or fill them in"
                )

    def align(self, values: object, name: str) -> np.ndarray:
        """A per-row argument such as ``foldid``, on the kept rows.

        It may be a column's name, or have a value for each row of the data, or for each kept row.
        """

        if isinstance(values, str):
            if self.source is None:
                raise InputError(f"{name}={values!r} names a column, which needs a formula and data=")
            values = self.source.require(values, name)
        array, labels = np.asarray(values), self.selection.labels
        if array.ndim == 0 or len(array) not in (len(labels), self.n_rows):
            raise InputError(f"{name} has {array.size} values, but the data has {len(labels)} rows")
        whole = len(array) == len(labels)
        if isinstance(values, pd.Series | pd.DataFrame):
            require_same_labels(values.index, labels if whole else self.row_labels, name, "the data")
        return array[self.positions] if whole else array.copy()

    def take(self, rows: np.ndarray) -> ModelData:
        """The same design on some of the kept rows, given as a mask or as positions from 0."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        x = self.stored_x
        # Taking the rows through the transpose keeps a column-major array column-major.
        x = x.T.take(rows, axis=1).T if isinstance(x, np.ndarray) and x.flags.f_contiguous else x[rows]
        response = self.response.iloc if isinstance(self.response, pd.DataFrame) else self.response
        return replace(
            self,
            stored_x=x,
            response=None if response is None else response[rows],
            weights=None if self.weights is None else self.weights[rows],
            offset=None if self.offset is None else self.offset[rows],
            selection=Selection(self.selection.labels, self.positions[rows]),
            evaluated={
                key: kept if isinstance(kept, InMatrix) else take(kept, rows) for key, kept in self.evaluated.items()
            },
        )

    def frame(self) -> pd.DataFrame:
        """R's ``model.frame``: the variables, then ``(weights)`` and ``(offset)``. A matrix gives several columns."""
        values: dict[str, Column] = {}
        for name, kept in self.evaluated.items():
            if isinstance(kept, InMatrix):
                values.update(zip(kept.names, self.x.T[kept.start :], strict=False))
            else:
                values[name] = kept
        return frame_table(values, self.row_labels)
