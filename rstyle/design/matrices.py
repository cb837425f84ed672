"""The model matrix and the model frame, as users call for them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from rstyle.design.assembly import freeze, over_learnt_levels
from rstyle.design.frames import Frame, evaluate_frame, frame_table
from rstyle.design.from_formula import with_coding
from rstyle.design.selection import read_na_action
from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.formulas.editing import from_fit
from rstyle.results import RFrame
from rstyle.results.base import Result
from rstyle.results.by_row import ByRows, frame_by_row, matrix_by_row
from rstyle.runtime.argument_types import ContrastsLike, FormulaLike, NaActionLike, PerRowLike, RowsLike, TableLike
from rstyle.runtime.arguments import flag, public
from rstyle.values import Vector
from rstyle.values.coded import Coded, label_of
from rstyle.values.columns import as_coded, take
from rstyle.values.tables import Table

if TYPE_CHECKING:
    from scipy.sparse import csc_array


@public
def model_matrix(
    object: FormulaLike | Result,
    data: TableLike | None = None,
    contrasts_arg: ContrastsLike | None = None,
    xlev: Mapping[str, Iterable[object]] | None = None,
    *,
    contrasts: ContrastsLike | None = None,
    na_action: NaActionLike = "na.omit",
    sparse: bool = False,
    newdata: TableLike | None = None,
) -> ByRows | csc_array:
    """The design matrix of a formula, with R's columns, order and names.

    Mirrors R's ``stats::model.matrix``, and with ``sparse=True`` ``Matrix::sparse.model.matrix``. R's
    ``model.matrix(...)[, -1]`` is ``model_matrix(...).iloc[:, 1:]``.

    Parameters
    ----------
    object : str or fitted model
        A formula in R's syntax, or a fit, which encodes ``data`` with its own levels, contrasts and knots.
    data : DataFrame or dict, optional
        A pandas, polars or pyarrow frame, or a dict of columns. Other names are taken from the caller's variables.
    contrasts_arg : dict, optional
        For each factor, ``"contr.treatment"``, ``"contr.SAS"``, ``"contr.sum"``, ``"contr.helmert"``,
        ``"contr.poly"``, or a matrix with a row for each level.
    xlev : dict, optional
        For each factor, the levels to use, such as a fit's ``xlevels``.
    contrasts : dict, optional
        The same as ``contrasts_arg``, as R scripts shorten it.
    na_action : str
        ``"na.omit"`` drops incomplete rows, ``"na.pass"`` keeps them with NaN, and ``"na.fail"`` refuses them.
    sparse : bool
        Whether to build a sparse matrix, straight from the level codes.
    newdata : DataFrame or dict, optional
        Another name for ``data``, as ``predict`` has it.

    Returns
    -------
    DataFrame or scipy.sparse.csc_array
        The rows keep a pandas frame's labels, and other data gives an R matrix. A sparse result has its names in
        ``.columns``.

    Examples
    --------
    >>> from rstyle import model_matrix
    >>> model_matrix("~ g + I(x^2)", {"g": ["a", "b", "c"], "x": [1, 2, 3]})
      (Intercept) gb gc I(x^2)
    1           1  0  0      1
    2           1  1  0      4
    3           1  0  1      9
    attr(,"assign")
    [1] 0 1 1 2
    attr(,"contrasts")
    attr(,"contrasts")$g
    [1] "contr.treatment"
    <BLANKLINE>
    """
    if newdata is not None:
        if data is not None:
            raise ArgumentError("give either data or newdata, not both")
        data = newdata
    if not isinstance(object, str):
        method = from_fit(object, "model_matrix")
        return method() if data is None else method(data)
    action = read_na_action(na_action)
    frame = _with_levels(evaluate_frame(object, data, na_action=action), xlev, drop_unused=False)
    design = freeze(frame, contrasts if contrasts_arg is None else contrasts_arg, False, None, flag(sparse, "sparse"))
    rows = frame.selection
    x = design.fill(over_learnt_levels(frame, design), rows.kept, rows.count, action != "na.pass", design.intercept)
    if not sparse:
        matrix = matrix_by_row(x, rows.kept_labels, design.coefficient_names, complete=action != "na.pass")
        return with_coding(matrix, design, design.intercept)
    from rstyle.design.labelled_sparse import LabelledSparse

    return LabelledSparse.of(x, design.coefficient_names)


@public
def model_frame(
    formula: FormulaLike | Result,
    data: TableLike | Table | None = None,
    subset: RowsLike | None = None,
    na_action: NaActionLike = "na.omit",
    drop_unused_levels: bool = False,
    xlev: Mapping[str, Iterable[object]] | None = None,
    *,
    weights: PerRowLike | None = None,
    offset: PerRowLike | None = None,
) -> RFrame | Vector:
    """The variables of a formula, evaluated, on the rows that a model would use.

    Mirrors R's ``stats::model.frame``. A matrix such as ``poly(x, 2)`` gives the columns ``poly(x, 2).1`` and so on.

    Parameters
    ----------
    formula : str or fitted model
        A formula in R's syntax, or a fit whose frame is wanted.
    data : DataFrame or dict, optional
        Where names are looked up before the caller's variables.
    subset : array_like or str, optional
        Positions from 1, negative positions, row labels, a logical mask, or an R expression that gives one.
    na_action : str
        ``"na.omit"``, ``"na.exclude"``, ``"na.fail"`` or ``"na.pass"``.
    drop_unused_levels : bool
        Whether factors lose the levels that no kept row has.
    xlev : dict, optional
        For each factor, the levels to use.
    weights, offset : array_like or str, optional
        They become the columns ``(weights)`` and ``(offset)``.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from rstyle import data, model_frame
    >>> model_frame("mpg ~ log(wt)", data("mtcars"), subset="hp > 250")
                     mpg   log(wt)
    Ford Pantera L  15.8  1.153732
    Maserati Bora   15.0  1.272566
    """
    if not isinstance(formula, str):
        return from_fit(formula, "model_frame")()
    action = read_na_action(na_action)
    frame = evaluate_frame(formula, data, subset=subset, weights=weights, offset=offset, na_action=action)
    frame = _with_levels(frame, xlev, flag(drop_unused_levels, "drop_unused_levels"))
    values = {name: frame.values[i] for i, name in enumerate(frame.names)}
    return frame_by_row(frame_table(values, frame.selection.kept_labels, frame.selection.kept))


def _with_levels(frame: Frame, xlev: Mapping[str, Iterable[object]] | None, drop_unused: bool) -> Frame:
    """The frame with its factors over the levels that `xlev` gives, or over those that occur."""
    values, rows = {}, frame.selection.kept
    for i, value in frame.values.shaped().items():
        if drop_unused and isinstance(value, Coded) and value.is_factor:
            values[i] = value.with_levels(take(value, rows).used_levels())
    for name, given in (xlev or {}).items():
        if name not in frame.names:
            raise InputError(f"xlev names {name!r}, which is not in the formula{suggestion(name, frame.names)}")
        i, levels = frame.names.index(name), tuple(dict.fromkeys(map(label_of, given)))
        if unseen := take(as_coded(frame.values[i]), rows).outside(levels):
            raise InputError(f"factor {name} has new level {listing(unseen)}; xlev gives {listing(levels)}")
        values[i] = as_coded(frame.values[i]).with_levels(levels)
    return replace(frame, values=frame.values.changed(values))
