"""Choosing and computing columns by their names: ``subset``, ``transform``, ``with`` and ``within``."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.frames.making import frame_of, joined_columns, names_or_blanks
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.formulas import evaluate
from rstyle.tables.statements import Workspace
from rstyle.values import (
    ALL,
    DataFrame,
    Language,
    List,
    Matrix,
    RObject,
    Subscript,
    Vector,
    as_vector,
    assign,
    assign_name,
    character,
    describe,
    extract,
    integer,
    logical,
)


def value_over(given: RObject, columns: List) -> RObject:
    """The value of code over the columns. What is no code is a value already."""
    return evaluate(given, columns) if isinstance(given, Language) else given


def _kept(condition: RObject, columns: List) -> Vector:
    """A mask without NA."""
    mask = as_vector(value_over(condition, columns))
    if mask.type != "logical":
        raise InputError(f"'subset' must be logical, not {describe(mask)}")
    return logical(mask.data == 1)


def _selected(select: RObject, names: list[str]) -> Subscript:
    """In ``select``, each column's name stands for its position."""
    if select is None:
        return ALL
    if isinstance(select, Language) and select in names:
        return character([str(select)])
    return as_vector(value_over(select, List((integer([place]) for place in range(1, len(names) + 1)), names)))


@r_function("subset", code=("subset", "select"))
def subset(x: Vector, subset: RObject = None, select: RObject = None, drop: bool = False) -> Vector:
    """The rows or elements where `subset` is true, and the columns of `select`. Each is R code or a value.

    Examples
    --------
    >>> from rstyle import r
    >>> r.subset(r.data_frame(a=[1, 2], b=[3, 4]), "a > 1", select="-a")
      b
    2 4
    """
    rows = ALL if subset is None else _kept(subset, x if isinstance(x, DataFrame) else List([]))
    if isinstance(x, Matrix):
        labels = x.labels(1)
        return extract(x, [rows, _selected(select, [] if labels is None else labels.tolist())], drop)
    if isinstance(x, DataFrame):
        rows = logical(np.ones(x.nrow, bool)) if subset is None else rows
        return extract(x, [rows, _selected(select, names_or_blanks(x))], drop)
    if select is not None or subset is None:
        raise InputError(f"subset() of {describe(x)} takes a condition, and no select")
    return extract(x, [rows])


@r_function("transform", code=("...",))
def transform(_data: Vector, dots: Dots) -> DataFrame:
    """The frame with columns changed or added. Each is R code over the old columns, or a value; None removes one."""
    frame = frame_of(_data)
    result, added = frame.copy(), Dots()
    for argument in dots:
        if not argument.name:
            raise InputError("each column of transform() needs a name")
        value = value_over(argument.value, frame)
        if argument.name in frame.names:
            assign(result, [character([argument.name])], List([value]))
        else:
            added.append(Argument(argument.name, value))
    return joined_columns([Argument("", result), *added]) if added else result


def _columns_of(data: Vector) -> Vector:
    if data.type not in ("list", "NULL"):
        raise InputError(f"a data frame or a list is needed here, not {describe(data)}")
    return data


@r_function("with", code=("expr",))
def with_(data: Vector, expr: RObject) -> RObject:
    """The value of R code in which the columns are variables: ``r.with_(d, "mean(hp)")``."""
    return Workspace(_columns_of(data), expr).run() if isinstance(expr, Language) else expr


@r_function("within", code=("expr",))
def within(data: Vector, expr: RObject) -> Vector:
    """The frame or list after assignments in R code. As in R, the new columns come last, in reverse order."""
    if not isinstance(expr, Language):
        raise InputError('within() takes R code, such as "ratio <- a / b"')
    workspace = Workspace(_columns_of(data), expr)
    before = dict(workspace.values)
    workspace.run()
    result = data.copy()
    for name in [*before, *reversed([name for name in workspace.values if name not in before])]:
        value = workspace.values.get(name)
        if value is not before.get(name):
            assign_name(result, name, value)
    return result
