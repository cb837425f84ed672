"""Compare what is done with glmnet's paths against live R: cross-validation, relaxed fits, predictions and printouts.

python -m tests.live.glmnet_results [COUNT] [SEED]
"""

import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

from tests.conformance.comparison import run_case
from tests.conformance.record import record

SHARED = ["X", "Xnamed", "Xwide", "Xthin", "w", "o", "O3", "fold", "z", "y01", "yf", "Yc", "count", "g3", "Y", "Y3"]
SHARED += ["time", "status", "entry", "stratum", "positive"]
SETUP = """
set.seed(%d); n <- 90
X <- round(matrix(rnorm(n * 6), n) + 0.5 * rnorm(n) + 0.3, 3)
Xnamed <- X; dimnames(Xnamed) <- list(paste0("r", 1:n), c("age", "dose", "a.b", "long name", "e", "f"))
Xwide <- cbind(X, round(matrix(rnorm(n * 110), n), 3))
Xthin <- X * rbinom(n * 6, 1, 0.6); Xsparse <- Matrix(Xthin, sparse = TRUE)
eta <- drop(X %%*%% c(1, -0.7, 0.5, 0, 0.2, 0)); w <- round(runif(n, 0.3, 2.5), 3); o <- round(rnorm(n, sd = 0.4), 3)
O3 <- round(matrix(rnorm(n * 3, sd = 0.3), n), 3); fold <- sample(rep(1:4, c(18, 20, 24, 28)))
z <- round(2 + eta + rnorm(n), 3); y01 <- rbinom(n, 1, plogis(eta)); yf <- factor(y01, labels = c("no", "yes"))
hits <- rbinom(n, 5, plogis(eta / 2)); Yc <- cbind(miss = 5 - hits, hit = hits); count <- rpois(n, exp(0.4 * eta))
g3 <- factor(c("ash", "elm", "oak")[max.col(cbind(0.5, eta, X[, 4]) - log(rexp(3 * n)), "first")])
Y <- cbind(a = z, b = round(X[, 4] + rnorm(n), 3), c = round(rnorm(n), 3))
Y3 <- t(sapply(1:n, function(i) rmultinom(1, 4, exp(c(0, eta[i], X[i, 4]))))); colnames(Y3) <- c("u", "v", "w")
time <- ceiling(8 * rexp(n) * exp(-0.6 * eta)); status <- rbinom(n, 1, 0.7); entry <- floor(time * runif(n, 0, 0.6))
stratum <- sample(2, n, TRUE); positive <- round(rgamma(n, 4, 4 / exp(1 + 0.3 * eta)), 3)
"""
ERRORS = ["default", "deviance", "mse", "mae"]
# Each family's responses, its offset and its measures.
FAMILIES = {
    '"gaussian"': (["z"], "o", ERRORS),
    '"binomial"': (["y01", "yf", "Yc"], "o", [*ERRORS, "class", "auc"]),
    '"poisson"': (["count"], "o", ERRORS),
    '"multinomial"': (["g3", "Y3"], "O3", [*ERRORS, "class"]),
    '"mgaussian"': (["Y"], "O3", ERRORS),
    '"cox"': (
        ["Surv(time, status)", "Surv(entry, time, status)", "stratifySurv(Surv(time, status), stratum)"],
        None,
        ["deviance", "C"],
    ),
    'Gamma(link = "log")': (["positive"], "o", ERRORS),
    'binomial(link = "probit")': (["y01", "yf"], "o", ERRORS),
}
CONVERGED = "lambda = c(0.2, 0.08, 0.03, 0.01), control = list(thresh = 1e-16, epsnr = 1e-14, mxitnr = 500)"
FIT_OPTIONS = ["alpha = 0.4", "weights = w", "standardize = FALSE", "lower.limits = -0.3", "relax = TRUE"]


def python(code):
    """The little R that the cases use, as Python."""
    code = re.sub(r'"[^"]*"|[a-z]+(?:\.[a-z0-9]+)+', lambda m: m[0] if m[0][0] == '"' else m[0].replace(".", "_"), code)
    code = re.sub(r"\bc\(([^()]*)\)", r"[\1]", re.sub(r"\blambda\b(?![._\"])", "lambda_", code))
    code = code.replace("control = list", "control = dict").replace("list(", "as_list(").replace("unname(", "(")
    return code.replace("$", ".").replace("<-", "=").replace("TRUE", "True").replace("FALSE", "False")


def draw_case(rng):
    family = rng.choice(list(FAMILIES))
    responses, offset, measures = FAMILIES[family]
    exact = family.strip('"').isidentifier() and family != '"cox"'
    options = [option for option in FIT_OPTIONS if rng.random() < 0.25]
    relaxed, y = "relax = TRUE" in options, rng.choice(responses)
    wide = exact and (family == '"gaussian"' or not relaxed)
    x = rng.choice(["X", "Xnamed", "Xsparse", *["Xwide"] * wide])
    options.append(rng.choice(["nlambda = 12", "nlambda = 8", "lambda = c(0.2, 0.05, 0.02)"]) if exact else CONVERGED)
    new = f"newx = {x}"
    if offset and rng.random() < 0.25:
        options.append(f"offset = {offset}")
        new += f", newoffset = {offset}"
    call = f"{x}, {y}, family = {family}, {', '.join(options)}"
    if rng.random() < 0.55:
        extras = [extra for extra in ("grouped = FALSE", 'alignment = "fraction"') if rng.random() < 0.25]
        extras.append(rng.choice(["foldid = fold", "nfolds = 5"]))
        fit = f'f <- cv.glmnet({call}, type.measure = "{rng.choice(measures)}", keep = TRUE, {", ".join(extras)})'
        at = rng.choice(["", ', s = "lambda.min"', ", s = 0.06"])
        values = ["list(f$lambda, f$cvm, f$cvsd, f$index, f$name, f$foldid, runif(1))"] * 3 + [
            "f$fit.preval",
            "tidy(f)",
        ]
        values += ["list(f$relaxed$index, f$relaxed$lambda.1se, f$relaxed$gamma.1se)"] * 3 * relaxed
        if family == '"mgaussian"':  # R miscounts the variables in use
            values.remove("tidy(f)")
        texts = ["f"] * 3 * (family != '"mgaussian"')
    else:
        fit = f"f <- glmnet({call})"
        at = rng.choice(["", ", s = 0.06", ", s = c(0.15, 0.04)"]) + relaxed * rng.choice(["", ", gamma = 0.3"])
        values = ["list(f$a0, f$beta, f$df, f$dfmat, f$dim, deviance(f), f$nobs, f$offset, runif(1))", "names(f)"]
        values += ["tidy(f)"] * (family != '"mgaussian"')
        texts = ["f"] * 2
    kinds = ["link", "response", *["class"] * (family in ('"binomial"', '"multinomial"'))]
    values += [f"coef(f{at})", f'predict(f, {new}, type = "{rng.choice(kinds)}"{at})']
    values += [f"assess.glmnet(f, {new}, newy = {y}{at}{rng.choice(['', ', weights = w'])})"]
    values += [f'predict(f, type = "nonzero"{at})'] * (family != '"mgaussian"')
    values += [f"roc.glmnet(f, {new}, newy = {y}, s = 0.05)"] * (
        family == '"binomial"' and y != "Yc" and x != "Xsparse"
    )
    if exact:
        texts += [f"coef(f{at})", f"predict(f, {new}{at})", f"assess.glmnet(f, {new}, newy = {y}{at})"]
        texts += [f"confusion.glmnet(f, {new}, newy = {y}, s = 0.02)"] * (y in ("y01", "yf", "g3"))
    is_text = exact and texts and rng.random() < 0.35
    code = f"set.seed(1); {fit}; " + (f"print({rng.choice(texts)})" if is_text else rng.choice(values))
    return {"kind": "text" if is_text else "value", "r": code, "py": python(code), "rtol": 1e-6 if exact else 1e-4}


def main(count=200, seed=1):
    rng = random.Random(seed)
    cases = [draw_case(rng) | {"id": str(number)} for number in range(count)]
    py_setup = "Xsparse = sp.csc_matrix(Xthin)\ndef as_list(*items): return list(items)"
    head = {"share": SHARED, "r_setup": SETUP % seed, "py_setup": py_setup}
    lines = [f"{key} = {json.dumps(value)}" for key, value in head.items()]
    for case in cases:
        # R has errors of its own in some mixes; they then show as a mismatch that quotes the message.
        guarded = case | {"r": f"tryCatch({{{case['r']}}}, error = function(e) print(conditionMessage(e)))"}
        lines += ["[[case]]", *(f"{key} = {json.dumps(value)}" for key, value in guarded.items())]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        suite = Path(folder, "cases", "generated.toml")
        suite.parent.mkdir()
        suite.write_text("\n".join(lines))
        record(suite)
        for case in cases:
            try:
                run_case(suite, case)
            except Exception as error:
                failures += 1
                print(f"{case['r']}\n    {type(error).__name__}: {str(error)[:200]}")
    print(f"{count - failures} of {count} agree")
    return failures


if __name__ == "__main__":
    os.environ.setdefault("MPLBACKEND", "Agg")
    sys.exit(main(*map(int, sys.argv[1:])) > 0)
