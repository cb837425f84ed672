"""Durbin-Watson statistics, with bootstrap p-values from R's random stream."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import Observations, linear_model, orthonormal_basis, require_residual_df
from rstyle.errors import ArgumentError, InputError
from rstyle.linear import LinearModel
from rstyle.results import Part, PlainVector, Result, RFrame
from rstyle.rng import rnorm
from rstyle.rng.sampling import sample_places
from rstyle.rtext.layout import frame_text
from rstyle.rtext.report_cells import P_VALUE_STEP
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag, match_option, public, unwrapped, whole_number

_RELATIONS = {"two.sided": " != ", "positive": " > ", "negative": " < "}
# The bootstrap draws about this many errors at a time, so that its arrays stay in the processor's cache.
_BATCH_CELLS = 1 << 18


@dataclass(frozen=True, eq=False, repr=False)
class AutocorrelationTest(Result):
    """Each lag's autocorrelation ``r``, statistic ``dw`` and, if it was simulated, p-value ``p``."""

    r_classes = ("durbinWatsonTest",)

    table: pd.DataFrame
    alternative: str | None

    def keys(self) -> list[str]:
        return ["r", "dw", "p", "alternative"] if self.alternative else ["r", "dw"]

    def _column(self, head: str) -> float | PlainVector:
        values = self.table[head].to_numpy(copy=True)
        return float(values[0]) if len(values) == 1 else PlainVector.of(values)

    @property
    def r(self) -> float | PlainVector:
        return self._column("Autocorrelation")

    @property
    def dw(self) -> float | PlainVector:
        return self._column("D-W Statistic")

    @property
    def p(self) -> float | PlainVector | None:
        return self._column("p-value") if self.alternative else None

    def _hypothesis(self) -> str:
        # Without p-values R prints the line all the same, but with no relation.
        subject = "rho" if len(self.table) == 1 else "rho[lag]"
        return f" Alternative hypothesis: {subject}{_RELATIONS.get(self.alternative or '', '')}0"

    def _text(self) -> str:
        return f"{frame_text(self.table, row_names=False)}\n{self._hypothesis()}"

    def _tables(self) -> list[Part]:
        return [self.table, self._hypothesis()] if self.alternative else [self.table]

    def tidy(self) -> RFrame:
        """A row for each lag, with broom's columns."""
        columns = {
            "statistic": self.table["D-W Statistic"],
            "p.value": self.table.get("p-value", np.nan),
            "autocorrelation": self.table["Autocorrelation"],
        }
        table = RFrame(columns | {"method": "Durbin-Watson Test", "alternative": self.alternative})
        table.attrs = self.table.attrs
        return table


@public
def durbinWatsonTest(
    model: LinearModel | NumbersLike,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: str = "resample",
    alternative: str = "two.sided",
) -> AutocorrelationTest | PlainVector:
    """Test whether the errors of neighbouring rows are correlated.

    Mirrors R's ``car::durbinWatsonTest``, and draws the same random numbers. As in R, the residuals are not weighted,
    but rows of weight zero are left out.

    Parameters
    ----------
    model : lm fit or vector
        The model, or residuals.
    max_lag : int
        The greatest lag to test.
    simulate : bool
        Whether to find p-values by the bootstrap.
    reps : int
        The number of bootstrap replicates.
    method : {"resample", "normal"}
        Whether errors are drawn from the residuals, or from a normal distribution.
    alternative : {"two.sided", "positive", "negative"}
        The sign of the autocorrelation. With more than one lag, the tests are two-sided.

    Returns
    -------
    AutocorrelationTest or Series
        With the components ``r``, ``dw``, ``p`` and ``alternative``. For residuals, the statistics alone.

    Examples
    --------
    >>> from rstyle import data, durbinWatsonTest, lm, set_seed
    >>> set_seed(1)
    >>> round(durbinWatsonTest(lm("mpg ~ wt", data("mtcars"))).dw, 4)
    1.2517
    """
    if not hasattr(unwrapped(model), "r_classes"):
        residuals = _given_residuals(model)
        return PlainVector.of(_statistics(residuals[None], _lags(max_lag, len(residuals)))[0])
    fit = linear_model(model, "durbinWatsonTest")
    require_residual_df(fit, "durbinWatsonTest")
    if fit.model_data.pads and fit.model_data.n_omitted:
        raise InputError('residuals include missing values; fit with na_action="na.omit" to close the gaps')
    rows = Observations(fit)
    residuals = _given_residuals(rows.residuals())
    lags = _lags(max_lag, len(residuals))
    observed = _statistics(residuals[None], lags)[0]
    correlations = np.array([residuals[lag:] @ residuals[:-lag] for lag in lags]) / (residuals @ residuals)
    columns = {"lag": lags, "Autocorrelation": correlations, "D-W Statistic": observed}
    if not flag(simulate, "simulate"):
        return AutocorrelationTest(pd.DataFrame(columns), None)

    alternative = match_option(alternative, tuple(_RELATIONS), "alternative")
    alternative = alternative if len(lags) == 1 else "two.sided"
    method = match_option(method, ("resample", "normal"), "method")
    simulated = _simulated(rows, residuals, lags, whole_number(reps, "reps", 1), method)
    above, below = (simulated > observed).mean(axis=0), (simulated < observed).mean(axis=0)
    p = {"two.sided": 2 * np.minimum(above, 1 - above), "positive": below, "negative": above}[alternative]
    table = pd.DataFrame(columns | {"p-value": p})
    table.attrs[P_VALUE_STEP] = (2 if alternative == "two.sided" else 1) / len(simulated)
    return AutocorrelationTest(table, alternative)


def _given_residuals(given: object) -> np.ndarray:
    values = np.asarray(given)
    if values.ndim != 1 or values.dtype.kind not in "iuf":
        raise ArgumentError(f"durbinWatsonTest() takes a fit of lm or its residuals, not a {type(given).__name__}")
    if not np.isfinite(values).all():
        raise InputError("residuals include missing values")
    if not values.any():
        raise InputError("the residuals are all zero, so they have no autocorrelation")
    return values.astype(float)


def _lags(max_lag: int, count: int) -> np.ndarray:
    return np.arange(1, whole_number(max_lag, "max_lag", 1, count - 1) + 1)


def _statistics(residuals: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """The statistic at each lag, for each row of residuals."""
    sums = np.empty((len(residuals), len(lags)))
    for place, lag in enumerate(lags):
        steps = residuals[:, lag:] - residuals[:, :-lag]
        sums[:, place] = np.einsum("ij,ij->i", steps, steps)
    with np.errstate(invalid="ignore"):
        return sums / np.einsum("ij,ij->i", residuals, residuals)[:, None]


def _simulated(rows: Observations, residuals: np.ndarray, lags: np.ndarray, reps: int, method: str) -> np.ndarray:
    """The statistics of independent errors, once the model is fitted to them. Their scale does not matter."""
    basis, count = orthonormal_basis(rows.x, rows.fit.model_data.intercept), len(residuals)
    batch, batches = max(8, _BATCH_CELLS // count), []
    for start in range(0, reps, batch):
        size = min(batch, reps - start) * count
        errors = residuals[sample_places(count, size, True, None)] if method == "resample" else np.asarray(rnorm(size))
        errors = errors.reshape(-1, count)
        batches.append(_statistics(errors - (errors @ basis) @ basis.T, lags))
    return np.vstack(batches)
