"""From a point of a path to the unpenalised model of the columns that it chose."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design import ModelData
from rstyle.design.chosen_design import dense_columns
from rstyle.errors import InputError, listing, warn
from rstyle.numerics.families import resolve_family
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.triangle import triangle_of
from rstyle.penalized.fitting.interpolation import in_use
from rstyle.penalized.inputs.checked_problem import shaped_offset
from rstyle.penalized.inputs.given_again import Rows, model_again
from rstyle.penalized.inputs.responses import Response, code_response
from rstyle.penalized.predictor import Predictor, Query
from rstyle.penalized.solver import Options, column_major, path_from_rows
from rstyle.penalized.survival.hazards import with_near_ties_joined
from rstyle.penalized.survival.times import Times
from rstyle.results import Call
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, PerRowLike, ResponseLike, RowsLike, TableLike
from rstyle.runtime.arguments import public

if TYPE_CHECKING:
    from statsmodels.duration.hazard_regression import PHRegResults

    from rstyle.linear.estimates import LinearFit
    from rstyle.penalized.result import GlmnetFit


class Refittable(Predictor):
    """A path, or its cross-validation, that can be given its rows again."""

    @public
    def refit(
        self,
        s: float | str | None = None,
        data: TableLike | None = None,
        *,
        x: MatrixLike | None = None,
        y: ResponseLike | None = None,
        subset: RowsLike | None = None,
        weights: PerRowLike | None = None,
        offset: OffsetLike | None = None,
    ) -> LinearFit | PHRegResults | NamedList:
        """The model of the columns chosen at one lambda, fitted without a penalty and without limits.

        R has no such function. On the rows that made the choice, its tests and intervals are too optimistic, since
        they make no allowance for the selection; ``data`` may be other rows that were set aside for them.

        Parameters
        ----------
        s : float or str
            The lambda. After cross-validation it may be "lambda.1se", the default, or "lambda.min".
        data : DataFrame or dict, optional
            The variables of a fit from a formula. Rows that are incomplete in any of them stay out, chosen or not.
        x, y, subset, weights, offset : optional
            Those of these arguments that the fit was given.

        Returns
        -------
        LinearModel or GeneralizedLinearModel
            For "cox", statsmodels' ``PHRegResults``; for "mgaussian", a dict with an ``lm`` for each response.

        Examples
        --------
        >>> from rstyle import data, formula, glmnet
        >>> mtcars = data("mtcars")
        >>> formula(glmnet("mpg ~ .", mtcars).refit(s=2, data=mtcars))
        mpg ~ cyl + hp + wt
        """
        given = Rows(x, y, data, subset, weights, offset)
        call = Call.capture(Refittable.refit, {"s": s, **given._asdict()})
        path = self.points_for(Query(s)).path
        if len(path.lambdas) != 1:
            raise InputError(f"refit() needs s, a single lambda, but there are {len(path.lambdas)}")
        return refit_columns(self.path_fit, sorted(path.columns[in_use(path)[0]].tolist()), given, call)


def refit_columns(fit: GlmnetFit, columns: list[int], given: Rows, call: Call) -> LinearFit | PHRegResults | NamedList:
    # A path that is never refitted should not pay for importing lm and glm.
    from rstyle.linear import snapshot
    from rstyle.linear.chosen_columns import Refitting

    family, intercept = fit.path_family, fit.solution.options.intercept
    if family.name == "multinomial":
        raise InputError("neither lm nor glm fits a multinomial model; use relax=True, and then coef(fit, s, gamma=0)")
    model = model_again(fit, given, "refit()")
    model.check_finite()
    source = snapshot({"data": given.data, "subset": given.subset, "weights": given.weights, "offset": given.offset})
    if family.name == "gaussian":
        return Refitting(intercept).fit(model, columns, source, call)
    response = code_response(model.response, family, model.response_name, fit.predictor_names or None)
    if family.name == "cox":
        return _proportional_hazards(model, columns, response, family.ties)
    if family.name == "mgaussian":
        parts = _single_responses(model, response, fit)
        return NamedList({part.response_name: Refitting(intercept).fit_columns(part, columns) for part in parts})
    refitting = Refitting(intercept, family.glm or resolve_family(family.name))
    if _glm_reads_alike(model, response):
        return refitting.fit(model, columns, source, call)
    coded = replace(model, response=response.numbers, weights=response.weighted(model.weights))
    return refitting.fit_columns(coded, columns)


def _glm_reads_alike(model: ModelData, response: Response) -> bool:
    """Unlike glm, glmnet takes any two numbers as classes, and the second of two columns of counts as the successes."""
    given = model.response
    values = given.codes > 0 if isinstance(given, pd.Categorical) else given
    return np.array_equal(np.asarray(values), response.numbers)


def _single_responses(model: ModelData, response: Response, fit: GlmnetFit) -> list[ModelData]:
    offsets = shaped_offset(model.offset, fit.path_family, len(response.labels), "offset")
    parts = []
    for k, name in enumerate(response.labels):
        offset = None if offsets is None else offsets[:, k]
        parts.append(replace(model, response=response.numbers[:, k], response_name=name, offset=offset))
    return parts


def _proportional_hazards(model: ModelData, columns: list[int], response: Response, ties: str) -> PHRegResults:
    from statsmodels.duration.hazard_regression import PHReg

    if not columns:
        raise InputError("no column is chosen at this lambda, and a Cox model has no intercept; give a smaller s")
    if model.weights is not None and (model.weights != 1).any():
        raise InputError("statsmodels' PHReg takes no weights; use relax=True, and then coef(fit, s, gamma=0)")
    times = with_near_ties_joined(response.times)
    x = pd.DataFrame(dense_columns(model.x, columns), columns=[model.column_names[j] for j in columns])
    x = _without_aliased(x, times.strata)
    # For PHReg a row is already at risk at its entry time, whereas (start, stop] leaves the start out.
    entry = None if times.start is None else np.nextafter(times.start, np.inf)
    stop = pd.Series(times.stop, name=model.response_name)
    hazards = PHReg(stop, x, times.status, entry=entry, strata=times.strata, offset=model.offset, ties=ties)
    return hazards.fit(start_params=_cox_estimates(x.to_numpy(), times, model.offset, ties))


def _without_aliased(x: pd.DataFrame, strata: np.ndarray | None) -> pd.DataFrame:
    """PHReg cannot set a column aside. Each stratum has its own baseline, so only differences within one count."""
    groups = np.zeros(len(x)) if strata is None else strata
    within = (x - x.groupby(groups).transform("first")).to_numpy()
    aliased = least_squares(triangle_of(within, np.zeros(len(x)), collinear=True), intercept=False).aliased
    if aliased.any():
        warn(f"refit() leaves out {listing(x.columns[aliased])}, which earlier columns and any strata determine")
    return x.loc[:, ~aliased]


def _cox_estimates(x: np.ndarray, times: Times, offset: np.ndarray | None, ties: str) -> np.ndarray:
    """Our solver's estimates, or zeros if it finds none. Each of PHReg's own steps takes longer than all of these."""
    options = Options(lambdas=np.zeros(1), intercept=False, thresh=1e-20, maxit=1000)
    path = path_from_rows(column_major(x), None, times.likelihood(None, ties), options, offset=offset)
    estimates = np.zeros(x.shape[1])
    if len(path.lambdas):
        estimates[path.columns] = path.coefficients[0, 0]
    return estimates
