"""Adding and dropping single terms, and the stepwise search built on them.

`least_squares_model` and `glm_model` measure the neighbours of a model; `tables` turns the measures into criteria and
tests; `rules` chooses a move from those; `search` repeats it.
"""

from rstyle.stepwise.fit import step, stepAIC
from rstyle.stepwise.single_terms import add1, drop1

__all__ = ["add1", "drop1", "step", "stepAIC"]
