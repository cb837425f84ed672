"""R's functions on formulas as values."""

from __future__ import annotations

from rstyle.base.arguments import Dots
from rstyle.base.fits import call_with_r_values
from rstyle.base.registry import r_function
from rstyle.errors import ArgumentError, InputError
from rstyle.formulas.code import Expression, Formula, carried_variables
from rstyle.formulas.editing import formula, update
from rstyle.formulas.terms import TermsFormula, terms_of
from rstyle.syntax.deparsing import deparse_lines
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Language, RObject, Vector, as_str, character, describe

_NO_DOTS = Dots()


def _code_and_variables(dots: Dots, function: str) -> tuple[RObject, dict[str, RObject]]:
    # The code has no parameter of its own, since any name may be a variable's.
    if not dots or any(not argument.name for argument in dots[1:]):
        raise ArgumentError(f"{function}() takes R code, and then variables by name, as in {function}('...', k=3)")
    code = dots[0].value
    variables = {part.name: part.value.copy() if isinstance(part.value, Vector) else part.value for part in dots[1:]}
    return as_str(code) if isinstance(code, Vector) else code, variables


@r_function("formula")
def _formula(dots: Dots) -> Formula:
    """A formula from text or from a fit, which carries the variables given: ``r.formula("y ~ poly(x, k)", k=3)``."""
    code, variables = _code_and_variables(dots, "formula")
    return formula(code, **variables)


@r_function("expression")
def _expression(dots: Dots) -> Expression:
    """R code that carries the variables given, for ``subset`` and its kin, or as a label of a plot."""
    code, variables = _code_and_variables(dots, "expression")
    if not isinstance(code, str):
        raise ArgumentError(f"expression() takes R code in a string, not {describe(code)}")
    return Expression(code, carried_variables(code) | variables)


@r_function("deparse")
def _deparse(expr: RObject, width_cutoff: int = 60) -> Vector:
    """The lines of a formula's text."""
    return character(deparse_lines(_tree(expr), width_cutoff))


@r_function("as.formula")
def _as_formula(object: RObject) -> Formula:
    """A formula from its text, or from a fit."""
    return formula(as_str(object) if isinstance(object, Vector) else object)


@r_function("update")
def _update(object: RObject, formula_: RObject = None, dots: Dots = _NO_DOTS) -> RObject:
    """A formula with changes, or a model refitted with them."""
    given = [as_str(part) if isinstance(part, Vector) else part for part in (object, formula_)]
    for argument in dots:
        if not argument.name:
            raise ArgumentError("update() takes its further arguments by name, as in update(fit, data=d)")
    return call_with_r_values(update, given, {argument.name: argument.value for argument in dots})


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
    return TermsFormula(terms_of(given, columns).formula, given.variables)


@r_function("labels")
def _labels(object: RObject) -> Vector:
    """The term labels of a formula or a fit; the names of a vector."""
    if not isinstance(object, Vector):
        return character(terms_of(_as_formula(object)).labels)
    return character(map(str, range(1, object.length + 1)) if object.names is None else object.names)
