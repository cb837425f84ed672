"""Harrell's concordance index, of which the area under the ROC curve is a special case."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def concordance(
    risk: Floats, start: Floats | None, stop: Floats, status: NDArray[np.generic], weights: Floats
) -> Floats:
    """For each column of `risk` (n, m), the share of comparable pairs in which the riskier row fails first.

    A failing row is compared with every row then at risk that does not fail at the same time. A pair weighs the
    product of its rows' weights, and a tie in risk counts half. With no comparable pair the answer is NaN.
    """
    from rstyle.penalized.survival.concordance_kernels import Timeline, concordant_share
    from rstyle.runtime.compilation import bound

    is_event = np.array(status, dtype=bool)
    start = np.full(len(stop), -np.inf) if start is None else np.array(start, dtype=float)
    stop, weights = np.array(stop, dtype=float), np.array(weights, dtype=float)
    rows = Timeline(start, stop, is_event, weights, np.lexsort((is_event, -stop)), np.argsort(-start))
    shares, ranks = np.empty(risk.shape[1]), np.empty(len(stop), np.int64)
    for j in range(len(shares)):
        column = np.array(risk[:, j], dtype=float)
        shares[j] = bound(concordant_share, rows, column, np.argsort(column), ranks, np.zeros(len(stop) + 1))()
    return shares
