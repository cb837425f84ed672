"""Standardised columns and polynomials."""

from __future__ import annotations

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import as_matrix, flag, numbers, vector, whole
from rstyle.design.functions.registry import Site, r_function
from rstyle.design.sums import precise_mean
from rstyle.errors import InputError
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix
from rstyle.values.memory import LABEL_BYTES, require_memory

_MOST_PRODUCTS = 100_000


@r_function("scale")
def _scale(site: Site, x: Any, center: Any = True, scale: Any = True) -> Matrix:
    matrix = as_matrix(x)
    centre_given, spread_given = _given(center, matrix.width, 0), _given(scale, matrix.width, 1)

    def moments() -> tuple[np.ndarray, np.ndarray]:
        known = [column[~np.isnan(column)] for column in matrix.values.T]
        count = np.array([len(column) for column in known])
        centre = np.array([precise_mean(column) for column in known]) if centre_given is None else centre_given
        if spread_given is not None:
            return centre, spread_given
        return centre, np.sqrt(np.nansum((matrix.values - centre) ** 2, axis=0) / np.maximum(count - 1, 1))

    centre, spread = site.learn(moments) if centre_given is None or spread_given is None else moments()
    if len(centre) != matrix.width:
        raise InputError(f"scale() was fitted on {len(centre)} columns, but is given {matrix.width}")
    return Matrix((matrix.values - centre) / spread, matrix.names)


def _given(option: Any, width: int, neutral: float) -> np.ndarray | None:
    """The centres or spreads that the call fixes; None if they are to come from the data."""
    if option is True or (isinstance(option, Coded) and option.kind == "logical"):
        return None if option is True or flag(option) else np.full(width, neutral)
    if len(values := numbers(option)) != width:
        raise InputError(f"center and scale must be TRUE, FALSE or a number for each of the {width} columns")
    return values


@r_function("poly", "polym")
def _poly(site: Site, x: Any, *more: Any, degree: int = 1, raw: bool = False, simple: bool = False) -> Matrix:
    # A lone value after x is the degree. For one new row it could be a second variable, so the call decides.
    if len(more) == 1 and len(vector(more[0])) == 1 and "degree" not in site.node.names:
        degree, more = whole(more[0]), ()
    columns = [column for value in (x, *more) for column in as_matrix(value).values.T]
    if degree < 1:
        raise InputError(f"'degree' must be at least 1, not {degree}")
    if len({len(column) for column in columns}) != 1:
        raise InputError("the variables of poly() differ in length")
    count = math.comb(len(columns) + degree, len(columns)) - 1
    if len(columns) > 1 and count > _MOST_PRODUCTS:
        raise InputError(f"poly() of {len(columns)} variables to degree {degree:,} has over {_MOST_PRODUCTS:,} columns")
    require_memory(count * (24 * len(columns[0]) + LABEL_BYTES), f"a polynomial of degree {degree:,}")
    if raw:
        bases = [(column ** np.arange(1.0, degree + 1)[:, None]).T for column in columns]
    else:
        states: list[dict[str, Any]] = site.learn(lambda: [{} for _ in columns])
        if len(states) != len(columns):
            raise InputError(f"poly() was fitted on {len(states)} variables, but is given {len(columns)}")
        bases = [_orthogonal(column, degree, state) for column, state in zip(columns, states, strict=True)]
    return Matrix.numbered(bases[0]) if len(bases) == 1 else _products(bases, degree)


def _orthogonal(x: np.ndarray, degree: int, state: dict[str, Any]) -> np.ndarray:
    """Orthonormal polynomials. An empty `state` is filled from x; a filled one is replayed."""
    from formulaic.transforms import poly

    if not state:
        if not np.isfinite(x).all():
            raise InputError("missing or infinite values are not allowed in poly(); drop those rows, or use raw = TRUE")
        if degree >= len(np.unique(x[: 50 * degree])) and degree >= len(np.unique(x)):
            raise InputError(f"'degree' must be less than the number of unique points, which is {len(np.unique(x))}")
        # The recurrence runs on values within [-1, 1], so that high powers neither overflow nor lose digits.
        state.update(centre=x.mean(), spread=np.ptp(x), recurrence={})
    scaled = (x - state["centre"]) / state["spread"]
    return np.asarray(poly(scaled, degree=degree, _state=state["recurrence"]))  # type: ignore[call-arg]


def _products(bases: list[np.ndarray], degree: int) -> Matrix:
    """Every product of total degree up to `degree`, the first variable's power changing fastest."""
    choices = combinations_with_replacement(range(len(bases) + 1), degree)
    powers = sorted((tuple(map(choice.count, range(len(bases)))) for choice in choices), key=lambda row: row[::-1])[1:]
    values = np.ones((len(powers), len(bases[0])))
    for column, row in zip(values, powers, strict=True):
        for basis, power in zip(bases, row, strict=True):
            column *= basis[:, power - 1] if power else 1
    return Matrix(values.T, tuple(".".join(map(str, row)) for row in powers))
