"""One pass over the partitions of a Dask DataFrame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

import dask

if TYPE_CHECKING:
    import dask.dataframe as dd

T = TypeVar("T")

_FAN_IN = 8


def reduce_partitions(
    data: dd.DataFrame,
    columns: Iterable[str],
    summarise: Callable[..., T],
    merge: Callable[[list[T]], T],
    extras: Sequence[object] | None = None,
) -> T:
    """Summarise each partition, and merge the summaries in a tree, keeping the partitions' order.

    With `extras`, each call is ``summarise(partition, extra)``. Only the named columns are read. The tasks keep no
    state, so Dask can redo those of a worker that is lost.
    """
    wanted = set(columns)
    partitions = data[[name for name in data.columns if str(name) in wanted]].to_delayed()
    arguments = zip(partitions) if extras is None else zip(partitions, extras, strict=True)
    summarise_later, merge_later = dask.delayed(summarise), dask.delayed(merge)
    level = [summarise_later(*each) for each in arguments]
    while len(level) > 1:
        level = [merge_later(level[start : start + _FAN_IN]) for start in range(0, len(level), _FAN_IN)]
    return level[0].compute()  # type: ignore[no-any-return]
