"""The lasso, ridge and elastic net, as R's glmnet fits them.

A call passes through `inputs` (checked data and options), `solving` and `solver`. The path that comes back is wrapped
by `result`, and read through `predictor` and `points`.
"""

from rstyle.penalized.assessment.functions import assess_glmnet, confusion_glmnet, roc_glmnet
from rstyle.penalized.cross_validation.fit import cv_glmnet
from rstyle.penalized.fit import bigGlm, glmnet
from rstyle.penalized.inputs.one_hot import makeX
from rstyle.penalized.relaxing import relax_glmnet
from rstyle.penalized.survival.times import Surv, stratifySurv
from rstyle.penalized.survival_curves.prediction import survfit

__all__ = [
    "Surv",
    "assess_glmnet",
    "bigGlm",
    "confusion_glmnet",
    "cv_glmnet",
    "glmnet",
    "makeX",
    "relax_glmnet",
    "roc_glmnet",
    "stratifySurv",
    "survfit",
]
