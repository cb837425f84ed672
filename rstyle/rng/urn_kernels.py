"""The sequential loops of ``sample``, which run interpreted on small inputs and compiled on large ones.

Drawing folds must not wait for numba to load, so the loops are plain functions that call no others, and ``run``
chooses how to execute them.
"""

import functools
from collections.abc import Callable
from typing import TypeVar

import numpy as np

# The interpreter takes a few milliseconds for this many steps.
_MOST_INTERPRETED_STEPS = 6000


T = TypeVar("T")


def run(loop: Callable[..., T], steps: int, *arguments: np.ndarray | int) -> T:
    """Call one of this module's loops, for a job of about that many steps."""
    if steps > _MOST_INTERPRETED_STEPS:
        return _compiled(loop)(*arguments)
    # The interpreter indexes a memoryview several times as fast as an array.
    return loop(*(value.data if isinstance(value, np.ndarray) else value for value in arguments))


@functools.cache
def _compiled(loop: Callable[..., T]) -> Callable[..., T]:
    from rstyle.runtime.compilation import kernel

    return kernel(fastmath=False)(loop)


def draw_from_pool(words: np.ndarray, pool: np.ndarray, left: int, mask: int, rounding: bool) -> int:
    """Try each word as a place among the first ``left`` of ``pool``, and swap what is drawn to the end of those.

    Unless ``rounding``, the words are already joined into candidates, of which ``mask`` keeps the needed bits.
    Overwrites ``pool``, and returns how many are left in it.
    """
    for word in words:
        if left - 1 <= mask >> 1:
            mask >>= 1
        place = int(left * (word * 2.0**-32)) if rounding else word & mask
        if place < left:
            left -= 1
            pool[place], pool[left] = pool[left], pool[place]
    return left


def sort_decreasing(weights: np.ndarray, order: np.ndarray) -> None:
    """Heapsort ``weights`` in place, and ``order`` with them. R's draws depend on where this sort leaves ties."""
    size = len(weights)
    unheaped = size // 2
    while size > 1:
        if unheaped > 0:
            unheaped -= 1
            weight, item = weights[unheaped], order[unheaped]
        else:
            size -= 1
            weight, item = weights[size], order[size]
            weights[size], order[size] = weights[0], order[0]
        hole = unheaped
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            if child + 1 < size and weights[child] > weights[child + 1]:
                child += 1
            if weight <= weights[child]:
                break
            weights[hole], order[hole] = weights[child], order[child]
            hole = child
        weights[hole], order[hole] = weight, item


def build_aliases(shares: np.ndarray, queue: np.ndarray, first_large: int, aliases: np.ndarray) -> None:
    """Walker's (1977) alias table: top up each share below 1 from one above, which becomes its alias.

    ``queue`` lists the small shares and then, from ``first_large``, the large ones. Overwrites ``shares`` and
    ``aliases``.
    """
    for turn in range(len(queue) - 1):
        if first_large == len(queue):
            break
        small, large = queue[turn], queue[first_large]
        aliases[small] = large
        shares[large] += shares[small] - 1
        if shares[large] < 1:
            first_large += 1


def draw_from_aliases(
    words: np.ndarray, bits: int, shares: np.ndarray, aliases: np.ndarray, drawn: np.ndarray
) -> tuple[int, int]:
    """Draw a cell by rejection, and let one more word choose between it and its alias.

    Overwrites ``drawn``, and returns how many words it used and how many draws it made.
    """
    used = made = 0
    pieces = bits // 16 + 1
    while used + pieces < len(words):
        cell = 0
        for _ in range(pieces):
            cell = (cell << 16 | words[used] >> 16) & ((1 << bits) - 1)
            used += 1
        if cell < len(shares):
            drawn[made] = cell if words[used] * 2.0**-32 < shares[cell] else aliases[cell]
            used, made = used + 1, made + 1
    return used, made


def draw_from_tree(uniforms: np.ndarray, tree: np.ndarray, drawn: np.ndarray) -> None:
    """Draw leaves without replacement, each in proportion to its weight, in logarithmic time.

    The second half of ``tree`` holds the weights, which sum to 1, and node ``k`` comes to hold the sum of nodes
    ``2k`` and ``2k + 1``. Overwrites ``tree`` and ``drawn``.
    """
    leaves = len(tree) // 2
    for node in range(leaves - 1, 0, -1):
        tree[node] = tree[2 * node] + tree[2 * node + 1]
    for turn in range(len(uniforms)):
        target, node = uniforms[turn] * tree[1], 1
        while node < leaves:
            node *= 2
            if tree[node] == 0 or (target > tree[node] and tree[node + 1] > 0):
                target -= tree[node]
                node += 1
        drawn[turn] = node - leaves
        tree[node] = 0.0
        while node > 1:
            node //= 2
            tree[node] = tree[2 * node] + tree[2 * node + 1]
