"""Survival curves as R prints them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.penalized.survival.hazards import Curves
from rstyle.rtext.layout import columns_of, matrix_text, vector_text
from rstyle.rtext.options import fewer_digits

if TYPE_CHECKING:
    from rstyle.penalized.survival_curves.result import CurveSummary, SurvivalCurves

_STRATUM_INDENT = " " * 16


def numbered(name: str, separator: str, count: int) -> list[str]:
    """The names of `count` columns of one kind, such as survival1 and survival2. A single one has no number."""
    return [name] if count == 1 else [f"{name}{separator}{number}" for number in range(1, count + 1)]


def short_overview(curves: SurvivalCurves) -> pd.DataFrame:
    """The overview without the counts that only repeat another."""
    table = curves.overview()
    if (table["n.start"] == table["n.max"]).all():
        table = table.drop(columns="n.start").rename(columns={"n.max": "n"})
    if (table["records"] == table.iloc[:, 1]).all():
        table = table.drop(columns="records")
    return table


def curves_text(curves: SurvivalCurves, digits: int | None = None) -> str:
    table = short_overview(curves)
    labels = table.index if len(table) > 1 else None
    body = matrix_text(columns_of(table), labels, table.columns, digits=digits or fewer_digits(4))
    return f"Call: {curves.call}\n\n{body}"


def steps_table(part: Curves) -> pd.DataFrame:
    heads = ["time", "n.risk", "n.event", *numbered("survival", "", part.hazard.shape[1])]
    return pd.DataFrame(np.column_stack([part.time, part.at_risk, part.events, np.exp(-part.hazard)]), columns=heads)


def summary_text(summary: CurveSummary, digits: int | None = None) -> str:
    digits = digits or fewer_digits(4)
    tables = [steps_table(part) for part in summary.parts]
    if not summary.is_stratified:
        return f"Call: {summary.call}\n\n{_steps_text(tables[0], digits)}"
    blocks = []
    for name, table in zip(summary.names or (), tables, strict=True):
        body = vector_text(table.iloc[0], table.columns, digits) if len(table) == 1 else _steps_text(table, digits)
        blocks.append(f"{_STRATUM_INDENT}{name} \n{body}\n")
    return "\n".join([f"Call: {summary.call}\n", *blocks])


def _steps_text(table: pd.DataFrame, digits: int) -> str:
    return matrix_text(columns_of(table), [""] * len(table) or None, table.columns, digits=digits)
