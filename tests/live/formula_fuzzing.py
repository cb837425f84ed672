"""Feed damaged and random formulas to the whole front end: python -m tests.live.formula_fuzzing [SECONDS] [--seed N].

Anything but a result or one of rstyle's own errors is a fault. It needs no R.
"""

import argparse
import itertools
import random
import re
import time
import traceback
import warnings

import numpy as np
import pandas as pd

from rstyle.base.registry import FUNCTIONS, load_package
from rstyle.design import build_model, formula, formula_lines, model_frame, model_matrix, update
from rstyle.errors import ArgumentError, InputError, RWarning
from tests.live.formulas import random_formula

MARKS = [*"+-*/^:~()[],$&|!<>=.`'\"#%{};\\@? \n\0é²٣", "**", "[[", "]]", "%in%", "%%", "%*%", "==", "<-", "&&", "::"]
ATOMS = [
    *("x", "z", "w", "g", "s", "b", "o", "M", "frame", "empty", "letters", ".", "sum", "mean", "contr.poly", "1:3"),
    *("0", "1", "2", "3", "-1", "2.5", "1e15", "1e999", "NA", "NULL", "TRUE", "F", "Inf", "NaN", "NA_character_"),
    *("'a'", "''", "c()", "c(1, NA)", "c('a', 'B')", "x[-(1:12)]", "g[b & !b]", "M[, -(1:2)]", "factor(NA)", "x / 0"),
]
OPERATORS = ["+", "-", "*", "/", "^", ":", "%%", "%/%", "%in%", "%*%", "==", "<", "&", "||"]


def sample_data():
    rng, n = np.random.default_rng(0), 12
    frame = pd.DataFrame({name: rng.uniform(1, 9, n) for name in ("y", "x", "z", "net pay")})
    frame = frame.assign(w=np.arange(n), g=pd.Categorical(list("aBc") * 4), s=["pear", "fig"] * 6, b=frame["x"] > 4)
    frame = frame.assign(h=["yes", "no", "no"] * 4, o=pd.Categorical(["low", "mid"] * 6, ordered=True))
    frame.loc[3, "z"] = np.nan
    return {**frame, "M": rng.normal(size=(n, 2))}, frame


def expression(rng, depth):
    if depth <= 0 or rng.random() < 0.2:
        return rng.choice(ATOMS)
    parts = [expression(rng, depth - rng.randint(1, 3)) for _ in range(rng.choices(range(5), [1, 8, 8, 4, 2])[0])]
    kind = rng.random()
    if kind < 0.15 and parts:
        return "I(" + f" {rng.choice(OPERATORS)} ".join(parts) + ")"
    if kind < 0.25:
        inside = ", ".join(rng.choice([part, part, ""]) for part in parts[:2])
        return rng.choice(ATOMS[:10]) + rng.choice([f"[{inside}]", f"[[{inside}]]", "$x"])
    load_package("rstyle.base")
    name = rng.choice(sorted(name for name, function in FUNCTIONS.items() if function.reach and name[0].isalpha()))
    known = [parameter.rstrip("_").replace("_", ".") for parameter in FUNCTIONS[name].parameters]
    parts[1:] = [f"{rng.choice(known)} = {part}" if rng.random() < 0.4 else part for part in parts[1:]]
    return f"{name}({', '.join(parts)})"


def damaged(rng, text):
    tokens = re.findall(r"[\w.]+|.", text)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(tokens) + 1)
        tokens[place : place + rng.randint(0, 2)] = rng.choices(MARKS + ATOMS, k=rng.randint(0, 2))
    return "".join(tokens)


def texts(seed):
    rng = random.Random(seed)
    while True:
        yield damaged(rng, random_formula(rng))
        yield "y ~ " + "".join(rng.choices(MARKS + ATOMS, k=rng.randint(0, 8)))
        yield f"y ~ {expression(rng, 3)}"
        yield rng.choice(["{} ~ x", "y ~ g:{}", "y ~ offset({})", "y ~ {}"]).format(expression(rng, 2))


def exercise(text, columns, frame):
    variables = {"frame": frame, "empty": []}

    def fit_and_encode(**options):
        model = build_model(text, columns, variables=variables, **options)
        model.frame()
        model.design.encode({name: column[2:4] for name, column in columns.items()} | {"frame": frame[2:4]})

    yield lambda: formula_lines(formula(text))
    yield lambda: update("y ~ x + g", text)
    yield fit_and_encode
    yield lambda: model_matrix(text, frame, na_action="na.pass", sparse=len(text) % 2)
    yield lambda: model_frame("y ~ x", frame, **{("subset", "weights", "offset")[len(text) % 3]: text[4:]})


def faults(seed):
    """For each text tried, None, or the text and the exception that was not ours."""
    columns, frame = sample_data()
    for text in texts(seed):
        fault = None
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", RWarning)
            for attempt in exercise(text, columns, frame):
                try:
                    attempt()
                except (InputError, ArgumentError):
                    pass
                except Exception as error:
                    fault = text, error
        yield fault


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", nargs="?", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    deadline, places, count = time.monotonic() + options.seconds, set(), 0
    for fault in itertools.takewhile(lambda _: time.monotonic() < deadline, faults(options.seed)):
        count += 1
        if fault:
            text, error = fault
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "rstyle" in frame.filename]
            if (place := f"{ours[-1].filename}:{ours[-1].lineno}") not in places:
                places.add(place)
                print(f"{text!r}\n    {place}: {type(error).__name__}: {str(error)[:150]}")
    print(f"{count} texts, with faults in {len(places)} places")
    return int(bool(places))


if __name__ == "__main__":
    raise SystemExit(main())
