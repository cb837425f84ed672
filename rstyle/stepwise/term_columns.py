"""Finding one formula's terms among the columns of another, so that a search need not read the rows again."""

from typing import cast

import numpy as np

from rstyle.design import Design, Terms
from rstyle.design.coding import Run, lay_out
from rstyle.design.formula_design import FormulaDesign

# A term's variables, each with its number of columns if it is a factor. That number tells contrasts from dummies.
Coding = frozenset[tuple[str, int | None]]
Columns = dict[frozenset[str], np.ndarray]


class TermColumns:
    """The columns of one design. They serve any other formula whose terms they hold in the same coding."""

    def __init__(self, design: Design, first: int = 0) -> None:
        """The design's columns are numbered from `first`."""
        self._shapes = {design.terms.variables[i]: shape for i, shape in cast(FormulaDesign, design).shapes.items()}
        pairs = zip(self._codings(design.terms), design.term_columns(), strict=True)
        self._columns = {coding: columns + first for coding, columns in pairs}

    def of(self, terms: Terms) -> Columns | None:
        """Each term's columns, or None if some term is not there."""
        codings = self._codings(terms)
        if not all(coding in self._columns for coding in codings):
            return None
        return {
            variables: self._columns[coding] for variables, coding in zip(terms.variable_sets, codings, strict=True)
        }

    def _codings(self, terms: Terms) -> list[Coding]:
        names = terms.variables
        shapes = {i: self._shapes[names[i]] for i in terms.predictors if names[i] in self._shapes}
        codings: list[Coding] = []
        for step in lay_out(terms, shapes, 0).steps:
            if isinstance(step, Run):
                codings += [frozenset([(names[i], None)]) for i in step.variables]
            else:
                codings.append(frozenset((names[i], len(part.labels) if part else None) for i, part in step.parts))
        return codings
