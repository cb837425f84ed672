"""Reading ``scope=``, and finding the terms that a model may gain or lose.

The rule is marginality: a model may have the interaction ``a:b`` only while it has ``a`` and ``b``.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypeGuard

from rstyle.design import Terms, terms_of, updated_formula
from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.linear.base import Regression
from rstyle.runtime.argument_types import FormulaLike
from rstyle.runtime.arguments import refuse_unknown

ModelLike: TypeAlias = FormulaLike | Regression
"""A model's terms, given by a formula or by a fit."""

ScopeLike: TypeAlias = ModelLike | Mapping[str, ModelLike | None]
"""The largest model of a search, or a dict of the smallest and the largest under ``lower`` and ``upper``."""

TermsLike: TypeAlias = ModelLike | Iterable[str]
"""The terms to try: those of a model, or a list of their labels."""


class Term(NamedTuple):
    label: str
    written: str  # as it must stand in a formula
    variables: frozenset[str]  # these identify it, since a:b may elsewhere be labelled b:a


def each_term(terms: Terms) -> list[Term]:
    pairs = zip(terms.labels, terms.variable_sets, strict=True)
    return [Term(label, terms.written[label], variables) for label, variables in pairs]


def with_terms(terms: Terms, added: Sequence[Term]) -> Terms:
    """The terms of the formula that ``update`` would write."""
    written = [term.written for term in added]
    # Without interactions nothing is reordered or relabelled, which saves expanding a long formula twice.
    if all(len(variables) == 1 for variables in (*terms.variable_sets, *(term.variables for term in added))):
        return terms_of(terms.formula_of([*terms.labels, *written]))
    return terms_of(updated_formula(terms.formula, " + ".join(["~ .", *written])))


def without_term(terms: Terms, dropped: Term) -> Terms:
    return terms_of(terms.formula_of(label for label in terms.labels if label != dropped.label))


@dataclass(frozen=True)
class Scope:
    """The terms that must stay, and those that may come in."""

    lower: Terms | None = None
    upper: Terms | None = None

    @classmethod
    def read(cls, scope: ScopeLike | None, model: Terms) -> "Scope":
        """The scope that the argument gives. Without one, the starting model is the largest."""
        if scope is None:
            return cls(None, model)
        given = scope if isinstance(scope, Mapping) else {"upper": scope}
        refuse_unknown("scope", map(str, given), ("lower", "upper"))
        return cls(**{side: _bound(value, model) for side, value in given.items() if value is not None})

    def droppable(self, model: Terms) -> list[Term]:
        if self.lower is not None and (absent := _absent(self.lower, model)):
            raise InputError(
                f"the lower scope has {listing(absent)}, not included in the model; start from one with it"
            )
        # As in R, an interaction that the lower scope fixes does not stop its main effects from being dropped.
        fixed = set(self.lower.variable_sets if self.lower else ())
        free = {number for number, variables in enumerate(model.variable_sets) if variables not in fixed}
        terms = enumerate(each_term(model))
        return [term for number, term in terms if number in free and free.isdisjoint(model.containing[number])]

    def addable(self, model: Terms) -> list[Term]:
        # As in R, "~ 1" offers nothing to add, and does not have to include the model.
        if self.upper is None or not self.upper.labels:
            return []
        if absent := _absent(model, self.upper):
            raise InputError(
                f"the upper scope lacks the model's {listing(absent)}; write it as '~ . + ...' to include the model"
            )
        labels = set(model.addable(self.upper))
        return [term for term in each_term(self.upper) if term.label in labels]


def terms_to_add(scope: TermsLike | None, model: Terms) -> list[Term]:
    """The terms that ``add1`` tries.

    From a formula or a fit, an interaction is tried only if the model has its lower terms. Labels are all tried.
    """
    if scope is None:
        raise InputError("no terms in scope: give add1() the candidates, as in scope='~ . + age + sex'")
    terms = Scope(None, _bound(scope, model)).addable(model) if _is_model(scope) else _labelled(scope)
    if not terms:
        raise InputError("no terms in scope for adding to the model: it already has all that scope names")
    return terms


def terms_to_drop(scope: TermsLike | None, model: Terms) -> list[Term]:
    """The terms that ``drop1`` tries. By default they are those that no interaction in the model contains."""
    if scope is None:
        return Scope().droppable(model)
    terms = each_term(_bound(scope, model)) if _is_model(scope) else _labelled(scope)
    present = set(model.variable_sets)
    for term in terms:
        if term.variables not in present:
            hint = suggestion(term.label, model.labels) or f"; its terms are {listing(model.labels) or 'none'}"
            raise InputError(f"scope names {term.label!r}, which is not a term of the model{hint}")
    return terms


def _is_model(scope: object) -> TypeGuard[ModelLike]:
    return isinstance(scope, Regression) or (isinstance(scope, str) and "~" in scope)


def _bound(scope: object, model: Terms) -> Terms:
    if not _is_model(scope):
        raise ArgumentError(
            "scope must be a formula such as '~ . + age', a fit, or a dict of those under 'lower' and 'upper', "
            f"not {scope if isinstance(scope, str) else type(scope).__name__!r}"
        )
    return terms_of(updated_formula(model.formula, scope if isinstance(scope, str) else scope.terms.formula))


def _labelled(scope: object) -> list[Term]:
    labels = list(scope) if isinstance(scope, Iterable) and not isinstance(scope, str | Mapping) else [scope]
    terms = []
    for label in labels:
        if not isinstance(label, str):
            raise ArgumentError(f"scope must be a formula, a fit or a list of terms, not a {type(label).__name__}")
        found = each_term(terms_of(f"~ {label}"))
        if len(found) != 1:
            raise InputError(f"scope holds {label!r}, which is not one term; a formula starts with '~'")
        terms.append(found[0]._replace(label=label))
    return terms


def _absent(terms: Terms, other: Terms) -> list[str]:
    """The labels of the terms that the other model lacks."""
    present = set(other.variable_sets)
    return [
        label for label, variables in zip(terms.labels, terms.variable_sets, strict=True) if variables not in present
    ]
