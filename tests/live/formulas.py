"""Compare generated formulas with live R: python -m tests.live.formulas [COUNT] [--seed N] [--keep].

Each formula's matrix (dense and sparse), its encoding of new rows, its update and its deparsed lines must be R's.
With --keep the cases become the recorded suite ``formula-generated``.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from tests.conformance.comparison import check_case, decode, evaluate, load_suite
from tests.conformance.record import record

SUITE = Path(__file__).parents[1] / "conformance" / "cases" / "formula-generated.toml"
HEADER = """# Written by `python -m tests.live.formulas 120 --keep`.
# A matrix is compared by its names and a weighted sum of its rows.
share = ["d", "M"]
r_setup = '''
set.seed(7); n <- 60
d <- data.frame(
  y = round(rnorm(n, 20, 4), 1), x = round(runif(n, 1, 10), 2), z = round(rnorm(n), 2), w = sample(-3:9, n, TRUE),
  g = factor(sample(c("a", "B", "c"), n, TRUE)), h = factor(sample(c("yes", "no"), n, TRUE), c("yes", "no")),
  s = sample(c("pear", "Apple", "fig"), n, TRUE), b = runif(n) < 0.5, `net pay` = round(rexp(n), 2),
  o = factor(sample(c("low", "mid", "top"), n, TRUE), c("low", "mid", "top"), ordered = TRUE), check.names = FALSE
)
d$z[c(20, 41)] <- NA; d$h[33] <- NA; d$s[50] <- NA
M <- matrix(round(rnorm(2 * n), 1), n)
digest <- function(x) c(rows = nrow(x), colSums(x * cos(seq_len(nrow(x)))))
answers <- function(text, change) {
  f <- as.formula(text); full <- formula(terms(f, data = d)); x <- model.matrix(f, d)
  changed <- if (nzchar(change)) gsub("  +", " ", deparse1(update(full, change)))
  c(list(digest(x), digest(x), digest(head(x, 3)), deparse(full)), changed)
}
'''
py_setup = '''
from rstyle.design import build_model, formula_lines
def digest(x, names):
    return pd.Series([len(x), *(np.cos(np.arange(1, len(x) + 1)) @ x)], ["rows", *names])
def answers(text, change):
    dense, sparse = model_matrix(text, d), model_matrix(text, d, sparse=True)
    model = build_model(text, d, drop_unused_levels=False)
    first = model.positions[:3]
    new = model.design.encode({**{name: d[name].iloc[first] for name in d}, "M": M[first]}).x
    new = np.column_stack([np.ones((3, int(model.intercept))), new])
    matrices = [digest(dense.to_numpy(), dense), digest(sparse.toarray(), sparse.columns), digest(new, dense)]
    full = formula(model.design.formula)
    return [*matrices, formula_lines(full), *([update(full, change)] if change else [])]
'''
"""
NAMES = ["x", "z", "w", "g", "h", "s", "b", "o", "`net pay`"]
FACTORS = [
    *("factor(w > 2)", "factor(w %% 3)", "as.factor(s)", "ordered(g)", "relevel(g, 'c')", "interaction(h, b)"),
    *("C(g, sum)", "C(o, helmert)", "C(g, contr.treatment, base = 2)", "cut(x, 3)", "cut(w, c(-Inf, 0, 4, Inf))"),
    *("cut(x, quantile(x), include.lowest = TRUE)", "ifelse(x > 5, 'hi', 'Lo')", "factor(b, labels = c('n', 'y'))"),
]
MATRICES = ["M", "M[, 2]", "poly(x, 2)", "poly(z, 2, raw = TRUE)", "bs(x, 4)", "ns(z, 2)", "scale(w)", "cbind(x, w)"]
CHANGES = [". ~ . + w", ". ~ . - x", "log(.) ~ . * b", "~ . - 1", ". ~ .^2 - g:h", ". ~ z + . - g + x:w", "~ o / ."]


def number(rng, depth):
    """A finite numeric expression, and one that is not constant, which a model frame could not hold."""
    if depth <= 0:
        return rng.choice(["x", "z", "w", "`net pay`", "as.numeric(g)"])
    inner = number(rng, depth - 1)
    other = rng.choice([number(rng, depth - 1), "2", "0.50", "1e3", "3L", "mean(x)", "sd(z, na.rm = TRUE)", "pi"])
    return rng.choice(
        [
            f"{inner}{rng.choice(['+', ' - ', '*', ' * '])}{other}",
            f"({inner}){rng.choice(['^2', ' ** 3', ' / 4', '/max(x)'])}",
            f"-{inner}",
            f"{rng.choice(['abs', 'sin', 'tanh', 'sign'])}({inner})",
            f"{rng.choice(['log1p', 'sqrt'])}(abs({inner}))",
            f"{rng.choice(['pmin', 'pmax'])}({inner},{other})",
            f"ifelse({truth(rng, depth - 1)}, {inner}, {other})",
            rng.choice(["w %% 4", "w %/% 2", "round(x, 1)", "floor(z)"]),
        ]
    )


def truth(rng, depth):
    if depth <= 0:
        return rng.choice(["b", "g == 'a'", 's != "fig"', "o >= 'mid'", "w %in% 1:4", "is.na(z)", "x > median(x)"])
    inner = truth(rng, depth - 1)
    compared = f"{number(rng, depth - 1)} {rng.choice(['<', '>=', '>'])} 1.505"
    return rng.choice([f"!{inner}", f"{inner} & {compared}", f"{inner}|{compared}", compared])


def variable(rng):
    makers = [
        lambda: rng.choice(NAMES),
        lambda: rng.choice(FACTORS),
        lambda: rng.choice(MATRICES),
        lambda: f"I({number(rng, rng.randint(1, 3))})",
        lambda: f"I({truth(rng, rng.randint(0, 2))})",
    ]
    return rng.choices(makers, [12, 2, 2, 2, 1])[0]()


def terms(rng, depth):
    if depth <= 0 or rng.random() < 0.15:
        return variable(rng)
    operator = rng.choices(["+", "-", "*", ":", "/", "%in%", "^"], [8, 2, 3, 3, 1, 1, 1])[0]
    if operator == "^":
        return f"({variable(rng)} + {terms(rng, depth - 2)} + {variable(rng)})^{rng.randint(2, 3)}"
    sides = [terms(rng, depth - rng.randint(1, 2)) for _ in range(2)]
    return f" {operator} ".join(f"({side})" if rng.random() < 0.4 else side for side in sides)


def random_formula(rng):
    right = terms(rng, rng.randint(1, 4))
    shapes = ["{}", "{} - 1", "0 + {}", "-1 + {} + 1", ". + {}", ". - ({})", "{} + offset(log(x))", "{} + .:b"]
    left = rng.choices(["y", "log(y)", "", "I(y / 2)"], [6, 1, 1, 1])[0]
    return f"{left} ~ " + rng.choices(shapes, [10, 2, 2, 1, 1, 1, 1, 0.3])[0].format(right)


def suite_text(count, seed):
    rng, cases = random.Random(seed), []
    for number_of_case in range(1, count + 1):
        text = random_formula(rng)
        change = rng.choice(CHANGES) if len(text) < 60 and "." not in text and text[0] != " " else ""
        call = json.dumps(f"answers({json.dumps(text)}, {json.dumps(change)})")
        cases.append(f'[[case]]\nid = "formula-{number_of_case}"\nr = {call}\npy = {call}\n')
    return "\n".join([HEADER, *cases])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = SUITE if options.keep else Path(scratch, "cases", SUITE.name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(suite_text(options.count, options.seed), encoding="utf-8")
        record(path)
        suite, recorded = load_suite(path)
    namespace = {name: decode(value) for name, value in recorded["shared"].items()}
    imports = "import numpy as np, pandas as pd\nfrom rstyle import formula, model_matrix, update\n"
    evaluate(imports + suite["py_setup"], namespace)
    failed = 0
    for case in suite["case"]:
        try:
            check_case(case, namespace, recorded["results"])
        except Exception as error:
            failed += 1
            print(f"{case['py']}\n    {type(error).__name__}: {str(error)[:300]}")
    print(f"{options.count - failed} of {options.count} formulas agree with R")
    return int(failed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
