"""The many forms in which R's plots take their data: two vectors, one, a list, a matrix or a formula."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rstyle.base.arguments import Argument, Learn
from rstyle.base.objects.conversions import as_numeric
from rstyle.errors import InputError
from rstyle.formulas import Expression, evaluate, terms_of
from rstyle.formulas.code import carried_variables
from rstyle.graphics.parameters import Look
from rstyle.values import (
    ALL,
    DataFrame,
    Factor,
    Language,
    List,
    Matrix,
    RObject,
    Vector,
    as_numbers,
    as_str,
    as_value,
    as_vector,
    extract,
    sequence,
)

ABSENT = Argument("", None)
_FOR_EACH_ROW = ("col", "bg", "pch", "cex", "lwd", "labels")


@dataclass(frozen=True)
class Variable:
    value: Vector
    label: str

    @property
    def numbers(self) -> np.ndarray:
        return numbers_of(self.value)


def numbers_of(x: Vector) -> np.ndarray:
    """Where values are drawn. A factor gives its codes, and text the numbers that it spells."""
    if isinstance(x, Factor):
        return np.asarray(x.data, float)
    if x.type == "character":
        coded = x.coded()
        try:
            return coded.spread(np.array(coded.for_used(float, np.nan)), np.nan)
        except ValueError:
            raise InputError("text cannot be plotted as numbers; make it a factor") from None
    is_plain_list = x.type == "list" and not isinstance(x, DataFrame)
    return as_numbers(as_numeric(Learn(), x) if is_plain_list else x)


def label_for(argument: Argument, default: str) -> str:
    """An argument's R code, or the name of a pandas Series."""
    name = getattr(argument.value, "name", None) if hasattr(argument.value, "iloc") else None
    return argument.source or (name if isinstance(name, str) else default)


def is_formula(raw: object) -> bool:
    return isinstance(raw, str) and "~" in raw


def formula_variables(formula: str, data: RObject, subset: RObject, look: Look) -> tuple[list[Variable], Look]:
    """A formula's variables, with any response first, and the look for the rows that `subset` keeps."""
    columns = _columns(data)
    terms = terms_of(formula, None if data is None or columns.names is None else columns.names.tolist())
    carried = carried_variables(formula)
    used = sorted({0} if terms.has_response else set()) + sorted({place for term in terms.members for place in term})
    values = [as_vector(evaluate(terms.expressions[place], columns, carried)) for place in used]
    if len({len(value) for value in values}) != 1:
        raise InputError(f"the variables of {str(formula)!r} must be equally long, and there must be at least one")
    if subset is not None:
        if isinstance(subset, Language) or as_vector(subset).type == "character":
            code = subset if isinstance(subset, Expression) else as_str(subset)
            subset = evaluate(code, columns, carried)
        count, rows = len(values[0]), as_vector(subset)
        values = [as_vector(extract(value, [rows, ALL] if value.dim else [rows])) for value in values]
        by_row = [name for name in _FOR_EACH_ROW if isinstance(look.given.get(name), Vector)]
        look = look.but(**{n: extract(look.vector(n), [rows]) for n in by_row if look.vector(n).length == count})
    return [Variable(value, terms.frame_names[place]) for value, place in zip(values, used, strict=True)], look


def _columns(data: RObject) -> List:
    if data is None:
        return List([], [])
    table = as_vector(data)
    if isinstance(table, Matrix):
        variables = table_variables(table)
        return List([each.value for each in variables], [each.label for each in variables])
    if not isinstance(table, List):
        raise InputError("data must be a data frame or a list")
    return table


def table_variables(table: Vector, unnamed: str = "var {}") -> list[Variable]:
    """The columns of a data frame or a matrix, or the items of a list. A vector is one column."""
    if table.type == "list":
        columns, names = [as_vector(item) for item in table.data], table.names
    elif isinstance(table, Matrix):
        columns, names = (
            [table.pick(np.arange(table.nrow) + j * table.nrow) for j in range(table.ncol)],
            table.labels(1),
        )
    else:
        columns, names = [table], None
    labels = [unnamed.format(j + 1) for j in range(len(columns))] if names is None else names
    return [Variable(column, label or "") for column, label in zip(columns, labels, strict=True)]


def xy_variables(x: Argument, y: Argument, recycled: bool = False) -> tuple[Variable, Variable]:
    """R's ``xy.coords``. One vector is drawn against its index."""
    first, second, label = as_vector(as_value(x.value)), as_value(y.value), label_for(x, "x")
    if second is not None:
        pair = Variable(first, label), Variable(as_vector(second), label_for(y, "y"))
    elif isinstance(first, Matrix | DataFrame) and first.ncol > 1:
        pair = tuple(table_variables(first, label.replace("{", "{{").replace("}", "}}") + "[,{}]")[:2])  # type: ignore[assignment]
    elif isinstance(first, List) and not isinstance(first, DataFrame):
        if first.get("x") is None or first.get("y") is None:
            raise InputError("'x' is a list, but does not have components 'x' and 'y'")
        pair = Variable(as_vector(first.get("x")), f"{label}$x"), Variable(as_vector(first.get("y")), f"{label}$y")
    else:
        values = table_variables(first)[0].value if first.length else first
        pair = Variable(sequence(1, values.length) if values.length else values, "Index"), Variable(values, label)
    if not recycled and len(pair[0].numbers) != len(pair[1].numbers):
        raise InputError(f"'x' and 'y' lengths differ: {len(pair[0].numbers)} and {len(pair[1].numbers)}")
    return pair


def recycled_together(*arrays: np.ndarray) -> list[np.ndarray]:
    """All at the length of the longest, or empty if one is."""
    count = max(map(len, arrays)) if all(map(len, arrays)) else 0
    return [np.resize(array, count) for array in arrays]
