"""Tests of a model's terms and coefficients, and several models' coefficients side by side."""

from rstyle.diagnostics.hypotheses.coefficient_comparison import compareCoefs
from rstyle.diagnostics.hypotheses.linear_hypotheses import linearHypothesis
from rstyle.diagnostics.hypotheses.term_tests import Anova

__all__ = ["Anova", "compareCoefs", "linearHypothesis"]
