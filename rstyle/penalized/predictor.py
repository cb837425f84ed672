"""``coef`` and ``predict``, which a path and its cross-validation share, and how ``s`` and ``gamma`` pick points."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd

from rstyle.design.from_formula import FromFormula
from rstyle.errors import ArgumentError, InputError, warn
from rstyle.penalized.fitting.interpolation import at_lambdas, blend
from rstyle.penalized.fitting.relaxation import Relaxation
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.inputs.given_again import Rows, model_again
from rstyle.penalized.inputs.signatures import ByColumnLike, ColumnArguments, LambdasLike
from rstyle.penalized.inputs.solver_options import column_options, named_values, number_vector
from rstyle.penalized.outputs.predicted_values import has_row_names
from rstyle.penalized.outputs.printed_tables import SparseMatrix
from rstyle.penalized.points import Points
from rstyle.penalized.solver import Path
from rstyle.penalized.solving import solve_problem
from rstyle.results import RArray, Result
from rstyle.results.by_row import ByRow, ByRows
from rstyle.results.lists import NamedList
from rstyle.rtext.numbers import format_numbers
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, PerRowLike, ResponseLike, RowsLike, TableLike
from rstyle.runtime.arguments import flag, match_option, public, real_number
from rstyle.values import Vector

if TYPE_CHECKING:
    from rstyle.penalized.result import GlmnetFit

Method = TypeVar("Method", bound=Callable[..., object])

RULES = ("min", "1se")
_TYPES = ("link", "response", "coefficients", "nonzero", "class")
# A lambda copied from a printout may lie just outside the path.
_ROUNDING = 1.01


class Refit(NamedTuple):
    """The data and the settings of the columns, given again for an exact refit."""

    rows: Rows
    columns: ColumnArguments


@dataclass(frozen=True, eq=False)
class Query:
    """Which points of a path are asked for."""

    s: LambdasLike | None = None
    gamma: float | str | None = None
    exact: Refit | None = None  # What to refit at s, if interpolating is not enough.
    from_coef: bool = False  # R's coef, unlike its predict, labels a relaxed fit's choice by value and not by rule.


class Chosen(NamedTuple):
    """The point that one of cross-validation's rules picks."""

    lambda_: float
    gamma: float
    unrelaxed_lambda: float  # The lambda that the rule picks if gamma is held at 1.


def relaxed_gamma_at(place: int) -> Callable[[Method], Method]:
    """Let a relaxed fit take ``gamma`` by position, at this place counted from 0, as R's methods for it do.

    So ``coef(fit, 0.1, 0.5)`` means ``gamma=0.5`` for a relaxed fit, and the later arguments move one place on.
    """

    def decorate(method: Method) -> Method:
        @functools.wraps(method)
        def in_r_order(self: Predictor, *args: object, **options: object) -> object:
            if len(args) <= place or "relaxed" not in self:
                return method(self, *args, **options)
            gamma = args[place]
            if "gamma" in options:
                raise ArgumentError(f"gamma was given twice: as in R, a relaxed fit takes it where {gamma!r} stands")
            if isinstance(gamma, bool) or (isinstance(gamma, str) and not gamma.startswith("gamma")):
                raise ArgumentError(f"as in R, a relaxed fit takes gamma where {gamma!r} stands; give that by its name")
            return method(self, *args[:place], *args[place + 1 :], gamma=gamma, **options)

        return cast(Method, in_r_order)

    return decorate


class Predictor(FromFormula, Result):
    """A result that has coefficients and predictions at any lambda."""

    @property
    def path_fit(self) -> GlmnetFit:
        """The path behind the result."""
        raise NotImplementedError

    def points_for(self, query: Query) -> Points:
        return choose_points(self.path_fit, query)

    @property
    def _has_intercept_column(self) -> bool:
        return self.design.intercept and self.path_fit.path_family.name != "cox"

    @public
    @relaxed_gamma_at(1)
    def coef(
        self,
        s: LambdasLike | None = None,
        exact: bool = False,
        *,
        gamma: float | str | None = None,
        x: MatrixLike | None = None,
        y: ResponseLike | None = None,
        data: TableLike | None = None,
        subset: RowsLike | None = None,
        weights: PerRowLike | None = None,
        offset: OffsetLike | None = None,
        penalty_factor: ByColumnLike | None = None,
        lower_limits: ByColumnLike | None = None,
        upper_limits: ByColumnLike | None = None,
    ) -> SparseMatrix | NamedList:
        """The coefficients, with a column for each value of ``s``. The parameters are those of `predict`.

        Returns
        -------
        DataFrame, or a dict with one for each class or response
        """
        columns = ColumnArguments(penalty_factor=penalty_factor, lower_limits=lower_limits, upper_limits=upper_limits)
        refit = Refit(Rows(x, y, data, subset, weights, offset), columns) if flag(exact, "exact") else None
        query = Query(s, gamma, refit, from_coef=True)
        return self.points_for(query).coefficients(self.path_fit.term_names)

    @public
    @relaxed_gamma_at(2)
    def predict(
        self,
        newx: MatrixLike | None = None,
        s: LambdasLike | None = None,
        type: str = "link",
        exact: bool = False,
        newoffset: OffsetLike | None = None,
        *,
        newdata: TableLike | None = None,
        gamma: float | str | None = None,
        x: MatrixLike | None = None,
        y: ResponseLike | None = None,
        data: TableLike | None = None,
        subset: RowsLike | None = None,
        weights: PerRowLike | None = None,
        offset: OffsetLike | None = None,
        penalty_factor: ByColumnLike | None = None,
        lower_limits: ByColumnLike | None = None,
        upper_limits: ByColumnLike | None = None,
    ) -> ByRow | ByRows | RArray | NamedList:
        """Predictions for new rows, with a column for each value of ``s``.

        Parameters
        ----------
        newx : array, DataFrame or scipy.sparse matrix
            The new rows. Labelled columns are matched by name. A missing value is harmless where its coefficient is 0.
        s : float, array_like or str, optional
            The lambdas; between those of the path the coefficients are interpolated. By default the whole path, or
            after cross-validation "lambda.1se", the other choice being "lambda.min".
        type : {"link", "response", "coefficients", "nonzero", "class"}
            The linear predictor; the mean, probability or relative risk; the coefficients; the positions, from 1, of
            those that are not zero; or the likeliest class.
        exact : bool
            Whether to refit at ``s`` instead of interpolating. This needs the data again.
        newoffset : array_like, optional
            The new rows' offset, if the fit was given one.
        newdata : DataFrame or dict, optional
            The new rows' variables, for a fit from a formula.
        gamma : float or str, optional
            For a relaxed fit, the share of the penalised fit in the mix: by default 1, or the cross-validated choice
            ("gamma.1se" or "gamma.min") that goes with ``s``. As in R, such a fit takes it
            by position next after ``s``.
        x, y, data, subset, weights, offset : optional
            With ``exact``, those of these arguments that the fit was given.
        penalty_factor, lower_limits, upper_limits : array_like, optional
            With ``exact``, as R asks for them; by default those of the fit.

        Returns
        -------
        DataFrame, ndarray or dict
            With several classes or responses, "link" and "response" give an array (rows, classes, lambdas).
        """
        columns = ColumnArguments(penalty_factor=penalty_factor, lower_limits=lower_limits, upper_limits=upper_limits)
        refit = Refit(Rows(x, y, data, subset, weights, offset), columns) if flag(exact, "exact") else None
        query, fit = Query(s, gamma, refit), self.path_fit
        kind = match_option(type, _TYPES, "type")
        if kind == "class" and not fit.path_family.has_classes:
            raise InputError('type="class" applies only to fits with family="binomial" or "multinomial"')
        points = self.points_for(query)
        if kind == "coefficients":
            return points.coefficients(fit.term_names)
        if kind == "nonzero":
            return points.nonzero(fit.is_grouped)
        rows = points.encode(newx, newdata)
        labels = rows.row_labels if newdata is not None or has_row_names(newx) else None
        return points.predictions(points.linear_predictors(rows, newoffset), kind, labels)

    @public
    def to_r(self, s: float | str | None = None, *, gamma: float | str | None = None) -> str:
        """The source of an R function of a data frame, which gives ``predict(type="response")`` at one lambda.

        It holds the coefficients, levels, contrasts and knots, and needs only the packages that come with R.

        Parameters
        ----------
        s : float or str
            The lambda. After cross-validation it may be "lambda.1se", the default, or "lambda.min".
        gamma : float or str, optional
            For a relaxed fit, the share of the penalised fit in the mix.

        Examples
        --------
        >>> from rstyle import data, glmnet
        >>> glmnet("mpg ~ .", data("mtcars")).to_r(s=1).splitlines()[0]
        'function(newdata) {'
        """
        return self.points_for(Query(s, gamma)).r_source()


def choose_by_rule(fit: GlmnetFit, query: Query, choices: Mapping[str, Chosen]) -> Points:
    """The points of a cross-validated fit, where ``s`` and ``gamma`` may name a rule's choice."""
    s, gamma, rule, is_relaxed = query.s, query.gamma, "1se", "relaxed" in fit
    if s is None or isinstance(s, str):
        rule = _rule("lambda.1se" if s is None else s, "lambda", "s")
        chosen = choices[rule].lambda_
        s = chosen if is_relaxed and query.from_coef else {f"lambda.{rule}": chosen}
    if isinstance(gamma, str):
        if not is_relaxed:
            raise InputError("gamma needs a fit made with relax=True")
        gamma = choices[_rule(gamma, "gamma", "gamma")].gamma
    return choose_points(fit, replace(query, s=s, gamma=choices[rule].gamma if gamma is None else gamma))


def _rule(value: str, prefix: str, name: str) -> str:
    return match_option(value, [f"{prefix}.{rule}" for rule in RULES], name).partition(".")[2]


def choose_points(fit: GlmnetFit, query: Query) -> Points:
    """The fit's points at numeric ``s``, or all of them."""
    gamma = checked_gamma(fit, query.gamma)
    if query.s is None:
        return fit.points_of(fit.mixed_path(gamma), fit.step_labels)
    if isinstance(query.s, str):
        raise InputError(f"s={query.s!r} needs the result of cv_glmnet; for a glmnet fit, give s as numbers")
    has_r_names = isinstance(query.s, Vector) and query.s.names is not None
    given = query.s.to_pandas() if isinstance(query.s, Vector) and has_r_names else query.s
    named = named_values(given)
    s = number_vector(given if named is None else named, "s")
    if s.min() < 0:
        raise InputError(f"s must not be negative, but has {s.min():g}")
    if query.exact and not np.isin(s, fit.solved_path.lambdas).all():
        path = _refitted(fit, s, gamma, query.exact)
    else:
        path = fit.mixed_path(gamma)
    _warn_outside(path, s)
    if fit.path_family.name == "cox":
        labels = [str(place + 1) for place in range(len(s))]
    elif named is not None:
        labels = list(map(str, named.index))
    else:
        labels = [f"s={text}" for text in format_numbers(s)]
    return fit.points_of(at_lambdas(path, s), pd.Index(labels))


def checked_gamma(fit: GlmnetFit, gamma: float | str | None) -> float:
    share = 1.0 if gamma is None else real_number(gamma, "gamma", 0, 1)
    if share != 1 and fit.solution.relaxed is None:
        raise InputError("gamma needs a fit made with relax=True")
    return share


def _warn_outside(path: Path, s: np.ndarray) -> None:
    largest, smallest = path.lambdas[0], path.lambdas[-1]
    below = s.min() * _ROUNDING < smallest
    if below or (s.max() > largest * _ROUNDING and path.coefficients[0].any()):
        wanted, end = (s.min(), smallest) if below else (s.max(), largest)
        warn(f"s={wanted:g} lies beyond the path, so the fit at its end, lambda={end:g}, is given; exact=True refits")


def _refitted(fit: GlmnetFit, s: np.ndarray, gamma: float, given: Refit) -> Path:
    """The path fitted again with ``s`` among its lambdas."""
    model = model_again(fit, given.rows, "exact=True")
    lambdas = np.union1d(fit.solved_path.lambdas, s[np.isfinite(s)])[::-1].copy()

    options = replace(fit.solution.options, lambdas=lambdas, **column_options(given.columns, fit.design))
    relaxation = Relaxation(None, False) if gamma < 1 else None
    solution = solve_problem(Problem.of(model, fit.path_family, options, relaxation))
    return blend(solution.path, solution.relaxed, gamma)
