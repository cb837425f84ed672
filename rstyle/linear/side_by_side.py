"""``compare_fits``: the estimates of several fits, with their confidence limits, in one table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.intervals import confidence_level
from rstyle.linear.result import LinearModel
from rstyle.linear.tidiers import tidy_coefficients
from rstyle.results import Part, Result, RFrame
from rstyle.rtext.layout import matrix_text
from rstyle.rtext.numbers import format_numbers
from rstyle.rtext.report_cells import written_columns
from rstyle.rtext.reports import REPORT_DIGITS
from rstyle.runtime.arguments import flag, positions, public, unwrapped

_LIMITED = ["estimate", "conf.low", "conf.high"]
_FIXED_EXPONENTS = range(-4, 7)


@dataclass(frozen=True, eq=False)
class _Model:
    coefficients: pd.DataFrame  # broom's columns
    measure: str  # what an estimate is, such as "odds ratios"
    nobs: int


@dataclass(frozen=True, eq=False, repr=False)
class FitComparison(Result):
    """Several fits side by side. ``tidy`` gives the numbers."""

    r_classes = ("compare_fits",)

    models: Mapping[str, _Model]
    terms: Mapping[str, str]  # the coefficients that are shown, and their labels
    level: float
    p_values: bool

    def tidy(self) -> RFrame:
        """A row for each coefficient of each fit, with the column ``model`` and then broom's."""
        tables = {name: model.coefficients for name, model in self.models.items()}
        table = pd.concat(tables, names=["model"]).reset_index("model")
        return RFrame(table[table["term"].isin(list(self.terms))].reset_index(drop=True))

    def _cells(self, digits: int) -> pd.DataFrame:
        heads, columns = [], []
        for name, model in self.models.items():
            table = model.coefficients[model.coefficients["term"].isin(list(self.terms))].set_index("term")
            estimates = [_with_limits(numbers, digits) for numbers in table[_LIMITED].to_numpy()]
            heads.append(name)
            columns.append([*self._by_term(table.index, estimates), str(model.nobs)])
            if self.p_values:
                (p_values,) = written_columns(table["p.value"], min(digits, 2), index=False)
                heads.append("p")
                columns.append([*self._by_term(table.index, p_values.cells), ""])
        return pd.DataFrame(columns, index=heads, columns=[*self.terms.values(), "Observations"]).T

    def _by_term(self, terms: pd.Index, cells: list[str]) -> list[str]:
        found = dict(zip(terms, cells, strict=True))
        return [found.get(term, "") for term in self.terms]

    def _note(self) -> str:
        measures = {name: model.measure for name, model in self.models.items()}
        subject = ", ".join(f"{measure} for {name}" for name, measure in measures.items())
        if len(set(measures.values())) == 1:
            subject = next(iter(measures.values()))
        return f"{subject[0].upper()}{subject[1:]}, with {100 * self.level:g}% confidence limits."

    def print_text(self, digits: int = REPORT_DIGITS) -> str:
        cells = self._cells(digits)
        table = matrix_text(list(cells.to_numpy(dtype=str).T), cells.index, cells.columns, quote=False, right=True)
        return f"{table}\n{self._note()}"

    def _text(self) -> str:
        return self.print_text()

    def _tables(self) -> list[Part]:
        return [self._cells, self._note()]


@public
def compare_fits(
    *fits: object,
    names: Sequence[str] | None = None,
    exponentiate: bool = False,
    level: float = 0.95,
    terms: Sequence[str] | Mapping[str, str] | None = None,
    p_values: bool = False,
) -> FitComparison:
    """Set several fits side by side, with each estimate and its confidence limits.

    R has no such function. The limits are those of ``confint``, so a ``glm`` has the profile likelihood's.

    Parameters
    ----------
    *fits : lm or glm fits, or statsmodels' PHReg fits
        The fits, or one list of them, or one dict of them by name.
    names : list of str, optional
        A heading for each fit's column. By default they are "Model 1", "Model 2" and so on.
    exponentiate : bool
        Whether to exponentiate the estimates and limits, which gives odds, rate or hazard ratios.
    level : float
        The confidence level.
    terms : list or dict, optional
        The coefficients to show, in order; a dict also gives each a label. By default all are shown.
    p_values : bool
        Whether each fit also has a column of p-values.

    Returns
    -------
    FitComparison
        It prints as a table, and has ``to_markdown``, ``to_html``, ``to_latex`` and ``tidy``. A coefficient that a fit
        lacks is blank, and one that is aliased is NA.

    Examples
    --------
    >>> from rstyle import compare_fits, data, lm
    >>> cars = data("mtcars")
    >>> compare_fits({"Crude": lm("mpg ~ wt", cars), "Adjusted": lm("mpg ~ wt + am", cars)}, terms=["wt"])
                                   Crude                Adjusted
    wt           -5.344 (-6.486, -4.203) -5.353 (-6.965, -3.741)
    Observations                      32                      32
    Estimates, with 95% confidence limits.
    """
    level, exponentiate = confidence_level(level), flag(exponentiate, "exponentiate")
    models = {name: _model(unwrapped(fit), name, level, exponentiate) for name, fit in _by_name(fits, names).items()}
    known = list(dict.fromkeys(term for model in models.values() for term in model.coefficients["term"]))
    return FitComparison(models, _labels(terms, known), level, flag(p_values, "p_values"))


def _by_name(fits: Sequence[object], names: Sequence[str] | None) -> dict[str, object]:
    if len(fits) == 1 and isinstance(fits[0], Mapping):
        named = fits[0]
        fits = list(named.values())
        if names is None:
            names = list(named)
    elif len(fits) == 1 and isinstance(fits[0], list | tuple):
        fits = fits[0]
    if not fits:
        raise ArgumentError("compare_fits() needs at least one fit")
    if names is None:
        names = [f"Model {number}" for number in range(1, len(fits) + 1)]
    heads = [str(name) for name in np.atleast_1d(names)]
    if len(heads) != len(fits) or len(set(heads)) != len(fits):
        raise InputError(f"names must hold a different name for each of the {len(fits)} fits, not {heads}")
    return dict(zip(heads, fits, strict=True))


def _labels(terms: Sequence[str] | Mapping[str, str] | None, known: list[str]) -> dict[str, str]:
    if terms is None:
        return {term: term for term in known}
    labels = terms if isinstance(terms, Mapping) else {}
    places = positions(list(labels) or terms, len(known), "terms", known)
    return {known[place]: str(labels.get(known[place], known[place])) for place in places}


def _model(fit: object, name: str, level: float, exponentiate: bool) -> _Model:
    if isinstance(fit, LinearModel | GeneralizedLinearModel):
        table = fit.summary().tidy(conf_int=True, conf_level=level, exponentiate=exponentiate)
        ratios, nobs = _ratios(fit), fit.nobs()
    else:
        table, nobs = _cox_coefficients(fit, name, level, exponentiate)
        ratios = "hazard ratios"
    if not table["term"].is_unique:
        raise InputError(f"{name} has two coefficients of one name, so they cannot be matched with the other fits'")
    return _Model(pd.DataFrame(table), ratios if exponentiate else "estimates", nobs)


def _ratios(fit: LinearModel | GeneralizedLinearModel) -> str:
    """What the exponentials of the fit's coefficients are called."""
    if isinstance(fit, GeneralizedLinearModel):
        family, link = fit.family.family.removeprefix("quasi"), fit.family.link
        if link == "logit":
            return "odds ratios"
        if link == "log":
            return {"poisson": "rate ratios", "binomial": "risk ratios"}.get(family, "ratios of means")
    return "exponentiated estimates"


def _cox_coefficients(fit: object, name: str, level: float, exponentiate: bool) -> tuple[RFrame, int]:
    from statsmodels.duration.hazard_regression import PHRegResults

    if not isinstance(fit, PHRegResults):
        hint = "; its refit() gives one" if hasattr(type(fit), "refit") else ""
        raise ArgumentError(f"{name} must be an lm, a glm or a PHReg fit, not a {type(fit).__name__}{hint}")
    tests = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues])
    limits = np.asarray(fit.conf_int(1 - level))
    return tidy_coefficients(pd.Index(fit.model.exog_names), tests, limits, exponentiate), len(fit.model.endog)


def _with_limits(numbers: np.ndarray, digits: int) -> str:
    if np.isnan(numbers[0]):
        return "NA"
    estimate, low, high = (_figures(number, digits) for number in numbers)
    return f"{estimate} ({low}, {high})"


def _figures(number: float, digits: int) -> str:
    """The number to that many significant digits, with its trailing zeros, as in 1.00.

    An estimate and its limits are formatted one by one, because they may differ greatly in size.
    """
    if number == 0 or not np.isfinite(number):
        return format_numbers([number])[0]
    scientific = f"{number:.{digits - 1}e}"
    exponent = int(scientific.partition("e")[2])
    return f"{number:.{max(0, digits - 1 - exponent)}f}" if exponent in _FIXED_EXPONENTS else scientific
