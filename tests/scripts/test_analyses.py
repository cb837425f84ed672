"""Whole analyses, once ported, print what R printed."""

import re
from pathlib import Path

import pytest

from tests.conformance.comparison import without_calls
from tests.scripts.running import differences, printed_by_port

SCRIPTS = sorted(Path(__file__).with_name("analyses").glob("*.R"))
ECHOED_CODE = re.compile(
    r"^(Calls:|CALL :|Influence measures of|Potentially influential observations of).*\n(.*\S.*\n)*|^data: .*\n", re.M
)
pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")


def without_echoes(printed):
    """The printout less the code that it echoes, which is Python's in a port."""
    return "\n".join(without_calls(ECHOED_CODE.sub("", printed).splitlines()))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_an_analysis(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = printed_by_port(script.read_text(encoding="utf-8"))
    wanted = script.with_suffix(".out").read_text(encoding="utf-8")
    assert differences(without_echoes(printed), without_echoes(wanted)) == []


def test_the_rows_of_a_table_of_criteria_are_named_by_rs_code():
    printed = printed_by_port("fit.1 <- lm(mpg ~ wt, mtcars); rownames(AIC(fit.1, lm(mpg ~ 1, mtcars))); BIC(fit.1)")
    assert differences(printed, '[1] "fit.1" "lm(mpg ~ 1, mtcars)"\n[1] 170.4266') == []
