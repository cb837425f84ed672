"""Notes on statements that are ported, but where R does something that the user should know of."""

from __future__ import annotations

from collections.abc import Iterator

from rstyle.porter.analysis.functions import DRAWS
from rstyle.porter.analysis.kinds import maker
from rstyle.porter.analysis.packages import ADD_TO_A_PLOT
from rstyle.porter.analysis.trees import arguments, is_call, made_call, unqualified
from rstyle.porter.writing.context import Context
from rstyle.porter.writing.differences import intended_difference
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node, walk

# These functions accept any argument in R, and use no others than rstyle's own and the ones listed here.
_USE_ONLY = {
    "step": ("test", "x", "all.cols"),
    "stepAIC": ("x", "all.cols", "use.start", "sorted"),
    "add1": ("x", "trace"),
    "drop1": ("trace",),
    "model.matrix": ("drop.unused.levels", "na.action", "subset"),
    "glmnet": (),
    "cv.glmnet": (),
    "lm": (),
}
# What R's predict() reads for each kind of fit. It accepts any other argument, and ignores it.
_PREDICT_USES = {
    "lm": "object newdata se.fit scale df interval level type terms na.action pred.var weights rankdeficient tol",
    "glm": "object newdata type se.fit dispersion terms na.action rankdeficient tol",
    "glmnet": "object newx s type exact newoffset gamma",
    "cv.glmnet": "object newx s type exact newoffset gamma",
    "other": "ncomp comps id x",
}
# Old versions of car labelled points through these. Its plots still accept them, with a warning.
_OLD_LABELLING = frozenset({"id.method", "id.n", "id.cex", "id.col", "id.location"})
_CAR_PLOTS = frozenset({"avPlot", "avPlots", "crPlot", "crPlots", "influencePlot", "qqPlot", "residualPlots"})
_LOOKS = frozenset({"main", "sub", "xlab", "ylab", "col", "bg", "border", "fill"})
_MAKE_LOOKS = frozenset(
    {"quote", "bquote", "substitute", "as.expression", "TeX", "terrain.colors", "topo.colors", "cm.colors"}
    | {"hcl.colors", "brewer.pal", "viridis", "alpha"}
)


def without_ignored(context: Context, call: Node) -> Node:
    """The call without the arguments that R accepts and never reads, and without looks that rstyle cannot draw."""
    ignored = _ignored_names(context, call) + _unported_looks(context, call)
    kept = [(label, child) for label, child in arguments(call) if label not in ignored]
    return made_call(call, call.value, kept) if ignored else call


def _ignored_names(context: Context, call: Node) -> list[str]:
    name, labels = unqualified(call.value), [label for label in call.names if label]
    if name == "predict":
        return _ignored_by_predict(context, call, labels)
    if name in _CAR_PLOTS:
        return [label for label in labels if label in _OLD_LABELLING]
    if name == "print" and name not in context.facts.functions.generics:
        return [label for label in labels if label == "concise"]
    function = context.r_function(call.value) if name in _USE_ONLY else None
    if function is None or any(part.kind == "text" and part.value == "model.frame" for part in call.children):
        # lm(method = "model.frame") gives no fit. Any other method changes nothing.
        return []
    used = [*function.parameters, *map(python_name, _USE_ONLY[name])]
    return [label for label in labels if not any(option.startswith(python_name(label)) for option in used)]


def _unported_looks(context: Context, call: Node) -> list[str]:
    """The titles and colours of a plot that are made by a function that rstyle lacks."""
    if not is_call(call, "plot", "hist", "boxplot", "barplot", "pairs", "matplot", "qqnorm", *ADD_TO_A_PLOT):
        return []
    looks = [(label, child) for label, child in arguments(call) if label in _LOOKS]
    return [
        str(label)
        for label, child in looks
        if any(context.is_r_call(part, *_MAKE_LOOKS) for part in walk(child))
        and not context.facts.functions.effects(child) & DRAWS
    ]


def _ignored_by_predict(context: Context, call: Node, labels: list[str]) -> list[str]:
    kind = maker(context.kinds(call.children[0])) if call.names[:1] == (None,) else None
    kinds = [kind] if kind in _PREDICT_USES else list(_PREDICT_USES)
    has_own_method = "predict" in context.facts.functions.generics and (
        kind not in _PREDICT_USES or f"predict.{kind}" in context.facts.bindings.top.variables
    )
    if has_own_method or "exact" in labels:
        # With exact = TRUE, glmnet hands all the other arguments to a new fit.
        return []
    used = [option for each in kinds for option in _PREDICT_USES[each].split()]
    # R ignores newdata for a glmnet fit too, but then fails for want of newx, where rstyle can go on.
    return [label for label in labels if not any(option.startswith(label) for option in (*used, "newdata"))]


def notes_on(context: Context, statement: Node) -> Iterator[tuple[Node, str]]:
    """Each call in the statement that needs a note, with the note."""
    for call in walk(statement):
        if call.kind != "call" or context.facts.functions.may_be_own(call):
            continue
        for label in _ignored_names(context, call):
            yield call, f"R ignores the argument {label!r} of {call.value}(), so the port leaves it out"
        for label in _unported_looks(context, call):
            yield call, f"the port leaves out {label!r}, which changes only how this plot looks"
        if is_call(call, "geom_jitter", "position_jitter"):
            yield call, "R draws random numbers for this plot, so later draws differ from R's until the next set.seed()"
        if difference := intended_difference(context, call, statement):
            yield call, f"the result can differ from R's on purpose: {difference}"
