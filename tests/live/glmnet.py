"""Compare glmnet and cv_glmnet with live R on random mixes of data and options.

    python -m tests.live.glmnet [COUNT] [FIRST_SEED]

The built-in families must give R's digits and R's count of passes at the threshold drawn. Cox models and family objects
are held to the optimum, so R gets a tight threshold. What R gets wrong is not drawn, or not compared:

- it misses the optimum when limits bind on a group of coefficients, and for the Gamma family without an intercept;
- for family objects it ignores dfmax, and finds the first lambda only roughly when a column is unpenalised;
- without an intercept, its multi-response null deviance is about the means, and a constant sparse column spoils fits;
- it may fail outright on a multinomial fit with both limits and an unpenalised column;
- it gives the first lambda as 9.9e35 when a path has under three points, or an empty fit where we refuse.
"""

import sys
import warnings
from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp
from scipy.special import expit, softmax

import rstyle
from tests.benchmarks.r_side import RSide

BUILT_IN = ["gaussian", "gaussian", "binomial", "binomial", "poisson", "multinomial", "multinomial", "mgaussian"]
OBJECTS = {"gaussian": "identity", "binomial": "probit", "poisson": "log", "quasipoisson": "log", "Gamma": "log"}
DIGITS, OPTIMUM = 1e-6, 1e-3
TIGHT = {"thresh": 1e-15, "epsnr": 1e-13, "mxitnr": 100, "maxit": 10**7}

R_ANSWER = """
parts <- function(fit) {
  beta <- if (is.list(fit$beta)) fit$beta else list(fit$beta)
  list(fit$npasses, fit$nulldev, fit$lambda, fit$dev.ratio, fit$a0, unlist(lapply(beta, as.vector)))
}
found <- if (is.null(fit$cvm)) parts(fit) else c(parts(fit$glmnet.fit), list(fit$cvm, fit$cvsd))
answer <- c(length(found), lengths(found), unlist(found))
"""
PARTS = ["npasses", "nulldev", "lambda", "dev.ratio", "a0", "beta", "cvm", "cvsd"]


@dataclass
class Mix:
    family: str
    link: str | None
    x: object
    y: np.ndarray
    arguments: dict = field(default_factory=dict)
    control: dict = field(default_factory=dict)

    @property
    def exact(self):
        return self.link is None and self.family != "cox"

    def __str__(self):
        given = [name if np.ndim(value) else f"{name}={value}" for name, value in self.arguments.items()]
        layout = "sparse" if sp.issparse(self.x) else self.x.dtype
        return f"{self.family}({self.link or ''}) {self.x.shape} {layout} {' '.join(given)} {self.control}"


def draw_x(rng, n, p):
    x = rng.standard_normal((n, p)) + rng.choice([0, 0.5, 1.5]) * rng.standard_normal((n, 1))
    signal = x[:, :3] @ rng.normal(size=3)
    x = (x + rng.normal(size=p) * rng.choice([0, 1])) * np.exp(rng.normal(size=p) / 2)
    if p > 4 and rng.random() < 0.15:
        x[:, -1] = rng.choice([0, 2.5])
    layout = rng.choice(["C", "F", "sparse", "float32"], p=[0.35, 0.3, 0.3, 0.05])
    if layout == "sparse":
        x = sp.csc_matrix(x * (rng.random((n, p)) < rng.choice([0.3, 0.6, 1], p)))
    else:
        x = np.asarray(x, dtype="float32" if layout == "float32" else float, order="F" if layout == "F" else "C")
    return x, signal / signal.std() * rng.choice([0.5, 1, 1.5])


def draw_y(rng, family, signal):
    n = len(signal)
    several = signal[:, None] * rng.normal(size=rng.integers(2, 6)) / 1.5
    if family == "binomial":
        return rng.binomial(1, expit(signal))
    if family in ("poisson", "quasipoisson"):
        return rng.poisson(np.exp(0.5 + signal / 2))
    if family == "Gamma":
        return rng.gamma(4, np.exp(signal / 3))
    if family == "multinomial":
        return rng.multinomial(rng.choice([1, 1, 4]), softmax(several, axis=1))
    if family == "mgaussian":
        return (several + rng.standard_normal(several.shape) + 1) * rng.uniform(0.5, 3, several.shape[1])
    if family == "cox":
        return np.column_stack([np.ceil(20 * rng.exponential(np.exp(-signal / 2))), rng.random(n) < 0.7])
    return 3 * (signal + rng.standard_normal(n)) + 2


def draw_mix(seed):
    rng = np.random.default_rng(seed)
    family, link = str(rng.choice([*BUILT_IN, "cox", "object"])), None
    if family == "object":
        family = str(rng.choice(list(OBJECTS)))
        link = OBJECTS[family]
    n, p = int(rng.integers(80, 400)), int(rng.integers(3, 25))
    if family != "cox" and link is None and rng.random() < 0.25:
        n, p = int(rng.integers(50, 90)), int(rng.choice([120, 600]))
    x, signal = draw_x(rng, n, p)
    mix = Mix(family, link, x, draw_y(rng, family, signal))
    arguments = {
        "alpha": (0.6, rng.choice([0, 0.05, 0.5, 0.9])),
        "weights": (0.4, rng.uniform(0.2, 3, n) * (rng.random(n) > rng.choice([0, 0.1]))),
        "offset": (0.3, rng.normal(0, 0.3, mix.y.shape if family in ("multinomial", "mgaussian") else n)),
        "nlambda": (0.5, int(rng.integers(5, 40))),
        "lambda_min_ratio": (0.2, rng.choice([0.001, 0.05])),
        "lambda_": (0.15, np.sort(np.exp(rng.uniform(-5, 0, 6)))[::-1]),
        "standardize": (0.25, False),
        "intercept": (0.2 * (family not in ("cox", "Gamma")), False),
        "penalty_factor": (0.3, np.r_[rng.choice([0 if link is None else 2, 1, np.inf]), rng.uniform(0.3, 2, p - 1)]),
        "exclude": (0.15, np.array([2])),
        "lower_limits": (0.15, rng.choice([0, -0.2])),
        "upper_limits": (0.15, rng.choice([0.1, 0.5, np.inf], p)),
        "type_gaussian": (0.4 * (family == "gaussian"), str(rng.choice(["naive", "covariance"]))),
        "type_logistic": (0.25 * (family in ("binomial", "multinomial")), "modified.Newton"),
        "type_multinomial": (0.4 * (family == "multinomial"), "grouped"),
        "standardize_response": (0.4 * (family == "mgaussian"), True),
        "cox_ties": (family == "cox", str(rng.choice(["breslow", "efron"]))),
        "foldid": (0.15 * mix.exact, rng.permutation(n) % 4 + 1),
    }
    control = {
        "thresh": (0.2, rng.choice([1e-5, 1e-10])),
        "dfmax": (0.1 * (link is None), int(rng.integers(2, 10))),
        "pmax": (0.07 * mix.exact, int(rng.integers(4, 15))),
        "maxit": (0.1, int(rng.integers(50, 400))),
        "fdev": (0.1, rng.choice([0, 1e-3])),
        "devmax": (0.1, 0.4),
        "mnlam": (0.05, 8),
    }
    mix.arguments, mix.control = (
        {name: value for name, (chance, value) in choices.items() if rng.random() < chance}
        for choices in (arguments, control)
    )
    if not mix.exact:
        mix.control |= TIGHT
    if family == "mgaussian" or "type_multinomial" in mix.arguments:
        mix.arguments.pop("upper_limits", None)
        mix.arguments.pop("lower_limits", None)
    if family == "multinomial" and mix.arguments.keys() & {"lower_limits", "upper_limits"}:
        mix.arguments.pop("penalty_factor", None)
    if family == "mgaussian" and sp.issparse(x) and np.ptp(x[:, -1].toarray()) == 0:
        mix.arguments.pop("intercept", None)
    return mix


def in_r(r_side, mix):
    family = f'"{mix.family}"' if mix.link is None else f'{mix.family}(link = "{mix.link}")'
    response = "Surv(y[, 1], y[, 2])" if mix.family == "cox" else "y"
    arguments = "".join(f", {name.replace('_', '.').strip('.')} = {name}" for name in mix.arguments)
    control = ", ".join(f"{name} = {value}" for name, value in mix.control.items())
    function = "cv.glmnet" if "foldid" in mix.arguments else "glmnet"
    call = f"fit <- {function}(x, {response}, family = {family}{arguments}, control = list({control}))"
    # With a limit of zero, R leaves the call's fdev in force for later calls.
    code = f"glmnet.control(factory = TRUE); {call}{R_ANSWER}"
    _, answer = r_side.measure({"x": mix.x, "y": mix.y, **mix.arguments}, code, "NULL", "answer")
    count = int(answer[0])
    return np.split(answer[count + 1 :], np.cumsum(answer[1:count]).astype(int))


def in_python(mix):
    family = mix.family if mix.link is None else getattr(rstyle, mix.family)(link=mix.link)
    y = rstyle.Surv(*mix.y.T) if mix.family == "cox" else mix.y
    function = rstyle.cv_glmnet if "foldid" in mix.arguments else rstyle.glmnet
    result = function(mix.x, y, family=family, control=mix.control, **mix.arguments)
    fit, errors = (result.glmnet_fit, [result.cvm, result.cvsd]) if "foldid" in mix.arguments else (result, [])
    beta = [flat(part) for part in (fit.beta.values() if isinstance(fit.beta, dict) else [fit.beta])]
    a0 = [] if mix.family == "cox" else fit.a0
    return [flat(part) for part in (fit.npasses, fit.nulldev, fit.lambda_, fit.dev_ratio, a0, np.hstack(beta), *errors)]


def flat(values):
    return np.asarray(values, dtype=float).ravel(order="F")


def differences(mix, ours, theirs):
    found = []
    for name, our, their in list(zip(PARTS, ours, theirs, strict=False))[0 if mix.exact else 1 :]:
        if name == "nulldev" and mix.family == "mgaussian" and "intercept" in mix.arguments:
            continue
        if name == "lambda" and len(our) < 3:
            our, their = our[1:], their[1:]
        if our.shape != their.shape:
            return [*found, f"{name} has {len(our)} values, and in R {len(their)}"]
        gap = np.abs(our - their).max(initial=0) / max(np.abs(their).max(initial=0), 1e-6)
        if not gap <= (DIGITS if mix.exact else OPTIMUM):
            found.append(f"{name} {our[0]:g}, in R {their[0]:g}" if len(our) == 1 else f"{name} off by {gap:.1e}")
    return found


def outcome(function, refusal, *arguments):
    try:
        return function(*arguments)
    except refusal as error:
        return str(error)


def main(count=300, first=0):
    warnings.simplefilter("ignore")
    r_side, differing = RSide(), 0
    for seed in range(first, first + count):
        mix = draw_mix(seed)
        ours, theirs = outcome(in_python, ValueError, mix), outcome(in_r, RuntimeError, r_side, mix)
        refusals = [side for side in (ours, theirs) if isinstance(side, str)]
        if isinstance(ours, str) and "no fit" in ours and (isinstance(theirs, str) or not theirs[5].any()):
            continue
        found = differences(mix, ours, theirs) if not refusals else refusals if len(refusals) == 1 else []
        if found:
            differing += 1
            print(f"{seed}: {mix}\n    {'; '.join(found)}", flush=True)
    r_side.close()
    print(f"{count - differing} of {count} agree")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
