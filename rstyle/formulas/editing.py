"""Reading and changing formulas."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rstyle.errors import ArgumentError
from rstyle.formulas.terms import terms_of
from rstyle.runtime.arguments import public
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.dots import substitute
from rstyle.syntax.parsing import parse_formula


@public
def formula(x: Any) -> str:
    """The formula of a fit, with ``.`` expanded; or a formula string, checked and written as R writes it.

    Mirrors R's ``stats::formula`` and ``stats::as.formula``.

    Parameters
    ----------
    x : fitted model or str
        The fit or the formula.

    Returns
    -------
    str

    Examples
    --------
    >>> from rstyle import formula
    >>> formula("y~x+I(x ** 2)")
    'y ~ x + I(x^2)'
    """
    if isinstance(x, str):
        return deparse(parse_formula(x).tree, keep_integers=True)
    return str(from_fit(x, "formula")())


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
    'log(y) ~ x + g + z'
    """
    formula_ = changes.pop("formula", None) if formula_ is None else formula_
    if not isinstance(object, str):
        return from_fit(object, "update")(*([] if formula_ is None else [formula_]), **changes)
    if formula_ is None or changes:
        raise ArgumentError("update() of a formula takes just the new formula, as in update('y ~ x', '. ~ . + z')")
    return updated_formula(object, formula_)


def updated_formula(old: str, new: str) -> str:
    """R's ``update.formula``: put the old sides for the new formula's dots, and expand the result into terms."""
    before, after = parse_formula(old), parse_formula(new)
    left = before.left
    if after.left is not None and (left is not None or not after.left.is_dot):
        left = after.left if left is None else substitute(after.left, left)
    right = deparse(substitute(after.right, before.right))
    return terms_of(f"{'' if left is None else deparse(left)} ~ {right}".lstrip()).formula_of()


def from_fit(fit: Any, name: str) -> Callable[..., Any]:
    """The fit's own method of that name, which has a leading ``_`` where a component has the name."""
    method = getattr(fit, f"_{name}", None) or getattr(fit, name, None)
    if not hasattr(fit, "summary"):
        raise ArgumentError(f"{name}() takes a formula string or a model fitted with one, not a {type(fit).__name__}")
    if not callable(method):
        raise ArgumentError(
            f"{name}() is not available for a {type(fit).__name__}; start again from its formula and data"
        )
    return method  # type: ignore[no-any-return]
