"""What the searches that change one column at a time share: their rounds, and the choice of a column."""

from collections.abc import Iterator

import numpy as np

from rstyle.runtime.progress import progress
from rstyle.runtime.threads import check_interrupt
from rstyle.subsets.search.problem import DEPENDENCE

# Gains that differ by less than this share are tied, and the earlier column is preferred.
TIE = 1e-11


def rounds(count: int, label: str) -> Iterator[int]:
    """``range(count)``, with a progress bar and a stop at Ctrl-C."""
    with progress(count, label) as bar:
        for number in range(count):
            yield number
            check_interrupt()
            bar.advance()


def gains_of(products: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """The fall in RSS from adding each column, or -inf for one that depends on the model's.

    For each column's residual on the model, `products` has its product with the response, and `squares` its own square.
    """
    gains = products * products / np.maximum(squares, DEPENDENCE**2)
    gains[squares <= DEPENDENCE**2] = -np.inf
    return gains


def first_best(gains: np.ndarray) -> int:
    """The first position whose gain ties with the highest."""
    return int((gains >= gains.item(gains.argmax()) * (1 - TIE)).argmax())


def highest(gains: np.ndarray, count: int) -> list[int]:
    """The positions of the `count` highest gains, without those of dependent columns."""
    places = gains.argpartition(-count)[-count:].tolist() if count < len(gains) else range(len(gains))
    return [place for place in places if gains.item(place) > -np.inf]
