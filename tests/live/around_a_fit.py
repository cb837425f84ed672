"""Compare the diagnostics around a fit with live R: python -m tests.live.around_a_fit [MODELS [SEED]].

The fits have weights, factors, aliased columns and missing rows. What R gets wrong is not compared: weighted ``bptest``
and ``boxcox``, and influence where rows of weight zero meet ``na.exclude``.
"""

import json
import random
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.conformance.comparison import run_case
from tests.conformance.record import record

FRAMES = {"small": 40, "medium": 70, "large": 150}
R_SETUP = """
library(MASS); library(lmtest); set.seed({seed})
make <- function(n) {{
  d <- data.frame(a = rnorm(n), b = runif(n, 1, 900), long.name = rexp(n) / 300, flag = runif(n) < 0.5,
    g = factor(sample(rep_len(c("low", "mid", "high"), n))), grade = factor(sample(rep_len(1:3, n)), ordered = TRUE),
    w = runif(n, 0.3, 4), some = sample(0:6, n, TRUE), o = runif(n) / 5, gappy = replace(rnorm(n), sample(n, 4), NA))
  signal <- 0.3 * d$a + d$b / 1500 + 0.4 * (d$g == "low")
  transform(d, twice = 2 * a, y = replace(exp(signal + rnorm(n) / 3) * 10^runif(1, -2, 4), sample(n, 2), NA),
    share = rbinom(n, 9, plogis(signal - 0.4)), count = rpois(n, 12 + 2 * signal))
}}
"""
TERMS = ("a", "b", "long.name", "flag", "g", "grade", "gappy", "a + twice", "log(w)", "poly(o, 2)", "a:g")
MODELS = [("y", None)] * 4 + [("count", "poisson"), ("cbind(share, 9 - share)", "binomial"), ("y", "Gamma")]


def comparisons(rng):
    """The cases for one random fit: each one's kind, its R and its Python."""
    (response, family), frame = rng.choice(MODELS), rng.choice(list(FRAMES))
    formula = f"{response} ~ {' + '.join(rng.sample(TERMS, rng.randint(2, 4)))}"
    weights = rng.choice([None, None, "some"] + ["w"] * 2 * (family != "binomial"))
    action = "na.omit" if weights == "some" else rng.choice(["na.omit", "na.exclude"])
    r_rest = f"data = {frame}, na.action = {action}" + f", weights = {weights}" * bool(weights)
    py_rest = f"data={frame}, na_action={action!r}, weights={weights!r}"
    r_fit = f"glm({formula}, {family}, {r_rest})" if family else f"lm({formula}, {r_rest})"
    py_fit = f"glm({formula!r}, {family}, {py_rest})" if family else f"lm({formula!r}, {py_rest})"

    names = ("dfbeta", "dfbetas", "covratio", "df.residual", "confint.default", "lm.influence")
    values = [(f"{name}(f)", f"{name.replace('.', '_')}(f)") for name in names]
    values += [("unname(dffits(f))", "np.asarray(dffits(f))")]
    values += [("influence.measures(f)$infmat", "influence_measures(f).infmat")]
    values += [("unname(colSums(influence.measures(f)$is.inf, TRUE))", "influence_measures(f).flags.sum(axis=0)")]
    values += [("shapiro.test(resid(f))$p.value", "shapiro_test(resid(f)).p_value")]
    values += [("hat(model.matrix(f))", "np.asarray(hat(model_matrix(f)))")]
    texts = []
    if not family:
        texts += [(f"print(summary(aov({formula}, {r_rest})))", f"print(summary(aov({formula!r}, {py_rest})))")]
        texts += [(f"print(aov({formula}, {r_rest}))", f"print(aov({formula!r}, {py_rest}))")]
    if not (family or weights):
        values += [("unname(with(bptest(f), c(statistic, p.value)))", "bptest(f).tidy().iloc[0, :2].to_numpy(float)")]
        values += [("boxcox(update(f, y = TRUE), plotit = FALSE)$y", "np.asarray(boxcox(f, plotit=False).y)")]
        ridge = f"lm_ridge({formula!r}, {frame}, lambda_=[0.5, 8])"
        values += [(f"unname(coef(lm.ridge({formula}, {frame}, lambda = c(0.5, 8))))", f"coef({ridge}).to_numpy()")]
    for kind, pairs in (("value", values), ("text", texts)):
        for r, py in pairs:
            yield kind, f"f <- {r_fit}\n{r}", f"f = {py_fit}\n{py}"


def write_suite(path, models, seed):
    rng = random.Random(seed)
    setup = R_SETUP.format(seed=seed) + "\n".join(f"{name} <- make({rows})" for name, rows in FRAMES.items())
    lines = [f"share = {json.dumps(list(FRAMES))}", f"r_setup = {json.dumps(setup)}", 'py_setup = "import numpy as np"']
    for number in range(models):
        for place, (kind, r, py) in enumerate(comparisons(rng)):
            case = {"id": f"{number}-{place}", "kind": kind, "r": r, "py": py}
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
                print(f"{case['id']}: {case['py']!r}\n    {type(error).__name__}: {str(error)[:300]}")
    print(f"{models} models, {len(cases)} comparisons, {failed} differ")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
