"""What the plots of results share. `rstyle.graphics` gives them their Axes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def literal(text: object) -> str:
    """A user's text for a label, so that matplotlib does not read what lies between dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def plot_values(values: pd.Series | pd.DataFrame) -> Axes:
    """pandas' own plot of a vector or table, with its labels kept as text."""

    def escaped(label: Hashable) -> Hashable:
        return literal(label) if isinstance(label, str) else label

    if isinstance(values, pd.Series):
        return pd.Series(values).rename(index=escaped).rename_axis(index=escaped).plot()
    table = pd.DataFrame(values).rename(index=escaped, columns=escaped)
    return table.rename_axis(index=escaped, columns=escaped).plot()
