"""``assess_glmnet``, ``confusion_glmnet`` and ``roc_glmnet``."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.design.inputs.arguments import check_weights, given_vector
from rstyle.errors import InputError
from rstyle.numerics.families import FamilyLike
from rstyle.penalized.assessment.assessed_data import AssessedData, AssessmentArguments
from rstyle.penalized.assessment.measures import keeps_labels, score
from rstyle.penalized.inputs.signatures import LambdasLike
from rstyle.penalized.outputs.printed_lists import Assessment, StepList
from rstyle.penalized.outputs.printed_tables import ConfusionTable, RocCurve
from rstyle.penalized.outputs.step_index import along_path
from rstyle.penalized.predictor import Predictor
from rstyle.rtext.numbers import as_character
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, ResponseLike, TableLike, VectorLike
from rstyle.runtime.arguments import public

T = TypeVar("T")


@public
def assess_glmnet(
    object: Predictor | ArrayLike,
    newx: MatrixLike | None = None,
    newy: ResponseLike | None = None,
    weights: VectorLike | None = None,
    family: FamilyLike = "gaussian",
    *,
    s: LambdasLike | None = None,
    gamma: float | str | None = None,
    newoffset: OffsetLike | None = None,
    newdata: TableLike | None = None,
    type: str | None = None,
) -> Assessment:
    """Every measure that cross-validation offers for the family, on test data.

    Mirrors R's ``glmnet::assess.glmnet``.

    Parameters
    ----------
    object : GlmnetFit, CvGlmnet or array_like
        A fit, or predictions for the test rows, such as ``fit_preval``.
    newx : array, DataFrame or scipy.sparse matrix, optional
        The test rows, if ``object`` is a fit.
    newy : array_like
        Their response. A fit from a formula can find it in the new data.
    weights : array_like, optional
        Their weights.
    family : str or family object
        The family, if ``object`` holds predictions.
    s, gamma, newoffset, newdata : optional
        As in ``predict``.
    type : {"link", "response"}, optional
        Whether ``object`` holds linear predictors, or probabilities, means or risks. What glmnet's ``predict`` gives
        knows this until it is copied or changed. Other numbers are refused without it, if they could be either and the
        answer depends on which.

    Returns
    -------
    dict
        For each measure, its value at each lambda.

    Examples
    --------
    >>> from rstyle import assess_glmnet, data, glmnet
    >>> cars = data("mtcars")
    >>> fit = glmnet("mpg ~ wt + hp", cars.iloc[:20])
    >>> list(assess_glmnet(fit, newdata=cars.iloc[20:], s=0.5))
    ['mse', 'mae']
    """
    arguments = AssessmentArguments(object, newx, newy, s, gamma, newoffset, newdata, type)
    test = AssessedData.read(arguments, family)
    kind, rows = test.family, test.eta.shape[2]
    given = np.ones(rows) if weights is None else check_weights(given_vector(weights, rows, "weights", "newy"))
    shares = given if test.response.totals is None else given * test.response.totals
    assessment = Assessment()
    assessment.titles = kind.measures
    for measure in ("mse", "mae") if kind.is_least_squares else kind.measures:
        values = score(measure, kind, test.response.values, test.eta, shares / shares.mean())
        labels = test.labels if keeps_labels(measure, kind) else None
        assessment[measure] = float(values[0]) if labels is None and len(values) == 1 else along_path(values, labels)
    return assessment


@public
def confusion_glmnet(
    object: Predictor | ArrayLike,
    newx: MatrixLike | None = None,
    newy: ResponseLike | None = None,
    family: str = "binomial",
    *,
    s: LambdasLike | None = None,
    gamma: float | str | None = None,
    newoffset: OffsetLike | None = None,
    newdata: TableLike | None = None,
    type: str | None = None,
) -> ConfusionTable | StepList:
    """Count the test rows by predicted and true class.

    Mirrors R's ``glmnet::confusion.glmnet``.

    Parameters
    ----------
    object, newx, newy, s, gamma, newoffset, newdata, type
        As in `assess_glmnet`.
    family : {"binomial", "multinomial"}
        The family, if ``object`` holds predictions.

    Returns
    -------
    DataFrame, or for several lambdas a dict of them, which also takes a position from 1
        A row for each class that was predicted. It prints with its totals and the share that is right.

    Examples
    --------
    >>> from rstyle import confusion_glmnet, data, glmnet
    >>> cars = data("mtcars")
    >>> fit = glmnet("am ~ wt + hp", cars, family="binomial")
    >>> confusion_glmnet(fit, newdata=cars, s=0.01).to_numpy().tolist()
    [[18, 1], [1, 12]]
    """
    arguments = AssessmentArguments(object, newx, newy, s, gamma, newoffset, newdata, type)
    test = AssessedData.read(arguments, family, ranked_families=("multinomial",))
    if not test.family.has_classes:
        raise InputError(f'confusion_glmnet needs family="binomial" or "multinomial", not a {test.family.title} fit')
    names, counts = pd.Index(test.response.labels), _class_counts(test)
    tables = []
    for predicted in test.family.predicted_class(test.eta):
        cells = np.array([np.bincount(predicted, column, len(names)) for column in counts]).T
        cells = cells.astype(int) if (cells == cells.round()).all() else cells
        made = np.flatnonzero(cells.any(axis=1))
        tables.append(ConfusionTable(cells[made], index=names[made].rename("Predicted"), columns=names.rename("True")))
    return _one_or_all(test, tables)


@public
def roc_glmnet(
    object: Predictor | ArrayLike,
    newx: MatrixLike | None = None,
    newy: ResponseLike | None = None,
    *,
    s: LambdasLike | None = None,
    gamma: float | str | None = None,
    newoffset: OffsetLike | None = None,
    newdata: TableLike | None = None,
    type: str | None = None,
) -> RocCurve | StepList:
    """The ROC curve of a binomial fit on test data.

    Mirrors R's ``glmnet::roc.glmnet``.

    Parameters
    ----------
    object, newx, newy, s, gamma, newoffset, newdata, type
        As in `assess_glmnet`.

    Returns
    -------
    DataFrame, or for several lambdas a dict of them, which also takes a position from 1
        The false and true positive rates, ``FPR`` and ``TPR``, as the threshold falls past each prediction.

    Examples
    --------
    >>> from rstyle import data, glmnet, roc_glmnet
    >>> cars = data("mtcars")
    >>> fit = glmnet("am ~ wt + hp", cars, family="binomial")
    >>> roc_glmnet(fit, newdata=cars, s=0.01).iloc[-1].to_dict()
    {'FPR': 1.0, 'TPR': 1.0}
    """
    arguments = AssessmentArguments(object, newx, newy, s, gamma, newoffset, newdata, type)
    test = AssessedData.read(arguments, "binomial", ranked_families=("binomial",))
    if test.family.name != "binomial":
        raise InputError(f'roc_glmnet needs family="binomial", not a {test.family.title} fit')
    counts = _class_counts(test)
    if not counts.any(axis=1).all():
        raise InputError("newy has only one of the two classes, so there is no ROC curve")
    return _one_or_all(test, [_roc_curve(eta, counts, test.row_labels) for eta in test.eta[:, 0]])


def _class_counts(test: AssessedData) -> np.ndarray:
    """How many cases of each class each row stands for, as (classes, rows)."""
    y, totals = test.response.numbers, test.response.totals
    shares = np.stack([1 - y, y]) if y.ndim == 1 else y.T
    return shares if totals is None else (shares * totals).round(9)


def _roc_curve(eta: np.ndarray, counts: np.ndarray, row_labels: pd.Index | None) -> RocCurve:
    order = np.argsort(-eta)
    ends = np.flatnonzero(np.diff(eta[order], append=-np.inf))
    passed = counts[:, order].cumsum(axis=1)[:, ends]
    # R labels a point by its row, or where predictions tie by its threshold.
    if len(ends) < len(eta):
        index: pd.Index = pd.Index([as_character(value) for value in eta[order[ends]]])
    else:
        index = pd.RangeIndex(1, len(eta) + 1) if row_labels is None else row_labels[order].rename(None)
    return RocCurve((passed / passed[:, -1:]).T, index=index, columns=["FPR", "TPR"])


def _one_or_all(test: AssessedData, items: list[T]) -> T | StepList:
    return items[0] if len(items) == 1 else StepList(zip(test.keys, items, strict=True))
