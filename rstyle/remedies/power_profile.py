"""The profile likelihood of Box and Cox (1964) for a power of the response."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.errors import ArgumentError, InputError
from rstyle.graphics import graphical
from rstyle.linear import LinearModel, lm
from rstyle.results import Part, PlainVector, Result, RFrame
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import flag, public, unwrapped
from rstyle.values import Vector
from rstyle.values.numeric_input import numeric_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SMOOTH_POINTS = 100


@dataclass(frozen=True, eq=False, repr=False)
class PowerProfile(Result):
    """The powers ``x`` and their log-likelihoods ``y``, which share an index from 1."""

    powers: np.ndarray
    likelihoods: np.ndarray

    _components = ("x", "y")

    @property
    def x(self) -> PlainVector:
        return PlainVector.of(self.powers.copy())

    @property
    def y(self) -> PlainVector:
        return PlainVector.of(self.likelihoods.copy())

    def _text(self) -> str:
        return repr(NamedList(x=self.x, y=self.y))

    def to_r_value(self) -> Vector:
        return NamedList(x=self.x, y=self.y).to_r_value()

    def _tables(self) -> list[Part]:
        return [self.tidy()]

    def tidy(self) -> RFrame:
        """A row for each power."""
        return RFrame({"x": self.powers, "y": self.likelihoods})

    @graphical
    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the profile, with the best power and its 95% interval.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw.
        """
        from rstyle.remedies.plots import profile_plot

        return profile_plot(self.powers, self.likelihoods, ax)


@public
def boxcox(
    object: str | LinearModel,
    lambda_: ArrayLike | None = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    data: TableLike | None = None,
    subset: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    ax: Axes | None = None,
    **parameters: object,
) -> PowerProfile:
    """The log-likelihood of a linear model for each power of its response.

    Mirrors R's ``MASS::boxcox``. A weighted fit has its weighted likelihood.

    Parameters
    ----------
    object : str or result of lm
        The model. Its response must be positive, and it can have no offset.
    lambda_ : sequence of float, optional
        The powers, where 0 stands for the logarithm; by default -2 to 2 in steps of 0.1.
    plotit : bool
        Whether to draw the profile.
    interp : bool, optional
        Whether to give a spline through the values, at 100 powers; by default, when fewer are plotted.
    data, subset, weights : optional
        As in ``lm``, for a model that is given as a formula.
    ax : Axes, optional
        Where to draw.
    **parameters
        R's graphical parameters, such as ``xlab`` and ``main``.

    Returns
    -------
    PowerProfile

    Examples
    --------
    >>> from rstyle import boxcox, data
    >>> profile = boxcox("Volume ~ Girth + Height", data=data("trees"), plotit=False)
    >>> round(float(profile.x[profile.y.idxmax()]), 1)
    0.3
    """
    fit = lm(object, data, subset, weights) if isinstance(object, str) else unwrapped(object)
    if not isinstance(fit, LinearModel):
        raise ArgumentError(f"boxcox() takes a formula or a fit from lm, not a {type(fit).__name__}")
    if not isinstance(object, str) and (subset is not None or weights is not None):
        raise ArgumentError("a fit has its own rows and weights; give subset and weights only with a formula")
    if data is not None and not isinstance(object, str):
        fit = fit.update(data=data)
    powers = -2 + 0.1 * np.arange(41) if lambda_ is None else numeric_vector(lambda_, "lambda_")
    if not len(powers) or np.isnan(powers).any():
        raise InputError("lambda_ must hold at least one power, with none missing")
    plotit = flag(plotit, "plotit")
    profile = PowerProfile(powers, _likelihoods(fit, powers))
    if (plotit and len(powers) < _SMOOTH_POINTS) if interp is None else flag(interp, "interp"):
        profile = _smoothed(profile)
    if plotit:
        profile.plot(ax=ax, **parameters)
    elif parameters:
        raise ArgumentError(f"boxcox() has no use for {next(iter(parameters))!r} when it draws nothing")
    return profile


def _likelihoods(fit: LinearModel, powers: np.ndarray) -> np.ndarray:
    model = fit.model_data
    weights = np.ones(model.n_rows) if model.weights is None else model.weights
    used = weights > 0
    y, roots = model.y[used], np.sqrt(weights[used])
    if (y <= 0).any():
        raise InputError(f"response variable must be positive, but {model.response_name} has the value {y.min():g}")
    if model.offset is not None:
        raise InputError("boxcox() cannot take a model with an offset, which is on the scale of the response")
    if not fit.df_residual:
        raise InputError("boxcox() needs a model with residual degrees of freedom")
    # Dividing by the geometric mean makes the Jacobian 1, so that the sums of squares can be compared.
    logs = np.log(y) - np.log(y).mean()
    basis = np.linalg.qr(roots[:, None] * fit.solution.combine(model.x[used], fit.solution.inverse))[0]
    squares = np.empty(len(powers))
    for place, power in enumerate(powers):
        transformed = roots * logs * special.exprel(power * logs)
        squares[place] = np.sum((transformed - basis @ (transformed @ basis)) ** 2)
    return -len(y) / 2 * np.log(squares)


def _smoothed(profile: PowerProfile) -> PowerProfile:
    """The spline of Forsythe, Malcolm and Moler (1977), whose ends follow the cubics through the last four points."""
    from scipy.interpolate import make_interp_spline

    x, firsts = np.unique(profile.powers, return_index=True)
    y, grid = profile.likelihoods[firsts], np.linspace(x[0], x[-1], _SMOOTH_POINTS)
    if not np.isfinite(y).all():
        raise InputError("the log-likelihood is not finite at some powers, so it cannot be interpolated")
    if len(x) <= 4:
        return PowerProfile(grid, make_interp_spline(x, y, len(x) - 1)(grid))
    ends = [[(3, float(make_interp_spline(x[part], y[part])(x[part][1], 3)))] for part in (np.s_[:4], np.s_[-4:])]
    return PowerProfile(grid, make_interp_spline(x, y, bc_type=ends)(grid))
