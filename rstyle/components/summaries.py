"""The numbers that judge a fit: its errors of prediction, and the variance that it explains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.components import text
from rstyle.components.prediction import checked_sizes, predictions
from rstyle.components.signatures import SizesLike
from rstyle.components.variables import complete_test_rows
from rstyle.errors import InputError
from rstyle.graphics import Panels, PanelsLike, graphical
from rstyle.results import Part, RArray, Result, RFrame, RMatrix
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import flag, match_option, whole_number

if TYPE_CHECKING:
    from rstyle.components.result import ComponentFit

MEASURES = ("RMSEP", "MSEP", "R2")


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Result):
    """R's ``mvrVal``. ``val`` is estimates by responses by models, whose sizes are ``comps``; 0 is the intercept."""

    r_classes = ("mvrVal",)

    val: RArray
    type: str
    comps: np.ndarray
    cumulative: bool

    _components = ("val", "type", "comps", "cumulative")

    def _axes(self) -> list[pd.Index]:
        """The names of the estimates, of the responses and of the models."""
        return [names for names in self.val.dimnames or () if names is not None]

    def by_response(self) -> list[tuple[str, pd.DataFrame]]:
        estimates, responses, models = self._axes()
        return [(name, pd.DataFrame(self.val[:, place], estimates, models)) for place, name in enumerate(responses)]

    def _text(self) -> str:
        return text.assessment_text(self.by_response(), 4, 2)

    def _tables(self) -> list[Part]:
        return self.titled_tables()

    def titled_tables(self) -> list[Part]:
        return [part for name, table in self.by_response() for part in (f"{self.type} of {name}", table)]

    def tidy(self) -> RFrame:
        """The values as a data frame, with the columns ``response``, ``estimate``, ``model`` and the measure's name."""
        places = np.indices(self.val.shape).reshape(3, -1)
        estimate, response, model = (names[at] for names, at in zip(self._axes(), places, strict=True))
        return RFrame({"response": response, "estimate": estimate, "model": model, self.type: np.ravel(self.val[:])})

    @graphical
    def plot(
        self,
        *,
        type: str = "l",
        legendpos: str | None = None,
        xlab: str = "number of components",
        ylab: str | None = None,
        main: str | None = None,
        ax: PanelsLike = None,
    ) -> Panels:
        """Draw the measure against the number of components, in a panel for each response.

        Parameters
        ----------
        type, legendpos, xlab, ylab, main, ax
            As in `validationplot`.

        Returns
        -------
        Axes or array of Axes
        """
        from rstyle.components.curve_plots import plot_assessment

        return plot_assessment(self, type, legendpos, xlab, ylab, main, ax)


@dataclass(frozen=True, eq=False, repr=False)
class ComponentSummary(Result):
    """A fit's cross-validated ``RMSEP``, and the cumulative percentages of variance ``explained``."""

    RMSEP: Assessment | None
    explained: RMatrix | None
    _heading: str
    _segments: str
    _left_out: int
    _digits: int
    _gap: int

    _components = ("RMSEP", "explained")

    def _text(self) -> str:
        pieces = [self._heading]
        if self.RMSEP is not None:
            table = text.assessment_text(self.RMSEP.by_response(), self._digits, self._gap)
            pieces.append(f"{text.VALIDATION_TITLE}\n{self._segments}\n{table}")
        if self.explained is not None:
            pieces.append(f"{text.TRAINING_TITLE}\n{text.table_text(self.explained, self._digits, self._gap)}")
        body = ("\n\n" if self.RMSEP is not None else "\n").join(pieces)
        return "\n".join([body, *text.left_out_lines(self._left_out)])

    def _tables(self) -> list[Part]:
        parts: list[Part] = [self._heading]
        if self.RMSEP is not None:
            parts += [f"{text.VALIDATION_TITLE}\n{self._segments}", *self.RMSEP.titled_tables()]
        if self.explained is not None:
            parts += [text.TRAINING_TITLE, self.explained]
        return [*parts, *text.left_out_lines(self._left_out)]


def summarise(fit: ComponentFit, what: str | Sequence[str], digits: int, gap: int) -> ComponentSummary:
    parts = {match_option(part, ("all", "validation", "training"), "what") for part in np.ravel(what).tolist()}
    errors = explained = None
    if fit.validation_record is not None and parts & {"all", "validation"}:
        errors = assess(fit, "RMSEP")
    if parts & {"all", "training"}:
        of_y = np.asarray(assess(fit, "R2", "train", intercept=False).val)[0]
        shares = np.vstack([fit.Xvar.to_numpy().cumsum() / fit.Xtotvar, of_y])
        explained = RMatrix(100 * shares, ["X", *fit.response_names], text.size_names(range(1, fit.ncomp + 1)))
    heading = text.summary_heading(fit.nobj, len(fit.predictor_names), len(fit.response_names), fit.method, fit.ncomp)
    segments = "" if fit.validation_record is None else text.segments_line(fit.validation_record)
    layout = whole_number(digits, "digits", 1, 22), whole_number(gap, "print_gap", 0, 80)
    return ComponentSummary(errors, explained, heading, segments, fit.nobjOrig - fit.nobj, *layout)


def assess(
    fit: ComponentFit,
    measure: str,
    estimate: str | Sequence[str] | None = None,
    newdata: TableLike | None = None,
    ncomp: SizesLike | None = None,
    comps: SizesLike | None = None,
    intercept: bool | None = None,
) -> Assessment:
    """One of `MEASURES`, for each estimate, response and model."""
    cumulative = comps is None
    sizes = checked_sizes(fit.ncomp, ncomp, "ncomp") if cumulative else checked_sizes(fit.ncomp, comps, "comps")
    estimates = _estimates(fit, measure, estimate, newdata is not None)
    if not cumulative and {"CV", "adjCV"} & set(estimates):
        raise InputError("cross-validation does not apply to comps; pass estimate='train', or newdata")
    values = np.array([_measured(fit, measure, kind, newdata, sizes, cumulative) for kind in estimates])
    names = text.size_names(sizes) if cumulative else [f"(Intercept), Comp {', '.join(map(str, sizes))}"]
    with_intercept = cumulative if intercept is None else flag(intercept, "intercept")
    if with_intercept:
        val = RArray.of(values, estimates, fit.response_names, ["(Intercept)", *names])
        return Assessment(val, measure, np.append(0, sizes), cumulative)
    return Assessment(RArray.of(values[:, :, 1:], estimates, fit.response_names, names), measure, sizes, cumulative)


def _estimates(fit: ComponentFit, measure: str, estimate: str | Sequence[str] | None, has_test: bool) -> list[str]:
    validated = ["CV"] if measure == "R2" else ["CV", "adjCV"]
    available = [] if fit.validation_record is None else validated
    if estimate is None:
        return ["test"] if has_test else available or ["train"]
    options = ("all", "train", *validated, "test")
    chosen = [match_option(kind, options, "estimate") for kind in np.ravel(estimate).tolist()]
    if "all" in chosen:
        return ["train", *available, "test"] if has_test else ["train", *available]
    if not available and set(chosen) & set(validated):
        raise InputError("the fit has no cross-validation; refit it with validation='CV' or 'LOO'")
    return chosen


def _measured(
    fit: ComponentFit, measure: str, kind: str, newdata: TableLike | None, sizes: np.ndarray, cumulative: bool
) -> np.ndarray:
    """One estimate of the measure, as responses by models. The first model has only the intercept."""
    y = fit.y_values
    if kind == "test" or not cumulative:
        x, y = complete_test_rows(fit.design, newdata) if kind == "test" else (fit.model_data.x, y)
        errors = ((predictions(fit.without_rows(), x, sizes, cumulative) - y[:, :, None]) ** 2).mean(axis=0)
    else:
        errors = _own_errors(fit, kind)[:, sizes - 1]
    if kind == "test":
        baseline = ((y - fit.extracted.y_means) ** 2).mean(axis=0)
    else:
        # pls validates the intercept by leaving out one row at a time, whatever the segments.
        baseline = y.var(axis=0) * (1 if kind == "train" else (len(y) / (len(y) - 1)) ** 2)
    errors = np.column_stack([baseline, errors])
    with np.errstate(invalid="ignore", divide="ignore"):
        if measure == "R2":
            return 1 - errors / y.var(axis=0)[:, None]
        return np.sqrt(errors) if measure == "RMSEP" else errors


def _own_errors(fit: ComponentFit, kind: str) -> np.ndarray:
    training = fit.extracted.errors.T / fit.nobj
    if kind == "train" or fit.validation_record is None:
        return training
    validated = fit.validation_record.press / fit.nobj
    # Burman's (1989) correction for the fewer rows of each refit, as Mevik and Cederkvist (2004) apply it.
    return validated if kind == "CV" else validated + training - fit.validation_record.adjustment
