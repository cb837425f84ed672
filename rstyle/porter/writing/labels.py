"""The names and labels that R takes from the text of an argument, written in."""

from __future__ import annotations

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.trees import is_formula, unqualified
from rstyle.porter.writing.context import Context
from rstyle.rtext.identifiers import is_syntactic
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node


def label_of(context: Context, call: Node, argument: Node) -> tuple[str, bool] | None:
    """The text that names an unnamed argument in ``...``, and whether it can simply be given as its name."""
    function, kinds = unqualified(call.value), context.kinds(argument)
    if function in ("AIC", "BIC"):
        return (deparse(argument), False) if call.names.count(None) > 1 else None
    if function not in ("data.frame", "cbind", "rbind", "table", "as.data.frame") or k.is_only(kinds, k.FRAME | k.NONE):
        return None
    if function == "as.data.frame":
        return (deparse(argument), False) if kinds & (k.VECTOR | k.PLAIN) or argument.kind == "name" else None
    if argument.kind == "name":
        return argument.value, is_syntactic(argument.value) and k.is_only(kinds, k.VECTOR | k.PLAIN - k.NONE)
    makes_frame = function == "data.frame" or (function == "cbind" and _has_frame(context, call))
    return (deparse(argument), False) if makes_frame else None


def _has_frame(context: Context, call: Node) -> bool:
    tables = [child.children[0] if child.kind == "index" and child.value == "[" else child for child in call.children]
    return any(context.kinds(table) & k.FRAME for table in tables)


def plot_labels(context: Context, call: Node) -> dict[str, str]:
    """The titles that a plot would have taken from its arguments, unless the call gives them."""
    function = unqualified(call.value)
    if function not in ("plot", "hist", "matplot", "qqplot") or function in context.facts.functions.generics:
        return {}
    given = dict(zip(call.names, call.children, strict=True))
    unnamed = iter([child for label, child in zip(call.names, call.children, strict=True) if label is None])
    x, y = given.get("x") or next(unnamed, None), given.get("y") or next(unnamed, None)
    if x is None or is_formula(x) or k.maker(context.kinds(x)) or context.kinds(x) & (k.FRAME | k.FUNCTION):
        return {}
    if function == "hist":
        labels = {"main": f"Histogram of {deparse(x)}", "xlab": deparse(x)}
    elif y is not None and not context.kinds(y) & k.FRAME:
        labels = {"xlab": deparse(x), "ylab": deparse(y)}
    else:
        is_vector = k.is_only(context.kinds(x), k.VECTOR) or x.kind == "member"
        labels = {"ylab": deparse(x)} if is_vector and y is None else {}
    return {name: text for name, text in labels.items() if name not in given}
