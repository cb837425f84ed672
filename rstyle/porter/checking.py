"""Running a script in R and its port in Python, from one seed, to see whether they print the same."""

from __future__ import annotations

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rstyle.errors import InputError
from rstyle.porter.comparing import Printed, first_difference, printed_lines, significant
from rstyle.porter.running import NOT_PORTED, SEED
from rstyle.porter.scratch import Surroundings
from rstyle.porter.translation import Translation

_R_DRIVER = Path(__file__).with_name("traced.R")


@dataclass(frozen=True)
class Verdict:
    is_same: bool
    lines: list[str]
    """What to tell the user."""


@dataclass(frozen=True)
class Run:
    printed: list[Printed]
    status: int
    last_line: int
    """The line of the last statement that was begun."""
    error: str


def check(translation: Translation, encoding: str) -> Verdict:
    """Run the port, and then as much of the script as the port reached, each in a scratch copy of its folder."""
    rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    if rscript is None:
        raise InputError("--check needs R, and Rscript was not found; put it on PATH, or set RSCRIPT to its path")
    surroundings, mark = Surroundings(translation), secrets.token_hex()
    with tempfile.TemporaryDirectory() as scratch:
        script = str(translation.path.absolute())
        command = [sys.executable, "-P", "-m", "rstyle.porter.running", script, encoding, mark]
        ours = _run(command, surroundings.copy_to(Path(scratch, "python")), mark)
        last_line = {0: sys.maxsize, NOT_PORTED: ours.last_line - 1}.get(ours.status, ours.last_line)
        source = Path(scratch, "script.R")
        source.write_text(_r_source(translation), encoding="utf-8")
        command = [rscript, "--vanilla", str(_R_DRIVER), str(source), str(SEED), str(last_line), mark]
        theirs = _run(command, surroundings.copy_to(Path(scratch, "r")), mark)
    return _verdict(translation, theirs, ours, last_line)


def _r_source(translation: Translation) -> str:
    """The code that runs, on the lines that it has in the file."""
    lines: list[str] = []
    for chunk in translation.chunks:
        lines += [""] * (chunk.first_line - 1 - len(lines)) + chunk.source.split("\n")
    return "\n".join(lines) + "\n"


def _run(command: list[str], folder: Path, mark: str) -> Run:
    settings = os.environ | {"MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8", "LANGUAGE": "en"}
    if os.name == "posix":
        settings["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    done = subprocess.run(
        command,
        cwd=folder,
        env=settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    begun = done.stdout.split(mark)[1::2]
    error = done.stderr.rpartition(mark)[2].strip()
    return Run(printed_lines(done.stdout, mark), done.returncode, int(begun[-1]) if begun else 0, error)


def _verdict(translation: Translation, theirs: Run, ours: Run, last_line: int) -> Verdict:
    # A statement that one side did not finish is reported by its error, not by its half-printed output.
    end = min([last_line + 1, *(run.last_line for run in (theirs, ours) if run.status)])
    in_r, in_python = ([printed for printed in run.printed if printed.line < end] for run in (theirs, ours))
    if difference := first_difference(in_r, in_python):
        sides = (("R:     ", difference.in_r), ("Python:", difference.in_python))
        shown = [f"  {side} {printed.text if printed else '(nothing more)'}" for side, printed in sides]
        return Verdict(False, ["The port differs from R.", *_statement(translation, difference.line), *shown])
    count = len(list(significant(in_r)))
    agreed = f"{count} {'line' if count == 1 else 'lines'}"
    if not theirs.status and not ours.status:
        return Verdict(True, [f"The port prints the same as R: {agreed}, from seed {SEED}."])
    sides_stopped = [("R", theirs), ("Python", ours)]
    errors = [f"  {side} stops: {run.error}" for side, run in sides_stopped if run.status and run.last_line == end]
    opening = f"The port prints the same as R ({agreed}) up to a statement that stops the run."
    return Verdict(False, [opening, *_statement(translation, end), *"\n".join(errors).split("\n")])


def _statement(translation: Translation, line: int) -> list[str]:
    origins = (origin for chunk in translation.ported for origin in chunk.origins if origin.r_line == line)
    text = "; ".join(dict.fromkeys(origin.statement for origin in origins))
    first, *rest = (text or "".join(_r_source(translation).split("\n")[line - 1 : line])).split("\n")
    return [f"  line {line}: {first}{' ...' if rest else ''}"]
