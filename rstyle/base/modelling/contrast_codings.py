"""How a factor's levels become columns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rstyle.base.modelling.polynomials import recurrence_of
from rstyle.errors import InputError, listing, suggestion
from rstyle.values import Matrix, Vector, as_numeric_matrix, as_value, as_vector, character, matrix_of, require_memory

CONTRASTS = ("contr.treatment", "contr.SAS", "contr.sum", "contr.helmert", "contr.poly")
_MOST_POLYNOMIAL_LEVELS = 95


@dataclass(frozen=True, eq=False)
class ContrastChoice:
    """What the user asked for, before the levels are final."""

    contrast: str | Matrix | None = None
    base: str | None = None
    how_many: int | None = None
    is_function: bool = False
    """Whether a function stood for the name. R then keeps its matrix."""

    def as_matrix(self, levels: tuple[str, ...], ordered: bool) -> Matrix:
        """R's ``contrasts`` of a factor with these levels."""
        coding, described = resolve(self, levels, ordered)
        if isinstance(self.contrast, Matrix):
            return matrix_of(coding.dense(), levels, None if self.contrast.labels(1) is None else coding.labels)
        return coding_matrix(coding, levels, str(described))

    def as_attribute(self, levels: tuple[str, ...], ordered: bool) -> Vector:
        """As R keeps it on the factor: a name where that says everything, and otherwise the matrix."""
        if self.is_function or isinstance(self.contrast, Matrix) or (self.base, self.how_many) != (None, None):
            return self.as_matrix(levels, ordered)
        if self.contrast is not None:
            return character([self.contrast])
        return character(["contr.poly"], ["ordered"]) if ordered else character(["contr.treatment"], ["unordered"])


@dataclass(frozen=True, eq=False)
class LevelCoding:
    """The columns of a factor. Indicators are held as positions, so that many levels need no square matrix."""

    labels: tuple[str, ...]
    column_of_level: np.ndarray | None = None
    """For indicators: the column in which each level has its 1, or -1."""
    matrix: np.ndarray | None = None
    """Otherwise: a row for each level."""

    def dense(self) -> np.ndarray:
        if self.column_of_level is None:
            return np.asarray(self.matrix)
        return np.asarray(self.column_of_level[:, None] == np.arange(len(self.labels)), dtype=np.float64)

    def first(self, count: int) -> LevelCoding:
        return LevelCoding(self.labels[:count], matrix=self.dense()[:, :count])


def coding_matrix(coding: LevelCoding, levels: tuple[str, ...], name: str | None) -> Matrix:
    """As R shows it: polynomials have no row names, and sums and Helmert's no column names."""
    rows = None if name == "contr.poly" else levels
    columns = None if name in ("contr.sum", "contr.helmert") else coding.labels
    return matrix_of(coding.dense().copy("F"), rows, columns)


def dummies(levels: tuple[str, ...]) -> LevelCoding:
    return LevelCoding(levels, np.arange(len(levels)))


def contrast_name(given: str) -> str:
    """The full name for ``contr.sum``, ``contr_sum`` or ``sum``."""
    name = "contr." + given.replace("_", ".").removeprefix("contr.")
    if name not in CONTRASTS:
        raise InputError(f"{given!r} is not one of R's contrasts {listing(CONTRASTS)}{suggestion(name, CONTRASTS)}")
    return name


def read_choice(given: object, variable: str) -> ContrastChoice:
    """An entry of the ``contrasts`` argument."""
    if isinstance(given, str):
        return ContrastChoice(contrast_name(given))
    if given is None or callable(given):
        raise InputError(f"the contrasts of {variable!r} must be a name such as 'contr.sum', or a matrix")
    value = as_vector(as_value(np.array(given) if isinstance(given, list | tuple) else given))
    if value.type == "character" and value.length == 1:
        return ContrastChoice(contrast_name(value.strings()[0]))
    matrix = as_numeric_matrix(value, f"the contrasts of {variable}")
    # As in R, a matrix keeps just its own columns, while a vector is completed.
    return ContrastChoice(matrix, how_many=None if value.dim is None and value.type != "list" else matrix.ncol)


def resolve(choice: ContrastChoice, levels: tuple[str, ...], ordered: bool) -> tuple[LevelCoding, str | np.ndarray]:
    """The coding, and the name or matrix that describes it."""
    contrast = choice.contrast
    if contrast is None:
        contrast = "contr.poly" if ordered else "contr.treatment"
    if choice.how_many is not None and choice.how_many < 1:
        raise InputError(f"how.many must be at least 1, not {choice.how_many}")
    if isinstance(contrast, Matrix):
        coding = _given_contrast(contrast, len(levels), choice.how_many)
        return coding, coding.dense()
    coding = named_contrast(contrast, levels, choice.base)
    return coding if choice.how_many is None else coding.first(choice.how_many), contrast


def named_contrast(name: str, levels: tuple[str, ...], base: str | None) -> LevelCoding:
    count = len(levels)
    if base is not None and (name != "contr.treatment" or base not in levels):
        raise InputError(f"base needs treatment contrasts and a level that occurs, not {name} and {base!r}")
    if name in ("contr.treatment", "contr.SAS"):
        left_out = count - 1 if name == "contr.SAS" else 0 if base is None else levels.index(base)
        columns = np.arange(count)
        columns[left_out:] -= 1
        columns[left_out] = -1
        return LevelCoding(levels[:left_out] + levels[left_out + 1 :], columns)
    if name != "contr.poly":
        return LevelCoding(tuple(map(str, range(1, count))), matrix=_contrast_numbers(name, count))
    if count > _MOST_POLYNOMIAL_LEVELS:
        raise InputError(f"polynomial contrasts are not accurate for {count} ordered levels; use an unordered factor")
    labels = (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count)))
    return LevelCoding(labels[: count - 1], matrix=_contrast_numbers(name, count))


@lru_cache(maxsize=16)
def _contrast_numbers(name: str, count: int) -> np.ndarray:
    require_memory(24 * count**2, f"a contrast matrix for {count:,} levels")
    if name == "contr.sum":
        return np.vstack([np.eye(count - 1), np.full(count - 1, -1.0)])
    if name == "contr.helmert":
        return np.diag(np.arange(float(count)))[:, 1:] - np.triu(np.ones((count, count - 1)))
    return recurrence_of(np.arange(float(count)), count - 1)[1]


def _given_contrast(given: Matrix, count: int, how_many: int | None) -> LevelCoding:
    """As in R, a matrix with fewer columns than are wanted is completed by orthogonal ones."""
    values, width, names = given.numbers().reshape(given.dim, order="F"), given.ncol, given.labels(1)
    if given.nrow != count or not width or not np.isfinite(values).all():
        raise InputError(f"the contrast matrix has {given.nrow} rows; it needs a finite one for each of {count} levels")
    wanted = count - 1 if how_many is None else min(how_many, max(width, count - 1))
    labels = tuple(map(str, range(1, wanted + 1))) if names is None else (*names, *[""] * wanted)[:wanted]
    if width >= wanted:
        return LevelCoding(labels, matrix=values[:, :wanted].copy())
    spanned = np.column_stack([np.ones(count), values])
    if np.linalg.matrix_rank(spanned) <= width:
        raise InputError("singular contrast matrix: its columns and the intercept must be independent")
    rest = _complement(spanned)[:, : wanted - width]
    return LevelCoding(labels, matrix=np.column_stack([values, rest]))


def _complement(columns: np.ndarray) -> np.ndarray:
    """An orthonormal basis of what the columns leave out, by Householder's reflections.

    LAPACK would scale the reflections otherwise than R does. That matters for a trend such as -3, -1, 1, 3, which
    leaves a pivot of exactly zero, whose sign after rounding would decide the basis.
    """
    remaining, basis = columns.copy(), np.eye(len(columns))
    for step in range(columns.shape[1]):
        column = remaining[step:, step]
        mirror = column / (np.linalg.norm(column) * (-1 if column[0] < 0 else 1))
        mirror[0] += 1
        remaining[step:] -= np.outer(mirror, mirror @ remaining[step:] / mirror[0])
        basis[:, step:] -= np.outer(basis[:, step:] @ mirror / mirror[0], mirror)
    return basis[:, columns.shape[1] :]
