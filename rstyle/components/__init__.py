"""Regression on a few components of the predictors: principal components and partial least squares."""

from rstyle.components.fit import pcr, plsr
from rstyle.components.measures import MSEP, R2, RMSEP, explvar, validationplot

__all__ = ["MSEP", "R2", "RMSEP", "explvar", "pcr", "plsr", "validationplot"]
