"""The same model in statsmodels. Importing this module loads statsmodels."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd
from statsmodels.base.wrapper import ResultsWrapper
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.tools.sm_exceptions import DomainWarning

from rstyle.values.labels import are_identities

if TYPE_CHECKING:
    from rstyle.linear.base import Regression
    from rstyle.linear.glm_result import GeneralizedLinearModel

_FAMILIES = {
    "gaussian": families.Gaussian,
    "binomial": families.Binomial,
    "quasibinomial": families.Binomial,
    "poisson": families.Poisson,
    "quasipoisson": families.Poisson,
    "Gamma": families.Gamma,
    "inverse.gaussian": families.InverseGaussian,
}
_LINKS = {
    "identity": families.links.Identity,
    "log": families.links.Log,
    "logit": families.links.Logit,
    "probit": families.links.Probit,
    "cauchit": families.links.Cauchy,
    "cloglog": families.links.CLogLog,
    "sqrt": families.links.Sqrt,
    "inverse": families.links.InversePower,
    "1/mu^2": families.links.InverseSquared,
}


def export(fit: Regression) -> ResultsWrapper:
    model, used = fit.model_data, fit.working_weights > 0
    rows = fit.model_data.row_labels
    rows = rows if are_identities(rows) else pd.RangeIndex(len(rows))
    columns = pd.DataFrame(fit.x.to_numpy(), rows, fit.coefficients.index).iloc[used, fit.solution.kept]
    if "glm" in fit.r_classes:
        return _export_glm(cast("GeneralizedLinearModel", fit), columns, used)
    response = pd.Series(model.y_less_offset[used], columns.index, name=model.response_name)
    if model.weights is None:
        return OLS(response, columns, hasconst=model.intercept).fit(method="qr")
    return WLS(response, columns, model.weights[used], hasconst=model.intercept).fit(method="qr")


def _export_glm(fit: GeneralizedLinearModel, columns: pd.DataFrame, used: np.ndarray) -> ResultsWrapper:
    problem = fit.problem.take(used)
    name, weights = fit.model_data.response_name, problem.weights
    response: pd.Series | pd.DataFrame = pd.Series(problem.y, columns.index, name=name)
    counts = fit.model_data.response
    if problem.trials is not None and isinstance(counts, pd.DataFrame):
        response, weights = counts[used].set_axis(columns.index), weights / problem.trials
    offset = None if fit.model_data.offset is None else problem.offset
    with warnings.catch_warnings():
        # statsmodels warns of any link that could leave the family's range, as the gamma's usual one could.
        warnings.simplefilter("ignore", DomainWarning)
        family = _FAMILIES[fit.family.family](_LINKS[fit.family.link](), check_link=False)
        exported = GLM(response, columns, family, offset=offset, var_weights=weights)
    is_estimated = fit.dispersion_df < np.inf
    scale: float | str | None = "X2" if is_estimated else None
    if fit.family.family == "quasibinomial":
        # For two columns of counts, statsmodels' own estimate of the dispersion leaves out the numbers of trials.
        scale = fit.dispersion
    return exported.fit(start_params=fit.solution.estimates, scale=scale, use_t=is_estimated)
