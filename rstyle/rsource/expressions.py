"""A formula's variables as R code that needs no training data: what each call learnt is written into it."""

from __future__ import annotations

from dataclasses import replace

from rstyle.base.learnt import Breaks, GroupValues, Polynomials, Scaling, SplineKnots, Summary
from rstyle.base.modelling.polynomials import r_coefs
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.prediction_design import column_named
from rstyle.formulas.allowed_functions import formula_function
from rstyle.formulas.scopes import Captured
from rstyle.rsource import literals
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, Steps, unwind
from rstyle.values import Coded, List, Vector
from rstyle.values.dates import DAY, Dates
from rstyle.values.tables import Table

_R_NAMES = {"ns": "splines::ns", "bs": "splines::bs", "is_in": "is.element"}
_NOT_IN_R = ("Surv", "stratifySurv", "strata")
_LEVELS_OF_THE_RESULT = ("as.factor", "as.ordered", "addNA", "interaction", "droplevels")


def expression_source(design: FormulaDesign, node: Node) -> str:
    """The code of one variable, which reads the data through the helpers that `function` writes."""
    return deparse(unwind(_rewritten(design, node)))


def _code(node: Node, source: str) -> Node:
    """A node that is written just as it stands."""
    return Node("constant", source, node.source, node.start, node.end)


def _rewritten(design: FormulaDesign, node: Node) -> Steps[Node]:
    if not node.children and node.kind != "call":
        return _code(node, _leaf(design, node))
    record = design.state.get(deparse(node)) if node.kind in ("call", "index") else None
    if isinstance(record, Summary):
        return _code(node, literals.vector(record.value))
    if (column := column_named(node)) is not None and (table := _constant_table(design, node.children[0])):
        return _code(node, _constant(table.require(column)))
    children = []
    for child in node.children:
        children.append((yield _rewritten(design, child)))
    if node.kind == "call":
        return _code(node, _Call(node, [deparse(child) for child in children]).source(record))
    rewritten = replace(node, children=tuple(children))
    if node.kind == "binary" and node.value == "-" and _has_times(design):
        return _code(node, f"in_seconds({deparse(rewritten)})")
    return rewritten


def _constant_table(design: FormulaDesign, node: Node) -> Table | None:
    kept = design.variables.get(node.value) if node.kind == "name" else None
    return kept.value if isinstance(kept, Captured) and isinstance(kept.value, Table) else None


def _constant(value: object) -> str:
    return literals.vector(value) if isinstance(value, Vector) else "NULL"


def _has_times(design: FormulaDesign) -> bool:
    return any(isinstance(kind, Dates) and kind.unit != DAY for kind in design.inputs.values())


def _leaf(design: FormulaDesign, node: Node) -> str:
    if node.kind == "number":
        return f"{node.value:.0f}L" if node.source[node.end - 1] == "L" else literals.number(node.value)
    if node.kind == "text":
        return literals.text(node.value)
    if node.kind != "name":
        return deparse(node)
    if isinstance(kept := design.variables.get(node.value), Captured):
        return _constant(kept.value)
    if node.value in design.inputs or node.value in design.terms.bare_names:
        return _column(node.value, design.inputs.get(node.value))
    return deparse(node)


def _column(name: str, kind: object) -> str:
    """A column of the new data, in the type that it had in training."""
    column = f"column({literals.text(name)})"
    if isinstance(kind, Dates):
        return f"as.Date({column})" if kind.unit == DAY else f"as.POSIXct({column}, tz = {literals.time_zone(kind)})"
    if not isinstance(kind, Coded) or kind.kind == "logical":
        return column
    if kind.kind == "text":
        return f"as.character({column})"
    if not kind.levels:
        return f"as.factor({column})"
    if kind.kind == "ordered":
        return f"ordered({with_levels(column, kind.levels)}, {literals.texts(kind.levels)})"
    return f"with_levels({column}, union({literals.texts(kind.levels)}, levels(factor({column}))))"


def with_levels(source: str, levels: tuple[str, ...]) -> str:
    return f"with_levels({source}, {literals.texts(levels)})"


class _Call:
    """A call whose arguments have been written, and which is to be given what it learnt."""

    def __init__(self, node: Node, arguments: list[str]) -> None:
        self.name = node.value.rpartition("::")[2]
        if self.name in _NOT_IN_R:
            raise node.error(f"{self.name}() is not in R's own packages, so the model cannot be written as R")
        parameters = formula_function(node.value).bind([name or "" for name in node.names])
        self.node, self.arguments = node, arguments
        self.given = {name.replace("_", "."): source for name, source in zip(parameters, arguments, strict=True)}
        self.dots = [source for name, source in zip(parameters, arguments, strict=True) if name == "..."]

    def source(self, record: object) -> str:
        match record:
            case SplineKnots():
                knots = self.given.get("knots", "NULL")
                knots = literals.numbers(record.interior) if not (record.below or record.above) else knots
                ends = literals.numbers(record.boundary)
                return self._with(["degree", "intercept"], f"knots = {knots}", f"Boundary.knots = {ends}")
            case Polynomials():
                return self._polynomials(record)
            case Scaling():
                centre, spread = literals.numbers(record.centre), literals.numbers(record.spread)
                return self._with([], f"center = {centre}", f"scale = {spread}")
            case Breaks():
                options = ["labels", "include.lowest", "right", "dig.lab", "ordered.result"]
                return self._with(options, f"breaks = {literals.numbers(record.edges)}")
            case GroupValues():
                groups = literals.call("interaction", self.dots or ["numeric(nrow(newdata))"])
                return f"{literals.numbers(record.values)}[{with_levels(groups, record.groups)}]"
            case tuple() if type(record) is tuple:
                return self._over_levels(record)
        return self._as_written(self.arguments)

    def _polynomials(self, record: Polynomials) -> str:
        each = [_list(r_coefs(recurrence)) for recurrence in record.recurrences]
        if len(each) == 1:
            # R takes a matrix of one column for a list of variables.
            points, coefs = f"c(as.matrix({self.given['x']}))", each[0]
        else:
            # The last argument may be the degree, which is cut off again.
            points = f"{literals.call('cbind', [self.given['x'], *self.dots])}[, 1:{len(each)}]"
            coefs = literals.call("list", each)
        return f"poly({points}, degree = {len(record.recurrences[0].shifts)}, coefs = {coefs})"

    def _over_levels(self, levels: tuple[str, ...]) -> str:
        if self.name in _LEVELS_OF_THE_RESULT:
            whole = self._as_written(self.arguments) if self.name != "droplevels" else self._factor_less_excluded()
            return with_levels(whole, levels)
        if self.name in ("factor", "ordered"):
            self.given["x"] = with_levels(self._factor_less_excluded(), levels)
            return self._with(["labels", "ordered"], f"levels = {literals.texts(levels)}")
        factor = self.given.get("x") or self.given["object"]
        # The order of the levels is known, and a contrast's numbers are written out with the model's columns.
        if self.name in ("reorder", "C"):
            return with_levels(factor, levels)
        return self._as_written([with_levels(part, levels) if part is factor else part for part in self.arguments])

    def _factor_less_excluded(self) -> str:
        return f"factor({self.given['x']}, exclude = {self.given.get('exclude', 'NA')})"

    def _with(self, kept: list[str], *learnt: str) -> str:
        """The call on x with those of its options that are `kept`, and the `learnt` arguments."""
        options = [f"{name} = {self.given[name]}" for name in kept if name in self.given]
        options = [option.replace("ordered.result =", "ordered_result =", 1) for option in options]
        return literals.call(_R_NAMES.get(self.name, self.name), [self.given["x"], *options, *learnt])

    def _as_written(self, arguments: list[str]) -> str:
        children = tuple(_code(self.node, source) for source in arguments)
        return deparse(replace(self.node, value=_R_NAMES.get(self.name, self.name), children=children))


def _list(value: List) -> str:
    assert value.names is not None
    return literals.call(
        "list", (f"{name} = {_constant(item)}" for name, item in zip(value.names, value.data, strict=True))
    )
