"""Choosing the next move from the table of a model's neighbours: by criterion, or by tests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rstyle.design import Terms
from rstyle.errors import InputError
from rstyle.rtext.numbers import signif
from rstyle.runtime.arguments import real_number
from rstyle.stepwise.scopes import Term
from rstyle.stepwise.tables import Columns

# Values that agree to this many digits are tied, so that rounding does not decide between equivalent terms.
_TIE_DIGITS = 9
# R ends the search once a refitted model's criterion is higher than the last by this much.
_WORSE = 1e-7


class Move(NamedTuple):
    term: Term
    adds: bool

    @property
    def label(self) -> str:
        return f"{'+' if self.adds else '-'} {self.term.label}"


@dataclass(frozen=True, eq=False)
class Options:
    """The table at one step. The move None, in the first row, stays with the model."""

    moves: Sequence[Move | None]
    columns: Columns

    @property
    def deviances(self) -> np.ndarray:
        return self.columns["RSS" if "RSS" in self.columns else "Deviance"]

    @cached_property
    def order(self) -> np.ndarray:
        """The rows from the best criterion to the worst. A quasi family has no criterion, and goes by deviance."""
        criteria = self.columns.get("AIC", self.columns.get("Cp", np.zeros(len(self.moves))))
        changes = np.round(criteria - (criteria[0] if np.isfinite(criteria[0]) else 0.0), _TIE_DIGITS)
        # Under separation all deviances are next to zero, and R's order follows their small differences.
        return np.lexsort((signif(self.deviances, _TIE_DIGITS), changes))


class ByCriterion:
    """R's rule: the move with the lowest criterion."""

    def choose(self, options: Options, model: Terms) -> Move | None:
        return options.moves[options.order[0]]

    def accepts(self, before: float, after: float) -> bool:
        return after < before + _WORSE


class _Test(NamedTuple):
    move: Move
    p_value: float
    deviance: float


@dataclass(frozen=True, eq=False)
class ByTest:
    """The rule that chooses by p-values.

    It drops the least significant term if its p-value is above ``remove``. Otherwise it adds the most significant
    candidate, if its p-value is below ``enter``.

    Terms of several columns can send that rule round in a circle, so no move leads back to an earlier model.
    """

    enter: float
    remove: float
    visited: set[frozenset[frozenset[str]]] = field(default_factory=set)

    @classmethod
    def checked(cls, p_enter: float | None, p_remove: float | None, direction: str) -> "ByTest":
        """Without `p_enter` no term is added, and without `p_remove` none is dropped."""
        enter = 0.0 if p_enter is None else real_number(p_enter, "p_enter", 0, 1)
        remove = 1.0 if p_remove is None else real_number(p_remove, "p_remove", 0, 1)
        if direction == "forward" and p_enter is None:
            raise InputError("a forward search by tests needs p_enter; p_remove is for dropping terms")
        if direction == "backward" and p_remove is None:
            raise InputError("a backward search by tests needs p_remove; p_enter is for adding terms")
        if direction == "both" and enter > remove:
            raise InputError(
                f"p_enter ({enter:g}) must not be above p_remove ({remove:g}), or a term could be dropped as soon as "
                "it was added"
            )
        return cls(enter, remove)

    def choose(self, options: Options, model: Terms) -> Move | None:
        present = frozenset(model.variable_sets)
        self.visited.add(present)
        *_, p_values = options.columns.values()
        tests = [
            _Test(move, p_value, deviance)
            for move, p_value, deviance in zip(options.moves, p_values, options.deviances, strict=True)
            if move is not None and present ^ {move.term.variables} not in self.visited
        ]
        if weak := [test for test in tests if not test.move.adds and test.p_value > self.remove]:
            return max(weak, key=lambda test: test.p_value).move
        if strong := [test for test in tests if test.move.adds and test.p_value < self.enter]:
            # On large data several p-values underflow to zero, and the deviance decides among those.
            return min(strong, key=lambda test: (test.p_value, test.deviance)).move
        return None

    def accepts(self, before: float, after: float) -> bool:
        return True
