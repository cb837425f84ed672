"""What leaving out each row would do to an ``lm`` or ``glm`` fit, found in one pass over the rows."""

from rstyle.influence.measures import covratio, dfbeta, dfbetas, dffits, hat, influence_measures, lm_influence

__all__ = ["covratio", "dfbeta", "dfbetas", "dffits", "hat", "influence_measures", "lm_influence"]
