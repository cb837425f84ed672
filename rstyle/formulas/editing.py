"""Reading and changing formulas."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rstyle.errors import ArgumentError
from rstyle.formulas.code import Formula, handed_on, local_variables
from rstyle.formulas.terms import terms_of
from rstyle.results import Result
from rstyle.runtime.arguments import python_name, read_foreign, refuse_unknown
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.dots import substitute
from rstyle.syntax.nodes import walk
from rstyle.syntax.parsing import parse_formula


def formula(x: object, /, **variables: object) -> Formula:
    """The formula of a fit, with ``.`` expanded; or a formula string, checked and written as R writes it.

    Mirrors R's ``stats::formula`` and ``stats::as.formula``.

    Parameters
    ----------
    x : fitted model or str
        The fit or the formula.
    **variables
        Variables and functions for the formula to carry. A name is looked up in the data, then among these, and
        last among the caller's variables. As in R, a formula that is made in a function also keeps those of the
        function's variables that it mentions.

    Returns
    -------
    str
        A string that prints as R's formula does.

    Examples
    --------
    >>> from rstyle import formula
    >>> formula("y~x+I(x ** 2)")
    y ~ x + I(x^2)
    >>> from rstyle import coef, data, lm
    >>> len(coef(lm(formula("mpg ~ poly(hp, k)", k=3), data("mtcars"))))
    4
    """
    x = read_foreign(x)
    if not isinstance(x, str):
        refuse_unknown("formula", variables, ())
    code = x if isinstance(x, str) else from_fit(x, "formula")()
    is_new = isinstance(x, str) and not isinstance(x, Formula)
    carried = local_variables(code) if is_new else handed_on(code)
    if not variables and isinstance(code, str):
        return Formula(respaced(str(code)), carried)
    tree = parse_formula(code).tree
    spellings = {python_name(node.value): node.value for node in walk(tree) if node.kind in ("name", "call")}
    given = {
        name if name in spellings.values() else spellings.get(name, name): value for name, value in variables.items()
    }
    return Formula(respaced(str(code)), carried | given)


@lru_cache(maxsize=128)
def respaced(code: str) -> str:
    """The formula as R writes it."""
    return deparse(parse_formula(code).tree, keep_integers=True)


def update(object: Any, formula_: str | None = None, **changes: Any) -> Any:
    """Refit a model with changes, or change a formula.

    Mirrors R's ``stats::update``. Unlike R's, it can remove an offset: ``". ~ . - offset(w)"``.

    Parameters
    ----------
    object : fitted model or str
        The fit to redo, or the formula to change.
    formula_ : str, optional
        The new formula, in which ``.`` stands for what was on that side. ``formula=`` is accepted too.
    **changes
        For a fit: other arguments of the function that made it, such as ``data`` or ``subset``.

    Returns
    -------
    fitted model or str

    Examples
    --------
    >>> from rstyle import update
    >>> update("y ~ x * g", "log(.) ~ . - x:g + z")
    log(y) ~ x + g + z
    """
    formula_ = changes.pop("formula", None) if formula_ is None else formula_
    object, formula_ = read_foreign(object), read_foreign(formula_)
    if not isinstance(object, str):
        return from_fit(object, "update")(*([] if formula_ is None else [formula_]), **changes)
    if formula_ is None or changes:
        raise ArgumentError("update() of a formula takes just the new formula, as in update('y ~ x', '. ~ . + z')")
    return updated_formula(object, formula_)


def updated_formula(old: str, new: str) -> Formula:
    """R's ``update.formula``: put the old sides for the new formula's dots, and expand the result into terms."""
    before, after = parse_formula(old), parse_formula(new)
    left = before.left
    if after.left is not None and (left is not None or not after.left.is_dot):
        left = after.left if left is None else substitute(after.left, left)
    right = deparse(substitute(after.right, before.right))
    terms = terms_of(f"{'' if left is None else deparse(left)} ~ {right}".lstrip())
    return Formula(terms.formula_of(), handed_on(old, new))


def from_fit(fit: Any, name: str) -> Callable[..., Any]:
    """The fit's own method of that name, which has a leading ``_`` where a component has the name."""
    method = getattr(fit, f"_{name}", None) or getattr(fit, name, None)
    if not (hasattr(fit, "summary") or isinstance(fit, Result)):
        raise ArgumentError(f"{name}() takes a formula string or a model fitted with one, not a {type(fit).__name__}")
    if not callable(method):
        raise ArgumentError(
            f"{name}() is not available for a {type(fit).__name__}; start again from its formula and data"
        )
    return method  # type: ignore[no-any-return]
