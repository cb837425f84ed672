"""Counts concordant pairs in O(n log n), with the weights at risk held by rank in a Fenwick tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rstyle.penalized.solver.compilation import entry, inner

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Equal rows of x must tie, though a blocked matrix product may round their predictions differently.
TIE = 1e-15


class Timeline(NamedTuple):
    """The rows, and their orders as time runs backward."""

    start: Floats
    stop: Floats
    is_event: NDArray[np.bool_]
    weights: Floats
    joining: Integers  # by falling stop, censored rows first
    leaving: Integers  # by falling start


@inner
def _add_weight(tree: Floats, rank: int, weight: float) -> None:
    while rank < len(tree):
        tree[rank] += weight
        rank += rank & -rank


@inner
def _weight_up_to(tree: Floats, rank: int) -> float:
    total = 0.0
    while rank > 0:
        total += tree[rank]
        rank -= rank & -rank
    return total


@entry
def concordant_share(rows: Timeline, risk: Floats, by_risk: Integers, ranks: Integers, tree: Floats) -> float:
    """The weight of the concordant pairs, ties counted half, over that of all comparable pairs.

    Overwrites `ranks`, which has an entry for each row, and `tree`, which must start as one more zero than that.
    """
    n, rank = len(risk), 0
    for k in range(n):
        if k == 0 or risk[by_risk[k]] - risk[by_risk[k - 1]] > TIE * abs(risk[by_risk[k]]):
            rank += 1
        ranks[by_risk[k]] = rank
    concordant = total = at_risk = 0.0
    joined = left = 0
    for row in rows.joining:
        if not rows.is_event[row]:
            continue
        while rows.stop[rows.joining[joined]] > rows.stop[row] or not rows.is_event[rows.joining[joined]]:
            other = rows.joining[joined]
            _add_weight(tree, ranks[other], rows.weights[other])
            at_risk += rows.weights[other]
            joined += 1
        while left < n and rows.start[rows.leaving[left]] >= rows.stop[row]:
            other = rows.leaving[left]
            _add_weight(tree, ranks[other], -rows.weights[other])
            at_risk -= rows.weights[other]
            left += 1
        concordant += rows.weights[row] * (_weight_up_to(tree, ranks[row] - 1) + _weight_up_to(tree, ranks[row])) / 2
        total += rows.weights[row] * at_risk
    return concordant / total if total > 0 else np.nan
