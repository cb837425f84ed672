"""``prcomp``: principal components from the singular value decomposition."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.design import ModelData, build_model
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.principal.result import PrincipalComponents
from rstyle.runtime.arguments import public, real_number, whole_number
from rstyle.values.numeric_input import NumericMatrix, finite_matrix, numeric_vector

_ROUNDING = 10 * np.finfo(float).eps


@public
def prcomp(
    x: ArrayLike | pd.DataFrame,
    data: object = None,
    *,
    retx: bool = True,
    center: ArrayLike = True,
    scale_: ArrayLike = False,
    tol: float | None = None,
    rank_: int | None = None,
    scale: ArrayLike | None = None,
    subset: ArrayLike | None = None,
    na_action: str = "na.omit",
) -> PrincipalComponents:
    """Find the principal components of a table of numbers.

    Mirrors R's ``stats::prcomp``. The sign of each component is arbitrary, as it is in R.

    Parameters
    ----------
    x : matrix, DataFrame or str
        The variables, or a formula for them with no response, such as ``"~ ."``.
    data, subset, na_action : optional
        As in ``lm``, for a formula.
    retx : bool
        Whether the rows' scores are kept, in ``x``.
    center : bool or vector
        Whether to subtract the means, or what to subtract from each column.
    scale_, scale : bool or vector
        Whether to give each column unit variance, or what to divide each by. R takes either name.
    tol : float, optional
        Leave out the components whose standard deviation is at most this share of the first one's.
    rank_ : int, optional
        The most components to keep.

    Returns
    -------
    PrincipalComponents

    Examples
    --------
    >>> from rstyle import data, prcomp
    >>> prcomp(data("USArrests"), scale=True).sdev
    [1] 1.5748783 0.9948694 0.5971291 0.4164494
    """
    if not isinstance(x, str) and (data is not None or subset is not None):
        raise ArgumentError("data and subset go with a formula, not with a matrix x")
    model = _model(x, data, subset, na_action) if isinstance(x, str) else None
    matrix = finite_matrix(x, "x") if model is None else NumericMatrix(model.x, model.row_labels, [*model.column_names])
    values, (n, p) = matrix.values, matrix.values.shape
    degrees = max(n - 1, 1)

    centres = _per_column(center, values.mean(axis=0), "center")
    values = values if centres is None else values - centres
    spreads = np.sqrt(np.einsum("ij,ij->j", values, values) / degrees)
    # Centring a constant column can leave rounding error, which must not be blown up to unit variance.
    spreads[spreads <= _ROUNDING * np.abs(matrix.values[0])] = 0
    scales = _per_column(scale_ if scale is None else scale, spreads, "scale")
    if scales is not None:
        if not scales.all():
            constant = np.array(matrix.columns or range(1, p + 1))[scales == 0]
            raise InputError(f"cannot rescale a constant/zero column to unit variance: {listing(constant)}")
        values = values / scales

    _, sizes, directions = np.linalg.svd(values, full_matrices=False)
    count = len(sizes) if rank_ is None else whole_number(rank_, "rank_", 1)
    if tol is not None:
        count = min(count, int(np.sum(sizes > sizes[0] * real_number(tol, "tol", 0, 1))))
    rotation = directions[:count].T
    scores, labels = values @ rotation, matrix.rows
    if model is not None:
        scores, labels = model.pad(scores), model.padded_labels
    design, deviations = None if model is None else model.design, sizes / np.sqrt(degrees)
    return PrincipalComponents(
        deviations, rotation, matrix.columns, centres, scales, scores if retx else None, labels, design, n
    )


def _model(formula: str, data: object, subset: ArrayLike | None, na_action: str) -> ModelData:
    model = build_model(formula, data, subset=subset, na_action=na_action)
    if model.design.terms.response:
        raise InputError("response not allowed in the formula of prcomp(); write it as ~ a + b")
    if model.design.contrasts or model.design.levels:
        raise InputError(f"PCA applies only to numerical variables, not to {listing(model.design.contrasts)}")
    finite_matrix(model.x, "the formula's matrix")
    return model


def _per_column(given: ArrayLike, usual: np.ndarray, name: str) -> np.ndarray | None:
    """The usual values for True, none for False, or else the given ones."""
    if np.size(given) == 1 and np.asarray(given).dtype == bool:
        return usual if given else None
    values = numeric_vector(given, name)
    if len(values) != len(usual) or np.isnan(values).any():
        raise InputError(f"{name} must be True, False, or a number for each of the {len(usual)} columns")
    return values.copy()
