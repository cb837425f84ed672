"""Learning each factor's levels, and laying out the columns of each term by R's rule."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise, product
from typing import NamedTuple

import numpy as np

from rstyle.base.modelling.contrast_codings import ContrastChoice, LevelCoding, dummies, read_choice, resolve
from rstyle.design.inputs.numbers_as_text import sign_of_numbers
from rstyle.errors import ArgumentError, InputError, listing, suggestion, warn
from rstyle.formulas.terms import Terms
from rstyle.runtime.argument_types import ContrastsLike
from rstyle.values import Matrix
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    column_labels,
    column_names,
    take,
)
from rstyle.values.memory import LABEL_BYTES, require_memory
from rstyle.values.variables import Variables

_MOST_REMEMBERED = 100
"""A loop of fits reuses its codings and layouts from a cache, if they have no more levels or terms than this."""


@dataclass(frozen=True, eq=False)
class FactorShape:
    """What training learnt of a factor: its levels, and the columns that code them."""

    levels: tuple[str, ...]
    is_logical: bool
    contrast: LevelCoding
    description: str | np.ndarray
    """The contrast's name or matrix."""


@dataclass(frozen=True)
class MatrixShape:
    """What training learnt of a matrix: the suffix of each column's name, and the columns' own names if any."""

    labels: tuple[str, ...]
    names: tuple[str, ...] | None


Shapes = Mapping[int, FactorShape | MatrixShape]
"""The shape of each factor and matrix, by its position among the variables. A numeric vector has no entry."""


@dataclass(frozen=True, eq=False)
class Run:
    """Consecutive terms that are consecutive numeric variables, as in ``a + b + c``. They are copied as one block."""

    start: int
    variables: range
    multipliers: tuple[int, ...] = ()
    """The numeric variables that multiply all the terms, as ``a`` does in ``a:b + a:c``. Only dense matrices use it."""


TermParts = tuple[tuple[int, LevelCoding | None], ...]
"""The position of each of a term's variables, with its coding if it is a factor."""


class Product(NamedTuple):
    """Any other term: all products of its variables' columns, the first variable's changing fastest."""

    start: int
    width: int
    parts: TermParts


@dataclass(frozen=True, eq=False)
class Layout:
    """The steps that fill a model matrix, with each column's name and the number of its term."""

    steps: tuple[Run | Product, ...]
    names: tuple[str, ...]
    assign: np.ndarray


def learn_shapes(
    terms: Terms, values: Variables, rows: np.ndarray | None, contrasts: ContrastsLike | None, drop_unused_levels: bool
) -> Shapes:
    """The levels and contrasts of the factors, from the kept rows, and the columns of the matrices."""
    shaped = sorted(values.shaped().keys() & terms.predictors)
    choices = {} if contrasts is None else _read_choices(contrasts, terms, values)
    shapes: dict[int, FactorShape | MatrixShape] = {}
    for i in shaped:
        value = values[i]
        if isinstance(value, Matrix):
            shapes[i] = MatrixShape(("",) if value.ncol == 1 else column_labels(value), column_names(value))
        elif isinstance(value, Coded):
            try:
                levels = _levels(value, rows, terms.frame_names[i], drop_unused_levels)
                choice = choices.get(i) or value.contrast
                make = _remembered_shape if choice is None and len(levels) <= _MOST_REMEMBERED else _factor_shape
                shapes[i] = make(levels, value.kind, choice)
            except InputError as error:
                raise terms.expressions[i].error(str(error)) from None
    return shapes


def _factor_shape(levels: tuple[str, ...], kind: str, choice: ContrastChoice | None) -> FactorShape:
    return FactorShape(levels, kind == "logical", *resolve(choice or ContrastChoice(), levels, kind == "ordered"))


# The cache gives equal factors the same shape object, which lets `lay_out` find their layout in its own cache.
_remembered_shape = lru_cache(maxsize=256)(_factor_shape)


def _read_choices(contrasts: ContrastsLike, terms: Terms, values: Variables) -> dict[int, ContrastChoice]:
    if not isinstance(contrasts, Mapping):
        raise ArgumentError(f"contrasts must be a dict such as {{'g': 'contr.sum'}}, not {contrasts!r}")
    factors = {terms.frame_names[i]: i for i, value in values.shaped().items() if type(value) is Coded}
    for name in contrasts:
        if name not in factors:
            hint = suggestion(name, factors) or f"; its factors are {listing(factors) or 'none'}"
            warn(f"{name!r} is not a factor of the formula, so its contrast is ignored{hint}")
    return {factors[name]: read_choice(given, name) for name, given in contrasts.items() if name in factors}


def _levels(value: Coded, rows: np.ndarray | None, name: str, drop_unused: bool) -> tuple[str, ...]:
    refuse_numbers_as_text(value, name)
    drops_unused = value.kind == "text" or (drop_unused and value.is_factor)
    levels = take(value, rows).used_levels() if drops_unused else value.levels
    if len(levels) < 2:
        held = f"only the level {levels[0]!r}" if levels else "no levels"
        raise InputError(f"contrasts need a factor with 2 or more levels, but {name!r} has {held}; leave it out")
    return levels


def refuse_numbers_as_text(value: Column, name: str, is_response: bool = False) -> None:
    """Raise if the value is text that plainly holds numbers, of which each would otherwise become a level."""
    if isinstance(value, Coded) and value.kind == "text" and (sign := sign_of_numbers(value.levels, is_response)):
        raise InputError(
            f"{name!r} is text, but plainly holds numbers: {sign}. Convert it (see read_csv's na_strings= and "
            f"read_csv2), or write factor({name}) if each value is meant as a level"
        )


def lay_out(terms: Terms, shapes: Shapes, dense_rows: int) -> Layout:
    """Place and name the columns, once it is clear that `dense_rows` rows of them fit in memory."""
    factors = (shape for shape in shapes.values() if isinstance(shape, FactorShape))
    if len(terms.members) > _MOST_REMEMBERED or any(len(shape.levels) > _MOST_REMEMBERED for shape in factors):
        return _new_layout(terms, shapes, dense_rows)
    layout = _remembered_layout(terms, tuple(shapes.items()), dense_rows)
    _require_room(dense_rows, len(layout.names), terms.intercept)
    return Layout(layout.steps, layout.names, layout.assign.copy())


@lru_cache(maxsize=16)
def _remembered_layout(terms: Terms, shapes: tuple[tuple[int, FactorShape | MatrixShape], ...], rows: int) -> Layout:
    return _new_layout(terms, dict(shapes), rows)


def _new_layout(terms: Terms, shapes: Shapes, dense_rows: int) -> Layout:
    margins = _Margins(terms, shapes)
    shaped = set(shapes)
    codings = {
        number: tuple((i, margins.coding(i, number)) for i in term)
        for number, term in enumerate(terms.members if shaped else ())
        if not shaped.isdisjoint(term)
    }
    widths = {number: math.prod(len(_labels(shapes, *part)) for part in parts) for number, parts in codings.items()}
    _require_room(dense_rows, len(terms.members) - len(widths) + sum(widths.values()), terms.intercept)
    steps = tuple(_steps(terms, codings, widths, dense_rows > 0))
    names = tuple(chain.from_iterable(_names(step, terms, shapes) for step in steps))
    counts = np.ones(len(terms.members), np.intp)
    counts[list(widths)] = list(widths.values())
    return Layout(steps, names, np.arange(1, len(counts) + 1).repeat(counts))


def _require_room(dense_rows: int, width: int, intercept: bool) -> None:
    advice = "; use fewer terms or levels"
    if dense_rows:
        what = f"a dense model matrix of {dense_rows:,} rows and {width + intercept:,} columns"
        advice += ", or model_matrix(..., sparse=True)"
    else:
        what = f"a model matrix of {width + intercept:,} columns"
    require_memory(width * (8 * dense_rows + LABEL_BYTES), what, advice)


def _steps(
    terms: Terms, codings: Mapping[int, TermParts], widths: Mapping[int, int], dense: bool
) -> Iterator[Run | Product]:
    """Group the terms into steps. `codings` and `widths` have the terms that hold a factor or a matrix, by number."""
    members, start = terms.members, 0
    bounds = sorted({*terms.stretch_starts, *codings, *(number + 1 for number in codings), len(members)})
    for first, stop in pairwise(bounds):
        term = members[first]
        if first in codings:
            yield Product(start, widths[first], codings[first])
        elif dense or len(term) == 1:
            yield Run(start, range(term[-1], term[-1] + stop - first), term[:-1])
        else:
            for column, plain in enumerate(members[first:stop], start):
                yield Product(column, 1, tuple([(i, None) for i in plain]))
        start += widths.get(first, stop - first)


def _labels(shapes: Shapes, variable: int, coding: LevelCoding | None) -> tuple[str, ...]:
    """What follows the variable's name in the name of each of its columns."""
    if coding:
        return coding.labels
    shape = shapes.get(variable)
    return shape.labels if isinstance(shape, MatrixShape) else ("",)


def _names(step: Run | Product, terms: Terms, shapes: Shapes) -> Iterable[str]:
    if isinstance(step, Run):
        own = terms.variables[step.variables.start : step.variables.stop]
        shared = "".join([terms.variables[i] + ":" for i in step.multipliers])
        return map(shared.__add__, own) if shared else own
    parts = [[terms.variables[i] + label for label in _labels(shapes, i, coding)] for i, coding in step.parts]
    return [":".join(reversed(cell)) for cell in product(*reversed(parts))]


class _Margins:
    """R's rule for whether a factor within a term is coded by contrasts, or by a dummy for every level.

    It gets contrasts if the rest of the term is empty or lies within an earlier term. So in ``~ a + a:b``, b gets
    contrasts, but the a of ``a:b`` gets dummies, because b is not a term. Without an intercept, the first factor gets
    dummies in any case. The terms must be asked about in their order.
    """

    def __init__(self, terms: Terms, shapes: Shapes) -> None:
        self.members, self.shapes = terms.members, shapes
        self.replaces_intercept = not terms.intercept
        self.terms_with: dict[int, list[int]] = {}
        self.terms_seen = 0

    def coding(self, variable: int, number: int) -> LevelCoding | None:
        shape = self.shapes.get(variable)
        if not isinstance(shape, FactorShape):
            return None
        if self.replaces_intercept:
            self.replaces_intercept = False
            return dummies(shape.levels)
        rest = set(self.members[number]) - {variable}
        if rest and not self._in_earlier_term(rest, number):
            return dummies(shape.levels)
        return shape.contrast

    def _in_earlier_term(self, variables: set[int], number: int) -> bool:
        for earlier in range(self.terms_seen, number):
            for i in self.members[earlier]:
                self.terms_with.setdefault(i, []).append(earlier)
        self.terms_seen = number
        candidates = min((self.terms_with.get(i, []) for i in variables), key=len)
        return any(variables.issubset(self.members[earlier]) for earlier in candidates)
