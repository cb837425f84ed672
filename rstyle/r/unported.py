"""What a ported script does where the porter could not follow R."""

from __future__ import annotations

import sys
from typing import NoReturn

from rstyle.errors import NotPorted
from rstyle.r.catalogue import HELPERS, helper
from rstyle.r.helpers import invisible, method

HELPERS["NotPorted"] = NotPorted


@helper
def not_ported(statement: str, reason: str) -> NoReturn:
    """Stand for an R statement that has no Python yet, and raise `NotPorted`. Write the Python in its place."""
    raise NotPorted(f"{reason}: {_first_line(statement)}")


class SkippedDrawing:
    """Stands for a plot that was not drawn, so that a later line may still print it."""

    classes = ("skipped_drawing",)


method("print", "skipped_drawing")(invisible)


@helper
def skip_drawing(statement: str) -> SkippedDrawing:
    """Stand for an R statement that only draws, in a way that rstyle does not. It gives a notice, and goes on."""
    print(f"Not drawn: {_first_line(statement)}", file=sys.stderr)
    return SkippedDrawing()


def _first_line(statement: str) -> str:
    first, _, rest = statement.partition("\n")
    return f"{first[:100]} ..." if rest or len(first) > 100 else first
