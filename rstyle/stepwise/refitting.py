"""Fitting other terms to a fit's data. Terms whose missing values would change the rows are refused."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar, cast

from rstyle.design import ModelData, Terms, terms_of
from rstyle.errors import InputError, listing
from rstyle.formulas.code import Formula, carried_variables
from rstyle.linear import LinearModel, fit_glm, fit_lm
from rstyle.linear.arguments import model_from
from rstyle.linear.base import Regression
from rstyle.linear.signatures import FitArguments

Fit = TypeVar("Fit", bound=Regression)


class ChangedRows(InputError):
    """Missing values would leave two models with different rows, so that their criteria could not be compared."""


def model_on_same_rows(fit: Regression, terms: Terms) -> ModelData:
    """The fit's data, subset, weights and contrasts under other terms."""
    model = _model(fit, terms)
    if model.n_rows != fit.model_data.n_rows:
        raise ChangedRows(
            f"the number of rows in use would change from {fit.model_data.n_rows} to {model.n_rows}, because of "
            f"missing values in {listing(_incomplete_variables(fit, terms))}; drop the incomplete rows before fitting "
            "(see na_omit), so that all models are compared on the same rows"
        )
    return model


def refit(fit: Fit, terms: Terms) -> Fit:
    """The fit of other terms to the same rows, with a call that shows their formula."""
    if terms is fit.terms:
        arguments: FitArguments = {**fit.arguments, "formula": _formula_of(fit, terms)}
        return replace(fit, call=fit.call.replace(formula=terms.formula), arguments=arguments)
    return _fitted(fit, model_on_same_rows(fit, terms))


def on_rows_of(fit: Fit, larger: Terms) -> Fit:
    """The fit's own terms, fitted to the rows that are complete for a larger model."""
    return _fitted(fit, _model(fit, _mentioning(fit.terms, larger.variables)))


def _model(fit: Regression, terms: Terms) -> ModelData:
    return model_from(_arguments(fit, terms), fit.model_data.design.variables, table=fit.model_data.source)


def _fitted(fit: Fit, model: ModelData) -> Fit:
    fitter, terms = fit_lm if isinstance(fit, LinearModel) else fit_glm, model.design.terms
    return cast(Fit, fitter(model, fit.call.replace(formula=terms.formula, start=None), _arguments(fit, terms)))


def _arguments(fit: Regression, terms: Terms) -> FitArguments:
    """The fit's arguments for other terms.

    The starting coefficients belong to the old columns, so they are left out. So are the contrasts of absent factors.
    """
    arguments = fit.arguments.copy()
    arguments.pop("start", None)
    if contrasts := arguments.get("contrasts"):
        arguments["contrasts"] = {name: value for name, value in contrasts.items() if name in terms.frame_names}
    return arguments | {"formula": _formula_of(fit, terms)}


def _formula_of(fit: Regression, terms: Terms) -> Formula:
    return Formula(terms.formula, carried_variables(fit.arguments.get("formula")))


def with_variables_of(scope: object, fit: Fit) -> Fit:
    """The fit, with its formula also carrying the caller's variables that the scope's formulas carry.

    The terms that are added from the scope will need them.
    """
    bounds = scope.values() if isinstance(scope, Mapping) else [scope]
    carried = carried_variables(
        *(bound.arguments.get("formula") if isinstance(bound, Regression) else bound for bound in bounds)
    )
    if not carried:
        return fit
    own = fit.arguments.get("formula", fit.terms.formula)
    return replace(fit, arguments={**fit.arguments, "formula": Formula(own, carried | carried_variables(own))})


def _incomplete_variables(fit: Regression, terms: Terms) -> list[str]:
    """Of the variables that only one of the fit and the terms has, those with missing values."""
    bare = terms_of(f"{terms.response} ~ 1")
    changed, rows = set(terms.variables) ^ set(fit.terms.variables), _model(fit, bare).n_rows
    names = [name for name in (*terms.variables, *fit.terms.variables) if name in changed]
    return [name for name in names if _model(fit, _mentioning(bare, [name])).n_rows < rows]


def _mentioning(terms: Terms, variables: Iterable[str]) -> Terms:
    """The same terms, on the rows where the variables are complete.

    This uses a rule of R's formulas: ``y ~ x - z`` has no term ``z``, but still drops the rows where ``z`` is missing.
    """
    return terms_of(terms.formula + "".join(f" - ({name})" for name in variables if name not in terms.variables))
