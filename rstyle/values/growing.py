"""Adding to shared cells and names one at a time, without a pass over all of them at each step.

Neither is ever written to once it is shared, so what is known of an array stays true for as long as that array lives.
"""

from __future__ import annotations

import weakref
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")

# Below this length, a pass over the array is quicker than keeping a note of it.
_LONG = 64


class _Notes(Generic[T]):
    """A note on each of some arrays, which goes when its array does. Arrays cannot be the keys of a dict."""

    def __init__(self) -> None:
        self._by_id: dict[int, tuple[weakref.ref[np.ndarray], T]] = {}

    def put(self, array: np.ndarray, note: T) -> None:
        by_id, key = self._by_id, id(array)
        by_id[key] = (weakref.ref(array, lambda _: by_id.pop(key, None)), note)

    def get(self, array: np.ndarray) -> T | None:
        return self._by_id.get(id(array), (None, None))[1]

    def take(self, array: np.ndarray) -> T | None:
        return self._by_id.pop(id(array), (None, None))[1]


_BUFFERS: _Notes[np.ndarray] = _Notes()
"""For an array that is the start of a longer one, that buffer, while nothing has been put after the array's end."""
_PLACES: _Notes[dict[str | None, int]] = _Notes()


def appended(cells: np.ndarray, cell: object) -> np.ndarray:
    """The cells and one more. The first to add to an array gets the space after it, and any other gets a copy."""
    length = len(cells)
    buffer = _BUFFERS.take(cells)
    if buffer is None or len(buffer) == length:
        # One addition may be the only one, so space is left only from the second on.
        buffer = np.empty(length + 1 if buffer is None else length + length // 2 + 1, cells.dtype)
        buffer[:length] = cells
    buffer[length] = cell
    longer = buffer[: length + 1]
    if length >= _LONG:
        _BUFFERS.put(longer, buffer)
    return longer


def place_of_name(names: np.ndarray, name: str) -> int:
    """The place from 0 of the first such name, or -1."""
    if len(names) < _LONG:
        known = names.tolist()
        return known.index(name) if name in known else -1
    places = _PLACES.get(names)
    if places is None:
        places = dict(zip(names[::-1].tolist(), range(len(names) - 1, -1, -1), strict=True))
        _PLACES.put(names, places)
    return places.get(name, -1)


def with_name(names: np.ndarray, name: str) -> np.ndarray:
    """The names and one more."""
    longer = appended(names, name)
    if (places := _PLACES.take(names)) is not None:
        places.setdefault(name, len(names))
        _PLACES.put(longer, places)
    return longer
