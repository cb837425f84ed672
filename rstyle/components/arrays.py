"""The three-way arrays in which pls gives coefficients, predictions and errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstyle.results import RMatrix
from rstyle.rtext.layout import MAX_PRINT, matrix_text
from rstyle.rtext.numbers import format_numbers
from rstyle.runtime.arguments import positions


class RArray(np.ndarray):
    """A three-way numpy array with R's ``dimnames``, which prints as R's does.

    An index may be a name, as in ``val["CV", 0]``; a slice is a plain array. In arithmetic a vector runs down the
    first axis, as in R, so that ``predictions - y`` pairs each row with its own response.
    """

    dimnames: tuple[pd.Index, ...] | None = None
    # Above those of pandas' objects, which then leave arithmetic to this class.
    __pandas_priority__ = __array_priority__ = 5000

    @classmethod
    def of(cls, values: np.ndarray, *dimnames: Any) -> "RArray":
        array = values.view(cls)
        array.dimnames = tuple(names if isinstance(names, pd.Index) else pd.Index(list(names)) for names in dimnames)
        return array

    def __reduce__(self) -> Any:
        plain = np.asarray(self)
        return plain.__reduce__() if self.dimnames is None else (RArray.of, (plain, *self.dimnames))

    def __deepcopy__(self, memo: Any) -> Any:
        return self.__copy__()

    def __copy__(self) -> Any:
        return np.array(self) if self.dimnames is None else RArray.of(np.array(self), *self.dimnames)

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if self.dimnames is not None and any(isinstance(part, str) for part in parts):
            key = tuple(
                positions(part, len(names), "the index", names)[0] if isinstance(part, str) else part
                for part, names in zip(parts, self.dimnames, strict=False)
            )
        return np.asarray(self)[key]

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        operands = [np.asarray(value) for value in inputs]
        is_elementwise = method == "__call__" and ufunc.signature is None and self.dimnames is not None
        if is_elementwise:
            operands = [
                value[(..., *[None] * (3 - value.ndim))] if 0 < value.ndim < 3 and len(value) == len(self) else value
                for value in operands
            ]
        if "out" in options:
            options["out"] = tuple(np.asarray(target) for target in options["out"])
        result = getattr(ufunc, method)(*operands, **options)
        keeps_names = is_elementwise and isinstance(result, np.ndarray) and result.shape == self.shape
        return RArray.of(result, *self.dimnames) if keeps_names and self.dimnames else result

    def to_frame(self) -> RMatrix:
        """The array as a matrix: a column for each number of components, and for each response if there are several."""
        assert self.dimnames is not None
        rows, responses, models = self.dimnames
        columns = models if len(responses) == 1 else [f"{name}.{model}" for model in models for name in responses]
        return RMatrix(np.asarray(self).reshape(len(rows), len(columns), order="F"), rows, columns)

    def __repr__(self) -> str:
        if self.dimnames is None:
            return repr(np.asarray(self))
        rows, columns, models = self.dimnames
        shown = max(1, MAX_PRINT // max(self[:, :, 0].size, 1))
        pages = [self._page(place, rows, columns, model) for place, model in enumerate(models[:shown])]
        return "\n".join(pages + [f" [ omitted {len(models) - shown} slices ]"] * (shown < len(models)))

    def _page(self, place: int, rows: Sequence[Any] | pd.Index, columns: pd.Index, model: str) -> str:
        return f", , {model}\n\n{matrix_text(list(self[:, :, place].T), rows, columns)}\n"

    def __str__(self) -> str:
        return str(np.asarray(self)) if self.dimnames is None else repr(self)


class Loadings(RMatrix):
    """Loadings, which print as R's do: to three places, without the small ones, above their sums of squares."""

    @property
    def _constructor(self) -> Any:
        return RMatrix

    def __repr__(self) -> str:
        values = self.to_numpy()
        cells = np.reshape(format_numbers(values.round(3)), values.shape)
        cells[np.abs(values) < 0.1] = " " * len(cells[0, 0])
        shares = (values**2).sum(axis=0) / len(values)
        totals = np.array([shares * len(values), shares, shares.cumsum()])[: 3 if len(shares) > 1 else 2].round(3)
        titles = ["SS loadings", "Proportion Var", "Cumulative Var"][: len(totals)]
        body = matrix_text(list(cells.T), self.index, self.columns, quote=False)
        return f"\nLoadings:\n{body}\n\n{matrix_text(list(totals.T), titles, self.columns)}"
