"""``tidy``, ``glance`` and ``augment`` for ``lm`` and ``glm`` fits, with broom's columns."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstyle.design import as_frame
from rstyle.errors import FormulaError, InputError
from rstyle.linear.influence import InfluenceMethods
from rstyle.results import RFrame
from rstyle.results.by_row import frame_by_row
from rstyle.values import Vector
from rstyle.values.labels import require_same_labels

if TYPE_CHECKING:
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.result import LinearModel
    from rstyle.linear.summaries import LinearSummary

Columns = dict[str, Any]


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


def augment_lm(fit: LinearModel, data: Any, newdata: Any, se_fit: bool, interval: str, level: float) -> RFrame | Vector:
    predicted = fit.predict(newdata, se_fit=se_fit, interval=interval, level=level)
    values = np.asarray(predicted["fit"] if se_fit else predicted)
    columns = dict(zip((".fitted", ".lower", ".upper"), np.atleast_2d(values.T), strict=False))
    if se_fit:
        columns[".se.fit"] = predicted["se.fit"].to_numpy()
    if newdata is None:
        columns[".resid"] = fit.model_data.pad(fit.residual_values("response"))
        return _beside_fitted(fit, data, columns | _influence(fit, "deviance"))
    # New rows without the response get no residuals.
    with suppress(FormulaError):
        columns[".resid"] = fit.model_data.design.encode(newdata, response=True).response - columns[".fitted"]
    return _beside(as_frame(newdata, "newdata"), columns)


def augment_glm(
    fit: GeneralizedLinearModel, data: Any, newdata: Any, scale: str, kind: str, se_fit: bool
) -> RFrame | Vector:
    predicted = fit.predict(newdata, type=scale, se_fit=se_fit)
    vectors = {".fitted": predicted["fit"], ".se.fit": predicted["se.fit"]} if se_fit else {".fitted": predicted}
    columns = {name: vector.to_numpy() for name, vector in vectors.items()}
    if newdata is not None:
        return _beside(as_frame(newdata, "newdata"), columns)
    columns[".resid"] = fit.model_data.pad(fit.residual_values(kind))
    return _beside_fitted(fit, data, columns | _influence(fit, kind))


def _one_row(measures: Columns) -> RFrame:
    return RFrame({name: np.array([value]) for name, value in measures.items()})


def _summary_measures(summary: LinearSummary) -> Columns:
    return {
        "r.squared": summary.r_squared,
        "adj.r.squared": summary.adj_r_squared,
        "sigma": summary.sigma,
        "statistic": summary.f_value,
        "p.value": summary.f_p_value,
        "df": summary.model_df or np.nan,
    }


def _likelihood_measures(fit: LinearModel | GeneralizedLinearModel) -> Columns:
    return {"logLik": float(fit.logLik()), "AIC": fit.AIC(), "BIC": fit.BIC(), "deviance": fit.deviance}


def _sizes(fit: InfluenceMethods) -> Columns:
    return {"df.residual": fit.df_residual, "nobs": fit.nobs()}


def _influence(fit: InfluenceMethods, kind: str) -> Columns:
    """The influence measures, with broom's placeholders for rows of weight zero and R's for incomplete ones."""
    pad, used = fit.model_data.pad, fit.working_weights > 0
    whole_sigma = np.sqrt(
        fit.residual_values("deviance") @ fit.residual_values("deviance") / (fit.df_residual or np.nan)
    )
    return {
        ".hat": pad(fit.leverages, 0.0),
        ".sigma": pad(np.where(used, fit.deleted_sigma(), 0.0), whole_sigma),
        ".cooksd": pad(fit.cooks_values()),
        ".std.resid": pad(np.where(used, fit.standardised_values(kind), np.nan)),
    }


def _beside_fitted(fit: InfluenceMethods, data: Any, columns: Columns) -> RFrame | Vector:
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
    """The columns after the frame's. As in broom, row labels that are no mere count also become the first column."""
    is_count = any(frame.index.equals(pd.RangeIndex(first, first + len(frame))) for first in (0, 1))
    labels = [] if is_count else [pd.DataFrame({".rownames": frame.index.to_flat_index().astype(str)}, frame.index)]
    stale = [name for name in (".rownames", *columns) if name in frame.columns and (name in columns or labels)]
    parts = [*labels, frame.drop(columns=stale) if stale else frame, pd.DataFrame(columns, frame.index)]
    return frame_by_row(pd.concat(parts, axis=1))
