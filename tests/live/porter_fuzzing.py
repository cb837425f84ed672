"""Fuzz the parser and the porter: ``python -m tests.live.porter_fuzzing [SECONDS [SEED]]``.

Whatever the text, the porter raises only its own errors, and what it writes compiles, passes ruff's default rules, and
holds the source's strings, quoted names and comments as text alone. Nothing that it writes is run.
"""

import ast
import functools
import random
import re
import subprocess
import sys
import time
import traceback
from pathlib import Path

from ruff import find_ruff_bin

from rstyle.errors import InputError
from rstyle.porter.outputs import as_script
from rstyle.porter.translation import translate

CANARY = "canary"
"""Only ever written inside R's strings, quoted names and comments, so it must never become a Python name."""
ESCAPES = [
    '"',
    "'",
    '"""',
    "'''",
    "\\",
    "\n",
    "\r",
    "\r\n",
    "\x0c",
    "\x0b",
    "\x85",
    "\u2028",
    "{",
    "}",
    "#",
    ")",
    "\x1b",
    "é",
]
WORDS = """
x y d f g a.b a_b r lambda None True print len range `_` `__builtins__` `__debug__` `__name__` .x l O I ﬁ fi ª x.1 class
def T c pi mtcars

c list print cat paste sum length return invisible switch lm with subset sapply stop tryCatch try rm library data attach
detach data.frame cbind table seq rep is.null missing match.arg UseMethod replicate plot ggplot names stopifnot nargs
do.call exists transform within load source suppressWarnings system.time unknown as.formula

+ - * / ^ %% %/% %in% %*% %o% %>% %own% |> : == != < >= & && | || ~ <- <<- = -> ? $ @ ::

1 0 2L 1e308 1e999 0x1F .5 1i TRUE FALSE NULL NA NA_character_ Inf NaN ... ..1 break next
"""
NAMES, FUNCTIONS, OPERATORS, CONSTANTS = map(str.split, WORDS.split("\n\n"))
TOKEN = re.compile(r'"[^"\n]*"|[\w.]+|<-|\s+|.', re.DOTALL)


def hostile(rng):
    return f"{rng.choice(ESCAPES)}{rng.choice(['', ');', '+'])}{CANARY}(1){rng.choice(ESCAPES)}"


def quoted(rng, quote):
    text = hostile(rng).replace("\\", "\\\\").replace(quote, f"\\{quote}")
    return f"{quote}{text}{quote}"


def comment(rng):
    text = rng.choice([hostile(rng), "coding: rot13", "fmt: off", "noqa", "type: int", "!/bin/sh", "ruff: noqa: X"])
    return "#" + re.sub("[\r\n]", " ", text) + "\n"


def name(rng):
    return quoted(rng, "`") if rng.random() < 0.1 else rng.choice(NAMES)


def expression(rng, depth):
    if depth <= 0:
        return rng.choice([name(rng), name(rng), rng.choice(CONSTANTS), "1", quoted(rng, rng.choice("\"'"))])

    def inner():
        return expression(rng, depth - rng.randint(1, 2))

    def arguments():
        labels = [rng.choice(["", "", "", f"{name(rng)} = ", comment(rng)]) for _ in range(rng.randint(0, 3))]
        return ", ".join(label + inner() * (rng.random() < 0.95) for label in labels)

    def parameters():
        chosen = dict.fromkeys(rng.choice([name(rng), name(rng), "..."]) for _ in range(rng.randint(0, 3)))
        return ", ".join(one + f" = {inner()}" * (one != "..." and rng.random() < 0.4) for one in chosen)

    forms = [
        lambda: f"{rng.choice(FUNCTIONS)}({arguments()})",
        lambda: f"{rng.choice(FUNCTIONS)}({inner()})",
        lambda: f"{name(rng)}({arguments()})",
        lambda: f"({inner()} {rng.choice(OPERATORS[:-3])} {inner()})",
        lambda: f"{rng.choice('-!+~')}{inner()}",
        lambda: f"{name(rng)} {rng.choice(['<-', '<-', '<<-'])} {inner()}",
        lambda: f"{name(rng)}[{arguments()}]" + rng.choice(["", f" <- {inner()}"]),
        lambda: f"{name(rng)}[[{inner()}]]${name(rng)}" + rng.choice(["", f" <- {inner()}"]),
        lambda: f"names({name(rng)})[{inner()}] <- {inner()}",
        lambda: f"if ({inner()}) {inner()}" + rng.choice(["", f" else {inner()}"]),
        lambda: f"for ({name(rng)} in {inner()}) {inner()}",
        lambda: rng.choice([f"while ({inner()}) ", "repeat "]) + inner(),
        lambda: rng.choice(["", f"{name(rng)} <- "]) + f"function({parameters()}) {inner()}",
        lambda: "{" + "".join(inner() + rng.choice([";", "\n", comment(rng)]) for _ in range(rng.randint(0, 3))) + "}",
    ]
    return rng.choice(forms)()


def generated(rng):
    opening = "".join(f"{one} <- c(1, 2)\n" for one in rng.sample(NAMES, rng.choice([0, 8, len(NAMES)])))
    ends = ["\n", "\n\n", "; ", "\r\n", comment(rng)]
    return comment(rng) + opening + "".join(expression(rng, rng.randint(1, 4)) + rng.choice(ends) for _ in range(4))


@functools.cache
def scripts():
    return [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parents[1].glob("scripts/*/*.R"))]


def mutated(rng):
    tokens = TOKEN.findall(rng.choice(scripts()))
    for _ in range(rng.randint(1, 6)):
        place = rng.randrange(len(tokens))
        if tokens[place][:1].isalnum() or tokens[place][:1] == '"':
            tokens[place] = rng.choice([name(rng), quoted(rng, '"'), f"({expression(rng, 2)})", rng.choice(FUNCTIONS)])
        elif rng.random() < 0.3:
            tokens[place] = rng.choice(["", *OPERATORS, *"(){}[],;\n\0"])
    return "".join(tokens)


def document(rng):
    options = [
        "",
        " a-b",
        ", eval=FALSE",
        f" x, eval={name(rng)}",
        f", engine={quoted(rng, chr(39))}".replace("\n", ""),
    ]
    chunk = f"```{{{rng.choice(['r', 'r', 'python'])}{rng.choice(options)}}}\n{generated(rng)}\n```\n"
    return f"{hostile(rng)} coding: rot13 `r {hostile(rng)}`\n{chunk}{hostile(rng)}\n"


def fault_in(source, path):
    """What is wrong with the port of this source, or None."""
    try:
        code = as_script(translate(source, path))
    except InputError:
        return None
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} in {Path(place.filename).name}:{place.name}: {str(error)[:60]}"
    try:
        compile(code.encode(), "<port>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return f"it does not compile: {error}"
    if any(
        getattr(node, "id", None) == CANARY or getattr(node, "attr", None) == CANARY
        for node in ast.walk(ast.parse(code))
    ):
        return "text became code"
    command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--quiet", "--output-format", "concise", "-"]
    done = subprocess.run(command, input=code, capture_output=True, encoding="utf-8")
    return f"ruff: {done.stdout.partition(' ')[2].partition(chr(10))[0]}" if done.returncode else None


def case(seed):
    """The source and the file name for a seed."""
    rng = random.Random(seed)
    make = rng.choice([generated] * 6 + [mutated] * 3 + [document])
    return make(rng), Path("nowhere", "fuzz.Rmd" if make is document else "fuzz.R")


def main(seconds=600, first_seed=0):
    deadline, seed, faults = time.monotonic() + seconds, first_seed, 0
    while time.monotonic() < deadline:
        if fault := fault_in(*case(seed)):
            faults += 1
            print(f"seed {seed}: {fault}", flush=True)
        seed += 1
    print(f"{seed - first_seed} sources, {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
