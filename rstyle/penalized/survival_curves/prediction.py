"""``survfit``: the survival curves of a Cox path."""

from __future__ import annotations

import numpy as np

from rstyle.design import Design, ModelData, as_frame
from rstyle.design.lazy_matrix import DenseOrSparse
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.penalized.inputs.given_again import Rows, model_again
from rstyle.penalized.inputs.signatures import LambdasLike
from rstyle.penalized.outputs.predicted_values import has_row_names
from rstyle.penalized.points import Points, linear_predictors
from rstyle.penalized.predictor import Query
from rstyle.penalized.refitting import Refittable
from rstyle.penalized.survival.hazards import baseline, with_near_ties_joined
from rstyle.penalized.survival.strata import Strata
from rstyle.penalized.survival.times import Times
from rstyle.penalized.survival_curves.result import SurvivalCurves
from rstyle.results import Call
from rstyle.results.lists import PlainList
from rstyle.results.saved import SavedModel, refuse_without_rows
from rstyle.results.values import r_names
from rstyle.runtime.argument_types import (
    MatrixLike,
    OffsetLike,
    PerRowLike,
    ResponseLike,
    RowsLike,
    TableLike,
    VectorLike,
)
from rstyle.runtime.arguments import public
from rstyle.values.memory import require_memory


@public
def survfit(
    formula: Refittable,
    s: LambdasLike | None = None,
    *,
    x: MatrixLike | None = None,
    y: ResponseLike | None = None,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    newx: MatrixLike | None = None,
    newdata: TableLike | None = None,
    newoffset: OffsetLike | None = None,
    newstrata: VectorLike | None = None,
) -> SurvivalCurves | PlainList:
    """The predicted survival curves of a penalised Cox model.

    Mirrors R's ``glmnet::survfit.coxnet`` and ``survfit.cv.glmnet``. As there, the baseline hazard follows Efron's rule
    for ties whatever the fit's ``cox_ties``, and the curves have no standard errors.

    Parameters
    ----------
    formula : GlmnetFit or CvGlmnet
        The fit, with ``family="cox"``; the name is R's.
    s : float, array_like or str, optional
        The lambdas. By default the whole path, or after cross-validation "lambda.1se".
    x, y, data, subset, weights, offset : optional
        Those of these arguments that the fit was given, since it keeps no rows.
    newx, newdata, newoffset : optional
        The rows to draw curves for, as in ``predict``. Without them, each stratum has one curve, at the mean of the
        linear predictor over all the rows.
    newstrata : array_like, optional
        The new rows' strata. Where a formula names the strata, they are taken from ``newdata``.

    Returns
    -------
    SurvivalCurves, or for several lambdas a list of them

    Examples
    --------
    >>> from rstyle import data, glmnet, summary, survfit
    >>> mtcars = data("mtcars")
    >>> fit = glmnet("Surv(qsec, am) ~ wt + hp", mtcars, family="cox")
    >>> curves = survfit(fit, s=0.05, data=mtcars, newdata=[{"wt": 2, "hp": 100}, {"wt": 3, "hp": 100}])
    >>> summary(curves, times=[17, 19]).surv.shape
    (2, 2)
    """
    given = Rows(x, y, data, subset, weights, offset)
    new = {"newx": newx, "newdata": newdata, "newoffset": newoffset, "newstrata": newstrata}
    name = "survfit.cv.glmnet" if hasattr(formula, "glmnet_fit") else "survfit.coxnet"
    call = Call.capture(survfit, {"formula": formula, "s": s, **given._asdict(), **new}, name)
    points = _cox_points(formula, s)
    model = model_again(formula.path_fit, given, "survfit()")
    model.check_finite()
    times = with_near_ties_joined(Times.of(model.response, model.response_name))
    strata = None if times.strata is None else Strata.of(model, times.strata, y, data)
    if newstrata is not None and strata is None:
        raise ArgumentError("newstrata was given, but the model has no strata")
    row_weights = np.ones(model.n_rows) if model.weights is None else model.weights
    eta = linear_predictors(points.path, _as_fitted(model, points.design, data), model.offset)[:, 0]
    centres = _centres(eta, row_weights, model.offset, has_entry_times=times.start is not None)

    if newx is None and newdata is None:
        if newoffset is not None or newstrata is not None:
            raise ArgumentError("newoffset and newstrata go with new rows; give newx or newdata too")
        new_eta, names, places = centres, None if strata is None else strata.labels, None
    else:
        new_eta, names = _new_predictors(points, newx, newdata, newoffset)
        new_rows = newx if newdata is None else newdata
        places = None if strata is None else strata.places_of(newstrata, new_rows, len(names))
    require_memory(16.0 * len(np.unique(times.stop)) * new_eta.size, "a curve for each new row and lambda")

    members = [np.arange(model.n_rows)] if strata is None else strata.members
    results: PlainList[SurvivalCurves] = PlainList()
    for risks, new_risks in zip(np.exp(eta - centres), np.exp(new_eta - centres), strict=True):
        parts = [baseline(times[rows], row_weights[rows], risks[rows]) for rows in members]
        if places is not None:
            parts = [parts[place].with_risks(risk) for place, risk in zip(places, new_risks, strict=True)]
        elif strata is None:
            parts = [parts[0].with_risks(new_risks)]
        results.append(SurvivalCurves(call, parts, names, strata is not None, times.start is not None))
    return results[0] if len(results) == 1 else results


def _cox_points(fit: Refittable, s: LambdasLike | None) -> Points:
    if isinstance(fit, SavedModel):
        refuse_without_rows("survfit()")
    if not isinstance(fit, Refittable):
        advice = "; for Kaplan-Meier curves, use the package lifelines" if isinstance(fit, str) else ""
        raise ArgumentError(f"survfit() takes a Cox fit of glmnet or cv_glmnet, not a {type(fit).__name__}{advice}")
    points = fit.points_for(Query(s))
    if points.family.name != "cox":
        raise InputError(f'survfit() needs a fit with family="cox", but this one is {points.family.title}')
    return points


def _centres(eta: np.ndarray, weights: np.ndarray, offset: np.ndarray | None, has_entry_times: bool) -> np.ndarray:
    """The mean linear predictor at each lambda, as a column. With entry times, R weighs only the offset's part."""
    if not has_entry_times:
        return np.asarray(np.average(eta, axis=1, weights=weights, keepdims=True))
    shift = 0.0 if offset is None else np.average(offset, weights=weights) - offset.mean()
    return np.asarray(eta.mean(axis=1, keepdims=True) + shift)


def _as_fitted(model: ModelData, design: Design, data: TableLike | None) -> DenseOrSparse:
    """The rows' columns under the fit's own knots and centres. Other rows than the fit's would give different ones."""
    if design.learnt and data is not None:
        return design.encode(as_frame(data, "data").iloc[model.positions], name="data").x
    return model.x


def _new_predictors(
    points: Points, newx: MatrixLike | None, newdata: TableLike | None, newoffset: OffsetLike | None
) -> tuple[np.ndarray, list[str]]:
    """The new rows' linear predictors (lambdas, rows), and their names."""
    rows = points.encode(newx, newdata)
    eta = points.linear_predictors(rows, newoffset)[:, 0]
    if eta.shape[1] == 0:
        raise InputError("there are no new rows to give curves for")
    labels = r_names(rows.row_labels, counts_rows=True) if newdata is not None or has_row_names(newx) else None
    names = list(map(str, range(1, eta.shape[1] + 1) if labels is None else labels))
    if (unknown := ~np.isfinite(eta).all(axis=0)).any():
        raise InputError(f"new rows {listing(np.array(names)[unknown])} have a missing or infinite value, so no curve")
    return eta, names
