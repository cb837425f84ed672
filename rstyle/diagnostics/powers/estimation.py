"""``powerTransform``: from a model, a formula or variables to their likelihood and its maximum."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rstyle.design import ModelData, build_model
from rstyle.diagnostics.observations import linear_model, orthonormal_basis
from rstyle.diagnostics.powers.families import FAMILIES, numeric_columns
from rstyle.diagnostics.powers.likelihood import PowerLikelihood
from rstyle.diagnostics.powers.result import PowerTransform
from rstyle.errors import ArgumentError, InputError
from rstyle.linear import LinearModel
from rstyle.runtime.argument_types import FormulaLike, MatrixLike, PerRowLike, RowsLike, TableLike
from rstyle.runtime.arguments import match_option, public, unwrapped


@public
def powerTransform(
    object: LinearModel | FormulaLike | MatrixLike,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    na_action: str = "na.omit",
    family: str = "bcPower",
    *,
    label: str | None = None,
) -> PowerTransform:
    """Estimate the powers that make one or more responses most nearly normal.

    Mirrors R's ``car::powerTransform``, except that rows of weight zero are left out, and a model with an offset is
    refused; R ignores the offset.

    Parameters
    ----------
    object : lm fit, str, vector, matrix or DataFrame
        A model, whose response is transformed given its predictors; a formula such as ``"cbind(a, b) ~ x"``; or
        variables, whose incomplete rows are left out.
    data, subset, weights, na_action : optional
        With a formula, as in ``lm``.
    family : {"bcPower", "yjPower"}
        Box and Cox's powers of positive values, or Yeo and Johnson's of any values.
    label : str, optional
        The name of a single variable that has none of its own, which R takes from the text of the call.

    Returns
    -------
    PowerTransform
        With the estimates ``lambda_`` and the convenient powers ``roundlam``. Its ``summary`` has intervals and tests.

    Examples
    --------
    >>> from rstyle import data, lm, powerTransform
    >>> round(float(powerTransform(lm("mpg ~ wt", data("mtcars"))).lambda_.iloc[0]), 4)
    -0.208
    """
    family = match_option(family, tuple(FAMILIES), "family")
    if isinstance(object, str):
        model = build_model(object, data, subset=subset, weights=weights, na_action=na_action)
        likelihood, names = _of_model(model, family)
    elif data is not None or subset is not None or weights is not None:
        raise ArgumentError("data, subset and weights go with a formula; give family by name")
    elif hasattr(unwrapped(object), "r_classes"):
        likelihood, names = _of_model(linear_model(object, "powerTransform").model_data, family)
    else:
        likelihood, names = _of_variables(object, family)
        if names is None and label is not None and np.ndim(object) == 1:  # type: ignore[arg-type]
            names = [str(label)]

    count, width = likelihood.responses.shape
    if count < likelihood.basis.shape[1] + width + 1:
        raise InputError(f"{count} complete rows are too few to estimate the powers")
    if not np.isfinite(likelihood.responses).all() or (np.ptp(likelihood.responses, axis=0) == 0).any():
        raise InputError("the powers cannot be estimated: a response is constant, or has an infinite value")
    # The family itself refuses values that it cannot take.
    FAMILIES[family](likelihood.responses.ravel(), 1.0, False)
    start = likelihood.start()
    powers, converged = likelihood.maximum(start)
    labels = tuple(names or (f"Y{number}" for number in range(1, width + 1)))
    return PowerTransform(likelihood, labels, powers, start, likelihood.hessian(powers), converged)


def _of_model(model: ModelData, family: str) -> tuple[PowerLikelihood, list[str] | None]:
    if model.offset is not None:
        raise InputError("the model has an offset, which would not be on the scale of the transformed response")
    responses, names = numeric_columns(
        model.response if isinstance(model.response, pd.DataFrame) else model.y, "the response"
    )
    weights = np.ones(len(responses)) if model.weights is None else model.weights
    used = weights > 0
    basis = orthonormal_basis(model.x[used], model.intercept, weights[used])
    responses = responses.reshape(len(used), -1)[used]
    return PowerLikelihood(family, responses, np.sqrt(weights[used]), basis, model.intercept), names


def _of_variables(given: object, family: str) -> tuple[PowerLikelihood, list[str] | None]:
    values, names = numeric_columns(given, "object")
    if isinstance(given, pd.Series) and given.name is not None:
        names = [str(given.name)]
    columns = values[:, None] if values.ndim == 1 else values
    columns = columns[~np.isnan(columns).any(axis=1)]
    ones = np.ones(len(columns))
    return PowerLikelihood(family, columns, ones, ones[:, None] / np.sqrt(max(len(ones), 1)), True), names
