"""``rank_predictors``: the response regressed on each term by itself."""

import numpy as np
from scipy import special

from rstyle.design import ModelData, build_model
from rstyle.errors import InputError
from rstyle.numerics.blocks import Rows
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.moments import has_cancelled
from rstyle.numerics.triangle import triangle_of
from rstyle.results import RFrame
from rstyle.runtime.argument_types import ContrastsLike, FormulaLike, NaActionLike, PerRowLike, RowsLike, TableLike
from rstyle.runtime.arguments import public

_COLUMNS_AT_ONCE = 64
# Below this share of the total, a residual sum of squares found by subtraction has lost too many digits.
_LEAST_UNEXPLAINED = 1e-4


@public
def rank_predictors(
    formula: FormulaLike,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    na_action: NaActionLike = "na.omit",
    *,
    contrasts: ContrastsLike | None = None,
) -> RFrame:
    """Rank the terms of a formula by how much of the response each explains alone.

    R has no such function; each row is what ``summary(lm(y ~ term))`` gives. A row with a missing value in any variable
    is left out of every regression, so that all are on the same rows and can be compared.

    A factor is ranked as a whole. A term of several columns has no single ``estimate``, and its ``statistic`` is the
    square root of its F statistic. A constant term has an ``r.squared`` of 0, and NaN in the other columns.

    Parameters
    ----------
    formula : str
        The response and the candidates, such as ``"y ~ ."``. It must keep the intercept. An offset is honoured.
    data : DataFrame or dict, optional
        Where the variables are looked up, before the caller's own.
    subset, weights, na_action, contrasts : optional
        As in ``lm``.

    Returns
    -------
    DataFrame
        ``estimate``, ``statistic``, ``p.value`` and ``r.squared``, with a row for each term, best first.

    Examples
    --------
    >>> from rstyle import data, rank_predictors
    >>> rank_predictors("mpg ~ qsec + wt + factor(cyl)", data("mtcars")).round(3)
                 estimate  statistic  p.value  r.squared
    wt             -5.344     -9.559    0.000      0.753
    factor(cyl)       NaN      6.301    0.000      0.732
    qsec            1.412      2.525    0.017      0.175
    """
    model = build_model(formula, data, subset=subset, weights=weights, na_action=na_action, contrasts=contrasts)
    if not model.intercept:
        raise InputError("rank_predictors() fits each term with an intercept; take '- 1' or '0 +' out of the formula")
    if not model.design.terms.labels:
        raise InputError(f"the formula {formula!r} has no term to rank; 'y ~ .' stands for all other columns")
    response = triangle_of(model.x[:, :0], model.y_less_offset, model.weights)
    total = float(np.sum(response.factor**2))
    if total == 0:
        raise InputError(f"the response {model.response_name!r} does not vary, so no term can explain it")
    results, terms, factors = _regressions(model, total), model.design.terms, set(model.design.contrasts)
    # In y ~ a * b, the columns of a:b leave out what a and b explain. So that term is coded again, as in y ~ a:b.
    for number in [i for i, term in enumerate(terms.variable_sets) if len(term) > 1 and term & factors]:
        alone = terms.formula_of([terms.labels[number]])
        own = build_model(alone, data, subset=model.as_subset(), weights=weights, variables=model.design.variables)
        results[:, number] = _regression(own.x, own)
    estimate, df, explained, unexplained = results
    residual_df = response.rows - 1 - df
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.where(residual_df > 0, (explained / df) / (unexplained / residual_df), np.nan)
    columns = {
        "estimate": estimate,
        "statistic": np.where(estimate < 0, -1, 1) * np.sqrt(ratio),
        "p.value": special.fdtrc(df, residual_df, ratio),
        "r.squared": explained / (explained + unexplained),
    }
    return RFrame(columns, index=list(model.design.terms.labels)).iloc[np.argsort(-explained, kind="stable")]


def _regressions(model: ModelData, total: float) -> np.ndarray:
    """Four rows: each term's slope, degrees of freedom, and explained and residual sums of squares."""
    design = model.design
    bounds = np.searchsorted(design.assign, np.arange(1, len(design.terms.labels) + 2))
    squares, products, cancelled = _scatter_with_response(model)[:, bounds[:-1]]
    slope = products / np.where(squares > 0, squares, np.nan)
    explained = np.nan_to_num(slope * products)
    results = np.array([slope, squares > 0, explained, total - explained])
    inexact = (cancelled > 0) | (total - explained < _LEAST_UNEXPLAINED * total)
    for term in np.flatnonzero((np.diff(bounds) > 1) | inexact):
        results[:, term] = _regression(model.x[:, bounds[term] : bounds[term + 1]], model)
    return results


def _regression(columns: np.ndarray, model: ModelData) -> tuple[float, int, float, float]:
    """The same four measures for one term, from its own factorisation."""
    solution = least_squares(triangle_of(columns, model.y_less_offset, model.weights), True)
    effects = solution.effects[1:]
    slope = solution.estimates[1] if columns.shape[1] == len(effects) == 1 else np.nan
    return slope, len(effects), effects @ effects, solution.rss


def _scatter_with_response(model: ModelData) -> np.ndarray:
    """Three rows: each column's centred sum of squares and product with the response, and 1 where they lost digits."""
    y, parts = model.y_less_offset, []
    for start in range(0, model.x.shape[1], _COLUMNS_AT_ONCE):
        rows = Rows.of(model.x[:, start : start + _COLUMNS_AT_ONCE], y, model.weights)
        sums, squares, products = np.zeros((3, rows.width + 1))
        for block in rows.blocks(rows.typical()):
            sums += block[:, 0] @ block
            squares += np.einsum("ij,ij->j", block, block)
            products += block[:, -1] @ block
        centred = squares - sums**2 / sums[0]
        cancelled = has_cancelled(squares, centred)
        parts.append(np.array([centred, products - sums * sums[-1] / sums[0], cancelled | cancelled[-1]])[:, 1:-1])
    return np.hstack(parts)
