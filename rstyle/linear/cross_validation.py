"""``cv_glm``: the cross-validated prediction error of a fitted model."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, as_frame
from rstyle.errors import ArgumentError, InputError, listing, warn
from rstyle.formulas.scopes import Captured
from rstyle.linear.arguments import changed_arguments, model_from
from rstyle.linear.estimates import LinearFit
from rstyle.linear.glm_inputs import glm_problem
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.result import LinearModel
from rstyle.linear.signatures import FitArguments
from rstyle.numerics.families import gaussian
from rstyle.numerics.irls import Control, GlmProblem, irls
from rstyle.numerics.least_squares import LeastSquares
from rstyle.resampling.folds import choose_folds
from rstyle.results import Call, Part, PlainVector, Result, RVector
from rstyle.rng import sample_places
from rstyle.rng.stream import current_stream
from rstyle.rtext.layout import vector_text
from rstyle.runtime.argument_types import PerRowLike, TableLike
from rstyle.runtime.arguments import public, real_number
from rstyle.runtime.progress import progress
from rstyle.syntax.nodes import names_in
from rstyle.values.coded import Coded
from rstyle.values.tables import read_table

Cost = Callable[[np.ndarray, np.ndarray], float]

# When poly() or scale() is learnt from other rows, its columns change, but the space that they span does not. That
# holds as long as the model also has the terms below them, such as the intercept.
_SAME_SPAN = re.compile(r"(poly|scale)\([^()]*\)")
# The shortcut for leave-one-out divides by one minus the leverage, which is too inexact above this value.
_MOST_LEVERAGE = 1 - 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidatedError(Result):
    """``delta`` holds the estimate of prediction error, and the same adjusted for training on fewer rows."""

    call: Call
    K: int
    delta: PlainVector
    seed: PlainVector
    """The state of the random stream before the folds were drawn."""

    _components = ("call", "K", "delta", "seed")

    def r_text(self) -> str:
        """R's printout, which goes on to list the 626 numbers of the seed."""
        return f"{self._text()}\n$seed\n{self.seed!r}\n"

    def _text(self) -> str:
        return f"$call\n{self.call}\n\n$K\n{vector_text([self.K])}\n\n$delta\n{self.delta!r}\n"

    def _tables(self) -> list[Part]:
        errors = RVector(self.delta.to_numpy(), index=["raw", "adjusted"], name="delta")
        return [f"Call: {self.call}\nFolds: {self.K}", errors]


@public
def cv_glm(
    data: TableLike,
    glmfit: LinearFit,
    cost: Cost | None = None,
    K: int | None = None,
    *,
    foldid: PerRowLike | None = None,
) -> CrossValidatedError:
    """Estimate a model's prediction error by cross-validation.

    Mirrors R's ``boot::cv.glm``, with its folds from R's random stream. Only the rows that the model was fitted to take
    part. Leaving one out of a least-squares fit needs no refitting, and is done from the leverages.

    A column that varies only within one fold, such as a dummy for one row, has no effect on that fold's predictions.
    A level of a factor that only one fold holds is an error.

    Parameters
    ----------
    data : DataFrame or dict
        The data that the model was fitted to.
    glmfit : glm or lm fit
        The model.
    cost : function, optional
        Takes arrays of the responses and of their predictions, and gives a number. By default the mean squared error.
    K : int, optional
        The number of folds; by default one for each row. As in R, it is changed to the nearest number that gives
        folds of about equal size.
    foldid : array_like or str, optional
        Each row's fold, from 1, or the name of a column that holds them, so that methods can share their folds.

    Returns
    -------
    CrossValidatedError
        With ``K`` and ``delta``: the estimate, and the estimate adjusted for bias.

    Examples
    --------
    >>> from rstyle import cv_glm, data, glm
    >>> Auto = data("Auto")
    >>> cv_glm(Auto, glm("mpg ~ horsepower", data=Auto)).delta
    [1] 24.23151 24.23114
    """
    call = Call.capture(cv_glm, {"data": data, "glmfit": glmfit, "cost": cost, "K": K, "foldid": foldid})
    if not isinstance(glmfit, LinearModel | GeneralizedLinearModel):
        raise ArgumentError(f"glmfit must be a glm or lm fit, not a {type(glmfit).__name__}; the data comes first")
    if cost is not None and not callable(cost):
        raise ArgumentError(f"cost must be a function of the responses and predictions, not {cost!r}; did you mean K=?")
    model = glmfit.model_data
    if isinstance(glmfit, GeneralizedLinearModel):
        problem = glmfit.problem
    else:
        problem = glm_problem(model, gaussian(), Control())
    _require_same_data(glmfit, data, problem)
    seed = PlainVector.of(current_stream().as_random_seed())
    count, folds = _drawn_folds(model.n_rows, K) if foldid is None else _given_folds(model, data, foldid, K)
    same_columns = _keeps_span(model.design)
    is_linear = (problem.family.family, problem.family.link) == ("gaussian", "identity")
    if same_columns and is_linear and count == model.n_rows and glmfit.leverages.max() < _MOST_LEVERAGE:
        held_out, overall = _without_refitting(glmfit, problem.y, cost)
    else:
        predictions = _refitted(glmfit, problem, folds, None if same_columns else _fitted_rows(model, data))
        held_out, overall = _average_costs(predictions, problem.y, cost or _squared_error, count)
    apparent = _cost_of(cost or _squared_error, problem.y, glmfit.mu)
    return CrossValidatedError(call, count, PlainVector.of([held_out, held_out + apparent - overall]), seed)


def _squared_error(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean((y - predicted) ** 2))


def _cost_of(cost: Cost, y: np.ndarray, predicted: np.ndarray) -> float:
    return real_number(cost(y.copy(), predicted.copy()), "the value of cost")


def _require_same_data(fit: LinearFit, data: TableLike, problem: GlmProblem) -> None:
    model = fit.model_data
    arguments = changed_arguments(fit.arguments, {"data": data, "formula": model.design.formula})
    again = model_from(arguments, model.design.variables)
    y = glm_problem(again, problem.family, problem.control).y
    if not (np.array_equal(again.x, model.x) and np.array_equal(y, problem.y)):
        raise InputError("data is not the data that glmfit was fitted to; fit the model to it first")


def _drawn_folds(rows: int, wanted: int | None) -> tuple[int, np.ndarray]:
    count = _fold_count(rows, wanted)
    return count, sample_places(count * math.ceil(rows / count), rows) % count


def _given_folds(model: ModelData, data: TableLike, foldid: object, wanted: int | None) -> tuple[int, np.ndarray]:
    if isinstance(foldid, str):
        foldid = read_table(data, "data").require(foldid)
    folds, sizes = choose_folds(model, None, foldid, fewest=2)
    if wanted is not None and wanted != len(sizes):
        raise ArgumentError(f"K is {wanted}, but foldid gives {len(sizes)} folds; give only one of them")
    return len(sizes), np.asarray(folds)


def _fold_count(rows: int, wanted: int | None) -> int:
    """The number of folds nearest to the one wanted that gives them nearly equal sizes. A tie goes to the larger."""
    if rows < 2:
        raise InputError("cross-validation needs at least two rows")
    asked = rows if wanted is None else real_number(wanted, "K", 2, rows)
    possible = np.rint(rows / np.arange(1, rows // 2 + 1))
    count = int(possible[np.abs(possible - round(asked)).argmin()])
    if count != asked:
        warn(f"K has been set to {count}")
    return count


def _keeps_span(design: Design) -> bool:
    """Whether the columns span the same space whichever rows their bases are learnt from."""
    bases = design.learnt
    terms = {*design.terms.variable_sets, *([frozenset()] if design.intercept else [])}
    return all(map(_SAME_SPAN.fullmatch, bases)) and all(
        term - {basis} in terms for term in terms for basis in term & bases
    )


def _without_refitting(fit: LinearFit, y: np.ndarray, cost: Cost | None) -> tuple[float, float]:
    """What `_average_costs` gives for leaving one row out of a least-squares fit, computed without any refit.

    Without row i the fitted values move by -Z z_i w_i e_i / (1 - h_i), where Z = X R⁻¹ and z_i is its row.
    """
    errors = y - fit.mu
    rotated = fit.solution.combine(fit.model_data.x, fit.solution.inverse)
    moves = rotated * (fit.working_weights * errors / (1 - fit.leverages))[:, None]
    if cost is not None:
        predictions = ((np.array([row]), fit.mu - rotated @ move) for row, move in enumerate(moves))
        return _average_costs(predictions, y, cost, len(y))
    rise = 2 * moves.sum(axis=0) @ (errors @ rotated) + np.vdot(moves.T @ moves, rotated.T @ rotated)
    return float(np.mean((errors / (1 - fit.leverages)) ** 2)), float((errors @ errors + rise / len(y)) / len(y))


def _average_costs(
    predictions: Iterator[tuple[np.ndarray, np.ndarray]], y: np.ndarray, cost: Cost, count: int
) -> tuple[float, float]:
    """The mean cost of the folds' fits on their held-out rows, and on all rows, weighted by the folds' sizes."""
    held_out = overall = 0.0
    with progress(count, "Cross-validating") as bar:
        for fold, predicted in predictions:
            share = len(fold) / len(y)
            held_out += share * _cost_of(cost, y[fold], predicted[fold])
            overall += share * _cost_of(cost, y, predicted)
            bar.advance()
    return held_out, overall


def _fitted_rows(model: ModelData, data: TableLike) -> pd.DataFrame:
    """The rows from which each fold learns its bases. Variables outside the data cannot be split with them."""
    design, count = model.design, len(model.selection.labels)
    used = {name for expression in design.terms.expressions for name in names_in(expression)}
    lengths = {name: kept.length for name, kept in design.variables.items() if isinstance(kept, Captured)}
    if outside := [name for name, length in lengths.items() if name in used and length == count]:
        raise InputError(
            f"{listing(sorted(design.learnt))} must be learnt again in each fold, so the model's variables must be "
            f"columns of data; fit it with {listing(outside)} in data="
        )
    return as_frame(data, "data").iloc[model.positions]


def _refitted(
    fit: LinearFit, problem: GlmProblem, folds: np.ndarray, data: pd.DataFrame | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each fold's rows, and the means of all rows from a fit without them. With ``data``, bases are learnt anew."""
    model = fit.model_data
    given = fit.arguments.get("start")
    start = None if given is None else np.asarray(given, dtype=float)
    for number in np.unique(folds):
        fold, others = np.flatnonzero(folds == number), np.flatnonzero(folds != number)
        x = model.x if data is None else _relearnt(fit, data, others)
        step = irls(x.T.take(others, axis=1).T, model.intercept, problem.take(others), start).step
        if (unknown := step.inestimable(x[fold])).any():
            _check_unseen_rows(model, step, x, fold[unknown], others)
        with np.errstate(all="ignore"):
            predicted = problem.family.linkinv(step.predict(x) + problem.offset)
        yield fold, predicted


def _check_unseen_rows(
    model: ModelData, step: LeastSquares, x: np.ndarray, rows: np.ndarray, others: np.ndarray
) -> None:
    """Refuse held-out rows that the fit to the others cannot estimate, unless only constant columns are to blame.

    A column that is constant in the other rows simply has no effect. But if several columns depend on each other
    there, the prediction would depend on which of them was set aside as aliased.
    """
    constant = step.aliased[int(model.intercept) :] & (x[others] == x[others[0]]).all(axis=0)
    refused = step.inestimable(np.where(constant, x[others[0]], x[rows]))
    for variable in model.evaluated.values():
        if isinstance(variable, Coded) and variable.kind != "logical":
            refused |= ~np.isin(variable.codes[rows], variable.codes[others])
    if refused.any():
        raise InputError(
            f"rows {listing(model.row_labels[rows[refused]])} cannot be predicted from the other folds, which "
            "lack their level or their combination of values; merge rare levels or drop those rows"
        )
    warn(
        f"prediction from rank-deficient fit: {listing(np.array(model.column_names)[constant])} does not vary "
        f"without rows {listing(model.row_labels[rows])}, so they are predicted without it"
    )


def _relearnt(fit: LinearFit, data: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """The columns of all the data, under bases that are learnt from some of its rows."""
    design = fit.model_data.design
    arguments: FitArguments = {
        "formula": design.formula,
        "data": data.iloc[rows],
        "contrasts": fit.arguments.get("contrasts"),
    }
    x: np.ndarray = model_from(arguments, design.variables).design.encode(data, name="data").x
    if (beyond := np.isnan(x).any(axis=1)).any():
        raise InputError(
            f"rows {listing(data.index[beyond])} lie outside {listing(sorted(design.learnt))} as the other folds learn "
            "it; give fixed breaks that cover all rows"
        )
    return x
