"""Counts concordant pairs in O(n log n), with the weights at risk held by rank in a Fenwick tree."""

import numpy as np
from numpy.typing import NDArray

from rstyle.runtime.compilation import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Equal rows of x must tie, though a blocked matrix product may round their predictions differently.
TIE = 1e-15


@kernel
def add_weight(tree: Floats, rank: int, weight: float) -> None:
    while rank < len(tree):
        tree[rank] += weight
        rank += rank & -rank


@kernel
def weight_up_to(tree: Floats, rank: int) -> float:
    total = 0.0
    while rank > 0:
        total += tree[rank]
        rank -= rank & -rank
    return total


@kernel
def count_pairs(
    risk: Floats,
    by_risk: Integers,
    start: Floats,
    stop: Floats,
    is_event: NDArray[np.bool_],
    weights: Floats,
    joining: Integers,
    leaving: Integers,
) -> tuple[float, float]:
    """The weight of the concordant pairs, ties counted half, and that of all comparable pairs.

    Time runs backward: `joining` orders the rows by falling `stop`, censored ones first, and `leaving` by falling
    `start`.
    """
    n = len(risk)
    ranks, rank = np.empty(n, np.int64), 0
    for k in range(n):
        if k == 0 or risk[by_risk[k]] - risk[by_risk[k - 1]] > TIE * abs(risk[by_risk[k]]):
            rank += 1
        ranks[by_risk[k]] = rank
    tree = np.zeros(rank + 1)
    concordant = total = at_risk = 0.0
    joined = left = 0
    for k in range(n):
        row = joining[k]
        if not is_event[row]:
            continue
        while stop[joining[joined]] > stop[row] or not is_event[joining[joined]]:
            other = joining[joined]
            add_weight(tree, ranks[other], weights[other])
            at_risk += weights[other]
            joined += 1
        while left < n and start[leaving[left]] >= stop[row]:
            other = leaving[left]
            add_weight(tree, ranks[other], -weights[other])
            at_risk -= weights[other]
            left += 1
        concordant += weights[row] * (weight_up_to(tree, ranks[row] - 1) + weight_up_to(tree, ranks[row])) / 2
        total += weights[row] * at_risk
    return concordant, total
