"""Cox's partial likelihood, with Breslow's or Efron's rule for ties, strata and (start, stop] intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rstyle.penalized.survival.likelihood_kernels import RiskSets, Sums, partial_deviance
from rstyle.runtime.compilation import bound

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class CoxLikelihood:
    """The partial likelihood of fixed survival times, which costs O(n) for each linear predictor.

    The distinct event times are numbered as *slots*, stratum after stratum, and each stratum opens with a slot that
    has no events. Row i is at risk in the slots (``entry[i]``, ``exit[i]``], so rows are never sorted again.
    Weights are used as given, and an event of weight zero is no event. The object is safe to share between threads.
    """

    sets: RiskSets

    @classmethod
    def prepare(
        cls,
        start: Floats | None,
        stop: Floats,
        status: NDArray[np.generic],
        strata: NDArray[np.generic] | None = None,
        weights: Floats | None = None,
        ties: str = "breslow",
    ) -> Self:
        """Sort the times once. `start` is None for right-censored data; `ties` is "breslow" or "efron"."""
        weights = np.ones(len(stop)) if weights is None else np.array(weights, dtype=float)
        event_weights = np.where(status, weights, 0.0)
        codes = np.zeros(len(stop), np.int64) if strata is None else np.unique(strata, return_inverse=True)[1]
        is_event = event_weights > 0
        entry, exit, slots = risk_slots(start, stop, is_event, codes)
        slot_weights = np.bincount(exit, event_weights, slots).astype(float)
        events = np.bincount(exit[is_event], minlength=slots)
        slot_terms = events if ties == "efron" else np.minimum(events, 1)
        total, terms = slot_weights[events > 0], slot_terms[events > 0]
        sets = RiskSets(
            weights=weights,
            event_weights=event_weights,
            entry=entry,
            exit=exit,
            slot_weights=slot_weights,
            slot_terms=slot_terms,
            term_weights=np.repeat(total / terms, terms),
            saturated=-float(total @ (np.log(total / terms) + gammaln(terms + 1) / terms)),
        )
        return cls(sets)

    def deviance(self, eta: Floats) -> float:
        """Twice the saturated log likelihood less that at the linear predictor ``eta``, which includes any offset."""
        return float(self.deviances(eta[None])[0])

    def deviances(self, etas: Floats) -> Floats:
        """The deviance at each row of ``etas``."""
        eta, found = np.empty(etas.shape[1]), np.empty(len(etas))
        deviance = self.evaluator(eta, np.empty(0), np.empty(0))
        for row in range(len(etas)):
            eta[:] = etas[row]
            found[row] = deviance()
        return found

    def evaluate(self, eta: Floats) -> tuple[float, Floats, Floats]:
        """The deviance, the log likelihood's gradient in ``eta``, and the diagonal of its Hessian, negated."""
        score, curvature = np.empty(len(eta)), np.empty(len(eta))
        return self.evaluator(np.array(eta, float), score, curvature)(), score, curvature

    def evaluator(self, eta: Floats, score: Floats, curvature: Floats) -> Callable[[], float]:
        """A function that gives the deviance at what ``eta`` then holds, and overwrites the other two."""
        sets = self.sets
        sums = Sums(np.empty(len(eta)), np.empty(len(sets.term_weights)), *np.empty((7, len(sets.slot_terms))))
        return bound(partial_deviance, sets, sums, eta, score, curvature)


def risk_slots(
    start: Floats | None, stop: Floats, is_event: NDArray[np.bool_], strata: Integers
) -> tuple[Integers, Integers, int]:
    """The slots after which and up to which each row is at risk, and the number of slots."""
    times = np.unique(stop[is_event])
    opening = strata * (len(times) + 1)
    stop_keys = opening + np.searchsorted(times, stop, side="right")
    start_keys = opening if start is None else opening + np.searchsorted(times, start, side="right")
    keys = np.union1d(opening, stop_keys[is_event])
    entry, exit = (np.searchsorted(keys, row_keys, side="right") - 1 for row_keys in (start_keys, stop_keys))
    return entry, exit, len(keys)
