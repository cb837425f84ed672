"""The stepwise search: measure the neighbours, move to one, and repeat."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rstyle.stepwise.current_model import CurrentModel, Neighbours
from rstyle.stepwise.rules import ByCriterion, ByTest, Move, Options
from rstyle.stepwise.scopes import Scope, with_terms, without_term
from rstyle.stepwise.tables import Measure
from rstyle.stepwise.text import Trace


class Stop(NamedTuple):
    """A model on the path."""

    change: str
    df_residual: int
    deviance: float
    criterion: float
    kept: Any  # what the caller's ``keep`` made of it


@dataclass(frozen=True, eq=False)
class Search:
    scope: Scope
    direction: str
    measure: Measure
    rule: ByCriterion | ByTest
    trace: Trace | None
    keep: Callable[[Any, float], Any] | None

    def run(self, model: CurrentModel, steps: float) -> list[Stop]:
        """Move the model until the rule is content or the steps are used up, and give the path.

        As in R, a move whose refitted criterion proves worse than its table said ends the search: the model has then
        made it, but the path does not list it.
        """
        path = [self._stop(model, "", self._announce(model, is_start=True))]
        while len(path) <= steps and (move := self._next_move(model)) is not None:
            model.move_to(with_terms(model.terms, [move.term]) if move.adds else without_term(model.terms, move.term))
            criterion = self._announce(model, is_start=False)
            if not self.rule.accepts(path[-1].criterion, criterion):
                break
            path.append(self._stop(model, move.label, criterion))
        return path

    def _announce(self, model: CurrentModel, is_start: bool) -> float:
        criterion = model.criterion(self.measure.scale, self.measure.k)
        if self.trace is not None:
            self.trace.model(model.terms.formula, criterion, is_start)
        return criterion

    def _stop(self, model: CurrentModel, change: str, criterion: float) -> Stop:
        kept = None if self.keep is None else self.keep(model.fitted(), criterion)
        return Stop(change, model.rows - model.rank, model.deviance, criterion, kept)

    def _next_move(self, model: CurrentModel) -> Move | None:
        droppable, addable = self.scope.droppable(model.terms), self.scope.addable(model.terms)
        sides, with_scores = [], self.measure.test == "Rao"
        if droppable and self.direction != "forward":
            sides.append(model.smaller(droppable, with_scores))
            # A term that adds no column of its own goes at once, the last first.
            if len(idle := np.flatnonzero(sides[0].df == 0)):
                return Move(droppable[idle[-1] - 1], False)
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
