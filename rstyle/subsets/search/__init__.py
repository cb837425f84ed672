"""The searches, on arrays alone: a triangular factor goes in, and subsets of its columns come out."""

from rstyle.subsets.search.plans import METHODS, Plan
from rstyle.subsets.search.problem import Subset
from rstyle.subsets.search.regressions import Regressions

__all__ = ["METHODS", "Plan", "Regressions", "Subset"]
