"""Ported scripts print what R printed. tests/live/programs.py records the traps and the generated programs."""

import json
from pathlib import Path

import pytest

from tests.scripts.running import differences, printed_by_port

HERE = Path(__file__).parent
pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")


def recorded(name):
    cases = json.loads((HERE / name).read_text(encoding="utf-8"))
    return [pytest.param(*case, id=title) for title, case in cases.items()]


@pytest.mark.parametrize("script", sorted((HERE / "language").glob("*.R")), ids=lambda path: path.stem)
def test_a_script_about_the_language(script):
    printed = printed_by_port(script.read_text(encoding="utf-8"))
    assert differences(printed, script.with_suffix(".out").read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(("source", "printed"), recorded("traps.json") + recorded("generated.json"))
def test_a_short_program(source, printed):
    assert printed_by_port(source) == printed
