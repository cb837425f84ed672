"""The running sums behind Cox's partial likelihood. `CoxLikelihood` explains the slots.

Each slot counts risk in units of its own peak's, and a row in those of the slot at which it leaves. A nearly saturated
fit spreads the linear predictors over hundreds, so that under one unit the last risk sets would underflow.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rstyle.runtime.compilation import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Keeps the squared reciprocal of a risk set finite when its predictors are hundreds below a later entrant's.
SMALLEST_RISK = 1e-140


@kernel
def partial_deviance(
    eta: Floats,
    weights: Floats,
    event_weights: Floats,
    entry: Integers,
    exit: Integers,
    slot_weights: Floats,
    slot_terms: Integers,
    term_weights: Floats,
    saturated: float,
    score: Floats,
    curvature: Floats,
) -> float:
    """The deviance at `eta`, which is used up. Overwrites `score` and `curvature`, unless they are empty."""
    peak = _peaks(eta, weights, entry, exit, slot_terms)
    risk, denominators, gap = eta, np.empty(len(term_weights)), saturated
    for i in range(len(eta)):
        counts = weights[i] > 0 and entry[i] < exit[i]
        level = eta[i] - peak[exit[i]] if counts else 0.0
        gap -= event_weights[i] * level
        risk[i] = weights[i] * math.exp(level) if counts else 0.0
    _fill_denominators(risk, peak, event_weights, entry, exit, slot_terms, denominators)
    for term in range(len(term_weights)):
        gap += term_weights[term] * math.log(denominators[term])
    if len(score):
        _fill_derivatives(
            risk, peak, event_weights, entry, exit, slot_weights, slot_terms, denominators, score, curvature
        )
    return 2 * gap


@kernel
def _peaks(eta: Floats, weights: Floats, entry: Integers, exit: Integers, slot_terms: Integers) -> Floats:
    """For each slot with events, the largest linear predictor of its stratum's rows that leave then or later."""
    peak = np.empty(len(slot_terms))
    for slot in range(len(peak)):
        peak[slot] = -np.inf
    for i in range(len(eta)):
        if weights[i] > 0 and entry[i] < exit[i] and eta[i] > peak[exit[i]]:
            peak[exit[i]] = eta[i]
    for slot in range(len(peak) - 1, 0, -1):
        if slot_terms[slot] and peak[slot] > peak[slot - 1]:
            peak[slot - 1] = peak[slot]
    return peak


@kernel(inline="always")
def _rescaling(peak: Floats, later: int, earlier: int) -> float:
    """The ratio of two slots' units of risk, at most 1 within a stratum. Most neighbours share their unit."""
    return math.exp(peak[later] - peak[earlier]) if peak[later] < peak[earlier] else 1.0


@kernel
def _fill_denominators(
    risk: Floats,
    peak: Floats,
    event_weights: Floats,
    entry: Integers,
    exit: Integers,
    slot_terms: Integers,
    denominators: Floats,
) -> None:
    """Overwrite `denominators` with the total risk under each logarithm."""
    joining, failing = np.zeros(len(slot_terms)), np.zeros(len(slot_terms))
    for i in range(len(risk)):
        if entry[i] < exit[i]:
            joining[exit[i]] += risk[i]
            if slot_terms[entry[i]]:
                joining[entry[i]] -= risk[i] * _rescaling(peak, exit[i], entry[i])
            failing[exit[i]] += risk[i] if event_weights[i] > 0 else 0.0
    at_risk, end = 0.0, len(denominators)
    for slot in range(len(slot_terms) - 1, -1, -1):
        terms = slot_terms[slot]
        at_risk = at_risk + joining[slot] if terms else 0.0
        # Late entries are subtracted, and rounding must not leave less risk than the failing rows carry.
        total = max(at_risk, failing[slot])
        at_risk *= _rescaling(peak, slot, slot - 1)
        end -= terms
        for k in range(terms):
            denominators[end + k] = max(total - failing[slot] * k / terms, SMALLEST_RISK)


@kernel
def _fill_derivatives(
    risk: Floats,
    peak: Floats,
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
        ratio = _rescaling(peak, slot, slot - 1)
        hazard[slot], squared[slot] = hazard[slot - 1] * ratio, squared[slot - 1] * ratio**2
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
        row_hazard, row_squared = hazard[exit[i]], squared[exit[i]]
        if slot_terms[entry[i]]:
            ratio = _rescaling(peak, exit[i], entry[i])
            row_hazard -= hazard[entry[i]] * ratio
            row_squared -= squared[entry[i]] * ratio**2
        if event_weights[i] > 0:
            row_hazard -= hazard_relief[exit[i]]
            row_squared -= squared_relief[exit[i]]
        score[i] = event_weights[i] - risk[i] * row_hazard
        curvature[i] = max(risk[i] * (row_hazard - risk[i] * row_squared), 0.0)
