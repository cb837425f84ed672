"""Ridge regression for a list of penalties, from one singular value decomposition."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.design import Design, build_model
from rstyle.design.from_formula import FromFormula
from rstyle.errors import InputError, listing
from rstyle.graphics import graphical
from rstyle.results import Part, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.rtext.layout import matrix_text, vector_text
from rstyle.rtext.numbers import format_numbers
from rstyle.rtext.options import OPTIONS
from rstyle.runtime.argument_types import ContrastsLike
from rstyle.runtime.arguments import public
from rstyle.values import Vector, double
from rstyle.values.numeric_input import numeric_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROUNDING = np.finfo(float).eps


@dataclass(frozen=True, eq=False, repr=False)
class RidgeRegression(FromFormula, Result):
    """Ridge fits. The component ``coef`` is for scaled predictors; the function ``coef`` gives the original scale."""

    names: tuple[str, ...]
    penalties: np.ndarray
    scaled: np.ndarray  # (predictors, penalties)
    spreads: np.ndarray
    centres: np.ndarray | None  # None without an intercept
    ym: float
    criteria: np.ndarray
    kHKB: float
    kLW: float
    design: Design
    nobs: int

    r_classes = ("ridgelm",)
    _components = ("coef", "scales", "Inter", "lambda", "ym", "xm", "GCV", "kHKB", "kLW")

    @property
    def _labels(self) -> list[str]:
        return format_numbers(self.penalties)

    @property
    def coef(self) -> RVector | RMatrix:
        table = RMatrix(self.scaled, index=list(self.names), columns=self._labels, copy=True)
        return table if len(self.penalties) > 1 else RVector(table.iloc[:, 0]).rename(None)

    @property
    def scales(self) -> RVector:
        return RVector(self.spreads, index=list(self.names), copy=True)

    @property
    def Inter(self) -> int:
        return int(self.centres is not None)

    @property
    def lambda_(self) -> PlainVector:
        return PlainVector.of(self.penalties.copy())

    @property
    def xm(self) -> RVector | float:
        return np.nan if self.centres is None else RVector(self.centres, index=list(self.names), copy=True)

    @property
    def GCV(self) -> Vector:
        return double(self.criteria.copy(), self._labels)

    def _unscaled(self) -> RMatrix:
        """A row for each penalty. As in R, the intercept's column has no name."""
        table = RMatrix(self.scaled.T / self.spreads, index=self._labels, columns=list(self.names))
        if self.centres is not None:
            table.insert(0, "", self.ym - table.to_numpy() @ self.centres)
        return table

    def _coef(self) -> RVector | RMatrix:
        table = self._unscaled()
        return table if len(table) > 1 else RVector(table.iloc[0]).rename(None)

    def _text(self) -> str:
        return self.print_text(OPTIONS.digits)

    def print_text(self, digits: int) -> str:
        table = self._unscaled()
        if len(table) == 1:
            return vector_text(table.to_numpy()[0], table.columns, digits)
        return matrix_text(list(table.to_numpy().T), table.index, table.columns, digits=digits)

    def _tables(self) -> list[Part]:
        return [self._unscaled().rename(columns={"": "(Intercept)"}).rename_axis("lambda")]

    def tidy(self) -> RFrame:
        """A row for each penalty and each scaled predictor, with broom's columns."""
        count, repeats = self.scaled.shape
        by_penalty = pd.DataFrame({"lambda": self.penalties.repeat(count), "GCV": self.criteria.repeat(count)})
        terms, scales = list(self.names) * repeats, np.tile(self.spreads, repeats)
        return RFrame(by_penalty.assign(term=terms, estimate=self.scaled.ravel("F"), scale=scales))

    def glance(self) -> RFrame:
        """Three choices of the penalty: Hoerl, Kennard and Baldwin's, Lawless and Wang's, and that of least GCV."""
        best = np.where(np.isnan(self.criteria), np.inf, self.criteria).argmin()
        return RFrame({"kHKB": [self.kHKB], "kLW": [self.kLW], "lambdaGCV": [self.penalties[best]]})

    @graphical
    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the ridge trace: each scaled coefficient against the penalty.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw.
        """
        from rstyle.remedies.plots import ridge_trace

        return ridge_trace(self.penalties, self.scaled, ax)


@public
def lm_ridge(
    formula: str,
    data: object = None,
    subset: ArrayLike | None = None,
    na_action: str = "na.omit",
    lambda_: ArrayLike = 0,
    *,
    contrasts: ContrastsLike | None = None,
) -> RidgeRegression:
    """Fit a linear model by ridge regression.

    Mirrors R's ``MASS::lm.ridge``. The predictors are centred, if there is an intercept, and scaled to a mean square
    of 1. If they are linearly dependent, a penalty of 0 gives the limit of small penalties.

    Parameters
    ----------
    formula, data, subset, na_action, contrasts
        As in ``lm``.
    lambda_ : float or sequence of float
        The penalties.

    Returns
    -------
    RidgeRegression

    Examples
    --------
    >>> from rstyle import data, glance, lm_ridge
    >>> fit = lm_ridge("mpg ~ wt + hp + qsec", data("mtcars"), lambda_=[0, 0.5, 10])
    >>> glance(fit)["lambdaGCV"].item()
    0.5
    """
    penalties = numeric_vector(lambda_, "lambda_").copy()
    if not len(penalties) or not (penalties >= 0).all():
        raise InputError("lambda_ must hold at least one penalty, with none negative or missing")
    model = build_model(formula, data, subset=subset, na_action=na_action, contrasts=contrasts)
    if not model.column_names:
        raise InputError("ridge regression needs at least one predictor")
    model.check_finite()
    x, y, (n, p) = model.x, model.y_less_offset, model.x.shape
    is_constant = np.ptp(x, axis=0) == 0 if model.intercept else ~x.any(axis=0)
    if is_constant.any():
        raise InputError(f"a constant predictor cannot be scaled: {listing(np.array(model.column_names)[is_constant])}")
    centres, mean = (x.mean(axis=0), float(y.mean())) if model.intercept else (None, np.nan)
    if centres is not None:
        x, y = x - centres, y - mean
    spreads = np.sqrt(np.einsum("ij,ij->j", x, x) / n)

    left, sizes, right = np.linalg.svd(x / spreads, full_matrices=False)
    rank = int(np.sum(sizes > sizes[0] * max(n, p) * _ROUNDING))
    left, sizes, right = left[:, :rank], sizes[:rank, None], right[:rank]
    effects = (y @ left)[:, None]
    rss = np.sum((y - left @ effects[:, 0]) ** 2)
    shares = sizes**2 / (sizes**2 + penalties)  # how much of each effect is kept
    df = n - rank - model.intercept
    variance = rss / df if df else np.nan
    with np.errstate(divide="ignore", invalid="ignore"):
        criteria = (rss + np.sum(((1 - shares) * effects) ** 2, axis=0)) / (n - shares.sum(axis=0)) ** 2
        hoerl = float((p - 2) * variance / np.sum((effects / sizes) ** 2))
        lawless = float((p - 2) * variance * n / np.sum(effects**2))
    scaled = right.T @ (shares * effects / sizes)
    return RidgeRegression(
        model.column_names, penalties, scaled, spreads, centres, mean, criteria, hoerl, lawless, model.design, n
    )
