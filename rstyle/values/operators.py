"""R's arithmetic, comparison and logic: elementwise, with recycling, and with NA as a third truth value."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rstyle.errors import InputError, listing, warn
from rstyle.rtext.collation import sort_levels
from rstyle.values.coded import Coded, level_positions
from rstyle.values.coercion import as_numbers, as_numeric_matrix, as_text, as_vector, concatenate, describe, recycle
from rstyle.values.dates import Dates, Durations, in_common_unit, read_dates
from rstyle.values.deparsing import item_texts
from rstyle.values.making import double, logical, matrix_of, missing_values
from rstyle.values.memory import require_memory
from rstyle.values.missing import NA_REAL
from rstyle.values.strictness import IN_FORMULA, common_length, refuse_in_formula
from rstyle.values.vectors import DataFrame, Factor, Matrix, Positions, Vector

LARGEST_INTEGER = 2**31 - 1


def _power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    # numpy squares by multiplying only when the exponent is a scalar.
    result = np.asarray(base ** exponent.item() if exponent.size == 1 else base**exponent)
    if exponent.size == 1 and exponent.item() % 1 == 0:
        return result
    if (gaps := np.isnan(exponent)).any():
        # Between NA and NaN, the exponent decides.
        result = np.where(gaps & np.isnan(base), exponent, result)
    # Unlike C, R has no limit for a negative number to an infinite power, or for -Inf to a fraction.
    undefined = (base < 0) & (np.isinf(exponent) | (np.isinf(base) & (exponent % 1 > 0)))
    return np.where(undefined, np.nan, result) if undefined.any() else result


def _remainder(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    # In R nothing has a remainder on division by zero, not even NA.
    return np.mod(left, right) if right.all() else np.where(right == 0, np.nan, np.mod(left, right))


def _floor_divide(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.where(np.isinf(left), left / right, left // right)


ARITHMETIC: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": _remainder,
    "%/%": _floor_divide,
}
COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}


def unary(operator: str, x: Vector) -> Vector:
    """R's ``-x``, ``+x`` and ``!x``, and ``abs``."""
    if isinstance(x, DataFrame) and operator != "!":
        return DataFrame((unary(operator, column) for column in x.column_values()), x.names, x.row_names)
    if isinstance(x, DataFrame):
        return _logical_matrix([unary(operator, column) for column in x.column_values()], x)
    if operator == "!" and not x.length:
        return logical([])
    if isinstance(x, Factor):
        return _not_meaningful(operator, x, x.length)
    if operator == "!" and x.type == "logical" and x.data.dtype == bool:
        return _keeping_shape(x, logical(~x.data))
    numbers = as_numbers(x)
    if operator == "!":
        return _keeping_shape(x, logical(numbers == 0, np.isnan(numbers)))
    if x.type != "double" and not np.isnan(numbers).any():
        numbers = numbers.astype(np.int64)
    numbers = -numbers if operator == "-" else np.abs(numbers) if operator == "abs" else numbers
    if isinstance(x, Positions):
        return Positions(numbers, x.names)
    return x.like(Vector(numbers, "double" if x.type == "double" else "integer"))


def binary(operator: str, left: Vector, right: Vector) -> Vector:
    """R's arithmetic, comparisons, ``&``, ``|`` and ``%*%``."""
    if operator == "%*%":
        return matrix_product(left, right)
    if isinstance(left, DataFrame) or isinstance(right, DataFrame):
        return _by_column(operator, left, right)
    if isinstance(left, Factor) or isinstance(right, Factor):
        if operator not in COMPARISONS or not _are_comparable(operator, left, right):
            factor = left if isinstance(left, Factor) else right
            return _not_meaningful(operator, factor, max(left.length, right.length))
        # Only a test of equality keeps names or dimensions, and only those of the side that is no factor.
        is_equality = operator in ("==", "!=")
        left, right = (side if is_equality and not isinstance(side, Factor) else side.bare() for side in (left, right))
    left, right, length = _conformed(left, right, operator in ARITHMETIC)
    if operator in ARITHMETIC:
        result = _arithmetic(operator, left, right, length)
    elif operator in COMPARISONS:
        result = _compare(operator, left, right, length)
    else:
        result = _connect(operator, left, right, length)
    result = _with_shape(result, left, right)
    if operator in ARITHMETIC and (left.attributes or right.attributes):
        result.attributes = {**right.attributes, **left.attributes}
    return result


def _are_comparable(operator: str, left: Vector, right: Vector) -> bool:
    """Whether a comparison with a factor has a meaning."""
    if operator in ("==", "!=") or all(side.ordered for side in (left, right) if isinstance(side, Factor)):
        return True
    refuse_in_formula(f"{operator} is not meaningful for an unordered factor; use ordered() or %in%")
    return False


def _conformed(left: Vector, right: Vector, is_arithmetic: bool) -> tuple[Vector, Vector, int]:
    """Both sides, and the length of the result, once it is clear that their shapes fit."""
    if left.dim is None and right.dim is None:
        return left, right, left.length if left.length == right.length else common_length(left.length, right.length)
    if left.dim is not None and right.dim is not None:
        if left.dim != right.dim:
            raise InputError(f"non-conformable arrays, of shapes {left.dim} and {right.dim}")
        return left, right, left.length
    array, vector = (left, right) if right.dim is None else (right, left)
    if array.length == 1 and vector.length != 1 and is_arithmetic:
        return _conformed(left.bare() if array is left else left, right.bare(), True)
    if vector.length > array.length > 0:
        raise InputError(f"a vector of {vector.length} values is longer than the array of {array.length} beside it")
    # One value for each row runs down the columns, which a formula allows too.
    return left, right, array.length if vector.length == len(array) else common_length(array.length, vector.length)


def _with_shape(result: Vector, left: Vector, right: Vector) -> Vector:
    """The result with the dimensions or names of the first side that has them."""
    length = result.length
    arrays = [side for side in (left, right) if side.dim is not None and side.length == length]
    if arrays:
        labelled = next((side for side in arrays if side.dimnames is not None), arrays[0])
        return result.with_dim(labelled.dim or (), labelled.dimnames, labelled.titles)
    for side in (right, left):
        if side.names is not None and side.length == length:
            result.names = side.names
    return result


def _keeping_shape(x: Vector, result: Vector) -> Vector:
    return _with_shape(result, x, x)


def _spread(cells: np.ndarray, length: int) -> np.ndarray:
    """Cells that numpy can broadcast to the length."""
    if len(cells) == length or (len(cells) == 1 and length):
        return cells
    return np.tile(cells, -(-length // len(cells)))[:length]


def _not_meaningful(operator: str, factor: Vector, length: int) -> Vector:
    refuse_in_formula(
        f"numbers are needed here, not a factor (it holds {listing(factor.coded().levels, 3)})",
        f"'{operator}' not meaningful for factors",
    )
    return missing_values("logical", length)


def _arithmetic(operator: str, left: Vector, right: Vector, length: int) -> Vector:
    if left.timed is not None or right.timed is not None:
        return _timed_arithmetic(operator, left, right, length)
    with np.errstate(all="ignore"):
        cells = ARITHMETIC[operator](_spread(as_numbers(left), length), _spread(as_numbers(right), length))
    # A formula's integers count as doubles, so that a product of two large counts does not overflow to NA.
    if "double" not in (left.type, right.type) and operator not in ("/", "^") and not IN_FORMULA.get():
        return _as_integers(cells, warns=operator != "%/%")
    if (left.counts_from_one or right.counts_from_one) and operator in ("+", "-") and (cells % 1 == 0).all():
        # Doubles to R, but numpy and pandas need integers to index with `train - 1`.
        return Vector(cells.astype(np.int64), "double")
    return Vector(cells, "double")


def _as_integers(cells: np.ndarray, warns: bool) -> Vector:
    fits = np.abs(cells) <= LARGEST_INTEGER
    if fits.all():
        return Vector(cells.astype(np.int64), "integer")
    if warns and (~fits & ~np.isnan(cells)).any():
        warn("NAs produced by integer overflow")
    return Vector(np.where(fits, cells, NA_REAL), "integer")


def _timed_arithmetic(operator: str, left: Vector, right: Vector, length: int) -> Vector:
    first, second = in_common_unit([as_numbers(side) if side.timed is None else side.timed for side in (left, right)])
    cells = _arithmetic(operator, double(np.asarray(first)), double(np.asarray(second)), length).data
    dates = [side for side in (first, second) if isinstance(side, Dates)]
    if len(dates) == 2 and operator == "-":
        return double(Durations.of(cells, unit=dates[0].unit))
    is_shifted = len(dates) == 1 and (operator == "+" or (operator == "-" and dates[0] is first))
    return double(dates[0].like(cells) if is_shifted else cells)


def is_labelled(x: Vector) -> bool:
    """Whether it is text or a factor, and so is compared by its labels."""
    return x.type == "character" or isinstance(x, Factor)


def text_as_dates(side: Vector, other: Vector) -> Vector:
    """Text such as '2020-03-01' that is compared with dates is read as a date."""
    dates = other.timed
    if isinstance(dates, Dates) and is_labelled(side):
        return double(read_dates(side.coded(), "ISO8601", dates.zone).in_unit(dates.unit))
    return side


def numbers_beside(x: Vector, other: Vector) -> np.ndarray:
    """The numbers of x, to be compared with `other`: 0.1 is rounded as it was when it went into a float32 column."""
    if x.timed is not None and other.timed is not None:
        return np.asarray(in_common_unit([x.timed, other.timed])[0])
    cells = other.cells
    if isinstance(cells, np.ndarray) and cells.dtype.char in "ef":
        return as_numbers(x).astype(cells.dtype).astype(np.float64)
    return as_numbers(x)


def _single_items(x: Vector, other: Vector) -> Vector:
    """A list is compared by its items: as text beside text, and otherwise only if none has several values."""
    if x.type != "list":
        return x
    if is_labelled(other):
        return item_texts(x)
    if not all(isinstance(item, Vector) and item.length <= 1 for item in x.data):
        raise InputError("a list can be compared only if each of its items is a single value")
    return concatenate([item if item.length and item.type != "list" else missing_values("logical") for item in x.data])


def _compare(operator: str, left: Vector, right: Vector, length: int) -> Vector:
    if not length:
        return logical([])
    left, right = _single_items(left, right), _single_items(right, left)
    left, right = text_as_dates(left, right), text_as_dates(right, left)
    if not (is_labelled(left) or is_labelled(right)):
        first, second = numbers_beside(left, right), numbers_beside(right, left)
    else:
        if "character" in (left.type, right.type) and not IN_FORMULA.get():
            # Beside text, NaN is the text "NaN", and is not missing.
            left, right = (
                as_text(side) if side.type == "double" and side.is_na().any() else side for side in (left, right)
            )
        order = _order_of_labels(operator, left, right)
        first, second = _ranks(left.coded(), order), _ranks(right.coded(), order)
    first, second = _spread(first, length), _spread(second, length)
    return logical(COMPARISONS[operator](first, second), np.isnan(first) | np.isnan(second))


def _ranks(x: Coded, order: tuple[str, ...]) -> np.ndarray:
    """Each element's place in the order, or NaN if it has none."""
    places = level_positions(x.levels, order)
    return x.spread(np.where(places < 0, np.nan, places), np.nan)


def _order_of_labels(operator: str, left: Vector, right: Vector) -> tuple[str, ...]:
    """The labels of both sides, in order if the operator needs that."""
    sides = [left.coded(), right.coded()]
    labels = tuple(dict.fromkeys(sides[0].levels + sides[1].levels))
    if operator in ("==", "!="):
        # R lets a single value on the left have any levels.
        are_factors = isinstance(left, Factor) and isinstance(right, Factor) and left.length != 1
        if are_factors and set(sides[0].levels) != set(sides[1].levels) and not IN_FORMULA.get():
            raise InputError("level sets of factors are different")
        return labels
    if ordered := [side.levels for side in sides if side.kind == "ordered"]:
        if strays := [label for side in sides for label in side.outside(ordered[0])]:
            refuse_in_formula(f"{listing(strays)} is not among the ordered levels {listing(ordered[0])}")
        if ordered[0] != ordered[-1] and not IN_FORMULA.get():
            raise InputError("level sets of factors are different")
        return ordered[0]
    if left.type != right.type:
        refuse_in_formula(f"{operator} would compare numbers as text; convert with as.numeric()")
    return tuple(sort_levels(labels))


def _connect(operator: str, left: Vector, right: Vector, length: int) -> Vector:
    if left.type == right.type == "logical" and left.data.dtype == right.data.dtype == bool:
        first, second = _spread(left.data, length), _spread(right.data, length)
        return logical(first & second if operator == "&" else first | second)
    first, second = _spread(as_numbers(left), length), _spread(as_numbers(right), length)
    unknown = np.isnan(first) | np.isnan(second)
    if operator == "&":
        false = (first == 0) | (second == 0)
        return logical(~false, unknown & ~false)
    true = (np.abs(first) > 0) | (np.abs(second) > 0)
    return logical(true, unknown & ~true)


def _by_column(operator: str, left: Vector, right: Vector) -> Vector:
    """An operator on a data frame. Arithmetic gives a data frame, and a comparison a logical matrix."""
    frame = left if isinstance(left, DataFrame) else right
    assert isinstance(frame, DataFrame)
    pairs = zip(_columns_like(left, frame), _columns_like(right, frame), strict=True)
    results = [binary(operator, first, second) for first, second in pairs]
    lengths = set(map(len, results))
    if lengths <= {frame.nrow}:
        is_frame = operator in ARITHMETIC
        return DataFrame(results, frame.names, frame.row_names) if is_frame else _logical_matrix(results, frame)
    if operator not in ARITHMETIC and lengths == {0}:
        return _logical_matrix([missing_values("logical", frame.nrow)] * frame.ncol, frame)
    if operator not in ARITHMETIC or len(lengths) > 1 or not isinstance(frame.row_names, range):
        raise InputError(f"the data frame has {frame.nrow} rows, but the results have {listing(sorted(lengths))}")
    return DataFrame(results, frame.names)


def _logical_matrix(results: list[Vector], frame: DataFrame) -> Vector:
    rows = None if isinstance(frame.row_names, range) else frame.row_labels()
    return concatenate([logical([]), *results]).with_dim((frame.nrow, frame.ncol), (rows, frame.names))


def _columns_like(x: Vector, frame: DataFrame) -> list[Vector]:
    if isinstance(x, DataFrame):
        if (x.nrow, x.ncol) != (frame.nrow, frame.ncol):
            raise InputError("operators are only defined for equally-sized data frames")
        return x.column_values()
    if x.type == "list":
        if x.length not in (1, frame.ncol):
            raise InputError(f"a list of {x.length} items cannot be paired with {frame.ncol} columns")
        return [as_vector(item) for item in recycle(x, frame.ncol).data]
    if isinstance(x, Factor):
        raise InputError("a data frame cannot be paired with a factor")
    if x.length == frame.nrow == 1 and x.dim is not None:
        return [x] * frame.ncol
    if x.length in (0, 1, frame.nrow):
        return [x.bare()] * frame.ncol
    common_length(x.length, frame.nrow * frame.ncol, warns=False)
    places = np.arange(frame.nrow * frame.ncol).reshape(frame.ncol, frame.nrow) % x.length
    return [x.bare().pick(column) for column in places]


def matrix_product(left: Vector, right: Vector) -> Matrix:
    """R's ``%*%``. A vector is a row or a column, whichever makes the shapes fit."""
    for side in (left, right):
        if not side.is_number and not (isinstance(side, DataFrame) and IN_FORMULA.get()):
            raise InputError(f"%*% requires numeric matrix/vector arguments, not {describe(side)}")
    has_shape = [isinstance(side, Matrix | DataFrame) for side in (left, right)]
    first, second = (
        as_numeric_matrix(side if shaped else side.bare())
        for side, shaped in zip((left, right), has_shape, strict=True)
    )
    a, b = first.grid(), second.grid()
    if not has_shape[0] and len(a) == len(b):
        a = a.T
    elif not has_shape[1] and a.shape[1] != len(b):
        b = b.T
    if a.shape[1] != len(b):
        raise InputError(f"non-conformable arguments: {a.shape[1]} columns against {len(b)} rows")
    require_memory(8 * len(a) * b.shape[1], f"a matrix of {len(a):,} by {b.shape[1]:,}")
    with np.errstate(all="ignore"):
        return matrix_of((b.T @ a.T).T, first.labels(0), second.labels(1))
