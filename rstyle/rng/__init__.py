"""R's stream of random numbers."""

from rstyle.rng.distributions import rnorm, runif
from rstyle.rng.sampling import sample
from rstyle.rng.stream import set_seed

__all__ = ["rnorm", "runif", "sample", "set_seed"]
