"""The profile likelihood of the responses' powers (Box and Cox, 1964; Velilla, 1993), and its maximum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rstyle.diagnostics.powers.families import FAMILIES
from rstyle.errors import InputError, warn

# The settings of R's optimize, optim and optimHess. R prints more digits of the powers than these make accurate, so
# only the same search gives the same printout.
_EPSILON = float(np.finfo(float).eps)
_START_RANGE, _START_TOLERANCE = (-3, 3), _EPSILON**0.25
_STEP = 1e-3
_SEARCH = {"maxcor": 5, "ftol": 1e7 * _EPSILON, "gtol": 0.0, "maxiter": 100}


@dataclass(frozen=True, eq=False)
class PowerLikelihood:
    """Minus the log-likelihood, less a constant, with the coefficients and the error covariance at their best."""

    family: str
    responses: np.ndarray  # (n, k)
    roots: np.ndarray  # (n,): the square roots of the weights
    basis: np.ndarray  # (n, rank): orthonormal, and spanning the weighted predictors
    intercept: bool

    def __call__(self, powers: np.ndarray) -> float:
        responses, units = self.responses, np.ones(len(powers))
        if self.family == "bcPower" and self.intercept:
            # The intercept absorbs a change of units, and values near 1 lose no figures in y^lambda - 1.
            units = np.exp(np.log(responses).mean(axis=0))
        transform = FAMILIES[self.family]
        with np.errstate(all="ignore"):
            columns = [transform(*pair, True) for pair in zip((responses / units).T, powers, strict=True)]
            weighted = np.array(columns) * self.roots * units[:, None]
            residuals = weighted - (weighted @ self.basis) @ self.basis.T
            # As in R, the residuals are centred even where weights, or no intercept, leave them a mean.
            covariance = np.atleast_2d(np.cov(residuals, bias=True))
            return len(responses) / 2 * float(np.linalg.slogdet(covariance)[1])

    def gradient(self, powers: np.ndarray) -> np.ndarray:
        return _differences(self, powers)

    def hessian(self, powers: np.ndarray) -> np.ndarray:
        matrix = _differences(self.gradient, powers)
        return (matrix + matrix.T) / 2

    def start(self) -> np.ndarray:
        """The best power for each response by itself."""
        from scipy.optimize import minimize_scalar

        powers = []
        for column in self.responses.T:
            alone = replace(self, responses=column[:, None])
            with np.errstate(invalid="ignore"):
                best = minimize_scalar(
                    lambda power, alone=alone: alone(np.array([power])),
                    bounds=_START_RANGE,
                    method="bounded",
                    options={"xatol": _START_TOLERANCE},
                )
            powers.append(best.x)
        return np.array(powers)

    def maximum(self, start: np.ndarray) -> tuple[np.ndarray, bool]:
        """The best powers, and whether the search for them converged."""
        from scipy.optimize import minimize

        if not np.isfinite(self(start)):
            raise InputError("the powers cannot be estimated: a response is constant, or is fitted exactly")
        best = minimize(self, start, jac=self.gradient, method="L-BFGS-B", options=_SEARCH)
        # A line search that fails within rounding of the maximum has found it.
        converged = bool(best.success or np.abs(best.jac).max() < 1e-5 * len(self.responses))
        if not converged:
            warn("the search for the best powers did not converge")
        return best.x, converged


def _differences(function: Callable[[np.ndarray], float | np.ndarray], point: np.ndarray) -> np.ndarray:
    steps = _STEP * np.eye(len(point))
    return np.array([function(point + step) - function(point - step) for step in steps]) / (2 * _STEP)
