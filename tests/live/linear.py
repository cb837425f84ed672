"""Compare lm and glm with live R on generated models: python -m tests.live.linear [MODELS [SEED]].

A few printouts differ where they show pure rounding, such as the residual of a row of leverage one.
"""

import json
import random
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.conformance.comparison import run_case
from tests.conformance.record import record

FRAMES = ("tiny", "small", "medium", "gappy")
R_SETUP = """
set.seed({seed})
make <- function(n) {{
  d <- data.frame(a = rnorm(n), b = runif(n, 1, 900), c = rexp(n) / 300, flag = runif(n) < 0.5,
    g = factor(sample(rep_len(c("low", "mid", "high"), n))), h = factor(sample(rep_len(letters[1:4], n))),
    w = sample(4, n, TRUE), w0 = sample(rep_len(c(0, 1, 2, 1, 3), n)), o = runif(n) / 5)
  signal <- 0.4 * d$a + d$b / 1500 + 0.3 * (d$g == "low")
  transform(d, twin = 2 * a - b / 100, y = (signal + rnorm(n) * 10^runif(1, -2, 0.5)) * 10^runif(1, -4, 6),
    yes = factor(ifelse(runif(n) < plogis(signal - 0.4), "yes", "no")), wins = rbinom(n, 9, plogis(signal - 0.4)),
    count = rpois(n, 12 + 3 * signal), size = rgamma(n, 30) * (4 + signal) / 30)
}}
tiny <- make(14); small <- make(60); medium <- make(700); gappy <- make(150)
gappy$a[c(3, 40)] <- NA; gappy$g[c(7, 90)] <- NA
"""
TERMS = ("a", "b", "c", "flag", "g", "h", "twin", "log(b)", "I(a^2)", "poly(b, 3)", "ns(c, 2)", "a:g", "g * h", "a * b")
RESPONSES = {
    "gaussian": (("size",), ("identity", "log", "inverse")),
    "binomial": (("yes", "cbind(wins, 9 - wins)", "I(wins > 4)"), ("logit", "probit", "cloglog", "cauchit")),
    "quasibinomial": (("cbind(wins, 9 - wins)", "I(wins / 9)"), ("logit", "probit")),
    "poisson": (("count",), ("log", "sqrt", "identity")),
    "quasipoisson": (("count", "size"), ("log",)),
    "Gamma": (("size",), ("inverse", "log", "identity")),
    "inverse.gaussian": (("size",), ("1/mu^2", "log")),
}
# Pairs of R and Python; f is the model, s a smaller one and d their data.
PRINTS = [("print(summary(f))",) * 2, ("print(anova(f))",) * 2, ("print(anova(s, f))",) * 2]
LIKELIHOOD = [("print(f)",) * 2, ("print(logLik(f))",) * 2]
VALUES = [
    ("list(coef(summary(f)), vcov(f), fitted(f), residuals(f), deviance(f), sigma(f))", None),
    ("list(hatvalues(f), rstandard(f), rstudent(f))", None),
    # R's names for these have gaps under weights with na.exclude.
    ("unname(cooks.distance(f))", "cooks_distance(f)"),
    ("list(confint(f, level = 0.9), anova(f))", "[confint(f, level=0.9), anova(f)]"),
    ('predict(f, d, se.fit = TRUE, type = "resp")', 'predict(f, d, se_fit=True, type="resp")'),
    ('predict(f, d, type = "terms")', 'predict(f, d, type="terms")'),
]
LM_VALUES = [('predict(f, d, interval = "pred")', 'predict(f, d, interval="pred")')]
GLM_VALUES = [('list(f$iter, anova(f, test = "Rao"))', '[f.iter, anova(f, test="Rao")]')]


def model_cases(rng, number):
    is_glm = number % 2
    frame = rng.choice(FRAMES[is_glm:])
    terms = rng.sample(TERMS, rng.randint(1, 2 if frame in ("tiny", "small") else 5))
    options, response, family = {}, "y", ""
    if is_glm:
        name = rng.choice(list(RESPONSES))
        response, link = map(rng.choice, RESPONSES[name])
        family = f'{name}("{link}"), '
    extras = [" - 1"] * (rng.random() < 0.15 and not is_glm) + [" + offset(o / 50)"] * (rng.random() < 0.2)
    if rng.random() < 0.4:
        options["weights"] = rng.choice(["w", "w", "w0"])
    if rng.random() < 0.2 and frame != "tiny":
        options["subset"] = "b > 100"
    # R's influence measures fail on zero weights together with na.exclude.
    if rng.random() < 0.3 and options.get("weights") != "w0":
        options["na.action"] = "na.exclude"
    formula, function = f"{response} ~ {' + '.join(terms)}{''.join(extras)}", ("lm", "glm")[is_glm]
    r_options = "".join(f", {key} = {value}" for key, value in options.items())
    py_options = "".join(f', {key.replace(".", "_")}="{value}"' for key, value in options.items())
    # The smaller model keeps the variables, and so the rows.
    smaller = f". ~ . - {terms[-1].replace('*', ':')}"
    r = f"d <- {frame}; f <- {function}({formula}, {family}d{r_options}); s <- update(f, {smaller}); "
    py_family = family.replace("inverse.", "inverse_")
    py = f'd = {frame}; f = {function}("{formula}", {py_family}d{py_options}); s = update(f, "{smaller}"); '
    prints = PRINTS[: 2 if frame == "gappy" else 3] + LIKELIHOOD
    if family.startswith("gaussian") and options.get("weights") == "w0":
        prints = prints[1:-2]  # R's AIC is infinite
    for place, (r_code, py_code) in enumerate(prints + VALUES + (GLM_VALUES if is_glm else LM_VALUES)):
        yield {
            "id": f"{number}-{place}",
            "kind": "text" if place < len(prints) else "value",
            "r": f'tryCatch({{{r}{r_code}}}, error = function(e) {{cat("R refuses"); "R refuses"}})',
            "py": py + (py_code or f"[{r_code[5:-1]}]"),
            "rtol": 1e-6,
        }


def write_suite(path, models, seed):
    rng = random.Random(seed)
    lines = [f"share = {json.dumps(FRAMES)}", f"r_setup = {json.dumps(R_SETUP.format(seed=seed))}"]
    for number in range(models):
        for case in model_cases(rng, number):
            lines += ["[[case]]", *(f"{key} = {json.dumps(value)}" for key, value in case.items())]
    path.parent.mkdir()
    path.write_text("\n".join(lines))


def main(models=300, seed=1):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "cases", "generated.toml")
        write_suite(path, models, seed)
        record(path)
        cases, failed = tomllib.loads(path.read_text())["case"], 0
        for case in cases:
            try:
                run_case(path, case)
            except (AssertionError, ValueError, TypeError) as error:
                failed += 1
                print(f"{case['id']}: {case['py']}\n    {type(error).__name__}: {str(error)[:300]}")
    print(f"{models} models, {len(cases)} comparisons, {failed} differ")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
