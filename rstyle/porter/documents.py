"""Splitting an R Markdown or Quarto document into its prose and its chunks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rstyle.porter import chunk_options
from rstyle.porter.chunk_options import Options

_OPENING = re.compile(r"([ \t>]*)(`{3,})[ \t]*\{(\w+)([ ,].*)?\}")
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_SHOWN_ONLY = frozenset({"asis", "verbatim", "comment", "css", "js", "html", "mermaid", "dot", "tikz", "ojs"})
_BORROWING = ("child", "code", "file", "ref.label")


@dataclass(frozen=True)
class Prose:
    text: str
    first_line: int


@dataclass(frozen=True)
class Code:
    text: str
    first_line: int
    options: Options
    language: str = "r"
    refusal: str | None = None
    """Why the chunk as a whole cannot be ported, if it cannot."""

    @property
    def runs(self) -> bool:
        return self.options.get("eval") is not False and self.language not in _SHOWN_ONLY


def split_document(text: str) -> list[Prose | Code]:
    """The parts of a document whose lines end in a plain newline, in order."""
    parts: list[Prose | Code] = []
    defaults: Options = {}
    lines, start = text.split("\n"), 0
    if header := _FRONT_MATTER.match(text):
        settings = chunk_options.from_yaml(header[1])
        defaults = chunk_options.of_document(settings)
        start = header[0].rstrip("\n").count("\n") + 1
        parts.append(Prose(_title(settings), 1))
    labels: set[object] = set()
    for part in _parts(lines, start):
        if isinstance(part, Code):
            part = _settled(part, defaults, labels)
            if part.runs and part.language == "r":
                defaults = defaults | chunk_options.set_by(part.text)
        parts.append(part)
    return [part for part in parts if part.text.strip() or (isinstance(part, Code) and part.refusal)]


def _title(settings: Options) -> str:
    marks = {"title": "# ", "subtitle": "## ", "author": "", "date": "", "abstract": ""}
    return "\n\n".join(f"{mark}{settings[key]}" for key, mark in marks.items() if isinstance(settings.get(key), str))


def _parts(lines: list[str], start: int) -> Iterator[Prose | Code]:
    place = start
    while place < len(lines):
        opening = _OPENING.fullmatch(lines[place].rstrip())
        if opening is None:
            place += 1
            continue
        yield Prose("\n".join(lines[start:place]), start + 1)
        indent, fence, language, header = opening.groups("")
        end = place + 1
        while end < len(lines) and not _ends_chunk(lines[end], fence):
            end += 1
        body = [line.removeprefix(indent) if line != indent.rstrip() else "" for line in lines[place + 1 : end]]
        piped = next((count for count, line in enumerate(body) if not line.startswith("#|")), len(body))
        options = chunk_options.from_header(header) | chunk_options.from_comments(body[:piped])
        yield Code("\n".join(body[piped:]), place + piped + 2, options, language.lower())
        # A chunk that was never closed ends where the next one opens.
        place = start = end if end < len(lines) and _OPENING.fullmatch(lines[end].rstrip()) else end + 1
    yield Prose("\n".join(lines[start:]), start + 1)


def _ends_chunk(line: str, fence: str) -> bool:
    opening = _OPENING.fullmatch(line.rstrip())
    return line.strip(" \t>") == fence or (opening is not None and opening[2] == fence)


def _settled(chunk: Code, defaults: Options, labels: set[object]) -> Code:
    """The chunk with the document's options, and with the reason if it cannot be ported."""
    options = defaults | chunk.options
    language = str(options.get("engine", chunk.language)).lower()
    label = str(options.get("label", ""))
    refusal = None
    if not isinstance(options.get("eval", True), bool):
        refusal = "whether this chunk runs is not written as TRUE or FALSE"
    elif language != "r":
        refusal = f"this chunk is in {language}, not R"
    elif any(name in options for name in _BORROWING) or (label in labels and not chunk.text.strip()):
        refusal = "this chunk takes its code from elsewhere"
    if label and chunk.text.strip():
        labels.add(label)
    return Code(chunk.text, chunk.first_line, options, language, refusal)
