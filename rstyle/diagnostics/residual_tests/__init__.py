"""Tests of a model's residuals: for outliers, unequal variance, autocorrelation and curvature."""

from rstyle.diagnostics.residual_tests.autocorrelation import durbinWatsonTest
from rstyle.diagnostics.residual_tests.outliers import outlierTest
from rstyle.diagnostics.residual_tests.variance import ncvTest

__all__ = ["durbinWatsonTest", "ncvTest", "outlierTest"]
