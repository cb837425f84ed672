"""R's functions on formulas as values."""

from __future__ import annotations

from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.formulas.code import Formula
from rstyle.formulas.editing import formula
from rstyle.formulas.terms import terms_of
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Language, RObject, Vector, as_str, character, describe


@r_function("as.formula")
def _as_formula(object: RObject) -> Formula:
    """A formula from its text, or from a fit."""
    return formula(as_str(object) if isinstance(object, Vector) else object)


@r_function("reformulate")
def _reformulate(termlabels: Vector, response: RObject = None, intercept: bool = True) -> Formula:
    """A formula from the labels of its terms."""
    if termlabels.type != "character" or not termlabels.length:
        raise InputError("'termlabels' must be a character vector of length at least one")
    left = "" if response is None else response if isinstance(response, Language) else as_str(response)
    return formula(f"{left} ~ {' + '.join(map(str, termlabels.strings()))}{'' if intercept else ' - 1'}")


def _tree(code: RObject) -> Node:
    if not isinstance(code, Language):
        raise InputError(f"a formula is needed here, not {describe(code)}")
    return parse_expression(str(code))


@r_function("all.vars")
def _all_vars(expr: RObject) -> Vector:
    """The names of the variables in a formula, each once."""
    if isinstance(expr, Vector):
        return character([])
    names = []
    for node in sorted(walk(_tree(expr)), key=lambda node: node.end):
        if node.kind in ("name", "member"):
            names.append(node.value)
    return character(dict.fromkeys(names))


@r_function("terms")
def _terms(x: RObject, data: Vector | None = None) -> Formula:
    """The formula with its ``.`` expanded, from which ``attr(x, "term.labels")`` and ``labels`` can be had."""
    given = _as_formula(x)
    columns = None if data is None or data.names is None else data.names.tolist()
    return Formula(terms_of(given, columns).formula, given.variables)


@r_function("labels")
def _labels(object: RObject) -> Vector:
    """The term labels of a formula or a fit; the names of a vector."""
    if not isinstance(object, Vector):
        return character(terms_of(_as_formula(object)).labels)
    return character(map(str, range(1, object.length + 1)) if object.names is None else object.names)
