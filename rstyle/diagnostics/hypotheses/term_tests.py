"""Type II and type III tests of a model's terms (Fox, Applied Regression Analysis, chapters 8 and 15)."""

from __future__ import annotations

import sys
from dataclasses import dataclass

import numpy as np

from rstyle.diagnostics.hypotheses.covariances import CovarianceLike, covariance_root, wald_squares
from rstyle.diagnostics.observations import Observations, column_terms, require_residual_df
from rstyle.errors import ArgumentError, InputError, warn
from rstyle.linear import AnovaTable, GeneralizedLinearModel, LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.numerics.batches import fit_subsets
from rstyle.numerics.least_squares import least_squares, model_factor
from rstyle.numerics.tails import upper_chi_squared, upper_f
from rstyle.numerics.triangle import Triangle
from rstyle.runtime.arguments import flag, match_option, public

_TYPES = {"II": "II", "2": "II", "III": "III", "3": "III"}
_ESTIMATES = {"pearson": "Pearson residuals", "dispersion": "estimated dispersion", "deviance": "deviance"}


@dataclass(frozen=True, eq=False)
class Comparison:
    """One row of the table. The masks are over the coefficients."""

    label: str
    tested: np.ndarray
    ignored: np.ndarray  # the terms that contain the tested one, which a type II test leaves out of both models


@public
def Anova(
    mod: LinearFit,
    error: LinearFit | None = None,
    type: str | int = "II",
    white_adjust: bool | str = False,
    vcov_: CovarianceLike | None = None,
    singular_ok: bool | None = None,
    *,
    test_statistic: str | None = None,
    error_estimate: str = "pearson",
    test: str | None = None,
) -> AnovaTable:
    """Test each term of a model after the others, whatever their order.

    Mirrors R's ``car::Anova``. An ``lm`` is not fitted again, so the time does not grow with its rows.

    Parameters
    ----------
    mod : lm or glm fit
        The model.
    error : lm or glm fit, optional
        A model whose residuals give the error of the F tests.
    type : {"II", "III", 2, 3}
        Type II tests a term after all the others except those that contain it, so ``a`` is tested after ``b`` but not
        after ``a:b``. Type III tests it after all the others, and is only sensible with contrasts that sum to zero,
        such as ``"contr.sum"``.
    white_adjust : bool or {"hc0", "hc1", "hc2", "hc3", "hc4"}
        For an ``lm``, whether to allow for unequal variances. True is ``"hc3"``.
    vcov_ : matrix or function, optional
        The coefficients' covariance for Wald tests, or a function that makes it from the model.
    singular_ok : bool, optional
        Whether aliased coefficients are allowed. By default they are allowed only for type II.
    test_statistic, test : {"LR", "Wald", "F"}, optional
        For a ``glm``, the test; by default the likelihood ratio.
    error_estimate : {"pearson", "dispersion", "deviance"}
        For the F tests of a ``glm``, what estimates the dispersion.

    Returns
    -------
    DataFrame
        It prints as R's table.

    Examples
    --------
    >>> from rstyle import Anova, data, lm
    >>> table = Anova(lm("mpg ~ wt * factor(cyl)", data("mtcars")))
    >>> table["Sum Sq"].round(1).tolist()
    [118.2, 95.3, 27.2, 155.9]
    """
    fit = linear_fit(mod, "Anova")
    kind = _type_name(type, fit)
    has_aliases = bool(fit.solution.aliased.any())
    if singular_ok is None:
        singular_ok = kind == "II"
    if has_aliases and not flag(singular_ok, "singular_ok"):
        raise InputError("there are aliased coefficients in the model; drop their terms, or give singular_ok=True")
    error_fit = fit if error is None else linear_fit(error, "Anova")
    statistic = _statistic_name(fit, test if test_statistic is None else test_statistic)
    root = covariance_root(fit, vcov_, white_adjust)
    if error is not None and (statistic != "F" or root is not None):
        raise ArgumentError("error applies to plain F tests alone")
    if statistic == "F" or fit.dispersion_df != np.inf:
        require_residual_df(error_fit, "Anova")
    if isinstance(fit, LinearModel) and root is None:
        return _variance_table(fit, kind, error_fit)
    if isinstance(fit, LinearModel) or statistic == "Wald":
        return _wald_table(fit, kind, root)
    if root is not None:
        raise ArgumentError('vcov_ applies to Wald tests alone; give test_statistic="Wald"')
    if statistic == "LR":
        return _likelihood_table(fit, kind)
    return _deviance_f_table(fit, kind, error_fit, match_option(error_estimate, tuple(_ESTIMATES), "error_estimate"))


def _type_name(given: object, fit: LinearFit) -> str:
    spelling = f"{given:g}" if isinstance(given, int | float | np.number) else str(given)
    if spelling not in _TYPES:
        raise InputError(f'type must be "II", "III", 2 or 3, not {given!r}')
    if fit.terms.labels:
        return _TYPES[spelling]
    if not fit.model_data.intercept:
        raise InputError("the model has no terms to test")
    if _TYPES[spelling] == "II":
        warn("the model contains only an intercept: Type III test substituted")
    return "III"


def _statistic_name(fit: LinearFit, given: str | None) -> str:
    options = ("F",) if isinstance(fit, LinearModel) else ("LR", "Wald", "F")
    return options[0] if given is None else match_option(given, options, "test_statistic")


def _comparisons(fit: LinearFit, kind: str, with_intercept: bool) -> list[Comparison]:
    terms, members = column_terms(fit), [set(term) for term in fit.terms.members]
    comparisons = []
    if kind == "III" and with_intercept and fit.model_data.intercept:
        comparisons.append(Comparison("(Intercept)", terms == -1, np.zeros(len(terms), bool)))
    for place, label in enumerate(fit.terms.labels):
        containing = [i for i, other in enumerate(members) if kind == "II" and members[place] < other]
        comparisons.append(Comparison(label, terms == place, np.isin(terms, containing)))
    return comparisons


def _wald_gains(fit: LinearFit, comparisons: list[Comparison], root: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The degrees of freedom and statistic of each comparison, for a fit without aliased columns."""
    df, gains = np.array([row.tested.sum() for row in comparisons]), np.empty(len(comparisons))
    for place, row in enumerate(comparisons):
        order = np.concatenate([np.flatnonzero(row.ignored), np.flatnonzero(row.tested)])
        gains[place] = wald_squares(root[order], fit.solution.estimates[order])[row.ignored.sum() :].sum()
    return df, gains


def _nested_gains(fit: LinearFit, comparisons: list[Comparison], kind: str) -> tuple[np.ndarray, np.ndarray]:
    """The rank and the fall in deviance that each comparison's term adds. Each distinct model is fitted once."""
    if not comparisons:
        raise InputError('the model has no terms to test; for its intercept, give test_statistic="Wald"')
    pairs = [(~row.ignored, ~(row.ignored | row.tested)) for row in comparisons]
    masks = {mask.tobytes(): mask for pair in pairs for mask in pair}
    if isinstance(fit, LinearModel):
        fitted = dict(zip(masks, _smaller_linear_models(fit, list(masks.values())), strict=True))
    else:
        model = fit.model_data
        smaller = {key: mask[int(model.intercept) :] for key, mask in masks.items() if not mask.all()}
        fitted = dict.fromkeys(masks, (fit.rank, fit.deviance))
        fitted.update(
            zip(smaller, fit_subsets(model.x, model.intercept, fit.problem, [*smaller.values()]), strict=True)
        )
    larger, reduced = (np.array([fitted[pair[side].tobytes()] for pair in pairs]) for side in (0, 1))
    df, gains = larger[:, 0] - reduced[:, 0], np.maximum(reduced[:, 1] - larger[:, 1], 0)
    gains[df == 0] = np.nan if kind == "II" else 0.0
    return df, gains


def _smaller_linear_models(fit: LinearModel, masks: list[np.ndarray]) -> list[tuple[int, float]]:
    """The rank and the residual sum of squares, less a constant, of each model, from the fit's triangular factor."""
    solution = fit.solution
    if solution.source is None:
        factor = np.column_stack([solution.factor, solution.effects])
    else:
        factor = model_factor(solution.source, solution.intercept)
    models = []
    for mask in masks:
        columns = factor[:, np.append(mask, True)]
        smaller = least_squares(Triangle(solution.rows, 0.0, np.zeros(columns.shape[1]), columns), intercept=False)
        models.append((smaller.rank, smaller.rss))
    return models


def _heading(fit: LinearFit, kind: str, title: str = "Analysis of Deviance Table") -> str:
    return f"{title} (Type {kind} tests)\n\nResponse: {fit.terms.response}"


def _per_df(gains: np.ndarray, df: np.ndarray) -> np.ndarray:
    return gains / np.where(df > 0, df, np.nan)


def _f_table(
    comparisons: list[Comparison],
    gains: tuple[np.ndarray, np.ndarray],
    error: tuple[int, float],
    head: str,
    heading: str,
) -> AnovaTable:
    (df, squares), (error_df, error_squares) = gains, error
    if error_squares == 0:
        raise InputError("the residual sum of squares is 0, so there is nothing to test the terms against")
    ratios = _per_df(squares, df) / (error_squares / error_df)
    columns = {
        "Sum Sq": [*squares, error_squares],
        "Df": [*df, error_df],
        head: [*ratios, np.nan],
        "Pr(>F)": [*upper_f(ratios, df, error_df), np.nan],
    }
    return AnovaTable.of(columns, [*(row.label for row in comparisons), "Residuals"], heading)


def _variance_table(fit: LinearModel, kind: str, error: LinearFit) -> AnovaTable:
    has_aliases = bool(fit.solution.aliased.any())
    comparisons = _comparisons(fit, kind, with_intercept=not has_aliases)
    if has_aliases:
        note = "Note: model has aliased coefficients\n      sums of squares computed by model comparison"
        print(note, file=sys.stderr)
        gains = _nested_gains(fit, comparisons, kind)
    else:
        gains = _wald_gains(fit, comparisons, fit.solution.inverse)
    head = "F values" if has_aliases and kind == "III" else "F value"
    return _f_table(comparisons, gains, (error.df_residual, error.deviance), head, _heading(fit, kind, "Anova Table"))


def _wald_table(fit: LinearFit, kind: str, root: np.ndarray | None) -> AnovaTable:
    if fit.solution.aliased.any():
        raise InputError("there are aliased coefficients in the model, so its terms have no Wald tests")
    comparisons = _comparisons(fit, kind, with_intercept=True)
    df, gains = _wald_gains(fit, comparisons, fit.sigma() * fit.solution.inverse if root is None else root)
    labels = [row.label for row in comparisons]
    if isinstance(fit, GeneralizedLinearModel):
        columns = {"Df": df, "Chisq": gains, "Pr(>Chisq)": upper_chi_squared(gains, df)}
        return AnovaTable.of(columns, labels, _heading(fit, kind))
    ratios = np.append(gains / df, np.nan)
    df = np.append(df, fit.df_residual)
    columns = {"Df": df, "F": ratios, "Pr(>F)": upper_f(ratios, df, fit.df_residual)}
    return AnovaTable.of(columns, [*labels, "Residuals"], _heading(fit, kind))


def _likelihood_table(fit: GeneralizedLinearModel, kind: str) -> AnovaTable:
    comparisons = _comparisons(fit, kind, with_intercept=False)
    df, gains = _nested_gains(fit, comparisons, kind)
    statistics = np.where(df > 0, gains / fit.dispersion, np.nan)
    columns = {"LR Chisq": statistics, "Df": df, "Pr(>Chisq)": upper_chi_squared(statistics, df)}
    return AnovaTable.of(columns, [row.label for row in comparisons], _heading(fit, kind))


def _deviance_f_table(fit: GeneralizedLinearModel, kind: str, error: LinearFit, estimate: str) -> AnovaTable:
    if estimate == "dispersion" and error.dispersion_df == np.inf:
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1")
        estimate = "pearson"
    if estimate == "pearson":
        squares = float(np.sum(Observations(error).residuals("pearson") ** 2))
    else:
        squares = error.deviance if estimate == "deviance" else error.dispersion * error.df_residual
    comparisons = _comparisons(fit, kind, with_intercept=False)
    heading = f"{_heading(fit, kind)}\nError estimate based on {_ESTIMATES[estimate]} \n"
    head = "F value" if kind == "II" else "F values"
    return _f_table(comparisons, _nested_gains(fit, comparisons, kind), (error.df_residual, squares), head, heading)
