"""A formula's terms: their labels, their variables, and which of them contain which."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from rstyle.formulas.algebra import dot_meaning, expand, refuse_long_sum
from rstyle.formulas.code import Expression, Formula
from rstyle.syntax.deparsing import deparse, deparse_lines, operand_text
from rstyle.syntax.dots import substitute, sum_of
from rstyle.syntax.nodes import PYTHON_CALL, Node, names_in
from rstyle.syntax.parsing import parse_formula
from rstyle.values import RObject, Vector, character, integer, matrix_of
from rstyle.values.printing import print_text


@dataclass(frozen=True, eq=False, repr=False)
class Terms:
    """R's ``terms`` object. Terms are in R's order: by degree, then as written. Make one with `terms_of`."""

    source: str
    columns: tuple[str, ...] | None = field(repr=False)
    """The data's columns, if the formula has a ``.`` that stands for them."""
    variables: tuple[str, ...]
    """Every variable in order of first mention, such as ``log(x)``; the response, if any, is the first."""
    expressions: tuple[Node, ...] = field(repr=False)
    members: tuple[tuple[int, ...], ...]
    """For each term, its positions in `variables`, ascending."""
    intercept: bool
    has_response: bool
    offset_positions: tuple[int, ...]
    response_dropped: bool
    """Whether the response was also written as a term, which is left out."""

    def __reduce__(self) -> tuple[object, ...]:
        return terms_of, (self.source, self.columns)

    def to_r_value(self) -> TermsFormula:
        return TermsFormula(self.formula)

    def __repr__(self) -> str:
        return repr(self.to_r_value())

    @cached_property
    def formula(self) -> str:
        """The formula as written, deparsed as R does, with ``.`` expanded."""
        parsed = parse_formula(self.source)
        tree = parsed.tree
        if self.columns is not None:
            dot = dot_meaning(parsed, self.columns)
            filling = sum_of(dot, dot[0]) if dot else Node("constant", "NULL", tree.source, tree.start, tree.end)
            tree = replace(tree, children=(*tree.children[:-1], substitute(parsed.right, filling)))
        return deparse(tree, keep_integers=True)

    @property
    def response(self) -> str | None:
        return self.variables[0] if self.has_response else None

    @property
    def offsets(self) -> tuple[str, ...]:
        """The ``offset(...)`` variables, as written."""
        return tuple(self.variables[i] for i in self.offset_positions)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """R's ``term.labels``."""
        return tuple(":".join([self.variables[i] for i in term]) for term in self.members)

    @cached_property
    def frame_names(self) -> tuple[str, ...]:
        """The variables as the model frame names them: a plain name has no backticks."""
        pairs = zip(self.expressions, self.variables, strict=True)
        return tuple(node.value if node.kind == "name" else text for node, text in pairs)

    @cached_property
    def bare_names(self) -> tuple[str | None, ...]:
        """For each variable, its name if it is nothing more."""
        return tuple(node.value if node.kind == "name" else None for node in self.expressions)

    @cached_property
    def names_read(self) -> frozenset[str]:
        """The names that the terms mention, whether of columns or of constants."""
        return frozenset(name for i in self.predictors for name in names_in(self.expressions[i]))

    @cached_property
    def variable_sets(self) -> tuple[frozenset[str], ...]:
        """Each term's variables. These identify a term across formulas, where ``a:b`` may be labelled ``b:a``."""
        return tuple(frozenset(self.variables[i] for i in term) for term in self.members)

    @cached_property
    def predictors(self) -> tuple[int, ...]:
        """The positions of the variables that some term uses."""
        return tuple(sorted(set().union(*self.members)))

    @cached_property
    def unused(self) -> frozenset[int]:
        """The positions of the variables that are in no term and are no offset, such as the response."""
        return frozenset(range(len(self.variables))).difference(self.predictors, self.offset_positions)

    @cached_property
    def stretch_starts(self) -> tuple[int, ...]:
        """The positions of the terms that are not the one before with its last variable moved on by one."""
        pairs = enumerate(pairwise(((-2,), *self.members)))
        return tuple([i for i, (last, term) in pairs if term[-1] != last[-1] + 1 or term[:-1] != last[:-1]])

    @cached_property
    def containing(self) -> tuple[tuple[int, ...], ...]:
        """For each term, the positions of the other terms that contain it, as ``a:b`` contains ``a``."""
        holders: dict[int, set[int]] = {i: set() for i in self.predictors}
        for number, term in enumerate(self.members):
            for i in term:
                holders[i].add(number)
        return tuple(
            tuple(sorted(set.intersection(*(holders[i] for i in term)) - {number}))
            for number, term in enumerate(self.members)
        )

    def addable(self, upper: Terms) -> list[str]:
        """R's ``add.scope``: the absent terms of `upper` (by its labels) that contain no other absent term."""
        present = set(self.variable_sets)
        absent = [number for number, variables in enumerate(upper.variable_sets) if variables not in present]
        blocked = {holder for number in absent for holder in upper.containing[number]}
        return [upper.labels[number] for number in absent if number not in blocked]

    @cached_property
    def written(self) -> dict[str, str]:
        """Each label as it must be written in a formula: ``x > 5`` needs its brackets back."""
        named = zip(self.expressions, self.variables, strict=True)
        operands = [deparse(node) if node.value == PYTHON_CALL else operand_text(node, text) for node, text in named]
        pairs = zip(self.labels, self.members, strict=True)
        return {label: ":".join([operands[i] for i in term]) for label, term in pairs}

    def formula_of(self, labels: Iterable[str] | None = None) -> str:
        """The formula with just these terms (all, by default), and the same response, offsets and intercept.

        It is written as R's ``update`` writes it. A label that is not one of `labels` is copied as it stands.
        """
        chosen = self.labels if labels is None else labels
        right = " + ".join([*(self.written.get(label, label) for label in chosen), *self.offsets]) or "1"
        right += "" if self.intercept else " - 1"
        return f"{deparse(self.expressions[0])} ~ {right}" if self.has_response else f"~{right}"


class TermsFormula(Formula):
    """A formula with the attributes of R's ``terms``."""

    classes = ("terms", "formula")

    @property
    def attributes(self) -> dict[str, RObject]:
        terms = terms_of(self)
        offsets = {"offset": integer([place + 1 for place in terms.offset_positions])} if terms.offsets else {}
        return {
            "variables": Expression(f"list({', '.join(terms.variables)})"),
            **offsets,
            "factors": _factors(terms),
            "term.labels": character(terms.labels),
            "order": integer([len(term) for term in terms.members]),
            "intercept": integer([terms.intercept]),
            "response": integer([terms.has_response]),
        }

    def __repr__(self) -> str:
        shown = (f'attr(,"{name}")\n{print_text(value)}' for name, value in self.attributes.items())
        return "\n".join([super().__repr__(), *shown])


def _factors(terms: Terms) -> Vector:
    """For each variable of each term, 1 if it is coded by contrasts, and 2 if no earlier term has all the others."""
    if not terms.members:
        return integer([])
    grid = np.zeros((len(terms.variables), len(terms.members)), np.int64)
    for column, term in enumerate(terms.members):
        for variable in term:
            others = set(term) - {variable}
            is_marginal = not others or any(map(others.issubset, terms.members[:column]))
            grid[variable, column] = 1 if is_marginal else 2
    return matrix_of(grid, terms.variables, terms.labels)


def terms_of(formula: str, columns: Sequence[str] | None = None) -> Terms:
    """Expand a formula. A ``.`` stands for the `columns` that the response does not mention."""
    refuse_long_sum(formula)
    has_dot = parse_formula(formula).has_dot
    # As a plain string, so that the terms keep none of the variables that a formula may carry.
    return _terms_of(str(formula), tuple(columns) if columns is not None and has_dot else None)


@lru_cache(maxsize=128)
def _terms_of(formula: str, columns: tuple[str, ...] | None) -> Terms:
    parsed = parse_formula(formula)
    found = expand(parsed, columns)
    return Terms(
        source=formula,
        columns=columns,
        variables=found.variables,
        expressions=found.expressions,
        members=found.members,
        intercept=found.intercept,
        has_response=parsed.left is not None,
        offset_positions=found.offsets,
        response_dropped=found.response_dropped,
    )


def formula_lines(formula: str, width: int = 60) -> list[str]:
    """R's ``deparse(formula, width.cutoff = width)``: lines as ``step`` and ``anova`` print a long formula."""
    return deparse_lines(parse_formula(formula).tree, width)
