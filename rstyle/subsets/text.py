"""Subset selections as R prints them, and as the parts of a report."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.results import Call, Part
from rstyle.rtext.layout import columns_of, frame_text, matrix_text, missingness_lines
from rstyle.rtext.options import OPTIONS

if TYPE_CHECKING:
    from rstyle.subsets.cv_result import CrossValidatedSubsets, CrossValidationSummary
    from rstyle.subsets.result import SubsetSelection
    from rstyle.subsets.summaries import SubsetSummary

_TITLE = "Subset selection object"
_CV_DIGITS = 4


def selection_text(fit: SubsetSelection) -> str:
    forced = _forced(fit)
    table = matrix_text(columns_of(forced), forced.index, forced.columns)
    return "\n".join([*_heading(fit), table, *_search(fit)])


def selection_tables(fit: SubsetSelection) -> list[Part]:
    return ["\n".join(_heading(fit)), _forced(fit), "\n".join(_search(fit))]


def summary_text(summary: SubsetSummary) -> str:
    cells, labels, names = summary.table()
    table = matrix_text(list(cells.T), labels, names) if summary.shows_matrix else "NULL"
    return f"{selection_text(summary.obj)}\n{table}"


def summary_tables(summary: SubsetSummary) -> list[Part]:
    cells, labels, names = summary.table()
    stars = [pd.DataFrame(cells, labels, names)] if summary.shows_matrix else []
    heading = [*_heading(summary.obj), *_search(summary.obj), *_missingness(summary.obj)]
    return ["\n".join(heading), *stars, summary.criteria().set_axis(labels)]


def cv_text(cv: CrossValidatedSubsets) -> str:
    return f"\n{_cv_heading(cv)}\n\n{frame_text(_choices(cv), _CV_DIGITS)}"


def cv_tables(cv: CrossValidatedSubsets) -> list[Part]:
    return [_cv_heading(cv), _choices(cv)]


def cv_summary_text(summary: CrossValidationSummary) -> str:
    table = frame_text(summary.errors, _CV_DIGITS, row_names=False)
    return f"\n{_cv_heading(summary.cv)}\n\n{table}\n\n{_selected(summary)}"


def cv_summary_tables(summary: CrossValidationSummary) -> list[Part]:
    return [_cv_heading(summary.cv), summary.errors, _selected(summary)]


def _selected(summary: CrossValidationSummary) -> str:
    lines = [f"{rule}: {', '.join(names)}" for rule, names in summary.selected.items()]
    filled = [textwrap.fill(line, OPTIONS.width, subsequent_indent="    ") for line in lines]
    return "\n".join([*filled, *_missingness(summary.cv.fit)])


def _missingness(fit: SubsetSelection) -> list[str]:
    return missingness_lines(fit.model_data.n_omitted)


def _heading(fit: SubsetSelection) -> list[str]:
    # R names the method in the call, and gives no call for a matrix.
    call = [f"Call: {_call(fit, 'regsubsets.formula')}"] if fit.model_data.design.from_formula else []
    intercept = " (and intercept)" if fit.intercept else ""
    return [_TITLE, *call, f"{len(fit.plan.names)} Variables {intercept}"]


def _call(fit: SubsetSelection, name: str) -> str:
    """The call. In the formula form it reads ``regsubsets(y ~ ., data = d)``, and not ``(x = y ~ ., y = d)``."""
    if not fit.model_data.design.from_formula:
        return str(fit.call)
    arguments = {"data" if key == "y" else key: value for key, value in fit.call.arguments.items()}
    return str(Call(name, arguments)).replace("(x = ", "(", 1)


def _forced(fit: SubsetSelection) -> pd.DataFrame:
    first = int(fit.intercept)
    flags = np.column_stack([fit.force_in, fit.force_out])
    return pd.DataFrame(flags[first:], fit.xnames[first:], ["Forced in", "Forced out"])


def _search(fit: SubsetSelection) -> list[str]:
    method = "'sequential replacement'" if fit.method == "seqrep" else fit.method
    return [f"{fit.nbest} subsets of each size up to {fit.nvmax - fit.intercept}", f"Selection Algorithm: {method}"]


def _cv_heading(cv: CrossValidatedSubsets) -> str:
    return f"Call:  {_call(cv.fit, 'cv.regsubsets')}\n\nMeasure: {cv.name}"


def _choices(cv: CrossValidatedSubsets) -> pd.DataFrame:
    sizes = [cv.size_min, cv.size_1se]
    columns = {"Size": sizes, "Measure": cv.cvm.loc[sizes].to_numpy(), "SE": cv.cvsd.loc[sizes].to_numpy()}
    return pd.DataFrame(columns, index=["min", "1se"])
