"""Tests of whether a variable's square would improve a model. For the fitted values, this is Tukey's test."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import Observations
from rstyle.linear import GeneralizedLinearModel
from rstyle.numerics.batches import fit_subsets
from rstyle.numerics.tails import two_sided_t, upper_chi_squared
from rstyle.results import RFrame, RMatrix
from rstyle.rtext.coefficient_table import LEGEND, stars
from rstyle.rtext.layout import justify, matrix_text, widest
from rstyle.rtext.numbers import format_numbers, format_pvalues, round_decimals
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.rtext.terminal import printable

TUKEY = "Tukey test"
_ROUNDING = 1e-12
_HEADS = ["Test stat", "Pr(>|Test stat|)"]


class CurvatureTests(RMatrix):
    """A statistic and p-value for each term. A term without a test, such as a factor, has NaN."""

    def starred_text(self) -> str:
        """The table as ``residualPlots`` prints it."""
        statistics, p = self.to_numpy().T
        digits = fewer_digits(2)
        places = min(5, digits - 1)
        shown = [format_numbers(round_decimals(statistics, places), digits), format_pvalues(p, places)]
        cells = np.array(shown, dtype=object)
        cells[:, np.isnan(statistics)] = ""
        columns = list(cells.astype(str))
        if not OPTIONS.show_signif_stars or not (p < 0.1).any():
            return matrix_text(columns, self.index, _HEADS, quote=False, right=True)
        codes = stars(p)
        columns.append(np.array(justify(codes, widest(codes), right=False)))
        table = matrix_text(columns, self.index, [*_HEADS, ""], quote=False, right=True)
        return f"{table}\n---\n{printable(LEGEND)}"

    def tidy(self) -> RFrame:
        """A row for each term, with the columns ``term``, ``statistic`` and ``p.value``."""
        statistics, p = self.to_numpy().T
        return RFrame({"term": self.index, "statistic": statistics, "p.value": p})


def curvature_tests(rows: Observations, variables: Mapping[str, np.ndarray | None]) -> CurvatureTests:
    """The test of each variable's square. One that is None has no test, and the one named `TUKEY` is a normal test."""
    table = pd.DataFrame(np.nan, index=list(variables), columns=_HEADS)
    tested = {name: values for name, values in variables.items() if values is not None}
    fit = rows.fit
    if tested and fit.df_residual > 1:
        squares = np.column_stack(list(tested.values())) ** 2
        if isinstance(fit, GeneralizedLinearModel):
            statistics = _likelihood_ratios(fit, rows, squares)
            p = upper_chi_squared(statistics, 1)
        else:
            statistics = _t_statistics(rows, squares)
            is_tukey = np.array(list(tested)) == TUKEY
            p = np.where(is_tukey, two_sided_t(statistics, np.inf), two_sided_t(statistics, fit.df_residual - 1))
        table.loc[list(tested)] = np.column_stack([statistics, p])
    return CurvatureTests(table)


def _t_statistics(rows: Observations, columns: np.ndarray) -> np.ndarray:
    """The t statistic that each column would have if it were added to the model. It is NaN for an aliased one."""
    rest = rows.unexplained(columns)
    lengths = np.linalg.norm(rest, axis=0)
    # The square of a variable that is far from zero is nearly in the model, but not to within rounding.
    lengths[lengths <= _ROUNDING * np.sqrt(rows.weights @ columns**2)] = np.nan
    effects = rows.residuals("pearson") @ rest / lengths
    with np.errstate(divide="ignore", invalid="ignore"):
        return effects / np.sqrt(np.maximum(rows.fit.deviance - effects**2, 0) / (rows.fit.df_residual - 1))


def _likelihood_ratios(fit: GeneralizedLinearModel, rows: Observations, columns: np.ndarray) -> np.ndarray:
    own, count = rows.x.shape[1], columns.shape[1]
    masks = np.hstack([np.ones((count, own), bool), np.eye(count, dtype=bool)])
    problem = fit.problem.take(np.flatnonzero(rows.all_weights > 0))
    larger = fit_subsets(np.hstack([rows.x, columns]), fit.model_data.intercept, problem, list(masks))
    ranks, deviances = np.array(list(larger)).T
    return np.where(ranks > fit.rank, np.maximum(fit.deviance - deviances, 0) / fit.dispersion, 0.0)
