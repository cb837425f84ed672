"""Running a port without writing it to a file, one statement at a time, so that a fault can be given R's line."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rstyle.errors import NotPorted
from rstyle.porter.report import Origin
from rstyle.porter.translation import Translation, read_source, translate
from rstyle.rng import set_seed

SEED = 1
NOT_PORTED = 3
"""The exit status of a traced run that has reached a statement that was not ported."""


@dataclass(frozen=True)
class Stop:
    """An error, and the top-level statement that it ended."""

    origin: Origin
    error: Exception

    @property
    def message(self) -> str:
        return f"{type(self.error).__name__}: {self.error}"


def run(translation: Translation, before_each: Callable[[Origin], None] | None = None) -> Stop | None:
    """Run the port in this process, with variables of its own, up to its end or its first error."""
    variables: dict[str, object] = {"__name__": "__main__"}
    name = f"<port of {translation.path.name}>"
    for chunk in translation.ported:
        origins = iter(chunk.origins)
        for statement in ast.parse(chunk.code).body:
            code = compile(ast.Module([statement], []), name, "exec", dont_inherit=True)
            if isinstance(statement, ast.ImportFrom):
                exec(code, variables)
                continue
            origin = next(origins)
            if before_each is not None:
                before_each(origin)
            try:
                exec(code, variables)
            except Exception as error:
                return Stop(origin, error)
    return None


def run_traced(script: str, encoding: str, mark: str) -> int:
    """Run a script from `SEED`, and print each statement's line, between two marks, before what it prints."""
    translation, console = translate(read_source(Path(script), encoding), Path(script)), sys.stdout
    set_seed(SEED)
    stop = run(translation, lambda origin: print(mark, origin.r_line, mark, sep="", end="", file=console))
    if stop is None:
        return 0
    print(mark, stop.message, sep="", file=sys.stderr)
    return NOT_PORTED if isinstance(stop.error, NotPorted) else 1


if __name__ == "__main__":
    sys.exit(run_traced(*sys.argv[1:]))
