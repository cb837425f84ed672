"""Choosing a model's columns by position, by their own names, or by the names of their terms."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rstyle.design.base import Design
from rstyle.errors import FormulaError, InputError, listing, suggestion
from rstyle.formulas.terms import terms_of
from rstyle.runtime.argument_types import SelectionLike
from rstyle.runtime.arguments import positions


def chosen_columns(design: Design, value: SelectionLike, name: str) -> np.ndarray:
    """The distinct columns, from 0, that the argument `name` gives as positions, as a mask or as names."""
    words = np.atleast_1d(np.asarray(value))
    if words.dtype.kind in "OUT" and words.size and all(isinstance(word, str) for word in words.tolist()):
        return np.unique(np.concatenate(columns_named(design, words.tolist(), name)))
    return np.unique(positions(value, len(design.column_names), name, design.column_names))


def columns_named(design: Design, words: Sequence[str], name: str) -> list[np.ndarray]:
    """For each word, the column of that name, or else all the columns of that term."""
    places: dict[str, int] = {}
    for place, column in enumerate(design.column_names):
        places.setdefault(column, place)
    by_term = {} if places.keys() >= set(words) else _columns_by_term(design)
    found = []
    for word in words:
        columns = np.array([places[word]]) if word in places else by_term.get(_variables_of(word))
        if columns is None:
            known = list(dict.fromkeys([*places, *(design.terms.labels if design.from_formula else ())]))
            hint = _terms_that_use(design, word) or suggestion(word, known)
            raise InputError(f"{name} names {word!r}, which is not among {listing(known)}{hint}")
        found.append(columns)
    return found


def _terms_that_use(design: Design, word: str) -> str:
    """Advice for a variable that is in the model only through calls or interactions, as age is in ``ns(age, 3)``."""
    labels = design.terms.labels if design.from_formula else ()
    users = [label for label in labels if word in terms_of(f"~ {label}").names_read]
    return f"; name the terms that use it: {listing(users)}" if users else ""


def names_a_column(design: Design, words: Sequence[str]) -> bool:
    """Whether any of the words is the name of a column or of a term."""
    if not set(words).isdisjoint(design.column_names):
        return True
    return not _columns_by_term(design).keys().isdisjoint(map(_variables_of, words))


def _columns_by_term(design: Design) -> dict[frozenset[str], np.ndarray]:
    """Each term's columns. A term is known by the set of its variables, so that ``b : a`` finds ``a:b``."""
    if not design.from_formula:
        return {}
    names = dict(zip(design.terms.variables, design.terms.frame_names, strict=True))
    keys = [frozenset(names[variable] for variable in term) for term in design.terms.variable_sets]
    return dict(zip(keys, design.term_columns(), strict=True))


def _variables_of(word: str) -> frozenset[str]:
    """The variables of the term that the word spells. If it spells no single term, it is taken as one name."""
    try:
        terms = terms_of(f"~ {word}")
    except (FormulaError, InputError):
        return frozenset([word])
    if len(terms.members) != 1 or terms.unused or not terms.intercept:
        return frozenset([word])
    return frozenset(terms.frame_names)
