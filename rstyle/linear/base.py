"""What ``lm`` and ``glm`` fits share: their components, their coefficients' covariance, and refitting."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Self

import numpy as np

from rstyle.design import Design, ModelData, Terms, updated_formula
from rstyle.design.frames import CapturedVariables
from rstyle.design.from_formula import labelled_matrix
from rstyle.errors import ArgumentError
from rstyle.formulas.code import Formula, handed_on
from rstyle.formulas.scopes import remembered_locals
from rstyle.linear.arguments import KeepsArguments, changed_arguments, inherited_variables
from rstyle.linear.coefficient_methods import Coefficients
from rstyle.linear.signatures import GLM_ONLY, LM_ONLY, FitArguments
from rstyle.numerics.families import FamilyLike
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares
from rstyle.results import Call, PlainVector, Result, RFrame
from rstyle.results.by_row import ByRow, ByRows, by_row, frame_by_row
from rstyle.runtime.argument_types import (
    ContrastsLike,
    NaActionLike,
    NumbersLike,
    OffsetLike,
    PerRowLike,
    RowsLike,
    TableLike,
)
from rstyle.runtime.arguments import public
from rstyle.values import Positions, Vector, matrix_of

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

    from rstyle.linear.aliasing import Aliasing
    from rstyle.linear.saved import SavedRegression
    from rstyle.linear.summaries import RegressionSummary


class Unchanged(Enum):
    """The default of the arguments of ``update``. None cannot be that default, because it removes an argument."""

    UNCHANGED = "<unchanged>"

    def __repr__(self) -> str:
        return self.value


UNCHANGED = Unchanged.UNCHANGED


@dataclass(frozen=True, eq=False, repr=False)
class Regression(KeepsArguments, Coefficients, Result, ABC):
    """A fitted ``lm`` or ``glm``. Whatever has a value for each row is computed when it is first asked for."""

    model_data: ModelData
    call: Call
    arguments: FitArguments  # those of lm or glm, for refitting
    solution: LeastSquares  # for a glm, that of the last iteration

    @property
    @abstractmethod
    def dispersion(self) -> float:
        """The error variance, or a ``glm``'s dispersion."""

    @property
    @abstractmethod
    def dispersion_df(self) -> float:
        """The degrees of freedom of the dispersion's estimate. They are infinite if the family fixes the dispersion."""

    @property
    @abstractmethod
    def eta(self) -> np.ndarray:
        """The linear predictor, with the offset."""

    @property
    @abstractmethod
    def mu(self) -> np.ndarray:
        """The fitted means."""

    @property
    @abstractmethod
    def working_weights(self) -> np.ndarray:
        """The weights of the last least-squares step. For an ``lm`` these are the user's weights, or ones."""

    @abstractmethod
    def residual_values(self, kind: str) -> np.ndarray:
        """The deviance, pearson, working or response residuals."""

    @abstractmethod
    def observed_responses(self) -> np.ndarray:
        """The response on the rows of positive weight."""

    @abstractmethod
    def _refit(self, call: Call, arguments: FitArguments, variables: CapturedVariables) -> Self: ...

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

    def label_rows(self, values: np.ndarray, named: bool = True) -> ByRow:
        return by_row(values, self.model_data.row_labels, named)

    def padded(self, values: np.ndarray) -> ByRow:
        """The values under the rows' labels, with NaN for the incomplete rows if the fit has ``na.exclude``."""
        return by_row(self.model_data.pad(values), self.model_data.padded_labels)

    @property
    def residuals(self) -> ByRow:
        return self.label_rows(self.residual_values("working"))

    @property
    def fitted_values(self) -> ByRow:
        return self.label_rows(self.mu)

    @property
    def qr(self) -> Vector:
        """R's QR decomposition of the weighted model matrix, on the rows of positive weight."""
        from rstyle.base.matrices.qr import decompose

        used, model = self.working_weights > 0, self.model_data
        weighted = np.sqrt(self.working_weights[used, None]) * self.x.to_numpy()[used]
        columns = matrix_of(weighted, list(map(str, model.row_labels[used])), model.design.coefficient_names)
        return decompose(columns, self.alias_tolerance).as_list(self.alias_tolerance)

    @property
    def assign(self) -> PlainVector:
        model = self.model_data
        return PlainVector.of(np.concatenate([np.zeros(int(model.intercept), int), model.design.assign]))

    @property
    def terms(self) -> Terms:
        return self.model_data.design.terms

    @property
    def contrasts(self) -> dict[str, str | np.ndarray] | None:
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
    def model_matrix(self, data: TableLike | None = None) -> ByRows:
        """The model matrix, with the intercept's column.

        Parameters
        ----------
        data : DataFrame or dict, optional
            New rows, which are encoded with the levels, contrasts and knots of the fit. By default, the fitted rows.
        """
        rows = self.model_data if data is None else self.model_data.design.encode(data, name="data")
        return labelled_matrix(self.model_data.design, rows, self.model_data.intercept)

    def model_frame(self) -> RFrame | Vector:
        """The formula's variables on the rows that were fitted."""
        return self.model

    def model_formula(self) -> str:
        design = self.model_data.design
        return Formula(design.formula, remembered_locals(design.variables) | handed_on(self.arguments.get("formula")))

    def fitted(self) -> ByRow:
        """The fitted means, with NaN for incomplete rows under ``na.exclude``."""
        return self.padded(self.mu)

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

    def alias(self) -> Aliasing:
        """How each aliased column is made from the others, in the component ``Complete``."""
        from rstyle.linear.aliasing import Aliasing

        return Aliasing.of(self)

    def to_statsmodels(self) -> ResultsWrapper:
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
        data: TableLike | Unchanged | None = UNCHANGED,
        subset: RowsLike | Unchanged | None = UNCHANGED,
        weights: PerRowLike | Unchanged | None = UNCHANGED,
        na_action: NaActionLike | Unchanged = UNCHANGED,
        offset: OffsetLike | Unchanged | None = UNCHANGED,
        contrasts: ContrastsLike | Unchanged | None = UNCHANGED,
        singular_ok: bool | Unchanged = UNCHANGED,
        model: bool | Unchanged = UNCHANGED,
        x: bool | Unchanged = UNCHANGED,
        y: bool | Unchanged = UNCHANGED,
        tol: float | Unchanged = UNCHANGED,
        family: FamilyLike | Unchanged = UNCHANGED,
        start: NumbersLike | Unchanged | None = UNCHANGED,
        etastart: PerRowLike | Unchanged | None = UNCHANGED,
        mustart: PerRowLike | Unchanged | None = UNCHANGED,
        control: Mapping[str, float] | Unchanged | None = UNCHANGED,
        epsilon: float | Unchanged | None = UNCHANGED,
        maxit: int | Unchanged | None = UNCHANGED,
        trace: bool | Unchanged | None = UNCHANGED,
    ) -> Self:
        """Fit the model again with some changes.

        The refit uses the data as it was at the first fit, unless you give ``data`` again. The same holds for any of
        your own variables that the formula uses, except that those which the changes mention are read again.

        Parameters
        ----------
        formula_, formula : str, optional
            The new formula, in which a ``.`` stands for that side of the old one, as in ``"~ . - age"``.
        data, subset, weights, na_action, offset, contrasts, singular_ok, model, x, y : optional
            As in ``lm`` and ``glm``. None removes a subset, weights or an offset.
        tol : optional
            As in ``lm``.
        family, start, etastart, mustart, control, epsilon, maxit, trace : optional
            As in ``glm``.
        """
        given: dict[str, object] = {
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
        of_other_function = LM_ONLY if self.call.name == "glm" else GLM_ONLY
        for name in changes:
            if name in of_other_function:
                raise ArgumentError(f"{self.call.name}() has no argument {name!r}")
        written = {}
        if changes:
            written = Call.capture(Regression.update, {"formula_": formula_, "formula": formula, **given}).arguments
        texts = {name: None if value is None else written[name] for name, value in changes.items()}
        new = formula if formula_ is None else formula_
        text: str
        old = Formula(self.model_data.design.formula, handed_on(self.arguments.get("formula")))
        if new is not None:
            texts["formula"] = text = updated_formula(old, new)
        else:
            # As in R, a dot in the unchanged formula stands for the columns of the new data.
            text = self.arguments.get("formula") or old
        variables = inherited_variables(self.model_data.design.variables, {**changes, "formula": new})
        arguments = changed_arguments(self.arguments, {**changes, "formula": text})
        return self._refit(self.call.replace(**texts), arguments, variables)
