"""The score test for unequal error variances (Breusch and Pagan, 1979; Cook and Weisberg, 1983)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rstyle.diagnostics.observations import Observations, linear_model, require_residual_df
from rstyle.errors import ArgumentError, InputError
from rstyle.formulas.code import Formula, carried_variables
from rstyle.linear import LinearModel, model_from
from rstyle.linear.arguments import changed_arguments, inherited_variables
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.tails import upper_chi_squared
from rstyle.numerics.triangle import triangle_of
from rstyle.results import Part, Result, RFrame
from rstyle.rtext.numbers import format_number, format_pvalues
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import public


@dataclass(frozen=True, eq=False, repr=False)
class VarianceTest(Result):
    """A chi-squared test of whether the error variance depends on the formula's terms."""

    r_classes = ("chisqTest",)
    _components = ("formula", "formula.name", "ChiSquare", "Df", "p", "test")
    formula_name = "Variance"
    test = "Non-constant Variance Score Test"

    formula: str
    ChiSquare: float
    Df: float
    p: float

    def _heading(self) -> str:
        return f"{self.test} \nVariance formula: ~ {self.formula.removeprefix('~').strip()} "

    def _text(self) -> str:
        statistic, p = format_number(self.ChiSquare, OPTIONS.digits), format_pvalues([self.p], fewer_digits(2))[0]
        return f"{self._heading()}\nChisquare = {statistic}, Df = {self.Df:g}, p = {p}"

    def _tables(self) -> list[Part]:
        return [self._heading(), RFrame({"Chisquare": [self.ChiSquare], "Df": [self.Df], "p-value": [self.p]})]

    def tidy(self) -> RFrame:
        """One row, with the columns ``statistic``, ``p.value``, ``parameter`` and ``method``."""
        return RFrame([{"statistic": self.ChiSquare, "p.value": self.p, "parameter": self.Df, "method": self.test}])


@public
def ncvTest(model: LinearModel, var_formula: str | None = None, data: TableLike | None = None) -> VarianceTest:
    """Test whether the error variance changes with the fitted values, or with other variables.

    Mirrors R's ``car::ncvTest``, except that rows of weight zero are left out; R counts each as a residual of zero.

    Parameters
    ----------
    model : lm fit
        The model, which may be weighted.
    var_formula : str, optional
        A one-sided formula for the variance, such as ``"~ wt + hp"``; by default the fitted values.
    data : DataFrame, optional
        Where its variables are, with the same rows as the model's data; by default that data.

    Returns
    -------
    VarianceTest
        With the components ``ChiSquare``, ``Df`` and ``p``.

    Examples
    --------
    >>> from rstyle import data, lm, ncvTest
    >>> round(ncvTest(lm("mpg ~ wt", data("mtcars"))).p, 3)
    0.846
    """
    fit = linear_model(model, "ncvTest")
    require_residual_df(fit, "ncvTest")
    if fit.deviance == 0:
        raise InputError("the model fits every row exactly, so there is no variance to test")
    rows = Observations(fit)
    if var_formula is None:
        formula, columns = "~fitted.values", rows.linear_predictor[:, None]
    else:
        formula, columns = _variance_columns(fit, var_formula, data)
        columns = columns[rows.used]
    squares = rows.residuals("pearson") ** 2
    auxiliary = least_squares(triangle_of(columns, squares / squares.mean()), intercept=True)
    df = auxiliary.rank - 1
    if df == 0:
        raise InputError(f"the terms of {formula!r} are constant, so the variance cannot depend on them")
    statistic = float(np.sum(auxiliary.effects[1:] ** 2) / 2)
    return VarianceTest(Formula(formula, {}), statistic, float(df), float(upper_chi_squared(statistic, df)))


def _variance_columns(fit: LinearModel, formula: object, data: TableLike | None) -> tuple[str, np.ndarray]:
    """The formula as R writes it, and its columns on the rows that were fitted."""
    if not isinstance(formula, str) or not formula.lstrip().startswith("~"):
        raise ArgumentError(f'var_formula must be a one-sided formula such as "~ x", not {formula!r}')
    text = f"{fit.terms.response} {formula}"
    changes = {"formula": Formula(text, carried_variables(formula))} | ({} if data is None else {"data": data})
    arguments = changed_arguments(fit.arguments, changes) | {"contrasts": None}
    model = model_from(arguments, inherited_variables(fit.model_data.design.variables, changes), same_rows=True)
    # With other variables, other rows are incomplete.
    wanted = fit.model_data.positions
    distinct, first = np.unique(model.positions, return_index=True)
    if not np.isin(wanted, distinct).all():
        raise InputError(f"the variables of {formula!r} are missing in some rows that were fitted; fit without them")
    right = model.design.formula.removeprefix(f"{fit.terms.response} ~ ")
    return f"~{right}", model.x[first[np.searchsorted(distinct, wanted)]]
