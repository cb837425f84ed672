"""What goes into the porter, and what comes out."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Chunk:
    """R source, and the number of its first line in the file that it came from."""

    source: str
    first_line: int = 1


@dataclass(frozen=True)
class Finding:
    """A statement that was not ported."""

    line: int
    statement: str
    reason: str
    library: str | None
    """The nearest Python library, if one is known."""
    is_skipped: bool = False
    """It only draws, so the port goes on past it with a notice. Any other raises ``NotPorted``."""


@dataclass(frozen=True)
class Note:
    """Something to know about a call that was ported, such as that rstyle differs from R there on purpose."""

    line: int
    call: str
    text: str


@dataclass(frozen=True)
class Origin:
    """Where a top-level Python statement came from. One of R's statements may have become several."""

    python_line: int
    """The statement's first line in its chunk's code, from 1."""
    r_line: int
    statement: str


@dataclass(frozen=True)
class PortedChunk:
    code: str
    origins: tuple[Origin, ...]


@dataclass(frozen=True)
class Port:
    """The Python for each chunk, of which the first that needs it has the import, and all that was not ported."""

    chunks: tuple[PortedChunk, ...]
    findings: tuple[Finding, ...]
    notes: tuple[Note, ...] = ()

    @property
    def code(self) -> str:
        return "\n".join(chunk.code for chunk in self.chunks if chunk.code)
