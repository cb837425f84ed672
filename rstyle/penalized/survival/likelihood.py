"""Cox's partial likelihood, with Breslow's or Efron's rule for ties, strata and (start, stop] intervals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rstyle.penalized.survival.likelihood_kernels import fill_denominators, fill_derivatives, shift_down

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class CoxLikelihood:
    """The partial likelihood of fixed survival times, which costs O(n) for each linear predictor.

    The distinct event times are numbered as *slots*, stratum after stratum, and each stratum opens with a slot that
    has no events. Row i is at risk in the slots (``entry[i]``, ``exit[i]``], so rows are never sorted again.
    Weights are used as given, and an event of weight zero is no event. The object is safe to share between threads.
    """

    weights: Floats
    event_weights: Floats
    strata: Integers
    strata_count: int
    entry: Integers
    exit: Integers
    slot_weights: Floats
    slot_terms: Integers  # the logarithms that a slot adds: one by Breslow's rule, one for each event by Efron's
    term_weights: Floats
    saturated: float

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
        return cls(
            weights=weights,
            event_weights=event_weights,
            strata=codes,
            strata_count=int(codes.max()) + 1,
            entry=entry,
            exit=exit,
            slot_weights=slot_weights,
            slot_terms=slot_terms,
            term_weights=np.repeat(total / terms, terms),
            saturated=-float(total @ (np.log(total / terms) + gammaln(terms + 1) / terms)),
        )

    def deviance(self, eta: Floats) -> float:
        """Twice the saturated log likelihood less that at the linear predictor ``eta``, which includes any offset."""
        return float(self.deviances(eta[None])[0])

    def deviances(self, etas: Floats) -> Floats:
        """The deviance at each row of ``etas``."""
        return self._risk_sets(etas)[0]

    def evaluate(self, eta: Floats) -> tuple[float, Floats, Floats]:
        """The deviance, the log likelihood's gradient in ``eta``, and the diagonal of its Hessian, negated."""
        deviance, risk, denominators = self._risk_sets(eta[None])
        score, curvature = np.empty(len(eta)), np.empty(len(eta))
        slots = self.entry, self.exit, self.slot_weights, self.slot_terms
        fill_derivatives(risk[0], self.event_weights, *slots, denominators[0], score, curvature)
        return deviance[0], score, curvature

    def _risk_sets(self, etas: Floats) -> tuple[Floats, Floats, Floats]:
        # The exponentials and logarithms are left to numpy, whose own are vectorised.
        risk, denominators = np.array(etas, dtype=float, order="C"), np.empty((len(etas), len(self.term_weights)))
        gaps = shift_down(risk, self.strata, self.strata_count, self.event_weights, self.saturated)
        np.exp(risk, out=risk)
        fill_denominators(risk, self.weights, self.event_weights, self.entry, self.exit, self.slot_terms, denominators)
        return 2 * (gaps + np.log(denominators).dot(self.term_weights)), risk, denominators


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
