"""The running sums behind Cox's partial likelihood. `CoxLikelihood` explains the slots.

Each slot counts risk in units of its own peak's, and a row in those of the slot at which it leaves. A nearly saturated
fit spreads the linear predictors over hundreds, so that under one unit the last risk sets would underflow.
"""

import math

from rstyle.penalized.solver.compilation import entry, inlined, inner
from rstyle.penalized.solver.loss_kernels import exp, log
from rstyle.penalized.solver.records import Floats
from rstyle.penalized.solver.state import RiskSets, RiskSums

# Keeps the squared reciprocal of a risk set finite when its predictors are hundreds below a later entrant's.
_SMALLEST_RISK = 1e-140
_LOWEST_LEVEL = -700.0


@entry
def partial_deviances(sums: RiskSums, etas: Floats, found: Floats, score: Floats, curvature: Floats) -> None:
    """Overwrite `found` with the deviance at each row of `etas`, and the other two with the last's derivatives."""
    for row in range(len(etas)):
        found[row] = partial_deviance(sums, etas[row], score, curvature)


@inner
def partial_deviance(sums: RiskSums, eta: Floats, score: Floats, curvature: Floats) -> float:
    """The deviance at `eta`. Overwrites `score` and `curvature`, unless they are empty."""
    sets = sums.sets
    _find_peaks(sets, sums, eta)
    risk, gap = sums.risk, sets.saturated
    for i in range(len(eta)):
        counts = sets.weights[i] > 0 and sets.entry[i] < sets.exit[i]
        risk[i] = eta[i] - sums.peak[sets.exit[i]] if counts else -math.inf
        gap -= sets.event_weights[i] * risk[i] if counts else 0.0
    for i in range(len(eta)):
        level = risk[i]
        risk[i] = sets.weights[i] * exp(max(level, _LOWEST_LEVEL)) * (level > _LOWEST_LEVEL)
    _fill_denominators(sets, sums)
    for term in range(len(sets.term_weights)):
        gap += sets.term_weights[term] * log(sums.denominators[term])
    if len(score):
        _fill_derivatives(sets, sums, score, curvature)
    return 2 * gap * sums.scale


@inner
def _find_peaks(sets: RiskSets, sums: RiskSums, eta: Floats) -> None:
    """For each slot with events, the largest linear predictor of its stratum's rows that leave then or later."""
    peak = sums.peak
    for slot in range(len(peak)):
        peak[slot], sums.joining[slot], sums.failing[slot] = -math.inf, 0.0, 0.0
    for i in range(len(eta)):
        if sets.weights[i] > 0 and sets.entry[i] < sets.exit[i]:
            peak[sets.exit[i]] = max(peak[sets.exit[i]], eta[i])
    for slot in range(len(peak) - 1, 0, -1):
        if sets.slot_terms[slot]:
            peak[slot - 1] = max(peak[slot - 1], peak[slot])


@inlined
def _rescaling(peak: Floats, later: int, earlier: int) -> float:
    """The ratio of two slots' units of risk, at most 1 within a stratum. Most neighbours share their unit."""
    return math.exp(peak[later] - peak[earlier]) if peak[later] < peak[earlier] else 1.0


@inner
def _fill_denominators(sets: RiskSets, sums: RiskSums) -> None:
    """Overwrite the denominators with the total risk under each logarithm."""
    joining, failing = sums.joining, sums.failing
    for i in range(len(sums.risk)):
        risk, entered, left = sums.risk[i], sets.entry[i], sets.exit[i]
        if entered < left:
            joining[left] += risk
            if sets.slot_terms[entered]:
                joining[entered] -= risk * _rescaling(sums.peak, left, entered)
            failing[left] += risk if sets.event_weights[i] > 0 else 0.0
    at_risk, end = 0.0, len(sums.denominators)
    for slot in range(len(joining) - 1, 0, -1):
        terms = sets.slot_terms[slot]
        at_risk = at_risk + joining[slot] if terms else 0.0
        # Late entries are subtracted, and rounding must not leave less risk than the failing rows carry.
        total = max(at_risk, failing[slot])
        at_risk *= _rescaling(sums.peak, slot, slot - 1)
        end -= terms
        for k in range(terms):
            sums.denominators[end + k] = max(total - failing[slot] * k / terms, _SMALLEST_RISK)


@inner
def _fill_derivatives(sets: RiskSets, sums: RiskSums, score: Floats, curvature: Floats) -> None:
    """Overwrite `score` and `curvature`, from the cumulative hazard and its like in squared denominators."""
    first, hazard, squared = 0, 0.0, 0.0
    for slot in range(len(sums.peak)):
        terms = sets.slot_terms[slot]
        ratio = _rescaling(sums.peak, slot, slot - 1) if terms else 0.0
        hazard, squared = hazard * ratio, squared * ratio**2
        # By Efron's rule a failing row is only partly at risk at its own time.
        hazard_relief, squared_relief, share = 0.0, 0.0, 1.0 / terms
        for k in range(terms):
            reciprocal, gone = 1.0 / sums.denominators[first + k], k * share
            step = sets.slot_weights[slot] * share * reciprocal
            hazard += step
            squared += step * reciprocal
            hazard_relief += step * gone
            squared_relief += step * reciprocal * gone * (2 - gone)
        sums.hazard[slot], sums.hazard_relief[slot] = hazard, hazard_relief
        sums.squared[slot], sums.squared_relief[slot] = squared, squared_relief
        first += terms
    for i in range(len(score)):
        risk, entered, left = sums.risk[i], sets.entry[i], sets.exit[i]
        hazard, squared = sums.hazard[left], sums.squared[left]
        if sets.slot_terms[entered]:
            ratio = _rescaling(sums.peak, left, entered)
            hazard -= sums.hazard[entered] * ratio
            squared -= sums.squared[entered] * ratio**2
        failed = sets.event_weights[i] > 0
        hazard -= failed * sums.hazard_relief[left]
        squared -= failed * sums.squared_relief[left]
        score[i] = sums.scale * (sets.event_weights[i] - risk * hazard)
        curvature[i] = sums.scale * max(risk * (hazard - risk * squared), 0.0)
