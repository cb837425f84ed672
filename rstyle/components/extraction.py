"""Principal components and partial least squares, for a stack of k sets of rows at once.

There are p predictors, r responses and a components, and a root has m rows. Each method finds directions whose
scores are orthogonal, so the regression on them is one component at a time. A component beyond the rank of the
predictors is all zeros and changes no prediction.
"""

from dataclasses import dataclass, fields

import numpy as np

from rstyle.components.graded import is_graded, jacobi_svd, largest_first, orthogonal_part
from rstyle.components.roots import ROUNDING, Roots

# Eigenvalues of the scatter down to this fraction of the largest keep some ten digits.
_SMALLEST_EIGENVALUE = 1e-6


@dataclass(frozen=True, eq=False)
class Recipe:
    """The settings of a fit, which are the same for every set of rows."""

    method: str
    ncomp: int
    responses: int
    center: bool
    scale: np.ndarray | None  # the divisors; None for each set's own standard deviations

    def prefers_rows(self, x: np.ndarray, fits: int) -> bool:
        """Whether this number of fits is quicker on the rows themselves than on their triangular factors."""
        rows, p = x.shape
        if rows <= 1.5 * (p + self.responses):
            return True
        # Rough costs for each predictor, in passes over one cell: partial least squares makes a few for each component.
        factoring = rows * p / 40 + (fits - 1) * p**2 / 6
        return self.method != "svdpc" and fits * rows * (self.ncomp + 5) < factoring


def scores_of(x: np.ndarray, means: np.ndarray, scale: np.ndarray, projection: np.ndarray) -> np.ndarray:
    return np.asarray(((x - means) / scale) @ projection.T)


@dataclass(frozen=True, eq=False)
class Components:
    """What was extracted from each set. Indexing gives one set's, without the first axis."""

    x_means: np.ndarray  # (k, p), before scaling; zero without centring
    y_means: np.ndarray  # (k, r)
    scale: np.ndarray  # (k, p)
    projection: np.ndarray  # (k, a, p): from centred and scaled predictors to scores
    loadings: np.ndarray  # (k, a, p)
    weights: np.ndarray  # (k, a, p)
    y_loadings: np.ndarray  # (k, a, r)
    score_squares: np.ndarray  # (k, a)
    x_squares: np.ndarray  # (k, p)
    errors: np.ndarray  # (k, a, r): the residual sum of squares after each component

    def __getitem__(self, place: int) -> "Components":
        return Components(*(getattr(self, name)[place] for name in _FIELDS))

    def scores(self, x: np.ndarray) -> np.ndarray:
        """One set's scores (n, a) for the given rows."""
        return scores_of(x, self.x_means, self.scale, self.projection)

    def predictions(self, scores: np.ndarray) -> np.ndarray:
        """One set's predictions (n, r, a) from 1, 2, ... components."""
        steps = scores[:, None, :] * self.y_loadings.T
        steps[:, :, 0] += self.y_means
        return np.cumsum(steps, axis=2, out=steps)


_FIELDS = tuple(field.name for field in fields(Components))


def extract(sets: Roots, recipe: Recipe, by_svd: bool = False) -> Components:
    """Fit each set of rows.

    With ``by_svd``, principal components come from the singular value decomposition and not from the quicker
    eigendecomposition, so that their signs are the ones that R shows.
    """
    p, counts = sets.means.shape[1] - recipe.responses, sets.counts[:, None]
    squares = _squares(sets.roots[:, :, :p].mT)
    raw_squares = squares + counts * sets.means[:, :p] ** 2
    if recipe.scale is None:
        # A predictor that is constant in a training set is divided by infinity, and so takes no part in its fit.
        scale = np.where(squares > ROUNDING**2 * raw_squares, np.sqrt(squares / (counts - 1)), np.inf)
    else:
        scale = np.broadcast_to(recipe.scale, squares.shape)
    roots, means = sets.roots, sets.means
    if not recipe.center:
        roots = np.concatenate([roots, (np.sqrt(counts) * means)[:, None]], axis=1)
        means, squares = np.zeros_like(means), raw_squares
    # A predictor that varies only by rounding error is left out. Next to small predictors, that error could be taken
    # for a component.
    divisors = np.where(squares > ROUNDING**2 * raw_squares, scale, np.inf)
    x, y = roots[:, :, :p] / divisors[:, None], np.ascontiguousarray(roots[:, :, p:].mT)
    sizes = squares / divisors**2
    graded, unrotated = is_graded(sizes), x
    if graded:
        x, y = largest_first(x, y)
    # The rounding error in the scores' sum of squares, for each predictor: from its centring, and from the products.
    in_products = p * sizes if graded else sizes.sum(axis=1, keepdims=True)
    noise = ROUNDING**2 * (raw_squares / divisors**2 + in_products)[:, :, None]
    if recipe.method == "svdpc":
        projection = weights = loadings = _principal_directions(x, recipe.ncomp, noise, by_svd, graded)
        if graded and by_svd:
            signed = np.linalg.svd(unrotated, full_matrices=False)[2][:, : recipe.ncomp]
            projection[np.vecdot(projection, signed) < 0] *= -1
        scores = projection @ x.mT
    else:
        projection, weights, loadings, scores = _partial_least_squares(x, y, recipe, noise, graded)
    score_squares = _squares(scores)
    y_loadings = _ratio(scores @ y.mT, score_squares[:, :, None])
    errors = _errors(y - y_loadings.mT @ scores, y_loadings**2 * score_squares[:, :, None])
    return Components(
        means[:, :p],
        means[:, p:],
        scale,
        projection,
        loadings,
        weights,
        y_loadings,
        score_squares,
        squares / scale**2,
        errors,
    )


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("...i,...i->...", rows, rows))


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """The quotient, or zero where the divisor is zero."""
    return np.asarray(above / np.where(below > 0, below, np.inf))


def _errors(last_residuals: np.ndarray, explained: np.ndarray) -> np.ndarray:
    """The residual sum of squares after each component.

    It is the last one plus what the later components explain. Subtracting from the total sum of squares instead would
    lose the digits of a close fit.
    """
    errors = np.zeros_like(explained)
    errors[:, :-1] = explained[:, :0:-1].cumsum(axis=1)[:, ::-1]
    return np.asarray(errors + _squares(last_residuals)[:, None])


def _principal_directions(x: np.ndarray, count: int, noise: np.ndarray, by_svd: bool, graded: bool) -> np.ndarray:
    is_wide = x.shape[1] < x.shape[2]
    if not by_svd:
        values, vectors = np.linalg.eigh(x @ x.mT if is_wide else x.mT @ x)
        values, leading = values[:, ::-1][:, :count], np.ascontiguousarray(vectors.mT[:, ::-1][:, :count])
        if (values > np.maximum(_SMALLEST_EIGENVALUE * values[:, :1], noise.max(axis=1))).all():
            return np.asarray((leading / np.sqrt(values)[:, :, None]) @ x if is_wide else leading)
    if graded:
        singular, directions = map(np.array, zip(*map(jacobi_svd, x), strict=True))
    elif is_wide and not by_svd:
        # LAPACK is quicker on the tall orientation.
        columns, singular, _ = np.linalg.svd(x.mT, full_matrices=False)
        directions = columns.mT
    else:
        _, singular, directions = np.linalg.svd(x, full_matrices=False)
    directions = directions[:, :count]
    return np.asarray(directions * (singular[:, :count, None] ** 2 > directions**2 @ noise))


def _partial_least_squares(
    x: np.ndarray, y: np.ndarray, recipe: Recipe, noise: np.ndarray, graded: bool
) -> tuple[np.ndarray, ...]:
    """The projection, weights, loadings and scores, deflating only ``y`` (Dayal and MacGregor 1997).

    Weights and scores are orthogonalised afresh at each step, which keeps late components accurate. SIMPLS (de Jong
    1993) differs in holding the weights orthogonal to earlier loadings instead of to earlier weights.
    """
    sets, rows, p = x.shape
    is_simpls, residuals = recipe.method == "simpls", y.copy()
    projection, weights = np.zeros((2, sets, recipe.ncomp, p))
    basis = np.zeros_like(weights) if is_simpls else weights
    scores, lengths = np.zeros((sets, recipe.ncomp, rows)), np.zeros((sets, recipe.ncomp, 1))

    def off_basis(vectors: np.ndarray, count: int) -> np.ndarray:
        return orthogonal_part(vectors, basis[:, :count]) if graded else _orthogonalised(vectors, basis[:, :count])[0]

    for done in range(recipe.ncomp):
        now = slice(done, done + 1)
        cross = off_basis(residuals @ x, done)
        if recipe.responses > 1:
            cross = np.linalg.eigh(cross @ cross.mT)[1][:, :, -1:].mT @ cross
        weight = _ratio(cross, np.sqrt(cross @ cross.mT))
        score, overlaps = _orthogonalised(weight @ x.mT, scores[:, :done])
        square = score @ score.mT
        is_real = square > weight**2 @ noise
        lengths[:, now] = np.sqrt(square) * is_real
        inverse = _ratio(is_real, lengths[:, now])
        weights[:, now], scores[:, now] = weight * is_real, score * inverse
        projection[:, now] = (weight - overlaps @ projection[:, :done]) * inverse
        residuals -= (residuals @ scores[:, now].mT) * scores[:, now]
        if is_simpls:
            fresh = off_basis(scores[:, now] @ x, done)
            basis[:, now] = _ratio(fresh, np.sqrt(fresh @ fresh.mT))
    loadings = scores @ x
    # So far the scores have unit length, as SIMPLS leaves them; the other algorithms give that to the weights.
    if is_simpls:
        return projection, weights, loadings, scores
    return projection * lengths, weights, _ratio(loadings, lengths), scores * lengths


def _orthogonalised(vectors: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The part of each row that is orthogonal to an orthonormal basis, and the row's coordinates in that basis.

    The projection is made twice, which Kahan showed is enough to remove the rounding error of the first.
    """
    first = vectors @ basis.mT
    vectors = vectors - first @ basis
    second = vectors @ basis.mT
    return vectors - second @ basis, first + second
