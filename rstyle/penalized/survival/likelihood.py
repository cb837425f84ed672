"""Cox's partial likelihood, with Breslow's or Efron's rule for ties, strata and (start, stop] intervals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rstyle.penalized.solver.cox_kernels import partial_deviances
from rstyle.penalized.solver.state import RiskSets, RiskSums, read_only
from rstyle.runtime.compilation import bound

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class CoxLikelihood:
    """The partial likelihood of fixed survival times, which costs O(n) for each linear predictor.

    The distinct event times are numbered as *slots*, stratum after stratum, and each stratum opens with a slot that
    has no events. Row i is at risk in the slots (``entry[i]``, ``exit[i]``], so rows are never sorted again.
    Weights are used as given, and an event of weight zero is ignored. The object is safe to share between threads.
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
        return self._evaluate(etas, np.empty(0), np.empty(0))

    def evaluate(self, eta: Floats) -> tuple[float, Floats, Floats]:
        """The deviance, the log likelihood's gradient in ``eta``, and the diagonal of its Hessian, negated."""
        score, curvature = np.empty(len(eta)), np.empty(len(eta))
        return float(self._evaluate(eta[None], score, curvature)[0]), score, curvature

    def _evaluate(self, etas: Floats, score: Floats, curvature: Floats) -> Floats:
        found, etas = np.empty(len(etas)), read_only(np.asarray(etas, float))
        bound(partial_deviances, RiskSums.of(self.sets), etas, found, score, curvature)()
        return found


def risk_slots(
    start: Floats | None, stop: Floats, is_event: NDArray[np.bool_], strata: Integers
) -> tuple[Integers, Integers, int]:
    """The slots after which and up to which each row is at risk, and the number of slots."""
    times = np.unique(stop[is_event])
    opening = strata * (len(times) + 1)
    stop_keys = opening + np.searchsorted(times, stop, side="right")
    start_keys = opening if start is None else opening + np.searchsorted(times, start, side="right")
    if not strata.any():  # Every key is then a slot.
        return start_keys, stop_keys, len(times) + 1
    keys = np.union1d(opening, stop_keys[is_event])
    entry, exit = (np.searchsorted(keys, row_keys, side="right") - 1 for row_keys in (start_keys, stop_keys))
    return entry, exit, len(keys)
