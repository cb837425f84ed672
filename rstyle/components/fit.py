"""``pcr`` and ``plsr``: their arguments, checked, and the steps of a fit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.components.cross_validation import Segments, choose_segments, cross_validate
from rstyle.components.extraction import Components, Recipe, extract
from rstyle.components.result import ComponentFit
from rstyle.components.roots import Roots
from rstyle.components.signatures import ComponentArguments, SegmentsLike
from rstyle.components.variables import predictor_names, response_matrix, response_names
from rstyle.design import ModelData, build_model
from rstyle.errors import ArgumentError, InputError, listing, warn
from rstyle.numerics.triangle import triangle_of
from rstyle.results import Call
from rstyle.rng.parameters import numeric_argument
from rstyle.runtime.argument_types import FormulaLike, NaActionLike, NumbersLike, RowsLike, TableLike
from rstyle.runtime.arguments import flag, match_option, public, whole_number

_PLS_METHODS = ("kernelpls", "widekernelpls", "simpls", "oscorespls")
# Up to this many multiplications, the rows themselves are decomposed. That is quick enough, and gives R's signs.
_SMALL_WORK = 2e6


@public
def pcr(
    formula: FormulaLike,
    ncomp: int | None = None,
    *,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: NaActionLike = "na.omit",
    method: str = "svdpc",
    scale: bool | NumbersLike = False,
    center: bool = True,
    validation: str = "none",
    segments: SegmentsLike = 10,
    segment_type: str = "random",
    length_seg: int | None = None,
) -> ComponentFit:
    """Fit a principal components regression, for every number of components up to ``ncomp``.

    Mirrors R's ``pls::pcr``. A component beyond the rank of the predictors adds nothing to the fit.

    Parameters
    ----------
    formula : str
        The model. The response may have several columns, as in ``cbind(a, b)``, and a term may be a matrix.
    ncomp : int, optional
        The most components. By default, as many as the predictors and the rows allow.
    data : data frame, optional
        Where the formula's variables are, before those of the caller.
    subset : array_like or str, optional
        The rows to use: positions from 1, a mask, or an R expression.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with incomplete rows.
    method : {"svdpc"}
        The singular value decomposition, as in R.
    scale : bool or array_like, default False
        True divides each predictor by its standard deviation, anew in each fit of the cross-validation. A vector
        gives the divisors. As in R, the coefficients are then those of the scaled predictors.
    center : bool, default True
        Whether the predictors and the response are centred; if not, the model has no intercept.
    validation : {"none", "CV", "LOO"}
        Cross-validation in segments, or leaving out one row at a time.
    segments : int or list of vectors, default 10
        How many segments, or the positions (from 1, among the rows used) in each.
    segment_type : {"random", "consecutive", "interleaved"}
        How rows are dealt into segments. Random ones come from R's stream.
    length_seg : int, optional
        The rows in a segment, in place of ``segments``.

    Returns
    -------
    ComponentFit

    Examples
    --------
    >>> from rstyle import RMSEP, data, pcr
    >>> RMSEP(pcr("mpg ~ .", 2, data=data("mtcars"), scale=True, validation="LOO"))
           (Intercept)  1 comps  2 comps
    CV           6.123    2.677    2.704
    adjCV        6.123    2.674    2.701
    """
    arguments = ComponentArguments(
        formula=formula,
        ncomp=ncomp,
        data=data,
        subset=subset,
        na_action=na_action,
        method=method,
        scale=scale,
        center=center,
        validation=validation,
        segments=segments,
        segment_type=segment_type,
        length_seg=length_seg,
    )
    return _fit(Call.capture(pcr, arguments), ("svdpc",), arguments)


@public
def plsr(
    formula: FormulaLike,
    ncomp: int | None = None,
    *,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: NaActionLike = "na.omit",
    method: str = "kernelpls",
    scale: bool | NumbersLike = False,
    center: bool = True,
    validation: str = "none",
    segments: SegmentsLike = 10,
    segment_type: str = "random",
    length_seg: int | None = None,
) -> ComponentFit:
    """Fit a partial least squares regression, for every number of components up to ``ncomp``.

    Mirrors R's ``pls::plsr``. A component beyond the rank of the predictors adds nothing to the fit.

    Parameters
    ----------
    formula : str
        The model. The response may have several columns, as in ``cbind(a, b)``, and a term may be a matrix.
    ncomp : int, optional
        The most components. By default, as many as the predictors and the rows allow.
    data : data frame, optional
        Where the formula's variables are, before those of the caller.
    subset : array_like or str, optional
        The rows to use: positions from 1, a mask, or an R expression.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with incomplete rows.
    method : {"kernelpls", "widekernelpls", "simpls", "oscorespls"}
        All give one model, except that "simpls" differs for several responses and has scores of unit length.
    scale : bool or array_like, default False
        True divides each predictor by its standard deviation, anew in each fit of the cross-validation. A vector
        gives the divisors. As in R, the coefficients are then those of the scaled predictors.
    center : bool, default True
        Whether the predictors and the response are centred; if not, the model has no intercept.
    validation : {"none", "CV", "LOO"}
        Cross-validation in segments, or leaving out one row at a time.
    segments : int or list of vectors, default 10
        How many segments, or the positions (from 1, among the rows used) in each.
    segment_type : {"random", "consecutive", "interleaved"}
        How rows are dealt into segments. Random ones come from R's stream.
    length_seg : int, optional
        The rows in a segment, in place of ``segments``.

    Returns
    -------
    ComponentFit

    Examples
    --------
    >>> from rstyle import RMSEP, data, plsr
    >>> RMSEP(plsr("mpg ~ .", 2, data=data("mtcars"), scale=True, validation="LOO"))
           (Intercept)  1 comps  2 comps
    CV           6.123    2.665    2.750
    adjCV        6.123    2.662    2.742
    """
    arguments = ComponentArguments(
        formula=formula,
        ncomp=ncomp,
        data=data,
        subset=subset,
        na_action=na_action,
        method=method,
        scale=scale,
        center=center,
        validation=validation,
        segments=segments,
        segment_type=segment_type,
        length_seg=length_seg,
    )
    return _fit(Call.capture(plsr, arguments), _PLS_METHODS, arguments)


def _fit(call: Call, methods: Sequence[str], arguments: ComponentArguments) -> ComponentFit:
    ncomp, data, scale = arguments["ncomp"], arguments["data"], arguments["scale"]
    if ncomp is not None and (np.ndim(ncomp) > 1 or isinstance(ncomp, dict)):
        raise ArgumentError("the second argument is ncomp, as in R; pass the data as data=")
    method, center = match_option(arguments["method"], methods, "method"), flag(arguments["center"], "center")
    validation = match_option(arguments["validation"], ("none", "CV", "LOO"), "validation")
    model = build_model(
        arguments["formula"],
        data,
        subset=arguments["subset"],
        na_action=arguments["na_action"],
        drop_unused_levels=False,
    )
    _check_model(model)
    y = response_matrix(model)
    names = predictor_names(model.design)
    divisors = _divisors(scale, model.x, names)
    count = _component_count(ncomp, *model.x.shape)
    plan = None
    if validation == "LOO":
        plan = Segments.leave_one_out(len(y))
    elif validation == "CV":
        plan = choose_segments(len(y), arguments["segments"], arguments["segment_type"], arguments["length_seg"])
    if plan is not None:
        count = _reduced_count(count, len(y), plan, ncomp is not None)
    recipe = Recipe(method, count, y.shape[1], center, divisors)
    return ComponentFit(
        call=call,
        ncomp=count,
        method=method,
        center=center,
        nobjOrig=len(model.selection.labels) - (len(model.omitted) if data is None else 0),
        model_data=model,
        y_values=y,
        predictor_names=names,
        response_names=response_names(model),
        _is_scaled=divisors is None or np.ndim(scale) > 0,
        extracted=_extract_from_all(model.x, y, recipe),
        validation_record=None if plan is None else cross_validate(model.x, y, recipe, plan),
    )


def _check_model(model: ModelData) -> None:
    if model.offset is not None:
        raise InputError("this model takes no offset(); subtract it from the response instead")
    if not model.column_names:
        raise InputError(f"the formula {model.design.formula!r} has no predictors to make components of")
    if model.n_rows < 2:
        raise InputError(f"components need at least 2 complete rows, but the data has {model.n_rows}")


def _divisors(scale: bool | NumbersLike, x: np.ndarray, names: Sequence[str]) -> np.ndarray | None:
    """What to divide the predictors by; None for their standard deviations."""
    if np.ndim(scale) == 0:
        if not flag(scale, "scale"):
            return np.ones(len(names))
        suspects = np.flatnonzero(x[0] == x[-1])
        constant = suspects[(x[:, suspects] == x[0, suspects]).all(axis=0)]
        if len(constant):
            culprits = listing(names[place] for place in constant)
            raise InputError(f"scale=True cannot scale the constant {culprits}; leave it out of the formula")
        return None
    divisors = numeric_argument(scale, "scale")
    if len(divisors) != len(names):
        raise InputError(f"scale has {len(divisors)} values, but there are {len(names)} predictors")
    if not (np.isfinite(divisors) & (divisors > 0)).all():
        raise InputError("scale must be True, False, or a positive number for each predictor")
    labels = list(scale.index) if isinstance(scale, pd.Series) else names
    # A Series goes by position as long as no label is another predictor's name, so "x" may stand for "log(x)".
    # Otherwise it goes by name, so that one predictor's divisor never goes to another.
    misplaced = {label for label, name in zip(labels, names, strict=True) if label != name}
    if misplaced.isdisjoint(names):
        return divisors
    if missing := [name for name in names if name not in labels]:
        raise InputError(f"scale has no value for {listing(missing)}; to go by position, give an array")
    return divisors[[labels.index(name) for name in names]]


def _component_count(ncomp: int | None, rows: int, predictors: int) -> int:
    most = min(rows - 1, predictors)
    count = most if ncomp is None else whole_number(ncomp, "ncomp", 1)
    if count > most:
        raise InputError(f"ncomp is {count}, but {predictors} predictors and {rows} rows allow at most {most}")
    return count


def _reduced_count(count: int, rows: int, segments: Segments, was_given: bool) -> int:
    most = rows - max(map(len, segments.parts)) - 1
    if most < 1:
        raise InputError(f"too few rows ({rows}) for these segments: each fit needs at least 2")
    if count > most and was_given:
        warn(f"ncomp reduced to {most} due to cross-validation")
    return min(count, most)


def _extract_from_all(x: np.ndarray, y: np.ndarray, recipe: Recipe) -> Components:
    is_small = x.size * min(x.shape) <= _SMALL_WORK
    if is_small or recipe.prefers_rows(x, fits=1):
        return extract(Roots.of_rows(np.hstack([x, y])), recipe, by_svd=is_small)[0]
    return extract(Roots.of_triangle(triangle_of(x, y)), recipe)[0]
