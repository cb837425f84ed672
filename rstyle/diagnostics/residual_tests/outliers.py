"""The Bonferroni test of each studentised residual."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import Observations, require_residual_df
from rstyle.errors import InputError
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.numerics.tails import two_sided_t
from rstyle.results import Part, Result, RFrame
from rstyle.results.by_row import ByRow, by_row
from rstyle.rtext.layout import frame_text
from rstyle.rtext.numbers import as_character, signif
from rstyle.runtime.argument_types import PerRowLike
from rstyle.runtime.arguments import flag, public, real_number
from rstyle.values.labels import positional_labels


@dataclass(frozen=True, eq=False, repr=False)
class OutlierTest(Result):
    """The rows whose Bonferroni p-value is within the cutoff, or else the most extreme one."""

    r_classes = ("outlierTest",)
    _components = ("rstudent", "p", "bonf.p", "signif", "cutoff")

    table: pd.DataFrame
    signif: bool
    cutoff: float

    def _column(self, place: int) -> ByRow:
        return by_row(self.table.iloc[:, place].to_numpy(), self.table.index)

    @property
    def rstudent(self) -> ByRow:
        return self._column(0)

    @property
    def p(self) -> ByRow:
        return self._column(1)

    @property
    def bonf_p(self) -> ByRow:
        return self._column(2)

    def _notes(self) -> list[str]:
        if self.signif:
            return []
        return [f"No Studentized residuals with Bonferroni p < {as_character(self.cutoff)}\nLargest |rstudent|:"]

    def _shown(self, digits: int) -> pd.DataFrame:
        residuals, p, adjusted = self.table.to_numpy().T
        columns = {
            "rstudent": residuals,
            "unadjusted p-value": signif(p, digits),
            "Bonferroni p": signif(np.where(adjusted > 1, np.nan, adjusted), digits),
        }
        return pd.DataFrame(columns, index=pd.Index(list(map(str, self.table.index))))

    def print_text(self, digits: int = 5) -> str:
        return "\n".join([*self._notes(), frame_text(self._shown(digits))])

    def _text(self) -> str:
        return self.print_text()

    def _tables(self) -> list[Part]:
        return [*self._notes(), self._shown(15)]

    def tidy(self) -> RFrame:
        """A row for each reported observation: ``row``, ``statistic``, ``p.value`` and ``adj.p.value``, at most 1."""
        residuals, p, adjusted = self.table.to_numpy().T
        return RFrame(
            {
                "row": list(self.table.index),
                "statistic": residuals,
                "p.value": p,
                "adj.p.value": np.minimum(adjusted, 1),
            }
        )


@public
def outlierTest(
    model: LinearFit, cutoff: float = 0.05, n_max: float = 10, order: bool = True, labels: PerRowLike | None = None
) -> OutlierTest:
    """Test whether each row is an outlier, allowing for the number of rows tested.

    Mirrors R's ``car::outlierTest``.

    Parameters
    ----------
    model : lm or glm fit
        The model. Its studentised residuals are referred to the t distribution, or for a ``glm`` to the normal.
    cutoff : float
        The largest Bonferroni p-value to report. If no row has one so small, the most extreme is reported.
    n_max : float
        The largest number of rows to report.
    order : bool
        Whether to put the most extreme first.
    labels : sequence, optional
        A label for each row, in place of the data's.

    Returns
    -------
    OutlierTest
        With the components ``rstudent``, ``p``, ``bonf_p``, ``signif`` and ``cutoff``.

    Examples
    --------
    >>> from rstyle import data, lm, outlierTest
    >>> outlierTest(lm("mpg ~ wt", data("mtcars")))
    No Studentized residuals with Bonferroni p < 0.05
    Largest |rstudent|:
             rstudent unadjusted p-value Bonferroni p
    Fiat 128 2.537801           0.016788       0.5372
    """
    fit = linear_fit(model, "outlierTest")
    require_residual_df(fit, "outlierTest", 2)
    cutoff, most = real_number(cutoff, "cutoff", 0), real_number(n_max, "n_max", 1)
    rows = Observations(fit)
    names = rows.labels if labels is None else positional_labels(fit.model_data.align(labels, "labels")[rows.used])
    residuals = rows.residuals("rstudent")
    # A row of leverage 1 has no studentised residual, and is not counted among the tests.
    tested = np.flatnonzero(~np.isnan(residuals))
    if not len(tested):
        raise InputError("the model fits every row exactly, so no residual can be studentised")
    residuals = residuals[tested]
    p = two_sided_t(residuals, fit.df_residual - 1 if isinstance(fit, LinearModel) else np.inf)
    chosen = np.flatnonzero(len(p) * p <= cutoff)
    if flag(order, "order"):
        chosen = chosen[np.argsort(-np.abs(residuals[chosen]), kind="stable")]
    is_significant = len(chosen) > 0
    chosen = chosen[: int(min(most, len(p)))] if is_significant else np.abs(residuals).argmax(keepdims=True)
    columns = {"rstudent": residuals[chosen], "p": p[chosen], "bonf.p": len(p) * p[chosen]}
    return OutlierTest(pd.DataFrame(columns, index=names[tested[chosen]]), is_significant, cutoff)
