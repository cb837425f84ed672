import tomllib
from pathlib import Path

import pytest

from tests.conformance.comparison import run_case

CASES = [
    pytest.param(path, case, id=f"{path.stem}/{case['id']}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]


@pytest.mark.parametrize(("path", "case"), CASES)
def test_agrees_with_r(path, case):
    run_case(path, case)
