"""The updated factor against fresh least-squares fits."""

import numpy as np
import pytest

from rstyle.stepwise.working_factor import WorkingFactor


def direct(matrix, columns):
    x, y = matrix[:, columns], matrix[:, -1]
    if not len(columns):
        return 0, y @ y
    estimates, _, rank, _ = np.linalg.lstsq(x, y, rcond=1e-9)
    return rank, np.sum((y - x @ estimates) ** 2)


@pytest.mark.parametrize("rows", [8, 60])
@pytest.mark.parametrize("seed", range(5))
def test_every_neighbour_equals_a_fresh_fit(seed, rows):
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(rows, 15))
    matrix[:, 3] = matrix[:, 0] - 2 * matrix[:, 7]
    matrix[:, 9], matrix[:, 12] = matrix[:, 5], 0.0
    groups = np.split(np.arange(14), [1, 2, 5, 6, 8, 9, 10, 12, 13])
    factor = WorkingFactor(np.linalg.qr(matrix, mode="r"), 1e-7)
    for _ in range(20):
        inside = rng.random(len(groups)) < rng.random()
        present, absent = ([group for group, at in zip(groups, inside, strict=True) if at == side] for side in (1, 0))
        columns = [column for group in present for column in group.tolist()]
        factor.select(columns)
        assert (factor.rank, factor.rss) == pytest.approx(direct(matrix, columns), abs=1e-9)
        for group, *got in zip(absent, *factor.with_each(absent), strict=True):
            assert got == pytest.approx(direct(matrix, [*columns, *group]), abs=1e-9)
        for group, *got in zip(present, *factor.without_each(present), strict=True):
            assert got == pytest.approx(direct(matrix, [c for c in columns if c not in group]), abs=1e-9)
