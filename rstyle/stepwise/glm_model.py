"""The neighbours of a ``glm``.

Where the starting values could change a neighbour's digits, its fit starts from the family's own values, as in R.
"""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

import numpy as np

from rstyle.design import Terms
from rstyle.linear import GeneralizedLinearModel
from rstyle.numerics.batches import fit_neighbours
from rstyle.numerics.irls import GlmSolution, irls, rao_score
from rstyle.runtime.progress import progress
from rstyle.stepwise.current_model import CurrentModel, Neighbours
from rstyle.stepwise.refitting import model_on_same_rows, refit
from rstyle.stepwise.scopes import Term, with_terms
from rstyle.stepwise.term_columns import Columns, TermColumns


class _Matrix(NamedTuple):
    """The model matrix of some terms, cut from that of a design which has them all."""

    x: np.ndarray
    columns: Columns
    source: TermColumns

    def mask(self, terms: Iterable[frozenset[str]]) -> np.ndarray:
        """Which columns belong to those terms."""
        mask = np.zeros(self.x.shape[1], bool)
        for variables in terms:
            mask[self.columns[variables]] = True
        return mask


class GlmModel(CurrentModel):
    """``fit`` is the last model that was fitted in R's own steps. It gives the family and the dispersion."""

    def __init__(self, fit: GeneralizedLinearModel) -> None:
        self._origin = self.fit = fit
        self.rows = fit.nobs()
        # Two are kept, since the model's own coding may differ from the one it has beside its candidates.
        self._designs = deque([(fit.model_data.x, TermColumns(fit.model_data.design))], maxlen=2)
        self._become(self._matrix_of(fit.terms), fit.terms, fit.iteration, fit.aic)

    def _become(self, matrix: _Matrix, terms: Terms, solution: GlmSolution, aic: float) -> None:
        self._matrix, self.terms, self._solution, self._aic = matrix, terms, solution, aic
        self.rank, self.deviance = solution.step.rank, solution.deviance
        # For each neighbour whose optimum is known, the columns that it had and its linear predictor.
        self._optima: dict[frozenset[frozenset[str]], tuple[TermColumns, np.ndarray]] = {}

    def criterion(self, scale: float, k: float) -> float:
        return self._aic + (k - 2) * self.rank

    def smaller(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours:
        masks = [~self._matrix.mask([term.variables]) for term in terms]
        return self._neighbours(terms, False, self._matrix, self._solution, masks, with_scores)

    def larger(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours:
        matrix, base = self._matrix_of(with_terms(self.terms, terms)), self._solution
        own = matrix.mask(self.terms.variable_sets)
        if matrix.source.of(self.terms) is None:
            base = irls(matrix.x[:, own], self.terms.intercept, self.fit.problem)
        masks = [own | matrix.mask([term.variables]) for term in terms]
        return self._neighbours(terms, True, matrix, base, masks, with_scores)

    def move_to(self, terms: Terms) -> None:
        matrix, problem = self._matrix_of(terms), self.fit.problem
        source, eta = self._optima.get(frozenset(terms.variable_sets), (None, None))
        if source is matrix.source:
            solution = irls(matrix.x, terms.intercept, problem, etastart=eta)
            self._become(matrix, terms, solution, solution.aic(problem))
        else:
            self.fit = refit(self._origin, terms)
            self._become(matrix, terms, self.fit.iteration, self.fit.aic)

    def fitted(self) -> GeneralizedLinearModel:
        return refit(self.fit, self.terms)

    def _matrix_of(self, terms: Terms) -> _Matrix:
        for x, source in self._designs:
            if (columns := source.of(terms)) is not None:
                return _cut(x, columns, source)
        model = model_on_same_rows(self._origin, terms)
        source = TermColumns(model.design)
        self._designs.appendleft((model.x, source))
        return _Matrix(model.x, cast(Columns, source.of(terms)), source)

    def _neighbours(
        self,
        terms: Sequence[Term],
        are_larger: bool,
        matrix: _Matrix,
        base: GlmSolution,
        masks: Sequence[np.ndarray],
        with_scores: bool,
    ) -> Neighbours:
        problem, measures = self.fit.problem, [(base.step.rank, base.deviance, np.nan)]
        x, intercept, own = matrix.x, self.terms.intercept, frozenset(self.terms.variable_sets)
        # Scores and an estimated dispersion use the weights of R's last step, which depend on where it started.
        is_start_free = not with_scores and self.fit.dispersion_df == math.inf
        fits = fit_neighbours(x, intercept, problem, base, masks)
        with progress(len(masks), "Fitting candidates") as bar:
            for term, mask in zip(terms, masks, strict=True):
                if with_scores and not are_larger:
                    smaller = irls(x[:, mask], intercept, problem)
                    rank, deviance = smaller.step.rank, smaller.deviance
                    score = rao_score(x, intercept, problem, smaller)
                else:
                    rank, deviance, eta = next(fits)
                    score = rao_score(x[:, mask], intercept, problem, base) if with_scores else np.nan
                    if eta is not None and is_start_free:
                        self._optima[own ^ {term.variables}] = matrix.source, eta
                if rank == base.step.rank:
                    # The term changes nothing, so any difference from the model is rounding.
                    deviance, score = base.deviance, 0.0
                measures.append((rank, deviance, score))
                bar.advance()
        return Neighbours(terms, are_larger, *np.array(measures).T)


def _cut(x: np.ndarray, columns: Columns, source: TermColumns) -> _Matrix:
    """Those columns of x, in the terms' order."""
    places: list[int] = []
    renumbered = {}
    for variables, own in columns.items():
        renumbered[variables] = np.arange(len(places), len(places) + len(own))
        places += own.tolist()
    return _Matrix(x if places == list(range(x.shape[1])) else x.T[places].T, renumbered, source)
