"""Cross-validation of the number of components, on the segments that pls draws."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rstyle.components.extraction import Recipe, extract
from rstyle.components.graded import is_graded
from rstyle.components.roots import training_roots
from rstyle.components.signatures import SegmentsLike
from rstyle.errors import InputError, warn
from rstyle.numerics.triangle import triangularise
from rstyle.rng import sample_places
from rstyle.runtime.argument_types import SelectionLike
from rstyle.runtime.arguments import match_option, positions, whole_number
from rstyle.runtime.progress import progress


@dataclass(frozen=True, eq=False)
class Segments:
    """A partition of the rows, as positions from 0."""

    parts: Sequence[np.ndarray]
    kind: str

    @classmethod
    def leave_one_out(cls, rows: int) -> "Segments":
        return cls(list(np.arange(rows)[:, None]), "leave-one-out")


@dataclass(frozen=True, eq=False)
class Validation:
    """The outcome of a cross-validation on n rows, for r responses and models of up to a components."""

    segments: Segments
    predictions: np.ndarray  # (n, r, a): each row's, from the fit without its segment
    press: np.ndarray  # (r, a)
    adjustment: np.ndarray  # (r, a): the fits' mean squared error on all rows, weighted by their segments' sizes


def choose_segments(rows: int, segments: SegmentsLike, segment_type: str, length_seg: int | None) -> Segments:
    """The segments that the arguments describe; random ones take one permutation from R's stream."""
    if isinstance(segments, Mapping):
        return _given_segments(rows, segments.values())
    if isinstance(segments, Iterable) and not isinstance(segments, str) and getattr(segments, "ndim", 1) > 0:
        return _given_segments(rows, segments)
    kind = match_option(segment_type, ("random", "consecutive", "interleaved"), "segment_type")
    if length_seg is None:
        count = whole_number(segments, "segments", 2)
    else:
        length = whole_number(length_seg, "length_seg", 1, rows - 1)
        count = math.ceil(rows / length)
        if rows % length:
            warn(f"length_seg = {length} does not divide the {rows} rows, so some segments are shorter")
    if count > rows:
        raise InputError(f"segments is {count}, but there are only {rows} rows")
    order = sample_places(rows) if kind == "random" else np.arange(rows)
    parts = np.array_split(order, count) if kind == "consecutive" else [order[start::count] for start in range(count)]
    return Segments(parts, "leave-one-out" if count == rows else kind)


def _given_segments(rows: int, segments: Iterable[SelectionLike]) -> Segments:
    parts = [positions(segment, rows, "segments") for segment in segments]
    if len(parts) < 2 or not all(map(len, parts)):
        raise InputError("segments must be a number, or a list of two or more vectors of positions, none of them empty")
    uses = np.bincount(np.concatenate(parts), minlength=rows)
    if (uses != 1).any():
        row = int(np.argmax(uses != 1))
        raise InputError(
            f"segments must be a list of vectors that hold each of the positions 1 to {rows} once, "
            f"but {row + 1} occurs {uses[row]} times"
        )
    return Segments(parts, "user supplied")


def cross_validate(x: np.ndarray, y: np.ndarray, recipe: Recipe, segments: Segments) -> Validation:
    """Refit without each segment, centring and scaling anew."""
    x, recipe = _with_fewer_columns(x, recipe, len(segments.parts))
    predictions = np.empty((*y.shape, recipe.ncomp))
    training_errors = np.empty((len(segments.parts), recipe.ncomp, y.shape[1]))
    done = 0
    with progress(len(segments.parts), "Cross-validating") as bar:
        for sets in training_roots(x, y, segments.parts, recipe.prefers_rows(x, len(segments.parts))):
            fits, count = extract(sets, recipe), len(sets.counts)
            training_errors[done : done + count] = fits.errors
            for place, segment in enumerate(segments.parts[done : done + count]):
                fit = fits[place]
                predictions[segment] = fit.predictions(fit.scores(x[segment]))
            done += count
            bar.advance(count)
    sizes = np.array([len(segment) for segment in segments.parts])
    row_sizes = np.empty(len(x))
    row_sizes[np.concatenate(segments.parts)] = np.repeat(sizes, sizes)
    squares = predictions - y[:, :, None]
    squares *= squares
    weighted = np.tensordot(sizes, training_errors, 1).T + np.tensordot(row_sizes, squares, 1)
    return Validation(segments, predictions, squares.sum(axis=0), weighted / len(x) ** 2)


def _with_fewer_columns(x: np.ndarray, recipe: Recipe, fits: int) -> tuple[np.ndarray, Recipe]:
    """Rotate predictors that outnumber the rows into one column for each row, if that saves time overall.

    A rotation changes no prediction, with two exceptions in which it is not made. One is when each fit scales the
    predictors for itself. The other is when the rotation would mix huge columns into small ones.
    """
    rows, p = x.shape
    passes = fits * (rows if recipe.method == "svdpc" else 4 * recipe.ncomp)
    if recipe.scale is None or p < 2 * rows or passes < 2 * rows:
        return x, recipe
    scaled = (x - x.mean(axis=0) * recipe.center) / recipe.scale
    if is_graded(np.einsum("ij,ij->j", scaled, scaled)):
        return x, recipe
    return triangularise(scaled.T).T, replace(recipe, scale=np.ones(rows))
