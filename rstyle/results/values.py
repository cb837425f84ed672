"""pandas objects that print as R's vectors and matrices do. Slices and arithmetic keep the type."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.errors import InputError
from rstyle.results.numbering import ByLabel, as_label, is_numbered, r_labels
from rstyle.rtext.layout import columns_of, matrix_text, vector_text
from rstyle.rtext.reports import Part, Reportable
from rstyle.runtime.arguments import FromZero, positions
from rstyle.values import Names, Position, Positions, Vector, as_value, as_vector, label_of, objects
from rstyle.values.from_python import frame_value
from rstyle.values.labels import number_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Labelled(Reportable):
    """Gives a pandas object our reports, because pandas' own would write a small p-value as zero.

    Our ``to_markdown``, ``to_html`` and ``to_latex`` take other arguments than pandas' do. That is why each class that
    has both bases carries a ``type: ignore``.
    """

    def _as_pandas(self) -> pd.Series | pd.DataFrame:
        assert isinstance(self, pd.Series | pd.DataFrame)
        return self

    def _tables(self) -> list[Part]:
        values = self._as_pandas()
        shown = values.set_axis(r_labels(values.index))
        if isinstance(shown, pd.Series):
            return [shown]
        return [shown.set_axis(r_labels(shown.columns), axis=1)]

    def _plot_values(self) -> Axes:
        from rstyle.results.plotting import plot_values

        return plot_values(self._as_pandas())

    def __deepcopy__(self, memo: object = None) -> Self:
        # pandas would make the copy as it makes a slice, and the slices of some tables have a plainer class.
        return pickle.loads(pickle.dumps(self))

    __copy__ = __deepcopy__


class RVector(_Labelled, pd.Series):  # type: ignore[misc]
    """A named vector. As in pandas, arithmetic pairs its values by their labels.

    ``pd.Series(vector)`` gives the plain pandas object.
    """

    @property
    def _constructor(self) -> type[RVector]:
        return type(self)

    @property
    def _constructor_expanddim(self) -> type[RFrame]:
        return RFrame

    @property
    def loc(self) -> Any:
        return ByLabel(self, super().loc)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, Position | FromZero | Positions):
            places = positions(key, len(self), "the index")
            return self.iloc[places if isinstance(key, Positions) else places[0]]
        if _may_count_from_zero(key) and self._counts_from_one():
            # np.where and np.argsort give positions from 0, which would pass for these labels from 1.
            raise InputError("write .iloc[i] for numpy's positions, which count from 0, or .loc[i] for numbers from 1")
        if isinstance(key, int | np.integer) and key not in self.index:
            if key < 1 and is_numbered(self.index):
                raise InputError(f"these count from 1, as in R; for Python's position, write .iloc[{key}]")
            # pandas 2 would take it for a position from 0, which is one off for a line ported from R.
            raise KeyError(f"no label {key}; for a position use rows(x, i), which counts from 1 as R does, or .iloc")
        return super().__getitem__(as_label(key, self.index))  # type: ignore[call-overload]

    def _counts_from_one(self) -> bool:
        index = self.index
        is_counted = isinstance(index, pd.RangeIndex) and index.start == index.step == 1
        return is_numbered(index) or (isinstance(self, PlainVector) and is_counted)

    def argmin(self, *args: Any, **options: Any) -> Any:
        """The position from 0, marked so that it is not taken for a label or for one of R's positions."""
        return FromZero(super().argmin(*args, **options))

    def argmax(self, *args: Any, **options: Any) -> Any:
        """The position from 0, marked as that of `argmin` is."""
        return FromZero(super().argmax(*args, **options))

    def __repr__(self) -> str:
        return vector_text(self.to_numpy(), _shown(self.index, counts_rows=True))

    def to_r_value(self) -> Vector:
        return r_cells(self).with_names(r_names(self.index, counts_rows=True))

    def _repr_html_(self) -> str | None:
        """None, so that a notebook shows R's text, which is more compact than a table."""


def _may_count_from_zero(key: object) -> bool:
    """Whether the key is an array of integers. Those in a named vector of ours, such as ``cv.index``, count from 1."""
    if isinstance(key, RVector) and key.index.dtype.kind not in "iu":
        return False
    return isinstance(key, np.ndarray | pd.Series) and key.dtype.kind in "iu"


class PlainVector(RVector):
    """A vector that has no names in R.

    Its labels count from 1, so that ``idxmin()`` is R's ``which.min``. If it has a value for each row of the data, it
    has those rows' labels instead.
    """

    @classmethod
    def of(cls, values: np.ndarray | pd.Categorical | Sequence[object]) -> PlainVector:
        return cls(values, index=pd.RangeIndex(1, len(values) + 1))

    def __repr__(self) -> str:
        return vector_text(self.to_numpy())

    def _tables(self) -> list[Part]:
        return [self.rename_axis(None) if is_numbered(self.index) else self]

    def to_r_value(self) -> Vector:
        return r_cells(self)


class FrameColumn(_Labelled, pd.Series):  # type: ignore[misc]
    """A column or a row of an `RFrame`. It is pandas' Series in all but its reports."""

    @property
    def _constructor(self) -> type[FrameColumn]:
        return FrameColumn

    @property
    def _constructor_expanddim(self) -> type[RFrame]:
        return RFrame

    def _repr_html_(self) -> None:  # type: ignore[override]
        """None, so that a notebook shows pandas' text."""


class RFrame(_Labelled, pd.DataFrame):  # type: ignore[misc]
    """A data frame that rstyle made, such as ``tidy``'s. It prints as pandas does, and its reports escape text."""

    @property
    def _constructor(self) -> type[RFrame]:
        return type(self)

    @property
    def _constructor_sliced(self) -> type[pd.Series]:  # type: ignore[override]
        return FrameColumn

    def to_r_value(self) -> Vector:
        return frame_value(pd.DataFrame(self))


def _by_rows(name: str) -> Callable[[RMatrix, ArrayLike | pd.DataFrame], RMatrix]:
    """pandas' operator of that name, changed so that a vector runs down the rows."""
    operator = getattr(pd.DataFrame, f"__{name}__")
    return lambda self, other: operator(self, self._down_the_rows(other))


class RMatrix(RFrame):
    """A matrix with names. ``pd.DataFrame(matrix)`` gives the plain pandas object.

    In arithmetic and comparisons, a vector with a value for each row runs down the rows, as in R, so that
    ``predictions - y`` pairs each row with its own response. pandas would set it against the columns.
    """

    counts_rows: ClassVar[bool] = False
    """Whether pandas' default labels print as R's row names 1, 2, ... If not, the matrix has no row names."""
    prefers_rows: ClassVar[bool] = False
    """Whether an array runs down the rows even of a square matrix."""

    __add__, __sub__, __mul__, __truediv__ = map(_by_rows, ("add", "sub", "mul", "truediv"))  # type: ignore[assignment]
    __radd__, __rsub__, __rmul__, __rtruediv__ = map(_by_rows, ("radd", "rsub", "rmul", "rtruediv"))  # type: ignore[assignment]
    __pow__, __mod__, __floordiv__ = map(_by_rows, ("pow", "mod", "floordiv"))  # type: ignore[assignment]
    __rpow__, __rmod__, __rfloordiv__ = map(_by_rows, ("rpow", "rmod", "rfloordiv"))  # type: ignore[assignment]
    __and__, __or__, __rand__, __ror__ = map(_by_rows, ("and", "or", "rand", "ror"))  # type: ignore[assignment]
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_by_rows, ("eq", "ne", "lt", "le", "gt", "ge"))  # type: ignore[assignment]

    @property
    def loc(self) -> Any:
        return ByLabel(self, super().loc)

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(as_label(key, self.columns) if is_numbered(self.columns) else key)

    def _down_the_rows(self, other: ArrayLike | pd.DataFrame) -> ArrayLike | pd.DataFrame:
        """A vector with a value for each row, repeated for every column. Any other operand is left as it is.

        For a square matrix a vector could be meant either way. A Series then goes by its labels, an R vector runs down
        the rows, and an array follows `prefers_rows`.
        """
        if isinstance(other, pd.DataFrame) or np.shape(other) != (len(self),):
            return other
        if isinstance(other, pd.Series):
            if len(self) == self.shape[1] and set(other.index) == set(self.columns):
                return other
            if not self.index.equals(other.index):
                if not (other.index.is_unique and self.index.isin(other.index).all()):
                    raise InputError("the vector's labels are not those of the matrix's rows; use .to_numpy()")
                other = other.reindex(self.index)
        elif len(self) == self.shape[1] and not (self.prefers_rows or isinstance(other, Vector)):
            return other
        return np.broadcast_to(np.asarray(other)[:, None], self.shape)

    @property
    def _constructor_sliced(self) -> type[pd.Series]:  # type: ignore[override]
        return RVector

    def _titles(self) -> tuple[str, str] | None:
        rows, columns = (r_labels(axis).name for axis in self.axes)
        return None if rows is None or columns is None else (str(rows), str(columns))

    def __repr__(self) -> str:
        rows, columns = _shown(self.index, self.counts_rows), _shown(self.columns)
        return matrix_text(columns_of(self), rows, columns, titles=self._titles())

    def to_r_value(self) -> Vector:
        names = r_names(self.index, self.counts_rows), r_names(self.columns)
        return r_cells(self).with_dim(self.shape, names, self._titles())


def r_cells(values: ArrayLike) -> Vector:
    """A copy of the cells, column by column, as a bare R vector."""
    return as_vector(as_value(as_array(values).ravel("F")))


def as_array(values: object) -> np.ndarray:
    """``np.asarray``, which would first ask a Series for attributes that pandas then looks for among its labels."""
    return values.to_numpy() if isinstance(values, pd.Series) else np.asarray(values)


def r_names(axis: pd.Index, counts_rows: bool = False) -> Names:
    """Labels as R's names."""
    shown = _shown(axis, counts_rows)
    if shown is None:
        return None
    if shown.dtype == np.int64:
        return number_names(shown.to_numpy())
    return objects(map(str if shown.dtype.kind in "iu" else label_of, shown.tolist()))


def _shown(axis: pd.Index, counts_rows: bool = False) -> pd.Index | None:
    """The labels as R prints them, or None if there are no names.

    pandas' default labels 0, 1, ... are not names. With `counts_rows` they print as R's row names 1, 2, ...
    """
    if isinstance(axis, pd.RangeIndex) and axis.start == 0 and axis.step == 1:
        return pd.RangeIndex(1, len(axis) + 1) if counts_rows else None
    return r_labels(axis)
