"""Calls of R's functions."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass

from rstyle.base.arguments import DOTS
from rstyle.base.registry import Function
from rstyle.errors import ArgumentError
from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.functions import DRAWS
from rstyle.porter.analysis.naming import is_plain_name
from rstyle.porter.analysis.trees import arguments, bare, is_call, is_formula, named_argument
from rstyle.porter.writing import functions, labels, notes, quoting, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node, walk

_FITS = frozenset(
    {"lm", "glm", "aov", "regsubsets", "pcr", "plsr", "lm.ridge", "update", "model.matrix", "model.frame"}
)
_KEEP_FORMULAS = frozenset({"list", "c", "as.formula", "formula", "invisible", "identity", "structure"})
_PLOT_FORMULAS = frozenset({"plot", "points", "lines", "text", "boxplot", "pairs"})
_OVER_COLUMNS = frozenset({"subset", "weights", "offset"})
_TAKE_A_TABLE = frozenset({"dim", "nrow", "ncol", "names", "colnames", "na.omit", "subset", "transform", "attach"})
_PASS_NAMES_ON = frozenset(
    {"predict", "plot", "print", "summary", "coef", "update", "format", "anova", "points", "lines"}
)
# The order in which R runs the first two arguments, as its output shows. It matters when both draw random numbers.
_IN_ORDER = frozenset(
    {"var", "plot", "points", "lines", "t.test", "cor.test", "outer", "crossprod", "setdiff", "union", "intersect"}
    | {"match", "split", "identical", "all.equal", "append", "qqplot", "merge", "rnorm", "runif", "rexp", "rpois", "rt"}
    | {"rchisq", "sample", "rep", "matrix", "round", "head", "seq", "rbinom", "rgamma", "dnorm", "pnorm"}
)
_SECOND_FIRST = frozenset({"cor", "cov", "tapply", "setNames"})


@dataclass
class Given:
    """An argument, with the parameter that it fills and the name under which it is passed, if any."""

    node: Node
    parameter: str
    keyword: str | None
    value: ast.expr


def is_dots(node: Node) -> bool:
    return node.kind == "name" and node.value == DOTS


def r_call(context: Context, node: Node) -> ast.expr:
    function = context.r_function(node.value)
    if function is None or (function.name == "ls" and node.names != (None,)):
        raise variables.unknown_function(context, node.value)
    if function.name == "c" and not node.children:
        return py.constant(None)
    node = notes.without_ignored(context, node)
    if function.name == "lm" and any(map(_has_several_responses, node.children)):
        raise Unsupported("rstyle's lm() takes one response; fit each in turn")
    if function.name in ("lm", "glm") and node.names == (None,) and context.kinds(node.children[0]) & k.FRAME:
        raise Unsupported("rstyle needs a formula here; R regresses the table's first column on the others")
    if function.name == "options" and _changes_contrasts(node):
        raise Unsupported("rstyle has no option for contrasts; give each fit contrasts=")
    given, has_gap = [], False
    for (label, child), parameter in zip(arguments(node), _parameters(context, function, node), strict=True):
        if child.kind == "empty":
            has_gap = has_gap or label is None
        elif is_dots(child):
            given.append(Given(child, DOTS, None, py.name("args")))
        elif parameter != DOTS:
            value = _argument(context, node, function, parameter, child)
            if source := labels.source_for(context, node, function, parameter, child):
                value = py.r_call("labelled", py.constant(source), value)
            given.append(Given(child, parameter, parameter if label or has_gap else None, value))
        else:
            given.append(_in_dots(context, node, function, label, child))
    first = given[0] if given else None
    if first and first.keyword is None and function.name in ("AIC", "BIC") and first.parameter != DOTS:
        first.value = _in_dots(context, node, function, None, first.node).value
    titles = [(name, py.constant(text)) for name, text in labels.plot_labels(context, node).items()]
    callee = variables.r_function(context, node.value)
    if isinstance(callee, ast.Constant):
        return py.r_call("do_call", callee, arranged(context, py.r("list"), given, []))
    return arranged(context, callee, _in_running_order(context, function, given), titles)


def _has_several_responses(formula: Node) -> bool:
    response = formula.children[0] if is_formula(formula) and formula.kind == "binary" else None
    return response is not None and is_call(response, "cbind") and len(response.children) > 1


def _changes_contrasts(call: Node) -> bool:
    codings = named_argument(call, "contrasts")
    names = [] if codings is None else [part.value for part in walk(codings) if part.kind == "text"]
    return bool(names) and names != ["contr.treatment", "contr.poly"]


def _parameters(context: Context, function: Function, node: Node) -> tuple[str, ...]:
    if any(map(is_dots, node.children)) or function.name in context.facts.functions.generics:
        # What fills which parameter is known only as the script runs.
        return (DOTS,) * len(node.children)
    try:
        return function.bind([label or "" for label in node.names])
    except ArgumentError as error:
        raise Unsupported(str(error)) from None


def _in_dots(context: Context, call: Node, function: Function, label: str | None, node: Node) -> Given:
    value = _argument(context, call, function, label or DOTS, node)
    if label is not None:
        passes_on = function.name in _PASS_NAMES_ON | _FITS or "FUN" in function.parameters
        return Given(node, DOTS, python_name(label) if passes_on else label, value)
    text, is_name = labels.label_of(context, call, node) or (None, False)
    if text is None or is_name:
        return Given(node, DOTS, text, value)
    return Given(node, DOTS, None, py.r_call("labelled", py.constant(text), value))


def _argument(context: Context, call: Node, function: Function, parameter: str, node: Node) -> ast.expr:
    if is_formula(bare(node)):
        if context.tables and named_argument(call, "data"):
            raise Unsupported("a formula inside with() that also has data= is not ported")
        may_be_text = function.name in _FITS or parameter in ("formula", "scope")
        is_used_now = function.name not in _KEEP_FORMULAS
        return quoting.formula(context, bare(node), may_be_text, is_used_now)
    if _is_over_columns(call, function, parameter, node):
        return quoting.over_columns(context, node)
    if node.kind in ("name", "text") and _takes_function(context, function, parameter, node):
        return variables.read_function(context, node)
    if _takes_code(function, parameter) and context.kinds(node) & k.STR:
        return py.r_call("value", context.expression(node))
    if node.kind == "function":
        return functions.anonymous(context, node, _name_for(function, parameter, node))
    if node.kind == "name" and (parameter in ("data", "newdata") or function.name in _TAKE_A_TABLE):
        return variables.read(context, node, "table")
    return context.expression(node)


def _name_for(function: Function, parameter: str, anonymous: Node) -> str:
    """A name for a function that R left without one."""
    if function.name == "replicate":
        return "one_run"
    is_own_label = parameter not in function.parameters and is_plain_name(parameter) and parameter.islower()
    first = python_name(anonymous.names[0] or "")
    return parameter if is_own_label else f"of_each_{first}" if is_plain_name(first) else "function"


def _is_over_columns(call: Node, function: Function, parameter: str, node: Node) -> bool:
    if node is call.children[0] and call.names[0] is None:
        return False
    if _takes_code(function, parameter):
        return quoting.may_name_columns(node)
    if parameter not in _OVER_COLUMNS:
        return False
    if function.name in _PLOT_FORMULAS and parameter == "subset":
        # Only the method for a formula takes a subset, so the first argument is one even if it is a variable.
        return ("data" in call.names or call.names.count(None) > 1) and quoting.may_name_columns(node)
    has_formula = function.name in _FITS - {"regsubsets"} or any(map(is_formula, call.children))
    has_table = function.name == "update" or _has_table(call, function)
    return has_formula and has_table and quoting.may_name_columns(node)


def _takes_code(function: Function, parameter: str) -> bool:
    """Whether the function would take a plain string for R code."""
    filled = parameter if parameter in function.parameters else DOTS
    return filled in function.code and parameter not in ("x", "formula")


def _has_table(call: Node, function: Function) -> bool:
    """Whether a call that takes a formula is also given its data."""
    unnamed = [child for label, child in arguments(call) if label is None and not is_formula(child)]
    if function.name == "glm":
        unnamed = [child for child in unnamed if child.value not in ("binomial", "poisson", "gaussian", "Gamma")]
    takes_one = function.name in _FITS - {"update"} and len(unnamed) > (0 if any(map(is_formula, call.children)) else 1)
    return "data" in call.names or takes_one


def _takes_function(context: Context, function: Function, parameter: str, node: Node) -> bool:
    described = function.signature.parameters.get(parameter)
    takes = parameter == "FUN" or (described is not None and "RFunction" in str(described.annotation))
    if node.kind == "text":
        return takes
    is_variable = variables.is_bound(context, node) and not context.facts.functions.may_be_own(node)
    if is_variable:
        # It may hold a function's name, unless R has a function of its own name, which R then prefers.
        return takes and context.r_function(node.value) is not None
    return takes or (parameter == "family" and not variables.is_bound(context, node))


def _in_running_order(context: Context, function: Function, given: list[Given]) -> list[Given]:
    drawing = [argument for argument in given if draws(context, argument.node)]
    if "FUN" in function.parameters and any(argument.parameter == DOTS for argument in drawing):
        applied = [argument.node for argument in given if argument.parameter == "FUN"]
        if any(context.facts.functions.effects(node) & DRAWS for node in applied):
            raise Unsupported("both the applied function and an argument for it draw random numbers")
    if len(drawing) < 2 or all(argument.parameter == DOTS for argument in drawing):
        return given
    if function.name not in _IN_ORDER | _SECOND_FIRST:
        raise Unsupported(f"two arguments of {function.name}() draw random numbers, in an order that is not known")
    places = [function.parameters.index(argument.parameter) for argument in drawing]
    wanted = sorted(places, reverse=function.name in _SECOND_FIRST)
    if places == wanted:
        return given
    if any(argument.parameter == DOTS and not argument.keyword for argument in given):
        raise Unsupported(f"two arguments of {function.name}() draw random numbers, in another order than written")
    for argument in given:
        argument.keyword = argument.keyword or argument.parameter
    return sorted(given, key=lambda part: function.parameters.index(part.parameter), reverse=wanted[0] > wanted[-1])


def draws(context: Context, node: Node) -> bool:
    return node.kind not in ("name", "function") and bool(context.facts.functions.effects(node) & DRAWS)


def arranged(context: Context, callee: ast.expr, given: list[Given], extra: list[py.Keyword]) -> ast.expr:
    """The call, with keywords last as Python wants them. A name whose place matters is given by ``r.named``."""
    repeats = Counter(argument.keyword for argument in given)
    drawing = {argument.node for argument in given if draws(context, argument.node)}
    is_ordered = [part.parameter == DOTS or (len(drawing) > 1 and part.node in drawing) for part in given]
    must_be_positional = [part.keyword is None or repeats[part.keyword] > 1 for part in given]
    last = max((place for place in range(len(given)) if is_ordered[place] and must_be_positional[place]), default=-1)
    positional: list[ast.expr] = []
    keywords: list[py.Keyword] = []
    for place, argument in enumerate(given):
        if is_dots(argument.node):
            positional.append(ast.Starred(argument.value))
            keywords.append(("**", py.name("kwargs")))
        elif argument.keyword is None:
            positional.append(argument.value)
        elif (place <= last and is_ordered[place]) or argument.keyword == "**":
            positional.append(py.r_call("named", py.constant(argument.keyword), argument.value))
        else:
            keywords.append((argument.keyword, argument.value))
    return py.call(callee, *positional, keywords=[*keywords, *extra])
