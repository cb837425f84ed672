"""Positions, counted from 0, drawn as R's ``sample`` draws them.

A rejection sampler does not know how many words it will need. Each round here takes only as many as would be
needed if none were rejected, so the stream ends exactly where R's does.
"""

import numpy as np
import pandas as pd

from rstyle.rng import urn_kernels
from rstyle.rng.stream import BLOCK, Stream

# Above this population, R redraws repeats instead of keeping a pool, if at most half is wanted.
_LARGEST_POOL = 10**7
# R uses the alias method when more than this many items have over a tenth of the mean probability.
_MOST_SEARCHED_ITEMS = 200
_GUIDE_CELLS = 1024


def draw_positions(stream: Stream, population: int, size: int, replace: bool, prob: np.ndarray | None) -> np.ndarray:
    """Draw ``size`` of ``population`` positions; ``prob``, if given, sums to 1."""
    if size == 0:
        return np.zeros(0, np.int64)
    if prob is None:
        if replace or size == 1:
            return _with_replacement(stream, population, size)
        if population > _LARGEST_POOL and size <= population / 2:
            return _by_redrawing(stream, population, size)
        return _from_pool(stream, population, size)
    if not replace:
        return _weighted_without_replacement(stream, prob, size)
    if np.count_nonzero(population * prob > 0.1) > _MOST_SEARCHED_ITEMS:
        return _by_aliases(stream, prob, size)
    weights, order = _decreasing(prob)
    return order[_search(weights[:-1].cumsum(), stream.uniforms(size))]


def _candidates(stream: Stream, bits: int, count: int) -> np.ndarray:
    """Random numbers of that many bits, each joined from the upper halves of ``bits // 16 + 1`` words."""
    pieces = bits // 16 + 1
    halves = stream.words(count * pieces)
    halves >>= 16
    joined = halves[::pieces]
    for piece in range(1, pieces):
        joined = (joined << 16) | halves[piece::pieces]
    return joined & ((1 << bits) - 1)


def _with_replacement(stream: Stream, population: int, size: int) -> np.ndarray:
    if stream.rounding:
        return _by_rounding(stream, population, size)
    bits = (population - 1).bit_length()
    if size == 1:
        return np.array([_one_position(stream, population, bits)])
    drawn, filled = np.empty(size, np.int64), 0
    while filled < size:
        candidates = _candidates(stream, bits, min(size - filled, BLOCK))
        accepted = candidates.compress(candidates < population)
        drawn[filled : filled + len(accepted)] = accepted
        filled += len(accepted)
    return drawn


def _one_position(stream: Stream, population: int, bits: int) -> int:
    """A single draw, as loops ask for, without the cost of arrays."""
    while True:
        joined = 0
        for _ in range(bits // 16 + 1):
            joined = (joined << 16) | (stream.bits.random_raw() >> 16)
        if (candidate := joined % (1 << bits)) < population:
            return candidate


def _by_rounding(stream: Stream, population: int, size: int) -> np.ndarray:
    if population < 2**31:
        return (population * stream.uniforms(size)).astype(np.int64)
    coarse, fine = stream.uniforms(2 * size).reshape(size, 2).T
    return np.asarray(population * ((np.floor(2**25 * coarse) + fine) / 2**25)).astype(np.int64)


def _by_redrawing(stream: Stream, population: int, size: int) -> np.ndarray:
    drawn = np.zeros(0, np.int64)
    while len(drawn) < size:
        fresh = _first_occurrences(_with_replacement(stream, population, size - len(drawn)))
        if len(drawn):
            fresh = fresh[~pd.Index(fresh).isin(drawn[_places_among(drawn, fresh)])]
        drawn = np.concatenate([drawn, fresh])
    return drawn


def _first_occurrences(values: np.ndarray) -> np.ndarray:
    """The values without repeats, in order. Sorting finds the few repeats sooner than a large hash table would."""
    endings = values.astype(np.uint32)  # which sort twice as fast
    ordered = np.sort(endings)
    suspects = _places_among(endings, ordered[1:][ordered[1:] == ordered[:-1]])
    return np.delete(values, suspects[pd.Index(values[suspects]).duplicated()])


def _places_among(values: np.ndarray, few: np.ndarray) -> np.ndarray:
    """Where the values are among the few. Their last 16 bits rule out most of them sooner than hashing does."""
    endings = np.zeros(1 << 16, bool)
    endings[few.astype(np.uint16)] = True
    places = np.flatnonzero(endings.take(values.astype(np.uint16)))
    return places[pd.Index(values[places]).isin(few)]


def _from_pool(stream: Stream, population: int, size: int) -> np.ndarray:
    pool, left, kept = np.arange(population, dtype=np.int64), population, population - size
    while left > kept:
        bits = (left - 1).bit_length()
        # A round ends before the pool is so small that a candidate would take one word fewer.
        boundary = 1 << (bits // 16 * 16 - 1) if bits >= 16 else 0
        count = min(left - max(kept, boundary), BLOCK)
        words = stream.words(count) if stream.rounding else _candidates(stream, bits, count)
        left = urn_kernels.run(urn_kernels.draw_from_pool, size, words, pool, left, (1 << bits) - 1, stream.rounding)
    return pool[kept:][::-1]


def _decreasing(prob: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-prob)
    weights = prob[order]
    if (weights[1:] == weights[:-1]).any():
        weights, order = prob.copy(), np.arange(len(prob))
        urn_kernels.run(urn_kernels.sort_decreasing, 8 * len(prob), weights, order)
    return weights, order


def _search(bounds: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """The result of ``np.searchsorted(bounds, uniforms)``, by Chen and Asau's guide table.

    The unit interval is cut into equal cells. A uniform in a cell that holds no bound then needs no search.
    """
    guide = np.searchsorted(bounds, np.arange(_GUIDE_CELLS + 1) / _GUIDE_CELLS)
    found = np.where(guide[:-1] == guide[1:], guide[1:], -1)[(uniforms * _GUIDE_CELLS).astype(np.intp)]
    unsure = np.flatnonzero(found < 0)
    found[unsure] = np.searchsorted(bounds, uniforms[unsure])
    return found


def _weighted_without_replacement(stream: Stream, prob: np.ndarray, size: int) -> np.ndarray:
    weights, order = _decreasing(prob)
    leaves = 1 << (len(prob) - 1).bit_length()
    tree, drawn = np.zeros(2 * leaves), np.empty(size, np.int64)
    tree[leaves : leaves + len(prob)] = weights
    urn_kernels.run(urn_kernels.draw_from_tree, leaves + 8 * size, stream.uniforms(size), tree, drawn)
    return order[drawn]


def _by_aliases(stream: Stream, prob: np.ndarray, size: int) -> np.ndarray:
    population = len(prob)
    shares, aliases = prob * population, np.arange(population)
    small, large = np.flatnonzero(shares < 1), np.flatnonzero(shares >= 1)
    if len(small):
        queue = np.concatenate([small, large[::-1]])
        urn_kernels.run(urn_kernels.build_aliases, population, shares, queue, len(small), aliases)
    if stream.rounding:
        points = stream.uniforms(size) * population
        cells = points.astype(np.int64)
        return np.where(points < (shares + np.arange(population))[cells], cells, aliases[cells])
    bits = (population - 1).bit_length()
    drawn, filled, words = np.empty(size, np.int64), 0, np.zeros(0, np.int64)
    while filled < size:
        words = np.concatenate([words, stream.words(min(size - filled, BLOCK) * (bits // 16 + 2) - len(words))])
        used, made = urn_kernels.run(urn_kernels.draw_from_aliases, size, words, bits, shares, aliases, drawn[filled:])
        words, filled = words[used:], filled + made
    return drawn
