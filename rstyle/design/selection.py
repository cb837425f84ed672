"""Which rows a model uses: those of the subset, less the incomplete ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rstyle.design.tiles import parts_of, tiles
from rstyle.design.trimming import trimmed_labels
from rstyle.errors import InputError, listing
from rstyle.runtime.argument_types import NaActionLike
from rstyle.runtime.arguments import match_option
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    as_flat,
    missing_rows,
    value_of,
)
from rstyle.values.labels import positional_labels, resampled_names
from rstyle.values.subscripts import checked_places
from rstyle.values.variables import Variables

_ACTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass")
_LONG = 4096
_FEW_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows that a model uses, and the labels of the data's rows."""

    labels: pd.Index
    """The labels of all the data's rows."""
    chosen: np.ndarray | None = None
    """The subset's rows, from 0 and perhaps repeated; None for all."""
    omitted: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    """The incomplete rows, as positions among the chosen."""
    incomplete: tuple[str, ...] = ()
    """The variables that have missing values in those rows."""
    shows_omitted: bool = False
    """Whether results are padded with the incomplete rows, as under ``na.exclude``, and so use their labels."""

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds the labels of only those rows that the results show."""
        shown = self.chosen if self.shows_omitted else self.kept
        rows = np.arange(len(self.labels)) if shown is None else np.unique(shown)
        others = (self.chosen, self.omitted, self.incomplete, self.shows_omitted)
        if isinstance(self.labels, pd.RangeIndex):
            return Selection, (self.labels, *others)
        if shown is None:
            return Selection, (trimmed_labels(self.labels, rows), *others)
        kept_labels = trimmed_labels(self.kept_labels, np.arange(self.count))
        unlabelled = Selection(pd.RangeIndex(len(self.labels)), *others)
        return _unpickled, (unlabelled, rows, trimmed_labels(self.labels, rows), kept_labels)

    @cached_property
    def kept(self) -> np.ndarray | None:
        """The rows left, as positions in the data; None for all."""
        if not len(self.omitted):
            return self.chosen
        return np.delete(np.arange(len(self.labels)) if self.chosen is None else self.chosen, self.omitted)

    @property
    def count(self) -> int:
        return len(self.labels if self.chosen is None else self.chosen) - len(self.omitted)

    @cached_property
    def chosen_labels(self) -> pd.Index:
        """As in R, a row that is chosen again is labelled 5.1, then 5.2."""
        if self.chosen is None:
            return self.labels
        if np.bincount(self.chosen).max(initial=0) < 2:
            return self.labels.take(self.chosen)
        names = np.asarray(self.labels, dtype=None if self.labels.dtype == np.int64 else object)
        return positional_labels(resampled_names(names[self.chosen]))

    @cached_property
    def kept_labels(self) -> pd.Index:
        return self.chosen_labels.delete(self.omitted) if len(self.omitted) else self.chosen_labels


def _unpickled(unlabelled: Selection, rows: np.ndarray, held: pd.Index, kept_labels: pd.Index) -> Selection:
    """Put the `held` labels back on their `rows`. The other rows are labelled by their numbers, such as ``#5``."""
    count = len(unlabelled.labels)
    labels = np.char.add("#", np.arange(1, count + 1).astype(str)).astype(object)
    labels[rows] = held.to_numpy(dtype=object)
    selection = replace(unlabelled, labels=pd.Index(labels, dtype=object, tupleize_cols=False, name=held.name))
    vars(selection)["kept_labels"] = kept_labels
    if selection.shows_omitted and (selection.chosen is None or len(rows) == len(selection.chosen)):
        order = np.arange(count) if selection.chosen is None else np.searchsorted(rows, selection.chosen)
        vars(selection)["chosen_labels"] = held.take(order)
    return selection


def read_na_action(given: NaActionLike) -> str:
    """One of R's four names, from any spelling of it or from the function ``na_omit``."""
    name = getattr(given, "__name__", given)
    if isinstance(name, str) and not name.startswith(("na.", "na_")):
        name = "na." + name
    return match_option(name, _ACTIONS, "na_action")


def select_rows(
    labels: pd.Index, names: Sequence[str], values: Variables, subset: Column | None, na_action: str, needs_rows: bool
) -> tuple[Selection, list[int]]:
    """Choose the rows, and find the positions of the variables that may hold NA or infinity.

    With `needs_rows`, it is an error if no row is left.
    """
    rows, incomplete = _subset_rows(subset, labels)
    not_finite = sorted(set(_maybe_not_finite(values)))
    gaps = {} if na_action == "na.pass" else {i: missing_rows(values[i]) for i in not_finite}
    for mask in gaps.values():
        incomplete = mask if incomplete is None else incomplete | mask
    if incomplete is None:
        selection = Selection(labels, rows)
    else:
        omitted = np.flatnonzero(incomplete if rows is None else incomplete[rows])
        causes = tuple(names[i] for i, mask in gaps.items() if (mask if rows is None else mask[rows]).any())
        selection = Selection(labels, rows, omitted, causes, shows_omitted=na_action == "na.exclude")
    if len(selection.omitted) and (na_action == "na.fail" or (needs_rows and not selection.count)):
        counts = {names[i]: np.count_nonzero(mask if rows is None else mask[rows]) for i, mask in gaps.items()}
        worst = listing(sorted((name for name in counts if counts[name]), key=lambda name: -counts[name]) or ["subset"])
        if na_action == "na.fail":
            raise InputError(f"missing values in {worst}, and na_action is 'na.fail'")
        raise InputError(f"no complete rows are left: values are missing in {worst}; leave those variables out")
    if needs_rows and not selection.count:
        raise InputError("there are no rows to fit" + ("" if subset is None else ": subset chooses none"))
    return selection, not_finite


def _subset_rows(subset: Column | None, labels: pd.Index) -> tuple[np.ndarray | None, np.ndarray | None]:
    """The rows chosen, and those for which a mask is NA, which R counts as incomplete."""
    if subset is None:
        return None, None
    if isinstance(subset, Coded) and subset.kind == "logical" and len(subset) == len(labels):
        return np.flatnonzero(subset.codes), subset.codes < 0
    return checked_places(value_of(as_flat(subset)), len(labels), labels, "subset"), None


def _maybe_not_finite(values: Variables) -> Iterator[int]:
    """The positions of the values that may hold NA or infinity, found without a mask for each."""
    floats = {i: value for i, value in values.singles.items() if type(value) is np.ndarray and value.dtype.kind == "f"}
    places = list(floats)
    yield from (places[j] for j in _not_finite(list(floats.values())))
    for start, block in values.blocks.items():
        if block.dtype.kind == "f":
            with np.errstate(all="ignore"):
                totals = block @ np.ones(block.shape[1], block.dtype)
            yield from (start + np.flatnonzero(~np.isfinite(totals))).tolist()
    for i, value in values.shaped().items():
        is_complete = value.codes.min(initial=0) >= 0 if isinstance(value, Coded) else np.isfinite(value.grid()).all()
        if not is_complete:
            yield i


def _not_finite(columns: list[np.ndarray]) -> list[int]:
    """The positions of the columns that may hold NaN or infinity, by the quickest test for their size and layout."""
    if not columns:
        return []
    if len(columns[0]) * len(columns) <= _FEW_CELLS and np.isfinite(np.concatenate(columns)).all():
        return []
    if len(columns[0]) >= _LONG and all(column.flags.c_contiguous for column in columns):
        with np.errstate(all="ignore"):
            return [j for j, column in enumerate(columns) if not np.isfinite(column @ column)]
    finite = np.ones(len(columns), bool)
    for _, picked, span in tiles(columns, None):
        parts = parts_of(columns[span], picked)
        finite[span] &= np.isfinite(np.concatenate(parts)).reshape(len(parts), -1).all(axis=1)
    return np.flatnonzero(~finite).tolist()  # type: ignore[no-any-return]
