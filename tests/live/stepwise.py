"""Compare step, stepAIC, add1, drop1 and vif with live R: python -m tests.live.stepwise [MODELS [SEED]].

A few printouts differ where a term has no degrees of freedom: R shows rounding noise for its exact zero.
"""

import gzip
import json
import random
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.conformance.comparison import run_case
from tests.conformance.record import record

FRAMES = ("small", "medium", "large")
R_SETUP = """
set.seed({seed})
make <- function(n) {{
  d <- data.frame(a = rnorm(n), b = runif(n, 1, 900), c = rexp(n) / 300, flag = runif(n) < 0.5,
    g = factor(sample(rep_len(c("low", "mid", "high"), n))), h = factor(sample(rep_len(letters[1:4], n))),
    grade = factor(sample(rep_len(1:3, n)), ordered = TRUE), w = sample(4, n, TRUE), o = runif(n) / 5)
  d$a.rather.long.name <- d$a + rnorm(n); d$another_long_name <- d$b / 300 + rnorm(n)
  signal <- (0.5 * d$a + d$b / 1500 + 0.6 * (d$g == "low") + 0.4 * d$a * d$flag + 0.3 * (d$h == "b")) * 8 / sqrt(n)
  transform(d, y = (signal + rnorm(n) * 10^runif(1, -0.7, 0)) * 10^runif(1, -2, 4),
    yes = factor(ifelse(runif(n) < plogis(signal - 0.4), "yes", "no")), wins = rbinom(n, 9, plogis(signal - 0.4)),
    count = rpois(n, 12 + 2 * signal), size = rgamma(n, 30) * (6 + signal) / 30)
}}
small <- make(70); medium <- make(200); large <- make(600)
# R loses a term from its table of additions if the candidates change that term's label, as from a:b to b:a.
relabels <- function(object, scope) {{
  if (!is.character(scope)) scope <- add.scope(object, update.formula(object, scope))
  !all(labels(terms(object)) %in% labels(terms(update.formula(object, reformulate(c(".", scope))))))
}}
assign("guard", function(object, scope) if (relabels(object, scope)) stop("relabelled"), globalenv())
trace("add1", quote(guard(object, scope)), print = FALSE, where = asNamespace("stats"))
trace("addterm", quote(guard(object, scope)), print = FALSE, where = asNamespace("MASS"))
add1 <- stats::add1
"""
MAIN = ("a", "b", "c", "flag", "g", "h", "grade", "a.rather.long.name", "another_long_name", "log(w)", "poly(o, 2)")
FAMILIES = {
    "gaussian": ("size", ("identity", "log")),
    "binomial": ("yes", ("logit", "probit")),
    "poisson": ("count", ("log", "sqrt")),
    "Gamma": ("size", ("inverse", "log")),
}


def draw_terms(rng, variables):
    """Main effects and interactions, some of which lack their margins."""
    terms = rng.sample(variables, rng.randint(0, len(variables)))
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        terms.append(rng.choice([":", "*", "*", "/"]).join(rng.sample(variables, rng.choice([2, 2, 2, 3]))))
    return terms


def draw_fit(rng, terms):
    """The code that fits a model as ``f``, in R and in Python."""
    function, response, family, options = "lm", "y", "", {}
    if rng.random() < 0.35:
        name = rng.choice(list(FAMILIES))
        function, (response, links) = "glm", FAMILIES[name]
        response = "cbind(wins, 9 - wins)" if name == "binomial" and rng.random() < 0.5 else response
        family = f'{name}("{rng.choice(links)}"), '
    # R ignores the offset of a model without columns, so the two are not drawn together.
    extras = rng.choice(["", "", "", " + offset(o / 50)", " - 1" * (function == "lm")])
    if rng.random() < 0.3:
        options["weights"] = "w"
    if rng.random() < 0.2:
        options["subset"] = "b > 100"
    formula, frame = f"{response} ~ {' + '.join(terms) or 1}{extras}", rng.choice(FRAMES)
    r_options = "".join(f", {key} = {value}" for key, value in options.items())
    py_options = "".join(f', {key}="{value}"' for key, value in options.items())
    return (
        f"f <- {function}({formula}, {family}{frame}{r_options}); ",
        f'f = {function}("{formula}", {family}{frame}{py_options}); ',
    )


def draw_search(rng, terms, upper):
    """The arguments of a search, in R and in Python."""
    lower = f"~ {rng.choice(terms) if terms else 1}"
    r, py = rng.choice(
        [("", ""), (f", {upper}", f', "{upper}"')]
        + [(f", list(lower = {lower}, upper = {upper})", f', dict(lower="{lower}", upper="{upper}")')] * 2
    )
    choices = {"direction": ['"both"', '"forward"', '"backward"'], "k": [0.5, 1, 4], "steps": [2], "test": ['"F"']}
    options = "".join(f", {name}={rng.choice(values)}" for name, values in choices.items() if rng.random() < 0.25)
    return r + options, py + options


def model_cases(rng):
    """Triples of the kind of comparison, the R and the Python."""
    variables = rng.sample(MAIN, rng.randint(3, 7))
    terms = draw_terms(rng, variables)
    r_fit, py_fit = draw_fit(rng, terms)
    squared = f"({' + '.join(rng.sample(variables, 3))})^2"
    upper = "~ " + " + ".join([".", *draw_terms(rng, variables), rng.choice([squared, rng.choice(MAIN)])])
    function, (r_search, py_search) = rng.choice(["step", "stepAIC"]), draw_search(rng, terms, upper)
    r_step, py_step = f"{r_fit}s <- {function}(f{r_search}); ", f"{py_fit}s = {function}(f{py_search}); "
    yield "text", r_step + "print(s); print(s$anova)", py_step + "print(s); print(s.anova)"
    yield "value", r_step + "list(s$anova, coef(s))", py_step + "[s.anova, coef(s)]"
    # The scores of R's add1 are wrong where there is an offset.
    test = rng.choice(["none", "F", "Chisq", *["Rao"] * ("glm" in r_fit and "offset" not in r_fit)])
    options = f'test="{test}", k={rng.choice([2, 3])}, scale={rng.choice([0, 0, 0, 1.5])}'
    calls = [(f"drop1(f, {options})",) * 2, (f"add1(f, {upper}, {options})", f'add1(f, "{upper}", {options})')]
    for r, py in [*calls, ("vif(f)", "vif(f)")]:
        yield "text", f"{r_fit}print({r})", f"{py_fit}print({py})"
        yield "value", r_fit + r, py_fit + py


def write_suite(path, models, seed):
    rng = random.Random(seed)
    lines = [f"share = {json.dumps(FRAMES)}", f"r_setup = {json.dumps(R_SETUP.format(seed=seed))}"]
    for number in range(models):
        for place, (kind, r, py) in enumerate(model_cases(rng)):
            guarded = f'tryCatch({{{r}}}, error = function(e) {{cat("R refuses"); "R refuses"}})'
            case = {"id": f"{number}-{place}", "kind": kind, "r": guarded, "py": py, "rtol": 1e-6}
            lines += ["[[case]]", *(f"{key} = {json.dumps(value)}" for key, value in case.items())]
    path.parent.mkdir()
    path.write_text("\n".join(lines))


def main(models=300, seed=1):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "cases", "generated.toml")
        write_suite(path, models, seed)
        record(path)
        cases, failed, refused = tomllib.loads(path.read_text())["case"], 0, 0
        recorded = json.loads(gzip.decompress(Path(scratch, "recorded", "generated.json.gz").read_bytes()))["results"]
        for case in cases:
            if "R refuses" in json.dumps(recorded[case["id"]]):
                refused += 1
                continue
            try:
                run_case(path, case)
            except (AssertionError, ValueError, TypeError) as error:
                failed += 1
                print(f"{case['id']}: {case['py']}\n    {type(error).__name__}: {str(error)[:300]}")
    print(f"{models} models, {len(cases)} comparisons, {refused} refused by R, {failed} differ")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
