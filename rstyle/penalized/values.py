"""Values that print as R's sparse matrices, lists and tables do."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstyle.errors import listing
from rstyle.results import Part, RMatrix
from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import vector_text
from rstyle.rtext.numbers import format_number
from rstyle.rtext.sparse import sparse_text
from rstyle.runtime.arguments import python_name


class SparseMatrix(RMatrix):
    """Coefficients: an ordinary, dense DataFrame that prints with a dot for each zero."""

    _metadata: ClassVar[list[str]] = ["_stored_row"]  # type: ignore[misc]
    _stored_row: str | None = None  # When no variable enters, R still stores the first one's zeros, and prints them.

    def __repr__(self) -> str:
        if self.empty or any(dtype != np.float64 for dtype in set(self.dtypes)):
            return super().__repr__()
        rows = list(map(str, self.index.tolist()))
        columns = None if isinstance(self.columns, pd.RangeIndex) else list(map(str, self.columns))
        stored = rows.index(self._stored_row) if self._stored_row in rows[:2] else None
        return sparse_text(self.to_numpy(), rows, columns, stored)


class NamedList(dict[str, Any]):
    """A dict that prints as R's list."""

    def __repr__(self) -> str:
        return self._text("")

    def _text(self, prefix: str) -> str:
        blocks = []
        for key, value in self.items():
            tag = f"{prefix}${backticked(str(key))}"
            text = value._text(tag) if isinstance(value, NamedList) else _value_text(value)
            blocks.append(f"{tag}\n{text}\n")
        return "\n".join(blocks)


class ComponentList(NamedList):
    """A list with fixed names, which may also be read as attributes: ``x["lambda.min"]`` is ``x.lambda_min``."""

    def __getattr__(self, name: str) -> Any:
        for key, value in self.items():
            if python_name(key) == name:
                return value
        raise AttributeError(f"this list has no component {name!r}; it has {listing(self, len(self))}")


class Assessment(NamedList):
    """Measures by name; each prints with its title, as R prints an attribute."""

    titles: dict[str, str]

    def _text(self, prefix: str) -> str:
        return "\n".join(
            f'${key}\n{_value_text(value)}\nattr(,"measure")\n{_value_text(self.titles.get(key, key))}\n'
            for key, value in self.items()
        )


class ConfusionTable(RMatrix):
    """Counts by predicted and true class, which print with their totals and the share that is right."""

    @property
    def _constructor(self) -> Any:
        return RMatrix

    def _with_totals(self) -> RMatrix:
        counts = np.pad(self.to_numpy(), (0, 1))
        counts[-1] = counts.sum(axis=0)
        counts[:, -1] = counts.sum(axis=1)
        rows, columns = (pd.Index([*axis, "Total"], name=axis.name) for axis in self.axes)
        return RMatrix(counts, index=rows, columns=columns)

    def _verdict(self) -> str:
        counts = self.to_numpy()
        right = counts[np.equal.outer(np.asarray(self.index), np.asarray(self.columns))].sum()
        return f"Percent Correct:  {format_number(right / counts.sum(), 4)}"

    def __repr__(self) -> str:
        return f"{self._with_totals()!r}\n\n {self._verdict()} "

    def _tables(self) -> list[Part]:
        return [self._with_totals(), self._verdict()]


def _value_text(value: Any) -> str:
    return "NULL" if value is None else vector_text([value]) if isinstance(value, int | float | str) else repr(value)
