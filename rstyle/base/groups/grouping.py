"""Groups of elements or rows: ``split``, ``unsplit``, ``tapply`` and ``stack``."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.factors.crossing import crossed_factors
from rstyle.base.factors.making import labelled
from rstyle.base.groups.group_summaries import Runs, plain_cells, summarise_runs
from rstyle.base.registry import RFunction, r_function
from rstyle.errors import InputError, warn
from rstyle.values import (
    Coded,
    DataFrame,
    Factor,
    List,
    Vector,
    as_vector,
    assign,
    character,
    concatenate,
    describe,
    integer,
    objects,
    require_memory,
    take_rows,
)


def as_groups(x: Vector, drop: bool = False) -> Coded:
    """R's ``as.factor``. With `drop`, a factor loses the levels that do not occur."""
    if x.type == "list":
        raise InputError(f"groups are given by a vector or a factor, not {describe(x)}")
    coded = labelled(x)
    return coded if isinstance(x, Factor) and not drop else coded.with_levels(coded.used_levels())


def grouping_vectors(index: Vector) -> list[Vector]:
    """A grouping is one vector, or a list of them."""
    return [as_vector(item) for item in index.data] if index.type == "list" else [index]


def cell_codes(factors: Sequence[Coded]) -> np.ndarray:
    """Each element's cell in the table of the factors, the first changing fastest; -1 where any is NA."""
    if len({len(factor) for factor in factors}) != 1:
        raise InputError("all the grouping vectors must have the same length, and there must be at least one")
    count = math.prod(len(factor.levels) for factor in factors)
    require_memory(24 * count, f"a table of {count:,} cells")
    codes, stride = factors[0].codes.astype(np.intp), len(factors[0].levels)
    for factor in factors[1:]:
        codes = np.where((codes < 0) | (factor.codes < 0), -1, codes + stride * factor.codes.astype(np.intp))
        stride *= len(factor.levels)
    return codes


def _crossed(f: Vector, drop: bool, sep: str) -> Coded:
    """One factor for all the combinations of a grouping."""
    factors = [as_groups(part, drop) for part in grouping_vectors(f)]
    if len(factors) == 1:
        return factors[0]
    crossed = crossed_factors(factors, sep)
    return crossed.with_levels(crossed.used_levels()) if drop else crossed


@r_function("split")
def split(x: Vector, f: Vector, drop: bool = False, sep: str = ".") -> List:
    """A list with the elements, or a data frame's rows, of each group."""
    groups = _crossed(f, drop, sep)
    count = x.nrow if isinstance(x, DataFrame) else x.length
    if count and not len(groups):
        raise InputError("group length is 0 but data length > 0")
    if count % max(len(groups), 1):
        warn("data length is not a multiple of split variable")
    members = Runs.of_codes(np.resize(groups.codes, count), len(groups.levels)).members()
    whole = x if x.dim is None else x.with_names(x.names)
    return List((take_rows(whole, places) for places in members), groups.level_names())


@r_function("unsplit")
def unsplit(value: Vector, f: Vector, drop: bool = False) -> Vector:
    """The reverse of `split`: the pieces' elements or rows, back in the order of f."""
    groups = _crossed(f, drop, ".")
    pieces = grouping_vectors(value)
    runs = Runs.of_codes(groups.codes, len(groups.levels))
    if not pieces or len(pieces) != len(runs.sizes):
        raise InputError(f"there are {len(pieces)} pieces for {len(runs.sizes)} groups")
    if not isinstance(pieces[0], DataFrame):
        whole = pieces[0].bare().pick(np.full(len(groups), -1), any_missing=True)
        for piece, places in zip(pieces, runs.members(), strict=True):
            assign(whole, [integer(places + 1)], piece)
        return whole
    frames = [piece for piece in pieces if isinstance(piece, DataFrame)]
    if [frame.nrow for frame in frames] != runs.sizes.tolist() or len(runs.order) < len(groups):
        raise InputError("the pieces must be data frames with a row for each member of their group")
    back = np.argsort(runs.order)
    columns = [concatenate([frame.data[j] for frame in frames]).pick(back) for j in range(frames[0].ncol)]
    row_names = np.concatenate([np.asarray(frame.row_names) for frame in frames if frame.nrow])
    return DataFrame(columns, frames[0].names, row_names[back])


@r_function("tapply")
def tapply(
    X: Vector,
    INDEX: Vector,
    FUN: RFunction | None = None,
    dots: Dots = Dots(),  # noqa: B008
    *,
    default: Vector | None = None,
    simplify: bool = True,
) -> Vector:
    """An array with FUN of the elements in each cell of the grouping.

    Examples
    --------
    >>> from rstyle import r
    >>> r.tapply([1, 2, 6], ["a", "b", "b"], "mean")["b"]
    4.0
    """
    factors = [as_groups(part) for part in grouping_vectors(INDEX)]
    codes = cell_codes(factors)
    if len(codes) != (X.nrow if isinstance(X, DataFrame) else X.length):
        raise InputError("arguments must have same length")
    if FUN is None:
        return integer(np.where(codes < 0, np.nan, codes + 1))
    dim = [len(factor.levels) for factor in factors]
    runs = Runs.of_codes(codes, math.prod(dim))
    filled = runs.sizes > 0
    results = summarise_runs(X, Runs(runs.order, runs.sizes[filled]), FUN, dots, simplify)
    cells = plain_cells(results).pick(np.where(filled, np.cumsum(filled) - 1, -1), any_missing=True)
    if default is not None and cells.type != "list":
        assign(cells, [integer(np.flatnonzero(~filled) + 1)], default)
    titles = INDEX.names.tolist() if INDEX.type == "list" and INDEX.names is not None else None
    return cells.with_dim(dim, [factor.level_names() for factor in factors], titles)


@r_function("stack")
def stack(x: Vector) -> DataFrame:
    """The vectors of a list or a data frame in one column, ``values``, beside their names in ``ind``."""
    if x.type != "list" or x.names is None:
        raise InputError("stack() needs a data frame or a named list")
    kept = [j for j, part in enumerate(x.data) if type(part) is not Factor and as_vector(part).timed is None]
    if not kept:
        raise InputError("no vector columns were selected")
    if len(kept) < x.length:
        warn("non-vector columns will be ignored")
    parts = [as_vector(item) for item in x.data[kept]]
    names = character(objects(x.names[kept])).coded()
    groups = Coded(names.codes.repeat([part.length for part in parts]), names.levels, "factor")
    return DataFrame([concatenate(parts), Factor(groups)], ["values", "ind"])
