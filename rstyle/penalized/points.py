"""Coefficients and predictions at the points of a path, under R's labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from rstyle.design import Design, NewRows
from rstyle.design.base import INTERCEPT
from rstyle.design.inputs.arguments import read_rows
from rstyle.design.lazy_matrix import DenseOrSparse, is_sparse
from rstyle.errors import ArgumentError, InputError
from rstyle.penalized.families import PathFamily
from rstyle.penalized.fitting.interpolation import in_use
from rstyle.penalized.inputs.checked_problem import shaped_offset
from rstyle.penalized.outputs.class_labels import class_labels
from rstyle.penalized.outputs.predicted_values import predicted
from rstyle.penalized.outputs.printed_lists import StepList
from rstyle.penalized.outputs.printed_tables import SparseMatrix
from rstyle.penalized.solver import Path
from rstyle.results import RArray
from rstyle.results.by_row import ByRow, ByRows, has_identities
from rstyle.results.lists import NamedList
from rstyle.results.numbering import r_labels
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, TableLike
from rstyle.values import Matrix, Positions
from rstyle.values.coded import Coded
from rstyle.values.labels import labels_of, require_same_labels
from rstyle.values.tables import is_table

T = TypeVar("T")

_LINKS = {
    **dict.fromkeys(("gaussian", "mgaussian"), "identity"),
    **dict.fromkeys(("poisson", "cox"), "unclipped log"),
    "binomial": "unclipped logit",
    "multinomial": "multinomial logit",
}


def linear_predictors(path: Path, x: DenseOrSparse, offset: np.ndarray | None) -> np.ndarray:
    """The linear predictors (lambdas, predictors, rows). A missing value does no harm where its coefficient is 0."""
    points, predictors, _ = path.coefficients.shape
    slopes = path.coefficients.reshape(points * predictors, -1)
    used = slopes.any(axis=0)
    columns, slopes = path.columns[used], slopes[:, used]
    with np.errstate(invalid="ignore", over="ignore"):
        eta = _product(slopes, columns, x)
        incomplete = np.flatnonzero(~np.isfinite(eta[0]))
        if len(incomplete):
            eta[:, incomplete] = _product_skipping_zeros(slopes, x[incomplete][:, columns])
    eta = eta.reshape(points, predictors, -1)
    eta += path.intercepts[:, :, None]
    if offset is not None:
        eta += offset.T
    return eta


def _product(slopes: np.ndarray, columns: np.ndarray, x: DenseOrSparse) -> np.ndarray:
    if not isinstance(x, np.ndarray):
        return np.ascontiguousarray((x[:, columns] @ slopes.T).T)
    # Gathering a column costs about as much as multiplying it by a few dozen coefficients.
    if len(columns) * (len(slopes) + 32) < x.shape[1] * (len(slopes) + 4):
        return np.asarray(slopes @ x[:, columns].T)
    padded = np.zeros((len(slopes), x.shape[1]))
    padded[:, columns] = slopes
    return np.asarray(padded @ x.T)


def _product_skipping_zeros(slopes: np.ndarray, x: DenseOrSparse) -> np.ndarray:
    """The product for rows that have NaN or infinity, in which a zero coefficient times such a value counts as 0."""
    x = x if isinstance(x, np.ndarray) else x.toarray()
    finite = np.isfinite(x)
    eta = slopes @ np.where(finite, x, 0.0).T
    for j in np.flatnonzero(~finite.all(axis=0)):
        points, rows = np.flatnonzero(slopes[:, j]), np.flatnonzero(~finite[:, j])
        eta[points[:, None], rows] += np.outer(slopes[points, j], x[rows, j])
    return np.asarray(eta)


@dataclass(frozen=True, eq=False)
class Points:
    """Some points of a path, with all that is needed to label their coefficients and predictions."""

    path: Path
    labels: pd.Index | None
    design: Design
    family: PathFamily
    predictor_names: tuple[str, ...]  # of the classes or responses
    has_offset: bool

    def coefficients(self, term_names: pd.Index) -> SparseMatrix | NamedList:
        """A matrix, or one for each class or response. It has a row for the intercept if `term_names` has one."""
        path, first = self.path, len(term_names) - len(self.design.column_names)
        matrices = []
        for k in range(path.coefficients.shape[1]):
            # The system allocates a page of zeros only when it is written to, so a wide path takes little memory.
            values = np.zeros((len(term_names), len(path.lambdas)))
            values[:first] = path.intercepts[:, k]
            values[first + path.columns] = path.coefficients[:, k].T
            matrices.append(SparseMatrix(values, index=term_names.view(), columns=self.labels, copy=False))
            if len(path.columns) == 0:
                matrices[-1].stored_row = term_names[first]
        return self._by_predictor(matrices)

    def nonzero(self, together: bool) -> NamedList:
        """The positions, from 1, of the non-zero coefficients at each point; None where there are none."""
        path = self.path
        keys = ["1"] if self.labels is None else r_labels(self.labels)

        def listed(used: np.ndarray) -> NamedList:
            found = [Positions(path.columns[row] + 1) if row.any() else None for row in used]
            return StepList(zip(keys, found, strict=True))

        if together:
            return listed(in_use(path))
        return self._by_predictor([listed(part != 0) for part in path.coefficients.swapaxes(0, 1)])

    def r_source(self) -> str:
        """The source of an R function that predicts at the one point."""
        from rstyle.rsource import Score, function_source

        path, family = self.path, self.family
        if len(path.lambdas) != 1:
            raise InputError(f"to_r() needs s, a single lambda, but there are {len(path.lambdas)}")
        estimates = np.zeros((1 + len(self.design.column_names), path.coefficients.shape[1]))
        estimates[0], estimates[1 + path.columns] = path.intercepts[0], path.coefficients[0].T
        link = _LINKS[family.name] if family.glm is None else family.glm.link
        return function_source(self.design, Score(estimates, link, self.predictor_names))

    def _by_predictor(self, items: list[T]) -> T | NamedList:
        if not self.family.has_several_predictors:
            return items[0]
        return NamedList(zip(self.predictor_names, items, strict=True))

    def encode(self, newx: MatrixLike | None, newdata: TableLike | None, response: bool = False) -> NewRows:
        """The new rows. A formula's fit takes its variables in either argument, or its model matrix as ``newx``."""
        if newx is not None and newdata is not None:
            raise ArgumentError("give either newx or newdata, not both")
        if newdata is not None:
            return self.design.encode(newdata, name="newdata", response=response)
        if newx is None:
            wanted = "newdata" if self.design.from_formula else "newx"
            raise ArgumentError(f"{wanted} is missing; a glmnet fit keeps no rows of its own to predict")
        if self.design.from_formula and self._is_model_matrix(newx) and not response:
            return self.design.encode_columns(newx)
        return self.design.encode(newx, name="newx", response=response)

    def _is_model_matrix(self, newx: MatrixLike) -> bool:
        if isinstance(newx, pd.DataFrame):
            return set(newx.columns) - {INTERCEPT} == set(self.design.column_names)
        if isinstance(newx, Matrix) and (names := newx.labels(1)) is not None:
            return set(names) - {INTERCEPT} == set(self.design.column_names)
        if is_table(newx):
            return False
        return isinstance(newx, np.ndarray | list | tuple) or is_sparse(newx)

    def linear_predictors(self, rows: NewRows, newoffset: OffsetLike | None) -> np.ndarray:
        """The linear predictors (lambdas, predictors, rows), with the formula's offset and ``newoffset``."""
        offset = rows.offset
        wanted = self.has_offset and (offset is None or self.design.needs_offset)
        if newoffset is None and wanted:
            raise InputError("the fit has an offset, so newoffset is needed for the new rows")
        if newoffset is not None:
            if not wanted:
                why = "takes its offset from the new data" if self.has_offset else "has no offset"
                raise InputError(f"newoffset was given, but the fit {why}")
            given = _read_newoffset(newoffset, rows)
            offset = given if offset is None else (given.T + offset).T
        offset = shaped_offset(offset, self.family, len(self.predictor_names), "newoffset")
        return linear_predictors(self.path, rows.x, offset)

    def predictions(self, eta: np.ndarray, kind: str, row_labels: pd.Index | None) -> ByRow | ByRows | RArray:
        """Linear predictors as R's "link", "response" or "class"."""
        if kind == "class":
            # The last name is for the class -1, which marks a row that has no prediction.
            missing = np.nan if has_identities(row_labels) else None
            names = np.array([*class_labels(self.predictor_names), missing], dtype=object)
            classes = np.where(np.isnan(eta).any(axis=1), -1, self.family.predicted_class(eta))
            return predicted(names[np.ascontiguousarray(classes)].T, row_labels, self.labels)
        values = self.family.mean(eta) if kind == "response" else eta
        if not self.family.has_several_predictors:
            return predicted(values[:, 0].T, row_labels, self.labels, holds_means=kind == "response")
        array = RArray.of(values.T, row_labels, self.predictor_names, self.labels)
        array.holds_means = kind == "response"
        return array


def _read_newoffset(newoffset: OffsetLike, rows: NewRows) -> np.ndarray:
    """A number or a row of numbers for each new row; a single number serves for all."""
    value, count = read_rows(newoffset, "newoffset"), rows.x.shape[0]
    if isinstance(value, Coded) or len(value) not in (1, count):
        raise InputError(f"newoffset must hold a number for each of the {count} new rows")
    if (labels := labels_of(newoffset)) is not None and len(value) == count:
        require_same_labels(labels, rows.row_labels, "newoffset", "the new rows")
    values = value.grid() if isinstance(value, Matrix) else value
    return np.broadcast_to(values, (count, *values.shape[1:]))
