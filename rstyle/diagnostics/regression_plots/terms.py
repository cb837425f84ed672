"""Which of a model's terms are plotted, and their values."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rstyle.design import terms_of, updated_formula
from rstyle.diagnostics.observations import Observations, column_terms
from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.linear.estimates import LinearFit


def chosen_terms(fit: LinearFit, terms: str) -> list[int]:
    """The positions of the terms to plot. `terms` is one term's name, or a formula such as ``"~ . - x"``."""
    if not isinstance(terms, str):
        raise ArgumentError(f'terms must be a one-sided formula such as "~ . - x", or a term\'s name, not {terms!r}')
    if terms in fit.terms.labels or "~" not in terms:
        return [position_of(terms, fit.terms.labels, "term")]
    wanted = terms_of(updated_formula(fit.model_data.design.formula, terms))
    own = [{fit.terms.variables[i] for i in members} for members in fit.terms.members]
    places = []
    for label, members in zip(wanted.labels, wanted.members, strict=True):
        variables = {wanted.variables[i] for i in members}
        places.append(own.index(variables) if variables in own else position_of(label, fit.terms.labels, "term"))
    return places


def position_of(name: str, names: tuple[str, ...], kind: str) -> int:
    if name not in names:
        raise InputError(f"the model has no {kind} {name!r}{suggestion(name, names) or f'; it has {listing(names)}'}")
    return names.index(name)


def is_interaction(fit: LinearFit, term: int) -> bool:
    return len(fit.terms.members[term]) > 1


def term_columns(rows: Observations, term: int) -> np.ndarray:
    return rows.x[:, rows.fit.model_data.design.assign == term + 1]


def term_groups(rows: Observations, term: int) -> pd.Categorical | None:
    """The levels of a term that is a factor, text or logical, or None for any other term."""
    fit = rows.fit
    variable = fit.terms.members[term][0]
    name = fit.terms.frame_names[variable]
    if name not in fit.model_data.design.contrasts and name not in fit.xlevels:
        return None
    values = fit.model_data.frame()[name].iloc[rows.used]
    return pd.Categorical(values.map({False: "FALSE", True: "TRUE"}) if values.dtype == bool else values)


def term_component(rows: Observations, term: int) -> np.ndarray:
    """The term's share of the linear predictor, centred if the model has an intercept."""
    fit = rows.fit
    coefficients = fit.solution.spread(fit.solution.estimates, 0.0)[column_terms(fit) == term]
    share = term_columns(rows, term) @ coefficients
    return share - share.mean() if fit.model_data.intercept else share
