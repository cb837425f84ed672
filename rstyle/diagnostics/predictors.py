"""A model's columns grouped by predictor, for ``vif(type="predictor")``."""

from typing import NamedTuple

import numpy as np

from rstyle.design import Design, Terms
from rstyle.syntax.nodes import names_in

_CONSTANTS = {"T", "F", "pi"}


class PredictorGroup(NamedTuple):
    name: str
    columns: np.ndarray  # of every term made only of this predictor and those that it interacts with
    partners: list[str]  # the other variables of the terms that it is in
    others: list[str]  # the predictors outside the group


def predictor_groups(design: Design) -> list[PredictorGroup]:
    """One group for each predictor: a name, such as ``x`` in ``log(x)``, that some term uses."""
    terms, term_columns = design.terms, design.term_columns()
    sources = _sources(terms, set(design.variables))
    predictors = list(dict.fromkeys(name for names in sources.values() for name in names))
    in_term = [{name for variable in term for name in sources[variable]} for term in terms.members]
    groups = []
    for predictor in predictors:
        own = [number for number, names in enumerate(in_term) if predictor in names]
        related = set().union(*(in_term[number] for number in own))
        columns = np.concatenate([term_columns[number] for number, names in enumerate(in_term) if names <= related])
        variables = list(dict.fromkeys(variable for number in own for variable in terms.members[number]))
        variables.remove(min(variable for variable in variables if predictor in sources[variable]))
        partners = [terms.variables[variable] for variable in variables]
        groups.append(PredictorGroup(predictor, columns, partners, [p for p in predictors if p not in related]))
    return groups


def _sources(terms: Terms, callers: set[str]) -> dict[int, list[str]]:
    """For each variable, the data's columns that it is made from. One that uses no column stands for itself."""
    not_columns, sources = callers | _CONSTANTS, {}
    for i in terms.predictors:
        columns = [name for name in names_in(terms.expressions[i]) if name not in not_columns]
        sources[i] = columns or [terms.variables[i]]
    return sources
