"""Power transformations, and the choice of one by maximum likelihood."""

from rstyle.diagnostics.powers.estimation import powerTransform
from rstyle.diagnostics.powers.families import bcPower, yjPower

__all__ = ["bcPower", "powerTransform", "yjPower"]
