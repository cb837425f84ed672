"""The columns and terms of a model that was fitted in statsmodels. Only its attributes are read."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rstyle.diagnostics.inflation import Collinearity
from rstyle.errors import ArgumentError, InputError
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.triangle import triangle_of

if TYPE_CHECKING:
    from statsmodels.base.data import ModelData
    from statsmodels.base.wrapper import ResultsWrapper


def read_results(results: ResultsWrapper) -> tuple[Collinearity, list[tuple[str, np.ndarray]]]:
    """The collinearity of the columns other than the constant's, and each term's label and positions among them."""
    has_columns = getattr(getattr(results, "model", None), "exog", None) is not None
    if not has_columns or getattr(results, "normalized_cov_params", None) is None:
        raise ArgumentError(
            "vif() takes a fit of lm or glm, a formula with its data, or the result of a statsmodels model's fit(), "
            f"not a {type(results).__name__}"
        )
    model = results.model
    exog = np.asarray(model.exog, dtype=float)
    if np.ndim(results.params) > 1:
        raise ArgumentError(f"vif() needs one coefficient for each column, but a {type(model).__name__} has several")
    own = _own_parameters(model, exog.shape[1], len(results.params))
    names = [str(name) for name in getattr(model.data.orig_exog, "columns", model.data.xnames[own])]
    if len(names) != exog.shape[1]:  # An ordinal GEE adds columns of its own.
        names = [str(name) for name in model.data.xnames]
    covariance = _model_covariance(results)[own, own]
    constant = np.flatnonzero((exog == exog[0]).all(axis=0) & (exog[0] != 0))[:1]
    varying = np.delete(np.arange(exog.shape[1]), constant)
    # statsmodels splits a coefficient among dependent columns without a warning, so we look for them, and refuse them.
    solution = least_squares(triangle_of(exog[:, varying], np.zeros(len(exog))), len(constant) > 0)
    Collinearity.of(solution, [names[j] for j in (*constant, *varying)])
    try:
        root = np.linalg.cholesky(covariance[np.ix_(varying, varying)])
    except np.linalg.LinAlgError:
        raise InputError("the covariance of this fit's coefficients is singular") from None
    collinearity = Collinearity(np.linalg.inv(root), root, solution.intercept)
    terms = [(label, np.flatnonzero(np.isin(varying, columns))) for label, columns in _term_columns(model.data, names)]
    return collinearity, [(label, columns) for label, columns in terms if len(columns)]


def _own_parameters(model: object, columns: int, parameters: int) -> slice:
    """Where the coefficients of the model's columns lie among its parameters.

    They come first, except in a zero-inflated or hurdle model. There they follow the parameters for the zeros.
    """
    if type(model).__module__.startswith("statsmodels.tsa."):
        raise ArgumentError(f"vif() takes a regression, not a time-series model such as {type(model).__name__}")
    first = getattr(model, "k_inflate", 0)
    if hasattr(model, "model2"):  # a hurdle model's part for the counts
        first = parameters - columns - getattr(model.model2, "k_extra", 0)
    return slice(first, first + columns)


def _model_covariance(results: ResultsWrapper) -> np.ndarray:
    """The model's own covariance, which carries its weights. A robust one would measure more than collinearity."""
    naive = getattr(results, "cov_naive", None)  # GEE keeps its robust one where the others keep their own.
    covariance = np.asarray(results.normalized_cov_params if naive is None else naive, dtype=float)
    if not np.isfinite(covariance).all():
        raise InputError("statsmodels found no covariance for this fit's coefficients; see whether it converged")
    return covariance


def _term_columns(data: ModelData, names: list[str]) -> list[tuple[str, np.ndarray]]:
    """Each term's label and columns, from patsy's or formulaic's record. Without a formula, each column is a term."""
    record = getattr(data, "model_spec", None) or getattr(data, "design_info", None)
    if record is None:
        return [(name, np.array([j])) for j, name in enumerate(names)]
    spans = getattr(record, "term_name_slices", None) or record.term_slices
    return [(str(term), np.arange(len(names))[span]) for term, span in spans.items()]
