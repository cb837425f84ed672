"""Small questions about R's trees, and makers of new nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rstyle.syntax.nodes import Kind, Node, names_in, walk

Argument = tuple[str | None, Node]
ACCESSORS = ("index", "member", "slot")
LOOPS = ("for", "while", "repeat")


def made(place: Node, kind: Kind, value: object, *children: Node) -> Node:
    """A new node that stands at the place of another."""
    return Node(kind, value, place.source, place.start, place.end, children, (None,) * len(children))


def made_call(place: Node, name: str, given: Sequence[Argument]) -> Node:
    children = tuple(child for _, child in given)
    return Node("call", name, place.source, place.start, place.end, children, tuple(label for label, _ in given))


def written(node: Node) -> str:
    return node.source[node.start : node.end]


def bare(node: Node) -> Node:
    """The node without the brackets around it."""
    while node.kind == "group":
        node = node.children[0]
    return node


def arguments(node: Node) -> list[Argument]:
    """The arguments of a call, or the subscripts of an index, each with its name."""
    pairs = list(zip(node.names, node.children, strict=True))
    return pairs if node.kind == "call" else pairs[1:]


def named_argument(node: Node, name: str) -> Node | None:
    return next((child for label, child in arguments(node) if label == name), None)


def unqualified(name: str) -> str:
    """``kable`` for ``knitr::kable``."""
    return name.rpartition("::")[2].lstrip(":") if "::" in name else name


def is_call(node: Node, *names: str) -> bool:
    return node.kind == "call" and unqualified(node.value) in names


def is_assignment(node: Node) -> bool:
    return node.kind == "binary" and node.value in ("<-", "<<-")


def is_formula(node: Node) -> bool:
    return node.kind in ("unary", "binary") and node.value == "~"


def is_literal(node: Node) -> bool:
    node = bare(node)
    return node.kind in ("text", "constant") or number_of(node) is not None


def is_true(node: Node | None) -> bool:
    return node is not None and node.kind in ("constant", "name") and node.value in ("TRUE", "T")


def is_false(node: Node | None) -> bool:
    return node is not None and node.kind in ("constant", "name") and node.value in ("FALSE", "F")


def is_integer_literal(node: Node) -> bool:
    return node.kind == "number" and written(node).endswith("L") and node.value.is_integer()


def is_list_of_words(node: Node) -> bool:
    """Whether the node is like ``c("a", "b")``."""
    return is_call(node, "c") and {child.kind for child in node.children} == {"text"}


def number_of(node: Node) -> float | None:
    """The value of a literal number, which may have a minus sign."""
    node = bare(node)
    if node.kind == "unary" and node.value == "-" and node.children[0].kind == "number":
        return -float(node.children[0].value)
    return float(node.value) if node.kind == "number" else None


def assigned_name(target: Node) -> Node | None:
    """The variable that an assignment changes: ``d`` in ``names(d$x)[2] <- ...``."""
    while target.kind in (*ACCESSORS, "call", "group") and target.children:
        target = target.children[0]
    return target if target.kind == "name" else None


def statements_of(node: Node) -> tuple[Node, ...]:
    return node.children if node.kind == "block" and node.value == "{" else (node,)


def own_nodes(node: Node) -> Iterator[Node]:
    """The node and all below it from left to right, but not what is inside its functions and formulas."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if node.kind != "function" and not is_formula(node):
            stack.extend(reversed(node.children))


def parameters_of(function: Node) -> dict[str, Node]:
    """Each parameter's default, which is an ``empty`` node where there is none."""
    return {name: default for name, default in zip(function.names, function.children, strict=True) if name is not None}


def first_use(function: Node, parameter: str) -> int | None:
    """The place in the body of the first statement that needs a parameter, itself or through another's default."""
    needing = {parameter}
    defaults = {name: set(names_in(default)) for name, default in parameters_of(function).items()}
    while more := {name for name, read in defaults.items() if read & needing} - needing:
        needing |= more
    for place, statement in enumerate(statements_of(function.children[-1])):
        if any(node.kind in ("name", "call") and node.value in needing for node in walk(statement)):
            return place
    return None


def results_of(function: Node) -> list[Node | None]:
    """The expressions whose value a function may return. None stands for a NULL that does not print."""
    body = function.children[-1]
    returns = [node for node in own_nodes(body) if is_call(node, "return")]
    results: list[Node | None] = []
    for node in (body, *(call.children[0] if call.children else made(call, "constant", "NULL") for call in returns)):
        results += last_values(node)
    return results


def last_values(node: Node) -> list[Node | None]:
    """The expressions that may give a block, an ``if`` or a ``switch`` its value, with None as in `results_of`."""
    if node.kind == "block":
        return last_values(node.children[-1]) if node.children else [made(node, "constant", "NULL")]
    if node.kind == "if":
        values = [value for branch in node.children[1:] for value in last_values(branch)]
        return values if len(node.children) == 3 else [*values, None]
    if is_call(node, "switch"):
        values = [value for arm in node.children[1:] if arm.kind != "empty" for value in last_values(arm)]
        has_default = len(node.names) > 2 and node.names[1] is not None and node.names[-1] is None
        return values if has_default else [*values, None]
    if node.kind in LOOPS:
        return [None]
    return [] if node.kind == "jump" or is_call(node, "return", "stop") else [node]


def match_parameters(parameters: Sequence[str], names: Sequence[str | None]) -> list[str] | None:
    """The parameter that each argument goes to, by whole name, then by its start, then by position, as in R.

    Gives None where R would refuse the call.
    """
    before_dots = list(parameters[: parameters.index("...")]) if "..." in parameters else list(parameters)
    known = set(parameters)
    matched = [name if name in known else None for name in names]
    exact = set(matched)
    for place, name in enumerate(names):
        if name and matched[place] is None:
            longer = [parameter for parameter in before_dots if parameter.startswith(name) and parameter not in exact]
            if len(longer) > 1:
                return None
            matched[place] = longer[0] if longer else "..."
    taken = [parameter for parameter in matched if parameter not in (None, "...")]
    free = iter([parameter for parameter in before_dots if parameter not in taken])
    complete = [parameter or next(free, "...") for parameter in matched]
    if len(taken) > len(set(taken)) or ("..." in complete and "..." not in known):
        return None
    return complete
