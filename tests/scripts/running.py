"""Porting R code and running the port in this process, as if it had a process of its own."""

import contextlib
import io
import math
import re

import rstyle
from rstyle import r
from rstyle.base.registry import METHODS
from rstyle.base.search_path import ATTACHED
from rstyle.porter import port_script
from rstyle.rtext.options import OPTIONS
from rstyle.values.printing import PRINTERS

FAILED = "<error>\n"
NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]\d+)?)")


@contextlib.contextmanager
def fresh_session():
    dir(r)
    methods = {generic: dict(by_class) for generic, by_class in METHODS.items()}
    printers = dict(PRINTERS)
    rstyle.set_seed(1)
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            yield printed
    finally:
        # Only the script's own printers go. A module that it loaded does not enter its printers a second time.
        for class_ in METHODS.get("print", {}).keys() - printers.keys():
            PRINTERS.pop(class_, None)
        METHODS.clear()
        METHODS.update(methods)
        PRINTERS.update(printers)
        ATTACHED.clear()
        OPTIONS.reset()


def run(code):
    exec(compile(code, "<port>", "exec"), {"__name__": "__main__"})


def printed_by_port(source, folder=None):
    """What the port prints. Where it stops with one of R's own errors, `FAILED` follows."""
    code = port_script(source, folder).code
    with fresh_session() as printed:
        try:
            run(code)
        except (ValueError, TypeError) as error:
            if not type(error).__module__.startswith("rstyle"):
                raise
            print(FAILED, end="")
    return printed.getvalue()


def differences(got, wanted):
    """The pairs of lines that differ by more than blank lines, spacing, or rounding in a number's last figure."""
    ours, theirs = ([" ".join(line.split()) for line in text.splitlines() if line.strip()] for text in (got, wanted))
    pairs = zip([*ours, "(the end)"], [*theirs, "(the end)"], strict=False)
    return [(line, other) for line, other in pairs if not _same_line(line, other)]


def _same_line(line, other):
    ours, theirs = NUMBER.split(line), NUMBER.split(other)
    numbers = zip(map(float, ours[1::2]), map(float, theirs[1::2]), strict=False)
    return ours[::2] == theirs[::2] and all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9) for a, b in numbers)
