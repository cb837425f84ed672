"""The built-in losses: residuals, working weights and deviance at the present linear predictor."""

import math
import sys

import numpy as np

from rstyle.penalized.solver.compilation import inlined, inner
from rstyle.penalized.solver.state import BINOMIAL, GAUSSIAN, POISSON, Model, Observations
from rstyle.runtime.intrinsics import bits_of, from_bits

_LARGEST_EXPONENT = math.log(sys.float_info.max / 10)
_LN2, _ROOT_HALF_BITS = math.log(2), int(np.float64(math.sqrt(0.5)).view(np.int64))
_EXP = tuple(1 / math.factorial(power) for power in range(14))
_ATANH = tuple(2 / power for power in range(1, 21, 2))


@inlined
def exp(value: float) -> float:
    """The exponential of a number within ±708, in operations that vectorise, which the C library's does not."""
    twos = np.floor(value * (1 / _LN2) + 0.5)
    rest = value - twos * _LN2
    # Odd and even terms are summed side by side, which halves the chain of operations that wait for one another.
    s = rest * rest
    even = _EXP[2] + s * (_EXP[4] + s * (_EXP[6] + s * (_EXP[8] + s * (_EXP[10] + s * _EXP[12]))))
    odd = _EXP[3] + s * (_EXP[5] + s * (_EXP[7] + s * (_EXP[9] + s * (_EXP[11] + s * _EXP[13]))))
    series = 1 + rest * (1 + rest * (even + rest * odd))
    return series * from_bits((np.int32(twos) + 1023) << 52)  # type: ignore[arg-type]


@inlined
def log(value: float) -> float:
    """The logarithm of a positive normal number, likewise."""
    bits = bits_of(value)
    twos = (bits - _ROOT_HALF_BITS) >> 52
    rest = from_bits(bits - (twos << 52))
    ratio = (rest - 1) / (rest + 1)
    s = ratio * ratio
    tail = _ATANH[5] + s * (_ATANH[6] + s * (_ATANH[7] + s * (_ATANH[8] + s * _ATANH[9])))
    series = _ATANH[0] + s * (_ATANH[1] + s * (_ATANH[2] + s * (_ATANH[3] + s * (_ATANH[4] + s * tail))))
    return series * ratio + np.int32(twos) * _LN2


@inlined
def _within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


@inner
def refresh(data: Observations, model: Model) -> None:
    """Overwrite every residual, and the working weights of a binomial or Poisson fit."""
    weights, working = data.weights, data.working
    if model.loss > POISSON:
        _total_odds(data)
    for k in range(len(data.y)):
        y, eta, residual = data.y[k], data.eta[k], data.residual[k]
        if model.loss == GAUSSIAN:
            for i in range(len(y)):
                residual[i] = weights[i] * (y[i] - eta[i])
        elif model.loss == BINOMIAL:
            bound = math.log(1 / model.settings.pmin - 1)
            for i in range(len(y)):
                share = 1 / (1 + exp(-_within(eta[i], bound)))
                share = 0.0 if eta[i] < -bound else 1.0 if eta[i] > bound else share
                working[i], residual[i] = weights[i] * share * (1 - share), weights[i] * (y[i] - share)
        elif model.loss == POISSON:
            for i in range(len(y)):
                expected = weights[i] * exp(_within(eta[i], _LARGEST_EXPONENT))
                working[i], residual[i] = expected, weights[i] * y[i] - expected
        else:
            odds, total = data.odds[k], data.odds[len(data.y)]
            for i in range(len(y)):
                residual[i] = weights[i] * (y[i] - odds[i] / total[i])


@inner
def deviance(data: Observations, model: Model) -> float:
    """The deviance per unit of weight."""
    weights, loss = data.weights, 0.0
    for k in range(len(data.y)):
        y, eta = data.y[k], data.eta[k]
        if model.loss == GAUSSIAN:
            for i in range(len(y)):
                loss += weights[i] * (y[i] - eta[i]) ** 2 / 2
        elif model.loss == BINOMIAL:
            bound = math.log(1 / model.settings.pmin - 1)
            for i in range(len(y)):
                logit = _within(eta[i], bound)
                loss += weights[i] * (log(1 + exp(logit)) - y[i] * logit)
        elif model.loss == POISSON:
            for i in range(len(y)):
                loss += data.working[i] - weights[i] * y[i] * eta[i]
        else:
            odds, total = data.odds[k], data.odds[len(data.y)]
            for i in range(len(y)):
                loss -= weights[i] * y[i] * log(odds[i] / total[i])
    return 2 * (loss - data.saturated)


@inner
def _total_odds(data: Observations) -> None:
    total = data.odds[len(data.y)]
    for k in range(len(data.y)):
        odds = data.odds[k]
        for i in range(len(total)):
            total[i] = odds[i] + (total[i] if k else 0.0)


@inner
def refresh_class(data: Observations, model: Model, k: int) -> None:
    """Overwrite one class's residual and the working weights, as for that class against the rest."""
    y, odds, total, residual = data.y[k], data.odds[k], data.odds[len(data.y)], data.residual[k]
    low, high = (1 + model.settings.pmin) * model.settings.pmin, (1 - model.settings.pmin) ** 2
    for i in range(len(y)):
        share = odds[i] / total[i]
        share = 0.0 if share < low else 1.0 if share > high else share
        data.working[i], residual[i] = data.weights[i] * share * (1 - share), data.weights[i] * (y[i] - share)


@inner
def update_odds(data: Observations, model: Model, k: int, restrained: bool) -> None:
    """Bring one class's odds up to its linear predictor; if `restrained`, keep its probability off 0 and 1."""
    eta, odds, total = data.eta[k], data.odds[k], data.odds[len(data.y)]
    least = model.settings.pmin / (1 - model.settings.pmin)
    for i in range(len(eta)):
        others, new = total[i] - odds[i], exp(_within(eta[i], model.settings.exmx))
        new = min(max(new, least * others), others / least) if restrained else new
        odds[i], total[i] = new, others + new


@inner
def curvature_bound(data: Observations) -> float:
    """Twice the largest p (1 - p), which bounds the multinomial Hessian of every row that has weight."""
    total, largest = data.odds[len(data.y)], 0
    for k in range(len(data.y)):
        odds = data.odds[k]
        for i in range(len(total)):
            share = odds[i] / total[i]
            # Positive numbers are ordered as their bits are, and a maximum of integers vectorises.
            largest = max(largest, bits_of(share * (1 - share) * (data.weights[i] > 0)))
    return 2 * from_bits(largest)
