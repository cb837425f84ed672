"""The neighbours of an ``lm``. They all come from triangular factors, so no candidate is fitted from the rows."""

from collections import deque
from collections.abc import Sequence
from typing import cast

import numpy as np

from rstyle.design import Design, Terms
from rstyle.errors import warn
from rstyle.linear import LinearModel
from rstyle.linear.comparison import NEARLY_PERFECT
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares, model_factor
from rstyle.stepwise.current_model import CurrentModel, Neighbours, normal_misfit
from rstyle.stepwise.refitting import model_on_same_rows, refit
from rstyle.stepwise.scopes import Term, with_terms
from rstyle.stepwise.term_columns import Columns, TermColumns
from rstyle.stepwise.working_factor import WorkingFactor


class _Span:
    """The factor of one formula's columns, and where each term is in it."""

    def __init__(self, design: Design, factor: np.ndarray, tolerance: float) -> None:
        self.factor = WorkingFactor(factor, tolerance)
        self.columns = TermColumns(design, first=design.intercept)


def _factor_of(solution: LeastSquares, with_aliased: bool) -> np.ndarray:
    """A factor of a fit's columns and response. Without ``with_aliased``, the aliased columns are zeros in it."""
    if with_aliased and solution.source is not None:
        return model_factor(solution.source, solution.intercept)
    rank = solution.rank
    factor = np.zeros((rank + (solution.df_residual > 0), solution.factor.shape[1] + 1))
    factor[:rank, :-1] = solution.factor if with_aliased else solution.factor * ~solution.aliased
    factor[:rank, -1] = solution.effects
    factor[rank:, -1] = np.sqrt(solution.rss)
    return factor


class LeastSquaresModel(CurrentModel):
    """An ``lm`` in a search, which reads the rows as seldom as it can.

    A backward search needs only the fit's own factor, and a scope of main effects needs one pass over the rows. A
    further pass is taken only when new interactions become candidates, or when a move changes a factor's coding.
    """

    def __init__(self, fit: LinearModel, with_aliased: bool = True) -> None:
        solution = fit.solution
        self._origin, self._tolerance, self._warned = fit, fit.arguments.get("tol", TOLERANCE), False
        self.terms, self.rows, self.rank, self.deviance = fit.terms, solution.rows, solution.rank, solution.rss
        factor = _factor_of(solution, with_aliased)
        # Two are kept, since the model's own coding may differ from the one it has beside its candidates.
        self._spans = deque([_Span(fit.model_data.design, factor, self._tolerance)], maxlen=2)

    def criterion(self, scale: float, k: float) -> float:
        return float(normal_misfit(np.array(self.deviance), self.rows, scale)) + k * self.rank

    def smaller(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours:
        factor, columns = self._selected(self.terms)
        return self._neighbours(terms, False, factor, *factor.without_each([columns[t.variables] for t in terms]))

    def larger(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours:
        factor, columns = self._selected(with_terms(self.terms, terms))
        return self._neighbours(terms, True, factor, *factor.with_each([columns[t.variables] for t in terms]))

    def move_to(self, terms: Terms) -> None:
        self.terms = terms
        factor, _ = self._selected(terms)
        self.rank, self.deviance = factor.rank, factor.rss

    def fitted(self) -> LinearModel:
        return refit(self._origin, self.terms)

    def _selected(self, coded_as: Terms) -> tuple[WorkingFactor, Columns]:
        """A factor that holds the terms ``coded_as``, with the model's own selected, and each term's columns in it."""
        span, columns = self._span_for(coded_as)
        chosen = [column for variables in self.terms.variable_sets for column in columns[variables].tolist()]
        span.factor.select([0, *chosen] if self.terms.intercept else chosen)
        return span.factor, columns

    def _span_for(self, terms: Terms) -> tuple[_Span, Columns]:
        for span in self._spans:
            if (columns := span.columns.of(terms)) is not None:
                return span, columns
        model = model_on_same_rows(self._origin, terms)
        span = _Span(model.design, model_factor(model.triangle(), model.intercept), self._tolerance)
        self._spans.appendleft(span)
        return span, cast(Columns, span.columns.of(terms))

    def _neighbours(
        self, terms: Sequence[Term], are_larger: bool, factor: WorkingFactor, ranks: np.ndarray, rss: np.ndarray
    ) -> Neighbours:
        if factor.rss < NEARLY_PERFECT * factor.explained and not self._warned:
            self._warned = True
            warn("attempting model selection on an essentially perfect fit is nonsense")
        return Neighbours(terms, are_larger, np.append(factor.rank, ranks), np.append(factor.rss, rss))
