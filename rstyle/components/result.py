"""The fit that ``pcr`` and ``plsr`` return."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from rstyle.components import prediction, text
from rstyle.components.cross_validation import Validation
from rstyle.components.extraction import Components
from rstyle.components.loadings import Loadings
from rstyle.components.saved import SavedComponents
from rstyle.components.signatures import SizesLike
from rstyle.components.summaries import ComponentSummary, summarise
from rstyle.design import Design, ModelData
from rstyle.design.from_formula import FromFormula
from rstyle.graphics import Panels, PanelsLike, graphical
from rstyle.results import Call, Part, RArray, Result, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRows, frame_by_row, matrix_by_row
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import flag, match_option, public
from rstyle.values import Positions, Vector


@dataclass(frozen=True, eq=False, repr=False)
class ComponentFit(FromFormula, Result):
    """A regression on 1, 2, ..., ``ncomp`` components, with the components of R's ``mvr``.

    Coefficients, fitted values and residuals are arrays of rows by responses by numbers of components.
    """

    r_classes = ("mvr",)

    call: Call
    ncomp: int
    method: str
    center: bool
    nobjOrig: int
    model_data: ModelData
    y_values: np.ndarray
    predictor_names: tuple[str, ...]
    response_names: tuple[str, ...]
    _is_scaled: bool
    extracted: Components
    validation_record: Validation | None

    r_internals: ClassVar = {"ncomp": ("fit.time",), "model": ("terms",)}

    def keys(self) -> list[str]:
        """The components' names in R; ``names(fit)`` gives the same."""
        names = ["coefficients", "scores", "loadings"]
        if self.method not in ("svdpc", "simpls"):
            names += ["loading.weights", "Yscores"]
        names += ["Yloadings", "projection", "Xmeans", "Ymeans", "fitted.values", "residuals", "Xvar", "Xtotvar"]
        names += ["ncomp", "method", "center"]
        if self._is_scaled:
            names.append("scale")
        if self.validation_record is not None:
            names.append("validation")
        return [*names, "call", "model", "nobjOrig", "nobj"]

    @cached_property
    def score_values(self) -> np.ndarray:
        return self.extracted.scores(self.model_data.x)

    @property
    def _component_names(self) -> list[str]:
        return text.component_names(range(1, self.ncomp + 1))

    def _by_row(self, values: np.ndarray, padded: bool = False) -> RArray:
        labels = self.model_data.padded_labels if padded else self.model_data.row_labels
        sizes = text.size_names(range(1, self.ncomp + 1))
        return RArray.of(self.model_data.pad(values) if padded else values, labels, self.response_names, sizes)

    @property
    def coefficients(self) -> RArray:
        return self.without_rows().coefficients

    @property
    def scores(self) -> ByRows:
        return matrix_by_row(self.score_values.copy(), self.model_data.row_labels, self._component_names)

    @property
    def loadings(self) -> Loadings:
        return Loadings(self.extracted.loadings.T, list(self.predictor_names), self._component_names, copy=True)

    @property
    def loading_weights(self) -> Loadings:
        return Loadings(self.extracted.weights.T, list(self.predictor_names), self._component_names, copy=True)

    @property
    def Yloadings(self) -> Loadings:
        return Loadings(self.extracted.y_loadings.T, list(self.response_names), self._component_names, copy=True)

    @property
    def Yscores(self) -> ByRows:
        """What earlier components left of the responses, projected on each component's ``Yloadings``."""
        loadings = self.extracted.y_loadings
        squares = (loadings**2).sum(axis=1)
        left = np.einsum("nra,ar->na", np.asarray(self.residuals), loadings) / np.where(squares > 0, squares, np.inf)
        return matrix_by_row(left + self.score_values, self.model_data.row_labels, self._component_names)

    @property
    def projection(self) -> RMatrix:
        return RMatrix(self.extracted.projection.T, list(self.predictor_names), self._component_names, copy=True)

    @property
    def Xmeans(self) -> RVector:
        return RVector(self.extracted.x_means / self.extracted.scale, list(self.predictor_names))

    @property
    def Ymeans(self) -> RVector:
        return RVector(self.extracted.y_means, list(self.response_names), copy=True)

    @property
    def fitted_values(self) -> RArray:
        return self._by_row(self.extracted.predictions(self.score_values))

    @property
    def residuals(self) -> RArray:
        return self._by_row(self.y_values[:, :, None] - self.extracted.predictions(self.score_values))

    @property
    def Xvar(self) -> RVector:
        return RVector(self.extracted.score_squares * (self.extracted.loadings**2).sum(axis=1), self._component_names)

    @property
    def Xtotvar(self) -> float:
        return float(self.extracted.x_squares.sum())

    @property
    def scale(self) -> RVector | None:
        return RVector(self.extracted.scale, list(self.predictor_names), copy=True) if self._is_scaled else None

    @property
    def validation(self) -> NamedList | None:
        """The cross-validation's ``pred``, ``PRESS0``, ``PRESS``, ``adj`` and ``segments`` (positions from 1)."""
        if self.validation_record is None:
            return None
        rows, responses, sizes = self.nobj, list(self.response_names), text.size_names(range(1, self.ncomp + 1))
        segments = enumerate(self.validation_record.segments.parts, 1)
        return NamedList(
            method="CV",
            pred=self._by_row(self.validation_record.predictions.copy()),
            PRESS0=RVector(self.y_values.var(axis=0) * rows**3 / (rows - 1) ** 2, responses),
            PRESS=RMatrix(self.validation_record.press, responses, sizes, copy=True),
            adj=RMatrix(self.validation_record.adjustment, responses, sizes, copy=True),
            segments=NamedList({f"V{place}": Positions(part + 1) for place, part in segments}),
            ncomp=self.ncomp,
        )

    @property
    def model(self) -> RFrame | Vector:
        return frame_by_row(self.model_data.frame())

    @property
    def nobj(self) -> int:
        return len(self.y_values)

    @property
    def design(self) -> Design:  # type: ignore[override]
        return self.model_data.design

    def _own_rows(self) -> ModelData:
        return self.model_data

    def nobs(self) -> int:
        """The number of rows that the fit used."""
        return self.nobj

    def fitted(self) -> RArray:
        """The fitted values, for each number of components; under ``na.exclude``, NaN for the incomplete rows."""
        return self._by_row(np.asarray(self.fitted_values), padded=True)

    def _residuals(self) -> RArray:
        return self._by_row(np.asarray(self.residuals), padded=True)

    @public
    def coef(self, ncomp: SizesLike | None = None, comps: SizesLike | None = None, intercept: bool = False) -> RArray:
        """The coefficients of the predictors as they were scaled.

        Parameters
        ----------
        ncomp : int or vector, optional
            The models' numbers of components; by default the largest.
        comps : int or vector, optional
            Instead, the components whose own contributions are wanted.
        intercept : bool, default False
            Whether the intercept comes first. It does not apply to ``comps``.

        Returns
        -------
        RArray
            Predictors by responses by models; ``to_frame()`` gives a table.
        """
        return self.without_rows().coef(ncomp, comps, intercept)

    @public
    def predict(
        self,
        newdata: TableLike | None = None,
        ncomp: SizesLike | None = None,
        comps: SizesLike | None = None,
        type: str = "response",
    ) -> RArray | ByRows:
        """Predictions or scores.

        Parameters
        ----------
        newdata : data frame or matrix, optional
            The formula's variables, or the matrix of predictors itself. By default, the fit's own rows.
        ncomp : int or vector, optional
            The models' numbers of components; by default all.
        comps : int or vector, optional
            Instead, the components of one model.
        type : {"response", "scores"}
            What to give.

        Returns
        -------
        RArray or DataFrame
            Rows by responses by models; a matrix for ``comps`` and for scores.
        """
        if newdata is not None:
            return self.without_rows().predict(newdata, ncomp, comps, type)
        model, kind = self.model_data, match_option(type, ("response", "scores"), "type")
        return prediction.predict(self.without_rows(), model.x, model.padded_labels, model.pad, ncomp, comps, kind)

    @public
    def to_r(self, ncomp: int | None = None) -> str:
        """The source of an R function of a data frame, which gives the predictions of one model.

        It holds the coefficients, levels, contrasts and knots, and needs only the packages that come with R.

        Parameters
        ----------
        ncomp : int, optional
            The model's number of components; by default the largest.
        """
        return self.without_rows().to_r(ncomp)

    def without_rows(self) -> SavedComponents:
        parts = self.extracted
        return SavedComponents(
            design=self.model_data.design,
            nobs=self.nobj,
            method=self.method,
            predictors=self.predictor_names,
            responses=self.response_names,
            x_means=parts.x_means,
            y_means=parts.y_means,
            x_scale=parts.scale,
            # A product's last bit depends on how its factors lie in memory, and a file gives them row by row.
            directions=np.ascontiguousarray(parts.projection),
            y_loadings=np.ascontiguousarray(parts.y_loadings),
        )

    @public
    def summary(self, what: str | Sequence[str] = "all", digits: int = 4, print_gap: int = 2) -> ComponentSummary:
        """The cross-validated errors and the variance explained.

        Parameters
        ----------
        what : {"all", "validation", "training"}
            The parts to show.
        digits, print_gap : int
            The significant figures, and the spaces between columns.

        Returns
        -------
        ComponentSummary
        """
        return summarise(self, what, digits, print_gap)

    @public
    def tidy(self, ncomp: SizesLike | None = None) -> RFrame:
        """The coefficients as a data frame.

        Parameters
        ----------
        ncomp : int or vector, optional
            The models' numbers of components; by default the largest.

        Returns
        -------
        DataFrame
            The columns ``term``, ``ncomp`` and ``estimate``, after ``response`` if there are several.
        """
        sizes = prediction.checked_sizes(self.ncomp, self.ncomp if ncomp is None else ncomp, "ncomp")
        values = np.asarray(self.coef(sizes, intercept=True))
        term, response, size = np.indices(values.shape).reshape(3, -1, order="F")
        columns = {"response": np.array(self.response_names)[response]} if len(self.response_names) > 1 else {}
        columns |= {"term": np.array(["(Intercept)", *self.predictor_names])[term], "ncomp": sizes[size]}
        return RFrame(columns | {"estimate": values.ravel(order="F")})

    @graphical
    def plot(
        self,
        plottype: str = "prediction",
        *,
        ncomp: SizesLike | None = None,
        comps: SizesLike | None = None,
        which: str | None = None,
        newdata: TableLike | None = None,
        val_type: str = "RMSEP",
        line: bool = False,
        ax: PanelsLike = None,
    ) -> Panels:
        """Draw the fit.

        Parameters
        ----------
        plottype : {"prediction", "validation", "coefficients", "scores", "loadings", "correlation"}
            Predicted against measured values; the error by number of components; the coefficients or the loadings by
            predictor; the rows' scores, or the predictors' correlations with them, for each pair of components.
        ncomp : int or vector, optional
            The models to show.
        comps : int or vector, optional
            The components to show, in the last three types; by default the first two.
        which : {"train", "validation", "test"}, optional
            The predictions to show; by default the last of these that there is.
        newdata : data frame, optional
            Test data.
        val_type : {"RMSEP", "MSEP", "R2"}
            The measure of a validation plot.
        line : bool, default False
            Whether to add the line of perfect prediction.
        ax : Axes or array of Axes, optional
            Where to draw.

        Returns
        -------
        Axes or array of Axes
        """
        from rstyle.components.plots import plot_fit

        return plot_fit(self, plottype, ncomp, comps, which, newdata, val_type, flag(line, "line"), ax)

    def _text(self) -> str:
        return f"{text.heading(self.method, self.validation_record)}\nCall:\n{text.one_line(self.call)}"

    def _tables(self) -> list[Part]:
        return [self._text()]
