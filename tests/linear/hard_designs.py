"""Ill-conditioned designs after Longley, Wampler and Filippelli, with their answers in 80-digit arithmetic."""

import mpmath
import numpy as np
import pandas as pd

from rstyle import data

TOLERANCE = 1e-12  # Keeps every column of the degree-10 polynomial, here and in R.


def polynomial(t, coefficients, noise=0.0):
    """The points have few enough bits that every power of them is exact."""
    powers = {f"x{k}": t**k for k in range(1, len(coefficients))}
    return pd.DataFrame(powers).assign(y=np.polyval(coefficients[::-1], t) + noise)


def designs():
    t = np.arange(21.0)
    # Sixth differences are orthogonal to every quintic, so the coefficients stay exactly 1 however large these are.
    orthogonal = np.convolve((t[:15] * 7 % 11) - 5, [1, -6, 15, -20, 15, -6, 1])
    quarters = np.tile(np.arange(-35, -12) / 4, 4)
    many = np.arange(40_000) % 64 + 1.0
    return {
        "Longley": data("longley").rename(columns={"Employed": "y"}),
        "quintic, exact": polynomial(t, np.ones(6)),
        "quintic, falling coefficients": polynomial(t, 0.1 ** np.arange(6)),
        "quintic, small residuals": polynomial(t, np.ones(6), 10 * orthogonal),
        "quintic, huge residuals": polynomial(t, np.ones(6), 1e5 * orthogonal),
        "degree 10": polynomial(quarters, 3.0 ** -np.arange(11), np.arange(92) * 37 % 17 / 4096),
        "cubic, 40,000 rows": polynomial(many, np.ones(4), np.arange(40_000) * 37 % 1001 * 64.0),
    }


def exact_answer(frame):
    """The coefficients, and the diagonal of the inverse of X'X."""
    with mpmath.workdps(80):
        rows = np.column_stack([np.ones(len(frame)), frame.drop(columns="y"), frame["y"]])
        columns = [list(map(mpmath.mpf, column.tolist())) for column in rows.T]
        products = mpmath.matrix([[mpmath.fdot(a, b) for b in columns] for a in columns[:-1]])
        size = products.rows
        inverse = products[:, :size] ** -1
        return list(inverse * products[:, size]), [inverse[j, j] for j in range(size)]


def correct_digits(values, exact):
    """Of the worst value, and at most 15."""
    with mpmath.workdps(80):
        worst = max(abs(mpmath.mpf(float(value)) / truth - 1) for value, truth in zip(values, exact, strict=True))
        return float(-mpmath.log10(max(worst, 1e-15)))
