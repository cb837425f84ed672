"""A seeded sample of generated expressions over ``r``, beside R's answers. tests/live/expressions.py records it."""

import contextlib
import gzip
import io
import json
import warnings
from pathlib import Path

from rstyle import r
from rstyle.errors import RWarning

RECORDED = Path(__file__).with_name("expressions.json.gz")


def outcome(code):
    """What the code's last expression prints, and its type; or "error" if it is refused."""
    steps, _, last = code.rpartition("; ")
    scope = {"r": r}
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore", RWarning)
        try:
            exec(steps, scope)
            value = eval(last, scope)
            r.print(value)
        except (ValueError, TypeError):
            return "error"
    return f"{printed.getvalue()}{r.typeof(value)!s}\n"


def test_generated_expressions_agree_with_r():
    cases = json.loads(gzip.decompress(RECORDED.read_bytes()))
    assert len(cases) == 400
    expected = {in_r: answer for in_r, _, answer in cases}
    assert {in_r: outcome(in_python) for in_r, in_python, _ in cases} == expected


def test_a_mask_that_is_one_too_long_adds_na():
    assert outcome("x = r.c(True, False); x.r[[False, True, False]] = True; x") == "[1] TRUE TRUE   NA\nlogical\n"
    assert outcome("x = r.seq(1, 2); x.r[[True, False, False]] = r.as_integer(5); x") == "[1]  5  2 NA\ninteger\n"
