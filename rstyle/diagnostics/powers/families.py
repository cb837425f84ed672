"""The transformations of Box and Cox (1964), and of Yeo and Johnson (2000)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

from rstyle.errors import ArgumentError, InputError
from rstyle.results.by_row import ByRow, ByRows, by_row, matrix_by_row
from rstyle.rtext.numbers import as_character, round_decimals
from rstyle.runtime.argument_types import MatrixLike, NumbersLike
from rstyle.runtime.arguments import flag, public
from rstyle.values import Vector
from rstyle.values.labels import row_labels_of

Transformation = Callable[[np.ndarray, float, bool], np.ndarray]
"""Takes a column, a power, and whether to divide by the geometric mean of the Jacobian."""

# A power this close to zero is taken to be zero, which gives the logarithm.
_AS_LOGARITHM = 1e-6


def _scaled_power(values: np.ndarray, power: float) -> np.ndarray:
    return np.asarray(special.boxcox(values, 0.0 if abs(power) <= _AS_LOGARITHM else power))


def box_cox(values: np.ndarray, power: float, adjusted: bool) -> np.ndarray:
    if (values <= 0).any():
        raise InputError(
            f"the values must be strictly positive, but the smallest is {np.nanmin(values):g}; add a constant to "
            "them, or use the family yjPower"
        )
    transformed = _scaled_power(values, power)
    return transformed * np.exp((1 - power) * np.nanmean(np.log(values))) if adjusted else transformed


def yeo_johnson(values: np.ndarray, power: float, adjusted: bool) -> np.ndarray:
    sizes = np.abs(values) + 1
    transformed = np.where(values >= 0, _scaled_power(sizes, power), -_scaled_power(sizes, 2 - power))
    return transformed * np.exp((1 - power) * np.nanmean(np.sign(values) * np.log(sizes))) if adjusted else transformed


FAMILIES: dict[str, Transformation] = {"bcPower": box_cox, "yjPower": yeo_johnson}


def numeric_columns(given: object, name: str) -> tuple[np.ndarray, list[str] | None]:
    """A vector, matrix or data frame as an array of floats, and its columns' names if it has any."""
    if isinstance(given, Vector) and given.ndim == 2:
        given = given.to_pandas()
    try:
        if isinstance(given, pd.Categorical) or np.asarray(given).dtype.kind in "UT" or given is None:
            raise TypeError
        values = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        raise ArgumentError(f"{name} must be a vector, matrix or data frame of numbers") from None
    if values.ndim > 2:
        raise InputError(f"{name} must be a vector or matrix, but it has {values.ndim} dimensions")
    if isinstance(given, pd.DataFrame) and not isinstance(given.columns, pd.RangeIndex):
        return values, [str(head) for head in given.columns]
    return np.atleast_1d(values), None


@public
def bcPower(
    U: MatrixLike, lambda_: NumbersLike, jacobian_adjusted: bool = False, gamma: NumbersLike | None = None
) -> ByRow | ByRows:
    """The Box-Cox transformation: (U^lambda - 1) / lambda, or log(U) where lambda is 0.

    Mirrors R's ``car::bcPower``.

    Parameters
    ----------
    U : vector, matrix or DataFrame
        Positive numbers, which may be missing.
    lambda_ : float or vector
        The power for each column.
    jacobian_adjusted : bool
        Whether to scale the result so that the transformation's Jacobian is 1.
    gamma : float or vector, optional
        A constant to add to each column first, which can make its values positive.

    Returns
    -------
    vector or matrix
        Under the labels of ``U``. The columns of a matrix are named for their powers.

    Examples
    --------
    >>> from rstyle import bcPower
    >>> bcPower([1, 4, 9], 0.5)
    [1] 0 2 4
    """
    return _transformed(box_cox, U, lambda_, jacobian_adjusted, gamma)


@public
def yjPower(U: MatrixLike, lambda_: NumbersLike, jacobian_adjusted: bool = False) -> ByRow | ByRows:
    """The Yeo-Johnson transformation, which is like `bcPower` of U + 1, but allows negative values.

    Mirrors R's ``car::yjPower``.

    Parameters
    ----------
    U : vector, matrix or DataFrame
        Numbers, which may be missing.
    lambda_ : float or vector
        The power for each column.
    jacobian_adjusted : bool
        Whether to scale the result so that the transformation's Jacobian is 1.

    Examples
    --------
    >>> from rstyle import yjPower
    >>> yjPower([0, 3, 8], 0.5)
    [1] 0 2 4
    """
    return _transformed(yeo_johnson, U, lambda_, jacobian_adjusted, None)


def _transformed(family: Transformation, given: object, power: object, adjusted: bool, start: object) -> ByRow | ByRows:
    values, heads = numeric_columns(given, "U")
    columns = values[:, None] if values.ndim == 1 else values
    powers = for_each_column(power, columns.shape[1], "lambda_")
    if start is not None:
        columns = columns + for_each_column(start, columns.shape[1], "gamma")
    adjusted, labels = flag(adjusted, "jacobian_adjusted"), row_labels_of(given)
    result = np.column_stack([family(*pair, adjusted) for pair in zip(columns.T, powers, strict=True)])
    if values.ndim == 1 and start is None:
        return by_row(result[:, 0], labels, named=labels is not None)
    heads = heads or [f"Z{number}" for number in range(1, len(powers) + 1)]
    named = [f"{head}^{as_character(power)}" for head, power in zip(heads, round_decimals(powers, 2), strict=True)]
    return matrix_by_row(result, labels, named)


def for_each_column(given: object, count: int, name: str) -> np.ndarray:
    """A finite number for each column, from one for all or one for each."""
    values = numeric_columns(given, name)[0].ravel()
    if len(values) not in (1, count) or not np.isfinite(values).all():
        raise InputError(f"{name} must be one finite number, or one for each column; there are {count}")
    return np.resize(values, count)
