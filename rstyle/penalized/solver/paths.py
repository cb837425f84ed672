"""The solver's entry points."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .records import FamilyName, Floats, Indices, Likelihood, Options, Path

if TYPE_CHECKING:
    from ...numerics.families import Family
    from ...numerics.moments import Moments


def prefers_moments(n_rows: int, n_columns: int, *, sparse: bool = False) -> bool:
    """Whether a Gaussian or multi-response path is quicker from the moments than from the rows."""
    return not sparse and n_columns <= min(n_rows, 2000)


def path_from_moments(
    moments: Moments, options: Options, *, responses: int | None = None, advance: Callable[[int], object] | None = None
) -> Path:
    """Fit the Gaussian path from the weighted moments of [x, y - offset].

    With ``responses``, the last that many columns are the responses of a multi-response fit.
    """
    raise NotImplementedError


def path_from_rows(
    x: Any,
    y: Floats | None,
    family: FamilyName | Family | Likelihood,
    options: Options,
    *,
    weights: Floats | None = None,
    offset: Floats | None = None,
    rows: Indices | None = None,
    advance: Callable[[int], object] | None = None,
) -> Path:
    """Fit a path from the rows, none of which are changed.

    Parameters
    ----------
    x : (n, p) array of float64 or float32 in either order, or a scipy.sparse matrix (CSC is not converted)
    y : array
        (n,) for "gaussian", "poisson" and family objects; for "binomial" the (n,) shares of the second class; for
        "multinomial" (n, K) shares that sum to 1 in each row; (n, K) for "mgaussian"; None with a `Likelihood`.
    family : a name, a GLM family object or a `Likelihood`
    options : Options
    weights : (n,) array, unscaled; the totals of a response of counts are already multiplied in
    offset : array of the shape of y
    rows : increasing positions of the rows to fit, such as a fold's training rows
        ``x``, ``y``, ``weights`` and ``offset`` hold all n rows; a `Likelihood` is for these rows only.
    advance : called now and then with the number of points newly fitted; it may raise to end the fit

    Raises
    ------
    InputError
        If no usable column varies, no column is penalised, or the response is constant.
    """
    raise NotImplementedError
