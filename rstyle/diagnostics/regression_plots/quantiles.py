"""Quantile-comparison plots, with pointwise envelopes (Fox, Applied Regression Analysis, 3.1.3; Atkinson, 1985)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.base.arguments import Argument
from rstyle.base.registry import find_function
from rstyle.design import build_model
from rstyle.diagnostics.observations import (
    Observations,
    linear_model,
    orthonormal_basis,
    require_residual_df,
)
from rstyle.diagnostics.powers.families import numeric_columns
from rstyle.diagnostics.regression_plots.drawn import Drawn, plot_giving
from rstyle.diagnostics.regression_plots.identification import Identification, IdLike, from_mean
from rstyle.errors import ArgumentError, InputError
from rstyle.graphics import axes_for
from rstyle.linear import LinearModel
from rstyle.numerics.tails import probability_points, t_quantile
from rstyle.rng import rnorm
from rstyle.runtime.argument_types import FormulaLike, NumbersLike, TableLike
from rstyle.runtime.arguments import flag, match_option, real_number, refuse_unknown, unwrapped, whole_number
from rstyle.values import Positions, as_value, double
from rstyle.values.labels import positional_labels, row_labels_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Band = tuple[np.ndarray, np.ndarray]
_Line = tuple[float, float]  # the intercept and the slope


@dataclass(frozen=True, eq=False)
class Distribution:
    """One of R's distributions, named as ``"norm"`` names that of ``qnorm`` and ``dnorm``."""

    name: str
    parameters: Mapping[str, object]

    def evaluate(self, prefix: str, values: np.ndarray) -> np.ndarray:
        """Its quantiles for the prefix "q", and its density for "d"."""
        function = find_function(f"{prefix}{self.name}")
        if function is None or find_function(f"p{self.name}") is None:
            raise InputError(f'distribution must name one of R\'s, such as "norm", "t" or "chisq", not {self.name!r}')
        refuse_unknown("qqPlot", self.parameters, function.parameters[1:])
        given = [Argument(name, as_value(value)) for name, value in self.parameters.items()]
        return np.asarray(function.call([Argument("", double(values)), *given]), dtype=float)


@dataclass(frozen=True, eq=False)
class Sample:
    values: np.ndarray
    labels: pd.Index
    positions: np.ndarray  # in the data, from 1
    name: str


@plot_giving("value")
def qqPlot(
    x: NumbersLike | FormulaLike | LinearModel,
    distribution: str | None = None,
    *,
    data: TableLike | None = None,
    envelope: bool | float | Mapping[str, float] = True,
    line: str | None = None,
    simulate: bool = True,
    reps: int = 100,
    id: IdLike = True,
    grid: bool = True,
    ax: Axes | None = None,
    **parameters: object,
) -> Drawn:
    """Plot a variable, or a model's studentised residuals, against the quantiles of a distribution.

    Mirrors R's ``car::qqPlot``, and for a model draws the same random numbers.

    Parameters
    ----------
    x : vector, str or lm fit
        The values, a one-sided formula for them such as ``"~ income"``, or the model.
    distribution : str, optional
        R's name for it, such as ``"chisq"`` for ``qchisq``. The default is ``"norm"``, or for a model ``"t"``.
    data : DataFrame, optional
        The variables of a formula.
    envelope : bool, float or dict
        Whether to draw a pointwise 95% envelope. A number, or ``dict(level=0.9)``, gives it another level.
    line : {"quartiles", "robust", "none"}, optional
        A line through the quartiles, or Huber's regression, which is the default for a model.
    simulate : bool
        For a model, whether the envelope comes from a parametric bootstrap.
    reps : int
        The number of bootstrap replicates.
    id : bool or dict
        Whether to label the most extreme points. A dict such as ``dict(n=3, method="x")`` gives their number, and may
        give ``labels``. Method ``"x"`` or ``"y"`` takes the points farthest from the mean along that axis, and ``"r"``
        takes those farthest from zero vertically.
    grid : bool
        Whether to draw a grid.
    ax : Axes, optional
        Where to draw.
    **parameters
        Those of the distribution, such as ``df``.

    Returns
    -------
    vector or None
        The positions, from 1, of the labelled points, under their labels.

    Examples
    --------
    >>> from rstyle import qqPlot
    >>> qqPlot([2.1, 9.5, 1.4, 3.0, -4.2, 2.2])
    [1] 2 5
    """
    labelling, level = Identification.of(id), _level(envelope)
    rows = Observations(linear_model(x, "qqPlot")) if hasattr(unwrapped(x), "r_classes") else None
    if rows is None:
        sample, reference = _variable(x, data, labelling), Distribution(distribution or "norm", parameters)
    else:
        refuse_unknown("qqPlot", parameters, ())
        require_residual_df(rows.fit, "qqPlot", 2)
        name = match_option(distribution or "t", ("t", "norm"), "distribution")
        reference = Distribution(name, {"df": rows.fit.df_residual - 1} if name == "t" else {})
        positions = rows.fit.model_data.positions[rows.used] + 1
        sample = Sample(rows.residuals("rstudent"), labelling.row_labels(rows), positions, "Studentized Residuals")
    kind = match_option(line or ("robust" if rows else "quartiles"), ("quartiles", "robust", "none"), "line")

    known = np.isfinite(sample.values)
    count = int(known.sum())
    if count < 2:
        raise InputError(f"qqPlot() needs at least two finite values, but there are {count}")
    order = np.flatnonzero(known)[np.argsort(sample.values[known], kind="stable")]
    shares = probability_points(count)
    theory, ordered = reference.evaluate("q", shares), sample.values[order]
    fitted = _robust_line(theory, ordered) if kind == "robust" else _quartile_line(reference, ordered)
    band = None
    if level and rows and flag(simulate, "simulate"):
        band = _simulated_band(rows, known, whole_number(reps, "reps", 2), level)
    elif level:
        band = _normal_band(reference, shares, theory, fitted, level)

    ax = axes_for(ax)
    names = f"{reference.name} {'Quantiles' if rows else 'quantiles'}", sample.name
    _draw(ax, theory, ordered, None if kind == "none" else fitted, band, names, grid)
    picked = labelling.chosen(theory, ordered, [from_mean(ordered)])
    _label(ax, theory, ordered, sample.labels, order, picked)
    return Drawn([ax], _positions(sample, np.sort(order[picked]) if rows else order[picked]))


def _level(envelope: object) -> float | None:
    if isinstance(envelope, Mapping):
        refuse_unknown("envelope", envelope, ("level",))
        envelope = envelope.get("level", True)
    if isinstance(envelope, bool | np.bool_):
        return 0.95 if envelope else None
    return real_number(envelope, "envelope", 0, 1 - 1e-9)


def _variable(x: object, data: TableLike | None, labelling: Identification) -> Sample:
    if isinstance(x, str):
        model = build_model(x, data)
        if model.response is not None or model.x.shape[1] != 1:
            raise InputError(f'the formula must give one numeric variable, as "~ income" does, not {x!r}')
        return Sample(
            model.x[:, 0], labelling.value_labels(model.row_labels), model.positions + 1, model.column_names[0]
        )
    if data is not None:
        raise ArgumentError("data goes with a formula")
    values, labels = numeric_columns(x, "x")[0], row_labels_of(x)
    if values.ndim == 2 and values.shape[1] > 1:
        raise InputError(f"x must be one variable, but it has {values.shape[1]} columns")
    labels = labelling.value_labels(positional_labels(len(values)) if labels is None else labels)
    name = x.name if isinstance(x, pd.Series) and x.name is not None else "x"
    return Sample(values.ravel(), labels, np.arange(1, len(values) + 1), str(name))


def _quartile_line(reference: Distribution, ordered: np.ndarray) -> _Line:
    quartiles = np.array([0.25, 0.75])
    (left, right), (low, high) = reference.evaluate("q", quartiles), np.quantile(ordered, quartiles)
    slope = (high - low) / (right - left)
    return low - slope * left, slope


def _robust_line(theory: np.ndarray, ordered: np.ndarray) -> _Line:
    from statsmodels.robust.robust_linear_model import RLM

    intercept, slope = RLM(ordered, np.column_stack([np.ones(len(theory)), theory])).fit(maxiter=20, tol=1e-4).params
    return intercept, slope


def _normal_band(reference: Distribution, shares: np.ndarray, theory: np.ndarray, line: _Line, level: float) -> _Band:
    """The envelope from the large-sample standard errors of the order statistics."""
    errors = line[1] / reference.evaluate("d", theory) * np.sqrt(shares * (1 - shares) / len(shares))
    centre, margin = line[0] + line[1] * theory, t_quantile((1 + level) / 2, np.inf) * errors
    return centre - margin, centre + margin


def _simulated_band(rows: Observations, known: np.ndarray, reps: int, level: float) -> _Band:
    """The envelope from the ordered studentised residuals of normal errors, fitted with the same model."""
    basis = orthonormal_basis(rows.x, rows.fit.model_data.intercept, rows.weights)
    errors = np.asarray(rnorm(reps * len(known))).reshape(reps, -1)
    residuals = errors - (errors @ basis) @ basis.T
    standardised = residuals[:, known] / np.sqrt(1 - np.einsum("ij,ij->i", basis, basis)[known])
    variances = (np.sum(residuals**2, axis=1, keepdims=True) - standardised**2) / (rows.fit.df_residual - 1)
    ordered = np.sort(standardised / np.sqrt(variances), axis=1)
    low, high = np.quantile(ordered, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return low, high


def _draw(
    ax: Axes, x: np.ndarray, y: np.ndarray, line: _Line | None, band: _Band | None, names: tuple[str, str], grid: bool
) -> None:
    from rstyle.diagnostics.regression_plots.drawing import LINE, scatter

    scatter(ax, x, y, names, grid)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    if line is not None:
        ax.axline((0, line[0]), slope=line[1], color=LINE)
    if band is not None:
        ax.fill_between(x, *band, facecolor=(0, 0, 1, 0.15), edgecolor=LINE, linewidth=0.7)


def _label(ax: Axes, x: np.ndarray, y: np.ndarray, labels: pd.Index, order: np.ndarray, picked: np.ndarray) -> None:
    from rstyle.diagnostics.regression_plots.drawing import label_rows

    places = np.zeros((2, len(labels)))
    places[:, order] = x, y
    label_rows(ax, places[0], places[1], labels, order[picked])


def _positions(sample: Sample, chosen: np.ndarray) -> Positions | None:
    """As in R, labels that only repeat the positions are left off."""
    if not len(chosen):
        return None
    positions, names = sample.positions[chosen], [str(label) for label in sample.labels[chosen]]
    counts_from_zero = sample.labels.dtype.kind in "iu" and np.array_equal(sample.labels, sample.positions - 1)
    is_counted = counts_from_zero or names == [str(place) for place in positions]
    return Positions(positions, None if is_counted else names)
