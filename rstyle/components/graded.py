"""Predictors whose sizes lie many powers of ten apart, such as a time in nanoseconds beside a dummy.

The usual decompositions spread the rounding error of the largest column over all of them, which drowns the small ones.
The slower ones here leave each column an error in proportion to its own size.
"""

import numpy as np

from rstyle.numerics.lapack import dgejsv
from rstyle.numerics.least_squares import EXACTLY_ALIASED, set_aside
from rstyle.numerics.triangle import triangularise

# While the columns' lengths are within this ratio, the usual decompositions leave the shortest some ten digits.
_MOST_RATIO = 1e6
# Each pass removes all but about 1e-15 of what lies along the basis.
_MOST_PASSES = 12


def is_graded(squares: np.ndarray) -> bool:
    """Whether, in any set, the columns with these sums of squares differ too much in size. Zeros do not count."""
    least = squares.max(axis=-1, keepdims=True) / _MOST_RATIO**2
    return bool(((squares > 0) & (squares < least)).any())


def largest_first(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Stacks of x (k, m, p) and y (k, r, m), rotated so that the largest columns fill only the first rows.

    A huge column that repeats others leaves rounding error outside their span, which may be as large as a small
    predictor. Here it is exactly zero.
    """
    p, responses = x.shape[2], y.shape[1]
    factors = []
    for predictors, outcomes in zip(x, y, strict=True):
        order = np.argsort(-np.linalg.norm(predictors, axis=0))
        factor = triangularise(np.hstack([predictors[:, order], outcomes.T]))
        set_aside(factor, EXACTLY_ALIASED, responses)
        factor[:, order] = factor[:, :p].copy()
        factors.append(factor)
    stack = np.array(factors)
    return stack[:, :, :p], stack[:, :, p:].mT


def jacobi_svd(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The singular values and, as rows, the right singular vectors, by Drmač and Veselić's (2008) Jacobi method."""
    is_wide = x.shape[0] < x.shape[1]
    # These options pivot both rows and columns, and neither drop nor perturb the smallest values.
    values, left, right, work, _, status = dgejsv(x.T if is_wide else x, joba=2, jobr=0, jobt=0, jobp=0)
    if status:
        raise np.linalg.LinAlgError("the singular value decomposition did not converge")
    return values * (work[0] / work[1]), (left if is_wide else right).T


def orthogonal_part(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """The part of each row that is orthogonal to an orthonormal basis, however small that part is.

    Projecting leaves rounding error along the basis, so it is repeated until no entry changes much. A row that never
    settles lies in the basis' span, and nothing is left of it.
    """
    for _ in range(_MOST_PASSES):
        along = (vectors @ basis.mT) @ basis
        vectors = vectors - along
        settled = (np.abs(along) <= np.abs(vectors)).all(axis=-1, keepdims=True)
        if settled.all():
            break
    shrinks = np.abs(along).max(axis=-1, keepdims=True) > np.abs(vectors).max(axis=-1, keepdims=True)
    return np.where(shrinks, 0.0, vectors)
