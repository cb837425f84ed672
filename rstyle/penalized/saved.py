"""A saved path, with or without its cross-validation. It predicts, but cannot be fitted again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rstyle.design import Design
from rstyle.penalized.families import PathFamily
from rstyle.penalized.points import Points
from rstyle.penalized.predictor import Chosen, Predictor, Query, choose_by_rule, choose_points
from rstyle.penalized.reports import text
from rstyle.penalized.result import GlmnetFit
from rstyle.penalized.solver import Options, Path
from rstyle.penalized.solving import Solution
from rstyle.results import Call, Part, RMatrix, RVector
from rstyle.results.lists import NamedList
from rstyle.results.saved import SavedModel, refuse_without_rows


@dataclass(frozen=True, eq=False, repr=False)
class SavedPath(SavedModel, Predictor):
    """A path with ``coef``, ``predict`` and ``to_r`` at any lambda, and the choices of its cross-validation."""

    design: Design
    nobs: int
    path_family: PathFamily
    predictor_names: tuple[str, ...]  # of the classes or responses
    has_offset: bool
    is_grouped: bool
    has_step_names: bool
    path: Path
    relaxed_path: Path | None
    choices: Mapping[str, Chosen]  # by rule, "min" and "1se"; none without cross-validation

    @classmethod
    def of(cls, fit: GlmnetFit, choices: Mapping[str, Chosen] | None = None) -> SavedPath:
        return cls(
            design=fit.design,
            nobs=fit.nobs,
            path_family=fit.path_family,
            predictor_names=fit.predictor_names,
            has_offset=fit.offset,
            is_grouped=bool(fit.grouped),
            has_step_names=fit.named_steps,
            path=fit.solved_path,
            relaxed_path=fit.solution.relaxed,
            choices=choices or {},
        )

    def keys(self) -> list[str]:
        """The components' names in R."""
        return ["a0", "beta", "lambda", *(f"lambda.{rule}" for rule in self.choices), "nobs"]

    def __contains__(self, name: object) -> bool:
        return self.relaxed_path is not None if name == "relaxed" else super().__contains__(name)

    @cached_property
    def path_fit(self) -> GlmnetFit:
        return GlmnetFit(
            call=Call("glmnet", {}),
            design=self.design,
            nobs=self.nobs,
            offset=self.has_offset,
            path_family=self.path_family,
            predictor_names=self.predictor_names,
            solution=Solution(self.path, self.relaxed_path, Options(grouped=self.is_grouped)),
            row_arguments=(),
            named_steps=self.has_step_names,
        )

    def points_for(self, query: Query) -> Points:
        if query.exact:
            refuse_without_rows("exact=True")
        if self.choices:
            return choose_by_rule(self.path_fit, query, self.choices)
        return choose_points(self.path_fit, query)

    @property
    def a0(self) -> RVector | RMatrix | None:
        return self.path_fit.a0

    @property
    def beta(self) -> RMatrix | NamedList:
        return self.path_fit.beta

    @property
    def lambda_(self) -> RVector:
        return self.path_fit.lambda_

    @property
    def lambda_min(self) -> float:
        return self._choice("min").unrelaxed_lambda

    @property
    def lambda_1se(self) -> float:
        return self._choice("1se").unrelaxed_lambda

    def _choice(self, rule: str) -> Chosen:
        if not self.choices:
            raise AttributeError("this path was not cross-validated")
        return self.choices[rule]

    def _heading(self) -> str:
        heading = f"Saved {'cv_glmnet' if self.choices else 'glmnet'} ({self.path_family.title})"
        return f"{heading}: {self.formula()}" if self.design.from_formula else heading

    def _coefficient_tables(self) -> list[Part]:
        """The coefficients at the cross-validated choice, or else the path and those at its end."""
        if self.choices:
            parts: list[Part] = ["Coefficients:"]
            coefficients = self.coef()
        else:
            parts = [text.path_table(self.path_fit), "Coefficients at the last lambda:"]
            coefficients = self.coef(self.path.lambdas[-1])
        if not isinstance(coefficients, NamedList):
            return [*parts, coefficients]
        for name in self.predictor_names:
            table = coefficients[name]
            assert isinstance(table, pd.DataFrame)
            parts += [name, table]
        return parts
