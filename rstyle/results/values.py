"""pandas objects that print as R's vectors and matrices do. Slices and arithmetic keep the type."""

import pickle
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.results.reports import Part, Reportable, escape_markdown
from rstyle.rtext.layout import columns_of, matrix_text, vector_text
from rstyle.values import Names, Vector, as_value, as_vector, label_of, objects
from rstyle.values.from_python import frame_value


class _Labelled(Reportable):
    """Reports for a pandas object. Given pandas' own options, they are pandas' own reports, with text escaped."""

    def _tables(self: Any) -> list[Part]:
        return [self]

    def _plot_values(self: Any) -> Any:
        from rstyle.results.plotting import plot_values

        return plot_values(self)

    def __deepcopy__(self, memo: Any = None) -> Any:
        # pandas copies through the constructor of slices, which loses the printout of a table that only a whole has.
        return pickle.loads(pickle.dumps(self))

    __copy__ = __deepcopy__

    def _report(self: Any, name: str, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if not args and options.keys() <= {"digits"}:
            return getattr(Reportable, name)(self, **options)
        frame = pd.DataFrame(self)
        if name == "to_markdown":
            frame = frame.map(_text_escaped).rename(index=_text_escaped, columns=_text_escaped)
        else:
            options.setdefault("escape", True)
        return getattr(frame, name)(*args, **options)

    def to_markdown(self, *args: Any, **options: Any) -> Any:
        """The table as Markdown; takes ``digits``, or pandas' options."""
        return self._report("to_markdown", args, options)

    def to_html(self, *args: Any, **options: Any) -> Any:
        """The table as HTML; takes ``digits``, or pandas' options."""
        return self._report("to_html", args, options)

    def to_latex(self, *args: Any, **options: Any) -> Any:
        """The table as LaTeX; takes ``digits``, or pandas' options."""
        return self._report("to_latex", args, options)


def _text_escaped(cell: Any) -> Any:
    return escape_markdown(cell) if isinstance(cell, str) else cell


def _paired(vector: pd.Series, other: Any) -> tuple[pd.Series, Any]:
    """Two operands, given the same labels if they are as long and one's labels merely count its values."""
    if not isinstance(other, pd.Series) or len(vector) != len(other) or vector.index.equals(other.index):
        return vector, other
    own, its = (_is_counted(axis) or _is_counted(axis, 1) for axis in (vector.index, other.index))
    if not (own or its):
        return vector, other
    if set(vector.index) == set(other.index):
        raise InputError(
            "the vectors have the same labels in different orders; reorder one, or use .to_numpy() to pair by position"
        )
    return (vector.set_axis(other.index), other) if own else (vector, other.set_axis(vector.index))


def _reflected(name: str) -> Any:
    """The operator for ``series - vector`` and the like. Python asks a subclass first only if it has its own."""

    def method(self: pd.Series, other: Any) -> Any:
        if type(other) is not pd.Series:
            return getattr(pd.Series, f"__r{name}__")(self, other)
        vector, other = _paired(self, other)
        return getattr(other, f"__{name}__")(vector)

    return method


class RVector(_Labelled, pd.Series):
    """A named vector. ``pd.Series(vector)`` gives the plain pandas object.

    Labels that merely count, from 0 or 1, are no names. Where either of two equally long vectors has such labels,
    arithmetic and comparisons pair them by position, as in R. pandas would shift ``predictions - y`` by a row or more.
    """

    __radd__, __rsub__, __rmul__, __rtruediv__, __rpow__ = map(_reflected, ("add", "sub", "mul", "truediv", "pow"))

    def _arith_method(self, other: Any, op: Any) -> Any:
        return pd.Series._arith_method(*_paired(self, other), op)  # type: ignore[attr-defined]

    def _cmp_method(self, other: Any, op: Any) -> Any:
        return pd.Series._cmp_method(*_paired(self, other), op)  # type: ignore[attr-defined]

    @property
    def _constructor(self) -> Any:
        return type(self)

    @property
    def _constructor_expanddim(self) -> Any:
        return RFrame

    def __getitem__(self, key: Any) -> Any:
        # pandas 2 would take it for a position from 0, which is one off for a line ported from R.
        if isinstance(key, int | np.integer) and key not in self.index:
            raise KeyError(f"no label {key}; for a position use rows(x, i), which counts from 1 as R does, or .iloc")
        return super().__getitem__(key)

    def __repr__(self) -> str:
        return vector_text(self.to_numpy(), self.index)

    def to_r_value(self) -> Vector:
        return r_cells(self).with_names(r_names(self.index, counts_rows=True))

    def _repr_html_(self) -> Any:
        """None, so that a notebook shows R's text, which is more compact than a table."""


class PlainVector(RVector):
    """A vector without names in R. Its index counts from 1, so that ``idxmin()`` is ``which.min``."""

    @classmethod
    def of(cls, values: Any) -> "PlainVector":
        return cls(values, index=pd.RangeIndex(1, len(values) + 1))

    def __repr__(self) -> str:
        return vector_text(self.to_numpy())

    def to_r_value(self) -> Vector:
        return r_cells(self)


class RFrame(_Labelled, pd.DataFrame):
    """A data frame that rstyle made, such as ``tidy``'s. It prints as pandas does, and its reports escape text."""

    @property
    def _constructor(self) -> Any:
        return type(self)

    def to_r_value(self) -> Vector:
        return frame_value(pd.DataFrame(self))


class RMatrix(RFrame):
    """A matrix with names. ``pd.DataFrame(matrix)`` gives the plain pandas object.

    In arithmetic and comparisons, a vector with a value for each row runs down the rows, as in R, so that
    ``predictions - y`` pairs each row with its own response. pandas would set it against the columns.
    """

    # pandas sends every operator through these two hooks.
    def _arith_method(self, other: Any, op: Any) -> Any:
        return super()._arith_method(self._down_the_rows(other), op)  # type: ignore[misc]

    def _cmp_method(self, other: Any, op: Any) -> Any:
        return super()._cmp_method(self._down_the_rows(other), op)  # type: ignore[misc]

    def _down_the_rows(self, other: Any) -> Any:
        """A vector for the rows, spread over the columns; any other operand as it is."""
        if isinstance(other, pd.DataFrame) or np.shape(other) != (len(self),):
            return other
        if isinstance(other, pd.Series):
            if len(self) == self.shape[1] and set(other.index) == set(self.columns):
                return other
            if not (_is_counted(self.index) or _is_counted(other.index) or self.index.equals(other.index)):
                raise InputError(
                    "the vector's labels are not those of the matrix's rows; reorder it, or use .to_numpy()"
                )
        elif len(self) == self.shape[1]:
            return other
        return np.broadcast_to(np.asarray(other)[:, None], self.shape)

    @property
    def _constructor_sliced(self) -> Any:  # type: ignore[override]
        return RVector

    def __repr__(self) -> str:
        rows, columns = (None if _is_counted(axis) else axis for axis in self.axes)
        titled = self.index.name is not None and self.columns.name is not None
        titles = (str(self.index.name), str(self.columns.name)) if titled else None
        return matrix_text(columns_of(self), rows, columns, titles=titles)

    def to_r_value(self) -> Vector:
        titles = [str(axis.name) for axis in self.axes] if None not in (self.index.name, self.columns.name) else None
        return r_cells(self).with_dim(self.shape, [r_names(axis) for axis in self.axes], titles)


def r_cells(values: Any) -> Vector:
    """A copy of the cells, column by column, as a bare R vector."""
    return as_vector(as_value(np.asarray(values).ravel("F")))


def r_names(axis: pd.Index, counts_rows: bool = False) -> Names:
    """Labels as R's names. pandas' default ones are none, unless they count the rows of data, which R does from 1."""
    if _is_counted(axis):
        return objects(map(str, range(1, len(axis) + 1))) if counts_rows else None
    return objects(map(str if axis.dtype.kind in "iu" else label_of, axis.tolist()))


def _is_counted(axis: pd.Index, start: int = 0) -> bool:
    """Whether the labels merely count. pandas' default ones, from 0, stand for the names that R's matrix lacks."""
    return isinstance(axis, pd.RangeIndex) and axis.start == start and axis.step == 1
