"""Joining two data frames on their keys, with the rows in R's order: ``merge``."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.base.frames.frame_binding import stacked_column
from rstyle.base.frames.making import automatic, frame_of
from rstyle.base.groups.grouping import as_groups
from rstyle.base.registry import r_function
from rstyle.errors import InputError, warn
from rstyle.values import (
    DataFrame,
    Factor,
    RObject,
    Vector,
    as_text,
    as_vector,
    character,
    concatenate,
    require_memory,
    take_rows,
)

_NOT_GIVEN = object()


def sort_ranks(x: Vector) -> np.ndarray:
    """Each element's place among the distinct values in sorted order, with NA after them all."""
    codes = pd.factorize(np.asarray(x.data), sort=True)[0] if x.is_number else as_groups(x).codes.astype(np.intp)
    return np.where(codes < 0, codes.max(initial=0) + 1, codes)


def combined_ranks(columns: Sequence[Vector]) -> np.ndarray:
    """Ranks of the rows, sorted by the first column, then by the second, and so on."""
    ranks = sort_ranks(columns[0])
    for column in columns[1:]:
        inner = sort_ranks(column)
        ranks = pd.factorize(ranks * (inner.max(initial=0) + 1) + inner, sort=True)[0]
    return ranks


def _key_places(frame: DataFrame, by: Vector) -> list[int]:
    """The key columns from 0, with -1 for the row names."""
    if by.type == "character":
        known = ["row.names", *frame.names]
        for name in by.strings():
            if known.count(name) != 1:
                raise InputError(f"'by' must specify a uniquely valid column, and {name!r} is not one")
        return [known.index(name) - 1 for name in dict.fromkeys(by.strings())]
    if by.type == "logical" and by.length == frame.ncol:
        return np.flatnonzero(by.data == 1).tolist()  # type: ignore[no-any-return]
    if by.type == "NULL" or (by.is_number and by.type != "logical" and np.isin(by.data, range(frame.ncol + 1)).all()):
        return [int(number) - 1 for number in dict.fromkeys(by.data.tolist())]
    raise InputError("'by' must give columns by name or by number")


def _keys_and_rest(frame: DataFrame, by: Vector) -> tuple[DataFrame, DataFrame]:
    places = _key_places(frame, by)
    keys = [frame.data[place] if place >= 0 else _row_names_column(frame) for place in places]
    names = [frame.names[place] if place >= 0 else "Row.names" for place in places]
    rest = [place for place in range(frame.ncol) if place not in places]
    rows = automatic(frame.nrow)
    return DataFrame(keys, names, rows), DataFrame(frame.data[rest], frame.names[rest], rows)


def _row_names_column(frame: DataFrame) -> Vector:
    return character(frame.row_labels()).with_attributes({"class": character(["AsIs"])})


def _shell_order(keys: np.ndarray) -> np.ndarray:
    """The order that Shell's sort gives with Knuth's gaps 1, 4, 13, ... R's rows with equal keys come in this order."""
    count, gap = len(keys), 1
    while gap <= count // 9:
        gap = 3 * gap + 1
    order = np.arange(count + 1)
    # A last key above all others pads the final row of each pass, and stays there.
    padded = np.append(keys, keys.max(initial=0) + 1).astype(np.int16 if keys.max(initial=0) < 2**15 - 1 else np.intp)
    while gap:
        chains = np.append(order[:count], np.full(-count % gap, count)).reshape(-1, gap)
        order = np.take_along_axis(chains, np.argsort(padded[chains], axis=0, kind="stable"), axis=0).ravel()
        gap //= 3
    return order[:count]


def _arranged(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows without a partner, whose group is 0, and the others group by group."""
    has_ties = np.bincount(groups).max(initial=0) > 1
    order = _shell_order(groups) if has_ties else np.argsort(groups)
    alone = np.count_nonzero(groups == 0)
    return order[:alone], order[alone:]


def _pairs(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """From the rows' keys: the paired rows of each side, and those of each side that have no partner."""
    count = max(left.max(initial=0), right.max(initial=0)) + 1
    shared = pd.unique(left[np.bincount(right, minlength=count)[left] > 0])
    group_of = np.zeros(count, np.intp)
    group_of[shared] = np.arange(1, len(shared) + 1)
    (left_alone, left_rows), (right_alone, right_rows) = _arranged(group_of[left]), _arranged(group_of[right])
    sizes = np.bincount(group_of[right[right_rows]], minlength=len(shared) + 1)
    left_groups = group_of[left[left_rows]]
    repeats = sizes[left_groups]
    require_memory(48 * repeats.sum(), f"a merge of {repeats.sum():,} rows")
    offsets = (np.cumsum(sizes) - sizes)[left_groups] - (np.cumsum(repeats) - repeats)
    partners = right_rows[offsets.repeat(repeats) + np.arange(repeats.sum())]
    return left_rows.repeat(repeats), partners, left_alone, right_alone


def _all_keys(left: DataFrame, right: DataFrame) -> list[Vector]:
    """Each key column, with the rows of both frames. A factor is matched by its labels."""
    pairs = zip(left.column_values(), right.column_values(), strict=True)
    return [concatenate([as_text(part) if isinstance(part, Factor) else part for part in pair]) for pair in pairs]


def _text_ranks(columns: list[Vector], identities: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The ranks of these rows when their keys are pasted into one text, which is how R sorts several keys."""
    _, first, places = np.unique(identities[rows], return_index=True, return_inverse=True)
    texts = [["NA" if label is None else label for label in column.pick(rows[first]).strings()] for column in columns]
    return sort_ranks(character(map("\r".join, zip(*texts, strict=True))))[places]


def _names(keys: DataFrame, left: DataFrame, right: DataFrame, suffixes: Vector | None) -> list[str]:
    endings = (".x", ".y") if suffixes is None else suffixes.strings()
    if len(endings) != 2:
        raise InputError("suffixes must be two strings")
    on_right, taken = set(right.names), {*left.names, *keys.names}
    names = [*keys.names, *(name + endings[0] if name in on_right else name for name in left.names)]
    names += [name + endings[1] if name in taken else name for name in right.names]
    if len(set(names)) < len(names):
        warn("column names are duplicated in the result")
    return names


@r_function("merge")
def merge(
    x: Vector,
    y: Vector,
    by: RObject = _NOT_GIVEN,
    by_x: Vector | None = None,
    by_y: Vector | None = None,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: Vector | None = None,
) -> DataFrame:
    """The rows of x and y that agree on the key columns, by default those that both have. NA matches NA."""
    x, y = frame_of(x), frame_of(y)
    common = character(name for name in x.names if name in y.names) if by is _NOT_GIVEN else as_vector(by)
    keys, left = _keys_and_rest(x, common if by_x is None else by_x)
    right_keys, right = _keys_and_rest(y, common if by_y is None else by_y)
    if keys.ncol != right_keys.ncol:
        raise InputError("'by.x' and 'by.y' specify different numbers of columns")
    names = _names(keys, left, right, suffixes)
    if not keys.ncol:
        require_memory(8 * x.nrow * y.nrow * (len(names) + 2), f"a merge of {x.nrow * y.nrow:,} rows")
        left_rows, right_rows = np.tile(np.arange(x.nrow), y.nrow), np.arange(y.nrow).repeat(x.nrow)
        key_columns: list[Vector] = []
    else:
        keeps = (all if all_x is None else all_x, all if all_y is None else all_y)
        key_columns, left_rows, right_rows = _joined(keys, right_keys, keeps, sort)
    columns = [take_rows(column, left_rows) for column in left.column_values()]
    columns += [take_rows(column, right_rows) for column in right.column_values()]
    return DataFrame([*key_columns, *columns], names, automatic(len(left_rows)))


def _joined(
    left: DataFrame, right: DataFrame, keeps: tuple[bool, bool], sort: bool
) -> tuple[list[Vector], np.ndarray, np.ndarray]:
    """The result's key columns, and its rows in each frame, with -1 where a frame has none."""
    keys = _all_keys(left, right)
    ranks = combined_ranks(keys)
    left_rows, right_rows, left_alone, right_alone = _pairs(ranks[: left.nrow], ranks[left.nrow :])
    left_alone, right_alone = left_alone if keeps[0] else left_alone[:0], right_alone if keeps[1] else right_alone[:0]
    left_rows = np.concatenate([left_rows, left_alone])
    columns = [take_rows(column, left_rows) for column in left.column_values()]
    if len(right_alone):
        below = [take_rows(column, right_alone) for column in right.column_values()]
        columns = [
            stacked_column([upper, lower], upper, [False, False]) for upper, lower in zip(columns, below, strict=True)
        ]
    left_rows = np.concatenate([left_rows, np.full(len(right_alone), -1)])
    right_rows = np.concatenate([right_rows, np.full(len(left_alone), -1), right_alone])
    if not sort:
        return columns, left_rows, right_rows
    if len(left_alone) or len(right_alone):
        sort_keys = combined_ranks(columns)
    else:
        sort_keys = ranks[left_rows] if len(keys) == 1 else _text_ranks(keys, ranks, left_rows)
    order = np.argsort(sort_keys, kind="stable")
    return [take_rows(column, order) for column in columns], left_rows[order], right_rows[order]
