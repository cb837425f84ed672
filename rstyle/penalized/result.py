"""The result of ``glmnet``: R's components, each built when it is first read, and the generics."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.design.base import INTERCEPT
from rstyle.graphics import graphical
from rstyle.numerics.distributions import Family
from rstyle.penalized.families import PathFamily
from rstyle.penalized.fitting.interpolation import blend, in_use
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.inputs.signatures import DataArguments
from rstyle.penalized.outputs.printed_tables import SparseMatrix
from rstyle.penalized.outputs.step_index import along_path, step_labels
from rstyle.penalized.points import Points
from rstyle.penalized.predictor import relaxed_gamma_at
from rstyle.penalized.refitting import Refittable
from rstyle.penalized.reports import summaries, text, tidiers
from rstyle.penalized.solver import Path
from rstyle.penalized.solving import Solution, error_code
from rstyle.results import Call, Part, RFrame, RMatrix, RVector
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag, public

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COMPONENTS = (
    *("a0", "beta", "dfmat", "df", "dim", "lambda", "dev.ratio", "nulldev", "npasses", "jerr", "offset"),
    *("classnames", "grouped", "call", "family", "nobs", "relaxed"),
)
_R_CLASSES = {
    "gaussian": "elnet",
    "binomial": "lognet",
    "multinomial": "multnet",
    "poisson": "fishnet",
    "cox": "coxnet",
    "mgaussian": "mrelnet",
}


@dataclass(frozen=True, eq=False, repr=False)
class GlmnetFit(Refittable):
    """A path of penalised fits. A component that R's fit of this family lacks is None.

    Attributes
    ----------
    a0 : Series or DataFrame
        The intercepts; a row for each class or response where there are several.
    beta : DataFrame or dict of DataFrame
        The other coefficients, a column for each lambda.
    df, dfmat : Series, DataFrame
        The number of variables in use at each lambda, and that number by class or response.
    lambda_, dev_ratio : Series
        The penalties, and the share of the null deviance that each fit explains; indexed from 1.
    nulldev, nobs, npasses, dim, jerr, offset, classnames, grouped, family, call
        As in R.
    relaxed : GlmnetFit
        With ``relax=True``, the unpenalised refits.
    """

    call: Call
    design: Design
    nobs: int
    offset: bool
    path_family: PathFamily
    predictor_names: tuple[str, ...]
    solution: Solution
    row_arguments: tuple[str, ...]  # The arguments that an exact refit must be given again, beside the data.
    named_steps: bool = True  # R leaves the one point of ``bigGlm`` without a label
    n_omitted: int = 0  # the rows that were dropped as incomplete

    @classmethod
    def of(cls, call: Call, problem: Problem, solution: Solution, arguments: DataArguments) -> GlmnetFit:
        given = tuple(name for name in ("weights", "offset", "subset") if arguments.get(name) is not None)
        return cls(
            call=call,
            design=problem.model.design,
            nobs=problem.model.n_rows,
            offset=problem.has_offset,
            path_family=problem.family,
            predictor_names=problem.response.labels,
            solution=solution,
            row_arguments=given,
            n_omitted=problem.model.n_omitted,
        )

    def keys(self) -> list[str]:
        """The components' names in R."""
        family = self.path_family
        present = {
            "dfmat": family.has_several_predictors,
            "classnames": family.has_classes,
            "grouped": family.name == "multinomial",
            "family": family.glm is not None,
            "relaxed": self.solution.relaxed is not None,
        }
        return [name for name in _COMPONENTS if present.get(name, True)]

    @property
    def r_classes(self) -> tuple[str, ...]:  # type: ignore[override]
        kind = _R_CLASSES[self.path_family.name] if self.path_family.glm is None else "glmnetfit"
        return (kind, "glmnet") if self.solution.relaxed is None else ("relaxed", kind, "glmnet")

    @property
    def path_fit(self) -> GlmnetFit:
        return self

    @property
    def solved_path(self) -> Path:
        return self.solution.path

    @property
    def step_labels(self) -> pd.Index | None:
        return step_labels(len(self.solved_path.lambdas)) if self.named_steps else None

    @cached_property
    def term_names(self) -> pd.Index:
        intercept = [] if self.path_family.name == "cox" else [INTERCEPT]
        return pd.Index([*intercept, *self.design.column_names])

    @property
    def is_grouped(self) -> bool:
        return self.path_family.name == "mgaussian" or bool(self.grouped)

    def points_of(self, path: Path, labels: pd.Index | None) -> Points:
        return Points(path, labels, self.design, self.path_family, self.predictor_names, self.offset)

    def _by_predictor(self, values: np.ndarray) -> RMatrix:
        return RMatrix(values.T.copy(), index=list(self.predictor_names), columns=self.step_labels)

    @cached_property
    def a0(self) -> RVector | RMatrix | None:
        if self.path_family.name == "cox":
            return None
        if self.path_family.has_several_predictors:
            return self._by_predictor(self.solved_path.intercepts)
        return along_path(self.solved_path.intercepts[:, 0], self.step_labels)

    @property
    def beta(self) -> SparseMatrix | NamedList:
        return self.points_of(self.solved_path, self.step_labels).coefficients(self.term_names[-self.dim[0] :])

    @cached_property
    def dfmat(self) -> RMatrix | None:
        several = self.path_family.has_several_predictors
        return self._by_predictor(np.count_nonzero(self.solved_path.coefficients, axis=2)) if several else None

    @cached_property
    def df(self) -> RVector:
        return along_path(in_use(self.solved_path).sum(axis=1))

    @property
    def dim(self) -> tuple[int, int]:
        return len(self.design.column_names), len(self.solved_path.lambdas)

    @cached_property
    def lambda_(self) -> RVector:
        return along_path(self.solved_path.lambdas)

    @cached_property
    def dev_ratio(self) -> RVector:
        return along_path(self.solved_path.dev_ratio)

    @property
    def nulldev(self) -> float:
        return float(self.solved_path.null_deviance)

    @property
    def npasses(self) -> int:
        return int(self.solved_path.passes)

    @property
    def jerr(self) -> int:
        return error_code(self.solved_path)

    @property
    def classnames(self) -> list[str] | None:
        return list(self.predictor_names) if self.path_family.has_classes else None

    @property
    def grouped(self) -> bool | None:
        return self.solution.options.grouped if self.path_family.name == "multinomial" else None

    @property
    def family(self) -> Family | None:
        return self.path_family.glm

    @cached_property
    def relaxed(self) -> GlmnetFit | None:
        refits = self.solution.relaxed
        return None if refits is None else replace(self, solution=Solution(refits, None, self.solution.options))

    def mixed_path(self, gamma: float) -> Path:
        return blend(self.solved_path, self.solution.relaxed, gamma)

    def _text(self) -> str:
        return text.path_text(self)

    def print_text(self, digits: int) -> str:
        return text.path_text(self, digits)

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", text.path_table(self)]

    def deviance(self) -> RVector:
        """The deviance at each lambda."""
        return along_path((1 - self.solved_path.dev_ratio) * self.nulldev)

    @public
    def summary(self, s: NumbersLike | None = None, *, gamma: float | None = None) -> summaries.PathSummary:
        """The variables in the order in which they enter, with their coefficients.

        Parameters
        ----------
        s : float or array_like, optional
            The lambdas at which to give the coefficients; by default the last.
        gamma : float, optional
            For a relaxed fit, the share of the penalised fit in the mix.
        """
        return summaries.summarise_path(self, self.solved_path.lambdas[-1] if s is None else s, gamma)

    @public
    def tidy(self, return_zeros: bool = False) -> RFrame:
        """broom's table: a row for each non-zero coefficient at each step, or with ``return_zeros`` for every one."""
        return tidiers.tidy_path(self, flag(return_zeros, "return_zeros"))

    def glance(self) -> RFrame:
        """broom's one-row table: ``nulldev``, ``npasses`` and ``nobs``."""
        return RFrame({"nulldev": [self.nulldev], "npasses": [self.npasses], "nobs": [self.nobs]})

    @graphical
    @relaxed_gamma_at(3)
    def plot(
        self,
        xvar: str = "lambda",
        label: bool = False,
        sign_lambda: int = -1,
        type_coef: str = "coef",
        *,
        gamma: float | None = None,
        ax: Axes | Sequence[Axes] | np.ndarray | None = None,
    ) -> Axes | np.ndarray:
        """Draw each coefficient along the path, with the number that are not zero along the top.

        Parameters
        ----------
        xvar : {"lambda", "norm", "dev"}
            The horizontal axis: log lambda, the L1 norm of the coefficients, or the share of deviance explained.
        label : bool
            Whether to name each curve at its end.
        sign_lambda : {-1, 1}
            The sign by which log lambda is multiplied.
        type_coef : {"coef", "2norm"}
            With several classes or responses: a panel for each, or one of each variable's Euclidean norm.
        gamma : float, optional
            For a relaxed fit, the share of the penalised fit in the mix.
        ax : Axes or array of Axes, optional
            Where to draw.

        Returns
        -------
        Axes, or an array of them for several panels
        """
        from rstyle.penalized.reports.plots import plot_path

        return plot_path(self, xvar, flag(label, "label"), sign_lambda, type_coef, gamma, ax)
