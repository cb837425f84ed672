"""Strata: as a formula writes them, and under the names by which a user knows them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.base.modelling.survival_times import STRATA_LEVELS
from rstyle.design import Design, ModelData, build_model, factor
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.formulas.code import Formula, carried_variables
from rstyle.rtext.numbers import as_character
from rstyle.runtime.argument_types import MatrixLike, VectorLike
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node
from rstyle.syntax.parsing import parse_formula
from rstyle.values import Vector


def with_strata_in_response(formula: str) -> str:
    """``y ~ x + strata(g)`` as glmnet has it: ``stratifySurv(y, g) ~ x``."""
    if not isinstance(formula, str) or "strata" not in formula:
        return formula
    parsed = parse_formula(formula)
    signed_terms = _signed_terms(parsed.right)
    strata = [term for sign, term in signed_terms if sign == "+" and _is_call(term, "strata")]
    if not strata or parsed.left is None:
        return formula
    for term in strata:
        if not term.children or any(term.names):
            raise term.error("strata() takes one or more variables, and no options")
    if _is_call(parsed.left, "stratifySurv"):
        raise strata[0].error("give the strata either in stratifySurv() or in strata(), not in both")
    variables = [deparse(part, keep_integers=True) for term in strata for part in term.children]
    groups = variables[0] if len(variables) == 1 else f"interaction({', '.join(variables)}, drop = TRUE)"
    others = [f"{sign} {deparse(term, keep_integers=True)}" for sign, term in signed_terms if term not in strata]
    right = " ".join(others).removeprefix("+ ") or "1"
    response = deparse(parsed.left, keep_integers=True)
    return Formula(f"stratifySurv({response}, {groups}) ~ {right}", carried_variables(formula))


def _signed_terms(node: Node) -> list[tuple[str, Node]]:
    """What a sum adds and takes away, from left to right."""
    terms = []
    while node.kind == "binary" and node.value in ("+", "-"):
        terms.append((node.value, node.children[1]))
        node = node.children[0]
    return [("+", node), *reversed(terms)]


def _is_call(node: Node, name: str) -> bool:
    return node.kind == "call" and node.value.rpartition("::")[2] == name


@dataclass(frozen=True, eq=False)
class Strata:
    """The strata of a model's rows, in the order of their levels."""

    names: list[str]
    members: list[np.ndarray]  # the rows of each, from 0
    design: Design | None  # of a model whose response is the strata, if a formula gives them
    prefix: str  # put before a name that would say nothing by itself, such as a number

    @classmethod
    def of(cls, model: ModelData, numbers: np.ndarray, y: object, data: object) -> Strata:
        """`numbers` is the response's column of strata, and `y` and `data` are as the caller gave them."""
        order = np.argsort(numbers, kind="stable")
        distinct, starts = np.unique(numbers[order], return_index=True)
        members = np.split(order, starts[1:])
        response = model.design.terms.expressions[0] if model.design.from_formula else None
        if response is not None and _is_call(response, "stratifySurv"):
            place = response.names.index("strata") if "strata" in response.names else -1
            variable = response.children[place]
            formula = f"factor({deparse(variable, keep_integers=True)}) ~ 1"
            groups = build_model(formula, data, subset=model.as_subset(), variables=model.design.variables)
            assert isinstance(groups.response, pd.Categorical)
            names = [str(groups.response[rows[0]]) for rows in members]
            return cls(names, members, groups.design, f"{variable.value}=" if variable.kind == "name" else "")
        if (levels := _levels_of(y)) is not None:
            names = [levels[int(number) - 1] for number in distinct]
            return cls(names, members, None, "strata=" if set(names) <= {"FALSE", "TRUE"} else "")
        return cls([as_character(number) for number in distinct.tolist()], members, None, "strata=")

    @property
    def labels(self) -> list[str]:
        return [self.prefix + name for name in self.names]

    def places_of(self, newstrata: VectorLike | None, newdata: MatrixLike | None, count: int) -> np.ndarray:
        """The place of each new row's stratum among the names."""
        if newstrata is not None:
            groups = pd.Categorical(factor([newstrata] if np.isscalar(newstrata) else newstrata))
        elif self.design is not None and newdata is not None:
            response = self.design.encode(newdata, response=True).response
            assert isinstance(response, pd.Categorical)
            groups = response
        else:
            raise ArgumentError("the model has strata, so newstrata is needed for the new rows")
        if len(groups) not in (1, count) or groups.isna().any():
            raise InputError(f"each of the {count} new rows needs a stratum, with none missing")
        wanted = groups.categories.map(str)[groups.codes]
        places = pd.Index(self.names).get_indexer(wanted)
        if places.min() < 0:
            unknown = listing(wanted[places < 0].unique())
            raise InputError(f"the new rows have the stratum {unknown}, but those of y are {listing(self.names)}")
        return np.broadcast_to(places, count)


def _levels_of(y: object) -> list[str] | None:
    """The names that ``stratifySurv`` keeps for strata that are not numbers."""
    if isinstance(y, Vector):
        levels = y.attributes.get(STRATA_LEVELS)
        return levels.data.tolist() if isinstance(levels, Vector) else None
    return getattr(y, "strata_levels", None)
