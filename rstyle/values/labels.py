"""Row labels. Rows are paired by position, as in R, so labels that say otherwise are refused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.rtext.identifiers import make_unique
from rstyle.values.vectors import Array, DataFrame, Vector, objects

_POSITIONAL = "(by position)"
_MOST_REMEMBERED = 10_000
_MOST_SPARE_NUMERALS = 16


def positional_labels(names: int | Iterable[object]) -> pd.Index:
    """Labels that serve only to print rows and to name them in messages: R's row names, or a count from 1.

    They are marked by the index's name, which stays with them when rows are picked. A result for such rows is an R
    value, since pandas would align it by labels that are not the rows' identities.
    """
    if isinstance(names, int):
        return pd.RangeIndex(1, names + 1, name=_POSITIONAL)
    if isinstance(names, np.ndarray) and names.dtype.kind == "i" and len(names) <= _MOST_REMEMBERED:
        return _numbered_labels(names.tobytes(), names.dtype).view()
    return pd.Index(names, dtype=getattr(names, "dtype", None), name=_POSITIONAL)  # type: ignore[no-any-return, call-overload]


@lru_cache(maxsize=8)
def _numbered_labels(numbers: bytes, dtype: np.dtype) -> pd.Index:
    """A loop of small fits asks for the same labels again and again, and pandas is slow to make them."""
    return pd.Index(np.frombuffer(numbers, dtype), name=_POSITIONAL)


def shared_index(names: tuple[str, ...]) -> pd.Index:
    """An index of the names. Building one costs much beside a small fit, so the fits in a loop share its values."""
    return _index_of(names).view()


@lru_cache(maxsize=64)
def _index_of(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def number_names(numbers: np.ndarray) -> np.ndarray:
    """Whole numbers as text, in an object array."""
    if len(numbers) and numbers[numbers.argmin()] >= 0:
        largest = numbers.item(numbers.argmax())
        if largest < min(_MOST_REMEMBERED, _MOST_SPARE_NUMERALS * len(numbers)):
            return _numerals(largest.bit_length()).take(numbers)
    return objects(map(str, numbers.tolist()))


@cache
def _numerals(bits: int) -> np.ndarray:
    """The text of each number of so many bits, since a loop names the same rows again and again."""
    return objects(map(str, range(1 << bits)))


def resampled_names(names: np.ndarray) -> np.ndarray:
    """Unique text for the names of picked rows: as in R, row 5 is 5.1 when picked again, then 5.2."""
    if names.dtype.kind not in "iu":
        return objects(make_unique(map(str, names.tolist())))
    order = names.argsort(kind="stable")
    ordered = names[order]
    repeats = np.arange(len(names)) - ordered.searchsorted(ordered)
    again = repeats.nonzero()[0]
    texts = number_names(names)
    texts[order[again]] += ("." + number_names(np.arange(repeats.max(initial=0) + 1)))[repeats[again]]
    return texts


def are_identities(labels: pd.Index) -> bool:
    """Whether these are the labels of a pandas input's own rows."""
    return labels.name != _POSITIONAL


def labels_of(value: object) -> pd.Index | None:
    return value.index if isinstance(value, pd.Series | pd.DataFrame) else None


def labels_of_value(x: Vector) -> pd.Index | None:
    """The row names of an R value, as positional labels."""
    if isinstance(x, DataFrame):
        return positional_labels(x.nrow if isinstance(x.row_names, range) else x.row_names)
    names = x.labels(0) if isinstance(x, Array) else None if x.type == "list" else x.names
    return None if names is None else positional_labels(names)


def row_labels_of(value: object) -> pd.Index | None:
    """The labels of a pandas object or of an R value."""
    return labels_of_value(value) if isinstance(value, Vector) else labels_of(value)


def common_labels(labelled: Mapping[str, pd.Index]) -> pd.Index | None:
    """The first labels that are identities (or else the first of all), after checking that equally long ones agree."""
    first = next(iter(labelled.values()), None)
    labelled = {name: labels for name, labels in labelled.items() if are_identities(labels)}
    by_length: dict[int, list[tuple[str, pd.Index]]] = {}
    for name, labels in labelled.items():
        earlier = by_length.setdefault(len(labels), [])
        for other_name, other in earlier:
            require_same_labels(labels, other, name, other_name)
        if not any(labels.equals(other) for _, other in earlier):
            earlier.append((name, labels))
    return next(iter(labelled.values()), first)


def require_same_labels(labels: pd.Index, others: pd.Index, name: str, other_name: str) -> None:
    """Refuse two sets of labels, of one length, that disagree."""
    if not (are_identities(labels) and are_identities(others)):
        return
    if labels is others or labels.equals(others) or _is_unlabelled(labels, others) or _is_unlabelled(others, labels):
        return
    for i, (label, other) in enumerate(zip(labels, others, strict=True)):
        if str(label) != str(other):
            raise InputError(
                f"the row labels of {name} and {other_name} disagree: row {i + 1} is {str(label)!r} in one and "
                f"{str(other)!r} in the other. Align them with .loc or .reindex, or pair them by position with "
                ".to_numpy()"
            )


def refuse_labels_as_positions(chosen: object, labels: pd.Index, name: str) -> None:
    """Refuse an Index of whole numbers, such as ``train.index``, if it means other rows as labels than as positions."""
    if not (isinstance(chosen, pd.Index) and chosen.dtype.kind in "iu" and labels.dtype.kind in "iu"):
        return
    numbers = chosen.to_numpy()
    are_positions = ((numbers > 0) & (numbers <= len(labels))).all()
    if chosen.isin(labels).all() and not (are_positions and (labels.take(numbers - 1) == numbers).all()):
        raise InputError(
            f"{name} is an Index of row labels, but numbers are taken as positions from 1. For the rows with those "
            "labels, give the mask data.index.isin(...); for positions, give an array"
        )


def _is_unlabelled(labels: pd.Index, others: pd.Index) -> bool:
    """Whether the labels only count the rows, from 0 or 1, and the others are not those numbers in another order."""
    if not (isinstance(labels, pd.RangeIndex) and labels.start in (0, 1) and labels.step == 1):
        return False
    return others.dtype.kind not in "iu" or not np.array_equal(np.sort(others.to_numpy()), labels)
