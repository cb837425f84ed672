"""What a value may be in Python, and where Python's own operators mean what R's do.

``1 / 0`` raises in Python, and ``~True`` is -2. The porter keeps plain Python wherever the kinds rule such cases out.
"""

from __future__ import annotations

import math
import operator

from rstyle.porter.analysis.trees import bare, number_of
from rstyle.syntax.nodes import COMPARISONS, Node

Kinds = frozenset[str]
"""All that a value may be. Beside the words below, ``made by f`` says which function made it."""

NOTHING: Kinds = frozenset()
INT, FLOAT, BOOL, STR, NONE = (frozenset({word}) for word in ("int", "float", "bool", "str", "None"))
PLAIN = INT | FLOAT | BOOL | STR | NONE
"""Python's own values."""
VECTOR = frozenset({"vector"})
"""An R vector without dimensions."""
FRAME = frozenset({"frame"})
OTHER = frozenset({"other"})
"""An R value of which nothing more is known."""
INTEGERS = frozenset({"integers"})
"""It may hold R's integers, or logicals that add up to them.

An integer is a Python int, so a float on its left does Python's arithmetic."""
FUNCTION = frozenset({"function"})
LIVE = frozenset({"live"})
"""It may be the very object that some variable holds and assigns into."""
DRAWING = frozenset({"drawing"})
"""A plot from a package that is not ported."""
R_VALUE = OTHER | INTEGERS
ANYTHING = INT | FLOAT | BOOL | STR | R_VALUE | FUNCTION | LIVE

_LARGEST_EXACT = 2**53
_EXACT_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def made_by(function: str) -> Kinds:
    return frozenset({f"made by {function}"})


def maker(kinds: Kinds) -> str | None:
    """The one function that made the value, if that is known."""
    rest = list(kinds - LIVE - INTEGERS)
    return rest[0].removeprefix("made by ") if len(rest) == 1 and rest[0].startswith("made by ") else None


def is_only(kinds: Kinds, allowed: Kinds) -> bool:
    rest = kinds - LIVE - INTEGERS
    return bool(rest) and rest <= allowed


def as_r_value(kinds: Kinds) -> Kinds:
    """The kinds after ``r.value``."""
    return (kinds - PLAIN) | (kinds & NONE) | (VECTOR if kinds & (PLAIN - NONE) else NOTHING)


def literal_kinds(node: Node) -> Kinds:
    if node.kind == "number":
        is_whole = node.value.is_integer() and node.value < _LARGEST_EXACT
        return INT if is_whole and node.source[node.start : node.end].rstrip("L").isdigit() else FLOAT
    if node.kind == "text":
        return STR
    return {"TRUE": BOOL, "T": BOOL, "FALSE": BOOL, "F": BOOL, "NULL": NONE}.get(node.value, VECTOR)


def plain_operands(left: Kinds, right: Kinds) -> tuple[Kinds, Kinds] | None:
    """What the operands may be when Python's own operator runs, or None if R's always does."""
    plain_left, plain_right = left & PLAIN, right & PLAIN
    if left & (FLOAT | BOOL) and right & INTEGERS:
        plain_right |= INT
    if plain_left and plain_right:
        return plain_left, plain_right
    return None


def needs_r_operand(node: Node, left: Kinds, right: Kinds) -> bool:
    """Whether Python's own operator might run, and then not do what R's does."""
    plain = plain_operands(left, right)
    if plain is None:
        # A string has none of R's arithmetic, but it has Python's.
        return bool(left & STR) and node.value == "%%"
    both = plain[0] | plain[1]
    if node.value in ("&", "|"):
        return both != BOOL or bool(right & INTEGERS)
    if node.value in ("==", "!="):
        return both != STR and bool(both & (STR | NONE))
    # Text that only may be there needs no care, since Python raises when it meets a number.
    has_text = STR in plain or (node.value in COMPARISONS and plain[0] & plain[1] & STR)
    counts_truths = plain == (BOOL, BOOL) or (is_only(left, BOOL) and bool(right & INTEGERS))
    if has_text or both & NONE or counts_truths or node.value == "%*%":
        return True
    if node.value in ("+", "-", "*", *COMPARISONS):
        return False
    base, number = map(_constant_of, node.children)
    if number is None or number == 0:
        return True
    if node.value == "^":
        if base is None:
            return number not in (2, 3)
        return not (base > 0 and abs(number * math.log2(base)) < 53)
    # Python's ints are exact, where R's doubles have already been rounded.
    is_simple = bare(node.children[0]).kind != "binary" and number.is_integer() and abs(number) <= 1000
    return node.value != "/" and not is_simple


def _constant_of(node: Node) -> float | None:
    """The value of literal numbers that are added, subtracted or multiplied."""
    node = bare(node)
    if node.kind != "binary" or node.value not in _EXACT_OPERATORS:
        return number_of(node)
    right = _constant_of(node.children[1])
    left = None if right is None else _constant_of(node.children[0])
    return None if left is None or right is None else float(_EXACT_OPERATORS[node.value](left, right))


def operator_kinds(node: Node, left: Kinds, right: Kinds) -> Kinds:
    """What a binary operator gives."""
    if not left or not right:
        return NOTHING
    shape = VECTOR if is_only(left | right, VECTOR | PLAIN) and node.value != "%*%" else OTHER
    keeps_integers = left & (INTEGERS | BOOL) and right & (INTEGERS | BOOL) and node.value not in ("/", "^")
    if keeps_integers or node.value in (*COMPARISONS, "&", "|"):
        shape |= INTEGERS
    plain = plain_operands(left, right)
    if plain is None or needs_r_operand(node, left, right):
        return shape | ((left | right) & DRAWING)
    if node.value in (*COMPARISONS, "&", "|"):
        result = BOOL
    elif node.value in ("/", "^") or (plain[0] | plain[1]) & FLOAT:
        result = FLOAT | (INT & plain[0] if node.value != "/" else NOTHING)
    else:
        result = INT
    return result if is_only(left | right, PLAIN) else result | shape
