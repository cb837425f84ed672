"""R's algebra of terms: what ``+ - * : / ^ %in% .`` make of a formula's variables."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rstyle.syntax.deparsing import variable_name
from rstyle.syntax.nodes import Node, Steps, error_at, names_in, unwind, walk
from rstyle.syntax.parsing import Formula
from rstyle.syntax.tokens import NESTING_LIMIT

TERM_LIMIT = 250_000
_COUNTLESS = 10**18
_OPERATORS = frozenset({"+", "-", "*", ":", "/", "^", "%in%", "("})

Term = tuple[int, ...]
TermSet = dict[Term, None]
"""An ordered set."""


@dataclass(frozen=True)
class Expansion:
    variables: tuple[str, ...]
    expressions: tuple[Node, ...]
    members: tuple[Term, ...]
    intercept: bool
    offsets: tuple[int, ...]
    response_dropped: bool


def refuse_long_sum(source: object) -> None:
    """Refuse a formula that writes out too many terms, without the time that parsing it would take."""
    if isinstance(source, str) and (count := source.count("+") + 1) > TERM_LIMIT + 1:
        raise error_at(source, 0, len(source), f"the formula adds {count:,} terms, past the limit of {TERM_LIMIT:,}")


def expand(formula: Formula, columns: tuple[str, ...] | None) -> Expansion:
    """Expand a formula into its terms, after counting them."""
    expander = _Expander(dot_meaning(formula, columns))
    count = unwind(expander.count(formula.right, 0))
    if count > TERM_LIMIT:
        size = f"{count:,}" if count < _COUNTLESS else f"more than {_COUNTLESS:.0e}"
        raise formula.right.error(f"the formula expands to {size} terms, past the limit of {TERM_LIMIT:,}")
    if formula.left is not None:
        expander.number(_without_brackets(formula.left))
    terms = unwind(expander.terms(formula.right, adding=True))
    response_dropped = formula.left is not None and (0,) in terms
    if response_dropped:
        del terms[0,]
    offsets = {i for i, node in enumerate(expander.expressions) if _is_offset(node)}
    return Expansion(
        variables=tuple(expander.numbers),
        expressions=tuple(expander.expressions),
        members=tuple(sorted(filter(offsets.isdisjoint, terms), key=len)),
        intercept=expander.intercept,
        offsets=tuple(sorted(offsets.intersection(i for term in terms for i in term))) if offsets else (),
        response_dropped=response_dropped,
    )


def dot_meaning(formula: Formula, columns: tuple[str, ...] | None) -> list[Node]:
    """The names that the formula's ``.`` stands for."""
    dot = next((node for node in walk(formula.right) if node.is_dot), None) if formula.has_dot else None
    if dot is None:
        return []
    if columns is None:
        raise dot.error("'.' in formula and no 'data' argument: it stands for the data's other columns")
    taken = set() if formula.left is None else set(names_in(formula.left))
    if formula.left is not None:
        taken.update(node.value for node in walk(formula.left) if node.kind == "member")
    return [Node("name", name, dot.source, dot.start, dot.end) for name in columns if name not in taken]


def _without_brackets(node: Node) -> Node:
    while node.kind == "group":
        node = node.children[0]
    return node


def _is_offset(node: Node) -> bool:
    return node.kind == "call" and node.value in ("offset", "stats::offset")


def _is_operation(node: Node) -> bool:
    return node.kind in ("binary", "unary", "group") and node.value in _OPERATORS


def _starts_with_number(node: Node) -> bool:
    while node.kind == "binary" and node.value == "+":
        node = node.children[0]
    return node.kind == "number"


def _power(node: Node) -> int:
    exponent = node.children[1]
    if exponent.kind != "number" or not 1 <= exponent.value < math.inf or not exponent.value.is_integer():
        raise exponent.error("invalid power in formula: ^ crosses terms, so it needs a whole number; or use I(...)")
    return int(exponent.value)


class _Expander:
    def __init__(self, dot: list[Node]) -> None:
        self.dot = dot
        self.numbers: dict[str, int] = {}
        self.expressions: list[Node] = []
        self.intercept = True

    def count(self, node: Node, nesting: int) -> Steps[int]:
        """The number of terms before repeats merge and removals are made, which bounds the work of expanding.

        `nesting` counts the ``/`` that have this node on their left, each of which repeats all its variables.
        """
        if not _is_operation(node):
            return len(self.dot) if node.is_dot else int(node.kind not in ("number", "constant"))
        nesting += node.value == "/"
        if nesting > NESTING_LIMIT:
            raise node.error(f"terms are nested with / past the limit of {NESTING_LIMIT} levels")
        left: int = yield self.count(node.children[0], nesting)
        if len(node.children) == 1:
            return left
        if node.value == "^":
            degrees = range(1, min(_power(node), left, 64) + 1)
            return min(sum(math.comb(left, degree) for degree in degrees), _COUNTLESS)
        right: int = yield self.count(node.children[1], 0)
        if node.value in ("-", "%in%"):
            return max(left, right)
        counts = {":": max(left * right, left, right), "*": left + right + left * right}
        return min(counts.get(node.value, left + right), _COUNTLESS)

    def number(self, node: Node) -> int:
        """The variable's position; variables are numbered by first mention."""
        position = self.numbers.setdefault(variable_name(node), len(self.numbers))
        if position == len(self.expressions):
            self.expressions.append(node)
        return position

    def terms(self, node: Node, adding: bool) -> Steps[TermSet]:
        """The terms of a subtree. `adding` is False under an odd number of minus signs, where 0 and 1 swap roles."""
        if not _is_operation(node):
            return self._leaf(node, adding)
        operator, first, last = node.value, node.children[0], node.children[-1]
        if len(node.children) == 1:
            inner: TermSet = yield self.terms(first, adding != (operator == "-"))
            return {} if operator == "-" else inner
        if operator in ("*", "/", ":") and first.kind == "number":
            raise node.error(f"{operator} combines terms here, and a number is not one; for arithmetic use I(...)")
        left: TermSet = yield self.terms(first, adding)
        if operator == "^":
            return _raised(left, _power(node))
        right: TermSet = yield self.terms(last, adding != (operator == "-"))
        return _combined(operator, left, right)

    def _leaf(self, node: Node, adding: bool) -> TermSet:
        if node.is_dot:
            return {(self.number(column),): None for column in self.dot}
        if node.kind == "binary" and node.value in ("|", "||") and _starts_with_number(node.children[0]):
            raise node.error("random effects are not available; R's lm would read this as 'or', which is always TRUE")
        if node.kind not in ("number", "constant", "text"):
            return {(self.number(node),): None}
        if node.kind == "text":
            raise node.error("quoted text is not a variable; write an unusual name in `backticks`")
        if node.value not in (0, 1, "TRUE", "FALSE", "NULL"):
            raise node.error("a constant among the terms must be 0 or 1, the intercept; for arithmetic use I(...)")
        if node.value != "NULL":
            self.intercept = adding == (node.value in (1, "TRUE"))
        return {}


def _combined(operator: str, left: TermSet, right: TermSet) -> TermSet:
    """Apply a binary operator, changing `left` in place where that keeps a long chain linear."""
    match operator:
        case "+":
            left |= right
        case "-":
            for term in right:
                left.pop(term, None)
        case ":":
            return _crossed(left, right)
        case "%in%":
            return _crossed(left, _union(right))
        # As in R, * and / give nothing when removals have emptied their left side.
        case "*" if left:
            left |= right | _crossed(left, right)
        case "/" if left:
            left |= _crossed(right, _union(left))
    return left


def _crossed(left: TermSet, right: TermSet) -> TermSet:
    return dict.fromkeys([_joined(first, second) for first in left for second in right])


def _joined(first: Term, second: Term) -> Term:
    return first + second if first and second and first[-1] < second[0] else tuple(sorted({*first, *second}))


def _union(terms: TermSet) -> TermSet:
    return {tuple(sorted(set().union(*terms))): None}


def _raised(terms: TermSet, power: int) -> TermSet:
    if power == 2:  # Half of the pairs would only repeat earlier ones.
        listed = list(terms)
        return dict.fromkeys([_joined(first, second) for i, first in enumerate(listed) for second in listed[i:]])
    # A high power joins millions of pairs, which is quick with a bit for each variable.
    (variables,) = _union(terms)
    bits = {variable: 1 << place for place, variable in enumerate(variables)}
    masks = [sum(map(bits.__getitem__, term)) for term in terms]
    result = dict.fromkeys(masks)
    for _ in range(1, min(power, len(terms) + 1)):
        result = dict.fromkeys([first | second for first in masks for second in result])
    return dict.fromkeys([_marked(variables, mask) for mask in result])


def _marked(variables: Term, mask: int) -> Term:
    found = []
    while mask:
        found.append(variables[(mask & -mask).bit_length() - 1])
        mask &= mask - 1
    return tuple(found)
