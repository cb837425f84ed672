"""What a search prints: its trace and its path. ``stepAIC`` names the columns and lays out the path differently."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.design import formula_lines
from rstyle.rtext.coefficient_table import anova_text
from rstyle.rtext.layout import frame_text, matrix_text
from rstyle.rtext.numbers import format_number, format_numbers, round_decimals
from rstyle.rtext.terminal import printable
from rstyle.stepwise.rules import Options

_MASS_HEADS = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}
_MASS_LM_HEADS = _MASS_HEADS | {"F value": "F Value"}


@dataclass(frozen=True)
class Trace:
    """Prints each model and each table as the search reaches it."""

    like_mass: bool

    def model(self, formula: str, criterion: float, is_start: bool) -> None:
        title = "Start" if is_start else "\nStep"
        value = format_number(float(round_decimals(criterion, 2)))
        print(f"{title}:  AIC={value}", *map(printable, formula_lines(formula)), "", sep="\n", flush=True)

    def options(self, options: Options) -> None:
        order, columns = options.order, options.columns
        renamed = {}
        if self.like_mass:
            renamed = _MASS_LM_HEADS if "RSS" in columns else _MASS_HEADS
        labels = ["<none>" if (move := options.moves[row]) is None else move.label for row in order]
        table = np.array(list(columns.values())).T[order]
        print(anova_text(table, labels, [renamed.get(head, head) for head in columns]), flush=True)


def path_heading(initial: str, final: str) -> str:
    """``stepAIC``'s text above its path."""
    title = ["Stepwise Model Path ", "Analysis of Deviance Table"]
    return "\n".join(
        [*title, "\nInitial Model:", *formula_lines(initial), "\nFinal Model:", *formula_lines(final), "\n"]
    )


def path_text(path: pd.DataFrame, heading: str) -> str:
    """``step``'s path is a plain data frame. ``stepAIC``'s has a heading, and blanks for what is missing."""
    if not heading:
        return frame_text(path)
    columns = [_blanked(column.to_numpy()) for _, column in path.items()]
    return f"{heading}\n{matrix_text(columns, path.index, path.columns, quote=False, right=True)}"


def _blanked(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind not in "iuf":
        return column
    return np.where(np.isnan(column), "", format_numbers(column))
