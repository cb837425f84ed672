"""The bootstrap and its confidence intervals, after Davison and Hinkley (1997), on R's random stream."""

from rstyle.bootstrap.confidence import boot_ci
from rstyle.bootstrap.replicates import boot

__all__ = ["boot", "boot_ci"]
