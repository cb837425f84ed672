"""Losses that Python evaluates, Cox's and those of family objects, and the safeguard on their Newton steps."""

from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.distributions import Family

from .records import Floats, Indices, Likelihood, Status
from .state import Model, Observations

_HALVINGS = 40
_ROUNDING = 1e-12  # of an objective, relative to the null deviance
_NULL_STEPS, _NULL_TOLERANCE = 100, 1e-12


@dataclass(frozen=True, eq=False)
class FamilyLikelihood:
    """The likelihood of a GLM family, with the expected curvature of Fisher scoring."""

    family: Family
    y: Floats
    weights: Floats

    def deviance(self, eta: Floats) -> float:
        """Infinite where the linear predictor or its mean is out of range."""
        if not self.family.valideta(eta):
            return np.inf
        mu = self.family.linkinv(eta)
        return float(self.family.dev_resids(self.y, mu, self.weights).sum()) if self.family.validmu(mu) else np.inf

    def derivatives(self, eta: Floats) -> tuple[Floats, Floats]:
        mu, slope = self.family.linkinv(eta), self.family.mu_eta(eta)
        precision = self.weights * slope / self.family.variance(mu)
        return precision * (self.y - mu), precision * slope

    def null_intercept(self, offset: Floats) -> float:
        """The intercept of the model that has nothing else but the offset."""
        centre = float(self.family.linkfun(np.average(self.y, weights=self.weights)))
        if not offset.any():
            return centre
        # A link that bounds the linear predictor leaves room on one side of the offsets at least.
        starts = [centre - shift for shift in (offset.mean(), offset.min(), offset.max())]
        deviance, intercept = min((np.nan_to_num(self.deviance(offset + at), nan=np.inf), at) for at in starts)
        for _ in range(_NULL_STEPS):
            score, curvature = self.derivatives(offset + intercept)
            steps = score.sum() / curvature.sum() * 0.5 ** np.arange(_HALVINGS)
            step = next((s for s in steps if self.deviance(offset + intercept + s) <= deviance * (1 + _ROUNDING)), 0.0)
            intercept += step
            deviance = self.deviance(offset + intercept)
            if step**2 * curvature.sum() <= _NULL_TOLERANCE**2 * deviance:
                break
        return float(intercept)


class StepReview:
    """Shortens each of the kernel's Newton steps until it lowers the objective, and evaluates the loss there."""

    def __init__(
        self,
        likelihood: Likelihood,
        rows: Indices | slice,
        weight: float,
        data: Observations,
        model: Model,
        epsnr: float,
    ) -> None:
        self.likelihood, self.rows, self.weight = likelihood, rows, weight
        self.data, self.model, self.epsnr = data, model, epsnr
        deviance = self._deviance()
        if not np.isfinite(deviance):
            raise InputError("the model without predictors is outside the range of the family and link")
        if deviance <= 0:
            raise InputError("the null deviance is zero, so there is nothing to fit")
        model.tally["null_deviance"] = deviance
        self._accept(deviance)

    def __call__(self) -> None:
        model, tally, eta = self.model, self.model.tally, self.data.eta[0]
        active = model.active[: tally["active"]]
        old, new = model.before[0, active], model.beta[0, active]
        lasso, ridge = 2 * tally["lasso"] * model.factor[active], tally["ridge"] * model.factor[active]
        before = tally["deviance"] + lasso @ np.abs(old) + ridge @ (old * old)
        rounding = _ROUNDING * tally["null_deviance"]
        for _ in range(_HALVINGS):
            deviance = self._deviance()
            gain = before - (deviance + lasso @ np.abs(new) + ridge @ (new * new))
            if gain >= -rounding:
                tally["settled"] &= gain <= max(self.epsnr * before, rounding)
                self._accept(deviance)
                return
            model.beta[0, active] = new = (old + new) / 2
            model.intercept[0] = (model.intercept[0] + self.intercept) / 2
            eta[:] = (eta + self.eta) / 2
        tally["status"] = Status.DIVERGED

    def _deviance(self) -> float:
        return self.likelihood.deviance(self.data.eta[0][self.rows]) / self.weight

    def _accept(self, deviance: float) -> None:
        data, tally = self.data, self.model.tally
        self.eta, self.intercept = data.eta[0].copy(), self.model.intercept[0]
        score, curvature = self.likelihood.derivatives(self.eta[self.rows])
        data.residual[0][self.rows], data.working[self.rows] = score / self.weight, curvature / self.weight
        tally["deviance"], tally["working_total"] = deviance, data.working.sum()
