"""The running sums behind Cox's partial likelihood. `CoxLikelihood` explains the slots."""

import numpy as np
from numpy.typing import NDArray

from rstyle.runtime.compilation import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Keeps the squared reciprocal of a risk set finite when its predictors are hundreds below the stratum's largest.
SMALLEST_RISK = 1e-140


@kernel
def shift_down(etas: Floats, strata: Integers, strata_count: int, event_weights: Floats, saturated: float) -> Floats:
    """Take each stratum's largest value off each row of `etas`, which changes no likelihood and prevents overflow.

    Gives for each the saturated log likelihood less the weighted sum of what is left on the events.
    """
    largest, gaps = np.empty(strata_count), np.empty(len(etas))
    for m in range(len(etas)):
        eta, total = etas[m], 0.0
        for stratum in range(strata_count):
            largest[stratum] = -np.inf
        for i in range(len(eta)):
            if eta[i] > largest[strata[i]]:
                largest[strata[i]] = eta[i]
        for i in range(len(eta)):
            eta[i] -= largest[strata[i]]
            total += event_weights[i] * eta[i]
        gaps[m] = saturated - total
    return gaps


@kernel
def fill_denominators(
    risks: Floats,
    weights: Floats,
    event_weights: Floats,
    entry: Integers,
    exit: Integers,
    slot_terms: Integers,
    denominators: Floats,
) -> None:
    """Weight each row of `risks`, and overwrite that of `denominators` with the total under each logarithm."""
    for m in range(len(risks)):
        risk, joining, failing = risks[m], np.zeros(len(slot_terms)), np.zeros(len(slot_terms))
        for i in range(len(risk)):
            risk[i] *= weights[i]
            if entry[i] < exit[i]:
                joining[exit[i]] += risk[i]
                joining[entry[i]] -= risk[i]
                failing[exit[i]] += risk[i] if event_weights[i] > 0 else 0.0
        at_risk, end = 0.0, denominators.shape[1]
        for slot in range(len(slot_terms) - 1, -1, -1):
            terms = slot_terms[slot]
            at_risk = at_risk + joining[slot] if terms else 0.0
            # Late entries are subtracted, and rounding must not leave less risk than the failing rows carry.
            total = max(at_risk, failing[slot])
            end -= terms
            for k in range(terms):
                denominators[m, end + k] = max(total - failing[slot] * k / terms, SMALLEST_RISK)


@kernel
def fill_derivatives(
    risk: Floats,
    event_weights: Floats,
    entry: Integers,
    exit: Integers,
    slot_weights: Floats,
    slot_terms: Integers,
    denominators: Floats,
    score: Floats,
    curvature: Floats,
) -> None:
    """Overwrite `score` and `curvature`, from the cumulative hazard and its like in squared denominators."""
    slots = len(slot_terms)
    hazard, squared = np.zeros(slots), np.zeros(slots)
    # By Efron's rule a failing row is only partly at risk at its own time.
    hazard_relief, squared_relief = np.zeros(slots), np.zeros(slots)
    first = 0
    for slot in range(slots):
        terms = slot_terms[slot]
        if terms == 0:
            continue
        hazard[slot], squared[slot] = hazard[slot - 1], squared[slot - 1]
        share = 1.0 / terms
        for k in range(terms):
            reciprocal, gone = 1.0 / denominators[first + k], k * share
            step = slot_weights[slot] * share * reciprocal
            hazard[slot] += step
            squared[slot] += step * reciprocal
            hazard_relief[slot] += step * gone
            squared_relief[slot] += step * reciprocal * gone * (2 - gone)
        first += terms
    for i in range(len(risk)):
        row_hazard, row_squared = hazard[exit[i]] - hazard[entry[i]], squared[exit[i]] - squared[entry[i]]
        if event_weights[i] > 0:
            row_hazard -= hazard_relief[exit[i]]
            row_squared -= squared_relief[exit[i]]
        score[i] = event_weights[i] - risk[i] * row_hazard
        curvature[i] = max(risk[i] * (row_hazard - risk[i] * row_squared), 0.0)
