"""The rows that a prediction is for: the fit's own, or new ones that have been encoded and checked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design import build_model
from rstyle.errors import InputError, listing, warn
from rstyle.linear.base import Regression
from rstyle.results.by_row import ByRow, ByRows, by_row, matrix_by_row
from rstyle.results.saved import refuse_without_rows
from rstyle.runtime.argument_types import NumbersLike, PerRowLike, TableLike
from rstyle.runtime.arguments import match_option
from rstyle.values.labels import require_same_labels

if TYPE_CHECKING:
    from rstyle.linear.saved import SavedRegression

_NA_ACTIONS = ("na.pass", "na.omit", "na.exclude", "na.fail")
_RANK_RULES = ("error", "NA", "NAwarn", "warnif", "simple")


@dataclass(frozen=True, eq=False)
class Targets:
    """The rows to predict. The result may have more rows (``na.exclude``) or fewer (``na.omit``) than ``x`` has."""

    x: np.ndarray
    x_labels: pd.Index
    eta: np.ndarray  # the linear predictor, with the offset
    labels: pd.Index  # of the result's rows
    arrange: Callable[[np.ndarray], np.ndarray]  # from a value for each row of x to one for each label
    newdata: TableLike | None = None

    def vector(self, values: np.ndarray, named: bool = True) -> ByRow:
        return by_row(self.arrange(values), self.labels, named)

    def matrix(self, values: np.ndarray, heads: pd.Index) -> ByRows:
        return matrix_by_row(self.arrange(values), self.labels, heads.view())


def fitted_targets(fit: Regression) -> Targets:
    model = fit.model_data
    return Targets(model.x, model.row_labels, fit.eta, model.padded_labels, model.pad)


def targets_for(
    fit: Regression | SavedRegression,
    newdata: TableLike | None,
    offset: NumbersLike | None,
    na_action: str,
    rankdeficient: str,
) -> Targets:
    """The new rows, or the fitted ones if there are none. The other arguments are those of ``predict``."""
    action = match_option(na_action, _NA_ACTIONS, "na_action")
    rule = match_option(rankdeficient, _RANK_RULES, "rankdeficient")
    design = fit.design
    if offset is not None and (newdata is None or not design.needs_offset):
        raise InputError("offset= is only for the newdata of a fit that was given its offset as numbers")
    if newdata is None:
        if not isinstance(fit, Regression):
            refuse_without_rows("predict() without newdata")
        return fitted_targets(fit)
    new = design.encode(newdata)
    targets = Targets(new.x, new.row_labels, fit.solution.predict(new.x), new.row_labels, np.asarray, newdata)
    if new.offset is not None:
        targets.eta[:] += new.offset
    if design.needs_offset:
        if offset is None:
            raise InputError(
                "the fit was given its offset as numbers, so the new rows' offset is unknown: pass offset= here, "
                "or write it in the formula as offset(...)"
            )
        targets.eta[:] += _numbers(offset, new.row_labels, "offset")
    eta, targets = targets.eta, _estimable(fit, targets, rule)
    if action == "na.pass" or not (incomplete := np.isnan(eta)).any():
        return targets
    if action == "na.fail":
        raise InputError(f"newdata has missing values, in rows {listing(new.row_labels[incomplete])}")
    return replace(targets, labels=new.row_labels[~incomplete], arrange=lambda values: values[~incomplete])


def per_row(fit: Regression | SavedRegression, targets: Targets, values: PerRowLike, name: str) -> np.ndarray:
    """Weights or variances for the rows: one number, one for each row, or an R expression in the data."""
    given = _evaluated(fit, targets, values, name) if isinstance(values, str) else values
    numbers = _numbers(given, targets.x_labels, name)
    if (numbers < 0).any():
        raise InputError(f"{name} cannot be negative, but has the value {np.nanmin(numbers):g}")
    return numbers


def _evaluated(fit: Regression | SavedRegression, targets: Targets, code: str, name: str) -> np.ndarray | None:
    """An R expression or a one-sided formula, evaluated on the new rows, or else on those that were fitted."""
    expression = code.strip().removeprefix("~")
    if targets.newdata is None and isinstance(fit, Regression):
        values = build_model("~ 1", fit.arguments.get("data"), weights=expression).weights
        return fit.model_data.align(values, name)
    return build_model("~ 1", targets.newdata, weights=expression).weights


def _numbers(values: object, labels: pd.Index, name: str) -> np.ndarray:
    array, count = np.atleast_1d(np.asarray(values)), len(labels)
    if array.dtype.kind not in "biuf" or array.shape not in ((1,), (count,)):
        raise InputError(f"{name} must be one number, or one for each of the {count} rows")
    if isinstance(values, pd.Series) and len(values) == count:
        require_same_labels(values.index, labels, name, "the rows to predict")
    return array.astype(float)


def _estimable(fit: Regression | SavedRegression, targets: Targets, rule: str) -> Targets:
    """Deal with rows whose predictions would depend on which columns happened to be set aside as aliased."""
    solution = fit.solution
    if rule == "simple" or solution.has_full_rank:
        return targets
    unknown = solution.inestimable(targets.x, fit.alias_tolerance)
    if not unknown.any():
        return targets
    aliased = np.array(fit.design.coefficient_names)[solution.aliased]
    problem = (
        f"the fit is rank-deficient ({listing(aliased)} aliased), and newdata's rows "
        f"{listing(targets.labels[unknown])} are not estimable from it"
    )
    if rule == "error":
        raise InputError(
            f'{problem}: pass rankdeficient="NA" to get NaN for them, or "simple" for R\'s values, which take the '
            "aliased coefficients as zero"
        )
    if rule != "NA":
        warn(problem)
    if rule == "warnif":
        return targets
    return replace(targets, x=np.where(unknown[:, None], np.nan, targets.x), eta=np.where(unknown, np.nan, targets.eta))
