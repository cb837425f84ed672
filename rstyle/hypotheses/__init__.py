"""The classical tests that surround a regression, and the analysis of variance."""

from rstyle.hypotheses.assumptions import bptest, shapiro_test
from rstyle.hypotheses.correlations import cor_test
from rstyle.hypotheses.means import t_test
from rstyle.hypotheses.variance_analysis import aov

__all__ = ["aov", "bptest", "cor_test", "shapiro_test", "t_test"]
