"""The losses that are fitted by quasi-Newton steps: Cox's and those of family objects."""

from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.distributions import Family
from rstyle.penalized.solver.records import Errand, Floats, Indices
from rstyle.penalized.solver.state import SEARCH, Gram, Model, Observations, RiskSums, Secants

_PAIRS = 8
_ROUNDING = 1e-12  # of a deviance, relative
_NULL_STEPS, _NULL_TOLERANCE = 200, 1e-12


@dataclass(frozen=True, eq=False)
class FamilyLikelihood:
    """The likelihood of a GLM family, with the expected curvature of Fisher scoring."""

    family: Family
    y: Floats
    weights: Floats

    def evaluate(self, eta: Floats) -> tuple[float, Floats, Floats]:
        """The deviance is infinite where the linear predictor or its mean is out of range."""
        family = self.family
        mu, slope = family.linkinv(eta), family.mu_eta(eta)
        valid = family.valideta(eta) and family.validmu(mu)
        deviance = float(family.dev_resids(self.y, mu, self.weights).sum()) if valid else np.inf
        precision = self.weights * slope / family.variance(mu)
        return deviance if deviance < np.inf else np.inf, precision * (self.y - mu), precision * slope

    def null_intercept(self, offset: Floats) -> float:
        """The intercept of the model that has nothing else but the offset."""
        centre = float(self.family.linkfun(np.average(self.y, weights=self.weights)))
        if not offset.any():
            return centre
        # A link that bounds the linear predictor leaves room on one side of the offsets at least.
        starts = [centre - shift for shift in (offset.mean(), offset.min(), offset.max())]
        intercept = min(starts, key=lambda start: self.evaluate(offset + start)[0])
        least, step = np.inf, 0.0
        for _ in range(_NULL_STEPS):
            deviance, score, curvature = self.evaluate(offset + intercept + step)
            if deviance > least * (1 + _ROUNDING):
                step /= 2
                continue
            least, intercept, step = deviance, intercept + step, score.sum() / curvature.sum()
            if not step**2 * curvature.sum() > _NULL_TOLERANCE**2 * deviance:
                break
        return float(intercept)


@dataclass(frozen=True, eq=False)
class ExternalLoss:
    """A likelihood, and the null model that its path starts from."""

    name: str  # for the stopping rule
    likelihood: FamilyLikelihood | RiskSums
    rows: Indices | slice  # those that the likelihood holds
    offset: Floats
    intercept: float


def new_secants(gram: Gram, n_rows: int, epsnr: float) -> Secants:
    slots = len(gram.matrix)
    return Secants(
        search=np.zeros(1, SEARCH)[0],
        epsnr=float(epsnr),
        curvature=np.zeros(n_rows),
        steps=np.zeros((_PAIRS, slots)),
        falls=np.zeros((_PAIRS, slots)),
        lengths=np.zeros(_PAIRS, np.intp),
        gradient=np.zeros(slots),
        corrected=gram._replace(matrix=np.empty((slots, slots))),
        triangle=np.empty((slots, slots)),
        support=np.empty(slots, np.intp),
        scratch=np.zeros((2, slots)),
    )


def errand_of(loss: ExternalLoss, weight: float, data: Observations, model: Model, secants: Secants) -> Errand | None:
    """What brings a family object's deviance and its derivatives up to the linear predictor."""
    likelihood, rows, eta, residual = loss.likelihood, loss.rows, data.eta[0], data.residual[0]
    if isinstance(likelihood, RiskSums):
        return None

    def evaluate() -> None:
        deviance, score, curvature = likelihood.evaluate(eta[rows])
        model.tally["deviance"] = deviance / weight
        residual[rows], secants.curvature[rows] = score / weight, curvature / weight

    return evaluate


def check_null_deviance(deviance: float) -> None:
    if not np.isfinite(deviance):
        raise InputError("the model without predictors is outside the range of the family and link")
    if deviance <= 0:
        raise InputError("the null deviance is zero, so there is nothing to fit")
