"""Reading ``scope=``, and finding the terms that marginality lets a model gain or lose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rstyle.design import Terms, terms_of, updated_formula
from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.linear.base import Regression
from rstyle.runtime.arguments import refuse_unknown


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
    def read(cls, scope: Any, model: Terms) -> "Scope":
        """From a formula, a fit, or a dict of ``lower`` and ``upper``. Without one, dropped terms may come back."""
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
        # As in R, an interaction that the lower scope fixes does not hold its margins in.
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


def terms_to_add(scope: Any, model: Terms) -> list[Term]:
    """``add1``'s scope: a formula or a fit, under marginality, or labels that are taken as they are."""
    if scope is None:
        raise InputError("no terms in scope: give add1() the candidates, as in scope='~ . + age + sex'")
    terms = Scope(None, _bound(scope, model)).addable(model) if _is_model(scope) else _labelled(scope)
    if not terms:
        raise InputError("no terms in scope for adding to the model: it already has all that scope names")
    return terms


def terms_to_drop(scope: Any, model: Terms) -> list[Term]:
    """``drop1``'s scope: any of the model's terms, or by default those that no other contains."""
    if scope is None:
        return Scope().droppable(model)
    terms = each_term(_bound(scope, model)) if _is_model(scope) else _labelled(scope)
    present = set(model.variable_sets)
    for term in terms:
        if term.variables not in present:
            hint = suggestion(term.label, model.labels) or f"; its terms are {listing(model.labels) or 'none'}"
            raise InputError(f"scope names {term.label!r}, which is not a term of the model{hint}")
    return terms


def _is_model(scope: Any) -> bool:
    return isinstance(scope, Regression) or (isinstance(scope, str) and "~" in scope)


def _bound(scope: Any, model: Terms) -> Terms:
    if not _is_model(scope):
        raise ArgumentError(
            "scope must be a formula such as '~ . + age', a fit, or a dict of those under 'lower' and 'upper', "
            f"not {scope if isinstance(scope, str) else type(scope).__name__!r}"
        )
    return terms_of(updated_formula(model.formula, scope if isinstance(scope, str) else scope.terms.formula))


def _labelled(scope: Any) -> list[Term]:
    labels = list(scope) if hasattr(scope, "__iter__") and not isinstance(scope, str | Mapping) else [scope]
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
    present = set(other.variable_sets)
    return [
        label for label, variables in zip(terms.labels, terms.variable_sets, strict=True) if variables not in present
    ]
