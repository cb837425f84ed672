"""The neighbours of a ``glm``. Each is fitted from the family's own start, as in R, so that its digits are R's."""

from collections.abc import Sequence

import numpy as np

from rstyle.design import ModelData, Terms
from rstyle.linear import GeneralizedLinearModel
from rstyle.numerics.irls import GlmProblem, GlmSolution, irls, rao_score, refit_nearby
from rstyle.numerics.least_squares import model_factor
from rstyle.numerics.triangle import triangle_of, triangularise
from rstyle.runtime.progress import progress
from rstyle.stepwise.current_model import CurrentModel, Neighbours
from rstyle.stepwise.refitting import model_on_same_rows, refit
from rstyle.stepwise.scopes import Term, with_terms

# A basis is formed only if each column has at least this share of its length outside the span of those before it.
_LEAST_INDEPENDENCE = 1e-4


class GlmModel(CurrentModel):
    def __init__(self, fit: GeneralizedLinearModel) -> None:
        self._origin = fit
        self._become(fit)

    def _become(self, fit: GeneralizedLinearModel) -> None:
        self.fit, self.terms, self.rows, self.rank, self.deviance = fit, fit.terms, fit.nobs(), fit.rank, fit.deviance

    def criterion(self, scale: float, k: float) -> float:
        return self.fit.aic + (k - 2) * self.rank

    def smaller(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours:
        model = self.fit.model_data
        masks = [~_columns_of(model, [term.variables]) for term in terms]
        return self._neighbours(terms, False, model, self.fit.iteration, masks, with_scores)

    def larger(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours:
        model = model_on_same_rows(self._origin, with_terms(self.terms, terms))
        own = _columns_of(model, self.terms.variable_sets)
        is_recoded = tuple(np.array(model.column_names)[own]) != self.fit.model_data.column_names
        base = irls(model.x[:, own], model.intercept, self.fit.problem) if is_recoded else self.fit.iteration
        masks = [own | _columns_of(model, [term.variables]) for term in terms]
        return self._neighbours(terms, True, model, base, masks, with_scores)

    def move_to(self, terms: Terms) -> None:
        self._become(refit(self._origin, terms))

    def fitted(self) -> GeneralizedLinearModel:
        return refit(self.fit, self.terms)

    def _neighbours(
        self,
        terms: Sequence[Term],
        are_larger: bool,
        model: ModelData,
        base: GlmSolution,
        masks: Sequence[np.ndarray],
        with_scores: bool,
    ) -> Neighbours:
        problem, measures = self.fit.problem, [(base.step.rank, base.deviance, np.nan)]
        fitter = _SubsetFitter(model, problem)
        with progress(len(masks), "Fitting candidates") as bar:
            for mask in masks:
                score = np.nan
                if with_scores and not are_larger:
                    smaller = irls(model.x[:, mask], model.intercept, problem)
                    rank, deviance = smaller.step.rank, smaller.deviance
                    score = rao_score(model.x, model.intercept, problem, smaller)
                else:
                    rank, deviance = fitter.rank_and_deviance(mask)
                    if with_scores:
                        score = rao_score(model.x[:, mask], model.intercept, problem, base)
                measures.append((rank, base.deviance, 0.0) if rank == base.step.rank else (rank, deviance, score))
                bar.advance()
        return Neighbours(terms, are_larger, *np.array(measures).T)


class _SubsetFitter:
    """Fits subsets of a model's columns, on an orthonormal basis of each where that is accurate.

    The iteration takes the same steps on any basis, and on such a one each step is several times cheaper.
    """

    def __init__(self, model: ModelData, problem: GlmProblem) -> None:
        self._model, self._problem = model, problem
        self._start = problem.family.linkfun(problem.family.initialize(problem.y, problem.weights))
        self._factor = model_factor(triangle_of(model.x, None, problem.weights), model.intercept)
        self._least = _LEAST_INDEPENDENCE * np.linalg.norm(self._factor, axis=0)

    def rank_and_deviance(self, mask: np.ndarray) -> tuple[int, float]:
        from scipy.linalg.lapack import dtrtri

        x, intercept = self._model.x, self._model.intercept
        columns = np.flatnonzero(np.append(np.ones(int(intercept), bool), mask))
        if 0 < len(columns) <= len(self._factor):
            triangle = triangularise(self._factor[:, columns])
            if (np.abs(triangle.diagonal()) > self._least[columns]).all():
                inverse = dtrtri(triangle)[0]
                basis = (inverse[int(intercept) :].T @ x.T[mask]).T
                if intercept:
                    basis += inverse[0]
                return len(columns), refit_nearby(basis, self._problem, self._start)[1]
        solution = irls(x[:, mask], intercept, self._problem)
        return solution.step.rank, solution.deviance


def _columns_of(model: ModelData, terms: Sequence[frozenset[str]]) -> np.ndarray:
    """A mask of the columns of those terms."""
    wanted, design = set(terms), model.design
    return np.array([variables in wanted for variables in design.terms.variable_sets], bool)[design.assign - 1]
