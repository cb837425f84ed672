"""Labels for matplotlib. Text stays text; only an ``expression`` is set as mathematics, as R's plotmath does."""

from __future__ import annotations

from collections.abc import Sequence

from rstyle.errors import InputError
from rstyle.results.plotting import literal
from rstyle.rtext.numbers import as_character
from rstyle.syntax.nodes import Node, Steps, unwind
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Language, RObject, as_text, as_vector

LEGEND_PLACES = {
    "topright": "upper right",
    "top": "upper center",
    "topleft": "upper left",
    "left": "center left",
    "center": "center",
    "right": "center right",
    "bottomleft": "lower left",
    "bottom": "lower center",
    "bottomright": "lower right",
}
"""R's names for the places of a legend, and matplotlib's."""

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_NAMES = dict(zip(_GREEK.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_NAMES |= {name.capitalize(): letter.upper() for name, letter in _NAMES.items()}
_NAMES |= {"infinity": "∞", "partialdiff": "∂", "nabla": "∇", "degree": "°", "cdots": "⋯", "ldots": "…", "...": "…"}
_NAMES |= {"vartheta": "ϑ", "varphi": "ϕ", "varsigma": "ς"}
_OPERATORS = {
    "*": "", "~": r"\ ", "+": "+", "-": "-", "/": "/", ":": ":", "==": "=", "<": "<", ">": ">", "!=": r"\neq ",
    "<=": r"\leq ", ">=": r"\geq ", "%+-%": r"\pm ", "%*%": r"\times ", "%/%": r"\div ", "%.%": r"\cdot ",
    "%~~%": r"\approx ", "%~%": r"\sim ", "%==%": r"\equiv ", "%prop%": r"\propto ", "%in%": r"\in ",
    "%->%": r"\rightarrow ", "%<-%": r"\leftarrow ", "|": "|", "!": r"\neg ", "&": "&",
}  # fmt: skip
_FORMS = {
    ("hat", 1): r"\hat{%s}", ("widehat", 1): r"\widehat{%s}", ("bar", 1): r"\overline{%s}", ("dot", 1): r"\dot{%s}",
    ("tilde", 1): r"\tilde{%s}", ("widetilde", 1): r"\widetilde{%s}", ("sqrt", 1): r"\sqrt{%s}", ("abs", 1): "|%s|",
    ("frac", 2): r"\frac{%s}{%s}", ("over", 2): r"\frac{%s}{%s}", ("atop", 2): r"\genfrac{}{}{0}{0}{%s}{%s}",
    ("italic", 1): r"\mathit{%s}", ("bold", 1): r"\mathbf{%s}", ("bolditalic", 1): r"\mathbfit{%s}",
    ("plain", 1): r"\mathrm{%s}", ("phantom", 1): r"\ %.0s", ("underline", 1): "%s", ("displaystyle", 1): "%s",
    ("scriptstyle", 1): "%s", ("textstyle", 1): "%s",
}  # fmt: skip
_BIG_OPERATORS = {"sum": r"\sum", "prod": r"\prod", "integral": r"\int"}
_ESCAPES = {mark: "\\" + mark for mark in " $%#_{}"} | {"\\": r"\backslash ", "^": "ˆ", "~": "˜", "'": "’", "\n": r"\ "}
_ESCAPES |= {"-": "‐", ":": "{:}", ",": "{,}", "`": "‘", '"': "”"}
_MOST_DEPTH = 12


def labels_of(value: RObject) -> list[str]:
    """A label for each element. That of NA is empty."""
    if isinstance(value, Language):
        return [rf"$\mathrm{{{unwind(_mathematics(parse_expression(str(value)), 0))}\,}}$"]
    vector = as_vector(value)
    if vector.type == "list":
        return [label_of(item) for item in vector.data]
    return ["" if text is None else literal(text) for text in as_text(vector).strings()]


def label_of(value: RObject) -> str:
    """One label, with a line for each element."""
    return "\n".join(labels_of(value))


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(character, character) for character in text if character.isprintable()) or r"\,"


def _mathematics(node: Node, depth: int) -> Steps[str]:
    if depth > _MOST_DEPTH:
        raise InputError(f"a label's expression may be nested at most {_MOST_DEPTH} deep")
    is_flat = node.kind == "binary" and node.value != "^"
    parts = []
    for child in node.children:
        parts.append((yield _mathematics(child, depth + (not is_flat))))
    match node.kind:
        case "name":
            return _NAMES.get(node.value) or _escaped(node.value)
        case "text":
            return _escaped(node.value)
        case "number":
            return as_character(float(node.value))
        case "group":
            return f"({parts[0]})"
        case "index":
            return f"{{{parts[0]}}}_{{{','.join(parts[1:]) or ' '}}}"
        case "binary" if node.value == "^":
            return f"{{{parts[0]}}}^{{{parts[1]}}}"
        case "binary" if node.value in _OPERATORS:
            return parts[0] + _OPERATORS[node.value] + parts[1]
        case "unary" if node.value in _OPERATORS:
            return f"{{{_OPERATORS[node.value]}}}{parts[0]}"
        case "call":
            return _call(node.value, parts)
    return _escaped(node.source[node.start : node.end])


def _call(name: str, parts: Sequence[str]) -> str:
    if (name, len(parts)) in _FORMS:
        return _FORMS[name, len(parts)] % tuple(parts)
    if name in ("paste", "expression", "quote"):
        return "".join(parts)
    if name == "group" and len(parts) == 3:
        return "".join(parts)
    if name in _BIG_OPERATORS and parts:
        limits = "".join(f"{place}{{{part}}}" for place, part in zip("_^", parts[1:], strict=False))
        return f"{_BIG_OPERATORS[name]}{limits} {parts[0]}"
    listed = r",\ ".join(parts)
    return listed if name == "list" else f"{_NAMES.get(name) or _escaped(name)}({listed})"
