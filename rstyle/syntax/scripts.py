"""Parsing a whole R script, with its comments and the line of each statement."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from rstyle.errors import ArgumentError, InputError
from rstyle.syntax.grammar import Parser
from rstyle.syntax.nodes import Node, underlined
from rstyle.syntax.tokens import Token, tokenize, unknown_escape

SIZE_LIMIT = 10_000_000


class ScriptSyntaxError(InputError):
    """R source that R itself would not read, with the line and the column of the fault, both from 1."""

    def __init__(self, reason: str, line: int, column: int) -> None:
        super().__init__(reason, line, column)
        self.reason, self.line, self.column = reason, line, column

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.reason}"


@dataclass(frozen=True)
class Script:
    """A parsed script. Blank lines are those of `source` that lie between its statements and comments."""

    source: str
    statements: tuple[Node, ...]
    comments: list[Token]
    first_line: int
    line_starts: list[int]

    def line_of(self, place: int) -> int:
        """The number of the line that holds a place in the source."""
        return self.first_line + bisect_right(self.line_starts, place) - 1


def parse_script(source: str, first_line: int = 1) -> Script:
    """Parse R source whose first line has the number `first_line`, as a chunk of a longer document may."""
    if not isinstance(source, str):
        raise ArgumentError(f"R source must be a string, not a {type(source).__name__}")
    if len(source) > SIZE_LIMIT:
        raise InputError(f"the script is longer than {SIZE_LIMIT // 1_000_000} MB, the limit")
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))

    def make_error(source: str, start: int, end: int, message: str) -> ScriptSyntaxError:
        line_start = source.rfind("\n", 0, start) + 1
        line = source[line_start:].partition("\n")[0]
        shown = underlined(line, start - line_start, min(end - line_start, len(line)))
        line_number, column = first_line + source.count("\n", 0, start), start - line_start + 1
        return ScriptSyntaxError(f"{message}\n{shown}", line_number, column)

    tokens, comments = tokenize(source, make_error)
    for token in tokens:
        is_quoted = token.kind in ("text", "name") and source[token.start] in "\"'`"
        if is_quoted and (escape := unknown_escape(source[token.start : token.end])):
            raise make_error(source, token.start, token.end, f"R has no escape {escape!r}; write a backslash twice")
    statements = Parser(source, tokens, make_error).statements()
    line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
    return Script(source, statements, comments, first_line, line_starts)
