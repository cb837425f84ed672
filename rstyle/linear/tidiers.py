"""``tidy``, ``glance`` and ``augment`` for ``lm`` and ``glm`` fits, with broom's columns."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd

from rstyle.design import as_frame
from rstyle.errors import FormulaError, InputError
from rstyle.linear.influence import InfluenceMethods
from rstyle.results import RFrame
from rstyle.results.by_row import frame_by_row
from rstyle.runtime.argument_types import TableLike
from rstyle.values import Vector
from rstyle.values.labels import require_same_labels

if TYPE_CHECKING:
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.prediction import Prediction
    from rstyle.linear.result import LinearModel
    from rstyle.linear.summaries import LinearSummary

Columns: TypeAlias = dict[str, np.ndarray]
Measures: TypeAlias = dict[str, float]


def tidy_coefficients(names: pd.Index, table: np.ndarray, limits: np.ndarray | None, exponentiate: bool) -> RFrame:
    columns: Columns = dict(zip(("estimate", "std.error", "statistic", "p.value"), table.T, strict=True))
    if limits is not None:
        columns |= {"conf.low": limits[:, 0], "conf.high": limits[:, 1]}
    if exponentiate:
        with np.errstate(over="ignore"):
            columns |= {
                name: np.exp(columns[name]) for name in ("estimate", "conf.low", "conf.high") if name in columns
            }
    return RFrame({"term": names, **columns})


def glance_summary(summary: LinearSummary) -> RFrame:
    return _one_row(_summary_measures(summary) | _sizes(summary.fit))


def glance_lm(fit: LinearModel) -> RFrame:
    return _one_row(_summary_measures(fit.summary()) | _likelihood_measures(fit) | _sizes(fit))


def glance_glm(fit: GeneralizedLinearModel) -> RFrame:
    null = {"null.deviance": fit.null_deviance, "df.null": fit.df_null}
    return _one_row(null | _likelihood_measures(fit) | _sizes(fit))


def augment_lm(
    fit: LinearModel, data: TableLike | None, newdata: TableLike | None, se_fit: bool, interval: str, level: float
) -> RFrame | Vector:
    columns = _prediction_columns(fit.predict(newdata, se_fit=se_fit, interval=interval, level=level))
    if newdata is None:
        columns[".resid"] = fit.model_data.pad(fit.residual_values("response"))
        return _beside_fitted(fit, data, columns | _influence(fit, "deviance"))
    # New rows without the response get no residuals.
    with suppress(FormulaError):
        response = fit.model_data.design.encode(newdata, response=True).response
        columns[".resid"] = np.asarray(response) - columns[".fitted"]
    return _beside(as_frame(newdata, "newdata"), columns)


def augment_glm(
    fit: GeneralizedLinearModel, data: TableLike | None, newdata: TableLike | None, scale: str, kind: str, se_fit: bool
) -> RFrame | Vector:
    columns = _prediction_columns(fit.predict(newdata, type=scale, se_fit=se_fit))
    if newdata is not None:
        return _beside(as_frame(newdata, "newdata"), columns)
    columns[".resid"] = fit.model_data.pad(fit.residual_values(kind))
    return _beside_fitted(fit, data, columns | _influence(fit, kind))


def _prediction_columns(predicted: Prediction) -> Columns:
    """The predictions under broom's names, with their limits and standard errors if they have any."""
    if isinstance(predicted, dict):
        return _value_columns(np.asarray(predicted["fit"])) | {".se.fit": np.asarray(predicted["se.fit"])}
    return _value_columns(np.asarray(predicted))


def _value_columns(values: np.ndarray) -> Columns:
    if values.ndim == 1:
        return {".fitted": values}
    return dict(zip((".fitted", ".lower", ".upper"), values.T, strict=True))


def _one_row(measures: Measures) -> RFrame:
    return RFrame({name: np.array([value]) for name, value in measures.items()})


def _summary_measures(summary: LinearSummary) -> Measures:
    return {
        "r.squared": summary.r_squared,
        "adj.r.squared": summary.adj_r_squared,
        "sigma": summary.sigma,
        "statistic": summary.f_value,
        "p.value": summary.f_p_value,
        "df": summary.model_df or np.nan,
    }


def _likelihood_measures(fit: LinearModel | GeneralizedLinearModel) -> Measures:
    likelihood = fit.logLik()
    criteria = {"AIC": likelihood.penalised(2.0), "BIC": likelihood.penalised(None)}
    return {"logLik": float(likelihood), **criteria, "deviance": fit.deviance}


def _sizes(fit: InfluenceMethods) -> Measures:
    return {"df.residual": fit.df_residual, "nobs": fit.nobs()}


def _influence(fit: InfluenceMethods, kind: str) -> Columns:
    """The influence measures, with broom's placeholders for rows of weight zero and R's for incomplete ones."""
    pad, used = fit.model_data.pad, fit.working_weights > 0
    residuals = fit.residual_values("deviance")
    whole_sigma = np.sqrt(residuals @ residuals / (fit.df_residual or np.nan))
    return {
        ".hat": pad(fit.leverages, 0.0),
        ".sigma": pad(np.where(used, fit.deleted_sigma(), 0.0), whole_sigma),
        ".cooksd": pad(fit.cooks_values()),
        ".std.resid": pad(np.where(used, fit.standardised_values(kind), np.nan)),
    }


def _beside_fitted(fit: InfluenceMethods, data: TableLike | None, columns: Columns) -> RFrame | Vector:
    """The columns, which have the rows of ``residuals(fit)``, beside those rows of the data or the model frame."""
    model, count = fit.model_data, len(columns[".fitted"])
    kept = np.flatnonzero(model.pad(np.ones(model.n_rows), 0.0))
    if data is None:
        return _beside(model.frame(), {name: values[kept] for name, values in columns.items()})
    frame = as_frame(data, "data")
    if len(frame) == len(model.selection.labels):
        rows = model.selection.chosen if model.pads else model.selection.kept
        frame = frame if rows is None else frame.iloc[rows]
    if len(frame) != count:
        raise InputError(f"data has {len(frame)} rows, but the model was fitted to {count}; for new rows use newdata=")
    if frame.index.is_unique and frame.index.isin(model.padded_labels).all():
        require_same_labels(frame.index, model.padded_labels, "data", "the fit")
    return _beside(frame, columns)


def _beside(frame: pd.DataFrame, columns: Columns) -> RFrame | Vector:
    """The frame followed by the new columns, which replace any of the same names.

    As in broom, the row labels also become the first column, ``.rownames``, unless they only number the rows.
    """
    added = pd.DataFrame(columns, frame.index)
    if replaced := [name for name in columns if name in frame.columns]:
        frame = frame.drop(columns=replaced)
    if any(frame.index.equals(pd.RangeIndex(first, first + len(frame))) for first in (0, 1)):
        return frame_by_row(pd.concat([frame, added], axis=1))
    row_names = pd.DataFrame({".rownames": frame.index.to_flat_index().astype(str)}, frame.index)
    if ".rownames" in frame.columns:
        frame = frame.drop(columns=".rownames")
    return frame_by_row(pd.concat([row_names, frame, added], axis=1))
