"""Seeded random formulas and fits of every kind, with new rows and the arguments to predict them by."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

import rstyle as rs

ODD = 'a "b`\\ é'
CONSTANTS = {
    "k": 2,
    "absent": None,
    "inner": [2.5, 3.75],
    "rates": rs.r.c(a=0.1, b=0.7, c=1.9),
    "limits": {"top": 4.123456789012345, "private": 98765.0},
}
NUMBERS = (
    *("x", "z", "log(x)", "I(z^2)", "sqrt(x + 0.12345678901234567)", "I(x - mean(x))", "I((z - median(z)) / sd(z))"),
    *(
        "ns(x, 3, knots = absent)",
        "splines::ns(z, df = k)",
        "ns(x, knots = inner)",
        "bs(z, df = 5)",
        "bs(x, degree = 1, knots = 3)",
    ),
    *("ns(x, knots = quantile(x, c(0.3, 0.6)))", "poly(x, k)", "poly(z, 3)", "poly(x, z, degree = 2)", "count"),
    *("poly(cbind(x, z), 2)", "poly(z, 2, raw = TRUE)", "scale(z)", "scale(log(x), scale = FALSE)", "ave(x, g)"),
    *("ave(z, g, flag, FUN = median)", "pmin(x, limits$top)", "rates[g]", "as.numeric(grade)", "ifelse(flag, h, x)"),
    *("as.numeric(day)", "day", "I(x / x[1])", "poly(scale(x), 2)", '`a "b\\`\\\\ é`', "I(sin(pi * z))"),
    *("as.numeric(end - moment)", "cbind(x, z^3)", "I(count %/% 2L)"),
)
FACTORS = (
    *("g", "h", "grade", "flag", "factor(count)", "cut(x, 3)", "cut(z, c(-Inf, 0, 1, Inf))", "I(z > 0)", "odd"),
    *("relevel(h, 'v')", "C(h, sum)", "C(h, treatment, base = 2)", "C(grade, helmert, 1)", "interaction(g, flag)"),
    *("factor(g, labels = c('p', 'q', 'r'))", "ordered(count)", "addNA(gappy)", "factor(gappy, exclude = NULL)"),
    *("reorder(g, x)", "I(g %in% c('a', 'c'))", "I(grade > 'low')", "months(day)", "as.factor(big)", "droplevels(h)"),
    *("cut(x, quantile(x), include.lowest = TRUE)", "cut(z, 2, labels = c('lo', 'hi'), ordered_result = TRUE)"),
)
GLM_FAMILIES = (
    *[("binary", rs.binomial(link)) for link in ("logit", "probit", "cloglog", "cauchit")],
    *[("events", rs.poisson()), ("events", rs.quasipoisson()), ("binary", rs.quasibinomial())],
    *[("size", rs.Gamma("log")), ("size", rs.Gamma()), ("size", rs.inverse_gaussian("log")), ("y", rs.gaussian())],
)
PATH_FAMILIES = (
    *[("y", "gaussian"), ("binary", "binomial"), ("events", "poisson"), ("kind", "multinomial")],
    *[("cbind(y, size)", "mgaussian"), ("Surv(size, binary)", "cox"), ("binary", rs.binomial("probit"))],
)
KINDS = ("lm", "glm", "glmnet", "step", "cv_glmnet", "regsubsets", "glm", "components", "cv_regsubsets", "glmnet")


class Case(NamedTuple):
    formula: str
    fit: object
    new: pd.DataFrame
    choice: dict  # what picks one model, for predict and to_r
    variants: list[dict]  # further arguments of predict


def table(rng, n=240):
    x, z = rng.uniform(1, 5, n), rng.normal(size=n)
    signal = 0.4 * x - 0.5 * z - 1
    moment = pd.Timestamp("2020-03-01", tz="Europe/Paris") + pd.to_timedelta(rng.integers(0, 10**6, n), "s")
    columns = {
        "x": x,
        "z": z,
        ODD: rng.normal(size=n),
        "count": rng.integers(1, 5, n),
        "big": rng.choice([100000, 200000], n),
        "g": rng.choice(["a", "b", "c"], n),
        "odd": rng.choice([ODD, "'); stop('run", "new\nline"], n),
        "h": pd.Categorical(rng.choice(["u", "v", "w"], n), ["w", "u", "v"]),
        "gappy": pd.Categorical(rng.choice(["m", "n", None], n)),
        "grade": pd.Categorical(rng.choice(["low", "mid", "top"], n), ["low", "mid", "top"], ordered=True),
        "flag": rng.random(n) < 0.5,
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 80, n), "D"),
        "moment": moment,
        "end": moment + pd.to_timedelta(rng.integers(4000, 10**5, n), "s"),
        "exposure": rng.uniform(0.8, 1.2, n),
        "y": signal + rng.normal(size=n),
        "binary": (rng.logistic(size=n) < signal).astype(int),
        "events": rng.poisson(np.exp(signal / 2)),
        "size": rng.gamma(20, np.exp(signal / 8) / 20),
        "kind": rng.choice(["one", "two", "three"], n),
    }
    return pd.DataFrame(columns, index=[f"PRIVATE{row}" for row in range(n)])


def right_side(rng, with_offset):
    terms = [*rng.choice(NUMBERS, rng.integers(1, 4), replace=False), *rng.choice(FACTORS, rng.integers(1, 3), False)]
    terms = list(rng.permutation(terms))
    if rng.random() < 0.5:
        terms[:2] = [f"{terms[0]} {rng.choice(['*', ':', '/'])} {terms[1]}"]
    offset = ["offset(log(exposure))"] * (with_offset and rng.random() < 0.3)
    return " + ".join([*terms, "exposure", *offset]) + " - 1" * (rng.random() < 0.15)


def pick(rng, options):
    return options[rng.integers(len(options))]


def random_case(seed):
    rng = np.random.default_rng(seed)
    rs.set_seed(seed)
    kind, d = KINDS[seed % len(KINDS)], table(rng)
    response, family = pick(
        rng, GLM_FAMILIES if kind == "glm" else PATH_FAMILIES if "glmnet" in kind else [("y", None)]
    )
    takes_offset = kind != "components" and family not in ("multinomial", "mgaussian", rs.Gamma())
    if kind == "components":
        response = pick(rng, ["y", "cbind(y, size)"])
    formula = rs.r.formula(f"{response} ~ {right_side(rng, takes_offset)}", **CONSTANTS)
    new = d.sample(12, random_state=seed).reset_index(drop=True)
    new.loc[3, "exposure"] = np.nan
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fit, choice, variants = _fitted(rng, kind, formula, family, d)
    return Case(str(formula), fit, new, choice, variants)


def _fitted(rng, kind, formula, family, d):
    if kind in ("lm", "step"):
        fit = rs.lm(formula, d, weights=pick(rng, [None, "exposure"]), subset=pick(rng, [None, "y > -2"]))
        fit = rs.step(fit, trace=0) if kind == "step" else fit
        return fit, {}, [{"se_fit": True}, {"interval": "prediction", "weights": 2, "level": 0.9}]
    if kind == "glm":
        return rs.glm(formula, family, d), {}, [{"se_fit": True}, {"se_fit": True, "type": "response"}]
    if "glmnet" in kind:
        relax = bool(rng.random() < 0.3) and family in ("gaussian", "binomial")
        options = {"family": family, "relax": relax, "nlambda": 6, "lambda_min_ratio": 0.05}
        variants = [{"type": "response"}, *[{"gamma": 0.3}] * relax]
        variants += [{"type": "class"}] * (family in ("binomial", "multinomial"))
        if kind == "cv_glmnet":
            return rs.cv_glmnet(formula, d, nfolds=3, **options), {"s": "lambda.min"}, variants
        fit = rs.glmnet(formula, d, **options)
        return fit, {"s": float(np.asarray(fit.lambda_)[-2:].mean())}, variants
    if kind == "regsubsets":
        return rs.regsubsets(formula, d, nvmax=3, nbest=2, method="forward"), {"id": 3}, [{"id": [1, 2]}]
    if kind == "cv_regsubsets":
        return rs.cv_regsubsets(formula, d, nvmax=3, nfolds=3, method="forward"), {"s": "size.min"}, [{}, {"s": 2}]
    fit = pick(rng, [rs.pcr, rs.plsr])(formula, data=d, ncomp=2, scale=bool(rng.random() < 0.5))
    return fit, {"ncomp": 2}, [{}, {"type": "scores"}, {"comps": [2]}]
