"""What the solver is told and what it gives back. All values are taken as already checked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from rstyle.penalized.solver.state import RiskSets

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Advance = Callable[[int], object]
Errand = Callable[[], None]
FamilyName = Literal["gaussian", "binomial", "poisson", "multinomial", "mgaussian"]


@dataclass(frozen=True, eq=False)
class Options:
    """The settings of one path, under glmnet's names and with its defaults.

    ``None`` stands for a default that depends on the data, so that one record serves every fold: ``lambda_min_ratio``
    is 0.01 with fewer rows than columns and else 1e-4, ``dfmax`` is p + 1, ``pmax`` is min(2 dfmax + 20, p), and
    ``type_gaussian`` is "covariance" under 500 columns.
    """

    alpha: float = 1.0
    lambdas: Floats | None = None  # non-negative and decreasing; None has the solver choose them
    nlambda: int = 100
    lambda_min_ratio: float | None = None
    standardize: bool = True
    intercept: bool = True
    penalty_factor: Floats | None = None  # (p,) as the user gave them: infinity excludes, negative counts as zero
    exclude: Indices | None = None  # positions from 0
    lower_limits: Floats | float = -np.inf  # one value or (p,)
    upper_limits: Floats | float = np.inf
    dfmax: int | None = None
    pmax: int | None = None
    thresh: float = 1e-7
    thresh_given: bool = False  # by the user, who then gets R's stop even without a penalty
    maxit: int = 100_000
    type_gaussian: Literal["covariance", "naive"] | None = None
    type_logistic: Literal["Newton", "modified.Newton"] = "Newton"
    grouped: bool = False  # type.multinomial = "grouped"
    standardize_response: bool = False
    fdev: float = 1e-5
    devmax: float = 0.999
    mnlam: int = 5
    eps: float = 1e-6
    big: float = 9.9e35
    pmin: float = 1e-9
    exmx: float = 250.0
    epsnr: float = 1e-6


class Status(IntEnum):
    """Why a path ended. Anything but ``COMPLETE`` happened at the point after the last one returned."""

    COMPLETE = 0  # every lambda was fitted, or a stopping rule applied
    MAXIT = 1  # ``maxit`` passes were used up
    PMAX = 2  # more than ``pmax`` columns had entered
    SATURATED = 3  # every fitted probability is all but 0 or 1
    DIVERGED = 4  # no step kept the deviance finite
    INTERRUPTED = 5  # which the solver raises, and so never returns


@dataclass(frozen=True, eq=False)
class Path:
    """A fitted path on the scale of the data: L points, A columns that ever entered, K linear predictors.

    K is 1 but for the multinomial and multi-response families. L may be 0 when ``status`` is not ``COMPLETE``.
    """

    lambdas: Floats  # (L,)
    intercepts: Floats  # (L, K); zeros without an intercept and for Cox
    columns: Indices  # (A,) increasing positions in x
    coefficients: Floats  # (L, K, A)
    dev_ratio: Floats  # (L,)
    null_deviance: float  # under the weights as given
    passes: int
    status: Status


class Likelihood(Protocol):
    """Cox's partial likelihood. It holds its own response and weights, which are zero in rows that are not fitted."""

    @property
    def sets(self) -> RiskSets: ...

    def evaluate(self, eta: Floats) -> tuple[float, Floats, Floats]:
        """Under the weights as given: the deviance, the log-likelihood's gradient, and minus its Hessian's diagonal."""
