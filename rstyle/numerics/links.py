"""Link functions: the maps between a model's mean, ``mu``, and its linear predictor, ``eta``.

As in R, an inverse link keeps the mean a machine epsilon inside its range and its slope away from zero, so that
working weights stay positive when fitted probabilities reach 0 or 1.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

EPSILON = 2.0**-52
# Past this size of eta, R's logit link jumps to its limits.
LOGIT_LIMIT = 30.0


class Link(ABC):
    """A link, with the components of R's ``make.link``."""

    @abstractmethod
    def linkfun(self, mu: Floats) -> Floats:
        """The linear predictor of a mean."""

    @abstractmethod
    def linkinv(self, eta: Floats) -> Floats:
        """The mean of a linear predictor."""

    @abstractmethod
    def mu_eta(self, eta: Floats) -> Floats:
        """The slope of the mean against the linear predictor."""

    def valideta(self, eta: Floats) -> bool:
        """Whether every linear predictor is one that the link can give."""
        return True


class Identity(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return mu

    def linkinv(self, eta: Floats) -> Floats:
        return eta

    def mu_eta(self, eta: Floats) -> Floats:
        return np.ones_like(eta)


class Log(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.log(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return np.maximum(np.exp(eta), EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return self.linkinv(eta)


class Logit(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.log(mu / (1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        if np.abs(eta).max(initial=0.0) <= LOGIT_LIMIT:
            odds = np.exp(eta)
        else:
            odds = np.exp(np.minimum(eta, LOGIT_LIMIT))
            odds = np.where(eta < -LOGIT_LIMIT, EPSILON, np.where(eta > LOGIT_LIMIT, 1 / EPSILON, odds))
        return odds / (1 + odds)

    def mu_eta(self, eta: Floats) -> Floats:
        size = np.abs(eta)
        odds = np.exp(-size)
        return np.where(size > LOGIT_LIMIT, EPSILON, odds / (1 + odds) ** 2)


class Probit(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.asarray(special.ndtri(mu))

    def linkinv(self, eta: Floats) -> Floats:
        return np.asarray(np.clip(special.ndtr(eta), EPSILON, 1 - EPSILON))

    def mu_eta(self, eta: Floats) -> Floats:
        return np.asarray(np.maximum(np.exp(-0.5 * eta**2) / np.sqrt(2 * np.pi), EPSILON))


class Cauchit(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.tan(np.pi * (mu - 0.5))

    def linkinv(self, eta: Floats) -> Floats:
        # The two-argument arctangent keeps the lower tail's relative accuracy.
        return np.clip(np.arctan2(1.0, -eta) / np.pi, EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(1 / (np.pi * (1 + eta**2)), EPSILON)


class ComplementaryLogLog(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.log(-np.log1p(-mu))

    def linkinv(self, eta: Floats) -> Floats:
        return np.clip(-np.expm1(-self._hazard(eta)), EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        hazard = self._hazard(eta)
        return np.maximum(hazard * np.exp(-hazard), EPSILON)

    @staticmethod
    def _hazard(eta: Floats) -> Floats:
        # The mean is at its limit long before the cap, which only prevents overflow.
        return np.exp(np.minimum(eta, 5.0))


class SquareRoot(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.sqrt(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return eta**2

    def mu_eta(self, eta: Floats) -> Floats:
        return 2 * eta

    def valideta(self, eta: Floats) -> bool:
        return all_positive(eta)


class Inverse(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return 1 / mu

    def linkinv(self, eta: Floats) -> Floats:
        return 1 / eta

    def mu_eta(self, eta: Floats) -> Floats:
        return -1 / eta**2

    def valideta(self, eta: Floats) -> bool:
        return all_positive(np.abs(eta))


class InverseSquare(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return 1 / mu**2

    def linkinv(self, eta: Floats) -> Floats:
        return 1 / np.sqrt(eta)

    def mu_eta(self, eta: Floats) -> Floats:
        return -0.5 / (eta * np.sqrt(eta))

    def valideta(self, eta: Floats) -> bool:
        return all_positive(eta)


def all_positive(values: Floats) -> bool:
    """Whether every value is finite and above zero."""
    return bool(values.min() > 0 and values.max() < np.inf)


LINKS: dict[str, Link] = {
    "identity": Identity(),
    "log": Log(),
    "logit": Logit(),
    "probit": Probit(),
    "cauchit": Cauchit(),
    "cloglog": ComplementaryLogLog(),
    "sqrt": SquareRoot(),
    "inverse": Inverse(),
    "1/mu^2": InverseSquare(),
}
