"""Small functions that scripts use beside the fits, most of them other spellings of something that ``r`` has."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.cellwise import mapped
from rstyle.base.fit_generics import call_generic
from rstyle.base.fits import Fit, as_fit, r_result
from rstyle.base.registry import r_function
from rstyle.errors import InputError, NotPorted
from rstyle.rtext.collation import collation_key
from rstyle.runtime.arguments import unwrapped
from rstyle.values import DataFrame, List, RObject, Vector, character, describe, integer


@r_function("predict.lm")
def _predict_lm(object: object, dots: Dots) -> RObject:
    """``predict`` of a fit from ``lm``."""
    fit = as_fit(object)
    if fit is None or fit.classes[0] not in ("lm", "aov"):
        raise NotPorted("predict.lm() is ported only for a fit from lm; call predict()")
    return call_generic("predict", fit, dots)


@r_function("summary.lm")
def _summary_lm(object: object) -> Fit:
    """The summary with the table of coefficients, also for a fit from ``aov``."""
    from rstyle.linear import LinearModel

    fit = unwrapped(object)
    if not isinstance(fit, LinearModel):
        raise NotPorted("summary.lm() is ported only for a fit from lm or aov; call summary()")
    return Fit(LinearModel.summary(fit))


@r_function("influence")
def _influence(model: object, do_coef: bool = True) -> RObject:
    """What ``lm_influence`` gives, with both the deviance and the Pearson residuals of a ``glm``."""
    from rstyle.generics import residuals
    from rstyle.influence.measures import lm_influence
    from rstyle.linear.estimates import linear_fit

    fit = linear_fit(model, "influence")
    parts = dict(lm_influence(fit, do_coef))
    if "glm" in fit.r_classes:
        if fit.nobs() != fit.model_data.n_rows:
            raise NotPorted("influence() of a glm with weights of zero is not ported; call lm.influence()")
        parts["dev.res"] = parts.pop("wt.res")
        parts["pear.res"] = residuals(fit, "pearson")
    return r_result(parts)


@r_function("model.response")
def _model_response(data: Vector) -> Vector:
    """The first column of a model frame, with the rows' names."""
    if not isinstance(data, DataFrame) or not data.ncol:
        raise InputError(f"model.response() needs a model frame, not {describe(data)}")
    response = data.column_values()[0]
    return response if response.dim else response.with_names(map(str, data.row_names))


@r_function("ls", scalar=False)
def _ls(name: RObject) -> Vector:
    """The names of a list, a table or a fit, in alphabetical order and without those that start with a dot."""
    fit = as_fit(name)
    names = fit.keys() if fit else name.names if isinstance(name, List) else None
    if names is None:
        raise NotPorted("ls() is ported only for a named list, a data frame or a fit")
    return character(sorted({part for part in names if not part.startswith(".")}, key=collation_key))


@r_function("ilogit", "inv.logit")
def _inverse_logit(x: Vector) -> Vector:
    """The probability that has these log odds."""
    return mapped(lambda odds: 1 / (1 + np.exp(-odds)), x)


@r_function("identify")
def _identify(dots: Dots) -> Vector:
    """The points that were clicked on. There are none, as when R runs a script."""
    return integer([])
