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
# Merging tables or setting them side by side adds to a name, as in p.value_x.
_OTHER_P_VALUE = re.compile(
    r"(?<![a-z])(p[-._ ]?(val(ues?)?|adj(usted)?)|(adj(usted)?|Bonferroni)[-._ ]+p)(?![a-z])", re.IGNORECASE
)
_BESIDE_A_TEST = re.compile(
    r"(?i:estimate|statistic|std\.? ?error|conf\.|coef|ratio\b|\b[tzF] value)|\b(OR|HR|RR|SE|CI|Df)\b"
)


@dataclass(frozen=True)
class Column:
    head: str
    cells: list[str]
    is_text: bool


def written_columns(table: pd.Series | pd.DataFrame, digits: int, index: bool | None) -> list[Column]:
    """The table's columns, after one of the rows' labels if `index` asks for it."""
    frame = table.to_frame("" if table.name is None else table.name) if isinstance(table, pd.Series) else table
    labels, heads = _labels(frame.index), _labels(frame.columns)
    p_rows = _name_p_values(labels)
    columns = [
        _column(head, np.asarray(values), p_rows | is_p_column, frame, digits)
        for head, values, is_p_column in zip(heads, columns_of(frame), _name_p_values(heads), strict=True)
    ]
    if _has_row_names(frame) if index is None else index:
        title = ", ".join(str(name) for name in frame.index.names if name)
        columns.insert(0, Column(title, labels, is_text=True))
    return columns


def _labels(axis: pd.Index) -> list[str]:
    """The labels as text. Those of several levels are joined, and a whole number has no decimal point."""
    levels = (label if isinstance(label, tuple) else (label,) for label in axis)
    return [
        ", ".join(f"{part:.15g}" if isinstance(part, float) else str(part) for part in parts if str(part))
        for parts in levels
    ]


def _has_row_names(frame: pd.DataFrame) -> bool:
    """Rows that are merely counted from 0 have no names in R, nor have those picked from a table of ``tidy``."""
    if "term" in frame.columns and frame.index.dtype.kind == "i" and frame.index.name is None:
        return False
    return not frame.index.equals(pd.RangeIndex(len(frame)))


def _name_p_values(labels: list[str]) -> np.ndarray:
    """Which labels are those of p-values. A bare "p" is one only beside a test, since a probability can be zero."""
    found = np.array([bool(_R_P_VALUE.match(label) or _OTHER_P_VALUE.search(label)) for label in labels], dtype=bool)
    if any(map(_BESIDE_A_TEST.search, labels)):
        found |= np.array([label in ("p", "P") for label in labels])
    return found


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
