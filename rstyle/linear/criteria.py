"""The log-likelihood and the information criteria built on it."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence

from rstyle.errors import ArgumentError, warn
from rstyle.linear.base import Regression
from rstyle.results import RFrame, RMatrix
from rstyle.results.calls import variable_names
from rstyle.rtext.numbers import format_number
from rstyle.runtime.arguments import public, real_number
from rstyle.runtime.callers import caller_frame
from rstyle.values import Vector, as_vector, character, double, integer
from rstyle.values.printing import Style, printer


@printer("logLik")
def _log_likelihood_lines(x: Vector, style: Style) -> list[str]:
    value = format_number(float(x), style.digits or 7)
    return [f"'log Lik.' {value} (df={format_number(float(as_vector(x.attributes['df'])))})"]


class LogLikelihood(float):
    """A float that also has ``df``, the number of parameters, and ``nobs``, and prints as R's does."""

    df: int
    nobs: int

    @classmethod
    def of(cls, value: float, df: int, nobs: int) -> LogLikelihood:
        result = cls(value)
        result.df, result.nobs = df, nobs
        return result

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(float(self))} (df={self.df})"

    def to_r_value(self) -> Vector:
        attributes = {"nobs": integer([self.nobs]), "df": double([self.df]), "class": character(["logLik"])}
        return double([float(self)]).with_attributes(attributes)

    def penalised(self, k: float | None) -> float:
        """Minus twice the value, plus ``k`` for each parameter. If ``k`` is None, it is log(nobs), as in BIC."""
        return -2 * self + (math.log(self.nobs) if k is None else k) * self.df


class Comparison(RMatrix):
    """The criteria of several models, which R gives as a data frame."""

    def to_r_value(self) -> Vector:
        return RFrame(self).to_r_value()


class CriteriaMethods(Regression):
    """``AIC`` and ``BIC``, for any fit that has a log-likelihood."""

    @abstractmethod
    def logLik(self) -> LogLikelihood: ...

    @public
    def AIC(self, *others: CriteriaMethods, k: float = 2) -> float | Comparison:
        """Akaike's information criterion.

        Parameters
        ----------
        *others : lm or glm fits
            Further models to compare with this one.
        k : float
            The penalty for each parameter.

        Returns
        -------
        float or DataFrame
            For several models, a table of ``df`` and ``AIC``.
        """
        return _criterion([self, *others], "AIC", real_number(k, "k"))

    @public
    def BIC(self, *others: CriteriaMethods) -> float | Comparison:
        """The Bayesian information criterion.

        Parameters
        ----------
        *others : lm or glm fits
            Further models to compare with this one.

        Returns
        -------
        float or DataFrame
            For several models, a table of ``df`` and ``BIC``.
        """
        return _criterion([self, *others], "BIC", None)


def _criterion(fits: Sequence[CriteriaMethods], name: str, k: float | None) -> float | Comparison:
    for fit in fits:
        if not isinstance(fit, CriteriaMethods):
            raise ArgumentError(f"{name}() compares lm and glm fits, not a {type(fit).__name__}")
    likelihoods = [fit.logLik() for fit in fits]
    if len(fits) == 1:
        return likelihoods[0].penalised(k)
    if len({likelihood.nobs for likelihood in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations")
    numbered = {str(number): fit for number, fit in enumerate(fits, 1)}
    named = variable_names(caller_frame(), numbered)
    columns = {"df": [each.df for each in likelihoods], name: [each.penalised(k) for each in likelihoods]}
    return Comparison(columns, index=[named.get(number, number) for number in numbered])
