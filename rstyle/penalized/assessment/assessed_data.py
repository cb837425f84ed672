"""The test data of the assessing functions: linear predictors, from a fit or given directly, and a response."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.design.inputs.arguments import ModelResponse, given_response
from rstyle.errors import ArgumentError, InputError
from rstyle.numerics.families import FamilyLike
from rstyle.penalized.families import PathFamily
from rstyle.penalized.inputs.checked_problem import without_default_index
from rstyle.penalized.inputs.responses import Response, code_response
from rstyle.penalized.inputs.signatures import LambdasLike
from rstyle.penalized.outputs.predicted_values import PredictedColumn, PredictedValues
from rstyle.penalized.predictor import Predictor, Query
from rstyle.results import RArray
from rstyle.results.numbering import r_labels
from rstyle.results.values import r_names
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, ResponseLike, TableLike
from rstyle.runtime.arguments import match_option
from rstyle.values import Array
from rstyle.values.labels import common_labels, labels_of, row_labels_of


@dataclass(frozen=True, eq=False)
class AssessmentArguments:
    """The arguments that the assessing functions share, as the caller gave them."""

    source: Predictor | ArrayLike  # A fit, or its predictions.
    newx: MatrixLike | None
    newy: ResponseLike | None
    s: LambdasLike | None
    gamma: float | str | None
    newoffset: OffsetLike | None
    newdata: TableLike | None
    type: str | None


@dataclass(frozen=True, eq=False)
class AssessedData:
    family: PathFamily
    eta: np.ndarray  # (lambdas, predictors, rows)
    response: Response
    labels: pd.Index | None  # of the lambdas
    row_labels: pd.Index | None

    @classmethod
    def read(
        cls, arguments: AssessmentArguments, family: FamilyLike, ranked_families: tuple[str, ...] = ()
    ) -> AssessedData:
        """Check the arguments of an assessing function. ``family`` applies if they hold predictions and not a fit.

        For the ``ranked_families``, the caller uses only the order of the predictions, so it does not matter whether
        they are means or linear predictors.
        """
        source, newy = arguments.source, without_default_index(arguments.newy)
        stated = None if arguments.type is None else match_option(arguments.type, ("link", "response"), "type")
        if isinstance(source, Predictor):
            held_out = _from_fit(source, newy, arguments)
        else:
            kind = PathFamily.of(family)
            if stated is None and kind.name in ranked_families:
                stated = "link"
            held_out = _from_predictions(source, newy, kind, stated)
        incomplete = np.isnan(held_out.eta).any(axis=(0, 1))
        if incomplete.any():
            raise InputError(f"the prediction for row {incomplete.argmax() + 1} is missing; drop the incomplete rows")
        predictors = len(held_out.response.labels) if held_out.family.has_several_predictors else 1
        if held_out.eta.shape[1] != predictors:
            raise InputError(f"newy has {predictors} classes or columns, but {held_out.eta.shape[1]} are predicted")
        return held_out

    @property
    def keys(self) -> list[str]:
        """A name for each lambda."""
        return [str(label) for label in (range(1, len(self.eta) + 1) if self.labels is None else r_labels(self.labels))]


def _from_fit(source: Predictor, newy: ResponseLike | None, arguments: AssessmentArguments) -> AssessedData:
    fit, newx, newdata = source.path_fit, arguments.newx, arguments.newdata
    points = source.points_for(Query(arguments.s, arguments.gamma))
    from_data = newy is None and fit.design.from_formula
    rows = points.encode(newx, newdata, response=from_data)
    row_labels = row_labels_of(newx if newdata is None else newdata)
    given = _checked_response(rows.response if from_data else newy, rows.x.shape[0], row_labels)
    given = _in_order(given, fit.predictor_names)
    response = code_response(given, fit.path_family, "newy", fit.predictor_names or None)
    eta = points.linear_predictors(rows, arguments.newoffset)
    return AssessedData(fit.path_family, eta, response, points.labels, row_labels)


def _in_order(given: ModelResponse, names: tuple[str, ...]) -> ModelResponse:
    """The response, with its columns in the fit's order if they have the fit's names."""
    if isinstance(given, pd.DataFrame) and set(given.columns) == set(names):
        return given[list(names)]
    return given


def _from_predictions(
    predictions: ArrayLike, newy: ResponseLike | None, kind: PathFamily, stated: str | None
) -> AssessedData:
    try:
        values = np.asarray(predictions, dtype=float)
    except (TypeError, ValueError):
        raise ArgumentError("object must be a fit of glmnet or cv_glmnet, or its linear predictors") from None
    several = kind.has_several_predictors
    if kind.has_classes and values.size and isinstance(np.asarray(predictions).flat[0], str):
        raise InputError('object holds predicted classes; give the fit, or its predictions of type="link"')
    if values.ndim - several not in (1, 2):
        raise InputError(f"predictions of shape {values.shape} do not suit the {kind.title} family; set family=")
    row_labels, class_names, labels = _names_of(predictions, several)
    classes = tuple(map(str, class_names)) if several and class_names is not None else None
    eta = values.reshape(len(values), values.shape[1] if several else 1, -1).T
    if _are_means(eta, kind, stated, getattr(predictions, "holds_means", None)):
        eta = kind.link(eta)
    given = _in_order(_checked_response(newy, len(values), row_labels), classes or ())
    return AssessedData(kind, eta, code_response(given, kind, "newy", classes), labels, row_labels)


def _names_of(
    predictions: ArrayLike, several: bool
) -> tuple[pd.Index | None, pd.Index | np.ndarray | None, pd.Index | None]:
    """The labels of the rows, of the classes and of the lambdas, where the predictions have them."""
    if isinstance(predictions, RArray) and predictions.dimnames is not None:
        rows, classes, lambdas = predictions.dimnames
        return rows, classes, lambdas
    if isinstance(predictions, PredictedColumn):
        return predictions.index, None, None if predictions.name is None else pd.Index([predictions.name])
    if isinstance(predictions, PredictedValues):
        return None, None, None if predictions.titles is None else pd.Index(predictions.titles)
    if isinstance(predictions, Array):
        heads = None if predictions.ndim < 2 + several else predictions.labels(-1)
        return None, predictions.labels(1) if several else None, None if heads is None else pd.Index(heads.tolist())
    if isinstance(predictions, pd.DataFrame) and not several and r_names(predictions.columns) is not None:
        return labels_of(predictions), None, predictions.columns
    return labels_of(predictions), None, None


def _are_means(values: np.ndarray, kind: PathFamily, stated: str | None, marked: bool | None) -> bool:
    """Whether predictions are means: as the caller states, as ``predict`` marked them, or as their range shows."""
    if stated is None and marked is not None:
        return marked
    if stated == "link" or kind.has_identity_link:
        return False
    could_be = kind.could_be_means(values[~np.isnan(values)])
    if stated == "response" and not could_be:
        span = f"{np.nanmin(values):g} to {np.nanmax(values):g}"
        raise InputError(f'type="response" does not suit {kind.title} predictions that run from {span}')
    if stated is None and could_be and values.size:
        means = "probabilities" if kind.has_probabilities else "on the scale of the response"
        raise InputError(f'the predictions could be linear predictors or {means}; give type="link" or type="response"')
    return could_be


def _checked_response(newy: ResponseLike | None, rows: int, row_labels: pd.Index | None) -> ModelResponse:
    if newy is None:
        raise ArgumentError("newy is missing; give the response of the new rows")
    if rows == 0:
        raise InputError("there are no new rows to assess")
    shape = getattr(newy, "shape", None) or np.asarray(newy).shape
    if shape[:1] != (rows,):
        raise InputError(f"newy must have a value for each of the {rows} new rows, but its shape is {shape}")
    if row_labels is not None and (labels := labels_of(newy)) is not None:
        common_labels({"the new rows": row_labels, "newy": labels})
    return given_response(newy, rows)
