"""Compare car's tests and plots' values with live R: python -m tests.live.car [MODELS [SEED]].

The fits have weights, factors, aliased columns and missing rows. Where car departs from its own help page, as in the
curvature tests of a fit with weights or no intercept, R is asked for the test that the help page describes. So it is
beside an indicator, whose square R tests on rounding noise.
"""

import collections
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
library(car)
pdf(NULL)
set.seed({seed})
make <- function(n) {{
  d <- data.frame(a = rnorm(n), b = runif(n, 1, 900), c = rexp(n) / 30, flag = runif(n) < 0.5,
    g = factor(sample(rep_len(c("low", "mid", "high"), n))), h = factor(sample(rep_len(letters[1:4], n))),
    grade = factor(sample(rep_len(1:3, n)), ordered = TRUE), w = sample(4, n, TRUE), gappy = rnorm(n))
  d$gappy[sample(n, 5)] <- NA
  d$twin <- 2 * d$a - d$b / 500
  signal <- (0.5 * d$a + d$b / 1500 + 0.6 * (d$g == "low") + 0.4 * d$a * d$flag) * 6 / sqrt(n)
  transform(d, y = (9 + signal + rt(n, 6) / 2)^runif(1, 1, 3), yes = runif(n) < plogis(signal - 0.4),
    count = rpois(n, 12 + 2 * signal), size = rgamma(n, 30) * (6 + signal) / 30)
}}
small <- make(70); medium <- make(150); large <- make(400)
# car looks for a model's data at the top level.
list2env(list(small = small, medium = medium, large = large), globalenv())
squared <- function(f, name) {{
  larger <- update(f, paste0(". ~ . + I(", name, "^2)"))
  unname(coef(summary(larger))[paste0("I(", name, "^2)"), 3:4])
}}
"""
MAIN = ("a", "b", "c", "flag", "g", "h", "grade", "gappy", "log(b)", "poly(c, 2)")
RESPONSES = {"gaussian": "size", "binomial": "yes", "poisson": "count", "quasipoisson": "count", "Gamma": "size"}


def draw_fit(rng):
    """The code that fits a model as ``f``, in R and in Python, and the model's features."""
    terms = list(dict.fromkeys(["a", *rng.sample(MAIN, rng.randint(1, 4))]))
    if "poly(c, 2)" in terms and "c" in terms:
        terms.remove("c")
    features = {name for name, share in (("glm", 0.3), ("weights", 0.4), ("aliased", 0.2)) if rng.random() < share}
    if len(terms) > 1 and rng.random() < 0.4:
        terms.append(":".join(rng.sample(terms, 2)))
        features.add("interaction")
    terms += ["b", "twin"] * ("aliased" in features) + ["gappy"] * (rng.random() < 0.3) + ["0"] * (rng.random() < 0.08)
    features |= {"missing"} if "gappy" in terms else set()
    features |= {name for term, name in (("flag", "indicator"), ("0", "no intercept")) if term in terms}
    family = rng.choice(list(RESPONSES))
    function, response, first = ("glm", RESPONSES[family], f"{family}, ") if "glm" in features else ("lm", "y", "")
    formula, frame = f"{response} ~ {' + '.join(terms)}", rng.choice(FRAMES)
    r_weights, py_weights = (", weights = w", ', weights="w"') if "weights" in features else ("", "")
    r = f"f <- {function}({formula}, {first}{frame}{r_weights})"
    return r, f'f = {function}("{formula}", {first}{frame}{py_weights})', features


def draw_checks(rng, features):
    """For each function, the kind of comparison and the code in R and in Python."""
    kind, seed = rng.choice([2, 3]), rng.randint(1, 999)
    test = rng.choice(["LR", "Wald", "F"]) if "glm" in features else "F"
    r_test = f', test.statistic = "{test}"' if "glm" in features else ""
    equation = f"{rng.choice(['', '2*', '-0.5 '])}a = {rng.choice([0, 1, -0.25])}"
    checks = {
        "Anova": (
            "text",
            f"print(Anova(f, type = {kind}, singular.ok = TRUE{r_test}))",
            f'print(Anova(f, type={kind}, singular_ok=True, test_statistic="{test}"))',
        ),
        "linearHypothesis": (
            "text",
            f'print(linearHypothesis(f, "{equation}", singular.ok = TRUE))',
            f'print(linearHypothesis(f, "{equation}", singular_ok=True))',
        ),
        "outlierTest": ("text", "print(outlierTest(f, cutoff = 0.9))", "print(outlierTest(f, cutoff=0.9))"),
        "compareCoefs": (
            "text",
            "writeLines(tail(capture.output(compareCoefs(f, update(f, ~ . + w), pvals = TRUE)), 16))",
            'print("\\n".join(printed(lambda: compareCoefs(f, update(f, "~ . + w"), pvals=True))[-16:]))',
        ),
        "influencePlot": ("text", "print(influencePlot(f))", "r.print(r.influencePlot(f))"),
    }
    if "aliased" not in features:
        # For Wang's plot, R counts a glm's prior weights twice.
        way = ', type="Weisberg"' if {"glm", "weights"} <= features else ""
        checks["avPlot"] = ("value", f'avPlot(f, "a"{way})', f'r.avPlot(f, "a"{way})')
        if "interaction" not in features:
            checks["crPlot"] = ("value", 'unname(as.matrix(crPlot(f, "a")))', 'r.unname(r.as_matrix(r.crPlot(f, "a")))')
    if "glm" in features:
        return checks
    white, lag, method = f"hc{rng.randint(0, 4)}", rng.choice([1, 1, 3]), rng.choice(["resample", "normal"])
    side = rng.choice(["two.sided", "positive", "negative"])
    checks |= {
        "white": ("text", f'print(Anova(f, white.adjust = "{white}"))', f'print(Anova(f, white_adjust="{white}"))'),
        "ncvTest": ("text", "print(ncvTest(f))", "print(ncvTest(f))"),
        "ncvTest-formula": ("text", "print(ncvTest(f, ~ a + h))", 'print(ncvTest(f, "~ a + h"))'),
        "durbinWatsonTest": (
            "text",
            f'set.seed({seed}); print(durbinWatsonTest(f, {lag}, TRUE, 200, "{method}", "{side}")); print(runif(1))',
            f'set_seed({seed}); print(durbinWatsonTest(f, {lag}, True, 200, "{method}", "{side}"))\n'
            "r.print(r.runif(1))",
        ),
        "powerTransform": (
            "value",
            "with(powerTransform(f), unname(c(lambda + 10, roundlam + 10, value, sqrt(invHess))))",
            "p = powerTransform(f)\nnp.hstack([p.lambda_ + 10, p.roundlam + 10, p.value, np.sqrt(p.invHess).iloc[0]])",
        ),
        "powerTransform-summary": ("text", "print(summary(powerTransform(f)))", "print(summary(powerTransform(f)))"),
        "qqPlot": (
            "text",
            f"set.seed({seed}); print(qqPlot(f, reps = 20)); print(runif(1))",
            f"set_seed({seed}); r.print(r.qqPlot(f, reps=20)); r.print(r.runif(1))",
        ),
    }
    if features & {"weights", "indicator", "no intercept"}:
        curvature = ("value", 'squared(f, "a")', 'residualPlots(f, plot=False, tests=False).loc["a"].to_numpy()')
    else:
        curvature = ("text", "residualPlots(f, plot = FALSE)", "residualPlots(f, plot=False);")
    return checks | {"residualPlots": curvature}


PY_SETUP = """
import contextlib, io
import matplotlib.pyplot as plt
plt.close("all")
def printed(run):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        run()
    return text.getvalue().splitlines()
"""


def write_suite(path, models, seed):
    rng, counts = random.Random(seed), collections.Counter()
    lines = [f"share = {json.dumps(FRAMES)}", f"r_setup = {json.dumps(R_SETUP.format(seed=seed))}"]
    lines.append(f"py_setup = {json.dumps(PY_SETUP)}")
    for number in range(models):
        r_fit, py_fit, features = draw_fit(rng)
        counts.update(features)
        for name, (kind, r, py) in draw_checks(rng, features).items():
            # Drawing takes most of the time, so only a sample of the fits is plotted.
            if name.endswith("Plot") and number % 4:
                continue
            refusal = 'cat("R refuses")' if kind == "text" else '"R refuses"'
            guarded = f"tryCatch({{{r_fit}; {r}}}, error = function(e) {refusal})"
            r_code = f"invisible({guarded})" if kind == "text" else guarded
            case = {"id": f"{name}-{number}", "kind": kind, "r": r_code, "py": f"{py_fit}\n{py}", "rtol": 1e-6}
            lines += ["[[case]]", *(f"{key} = {json.dumps(value)}" for key, value in case.items())]
    path.parent.mkdir()
    path.write_text("\n".join(lines))
    return counts


def main(models=300, seed=1):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "cases", "generated.toml")
        features = write_suite(path, models, seed)
        record(path)
        recorded = json.loads(gzip.decompress(Path(scratch, "recorded", "generated.json.gz").read_bytes()))["results"]
        outcomes = collections.defaultdict(collections.Counter)
        for case in tomllib.loads(path.read_text())["case"]:
            outcome = "refused by R" if "R refuses" in json.dumps(recorded[case["id"]]) else "same"
            try:
                if outcome == "same":
                    run_case(path, case)
            except (AssertionError, ValueError, TypeError) as error:
                outcome = "differ"
                print(f"{case['id']}: {case['py']}\n    {type(error).__name__}: {str(error)[:400]}")
            outcomes[case["id"].rpartition("-")[0]][outcome] += 1
    print(f"{models} models: {dict(features)}", *(f"{name}: {dict(each)}" for name, each in outcomes.items()), sep="\n")
    return int(any(each["differ"] for each in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
