"""Sets of rows, reduced to what a fit needs: their mean, and a root of their scatter.

A root is any matrix M whose M'M is the scatter. The centred rows are one; for tall data a triangular factor is a far
smaller one. Unlike the scatter itself, a root does not square the condition number.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rstyle.numerics.blocks import Rows
from rstyle.numerics.triangle import Triangle, triangle_of, triangularise

# Variation below this share of a column's size before centring is taken for rounding error.
ROUNDING = 32 * np.finfo(float).eps
# Centring a training set may cancel four digits of a column. If it cancels more, the set is read again by itself.
_MOST_CANCELLATION = 1e4
# Training sets are fitted together, in stacks of about this many cells, to spread the cost of each numpy call.
_STACK_CELLS = 2**18
# Segments with at most this many rows in all get their training sets from one stacked decomposition.
_FEW_ROWS = 24


@dataclass(frozen=True, eq=False)
class Roots:
    """A stack of k sets of rows of [x y]."""

    counts: np.ndarray  # (k,)
    means: np.ndarray  # (k, p + r)
    roots: np.ndarray  # (k, m, p + r)

    @classmethod
    def of_rows(cls, rows: np.ndarray) -> "Roots":
        """One set, whose root is the rows themselves. They are centred in place."""
        # Measuring from one of the rows makes a constant column exactly zero.
        origin = rows[0].copy()
        rows -= origin
        drift = rows.mean(axis=0)
        rows -= drift
        return cls(np.array([len(rows)]), (origin + drift)[None], rows[None])

    @classmethod
    def of_triangle(cls, triangle: Triangle) -> "Roots":
        return cls(np.array([triangle.rows]), triangle.mean[None], triangle.factor[None])

    @classmethod
    def stacked(cls, parts: Sequence["Roots"]) -> "Roots":
        """All the parts' sets; the shorter roots are padded with rows of zeros."""
        if len(parts) == 1:
            return parts[0]
        counts, means = np.concatenate([part.counts for part in parts]), np.vstack([part.means for part in parts])
        roots, start = np.zeros((len(counts), max(part.roots.shape[1] for part in parts), means.shape[1])), 0
        for part in parts:
            roots[start : start + len(part.roots), : part.roots.shape[1]] = part.roots
            start += len(part.roots)
        return cls(counts, means, roots)


def training_roots(x: np.ndarray, y: np.ndarray, segments: Sequence[np.ndarray], as_rows: bool) -> Iterator[Roots]:
    """For each segment in turn, the rows outside it; several come in one stack."""
    parts = (_by_deleting if as_rows else _by_merging)(x, y, segments)
    waiting: list[Roots] = []
    cells = 0
    for part in parts:
        waiting.append(part)
        cells += part.roots.size
        if cells >= _STACK_CELLS or part.roots.size >= _STACK_CELLS // 4:
            yield Roots.stacked(waiting)
            waiting, cells = [], 0
    if waiting:
        yield Roots.stacked(waiting)


def _by_deleting(x: np.ndarray, y: np.ndarray, segments: Sequence[np.ndarray]) -> Iterator[Roots]:
    rows = np.ascontiguousarray(np.hstack([x, y]))
    return (Roots.of_rows(np.delete(rows, segment, axis=0)) for segment in segments)


def _by_merging(x: np.ndarray, y: np.ndarray, segments: Sequence[np.ndarray]) -> Iterator[Roots]:
    """Build each training set by merging the triangular factors of [1 x y] for the other segments.

    Subtracting a segment from the whole would be quicker, but could cancel every digit.
    """
    origin = Rows.of(x, y, None).typical()
    blocks = [_block(x[segment], y[segment], origin) for segment in segments]
    done = 0
    for factors in _all_but_one(np.zeros((0, len(origin) + 1)), blocks):
        # Eliminating the column of ones has centred the others.
        corners, sums, roots = factors[:, 0, :1], factors[:, 0, 1:], factors[:, 1:, 1:]
        if (np.abs(sums) > _MOST_CANCELLATION * np.abs(roots).max(axis=1)).any():
            for segment in segments[done : done + len(factors)]:
                yield Roots.of_triangle(triangle_of(np.delete(x, segment, axis=0), np.delete(y, segment, axis=0)))
        else:
            yield Roots(np.rint(corners[:, 0] ** 2), origin + sums / corners, roots)
        done += len(factors)


def _block(x: np.ndarray, y: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """A short matrix with the same cross-products as [1 x y], measured from ``origin``."""
    if len(x) <= 2 * len(origin):
        block = np.concatenate([np.ones((len(x), 1)), x, y], axis=1)
        block[:, 1:] -= origin
        return block
    triangle = triangle_of(x, y)
    block = np.zeros((len(triangle.factor) + 1, len(origin) + 1))
    block[0] = np.sqrt(len(x)) * np.append(1, (triangle.mean - origin) + triangle.remainder)
    block[1:, 1:] = triangle.factor
    return block


def _all_but_one(outside: np.ndarray, blocks: list[np.ndarray]) -> Iterator[np.ndarray]:
    """For each of k blocks, the triangular factor of ``outside`` together with all the other blocks.

    Splitting the blocks in half again and again takes about k log k merges, in place of k squared.
    """
    sizes = [len(block) for block in blocks]
    if len(blocks) == 1:
        yield outside[None]
    elif sum(sizes) <= _FEW_ROWS:
        owners = np.concatenate([np.full(len(outside), -1), np.repeat(np.arange(len(blocks)), sizes)])
        kept = owners != np.arange(len(blocks))[:, None]
        yield triangularise(np.vstack([outside, *blocks]) * kept[:, :, None])
    else:
        first, second = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
        yield from _all_but_one(triangularise(np.vstack([outside, *second])), first)
        yield from _all_but_one(triangularise(np.vstack([outside, *first])), second)
