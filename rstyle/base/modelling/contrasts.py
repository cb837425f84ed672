"""R's contrast matrices, and reading and setting those of a factor."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rstyle.base.arguments import Learn
from rstyle.base.cellwise import atomic
from rstyle.base.factors.making import as_factor, level_labels
from rstyle.base.modelling.contrast_codings import (
    CONTRASTS,
    ContrastChoice,
    coding_matrix,
    contrast_name,
    named_contrast,
    resolve,
)
from rstyle.base.registry import RFunction, r_function
from rstyle.errors import InputError
from rstyle.values import (
    Coded,
    Factor,
    Matrix,
    RObject,
    Vector,
    as_int,
    as_numeric_matrix,
    as_str,
    integer,
    matrix_of,
    require_memory,
)
from rstyle.values.operators import is_labelled

_ABSENT = object()


def _contrast_of(given: RObject, level_count: int) -> str | Matrix | None:
    """A contrast that was given by its name, as a matrix, or as a function of the number of levels."""
    if callable(given):
        function = RFunction(given)
        if function.entry is not None and function.entry.name in CONTRASTS:
            return function.entry.name
        given = function(integer([level_count]))
    if isinstance(given, Vector) and is_labelled(given):
        return contrast_name(as_str(given))
    return None if given is None else as_numeric_matrix(given)


@r_function("C", reach="row", words=("contr",))
def _with_contrast(
    learn: Learn, object: Vector, contr: RObject = None, how_many: int | None = None, *, base: int | None = None
) -> Factor:
    if object.is_number and object.type != "logical":
        raise InputError("C() sets the contrasts of a factor; to make one from numbers, use factor()")
    value = as_factor(learn, object).coded()
    if base is not None and not 1 <= base <= len(value.levels):
        raise InputError(f"base must be a position from 1 to {len(value.levels)}, not {base}")
    reference = None if base is None else value.levels[base - 1]
    choice = ContrastChoice(_contrast_of(contr, len(value.levels)), reference, how_many, callable(contr))
    return Factor(replace(value, contrast=choice), object.names)


def _enter_contrast(name: str) -> None:
    @r_function(name, reach="row")
    def matrix(n: Vector, base: int | None = None, *, contrasts: bool = True) -> Matrix:
        count = n.length if atomic(n).length > 1 else as_int(n)
        if count < 2 or not 1 <= (1 if base is None else base) <= count:
            raise InputError(f"{name}() needs at least 2 levels, and a base among them")
        require_memory(24 * count**2, f"a contrast matrix for {count:,} levels")
        levels = tuple(level_labels(n if n.length > 1 else integer(np.arange(1, count + 1)), count))
        if not contrasts and name == "contr.poly":
            raise InputError("contr.poly() does not take contrasts = FALSE")
        if not contrasts:
            return matrix_of(np.eye(count), levels, levels)
        return coding_matrix(named_contrast(name, levels, None if base is None else levels[base - 1]), levels, name)


for _name in CONTRASTS:
    _enter_contrast(_name)


def _with_levels_to_contrast(x: Vector) -> Coded:
    if not (isinstance(x, Factor) or x.type == "logical"):
        raise InputError("contrasts apply only to factors")
    value = x.coded().with_levels(x.coded().levels)
    if len(value.levels) < 2:
        raise InputError("contrasts can be applied only to factors with 2 or more levels")
    return value


@r_function("contrasts")
def _contrasts(x: Vector) -> Matrix:
    value = _with_levels_to_contrast(x)
    return (value.contrast or ContrastChoice()).as_matrix(value.levels, value.kind == "ordered")


@r_function("contrasts<-")
def _set_contrasts(x: Vector, how_many: RObject = None, value: RObject = _ABSENT) -> Factor:
    if value is _ABSENT:
        how_many, value = None, how_many
    coded = _with_levels_to_contrast(x)
    contrast = _contrast_of(value, len(coded.levels))
    if contrast is None:
        return Factor(replace(coded, contrast=None), x.names)
    choice = ContrastChoice(contrast, None, None if how_many is None else as_int(how_many), callable(value))
    # A matrix that does not suit the levels is refused now, and not only at the next fit.
    resolve(choice, coded.levels, coded.kind == "ordered")
    return Factor(replace(coded, contrast=choice), x.names)
