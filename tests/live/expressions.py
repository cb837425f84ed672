"""Compare generated expressions over ``r`` with live R: indexing, assignment, arithmetic, coercion and printing.

    python tests/live/expressions.py [COUNT [SEED]]    compare, in one R process, and list what differs
    python tests/live/expressions.py --record          record the sample that tests/values/test_expressions.py checks

Each expression is written in both languages. They agree if the printout and the type are the same, or if both fail.
A corrupt data frame from R, whose columns differ in length, counts as a failure.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "values"))
from test_expressions import RECORDED, outcome

R_PROGRAM = """
icuSetCollate(locale = "en_US")
paths <- commandArgs(trailingOnly = TRUE)
outcome <- function(code) tryCatch(suppressWarnings({
  x <- eval(parse(text = code), new.env())
  if (is.data.frame(x) && any(vapply(x, NROW, 1) != nrow(x))) stop("corrupt")
  paste0(c(capture.output(print(x)), typeof(x)), "\\n", collapse = "")
}), error = function(e) "error")
jsonlite::write_json(lapply(jsonlite::read_json(paths[1]), outcome), paths[2], auto_unbox = TRUE)
"""


class Code(NamedTuple):
    r: str
    py: str


NA, NULL, EMPTY = Code("NA", "r.NA"), Code("NULL", "None"), Code("", ":")
TRUE, FALSE = Code("TRUE", "True"), Code("FALSE", "False")
NAMES = ["a", "b", "cc", "d", "long"]
WORDS = ["a", "b", "cc", "B", "x y", "10", "2.5", "TRUE", ""]
NUMBERS = [0, 1, 2, 3, -1, -4, 10, 0.5, 2.25, -1.5, 0.1, 123.456, 1e5, 1e-3, 1234567]
OPERATORS = {"^": "**", "%%": "%", "%/%": "//"} | {
    same: same for same in ["+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "&", "|"]
}
COERCIONS = [
    "as.numeric",
    "as.integer",
    "as.character",
    "as.logical",
    "as.vector",
    "as.list",
    "as.factor",
    "as.matrix",
    "unlist",
]
QUESTIONS = ["is.na", "length", "names", "dim", "rev", "unname", "t"]


def literal(value):
    return Code(json.dumps(value), json.dumps(value))


def call(function, *values, **named):
    in_r = [*(value.r for value in values), *(f"{name} = {value.r}" for name, value in named.items())]
    in_python = [*(value.py for value in values), *(f"{name}={value.py}" for name, value in named.items())]
    return Code(f"{function}({', '.join(in_r)})", f"r.{function.replace('.', '_')}({', '.join(in_python)})")


def texts(words):
    return call("c", *map(literal, words))


class Operand(NamedTuple):
    code: Code
    extents: tuple
    """Its length, or its rows and columns."""


class Generator(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def element(self, kind):
        if self.chance(0.13):
            return NA
        if kind == "double":
            is_special = self.chance(0.06)
            special = self.choice(["NaN", "Inf"])
            return Code(special, f"r.{special}") if is_special else literal(self.choice(NUMBERS))
        if kind == "logical":
            return self.choice([TRUE, FALSE])
        return literal(self.randint(-3, 9) if kind == "integer" else self.choice(WORDS))

    def cells(self, count, kind=None):
        kind = kind or self.choice(["double", "double", "integer", "logical", "character"])
        if count == 0:
            return call(kind, literal(0))
        cells = call("c", *(self.element(kind) for _ in range(count)))
        return call("as.integer", cells) if kind == "integer" else cells

    def named(self, code, count):
        return call("setNames", code, texts(self.sample(NAMES, count))) if 0 < count <= 5 and self.chance(0.4) else code

    def labels(self, count):
        return texts(self.sample(NAMES, count)) if self.chance(0.6) else NULL

    def factor_cells(self, count):
        cells = call("c", *(NA if self.chance(0.12) else literal(self.choice(WORDS[:4])) for _ in range(count)))
        return call("factor", cells, ordered=TRUE) if self.chance(0.2) else call("factor", cells)

    def vector(self):
        count = self.choice([0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6])
        return Operand(self.named(self.cells(count), count), (count,))

    def factor(self):
        count = self.randint(1, 5)
        return Operand(self.named(self.factor_cells(count), count), (count,))

    def matrix(self, shape=None):
        rows, columns = shape or (self.randint(1, 3), self.randint(1, 3))
        named = {"dimnames": call("list", self.labels(rows), self.labels(columns))} if self.chance(0.6) else {}
        return Operand(call("matrix", self.cells(rows * columns), literal(rows), **named), (rows, columns))

    def list(self, depth=0):
        count = self.randint(0, 4)
        makers = [self.vector] * 6 + [self.factor, lambda: Operand(NULL, ())]
        if not depth:
            makers += [self.matrix, lambda: self.list(1)]
        return Operand(self.named(call("list", *(self.choice(makers)().code for _ in range(count))), count), (count,))

    def frame(self, shape=None):
        rows, count = shape or (self.randint(1, 4), self.randint(1, 3))
        names = self.sample(NAMES, count)
        columns = {name: self.factor_cells(rows) if self.chance(0.2) else self.cells(rows) for name in names}
        code = call("data.frame", **columns)
        if rows > 1 and self.chance(0.3):
            labels = texts(self.sample(NAMES, rows))
            code = Code(f"{code.r[:-1]}, row.names = {labels.r})", f"{code.py[:-1]}, row_names={labels.py})")
        return Operand(code, (rows, count))

    def operand(self):
        return self.choice([self.vector] * 3 + [self.matrix] * 2 + [self.frame] * 2 + [self.factor, self.list])()

    def subscript(self, extent):
        """One of each kind: positive, negative, zero, fractional, a range, logical, names, a factor, NULL or empty."""
        top = max(extent + self.chance(0.2), 1)
        count = self.randint(1, 3)
        kind = self.choice(
            [
                "one",
                "one",
                "some",
                "some",
                "negative",
                "odd",
                "range",
                "mask",
                "mask",
                "names",
                "names",
                "factor",
                "null",
                "empty",
                "empty",
            ]
        )
        if kind == "one":
            return literal(self.randint(1, top))
        if kind in ("some", "negative"):
            return call("c", *(literal(self.randint(1, top) * (1 if kind == "some" else -1)) for _ in range(count)))
        if kind == "odd":
            return call("c", *self.choices([NA, *map(literal, [0, 0, 1, 1.9, -1, top, top + 2])], k=count))
        if kind == "range":
            span = f"{self.randint(0, top)}:{self.randint(1, top)}"
            return Code(span, span)
        if kind == "mask":
            return self.cells(self.choice([extent, extent, top, 1, 2]), "logical")
        if kind == "names":
            return texts(self.choices([*NAMES, "lo"], k=self.choice([1, count])))
        return {"factor": self.factor_cells(count), "null": NULL, "empty": EMPTY}[kind]

    def single_subscript(self, extent):
        if self.chance(0.1):
            return self.choice([TRUE, NA, literal(0), literal(-1), call("c", literal(1), literal(2))])
        return literal(
            self.choice(NAMES)
            if self.chance(0.3)
            else self.randint(1, extent + 1 if self.chance(0.2) else max(extent, 1))
        )

    def brackets(self, x, may_keep=False):
        """``[...]`` or ``[[...]]`` with subscripts that suit x, or nearly do."""
        extents = x.extents
        is_frame = x.code.r.startswith("data.frame")
        if len(extents) == 2 and self.chance(0.3):
            extents = (extents[1] if is_frame else extents[0] * extents[1],)
        if self.chance(0.2):
            parts = [self.single_subscript(extent) for extent in extents]
            return Code(f"[[{', '.join(part.r for part in parts)}]]", f".rr[{', '.join(part.py for part in parts)}]")
        parts = [self.subscript(extent) for extent in extents]
        if len(x.extents) == 2 and self.chance(0.1):
            places = [literal(self.randint(1, extent)) for extent in x.extents for _ in range(2)]
            parts = [self.choice([call("is.na", x.code), call("matrix", call("c", *places), literal(2))])]
        if may_keep and len(parts) == 2 and self.chance(0.25):
            parts.append(Code("drop = FALSE", "r.keep_dims"))
        return Code(f"[{', '.join(part.r for part in parts)}]", f".r[{', '.join(part.py for part in parts)}]")

    def indexing(self):
        x = self.operand()
        if x.code.r.startswith(("data.frame", "setNames(list")) and self.chance(0.1):
            name = self.choice([*NAMES, "lo"])
            return Code(f"{x.code.r}${name}", f'r.dollar({x.code.py}, "{name}")')
        brackets = self.brackets(x, may_keep=True)
        return Code(x.code.r + brackets.r, x.code.py + brackets.py)

    def assignment(self):
        x = self.operand()
        if self.chance(0.55):
            value = self.cells(1)
        else:
            value = NULL if self.chance(0.15) else self.choice([self.vector] * 4 + [self.operand])().code
        target = self.brackets(x)
        if x.code.r.startswith(("data.frame", "list", "setNames(list")) and self.chance(0.2):
            name = self.choice(NAMES)
            target = Code(f"${name}", f'["{name}"]')
        return Code(
            f"x <- {x.code.r}; x{target.r} <- {value.r}; x", f"x = r.copy({x.code.py}); x{target.py} = {value.py}; x"
        )

    def arithmetic(self):
        x = self.operand()
        if self.chance(0.1):
            in_r, in_python = self.choice([("-", "-"), ("!", "~")])
            return Code(f"({in_r}{x.code.r})", f"({in_python}{x.code.py})")
        if self.chance(0.3):
            y = self.element(self.choice(["double", "double", "logical", "character"]))
            # A plain string on the left of % would be Python's formatting.
            y = Code(f"({y.r})", f"r.copy({y.py})" if y.py.startswith('"') else f"({y.py})")
        elif len(x.extents) == 2 and self.chance(0.5):
            y = self.choice([self.matrix, self.matrix, self.frame])(x.extents).code
        else:
            y = self.choice([self.vector] * 4 + [self.operand])().code
        left, right = (x.code, y) if self.chance(0.7) else (y, x.code)
        symbol = self.choice([*OPERATORS])
        return Code(f"({left.r} {symbol} {right.r})", f"({left.py} {OPERATORS[symbol]} {right.py})")

    def coercion(self):
        if self.chance(0.2):
            return call("c", self.operand().code, self.operand().code)
        inner = self.choice([self.indexing, self.arithmetic])() if self.chance(0.25) else self.operand().code
        return call(self.choice(COERCIONS * 2 + QUESTIONS), inner)

    def printing(self):
        return self.operand().code

    def expression(self):
        kinds = [self.indexing, self.assignment, self.arithmetic, self.coercion, self.printing]
        return self.choices(kinds, [28, 28, 22, 16, 6])[0]()


def generate(count, seed):
    generator = Generator(seed)
    return [generator.expression() for _ in range(count)]


def answers_of_r(expressions):
    with tempfile.TemporaryDirectory() as scratch:
        program, request, answer = (Path(scratch, name) for name in ("run.R", "request.json", "answer.json"))
        program.write_text(R_PROGRAM, encoding="utf-8")
        request.write_text(json.dumps([code.r for code in expressions]), encoding="utf-8")
        command = [os.environ.get("RSCRIPT", "Rscript"), program, request, answer]
        subprocess.run(command, check=True, env={**os.environ, "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"})
        return json.loads(answer.read_text(encoding="utf-8"))


def compare(count=5000, seed=1):
    expressions = generate(count, seed)
    answers = answers_of_r(expressions)
    agreeing = 0
    for code, expected in zip(expressions, answers, strict=True):
        try:
            found = outcome(code.py)
        except Exception as error:
            found = f"crash: {error!r}"
        if found == expected:
            agreeing += 1
        else:
            print(f"{code.r}\n{code.py}\n--- R\n{expected.rstrip()}\n--- rstyle\n{found.rstrip()}\n")
    print(f"{agreeing} of {count} agree; R fails on {answers.count('error')}")
    return agreeing == count


def record(count=400, seed=1):
    expressions = generate(count, seed)
    cases = [[*code, answer] for code, answer in zip(expressions, answers_of_r(expressions), strict=True)]
    RECORDED.write_bytes(gzip.compress(json.dumps(cases).encode(), mtime=0))


if __name__ == "__main__":
    if sys.argv[1:] == ["--record"]:
        record()
    else:
        sys.exit(not compare(*map(int, sys.argv[1:])))
