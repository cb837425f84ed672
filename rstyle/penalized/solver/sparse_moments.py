"""The moments of [x y] for a sparse x, from the pairs of values that share a row."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstyle.numerics.blocks import Rows
from rstyle.numerics.moments import Moments, has_cancelled, row_moments, subtract_square
from rstyle.penalized.solver.state import SparseRows

# Rough costs in nanoseconds: of a pair of stored values, and of a cell and a product where rows are made dense.
_PAIR, _CELL, _PRODUCT = 1.2, 3.0, 0.015
_LAYOUT = 8.0  # of a stored value


class DenseRows:
    """A sparse matrix as `Rows` reads one, a dense block at a time."""

    def __init__(self, x: Any) -> None:
        self.sparse = x.tocsr().astype(float, copy=False)
        if not self.sparse.has_canonical_format:
            self.sparse = self.sparse.copy()
            self.sparse.sum_duplicates()
        self.shape = x.shape

    def __len__(self) -> int:
        return int(self.shape[0])

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        return np.asarray(self.sparse[rows].toarray())


def sparse_moments_cost(x: Any) -> float:
    return float(x.nnz * _LAYOUT + min(_costs(x)))


def _costs(x: Any) -> tuple[float, float]:
    """By pairs, and by dense blocks."""
    n, p = x.shape
    return x.nnz**2 / n / 2 * _PAIR, n * p * (_CELL + p * _PRODUCT)


def sparse_moments(rows: Rows) -> Moments:
    """The moments of rows whose x is a `DenseRows`."""
    from rstyle.penalized.solver.gram_kernels import add_row_products
    from rstyle.runtime.compilation import bound

    assert isinstance(rows.x, DenseRows)
    x, chosen = rows.x.sparse, np.arange(rows.count) if rows.is_contiguous else np.asarray(rows.chosen)
    by_pairs, by_blocks = _costs(x)
    if rows.count == 0 or by_blocks < by_pairs:
        return row_moments(rows)
    p, of_y = x.shape[1], row_moments(replace(rows, x=rows.y[:, :0]))
    weights = np.ones(rows.count) if rows.weights is None else np.array(rows.weights[chosen], dtype=float)
    # Each row's values are multiplied by its weight, and by that times its centred responses.
    factors = np.ascontiguousarray(np.column_stack([np.ones(rows.count), rows.y[chosen] - of_y.mean]))
    factors *= weights[:, None]
    scatter, sums = np.zeros((rows.width, rows.width)), np.zeros((p, factors.shape[1]))
    bound(add_row_products, SparseRows.of(x), chosen, factors, scatter, sums)()
    with np.errstate(invalid="ignore", over="ignore"):
        mean, squares = sums[:, 0] / of_y.weight, scatter.diagonal()[:p].copy()
        subtract_square(scatter[:p, :p], sums[:, 0] / of_y.weight**0.5)
        if has_cancelled(squares, scatter.diagonal()[:p]).any():
            return row_moments(rows)
        scatter[:p, p:] = sums[:, 1:] - np.outer(mean, factors[:, 1:].sum(axis=0))
    scatter[p:, :p], scatter[p:, p:] = scatter[:p, p:].T, of_y.scatter
    return Moments(rows.count, of_y.weight, np.append(mean, of_y.mean), scatter, np.append(np.zeros(p), of_y.remainder))
