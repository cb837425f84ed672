"""The result of ``cv_glmnet``: the error curves, the choices made from them, and the generics."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.graphics import graphical
from rstyle.penalized.assessment.measures import CONCORDANCES
from rstyle.penalized.fitting.interpolation import in_use
from rstyle.penalized.outputs.step_index import along_path, step_labels
from rstyle.penalized.points import Points
from rstyle.penalized.predictor import RULES, Chosen, Query, choose_by_rule
from rstyle.penalized.refitting import Refittable
from rstyle.penalized.reports import summaries, text
from rstyle.penalized.result import GlmnetFit
from rstyle.penalized.saved import SavedPath
from rstyle.resampling import choose_simplest
from rstyle.results import Call, Part, PlainVector, RArray, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRow, ByRows, by_row
from rstyle.results.lists import NamedList
from rstyle.rtext.numbers import as_character, round_decimals
from rstyle.runtime.arguments import flag

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TIE = 1e-14


class ErrorCurve(NamedTuple):
    mean: np.ndarray
    standard_error: np.ndarray


class Choice(NamedTuple):
    """The point that a rule picks."""

    place: int  # on the curve, from 0
    lambda_: float
    gamma: float
    mean: float
    standard_error: float
    nonzero: int


@dataclass(frozen=True, eq=False, repr=False)
class CvGlmnet(Refittable):
    """A cross-validated path. A component that was not asked for is None.

    Attributes
    ----------
    lambda_, cvm, cvsd, cvup, cvlo : Series
        The penalties, the mean error, its standard error, and the mean plus and minus that; indexed from 1.
    nzero : Series
        The number of non-zero coefficients; for an ungrouped multinomial fit, the median over the classes.
    lambda_min, lambda_1se : float
        The lambda with the best error, and the largest within one standard error of that.
    index : DataFrame
        Their positions, from 1.
    name : Series
        The measure's label.
    glmnet_fit : GlmnetFit
        The fit to all the rows.
    fit_preval, foldid
        With ``keep=True``, each row's linear predictors from the fit that left it out, and its fold.
    relaxed : dict
        With ``relax=True``, each gamma's curve (``statlist``), and the choices among all pairs of lambda and gamma.
    """

    call: Call
    glmnet_fit: GlmnetFit
    _measure: str
    _named_errors: bool  # R names the errors after the steps only when they are not grouped
    _steps: np.ndarray  # the steps of the path that could be scored
    error_curves: dict[float, ErrorCurve]  # by gamma; 1 is the path itself
    gamma_grid: tuple[float, ...]  # the gammas to choose among; empty unless the fit is relaxed
    fold_count: int
    _held_out: dict[float, np.ndarray] | None
    _folds: np.ndarray | None
    _row_labels: pd.Index | None

    def keys(self) -> list[str]:
        """The components' names in R."""
        curve = ["lambda", "cvm", "cvsd", "cvup", "cvlo", "nzero", "call", "name", "glmnet.fit"]
        kept = [] if self._folds is None else ["fit.preval", "foldid"]
        chosen = ["lambda.min", "lambda.1se", "index"]
        return [*curve, *chosen, *kept, "relaxed"] if self.gamma_grid else [*curve, *kept, *chosen]

    @property
    def path_fit(self) -> GlmnetFit:
        return self.glmnet_fit

    @property
    def design(self) -> Design:  # type: ignore[override]
        return self.glmnet_fit.design

    @property
    def nobs(self) -> int:
        return self.glmnet_fit.nobs

    @property
    def measure_label(self) -> str:
        return self.path_fit.path_family.measures[self._measure]

    @cached_property
    def lambda_values(self) -> np.ndarray:
        return self.path_fit.solved_path.lambdas[self._steps]

    @cached_property
    def nonzero_counts(self) -> np.ndarray:
        path = self.path_fit.solved_path
        if self.path_fit.grouped is False:
            return np.ceil(np.median(np.count_nonzero(path.coefficients, axis=2), axis=1)).astype(int)[self._steps]
        return np.asarray(in_use(path).sum(axis=1)[self._steps])

    def _choices_among(self, gammas: tuple[float, ...]) -> dict[str, Choice]:
        """Each rule's choice. A larger lambda counts as simpler, and after that a larger gamma."""
        order = gammas[::-1]
        mean, spread = np.array([self.error_curves[gamma] for gamma in order]).transpose(1, 2, 0).reshape(2, -1)
        loss = -mean if self._measure in CONCORDANCES else mean
        # Counts of errors or of pairs often tie, and rounding must not then decide against the simpler model.
        least = loss.min()
        chosen = choose_simplest(np.where(loss - least <= _TIE * abs(least), least, loss), spread)
        choices = {}
        for rule, pair in zip(RULES, chosen, strict=True):
            place, mix = divmod(pair, len(order))
            choices[rule] = Choice(
                place=place,
                lambda_=float(self.lambda_values[place]),
                gamma=order[mix],
                mean=float(mean[pair]),
                standard_error=float(spread[pair]),
                nonzero=int(self.nonzero_counts[place]),
            )
        return choices

    @cached_property
    def _plain_choices(self) -> dict[str, Choice]:
        return self._choices_among((1.0,))

    @cached_property
    def choices(self) -> dict[str, Choice]:
        return self._choices_among(self.gamma_grid) if self.gamma_grid else self._plain_choices

    @property
    def lambda_(self) -> RVector:
        return along_path(self.lambda_values, self.step_labels, named=False)

    @property
    def step_labels(self) -> pd.Index:
        return step_labels(self.path_fit.dim[1])[self._steps]

    def _errors(self, values: np.ndarray) -> RVector:
        return along_path(values, self.step_labels, self._named_errors)

    @property
    def cvm(self) -> RVector:
        return self._errors(self.error_curves[1].mean)

    @property
    def cvsd(self) -> RVector:
        return self._errors(self.error_curves[1].standard_error)

    @property
    def cvup(self) -> RVector:
        return self._errors(np.add(*self.error_curves[1]))

    @property
    def cvlo(self) -> RVector:
        return self._errors(np.subtract(*self.error_curves[1]))

    @property
    def nzero(self) -> RVector:
        return along_path(self.nonzero_counts, self.step_labels)

    @property
    def name(self) -> RVector:
        return RVector({self._measure: self.measure_label})

    @property
    def lambda_min(self) -> float:
        return self._plain_choices["min"].lambda_

    @property
    def lambda_1se(self) -> float:
        return self._plain_choices["1se"].lambda_

    @property
    def index(self) -> RMatrix:
        return RMatrix({"Lambda": [choice.place + 1 for choice in self._plain_choices.values()]}, index=list(RULES))

    @property
    def foldid(self) -> ByRow | None:
        return None if self._folds is None else by_row(self._folds, self._row_labels, named=False)

    @property
    def fit_preval(self) -> ByRow | ByRows | RArray | NamedList | None:
        if self._held_out is None:
            return None
        points = self.path_fit.points_of(self.path_fit.solved_path, self.path_fit.step_labels)
        fits = {key: points.predictions(eta.copy(), "link", self._row_labels) for key, eta in self._held_out.items()}
        return NamedList({_gamma_label(gamma): fit for gamma, fit in fits.items()}) if self.gamma_grid else fits[1]

    @cached_property
    def relaxed(self) -> NamedList | None:
        if not self.gamma_grid:
            return None
        choices = self.choices
        places = [(choice.place + 1, self.gamma_grid.index(choice.gamma) + 1) for choice in choices.values()]
        return NamedList(
            statlist=NamedList({_gamma_label(gamma): self._statistics(gamma) for gamma in self.gamma_grid}),
            gamma=PlainVector.of(np.array(self.gamma_grid)),
            **{f"lambda.{rule}": choice.lambda_ for rule, choice in choices.items()},
            **{f"gamma.{rule}": choice.gamma for rule, choice in choices.items()},
            **{f"nzero.{rule}": choice.nonzero for rule, choice in choices.items()},
            index=RMatrix(places, index=list(RULES), columns=["Lambda", "Gamma"]),
        )

    def _statistics(self, gamma: float) -> NamedList:
        mixed = replace(self, error_curves={1.0: self.error_curves[gamma]})
        return NamedList({name: mixed[name] for name in ("lambda", "cvm", "cvsd", "cvup", "cvlo", "nzero")})

    @cached_property
    def _chosen(self) -> dict[str, Chosen]:
        plain = self._plain_choices
        return {rule: Chosen(pick.lambda_, pick.gamma, plain[rule].lambda_) for rule, pick in self.choices.items()}

    def points_for(self, query: Query) -> Points:
        return choose_by_rule(self.path_fit, query, self._chosen)

    def without_rows(self) -> SavedPath:
        return SavedPath.of(self.path_fit, self._chosen)

    @property
    def r_classes(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("cv.relaxed", "cv.glmnet") if self.gamma_grid else ("cv.glmnet",)

    def print_text(self, digits: int) -> str:
        return text.cv_text(self, digits)

    def _text(self) -> str:
        return text.cv_text(self)

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", f"Measure: {self.measure_label}", text.choice_table(self)]

    def summary(self) -> summaries.CvSummary:
        """The two choices of lambda with their errors, and the coefficients of the variables that either keeps."""
        return summaries.summarise_cv(self)

    def tidy(self) -> RFrame:
        """broom's table: a row for each lambda, with the error, its standard error and the number of variables."""
        mean, spread = self.error_curves[1]
        bounds = {"conf.low": mean - spread, "conf.high": mean + spread}
        return RFrame(
            {
                "lambda": self.lambda_values,
                "estimate": mean,
                "std.error": spread,
                **bounds,
                "nzero": self.nonzero_counts,
            }
        )

    def glance(self) -> RFrame:
        """broom's one-row table: ``lambda.min``, ``lambda.1se`` and ``nobs``."""
        return RFrame({"lambda.min": [self.lambda_min], "lambda.1se": [self.lambda_1se], "nobs": [self.path_fit.nobs]})

    @graphical
    def plot(self, sign_lambda: int = -1, se_bands: bool = True, *, ax: Axes | None = None) -> Axes:
        """Draw the error against log lambda, with a line at each choice and the model's size along the top.

        Parameters
        ----------
        sign_lambda : {-1, 1}
            The sign by which log lambda is multiplied.
        se_bands : bool
            For a relaxed fit, which has a curve for each gamma, whether to shade their standard errors.
        ax : Axes, optional
            Where to draw.

        Returns
        -------
        Axes
        """
        from rstyle.penalized.reports.plots import plot_cv

        return plot_cv(self, sign_lambda, flag(se_bands, "se_bands"), ax)


def _gamma_label(gamma: float) -> str:
    return f"g:{as_character(float(round_decimals(gamma, 2)))}"
