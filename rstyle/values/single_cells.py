"""Reading and writing one cell or one row, as each step of a loop does, in a time that does not depend on the rest.

Each function declines whatever is not plain, and `indexing` or `assignment` then does the work in full.
"""

from __future__ import annotations

import numpy as np

from rstyle.values.from_python import as_value
from rstyle.values.growing import place_of_name, with_name
from rstyle.values.scalars import Double, Integer, Logical, Position, Text
from rstyle.values.to_python import scalar_at, simplify
from rstyle.values.vectors import DataFrame, List, Matrix, RObject, Vector

NUMBERS = frozenset({int, float, Integer, Double, Position})
_TEXTS = frozenset({str, Text})
_FURTHEST = 2.0**53


def _place(key: object, names: np.ndarray | None) -> int:
    """The place from 0 of one position, or of one name that is there; otherwise -1."""
    if type(key) in NUMBERS:
        number = float(key)  # type: ignore[arg-type]
        return int(number) - 1 if 1 <= number < _FURTHEST else -1
    return place_of_name(names, str(key)) if type(key) in _TEXTS and key and names is not None else -1


def _matrix_place(x: Vector, key: tuple[object, ...]) -> int:
    if type(x) is not Matrix or len(key) != 2:
        return -1
    row_names, column_names = x.dimnames or (None, None)
    row, column = _place(key[0], row_names), _place(key[1], column_names)
    return row + column * x.dim[0] if 0 <= row < x.dim[0] and 0 <= column < x.dim[1] else -1


def frame_cell(frame: DataFrame, key: object) -> tuple[Vector, int] | None:
    """The column and the position in it, if the key is one of the frame's rows by number and one plain column."""
    if type(key) is not tuple or len(key) != 2:
        return None
    row, place = _place(key[0], None), _place(key[1], frame.names)
    if not (0 <= row < len(frame.row_names) and 0 <= place < len(frame.cells)):
        return None
    column = frame.cells[place]  # type: ignore[index]
    return (column, row + 1) if type(column) is Vector and column.names is None and not column.attributes else None


def read_cell(x: Vector, key: object, is_double: bool) -> RObject:
    """The cell as Python code receives it, or None to decline."""
    if type(x) is DataFrame:
        found = frame_cell(x, key)
        return None if found is None else scalar_at(found[0], found[1] - 1)
    place = _matrix_place(x, key) if type(key) is tuple else _place(key, x.names)
    if not 0 <= place < len(x.cells):
        return None
    if is_double:
        return simplify(x.cells[place]) if type(x) is List else scalar_at(x, place)  # type: ignore[index]
    if x.names is not None or x.attributes:
        return None
    # One cell of a matrix keeps a name if just one dimension has names.
    is_unnamed = x.dimnames is None or all(labels is not None for labels in x.dimnames)
    return scalar_at(x, place) if is_unnamed else None


def _as_cell(x: Vector, value: object, is_double: bool) -> object:
    """The value as x stores it, or None if it is missing or would change the type of x."""
    kind = type(value)
    if x.type == "double":
        return number if kind in NUMBERS and (number := float(value)) == number else None  # type: ignore[arg-type]
    if x.type == "integer":
        return int(value) if kind is Integer else None  # type: ignore[call-overload]
    if x.type == "logical":
        return bool(value) if kind is bool or kind is Logical else None
    if x.type == "character":
        return str(value) if kind in _TEXTS else None
    item = as_value(value) if is_double and type(x) is List else None
    return item.copy() if isinstance(item, Vector) else item


def write_cell(x: Vector, key: object, value: object, is_double: bool) -> bool:
    """Put the value into cells that are already the vector's own, or just after them. False declines."""
    if x.room is None or (cell := _as_cell(x, value, is_double)) is None:
        return False
    # Copying the value has shared the cells, if the value holds x itself.
    if (room := x.room) is None:
        return False
    place, length = _matrix_place(x, key) if type(key) is tuple else _place(key, x.names), len(x.cells)
    if 0 <= place < length:
        room[place] = cell
        return True
    is_new_name = place < 0 and type(key) in _TEXTS and bool(key) and x.names is not None
    if not (place == length or is_new_name) or length == len(room) or x.dim is not None:
        return False
    room[length] = cell
    x.cells = room[: length + 1]
    if x.names is not None:
        x.names = with_name(x.names, str(key) if is_new_name else "")
    return True


def _row_of(x: Vector, key: object) -> int:
    """The row from 0, if the key is ``i, :`` in a plain matrix of doubles with several columns; otherwise -1."""
    if type(x) is not Matrix or type(key) is not tuple or len(key) != 2 or type(key[1]) is not slice:
        return -1
    is_plain = x.type == "double" and type(x.cells) is np.ndarray and x.ncol > 1 and not x.attributes
    row = _place(key[0], None)
    return row if is_plain and key[1].start is key[1].stop is key[1].step is None and row < x.nrow else -1


def read_row(x: Vector, key: object) -> Vector | None:
    if (row := _row_of(x, key)) < 0:
        return None
    names = None if x.dimnames is None else x.dimnames[1]
    return Vector(x.cells[row :: len(x)].copy(), "double", names)  # type: ignore[index]


def write_row(x: Vector, key: object, value: object) -> bool:
    if x.room is None or type(value) is not Vector or value.type != "double" or (row := _row_of(x, key)) < 0:
        return False
    if type(value.cells) is not np.ndarray or value.length != x.shape[1]:
        return False
    x.room[row : x.length : len(x)] = value.cells
    return True
