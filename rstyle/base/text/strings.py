"""Joining, cutting and measuring text."""

from __future__ import annotations

import operator
from collections.abc import Callable

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.registry import r_function
from rstyle.base.text.each import combinations, edited, from_labels, shaped_as, tested, texts, written
from rstyle.base.text.patterns import compiled
from rstyle.errors import InputError
from rstyle.rtext.identifiers import make_names, make_unique, mended_name
from rstyle.rtext.layout import display_width
from rstyle.rtext.options import OPTIONS
from rstyle.values import (
    Coded,
    Vector,
    as_numbers,
    as_text,
    character,
    double,
    integer,
    logical,
    recycle,
    refuse_in_formula,
    require_memory,
)
from rstyle.values.strictness import IN_FORMULA


@r_function("paste", reach="row")
def paste(dots: Dots, *, sep: str = " ", collapse: str | None = None) -> Vector:
    """Join vectors as text, element by element; and then, with ``collapse``, into one string."""
    parts = [x if x.length else character([""]) for x in dots.vectors()]
    if not any(x.length for x in dots.vectors()):
        joined = character([])
    elif all(x.length == 1 for x in parts):
        joined = character([sep.join(map(_only_text, parts))])
    else:
        codes, rows = combinations([texts(x) for x in parts])
        joined = from_labels(codes, [sep.join(["NA" if text is None else text for text in row]) for row in rows])
    if collapse is None:
        return joined
    refuse_in_formula("paste() has no argument 'collapse' in a formula, where it would join all the rows")
    return character([collapse.join(joined.data)])


def _only_text(x: Vector) -> str:
    text = x.data[0] if x.type == "character" else written(x)[0]
    return "NA" if text is None else text


@r_function("paste0", reach="row")
def _paste0(dots: Dots, *, collapse: str | None = None) -> Vector:
    return paste(dots, sep="", collapse=collapse)


@r_function("toString")
def _to_string(x: Vector, width: int | None = None, *, collapse: str = ", ") -> str:
    text = collapse.join(written(x))
    return f"{text[: max(width, 6) - 4]}...." if width and display_width(text) > max(width, 6) else text


@r_function("toupper", reach="row")
def _toupper(x: Vector) -> Vector:
    # R maps letter for letter, so the German sharp s stays as it is.
    return edited(x, lambda text: "ß".join(part.upper() for part in text.split("ß")))


@r_function("tolower", reach="row")
def _tolower(x: Vector) -> Vector:
    return edited(x, str.lower)


@r_function("trimws", reach="row")
def _trimws(x: Vector, which: str = "both", whitespace: str = "[ \t\r\n]") -> Vector:
    side = next((name for name in ("both", "left", "right") if which and name.startswith(which)), None)
    if side is None:
        raise InputError(f'which must be "both", "left" or "right", not {which!r}')
    if whitespace == "[ \t\r\n]":
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side]
        return edited(x, lambda text: strip(text, " \t\r\n"))
    left, right = f"^{whitespace}+", f"{whitespace}+$"
    pattern = compiled({"both": f"{left}|{right}", "left": left, "right": right}[side], perl=True)
    return edited(x, lambda text: pattern.sub("", text))


def _counts(x: Vector) -> Coded:
    """Whole numbers, as labels that can be combined with text."""
    return integer(np.trunc(np.clip(as_numbers(x), -(2**31), 2**31))).coded()


def _cut(x: Vector, first: Vector, last: Vector) -> Vector:
    codes, rows = combinations([texts(x), _counts(first), _counts(last)])
    labels = [
        None if text is None or start is None or stop is None else text[max(int(start), 1) - 1 : max(int(stop), 0)]
        for text, start, stop in rows
    ]
    return shaped_as(x, from_labels(codes, labels))


@r_function("substr", reach="row")
def _substr(x: Vector, start: Vector, stop: Vector) -> Vector:
    # Unlike substring(), it gives no more elements than x has.
    if max(start.length, stop.length) > x.length > 0:
        refuse_in_formula("substr() needs one start and one stop, or one of each for every element")
        start, stop = recycle(start, x.length), recycle(stop, x.length)
    return _cut(x, start, stop)


@r_function("substring", reach="row")
def _substring(text: Vector, first: Vector, last: Vector | None = None) -> Vector:
    return _cut(text, first, double([1_000_000]) if last is None else last)


@r_function("substr<-", "substring<-")
def _set_substr(x: Vector, start: int, stop: int, value: str) -> Vector:
    begin = max(start, 1) - 1

    def replaced(text: str) -> str:
        piece = value[: max(min(stop, len(text)) - begin, 0)]
        return text[:begin] + piece + text[begin + len(piece) :]

    return edited(x, replaced)


@r_function("nchar", reach="row")
def _nchar(x: Vector, type: str = "chars") -> Vector:
    measures: dict[str, Callable[[str], int]] = {
        "chars": len,
        "bytes": lambda text: len(text.encode()),
        "width": display_width,
    }
    kind = next((name for name in measures if type and name.startswith(type)), None)
    if kind is None:
        raise InputError(f'type must be "chars", "bytes" or "width", not {type!r}')
    # NA is two letters wide in print, but in a formula that would hide a missing value.
    counts_letters = kind == "width" and not IN_FORMULA.get()
    coded = texts(x)
    sizes = coded.spread([measures[kind](label) for label in coded.levels], 2 if counts_letters else np.nan)
    return _with_shape(x, integer(sizes))


def _with_shape(x: Vector, result: Vector) -> Vector:
    return result.with_names(x.names) if x.dim is None else result.with_dim(x.dim, x.dimnames, x.titles)


@r_function("nzchar", reach="row", mask=True)
def _nzchar(x: Vector) -> Vector:
    return _with_shape(x, tested(x, len, missing=1))


def _paired(x: Vector, other: Vector, test: Callable[[str, str], bool]) -> Vector:
    codes, rows = combinations([texts(x), texts(other)])
    answers = np.array([-1 if text is None or part is None else test(text, part) for text, part in rows], np.int8)
    answers = answers.take(codes)
    return logical(answers == 1, answers < 0)


@r_function("startsWith", reach="row", mask=True)
def _starts_with(x: Vector, prefix: Vector) -> Vector:
    return _paired(x, prefix, str.startswith)


@r_function("endsWith", reach="row", mask=True)
def _ends_with(x: Vector, suffix: Vector) -> Vector:
    return _paired(x, suffix, str.endswith)


@r_function("strrep", reach="row")
def _strrep(x: Vector, times: Vector) -> Vector:
    if (as_numbers(times) < 0).any():
        raise InputError("strrep() cannot repeat text a negative number of times")
    codes, rows = combinations([texts(x), _counts(times)])
    pairs = [None if text is None or count is None else (text, int(count)) for text, count in rows]
    require_memory(sum(len(pair[0]) * pair[1] for pair in pairs if pair), "the repeated text")
    result = from_labels(codes, [operator.mul(*pair) if pair else None for pair in pairs])
    return result.with_names(x.names) if x.length == result.length else result


@r_function("chartr", reach="row")
def _chartr(old: str, new: str, x: Vector) -> Vector:
    before, after = _spelt_out(old), _spelt_out(new)
    if len(before) > len(after):
        raise InputError("chartr(): 'old' is longer than 'new'")
    table = str.maketrans(before, after[: len(before)])
    return edited(x, lambda text: text.translate(table))


def _spelt_out(letters: str) -> str:
    """The letters with each range, such as a-e, written in full."""
    return compiled("(.)-(.)").sub(lambda found: "".join(map(chr, range(ord(found[1]), ord(found[2]) + 1))), letters)


def _enter_quoting(name: str, fancy: str, plain: str) -> None:
    @r_function(name)
    def quoting(x: Vector, q: bool | None = None) -> Vector:
        marks = fancy if (OPTIONS.use_fancy_quotes if q is None else q) else plain
        return character([marks[0] + text + marks[1] for text in written(x)])


_enter_quoting("sQuote", "‘’", "''")
_enter_quoting("dQuote", "“”", '""')


@r_function("noquote", scalar=False)
def _noquote(obj: Vector, right: bool = False) -> Vector:
    """Text that prints without quotes."""
    if "noquote" in obj.classes:
        return obj
    names = ["right", *[""] * len(obj.classes)] if right else None
    return obj.with_attributes({"class": character(["noquote", *obj.classes], names)})


@r_function("make.names")
def _make_names(names: Vector, unique: bool = False) -> Vector:
    given = written(names)
    return character(make_names(given) if unique else map(mended_name, given))


@r_function("make.unique")
def _make_unique(names: Vector, sep: str = ".") -> Vector:
    return character(make_unique(written(as_text(names)), sep))
