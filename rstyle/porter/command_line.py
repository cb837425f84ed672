"""The command ``rstyle``: ``rstyle port`` and ``rstyle run``."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from rstyle.errors import InputError
from rstyle.porter.checking import check
from rstyle.porter.outputs import as_notebook, as_script
from rstyle.porter.report import Finding, Note
from rstyle.porter.running import run
from rstyle.porter.translation import Translation, is_document, read_source, translate

_LONGEST_STATEMENT = 100


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit status. A port with statements that are marked is still a success."""
    given = _parser().parse_args(arguments)
    try:
        translation = translate(read_source(given.script, given.encoding), given.script)
        return _run(translation) if given.command == "run" else _port(translation, given)
    except BrokenPipeError:
        # The reader has gone, as ``head`` does. Python would complain again when it flushes the output at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _say([f"rstyle: {error.filename or given.script}: {error.strerror or error}"], sys.stderr)
    except InputError as error:
        _say(f"rstyle: {given.script}: {error}".split("\n"), sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rstyle", description="Translate R into Python that prints what R printed.")
    commands = parser.add_subparsers(dest="command", required=True)
    porting = commands.add_parser("port", help="translate a script or a document, and report what was left")
    running = commands.add_parser("run", help="translate it and run it, without writing the port")
    for command in (porting, running):
        command.add_argument("script", type=Path, help="an R script, or an R Markdown or Quarto document")
        command.add_argument("--encoding", default="utf-8", help="the encoding of that file (default: %(default)s)")
    porting.add_argument(
        "-o", "--output", type=Path, help="the .py or .ipynb file to write (default: beside the source)"
    )
    porting.add_argument("--force", action="store_true", help="replace that file if it is there")
    porting.add_argument(
        "--check", action="store_true", help="run the script in R and the port, and compare their output"
    )
    return parser


def _port(translation: Translation, given: argparse.Namespace) -> int:
    script = translation.path
    output = given.output or script.with_suffix(".ipynb" if is_document(script) else ".py")
    if output.exists() and output.samefile(script):
        raise InputError("the port would replace its own source; name another file with -o")
    text = as_notebook(translation) if output.suffix.lower() == ".ipynb" else as_script(translation)
    try:
        with output.open("w" if given.force else "x", encoding="utf-8") as file:
            file.write(text)
        outcome = f"Wrote {output}."
    except FileExistsError:
        if not given.check:
            raise InputError(
                f"{output} already exists; add --force to replace it, or name another file with -o"
            ) from None
        outcome = f"{output} already exists, and is left as it is (--force replaces it). The check is of a fresh port."
    _say([outcome, *report(translation.findings), *noted(translation.notes)], sys.stdout)
    if not given.check:
        return 0
    verdict = check(translation, given.encoding)
    _say(verdict.lines, sys.stdout)
    return int(not verdict.is_same)


def _run(translation: Translation) -> int:
    if any(not finding.is_skipped for finding in translation.findings):
        _say(report(translation.findings), sys.stderr)
    _say(noted(translation.notes), sys.stderr)
    stop = run(translation)
    sys.stdout.flush()
    if stop is None:
        return 0
    if isinstance(stop.error, BrokenPipeError):
        raise stop.error
    place = f"rstyle: {translation.path}: line {stop.origin.r_line}: {_shortened(stop.origin.statement)}"
    _say([place, *stop.message.split("\n")], sys.stderr)
    return 1


def report(findings: Sequence[Finding]) -> list[str]:
    """The count of what was not ported, and for each its line, the reason and the nearest Python library."""
    stopping = [finding for finding in findings if not finding.is_skipped]
    skipped = [finding for finding in findings if finding.is_skipped]
    lines = []
    for group, fate in ((stopping, "not ported (the port stops on reaching one)"), (skipped, "skipped")):
        if group:
            lines.append(f"{len(group)} {'statement was' if len(group) == 1 else 'statements were'} {fate}:")
        for finding in group:
            advice = f"; in Python, use {finding.library}" if finding.library else ""
            lines += [f"  line {finding.line}: {finding.reason}{advice}", f"      {_shortened(finding.statement)}"]
    return lines or ["Every statement was ported."]


def noted(notes: Sequence[Note]) -> list[str]:
    """The part of the report about calls that were ported with a note."""
    lines = ["Notes:"] if notes else []
    for note in notes:
        lines += [f"  line {note.line}: {note.text}", f"      {_shortened(note.call)}"]
    return lines


def _shortened(statement: str) -> str:
    text = " ".join(statement.split())
    return text if len(text) <= _LONGEST_STATEMENT else f"{text[:_LONGEST_STATEMENT]} ..."


def _say(lines: Iterable[str], stream: TextIO) -> None:
    """Print lines that quote the script, whose control characters a terminal would obey."""
    encoding = stream.encoding or "utf-8"
    for line in lines:
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        print(printable.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
