"""What ``coef(fit, id, vcov=True)`` returns."""

from __future__ import annotations

from rstyle.results import RMatrix, RVector
from rstyle.values import Vector


class Estimates(RVector):
    """Coefficients with their covariance matrix, ``vcov``, which R attaches as an attribute."""

    vcov: RMatrix
    _metadata = [*RVector._metadata, "vcov"]  # type: ignore[attr-defined]  # noqa: RUF012 (pandas' own convention)

    @property
    def _constructor(self) -> type[RVector]:
        return RVector

    @classmethod
    def of(cls, coefficients: RVector, vcov: RMatrix) -> Estimates:
        estimates = cls(coefficients)
        estimates.vcov = vcov
        return estimates

    def copy(self, deep: bool = True) -> Estimates:  # type: ignore[misc]
        """A copy, which unlike a slice keeps the covariance."""
        return self.of(super().copy(deep), self.vcov.copy(deep))

    def to_r_value(self) -> Vector:
        return super().to_r_value().with_attributes({"vcov": self.vcov.to_r_value()})

    def __repr__(self) -> str:
        return f'{super().__repr__()}\nattr(,"vcov")\n{self.vcov!r}'
