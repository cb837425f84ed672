"""``makeX``: a data frame as a matrix, with a column for every level of each factor."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.errors import InputError, listing, warn
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.results.lists import NamedList
from rstyle.rtext.collation import sort_levels
from rstyle.runtime.arguments import flag, public
from rstyle.values import Matrix, Vector, double
from rstyle.values.coded import Coded
from rstyle.values.columns import column_labels
from rstyle.values.labels import positional_labels
from rstyle.values.memory import require_memory
from rstyle.values.tables import Table, read_table


@dataclass(frozen=True, eq=False)
class _Block:
    """The columns of one variable, for the training rows and then the test rows."""

    names: list[str]
    parts: list[np.ndarray]  # level codes (rows,), with -1 where missing; or numbers (rows, columns)

    def training_means(self) -> np.ndarray:
        part = self.parts[0]
        with np.errstate(invalid="ignore"):
            if part.ndim == 1:
                return np.asarray(np.bincount(part + 1, minlength=len(self.names) + 1)[1:] / (part >= 0).sum())
            return np.asarray(np.nansum(part, axis=0) / (~np.isnan(part)).sum(axis=0))


@public
def makeX(train: Any, test: Any = None, na_impute: bool = False, sparse: bool = False) -> Any:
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
    names = [name for block in blocks for name in block.names]
    if lone := [block.names[0] for block in blocks if block.parts[0].ndim == 1 and len(block.names) == 1]:
        warn(f"the columns {listing(lone)} are all 1, since their factors have a single level")
    impute, build = flag(na_impute, "na_impute"), _sparse if flag(sparse, "sparse") else _dense
    fills = [block.training_means() if impute else np.full(len(block.names), np.nan) for block in blocks]
    matrices: list[Any] = []
    for k, table in enumerate(tables):
        parts = [block.parts[k] for block in blocks]
        if len(set(map(len, parts))) > 1:
            raise InputError(f"the columns of {('train', 'test')[k]} differ in length")
        matrices.append(build(parts, fills, names, table))
    if impute and isinstance(matrices[0], Vector):
        matrices[0] = matrices[0].with_attributes({"means": double(np.concatenate(fills), names)})
    elif impute and not sparse:
        matrices[0].attrs["means"] = dict(zip(names, np.concatenate(fills).tolist(), strict=True))
    return matrices[0] if test is None else NamedList(x=matrices[0], xtest=matrices[1])


def _block(name: str, values: list[Any]) -> _Block:
    """A variable's columns. Test rows that are all missing suit a variable of any kind."""
    first = values[0]
    if isinstance(first, Coded):
        values = [Coded(np.full(len(v), -1), (), first.kind) if _all_missing(v) else v for v in values]
    if len({(type(value), getattr(value, "kind", "") == "logical") for value in values}) > 1:
        raise InputError(f"column {name!r} is not of the same kind in train and test")
    if isinstance(first, Matrix):
        return _Block([name + label for label in column_labels(first)], [value.grid() for value in values])
    if not isinstance(first, Coded):
        return _Block([name], [np.asarray(value, dtype=float)[:, None] for value in values])
    if first.kind == "logical":
        return _Block([f"{name}TRUE"], [value.spread([0.0, 1.0], np.nan)[:, None] for value in values])
    found = dict.fromkeys(
        level for value in values for level in (value.levels if value.is_factor else value.used_levels())
    )
    levels = tuple(found if first.is_factor else sort_levels(found))
    codes = [value.with_levels(levels).codes.astype(np.intp) for value in values]
    return _Block([name + level for level in levels], codes)


def _all_missing(value: Any) -> bool:
    return isinstance(value, np.ndarray) and bool(np.isnan(value).all())


def _dense(parts: list[np.ndarray], fills: list[np.ndarray], names: list[str], table: Table) -> ByRows:
    rows = len(parts[0])
    require_memory(8.0 * rows * len(names), f"a matrix of {rows:,} x {len(names):,}", "; try sparse=True")
    matrix, start = np.zeros((rows, len(names)), order="F"), 0
    for part, fill in zip(parts, fills, strict=True):
        columns, start = matrix[:, start : start + len(fill)], start + len(fill)
        if part.ndim == 2:
            columns[:] = np.where(np.isnan(part), fill, part)
        else:
            known = np.flatnonzero(part >= 0)
            columns[known, part[known]] = 1.0
            columns[part < 0] = fill
    return matrix_by_row(matrix, positional_labels(rows) if table.labels is None else table.labels, names)


def _sparse(parts: list[np.ndarray], fills: list[np.ndarray], names: list[str], table: Table) -> Any:
    from scipy.sparse import csc_array, hstack

    from rstyle.design.labelled_sparse import LabelledSparse

    pieces = []
    for part, fill in zip(parts, fills, strict=True):
        if part.ndim == 2:
            pieces.append(csc_array(np.where(np.isnan(part), fill, part)))
        else:
            known = np.flatnonzero(part >= 0)
            ones = csc_array((np.ones(len(known)), (known, part[known])), shape=(len(part), len(fill)))
            pieces.append(ones + csc_array((part < 0)[:, None].astype(float)) @ csc_array(fill[None]))
    matrix = LabelledSparse(hstack(pieces, format="csc"))
    matrix.columns = tuple(names)
    return matrix
