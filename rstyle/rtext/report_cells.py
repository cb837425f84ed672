"""The cells of a report's table, as plain text."""

import re
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.rtext.layout import columns_of, format_cells
from rstyle.rtext.numbers import format_numbers

P_VALUE_STEP = "p_value_step"
"""The key in a table's ``attrs`` of the least p-value above zero that a simulation can give."""

# R's scipen for reports. They have more room than a terminal, so they keep to fixed notation for longer.
_FIXED_PREFERENCE = 3
_R_P_VALUE = re.compile(r"Pr?\([<>]")
_OTHER_P_VALUE = re.compile(r"\bp[-._ ]?val(ue)?$|^Bonferroni p$", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    head: str
    cells: list[str]
    is_text: bool


def written_columns(table: pd.Series | pd.DataFrame, digits: int, index: bool | None) -> list[Column]:
    """The table's columns, after one of the rows' labels if `index` asks for it."""
    frame = table.to_frame("" if table.name is None else table.name) if isinstance(table, pd.Series) else table
    labels = [str(label) for label in frame.index]
    p_rows = np.array([_names_p_values(label) for label in labels], dtype=bool)
    columns = []
    for head, values in zip(map(str, frame.columns), columns_of(frame), strict=True):
        columns.append(_column(head, np.asarray(values), p_rows | _names_p_values(head), frame, digits))
    if index is None:
        # pandas' default index, 0, 1, 2, ..., does not name the rows, so it is left out.
        index = not frame.index.equals(pd.RangeIndex(len(frame)))
    if index:
        title = ", ".join(str(name) for name in frame.index.names if name)
        columns.insert(0, Column(title, labels, is_text=True))
    return columns


def _names_p_values(label: str) -> bool:
    return bool(_R_P_VALUE.match(label) or _OTHER_P_VALUE.search(label))


def _column(head: str, values: np.ndarray, is_p_value: np.ndarray, frame: pd.DataFrame, digits: int) -> Column:
    if values.dtype.kind == "f":
        return Column(head, _float_cells(head, values, is_p_value, frame, digits), is_text=False)
    cells, is_text = format_cells(values, digits, quote=False, na="", scipen=_FIXED_PREFERENCE)
    if is_text:
        cells = [str(item) if cell else "" for item, cell in zip(values, cells, strict=True)]
    if values.dtype == object:
        # A row of a table, or a transposed table, has numbers among its text.
        for place in np.flatnonzero([isinstance(item, float) for item in values]):
            number = values[[place]].astype(float)
            (cells[place],) = _float_cells(head, number, is_p_value[[place]], frame, digits)
    return Column(head, cells, is_text)


def _float_cells(head: str, values: np.ndarray, is_p_value: np.ndarray, frame: pd.DataFrame, digits: int) -> list[str]:
    is_p_value = is_p_value & (values >= 0) & (values <= 1)
    cells = np.empty(len(values), dtype=object)
    cells[~is_p_value] = format_numbers(values[~is_p_value], digits, na="", scipen=_FIXED_PREFERENCE)
    p_values = values[is_p_value]
    # R's own tables give a bound for what is negligible. Other tables give the number, unless it is zero.
    bound = sys.float_info.epsilon if _R_P_VALUE.match(head) else 0.0
    if (p_values == 0).any():
        bound = max(_bound_on_zero(p_values, frame), frame.attrs.get(P_VALUE_STEP, 0.0))
    cells[is_p_value] = [f"< {bound:.2g}" if p < bound else f"{p:.{digits}g}" for p in p_values]
    return list(cells)


def _bound_on_zero(p_values: np.ndarray, frame: pd.DataFrame) -> float:
    """What a p-value of zero is known to be less than.

    It may have underflowed, but after ``round(3)`` it is only below 0.001. The places of the other p-values tell
    which it is. If every p-value is zero, the places of the table's other numbers do.
    """
    others = p_values
    if not p_values.any():
        others = np.array([cell for cell in frame.to_numpy(dtype=object).flat if isinstance(cell, float)])
    others = others[np.abs(others) < 1 / sys.float_info.epsilon]
    for places in range(sys.float_info.dig - 3):
        if np.array_equal(others, others.round(places)):
            return 10.0**-places
    return sys.float_info.epsilon
