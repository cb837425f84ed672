"""Writing the model matrix, dense or sparse. A factor's indicators are placed from its codes, never multiplied out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from rstyle.design.coding import Layout, Product, Run
from rstyle.design.lazy_matrix import LazyMatrix
from rstyle.design.tiles import parts_of, tiles
from rstyle.values import Matrix
from rstyle.values.columns import (
    missing_rows,
    take,
)
from rstyle.values.variables import Variables

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_FEW_CELLS = 5000

Entries = tuple[np.ndarray | None, np.ndarray | int, np.ndarray | float]
"""The rows, columns and values of some cells. If the rows are None, the values make up one whole column."""


def fill_dense(
    layout: Layout, values: Variables, rows: np.ndarray | None, n: int, complete: bool, intercept: bool = False
) -> np.ndarray:
    """The model matrix of the n chosen `rows`, in Fortran order.

    The `values` cover all the rows, and the factors among them have the design's levels. Unless the rows are known to
    be `complete`, a missing value makes all the columns of its term NaN.
    """
    whole = np.zeros((len(layout.names) + intercept, n))
    columns = whole
    if intercept:
        whole[0], columns = 1, whole[1:]
    for step in layout.steps:
        if isinstance(step, Run):
            _fill_run(columns[step.start : step.start + len(step.variables)], step, values, rows)
        elif step.width * n <= _FEW_CELLS and (levels := _indicated_levels(step)) is not None:
            codes, target = take(values[step.parts[0][0]], rows).codes, columns[step.start : step.start + step.width]
            target[:] = levels.take(codes) == np.arange(step.width)[:, None]
            if not complete:
                target[:, codes < 0] = np.nan
        else:
            _place(columns, _entries(step, values, rows, complete))
    return whole.T


def borrow_dense(layout: Layout, values: Variables, rows: np.ndarray | None, n: int) -> np.ndarray | LazyMatrix:
    """The matrix of complete rows, uncopied. It is the caller's own array if that is the matrix, and else is lazy."""
    run = layout.steps[0]
    if rows is None and len(layout.steps) == 1 and isinstance(run, Run) and not run.multipliers:
        block = next(values.pieces(run.variables))
        if isinstance(block, np.ndarray) and len(block) == len(run.variables) and block.flags.forc:
            return block.T

    def rows_of(part: slice | np.ndarray) -> np.ndarray:
        if rows is not None:
            chosen = rows[part]
        elif isinstance(part, np.ndarray):
            chosen = part
        else:
            return fill_dense(layout, values.stretch(part), None, len(range(n)[part]), complete=True)
        return fill_dense(layout, values, chosen, len(chosen), complete=True)

    return LazyMatrix((n, len(layout.names)), rows_of)


def _indicated_levels(term: Product) -> np.ndarray | None:
    """The column of each level, if the term is no more than one factor's indicators."""
    coding = term.parts[0][1]
    return coding.column_of_level if coding is not None and len(term.parts) == 1 else None


def _place(columns: np.ndarray, found: Iterator[Entries]) -> None:
    for places, column, entries in found:
        if places is None:
            columns[column] = entries
        else:
            columns.reshape(-1)[column * columns.shape[1] + places] = entries


def _fill_run(target: np.ndarray, run: Run, values: Variables, rows: np.ndarray | None) -> None:
    left = target
    for piece in values.pieces(run.variables):
        if isinstance(piece, list):
            _copy_columns(left[: len(piece)], piece, rows)
        else:
            for height, picked, span in tiles(piece, rows):
                left[: len(piece)][span, height] = piece[span, picked]
        left = left[len(piece) :]
    if run.multipliers:
        multipliers = [take(values[i], rows).astype(np.float64, copy=False) for i in run.multipliers]
        with np.errstate(invalid="ignore", over="ignore"):
            target *= reduce(np.multiply, multipliers)


def _copy_columns(target: np.ndarray, columns: list[np.ndarray], rows: np.ndarray | None) -> None:
    if target.size <= _FEW_CELLS:
        for line, column in zip(target, columns, strict=True):
            line[:] = column if rows is None else column[rows]
        return
    for height, picked, span in tiles(columns, rows):
        tile, parts = target[span, height], parts_of(columns[span], picked)
        if tile.flags.c_contiguous:
            np.concatenate(parts, out=tile.reshape(-1), casting="unsafe")
        else:
            for line, part in zip(tile, parts, strict=True):
                line[:] = part


def fill_sparse(
    layout: Layout, values: Variables, rows: np.ndarray | None, n: int, complete: bool, intercept: bool = False
) -> csc_array:
    """The same matrix as `fill_dense` gives, in CSC form."""
    from scipy.sparse import csc_array

    # The intercept goes in column -1 for now, and all the columns are shifted at the end.
    found = [_nonzero((None, -1, np.ones(n * intercept)))]
    for step in layout.steps:
        if isinstance(step, Run):
            found += [_nonzero((None, j, take(values[i], rows))) for j, i in enumerate(step.variables, step.start)]
        else:
            found += map(_nonzero, _entries(step, values, rows, complete))
    places, columns, entries = (np.concatenate(part) for part in zip(*found, strict=True))
    shape = (n, len(layout.names) + intercept)
    index = np.int32 if max(*shape, len(entries)) < 2**31 else np.int64
    return csc_array((entries, (places.astype(index), (columns + intercept).astype(index))), shape, dtype=np.float64)


def _nonzero(entries: Entries) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    places, columns, values = entries
    if places is None:
        places = np.arange(np.size(values))
    places, columns, values = np.broadcast_arrays(places, columns, values)
    kept = values != 0
    return places[kept], columns[kept], values[kept]


def _entries(term: Product, values: Variables, rows: np.ndarray | None, complete: bool) -> Iterator[Entries]:
    """A term's entries: its indicators pick a column for each row, and its other variables give the values."""
    parts = [take(values[i], rows) for i, _ in term.parts]
    # `cell` is each row's column within the term, and `present` says which rows have one: a baseline level has none.
    cell, present, stride = None, None, 1
    blocks: list[list[tuple[int, np.ndarray]]] = []
    for value, (_, coding) in zip(parts, term.parts, strict=True):
        if coding is not None and coding.column_of_level is not None:
            column = value.spread(coding.column_of_level * stride, -1)
            if cell is None or present is None:
                cell, present = column, column >= 0
            else:
                cell, present = cell + column, present & (column >= 0)
            stride *= len(coding.labels)
            continue
        lines: list[np.ndarray] | np.ndarray
        if coding is not None:
            lines = [value.spread(line, np.nan) for line in coding.dense().T]
        else:
            lines = value.grid().T if isinstance(value, Matrix) else [value.astype(np.float64, copy=False)]
        blocks.append([(j * stride, line) for j, line in enumerate(lines)])
        stride *= len(lines)
    if cell is None or present is None:
        for shift, line in _products(blocks):
            yield None, term.start + shift, line
        return
    if not complete:
        missing = np.logical_or.reduce([missing_rows(value) for value in parts])
        present &= ~missing
        gaps = np.flatnonzero(missing)
        yield np.tile(gaps, term.width), np.arange(term.start, term.start + term.width).repeat(len(gaps)), np.nan
    places = np.flatnonzero(present)
    first = cell[places] + term.start
    for shift, line in _products([[(shift, line[places]) for shift, line in block] for block in blocks]):
        yield places, first + shift if shift else first, line


def _products(blocks: list[list[tuple[int, np.ndarray]]]) -> Iterator[tuple[int, np.ndarray | float]]:
    """For each choice of one column from every block, its place within the term and the product of the columns.

    With no blocks, the one product is 1.
    """
    for choice in product(*blocks):
        with np.errstate(invalid="ignore", over="ignore"):
            line = reduce(np.multiply, [line for _, line in choice]) if choice else 1.0
        yield sum(shift for shift, _ in choice), line
