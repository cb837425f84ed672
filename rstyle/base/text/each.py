"""Working on text once for each distinct value, or each distinct combination of values."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from rstyle.values import Coded, Factor, Vector, as_text, character, common_length, logical
from rstyle.values.deparsing import deparse


def texts(x: Vector) -> Coded:
    """R's ``as.character``, as codes and distinct labels."""
    if x.type == "list":
        return character(map(_item_text, x.data)).coded()
    return as_text(x).coded()


def _item_text(item: object) -> str | None:
    if isinstance(item, Vector) and item.length == 1 and item.type != "list" and not isinstance(item, Factor):
        return as_text(item).data[0] if item.type == "character" or not item.is_na()[0] else "NA"
    return deparse(item, exact=False)


def written(x: Vector) -> list[str]:
    """R's ``as.character``, with "NA" for what is missing."""
    coded = texts(x)
    return list(coded.spread(np.array(coded.levels, object), "NA"))


def shaped_as(x: Vector, result: Vector) -> Vector:
    """Text keeps its names and dimensions through an edit. Anything else lost them when it became text."""
    return x.like(result) if x.type == "character" and x.length == result.length else result


def from_labels(codes: np.ndarray, labels: Sequence[str | None]) -> Vector:
    """Text from codes and their labels, of which some may be equal or missing. The code -1 has the last label."""
    distinct = tuple(label for label in dict.fromkeys(labels) if label is not None)
    if list(labels) != [*distinct, None] or codes.max(initial=-1) == len(distinct):
        places = dict(zip(distinct, range(len(distinct)), strict=True))
        codes = np.array([-1 if label is None else places[label] for label in labels], np.intp).take(codes)
    return character(Coded(codes, distinct, "text"))


def edited(x: Vector, edit: Callable[[str], str | None]) -> Vector:
    coded = texts(x)
    return shaped_as(x, from_labels(coded.codes, [*map(edit, coded.levels), None]))


def tested(x: Vector, test: Callable[[str], object], missing: int = -1) -> Vector:
    """Whether each text passes the test. For NA the answer is `missing`: 0 for FALSE, or -1 for NA."""
    coded = texts(x)
    codes = coded.spread([bool(test(label)) for label in coded.levels], missing)
    return logical(codes == 1, codes < 0)


def combinations(parts: Sequence[Coded]) -> tuple[np.ndarray, list[tuple[str | None, ...]]]:
    """The distinct rows of the parts when recycled side by side, and which of them each row is.

    Places count from the end if negative, so the codes of a single long part can serve as they are.
    """
    first, *others = parts
    if all(len(part) == 1 for part in others):
        rest = [(*part.levels, None)[part.codes[0]] for part in others]
        return first.codes, [(label, *rest) for label in (*first.levels, None)]
    length = common_length(*map(len, parts), warns=False)
    full = [part.codes if len(part) == length else np.resize(part.codes, length) for part in parts]
    codes, count = np.zeros(length, np.int64), min(length, 1)
    for part, own in zip(parts, full, strict=True):
        if len(part) > 1:
            codes, distinct = pd.factorize(codes * (len(part.levels) + 1) + own + 1)
            count = len(distinct)
    examples = np.empty(count, np.intp)
    examples[codes] = np.arange(length)
    columns = [np.array([*part.levels, None], object)[own[examples]] for part, own in zip(parts, full, strict=True)]
    return codes, list(zip(*columns, strict=True))
