"""Losses that Python evaluates, Cox's and those of family objects, and the loop that fits them."""

from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.distributions import Family
from rstyle.penalized.solver.records import Floats, Indices, Likelihood
from rstyle.penalized.solver.state import SEARCH, RowState, Secants
from rstyle.runtime.threads import check_interrupt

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
    """A likelihood of some of the rows, and the null model that its path starts from."""

    name: str  # for the stopping rule
    likelihood: Likelihood
    rows: Indices | slice
    offset: Floats
    intercept: float


class ExternalSteps:
    """Takes the kernel's quasi-Newton steps to convergence on the strong set, evaluating the loss after each."""

    def __init__(self, loss: ExternalLoss, weight: float, fit: RowState, epsnr: float) -> None:
        from rstyle.penalized.solver.secant_kernels import quasi_newton
        from rstyle.runtime.compilation import bound

        self.likelihood, self.rows, self.weight = loss.likelihood, loss.rows, weight
        slots = len(fit.gram.matrix)
        self.secants = Secants(
            search=np.zeros(1, SEARCH)[0],
            epsnr=float(epsnr),
            curvature=np.zeros(len(fit.data.weights)),
            steps=np.zeros((_PAIRS, slots)),
            falls=np.zeros((_PAIRS, slots)),
            lengths=np.zeros(_PAIRS, np.intp),
            gradient=np.zeros(slots),
            hessian=np.empty((slots, slots)),
            triangle=np.empty((slots, slots)),
            support=np.empty(slots, np.intp),
            scratch=np.zeros((2, slots)),
        )
        self.quasi_newton = bound(quasi_newton, *fit, self.secants)
        self.eta, self.residual, self.tally = fit.data.eta[0], fit.data.residual[0], fit.model.tally
        self._evaluate()
        if not np.isfinite(self.tally["deviance"]):
            raise InputError("the model without predictors is outside the range of the family and link")
        if self.tally["deviance"] <= 0:
            raise InputError("the null deviance is zero, so there is nothing to fit")
        self.tally["null_deviance"] = self.tally["deviance"]

    def __call__(self) -> None:
        while self.quasi_newton():
            self._evaluate()
            check_interrupt()

    def _evaluate(self) -> None:
        deviance, score, curvature = self.likelihood.evaluate(self.eta[self.rows])
        self.tally["deviance"] = deviance / self.weight
        self.residual[self.rows], self.secants.curvature[self.rows] = score / self.weight, curvature / self.weight
