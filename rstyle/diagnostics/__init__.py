"""Measures of a model's predictors: their collinearity, and their strength one by one."""

from rstyle.diagnostics.fit import vif
from rstyle.diagnostics.ranking import rank_predictors

__all__ = ["rank_predictors", "vif"]
