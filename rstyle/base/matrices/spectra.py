"""Eigenvalues, singular values, norms and condition numbers. Vectors have the signs that LAPACK gives R."""

from __future__ import annotations

import math
import sys

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.fitted_objects import Fit, is_fit
from rstyle.base.matrices.linear_systems import lu_factors, require_finite, solve_matrix, square_matrix
from rstyle.base.matrices.products import transpose
from rstyle.base.matrices.qr import decomposition_of
from rstyle.base.objects.equality import Comparison
from rstyle.base.registry import FUNCTIONS, r_function
from rstyle.errors import InputError
from rstyle.runtime.arguments import match_option
from rstyle.values import (
    NA_REAL,
    List,
    Matrix,
    RObject,
    Vector,
    as_numbers,
    as_numeric_matrix,
    as_value,
    as_vector,
    character,
    double,
    matrix_of,
    require_memory,
)
from rstyle.values.printing import Style, print_lines, printer

_NEARLY_EQUAL = 100 * sys.float_info.epsilon


@r_function("isSymmetric")
def _is_symmetric(object: Vector, tol: float = _NEARLY_EQUAL, check_attributes: bool = True) -> bool:
    """Whether a matrix equals its transpose, in its names too."""
    if not isinstance(object, Matrix) or object.nrow != object.ncol:
        return False
    return not Comparison(tol, check_attributes=check_attributes).differences(object, transpose(object))


@r_function("eigen")
def _eigen(x: Vector, symmetric: bool | None = None, only_values: bool = False) -> Vector:
    """The eigenvalues in decreasing order, and the eigenvectors as columns of length one."""
    import scipy.linalg

    matrix = square_matrix(x, "x")
    grid = require_finite(matrix.grid())
    if _is_symmetric(matrix, check_attributes=False) if symmetric is None else symmetric:
        found = scipy.linalg.eigh(grid, eigvals_only=only_values, driver="evr", check_finite=False)
        values, vectors = (found, None) if only_values else found
        order = np.arange(len(values))[::-1]
    else:
        values, vectors = (np.linalg.eigvals(grid), None) if only_values else np.linalg.eig(grid)
        if (np.abs(values.imag) > 10 * sys.float_info.epsilon * np.abs(values.real)).any():
            raise InputError("the eigenvalues are complex, and r has no complex numbers; use numpy.linalg.eig")
        order = np.argsort(-np.abs(values), kind="stable")
    columns = None if vectors is None else matrix_of(vectors.real[:, order])
    result = List([double(values.real[order]), columns], ["values", "vectors"])
    return result if only_values else result.with_attributes({"class": character(["eigen"])})


@printer("eigen")
def _eigen_lines(x: Vector, style: Style) -> list[str]:
    return ["eigen() decomposition", *print_lines(x.with_attributes({"class": None}), style)]


@r_function("svd")
def _svd(x: Vector, nu: int | None = None, nv: int | None = None) -> List:
    """The singular values ``d``, with the first `nu` left vectors ``u`` and `nv` right vectors ``v``."""
    grid = require_finite(as_numeric_matrix(x).grid())
    rows, columns = grid.shape
    nu, nv = (min(rows, columns) if count is None else count for count in (nu, nv))
    if not (0 <= nu <= rows and 0 <= nv <= columns):
        raise InputError(f"nu must be from 0 to {rows}, and nv from 0 to {columns}")
    if not nu and not nv:
        return List([double(np.linalg.svd(grid, compute_uv=False))], ["d"])
    is_full = max(nu, nv) > min(rows, columns)
    if is_full:
        require_memory(24 * (rows**2 + columns**2), "a full set of singular vectors")
    left, values, right = np.linalg.svd(grid, full_matrices=is_full)
    parts = {"d": double(values), "u": matrix_of(left[:, :nu]), "v": matrix_of(right[:nv].T)}
    names = [name for name, part in parts.items() if part.length]
    return List((parts[name] for name in names), names)


@r_function("norm", reach="summary")
def _norm(x: Vector, type: str = "O") -> Vector:
    """The largest column sum ("O", "1"), row sum ("I"), cell ("M") or singular value ("2"), or Frobenius's ("F")."""
    from scipy.linalg import lapack

    kind = type[:1].upper()
    if kind not in ("O", "1", "I", "F", "E", "M", "2"):
        raise InputError(f"type must be one of 'O', '1', 'I', 'F', 'E', 'M' and '2', not {type!r}")
    if kind != "2" and not isinstance(x, Matrix):
        raise InputError("norm() needs a numeric matrix; for a vector's length, use type = '2'")
    grid = as_numeric_matrix(x).grid()
    if np.isnan(grid).any() or not grid.size:
        return double([NA_REAL if grid.size else 0])
    return double([np.linalg.norm(require_finite(grid), 2) if kind == "2" else lapack.dlange(kind, grid)])


def _tall(x: Vector) -> Vector:
    if "qr" in x.classes:
        return x
    matrix = as_numeric_matrix(x)
    return transpose(matrix) if matrix.nrow < matrix.ncol else matrix


@r_function("rcond")
def _rcond(x: Vector, norm: str = "O") -> float:
    """An estimate of the reciprocal condition number; for a matrix that is not square, that of R in its QR."""
    if norm not in ("O", "1", "I"):
        raise InputError(f"norm must be 'O', '1' or 'I', not {norm!r}")
    grid = require_finite(as_numeric_matrix(x).grid())
    if len(grid) != grid.shape[1]:
        grid = decomposition_of(_tall(x)).triangle()
    return lu_factors(grid, norm)[2]


@r_function("kappa")
def _kappa(z: RObject, exact: bool = False, norm: str | None = None, method: str = "qr") -> float:
    """The condition number of a matrix or of a fit's design: R's quick estimate, unless it is to be `exact`."""
    x = _weighted_design(z) if is_fit(z) else as_vector(z)
    if exact:
        if "qr" in x.classes:
            x = matrix_of(decomposition_of(x).triangle())
        if norm not in (None, "2"):
            return float(_norm(as_numeric_matrix(x), str(norm)).data[0] * _norm(solve_matrix(x), str(norm)).data[0])
        values = as_numbers(_svd(x, 0, 0).get("d"))
        return float(values[0] / values[-1]) if values[-1] else math.inf
    if match_option(method, ("qr", "direct"), "method") == "direct":
        reciprocal = _rcond(x, norm or "O")
        return 1 / reciprocal if reciprocal else math.inf
    if norm not in (None, "O", "1"):
        raise InputError(f"norm = {norm!r} needs exact = TRUE, or method = 'direct'")
    triangle = decomposition_of(_tall(x)).triangle()
    return _estimated_condition(triangle[:, : len(triangle)])


def _weighted_design(fit: Fit) -> Vector:
    if "lm" not in fit.classes or "model.matrix" not in FUNCTIONS:
        raise InputError("kappa() needs a matrix, or a fit by lm or glm")
    design = as_numeric_matrix(as_value(FUNCTIONS["model.matrix"].call(Dots.of(fit))))
    weights = as_value(fit["weights"]) if "weights" in list(fit.keys()) else None
    return design if weights is None else matrix_of(design.grid() * np.sqrt(as_numbers(weights))[:, None])


def _estimated_condition(triangle: np.ndarray) -> float:
    """The estimate of Cline, Moler, Stewart and Wilkinson (1979), for an upper triangle R in the 1-norm.

    It solves R'w = e, choosing each sign in e so that w and the sums still to come grow most, and then Rz = w.
    """
    from scipy.linalg import solve_triangular

    if not triangle.diagonal().all():
        return math.inf
    sums, w, sign = np.zeros(len(triangle)), np.zeros(len(triangle)), 1.0
    for k, row in enumerate(triangle):
        sign = -np.sign(sums[k]) or sign
        numerators = np.array([sign, -sign]) - sums[k]
        ahead = sums[k + 1 :] + np.outer(numerators / row[k], row[k + 1 :])
        best = np.argmax(np.abs(numerators) + np.abs(ahead).sum(axis=1))
        w[k], sums[k + 1 :] = numerators[best] / row[k], ahead[best]
    z = solve_triangular(triangle, w, check_finite=False)
    return float(np.linalg.norm(triangle, 1) * np.abs(z).sum() / np.abs(w).sum())
