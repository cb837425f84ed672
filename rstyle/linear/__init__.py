"""Linear and generalised linear models."""

from rstyle.linear.anova_table import AnovaTable
from rstyle.linear.arguments import KeepsArguments, model_from, snapshot
from rstyle.linear.cross_validation import cv_glm
from rstyle.linear.fit import fit_glm, fit_lm, glm, lm
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.result import LinearModel
from rstyle.linear.signatures import FitArguments

__all__ = [
    "AnovaTable",
    "FitArguments",
    "GeneralizedLinearModel",
    "KeepsArguments",
    "LinearModel",
    "cv_glm",
    "fit_glm",
    "fit_lm",
    "glm",
    "lm",
    "model_from",
    "snapshot",
]
