"""A call's data and options, checked once and ready to fit on all the rows or on a fold's."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd

from rstyle.design import ModelData, build_model, matrix_model
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.frames import CapturedVariables
from rstyle.design.lazy_matrix import DenseOrSparse, is_sparse
from rstyle.design.model_data import Folds
from rstyle.errors import ArgumentError, InputError
from rstyle.numerics.blocks import Rows, RowSource
from rstyle.numerics.moments import Moments, fold_moments, moments_of, row_moments
from rstyle.penalized.families import PathFamily
from rstyle.penalized.fitting.fitted_rows import MomentSample, RowSample, Sample
from rstyle.penalized.fitting.relaxation import Relaxation
from rstyle.penalized.inputs.responses import Response, check_class_sizes, code_response
from rstyle.penalized.inputs.signatures import DataArguments, ExcludeLike, GlmnetArguments
from rstyle.penalized.inputs.solver_options import count_limit, excluded_columns, read_options
from rstyle.penalized.solver import DenseRows, Options, column_major, prefers_moments, sparse_moments
from rstyle.penalized.survival.strata import with_strata_in_response
from rstyle.penalized.survival.times import SurvivalFrame
from rstyle.runtime.argument_types import ResponseLike, SelectionLike
from rstyle.runtime.arguments import flag

if TYPE_CHECKING:
    from rstyle.penalized.survival.likelihood import CoxLikelihood

Screen: TypeAlias = Callable[..., SelectionLike | None]

_FORMULA_ONLY = ("data", "subset", "contrasts")


@dataclass(frozen=True, eq=False)
class Problem:
    """All that is needed to fit a path, on all the rows or on some of them."""

    model: ModelData
    family: PathFamily
    response: Response  # It is empty if the rows are not in memory.
    weights: np.ndarray | None  # For a response of counts, they include each row's total.
    offset: np.ndarray | None
    options: Options
    relaxation: Relaxation | None
    screen: Screen | None = None  # An ``exclude`` that is a function of the rows being fitted.
    uses_moments: bool = True  # Whether the solver works on the moments rather than on the rows.

    @classmethod
    def read(cls, arguments: GlmnetArguments, fits: int = 1) -> Problem:
        """Check the arguments of ``glmnet``. `fits` is about how many paths will be fitted, which affects the route."""
        family = PathFamily.of(arguments["family"], arguments["cox_ties"])
        intercept = flag(arguments["intercept"], "intercept")
        model = read_model(arguments)
        options = read_options(arguments, model.design, intercept and model.intercept and family.name != "cox")
        relaxation = None
        if flag(arguments["relax"], "relax"):
            maxp = None if arguments["maxp"] is None else count_limit(arguments["maxp"], "maxp", 0)
            relaxation = Relaxation(maxp, flag(arguments["path"], "path"))
        return cls.of(model, family, options, relaxation, arguments["exclude"], fits)

    @classmethod
    def of(
        cls,
        model: ModelData,
        family: PathFamily,
        options: Options,
        relaxation: Relaxation | None,
        exclude: ExcludeLike | None = None,
        fits: int = 1,
    ) -> Problem:
        if not model.column_names:
            raise InputError("the formula has no predictors; name at least one on the right of ~")
        screen = exclude if callable(exclude) else None
        if family.name == "gaussian" and not model.in_memory:
            return cls(model, family, Response(np.empty(0)), None, None, options, relaxation, screen)
        given = model.response
        if model.design.from_formula and isinstance(given, pd.Categorical):
            given = given.remove_unused_categories()
        response = code_response(given, family, model.response_name)
        check_class_sizes(response, model.response_name)
        if family.name == "cox" and not response.times.status.any():
            raise InputError(f"{model.response_name!r} has no events, so there is nothing for a Cox model to fit")
        offset = shaped_offset(model.offset, family, len(response.labels), "offset")
        problem = cls(model, family, response, response.weighted(model.weights), offset, options, relaxation, screen)
        if not model.in_memory:
            return problem
        if family.is_least_squares and prefers_moments(model.stored_x, problem.y_less_offset, options, fits):
            return problem
        # The solver reads x by column. If that takes a copy, it is made here so that all the folds and refits share it.
        model = replace(model, stored_x=column_major(model.stored_x))
        return replace(problem, model=model, uses_moments=False)

    @property
    def n_columns(self) -> int:
        return len(self.model.column_names)

    @property
    def has_offset(self) -> bool:
        if self.model.in_memory:
            return self.offset is not None
        design = self.model.design
        assert isinstance(design, FormulaDesign)
        return bool(design.terms.offsets or design.offset_expression)

    @property
    def y_less_offset(self) -> np.ndarray:
        y = self.response.numbers
        return y if self.offset is None else y - self.offset

    @property
    def is_sparse(self) -> bool:
        return self.model.in_memory and is_sparse(self.model.stored_x)

    @cached_property
    def _x_by_row(self) -> RowSource:
        return DenseRows(self.model.stored_x) if self.is_sparse else self.model.stored_x

    def rows(self, chosen: np.ndarray | None = None) -> Rows:
        return Rows.of(self._x_by_row, self.y_less_offset, self.weights, chosen)

    def row_moments(self, chosen: np.ndarray | None) -> Moments:
        rows = self.rows(chosen)
        return self.model.checked(sparse_moments(rows) if self.is_sparse else row_moments(rows))

    def moments(self) -> Moments:
        if self.is_sparse:
            return self.row_moments(None)
        if self.family.name == "gaussian":
            return self.model.moments()
        return self.model.checked(moments_of(self.model.stored_x, self.y_less_offset, self.weights))

    def fold_moments(self, folds: Folds) -> list[Moments]:
        if isinstance(folds, str):
            return self.model.fold_moments(folds)
        if self.is_sparse:
            return [self.row_moments(np.flatnonzero(folds == fold + 1)) for fold in range(folds.max())]
        if self.family.name == "gaussian":
            return self.model.fold_moments(folds)
        return list(map(self.model.checked, fold_moments(self.model.stored_x, self.y_less_offset, self.weights, folds)))

    def moment_sample(self, moments: Moments, n_rows: int) -> MomentSample:
        return MomentSample(moments, len(self.response.labels) or None, n_rows)

    def row_sample(self, rows: np.ndarray | None = None) -> RowSample:
        x = self.model.stored_x
        if self.family.name == "cox":
            return RowSample(x, None, self.cox_likelihood(rows), self.weights, self.offset, rows)
        family = self.family.glm or self.family.name
        return RowSample(x, self.response.numbers, family, self.weights, self.offset, rows)

    def cox_likelihood(self, rows: np.ndarray | None = None) -> CoxLikelihood:
        """The partial likelihood of these rows, or of all. The others are there with a weight of zero."""
        weights = self.weights
        if rows is not None:
            weights = np.bincount(rows, None if weights is None else weights[rows], self.model.n_rows)
        return self.response.times.likelihood(weights, self.family.ties)

    def whole_sample(self) -> Sample:
        return self.moment_sample(self.moments(), self.model.n_rows) if self.uses_moments else self.row_sample()

    def screened_options(self, rows: np.ndarray | None = None) -> Options:
        """The options for these rows, with the columns that an ``exclude`` function picks from them."""
        if self.screen is None:
            return self.options
        self.model.check_finite()
        model = self.model.take(np.arange(self.model.n_rows) if rows is None else rows)
        x: DenseOrSparse | pd.DataFrame = model.x
        if isinstance(x, np.ndarray) and getattr(model.design, "labelled", True):
            x = pd.DataFrame(x, columns=list(model.column_names), copy=False)
        weights = np.ones(model.n_rows) if model.weights is None else model.weights
        chosen = _call_with(self.screen, {"x": x, "y": model.response, "weights": weights})
        return replace(self.options, exclude=excluded_columns(chosen, model.design))


def _call_with(function: Screen, values: dict[str, object]) -> SelectionLike | None:
    """Call the function with the values that it asks for: by name if it uses their names, and otherwise in order."""
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    required = [p.name for p in named if p.default is p.empty]
    if not values.keys() >= set(required):
        return function(*list(values.values())[: len(required)])
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    return function(**(values if takes_any else {p.name: values[p.name] for p in named if p.name in values}))


def read_model(arguments: DataArguments, variables: CapturedVariables | None = None) -> ModelData:
    """The model of either call form: ``(x, y)``, or a formula and its data."""
    x, y, formula = arguments["x"], arguments["y"], arguments["formula"]
    if formula is not None and x is not None:
        raise ArgumentError("give either x or formula, not both")
    text = x if isinstance(x, str) else formula
    if text is not None:
        if y is not None and arguments["data"] is not None:
            raise ArgumentError("y does not go with a formula, which names the response itself")
        return build_model(
            with_strata_in_response(text),
            arguments["data"] if y is None else y,
            subset=arguments["subset"],
            weights=arguments["weights"],
            offset=arguments["offset"],
            na_action=arguments["na_action"],
            contrasts=arguments["contrasts"],
            drop_unused_levels=False,
            sparse=flag(arguments["sparse"], "sparse"),
            variables=variables,
            borrow=True,
        )
    if x is None:
        raise ArgumentError("give x and y, or a formula and data")
    for name in _FORMULA_ONLY:
        if arguments.get(name) is not None:
            raise ArgumentError(f"{name}= goes with a formula, not with a matrix x")
    if y is None:
        raise ArgumentError("y is missing: give the response, or a formula in place of x")
    y = without_default_index(y)
    return matrix_model(x, y, weights=arguments["weights"], offset=arguments["offset"], borrow=True)


def without_default_index(y: ResponseLike | None) -> ResponseLike | None:
    """The response without the index that `Surv` makes up, which need not agree with the labels of x."""
    if isinstance(y, SurvivalFrame) and not y.labelled and not y.index.equals(pd.RangeIndex(len(y))):
        return y.reset_index(drop=True)
    return y


def shaped_offset(offset: np.ndarray | None, family: PathFamily, predictors: int, name: str) -> np.ndarray | None:
    """The offset, with a column for each linear predictor where there are several."""
    if offset is None:
        return None
    columns = offset.reshape(len(offset), -1)
    wanted = predictors if family.has_several_predictors else 1
    if columns.shape[1] != wanted:
        raise InputError(f"{name} has {columns.shape[1]} columns, but this {family.title} model needs {wanted}")
    return columns if family.has_several_predictors else columns[:, 0]
