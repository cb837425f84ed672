"""Writing the model matrix, dense or sparse. A factor's indicators are placed from its codes, never multiplied out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from itertools import product
from typing import Any

import numpy as np

from rstyle.design.coding import Layout, Product, Run
from rstyle.design.tiles import tiles
from rstyle.design.values import Matrix, missing_rows, take

Values = Mapping[int, Any] | list[Any]
"""By position among the variables, on all rows; factors must be over the design's levels."""
Entries = tuple[np.ndarray | None, Any, Any]
"""Rows, columns and values. With no rows, the values are one whole column."""


def fill_dense(
    layout: Layout, values: Values, rows: np.ndarray | None, n: int, complete: bool, intercept: bool = False
) -> np.ndarray:
    """The n chosen `rows` in Fortran order. Unless they are known to be `complete`, a gap makes its term NaN."""
    whole = np.zeros((len(layout.names) + intercept, n))
    whole[: int(intercept)] = 1
    columns = whole[int(intercept) :]
    numbers = cache(lambda i: take(values[i], rows).astype(np.float64, copy=False))
    with np.errstate(invalid="ignore", over="ignore"):
        for step in layout.steps:
            if isinstance(step, Run):
                target = columns[step.start : step.start + len(step.variables)]
                _copy_run(target, [values[i] for i in step.variables], rows)
            elif step.numeric:
                partial = numbers(step.parts[0][0])
                for i, _ in step.parts[1:]:
                    partial = np.multiply(partial, numbers(i), columns[step.start])
            else:
                _place(columns, _entries(step, values, rows, complete))
    return whole.T


def _place(columns: np.ndarray, found: Iterator[Entries]) -> None:
    for places, column, entries in found:
        if places is None:
            columns[column] = entries
        else:
            columns.reshape(-1)[column * columns.shape[1] + places] = entries


def _copy_run(target: np.ndarray, columns: list[np.ndarray], rows: np.ndarray | None) -> None:
    for height, span, parts in tiles(columns, rows):
        tile = target[span, height]
        if tile.flags.c_contiguous:
            np.concatenate(parts, out=tile.reshape(-1), casting="unsafe")
        else:
            for line, part in zip(tile, parts, strict=True):
                line[:] = part


def fill_sparse(
    layout: Layout, values: Values, rows: np.ndarray | None, n: int, complete: bool, intercept: bool = False
) -> Any:
    """The same matrix as `fill_dense` gives, in CSC form."""
    from scipy.sparse import csc_array

    found: list[Entries] = [_nonzero((None, -1, np.ones(n * intercept)))]
    for step in layout.steps:
        if isinstance(step, Run):
            found += [_nonzero((None, j, take(values[i], rows))) for j, i in enumerate(step.variables, step.start)]
        else:
            found += map(_nonzero, _entries(step, values, rows, complete))
    places, columns, entries = (np.concatenate(part) for part in zip(*found, strict=True))
    shape = (n, len(layout.names) + intercept)
    index = np.int32 if max(*shape, len(entries)) < 2**31 else np.int64
    return csc_array((entries, (places.astype(index), (columns + intercept).astype(index))), shape, dtype=np.float64)


def _nonzero(entries: Entries) -> Entries:
    places, columns, values = entries
    places, columns, values = np.broadcast_arrays(np.arange(len(values)) if places is None else places, columns, values)
    kept = values != 0
    return places[kept], columns[kept], values[kept]


def _entries(term: Product, values: Values, rows: np.ndarray | None, complete: bool) -> Iterator[Entries]:
    """A term's entries: its indicators pick a column for each row, and its other variables give the values."""
    parts = [take(values[i], rows) for i, _ in term.parts]
    cell, present, stride = None, None, 1
    blocks: list[list[tuple[int, np.ndarray]]] = []
    for value, (_, coding) in zip(parts, term.parts, strict=True):
        if coding is not None and coding.column_of_level is not None:
            column = value.spread(coding.column_of_level * stride, -1)
            cell, present = (column, column >= 0) if cell is None else (cell + column, present & (column >= 0))
            stride *= len(coding.labels)
            continue
        lines: Any
        if coding is not None:
            lines = [value.spread(line, np.nan) for line in coding.dense().T]
        else:
            lines = value.values.T if isinstance(value, Matrix) else [value.astype(np.float64, copy=False)]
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


def _products(blocks: list[list[tuple[int, np.ndarray]]]) -> Iterator[tuple[int, Any]]:
    """Each choice of one column from every block: its place within the term, and the product (1 if there are none)."""
    for choice in product(*blocks):
        with np.errstate(invalid="ignore", over="ignore"):
            line = reduce(np.multiply, [line for _, line in choice]) if choice else 1.0
        yield sum(shift for shift, _ in choice), line
