"""R runs an argument when the function first uses it. That shows only where it draws random numbers or acts."""

from __future__ import annotations

from collections.abc import Iterator

from rstyle.porter.analysis.functions import CHANGES, Effects, Functions
from rstyle.porter.analysis.trees import (
    LOOPS,
    assigned_name,
    first_use,
    is_assignment,
    is_call,
    is_formula,
    match_parameters,
    own_nodes,
    parameters_of,
    statements_of,
)
from rstyle.syntax.nodes import Node, names_in, walk


def order_of_use(functions: Functions, function: Node, effects: dict[str, Effects]) -> list[str] | None:
    """The order in which a function runs the arguments that have `effects`.

    Gives None unless it is sure to run them all before it does anything of the kind itself.
    """
    order: list[str] = []
    may_have_left = False
    for node, is_sure in _in_running_order(function.children[-1], True):
        waiting = [name for name in effects if name not in order]
        if not waiting:
            break
        if node.kind == "name" and node.value in waiting:
            if may_have_left or not is_sure:
                return None
            order.append(node.value)
        elif node.kind in ("call", "apply"):
            own = functions.direct_effects(node).union(*map(functions.effects, functions.definitions(node)))
            if any(own & effects[name] for name in waiting):
                return None
            may_have_left |= is_call(node, "return")
        elif is_assignment(node):
            changes_first = node.value == "<<-" and any(effects[name] & CHANGES for name in waiting)
            if changes_first or node.children[0].value in waiting:
                return None
    return order if len(order) == len(effects) else None


def _in_running_order(node: Node, is_sure: bool) -> Iterator[tuple[Node, bool]]:
    """Each node once its parts have run, and whether it is sure to run."""
    if is_formula(node):
        yield from ((part, is_sure) for part in walk(node))
        return
    children = node.children
    if is_assignment(node):
        children = children[1:] if children[0].kind == "name" else children[::-1]
    chooses = node.kind in ("if", *LOOPS) or node.value in ("&&", "||", "switch", "ifelse")
    for place, child in enumerate(children):
        may_not_run = node.kind == "function" or (chooses and place > 0) or is_call(node, "missing")
        yield from _in_running_order(child, is_sure and not may_not_run)
    yield node, is_sure


def active_arguments(functions: Functions, call: Node, function: Node) -> dict[str, Effects]:
    """The effects of the arguments of a call that have any, by parameter."""
    matched = match_parameters(list(parameters_of(function)), call.names) or []
    effects: dict[str, Effects] = {}
    for name, child in zip(matched, call.children, strict=False):
        found = frozenset() if child.kind in ("function", "name") else functions.effects(child)
        if name != "..." and _may_go_stale(functions, child, function, name):
            found |= CHANGES
        if found:
            effects[name] = effects.get(name, frozenset()) | found
    return effects


def _may_go_stale(functions: Functions, argument: Node, function: Node, parameter: str) -> bool:
    """Whether a variable that an argument reads may be assigned between the call and the argument's first use."""
    bindings = functions.bindings
    read = [bindings.variable_of[node] for node in own_nodes(argument) if node in bindings.variable_of]
    if any(variable.is_shared for variable in read) and functions.effects(function) & CHANGES:
        return True
    # A function that this one makes may use the argument long after the call.
    outlives = functions.are_stored and bindings.scopes[function].variables[parameter].is_captured
    return outlives and any(variable.varies for variable in read)


def default_must_wait(functions: Functions, function: Node, parameter: str) -> bool:
    """Whether running a default just before the first statement that names it might give another value."""
    default, place = parameters_of(function)[parameter], first_use(function, parameter)
    if place is None or default.kind in ("empty", "function"):
        return False
    effects = frozenset() if default.kind == "name" else functions.effects(default)
    if _may_go_stale(functions, default, function, parameter):
        effects |= CHANGES
    if effects:
        return place > 0 or order_of_use(functions, function, {parameter: effects}) is None
    read = set(names_in(default))
    statements = statements_of(function.children[-1])
    first = statements[place]
    is_straight = not any(node.kind in ("if", "function", "block", *LOOPS) for node in own_nodes(first))
    later = [] if is_straight else [node for statement in statements[place:] for node in own_nodes(statement)]
    targets = [assigned_name(node.children[0]) for node in later if is_assignment(node)]
    loop_variables = {node.value for node in later if node.kind == "for"}
    return bool(read & ({target.value for target in targets if target} | loop_variables))
