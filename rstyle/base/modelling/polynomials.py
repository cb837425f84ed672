"""Polynomials, raw or orthogonal, in one variable or several."""

from __future__ import annotations

import math
from itertools import combinations_with_replacement

import numpy as np

from rstyle.base.arguments import Dots, Learn
from rstyle.base.learnt import Polynomials, Recurrence
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    LABEL_BYTES,
    List,
    Matrix,
    Names,
    RObject,
    Vector,
    as_int,
    as_numeric_matrix,
    character,
    double,
    integer,
    matrix_of,
    require_memory,
)

_MOST_PRODUCTS = 100_000


def numbered(values: np.ndarray, rows: Names = None) -> Matrix:
    """A matrix with the column names 1, 2, ..., which stay with the columns when some are picked."""
    return matrix_of(values, rows, map(str, range(1, values.shape[1] + 1)))


def _next_polynomial(rows: np.ndarray, x: np.ndarray, degree: int, shifts: np.ndarray, squares: np.ndarray) -> None:
    """Fill in the row of that degree from the two before it (Kennedy and Gentle, Statistical Computing, 1980)."""
    np.multiply(x - shifts[degree - 1], rows[degree - 1], out=rows[degree])
    if degree > 1:
        rows[degree] -= squares[degree - 1] / squares[degree - 2] * rows[degree - 2]


def recurrence_of(x: np.ndarray, degree: int) -> tuple[Recurrence, np.ndarray]:
    """The recurrence of the polynomials that are orthonormal over x, and their values there."""
    if not np.isfinite(x).all():
        raise InputError("missing or infinite values are not allowed in poly(); drop those rows, or use raw = TRUE")
    if degree >= len(set(x[: 50 * degree].tolist())) and degree >= len(np.unique(x)):
        raise InputError(f"'degree' must be less than the number of unique points, which is {len(np.unique(x))}")
    # It runs on values within [-1, 1], so that high powers neither overflow nor lose digits.
    centre, spread = float(x.sum()) / len(x), float(x.max() - x.min())
    scaled = (x - centre) / spread
    rows, shifts, squares = np.ones((degree + 1, len(x))), np.empty(degree), np.full(degree + 1, float(len(x)))
    squared = rows[0]
    for power in range(1, degree + 1):
        shifts[power - 1] = (scaled * squared).sum() / squares[power - 1]
        _next_polynomial(rows, scaled, power, shifts, squares)
        squared = np.square(rows[power])
        squares[power] = squared.sum()
    rows[1:] /= np.sqrt(squares[1:, None])
    return Recurrence(centre, spread, shifts, squares), rows[1:].T


def orthogonal_polynomials(x: np.ndarray, recurrence: Recurrence) -> np.ndarray:
    """The values at any points, with a column for each degree."""
    centre, spread, shifts, squares = recurrence
    scaled, rows = (x - centre) / spread, np.ones((len(squares), len(x)))
    for power in range(1, len(squares)):
        _next_polynomial(rows, scaled, power, shifts, squares)
    rows[1:] /= np.sqrt(squares[1:, None])
    return rows[1:].T


def r_coefs(recurrence: Recurrence) -> List:
    """R's attribute "coefs", which is in the units of x."""
    centre, spread, shifts, squares = recurrence
    lengths = squares * spread ** (2.0 * np.arange(len(squares)))
    return List([double(centre + spread * shifts), double(np.concatenate([[1.0], lengths]))], ["alpha", "norm2"])


@r_function("poly", "polym", reach="row")
def _poly(
    learn: Learn, x: Vector, dots: Dots, *, degree: int | None = None, raw: bool = False, simple: bool = False
) -> Matrix:
    # R takes any name for the degree, and scripts write these.
    Dots(part for part in dots if part.name not in ("d", "deg", "df")).refuse_names("poly")
    more = dots.vectors()
    # A lone value after x is the degree. For one new row it could be a second variable, so the call decides.
    if degree is None and len(more) == 1 and more[0].length == 1:
        degree, more = as_int(more[0]), []
    degree = 1 if degree is None else degree
    columns = [column for value in (x, *more) for column in as_numeric_matrix(value).grid().T]
    _check_size(columns, degree)
    recurrences: list[Recurrence] = []
    if raw:
        bases = [(column ** np.arange(1.0, degree + 1)[:, None]).T for column in columns]
    else:
        bases, recurrences = _orthogonal(learn, columns, degree)
    coefs = [r_coefs(recurrence) for recurrence in recurrences]
    attributes: dict[str, RObject]
    if len(bases) == 1:
        result = numbered(bases[0], x.names if raw and x.type != "list" else None)
        attributes = {"coefs": None if raw else coefs[0], "degree": integer(np.arange(1, degree + 1))}
    else:
        result, degrees = _products(bases, degree)
        attributes = {"degree": integer(degrees), "coefs": None if raw else List(coefs)}
    return result if simple else result.with_attributes({**attributes, "class": character(["poly", "matrix"])})


def _check_size(columns: list[np.ndarray], degree: int) -> None:
    if degree < 1:
        raise InputError(f"'degree' must be at least 1, not {degree}")
    if len({len(column) for column in columns}) != 1:
        raise InputError("the variables of poly() differ in length")
    count = math.comb(len(columns) + degree, len(columns)) - 1
    if len(columns) > 1 and count > _MOST_PRODUCTS:
        raise InputError(f"poly() of {len(columns)} variables to degree {degree:,} has over {_MOST_PRODUCTS:,} columns")
    require_memory(count * (24 * len(columns[0]) + LABEL_BYTES), f"a polynomial of degree {degree:,}")


def _orthogonal(learn: Learn, columns: list[np.ndarray], degree: int) -> tuple[list[np.ndarray], list[Recurrence]]:
    """Each variable's polynomials, which are those that were orthogonal over the training rows."""
    fitted: list[tuple[Recurrence, np.ndarray]] = []

    def fit() -> Polynomials:
        fitted.extend(recurrence_of(column, degree) for column in columns)
        return Polynomials([recurrence for recurrence, _ in fitted])

    recurrences = learn(fit).recurrences
    if len(recurrences) != len(columns):
        raise InputError(f"poly() was fitted on {len(recurrences)} variables, but is given {len(columns)}")
    bases = [values for _, values in fitted] or list(map(orthogonal_polynomials, columns, recurrences))
    return bases, recurrences


def _products(bases: list[np.ndarray], degree: int) -> tuple[Matrix, list[int]]:
    """Every product of total degree up to `degree`, the first variable's power changing fastest; and their degrees."""
    choices = combinations_with_replacement(range(len(bases) + 1), degree)
    powers = sorted((tuple(map(choice.count, range(len(bases)))) for choice in choices), key=lambda row: row[::-1])[1:]
    values = np.ones((len(powers), len(bases[0])))
    for column, row in zip(values, powers, strict=True):
        for basis, power in zip(bases, row, strict=True):
            column *= basis[:, power - 1] if power else 1
    return matrix_of(values.T, None, [".".join(map(str, row)) for row in powers]), list(map(sum, powers))
