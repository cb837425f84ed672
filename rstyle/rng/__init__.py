"""R's stream of random numbers."""

from rstyle.rng.continuous import rchisq, rexp, rgamma, rnorm, rt, runif
from rstyle.rng.counts import rbinom, rpois
from rstyle.rng.sampling import sample_places
from rstyle.rng.stream import set_seed

__all__ = ["rbinom", "rchisq", "rexp", "rgamma", "rnorm", "rpois", "rt", "runif", "sample_places", "set_seed"]
