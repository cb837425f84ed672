"""The error distributions of generalised linear models, each joined with a link as one of R's family objects."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.errors import InputError, suggestion, warn
from rstyle.numerics.links import LINKS, Floats, all_positive

COMPONENTS = (
    *("family", "link", "linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta"),
    *("initialize", "validmu", "valideta", "dispersion"),
)


@dataclass(frozen=True, repr=False)
class Family(ABC):
    """A distribution and a link, with the components of R's family objects.

    Attributes
    ----------
    family : str
        R's name for the distribution.
    link : str
        R's name for the link.
    dispersion : float
        1 where the distribution fixes it, and NaN where it is estimated.
    """

    link: str
    family: ClassVar[str]
    dispersion: ClassVar[float] = np.nan
    r_classes: ClassVar[tuple[str, ...]] = ("family",)

    def __repr__(self) -> str:
        return f"\nFamily: {self.family} \nLink function: {self.link} \n"

    def __getitem__(self, name: str) -> object:
        if name not in COMPONENTS:
            raise InputError(f"a family has no component {name!r}{suggestion(name, COMPONENTS)}")
        return getattr(self, name.replace(".", "_"))

    def keys(self) -> list[str]:
        """R's names for the components."""
        return list(COMPONENTS)

    def linkfun(self, mu: ArrayLike) -> Floats:
        """The linear predictor of a mean."""
        return LINKS[self.link].linkfun(np.asarray(mu, dtype=float))

    def linkinv(self, eta: ArrayLike) -> Floats:
        """The mean of a linear predictor."""
        return LINKS[self.link].linkinv(np.asarray(eta, dtype=float))

    def mu_eta(self, eta: ArrayLike) -> Floats:
        """The slope of the mean against the linear predictor."""
        return LINKS[self.link].mu_eta(np.asarray(eta, dtype=float))

    def valideta(self, eta: ArrayLike) -> bool:
        """Whether every linear predictor is one that the link can give."""
        return LINKS[self.link].valideta(np.asarray(eta, dtype=float))

    def validmu(self, mu: Floats) -> bool:
        """Whether every mean is one that the distribution can have."""
        return True

    @abstractmethod
    def variance(self, mu: Floats) -> Floats:
        """The variance at a mean, for a dispersion of 1."""

    @abstractmethod
    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float) -> Floats:
        """Each row's share of the deviance, under prior weights ``wt``."""

    @abstractmethod
    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        """Minus twice the log-likelihood, plus 2 for a scale parameter. ``n`` is the number of binomial trials."""

    @abstractmethod
    def initialize(self, y: Floats, weights: Floats, name: str = "y") -> Floats:
        """The means to start iterating from. Refuses a response, called ``name``, that is out of range."""

    def _require(self, holds: np.ndarray, y: Floats, name: str, rule: str) -> None:
        if not holds.all():
            raise InputError(f"the {self.family} family needs {rule}, but {name!r} has the value {y[~holds][0]:g}")


class Gaussian(Family):
    family = "gaussian"

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu, dtype=float)

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float) -> Floats:
        return wt * (y - mu) ** 2

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        # A row of weight zero is no observation. R takes its logarithm, and gives an infinite AIC.
        used = wt[wt > 0]
        return 2 - 2 * normal_log_likelihood(dev, len(used), float(np.log(used).sum()))

    def initialize(self, y: Floats, weights: Floats, name: str = "y") -> Floats:
        return y


class Binomial(Family):
    family = "binomial"
    dispersion = 1.0

    def validmu(self, mu: Floats) -> bool:
        return bool(np.asarray(mu * (1 - mu)).min() > 0)

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float) -> Floats:
        return 2 * wt * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu))

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        # Without a two-column response, the weights are the numbers of trials.
        size = n if (n > 1).any() else wt
        trials, successes = np.rint(size), np.rint(size * y)
        log_mass = successes * np.log(mu) + (trials - successes) * np.log1p(-mu)
        if (trials > 1).any():
            log_mass -= np.log1p(trials) + special.betaln(trials - successes + 1, successes + 1)
        return float(-2 * (wt / np.where(size > 0, size, 1.0)) @ log_mass)

    def initialize(self, y: Floats, weights: Floats, name: str = "y") -> Floats:
        self._require((y >= 0) & (y <= 1), y, name, "y values with 0 <= y <= 1, a factor, or two columns of counts")
        return (weights * y + 0.5) / (weights + 1)


class Poisson(Family):
    family = "poisson"
    dispersion = 1.0

    def validmu(self, mu: Floats) -> bool:
        return all_positive(np.asarray(mu))

    def variance(self, mu: Floats) -> Floats:
        return mu

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float) -> Floats:
        return 2 * wt * (_y_log_ratio(y, mu) - (y - mu))

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        fractional = np.abs(y - np.rint(y)) > 1e-7 * np.maximum(y, 1)
        if fractional.any():
            warn(f"non-integer count {y[fractional][0]:g} in a Poisson model, so its AIC is infinite")
            return np.inf
        return float(-2 * wt @ (y * np.log(mu) - mu - special.gammaln(y + 1)))

    def initialize(self, y: Floats, weights: Floats, name: str = "y") -> Floats:
        self._require(y >= 0, y, name, "a response without negative values")
        return y + 0.1


class QuasiBinomial(Binomial):
    family = "quasibinomial"
    dispersion = np.nan

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        return np.nan


class QuasiPoisson(Poisson):
    family = "quasipoisson"
    dispersion = np.nan

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        return np.nan


class PositiveFamily(Family):
    """A continuous distribution on the positive numbers."""

    def initialize(self, y: Floats, weights: Floats, name: str = "y") -> Floats:
        self._require(y > 0, y, name, "a positive response")
        return y


class GammaFamily(PositiveFamily):
    family = "Gamma"

    def validmu(self, mu: Floats) -> bool:
        return all_positive(np.asarray(mu))

    def variance(self, mu: Floats) -> Floats:
        return mu**2

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float) -> Floats:
        return 2 * wt * ((y - mu) / mu - np.log(y / mu))

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        # R's convention: the dispersion is the mean deviance, not its maximum-likelihood estimate.
        shape = wt.sum() / dev
        scaled = shape * y / mu
        return float(2 - 2 * wt @ (shape * np.log(scaled) - scaled - np.log(y) - special.gammaln(shape)))


class InverseGaussian(PositiveFamily):
    family = "inverse.gaussian"

    def variance(self, mu: Floats) -> Floats:
        return mu**3

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float) -> Floats:
        return wt * (y - mu) ** 2 / (y * mu**2)

    def aic(self, y: Floats, n: Floats, mu: Floats, wt: Floats, dev: float) -> float:
        return float(2 - 2 * normal_log_likelihood(dev, wt.sum(), 0.0) + 3 * wt @ np.log(y))


def normal_log_likelihood(rss: float, rows: float, log_weights: float) -> float:
    """The normal log-likelihood at its best variance. ``log_weights`` is the sum of the weights' logarithms."""
    with np.errstate(divide="ignore"):
        return float(0.5 * (log_weights - rows * (np.log(2 * np.pi * rss / rows) + 1)))


def _y_log_ratio(y: Floats, mu: Floats) -> Floats:
    """``y * log(y / mu)``, which is zero where y is."""
    return np.asarray(y * np.log((y + (y == 0)) / mu))
