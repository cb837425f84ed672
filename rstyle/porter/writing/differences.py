"""The calls at which rstyle departs from R on purpose, as far as the text of a script is enough to tell."""

from __future__ import annotations

from itertools import product

from rstyle.porter.analysis.library import package_of
from rstyle.porter.analysis.trees import (
    arguments,
    bare,
    is_call,
    is_formula,
    is_literal,
    match_parameters,
    named_argument,
    number_of,
)
from rstyle.porter.writing.context import Context
from rstyle.syntax.nodes import Node, walk

_REFITS = ("step", "stepAIC", "update")
_SUMMARIES = ("mean", "median", "sd", "var", "min", "max", "quantile", "ave")


def intended_difference(context: Context, call: Node, statement: Node) -> str | None:
    """How the result of a call in a top-level statement can differ from R's, if it is one of the calls that do."""
    if is_call(call, "summary") and call is not statement and call.children:
        prints = any(is_call(fit, "pcr", "plsr", "influence.measures") for fit in _makers(context, call.children[0]))
        return "R prints this summary wherever it is made, and the port only where it is printed" if prints else None
    if is_call(call, "proc.time", "Sys.time", "Sys.Date", "getwd"):
        return "it depends on when and where the script runs"
    if is_call(call, "data") and None not in call.names:
        return "R lists its data sets here and the port does not; r.data() gives a table of those that rstyle has"
    if is_call(call, "tidy", "glance", "augment"):
        return "broom gives a tibble, which prints only three figures, and rstyle gives a data frame"
    if is_call(call, "regsubsets"):
        return _of_subsets(call)
    if is_call(call, "glmnet", "cv.glmnet", "bigGlm"):
        return _of_penalized(call)
    fit = call.children[0] if is_call(call, "MSEP", "RMSEP", "R2") and call.children else None
    if fit is not None and is_call(fit, "pcr", "plsr") and "validation" in fit.names:
        return "R fits the model twice here and reports the second set of folds, and rstyle fits it once"
    if is_call(call, "bptest", "boxcox", "residualPlots", "residualPlot", "vif") and call.children:
        return _of_diagnostic(context, call)
    return _of_prediction(context, call) if is_call(call, "predict", "predict.lm", "predict.glm") else None


def _of_subsets(call: Node) -> str | None:
    method = named_argument(call, "method")
    if method is not None and method.kind == "text" and method.value.startswith("s"):
        return "R's sequential replacement can miss a better subset, and rstyle swaps columns until none helps"
    if "force.out" in call.names:
        return "with force.out, R's Cp mixes two models, and rstyle's uses the full model alone"
    if any(is_call(part, "offset") for part in _formula_parts(call)):
        return "R's regsubsets() ignores an offset, and rstyle's takes it into account"
    if _lacks_intercept(call):
        return "without an intercept in the formula, R's regsubsets() loses the first predictor, and rstyle's keeps it"
    return None


def _of_penalized(call: Node) -> str | None:
    family, penalty = named_argument(call, "family"), named_argument(call, "lambda")
    if family is not None and (family.kind == "call" or family.value == "cox"):
        return "R's fit of a Cox model or a family object can stop short, and rstyle's goes on to the optimum"
    is_unpenalized = is_call(call, "bigGlm") or (penalty is not None and number_of(penalty) == 0)
    if is_unpenalized and "thresh" not in call.names:
        return "without a penalty, R's fit can stop far short, and rstyle's then goes on to the optimum"
    return None


def _of_diagnostic(context: Context, call: Node) -> str | None:
    fits = [call, *_makers(context, call.children[0])]
    is_weighted = any(label and label.startswith("weight") for fit in fits for label in fit.names)
    if is_call(call, "bptest") and is_weighted:
        return (
            "for a weighted fit, R's statistic can exceed the number of rows, and rstyle tests the weighted residuals"
        )
    if is_call(call, "boxcox") and is_weighted:
        return "for a weighted fit, R leaves the response unweighted, and rstyle uses the weighted likelihood"
    if is_call(call, "residualPlots", "residualPlot") and (is_weighted or any(map(_lacks_intercept, fits))):
        return "with weights or no intercept, R's statistic is not the t test of the added square, and rstyle's is"
    is_faraway = is_call(call, "vif") and package_of(call.value, context.visible_packages) == "faraway"
    if is_faraway and (is_weighted or any(is_call(fit, "glm") for fit in fits)):
        return "faraway's vif() mixes weighted and unweighted sums here, and rstyle's uses the fit's weights"
    return None


def _of_prediction(context: Context, call: Node) -> str | None:
    given = dict(zip(match_parameters(["object", "newdata", "..."], call.names) or (), call.children, strict=False))
    if not {"object", "newdata"} <= set(given):
        return None
    fits, tables = _makers(context, given["object"]), _makers(context, given["newdata"])
    parts = [part for fit in fits for part in _formula_parts(fit)]
    if any(part.kind == "member" for part in parts) or any(_lacks_columns(*pair) for pair in product(tables, fits)):
        return "where newdata lacks a predictor, R falls back on the training rows, and rstyle stops with an error"
    if any(is_call(part, *_SUMMARIES) for part in parts):
        return "R works out a formula's mean() or the like again on the new rows, and rstyle keeps the training value"
    return None


def _lacks_columns(table: Node, fit: Node) -> bool:
    """Whether a table that is written out lacks a plain term of the fit's formula, or has none of its variables."""
    if not is_call(table, "data.frame", "list"):
        return False
    columns = {label or part.value for label, part in arguments(table)}
    variables = {part.value for part in _formula_parts(fit) if part.kind == "name"} - {"."}
    if any(label is None and part.value not in variables and not is_literal(part) for label, part in arguments(table)):
        # Such an argument may be a whole table, whose columns are not known here.
        return False
    plain = {part.value for part in _sums(fit) if part.kind == "name"} - {"."}
    return bool(plain - columns or (variables and not variables & columns))


def _makers(context: Context, node: Node) -> list[Node]:
    """The calls that may have made a value. For a refitted model, those that made the earlier fit count too."""
    bindings = context.facts.bindings
    seen, waiting = set(), [node]
    while waiting:
        node = bare(waiting.pop())
        if node in seen:
            continue
        seen.add(node)
        if node.kind == "name" and node in bindings.latest_value:
            waiting.append(bindings.latest_value[node])
        elif node.kind == "name" and node in bindings.variable_of:
            waiting += bindings.variable_of[node].values
        elif is_call(node, *_REFITS):
            waiting += node.children[:1]
    return [part for part in seen if part.kind == "call"]


def _formula_parts(call: Node) -> list[Node]:
    """All that is on the right side of the call's formula."""
    return [part for formula in filter(is_formula, call.children) for part in walk(formula.children[-1])]


def _sums(fit: Node) -> list[Node]:
    """The right side of the call's formula, with all that is added to it or taken from it."""
    parts = [formula.children[-1] for formula in filter(is_formula, fit.children)]
    for part in parts:
        if part.kind == "binary" and part.value in ("+", "-"):
            parts += part.children
    return parts


def _lacks_intercept(fit: Node) -> bool:
    removed = [part.children[1] for part in _sums(fit) if part.kind == "binary" and part.value == "-"]
    return 1 in map(number_of, removed) or any(number_of(part) in (0, -1) for part in _sums(fit))
