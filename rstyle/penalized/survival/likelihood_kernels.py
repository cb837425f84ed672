"""The running sums behind Cox's partial likelihood. `CoxLikelihood` explains the slots."""

import math

import numpy as np
from numpy.typing import NDArray

from rstyle.runtime.compilation import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Keeps the squared reciprocal of a risk set finite when its predictors are hundreds below the stratum's largest.
SMALLEST_RISK = 1e-140


@kernel
def partial_deviance(
    eta: Floats,
    weights: Floats,
    event_weights: Floats,
    strata: Integers,
    strata_count: int,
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
    _shift_down(eta, strata, strata_count)
    risk, denominators, gap = eta, np.empty(len(term_weights)), saturated
    for i in range(len(eta)):
        gap -= event_weights[i] * eta[i]
        risk[i] = weights[i] * math.exp(eta[i])
    _fill_denominators(risk, event_weights, entry, exit, slot_terms, denominators)
    for term in range(len(term_weights)):
        gap += term_weights[term] * math.log(denominators[term])
    if len(score):
        _fill_derivatives(risk, event_weights, entry, exit, slot_weights, slot_terms, denominators, score, curvature)
    return 2 * gap


@kernel
def _shift_down(eta: Floats, strata: Integers, strata_count: int) -> None:
    """Take each stratum's largest value off `eta`, which changes no likelihood and prevents overflow."""
    largest = np.empty(strata_count)
    for stratum in range(strata_count):
        largest[stratum] = -np.inf
    for i in range(len(eta)):
        if eta[i] > largest[strata[i]]:
            largest[strata[i]] = eta[i]
    for i in range(len(eta)):
        eta[i] -= largest[strata[i]]


@kernel
def _fill_denominators(
    risk: Floats, event_weights: Floats, entry: Integers, exit: Integers, slot_terms: Integers, denominators: Floats
) -> None:
    """Overwrite `denominators` with the total risk under each logarithm."""
    joining, failing = np.zeros(len(slot_terms)), np.zeros(len(slot_terms))
    for i in range(len(risk)):
        if entry[i] < exit[i]:
            joining[exit[i]] += risk[i]
            joining[entry[i]] -= risk[i]
            failing[exit[i]] += risk[i] if event_weights[i] > 0 else 0.0
    at_risk, end = 0.0, len(denominators)
    for slot in range(len(slot_terms) - 1, -1, -1):
        terms = slot_terms[slot]
        at_risk = at_risk + joining[slot] if terms else 0.0
        # Late entries are subtracted, and rounding must not leave less risk than the failing rows carry.
        total = max(at_risk, failing[slot])
        end -= terms
        for k in range(terms):
            denominators[end + k] = max(total - failing[slot] * k / terms, SMALLEST_RISK)


@kernel
def _fill_derivatives(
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
