"""The result of ``powerTransform``, and its summary."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.diagnostics.powers.likelihood import PowerLikelihood
from rstyle.numerics.tails import upper_chi_squared
from rstyle.results import Part, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.rtext.layout import frame_text
from rstyle.rtext.numbers import format_pvalues, round_decimals
from rstyle.rtext.options import fewer_digits
from rstyle.runtime.arguments import flag, public

# The first of these within an estimate's interval is its rounded value.
_CONVENIENT = (1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2)
_WALD_QUANTILE = 1.96


@dataclass(frozen=True, eq=False, repr=False)
class PowerTransform(Result):
    """The estimated power of each response."""

    r_classes = ("powerTransform",)
    _components = ("value", "convergence", "hessian", "start", "lambda", "roundlam", "invHess", "llik", "family", "y")

    likelihood: PowerLikelihood
    names: tuple[str, ...]
    powers: np.ndarray
    starting_powers: np.ndarray
    information: np.ndarray
    converged: bool

    @property
    def value(self) -> float:
        """Minus the log-likelihood at the estimates, less a constant."""
        return self.likelihood(self.powers)

    llik = value

    @property
    def convergence(self) -> int:
        return int(not self.converged)

    @property
    def hessian(self) -> RMatrix:
        return RMatrix(self.information, copy=True)

    @property
    def invHess(self) -> RMatrix:
        return RMatrix(np.linalg.inv(self.information))

    @property
    def start(self) -> PlainVector:
        return PlainVector.of(self.starting_powers.copy())

    @property
    def lambda_(self) -> RVector:
        return RVector(self.powers, index=list(self.names), copy=True)

    @property
    def roundlam(self) -> RVector:
        """A convenient power within each estimate's 95% interval, or the estimate itself if there is none."""
        rounded = [
            next((power for power in _CONVENIENT if low <= power <= high), estimate)
            for estimate, low, high in zip(self.powers, *self._limits(), strict=True)
        ]
        return RVector(rounded, index=list(self.names), dtype=float)

    @property
    def family(self) -> str:
        return self.likelihood.family

    @property
    def y(self) -> RMatrix:
        return RMatrix(self.likelihood.responses, columns=list(self.names), copy=True)

    def _errors(self) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            return np.sqrt(np.linalg.inv(self.information).diagonal())

    def _limits(self) -> tuple[np.ndarray, np.ndarray]:
        margins = _WALD_QUANTILE * self._errors()
        return self.powers - margins, self.powers + margins

    def _heading(self) -> str:
        return "Estimated transformation parameter " if len(self.names) == 1 else "Estimated transformation parameters "

    def _text(self) -> str:
        return f"{self._heading()}\n{self.lambda_!r}"

    def _tables(self) -> list[Part]:
        return [self._heading(), self.lambda_.rename("Power")]

    @public
    def coef(self, round: bool = False) -> RVector:
        """The powers.

        Parameters
        ----------
        round : bool
            Whether to give convenient powers near the estimates.
        """
        return self.roundlam if flag(round, "round") else self.lambda_

    def vcov(self) -> RMatrix:
        """The covariance matrix of the estimates."""
        return RMatrix(np.linalg.inv(self.information), index=list(self.names), columns=list(self.names))

    def tidy(self) -> RFrame:
        """A row for each response, with broom's columns, the 95% Wald interval, and the ``rounded`` power."""
        low, high = self._limits()
        columns = {"term": self.names, "estimate": self.powers, "std.error": self._errors()}
        return RFrame(columns | {"conf.low": low, "conf.high": high, "rounded": self.roundlam.to_numpy()})

    def summary(self) -> PowerSummary:
        """The estimates with their intervals, and the tests that all the powers are 0, and that all are 1."""
        count = len(self.names)
        estimates = np.column_stack([self.powers, self.roundlam.to_numpy(), *self._limits()])
        heads = ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"]
        ratios = np.array([2 * (self.likelihood(np.full(count, power)) - self.value) for power in (0.0, 1.0)])
        p = upper_chi_squared(np.maximum(ratios, 0), count)
        tests = RFrame(
            {"LRT": ratios, "df": count, "pval": [format_pvalues([each], fewer_digits(2))[0] for each in p]},
            index=[f"LR test, lambda = ({' '.join(power * count)})" for power in "01"],
        )
        subject = "Transformation to Normality" if count == 1 else "Transformations to Multinormality"
        result = RMatrix(estimates, index=list(self.names), columns=heads)
        return PowerSummary(f"{self.family} {subject} \n", result, tests, self.family, self.tidy())


@dataclass(frozen=True, eq=False, repr=False)
class PowerSummary(Result):
    """The estimated powers with their intervals, and likelihood ratio tests."""

    r_classes = ("summary.powerTransform",)
    _components = ("label", "result", "tests", "family")

    label: str
    result: RMatrix
    tests: RFrame
    family: str
    estimates: RFrame

    def _titles(self) -> list[str]:
        """The titles of the tests that are shown. Yeo and Johnson's family has only the first."""
        is_single = len(self.result) == 1
        subject = "parameter is" if is_single else "parameters are"
        first = f"Likelihood ratio test that transformation {subject} equal to 0"
        if self.family != "bcPower":
            return [f" {first}"]
        if is_single:
            return [f"{first}\n (log transformation)", "Likelihood ratio test that no transformation is needed"]
        return [f"{first}\n (all log transformations)", "Likelihood ratio test that no transformations are needed"]

    def print_text(self, digits: int = 4) -> str:
        rounded = round_decimals(self.result.to_numpy(), digits)
        rounded[:, 1] = round_decimals(rounded[:, 1], 2)
        blocks = [self.label + repr(RMatrix(rounded, index=self.result.index, columns=self.result.columns))]
        blocks += [f"{title}\n{frame_text(self.tests.iloc[[row]])}" for row, title in enumerate(self._titles())]
        return "\n\n".join(blocks)

    def _text(self) -> str:
        return self.print_text()

    def _tables(self) -> list[Part]:
        return [self.label, self.result, pd.DataFrame(self.tests)]

    def tidy(self) -> RFrame:
        """A row for each response, as ``tidy`` of the estimates gives."""
        return self.estimates.copy()
