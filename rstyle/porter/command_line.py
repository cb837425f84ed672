"""The command ``rstyle``."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from rstyle.porter.porting import port_script


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="rstyle")
    porting = parser.add_subparsers(dest="command", required=True).add_parser("port", help="translate an R script")
    porting.add_argument("script", type=Path)
    porting.add_argument("-o", "--output", type=Path, help="the file to write; by default, beside the script")
    given = parser.parse_args(arguments)
    try:
        ported = port_script(given.script.read_text(encoding="utf-8"), given.script.parent)
        with (given.output or given.script.with_suffix(".py")).open("x", encoding="utf-8") as file:
            file.write(ported.code)
    except (OSError, ValueError) as error:
        print(f"{given.script}: {error}", file=sys.stderr)
        return 1
    for finding in ported.findings:
        advice = f"; in Python, use {finding.library}" if finding.library else ""
        print(f"{given.script}, line {finding.line}: {finding.reason}{advice}", file=sys.stderr)
    return 0
