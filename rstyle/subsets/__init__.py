"""Subset selection for linear models: exhaustive and greedy searches, and their cross-validation."""

from rstyle.subsets.all_subsets import AllSubsets, leaps
from rstyle.subsets.cross_validation import cv_regsubsets
from rstyle.subsets.cv_result import CrossValidatedSubsets
from rstyle.subsets.fit import regsubsets
from rstyle.subsets.result import SubsetSelection

__all__ = ["AllSubsets", "CrossValidatedSubsets", "SubsetSelection", "cv_regsubsets", "leaps", "regsubsets"]
