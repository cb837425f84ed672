"""``vif``: from a fit, or a formula and data, to variance inflation factors."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from rstyle.design import ModelData, build_model
from rstyle.diagnostics.inflation import Collinearity
from rstyle.diagnostics.predictors import predictor_groups
from rstyle.diagnostics.result import InflationTable, InflationVector, inflation_result
from rstyle.errors import ArgumentError, InputError, listing, warn
from rstyle.linear import GeneralizedLinearModel, LinearModel
from rstyle.linear.estimates import LinearFit
from rstyle.numerics.least_squares import LeastSquares, least_squares
from rstyle.runtime.argument_types import ContrastsLike, FormulaLike, NaActionLike, PerRowLike, RowsLike, TableLike
from rstyle.runtime.arguments import match_option, public

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

_INTERACTION_HINT = "this model has interactions, which inflate their own main effects; consider type='predictor'"
_NO_NAMES = "--  "


@public
def vif(
    mod: LinearFit | FormulaLike | ResultsWrapper,
    data: TableLike | None = None,
    type: str = "terms",
    *,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    na_action: NaActionLike = "na.omit",
    contrasts: ContrastsLike | None = None,
) -> InflationVector | InflationTable:
    """Variance inflation factors: how much collinearity widens the variance of each term's coefficients.

    Mirrors R's ``car::vif``. A term of several columns gets the generalised factor of Fox and Monette (1992).

    Parameters
    ----------
    mod : lm or glm fit, fitted statsmodels model, or str
        The model. A formula needs no response, and nothing is fitted for it.
    data : DataFrame or dict, optional
        For a formula, where its variables are looked up. After a fit, the second argument is ``type``, as in R.
    type : {"terms", "predictor"}
        ``"predictor"`` gives one factor for each predictor, taken together with those that it interacts with. As in
        R, it is for unweighted linear models only.
    subset, weights, na_action, contrasts : optional
        For a formula: as in ``lm``.

    Returns
    -------
    Series or DataFrame
        A Series if every term has one column, and otherwise a table of ``GVIF``, ``Df`` and ``GVIF^(1/(2*Df))``.
        Either has ``plot()`` and ``tidy()``.

    Examples
    --------
    >>> from rstyle import data, lm, vif
    >>> vif(lm("mpg ~ wt + hp + disp", data("mtcars")))
          wt       hp     disp
    4.844618 2.736633 7.324517
    >>> vif("~ wt + factor(cyl)", data("mtcars"))
                    GVIF Df GVIF^(1/(2*Df))
    wt          2.580096  1        1.606268
    factor(cyl) 2.580096  2        1.267386
    """
    if isinstance(data, str) and not isinstance(mod, str):
        data, type = None, data
    by_predictor = match_option(type, ("terms", "predictor"), "type") == "predictor"
    if isinstance(mod, str):
        model = build_model(mod, data, subset=subset, weights=weights, na_action=na_action, contrasts=contrasts)
        return _of_model(model, _factorised(model), by_predictor, is_unweighted_lm=weights is None)
    for name, value in {"data": data, "subset": subset, "weights": weights, "contrasts": contrasts}.items():
        if value is not None:
            raise ArgumentError(f"vif() takes {name}= with a formula only; a fitted model has its own")
    if isinstance(mod, LinearModel | GeneralizedLinearModel):
        is_unweighted_lm = isinstance(mod, LinearModel) and mod.arguments.get("weights") is None
        return _of_model(mod.model_data, mod.solution, by_predictor, is_unweighted_lm)
    from rstyle.diagnostics.statsmodels_import import read_results

    collinearity, terms = read_results(mod)
    if by_predictor:
        raise InputError("type='predictor' needs a formula in R's syntax; use vif(formula, data, type='predictor')")
    return _by_term(collinearity, terms)


def _factorised(model: ModelData) -> LeastSquares:
    """The factorisation of the model's columns. The response plays no part, so it may be absent or a factor."""
    triangle = model.predictor_triangle()
    if triangle.rows == 0:
        raise InputError("there is nothing to measure: all weights are zero")
    return least_squares(triangle, model.intercept)


def _of_model(
    model: ModelData, solution: LeastSquares, by_predictor: bool, is_unweighted_lm: bool
) -> InflationVector | InflationTable:
    design = model.design
    collinearity = Collinearity.of(solution, design.coefficient_names)
    if by_predictor and is_unweighted_lm and design.terms.labels:
        return _by_predictor(collinearity, model)
    result = _by_term(collinearity, list(zip(design.terms.labels, design.term_columns(), strict=True)))
    if by_predictor:
        warn("type = 'predictor' is available only for unweighted linear models; type = 'terms' will be used")
    elif is_unweighted_lm and any(len(term) > 1 for term in design.terms.members):
        print(_INTERACTION_HINT, file=sys.stderr)
    return result


def _by_term(collinearity: Collinearity, terms: list[tuple[str, np.ndarray]]) -> InflationVector | InflationTable:
    labels, groups = [label for label, _ in terms], [columns for _, columns in terms]
    if len(terms) < 2:
        held = f"only {listing(labels)}" if labels else "none"
        raise InputError(f"model contains fewer than 2 terms ({held}), so there is no collinearity to measure")
    return _measured(collinearity, labels, groups, {})


def _by_predictor(collinearity: Collinearity, model: ModelData) -> InflationVector | InflationTable:
    groups = predictor_groups(model.design)
    notes = {
        "Interacts With": [", ".join(group.partners) or _NO_NAMES for group in groups],
        "Other Predictors": [", ".join(group.others) or _NO_NAMES for group in groups],
    }
    return _measured(collinearity, [group.name for group in groups], [group.columns for group in groups], notes)


def _measured(
    collinearity: Collinearity, labels: list[str], groups: list[np.ndarray], notes: Mapping[str, list[str]]
) -> InflationVector | InflationTable:
    if not collinearity.intercept:
        warn("No intercept: vifs may not be sensible.")
    return inflation_result(labels, collinearity.log_inflation(groups), np.array(list(map(len, groups))), notes)
