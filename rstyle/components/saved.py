"""A regression on components without its rows: all that its coefficients and its predictions are made from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rstyle.components import prediction
from rstyle.components.signatures import SizesLike
from rstyle.components.variables import new_rows
from rstyle.design import Design
from rstyle.design.from_formula import FromFormula
from rstyle.errors import InputError
from rstyle.results import Part, RArray, RMatrix
from rstyle.results.by_row import ByRows
from rstyle.results.saved import SavedModel, refuse_without_rows
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import flag, match_option, public


@dataclass(frozen=True, eq=False, repr=False)
class SavedComponents(FromFormula, SavedModel):
    """The regressions of r responses on 1, 2, ..., a components of p predictors."""

    design: Design
    nobs: int
    method: str
    predictors: tuple[str, ...]
    responses: tuple[str, ...]
    x_means: np.ndarray  # (p,), before scaling; zero without centring
    y_means: np.ndarray  # (r,)
    x_scale: np.ndarray  # (p,)
    directions: np.ndarray  # (a, p): from centred and scaled predictors to scores
    y_loadings: np.ndarray  # (a, r)

    _components = ("coefficients", "ncomp", "method")

    @property
    def ncomp(self) -> int:
        return len(self.directions)

    @property
    def coefficients(self) -> RArray:
        return prediction.coefficients(self, None, None, False)

    @public
    def coef(self, ncomp: SizesLike | None = None, comps: SizesLike | None = None, intercept: bool = False) -> RArray:
        """The coefficients of the predictors as they were scaled, with the arguments of the fit's own ``coef``."""
        sizes = self.ncomp if ncomp is None else ncomp
        return prediction.coefficients(self, sizes, comps, flag(intercept, "intercept"))

    @public
    def predict(
        self,
        newdata: TableLike | None = None,
        ncomp: SizesLike | None = None,
        comps: SizesLike | None = None,
        type: str = "response",
    ) -> RArray | ByRows:
        """Predict new rows, with the arguments and the results of the fit's own ``predict``."""
        if newdata is None:
            refuse_without_rows("predict() without newdata")
        kind = match_option(type, ("response", "scores"), "type")
        rows = new_rows(self.design, self.predictors, newdata)
        return prediction.predict(self, rows.x, rows.row_labels, np.asarray, ncomp, comps, kind)

    @public
    def to_r(self, ncomp: int | None = None) -> str:
        """The source of an R function of a data frame, which predicts from `ncomp` components; by default all."""
        from rstyle.rsource import Score, function_source

        if ncomp is not None and np.size(ncomp) != 1:
            raise InputError(f"to_r() takes one ncomp, not {np.size(ncomp)}")
        estimates = np.array(self.coef(ncomp, intercept=True))[:, :, 0]
        estimates[1:] /= self.x_scale[:, None]
        return function_source(self.design, Score(estimates, "identity", self.responses))

    def _heading(self) -> str:
        return f"Saved {'pcr' if self.method == 'svdpc' else 'plsr'}: {self.formula()}"

    def _coefficient_tables(self) -> list[Part]:
        estimates = np.asarray(self.coef(intercept=True))[:, :, 0]
        table = RMatrix(estimates, ["(Intercept)", *self.predictors], list(self.responses))
        return [f"Coefficients with {self.ncomp} components:", table]
