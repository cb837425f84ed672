"""What ``lm`` and ``glm`` fits share: their components, their coefficients' covariance, and refitting."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, Terms, updated_formula
from rstyle.design.from_formula import labelled_matrix
from rstyle.errors import ArgumentError
from rstyle.formulas.code import Formula, handed_on
from rstyle.formulas.scopes import remembered_locals
from rstyle.linear.arguments import KeepsArguments, changed_arguments, inherited_variables
from rstyle.linear.signatures import GlmArguments, LmArguments
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares
from rstyle.results import Call, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRow, ByRows, by_row, frame_by_row
from rstyle.runtime.arguments import flag, positions, public, real_number
from rstyle.values import Positions, Vector, matrix_of

if TYPE_CHECKING:
    from rstyle.linear.aliasing import Aliasing
    from rstyle.linear.saved import SavedRegression
    from rstyle.linear.summaries import RegressionSummary


class _Unchanged:
    def __repr__(self) -> str:
        return "<unchanged>"


UNCHANGED: Any = _Unchanged()


def labels(names: tuple[str, ...]) -> pd.Index:
    """An index of the names. Building one costs as much as a small fit, so a loop of fits shares its values."""
    return _index(names).view()


@lru_cache(maxsize=64)
def _index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def covariance_table(fit: Regression | SavedRegression, complete: bool, dispersion: float | None) -> RMatrix:
    solution = fit.solution
    scale = fit.dispersion if dispersion is None else real_number(dispersion, "dispersion", 0)
    matrix, names = scale * solution.covariance(), labels(fit.design.coefficient_names)
    if flag(complete, "complete"):
        return RMatrix(solution.spread(solution.spread(matrix).T), index=names, columns=names)
    return RMatrix(matrix, index=names[solution.kept], columns=names[solution.kept])


@dataclass(frozen=True, eq=False, repr=False)
class Regression(KeepsArguments, Result, ABC):
    """A fitted ``lm`` or ``glm``. Whatever has a value for each row is computed when it is first asked for."""

    model_data: ModelData
    call: Call
    arguments: Mapping[str, Any]  # those of lm or glm, for refitting
    solution: LeastSquares  # for a glm, that of the last iteration

    @property
    @abstractmethod
    def dispersion(self) -> float:
        """The error variance, or a ``glm``'s dispersion."""

    @property
    @abstractmethod
    def dispersion_df(self) -> float:
        """The degrees of freedom of the dispersion's estimate; infinite where the family fixes it."""

    @property
    @abstractmethod
    def eta(self) -> np.ndarray:
        """The linear predictor, with the offset."""

    @property
    @abstractmethod
    def mu(self) -> np.ndarray: ...

    @property
    @abstractmethod
    def working_weights(self) -> np.ndarray: ...

    @abstractmethod
    def residual_values(self, kind: str) -> np.ndarray:
        """The deviance, pearson, working or response residuals."""

    @abstractmethod
    def observed_responses(self) -> np.ndarray:
        """The response on the rows of positive weight."""

    @abstractmethod
    def _refit(self, call: Call, arguments: Mapping[str, Any], variables: Mapping[str, Any]) -> Self: ...

    @abstractmethod
    def summary(self) -> RegressionSummary: ...

    @abstractmethod
    def without_rows(self) -> SavedRegression: ...

    def to_r(self) -> str:
        """The source of an R function of a data frame, which gives ``predict(type="response")``.

        It holds the coefficients, levels, contrasts and knots, and needs only the packages that come with R.

        Examples
        --------
        >>> from rstyle import data, lm
        >>> lm("mpg ~ ns(wt, 2)", data("mtcars")).to_r().splitlines()[0]
        'function(newdata) {'
        """
        return self.without_rows().to_r()

    @property
    def design(self) -> Design:
        return self.model_data.design

    @property
    def alias_tolerance(self) -> float:
        return float(self.arguments.get("tol", TOLERANCE))

    @property
    def is_weighted(self) -> bool:
        return self.model_data.in_memory and self.model_data.weights is not None

    def keys(self) -> list[str]:
        model = self.model_data
        present = {
            "model": self.arguments.get("model", True),
            "x": self.arguments.get("x"),
            "y": self.arguments.get("y", self.call.name == "glm"),
            "contrasts": model.design.contrasts,
            "na.action": model.in_memory and len(model.omitted),
        }
        return [name for name in self._components if present.get(name, True)]

    @property
    def coefficient_labels(self) -> pd.Index:
        return labels(self.model_data.design.coefficient_names)

    def label_rows(self, values: np.ndarray, named: bool = True) -> ByRow:
        return by_row(values, self.model_data.row_labels, named)

    def padded(self, values: np.ndarray) -> ByRow:
        return by_row(self.model_data.pad(values), self.model_data.padded_labels)

    @property
    def coefficients(self) -> RVector:
        return RVector(self.solution.spread(self.solution.estimates), index=self.coefficient_labels)

    @property
    def residuals(self) -> ByRow:
        return self.label_rows(self.residual_values("working"))

    @property
    def fitted_values(self) -> ByRow:
        return self.label_rows(self.mu)

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def qr(self) -> Vector:
        """R's QR decomposition of the weighted model matrix, on the rows of positive weight."""
        from rstyle.base.matrices.qr import decompose

        used, model = self.working_weights > 0, self.model_data
        weighted = np.sqrt(self.working_weights[used, None]) * self.x.to_numpy()[used]
        columns = matrix_of(weighted, list(map(str, model.row_labels[used])), model.design.coefficient_names)
        return decompose(columns, self.alias_tolerance).as_list(self.alias_tolerance)

    @property
    def df_residual(self) -> int:
        return self.solution.df_residual

    @property
    def assign(self) -> PlainVector:
        model = self.model_data
        return PlainVector.of(np.concatenate([np.zeros(int(model.intercept), int), model.design.assign]))

    @property
    def terms(self) -> Terms:
        return self.model_data.design.terms

    @property
    def xlevels(self) -> dict[str, list[str]]:
        return {name: list(levels) for name, levels in self.model_data.design.levels.items()}

    @property
    def contrasts(self) -> dict[str, Any] | None:
        return dict(self.model_data.design.contrasts) or None

    @property
    def offset(self) -> ByRow | None:
        return None if self.model_data.offset is None else self.label_rows(self.model_data.offset, named=False)

    @property
    def na_action(self) -> Positions | None:
        """The positions (from 1) of the incomplete rows."""
        omitted = self.model_data.omitted
        if not len(omitted):
            return None
        return Positions(omitted + 1, map(str, self.model_data.selection.chosen_labels[omitted]))

    @property
    def model(self) -> RFrame | Vector:
        return frame_by_row(self.model_data.frame())

    @property
    def x(self) -> ByRows:
        return self.model_matrix()

    @public
    def model_matrix(self, data: Any = None) -> ByRows:
        """The model matrix, with the intercept's column.

        Parameters
        ----------
        data : DataFrame or dict, optional
            Rows to encode as the fitted ones were; by default those themselves.
        """
        rows = self.model_data if data is None else self.model_data.design.encode(data, name="data")
        return labelled_matrix(self.model_data.design, rows, self.model_data.intercept)

    def model_frame(self) -> RFrame | Vector:
        """The formula's variables on the rows that were fitted."""
        return self.model

    def model_formula(self) -> str:
        design = self.model_data.design
        return Formula(design.formula, remembered_locals(design.variables) | handed_on(self.arguments.get("formula")))

    def coef(self, complete: bool = True) -> RVector:
        """The coefficients.

        Parameters
        ----------
        complete : bool
            Whether the aliased ones are included, as NaN.
        """
        if flag(complete, "complete"):
            return self.coefficients
        return RVector(self.solution.estimates, index=self.coefficient_labels[self.solution.kept], copy=True)

    def fitted(self) -> ByRow:
        """The fitted means, with NaN for incomplete rows under ``na.exclude``."""
        return self.padded(self.mu)

    def nobs(self) -> int:
        """The number of observations: the rows that were fitted, less those of weight zero."""
        return self.solution.rows

    def sigma(self) -> float:
        """The residual standard deviation: the root of the dispersion."""
        return float(np.sqrt(self.dispersion))

    @public
    def vcov(self, complete: bool = True, *, dispersion: float | None = None) -> RMatrix:
        """The covariance matrix of the coefficients.

        Parameters
        ----------
        complete : bool
            Whether the aliased ones are included, as rows and columns of NaN.
        dispersion : float, optional
            The dispersion to use in place of the fit's.
        """
        return covariance_table(self, complete, dispersion)

    @public
    def tidy(self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False) -> RFrame:
        """The coefficient table, with broom's columns.

        Parameters
        ----------
        conf_int : bool
            Whether to add confidence limits; for a ``glm``, from the profile likelihood.
        conf_level : float
            Their level.
        exponentiate : bool
            Whether to exponentiate the estimates and the limits, as for odds ratios.
        """
        return self.summary().tidy(conf_int, conf_level, exponentiate)

    def chosen_places(self, parm: Any) -> np.ndarray:
        names = self.coefficient_labels
        return np.arange(len(names)) if parm is None else positions(parm, len(names), "parm", names)

    def alias(self) -> Aliasing:
        """How each aliased column is made from the others, in the component ``Complete``."""
        from rstyle.linear.aliasing import Aliasing

        return Aliasing.of(self)

    def to_statsmodels(self) -> Any:
        """The same model fitted in statsmodels, for its robust errors and further tests.

        Aliased columns and rows of weight zero are left out. The offset of an ``lm`` is taken off the response.

        Returns
        -------
        statsmodels results
            Those of ``OLS``, ``WLS`` or ``GLM``, with R's names for the coefficients.
        """
        from rstyle.linear.statsmodels_export import export

        return export(self)

    @public
    def update(
        self,
        formula_: str | None = None,
        *,
        formula: str | None = None,
        data: Any = UNCHANGED,
        subset: Any = UNCHANGED,
        weights: Any = UNCHANGED,
        na_action: str = UNCHANGED,
        offset: Any = UNCHANGED,
        contrasts: Mapping[str, Any] | None = UNCHANGED,
        singular_ok: bool = UNCHANGED,
        model: bool = UNCHANGED,
        x: bool = UNCHANGED,
        y: bool = UNCHANGED,
        tol: float = UNCHANGED,
        family: Any = UNCHANGED,
        start: Any = UNCHANGED,
        etastart: Any = UNCHANGED,
        mustart: Any = UNCHANGED,
        control: Mapping[str, Any] | None = UNCHANGED,
        epsilon: float | None = UNCHANGED,
        maxit: int | None = UNCHANGED,
        trace: bool | None = UNCHANGED,
    ) -> Self:
        """Fit the model again with some changes.

        The data is as it was at the first fit, unless it is given anew. So are the caller's variables, other than
        those that the changes mention.

        Parameters
        ----------
        formula_, formula : str, optional
            The new formula, in which a ``.`` stands for the old one's side: ``"~ . - age"``.
        data, subset, weights, na_action, offset, contrasts, singular_ok, model, x, y : optional
            As in ``lm`` and ``glm``. None removes a subset, weights or an offset.
        tol : optional
            As in ``lm``.
        family, start, etastart, mustart, control, epsilon, maxit, trace : optional
            As in ``glm``.
        """
        given = {
            "data": data,
            "subset": subset,
            "weights": weights,
            "na_action": na_action,
            "offset": offset,
            "contrasts": contrasts,
            "singular_ok": singular_ok,
            "model": model,
            "x": x,
            "y": y,
            "tol": tol,
            "family": family,
            "start": start,
            "etastart": etastart,
            "mustart": mustart,
            "control": control,
            "epsilon": epsilon,
            "maxit": maxit,
            "trace": trace,
        }
        changes = {name: value for name, value in given.items() if value is not UNCHANGED}
        accepted = GlmArguments if self.call.name == "glm" else LmArguments
        for name in changes:
            if name not in accepted.__required_keys__:
                raise ArgumentError(f"{self.call.name}() has no argument {name!r}")
        written = {}
        if changes:
            written = Call.capture(Regression.update, {"formula_": formula_, "formula": formula, **given}).arguments
        texts = {name: None if value is None else written[name] for name, value in changes.items()}
        new = formula if formula_ is None else formula_
        text: str
        # The fit's own variables are handed on below, less those that the changes mention.
        old = Formula(self.model_data.design.formula, handed_on(self.arguments.get("formula")))
        if new is not None:
            texts["formula"] = text = updated_formula(old, new)
        else:
            # As in R, a dot in the unchanged formula stands for the columns of the new data.
            text = self.arguments.get("formula") or old
        variables = inherited_variables(self.model_data.design.variables, {**changes, "formula": new})
        arguments = changed_arguments(self.arguments, {**changes, "formula": text})
        return self._refit(self.call.replace(**texts), arguments, variables)
