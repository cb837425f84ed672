"""Vectors and matrices side by side, or one under another: ``cbind`` and ``rbind``."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.matrices.products import transpose
from rstyle.base.matrices.sparse import is_sparse, sparse
from rstyle.base.registry import r_function
from rstyle.base.vectors.combining import join
from rstyle.errors import InputError, warn
from rstyle.rtext.identifiers import is_syntactic
from rstyle.values import (
    DataFrame,
    Factor,
    Matrix,
    Names,
    Vector,
    as_numbers,
    as_numeric_matrix,
    common_length,
    recycle,
)
from rstyle.values.strictness import IN_FORMULA


@r_function("cbind", reach="row")
def cbind(dots: Dots, *, deparse_level: int = 1) -> Vector | None:
    """The arguments as the columns of a matrix, or of a data frame if one of them is. A factor gives its codes."""
    if IN_FORMULA.get():
        dots = _numeric_columns(dots)
    if any(isinstance(part.value, DataFrame) for part in dots):
        from rstyle.base.frames.frame_binding import cbind_frames

        return cbind_frames(dots)
    return _bound(dots, 1, deparse_level)


@r_function("cbind.data.frame")
def _cbind_as_frame(dots: Dots) -> Vector:
    """The arguments side by side in a data frame, even if none of them is one."""
    from rstyle.base.frames.frame_binding import cbind_frames

    return cbind_frames(dots)


@r_function("rbind", reach="neighbours")
def rbind(dots: Dots, *, deparse_level: int = 1) -> Vector | None:
    """The arguments as the rows of a matrix, or of a data frame if one of them is."""
    if any(isinstance(part.value, DataFrame) for part in dots):
        from rstyle.base.frames.frame_binding import rbind_frames

        return rbind_frames(dots)
    return _bound(dots, 0, deparse_level)


def _numeric_columns(dots: Dots) -> Dots:
    """In a formula, text and factors are refused, and only a single value is recycled."""
    given = Dots(part for part in dots if part.value is not None)
    if not given:
        raise InputError("cbind() needs at least one column")
    common_length(*map(len, given.vectors()))
    for place, x in enumerate(given.vectors()):
        if isinstance(x, DataFrame):
            given[place] = given[place]._replace(value=as_numeric_matrix(x))
        elif not x.is_number:
            as_numbers(x)
    return given


def _label(part: Argument, deparse_level: int) -> str:
    """A vector's name in the result: the one that it was given, or else that of the variable that holds it."""
    if part.name or not deparse_level:
        return part.name
    source = part.source
    if source.startswith("`") and source.endswith("`") and source.count("`") == 2:
        return source[1:-1]
    return source if deparse_level == 2 or is_syntactic(source) else ""


def _bound(dots: Dots, axis: int, deparse_level: int) -> Vector | None:
    """The parts one after another along the axis. Across it, matrices must agree and vectors are recycled."""
    values, across = dots.vectors(), 1 - axis
    if all(x.type == "NULL" for x in values):
        return None
    what = ("rows", "columns")[across]
    sizes = [x.dim[across] for x in values if isinstance(x, Matrix)]
    if len(set(sizes)) > 1:
        raise InputError(f"number of {what} of matrices must match, but they are {', '.join(map(str, sizes))}")
    size = sizes[0] if sizes else max(x.length for x in values)
    blocks: list[Vector] = []
    along: list[str | None] = []
    for number, (part, x) in enumerate(zip(dots, values, strict=True), 1):
        if isinstance(x, Matrix):
            own = x.labels(axis)
            along += [""] * x.dim[axis] if own is None else own.tolist()
            blocks.append(x if axis else transpose(x))
        elif x.length or not size:
            if x.length and (x.length > size or size % x.length):
                warn(f"number of {what} of result is not a multiple of vector length (arg {number})")
            along.append(_label(part, deparse_level))
            blocks.append(recycle(x.bare(), size))
    cells = join([_plain(block) for block in blocks])
    labels = (_shared_labels(values, across, size), along if any(name != "" for name in along) else None)
    result = cells.with_dim((size, len(along)), labels)
    result = result if axis else transpose(result)
    return sparse(result) if any(map(is_sparse, values)) else result


def _plain(x: Vector) -> Vector:
    return Vector(np.asarray(x.data), x.type) if isinstance(x, Factor) or x.timed is not None else x.bare()


def _shared_labels(values: list[Vector], axis: int, size: int) -> Names:
    """The first matrix's names along the axis; without any, those of the first vector that is long enough."""
    candidates = [x.labels(axis) for x in values if isinstance(x, Matrix)]
    candidates += [x.names for x in values if not isinstance(x, Matrix) and x.length == size]
    return next((labels for labels in candidates if labels is not None), None)
