"""Two classical remedies for a linear model: a power of the response, and ridge regression."""

from rstyle.remedies.power_profile import boxcox
from rstyle.remedies.ridge import lm_ridge

__all__ = ["boxcox", "lm_ridge"]
