"""The names and labels that R takes from the text of an argument, written in."""

from __future__ import annotations

from rstyle.base.registry import Function
from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.trees import is_call, is_formula, is_true, named_argument, unqualified
from rstyle.porter.writing.context import Context
from rstyle.rtext.identifiers import is_syntactic
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node

_TITLED = ("plot", "hist", "matplot", "qqplot")
_NAME_THEIR_COLUMNS = ("matrix", "as.matrix", "model.matrix", "cbind", "rbind", "t", "scale", "table", "list", "lapply")
_NAMED_FOR_A_VECTOR = {"powerTransform": "label", "qqPlot": "ylab"}


def label_of(context: Context, call: Node, argument: Node) -> tuple[str, bool] | None:
    """The text that names an unnamed argument in ``...``, and whether it can simply be given as its name."""
    function, kinds = unqualified(call.value), context.kinds(argument)
    function = "data.frame" if function == "cbind.data.frame" else function
    if function in ("AIC", "BIC"):
        return (deparse(argument), False) if call.names.count(None) > 1 else None
    if function not in ("data.frame", "cbind", "rbind", "table", "as.data.frame") or k.is_only(kinds, k.FRAME | k.NONE):
        return None
    if function == "as.data.frame":
        return None if is_call(argument, *_NAME_THEIR_COLUMNS) else (deparse(argument), False)
    if argument.kind == "name":
        return argument.value, is_syntactic(argument.value) and k.is_only(kinds, k.VECTOR | k.PLAIN - k.NONE)
    makes_frame = function == "data.frame" or (function == "cbind" and _may_meet_frame(context, call, argument))
    return (deparse(argument), False) if makes_frame else None


def _may_meet_frame(context: Context, call: Node, argument: Node) -> bool:
    """Whether ``cbind`` may make a data frame, in which alone an argument's text becomes its column's name."""
    others = [child for child in call.children if child is not argument]
    tables = [child.children[0] if child.kind == "index" and child.value == "[" else child for child in others]
    if any(context.kinds(table) & k.FRAME for table in tables):
        return True
    # Without a label, a lone number is named for its value as the script runs.
    is_variable = any(table.kind == "name" and context.kinds(table) & k.OTHER for table in tables)
    return is_variable and argument.kind != "number" and not is_call(argument, *_NAME_THEIR_COLUMNS)


def plot_labels(context: Context, call: Node) -> dict[str, str]:
    """The titles that a plot is sure to take from its arguments, unless the call gives them."""
    return {name: text for name, text in _titles(context, call).items() if name not in call.names}


def _titles(context: Context, call: Node) -> dict[str, str]:
    function = unqualified(call.value)
    if any(child.kind == "name" and child.value == "..." for child in call.children):
        # The dots may hold titles of their own.
        return {}
    if function in _NAMED_FOR_A_VECTOR and call.names[:1] == (None,):
        first = call.children[0]
        is_vector = k.is_only(context.kinds(first), k.VECTOR) or first.kind == "member"
        return {_NAMED_FOR_A_VECTOR[function]: deparse(first)} if is_vector else {}
    if function not in _TITLED or function in context.facts.functions.generics or "plot" in call.names:
        return {}
    given = dict(zip(call.names, call.children, strict=True))
    unnamed = iter([child for label, child in zip(call.names, call.children, strict=True) if label is None])
    x, y = given.get("x") or next(unnamed, None), given.get("y") or next(unnamed, None)
    if x is None or _has_own_titles(context, x) or context.kinds(x) & k.FUNCTION:
        return {}
    if function == "hist":
        return {"main": f"Histogram of {deparse(x)}", "xlab": deparse(x)}
    is_pair = y is not None and not _has_own_titles(context, y) and y.kind != "number"
    return {"xlab": deparse(x), "ylab": deparse(y)} if y is not None and is_pair else {}


def _has_own_titles(context: Context, node: Node) -> bool:
    kinds = context.kinds(node)
    return is_formula(node) or bool(k.maker(kinds)) or k.is_only(kinds, k.FRAME) or node.value == "..."


def source_for(context: Context, call: Node, function: Function, parameter: str, node: Node) -> str | None:
    """The text of an argument, if the function asks for it and may show it, as ``density`` and ``t.test`` do."""
    described = function.signature.parameters.get(parameter)
    if function.name in ("AIC", "BIC"):
        return deparse(node) if parameter == "object" and call.names.count(None) > 1 else None
    if described is None or str(described.annotation) != "Argument" or _has_own_titles(context, node):
        return None
    is_titled = "ylab" in call.names and function.name in ("curve", *_TITLED)
    if is_titled or _titles(context, call) or is_true(named_argument(call, "add")):
        return None
    return deparse(node.children[-1] if node.kind == "function" else node)
