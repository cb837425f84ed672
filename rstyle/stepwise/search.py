"""The stepwise search: measure the neighbours, move to one, and repeat."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from rstyle.linear.estimates import LinearFit
from rstyle.stepwise.current_model import CurrentModel, Neighbours
from rstyle.stepwise.rules import ByCriterion, ByTest, Move, Options
from rstyle.stepwise.scopes import Scope, with_terms, without_term
from rstyle.stepwise.tables import Measure
from rstyle.stepwise.text import Trace

Keep: TypeAlias = Callable[[LinearFit, float], object]
"""The caller's function of a fit and its AIC, whose result is kept for each model on the path."""


class PathEntry(NamedTuple):
    """A model on the path."""

    change: str
    df_residual: int
    deviance: float
    criterion: float
    kept: object  # what the caller's ``keep`` made of it


@dataclass(frozen=True, eq=False)
class Search:
    scope: Scope
    direction: str
    measure: Measure
    rule: ByCriterion | ByTest
    trace: Trace | None
    keep: Keep | None

    def run(self, model: CurrentModel, steps: float) -> list[PathEntry]:
        """Move the model until the rule chooses no move or the steps are used up, and give the path.

        The refitted model may have a worse criterion than the table promised, if a factor's coding changes. As in R,
        the search then ends at that model, and the path does not list the last move.
        """
        path = [self._entry(model, "", self._announce(model, is_start=True))]
        while len(path) <= steps and (move := self._next_move(model)) is not None:
            model.move_to(with_terms(model.terms, [move.term]) if move.adds else without_term(model.terms, move.term))
            criterion = self._announce(model, is_start=False)
            if not self.rule.accepts(path[-1].criterion, criterion):
                break
            path.append(self._entry(model, move.label, criterion))
        return path

    def _announce(self, model: CurrentModel, is_start: bool) -> float:
        criterion = model.criterion(self.measure.scale, self.measure.k)
        if self.trace is not None:
            self.trace.model(model.terms.formula, criterion, is_start)
        return criterion

    def _entry(self, model: CurrentModel, change: str, criterion: float) -> PathEntry:
        kept = None if self.keep is None else self.keep(model.fitted(), criterion)
        return PathEntry(change, model.rows - model.rank, model.deviance, criterion, kept)

    def _next_move(self, model: CurrentModel) -> Move | None:
        droppable, addable = self.scope.droppable(model.terms), self.scope.addable(model.terms)
        sides, with_scores = [], self.measure.test == "Rao"
        if droppable and self.direction != "forward":
            sides.append(model.smaller(droppable, with_scores))
            # A term whose columns are all aliased is dropped without a table. Of several, the last one goes first.
            if len(aliased := np.flatnonzero(sides[0].df == 0)):
                return Move(droppable[aliased[-1] - 1], False)
        if addable and self.direction != "backward":
            sides.append(model.larger(addable, with_scores))
        if not sides:
            return None
        options = self._options(model, sides)
        if self.trace is not None:
            self.trace.options(options)
        return self.rule.choose(options, model.terms)

    def _options(self, model: CurrentModel, sides: list[Neighbours]) -> Options:
        """The model's own row, then those of the moves that change its rank."""
        moves: list[Move | None] = [None, *(Move(term, side.are_larger) for side in sides for term in side.terms)]
        tables = [self.measure.columns(model, side) for side in sides]
        columns = {
            head: np.concatenate([own[:1], *(table[head][1:] for table in tables)]) for head, own in tables[0].items()
        }
        rows = np.flatnonzero(columns["Df"] != 0)
        return Options([moves[row] for row in rows], {head: column[rows] for head, column in columns.items()})
