"""The algorithms by which R turns uniforms into draws from other distributions.

Each takes ``word`` and ``state``, the function and the address through which numpy's generator gives its next 32
bits. A ``fill_`` kernel overwrites ``out``. Its parameters must be valid, and of length 1 or as long as ``out``.

The methods and their constants come from the published algorithms that are named beside them, and R's stream is their
test: the draws must equal those recorded from R. Do not give a constant more digits, even if that makes it more exact.
A rejection sampler could then accept a candidate that R rejects, and every later draw would differ.

The papers' word "hat" means the simple density from which a rejection sampler draws its candidates.
"""

import math
from collections.abc import Callable

import numpy as np

from rstyle.runtime.deferred import deferred, leading_zeros

Word = Callable[[int], int]
Hat = tuple[float, float, float, float, float, float, float, float]

# A reordered or fused operation could change which candidates are accepted.
exact = deferred(fastmath=False)
inlined = deferred(fastmath=False, forceinline=True)

# Polynomials have their highest power first. Wichura (1988), algorithm AS 241:
# fmt: off
_CENTRE_ABOVE = (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
                 13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608)
_CENTRE_BELOW = (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
                 5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0)
_TAIL_ABOVE = (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
               3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734)
_TAIL_BELOW = (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
               0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0)
_FAR_ABOVE = (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386, 0.026532189526576123093,
              0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772)
_FAR_BELOW = (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.868691311456132591e-4,
              0.0148753612908506148525, 0.13692988092273580531, 0.59983220655588793769, 1.0)
# fmt: on
# Ahrens and Dieter (1982), algorithms GD and PD:
_GAMMA_OFFSET = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669, 0.0)
_GAMMA_SERIES = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333, 0.0)
_POISSON_SERIES = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)

_LOG_2 = math.log(2)
_LOG_2_MULTIPLES = np.append(0, np.full(32, _LOG_2).cumsum())
_INVERSE_ROOT_2_PI = 1 / math.sqrt(2 * math.pi)


@inlined
def _polynomial(c: tuple[float, ...], x: float) -> float:
    return ((((((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4]) * x + c[5]) * x + c[6]) * x + c[7]


@inlined
def _as_uniform(bits: int) -> float:
    return bits * 2.0**-32 if bits else 0.5 * 2.328306437080797e-10


@inlined
def _uniform(word: Word, state: int) -> float:
    return _as_uniform(word(state))


@exact
def _normal(word: Word, state: int) -> float:
    """Invert a uniform of 59 bits."""
    coarse = word(state) >> 5
    level = (coarse + _uniform(word, state)) * 2.0**-27
    offset = level - 0.5
    if abs(offset) <= 0.425:
        r = 0.180625 - offset * offset
        return offset * _polynomial(_CENTRE_ABOVE, r) / _polynomial(_CENTRE_BELOW, r)
    r = math.sqrt(-math.log(level if offset < 0 else 1 - level))
    if r <= 5:
        return math.copysign(_polynomial(_TAIL_ABOVE, r - 1.6) / _polynomial(_TAIL_BELOW, r - 1.6), offset)
    return math.copysign(_polynomial(_FAR_ABOVE, r - 5) / _polynomial(_FAR_BELOW, r - 5), offset)


@inlined
def _exponential(word: Word, state: int) -> float:
    """Ahrens and Dieter (1972), algorithm SA."""
    # Counting the doublings that take the uniform above 1 spares a loop whose end the processor cannot foresee.
    bits = word(state)
    doublings = leading_zeros(max(bits, 1) - 1)
    whole, u = _LOG_2_MULTIPLES[doublings], _as_uniform(bits) * (2 << doublings) - 1
    if u <= _LOG_2:
        return whole + u
    smallest, term, total, terms = _uniform(word, state), _LOG_2, _LOG_2, 1
    while u > total and terms < 16:
        smallest = min(smallest, _uniform(word, state))
        terms += 1
        term *= _LOG_2 / terms
        total += term
    return whole + smallest * _LOG_2


@inlined
def _gamma_below_one(word: Word, state: int, shape: float) -> float:
    """Ahrens and Dieter (1974), algorithm GS."""
    bound = 1 + 0.36787944117144233 * shape
    while True:
        p = bound * _uniform(word, state)
        x = -math.log((bound - p) / shape) if p >= 1 else math.exp(math.log(p) / shape)
        if _exponential(word, state) >= ((1 - shape) * math.log(x) if p >= 1 else x):
            return x


@exact
def _gamma_log_quotient(t: float, s: float, shape: float) -> float:
    offset, v = _polynomial(_GAMMA_OFFSET, 1 / shape), t / (s + s)
    if abs(v) <= 0.25:
        return offset + 0.5 * t * t * _polynomial(_GAMMA_SERIES, v)
    return offset - s * t + 0.25 * t * t + (2 * shape - 1) * math.log(1 + v)


@exact
def _gamma_from_hat(word: Word, state: int, s: float, shape: float) -> float:
    """The deviate ``t`` of algorithm GD, from its double exponential hat."""
    if shape <= 3.686:
        centre, spread, height = 0.463 + s + 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        centre, spread, height = 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        centre, spread, height = 1.77, 0.75, 0.1515 / s
    while True:
        e = _exponential(word, state)
        u = 2 * _uniform(word, state) - 1
        t = centre + math.copysign(spread * e, u)
        if t >= -0.71874483771719:
            quotient = _gamma_log_quotient(t, s, shape)
            if quotient > 0 and height * abs(u) <= math.expm1(quotient) * math.exp(e - 0.5 * t * t):
                return t


@inlined
def _gamma(word: Word, state: int, shape: float) -> float:
    """Ahrens and Dieter (1982), algorithm GD: the square of a corrected normal."""
    if shape < 1:
        return _gamma_below_one(word, state, shape) if shape > 0 else 0.0
    s, t = math.sqrt(shape - 0.5), _normal(word, state)
    if t < 0:
        u = _uniform(word, state)
        squeezed = (5.656854 - s * 12) * u <= t * t * t
        if not (squeezed or (s + 0.5 * t > 0 and math.log(1 - u) <= _gamma_log_quotient(t, s, shape))):
            t = _gamma_from_hat(word, state, s, shape)
    return (s + 0.5 * t) * (s + 0.5 * t)


@inlined
def _poisson_by_inversion(word: Word, state: int, mean: float, chance_of_zero: float) -> float:
    while True:
        u, chance, total = _uniform(word, state), chance_of_zero, chance_of_zero
        for count in range(36):
            if u <= total:
                return count
            chance *= mean / (count + 1)
            total += chance


@exact
def _poisson_densities(count: float, mean: float) -> tuple[float, float, float, float]:
    """Algorithm PD's procedure F: the Poisson and the discrete normal chances, each as an exponent and a factor."""
    s, gap = math.sqrt(mean), mean - count
    if count < 10:
        exponent, factor = -mean, mean**count / math.gamma(count + 1)
    else:
        stirling, v = 1 / 12 / count, gap / count
        stirling -= 4.8 * stirling * stirling * stirling
        exponent = count * v * v * _polynomial(_POISSON_SERIES, v) if abs(v) <= 0.25 else count * math.log(1 + v) - gap
        exponent, factor = exponent - stirling, _INVERSE_ROOT_2_PI / math.sqrt(count)
    b1 = 1 / 24 / mean
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    square = ((0.5 - gap) / s) ** 2
    series = ((c3 * square + b2 - 15 * c3) * square + b1 - 6 * b2 + 45 * c3) * square + 1 - b1 + 3 * b2 - 15 * c3
    return exponent, factor, -0.5 * square, _INVERSE_ROOT_2_PI / s * series


@exact
def _poisson_from_normal(word: Word, state: int, mean: float) -> float:
    """Ahrens and Dieter (1982), algorithm PD, for a mean of 10 or more."""
    s = math.sqrt(mean)
    count = np.floor(mean + s * _normal(word, state))
    if count >= np.floor(mean - 1.1484):
        return count
    if count >= 0:
        u = _uniform(word, state)
        if 6 * mean * mean * u >= (mean - count) ** 3:
            return count
        exponent, factor, normal_exponent, normal_factor = _poisson_densities(count, mean)
        if normal_factor - u * normal_factor <= factor * math.exp(exponent - normal_exponent):
            return count
    while True:
        e = _exponential(word, state)
        u = 2 * _uniform(word, state) - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            count = np.floor(mean + s * t)
            exponent, factor, normal_exponent, normal_factor = _poisson_densities(count, mean)
            if 0.1069 / mean * abs(u) <= factor * math.exp(exponent + e) - normal_factor * math.exp(
                normal_exponent + e
            ):
                return count


@inlined
def _poisson(word: Word, state: int, mean: float, chance_of_zero: float) -> float:
    if mean >= 10:
        return _poisson_from_normal(word, state, mean)
    return _poisson_by_inversion(word, state, mean, chance_of_zero) if mean > 0 else 0.0


@inlined
def _binomial_by_inversion(word: Word, state: int, size: int, odds: float, chance_of_zero: float) -> int:
    while True:
        u, chance = _uniform(word, state), chance_of_zero
        for count in range(112):
            if u < chance:
                return count
            u -= chance
            chance *= odds * (size + 1) / (count + 1) - odds


@exact
def _binomial_hat(size: int, p: float) -> Hat:
    """Algorithm BTPE's hat: its centre, the height of its parallelograms, the tails' rates and the cumulative areas."""
    peak = size * p + p
    centre = int(peak) + 0.5
    triangle = int(2.195 * math.sqrt(size * p * (1 - p)) - 4.6 * (1 - p)) + 0.5
    height = 0.134 + 20.5 / (15.3 + int(peak))
    left = (peak - (centre - triangle)) / (peak - (centre - triangle) * p)
    right = (centre + triangle - peak) / ((centre + triangle) * (1 - p))
    left_rate, right_rate = left * (1 + 0.5 * left), right * (1 + 0.5 * right)
    body = triangle * (1 + height + height)
    with_left = body + height / left_rate
    return centre, height, left_rate, right_rate, triangle, body, with_left, with_left + height / right_rate


@exact
def _stirling_remainder(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


@exact
def _binomial_accepts(count: int, v: float, mode: int, size: int, p: float) -> bool:
    """Whether ``v`` lies under the chance of ``count`` relative to that of the mode."""
    q, distance = 1 - p, float(abs(count - mode))
    variance, odds = size * p * q, p / q
    if distance <= 20 or distance >= variance / 2 - 1:
        ratio = 1.0
        for step in range(min(count, mode) + 1, max(count, mode) + 1):
            ratio *= odds * (size + 1) / step - odds
        return v <= (ratio if count > mode else 1 / ratio)
    margin = distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
    normal, log_v = -distance * distance / (2 * variance), math.log(v)
    if abs(log_v - normal) > margin:
        return log_v < normal
    hits, misses, mode_hits, mode_misses = count + 1.0, size - count + 1.0, mode + 1.0, size - mode + 1.0
    bound = (mode + 0.5) * math.log(mode_hits / hits) + (size - mode + 0.5) * math.log(mode_misses / misses)
    bound += (count - mode) * math.log(misses * p / (hits * q))
    for factorial in (mode_hits, mode_misses, hits, misses):
        bound += _stirling_remainder(factorial)
    return log_v <= bound


@exact
def _binomial_from_hat(word: Word, state: int, size: int, p: float, hat: Hat) -> int:
    """Kachitvichyanukul and Schmeiser (1988), algorithm BTPE, for a mean of 30 or more."""
    centre, height, left_rate, right_rate, triangle, body, with_left, area = hat
    while True:
        u = _uniform(word, state) * area
        v = _uniform(word, state)
        if u <= triangle:
            return int(centre - triangle * v + u)
        if u <= body:
            x = centre - triangle + (u - triangle) / height
            v = v * height + 1 - abs(centre - x) / triangle
            if not 0 < v <= 1:
                continue
        elif u <= with_left:
            x = centre - triangle + math.log(v) / left_rate
            v = v * (u - body) * left_rate
        else:
            x = centre + triangle - math.log(v) / right_rate
            v = v * (u - with_left) * right_rate
        if 0 <= int(x) <= size and _binomial_accepts(int(x), v, int(centre), size, p):
            return int(x)


@exact
def fill_normal(word: Word, state: int, out: np.ndarray) -> None:
    """Standard normal draws."""
    for i in range(len(out)):
        out[i] = _normal(word, state)


@exact
def fill_exponential(word: Word, state: int, out: np.ndarray) -> None:
    """Exponential draws of rate 1."""
    for i in range(len(out)):
        out[i] = _exponential(word, state)


@exact
def fill_gamma(word: Word, state: int, out: np.ndarray, shapes: np.ndarray) -> None:
    """Gamma draws of scale 1."""
    for i in range(len(out)):
        out[i] = _gamma(word, state, shapes[min(i, len(shapes) - 1)])


@exact
def fill_student(word: Word, state: int, out: np.ndarray, degrees: np.ndarray) -> None:
    """Student's t: a normal draw, and then its divisor."""
    for i in range(len(out)):
        df = degrees[min(i, len(degrees) - 1)]
        out[i] = _normal(word, state)
        if df < math.inf:
            out[i] /= math.sqrt(2 * _gamma(word, state, df / 2) / df)


@exact
def fill_noncentral(word: Word, state: int, out: np.ndarray, degrees: np.ndarray, shifts: np.ndarray) -> None:
    """Non-central chi-squared draws: a Poisson mixture of central ones, plus a central one."""
    for i in range(len(out)):
        place = min(i, len(degrees) - 1)
        mean = shifts[place] / 2
        mixture = 2 * _gamma(word, state, _poisson(word, state, mean, math.exp(-mean)))
        out[i] = mixture + 2 * _gamma(word, state, degrees[place] / 2)


@exact
def fill_poisson(word: Word, state: int, out: np.ndarray, means: np.ndarray) -> None:
    """Poisson draws."""
    if len(means) == 1:
        mean, chance_of_zero = means[0], math.exp(-means[0])
        for i in range(len(out)):
            out[i] = _poisson(word, state, mean, chance_of_zero)
    else:
        for i in range(len(out)):
            out[i] = _poisson(word, state, means[i], math.exp(-min(means[i], 10.0)))


@exact
def fill_binomial(word: Word, state: int, out: np.ndarray, sizes: np.ndarray, chances: np.ndarray, huge: int) -> None:
    """Binomial draws. Where the size is ``huge`` or more, a uniform for the caller to invert."""
    repeats = len(out) // max(len(sizes), 1)
    for place in range(len(sizes)):
        size, p = int(min(sizes[place], huge)), min(chances[place], 1 - chances[place])
        start, stop, mirrored = place * repeats, (place + 1) * repeats, chances[place] > 0.5
        if size == huge:
            for i in range(start, stop):
                out[i] = _uniform(word, state)
        elif size * p < 30:
            odds, chance_of_zero = p / (1 - p), (1 - p) ** size
            for i in range(start, stop):
                count = _binomial_by_inversion(word, state, size, odds, chance_of_zero)
                out[i] = size - count if mirrored else count
        else:
            hat = _binomial_hat(size, p)
            for i in range(start, stop):
                count = _binomial_from_hat(word, state, size, p, hat)
                out[i] = size - count if mirrored else count
