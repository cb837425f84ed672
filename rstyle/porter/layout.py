"""From Python's syntax tree to text that is laid out and checked by ruff."""

from __future__ import annotations

import ast
import subprocess
import tempfile
from pathlib import Path

from ruff import find_ruff_bin

from rstyle.porter.writing.python import TRAILING

IMPORT = "from rstyle import r"

# The blank lines after the import, comments with nothing in them, and the brackets that Python puts around every :=.
_TIDY = ["check", "--fix-only", "--select", "I001,PLR2044,UP034"]
# A port keeps the script's own shape, which these rules judge: a variable that is never read or never assigned, a
# function made in a loop (R's sees the loop's variable just as Python's does), an if that could be shorter.
_OF_THE_SCRIPT = (
    "F811,F821,F841,B002,B015,B018,B020,B023,SIM102,SIM103,SIM113,SIM114,SIM201,SIM202,SIM208,SIM210,SIM211,SIM22,"
    "RET501,RUF016,RUF034,FURB136,PIE804,PLC3002,PLW0127,PLR0124,PLR0133,PLR1704,PLR1711,PLR1716,PLR1730"
)


def unparse(statements: list[ast.stmt]) -> str:
    lines: list[str] = []
    may_trail = False
    for line in ast.unparse(ast.Module(statements, [])).split("\n"):
        content = line.lstrip(" ")
        if content.startswith(("def ", "@")) and lines[-1:] == [""]:
            # Python puts a blank line here, which would part a function from its comment.
            lines.pop()
        if content.startswith(TRAILING) and may_trail:
            lines[-1] += "  " + content.replace(TRAILING, "#")
        else:
            lines.append(line.replace(TRAILING, "#"))
        may_trail = content[:1] not in ("", "#")
    return "\n".join(lines) + "\n"


def formatted(code: str) -> str:
    """The code as ``ruff format`` leaves it, with ``noqa`` on the lines where the script's own shape breaks a rule."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "port.py")
        path.write_text(code, encoding="utf-8")
        for command in (_TIDY, ["format"], ["check", "--add-noqa", "--select", _OF_THE_SCRIPT]):
            options = ["--isolated", "--no-cache", "--quiet", "--target-version", "py311"]
            subprocess.run([find_ruff_bin(), *command, *options, path], check=True, capture_output=True)
        return path.read_text(encoding="utf-8")
