"""How a factor's levels become columns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import as_matrix
from rstyle.errors import InputError, listing, suggestion
from rstyle.values.columns import Matrix
from rstyle.values.memory import require_memory
from rstyle.values.tables import read_value

CONTRASTS = ("contr.treatment", "contr.SAS", "contr.sum", "contr.helmert", "contr.poly")
_MOST_POLYNOMIAL_LEVELS = 95


@dataclass(frozen=True, eq=False)
class ContrastChoice:
    """What the user asked for, before the levels are final."""

    contrast: str | Matrix | None = None
    base: str | None = None
    how_many: int | None = None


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


def dummies(levels: tuple[str, ...]) -> LevelCoding:
    return LevelCoding(levels, np.arange(len(levels)))


def contrast_name(given: str) -> str:
    """The full name for ``contr.sum``, ``contr_sum`` or ``sum``."""
    name = "contr." + given.replace("_", ".").removeprefix("contr.")
    if name not in CONTRASTS:
        raise InputError(f"{given!r} is not one of R's contrasts {listing(CONTRASTS)}{suggestion(name, CONTRASTS)}")
    return name


def read_choice(given: Any, variable: str) -> ContrastChoice:
    """An entry of the ``contrasts`` argument."""
    if isinstance(given, str):
        return ContrastChoice(contrast_name(given))
    if given is None or callable(given):
        raise InputError(f"the contrasts of {variable!r} must be a name such as 'contr.sum', or a matrix")
    value = read_value(given, f"the contrasts of {variable}")
    # As in R, a matrix keeps just its own columns, while a vector is completed.
    return ContrastChoice(as_matrix(value), how_many=None if isinstance(value, np.ndarray) else as_matrix(value).width)


def resolve(choice: ContrastChoice, levels: tuple[str, ...], ordered: bool) -> tuple[LevelCoding, Any]:
    """The coding, and the name or matrix that describes it."""
    contrast = choice.contrast
    if contrast is None:
        contrast = "contr.poly" if ordered else "contr.treatment"
    if choice.how_many is not None and choice.how_many < 1:
        raise InputError(f"how.many must be at least 1, not {choice.how_many}")
    if isinstance(contrast, Matrix):
        coding = _given_contrast(contrast, len(levels), choice.how_many)
        return coding, coding.matrix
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
    from formulaic.transforms.contrasts import HelmertContrasts, PolyContrasts, SumContrasts

    require_memory(24 * count**2, f"a contrast matrix for {count:,} levels")
    kind = {"contr.sum": SumContrasts, "contr.helmert": HelmertContrasts, "contr.poly": PolyContrasts}[name]
    return np.array(kind().get_coding_matrix(list(range(count))), dtype=np.float64)


def _given_contrast(given: Matrix, count: int, how_many: int | None) -> LevelCoding:
    """As in R, a matrix with fewer columns than are wanted is completed by orthogonal ones."""
    if len(given) != count or not given.width or not np.isfinite(given.values).all():
        raise InputError(f"the contrast matrix has {len(given)} rows; it needs a finite one for each of {count} levels")
    wanted = count - 1 if how_many is None else min(how_many, max(given.width, count - 1))
    if given.width >= wanted:
        return LevelCoding(given.labels[:wanted], matrix=given.values[:, :wanted].copy())
    spanned = np.column_stack([np.ones(count), given.values])
    if np.linalg.matrix_rank(spanned) <= given.width:
        raise InputError("singular contrast matrix: its columns and the intercept must be independent")
    rest = np.linalg.qr(spanned, mode="complete")[0][:, given.width + 1 : wanted + 1]
    completed = Matrix(np.column_stack([given.values, rest]), given.names and given.names + ("",) * rest.shape[1])
    return LevelCoding(completed.labels, matrix=completed.values)
