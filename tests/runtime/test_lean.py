"""A lean kernel means what the same Python means."""

from typing import NamedTuple

import numpy as np
import pytest

from rstyle.runtime.compilation import bound, kernel
from rstyle.runtime.lean import LeanCompiler


class Table(NamedTuple):
    squared: bool
    cells: np.ndarray
    rows: np.ndarray


def summarise(table, found, extra):
    for row in table.rows[1:99]:
        for j in range(len(found) - 1, 0, -2):
            found[j] += table.cells[row, j] ** 2 if table.squared else min(table.cells[row][j], 0)
    for j in range(2, len(found)):
        found[j] = max(found[j], found[j - 1])
    if extra is not None:
        found[0] = extra[1:][0]
    return len(table.cells) + len(table.rows[2:2])


@pytest.mark.parametrize("squared", [False, True])
def test_a_lean_kernel_agrees_with_python(squared):
    compiled = kernel(summarise, allocates=False, pipeline_class=LeanCompiler)
    table = Table(squared, np.random.default_rng(0).normal(size=(5, 7)), np.array([4, 0, 3, 3]))
    extra, found, expected = np.arange(3.0) if squared else None, np.zeros(7), np.zeros(7)
    assert bound(compiled, table, found, extra, squared=squared)() == summarise(table, expected, extra)
    np.testing.assert_allclose(found, expected)


def test_an_array_with_strides_is_refused():
    compiled = kernel(summarise, allocates=False, pipeline_class=LeanCompiler)
    with pytest.raises(TypeError, match="cannot take"):
        bound(compiled, None, np.zeros(6)[::2], None)
