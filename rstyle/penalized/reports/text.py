"""R's printouts of a path and of its cross-validation."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.results import Call, RFrame
from rstyle.rtext.layout import columns_of, matrix_text
from rstyle.rtext.numbers import round_decimals, signif, zapsmall
from rstyle.rtext.options import fewer_digits

if TYPE_CHECKING:
    from rstyle.penalized.cross_validation.result import CvGlmnet
    from rstyle.penalized.result import GlmnetFit


def path_table(fit: "GlmnetFit", digits: int = 4) -> RFrame:
    path, relaxed = fit.solved_path, fit.solution.relaxed
    columns = {"Df": fit.df.to_numpy(), "%Dev": round_decimals(100 * path.dev_ratio, 2)}
    if relaxed is not None:
        places = np.searchsorted(-relaxed.lambdas, -path.lambdas).clip(max=len(relaxed.lambdas) - 1)
        percent = round_decimals(100 * relaxed.dev_ratio[places], 2)
        columns["%Dev R"] = np.where(relaxed.lambdas[places] == path.lambdas, percent, np.nan)
    return RFrame(columns | {"Lambda": signif(path.lambdas, digits)}, index=pd.RangeIndex(1, len(path.lambdas) + 1))


def path_text(fit: "GlmnetFit", digits: int | None = None) -> str:
    heading = "" if fit.solution.relaxed is None else "Relaxed\n"
    return f"{call_text(fit.call, heading)}{table_text(path_table(fit, digits or fewer_digits()), fewer_digits(2))}"


def choice_table(cv: "CvGlmnet") -> RFrame:
    rows = []
    for choice in cv.choices.values():
        row = [choice.lambda_, choice.place + 1, choice.mean, choice.standard_error, choice.nonzero]
        if cv.gamma_grid:
            row = [choice.gamma, cv.gamma_grid.index(choice.gamma) + 1, *row]
        rows.append(row)
    heads = ["Lambda", "Index", "Measure", "SE", "Nonzero"]
    return RFrame(rows, index=list(cv.choices), columns=["Gamma", "Index", *heads] if cv.gamma_grid else heads)


def cv_text(cv: "CvGlmnet", digits: int | None = None) -> str:
    table = table_text(choice_table(cv), digits or fewer_digits())
    return f"{call_text(cv.call)}Measure: {cv.measure_label} \n\n{table}"


def call_text(call: Call, heading: str = "") -> str:
    one_line = str(call).replace("\n", " ")
    return f"\nCall:  {one_line} \n{heading}\n"


def table_text(table: pd.DataFrame, digits: int) -> str:
    """R's print of an ``anova`` table of plain numbers: each column is rounded to the digits of its largest entry."""
    columns = [zapsmall(column, digits) for column in columns_of(table)]
    return matrix_text(columns, table.index, table.columns, digits=digits, na="")
