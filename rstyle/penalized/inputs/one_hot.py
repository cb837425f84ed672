"""``makeX``: a data frame as a matrix, with a column for every level of each factor."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, TypeGuard

import numpy as np
import pandas as pd

from rstyle.base.modelling.contrast_codings import LevelCoding, dummies
from rstyle.design.coding import Layout, Product
from rstyle.design.filling import fill_dense
from rstyle.errors import InputError, listing, warn
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.results.lists import NamedList
from rstyle.rtext.collation import sort_levels
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import flag, public
from rstyle.values import Matrix, Vector, double
from rstyle.values.coded import Coded
from rstyle.values.columns import Column, column_labels
from rstyle.values.labels import positional_labels
from rstyle.values.memory import require_memory
from rstyle.values.tables import Table, read_table
from rstyle.values.variables import Variables

if TYPE_CHECKING:
    from scipy.sparse import csc_array


@dataclass(frozen=True, eq=False)
class _Block:
    """One variable: the names of its columns, and its values on the training rows and then the test rows."""

    names: list[str]
    parts: list[Column]
    coding: LevelCoding | None = None  # for a factor

    def training_means(self) -> np.ndarray:
        part = self.parts[0]
        with np.errstate(invalid="ignore"):
            if isinstance(part, Coded):
                counts = np.bincount(part.codes.astype(np.intp) + 1, minlength=len(self.names) + 1)[1:]
                return np.asarray(counts / counts.sum())
            grid = _grid(part)
            return np.asarray(np.nansum(grid, axis=0) / (~np.isnan(grid)).sum(axis=0))


@public
def makeX(
    train: TableLike, test: TableLike | None = None, na_impute: bool = False, sparse: bool = False
) -> ByRows | csc_array | NamedList:
    """Turn a data frame into a matrix for `glmnet`, with an indicator for every level of each factor.

    Mirrors R's ``glmnet::makeX``.

    Parameters
    ----------
    train : DataFrame or dict
        Columns of numbers, logical values, text or factors.
    test : DataFrame or dict, optional
        More rows with the same variables. Both matrices get the levels of either.
    na_impute : bool
        Whether to fill in missing values with the training rows' means, which ``x.attrs["means"]`` then holds.
    sparse : bool
        Whether to give scipy.sparse matrices; their ``columns`` are the names.

    Returns
    -------
    DataFrame or scipy.sparse.csc_array, or with ``test`` a dict of ``x`` and ``xtest``

    Examples
    --------
    >>> from rstyle import makeX
    >>> makeX({"size": [1.0, None, 3.0], "colour": ["red", "blue", "red"]}, na_impute=True)
      size colourblue colourred
    1    1          0         1
    2    2          1         0
    3    3          0         1
    attr(,"means")
          size colourblue  colourred
     2.0000000  0.3333333  0.6666667
    """
    tables = [read_table(data, name) for name, data in (("train", train), ("test", test)) if data is not None]
    if not tables or not tables[0].names:
        raise InputError("train must be a data frame with at least one column")
    for name in tables[0].names:
        tables[-1].require(name, "test" if len(tables) > 1 else "train")
    blocks = [_block(name, [table.value(name) for table in tables]) for name in tables[0].names]
    if lone := [block.names[0] for block in blocks if block.coding is not None and len(block.names) == 1]:
        warn(f"the columns {listing(lone)} are all 1, since their factors have a single level")
    impute = flag(na_impute, "na_impute")
    build = _sparse if flag(sparse, "sparse") else _dense
    means = np.concatenate([block.training_means() for block in blocks]) if impute else None
    layout = _layout(blocks)
    matrices = []
    for k, table in enumerate(tables):
        parts = [block.parts[k] for block in blocks]
        if len(set(map(len, parts))) > 1:
            raise InputError(f"the columns of {('train', 'test')[k]} differ in length")
        matrices.append(build(layout, parts, means, table))
    if means is not None and isinstance(matrices[0], Vector):
        matrices[0] = matrices[0].with_attributes({"means": double(means, layout.names)})
    elif means is not None and isinstance(matrices[0], pd.DataFrame):
        matrices[0].attrs["means"] = dict(zip(layout.names, means.tolist(), strict=True))
    return matrices[0] if test is None else NamedList(x=matrices[0], xtest=matrices[1])


def _block(name: str, values: list[Column | Table]) -> _Block:
    """A variable's columns. Test rows that are all missing suit a variable of any kind."""
    first = values[0]
    if isinstance(first, Coded):
        values = [Coded(np.full(len(v), -1), (), first.kind) if _all_missing(v) else v for v in values]
    if len({(type(value), getattr(value, "kind", "") == "logical") for value in values}) > 1:
        raise InputError(f"column {name!r} is not of the same kind in train and test")
    if isinstance(first, Matrix):
        names = [name + label for label in column_labels(first)]
        return _Block(names, [value for value in values if isinstance(value, Matrix)])
    if isinstance(first, Coded):
        return _coded_block(name, [value for value in values if isinstance(value, Coded)])
    return _Block([name], [np.asarray(value, dtype=float) for value in values])


def _coded_block(name: str, values: list[Coded]) -> _Block:
    first = values[0]
    if first.kind == "logical":
        return _Block([f"{name}TRUE"], [value.spread([0.0, 1.0], np.nan) for value in values])
    found: dict[str, None] = {}
    for value in values:
        found |= dict.fromkeys(value.levels if value.is_factor else value.used_levels())
    levels = tuple(found if first.is_factor else sort_levels(found))
    return _Block([name + level for level in levels], [value.with_levels(levels) for value in values], dummies(levels))


def _all_missing(value: Column | Table) -> TypeGuard[np.ndarray]:
    return isinstance(value, np.ndarray) and bool(np.isnan(value).all())


def _layout(blocks: list[_Block]) -> Layout:
    """Each variable as a term of its own."""
    widths = [len(block.names) for block in blocks]
    starts = [0, *accumulate(widths)]
    steps = tuple(Product(starts[i], widths[i], ((i, block.coding),)) for i, block in enumerate(blocks))
    names = tuple(name for block in blocks for name in block.names)
    return Layout(steps, names, np.repeat(np.arange(1, len(blocks) + 1), widths))


def _grid(numbers: np.ndarray | Matrix) -> np.ndarray:
    return numbers.grid() if isinstance(numbers, Matrix) else numbers[:, None]


def _fills(layout: Layout, parts: list[Column], means: np.ndarray | None) -> Iterator[tuple[Column, np.ndarray, slice]]:
    """For each variable: its values, the numbers that replace its missing ones, and its span of columns."""
    fills = np.full(len(layout.names), np.nan) if means is None else means
    for term, part in enumerate(parts, 1):
        span = slice(*np.searchsorted(layout.assign, [term, term + 1]))
        yield part, fills[span], span


def _dense(layout: Layout, parts: list[Column], means: np.ndarray | None, table: Table) -> ByRows:
    rows, width = len(parts[0]), len(layout.names)
    require_memory(8.0 * rows * width, f"a matrix of {rows:,} x {width:,}", "; try sparse=True")
    matrix = fill_dense(layout, Variables(dict(enumerate(parts)), {}), None, rows, complete=True)
    # Gaps are filled a variable at a time, which spares a pass over the whole matrix.
    for part, fill, span in _fills(layout, parts, means):
        if isinstance(part, Coded):
            matrix[np.flatnonzero(part.codes < 0), span] = fill
        elif means is not None:
            np.copyto(matrix[:, span], fill, where=np.isnan(matrix[:, span]))
    return matrix_by_row(matrix, positional_labels(rows) if table.labels is None else table.labels, list(layout.names))


def _sparse(layout: Layout, parts: list[Column], means: np.ndarray | None, table: Table) -> csc_array:
    """Building a variable at a time is 1.5 times as fast as `fill_sparse`, which must sort all the entries."""
    from scipy.sparse import csc_array, hstack

    from rstyle.design.labelled_sparse import LabelledSparse

    pieces = []
    for part, fill, _ in _fills(layout, parts, means):
        if isinstance(part, Coded):
            known = np.flatnonzero(part.codes >= 0)
            ones = csc_array((np.ones(len(known)), (known, part.codes[known])), shape=(len(part), len(fill)))
            pieces.append(ones + csc_array((part.codes < 0)[:, None].astype(float)) @ csc_array(fill[None]))
        else:
            pieces.append(csc_array(np.where(np.isnan(_grid(part)), fill, _grid(part))))
    return LabelledSparse.of(hstack(pieces, format="csc"), layout.names)
