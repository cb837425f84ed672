"""The neighbours of a ``glm``. Where the start matters to their digits, it is the family's own, as in R."""

from collections.abc import Sequence

import numpy as np

from rstyle.design import ModelData, Terms
from rstyle.linear import GeneralizedLinearModel
from rstyle.numerics.batches import fit_neighbours
from rstyle.numerics.irls import GlmSolution, irls, rao_score
from rstyle.runtime.progress import progress
from rstyle.stepwise.current_model import CurrentModel, Neighbours
from rstyle.stepwise.refitting import model_on_same_rows, refit
from rstyle.stepwise.scopes import Term, with_terms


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
        x, intercept = model.x, model.intercept
        fits = fit_neighbours(x, intercept, problem, base, masks)
        with progress(len(masks), "Fitting candidates") as bar:
            for mask in masks:
                if with_scores and not are_larger:
                    smaller = irls(x[:, mask], intercept, problem)
                    rank, deviance = smaller.step.rank, smaller.deviance
                    score = rao_score(x, intercept, problem, smaller)
                else:
                    rank, deviance = next(fits)
                    score = rao_score(x[:, mask], intercept, problem, base) if with_scores else np.nan
                measures.append((rank, base.deviance, 0.0) if rank == base.step.rank else (rank, deviance, score))
                bar.advance()
        return Neighbours(terms, are_larger, *np.array(measures).T)


def _columns_of(model: ModelData, terms: Sequence[frozenset[str]]) -> np.ndarray:
    """A mask of the columns of those terms."""
    wanted, design = set(terms), model.design
    return np.array([variables in wanted for variables in design.terms.variable_sets], bool)[design.assign - 1]
