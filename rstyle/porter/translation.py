"""Porting a file, which is a script or a document."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from rstyle.errors import InputError
from rstyle.porter import layout
from rstyle.porter.documents import Code, Prose, split_document
from rstyle.porter.porting import port_chunks
from rstyle.porter.report import Chunk, Finding, Note, Origin, PortedChunk
from rstyle.porter.writing import python as py
from rstyle.syntax.scripts import SIZE_LIMIT

_DOCUMENT_SUFFIXES = (".rmd", ".qmd", ".rmarkdown")
_INLINE_R = re.compile(r"(?<!``)`(?:r|\{r\})[ \n]([^`]+)`")


@dataclass(frozen=True)
class Cell:
    """A part of the source, with its Python unless it is prose or a chunk that does not run."""

    part: Prose | Code
    python: PortedChunk | None = None


@dataclass(frozen=True)
class Translation:
    path: Path
    cells: tuple[Cell, ...]
    findings: tuple[Finding, ...]
    notes: tuple[Note, ...]

    @property
    def chunks(self) -> list[Chunk]:
        """The R that was ported."""
        return _chunks([cell.part for cell in self.cells])

    @property
    def ported(self) -> list[PortedChunk]:
        return [cell.python for cell in self.cells if cell.python is not None]


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _DOCUMENT_SUFFIXES


def read_source(path: Path, encoding: str = "utf-8") -> str:
    with path.open("rb") as file:
        content = file.read(SIZE_LIMIT + 1)
    if len(content) > SIZE_LIMIT:
        raise InputError(f"the file is larger than {SIZE_LIMIT // 1_000_000} MB, the limit")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {encoding}; name the file's encoding, as in --encoding cp1252") from None
    except LookupError:
        raise InputError(f"there is no text encoding {encoding!r}") from None


def translate(source: str, path: Path) -> Translation:
    """Port the text of a file. The path says whether it is a document, and where ``source`` looks for files."""
    text = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    parts = split_document(text) if is_document(path) else [Code(text, 1, {})]
    port = port_chunks(_chunks(parts), path.parent)
    ported, findings, cells = iter(port.chunks), list(port.findings), []
    for part in parts:
        if isinstance(part, Prose):
            findings += _inline_findings(part)
            cells.append(Cell(Prose(_INLINE_R.sub(r"`[R, not run: \1]`", part.text), part.first_line)))
        elif not part.runs:
            cells.append(Cell(part))
        elif part.refusal:
            findings.append(Finding(part.first_line, part.text, part.refusal, None))
            cells.append(Cell(part, _refused(part)))
        else:
            cells.append(Cell(part, next(ported)))
    return Translation(path, tuple(cells), tuple(sorted(findings, key=lambda finding: finding.line)), port.notes)


def _chunks(parts: list[Prose | Code] | list[Code]) -> list[Chunk]:
    running = [part for part in parts if isinstance(part, Code) and part.runs and not part.refusal]
    return [Chunk(part.text, part.first_line) for part in running]


def _refused(chunk: Code) -> PortedChunk:
    call = py.r_call("not_ported", py.constant(chunk.text), py.constant(chunk.refusal))
    code = layout.formatted(f"{layout.IMPORT}\n\n{layout.unparse([ast.Expr(call)])}")
    return PortedChunk(code, (Origin(3, chunk.first_line, chunk.text),))


def _inline_findings(prose: Prose) -> list[Finding]:
    findings, line, counted = [], prose.first_line, 0
    for match in _INLINE_R.finditer(prose.text):
        line, counted = line + prose.text.count("\n", counted, match.start()), match.start()
        findings.append(Finding(line, match[1], "inline R is marked in the prose, and not run", None, is_skipped=True))
    return findings
